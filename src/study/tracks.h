/* Which configs follow each other along an ordered key, such as `night` or `date`. */
#ifndef LF_STUDY_TRACKS_H
#define LF_STUDY_TRACKS_H

#include "study/groups.h"

/* Appends a group for each track of two values or more among these configs of one app, each within
 * a cohort. `column` has the key's value for each run, and configs that lack it are left out. A
 * track is in the order of order.h, and a warning tells if that is in doubt. The tracks of a single
 * value go to `singles`, unless that is NULL, and last as long as `tracks`.
 *
 * A label that moves on with the key, as `commit` does, is part of the history, even if it goes
 * back now and then. One with two values at one position, or whose values mostly come round again,
 * as `threads` in a nightly sweep, tells tracks apart. But a track that ends where another begins
 * is one with it, unless they differ in their layout. */
void lf_find_tracks(const lf_catalog *catalog, const int32_t *configs, size_t count,
                    const char *key, const char *const *column, lf_groups *tracks,
                    lf_groups *singles);

/* Total Time if at least half of its points have it: Profiled Time misses what the program waits
 * for, so a few incomplete reports must not take it away from all. */
lf_clock lf_choose_track_clock(const lf_catalog *catalog, const lf_group *track);

typedef struct {
    const char *key; /* or NULL */
    /* A track has ten points or more along a label, or was run on ten days or more. With fewer,
     * they may as well be variants. */
    bool is_history;
} lf_time_key;

/* The first of `night`, `day`, `week`, `revision`, `release`, `version` and `date` along which
 * three of these configs follow each other. `tracks`, which starts zeroed, receives those along it.
 */
lf_time_key lf_find_time_key(const lf_catalog *catalog, const int32_t *configs, size_t count,
                             lf_groups *tracks);

#endif
