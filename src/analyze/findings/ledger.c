#include "analyze/findings/ledger.h"

#include "analyze/scaling.h"
#include "analyze/verdicts.h"

const char *lf_ledger_question_name(lf_ledger_question question)
{
    static const char *const names[] = {"profile", "scaling", "compare"};
    return names[question];
}

lf_ledger_subject lf_subject_of_config(const lf_catalog *catalog, int32_t config)
{
    return (lf_ledger_subject){LF_ASKS_PROFILE, lf_choose_clock(catalog, &config, 1), -1, config,
                               1};
}

lf_ledger_subject lf_subject_of_point(const lf_group *series, size_t point)
{
    return (lf_ledger_subject){LF_ASKS_SCALING, series->clock, series->configs[series->base],
                               series->configs[point], lf_ideal_speedup(series, point)};
}

lf_ledger_subject lf_subject_of_pair(lf_clock clock, int32_t base_config, int32_t config)
{
    return (lf_ledger_subject){LF_ASKS_COMPARE, clock, base_config, config, 1};
}

/* The times of one side of a ledger. Each is a part of the one before it. */
typedef struct {
    double whole_s, elapsed_s, profiled_s, active_s;
} side;

static side side_of(const lf_profile *profile, lf_clock clock, double speedup)
{
    if (!profile)
        return (side){0};
    const double whole_s = profile->whole[clock].mean,
                 profiled_s = profile->whole[LF_CLOCK_PROFILED].mean;
    const double elapsed_s = isnan(profile->elapsed_time_s)
                                 ? NAN
                                 : fmax(fmin(profile->elapsed_time_s, whole_s), profiled_s);
    return (side){whole_s / speedup, elapsed_s / speedup, profiled_s / speedup,
                  profile->active_time_s / speedup};
}

static lf_term term_of(lf_term_kind kind, const char *name, double base_s, double time_s)
{
    /* lf_delta_s from 0 rounds each time to the nanosecond, as the difference is rounded. */
    return (lf_term){.kind = kind,
                     .part = -1,
                     .name = name,
                     .module = "",
                     .category = "",
                     .base_s = lf_delta_s(0, base_s),
                     .time_s = lf_delta_s(0, time_s),
                     .delta_s = lf_delta_s(base_s, time_s)};
}

void lf_add_terms(const lf_ledger *ledger, lf_of of, const lf_parts *parts, const lf_profile *base,
                  const lf_profile *test, lf_terms *terms)
{
    const lf_stats none = LF_EMPTY(stats), *left = base ? &base->stats : &none;
    const lf_stats *right = &test->stats;
    for (size_t i = 0, j = 0; i < left->rows || j < right->rows;) {
        size_t base_row = i, row = j;
        int32_t part = lf_next_part(left, right, &i, &j);
        bool in_base = base && i > base_row, in_test = j > row;
        bool is_rest = parts->kind[part] == LF_PART_REST;
        if (parts->kind[part] == LF_PART_APPLICATION ||
            (is_rest && (of != LF_OF_LOOP || !in_test || (base && !in_base))))
            continue;
        lf_term_kind kind = of == LF_OF_LOOP ? LF_TERM_LOOP : LF_TERM_FUNCTION;
        double base_s = 0, base_waiting_s = 0, time_s = 0, waiting_s = 0;
        if (in_base) {
            const double speedup = ledger->subject.ideal_speedup;
            base_s = lf_own_time(&ledger->base_waiting, base, base_row) / speedup;
            base_waiting_s = lf_blamed_time(&ledger->base_waiting, parts, base, base_row) / speedup;
        }
        if (in_test) {
            time_s = lf_own_time(&ledger->waiting, test, row);
            waiting_s = lf_blamed_time(&ledger->waiting, parts, test, row);
        }
        lf_term term = term_of(is_rest ? LF_TERM_OUTSIDE : kind, parts->name[part],
                               base_s + base_waiting_s, time_s + waiting_s);
        term.base_waiting_s = lf_delta_s(0, base_waiting_s);
        term.waiting_s = lf_delta_s(0, waiting_s);
        term.part = part;
        term.module = parts->module ? parts->module[part] : "";
        term.category = parts->category ? parts->category[part] : "";
        term.may_have_shifted =
            base && (!in_base || !in_test || lf_has_moved(left, base_row, right, row));
        LF_PUSH(*terms, term);
    }
}

static double share_allowed(double allowed_s, double wanted_s)
{
    return wanted_s > fmax(allowed_s, 0) ? fmax(allowed_s, 0) / wanted_s : 1;
}

void lf_cap_waiting(const lf_terms *loops, const lf_term *function)
{
    double base_s = 0, time_s = 0;
    for (size_t i = 0; i < loops->count; i++) {
        base_s += loops->items[i].base_waiting_s;
        time_s += loops->items[i].waiting_s;
    }
    const double base_cut = 1 - share_allowed(function->base_waiting_s, base_s),
                 cut = 1 - share_allowed(function->waiting_s, time_s);
    for (lf_term *it = loops->items; it < loops->items + loops->count; it++) {
        it->base_s = lf_delta_s(base_cut * it->base_waiting_s, it->base_s);
        it->time_s = lf_delta_s(cut * it->waiting_s, it->time_s);
        it->base_waiting_s = lf_delta_s(base_cut * it->base_waiting_s, it->base_waiting_s);
        it->waiting_s = lf_delta_s(cut * it->waiting_s, it->waiting_s);
        it->delta_s = lf_delta_s(it->base_s, it->time_s);
    }
}

static void add_rest(lf_ledger *ledger)
{
    const double least_s = lf_half_step_s(ledger->time_step_s) / 10;
    double base_s = ledger->whole.base_s, time_s = ledger->whole.time_s;
    for (size_t i = 0; i < ledger->terms.count; i++) {
        base_s -= ledger->terms.items[i].base_s;
        time_s -= ledger->terms.items[i].time_s;
    }
    if (fabs(base_s) >= least_s || fabs(time_s) >= least_s)
        LF_PUSH(ledger->terms, term_of(LF_TERM_REST, "<rest>", base_s, time_s));
}

/* Divides Total Time less Profiled Time into that in which the threads lived, and the rest. */
static void add_time_past_profiled(lf_ledger *ledger, side before, side after)
{
    if (isnan(before.elapsed_s + after.elapsed_s)) {
        before.elapsed_s = before.profiled_s;
        after.elapsed_s = after.profiled_s;
    } else {
        LF_PUSH(ledger->terms,
                term_of(LF_TERM_ASLEEP, "<asleep>", before.elapsed_s - before.profiled_s,
                        after.elapsed_s - after.profiled_s));
    }
    LF_PUSH(ledger->terms,
            term_of(LF_TERM_UNPROFILED, "<unprofiled>", before.whole_s - before.elapsed_s,
                    after.whole_s - after.elapsed_s));
}

void lf_draw_ledger(const lf_catalog *catalog, const lf_ledger_subject *subject,
                    const lf_profile *base, const lf_profile *test, lf_ledger *ledger)
{
    const side before = side_of(base, subject->clock, subject->ideal_speedup);
    const side after = side_of(test, subject->clock, 1);
    ledger->subject = *subject;
    ledger->of = catalog->of;
    ledger->time_step_s = fmax(test->time_step_s, base ? base->time_step_s : 0);
    ledger->pairs = 0;
    ledger->base_waiting = ledger->waiting = (lf_waiting_shares){.activity = 1};
    ledger->whole = term_of(LF_TERM_APPLICATION, "<application>", before.whole_s, after.whole_s);
    ledger->terms.count = 0;
    if (isnan(before.whole_s + after.whole_s)) {
        ledger->whole.base_s = before.whole_s;
        ledger->whole.time_s = after.whole_s;
        ledger->whole.delta_s = NAN;
        return;
    }
    /* Add <unprofiled>, <asleep> and <idle> only if both sides have the times for them. Otherwise
     * all the time of such a term would look like a change. */
    if (subject->clock == LF_CLOCK_TOTAL && !isnan(before.profiled_s + after.profiled_s))
        add_time_past_profiled(ledger, before, after);
    if (after.active_s > 0 && after.profiled_s > 0 &&
        (!base || (before.active_s > 0 && before.profiled_s > 0))) {
        if (base)
            ledger->base_waiting = lf_find_waiting(&catalog->parts, base);
        ledger->waiting = lf_find_waiting(&catalog->parts, test);
        const double base_blamed_s = ledger->base_waiting.from_idle_s / subject->ideal_speedup;
        lf_term idle =
            term_of(LF_TERM_IDLE, "<idle>", before.profiled_s - before.active_s - base_blamed_s,
                    after.profiled_s - after.active_s - ledger->waiting.from_idle_s);
        idle.base_waiting_s = lf_delta_s(base_blamed_s, 0);
        idle.waiting_s = lf_delta_s(ledger->waiting.from_idle_s, 0);
        LF_PUSH(ledger->terms, idle);
    }
    lf_add_terms(ledger, catalog->of, &catalog->parts, base, test, &ledger->terms);
    add_rest(ledger);
    lf_sort_terms(ledger, ledger->terms.items, ledger->terms.count);
}

void lf_ledger_free(lf_ledger *ledger)
{
    free(ledger->terms.items);
    *ledger = (lf_ledger){0};
}

void lf_ledgers_free(lf_ledgers *ledgers)
{
    for (size_t i = 0; i < ledgers->count; i++)
        lf_ledger_free(&ledgers->items[i]);
    free(ledgers->items);
    *ledgers = (lf_ledgers){0};
}

static int in_order_of_parts(const lf_term *a, const lf_term *b)
{
    return a->kind != b->kind ? LF_ORDER(a->kind, b->kind) : LF_ORDER(a->part, b->part);
}

static int losses_first(const void *left, const void *right)
{
    const lf_term *a = left, *b = right;
    return a->delta_s != b->delta_s ? LF_ORDER(b->delta_s, a->delta_s) : in_order_of_parts(a, b);
}

static int gains_first(const void *left, const void *right)
{
    const lf_term *a = left, *b = right;
    return a->delta_s != b->delta_s ? LF_ORDER(a->delta_s, b->delta_s) : in_order_of_parts(a, b);
}

void lf_sort_terms(const lf_ledger *ledger, lf_term *terms, size_t count)
{
    lf_sort(terms, count, sizeof *terms, ledger->whole.delta_s < 0 ? gains_first : losses_first);
}

static int largest_first(const void *left, const void *right)
{
    const lf_term *a = *(const lf_term *const *)left, *b = *(const lf_term *const *)right;
    int order = LF_ORDER(fabs(b->delta_s), fabs(a->delta_s));
    return order ? order : LF_ORDER(a, b);
}

void lf_find_leading_terms(const lf_terms *terms, size_t most, bool *is_leading)
{
    const lf_term **sorted = lf_alloc(terms->count, sizeof *sorted);
    for (size_t i = 0; i < terms->count; i++)
        sorted[i] = &terms->items[i];
    lf_sort(sorted, terms->count, sizeof *sorted, largest_first);
    for (size_t i = 0; i < terms->count; i++)
        is_leading[sorted[i] - terms->items] = i < most;
    free(sorted);
}

static void scale_term(lf_term *term, double base_factor, double factor)
{
    term->base_s = lf_delta_s(0, base_factor * term->base_s);
    term->time_s = lf_delta_s(0, factor * term->time_s);
    term->base_waiting_s = lf_delta_s(0, base_factor * term->base_waiting_s);
    term->waiting_s = lf_delta_s(0, factor * term->waiting_s);
    term->delta_s = lf_delta_s(term->base_s, term->time_s);
}

void lf_scale_ledger(lf_ledger *ledger, double base_s, double time_s)
{
    const double base_factor = base_s / ledger->whole.base_s,
                 factor = time_s / ledger->whole.time_s;
    if (!isfinite(base_factor + factor))
        return;
    scale_term(&ledger->whole, base_factor, factor);
    for (size_t i = 0; i < ledger->terms.count; i++)
        scale_term(&ledger->terms.items[i], base_factor, factor);
    lf_sort_terms(ledger, ledger->terms.items, ledger->terms.count);
}

const lf_term *lf_find_term(const lf_ledger *ledger, const lf_term *like)
{
    for (size_t i = 0; i < ledger->terms.count; i++)
        if (!in_order_of_parts(&ledger->terms.items[i], like))
            return &ledger->terms.items[i];
    return NULL;
}

static int by_part(const void *left, const void *right)
{
    const lf_term *a = left, *b = right;
    int order = in_order_of_parts(a, b);
    order = order ? order : LF_ORDER(a->base_s, b->base_s);
    return order ? order : LF_ORDER(a->time_s, b->time_s);
}

/* The mean of one term over `ledgers` ledgers, of which `count` have it. The others count as 0. */
static lf_term mean_term(const lf_term *terms, size_t count, size_t ledgers)
{
    lf_term mean = *terms;
    double base_s = 0, time_s = 0;
    size_t shifted = 0;
    mean.base_waiting_s = mean.waiting_s = 0;
    for (size_t i = 0; i < count; i++) {
        base_s += terms[i].base_s / (double)ledgers;
        time_s += terms[i].time_s / (double)ledgers;
        mean.base_waiting_s += terms[i].base_waiting_s / (double)ledgers;
        mean.waiting_s += terms[i].waiting_s / (double)ledgers;
        shifted += terms[i].may_have_shifted;
    }
    mean.base_s = lf_delta_s(0, base_s);
    mean.time_s = lf_delta_s(0, time_s);
    mean.delta_s = lf_delta_s(base_s, time_s);
    mean.may_have_shifted = 2 * shifted > count;
    return mean;
}

void lf_average_ledgers(const lf_ledger *ledgers, size_t count, lf_ledger *mean)
{
    lf_terms all = {0};
    size_t used = 0;
    for (const lf_ledger *it = ledgers; it < ledgers + count; it++) {
        if (it->of != ledgers->of || isnan(it->whole.delta_s))
            continue;
        used++;
        LF_PUSH(all, it->whole);
        for (size_t i = 0; i < it->terms.count; i++)
            LF_PUSH(all, it->terms.items[i]);
    }
    LF_SORT(all, by_part);
    lf_ledger_free(mean);
    *mean = *ledgers;
    mean->terms = (lf_terms){0};
    mean->pairs = used > 1 ? used : 0;
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && !in_order_of_parts(&all.items[first], &all.items[end]))
            end++;
        lf_term term = mean_term(all.items + first, end - first, used);
        if (term.kind == LF_TERM_APPLICATION)
            mean->whole = term;
        else
            LF_PUSH(mean->terms, term);
    }
    lf_sort_terms(mean, mean->terms.items, mean->terms.count);
    free(all.items);
}

double lf_weight_of_ledger(const lf_ledger *ledger)
{
    const lf_term *whole = &ledger->whole;
    return ledger->subject.question == LF_ASKS_PROFILE
               ? 0
               : fabs(whole->delta_s) / fmax(whole->base_s, whole->time_s);
}

double lf_share_pct(const lf_ledger *ledger, double delta_s)
{
    double whole_s = ledger->whole.delta_s;
    /* Adding 0 turns -0 into 0. */
    return fabs(whole_s) >= lf_half_step_s(ledger->time_step_s) ? 100 * delta_s / whole_s + 0 : NAN;
}

lf_cause lf_cause_of(const lf_term *term)
{
    return (lf_cause){term->name, term->delta_s, term->kind == LF_TERM_FUNCTION, term->module};
}

/* The category that holds over half of the change, if any. Time such as waiting in MPI is spread
 * over many functions, so that no single term shows it. */
static lf_cause mostly_in_category(const lf_ledger *ledger)
{
    static const char *const telling[] = {"MPI",    "OMP",    "Math",   "IO",
                                          "System", "Memory", "Pthread"};
    for (size_t c = 0; c < LF_COUNT(telling); c++) {
        lf_cause cause = {.name = telling[c]};
        for (size_t i = 0; i < ledger->terms.count; i++)
            if (lf_same(ledger->terms.items[i].category, cause.name))
                cause.seconds += ledger->terms.items[i].delta_s;
        if (lf_share_pct(ledger, cause.seconds) > 50)
            return cause;
    }
    return (lf_cause){0};
}

lf_cause lf_mostly_in(const lf_ledger *ledger)
{
    /* Inlining moves time from one name to another. So a term that may have shifted is blamed only
     * if all such terms together also hold over half of the change. */
    double shifted_s = 0;
    for (size_t i = 0; i < ledger->terms.count; i++)
        shifted_s += ledger->terms.items[i].may_have_shifted ? ledger->terms.items[i].delta_s : 0;
    for (size_t i = 0; i < ledger->terms.count; i++) {
        const lf_term *term = &ledger->terms.items[i];
        if (!(lf_share_pct(ledger, term->delta_s) > 50))
            break;
        if (!term->may_have_shifted ||
            (lf_share_pct(ledger, shifted_s) > 50 && shifted_s / term->delta_s > 0.5))
            return lf_cause_of(term);
    }
    return mostly_in_category(ledger);
}
