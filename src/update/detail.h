/* What an update does with the detail and the settings of an execution that it reads again. No hash
 * covers their files, and those are the first to be pruned. So they play no part in deciding the
 * action, and the store ends up with all that either reading has. */
#ifndef LF_UPDATE_DETAIL_H
#define LF_UPDATE_DETAIL_H

#include "model/export.h"

/* Whether `input` has a setting, or the detail of a loop, function or file, that `held` lacks. */
bool lf_adds_detail(const lf_export *held, const lf_export *input);
/* Gives `input` the settings and the detail that only `held` has. Their texts are not copied. */
void lf_keep_detail(const lf_export *held, lf_export *input, lf_arena *arena);
/* Takes away the detail, and returns whether there was any. The settings stay. */
bool lf_drop_detail(lf_export *export);

#endif
