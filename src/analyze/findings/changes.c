#include "analyze/findings/changes.h"

static size_t find_cause(const lf_compare *rows)
{
    double whole_s = lf_row_delta_s(rows, 0), direction = whole_s < 0 ? -1 : 1, most_s = 0;
    size_t cause = 0;
    for (size_t row = 1; lf_is_change(rows->verdict[0]) && row < rows->rows; row++) {
        if (!lf_is_change(rows->verdict[row]) || rows->verdict[row] == LF_MOVED)
            continue;
        double seconds = direction * lf_row_delta_s(rows, row);
        if (seconds > most_s) {
            most_s = seconds;
            cause = row;
        }
    }
    return cause;
}

static lf_cause cause_at(const lf_loops *loops, const lf_compare *rows, size_t row)
{
    return (lf_cause){loops->name[rows->loop[row]], lf_row_delta_s(rows, row)};
}

lf_change lf_find_change(const lf_loops *loops, int32_t base_config, const lf_compare *rows)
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
            change.slower_part = cause_at(loops, rows, row);
        if (loops->kind[rows->loop[row]] != LF_LOOP)
            continue;
        change.loops_delta_s += delta_s;
        change.slower_loops += rows->verdict[row] == LF_SLOWER;
        change.faster_loops += rows->verdict[row] == LF_FASTER;
    }
    size_t cause = find_cause(rows);
    if (cause) {
        change.cause = cause_at(loops, rows, cause);
        change.is_outside = loops->kind[rows->loop[cause]] == LF_LOOP_OUTSIDE &&
                            change.cause.seconds / lf_row_delta_s(rows, 0) > 0.5 &&
                            fabs(change.cause.seconds) > fabs(change.loops_delta_s);
    }
    return change;
}

static bool is_worse(const lf_change *a, const lf_change *b)
{
    if ((a->verdict == LF_SLOWER) != (b->verdict == LF_SLOWER))
        return a->verdict == LF_SLOWER;
    return a->change_pct > b->change_pct || (isnan(b->change_pct) && !isnan(a->change_pct));
}

void lf_add_change(lf_regressions *regressions, const lf_change *change)
{
    if (!regressions->pairs++ || is_worse(change, &regressions->worst))
        regressions->worst = *change;
    if (change->slower_part.seconds > regressions->worst_part.slower_part.seconds)
        regressions->worst_part = *change;
    regressions->timed += isnan(change->change_pct) ? 0 : 1;
    regressions->slower += change->verdict == LF_SLOWER;
    regressions->with_slower_parts += change->slower_part.name != NULL;
}
