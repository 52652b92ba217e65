/* Which loops of two builds have the most alike source text. */
#ifndef LF_MATCH_LIKENESS_H
#define LF_MATCH_LIKENESS_H

#include "match/pair_score.h"

/* Sets `by_text` for each known loop that is clearly more like one loop of the build than either is
 * like any other. It stays NULL where the text may only repeat what the lines say. */
void lf_pair_by_text(lf_known *known, size_t known_count, const lf_build_loops *build);

#endif
