/* The compare report: a section per source loop, whose table has a group of columns per run. The
 * rows of names, of regions and of headers come in any order, and then the loops. */
#include "read/oneview/parser.h"

typedef struct {
    size_t first, width; /* cells */
    size_t builder;
    const lf_header_plan *plan;
    int32_t site;
} column_group;

typedef struct {
    lf_parser *parser;
    lf_locator *locator;
    lf_place titled;          /* the file and line in the section's title */
    LF_VECTOR(lf_span) names; /* by cell, as are the regions */
    LF_VECTOR(lf_span) regions;
    LF_VECTOR(column_group) groups;
    size_t loops;    /* in this section so far */
    bool past_loops; /* the rows that follow are the optimizer's notes */
    bool has_loops_before;
} section;

static const char regions_label[] = "Loop Source Regions";

static bool end_section(section *s)
{
    bool is_empty = (s->groups.count || s->names.count) && !s->loops;
    s->names.count = s->regions.count = s->groups.count = s->loops = 0;
    s->past_loops = false;
    lf_rows *rows = &s->parser->rows;
    return !is_empty || rows->offset < rows->text.size ||
           lf_rows_fail(rows, "the report is cut off before the loops of a section");
}

/* "▶a.c: 12 - 3.1%" */
static bool read_title(section *s, lf_span title)
{
    lf_span rest = title;
    if (!lf_has_suffix(title, "%") || !lf_take_through(&rest, ": "))
        return false;
    lf_span file = lf_before(title, title.size - rest.size - strlen(": "));
    (void)(lf_take_prefix(&file, "\xe2\x96\xb6") || lf_take_prefix(&file, "\xe2\x96\xbc") ||
           lf_take_prefix(&file, "?"));
    s->titled = lf_nowhere();
    s->titled.file = lf_arena_span(&s->parser->arena, lf_last_component(lf_trim(file)));
    s->titled.first_line = lf_take_count(&rest);
    return true;
}

static bool read_groups(section *s)
{
    lf_parser *parser = s->parser;
    lf_rows *rows = &parser->rows;
    for (size_t i = 0; i < rows->count; i++) {
        if (lf_is_compare_id(lf_rows_cell(rows, i)))
            LF_PUSH(s->groups, (column_group){.first = i});
        if (s->groups.count)
            s->groups.items[s->groups.count - 1].width++;
    }
    if (s->groups.count > LF_MAX_RUNS)
        return lf_rows_fail(rows, "more runs than the limit of %d", LF_MAX_RUNS);
    for (size_t g = 0; g < s->groups.count; g++) {
        column_group *group = &s->groups.items[g];
        group->plan =
            lf_plan_header(&parser->plans, rows, group->first, group->width, &parser->warnings);
        if (!group->plan)
            return false;
        if (group->plan->width > 1 && (!group->plan->has_time || group->plan->run_count != 1))
            return lf_rows_fail(rows, "run %zu needs one column of \"Time w.r.t. Wall Time (s)\"",
                                g + 1);
    }
    return true;
}

/* Sets `position` to the builder of the run with this name, and adds one if there is none. Sections
 * list the runs in one order, so the search starts at `position`. */
static bool find_builder(section *s, lf_span name, size_t *position)
{
    lf_parser *parser = s->parser;
    for (; *position < parser->builders.count; ++*position)
        if (lf_span_is(name, parser->builders.items[*position].run.name))
            return true;
    for (size_t i = 0; i < parser->builders.count && s->has_loops_before; i++) {
        if (lf_span_is(name, parser->builders.items[i].run.name)) {
            *position = i;
            return true;
        }
    }
    if (parser->builders.count == LF_MAX_RUNS)
        return lf_rows_fail(&parser->rows, "more runs than the limit of %d", LF_MAX_RUNS);
    lf_run_builder builder = lf_start_run(parser, lf_arena_span(&parser->arena, name), 0);
    LF_PUSH(parser->builders, builder);
    return true;
}

static bool locate_group(section *s, column_group *group)
{
    lf_span list = lf_span_of("");
    if (group->width > 1 && group->first + 1 < s->regions.count)
        list = s->regions.items[group->first + 1];
    lf_place place = s->titled;
    place.partial = !list.size && place.first_line > 0;
    if (place.partial)
        list =
            lf_span_of(lf_arena_format(&s->parser->arena, "%s:%d", place.file, place.first_line));
    return lf_locate_regions(s->locator, place, list, (int32_t)group->builder, &group->site) ||
           lf_rows_fail(&s->parser->rows, "\"%.*s\" is not a list of source regions",
                        LF_QUOTED(list));
}

/* Gives each group its run and its site, once the section's heading rows are all read. */
static bool start_loops(section *s)
{
    lf_rows *rows = &s->parser->rows;
    size_t position = 0;
    for (size_t g = 0; g < s->groups.count; g++, position++) {
        column_group *group = &s->groups.items[g];
        lf_span name =
            group->first < s->names.count ? s->names.items[group->first] : lf_span_of("");
        if (!lf_take_prefix(&name, "Run "))
            return lf_rows_fail(rows, "no cell \"Run NAME\" is above column %zu", group->first + 1);
        if (!find_builder(s, lf_trim(name), &position))
            return false;
        group->builder = position;
        if (!group->plan->run_count)
            continue;
        lf_run_builder *builder = &s->parser->builders.items[position];
        lf_columns columns = group->plan->runs->columns | LF_COLUMNS_OF_EVERY_RUN;
        if ((builder->table->rows || builder->columns != LF_COLUMNS_OF_EVERY_RUN) &&
            columns != builder->columns)
            return lf_rows_fail(rows, "run %s has other columns than in the sections before",
                                builder->run.name);
        builder->columns = columns;
        lf_table_reserve(&builder->table->table, 0, columns);
        group->site = -1;
    }
    s->has_loops_before = true;
    return true;
}

static bool read_loop(section *s, column_group *group)
{
    lf_rows *rows = &s->parser->rows;
    lf_span cell = lf_rows_cell(rows, group->first);
    int32_t id;
    if (!cell.size) {
        for (size_t i = 1; i < group->plan->needed; i++)
            if (lf_rows_cell(rows, group->first + i).size)
                return lf_rows_fail(rows, "column %zu has a figure without a loop id",
                                    group->first + i + 1);
        return true;
    }
    if (!lf_read_id(cell, &id) || !group->plan->run_count)
        return lf_rows_fail(rows, "\"%.*s\" is not a loop id", LF_QUOTED(cell));
    if (!lf_rows_cell(rows, group->first + group->plan->runs->time_cell).size ||
        (!rows->ended && group->first + group->plan->needed > rows->count))
        return lf_rows_fail(rows, "the row is cut off in the cells of loop %d", id);
    if (group->site == -1 && !locate_group(s, group))
        return false;
    lf_rows_convert(rows, group->first, group->first + group->plan->needed);
    return lf_observe(rows, group->plan, group->plan->runs, group->first, group->site, id,
                      &s->parser->builders.items[group->builder]);
}

/* Whether the current row has a loop: an id, or a number where a time should be. The notes that
 * follow the loops have neither. */
static bool has_loop(const section *s)
{
    const lf_rows *rows = &s->parser->rows;
    for (size_t g = 0; g < s->groups.count; g++) {
        const column_group *group = &s->groups.items[g];
        int32_t id;
        double time;
        if (lf_read_id(lf_rows_cell(rows, group->first), &id) ||
            (group->plan->run_count &&
             lf_read_number(lf_rows_cell(rows, group->first + group->plan->runs->time_cell),
                            LF_MARK_POINT, &time) == LF_NUMBER))
            return true;
    }
    return false;
}

static bool read_loops(section *s)
{
    lf_rows *rows = &s->parser->rows;
    lf_span first = lf_rows_cell(rows, lf_first_filled(rows));
    int32_t id;
    s->past_loops |=
        s->loops && (lf_has_prefix(first, "Sum on ") || lf_has_prefix(first, "No Optimizer") ||
                     lf_is_word(first, "Analysis"));
    if (s->names.count && !s->groups.count && lf_read_id(first, &id))
        return lf_rows_fail(
            rows, "the section has loops, but no header that starts with \"ASM Loop ID\"");
    if (s->past_loops || !has_loop(s))
        return true;
    if (!s->loops++ && !start_loops(s))
        return false;
    for (size_t g = 0; g < s->groups.count; g++)
        if (!read_loop(s, &s->groups.items[g]))
            return false;
    return true;
}

static lf_span kept_cell(section *s, size_t index)
{
    return lf_span_of(lf_arena_span(&s->parser->arena, lf_rows_cell(&s->parser->rows, index)));
}

static bool read_row(section *s)
{
    lf_rows *rows = &s->parser->rows;
    size_t first = lf_first_filled(rows);
    lf_span cell = lf_rows_cell(rows, first);
    if (!cell.size)
        return true;
    if (read_title(s, cell))
        return end_section(s);
    bool is_names = lf_has_prefix(cell, "Run "), is_header = lf_is_compare_id(cell);
    bool is_regions = lf_is_word(cell, regions_label);
    if (!is_header && lf_header_kind_of(rows) == LF_COMPARE_HEADER)
        return lf_rows_fail(rows, "in a compare report, the columns of each run must start with "
                                  "its \"ASM Loop ID\": only that tells where they start");
    if (!is_names && !is_header && !is_regions)
        return read_loops(s);
    if (s->loops || (is_header && s->groups.count)) { /* a section without a title */
        s->titled = lf_nowhere();
        if (!end_section(s))
            return false;
    }
    if (is_header)
        return read_groups(s);
    *(is_names ? &s->names.count : &s->regions.count) = 0;
    for (size_t i = 0; i < rows->count; i++) {
        if (is_names)
            LF_PUSH(s->names, kept_cell(s, i));
        else
            LF_PUSH(s->regions, kept_cell(s, i));
    }
    return true;
}

bool lf_read_compare(lf_parser *parser, lf_locator *locator)
{
    section s = {.parser = parser, .locator = locator, .titled = lf_nowhere()};
    lf_rows *rows = &parser->rows;
    lf_rows_rewind(rows);
    while (lf_rows_next(rows) && read_row(&s))
        continue;
    if (!rows->failed && end_section(&s) && !parser->builders.count)
        (void)lf_rows_fail(rows, "the compare report has no loops");
    free(s.names.items);
    free(s.regions.items);
    free(s.groups.items);
    return !rows->failed;
}
