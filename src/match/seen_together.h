/* Which nodes some build lists as two loops. */
#ifndef LF_MATCH_SEEN_TOGETHER_H
#define LF_MATCH_SEEN_TOGETHER_H

#include "match/appearances.h"

typedef struct {
    const lf_nodes *nodes;
    const lf_build_loops *builds;
    lf_numbers *builds_of; /* by node, increasing */
    lf_interner asked;     /* pairs of nodes */
    LF_VECTOR(bool) answers;
} lf_seen_together;

lf_seen_together lf_seen_together_of(const lf_nodes *nodes, const lf_build_loops *builds,
                                     size_t count);
void lf_seen_together_free(lf_seen_together *together);

/* Whether some build lists the lines of `a` and of `b` as two loops, while the builds of `a` and
 * `b` each list only their own. Then sampling more likely missed one in each than an edit moved
 * it. */
bool lf_are_listed_as_two(lf_seen_together *together, const lf_appearance *a,
                          const lf_appearance *b);

#endif
