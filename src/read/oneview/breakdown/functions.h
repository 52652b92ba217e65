/* ONE View's tables of functions. Each reader returns false after a failure of `rows`, and has then
 * changed no run. A run must already have its times. */
#ifndef LF_READ_ONEVIEW_BREAKDOWN_FUNCTIONS_H
#define LF_READ_ONEVIEW_BREAKDOWN_FUNCTIONS_H

#include "read/oneview/breakdown/sheet.h"

/* What the shares in a CSV's `cats` stand for. */
typedef struct {
    const char **items; /* NULL where the experiment does not say, as before 2.18 */
    size_t count;
    bool is_lost; /* it does say, in a damaged file: the functions get no categories */
} lf_category_names;

/* lprof_functions_cats_headers.csv */
bool lf_read_category_names(lf_rows *rows, lf_category_names *names, lf_arena *arena);
/* lprof_functions.csv. `executable` is what the oldest call "binary", or "". */
bool lf_read_functions(lf_rows *rows, lf_category_names names, const char *executable, lf_run *run,
                       lf_arena *arena);
/* fcts_and_loops.html, or the functions.html of a compare or stability report. It is for the runs
 * that have no functions yet. */
bool lf_read_functions_page(lf_rows *rows, lf_run *runs, size_t count, lf_arena *arena);

#endif
