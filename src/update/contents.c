#include "update/contents.h"

#include "match/symbols.h"
#include "model/settings.h"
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
        /* That column only repeats the table of functions. */
        if (c != LF_INDEX(observations, function_time_s))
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

/* A run's functions by what lasts of their names. A store adds up the clones of a function and may
 * keep another build's spelling, so two readings of one run agree only in this form. Initialise
 * with {0}. */
typedef struct {
    double largest_s, sum_s;
} function_time;

typedef struct {
    lf_interner keys;
    LF_VECTOR(function_time) times;
} function_times;

/* A store may join OpenMP regions with each other or with their function. So regions that name no
 * function are left out, and the time of a function with regions has no bounds. */
static function_times add_up_functions(const lf_run *run)
{
    function_times all = {0};
    lf_arena arena = {0};
    for (size_t i = 0; i < run->functions.count; i++) {
        const lf_listed_part *it = &run->functions.items[i];
        lf_arena_reset(&arena);
        const lf_symbol symbol = lf_parse_symbol(&arena, it->name);
        if (!*symbol.function)
            continue;
        const char *key =
            LF_JOIN(&arena, lf_without_version(&arena, it->module), "\n", symbol.function);
        size_t number = (size_t)lf_intern(&all.keys, lf_span_of(key));
        if (number == all.times.count)
            LF_PUSH(all.times, (function_time){0});
        function_time *time = &all.times.items[number];
        time->sum_s += *symbol.region ? INFINITY : it->time_s;
        time->largest_s = isinf(time->sum_s) ? 0 : fmax(time->largest_s, it->time_s);
    }
    lf_arena_free(&arena);
    return all;
}

static void free_function_times(function_times *all)
{
    lf_interner_free(&all->keys);
    free(all->times.items);
}

static void count_functions(tally *it, const lf_run *run)
{
    function_times all = add_up_functions(run);
    for (size_t i = 0; i < all.times.count; i++)
        count(it, "<function>", isinf(all.times.items[i].sum_s) ? 0U : 1U);
    count(it, "<functions>", run->functions.count > 0);
    free_function_times(&all);
    bool has_longest = false;
    for (size_t i = 0; i < run->functions.count; i++)
        has_longest |= !isnan(run->functions.items[i].max_time_s);
    count(it, "<longest time of functions>", has_longest);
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
        count_functions(it, run);
        count(it, "<thread>", run->thread_times.count);
        for (size_t i = 0; i < LF_METRIC_COUNT; i++)
            count(it, "<metric>", isnan(run->metrics[i]) ? 0U : 1U);
        for (size_t i = 0; i < run->thread_times.count; i++)
            count(it, "<rank>", run->thread_times.items[i].rank >= 0);
        for (size_t i = 0; i < run->facts.count; i++)
            if (!lf_is_of_environment(run->facts.items[i].key)) /* see detail.h */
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
    return fabs(a - b) >
           most_steps * lf_step_s(run->time_step_s) * (1 + fmax(run->profiled_time_s, 0) / 100);
}

/* A page leaves out small clones, so a function's time is only known to lie between that of its
 * largest row and their sum. */
static bool functions_disagree(const lf_run *a, const lf_run *b)
{
    function_times left = add_up_functions(a), right = add_up_functions(b);
    bool disagree = false;
    for (size_t i = 0; right.times.count && i < left.times.count; i++) {
        int32_t other = lf_intern_find(&right.keys, left.keys.keys.items[i]);
        if (other < 0)
            continue;
        const function_time x = left.times.items[i], y = right.times.items[other];
        const double low_s = fmax(x.largest_s, y.largest_s), high_s = fmin(x.sum_s, y.sum_s);
        disagree |= low_s > high_s && times_disagree(low_s, high_s, a);
    }
    free_function_times(&left);
    free_function_times(&right);
    return disagree;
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
