/* Part of planning: finds what has taken a stored export's place, where the path does not show it.
 */
#ifndef LF_AGGREGATE_SUCCESSORS_H
#define LF_AGGREGATE_SUCCESSORS_H

#include "aggregate/tasks.h"

/* Without a job file paths are absolute, so they change when a project is moved with its store. An
 * export of the old store takes the path of the file that has its labels and its place in the
 * project. One without labels does not, as a bare path is too little to go by. */
void lf_follow_moved_project(lf_task_candidates *candidates, const char *store_directory,
                             lf_arena *arena);

/* Where stores hold an earlier and a later version of one export, drops the earlier. Returns how
 * many of those were not the old store's. */
size_t lf_drop_earlier_versions(lf_task_candidates *candidates, lf_arena *arena);

#endif
