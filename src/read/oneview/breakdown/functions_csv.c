#include "read/oneview/breakdown/function_list.h"
#include "read/oneview/breakdown/functions.h"

bool lf_read_category_names(lf_rows *rows, lf_category_names *names, lf_arena *arena)
{
    lf_sheet sheet;
    *names = (lf_category_names){.is_lost = true};
    if (!lf_sheet_open(&sheet, rows, "MPI (%)", "Others (%)", arena))
        return false;
    *names = (lf_category_names){.items = sheet.labels};
    for (size_t i = 0; i < sheet.width; i++)
        if (*sheet.labels[i])
            names->items[names->count++] = lf_category_name(lf_span_of(sheet.labels[i]), arena);
    return true;
}

/* The categories to assume if the experiment does not name them. TBB came in the same version as
 * the column "flops_vec", so that column shows whether TBB is among them. */
static lf_category_names usual_names(const lf_sheet *sheet, lf_arena *arena)
{
    static const char *const usual[] = {"Binary",  "MPI", "OMP",    "TBB",    "Math",  "System",
                                        "Pthread", "IO",  "String", "Memory", "Others"};
    bool has_tbb = lf_sheet_column(sheet, "flops_vec") != SIZE_MAX;
    lf_category_names names = {
        .items = (const char **)lf_arena_alloc(arena, LF_COUNT(usual), sizeof(char *))};
    for (size_t i = 0; i < LF_COUNT(usual); i++)
        if (has_tbb || !lf_same(usual[i], "TBB"))
            names.items[names.count++] = usual[i];
    return names;
}

/* Reads a cell such as "99.5,0.5,0,...". A share after the named categories belongs to a library
 * that was chosen for analysis, which can only be the function's own module. */
static bool read_shares(lf_rows *rows, lf_span cell, lf_category_names names, const char *module,
                        lf_function_list *list)
{
    const double rounding_pct = 1;
    double sum = 0, share_pct;
    size_t count = 0;
    for (lf_span rest = cell; rest.size; count++) {
        lf_span text = lf_take_until(&rest, ',');
        if (text.size == 1 && text.data[0] == '0')
            continue;
        lf_number_status status = lf_read_number(lf_trim(text), LF_MARK_POINT, &share_pct);
        if (status == LF_NUMBER_MISSING) /* "nan", for a function with no time */
            continue;
        sum += share_pct;
        if (!(share_pct >= 0 && sum <= 100 + rounding_pct))
            return lf_rows_fail(rows, "\"%.*s\" under \"cats\" is no list of percentages",
                                LF_QUOTED(cell));
        if (share_pct > 0)
            lf_add_share(list, count < names.count ? names.items[count] : module, share_pct);
    }
    return !count || count >= names.count ||
           lf_rows_fail(rows, "\"%.*s\" under \"cats\" has %zu shares for %zu categories",
                        LF_QUOTED(cell), count, names.count);
}

/* Finds the column `label`, which starts with "inc_", or else the one without that prefix. From
 * 2.20.3 a function has each figure twice, and the "inc_" one includes its loops. */
static size_t inclusive_column(const lf_sheet *sheet, const char *label)
{
    size_t column = lf_sheet_column(sheet, label);
    return column != SIZE_MAX ? column : lf_sheet_column(sheet, label + strlen("inc_"));
}

static bool read_rows(lf_sheet *sheet, lf_category_names names, const char *executable,
                      double profiled_time_s, lf_locator *locator, lf_function_list *list,
                      lf_arena *arena)
{
    lf_rows *rows = sheet->rows;
    size_t module_cell = lf_sheet_column(sheet, "module");
    size_t name_cell = lf_sheet_column(sheet, "function_name");
    size_t id_cell = lf_sheet_column(sheet, "function_id");
    size_t coverage = inclusive_column(sheet, "inc_time_p");
    size_t time = inclusive_column(sheet, "inc_time_s");
    size_t longest = inclusive_column(sheet, "inc_time_s_max");
    size_t source = lf_sheet_column(sheet, "source_info");
    size_t shares = names.is_lost ? SIZE_MAX : lf_sheet_column(sheet, "cats");
    if (coverage == SIZE_MAX || (time == SIZE_MAX && isnan(profiled_time_s)))
        return lf_rows_fail(rows, "the header lacks \"time_p\" or \"time_s\"");
    while (lf_sheet_next(sheet)) {
        double time_s = NAN, coverage_pct;
        if (!lf_sheet_needed_figure(sheet, coverage, &coverage_pct) ||
            (time != SIZE_MAX && !lf_sheet_needed_figure(sheet, time, &time_s)))
            return false;
        lf_span name = lf_rows_cell(rows, name_cell), cell = lf_rows_cell(rows, module_cell);
        if (!name.size && !cell.size)
            return lf_rows_fail(rows, "the row names no function");
        const char *module = *executable && lf_span_is(cell, "binary")
                                 ? executable
                                 : lf_arena_span(arena, lf_last_component(cell));
        lf_function_row *added =
            lf_add_function(list, module, lf_arena_span(arena, name), time_s, coverage_pct);
        added->id = lf_span_of(lf_arena_span(arena, lf_rows_cell(rows, id_cell)));
        lf_region region;
        if (lf_main_region_of(locator, lf_rows_cell(rows, source), &region)) {
            added->file = lf_arena_span(arena, region.file);
            added->first_line = region.first;
            added->last_line = region.last;
        }
        if (!lf_sheet_figure(sheet, longest, &added->max_time_s) ||
            !read_shares(rows, lf_rows_cell(rows, shares), names, module, list) ||
            !lf_check_coverage(list, rows))
            return false;
    }
    return !rows->failed;
}

bool lf_read_functions(lf_rows *rows, lf_category_names names, const char *executable,
                       lf_locator *locator, lf_run *run, lf_arena *arena)
{
    lf_sheet sheet;
    if (!lf_sheet_open(&sheet, rows, "module", "function_name", arena))
        return false;
    if (!names.items && !names.is_lost)
        names = usual_names(&sheet, arena);
    lf_function_list list = {0};
    bool done = read_rows(&sheet, names, executable, run->profiled_time_s, locator, &list, arena);
    if (done && !list.rows.count && run->profiled_time_s > 0)
        done = lf_rows_fail(rows, "the table is cut off after its header");
    if (done)
        lf_finish_functions(&list, run->profiled_time_s, run, arena);
    lf_function_list_free(&list);
    return done;
}
