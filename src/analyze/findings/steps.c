#include "analyze/findings/steps.h"

#include "analyze/activity.h"
#include "analyze/statistics/outliers.h"

/* Whether a part this short is seen at all is luck. So shorter times are raised to this one while
 * the levels are found. */
static double shortest_s(const lf_history *history)
{
    const double steps = 5;
    return steps * lf_step_s(history->time_step_s);
}

lf_leveled lf_history_point(const lf_history *history, const lf_profile *profile, double activity)
{
    lf_clock clock = history->track->clock;
    ptrdiff_t row = history->is_whole
                        ? 0
                        : lf_find_part_row(profile->stats.part, profile->stats.rows, history->part);
    if (row < 0)
        return (lf_leveled){.time_s = profile->runs_with_parts ? 0 : NAN, .fastest_s = NAN};
    const lf_repeats repeats = {.all = lf_judged_time(profile, clock, (size_t)row, activity)};
    lf_leveled it = {.time_s = repeats.all.median,
                     .fastest_s = repeats.all.n >= 2 ? repeats.all.min : NAN,
                     .rounding_s = lf_half_step_s(profile->time_step_s) *
                                   (row ? LF_MAX(profile->stats.versions[row], 1) : 1)};
    if (history->is_whole && clock == LF_CLOCK_PROFILED)
        it.rounding_s = fmax(it.rounding_s, profile->profiled_error_s);
    if (!history->is_whole && lf_is_sporadic(profile, repeats.all.n))
        it.time_s = 0;
    it.noise_s = sqrt(lf_sample_s(profile, clock, history->is_whole) * it.time_s);
    if (repeats.all.n >= 2 && it.time_s > 0) {
        const lf_steady steady = lf_steady_repeats(&repeats);
        it.noise_s = it.time_s * sqrt(steady.log_variance / steady.n);
    }
    return it;
}

static bool is_steady(const lf_leveled *point)
{
    return !isnan(point->level_s) && !point->is_outlier;
}

/* Undoes the raising of short times: restores each point's time, and sets each level near
 * `raised_s` to the mean of its real times. */
static void level_short_times(lf_leveled *points, const double *times, size_t count,
                              double raised_s)
{
    for (size_t first = 0, end = 0; first < count; first = end) {
        double sum = 0, steady = 0;
        for (; end < count && (end == first || !points[end].starts_level); end++)
            if (is_steady(&points[end])) {
                sum += times[end];
                steady++;
            }
        for (size_t i = first; i < end; i++) {
            points[i].time_s = times[i];
            if (points[i].level_s < 1.1 * raised_s && steady > 0)
                points[i].level_s = lf_delta_s(0, sum / steady);
        }
    }
}

static void find_levels(lf_history *history, double threshold_pct)
{
    size_t count = history->track->count;
    lf_leveled *points = history->points;
    double *times = lf_alloc(count, sizeof *times);
    for (size_t i = 0; i < count; i++) {
        times[i] = points[i].time_s;
        if (!history->is_whole && times[i] < shortest_s(history))
            points[i].time_s = shortest_s(history);
    }
    lf_find_levels(points, count, threshold_pct / 100);
    if (!history->is_whole)
        level_short_times(points, times, count, shortest_s(history));
    free(times);
}

/* Whether a change of level passes the threshold and rounding. Levels are estimates, so a true
 * change of 6% may show as 4.9%. The threshold is therefore lowered by two standard errors, but
 * only if those are at most a third of it, as they are between long levels. */
static bool is_step(const lf_leveled *before, const lf_leveled *after, double threshold_pct)
{
    double doubt_pct = 200 * hypot(before->level_error, after->level_error);
    double change_s = fabs(after->level_s - before->level_s);
    if (doubt_pct > threshold_pct / 3)
        doubt_pct = 0;
    return change_s > (threshold_pct - doubt_pct) / 100 * before->level_s + 1e-9 &&
           change_s > lf_with_slack(before->rounding_s + after->rounding_s);
}

static void place_step(const lf_catalog *catalog, const lf_history *history, lf_step *step,
                       size_t at)
{
    const lf_group *track = history->track;
    size_t later = 0;
    for (size_t i = at + 1; i < track->count && later < 2; i++)
        later += isnan(history->points[i].level_s) ? 0 : 1;
    step->is_confirmed = later == 2;
    step->at = at;
    for (step->before = at - 1; step->before && !is_steady(&history->points[step->before]);)
        step->before--;
    step->base_config = track->configs[step->before];
    step->config = track->configs[at];
    step->differs =
        lf_find_caveat(catalog, step->base_config, step->config, lf_varied_along(track->key))
            .differs;
}

void lf_find_steps(const lf_catalog *catalog, lf_history *history, const double *whole_s,
                   double threshold_pct)
{
    history->time_step_s =
        lf_step_of_configs(catalog, history->track->configs, history->track->count);
    find_levels(history, threshold_pct);
    const lf_leveled *before = NULL;
    double drift = 1;
    for (size_t at = 0; at < history->track->count; at++) {
        const lf_leveled *here = &history->points[at];
        if (!is_steady(here))
            continue;
        if (before && here->starts_level && is_step(before, here, threshold_pct)) {
            lf_step step = {.part = history->part,
                            .verdict = here->level_s > before->level_s ? LF_SLOWER : LF_FASTER,
                            .before_s = before->level_s,
                            .after_s = here->level_s,
                            .change_pct = here->level_s > 0
                                              ? lf_change_pct(before->level_s, here->level_s)
                                              : NAN};
            place_step(catalog, history, &step, at);
            step.share_pct = 100 * fabs(step.after_s - step.before_s) / whole_s[step.before];
            LF_PUSH(history->steps, step);
        } else if (before && before->level_s > 0 && here->level_s > 0) {
            drift *= here->level_s / before->level_s;
        }
        before = here;
    }
    history->drift_pct = 100 * fabs(drift - 1) > threshold_pct + 1e-6 ? 100 * (drift - 1) : 0;
}

lf_history lf_whole_run_history(const lf_catalog *catalog, const lf_group *track,
                                double threshold_pct)
{
    lf_history history = {.track = track,
                          .part = catalog->config_application[*track->configs],
                          .is_whole = true,
                          .points = lf_alloc(track->count, sizeof(lf_leveled))};
    double *whole_s = lf_alloc(track->count, sizeof *whole_s);
    for (size_t at = 0; at < track->count; at++) {
        const lf_profile profile = lf_profile_of(catalog, track->configs[at]);
        history.points[at] = lf_history_point(&history, &profile, 1);
        whole_s[at] = history.points[at].time_s;
    }
    lf_find_steps(catalog, &history, whole_s, threshold_pct);
    free(whole_s);
    return history;
}

void lf_history_free(lf_history *history)
{
    free(history->steps.items);
    free(history->points);
}

size_t lf_points_beside(const lf_history *history, const lf_step *step, bool after, size_t *points,
                        size_t most)
{
    size_t count = 0;
    /* Going backwards, `at` wraps round below 0, which ends the loop. */
    for (size_t at = after ? step->at : step->before; at < history->track->count && count < most;
         at = after ? at + 1 : at - 1) {
        const lf_leveled *point = &history->points[at];
        if (after && count && point->starts_level)
            break;
        if (!count || is_steady(point))
            points[count++] = at;
        if (!after && point->starts_level)
            break;
    }
    return count;
}

void lf_move_step(const lf_catalog *catalog, lf_history *history, lf_step *step, size_t at)
{
    lf_leveled *points = history->points;
    const lf_leveled other = points[at < step->at ? step->at : step->before];
    for (size_t i = LF_MIN(at, step->at); i < LF_MAX(at, step->at); i++)
        if (!isnan(points[i].level_s)) {
            points[i].level_s = other.level_s;
            points[i].level_error = other.level_error;
        }
    points[step->at].starts_level = false;
    points[at].starts_level = true;
    place_step(catalog, history, step, at);
}

lf_setback lf_find_setback(const lf_history *history, size_t since)
{
    const lf_leveled *points = history->points;
    lf_setback it = {.change_pct = NAN};
    double best_s = INFINITY;
    for (size_t at = since; at < history->track->count; at++) {
        if (isnan(points[at].level_s))
            continue;
        it.latest = at;
        /* A part that newly appears has not slowed down, so a level at which it is absent or very
         * short cannot be the best. */
        if (points[at].level_s < best_s &&
            points[at].level_s > (history->is_whole ? 0 : shortest_s(history))) {
            it.best = at;
            best_s = points[at].level_s;
        }
    }
    if (isfinite(best_s))
        it.change_pct = lf_change_pct(best_s, points[it.latest].level_s);
    return it;
}
