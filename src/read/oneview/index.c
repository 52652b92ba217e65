/* Tables with one row per assembly loop: a loops index, of one run or several, and the CSVs. */
#include "read/oneview/parser.h"

#include <math.h>

/* Whether a row without an id is a title, a note or a total, and not a loop with a damaged id. */
static bool is_non_loop_row(const lf_rows *rows, const lf_header_plan *plan)
{
    lf_span first = lf_rows_cell(rows, lf_first_filled(rows));
    if (lf_is_word(first, "Total") || lf_is_word(first, "Totals") || lf_is_word(first, "Sum") ||
        lf_is_word(first, "Total:") || lf_is_word(first, "Grand Total"))
        return true;
    for (size_t r = 0; r < plan->run_count; r++) {
        uint32_t cells[] = {plan->runs[r].time_cell, plan->runs[r].coverage_cell};
        for (size_t i = 0; i < LF_COUNT(cells); i++) {
            double value;
            lf_number_status status =
                lf_read_number(lf_rows_cell(rows, cells[i]), rows->mark, &value);
            if (status == LF_NUMBER || status == LF_NUMBER_AMBIGUOUS)
                return false;
        }
    }
    return true;
}

/* Fails if the row has more cells than the header, or is cut off. A row may omit its trailing empty
 * cells. But if the text ends in it, the missing cells must belong to runs that lack the loop, as
 * ONE View leaves no others empty. */
static bool check_width(lf_rows *rows, const lf_header_plan *plan, const lf_run_builder *builders,
                        const size_t *rows_before)
{
    for (size_t i = plan->width; i < rows->count; i++)
        if (lf_rows_cell(rows, i).size)
            return lf_rows_fail(rows, "the row has %zu cells, and the header only %zu%s", i + 1,
                                plan->width,
                                rows->format == ',' ? ": put cells with commas in quotes" : "");
    if (rows->count >= plan->needed)
        return true;
    bool cut = false, has_figures = false;
    for (size_t r = 0; r < plan->run_count; r++) {
        const lf_run_plan *run = &plan->runs[r];
        uint32_t last = run->floats[run->float_count - 1].cell;
        if (run->threads_cell != LF_NO_CELL)
            last = LF_MAX(last, run->threads_cell);
        bool present = builders[r].table->rows > rows_before[r];
        has_figures |= present;
        cut |= present && !rows->ended && last >= rows->count;
    }
    for (int f = 0; f < LF_KEYS; f++)
        cut |=
            !rows->ended && plan->key_cells[f] != LF_NO_CELL && plan->key_cells[f] >= rows->count;
    if (cut || !has_figures)
        return lf_rows_fail(rows, "the row is cut off after %zu of its %zu cells", rows->count,
                            plan->width);
    return true;
}

/* Reads the row's loop id. Returns false after a failure, and for a row that is not a loop's. */
static bool read_row_id(lf_rows *rows, const lf_header_plan *plan, int32_t *id)
{
    uint32_t cell = plan->key_cells[LF_KEY_ID];
    if (cell < rows->count && lf_short_whole(lf_rows_cells(rows, cell, cell), id))
        return true;
    lf_span text = lf_rows_cell(rows, cell);
    if (lf_read_id(text, id))
        return true;
    if (is_non_loop_row(rows, plan))
        return false;
    return cell == LF_NO_CELL || lf_rows_fail(rows, "\"%.*s\" is not a loop id", LF_QUOTED(text));
}

/* Checks a row that is no loop. The header may be repeated, as at the top of each printed page, but
 * the start of another report is a failure. */
static bool check_non_loop_row(lf_parser *parser, const lf_header_plan *plan, bool *after_title)
{
    lf_rows *rows = &parser->rows;
    *after_title |= lf_has_prefix(lf_rows_cell(rows, 0), "OV - ");
    if (lf_header_kind_of(rows) == LF_NO_HEADER ||
        (!*after_title &&
         lf_plan_header(&parser->plans, rows, 0, rows->count, &parser->warnings) == plan))
        return true;
    return lf_rows_fail(rows, "a second table starts here: keep each report in a file of its own");
}

static bool read_loops(lf_parser *parser, lf_locator *locator, const lf_header_plan *plan)
{
    lf_rows *rows = &parser->rows;
    lf_run_builder *builders = parser->builders.items;
    size_t *rows_before = lf_arena_alloc(&parser->arena, plan->run_count, sizeof *rows_before);
    bool after_title = false;
    while (lf_rows_next(rows)) {
        int32_t id, site;
        if (!read_row_id(rows, plan, &id)) {
            if (rows->failed || !check_non_loop_row(parser, plan, &after_title))
                return false;
            continue;
        }
        bool is_short = rows->count < plan->needed && !rows->ended;
        if (!lf_locate_row(locator, rows, plan, id, &site))
            return is_short && lf_rows_fail(rows, "the report is cut off in this row");
        lf_rows_convert(rows, plan->first_measure, plan->needed);
        for (size_t r = 0; r < plan->run_count; r++) {
            rows_before[r] = builders[r].table->rows;
            if (!lf_observe(rows, plan, &plan->runs[r], 0, site, id, &builders[r]))
                return is_short && !rows->needs_mark &&
                       lf_rows_fail(rows, "the report is cut off in this row");
        }
        if (rows->count != plan->width && !check_width(rows, plan, builders, rows_before))
            return false;
    }
    return !rows->failed;
}

/* Puts the runs in the order of their descriptions, whatever became of the columns' order. A later
 * run's description lists only what differs from the first's. */
static void describe_runs(lf_run_builder *builders, size_t count, const lf_preamble *preamble)
{
    const lf_description *first = preamble->runs.items;
    for (size_t i = 0, placed = 0; i < preamble->runs.count; i++) {
        const lf_description *own = &first[i];
        size_t r = placed;
        while (r < count && !lf_is_word(lf_span_of(own->name), builders[r].run.name))
            r++;
        if (r == count)
            continue;
        lf_run_builder builder = builders[r];
        builder.run.name = own->name;
        builder.run.stated_processes = own->processes > 0 ? own->processes : first->processes;
        builder.run.stated_threads = own->threads > 0 ? own->threads : first->threads;
        builders[r] = builders[placed];
        builders[placed++] = builder;
    }
}

/* The run to which ONE View gave an efficiency of 1 throughout. */
static int32_t find_reference(const lf_run_builder *builders, size_t count)
{
    for (size_t r = 0; r < count; r++) {
        const lf_observations *table = builders[r].table;
        bool all_one =
            table->rows && builders[r].columns & LF_BIT(observations, reported_efficiency);
        for (size_t i = 0; all_one && i < table->rows; i++)
            all_one = table->reported_efficiency[i] == 1;
        if (all_one)
            return (int32_t)r;
    }
    return 0;
}

/* Whether the scaling is weak. A page says so in its tooltips. A text shows it only by an
 * efficiency of t0 / t in a run with more threads than the reference. */
static bool is_weak(const lf_rows *rows, const lf_run_builder *builders, size_t count,
                    int32_t reference)
{
    const float rounding = 0.011F, least_efficiency = 0.1F;
    const lf_columns needed =
        LF_BIT(observations, reported_efficiency) | LF_BIT(observations, nb_threads);
    if (rows->format == LF_HTML)
        return strstr(rows->text.data, "Weak - Efficiency") != NULL;
    const lf_observations *base = builders[reference].table;
    bool shown = false;
    for (size_t r = 0; r < count; r++) {
        const lf_observations *table = builders[r].table;
        if ((builders[r].columns & builders[reference].columns & needed) != needed || !base->rows ||
            !table->rows || table->asm_id[0] != base->asm_id[0] ||
            table->nb_threads[0] <= base->nb_threads[0] ||
            !(table->reported_efficiency[0] > least_efficiency) || table->time_s[0] == 0)
            continue;
        if (fabsf(table->reported_efficiency[0] - base->time_s[0] / table->time_s[0]) > rounding)
            return false;
        shown = true;
    }
    return shown;
}

/* Computes speedup_balanced, which LProf's CSV lacks, as the page does: maximum over mean time. */
static void derive_balance(lf_run_builder *builder)
{
    const lf_columns times = LF_BIT(observations, max_time_s) | LF_BIT(observations, mean_time_s);
    const lf_columns balance = LF_BIT(observations, speedup_balanced);
    if ((builder->columns & (times | balance)) != times)
        return;
    lf_observations *table = builder->table;
    builder->columns |= balance;
    lf_table_reserve(&table->table, table->rows, balance);
    for (size_t i = 0; i < table->rows; i++)
        table->speedup_balanced[i] =
            table->mean_time_s[i] == 0 ? 0 : table->max_time_s[i] / table->mean_time_s[i];
}

bool lf_read_index(lf_parser *parser, lf_locator *locator, const lf_preamble *preamble,
                   lf_export *export)
{
    lf_rows *rows = &parser->rows;
    const lf_header_plan *plan =
        lf_plan_header(&parser->plans, rows, 0, rows->count, &parser->warnings);
    if (!plan)
        return false;
    if (!rows->ended && rows->format != LF_HTML)
        return lf_rows_fail(rows, "the report is cut off in its header");
    if (!plan->run_count || (!plan->has_time && !parser->accepts_no_time))
        return lf_rows_fail(rows, "no column has the loops' \"Time w.r.t. Wall Time (s)\"%s",
                            plan->key_cells[LF_KEY_MODULE] == LF_NO_CELL
                                ? ""
                                : ": name the experiment's directory, or its lprof_loops.csv");
    for (size_t r = 0; r < plan->run_count; r++) {
        const lf_run_plan *run = &plan->runs[r];
        bool is_unnamed = !*run->name || lf_is_word(lf_span_of(run->name), "run_0") ||
                          lf_is_word(lf_span_of(run->name), "Run 0");
        LF_PUSH(parser->builders,
                lf_start_run(parser, is_unnamed ? "run_0" : run->name, run->columns));
    }
    if (!read_loops(parser, locator, plan))
        return false;
    describe_runs(parser->builders.items, plan->run_count, preamble);
    if (plan->key_cells[LF_KEY_LOCATION] == LF_NO_CELL &&
        plan->key_cells[LF_KEY_FILE] == LF_NO_CELL)
        (void)lf_intern_text(&parser->warnings, "a table has no column \"Source Location\", so its "
                                                "loops are told apart only by function");
    for (size_t r = 0; r < plan->run_count; r++)
        derive_balance(&parser->builders.items[r]);
    export->kind = plan->is_stability    ? LF_STABILITY
                   : plan->run_count > 1 ? LF_SCALABILITY
                                         : LF_SINGLE;
    if (export->kind == LF_SCALABILITY) {
        export->reference_run = find_reference(parser->builders.items, plan->run_count);
        export->weak =
            is_weak(rows, parser->builders.items, plan->run_count, export->reference_run);
    }
    return true;
}
