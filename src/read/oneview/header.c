#include "read/oneview/header.h"

/* The headings of the key columns, in the syntax of model/measures.h. */
static const char *const key_headers[LF_KEYS] = {[LF_KEY_LOCATION] = "Source Location|source_info",
                                                 [LF_KEY_FUNCTION] =
                                                     "Source Function|function_name",
                                                 [LF_KEY_LEVEL] = "Level",
                                                 [LF_KEY_MODULE] = "Module",
                                                 [LF_KEY_FILE] = "Source File",
                                                 [LF_KEY_LINES] = "Source Lines",
                                                 [LF_KEY_ID] = "Loop id|ID"};
static const char compare_id_headers[] = "ASM Loop ID|Assembly Loop ID";
static const char stability_headers[] = "Run Count|min*|avg*|med*|max Coverage|"
                                        "max Max Time Over Threads|max Time w.r.t. Wall Time";
static const char unused_headers[] =
    "function_id|cov_deviation|time_deviation|inc_cov_deviation|inc_time_deviation|"
    "exc_cov_deviation|exc_time_deviation|inc_time_s_min|inc_time_s_avg|flops|flops_sca|flops_vec|"
    "flops_sp|flops_dp|flops_sca_sp|flops_sca_dp|flops_vec_sp|flops_vec_dp";

enum { TIME = LF_INDEX(observations, time_s), COVERAGE = LF_INDEX(observations, coverage_pct) };

typedef enum { UNKNOWN, UNUSED, STABILITY, FIELD, MEASURE } label_kind;

typedef struct {
    label_kind kind;
    int index;   /* a key column, or a column of the observations */
    lf_span run; /* empty for a column that all runs share */
} label;

static bool is_alphanumeric(char c)
{
    return lf_is_letter(c) || lf_is_digit(c);
}

/* Whether `text` starts with the letters and digits of `spelling`; if so it takes them. */
static bool take_spelling(lf_span *text, lf_span spelling)
{
    size_t at = 0;
    for (size_t i = 0; i < spelling.size; i++) {
        if (!is_alphanumeric(spelling.data[i]))
            continue;
        while (at < text->size && !is_alphanumeric(text->data[at]))
            at++;
        if (at == text->size || lf_lower(text->data[at++]) != lf_lower(spelling.data[i]))
            return false;
    }
    *text = lf_from(*text, at);
    return true;
}

/* Whether `text` is one of `headers`. If `run` is NULL the whole text must match. Otherwise the
 * heading must be followed by a run's name, which goes to `run`. */
static bool is_spelled(lf_span text, const char *headers, lf_span *run)
{
    for (lf_span list = lf_span_of(headers); list.size;) {
        lf_span spelling = lf_take_until(&list, '|'), rest = text;
        if (!take_spelling(&rest, spelling))
            continue;
        if (!run && (!rest.size || lf_span_is(rest, ")")))
            return true;
        if (run && lf_has_suffix(spelling, "*") && lf_trim(rest).data != rest.data) {
            *run = lf_trim(rest);
            return true;
        }
    }
    return false;
}

static lf_span without_unit(lf_span text)
{
    static const char *const units[] = {"(s)", "(%)", "(% app. time)", "[s]", "[%]"};
    for (size_t i = 0; i < LF_COUNT(units); i++)
        if (lf_take_suffix(&text, units[i]))
            break;
    return lf_trim(text);
}

/* Whether a heading ends with a unit of time other than seconds. Without this test the unit would
 * be taken for part of the run's name, and the times for seconds. */
static bool has_other_unit(lf_span text)
{
    static const char *const units[] = {"(ms)", "(us)", "(\xc2\xb5s)", "(ns)", "(min)", "(h)"};
    for (size_t i = 0; i < LF_COUNT(units); i++)
        if (lf_has_suffix(text, units[i]))
            return true;
    return false;
}

static int find_measure(lf_span text, lf_span *run)
{
    for (int c = COVERAGE; c < lf_observations_schema.column_count; c++)
        if (is_spelled(text, lf_observations_schema.columns[c].detail, run))
            return c;
    return -1;
}

bool lf_is_compare_id(lf_span cell)
{
    return is_spelled(cell, compare_id_headers, NULL);
}

static label read_label(lf_span cell)
{
    lf_span text = without_unit(cell), run = lf_before(text, 0);
    if (!text.size)
        return (label){UNUSED, 0, run};
    for (int f = 0; f < LF_KEYS; f++)
        if (is_spelled(text, key_headers[f], NULL))
            return (label){FIELD, f, run};
    if (lf_is_compare_id(text))
        return (label){FIELD, LF_KEY_ID, run};
    if (text.data[0] == '(') { /* "(run) Efficiency" */
        size_t close = text.size - 1;
        while (close && text.data[close] != ')')
            close--;
        if (close) {
            run = lf_trim(lf_from(lf_before(text, close), 1));
            text = lf_from(text, close + 1);
        }
    }
    int column = find_measure(text, NULL);
    if (column < 0 && !has_other_unit(text))
        column = find_measure(text, &run);
    if (column >= 0)
        return (label){MEASURE, column, run};
    if (is_spelled(text, stability_headers, NULL) || is_spelled(text, stability_headers, &run))
        return (label){STABILITY, 0, run};
    return (label){is_spelled(text, unused_headers, NULL) ? UNUSED : UNKNOWN, 0, run};
}

lf_header_kind lf_header_kind_of(const lf_rows *rows)
{
    bool loop_id = false, level = false, located = false;
    for (size_t i = 0; i < rows->count && rows->count > 2; i++) {
        lf_span cell = lf_rows_cell(rows, i);
        if (!cell.size || lf_is_digit(cell.data[0]))
            continue;
        if (lf_is_compare_id(cell))
            return LF_COMPARE_HEADER;
        loop_id |= is_spelled(cell, "Loop id", NULL);
        level |= is_spelled(cell, key_headers[LF_KEY_LEVEL], NULL);
        located |= is_spelled(cell, key_headers[LF_KEY_LOCATION], NULL) ||
                   (loop_id && is_spelled(cell, key_headers[LF_KEY_FUNCTION], NULL));
        /* Tables of functions have neither loop ids nor levels. */
        if (located && (loop_id || level))
            return LF_INDEX_HEADER;
    }
    return LF_NO_HEADER;
}

typedef struct {
    lf_header_plan *plan;
    lf_arena *arena;
    lf_rows *rows;
    lf_interner *warnings;
    label *labels;
} planner;

static void warn_unknown(const planner *p, size_t cell)
{
    lf_span text = lf_span_of(p->plan->labels[cell]);
    const char *warning =
        lf_arena_format(p->arena, "the column \"%.*s\" is unknown, and not read", LF_QUOTED(text));
    (void)lf_intern_text(p->warnings, warning);
}

/* Each time column makes a run. Without any, the coverage columns do. */
static bool plan_runs(const planner *p)
{
    lf_header_plan *plan = p->plan;
    size_t counts[LF_MAX_COLUMNS] = {0};
    for (size_t i = 0; i < plan->width; i++)
        counts[p->labels[i].index] += p->labels[i].kind == MEASURE;
    plan->has_time = counts[TIME] > 0;
    int column = plan->has_time ? TIME : COVERAGE;
    if (counts[column] > LF_MAX_RUNS)
        return lf_rows_fail(p->rows, "more runs than the limit of %d", LF_MAX_RUNS);
    plan->runs = lf_arena_alloc(p->arena, counts[column], sizeof *plan->runs);
    for (size_t i = 0; i < plan->width; i++)
        if (p->labels[i].kind == MEASURE && p->labels[i].index == column)
            plan->runs[plan->run_count++] = (lf_run_plan){
                .name = lf_arena_span(p->arena, p->labels[i].run),
                .time_cell = LF_NO_CELL,
                .coverage_cell = LF_NO_CELL,
                .threads_cell = LF_NO_CELL,
                .floats = lf_arena_alloc(p->arena, LF_MAX_COLUMNS, sizeof(lf_binding))};
    return true;
}

static void bind(lf_run_plan *run, uint32_t cell, int column)
{
    run->columns |= (lf_columns)1 << column;
    if (column == TIME)
        run->time_cell = cell;
    if (column == COVERAGE)
        run->coverage_cell = cell;
    if (column == LF_INDEX(observations, nb_threads))
        run->threads_cell = cell;
    else
        run->floats[run->float_count++] = (lf_binding){cell, column};
}

static bool fail_twice(const planner *p, size_t cell)
{
    return lf_rows_fail(p->rows, "two columns mean \"%s\"", p->plan->labels[cell]);
}

/* Binds a measure's column to the run that it names, or to all runs if it names none. If runs share
 * a name, the first such column goes to the first of them, and so on. */
static bool plan_measure(const planner *p, uint32_t cell)
{
    label found = p->labels[cell];
    bool has_run = false, bound = false, is_exact = false;
    for (size_t r = 0; r < p->plan->run_count && !is_exact; r++)
        is_exact = lf_span_is(found.run, p->plan->runs[r].name);
    for (size_t r = 0; r < p->plan->run_count && !(bound && found.run.size); r++) {
        lf_run_plan *run = &p->plan->runs[r];
        if (found.run.size &&
            !(is_exact ? lf_span_is(found.run, run->name) : lf_is_word(found.run, run->name)))
            continue;
        has_run = true;
        if (!(run->columns >> found.index & 1)) {
            bind(run, cell, found.index);
            bound = true;
        }
    }
    if (bound) {
        p->plan->first_measure = LF_MIN(p->plan->first_measure, cell);
        p->plan->needed = cell + 1;
        return true;
    }
    if (has_run)
        return fail_twice(p, cell);
    if (found.index == COVERAGE && p->plan->run_count && !lf_is_word(found.run, "Deviation"))
        return lf_rows_fail(p->rows, "\"%s\" has no column of times in seconds to go with it",
                            p->plan->labels[cell]);
    warn_unknown(p, cell);
    return true;
}

static bool plan_cells(const planner *p)
{
    lf_header_plan *plan = p->plan;
    for (uint32_t i = 0; i < plan->width; i++) {
        label found = p->labels[i];
        plan->is_stability |= found.kind == STABILITY && lf_contains(found.run, "(Coverage)");
        if (found.kind == UNKNOWN)
            warn_unknown(p, i);
        if (found.kind == MEASURE && !plan_measure(p, i))
            return false;
        if (found.kind == FIELD) {
            if (plan->key_cells[found.index] != LF_NO_CELL)
                return fail_twice(p, i);
            plan->key_cells[found.index] = i;
            plan->needed = i + 1;
        }
    }
    for (size_t r = 1; r < plan->run_count; r++)
        if (plan->has_time && plan->runs[r].coverage_cell == LF_NO_CELL &&
            lf_same(plan->runs[r].name, plan->runs[r - 1].name))
            return fail_twice(p, plan->runs[r].time_cell);
    return true;
}

static const lf_header_plan *make_plan(planner p, size_t first, size_t count)
{
    lf_header_plan *plan = p.plan = lf_arena_alloc(p.arena, 1, sizeof *plan);
    for (int f = 0; f < LF_KEYS; f++)
        plan->key_cells[f] = LF_NO_CELL;
    plan->first_measure = count;
    plan->labels = lf_arena_alloc(p.arena, count, sizeof *plan->labels);
    p.labels = lf_arena_alloc(p.arena, count, sizeof *p.labels);
    for (size_t i = 0; i < count; i++) {
        lf_span cell = lf_rows_cell(p.rows, first + i);
        plan->labels[i] = lf_arena_span(p.arena, cell);
        p.labels[i] = read_label(cell);
        if (cell.size)
            plan->width = i + 1;
    }
    if (!plan_runs(&p) || !plan_cells(&p))
        return NULL;
    const uint32_t *at = plan->key_cells;
    plan->has_adjacent_place_cells =
        at[LF_KEY_LOCATION] != LF_NO_CELL && at[LF_KEY_FUNCTION] == at[LF_KEY_LOCATION] + 1 &&
        at[LF_KEY_LEVEL] == at[LF_KEY_LOCATION] + 2 &&
        (at[LF_KEY_MODULE] & at[LF_KEY_FILE] & at[LF_KEY_LINES]) == LF_NO_CELL;
    return plan;
}

const lf_header_plan *lf_plan_header(lf_plans *plans, lf_rows *rows, size_t first, size_t count,
                                     lf_interner *warnings)
{
    lf_span cells = lf_rows_cells(rows, first, first + count - 1);
    plans->key.size = 0;
    LF_PACK(&plans->key, count);
    LF_PACK(&plans->key, rows->format);
    lf_buffer_add(&plans->key, cells.data, cells.size);
    size_t number = (size_t)lf_intern(&plans->headers, lf_buffer_span(&plans->key));
    if (number == plans->plans.count)
        LF_PUSH(plans->plans, NULL);
    if (!plans->plans.items[number])
        plans->plans.items[number] = make_plan(
            (planner){.arena = &plans->arena, .rows = rows, .warnings = warnings}, first, count);
    return plans->plans.items[number];
}

void lf_plans_trim(lf_plans *plans)
{
    enum { MOST_PLANS = 256 };
    if (plans->plans.count > MOST_PLANS)
        lf_plans_free(plans);
}

void lf_plans_free(lf_plans *plans)
{
    lf_interner_free(&plans->headers);
    free((void *)plans->plans.items);
    lf_arena_free(&plans->arena);
    lf_buffer_free(&plans->key);
    *plans = (lf_plans){0};
}
