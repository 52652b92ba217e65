#include "study/tracks.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "study/builds.h"
#include "study/copies.h"
#include "study/order.h"
#include "study/succession.h"
#include "study/vocabulary.h"

typedef struct {
    int32_t config, run, track, position;
    bool is_telling;
} point;

static int point_order(const void *left, const void *right)
{
    const point *a = left, *b = right;
    int order = LF_ORDER(a->track, b->track);
    if (!order)
        order = LF_ORDER(a->position, b->position);
    return order ? order : LF_ORDER(a->config, b->config);
}

static bool separates(const char *const *label, const point *points, size_t count)
{
    lf_interner seen = {0}, returned = {0};
    bool side_by_side = false;
    for (size_t i = 0; !side_by_side && i < count; i++) {
        const char *value = label[points[i].run];
        if (i && lf_same(value, label[points[i - 1].run]))
            continue;
        size_t known = seen.keys.count;
        if ((size_t)lf_intern(&seen, lf_span_of(value)) < known)
            lf_intern_text(&returned, value);
        side_by_side = i && points[i].position == points[i - 1].position;
    }
    bool cycles = 2 * returned.keys.count > seen.keys.count;
    lf_interner_free(&returned);
    lf_interner_free(&seen);
    return side_by_side || cycles;
}

/* Whether a label such as `night` only says when a run was made: each of its values is at one
 * position. Along commits, a night with no new commit runs the last again, and must not start a
 * track. */
static bool only_tells_when(const char *key, const char *const *label, const point *points,
                            size_t count)
{
    if (!lf_is_among("night day week date job pipeline", lf_span_of(key)))
        return false;
    lf_interner values = {0}, pairs = {0};
    for (const point *it = points; it < points + count; it++)
        (void)lf_intern(&pairs,
                        LF_TUPLE(lf_intern(&values, lf_span_of(label[it->run])), it->position));
    bool is_at_one_position_each = pairs.keys.count == values.keys.count;
    lf_interner_free(&values);
    lf_interner_free(&pairs);
    return is_at_one_position_each;
}

/* Sets each point's track, and returns the labels that tell tracks apart. */
static lf_keys number_tracks(const lf_catalog *catalog, const lf_cohorts *cohorts, point *points,
                             size_t count, lf_arena *arena)
{
    const lf_keyed *labels = &catalog->labels;
    bool *separating = lf_arena_alloc(arena, labels->count, sizeof *separating);
    for (size_t k = 0; k < labels->count; k++)
        separating[k] = separates(labels->values[k], points, count) &&
                        !only_tells_when(labels->keys[k], labels->values[k], points, count);
    const lf_keys keys = lf_choose_labels(catalog, separating, arena);
    int32_t *configs = lf_arena_alloc(arena, 2 * count, sizeof *configs),
            *classes = configs + count;
    for (size_t i = 0; i < count; i++)
        configs[i] = points[i].config;
    (void)lf_classify_configs(catalog, &keys, cohorts, configs, count, classes);
    for (size_t i = 0; i < count; i++)
        points[i].track = classes[i];
    return keys;
}

/* Names a track by its labels: "threads=8", or "compiler=gcc12..gcc13" for one that changes. */
static const char *name_labels(const lf_catalog *catalog, const lf_keys *keys,
                               const lf_group *track, lf_arena *arena)
{
    const char *name = "";
    for (size_t k = 0; k < keys->count; k++) {
        const char *first = lf_config_value(catalog, keys->columns[k], *track->configs),
                   *last =
                       lf_config_value(catalog, keys->columns[k], track->configs[track->count - 1]);
        bool changes = !lf_same(first, last);
        if (*first || changes)
            name = LF_JOIN(arena, name, *name ? "," : "", keys->keys[k], "=", first,
                           changes ? ".." : "", changes ? last : "");
    }
    return name;
}

/* Names a track by its labels and its cohort's title, unless the labels contain the title
 * already. */
static const char *name_track(const lf_catalog *catalog, const lf_keys *keys,
                              const lf_cohorts *cohorts, const lf_group *track, lf_arena *arena)
{
    const char *name = name_labels(catalog, keys, track, arena);
    const char *title = lf_cohort_in(cohorts, *track->configs)->title;
    return strstr(name, title) ? name : LF_JOIN(arena, name, *name ? ", " : "", title);
}

/* Whether a label stands for the machine: its key says so, or it has one value on each machine. */
static bool stands_for_machine(const lf_catalog *catalog, const char *key, const char *const *label,
                               const point *points, size_t count)
{
    if (lf_varied_along(key) == 1U << LF_CPU ||
        lf_is_among("node hostname partition queue runner", lf_span_of(key)))
        return true;
    lf_interner machines = {0};
    const char **values = lf_alloc(count, sizeof *values); /* by machine */
    bool agrees = true;
    for (const point *it = points; agrees && it < points + count; it++) {
        size_t known = machines.keys.count;
        size_t machine =
            (size_t)lf_intern(&machines, lf_span_of(lf_condition_of(catalog, it->config, LF_CPU)));
        if (machine == known)
            values[machine] = label[it->run];
        agrees = lf_same(values[machine], label[it->run]);
    }
    free((void *)values);
    lf_interner_free(&machines);
    return agrees;
}

/* The labels that tell tracks apart. */
typedef struct {
    lf_keys all;
    lf_keys on_any_machine; /* less those that stand for the machine */
    lf_keys lasting;        /* those that may not change along a track */
} track_keys;

static track_keys sort_keys(const lf_catalog *catalog, const lf_keys *keys, const point *points,
                            size_t count, lf_arena *arena)
{
    track_keys sorted = {*keys, lf_no_keys(keys->count, arena), lf_no_keys(keys->count, arena)};
    for (size_t k = 0; k < keys->count; k++) {
        const char *key = keys->keys[k];
        if (!stands_for_machine(catalog, key, keys->columns[k], points, count))
            lf_add_key(&sorted.on_any_machine, key, keys->columns[k]);
        if (lf_is_layout_key(key) && !(lf_study_across(catalog) & 1U << LF_WORKERS))
            lf_add_key(&sorted.lasting, key, keys->columns[k]);
    }
    return sorted;
}

/* Leaves one point for each execution among the points that `are_together`, which are consecutive.
 * Returns how many are left. */
static size_t keep_one_copy(const lf_catalog *catalog, point *points, size_t count,
                            bool (*are_together)(const point *, const point *))
{
    int32_t *configs = lf_alloc(count, sizeof *configs);
    int *merits = lf_alloc(count, sizeof *merits);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < count; first = end) {
        for (; end < count && are_together(&points[first], &points[end]); end++) {
            configs[end - first] = points[end].config;
            merits[end - first] = points[end].is_telling;
        }
        size_t left = lf_keep_one_copy(catalog, configs, end - first, merits);
        for (size_t i = first, next = 0; next < left; i++)
            if (points[i].config == configs[next]) {
                points[kept++] = points[i];
                next++;
            }
    }
    free(merits);
    free(configs);
    return kept;
}

static bool are_at_one_time(const point *a, const point *b)
{
    return a->position == b->position;
}

static bool are_in_one_track(const point *a, const point *b)
{
    return a->track == b->track;
}

lf_clock lf_choose_track_clock(const lf_catalog *catalog, const lf_group *track)
{
    size_t with_total = 0;
    for (size_t at = 0; at < track->count; at++)
        with_total += lf_has_total_time(catalog, track->configs[at]);
    return 2 * with_total >= track->count ? LF_CLOCK_TOTAL : LF_CLOCK_PROFILED;
}

/* A group for each track of the sorted points. Returns how many. */
static size_t list_tracks(const lf_catalog *catalog, const char *key, const point *points,
                          size_t count, lf_group *tracks, lf_arena *arena)
{
    int32_t *configs = lf_arena_alloc(arena, count, sizeof *configs);
    size_t found = 0;
    for (size_t i = 0; i < count; i++) {
        configs[i] = points[i].config;
        if (!i || points[i].track != points[i - 1].track)
            tracks[found++] = (lf_group){
                .app = catalog->configs.app[configs[i]], .key = key, .configs = configs + i};
        tracks[found - 1].count++;
    }
    return found;
}

/* Joins each track with the one that continues it. Returns how many tracks are left. */
static size_t join_tracks(const lf_catalog *catalog, const lf_keys *lasting,
                          const int32_t *positions, lf_group *tracks, size_t count, lf_arena *arena)
{
    /* A condition such as the layout or size is not time, so no track continues another along
     * it. */
    if (count < 2 || lf_varied_along(tracks->key))
        return count;
    lf_arena scratch = {0};
    int32_t *firsts = lf_arena_alloc(&scratch, 2 * count, sizeof *firsts), *kinds = firsts + count;
    for (size_t i = 0; i < count; i++)
        firsts[i] = *tracks[i].configs;
    (void)lf_classify_configs(catalog, lasting, lf_cohorts_across(catalog, 0), firsts, count,
                              kinds);
    const int32_t *successors =
        lf_find_successors(catalog, tracks, count, positions, kinds, &scratch);
    count = lf_join_successors(tracks, count, successors, positions,
                               lf_arena_alloc(&scratch, count, sizeof(size_t)), arena);
    lf_arena_free(&scratch);
    return count;
}

static void warn_of_order(const lf_catalog *catalog, const lf_run_order *order,
                          const lf_group *track, lf_groups *tracks)
{
    /* One warning is enough for all tracks. Layouts may be run in any order, so they get none. */
    if (tracks->warnings.count || lf_is_layout_key(order->key))
        return;
    const char *doubt =
        lf_order_caveat(catalog, order, track->configs, track->count, &tracks->arena);
    if (doubt)
        LF_PUSH(tracks->warnings, doubt);
}

void lf_find_tracks(const lf_catalog *catalog, const int32_t *configs, size_t count,
                    const char *key, const char *const *column, lf_groups *tracks,
                    lf_groups *singles)
{
    lf_arena scratch = {0};
    const lf_run_order order = lf_order_runs(catalog, key, column, true, &scratch);
    const int32_t *positions = lf_number_positions(catalog, &order, configs, count, &scratch);
    point *points = lf_arena_alloc(&scratch, count, sizeof *points);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (positions[configs[i]] >= 0)
            points[kept++] =
                (point){configs[i], *lf_config_runs(catalog, configs[i]), 0, positions[configs[i]],
                        lf_has_telling_value(catalog, configs[i], key, column)};
    const lf_cohorts *cohorts = lf_cohorts_across(catalog, lf_varied_along(key));
    lf_sort(points, kept, sizeof *points, point_order);
    /* Drop copies first: at its original's position, a copy's labels would seem to split the
     * track. */
    kept = keep_one_copy(catalog, points, kept, are_at_one_time);
    const lf_keys separating = number_tracks(catalog, cohorts, points, kept, &scratch);
    const track_keys keys = sort_keys(catalog, &separating, points, kept, &scratch);
    lf_sort(points, kept, sizeof *points, point_order);
    kept = keep_one_copy(catalog, points, kept, are_in_one_track);

    lf_group *found = lf_arena_alloc(&scratch, kept, sizeof *found);
    size_t found_count = list_tracks(catalog, key, points, kept, found, &tracks->arena);
    found_count =
        join_tracks(catalog, &keys.lasting, positions, found, found_count, &tracks->arena);
    size_t first_track = tracks->list.count;
    for (lf_group *it = found; it < found + found_count; it++) {
        bool is_single = positions[*it->configs] == positions[it->configs[it->count - 1]];
        if (is_single && !singles)
            continue;
        it->name = name_track(catalog, &keys.all, cohorts, it, &tracks->arena);
        it->name_on_any_machine = name_labels(catalog, &keys.on_any_machine, it, &tracks->arena);
        it->clock = lf_choose_track_clock(catalog, it);
        if (is_single) {
            LF_PUSH(singles->list, *it);
            continue;
        }
        LF_PUSH(tracks->list, *it);
        warn_of_order(catalog, &order, it, tracks);
    }
    lf_drop_repeated(catalog, LF_WHOLE_GROUPS, tracks, first_track);
    lf_arena_free(&scratch);
}

static size_t longest_track(const lf_groups *tracks)
{
    size_t longest = 0;
    for (size_t i = 0; i < tracks->list.count; i++)
        longest = LF_MAX(longest, tracks->list.items[i].count);
    return longest;
}

/* The most days on which one track was run. A sweep over compilers or flags can also take many
 * days, so a day counts only if it begins with the compiler and the flags that the last one ended
 * with. */
static size_t most_days(const lf_catalog *catalog, const lf_groups *tracks,
                        const char *const *dates)
{
    size_t most = 0;
    lf_arena scratch = {0};
    for (const lf_group *it = tracks->list.items; it < tracks->list.items + tracks->list.count;
         it++) {
        size_t days = 1;
        for (size_t i = 1; i < it->count; i++) {
            if (!strncmp(lf_config_value(catalog, dates, it->configs[i - 1]),
                         lf_config_value(catalog, dates, it->configs[i]), strlen("2026-01-31")))
                continue;
            const lf_build old = lf_build_of_config(catalog, it->configs[i - 1], &scratch),
                           new = lf_build_of_config(catalog, it->configs[i], &scratch);
            days += lf_same(old.compiler, new.compiler) && lf_same(old.flags, new.flags);
        }
        most = LF_MAX(most, days);
    }
    lf_arena_free(&scratch);
    return most;
}

lf_time_key lf_find_time_key(const lf_catalog *catalog, const int32_t *configs, size_t count,
                             lf_groups *tracks)
{
    static const char *const keys[] = {"night",   "day",     "week", "revision",
                                       "release", "version", "date"};
    enum { FEWEST = 3, HISTORY = 10 };
    for (size_t k = 0; count >= FEWEST && k < LF_COUNT(keys); k++) {
        const char *const *column = lf_catalog_column(catalog, keys[k]);
        if (!column)
            continue;
        lf_find_tracks(catalog, configs, count, keys[k], column, tracks, NULL);
        size_t longest = longest_track(tracks);
        if (longest >= FEWEST) {
            bool is_label = lf_keyed_column(&catalog->labels, keys[k]);
            return (lf_time_key){
                keys[k], (is_label ? longest : most_days(catalog, tracks, column)) >= HISTORY};
        }
        lf_groups_free(tracks);
    }
    return (lf_time_key){0};
}
