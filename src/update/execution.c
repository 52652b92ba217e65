#include "update/execution.h"

#include "base/hash.h"
#include "base/words.h"

#include <math.h>

static const double step = LF_PAGE_STEP;
/* The relative error of a figure that has been through a float. */
static const double float_error = 2.5e-7;
/* Agreement by chance must be rarer than one in two to this power. */
static const double convincing_bits = 20;

static double margin(double figure)
{
    return step / 2 + fabs(figure) * 2 * float_error;
}

static bool is_rounded(double figure)
{
    return fabs(figure - round(figure / step) * step) <= fabs(figure) * float_error;
}

bool lf_figures_agree(double a, double b)
{
    double least = LF_MIN(fabs(a), fabs(b));
    return !(fabs(a - b) >
             (is_rounded(a) || is_rounded(b) ? margin(least) : least * 2 * float_error));
}

static bool counts_agree(int32_t a, int32_t b)
{
    return a < 0 || b < 0 || a == b;
}

/* Whether two lists of hosts share one. For a run on several nodes, one file lists them all and
 * another only the first. */
static bool hosts_agree(const char *a, const char *b)
{
    for (lf_span own = lf_span_of(a); own.size;) {
        lf_span host = lf_trim(lf_take_until(&own, ','));
        for (lf_span others = lf_span_of(b); others.size;) {
            lf_span other = lf_trim(lf_take_until(&others, ','));
            if (other.size == host.size && memcmp(other.data, host.data, host.size) == 0)
                return true;
        }
    }
    return false;
}

static bool facts_agree(const lf_run *a, const lf_run *b, const char *key,
                        bool (*agree)(const char *, const char *))
{
    const char *own = lf_pairs_get(a->facts, key), *other = lf_pairs_get(b->facts, key);
    return !own || !other || agree(own, other);
}

/* A page or a text may have cut a long name short. */
static bool symbols_agree(const char *a, const char *b)
{
    enum { SHORTEST_CUT = 200 };
    return !*a || !*b || strncmp(a, b, SHORTEST_CUT) == 0;
}

static bool is_named_module(const char *module)
{
    return *module && !lf_same(module, "binary"); /* the executable, in the oldest CSVs */
}

static bool is_in_one_file(const lf_place *place)
{
    return *place->file && !place->partial && !strchr(place->regions, ':');
}

/* A page and a CSV draw a loop's regions differently, and may choose differently among its files.
 */
static bool places_agree(const lf_place *a, const lf_place *b)
{
    if (is_named_module(a->module) && is_named_module(b->module) && !lf_same(a->module, b->module))
        return false;
    if (is_in_one_file(a) && is_in_one_file(b) &&
        (!lf_same(a->file, b->file) || a->last_line < b->first_line ||
         b->last_line < a->first_line))
        return false;
    return symbols_agree(a->symbol, b->symbol);
}

typedef struct {
    const lf_run *run;
    size_t row;
    int32_t id;
    double time_s, coverage_pct;
    bool is_paired;
} loop_row;

static int row_order(const void *left, const void *right)
{
    const loop_row *a = left, *b = right;
    if (a->id != b->id)
        return LF_ORDER(a->id, b->id);
    return a->time_s != b->time_s ? LF_ORDER(a->time_s, b->time_s) : LF_ORDER(a->row, b->row);
}

static loop_row row_of(const lf_run *run, size_t i)
{
    const lf_observations *table = &run->observations;
    return (loop_row){run, i, table->asm_id[i], table->time_s[i], table->coverage_pct[i], false};
}

static loop_row *sorted_rows(const lf_run *run)
{
    const lf_observations *table = &run->observations;
    loop_row *rows = lf_alloc(table->rows, sizeof *rows);
    for (size_t i = 0; i < table->rows; i++)
        rows[i] = row_of(run, i);
    lf_sort(rows, table->rows, sizeof *rows, row_order);
    return rows;
}

static double measure_of(const loop_row *row, int column)
{
    return lf_table_number(&row->run->observations.table, column, row->row);
}

/* Whether a row's time may be derived. Where no table had the time, the reader computed it from the
 * coverage and Profiled Time, both rounded. */
static bool may_be_derived(const loop_row *row)
{
    return (float)row->time_s == (float)(row->coverage_pct / 100 * row->run->profiled_time_s) &&
           isnan(measure_of(row, LF_INDEX(observations, max_time_s)));
}

static bool is_derived_time_of(const loop_row *derived, const loop_row *other)
{
    double profiled_s = derived->run->profiled_time_s;
    return may_be_derived(derived) &&
           fabs(derived->time_s - other->time_s) <=
               margin(profiled_s) * (1 + (profiled_s + derived->coverage_pct) / 100);
}

static bool rows_agree(const loop_row *a, const loop_row *b, const lf_places *places)
{
    /* The columns that are measured, not modelled, and that every form of report prints alike. */
    const int columns[] = {LF_INDEX(observations, coverage_pct),
                           LF_INDEX(observations, max_time_s),
                           LF_INDEX(observations, min_time_s),
                           LF_INDEX(observations, mean_time_s),
                           LF_INDEX(observations, inclusive_time_s),
                           LF_INDEX(observations, nb_threads),
                           LF_INDEX(observations, gflops)};
    if (!lf_figures_agree(a->time_s, b->time_s) && !is_derived_time_of(a, b) &&
        !is_derived_time_of(b, a))
        return false;
    for (size_t i = 0; i < LF_COUNT(columns); i++)
        if (!lf_figures_agree(measure_of(a, columns[i]), measure_of(b, columns[i])))
            return false;
    return places_agree(&places->list.items[a->run->observations.site[a->row]],
                        &places->list.items[b->run->observations.site[b->row]]);
}

/* The evidence, in bits, from a loop that two runs print alike: log2 of the number of rounded
 * values that a repeat could have printed. With noise as low as 0.3%, a figure of x has about 1 + x
 * such values, though a short loop has too few samples to give its coverage so many. Sampling alone
 * spreads a time of n hundredths over sqrt(n) values, of which at most a few are credited. */
static double bits_of(const loop_row *a, const loop_row *b)
{
    const double most_coverage_per_second = 10, most_steps_by_sampling = 4;
    double time_s = LF_MIN(a->time_s, b->time_s);
    double coverage =
        isnan(a->coverage_pct + b->coverage_pct) ? 0 : LF_MIN(a->coverage_pct, b->coverage_pct);
    double by_noise = 1 + fmax(time_s, fmin(coverage, most_coverage_per_second * time_s));
    return log2(fmax(by_noise, fmin(sqrt(time_s / step), most_steps_by_sampling)));
}

/* The time of the slowest of several threads varies independently, so it adds evidence. */
static double bits_of_slowest_thread(const loop_row *a, const loop_row *b)
{
    const int threads = LF_INDEX(observations, nb_threads),
              longest = LF_INDEX(observations, max_time_s);
    double time_s = (measure_of(a, longest) + measure_of(b, longest)) / 2;
    return measure_of(a, threads) > 1 && measure_of(b, threads) > 1 && time_s > 0 ? log2(1 + time_s)
                                                                                  : 0;
}

static double longest_time(const lf_observations *table)
{
    double longest_s = 0;
    for (size_t i = 0; i < table->rows; i++)
        longest_s = LF_MAX(longest_s, table->time_s[i]);
    return longest_s;
}

/* The evidence that two exports are of one execution. */
typedef struct {
    bool has_date_and_time;
    /* Both have the longest loop, which is never lost: a table is cut from its end, and a page
     * leaves out only the smallest loops. */
    bool has_longest_loop;
    double bits;
} evidence;

/* How far apart the times of paired rows can be. Wide enough for a derived time. */
static double delaying_share(double time_s, double longest_s)
{
    return 2 * margin(time_s) + longest_s / 100;
}

/* Pairs each row of `a` with a row of `b` that agrees, where there is one. */
static void pair_rows(loop_row *a, size_t a_count, loop_row *b, size_t b_count,
                      const lf_places *places, evidence *found)
{
    double longest_s =
        LF_MAX(longest_time(&a->run->observations), longest_time(&b->run->observations));
    for (size_t i = 0, first = 0; i < a_count; i++) {
        /* Only rows with a near time are tried, or a table without ids would be searched whole. */
        double reach_s = delaying_share(a[i].time_s, longest_s);
        while (first < b_count &&
               (b[first].is_paired || b[first].id < a[i].id ||
                (b[first].id == a[i].id && b[first].time_s < a[i].time_s - reach_s)))
            first++;
        for (size_t j = first; !a[i].is_paired && j < b_count && b[j].id == a[i].id &&
                               b[j].time_s <= a[i].time_s + reach_s;
             j++) {
            if (b[j].is_paired || !rows_agree(&a[i], &b[j], places))
                continue;
            a[i].is_paired = b[j].is_paired = true;
            found->bits += bits_of(&a[i], &b[j]) + bits_of_slowest_thread(&a[i], &b[j]);
            found->has_longest_loop |= LF_MAX(a[i].time_s, b[j].time_s) == longest_s &&
                                       lf_figures_agree(a[i].time_s, b[j].time_s) &&
                                       isnan(a[i].coverage_pct) == isnan(b[j].coverage_pct);
        }
    }
}

/* Whether a loop is left unpaired. Rows of zeros do not count: a page of several runs may give
 * zeros to a loop that the run's CSV does not list. */
static bool has_own_loop(const loop_row *rows, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!rows[i].is_paired && (rows[i].time_s > 0 || rows[i].coverage_pct > 0))
            return true;
    return false;
}

static bool loops_agree(const lf_run *a, const lf_run *b, const lf_places *places, evidence *found)
{
    size_t a_count = a->observations.rows, b_count = b->observations.rows;
    if (!a_count || !b_count)
        return true;
    loop_row *a_rows = sorted_rows(a), *b_rows = sorted_rows(b);
    pair_rows(a_rows, a_count, b_rows, b_count, places, found);
    bool agree = !has_own_loop(a_rows, a_count) || !has_own_loop(b_rows, b_count);
    free(a_rows);
    free(b_rows);
    return agree;
}

static bool has_date_and_time(const lf_run *run)
{
    return lf_pairs_get(run->facts, "date") && !isnan(run->total_time_s);
}

/* A figure that is not a page's may be a whole number of hundredths by chance, and was not rounded.
 */
static bool clocks_agree(const lf_run *a, const lf_run *b)
{
    const double step_s = fmin(lf_step_s(a->time_step_s), lf_step_s(b->time_step_s));
    if (step_s < step)
        return fabs(a->total_time_s - b->total_time_s) < step_s &&
               fabs(a->profiled_time_s - b->profiled_time_s) < step_s &&
               counts_agree(a->stated_processes, b->stated_processes);
    return lf_figures_agree(a->total_time_s, b->total_time_s) &&
           lf_figures_agree(a->profiled_time_s, b->profiled_time_s);
}

/* Whether two runs agree. Only if they do is their evidence added to `found`. */
static bool runs_agree(const lf_run *a, const lf_run *b, const lf_places *places, evidence *found)
{
    evidence more = *found;
    if (!clocks_agree(a, b) || !counts_agree(a->observed_threads, b->observed_threads) ||
        !facts_agree(a, b, "date", lf_same) || !facts_agree(a, b, "host", hosts_agree) ||
        !loops_agree(a, b, places, &more))
        return false;
    /* The files of one experiment can name different executables. So the names are compared only if
     * a run has no loops to go by. */
    bool is_one_program =
        (a->observations.rows && b->observations.rows) || facts_agree(a, b, "executable", lf_same);
    more.has_date_and_time |= has_date_and_time(a) && has_date_and_time(b) && is_one_program;
    *found = more;
    return true;
}

/* Whether an export compares separate experiments. One experiment with several variants has the
 * kind LF_COMPARE too, but its rows name modules. */
static bool is_compare_report(const lf_export *export, const lf_places *places)
{
    for (size_t r = 0; export->kind == LF_COMPARE && r < export->run_count; r++) {
        const lf_observations *table = &export->runs[r].observations;
        if (table->rows)
            return !*places->list.items[table->site[0]].module;
    }
    return export->kind == LF_COMPARE;
}

/* Whether each run of the export with fewer runs agrees with a different run of the other. Names
 * are not used: a lone CSV has none, and pruning loses them. Runs are nearly always in the same
 * order, so each search starts after the last run found. */
static bool has_runs_of(const lf_export *a, const lf_export *b, const lf_places *places,
                        evidence *found, int32_t *runs_of_a)
{
    const lf_export *part = a->run_count < b->run_count ? a : b, *whole = part == a ? b : a;
    bool *is_taken = lf_zalloc(whole->run_count, sizeof *is_taken), has_run = true;
    for (size_t r = 0; r < b->run_count; r++)
        runs_of_a[r] = -1;
    for (size_t r = 0, next = 0; has_run && r < part->run_count; r++) {
        has_run = false;
        for (size_t tried = 0; !has_run && tried < whole->run_count; tried++) {
            has_run =
                !is_taken[next] && runs_agree(&part->runs[r], &whole->runs[next], places, found);
            is_taken[next] |= has_run;
            if (has_run)
                runs_of_a[part == b ? r : next] = (int32_t)(part == b ? next : r);
            next = (next + 1) % whole->run_count;
        }
    }
    free(is_taken);
    return has_run;
}

static lf_execution_match weigh_evidence(evidence found)
{
    if (found.has_date_and_time)
        return LF_SAME_DATED_EXECUTION;
    return found.has_longest_loop && found.bits >= convincing_bits ? LF_SAME_EXECUTION
                                                                   : LF_POSSIBLY_SAME_EXECUTION;
}

lf_execution_match lf_match_executions(const lf_export *a, const lf_export *b,
                                       const lf_places *places, int32_t *runs_of_a)
{
    bool is_report = is_compare_report(a, places);
    evidence found = {0};
    if (is_report != is_compare_report(b, places) || (is_report && a->run_count != b->run_count) ||
        !has_runs_of(a, b, places, &found, runs_of_a))
        return LF_OTHER_EXECUTION;
    return weigh_evidence(found);
}

/* What matching an export with itself would give, without the pairing of its rows. */
static lf_execution_match evidence_of_a_copy(const lf_export *export)
{
    evidence found = {.has_longest_loop = true};
    for (const lf_run *run = export->runs; run < export->runs + export->run_count; run++) {
        const lf_observations *table = &run->observations;
        found.has_date_and_time |= has_date_and_time(run);
        for (size_t i = 0; i < table->rows && found.bits < convincing_bits; i++) {
            const loop_row row = row_of(run, i);
            found.bits += bits_of(&row, &row) + bits_of_slowest_thread(&row, &row);
        }
    }
    return weigh_evidence(found);
}

typedef LF_VECTOR(uint64_t) key_list;

/* Rounds a figure to hundredths, and returns how many results there are: two if it is near a
 * boundary, so that figures which agree always share one. Figures too large for a float to hold
 * their hundredths all get the same result. */
static size_t steps_of(double figure, double steps[2])
{
    const double largest = 5000;
    figure = isnan(figure) ? -1 : LF_MIN(figure, largest);
    steps[0] = round((figure - margin(figure) / 2) / step);
    steps[1] = round((figure + margin(figure) / 2) / step);
    return steps[0] == steps[1] ? 1 : 2;
}

static void add_keys(uint64_t name, double time_s, double coverage_pct, key_list *keys)
{
    double times[2], coverages[2];
    size_t time_count = steps_of(time_s, times), coverage_count = steps_of(coverage_pct, coverages);
    for (size_t t = 0; t < time_count; t++) {
        for (size_t c = 0; c < coverage_count; c++) {
            const int64_t words[] = {(int64_t)name, (int64_t)times[t], (int64_t)coverages[c]};
            LF_PUSH(*keys, lf_hash((lf_span){(const char *)words, sizeof words}));
        }
    }
}

/* Lists a key for each kind of evidence: a run's date with its Total Time, and its longest
 * loops. */
static void list_keys(const lf_export *export, key_list *keys)
{
    for (size_t r = 0; r < export->run_count; r++) {
        const lf_run *run = &export->runs[r];
        const lf_observations *table = &run->observations;
        if (has_date_and_time(run))
            add_keys(lf_hash(lf_span_of(lf_pairs_get(run->facts, "date"))), run->total_time_s, NAN,
                     keys);
        double longest_s = longest_time(table);
        for (size_t i = 0; i < table->rows; i++)
            if (table->time_s[i] >= longest_s - 2 * margin(longest_s))
                add_keys((uint64_t)table->asm_id[i], table->time_s[i], table->coverage_pct[i],
                         keys);
    }
}

static lf_run_sketch sketch_run(const lf_run *run)
{
    const lf_observations *table = &run->observations;
    lf_run_sketch sketch = {.others_s = -INFINITY};
    struct lf_sketched_loop *last = &sketch.loops[LF_SKETCHED_LOOPS - 1];
    for (struct lf_sketched_loop *it = sketch.loops; it <= last; it++)
        it->time_s = -INFINITY;
    for (size_t i = 0; i < table->rows; i++) {
        float time_s = table->time_s[i];
        if (time_s <= sketch.others_s)
            continue;
        sketch.others_s =
            fmaxf(sketch.others_s, isnan(time_s) ? INFINITY : LF_MIN(time_s, last->time_s));
        if (!(time_s > last->time_s))
            continue;
        struct lf_sketched_loop *at = last;
        for (; at > sketch.loops && at[-1].time_s < time_s; at--)
            *at = at[-1];
        const loop_row row = row_of(run, i);
        *at =
            (struct lf_sketched_loop){time_s, table->coverage_pct[i], row.id, may_be_derived(&row)};
    }
    return sketch;
}

static bool may_have_loop(const lf_run_sketch *sketch, const struct lf_sketched_loop *loop,
                          double longest_s)
{
    if (loop->time_s - delaying_share(longest_s, longest_s) <= sketch->others_s)
        return true;
    for (const struct lf_sketched_loop *it = sketch->loops; it < sketch->loops + LF_SKETCHED_LOOPS;
         it++)
        if (it->id == loop->id && lf_figures_agree(it->coverage_pct, loop->coverage_pct) &&
            (it->may_be_derived || loop->may_be_derived ||
             lf_figures_agree(it->time_s, loop->time_s)))
            return true;
    return false;
}

static bool sketches_own_loop(const lf_run_sketch *sketch, const lf_run_sketch *other)
{
    double longest_s = LF_MAX(sketch->loops->time_s, other->loops->time_s);
    for (size_t i = 0; i < LF_SKETCHED_LOOPS && sketch->loops[i].time_s > 0; i++)
        if (!may_have_loop(other, &sketch->loops[i], longest_s))
            return true;
    return false;
}

lf_signature lf_sign_export(const lf_export *export, lf_arena *arena)
{
    key_list list = {0};
    list_keys(export, &list);
    uint64_t *keys = lf_arena_alloc(arena, list.count, sizeof *keys);
    for (size_t i = 0; i < list.count; i++)
        keys[i] = list.items[i];
    free(list.items);
    lf_run_sketch *sketches = lf_arena_alloc(arena, export->run_count, sizeof *sketches);
    size_t size = 0;
    for (size_t r = 0; r < export->run_count; r++) {
        const lf_run *run = &export->runs[r];
        sketches[r] = sketch_run(run);
        size += run->observations.rows + run->functions.count + run->thread_times.count +
                run->facts.count;
    }
    return (lf_signature){.keys = keys,
                          .sketches = sketches,
                          .key_count = (int32_t)list.count,
                          .run_count = (int32_t) export->run_count,
                          .evidence = evidence_of_a_copy(export),
                          .size = (int32_t)LF_MIN(size, (size_t)INT32_MAX)};
}

bool lf_signatures_agree(const lf_signature *a, const lf_signature *b)
{
    const lf_signature *part = a->run_count < b->run_count ? a : b, *whole = part == a ? b : a;
    for (int32_t r = 0; r < whole->run_count; r++)
        if (!sketches_own_loop(part->sketches, &whole->sketches[r]) ||
            !sketches_own_loop(&whole->sketches[r], part->sketches))
            return true;
    return false;
}
