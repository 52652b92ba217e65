/* A run's time by category and by module. */
#include "read/oneview/experiment/metadata.h"

static int part_order(const void *left, const void *right)
{
    const lf_part *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    return order ? order : LF_ORDER(a->coverage_pct, b->coverage_pct);
}

static bool is_figure(double value)
{
    return value >= 0 && value < 1e30;
}

lf_parts lf_read_categories(lf_rows *rows, double profiled_time_s, lf_arena *arena)
{
    lf_parts parts = {0};
    if (!lf_rows_next(rows))
        return parts;
    size_t width = rows->count, time_cell = lf_find_cell(rows, "Time (s)");
    size_t node_cell = lf_find_cell(rows, "Node");
    parts.items = lf_arena_alloc(arena, width, sizeof *parts.items);
    for (size_t i = 0; i < width; i++) {
        lf_span name = lf_rows_cell(rows, i);
        if (lf_take_suffix(&name, "(%)") && !lf_has_prefix(name, "#"))
            parts.items[i].name = lf_arena_span(arena, lf_trim(name));
    }
    while (!lf_span_is(lf_rows_cell(rows, node_cell), "_ALL"))
        if (!lf_rows_next(rows))
            return parts;
    double time_s = is_figure(profiled_time_s) ? profiled_time_s
                                               : lf_lenient_number(lf_rows_cell(rows, time_cell));
    for (size_t i = 0; i < width; i++) {
        double coverage = lf_lenient_number(lf_rows_cell(rows, i)),
               share_s = coverage / 100 * time_s;
        if (parts.items[i].name && coverage > 0 && is_figure(coverage) && is_figure(share_s))
            parts.items[parts.count++] =
                (lf_part){parts.items[i].name, (float)share_s, (float)coverage};
    }
    lf_sort(parts.items, parts.count, sizeof *parts.items, part_order);
    return parts;
}

lf_parts lf_read_modules(lf_rows *rows, lf_arena *arena)
{
    if (!lf_rows_next(rows))
        return (lf_parts){0};
    size_t name_cell = lf_find_cell(rows, "name"), time_cell = lf_find_cell(rows, "time_s");
    size_t coverage_cell = lf_find_cell(rows, "time_p");
    LF_VECTOR(lf_part) found = {0};
    while (lf_rows_next(rows)) {
        lf_span name = lf_last_component(lf_rows_cell(rows, name_cell));
        double time_s = lf_lenient_number(lf_rows_cell(rows, time_cell));
        double coverage = lf_lenient_number(lf_rows_cell(rows, coverage_cell));
        if (name.size && is_figure(time_s) && is_figure(coverage) && time_s + coverage > 0)
            LF_PUSH(found, (lf_part){lf_arena_span(arena, name), (float)time_s, (float)coverage});
    }
    LF_SORT(found, part_order);
    /* Libraries of one name in several folders are one module, as they are in the loop tables. */
    lf_parts parts = {lf_arena_alloc(arena, found.count, sizeof *parts.items), 0};
    for (size_t i = 0; i < found.count; i++) {
        if (!i || !lf_same(found.items[i].name, found.items[i - 1].name))
            parts.items[parts.count++].name = found.items[i].name;
        parts.items[parts.count - 1].time_s += found.items[i].time_s;
        parts.items[parts.count - 1].coverage_pct += found.items[i].coverage_pct;
    }
    free(found.items);
    return parts;
}
