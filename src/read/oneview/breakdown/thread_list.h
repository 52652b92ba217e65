/* From the rows of a categorization, in any form, to the threads and the categories of a run. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_THREAD_LIST_H
#define LF_READ_ONEVIEW_BREAKDOWN_THREAD_LIST_H

#include "read/oneview/breakdown/named_parts.h"

/* A row of the table: a run, a node, a process or a thread. */
typedef struct {
    const char *const *categories; /* by column; NULL where it is no category */
    const int *traits;             /* by column, from lf_traits_of_category */
    double *shares_pct;            /* by column */
    size_t width;
    double time_s;
    double elapsed_s, samples; /* NaN if unknown */
} lf_time_row;

/* Flags for what time in a category shows about a thread, such as that it runs the program or waits
 * in a runtime. An unknown category has none. */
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

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(lf_listed_thread) threads;
    LF_VECTOR(lf_listed_category) categories;
    lf_part_vector spent; /* the threads' time by category, if the table has no row for the run */
    bool has_run_row;
    double time_s;    /* of the longest row */
    double elapsed_s; /* of the thread that lived longest; 0 if unknown */
} lf_thread_list;

void lf_add_run_row(lf_thread_list *list, const lf_time_row *row);
/* Adds a thread's row. The caller has set the node, ids and rank of `thread`. */
void lf_add_thread_row(lf_thread_list *list, lf_thread thread, const lf_time_row *row);
/* Fails `rows` if the list has a thread twice, or fewer than the run is known to have had. */
bool lf_check_threads(lf_thread_list *list, const lf_run *run, lf_rows *rows);
/* Sets the run's categories, threads and workers from a list that passed the check, and its
 * Profiled Time and sampling period if it has none. */
void lf_finish_threads(lf_thread_list *list, lf_run *run, lf_arena *arena);
void lf_thread_list_free(lf_thread_list *list);

#endif
