#include "query/fetch/timelines.h"

#include "analyze/activity.h"
#include "analyze/findings/step_causes.h"
#include "query/fetch/ledgers.h"

static lf_summary time_of(const lf_history *history, const lf_profile *profile, double activity)
{
    ptrdiff_t row = lf_find_part_row(profile->stats.part, profile->stats.rows, history->part);
    return row < 0 ? (lf_summary){0, NAN, NAN, NAN, NAN, NAN}
                   : lf_judged_time(profile, history->track->clock, (size_t)row, activity);
}

static bool find_steps(const lf_query *query, lf_timeline *line, const double *whole_s,
                       double threshold_pct, lf_error *error)
{
    lf_history *history = &line->history;
    lf_find_steps(&query->catalog, history, whole_s, threshold_pct);
    for (size_t i = 0; i < history->steps.count; i++)
        line->largest_step = fmax(line->largest_step, history->steps.items[i].share_pct);
    line->share_pct = NAN;
    for (size_t at = 0; at < history->track->count; at++)
        line->share_pct = fmax(line->share_pct, 100 * history->points[at].level_s / whole_s[at]);
    return !history->is_whole ||
           lf_blame_steps(&query->catalog, lf_ledgers_of(query, error), history);
}

/* The activity at each point. One that does not give its own takes that of the point before, so
 * that it makes no step by itself. The caller frees the result. */
static double *find_activities(const lf_catalog *catalog, const lf_group *track)
{
    double *activities = lf_alloc(track->count, sizeof *activities), latest = 1;
    for (size_t at = track->count; at--;) {
        activities[at] = lf_profile_of(catalog, track->configs[at]).activity;
        latest = isnan(activities[at]) ? latest : activities[at];
    }
    for (size_t at = 0; at < track->count; at++)
        latest = activities[at] = isnan(activities[at]) ? latest : activities[at];
    return activities;
}

/* Calls a part's step unclear where idle workers could explain it. */
static bool doubt_steps(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error)
{
    double *factors = lf_zalloc(lines->history.track->count, sizeof *factors); /* 0 until found */
    lf_profile before = {0}, after = {0};
    bool read = true;
    for (const lf_timeline *line = lines; line < lines + count; line++)
        for (size_t i = 0; read && !line->history.is_whole && i < line->history.steps.count; i++) {
            lf_step *step = &line->history.steps.items[i];
            if (factors[step->at] == 0) {
                read = lf_fetch_parts(query, source, step->base_config, LF_COMPARE_NEEDS, &before,
                                      error) &&
                       lf_fetch_parts(query, source, step->config, LF_COMPARE_NEEDS, &after, error);
                factors[step->at] = read ? lf_doubtful_factor(query->catalog.parts.kind, &before,
                                                              &after, threshold_pct)
                                         : 1;
            }
            if (lf_idleness_could_explain(factors[step->at], step->before_s, step->after_s,
                                          threshold_pct))
                step->verdict = LF_UNCLEAR;
        }
    lf_profile_release(&before);
    lf_profile_release(&after);
    free(factors);
    return read;
}

bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error)
{
    const lf_group *track = lines->history.track;
    lf_profile profile = {0};
    double *whole_s = lf_alloc(track->count, sizeof *whole_s);
    double *activities = find_activities(&query->catalog, track);
    bool read = true;
    for (size_t at = 0; read && at < track->count; at++) {
        read = lf_fetch_parts(query, source, track->configs[at], LF_COMPARE_NEEDS, &profile, error);
        whole_s[at] = profile.whole[track->clock].median;
        for (lf_timeline *line = lines; read && line < lines + count; line++) {
            line->times[at] = time_of(&line->history, &profile, activities[at]);
            line->history.points[at] = lf_history_point(&line->history, &profile, activities[at]);
        }
    }
    for (size_t i = 0; read && i < count; i++)
        read = find_steps(query, &lines[i], whole_s, threshold_pct, error);
    read = read && doubt_steps(query, source, threshold_pct, lines, count, error);
    lf_profile_release(&profile);
    free(activities);
    free(whole_s);
    return read;
}
