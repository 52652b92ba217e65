/* The questions. Each answers for the query's chosen runs, into a result that has only its `view`
 * set and that the caller frees even after a failure. docs/commands.md lists the
 * columns.
 *
 * Those with an option --of are about the parts of the query; the others take one of loops.
 *
 * A zeroed request asks for the default. `findings` is NULL, or a zeroed one for each app of the
 * query, in which a question sets what it concludes. They last no longer than the result. */
#ifndef LF_QUERY_QUESTIONS_QUESTIONS_H
#define LF_QUERY_QUESTIONS_QUESTIONS_H

#include "analyze/findings/findings.h"
#include "query/answer/criteria.h"
#include "query/answer/status.h"
#include "query/query.h"
#include "render/result.h"

lf_answer_status lf_ask_info(const lf_query *query, lf_result *result, lf_error *error);
lf_answer_status lf_ask_rejected(const lf_query *query, lf_result *result, lf_error *error);
lf_answer_status lf_ask_runs(const lf_query *query, lf_result *result, lf_error *error);

lf_answer_status lf_ask_top(const lf_query *query, lf_result *result, lf_error *error);
/* `where` is FILE:LINE, a file, a function or a loop's name. */
lf_answer_status lf_ask_show(const lf_query *query, const char *where, lf_result *result,
                             lf_error *error);

/* If the request has no `over`, answers for the stored series. */
lf_answer_status lf_ask_scaling(const lf_query *query, const lf_series_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error);

typedef struct {
    lf_comparison_request groups; /* with neither member, the stored comparisons */
    lf_criteria criteria;
    bool omits_ledgers;     /* set by `diff`, which prints `explain` afterwards */
    const lf_groups *given; /* of the query's configs, to judge in place of `groups`; or NULL */
} lf_compare_request;

lf_answer_status lf_ask_compare(const lf_query *query, const lf_compare_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error);

typedef struct {
    lf_comparison_request groups; /* the factors, and their base levels */
    bool of_parts;                /* not just the application */
} lf_effects_request;

lf_answer_status lf_ask_effects(const lf_query *query, const lf_effects_request *request,
                                lf_result *result, lf_error *error);

/* Each is NULL, or keys separated by commas. */
typedef struct {
    const char *by;      /* only the fastest config for each of their values */
    const char *within;  /* a ranking for each of their values */
    const char *columns; /* one key more for `by`, which people see across a grid */
} lf_best_request;

lf_answer_status lf_ask_best(const lf_query *query, const lf_best_request *request,
                             lf_result *result, lf_error *error);

typedef struct {
    const char *over;
    const char *where;  /* as for lf_ask_show, or NULL */
    const char *metric; /* a column of /metrics to follow instead of time, or NULL */
    bool of_every_part; /* with no `where`: not just the application */
    const char *since;  /* the value of `over` from which the criteria apply, or NULL */
    lf_criteria criteria;
} lf_history_request;

lf_answer_status lf_ask_history(const lf_query *query, const lf_history_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error);

/* If neither request is set, the stored series and comparisons are explained. */
typedef struct {
    lf_series_request series;
    lf_comparison_request comparisons;
    bool omits_lone_configs; /* those in no series or comparison */
} lf_explain_request;

lf_answer_status lf_ask_explain(const lf_query *query, const lf_explain_request *request,
                                lf_result *result, lf_error *error);
lf_answer_status lf_ask_advise(const lf_query *query, const lf_series_request *request,
                               lf_result *result, lf_app_findings *findings, lf_error *error);

#endif
