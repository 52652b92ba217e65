#include "analyze/profile.h"

#include <math.h>

const char *lf_clock_name(lf_clock clock)
{
    return clock == LF_CLOCK_TOTAL ? "total" : "profiled";
}

lf_clock lf_clock_named(const char *name)
{
    return lf_same(name, lf_clock_name(LF_CLOCK_TOTAL)) ? LF_CLOCK_TOTAL : LF_CLOCK_PROFILED;
}

const char *lf_clock_title(lf_clock clock)
{
    return clock == LF_CLOCK_TOTAL ? "Total Time" : "Profiled Time";
}

const double *lf_clock_times(const lf_runs *runs, lf_clock clock)
{
    return clock == LF_CLOCK_TOTAL ? runs->total_time_s : runs->profiled_time_s;
}

bool lf_has_total_time(const lf_catalog *catalog, int32_t config)
{
    for (int32_t r = 0; r < catalog->configs.run_count[config]; r++)
        if (!isnan(catalog->runs.total_time_s[lf_config_runs(catalog, config)[r]]))
            return true;
    return false;
}

lf_clock lf_choose_clock(const lf_catalog *catalog, const int32_t *configs, size_t count)
{
    size_t with_total = 0, with_profiled = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t *runs = lf_config_runs(catalog, configs[i]);
        for (int32_t r = 0; r < catalog->configs.run_count[configs[i]]; r++) {
            with_total += isnan(catalog->runs.total_time_s[runs[r]]) ? 0 : 1;
            with_profiled += isnan(catalog->runs.profiled_time_s[runs[r]]) ? 0 : 1;
        }
    }
    return with_total >= with_profiled ? LF_CLOCK_TOTAL : LF_CLOCK_PROFILED;
}

double lf_step_of_configs(const lf_catalog *catalog, const int32_t *configs, size_t count)
{
    double step_s = 0;
    for (size_t i = 0; i < count; i++) {
        const int32_t *runs = lf_config_runs(catalog, configs[i]);
        for (int32_t r = 0; r < catalog->configs.run_count[configs[i]]; r++)
            step_s = fmax(step_s, lf_step_s(catalog->runs.time_step_s[runs[r]]));
    }
    return step_s;
}

static lf_summary summarize_runs(const double *column, const int32_t *runs, size_t count)
{
    double *values = lf_alloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++)
        values[i] = column[runs[i]];
    lf_summary summary = lf_summarize(values, count);
    free(values);
    return summary;
}

static double sample_period(const lf_runs *runs, int32_t run)
{
    const double profilers_default_s = 0.005;
    return runs->sample_period_s[run] >= 0 ? runs->sample_period_s[run] : profilers_default_s;
}

static double median_activity(const lf_runs *all, const int32_t *runs, size_t count)
{
    double *values = lf_alloc(count, sizeof *values);
    for (size_t i = 0; i < count; i++) {
        double active_s = all->active_time_s[runs[i]];
        if (active_s > 0)
            values[i] = active_s / all->profiled_time_s[runs[i]];
        else /* a single worker is the longest thread */
            values[i] = all->workers[runs[i]] == 1 ? 1 : NAN;
    }
    const lf_summary summary = lf_summarize(values, count);
    free(values);
    return (size_t)summary.n == count ? summary.median : NAN;
}

static double imbalance_of(const lf_catalog *catalog, int32_t run)
{
    double mean_s = catalog->runs.useful_time_s[run] / LF_MAX(catalog->runs.workers[run], 1);
    return mean_s / lf_run_metric(catalog, run, LF_INDEX(metrics, load_balance)) - mean_s;
}

/* Describes the loops of the repeats that list some, or of all if none does. Those are the repeats
 * that lf_reduce_config counts. */
static void describe_loops(const lf_runs *all, const int32_t *runs, lf_profile *profile)
{
    int32_t *listing = lf_alloc((size_t)profile->run_count, sizeof *listing), count = 0;
    for (int32_t i = 0; i < profile->run_count; i++)
        if (all->observation_count[runs[i]])
            listing[count++] = runs[i];
    profile->runs_with_parts = profile->runs_with_loops = count ? count : profile->run_count;
    profile->listed_coverage_pct = summarize_runs(all->listed_coverage_pct, count ? listing : runs,
                                                  (size_t)profile->runs_with_loops)
                                       .mean;
    for (int32_t i = 0; i < count; i++)
        profile->listed_rows += all->observation_count[listing[i]] / (double)count;
    free(listing);
}

lf_profile lf_profile_of(const lf_catalog *catalog, int32_t config)
{
    const lf_runs *all = &catalog->runs;
    const int32_t *runs = lf_config_runs(catalog, config);
    size_t count = (size_t)catalog->configs.run_count[config];
    lf_profile profile = {
        .config = config,
        .run_count = (int32_t)count,
        .workers = catalog->configs.workers[config],
        .application = catalog->config_application[config],
        .whole = {[LF_CLOCK_TOTAL] = summarize_runs(all->total_time_s, runs, count),
                  [LF_CLOCK_PROFILED] = summarize_runs(all->profiled_time_s, runs, count)},
        .time_step_s = lf_step_of_configs(catalog, &config, 1),
        .stats = LF_EMPTY(stats)};
    for (size_t i = 0; i < count; i++) {
        profile.profiled_error_s = fmax(profile.profiled_error_s, all->profiled_error_s[runs[i]]);
        profile.sample_period_s = fmax(profile.sample_period_s, sample_period(all, runs[i]));
        profile.active_time_s += all->active_time_s[runs[i]] / (double)count;
        profile.useful_time_s += all->useful_time_s[runs[i]] / (double)count;
        profile.elapsed_time_s += all->elapsed_time_s[runs[i]] / (double)count;
        profile.imbalance_s += imbalance_of(catalog, runs[i]) / (double)count;
    }
    describe_loops(all, runs, &profile);
    profile.activity = median_activity(all, runs, count);
    profile.has_threads = profile.workers > 1 && all->stated_threads[*runs] != 1 &&
                          all->stated_processes[*runs] != profile.workers;
    return profile;
}

void lf_profile_lists_parts(lf_profile *profile, int32_t runs_with_parts)
{
    profile->runs_with_parts = runs_with_parts;
    profile->listed_rows = (double)profile->stats.rows;
}

lf_summary lf_time_of(const lf_profile *profile, lf_clock clock, size_t row)
{
    const lf_stats *stats = &profile->stats;
    if (!row)
        return profile->whole[clock];
    return (lf_summary){stats->n[row],     stats->mean_s[row],   stats->stddev_s[row],
                        stats->min_s[row], stats->median_s[row], stats->max_s[row]};
}

double lf_sample_s(const lf_profile *profile, lf_clock clock, bool is_whole)
{
    if (is_whole && clock == LF_CLOCK_TOTAL)
        return 0;
    return profile->sample_period_s / LF_MAX(profile->workers, 1);
}

double lf_config_metric(const lf_catalog *catalog, int32_t config, int column)
{
    double sum = 0, count = 0;
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++) {
        double value = lf_run_metric(catalog, lf_config_runs(catalog, config)[i], column);
        sum += isnan(value) ? 0 : value;
        count += isnan(value) ? 0 : 1;
    }
    return count > 0 ? sum / count : NAN;
}

ptrdiff_t lf_find_part_row(const int32_t *parts, size_t rows, int32_t part)
{
    lf_row_range found = lf_rows_with(parts, rows, part);
    return found.first < found.end ? (ptrdiff_t)found.first : -1;
}
