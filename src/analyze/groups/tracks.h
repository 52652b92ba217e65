/* Which configs follow each other along an ordered key, such as `night` or `date`. */
#ifndef LF_ANALYZE_GROUPS_TRACKS_H
#define LF_ANALYZE_GROUPS_TRACKS_H

#include "analyze/groups/groups.h"

/* Appends a group for each track of two or more among these configs of one app. `column` has the
 * key's value for each run, and configs that lack it are left out. A track is in the order of
 * order.h, and a warning tells if that is in doubt.
 *
 * A label that moves on with the key, as `commit` does, is part of the history, even if it goes
 * back now and then. One with two values at one step, or whose values mostly come round again, as
 * `threads` in a nightly sweep, tells tracks apart. */
void lf_find_tracks(const lf_catalog *catalog, const int32_t *configs, size_t count,
                    const char *key, const char *const *column, lf_groups *tracks);
size_t lf_longest_track(const lf_groups *tracks);

/* The keys that usually mean time, the likeliest first, and then NULL. */
extern const char *const lf_time_keys[];
/* With fewer points, a track may as well be a few variants. */
enum { LF_LONG_TRACK = 10 };

#endif
