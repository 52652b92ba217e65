#include "analyze/findings/changes.h"

lf_caveat lf_judge_pair(const lf_catalog *catalog, const lf_group *comparison, int32_t number,
                        double threshold_pct, const lf_profile *base, const lf_profile *test,
                        lf_compare *rows)
{
    const lf_caveat caveat =
        lf_find_caveat(catalog, base->config, test->config, lf_varied_along(comparison->key));
    const lf_judging judging = {number, comparison->clock, threshold_pct, catalog->parts.kind,
                                lf_is_unlike(caveat.differs)};
    lf_compare_pair(&judging, base, test, rows);
    return caveat;
}

lf_change lf_find_change(const lf_parts *parts, int32_t base_config, const lf_compare *rows)
{
    lf_change change = {.base_config = base_config,
                        .config = rows->config[0],
                        .verdict = (lf_verdict)rows->verdict[0],
                        .change_pct = NAN};
    if (!isnan(rows->speedup[0]))
        change.change_pct = lf_change_pct(rows->base_time_s[0], rows->time_s[0]);
    for (size_t row = 1; row < rows->rows; row++) {
        double delta_s = lf_row_delta_s(rows, row);
        if (rows->verdict[row] == LF_SLOWER && delta_s > change.slower_part.seconds)
            change.slower_part =
                (lf_cause){.name = parts->name[rows->part[row]], .seconds = delta_s};
        if (parts->kind[rows->part[row]] != LF_PART)
            continue;
        change.slower_parts += rows->verdict[row] == LF_SLOWER;
        change.faster_parts += rows->verdict[row] == LF_FASTER;
    }
    return change;
}

void lf_blame_change(lf_change *change, const lf_ledger *ledger)
{
    lf_cause cause = lf_mostly_in(ledger);
    /* The ledger has means, but the verdict is on medians, and one disturbed repeat can make them
     * disagree. So keep the cause only if it goes the same way as the change. */
    if (lf_is_change(change->verdict) && cause.seconds * change->change_pct > 0)
        change->cause = cause;
}

static bool is_worse(const lf_change *a, const lf_change *b)
{
    if ((a->verdict == LF_SLOWER) != (b->verdict == LF_SLOWER))
        return a->verdict == LF_SLOWER;
    if ((a->verdict == LF_UNLIKE) != (b->verdict == LF_UNLIKE))
        return b->verdict == LF_UNLIKE;
    return a->change_pct > b->change_pct || (isnan(b->change_pct) && !isnan(a->change_pct));
}

void lf_add_change(lf_regressions *regressions, const lf_change *change)
{
    if (!regressions->pairs++ || is_worse(change, &regressions->worst))
        regressions->worst = *change;
    if (change->slower_part.seconds > regressions->worst_part.slower_part.seconds)
        regressions->worst_part = *change;
    regressions->timed += isnan(change->change_pct) ? 0 : 1;
    regressions->unlike += change->differs != 0;
    regressions->slower += change->verdict == LF_SLOWER;
    regressions->with_slower_parts += change->slower_part.name != NULL;
}
