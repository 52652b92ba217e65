/* The rows and sections that `compare` is made of. */
#ifndef LF_QUERY_QUESTIONS_COMPARE_SECTIONS_H
#define LF_QUERY_QUESTIONS_COMPARE_SECTIONS_H

#include "query/answer/answer.h"
#include "query/fetch/config_pairs.h"

enum {
    LF_COMPARE_COMPARISON = LF_PART_FIELDS,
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
    LF_COMPARE_EDITED,
    LF_COMPARE_BASE_LINES,
    LF_COMPARE_LINES,
    LF_COMPARE_PLACE,
    LF_COMPARE_LOOPS_SLOWER,
    LF_COMPARE_LOOPS_FASTER,
    LF_COMPARE_CULPRIT,
    LF_COMPARE_PAIRS,
    LF_COMPARE_WEIGHT,
    LF_COMPARE_FIELDS
};

bool lf_add_compare_fields(lf_answer *answer);
/* Adds a row to the result for row `from` of the pair. */
lf_cell *lf_add_compare_row(const lf_answer *answer, const lf_config_pair *pair, size_t from);
/* "3 same, 1 slower" for counts by verdict. */
const char *lf_tally_verdicts(const lf_answer *answer, const size_t *counts);

/* Warns of what makes a pair's verdicts doubtful. `is_brief` if it gets no section of its own. */
void lf_warn_about_pair(const lf_answer *answer, const lf_config_pair *pair, bool is_brief);
/* Adds under the pair's section the caveats that lf_warn_about_pair left out. */
void lf_add_pair_caveats(const lf_answer *answer, const lf_config_pair *pair);

/* The repeats that would settle a pair whose whole run is unclear: "about 8 repeats of each". */
const char *lf_what_would_settle(const lf_answer *answer, const lf_config_pair *pair);

/* Sets `keys` to those that the comparison is by. There may be none. */
bool lf_keys_of_comparison(const lf_answer *answer, const lf_group *comparison, lf_keys *keys);
/* What --baseline would take for a config. */
const char *lf_as_baseline(const lf_answer *answer, const lf_keys *keys, int32_t config);
/* Whether the question or the job names the baseline. */
bool lf_is_baseline_stated(const lf_answer *answer, const lf_comparison_request *request);
/* Notes why the first of the groups has its baseline, and warns if their order is in doubt. */
bool lf_explain_baseline(const lf_answer *answer, const lf_groups *groups,
                         const lf_comparison_request *request);

/* The chosen configs that are in none of the groups and alone in their cohorts, where their apps
 * have others. The caller frees the vector. */
lf_texts lf_list_lone_configs(const lf_answer *answer, const lf_groups *groups);

/* Notes under the latest section what share of a pair's time in loops is in loops that both sides
 * have. */
void lf_note_matched(const lf_answer *answer, const lf_config_pair *pair);
/* Adds a section for the parts of a pair and, if `with_ledger`, one for its ledger. */
bool lf_add_pair_detail(const lf_answer *answer, const lf_config_pair *pair, bool with_ledger);

/* Many pairs of one cohort in two short tables. */
typedef struct lf_overview lf_overview;
lf_overview *lf_overview_begin(const lf_answer *answer, const lf_group *groups, size_t count);
void lf_overview_add(lf_overview *overview, const lf_config_pair *pair);
/* Finishes the tables of an overview, and frees it. */
void lf_overview_end(lf_overview *overview, size_t screenful);

#endif
