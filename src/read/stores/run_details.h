/* What a stored run has besides its loops: functions, modules, categories, threads and metrics. */
#ifndef LF_READ_STORES_RUN_DETAILS_H
#define LF_READ_STORES_RUN_DETAILS_H

#include "model/export.h"
#include "store/read/store.h"

/* The tables of one store that this takes. */
typedef struct lf_detail_tables lf_detail_tables;

/* `runs` is all of /runs. It and the store outlive the tables. NULL on failure. */
lf_detail_tables *lf_detail_tables_read(lf_store *store, const lf_runs *runs, lf_error *error);
/* Accepts NULL. */
void lf_detail_tables_destroy(lf_detail_tables *tables);

/* Fills that side of a run, in `arena`. */
bool lf_restore_details(lf_detail_tables *tables, size_t row, lf_arena *arena, lf_run *run,
                        lf_error *error);

#endif
