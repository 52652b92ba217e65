#include "query/fetch/timelines.h"

#include "analyze/findings/step_causes.h"
#include "query/fetch/ledgers.h"

static bool blame_verdict(const lf_query *query, lf_timeline *line, size_t at,
                          const lf_compare *rows, lf_error *error)
{
    if (!line->history.is_whole || !lf_is_change(line->points[at].verdict))
        return true;
    const lf_ledger_subject subject = lf_subject_of_step(line->history.track, at);
    lf_change change = lf_find_change(&query->catalog.parts, subject.base_config, rows);
    lf_ledger ledger = {0};
    bool read = lf_fetch_ledger(query, &subject, &ledger, error);
    if (read)
        lf_blame_change(&change, &ledger);
    line->points[at].cause = change.cause;
    lf_ledger_free(&ledger);
    return read;
}

/* `rows` are its verdicts against the point before, if there is one. */
static lf_timeline_point point_of(const lf_history *history, const lf_profile *profile,
                                  const lf_compare *rows)
{
    lf_timeline_point it = {{0, NAN, NAN, NAN, NAN, NAN}, NAN, LF_NO_VERDICT, {0}};
    ptrdiff_t row = lf_find_part_row(profile->stats.part, profile->stats.rows, history->part);
    if (row >= 0)
        it.time = lf_time_of(profile, history->track->clock, (size_t)row);
    row = lf_find_part_row(rows->part, rows->rows, history->part);
    if (row >= 0) {
        it.verdict = (int)rows->verdict[row];
        it.p_adjusted = rows->p_adjusted[row];
    }
    return it;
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
    const lf_judging judging = {0, track->clock, threshold_pct, query->catalog.parts.kind, false};
    lf_profile profiles[2] = {0}; /* they take turns */
    lf_compare rows = LF_EMPTY(compare);
    double *whole_s = lf_alloc(track->count, sizeof *whole_s);
    bool read = true;
    for (size_t at = 0; read && at < track->count; at++) {
        lf_profile *here = &profiles[at % 2];
        read = lf_fetch_parts(query, source, track->configs[at], LF_COMPARE_NEEDS, here, error);
        if (!read)
            break;
        whole_s[at] = here->whole[track->clock].median;
        rows.rows = 0;
        if (at)
            lf_compare_pair(&judging, &profiles[1 - at % 2], here, &rows);
        for (lf_timeline *line = lines; read && line < lines + count; line++) {
            line->points[at] = point_of(&line->history, here, &rows);
            line->history.points[at] = lf_history_point(&line->history, here);
            read = blame_verdict(query, line, at, &rows, error);
        }
    }
    for (size_t i = 0; read && i < count; i++)
        read = find_steps(query, &lines[i], whole_s, threshold_pct, error);
    for (size_t i = 0; i < LF_COUNT(profiles); i++)
        lf_profile_release(&profiles[i]);
    lf_table_free(&rows.table);
    free(whole_s);
    return read;
}
