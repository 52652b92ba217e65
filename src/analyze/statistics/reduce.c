#include "analyze/statistics/reduce.h"

#include "analyze/statistics/summary.h"
#include "base/marks.h"
#include "base/memory.h"

#include <math.h>

LF_DEFINE_TABLE(full_samples, LF_FULL_SAMPLES, "A part in a run, on its way to statistics")

/* In the order of LF_WEIGHTED. */
enum { GFLOPS, VEC_RATIO, VEC_LENGTH, BALANCED, WEIGHTED };

/* Measures are handled two at a time, as every processor's vectors hold two doubles. */
typedef double pair __attribute__((vector_size(2 * sizeof(double))));
typedef int64_t pair_mask __attribute__((vector_size(sizeof(pair))));
enum { PAIRS = WEIGHTED / 2 };

typedef struct {
    pair sum[PAIRS], weight[PAIRS];
    double time_s, coverage_pct;
    float max_time_s, function_time_s; /* NaN if any of their terms is */
    int32_t count, versions;
    size_t next_time; /* where its next time goes in lf_reducer.times */
} tally;

struct lf_reducer {
    tally *tallies; /* by part; cleared between calls */
    int32_t *parts;
    lf_marks seen;
    LF_VECTOR(double) times;
    LF_VECTOR(size_t) counted; /* see choose_repeats */
    LF_VECTOR(float) missing;  /* stands in for a column that an export lacks */
};

lf_reducer *lf_reducer_create(size_t part_count)
{
    lf_reducer *reducer = lf_zalloc(1, sizeof *reducer);
    reducer->tallies = lf_zalloc(part_count, sizeof *reducer->tallies);
    reducer->parts = lf_alloc(part_count, sizeof *reducer->parts);
    reducer->seen = lf_marks_create(part_count);
    return reducer;
}

void lf_reducer_destroy(lf_reducer *reducer)
{
    if (!reducer)
        return;
    free(reducer->tallies);
    free(reducer->parts);
    free(reducer->seen.words);
    free(reducer->times.items);
    free(reducer->counted.items);
    free(reducer->missing.items);
    free(reducer);
}

static inline void weigh(tally *into, const float values[WEIGHTED], double time_s)
{
    /* The small extra weight gives a plain mean where every time is zero. */
    double weight = (time_s > 0 ? time_s : 0) + 1e-12;
    for (size_t p = 0; p < PAIRS; p++) {
        pair value = {values[2 * p], values[2 * p + 1]};
        pair_mask is_known = (pair_mask)(value >= -INFINITY);
        into->sum[p] += (pair)((pair_mask)(value * weight) & is_known);
        into->weight[p] += (pair)((pair_mask)(pair){weight, weight} & is_known);
    }
}

/* Clears member by member. To clear the whole struct, GCC uses a string instruction that is slow to
 * start. */
static inline void clear(tally *it)
{
    for (size_t p = 0; p < PAIRS; p++)
        it->sum[p] = it->weight[p] = (pair){0};
    it->time_s = it->coverage_pct = 0;
    it->max_time_s = it->function_time_s = 0;
    it->count = it->versions = 0;
}

/* Writes the weighted means, NaN where nothing was weighed, to the last columns of a table. */
static inline void put_means(const tally *from, lf_table *table, size_t row)
{
    void *const *columns = table->column + table->schema->column_count - WEIGHTED;
    for (size_t p = 0; p < PAIRS; p++) {
        pair_mask is_weighed = (pair_mask)(from->weight[p] > 0);
        pair mean = (pair)(((pair_mask)(from->sum[p] / from->weight[p]) & is_weighed) |
                           ((pair_mask)(pair){NAN, NAN} & ~is_weighed));
        ((float *)columns[2 * p])[row] = (float)mean[0];
        ((float *)columns[2 * p + 1])[row] = (float)mean[1];
    }
}

static const float *or_missing(lf_reducer *reducer, const float *column, size_t rows)
{
    if (!column && reducer->missing.count < rows) {
        LF_RESERVE(reducer->missing, rows);
        lf_fill_missing(LF_FLOAT, reducer->missing.items, rows);
        reducer->missing.count = rows;
    }
    return column ? column : reducer->missing.items;
}

void lf_reduce_run(lf_reducer *reducer, const lf_run_totals *run,
                   const lf_observations *observations, const int32_t *part_of_site,
                   lf_full_samples *samples)
{
    size_t rows = observations->rows;
    const float *time_s = or_missing(reducer, observations->time_s, rows);
    const float *coverage = or_missing(reducer, observations->coverage_pct, rows);
    const float *gflops = or_missing(reducer, observations->gflops, rows);
    const float *ratio = or_missing(reducer, observations->vec_ratio_pct, rows);
    const float *length = or_missing(reducer, observations->vec_length_pct, rows);
    const float *balanced = or_missing(reducer, observations->speedup_balanced, rows);
    const float *longest = or_missing(reducer, observations->max_time_s, rows);
    const float *in_function = or_missing(reducer, observations->function_time_s, rows);

    double listed_s = 0, listed_pct = 0;
    lf_marks seen = reducer->seen;
    for (size_t row = 0; row < rows; row++) {
        int32_t part = part_of_site[observations->site[row]];
        tally *into = &reducer->tallies[part];
        double seconds = lf_printed(time_s[row]), percent = lf_printed(coverage[row]);
        lf_mark(&seen, part);
        into->time_s += seconds;
        into->coverage_pct += percent;
        into->max_time_s += longest[row];
        into->function_time_s =
            !into->versions || into->function_time_s == in_function[row] ? in_function[row] : NAN;
        into->versions++;
        listed_s += seconds;
        listed_pct += percent;
        /* A load-balancing speed-up of 0 is ONE View's placeholder. */
        weigh(into,
              (float[]){gflops[row], ratio[row], length[row],
                        balanced[row] > 0 ? balanced[row] : NAN},
              seconds);
    }

    /* The times are floats, so a rest that is a smaller share of the run is only their rounding. */
    const double least_share = 1e-6;
    double rest_s = run->profiled_time_s - listed_s;
    if (!isnan(rest_s)) {
        int32_t part = run->rest;
        lf_mark(&seen, part);
        /* Rounded times can add up to a little more than the whole. */
        reducer->tallies[part].time_s = rest_s > least_share * run->profiled_time_s ? rest_s : 0;
        reducer->tallies[part].max_time_s = reducer->tallies[part].function_time_s = NAN;
        reducer->tallies[part].coverage_pct = listed_pct > 100 - 1e-9 ? 0 : 100 - listed_pct;
    }

    lf_table_reserve(&samples->table, rows + 1, LF_ALL_COLUMNS);
    samples->rows = lf_marks_drain(&seen, samples->part);
    for (size_t row = 0; row < samples->rows; row++) {
        tally *from = &reducer->tallies[samples->part[row]];
        samples->run[row] = run->run;
        samples->time_s[row] = (float)from->time_s;
        samples->coverage_pct[row] = (float)from->coverage_pct;
        samples->versions[row] = from->versions;
        samples->max_time_s[row] = from->max_time_s;
        samples->function_time_s[row] = from->function_time_s;
        put_means(from, &samples->table, row);
        clear(from);
    }
}

static void put_summary(lf_stats *stats, size_t row, lf_summary summary)
{
    stats->mean_s[row] = summary.mean;
    stats->stddev_s[row] = summary.stddev;
    stats->min_s[row] = summary.min;
    stats->median_s[row] = summary.median;
    stats->max_s[row] = summary.max;
}

static void add_application(lf_reducer *reducer, int32_t config, const lf_run_totals *runs,
                            size_t run_count, lf_stats *stats)
{
    size_t with_total = 0, with_profiled = 0;
    for (size_t i = 0; i < run_count; i++) {
        with_total += isnan(runs[i].total_time_s) ? 0 : 1;
        with_profiled += isnan(runs[i].profiled_time_s) ? 0 : 1;
    }
    double *times = LF_RESERVE(reducer->times, run_count);
    for (size_t i = 0; i < run_count; i++)
        times[i] = with_total >= with_profiled ? runs[i].total_time_s : runs[i].profiled_time_s;
    lf_summary summary = lf_summarize(times, run_count);

    size_t row = lf_table_add_row(&stats->table);
    stats->config[row] = config;
    stats->part[row] = runs[0].application;
    stats->n[row] = summary.n;
    stats->versions[row] = 0;
    stats->coverage_pct[row] = 100;
    put_summary(stats, row, summary);
}

static bool lists_parts(const lf_run_totals *run, const lf_full_samples *samples)
{
    return samples->rows > 1 || (samples->rows && *samples->part != run->rest);
}

/* Sets reducer->counted to the repeats that the parts' statistics are over. A repeat may list no
 * part although others do, as when ONE View was given the launcher and so found no loops. That says
 * nothing about where its time went, so it is left out. */
static void choose_repeats(lf_reducer *reducer, const lf_run_totals *runs,
                           const lf_full_samples *samples, size_t run_count)
{
    bool any_lists_parts = false;
    for (size_t i = 0; i < run_count; i++)
        any_lists_parts |= lists_parts(&runs[i], &samples[i]);
    reducer->counted.count = 0;
    for (size_t i = 0; i < run_count; i++)
        if (!any_lists_parts || lists_parts(&runs[i], &samples[i]))
            LF_PUSH(reducer->counted, i);
}

/* Lists the parts of the samples, and gives each a stretch of reducer->times. */
static size_t lay_out_times(lf_reducer *reducer, const lf_full_samples *samples)
{
    lf_marks seen = reducer->seen;
    for (size_t i = 0; i < reducer->counted.count; i++) {
        const lf_full_samples *repeat = &samples[reducer->counted.items[i]];
        for (size_t row = 0; row < repeat->rows; row++) {
            lf_mark(&seen, repeat->part[row]);
            reducer->tallies[repeat->part[row]].count++;
        }
    }
    size_t part_count = lf_marks_drain(&seen, reducer->parts), total = 0;
    for (size_t i = 0; i < part_count; i++) {
        tally *each = &reducer->tallies[reducer->parts[i]];
        each->next_time = total;
        total += (size_t)each->count;
    }
    LF_RESERVE(reducer->times, total);
    return part_count;
}

static void tally_samples(lf_reducer *reducer, const lf_full_samples *samples)
{
    bool has_measures = samples->gflops != NULL;
    for (size_t row = 0; row < samples->rows; row++) {
        tally *into = &reducer->tallies[samples->part[row]];
        double seconds = lf_printed(samples->time_s[row]);
        reducer->times.items[into->next_time++] = seconds;
        into->coverage_pct += samples->coverage_pct[row];
        into->versions = LF_MAX(into->versions, samples->versions[row]);
        into->max_time_s += samples->max_time_s[row];
        into->function_time_s += has_measures ? samples->function_time_s[row] : NAN;
        if (has_measures)
            weigh(into,
                  (float[]){samples->gflops[row], samples->vec_ratio_pct[row],
                            samples->vec_length_pct[row], samples->speedup_balanced[row]},
                  seconds);
    }
}

void lf_reduce_config(lf_reducer *reducer, int32_t config, const lf_run_totals *runs,
                      const lf_full_samples *samples, size_t run_count, lf_stats *stats)
{
    stats->rows = 0;
    add_application(reducer, config, runs, run_count, stats);
    choose_repeats(reducer, runs, samples, run_count);
    size_t part_count = lay_out_times(reducer, samples);
    for (size_t i = 0; i < reducer->counted.count; i++)
        tally_samples(reducer, &samples[reducer->counted.items[i]]);

    lf_table_reserve(&stats->table, stats->rows + part_count, LF_ALL_COLUMNS);
    for (size_t i = 0; i < part_count; i++) {
        tally *from = &reducer->tallies[reducer->parts[i]];
        size_t row = stats->rows++, count = (size_t)from->count;
        stats->config[row] = config;
        stats->part[row] = reducer->parts[i];
        stats->n[row] = from->count;
        stats->versions[row] = from->versions;
        stats->coverage_pct[row] = (float)(from->coverage_pct / from->count);
        stats->max_time_s[row] = from->max_time_s / (float)from->count;
        stats->function_time_s[row] = from->function_time_s / (float)from->count;
        put_summary(stats, row,
                    lf_summarize(reducer->times.items + from->next_time - count, count));
        put_means(from, &stats->table, row);
        clear(from);
    }
}

double lf_recover_profiled_time(const lf_observations *observations, double *error)
{
    /* Every row has time = coverage / 100 x Profiled Time, both rounded to two decimals, and so
     * bounds it. The ratio of the sums would read low, as small times round to 0. */
    const double half = 0.005;
    double low = 0, high = INFINITY;
    float top_time = NAN, top_coverage = 0;
    for (size_t row = 0; row < observations->rows; row++) {
        double time_s = observations->time_s[row], coverage = observations->coverage_pct[row];
        if (!(time_s >= 0 && coverage > half))
            continue;
        if (time_s - half > low * (coverage + half))
            low = (time_s - half) / (coverage + half);
        if (time_s + half < high * (coverage - half))
            high = (time_s + half) / (coverage - half);
        if (coverage > top_coverage) {
            top_time = observations->time_s[row];
            top_coverage = observations->coverage_pct[row];
        }
    }
    *error = NAN;
    if (isnan(top_time))
        return NAN;
    double top = lf_printed(top_time) / lf_printed(top_coverage);
    bool rounded = fabs(remainder(lf_printed(top_time), 0.01)) < 1e-9;
    if (rounded && low <= high) {
        *error = 100 * (high - low) / 2;
        return 100 * (low + high) / 2;
    }
    /* Times in full precision, or rows that contradict each other: trust the largest row. */
    *error = 100 * (half + (rounded ? half * top : 0)) / top_coverage;
    return 100 * top;
}
