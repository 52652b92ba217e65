/* The answers on one app: which questions the report asks, and how much of each answer it keeps. */
#ifndef LF_REPORT_APP_H
#define LF_REPORT_APP_H

#include "report/data.h"
#include "report/report.h"

/* How many rows of each kind a config gets, so that the page stays small enough to mail. */
typedef struct {
    size_t parts, extra_rows, own_terms, terms, threads, details;
    double extra_pairs;
} lf_allowance;

typedef struct {
    const lf_report_request *report;
    const lf_query *all; /* of all the chosen apps */
    const lf_app *app;
    lf_allowance most;
    bool is_compared; /* whether any of the report's comparisons is of this app */
} lf_app_request;

/* Adds the app's object to the open array. Asking about one app at a time bounds the memory, and
 * keeps its warnings with it. Sets *has_history if the app has a history, and never clears it. */
bool lf_report_add_app(lf_report_data *data, const lf_app_request *request, bool *has_history,
                       lf_error *error);

#endif
