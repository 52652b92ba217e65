#include "read/limits.h"
#include "read/oneview/breakdown/function_list.h"
#include "read/oneview/breakdown/functions.h"

typedef enum { COVERAGE, TIME, LONGEST, THREADS, CATEGORIES, FIELDS } function_field;

/* A heading is one of these starts, then a run's name if the page has one, then the unit. An
 * "inclusive" figure includes the function's loops, as does one whose heading does not say. */
static const struct {
    const char *start, *unit;
    function_field field;
} headings[] = {{"Coverage", "(%)", COVERAGE},
                {"Inclusive Coverage", "(%)", COVERAGE},
                {"Time w.r.t. Wall Time", "(s)", TIME},
                {"Inclusive Time w.r.t. Wall Time", "(s)", TIME},
                {"Max Time Over Threads", "(s)", LONGEST},
                {"Max Inclusive Time Over Threads", "(s)", LONGEST},
                {"Max Inc. Time over Threads", "(s)", LONGEST},
                {"Nb Threads", "", THREADS},
                {"Categories", "", CATEGORIES}};

/* One run's part of the page. */
typedef struct {
    size_t columns[FIELDS]; /* SIZE_MAX where it has none */
    lf_function_list list;
} run_columns;

typedef struct {
    lf_sheet sheet;
    lf_run *runs;
    run_columns *columns; /* by run */
    size_t count;
    lf_arena *arena;
} functions_page;

/* The field that a heading stands for, or FIELDS if it is not read. It shortens `label` to the
 * run's name. */
static function_field take_heading(lf_span *label)
{
    for (size_t i = 0; i < LF_COUNT(headings); i++) {
        lf_span rest = *label;
        if (lf_take_prefix(&rest, headings[i].start) && lf_take_suffix(&rest, headings[i].unit)) {
            *label = lf_trim(rest);
            return headings[i].field;
        }
    }
    return FIELDS;
}

static void bind_column(functions_page *page, size_t run, function_field field, size_t column)
{
    if (run < page->count && field != FIELDS && page->columns[run].columns[field] == SIZE_MAX)
        page->columns[run].columns[field] = column;
}

/* Up to 2.13 "Time (s)" is the mean over the threads that ran the function, so it is not used. */
static void bind_named_columns(functions_page *page)
{
    lf_run_finder finders[FIELDS];
    for (int field = 0; field < FIELDS; field++)
        finders[field] = (lf_run_finder){page->runs, page->count, 0};
    for (size_t i = 0; i < page->sheet.width; i++) {
        lf_span name = lf_span_of(page->sheet.labels[i]);
        function_field field = take_heading(&name);
        if (field != FIELDS)
            bind_column(page, name.size ? lf_find_run(&finders[field], name) : 0, field, i);
    }
}

/* Whether the current row is a compare report's second header row. That report has each heading
 * once, and under each of them the names of all the runs. */
static bool is_row_of_runs(const functions_page *page, size_t header_cells)
{
    const lf_rows *rows = page->sheet.rows;
    size_t width = page->sheet.width;
    return width > 2 && rows->count == (width - 2) * page->count &&
           ((page->count > 1 && rows->count != header_cells) ||
            lf_span_is(lf_rows_cell(rows, 0), page->runs->name));
}

/* A heading that spans the columns of its runs is followed by empty cells. */
static void drop_empty_headings(lf_sheet *sheet)
{
    size_t kept = 0;
    for (size_t i = 0; i < sheet->width; i++)
        if (*sheet->labels[i])
            sheet->labels[kept++] = sheet->labels[i];
    sheet->width = kept;
}

static void bind_compared_columns(functions_page *page)
{
    const lf_rows *rows = page->sheet.rows;
    const char **labels =
        (const char **)lf_arena_alloc(page->arena, 2 + rows->count, sizeof *labels);
    labels[0] = page->sheet.labels[0];
    labels[1] = page->sheet.labels[1];
    lf_run_finder finder = {page->runs, page->count, 0};
    for (size_t i = 0; i < rows->count; i++) {
        labels[2 + i] = page->sheet.labels[2 + i / page->count];
        lf_span label = lf_span_of(labels[2 + i]);
        bool is_time = lf_is_word(label, "Time (s)");
        function_field field = is_time ? TIME : take_heading(&label);
        size_t run = lf_find_run(&finder, lf_rows_cell(rows, i));
        if (is_time || !label.size)
            bind_column(page, run == SIZE_MAX ? i % page->count : run, field, 2 + i);
    }
    page->sheet.labels = labels;
    page->sheet.width = 2 + rows->count;
}

/* The time that a run's coverages are shares of. The pages of 2.10 state no Profiled Time, as it
 * equals their Total Time. */
static double time_covered(const lf_run *run)
{
    return isnan(run->profiled_time_s) ? run->total_time_s : run->profiled_time_s;
}

static bool bind_columns(functions_page *page)
{
    lf_rows *rows = page->sheet.rows;
    size_t header = rows->row_offset;
    const size_t header_cells = page->sheet.width;
    drop_empty_headings(&page->sheet);
    if (lf_rows_next(rows) && is_row_of_runs(page, header_cells)) {
        bind_compared_columns(page);
    } else {
        lf_rows_rewind(rows);
        if (!lf_sheet_open(&page->sheet, rows, "Name", "Module", page->arena))
            return false;
        bind_named_columns(page);
    }
    rows->row_offset = header;
    for (size_t r = 0; r < page->count; r++) {
        const size_t *columns = page->columns[r].columns;
        if (columns[COVERAGE] == SIZE_MAX)
            return lf_rows_fail(rows, "the header has no coverage for %s", page->runs[r].name);
        if (columns[TIME] == SIZE_MAX && isnan(time_covered(&page->runs[r])))
            return lf_rows_fail(rows, "only index.html can give this page's coverage a time");
    }
    return true;
}

/* "Exe (%): 99.99 MPI (%): 0.01" */
static bool read_shares(const functions_page *page, lf_span cell, lf_function_list *list)
{
    for (lf_span rest = cell; rest.size;) {
        lf_span label = lf_trim(lf_take_until(&rest, ':'));
        rest = lf_trim(rest);
        size_t size = 0;
        while (size < rest.size && !lf_is_space(rest.data[size]))
            size++;
        double share_pct;
        if (lf_read_number(lf_before(rest, size), LF_MARK_POINT, &share_pct) == LF_NUMBER_INVALID ||
            share_pct < 0 || share_pct > 101)
            return lf_rows_fail(page->sheet.rows, "\"%.*s\" is no list of categories' percentages",
                                LF_QUOTED(cell));
        if (share_pct > 0)
            lf_add_share(list, lf_category_name(label, page->arena), share_pct);
        rest = lf_from(rest, size);
    }
    return true;
}

/* The name of the page that the current row links to, from the <tr> just before its first cell. */
static lf_span linked_page(const lf_rows *rows)
{
    size_t start = rows->row_offset;
    while (start && rows->text.data[--start] != '<')
        continue;
    lf_span tag = lf_from(lf_before(rows->text, rows->row_offset), start);
    return lf_take_through(&tag, "'functions/") ? lf_last_component(lf_take_until(&tag, '\''))
                                                : lf_span_of("");
}

/* Adds the current row's function to one run, unless the run lacks it. A compare report shows that
 * with NA, and a scalability report with 0 threads. */
static bool read_function(const functions_page *page, const char *module, const char *name,
                          run_columns *run)
{
    const lf_sheet *sheet = &page->sheet;
    double coverage_pct, time_s = NAN, threads;
    if (!lf_sheet_figure(sheet, run->columns[COVERAGE], &coverage_pct) ||
        !lf_sheet_figure(sheet, run->columns[THREADS], &threads))
        return false;
    if (isnan(coverage_pct) || (threads == 0 && coverage_pct == 0))
        return true;
    if (run->columns[TIME] != SIZE_MAX &&
        !lf_sheet_needed_figure(sheet, run->columns[TIME], &time_s))
        return false;
    lf_function_row *added = lf_add_function(&run->list, module, name, time_s, coverage_pct);
    added->id = linked_page(sheet->rows);
    return lf_sheet_figure(sheet, run->columns[LONGEST], &added->max_time_s) &&
           read_shares(page, lf_rows_cell(sheet->rows, run->columns[CATEGORIES]), &run->list) &&
           lf_check_coverage(&run->list, sheet->rows);
}

/* Whether a row is one of a function's loops. Such a row has no module, except on a stability page,
 * where its name "Loop N" shows it. */
static bool is_loop(lf_span name, lf_span module)
{
    return !module.size || (lf_take_prefix(&name, "Loop ") && lf_take_count(&name) >= 0);
}

static bool read_rows(functions_page *page)
{
    lf_rows *rows = page->sheet.rows;
    size_t name_cell = lf_sheet_column(&page->sheet, "Name");
    size_t module_cell = lf_sheet_column(&page->sheet, "Module"), last_needed = 0;
    for (size_t r = 0; r < page->count; r++)
        last_needed = LF_MAX(last_needed, page->columns[r].columns[COVERAGE]);
    while (lf_sheet_next(&page->sheet)) {
        lf_span name = lf_tree_cell(rows, name_cell), module = lf_rows_cell(rows, module_cell);
        if (is_loop(name, module))
            continue;
        if (rows->count <= last_needed)
            return lf_rows_fail(rows, "the row has fewer cells than the header");
        const char *kept_module = lf_arena_span(page->arena, lf_last_component(module));
        const char *kept_name = lf_arena_span(page->arena, name);
        for (size_t r = 0; r < page->count; r++)
            if (!page->runs[r].has_functions &&
                !read_function(page, kept_module, kept_name, &page->columns[r]))
                return false;
    }
    /* The full names are in tooltips at the end of the page, so a page that is cut off anywhere has
     * lost some. Reading on to the end detects that. */
    while (lf_rows_next(rows))
        continue;
    return !rows->failed;
}

bool lf_read_functions_page(lf_rows *rows, lf_run *runs, size_t count, lf_arena *arena)
{
    functions_page page = {.runs = runs, .count = count, .arena = arena};
    if (!lf_sheet_open(&page.sheet, rows, "Name", "Module", arena))
        return false;
    page.columns = lf_zalloc(count, sizeof *page.columns);
    for (size_t r = 0; r < count; r++)
        for (int field = 0; field < FIELDS; field++)
            page.columns[r].columns[field] = SIZE_MAX;
    bool done = bind_columns(&page) && read_rows(&page);
    for (size_t r = 0; r < count; r++) {
        if (done && !runs[r].has_functions && page.columns[r].list.rows.count)
            lf_finish_functions(&page.columns[r].list, time_covered(&runs[r]), &runs[r], arena);
        lf_function_list_free(&page.columns[r].list);
    }
    free(page.columns);
    return done;
}

bool lf_list_compared_runs(lf_rows *rows, lf_export *export, lf_arena *arena)
{
    const size_t name_and_module = 2;
    lf_sheet sheet;
    if (!lf_contains(rows->text, "<title>OV - Compare") ||
        !lf_sheet_find(&sheet, rows, "Name", "Module", arena))
        return false;
    drop_empty_headings(&sheet);
    if (sheet.width <= name_and_module || !lf_rows_next(rows))
        return false;
    const size_t count = rows->count / (sheet.width - name_and_module);
    if (!count || count > LF_MAX_RUNS || rows->count % (sheet.width - name_and_module))
        return false;
    *export = (lf_export){.kind = LF_COMPARE,
                          .runs = lf_arena_alloc(arena, count, sizeof(lf_run)),
                          .run_count = count,
                          .reference_run = -1,
                          .only_innermost_loops = true};
    for (size_t r = 0; r < count; r++) {
        lf_span name = lf_rows_cell(rows, r);
        export->runs[r] = lf_unknown_run(name.size ? lf_arena_span(arena, name)
                                                   : lf_arena_format(arena, "run_%zu", r));
    }
    return true;
}
