/* Part of planning: finds what has taken a stored export's place, where the path does not show it.
 */
#ifndef LF_AGGREGATE_SUCCESSORS_H
#define LF_AGGREGATE_SUCCESSORS_H

#include "aggregate/tasks.h"

/* Without a job file paths are absolute, so they change when a project is moved with its store.
 * Gives an export of the old store the path of the file that has the same labels and the same path
 * within the project. An export without labels keeps its path, as that alone is too weak a sign. */
void lf_follow_moved_project(lf_task_candidates *candidates, const char *store_directory,
                             lf_arena *arena);

/* Where stores hold an earlier and a later version of one export, drops the earlier. Returns how
 * many it dropped from input stores, not counting those of the old store. */
size_t lf_drop_earlier_versions(lf_task_candidates *candidates, lf_arena *arena);

#endif
