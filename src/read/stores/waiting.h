/* Restored exports that wait for their turn, so that their store can be closed. */
#ifndef LF_READ_STORES_WAITING_H
#define LF_READ_STORES_WAITING_H

#include "base/replacement.h"
#include "model/export.h"

typedef struct lf_waiting lf_waiting;

/* Exports wait in memory up to a budget, and past it in a scratch file beside `output`. */
lf_waiting *lf_waiting_create(const lf_replacement *output);
void lf_waiting_destroy(lf_waiting *waiting);
/* Copies the export, and returns its number. */
size_t lf_waiting_add(lf_waiting *waiting, const lf_export *export);
/* Returns the export with that number. It lives until the next call of this function. */
lf_export lf_waiting_take(lf_waiting *waiting, size_t number);

#endif
