/* The HTML report: the page in page/, with the answers to the questions as its data. */
#ifndef LF_REPORT_REPORT_H
#define LF_REPORT_REPORT_H

#include "base/buffer.h"
#include "query/query.h"
#include "study/groups.h"

typedef struct {
    const char *const *conditions; /* those that made the query, to quote */
    size_t condition_count;
    const char *history;               /* the key to draw histories over; NULL to look for one */
    lf_comparison_request comparisons; /* the pairs that get verdicts */
    bool with_source;                  /* whether the page may hold source code */
} lf_report_request;

/* Adds the whole page to `out`. */
bool lf_build_report(const lf_query *query, const lf_report_request *request, lf_buffer *out,
                     lf_error *error);

#endif
