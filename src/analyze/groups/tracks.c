#include "analyze/groups/tracks.h"

#include "analyze/groups/copies.h"
#include "analyze/groups/order.h"
#include "base/buffer.h"
#include "base/intern.h"

const char *const lf_time_keys[] = {"night",   "day",     "week", "revision",
                                    "release", "version", "date", NULL};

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

/* Sets each point's track to the number of its name, such as "threads=8". */
static void name_tracks(const lf_keyed *labels, point *points, size_t count, lf_interner *names)
{
    bool *separating = lf_alloc(labels->count, sizeof *separating);
    for (size_t k = 0; k < labels->count; k++)
        separating[k] =
            !lf_same(labels->keys[k], "repeat") && separates(labels->values[k], points, count);
    lf_buffer name = {0};
    for (size_t i = 0; i < count; i++) {
        name.size = 0;
        for (size_t k = 0; k < labels->count; k++)
            if (separating[k] && *labels->values[k][points[i].run])
                lf_buffer_format(&name, "%s%s=%s", name.size ? "," : "", labels->keys[k],
                                 labels->values[k][points[i].run]);
        points[i].track = lf_intern(names, lf_span_of(lf_buffer_text(&name)));
    }
    lf_buffer_free(&name);
    free(separating);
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
    lf_interner names = {0};
    (void)lf_intern_text(&names, "");
    lf_sort(points, kept, sizeof *points, point_order);
    /* A copy beside its original would make its labels look like those of another track. */
    kept = keep_one_copy(catalog, points, kept, are_at_one_time);
    name_tracks(&catalog->labels, points, kept, &names);
    lf_sort(points, kept, sizeof *points, point_order);
    kept = keep_one_copy(catalog, points, kept, are_in_one_track);

    size_t first_track = tracks->list.count;
    for (size_t first = 0, end = 0; first < kept; first = end) {
        while (end < kept && points[end].track == points[first].track)
            end++;
        if (lf_same(points[first].value, points[end - 1].value))
            continue;
        lf_group track = {.app = catalog->configs.app[points[first].config],
                          .name =
                              lf_arena_span(&tracks->arena, names.keys.items[points[first].track]),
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
    lf_interner_free(&names);
    lf_arena_free(&scratch);
    free(points);
}

size_t lf_longest_track(const lf_groups *tracks)
{
    size_t longest = 0;
    for (size_t i = 0; i < tracks->list.count; i++)
        longest = LF_MAX(longest, tracks->list.items[i].count);
    return longest;
}
