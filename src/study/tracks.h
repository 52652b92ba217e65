/* Which configs follow each other along an ordered key, such as `night` or `date`. */
#ifndef LF_STUDY_TRACKS_H
#define LF_STUDY_TRACKS_H

#include "study/groups.h"

/* Appends a group for each track of two values or more among these configs of one app, each within
 * a cohort. `column` has the key's value for each run, and configs that lack it are left out. A
 * track is in the order of order.h, and a warning tells if that is in doubt. The tracks of a single
 * value go to `singles`, unless that is NULL; their memory belongs to `tracks`.
 *
 * A label that changes along with the key, as `commit` does, does not split a track, even if it
 * goes back now and then. A label does split it if it has two values at one position, or if most of
 * its values recur, as `threads` does in a nightly sweep. But a track that ends where another
 * begins is joined with it, unless they differ in their layout. */
void lf_find_tracks(const lf_catalog *catalog, const int32_t *configs, size_t count,
                    const char *key, const char *const *column, lf_groups *tracks,
                    lf_groups *singles);

/* Chooses Total Time if at least half of a track's points have it. Profiled Time misses what the
 * program waits for, so a few incomplete reports must not force it on the whole track. */
lf_clock lf_choose_track_clock(const lf_catalog *catalog, const lf_group *track);

typedef struct {
    const char *key; /* or NULL */
    /* Whether a track has ten points or more along a label, or was run on ten days or more with
     * the same compiler and flags. Fewer points may just as well be variants of the program. */
    bool is_history;
} lf_time_key;

/* Finds the first of `night`, `day`, `week`, `revision`, `release`, `version` and `date` along
 * which these configs have a track of three points. `tracks`, which starts zeroed, receives the
 * tracks along it. */
lf_time_key lf_find_time_key(const lf_catalog *catalog, const int32_t *configs, size_t count,
                             lf_groups *tracks);

#endif
