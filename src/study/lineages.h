/* A lineage is one benchmark from its first run to its last. It is one track, or several where the
 * benchmark took turns on several machines, was renamed, or was given other work. A gate needs
 * them to tell a benchmark that has gone missing from one that has changed. */
#ifndef LF_STUDY_LINEAGES_H
#define LF_STUDY_LINEAGES_H

#include "study/groups.h"

typedef struct {
    /* Its tracks. Two that differ only because the app was renamed are joined into one. */
    const lf_group *tracks;
    size_t track_count;
    int32_t *configs; /* of all its tracks, in order */
    size_t count;
} lf_lineage;

typedef struct {
    const lf_lineage *items;
    size_t count;
} lf_lineages;

/* Sorts tracks into lineages. `tracks` are all along one key, and include those of a single value.
 * `programs` gives each track's program as a number. `positions` is by config; see
 * lf_number_positions. */
lf_lineages lf_find_lineages(const lf_catalog *catalog, const lf_group *tracks, size_t count,
                             const int32_t *programs, const int32_t *positions, lf_arena *arena);

/* Whether `lineage` has missed a run: its next was due by the time of the last run of `newest`.
 * `is_shared` says for each position whether several lineages have it. */
bool lf_has_stopped(const lf_catalog *catalog, const lf_lineage *lineage, const lf_lineage *newest,
                    const int32_t *positions, const bool *is_shared);

#endif
