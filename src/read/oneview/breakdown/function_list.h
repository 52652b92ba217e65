/* From the rows of a table of functions, in any form, to the functions of a run. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_FUNCTION_LIST_H
#define LF_READ_ONEVIEW_BREAKDOWN_FUNCTION_LIST_H

#include "model/place.h"
#include "read/oneview/breakdown/named_parts.h"

typedef struct {
    const char *module, *name;
    double time_s; /* NaN where only the coverage is given */
    double coverage_pct;
    double max_time_s; /* NaN if unknown */
    const char *file;  /* "" if unknown; the lines are then -1 */
    int32_t first_line, last_line;
    size_t first_share, share_count;
    lf_span id; /* as in lf_hot_function; it lasts until the list is finished */
} lf_function_row;

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(lf_function_row) rows;
    /* Each row's shares by category. Their `coverage_pct` is a percentage of the row, not the
     * run. */
    lf_part_vector shares;
    double coverage_pct; /* of all the rows */
} lf_function_list;

/* Returns the new row, whose longest time and source are unknown. */
lf_function_row *lf_add_function(lf_function_list *list, const char *module, const char *name,
                                 double time_s, double coverage_pct);
/* Gives a category its share of the function that was added last. */
void lf_add_share(lf_function_list *list, const char *category, double share_pct);
/* Fails `rows` if the functions so far take more than the whole run, beyond their rounding. */
bool lf_check_coverage(const lf_function_list *list, lf_rows *rows);
/* Sets the run's functions and splits. `profiled_time_s` may be NaN if every row has a time. */
void lf_finish_functions(lf_function_list *list, double profiled_time_s, lf_run *run,
                         lf_arena *arena);
/* Gives each loop of a run the time of its function. */
void lf_find_times_of_functions(lf_run *run, const lf_places *places, lf_arena *arena);
void lf_function_list_free(lf_function_list *list);

#endif
