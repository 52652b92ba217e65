/* Follows the loops of one source file through all its builds. */
#ifndef LF_MATCH_FOLLOW_H
#define LF_MATCH_FOLLOW_H

#include "match/appearances.h"

/* Sets `loop` and `edition` in every appearance, to numbers from *next on, which it raises. No
 * build gets one loop twice. */
void lf_follow_loops(const lf_nodes *nodes, const lf_build_loops *builds, size_t count,
                     int32_t *next);

#endif
