#include "query/fetch/timelines.h"

#include "query/fetch/ledgers.h"

#include <math.h>

static void judge_step(lf_timeline *line, size_t at, const lf_compare *rows)
{
    lf_timeline_point *here = &line->points[at];
    ptrdiff_t row = lf_find_part_row(rows->part, rows->rows, line->part);
    if (row < 0)
        return;
    here->verdict = (int)rows->verdict[row];
    here->p_adjusted = rows->p_adjusted[row];
    if (!lf_is_change(here->verdict))
        return;
    line->largest_step =
        fmax(line->largest_step, fabs(lf_row_delta_s(rows, (size_t)row)) / rows->base_time_s[0]);
}

static bool blame_step(const lf_query *query, lf_timeline *line, size_t at, const lf_compare *rows,
                       lf_error *error)
{
    if (query->catalog.parts.kind[line->part] != LF_PART_APPLICATION ||
        !lf_is_change(line->points[at].verdict))
        return true;
    const lf_ledger_subject subject = lf_subject_of_step(line->track, at);
    lf_change change = lf_find_change(&query->catalog.parts, subject.base_config, rows);
    lf_ledger ledger = {0};
    bool read = lf_fetch_ledger(query, &subject, &ledger, error);
    if (read)
        lf_blame_change(&change, &ledger);
    line->points[at].cause = change.cause;
    lf_ledger_free(&ledger);
    return read;
}

static lf_timeline_point point_of(const lf_timeline *line, const lf_profile *profile)
{
    const lf_stats *stats = &profile->stats;
    lf_timeline_point it = {{0, NAN, NAN, NAN, NAN, NAN}, NAN, LF_NO_VERDICT, {0}};
    ptrdiff_t row = lf_find_part_row(stats->part, stats->rows, line->part);
    if (row == 0)
        it.time = profile->whole[line->track->clock];
    else if (row > 0)
        it.time = (lf_summary){stats->n[row], stats->mean_s[row],   stats->stddev_s[row],
                               NAN,           stats->median_s[row], NAN};
    return it;
}

bool lf_fetch_timelines(const lf_query *query, lf_source source, double threshold_pct,
                        lf_timeline *lines, size_t count, lf_error *error)
{
    const lf_timeline *end = lines + count;
    const lf_group *track = lines->track;
    const lf_judging judging = {0, track->clock, threshold_pct, query->catalog.parts.kind};
    /* The first is kept, and the others take turns. */
    lf_profile profiles[3] = {0}, *before = NULL, *here = profiles;
    lf_compare rows = LF_EMPTY(compare);
    bool read = true;
    for (size_t i = 0; read && i < track->count; i++) {
        here = i ? &profiles[1 + i % 2] : profiles;
        read = lf_fetch_parts(query, source, track->configs[i], LF_COMPARE_NEEDS, here, error);
        if (!read)
            break;
        rows.rows = 0;
        if (before)
            lf_compare_pair(&judging, before, here, &rows);
        for (lf_timeline *line = lines; line < end; line++) {
            line->points[i] = point_of(line, here);
            judge_step(line, i, &rows);
            read = read && blame_step(query, line, i, &rows, error);
        }
        before = here;
    }
    rows.rows = 0;
    if (read)
        lf_compare_pair(&judging, profiles, here, &rows);
    for (lf_timeline *line = lines; line < end; line++) {
        ptrdiff_t row = lf_find_part_row(rows.part, rows.rows, line->part);
        line->overall = row < 0 ? LF_NO_VERDICT : rows.verdict[row];
    }
    for (size_t i = 0; i < LF_COUNT(profiles); i++)
        lf_profile_release(&profiles[i]);
    lf_table_free(&rows.table);
    return read;
}
