/* Which nodes some build lists as two loops. */
#ifndef LF_ANALYZE_MATCH_COMPANY_H
#define LF_ANALYZE_MATCH_COMPANY_H

#include "analyze/match/appearances.h"

typedef struct {
    const lf_nodes *nodes;
    const lf_build_loops *builds;
    lf_numbers *builds_of; /* by node, increasing */
    lf_interner asked;     /* pairs of nodes */
    LF_VECTOR(bool) answers;
} lf_company;

lf_company lf_company_of(const lf_nodes *nodes, const lf_build_loops *builds, size_t count);
void lf_company_free(lf_company *company);

/* Whether a build has two loops on the lines of these, while theirs have one each. Then sampling is
 * a likelier reason than an edit for each to lack the other. */
bool lf_are_seen_apart(lf_company *company, const lf_appearance *a, const lf_appearance *b);

#endif
