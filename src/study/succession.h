/* Which track goes on where another ends, as one of gcc13 does after one of gcc12. */
#ifndef LF_STUDY_SUCCESSION_H
#define LF_STUDY_SUCCESSION_H

#include "study/groups.h"

/* The stride: how many positions a track advances from one of its values to the next, averaged over
 * these tracks and rounded up. It is 1 if all run every night, and about the number of tracks if
 * each has its own dates. `positions` is by config; see lf_number_positions. */
int32_t lf_usual_stride(const lf_group *tracks, size_t count, const int32_t *positions);

/* Returns for each track the track that continues it, or -1. All are along one key, and only those
 * with equal `kinds` continue each other. Where several could, the one whose labels change least
 * does. */
int32_t *lf_find_successors(const lf_catalog *catalog, const lf_group *tracks, size_t count,
                            const int32_t *positions, const int32_t *kinds, lf_arena *arena);

/* Joins each chain of successors into one track, in place, with the name of its first. Returns how
 * many tracks are left. `joined_in` receives each old track's new index. */
size_t lf_join_successors(lf_group *tracks, size_t count, const int32_t *successors,
                          const int32_t *positions, size_t *joined_in, lf_arena *arena);

#endif
