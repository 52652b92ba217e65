/* Which track goes on where another ends, as one of gcc13 does after one of gcc12. */
#ifndef LF_STUDY_SUCCESSION_H
#define LF_STUDY_SUCCESSION_H

#include "study/groups.h"

/* The positions that a track takes from one of its values to the next, on average over these tracks
 * and rounded up. It is 1 where all run every night, and about their number where each has its own
 * dates. `positions` is by config; see lf_number_positions. */
int32_t lf_usual_stride(const lf_group *tracks, size_t count, const int32_t *positions);

/* For each of the tracks, which have one key, the track that goes on from it; or -1. Only those of
 * one kind follow each other. Where several could, the one whose labels change least does. */
int32_t *lf_find_successors(const lf_catalog *catalog, const lf_group *tracks, size_t count,
                            const int32_t *positions, const int32_t *kinds, lf_arena *arena);

/* Makes one track of each that has no predecessor and all its successors, with the name of the
 * first. Returns how many there are then. `joined_in`, by track, receives where each has gone. */
size_t lf_join_successors(lf_group *tracks, size_t count, const int32_t *successors,
                          const int32_t *positions, size_t *joined_in, lf_arena *arena);

#endif
