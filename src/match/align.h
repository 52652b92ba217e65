/* Pairs the loops of one build with those known so far. */
#ifndef LF_MATCH_ALIGN_H
#define LF_MATCH_ALIGN_H

#include "match/pair_score.h"
#include "match/seen_together.h"

typedef struct {
    const lf_appearance *seen; /* NULL for a new loop */
    bool is_edited;            /* an edit lies between the two */
} lf_partner;

/* Sets a partner for each appearance of the build, and no two the same. `known` is in the order of
 * its lines. `has_edits` says whether an edit of the file was found in earlier builds. Returns
 * whether one has been found so far, counting this build. */
bool lf_align_loops(const lf_known *known, size_t known_count, const lf_build_loops *build,
                    lf_seen_together *together, bool has_edits, lf_partner *partners);

#endif
