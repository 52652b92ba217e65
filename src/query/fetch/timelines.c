#include "query/fetch/timelines.h"

#include "analyze/findings/step_causes.h"
#include "query/fetch/ledgers.h"

static lf_summary time_of(const lf_history *history, const lf_profile *profile)
{
    ptrdiff_t row = lf_find_part_row(profile->stats.part, profile->stats.rows, history->part);
    return row < 0 ? (lf_summary){0, NAN, NAN, NAN, NAN, NAN}
                   : lf_time_of(profile, history->track->clock, (size_t)row);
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

bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error)
{
    const lf_group *track = lines->history.track;
    lf_profile profile = {0};
    double *whole_s = lf_alloc(track->count, sizeof *whole_s);
    bool read = true;
    for (size_t at = 0; read && at < track->count; at++) {
        read = lf_fetch_parts(query, source, track->configs[at], LF_COMPARE_NEEDS, &profile, error);
        whole_s[at] = profile.whole[track->clock].median;
        for (lf_timeline *line = lines; read && line < lines + count; line++) {
            line->times[at] = time_of(&line->history, &profile);
            line->history.points[at] = lf_history_point(&line->history, &profile);
        }
    }
    for (size_t i = 0; read && i < count; i++)
        read = find_steps(query, &lines[i], whole_s, threshold_pct, error);
    lf_profile_release(&profile);
    free(whole_s);
    return read;
}
