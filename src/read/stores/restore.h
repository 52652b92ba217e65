/* Stores as inputs: exports taken back out of them, exactly as a reader gave them. */
#ifndef LF_READ_STORES_RESTORE_H
#define LF_READ_STORES_RESTORE_H

#include "base/replacement.h"
#include "model/export.h"
#include "model/place.h"
#include "read/stores/overview.h"

typedef struct lf_restorer lf_restorer;

/* `places` outlives the restorer, which adds the exports' places to it. Expected exports may
 * need a scratch file beside `output`, which is otherwise unused. */
lf_restorer *lf_restorer_create(lf_places *places, const lf_replacement *output);
/* Announces that an export will be restored, once. In whatever order such exports are asked for,
 * each of their stores is opened once, and only one at a time. For other exports, the stores that
 * were used last stay open. */
void lf_restorer_expect(lf_restorer *restorer, const lf_stored_export *stored);
void lf_restorer_destroy(lf_restorer *restorer);
/* The export lives until the next call. A failure is lf_fatal: going on without the runs of a
 * damaged store would lose them for good. */
lf_export lf_restore(lf_restorer *restorer, const lf_stored_export *stored);

#endif
