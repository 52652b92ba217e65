/* ONE View's categorization: the time of a run and of each of its threads, by category. Each reader
 * returns false after a failure of `rows`, and has then changed no run. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_THREADS_H
#define LF_READ_ONEVIEW_BREAKDOWN_THREADS_H

#include "read/oneview/breakdown/sheet.h"

/* Reads lprof_categorization.csv. */
bool lf_read_threads(lf_rows *rows, lf_run *run, lf_arena *arena);
/* Reads lprof_ranks_labels.csv, for a run that already has its threads. */
bool lf_read_ranks(lf_rows *rows, lf_run *run, lf_arena *arena);
/* Reads application.html. It fills only the runs that have no categories yet. */
bool lf_read_threads_page(lf_rows *rows, lf_run *runs, size_t count, lf_arena *arena);

#endif
