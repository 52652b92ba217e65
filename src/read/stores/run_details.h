/* What a stored run has besides its loops: functions, modules, categories, threads and metrics. */
#ifndef LF_READ_STORES_RUN_DETAILS_H
#define LF_READ_STORES_RUN_DETAILS_H

#include "model/export.h"
#include "store/read/store.h"

/* The tables of one store that those details are read from. */
typedef struct lf_detail_tables lf_detail_tables;

/* Opens those tables, or returns NULL. `runs` is all of /runs. It and the store must outlive
 * them. */
lf_detail_tables *lf_detail_tables_read(lf_store *store, const lf_runs *runs, lf_error *error);
/* Accepts NULL. */
void lf_detail_tables_destroy(lf_detail_tables *tables);

/* Gives `run` the details of that row of /runs, allocating from `arena`. */
bool lf_restore_details(lf_detail_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                        lf_error *error);

#endif
