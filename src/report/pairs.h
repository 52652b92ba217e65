/* The pairs that the page can explain besides those of the comparisons. It computes nothing, and
 * all pairs of a large study would not fit, so it gets those that a reader is most likely to
 * choose. For any other it gives the command. */
#ifndef LF_REPORT_PAIRS_H
#define LF_REPORT_PAIRS_H

#include "base/intern.h"
#include "query/selection.h"
#include "render/result.h"

typedef struct {
    lf_selection chosen; /* a group for each pair */
    size_t room;         /* how many more may be added */
    lf_interner known;   /* the pairs of `chosen` and of the comparisons */
    lf_interner names;   /* of the app's configs, in their order */
} lf_extra_pairs;

/* The comparisons are of a query of one app. Free the pairs afterwards. */
lf_extra_pairs lf_extra_pairs_start(const lf_selection *comparisons, size_t room);
void lf_extra_pairs_free(lf_extra_pairs *pairs);

/* Each of these adds pairs while there is room. */

/* One pair, by the whole names of its configs. It is ignored unless both are chosen. */
void lf_add_extra_pair(lf_extra_pairs *pairs, const char *base_name, const char *name);
/* The pairs that a result names in `base_config` and `config`. */
void lf_add_pairs_of_result(lf_extra_pairs *pairs, const lf_result *result);
/* Each config against the fastest of its cohort. */
void lf_add_pairs_with_fastest(lf_extra_pairs *pairs);
/* All pairs of each small cohort. */
void lf_add_pairs_of_small_cohorts(lf_extra_pairs *pairs);

#endif
