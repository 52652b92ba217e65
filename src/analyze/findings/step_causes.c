#include "analyze/findings/step_causes.h"

enum { POINTS_A_SIDE = 16, FARTHEST_MOVE = 8 };

static bool draw_between(lf_ledger_source source, const lf_group *track, size_t before,
                         size_t after, lf_ledger *ledger)
{
    const lf_ledger_subject subject =
        lf_subject_of_pair(track->clock, track->configs[before], track->configs[after]);
    return source.draw(source.context, &subject, ledger, source.error);
}

/* The mean of the ledgers between the points before a step and those after it. */
static bool draw_around(lf_ledger_source source, const lf_history *history, const lf_step *step,
                        lf_ledger *mean)
{
    size_t before[POINTS_A_SIDE], after[POINTS_A_SIDE];
    size_t before_count = lf_points_beside(history, step, false, before, POINTS_A_SIDE);
    size_t after_count = lf_points_beside(history, step, true, after, POINTS_A_SIDE);
    lf_ledger ledgers[POINTS_A_SIDE] = {0};
    size_t count = LF_MAX(before_count, after_count);
    bool read = true;
    for (size_t i = 0; read && i < count; i++)
        read = draw_between(source, history->track, before[i % before_count],
                            after[i % after_count], &ledgers[i]);
    if (read)
        lf_average_ledgers(ledgers, count, mean);
    for (size_t i = 0; i < count; i++)
        lf_ledger_free(&ledgers[i]);
    return read;
}

bool lf_draw_step_ledger(lf_ledger_source source, const lf_history *history, const lf_step *step,
                         lf_ledger *mean)
{
    bool read = draw_around(source, history, step, mean);
    /* A step's levels are not quite the means of the points around it, and it has only one size. */
    if (read)
        lf_scale_ledger(mean, step->before_s, step->after_s);
    return read;
}

bool lf_add_step_ledgers(lf_ledger_source source, const lf_history *history, lf_ledgers *ledgers)
{
    bool read = true;
    for (size_t i = 0; read && i < history->steps.count; i++) {
        lf_ledger ledger = {0};
        read = lf_draw_step_ledger(source, history, &history->steps.items[i], &ledger);
        LF_PUSH(*ledgers, ledger);
    }
    return read;
}

/* How much further a term's time at one point is from its mean after the step than from its mean
 * before. It is negative if the point fits the later level better. */
static double cost_of_later(const lf_ledger *at_point, const lf_ledger *whole, const lf_term *term)
{
    const lf_term *own = lf_find_term(at_point, term);
    if (at_point->of != whole->of || !own)
        return 0;
    return fabs(own->time_s - term->time_s) - fabs(own->time_s - term->base_s);
}

/* Moves a step to where its cause changed. A step that is small beside the noise of the whole run
 * can be large in the one part that causes it, so that part's times place it better. */
static bool move_step_to_cause(const lf_catalog *catalog, lf_ledger_source source,
                               lf_history *history, lf_step *step, const lf_ledger *ledger,
                               const lf_term *term)
{
    /* The part must have changed clearly more, in proportion, than the whole run. But if it has far
     * more than the whole change, it also took over time from other parts, perhaps at another
     * point. Then the step stays where it is. */
    const double clearer = 2, most_share_pct = 130;
    if (!step->is_confirmed || lf_share_pct(ledger, term->delta_s) > most_share_pct ||
        !(fabs(term->delta_s) * ledger->whole.base_s >
          clearer * fabs(ledger->whole.delta_s) * term->base_s))
        return true;
    lf_ledger at_point = {0};
    size_t best = step->at;
    double least_cost = 0;
    bool read = true;
    for (int after = 0; read && after < 2; after++) {
        size_t points[FARTHEST_MOVE + 1];
        size_t count = lf_points_beside(history, step, after, points, LF_COUNT(points));
        double cost = 0;
        for (size_t i = 0; read && i + 1 < count; i++) {
            read = draw_between(source, history->track, step->before, points[i], &at_point);
            double later = cost_of_later(&at_point, ledger, term);
            cost += after ? -later : later;
            if (read && cost < least_cost) {
                least_cost = cost;
                best = points[i + (size_t)after];
            }
        }
    }
    lf_ledger_free(&at_point);
    if (best != step->at)
        lf_move_step(catalog, history, step, best);
    return read;
}

bool lf_blame_steps(const lf_catalog *catalog, lf_ledger_source source, lf_history *history)
{
    lf_ledger ledger = {0};
    bool read = true;
    for (size_t i = 0; read && i < history->steps.count; i++) {
        lf_step *step = &history->steps.items[i];
        read = draw_around(source, history, step, &ledger);
        lf_cause cause = read ? lf_mostly_in(&ledger) : (lf_cause){0};
        if (!cause.name || (cause.seconds > 0) != (step->verdict == LF_SLOWER))
            continue;
        step->cause = cause;
        if (cause.name == ledger.terms.items->name)
            read = move_step_to_cause(catalog, source, history, step, &ledger, ledger.terms.items);
    }
    lf_ledger_free(&ledger);
    return read;
}
