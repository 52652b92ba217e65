/* Expands a job's inputs into files and experiment directories. The tree is walked a level at a
 * time, and the processes share out each level: listing and stat are slow on a parallel file
 * system. */
#ifndef LF_INPUT_SEARCH_H
#define LF_INPUT_SEARCH_H

#include "input/found.h"
#include "job/job.h"

typedef struct {
    int part, parts;
    /* Replaces the buffer with those of all processes, one after another. */
    void (*gather_all)(lf_buffer *bytes);
} lf_search_team;

/* Searches in this process alone. The hits are in no particular order. */
void lf_search(const lf_job *job, lf_arena *arena, lf_hits *hits);

/* Collective; every process gets the same hits. Unless `known` is NULL, experiments on disk
 * come with their stamps. */
void lf_search_together(const lf_job *job, const lf_search_team *team, const lf_known_stamps *known,
                        lf_arena *arena, lf_hits *hits);

/* Like lf_search, but skips the archives that it meets, and stops after `most` paths. Returns false
 * if it stopped early. */
bool lf_search_briefly(const lf_job *job, size_t most, lf_arena *arena, lf_hits *hits);

/* Moves the hits that are LF_FOUND_UNMATCHED to a list of their own. */
void lf_set_aside_unmatched(lf_hits *hits, lf_hits *unmatched);

#endif
