#include "query/fetch/timelines.h"

#include "query/fetch/profiles.h"

#include <math.h>

static void judge_step(const lf_query *query, lf_timeline *line, size_t at, const lf_compare *rows)
{
    lf_timeline_point *here = &line->points[at];
    ptrdiff_t row = lf_find_loop_row(rows->loop, rows->rows, line->loop);
    if (row < 0)
        return;
    here->verdict = (int)rows->verdict[row];
    here->p_adjusted = rows->p_adjusted[row];
    if (!lf_is_change(here->verdict))
        return;
    line->largest_step =
        fmax(line->largest_step, fabs(lf_row_delta_s(rows, (size_t)row)) / rows->base_time_s[0]);
    if (row == 0)
        here->cause =
            lf_find_change(&query->catalog.loops, line->track->configs[at - 1], rows).cause;
}

static lf_timeline_point point_of(const lf_timeline *line, const lf_profile *profile)
{
    const lf_stats *stats = &profile->stats;
    lf_timeline_point it = {{0, NAN, NAN, NAN, NAN, NAN}, NAN, LF_NO_VERDICT, {0}};
    ptrdiff_t row = lf_find_loop_row(stats->loop, stats->rows, line->loop);
    if (row == 0)
        it.time = profile->whole[line->track->clock];
    else if (row > 0)
        it.time = (lf_summary){stats->n[row], stats->mean_s[row],   stats->stddev_s[row],
                               NAN,           stats->median_s[row], NAN};
    return it;
}

bool lf_fetch_timelines(const lf_query *query, double threshold_pct, lf_timeline *lines,
                        size_t count, lf_error *error)
{
    const lf_timeline *end = lines + count;
    const lf_group *track = lines->track;
    const lf_judging judging = {0, track->clock, threshold_pct, query->catalog.loops.kind};
    /* The first is kept, and the others take turns. */
    lf_profile profiles[3] = {0}, *before = NULL, *here = profiles;
    lf_compare rows = LF_EMPTY(compare);
    bool read = true;
    for (size_t i = 0; i < track->count; i++) {
        here = i ? &profiles[1 + i % 2] : profiles;
        read = lf_fetch_profile(query, track->configs[i], LF_COMPARE_NEEDS, here, error);
        if (!read)
            break;
        rows.rows = 0;
        if (before)
            lf_compare_pair(&judging, before, here, &rows);
        for (lf_timeline *line = lines; line < end; line++) {
            line->points[i] = point_of(line, here);
            judge_step(query, line, i, &rows);
        }
        before = here;
    }
    rows.rows = 0;
    if (read)
        lf_compare_pair(&judging, profiles, here, &rows);
    for (lf_timeline *line = lines; line < end; line++) {
        ptrdiff_t row = lf_find_loop_row(rows.loop, rows.rows, line->loop);
        line->overall = row < 0 ? LF_NO_VERDICT : rows.verdict[row];
    }
    for (size_t i = 0; i < LF_COUNT(profiles); i++)
        lf_profile_release(&profiles[i]);
    lf_table_free(&rows.table);
    return read;
}
