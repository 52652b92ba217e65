/* From the rows of a categorization, in any form, to the threads and the categories of a run. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_THREAD_LIST_H
#define LF_READ_ONEVIEW_BREAKDOWN_THREAD_LIST_H

#include "read/oneview/breakdown/named_parts.h"

/* A row of the table: a run, a node, a process or a thread. */
typedef struct {
    const char *const *categories; /* by column; NULL for a column that is none */
    const int *traits;             /* of the categories, or 0 */
    double *shares_pct;            /* by column */
    size_t width;
    double time_s;
    double samples; /* NaN if unknown */
} lf_time_row;

/* What time in a category says about a thread. */
int lf_traits_of_category(const char *category);

typedef struct {
    lf_thread thread;
    double samples;
    bool runs_program, does_work;
} lf_listed_thread;

typedef struct {
    const char *name;
    double coverage_pct;
} lf_listed_category;

/* Zero one to start. */
typedef struct {
    LF_VECTOR(lf_listed_thread) threads;
    LF_VECTOR(lf_listed_category) categories;
    lf_part_vector spent; /* what the threads spent in each, while there is no row of the run */
    bool has_run_row;
    double time_s; /* of the longest row */
} lf_thread_list;

void lf_add_run_row(lf_thread_list *list, const lf_time_row *row);
/* `thread` comes with its node, ids and rank. */
void lf_add_thread_row(lf_thread_list *list, lf_thread thread, const lf_time_row *row);
/* Fails `rows` if the list has a thread twice, or fewer than the run is known to have had. */
bool lf_check_threads(lf_thread_list *list, const lf_run *run, lf_rows *rows);
/* Sets the run's categories, threads and workers from a list that passed the check, and its
 * Profiled Time and sampling period if it has none. */
void lf_finish_threads(lf_thread_list *list, lf_run *run, lf_arena *arena);
void lf_thread_list_free(lf_thread_list *list);

#endif
