/* What a stored run has besides its loops: functions, modules, categories, threads, metrics and
 * detail. */
#ifndef LF_READ_STORES_RUN_TABLES_H
#define LF_READ_STORES_RUN_TABLES_H

#include "model/export.h"
#include "store/read/store.h"

/* The tables of one store that those are read from. */
typedef struct lf_run_tables lf_run_tables;

/* Opens those tables, or returns NULL. `runs` is all of /runs. It and the store must outlive
 * them. */
lf_run_tables *lf_run_tables_read(lf_store *store, const lf_runs *runs, lf_error *error);
/* Accepts NULL. */
void lf_run_tables_destroy(lf_run_tables *tables);

/* Gives `run` what they have for that row of /runs, allocating from `arena`. */
bool lf_restore_from_tables(lf_run_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                            lf_error *error);

#endif
