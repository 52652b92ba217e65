/* ONE View's tables of functions. Each reader returns false after a failure of `rows`, and has then
 * changed no run. A run must already have its times. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_FUNCTIONS_H
#define LF_READ_ONEVIEW_BREAKDOWN_FUNCTIONS_H

#include "read/oneview/breakdown/sheet.h"
#include "read/oneview/location.h"

/* The categories that the shares in the column `cats` of a CSV stand for, in order. */
typedef struct {
    const char **items; /* NULL where the experiment does not say, as before 2.18 */
    size_t count;
    bool is_lost; /* the file of names is damaged, so the functions get no categories */
} lf_category_names;

/* Reads lprof_functions_cats_headers.csv. */
bool lf_read_category_names(lf_rows *rows, lf_category_names *names, lf_arena *arena);
/* Reads lprof_functions.csv. `executable` is the name for the module that the oldest versions call
 * "binary", or "" to keep that. */
bool lf_read_functions(lf_rows *rows, lf_category_names names, const char *executable,
                       lf_locator *locator, lf_run *run, lf_arena *arena);
/* Reads fcts_and_loops.html, or the functions.html of a compare or stability report. It fills only
 * the runs that have no functions yet. */
bool lf_read_functions_page(lf_rows *rows, lf_run *runs, size_t count, lf_arena *arena);
/* Makes an export with the runs that a compare report's functions.html names, and nothing in them.
 * False for any other page. */
bool lf_list_compared_runs(lf_rows *rows, lf_export *export, lf_arena *arena);

#endif
