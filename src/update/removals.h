/* The exports that `remove` has taken out, which a later job must not bring back. */
#ifndef LF_UPDATE_REMOVALS_H
#define LF_UPDATE_REMOVALS_H

#include "base/intern.h"
#include "job/labels.h"
#include "read/stores/overview.h"

typedef struct {
    const lf_stored_export *export;
    int32_t previous; /* with the same hash, or -1 */
} lf_removed_content;

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(const lf_stored_export *) list; /* for /removed */
    lf_interner listed, barred, paths;
    lf_interner hashes;
    LF_VECTOR(int32_t) last_contents; /* by hash */
    LF_VECTOR(lf_removed_content) contents;
} lf_removals;

/* Records a removed export. With `bars` it is kept out of this job; without, it is only listed in
 * /removed. */
void lf_removals_add(lf_removals *removals, const lf_stored_export *export, bool bars);
void lf_removals_free(lf_removals *removals);

/* Whether an export with runs stays out because its content was removed. The table in actions.c
 * decides. */
bool lf_bars_content(const lf_removals *removals, const char *path, const char *hash,
                     const lf_labelling *labelling);
/* Whether this rejection was removed. It stays out only at the same path. */
bool lf_bars_rejection(const lf_removals *removals, const char *path, const char *hash,
                       const char *message);
/* Whether a removed export or rejection had this path and stamp, so that the file stays out without
 * being opened. */
bool lf_bars_stamp(const lf_removals *removals, const char *path, const char *stamp);
/* Whether runs were taken out that had this path and at least these labels, whatever their content.
 */
bool lf_was_removed(const lf_removals *removals, const char *path, const lf_labelling *labelling);

/* The table /removed, less what is in `exports` again. The caller frees it. */
lf_removed lf_removals_table(const lf_removals *removals, const lf_exports *exports);

#endif
