/* The columns of /stats as fields of a result, for `top` and `show`. */
#ifndef LF_QUERY_ANSWER_STATISTICS_H
#define LF_QUERY_ANSWER_STATISTICS_H

#include "query/answer/answer.h"

enum {
    LF_STAT_N = LF_PART_FIELDS,
    LF_STAT_RUN_COUNT,
    LF_STAT_RUNS,
    LF_STAT_MEDIAN,
    LF_STAT_MEAN,
    LF_STAT_STDDEV,
    LF_STAT_MIN,
    LF_STAT_MAX,
    LF_STAT_SPREAD,
    LF_STAT_COVERAGE,
    LF_STAT_VERSIONS,
    LF_STAT_GFLOPS,
    LF_STAT_VEC_RATIO,
    LF_STAT_VEC_LENGTH,
    LF_STAT_BALANCE,
    LF_STAT_FIELDS
};

/* Fills the first LF_STAT_FIELDS of an array of fields. The common ones are zeroed. */
void lf_describe_statistics(lf_field *fields);
void lf_put_statistics(const lf_answer *answer, lf_cell *row, const lf_profile *profile,
                       size_t from);

#endif
