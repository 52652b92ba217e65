/* The series or comparisons that a question is about: the stored ones, or ones found afresh. */
#ifndef LF_QUERY_SELECTION_H
#define LF_QUERY_SELECTION_H

#include "analyze/groups/groups.h"
#include "query/query.h"

/* Zero one to start. */
typedef struct {
    lf_groups groups;
    LF_VECTOR(int32_t) stored; /* each group's row of /series or /comparisons; empty to compute */
} lf_selection;

void lf_selection_free(lf_selection *selection);

/* Each group has its base and its chosen configs. */
bool lf_select_series(lf_query *query, const lf_series_request *request, lf_selection *selection,
                      lf_error *error);
/* May split the query's configs, to compare by what differs among repeats. */
bool lf_select_comparisons(lf_query *query, const lf_comparison_request *request,
                           lf_selection *selection, lf_error *error);

/* The job's threshold for verdicts. */
bool lf_stored_threshold(lf_query *query, double *threshold_pct, lf_error *error);

/* Where the groups of the app of group `first` end. */
size_t lf_app_groups_end(const lf_groups *groups, size_t first);

/* Rows [first, end) of a table. */
typedef struct {
    size_t first, end;
} lf_row_range;

/* The first consecutive rows with this config. */
lf_row_range lf_config_rows(const int32_t *configs, size_t rows, int32_t config);

/* One series, with every row of its points. Zero one to start. */
typedef struct {
    const lf_group *series;
    lf_scaling rows;
    lf_row_range *points; /* each starts with <application> */
    lf_fits fits;
    const char *fit_along;
} lf_curves;

/* Replaces `curves` with those of a selected series. */
bool lf_fetch_curves(lf_query *query, const lf_selection *selection, size_t index,
                     lf_curves *curves, lf_error *error);
void lf_curves_free(lf_curves *curves);

#endif
