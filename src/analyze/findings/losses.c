#include "analyze/findings/losses.h"

#include <math.h>

/* A point is reported as the worst if its efficiency is below this share of the judged point's. */
#define DIP 0.8

static size_t judged_point(const lf_group *series, const lf_points *points)
{
    size_t last = series->count - 1;
    last -= last == series->base;
    for (size_t point = 0; point < series->count; point++)
        if (point != series->base && series->workers[point] == series->workers[last] &&
            lf_is_best_layout(points, point))
            return point;
    return last;
}

static size_t worst_point(const lf_group *series, const lf_scaling *rows, const lf_points *points)
{
    size_t worst = points->judged;
    double lowest = DIP * rows->efficiency[points->rows[worst].first];
    for (size_t point = 0; point < series->count; point++) {
        double efficiency = rows->efficiency[points->rows[point].first];
        if (efficiency < lowest && point != series->base && lf_is_best_layout(points, point)) {
            lowest = efficiency;
            worst = point;
        }
    }
    return worst;
}

/* The first consecutive rows with this config, from row `from` on. */
static lf_row_range rows_of_config(const int32_t *configs, size_t rows, size_t from, int32_t config)
{
    size_t first = from;
    while (first < rows && configs[first] != config)
        first++;
    size_t end = first;
    while (end < rows && configs[end] == config)
        end++;
    return (lf_row_range){first, end};
}

bool lf_find_points(const lf_group *series, const lf_scaling *rows, size_t first, lf_points *points)
{
    *points = (lf_points){.rows = lf_alloc(series->count, sizeof(lf_row_range)),
                          .standings = lf_alloc(series->count, sizeof(lf_standing))};
    for (size_t point = 0; point < series->count; point++) {
        lf_row_range range =
            rows_of_config(rows->config, rows->rows, first, series->configs[point]);
        if (range.first == range.end)
            return false;
        points->rows[point] = range;
        points->standings[point] = (lf_standing){.config = series->configs[point],
                                                 .workers = series->workers[point],
                                                 .time_s = rows->time_s[range.first]};
        first = range.end;
    }
    lf_find_best_layouts(points->standings, series->count);
    points->judged = judged_point(series, points);
    points->worst = worst_point(series, rows, points);
    return true;
}

void lf_points_free(lf_points *points)
{
    free(points->rows);
    free(points->standings);
    *points = (lf_points){0};
}

lf_loss lf_find_loss(const lf_group *series, const lf_scaling *rows, lf_row_range point,
                     double time_step_s)
{
    size_t whole = point.first;
    lf_loss loss = {.base_config = series->configs[series->base],
                    .config = rows->config[whole],
                    .base_workers = series->workers[series->base],
                    .workers = rows->workers[whole],
                    .time_s = rows->time_s[whole],
                    .efficiency = rows->efficiency[whole],
                    .lost_s = lf_time_lost(rows, whole),
                    .shortfall = 1 - rows->efficiency[whole]};
    loss.is_ideal = loss.lost_s < lf_half_step_s(time_step_s);
    return loss;
}

void lf_blame_loss(lf_loss *loss, const lf_ledger *ledger)
{
    if (loss->is_ideal || !(ledger->whole.delta_s > 0))
        return;
    for (size_t i = 0; i < LF_MIN(ledger->terms.count, (size_t)LF_LOSS_CAUSES); i++) {
        const lf_term *term = &ledger->terms.items[i];
        if (term->delta_s >= lf_half_step_s(ledger->time_step_s))
            loss->causes[i] = lf_cause_of(term);
    }
}

size_t lf_worst_loss(const lf_loss *losses, size_t count)
{
    size_t worst = 0;
    for (size_t i = 1; i < count; i++)
        if (losses[i].shortfall > losses[worst].shortfall ||
            (isnan(losses[worst].shortfall) && !isnan(losses[i].shortfall)))
            worst = i;
    return worst;
}
