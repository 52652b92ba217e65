#include "study/tracks.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "study/copies.h"
#include "study/order.h"

typedef struct {
    int32_t config, run, track;
    const char *value, *text; /* of the key; and as it is ordered */
    bool is_telling;
} point;

static int point_order(const void *left, const void *right)
{
    const point *a = left, *b = right;
    int order = LF_ORDER(a->track, b->track);
    if (!order)
        order = lf_value_order(a->text, b->text);
    if (!order)
        order = strcmp(a->value, b->value);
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
        side_by_side = i && lf_same(points[i].value, points[i - 1].value);
    }
    bool cycles = 2 * returned.keys.count > seen.keys.count;
    lf_interner_free(&returned);
    lf_interner_free(&seen);
    return side_by_side || cycles;
}

/* Sets each point's track, and returns the labels that tell tracks apart. */
static lf_keys number_tracks(const lf_catalog *catalog, const lf_cohorts *cohorts, point *points,
                             size_t count, lf_arena *arena)
{
    const lf_keyed *labels = &catalog->labels;
    bool *separating = lf_arena_alloc(arena, labels->count, sizeof *separating);
    for (size_t k = 0; k < labels->count; k++)
        separating[k] = separates(labels->values[k], points, count);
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

/* Such as "threads=8", with the cohort if the labels do not say that already. */
static const char *name_track(const lf_catalog *catalog, const lf_keys *keys,
                              const lf_cohorts *cohorts, int32_t config, lf_arena *arena)
{
    const char *name = lf_name_class(catalog, keys, config, arena);
    const char *title = lf_cohort_in(cohorts, config)->title;
    return strstr(name, title) ? name : LF_JOIN(arena, name, *name ? ", " : "", title);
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
    return lf_same(a->value, b->value);
}

static bool are_in_one_track(const point *a, const point *b)
{
    return a->track == b->track;
}

void lf_find_tracks(const lf_catalog *catalog, const int32_t *configs, size_t count,
                    const char *key, const char *const *column, lf_groups *tracks)
{
    lf_arena scratch = {0};
    const lf_run_order order = lf_order_runs(catalog, key, column, true, &scratch);
    point *points = lf_alloc(count, sizeof *points);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t run = *lf_config_runs(catalog, configs[i]);
        if (*column[run])
            points[kept++] = (point){configs[i],
                                     run,
                                     0,
                                     column[run],
                                     order.texts[run],
                                     lf_has_telling_value(catalog, configs[i], key, column)};
    }
    const lf_cohorts *cohorts = lf_cohorts_across(catalog, lf_varied_along(key));
    lf_sort(points, kept, sizeof *points, point_order);
    /* A copy beside its original would make its labels look like those of another track. */
    kept = keep_one_copy(catalog, points, kept, are_at_one_time);
    const lf_keys keys = number_tracks(catalog, cohorts, points, kept, &scratch);
    lf_sort(points, kept, sizeof *points, point_order);
    kept = keep_one_copy(catalog, points, kept, are_in_one_track);

    size_t first_track = tracks->list.count;
    for (size_t first = 0, end = 0; first < kept; first = end) {
        while (end < kept && points[end].track == points[first].track)
            end++;
        if (lf_same(points[first].value, points[end - 1].value))
            continue;
        lf_group track = {
            .app = catalog->configs.app[points[first].config],
            .name = name_track(catalog, &keys, cohorts, points[first].config, &tracks->arena),
            .key = key,
            .configs = lf_arena_alloc(&tracks->arena, end - first, sizeof(int32_t))};
        for (size_t i = first; i < end; i++)
            track.configs[track.count++] = points[i].config;
        track.clock = lf_choose_clock(catalog, track.configs, track.count);
        LF_PUSH(tracks->list, track);
        /* One says it for all. A layout is no time, and is run in any order. */
        const char *doubt =
            tracks->warnings.count || lf_is_layout_key(key)
                ? NULL
                : lf_doubt_order(catalog, &order, track.configs, track.count, &tracks->arena);
        if (doubt)
            LF_PUSH(tracks->warnings, doubt);
    }
    lf_drop_repeated(catalog, LF_WHOLE_GROUPS, tracks, first_track);
    lf_arena_free(&scratch);
    free(points);
}

static size_t longest_track(const lf_groups *tracks)
{
    size_t longest = 0;
    for (size_t i = 0; i < tracks->list.count; i++)
        longest = LF_MAX(longest, tracks->list.items[i].count);
    return longest;
}

/* The most days on which the points of one track were run. */
static size_t most_days(const lf_catalog *catalog, const lf_groups *tracks,
                        const char *const *dates)
{
    size_t most = 0;
    for (const lf_group *it = tracks->list.items; it < tracks->list.items + tracks->list.count;
         it++) {
        size_t days = 1;
        for (size_t i = 1; i < it->count; i++)
            days +=
                strncmp(lf_config_value(catalog, dates, it->configs[i - 1]),
                        lf_config_value(catalog, dates, it->configs[i]), strlen("2026-01-31")) != 0;
        most = LF_MAX(most, days);
    }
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
        lf_find_tracks(catalog, configs, count, keys[k], column, tracks);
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
