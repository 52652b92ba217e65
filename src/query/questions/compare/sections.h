/* One config against its baseline: what the parts of `compare` share. */
#ifndef LF_QUERY_QUESTIONS_COMPARE_SECTIONS_H
#define LF_QUERY_QUESTIONS_COMPARE_SECTIONS_H

#include "query/answer/answer.h"
#include "query/questions/questions.h"

typedef struct {
    const lf_group *comparison;
    lf_profile base, test; /* their stats have `loop` and `coverage_pct` */
    lf_compare rows;       /* a view, which starts with <application> */
} lf_config_pair;

enum {
    LF_COMPARE_COMPARISON = LF_LOOP_FIELDS,
    LF_COMPARE_BASE_CONFIG,
    LF_COMPARE_BY,
    LF_COMPARE_CLOCK,
    LF_COMPARE_BASE_TIME,
    LF_COMPARE_TIME,
    LF_COMPARE_DELTA,
    LF_COMPARE_CHANGE,
    LF_COMPARE_SPEEDUP,
    LF_COMPARE_COVERAGE,
    LF_COMPARE_P,
    LF_COMPARE_VERDICT,
    LF_COMPARE_PART,
    LF_COMPARE_LOOPS_SLOWER,
    LF_COMPARE_LOOPS_FASTER,
    LF_COMPARE_CULPRIT,
    LF_COMPARE_PAIRS,
    LF_COMPARE_WEIGHT,
    LF_COMPARE_FIELDS
};

bool lf_add_compare_fields(lf_answer *answer);
/* The row of the result for a row of the pair. */
lf_cell *lf_add_compare_row(const lf_answer *answer, const lf_config_pair *pair, size_t from);
/* The loop's larger coverage of the two sides. */
double lf_pair_coverage(const lf_config_pair *pair, size_t row);
/* How much longer the loop takes, where an absent one takes no time. */
double lf_pair_delta(const lf_config_pair *pair, size_t row);
bool lf_is_change(int verdict);
/* "3 same, 1 slower" for counts by verdict. */
const char *lf_tally_verdicts(const lf_answer *answer, const size_t *counts);

/* Sections for its loops, for those that did not match by function, and for what is outside.
 * `families` has a NULL for each loop of the store, and keeps their function families. */
bool lf_add_pair_detail(const lf_answer *answer, const lf_config_pair *pair, const char **families);

/* Many pairs of one app in two short tables. */
typedef struct lf_overview lf_overview;
lf_overview *lf_overview_begin(const lf_answer *answer, const lf_group *groups, size_t count);
void lf_overview_add(lf_overview *overview, const lf_config_pair *pair);
/* Also frees it. */
void lf_overview_end(lf_overview *overview, size_t screenful);

#endif
