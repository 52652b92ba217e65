/* The functions, modules or categories of a store, as its parts and each run's samples. A store of
 * format 1 has modules and categories in tables of another shape, which are converted here. */
#ifndef LF_STORE_READ_BREAKDOWN_H
#define LF_STORE_READ_BREAKDOWN_H

#include "store/read/store.h"

typedef struct {
    lf_store *store;
    lf_of of;
    lf_parts parts;
    size_t *starts;       /* by run, and one more: where its samples start */
    lf_samples converted; /* every sample, if the store is of format 1 */
} lf_stored_breakdown;

/* `runs` is all of /runs. Close `opened` even after a failure; a zeroed one may be closed too. */
bool lf_open_breakdown(lf_store *store, lf_of of, const lf_runs *runs, lf_stored_breakdown *opened,
                       lf_error *error);
void lf_close_breakdown(lf_stored_breakdown *breakdown);

/* Whether the run's report has a table of these parts. */
static inline bool lf_run_lists_parts(const lf_stored_breakdown *breakdown, int32_t run)
{
    return breakdown->starts && breakdown->starts[run] < breakdown->starts[run + 1];
}

/* Replaces the rows of `samples` with those of a run. */
bool lf_read_samples_of_run(const lf_stored_breakdown *breakdown, int32_t run, lf_samples *samples,
                            lf_error *error);

#endif
