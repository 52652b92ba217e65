/* What a part's dialog shows besides its figures: the texts of `show`. */
#ifndef LF_REPORT_DETAILS_H
#define LF_REPORT_DETAILS_H

#include "base/intern.h"
#include "query/query.h"
#include "render/result.h"

typedef struct {
    const lf_interner *kept; /* the parts that the page has */
    size_t most;             /* how many of them a config gets, the hottest first */
    bool with_source;
} lf_details_request;

/* A section for each config of the query's one app that has any, with the advice, the callers and,
 * if asked for, the source of its parts. */
bool lf_list_details(const lf_query *query, const lf_details_request *request, lf_result *result,
                     lf_error *error);

#endif
