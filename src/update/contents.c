#include "update/contents.h"

#include "update/execution.h"

#include <math.h>

/* For each kind of value, how many the first export has less how many the second has. */
typedef struct {
    lf_interner kinds;
    LF_VECTOR(int64_t) balance;
    int sign;
} tally;

static void count(tally *it, const char *kind, size_t values)
{
    size_t number = (size_t)lf_intern(&it->kinds, lf_span_of(kind));
    if (number == it->balance.count)
        LF_PUSH(it->balance, 0);
    it->balance.items[number] += it->sign * (int64_t)values;
}

static void count_observations(tally *it, const lf_observations *rows, const lf_places *places)
{
    for (int c = LF_INDEX(observations, asm_id); c < lf_observations_schema.column_count; c++) {
        size_t values = 0;
        for (size_t row = 0; rows->table.column[c] && row < rows->rows; row++)
            values += isnan(lf_table_number(&rows->table, c, row)) ? 0 : 1;
        count(it, lf_observations_schema.columns[c].name, values);
    }
    size_t folders = 0, regions = 0, levels = 0, symbols = 0;
    for (size_t row = 0; row < rows->rows; row++) {
        const lf_place *place = &places->list.items[rows->site[row]];
        folders += *place->folder != '\0';
        regions += *place->file && !place->partial;
        levels += place->level != LF_LEVEL_UNKNOWN;
        symbols += *place->symbol != '\0';
    }
    count(it, "<row>", rows->rows);
    count(it, "<folder>", folders);
    count(it, "<regions>", regions);
    count(it, "<level>", levels);
    count(it, "<symbol>", symbols);
}

/* An unknown figure is NaN or -1. */
static bool is_known(double figure)
{
    return !isnan(figure) && figure != -1;
}

static void count_export(tally *it, const lf_export *export, const lf_places *places)
{
    for (const lf_run *run = export->runs; run < export->runs + export->run_count; run++) {
        count(it, "<run>", 1);
        count(it, "<app>", *run->app != '\0');
#define COUNT(name, ...) count(it, "<" #name ">", is_known((double)run->name));
        LF_RUN_FIGURES(COUNT)
#undef COUNT
        count(it, "<category>", run->categories.count);
        count(it, "<module>", run->modules.count);
        count(it, "<function>", run->functions.count);
        count(it, "<thread>", run->thread_times.count);
        for (size_t i = 0; i < LF_METRIC_COUNT; i++)
            count(it, "<metric>", isnan(run->metrics[i]) ? 0U : 1U);
        for (size_t i = 0; i < run->thread_times.count; i++)
            count(it, "<rank>", run->thread_times.items[i].rank >= 0);
        for (size_t i = 0; i < run->facts.count; i++)
            count(it, run->facts.items[i].key, *run->facts.items[i].value != '\0');
        count_observations(it, &run->observations, places);
    }
}

lf_surplus lf_weigh_contents(const lf_export *first, const lf_export *second,
                             const lf_places *places)
{
    tally it = {.sign = 1};
    count_export(&it, first, places);
    it.sign = -1;
    count_export(&it, second, places);
    lf_surplus surplus = {0};
    for (size_t i = 0; i < it.balance.count; i++) {
        surplus.only_first += (size_t)LF_MAX(it.balance.items[i], 0);
        surplus.only_second += (size_t)LF_MAX(-it.balance.items[i], 0);
    }
    free(it.balance.items);
    lf_interner_free(&it.kinds);
    return surplus;
}

/* Whether two times differ by more than rounding explains. A page rounds a time, or the coverage
 * that the time is derived from. It also rounds each of several functions that share a name. */
static bool times_disagree(double a, double b, const lf_run *run)
{
    const double most_steps = 2;
    return fabs(a - b) > most_steps * LF_PAGE_STEP * (1 + fmax(run->profiled_time_s, 0) / 100);
}

static bool functions_disagree(const lf_run *a, const lf_run *b)
{
    for (size_t i = 0, j = 0; i < a->functions.count && j < b->functions.count;) {
        const lf_listed_part *x = &a->functions.items[i], *y = &b->functions.items[j];
        int order = strcmp(x->module, y->module);
        order = order ? order : strcmp(x->name, y->name);
        if (!order && times_disagree(x->time_s, y->time_s, a))
            return true;
        i += order <= 0;
        j += order >= 0;
    }
    return false;
}

/* Whether a shared thread has different times, or each run has threads that the other lacks. The
 * threads of another execution mostly have other ids. */
static bool threads_disagree(const lf_run *a, const lf_run *b)
{
    size_t shared = 0;
    for (size_t i = 0, j = 0; i < a->thread_times.count && j < b->thread_times.count;) {
        const lf_thread *x = &a->thread_times.items[i], *y = &b->thread_times.items[j];
        int order = strcmp(x->node, y->node);
        order = order ? order : LF_ORDER(x->process, y->process);
        order = order ? order : LF_ORDER(x->thread, y->thread);
        if (!order && times_disagree(x->time_s, y->time_s, a))
            return true;
        shared += !order;
        i += order <= 0;
        j += order >= 0;
    }
    return shared < LF_MIN(a->thread_times.count, b->thread_times.count);
}

bool lf_profiles_disagree(const lf_run *a, const lf_run *b)
{
    return functions_disagree(a, b) || threads_disagree(a, b);
}
