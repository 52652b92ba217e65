#include "read/oneview/breakdown/named_parts.h"

const char *lf_category_name(lf_span label, lf_arena *arena)
{
    static const char *const known[] = {"Binary", "MPI", "OMP",    "TBB",    "Pthread", "Math",
                                        "System", "IO",  "String", "Memory", "Others"};
    (void)lf_take_suffix(&label, "(%)");
    label = lf_trim(label);
    if (lf_is_word(label, "Exe"))
        return known[0];
    for (size_t i = 0; i < LF_COUNT(known); i++)
        if (lf_is_word(label, known[i]))
            return known[i];
    return lf_arena_span(arena, lf_last_component(label));
}

static int part_order(const void *left, const void *right)
{
    const lf_listed_part *a = left, *b = right;
    int order = strcmp(a->name, b->name);
    if (!order)
        order = LF_ORDER(a->coverage_pct, b->coverage_pct);
    return order ? order : LF_ORDER(a->time_s, b->time_s);
}

void lf_add_up_named_parts(lf_part_vector *list)
{
    LF_SORT(*list, part_order);
    size_t kept = 0;
    for (size_t i = 0; i < list->count;) {
        const char *name = list->items[i].name;
        double time_s = 0, coverage_pct = 0;
        for (; i < list->count && lf_same(list->items[i].name, name); i++) {
            time_s += list->items[i].time_s;
            coverage_pct += list->items[i].coverage_pct;
        }
        if (*name && time_s + coverage_pct > 0)
            list->items[kept++] = lf_named_part(name, (float)time_s, (float)coverage_pct);
    }
    list->count = kept;
}

lf_listed_parts lf_finish_named_parts(lf_part_vector *list, lf_arena *arena)
{
    lf_add_up_named_parts(list);
    lf_listed_parts parts = {lf_arena_alloc(arena, list->count, sizeof *parts.items), list->count};
    for (size_t i = 0; i < parts.count; i++)
        parts.items[i] = list->items[i];
    free(list->items);
    *list = (lf_part_vector){0};
    return parts;
}

/* Libraries of one name in several folders are one module, as they are in the loop tables. */
static bool read_module_rows(lf_sheet *sheet, size_t coverage, lf_part_vector *found,
                             lf_arena *arena)
{
    lf_rows *rows = sheet->rows;
    size_t name = lf_sheet_column(sheet, "name"), time = lf_sheet_column(sheet, "time_s");
    double time_s, coverage_pct, sum_pct = 0;
    while (lf_sheet_next(sheet)) {
        if (!lf_sheet_figure(sheet, time, &time_s) ||
            !lf_sheet_figure(sheet, coverage, &coverage_pct))
            return false;
        if (!(time_s > 0) && !(coverage_pct > 0)) /* a run with no sample has "nan" */
            continue;
        if (!lf_sheet_needed_figure(sheet, time, &time_s) ||
            !lf_sheet_needed_figure(sheet, coverage, &coverage_pct))
            return false;
        const char *module = lf_arena_span(arena, lf_last_component(lf_rows_cell(rows, name)));
        LF_PUSH(*found, lf_named_part(module, (float)time_s, (float)coverage_pct));
        sum_pct += coverage_pct;
        if (!lf_check_sum(rows, "modules", sum_pct, found->count))
            return false;
    }
    return !rows->failed;
}

bool lf_read_modules(lf_rows *rows, lf_run *run, lf_arena *arena)
{
    lf_sheet sheet;
    if (!lf_sheet_open(&sheet, rows, "name", "time_s", arena))
        return false;
    size_t coverage = lf_sheet_column(&sheet, "time_p");
    if (coverage == SIZE_MAX)
        return lf_rows_fail(rows, "the header has no \"time_p\"");
    lf_part_vector found = {0};
    bool done = read_module_rows(&sheet, coverage, &found, arena);
    lf_listed_parts modules = lf_finish_named_parts(&found, arena);
    if (done)
        run->modules = modules;
    return done;
}

static lf_listed_part share_of(const lf_listed_part *function, const char *name, float share_pct)
{
    return lf_named_part(name, function->time_s * (share_pct / 100),
                         function->coverage_pct * (share_pct / 100));
}

void lf_derive_named_parts(lf_run *run, lf_arena *arena)
{
    const lf_listed_part *functions = run->functions.items;
    lf_part_vector list = {0};
    if (!run->modules.count) {
        for (size_t i = 0; i < run->functions.count; i++)
            LF_PUSH(list, share_of(&functions[i], functions[i].module, 100));
        run->modules = lf_finish_named_parts(&list, arena);
    }
    if (run->categories.count)
        return;
    for (size_t i = 0, next = 0; i < run->functions.count; i++) {
        const lf_split *splits = run->splits.items;
        size_t first = next;
        for (; next < run->splits.count && (size_t)splits[next].function == i; next++)
            LF_PUSH(list, share_of(&functions[i], splits[next].category, splits[next].share_pct));
        if (next == first)
            LF_PUSH(list, share_of(&functions[i], functions[i].category, 100));
    }
    run->categories = lf_finish_named_parts(&list, arena);
}
