#include "study/lineages.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "study/caveats.h"
#include "study/succession.h"
#include "study/tracks.h"

#include <math.h>
#include <time.h>

typedef struct {
    int32_t set, position, member; /* `member` is a track or a config */
} entry;

static int by_set_and_position(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = a->set != b->set ? LF_ORDER(a->set, b->set) : LF_ORDER(a->position, b->position);
    return order ? order : LF_ORDER(a->member, b->member);
}

static int32_t root_of(int32_t *parents, int32_t track)
{
    while (parents[track] != track)
        track = parents[track] = parents[parents[track]];
    return track;
}

static void unite(int32_t *parents, int32_t one, int32_t other)
{
    int32_t a = root_of(parents, one), b = root_of(parents, other);
    parents[LF_MAX(a, b)] = LF_MIN(a, b);
}

/* When a config was first run, in seconds; or NaN. */
static double moment_of(const lf_catalog *catalog, int32_t config)
{
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    struct tm moment = {0};
    const char *rest =
        dates ? strptime(lf_config_value(catalog, dates, config), "%Y-%m-%d", &moment) : NULL;
    if (!rest || (*rest && !strptime(rest + 1, "%H:%M", &moment)))
        return NAN;
    return (double)timegm(&moment);
}

/* Returns a config's position. Along `date` every run has a position of its own, so there it
 * returns the day, which runs on different machines can share. */
static int32_t turn_of(const lf_catalog *catalog, const char *key, const int32_t *positions,
                       int32_t config)
{
    const double day_s = 86400;
    double moment = lf_same(key, "date") ? moment_of(catalog, config) : NAN;
    return isnan(moment) ? positions[config] : (int32_t)(moment / day_s);
}

/* Whether machines take turns at a benchmark: several ran it at no more than half the positions.
 * `points` are those of tracks that differ only in their machines. */
static bool take_turns(const entry *points, size_t count)
{
    size_t values = 0, shared = 0;
    bool is_repeated = false; /* one machine ran it twice at this position */
    for (size_t i = 0; i < count; i++) {
        bool goes_on = i && points[i].position == points[i - 1].position;
        is_repeated = goes_on && (is_repeated || points[i].member == points[i - 1].member);
        values += !goes_on;
        shared += goes_on && !is_repeated &&
                  (i + 1 == count || points[i + 1].position != points[i].position);
    }
    return 2 * shared <= values;
}

/* A scheduler may put one benchmark on whichever machine is free, so tracks whose machines take
 * turns are united. If several machines run it at most positions, their tracks stay apart. */
static void unite_machines(const lf_catalog *catalog, const lf_group *tracks, size_t count,
                           const int32_t *positions, int32_t *parents)
{
    const lf_cohorts *works =
        lf_cohorts_across(catalog, lf_varied_along(tracks->key) | 1U << LF_CPU);
    LF_VECTOR(entry) points = {0};
    lf_interner sets = {0};
    lf_buffer key = {0};
    for (int32_t t = 0; (size_t)t < count; t++) {
        key.size = 0;
        LF_PACK(&key, works->of_config[*tracks[t].configs]);
        lf_pack_text(&key, tracks[t].name_on_any_machine);
        int32_t set = lf_intern(&sets, lf_buffer_span(&key));
        for (size_t at = 0; at < tracks[t].count; at++)
            LF_PUSH(
                points,
                (entry){set, turn_of(catalog, tracks->key, positions, tracks[t].configs[at]), t});
    }
    LF_SORT(points, by_set_and_position);
    for (size_t first = 0, end = 0; first < points.count; first = end) {
        while (end < points.count && points.items[end].set == points.items[first].set)
            end++;
        if (take_turns(points.items + first, end - first))
            for (size_t i = first; i < end; i++)
                unite(parents, points.items[first].member, points.items[i].member);
    }
    lf_buffer_free(&key);
    lf_interner_free(&sets);
    free(points.items);
}

static bool is_only_renamed(const lf_catalog *catalog, const lf_group *old, const lf_group *next)
{
    return !lf_same(old->app, next->app) &&
           !lf_find_caveat(catalog, old->configs[old->count - 1], *next->configs,
                           lf_varied_along(old->key))
                .differs;
}

static lf_lineage lineage_of(const lf_group *tracks, size_t count, const int32_t *positions,
                             lf_arena *arena)
{
    LF_VECTOR(entry) points = {0};
    for (const lf_group *it = tracks; it < tracks + count; it++)
        for (size_t at = 0; at < it->count; at++)
            LF_PUSH(points, (entry){0, positions[it->configs[at]], it->configs[at]});
    LF_SORT(points, by_set_and_position);
    const lf_lineage lineage = {tracks, count, lf_arena_alloc(arena, points.count, sizeof(int32_t)),
                                points.count};
    for (size_t i = 0; i < points.count; i++)
        lineage.configs[i] = points.items[i].member;
    free(points.items);
    return lineage;
}

/* Makes a lineage of each set of tracks. `order` gives each track's set, and is sorted here. */
static lf_lineages gather(const lf_group *tracks, entry *order, size_t count,
                          const int32_t *positions, lf_arena *arena)
{
    lf_sort(order, count, sizeof *order, by_set_and_position);
    lf_group *sorted = lf_arena_alloc(arena, count, sizeof *sorted);
    lf_lineage *lineages = lf_arena_alloc(arena, count, sizeof *lineages);
    size_t found = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && order[end].set == order[first].set; end++)
            sorted[end] = tracks[order[end].member];
        lineages[found++] = lineage_of(sorted + first, end - first, positions, arena);
    }
    return (lf_lineages){lineages, found};
}

lf_lineages lf_find_lineages(const lf_catalog *catalog, const lf_group *tracks, size_t count,
                             const int32_t *programs, const int32_t *positions, lf_arena *arena)
{
    int32_t *parents = lf_arena_alloc(arena, count, sizeof *parents);
    lf_group *joined = lf_arena_alloc(arena, count, sizeof *joined);
    for (int32_t t = 0; (size_t)t < count; t++) {
        parents[t] = t;
        joined[t] = tracks[t];
    }
    unite_machines(catalog, tracks, count, positions, parents);
    int32_t *successors = lf_find_successors(catalog, tracks, count, positions, programs, arena);
    for (int32_t t = 0; (size_t)t < count; t++) {
        if (successors[t] < 0)
            continue;
        unite(parents, t, successors[t]);
        if (!is_only_renamed(catalog, &tracks[t], &tracks[successors[t]]))
            successors[t] = -1;
    }
    size_t *joined_in = lf_arena_alloc(arena, count, sizeof *joined_in);
    size_t left = lf_join_successors(joined, count, successors, positions, joined_in, arena);
    entry *order = lf_arena_alloc(arena, left, sizeof *order);
    for (int32_t t = 0; (size_t)t < count; t++) {
        lf_group *track = &joined[joined_in[t]];
        order[joined_in[t]] =
            (entry){root_of(parents, t), positions[*track->configs], (int32_t)joined_in[t]};
        if (successors[t] < 0 && track->configs != tracks[t].configs) {
            track->app = tracks[t].app;
            track->clock = lf_choose_track_clock(catalog, track);
        }
    }
    return gather(joined, order, left, positions, arena);
}

/* Finds the shortest of the last few pauses between a lineage's runs, in positions and in seconds.
 * A weekly benchmark has only long ones, and a nightly one that sometimes fails still has a short
 * one. */
static void find_pause(const lf_catalog *catalog, const lf_lineage *lineage,
                       const int32_t *positions, int32_t *in_positions, double *seconds)
{
    enum { PAUSES = 3 };
    *in_positions = INT32_MAX;
    *seconds = NAN;
    for (size_t at = lineage->count - 1, seen = 0; at > 0 && seen < PAUSES; at--) {
        int32_t before = lineage->configs[at - 1], after = lineage->configs[at];
        if (positions[before] == positions[after])
            continue;
        seen++;
        *in_positions = LF_MIN(*in_positions, positions[after] - positions[before]);
        *seconds = fmin(*seconds, moment_of(catalog, after) - moment_of(catalog, before));
    }
}

bool lf_has_stopped(const lf_catalog *catalog, const lf_lineage *lineage, const lf_lineage *newest,
                    const int32_t *positions, const bool *is_shared)
{
    int32_t last = lineage->configs[lineage->count - 1], now = newest->configs[newest->count - 1];
    int32_t pause, round;
    double pause_s, round_s;
    find_pause(catalog, lineage, positions, &pause, &pause_s);
    if (is_shared[positions[last]] || positions[last] == positions[now])
        return positions[now] - positions[last] >= pause;
    /* Benchmarks that run one after another never share a date. So this one counts as due a little
     * early: by half the pause of whichever of the two is run more often. */
    find_pause(catalog, newest, positions, &round, &round_s);
    double waited_s = moment_of(catalog, now) - moment_of(catalog, last);
    return !(fabs(waited_s) < pause_s - fmin(pause_s, round_s) / 2);
}
