/* Stores as inputs: exports taken back out of them, exactly as a reader gave them. */
#ifndef LF_READ_STORES_RESTORE_H
#define LF_READ_STORES_RESTORE_H

#include "model/export.h"
#include "model/place.h"
#include "read/stores/listing.h"

/* Keeps the few stores open that were used last. */
typedef struct lf_restorer lf_restorer;

/* `places` outlives the restorer, which adds the exports' places to it. */
lf_restorer *lf_restorer_create(lf_places *places);
void lf_restorer_destroy(lf_restorer *restorer);
/* The export lives until the next call. A failure is lf_fatal: going on without the runs of a
 * damaged store would lose them for good. */
lf_export lf_restore(lf_restorer *restorer, const lf_stored_export *stored);

#endif
