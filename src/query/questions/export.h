/* A store's tables for other programs. */
#ifndef LF_QUERY_QUESTIONS_EXPORT_H
#define LF_QUERY_QUESTIONS_EXPORT_H

#include "query/query.h"
#include "render/result.h"

/* Takes the rows that `result` has now. False stops the export, and is no failure. */
typedef bool lf_row_sink(void *context, const lf_result *result);

/* Gives the chosen rows of a table to `sink` a block at a time, and at least once. Names stand for
 * row numbers, and the app, the labels and a loop's place are joined in. The view's `top` limits
 * the rows. */
bool lf_export_table(const lf_query *query, const char *table, lf_result *result, lf_row_sink *sink,
                     void *context, lf_error *error);

/* The times of one sweep as Extra-P's measurements: the parameters, `callpath`, `metric` and
 * `value`. The metric is `time`, and then for strong scaling also `worker_time`. `over` names the
 * parameters; by default they are the numeric labels that vary. */
bool lf_export_extrap(const lf_query *query, const char *over, lf_result *result, lf_row_sink *sink,
                      void *context, lf_error *error);

#endif
