#include "analyze/effects/effects.h"

#include "analyze/activity.h"
#include "analyze/statistics/significance.h"
#include "base/memory.h"

#include <math.h>

double lf_median(double *values, size_t count)
{
    return lf_summarize(values, count).median;
}

lf_cell_times lf_times_of_cells(const lf_catalog *catalog, const lf_sweep *sweep, lf_clock clock,
                                lf_arena *arena)
{
    const double *whole = lf_clock_times(&catalog->runs, clock);
    double *times = lf_arena_alloc(arena, sweep->cell_count, sizeof *times);
    LF_VECTOR(double) values = {0};
    for (size_t cell = 0; cell < sweep->cell_count; cell++) {
        const lf_class *it = &sweep->cells[cell];
        values.count = 0;
        for (size_t i = 0; i < it->count; i++)
            for (int32_t r = 0; r < catalog->configs.run_count[it->configs[i]]; r++)
                LF_PUSH(values, whole[lf_config_runs(catalog, it->configs[i])[r]]);
        times[cell] = lf_median(values.items, values.count);
    }
    free(values.items);
    return (lf_cell_times){.seconds = times};
}

static bool have_activities(lf_cell_times times, const int32_t *cells, size_t count)
{
    bool have = times.sampling != NULL;
    for (size_t i = 0; have && i < count; i++)
        have = !isnan(times.sampling[cells[i]].activity);
    return have;
}

static double time_in(lf_cell_times times, int32_t cell, bool uses_activity)
{
    return times.seconds[cell] * (uses_activity ? times.sampling[cell].activity : 1);
}

lf_paired_times lf_times_of_pair(lf_cell_times times, int32_t cell, int32_t base_cell)
{
    const bool uses_activity = have_activities(times, (const int32_t[]){cell, base_cell}, 2);
    return (lf_paired_times){time_in(times, cell, uses_activity),
                             time_in(times, base_cell, uses_activity)};
}

static double span_of(const lf_classes *sets, lf_cell_times times)
{
    double *spans = lf_alloc(sets->count, sizeof *spans);
    for (size_t s = 0; s < sets->count; s++) {
        double least = INFINITY, most = 0;
        size_t timed = 0;
        const bool uses_activity =
            have_activities(times, sets->items[s].configs, sets->items[s].count);
        for (size_t i = 0; i < sets->items[s].count; i++) {
            const double time = time_in(times, sets->items[s].configs[i], uses_activity);
            if (!(time > 0))
                continue;
            least = fmin(least, time);
            most = fmax(most, time);
            timed++;
        }
        spans[s] = timed > 1 ? log(most / least) : NAN;
    }
    const double span = exp(lf_median(spans, sets->count));
    free(spans);
    return span;
}

static void add_pair(lf_effect *effect, lf_cell_times times, int32_t cell, int32_t base,
                     double threshold_pct)
{
    const lf_paired_times pair = lf_times_of_pair(times, cell, base);
    if (!(pair.own_s > 0 && pair.base_s > 0)) {
        effect->skipped++;
        return;
    }
    effect->pairs[effect->count++] = (lf_matched_pair){cell, base, log(pair.own_s / pair.base_s)};
    if (!times.sampling)
        return;
    const lf_cell_sampling *own = &times.sampling[cell], *other = &times.sampling[base];
    effect->sampling_variance += own->sample_s / pair.own_s + other->sample_s / pair.base_s;
    effect->only_on_average += lf_differs_only_on_average(
        (lf_worker_times){own->workers, pair.own_s, times.longest_s[cell]},
        (lf_worker_times){other->workers, pair.base_s, times.longest_s[base]}, threshold_pct);
}

static void pair_cells(lf_factor_effects *it, lf_cell_times times, double threshold_pct,
                       lf_arena *arena)
{
    const lf_sweep_factor *factor = it->factor;
    size_t *room = lf_zalloc(it->count + 1, sizeof *room); /* by level */
    for (size_t s = 0; s < it->sets.count; s++)
        for (size_t i = 0; i < it->sets.items[s].count; i++)
            room[factor->of_cell[it->sets.items[s].configs[i]]]++;
    for (int32_t e = 0; (size_t)e < it->count; e++) {
        const int32_t level = e + (e >= factor->base);
        it->effects[e] = (lf_effect){
            level, .pairs = lf_arena_alloc(arena, room[level], sizeof(lf_matched_pair))};
    }
    free(room);
    for (const lf_class *set = it->sets.items; set < it->sets.items + it->sets.count; set++) {
        int32_t base = -1;
        for (size_t i = 0; i < set->count; i++)
            base = factor->of_cell[set->configs[i]] == factor->base ? set->configs[i] : base;
        for (size_t i = 0; base >= 0 && i < set->count; i++) {
            const int32_t cell = set->configs[i], level = factor->of_cell[cell];
            if (cell != base)
                add_pair(&it->effects[level - (level > factor->base)], times, cell, base,
                         threshold_pct);
        }
    }
}

/* Whether `agreeing` of `count` pairs is more than a coin would give: the two-sided sign test at
 * 5%. Under six pairs that cannot be passed, so they must then all agree. */
static bool is_steady(size_t agreeing, size_t count)
{
    return agreeing == count || 2 * lf_binomial_tail(agreeing, count, 0.5) <= 0.05;
}

static int least_first(const void *left, const void *right)
{
    const lf_matched_pair *a = left, *b = right;
    return a->log_ratio != b->log_ratio ? LF_ORDER(a->log_ratio, b->log_ratio)
                                        : LF_ORDER(a->cell, b->cell);
}

static double middle_of(const lf_matched_pair *sorted, size_t count)
{
    return (sorted[(count - 1) / 2].log_ratio + sorted[count / 2].log_ratio) / 2;
}

static double deviation_of(const lf_matched_pair *sorted, size_t count)
{
    const double middle = middle_of(sorted, count);
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += fabs(sorted[i].log_ratio - middle);
    return sum;
}

/* Whether a part's pairs could differ as they do although the part has not changed. */
static bool is_doubtful(const lf_effect *it)
{
    return fabs(log(it->ratio)) < 3 * sqrt(it->sampling_variance) / (double)it->count ||
           2 * it->only_on_average > it->count;
}

static void summarize(lf_effect *it, double threshold_pct)
{
    it->ratio = it->min_ratio = it->max_ratio = NAN;
    if (!it->count)
        return;
    lf_sort(it->pairs, it->count, sizeof *it->pairs, least_first);
    it->ratio = exp(middle_of(it->pairs, it->count));
    it->min_ratio = exp(it->pairs->log_ratio);
    it->max_ratio = exp(it->pairs[it->count - 1].log_ratio);
    size_t slower = 0, far = 0;
    for (size_t i = 0; i < it->count; i++) {
        it->faster += it->pairs[i].log_ratio < 0;
        slower += it->pairs[i].log_ratio > 0;
        far += fabs(it->pairs[i].log_ratio) > log1p(3 * threshold_pct / 100);
    }
    if (100 * fabs(it->ratio - 1) > threshold_pct)
        it->outcome = is_steady(it->ratio < 1 ? it->faster : slower, it->count) && !is_doubtful(it)
                          ? LF_EFFECT
                          : LF_UNSTEADY;
    else /* large gains and losses can cancel out */
        it->outcome = 2 * far > it->count ? LF_UNSTEADY : LF_NO_EFFECT;
}

enum { PAIRS_A_LEVEL = 3 };

typedef struct {
    int32_t level,
        place; /* of a pair: its level of the other factor, and its place in the effect */
} placed;

static int by_level(const void *left, const void *right)
{
    const placed *a = left, *b = right;
    return a->level != b->level ? LF_ORDER(a->level, b->level) : LF_ORDER(a->place, b->place);
}

/* Splits an effect's pairs by another factor, and fills `within` for the levels that have enough of
 * them. Returns the absolute deviation that is left, or infinity if those levels do not differ. A
 * level with too few pairs explains nothing, so its pairs keep their deviation from the whole. */
static double split_by(const lf_effect *it, const lf_sweep_factor *other, lf_effect_within *within,
                       size_t *count)
{
    const double least_gap = 1.1;
    placed *order = lf_alloc(it->count, sizeof *order);
    lf_matched_pair *pairs = lf_alloc(it->count, sizeof *pairs);
    for (int32_t i = 0; (size_t)i < it->count; i++)
        order[i] = (placed){other->of_cell[it->pairs[i].cell], i};
    lf_sort(order, it->count, sizeof *order, by_level);
    double left = 0, least = INFINITY, most = 0;
    *count = 0;
    for (size_t first = 0, end = 0; first < it->count; first = end) {
        for (; end < it->count && order[end].level == order[first].level; end++)
            pairs[end - first] = it->pairs[order[end].place];
        if (end - first < PAIRS_A_LEVEL) {
            for (size_t i = 0; i < end - first; i++)
                left += fabs(pairs[i].log_ratio - log(it->ratio));
            continue;
        }
        const double ratio = exp(middle_of(pairs, end - first));
        within[(*count)++] = (lf_effect_within){other->levels[order[first].level], ratio};
        left += deviation_of(pairs, end - first);
        least = fmin(least, ratio);
        most = fmax(most, ratio);
    }
    free(pairs);
    free(order);
    return most > least_gap * least ? left : INFINITY;
}

static void find_dependence(const lf_sweep *sweep, const lf_sweep_factor *own, lf_effect *it,
                            lf_arena *arena)
{
    if (it->count < 2 * PAIRS_A_LEVEL)
        return;
    it->within = lf_arena_alloc(arena, it->count / PAIRS_A_LEVEL, sizeof *it->within);
    double least_left = deviation_of(it->pairs, it->count) * 2 / 3;
    for (size_t f = 0; f <= sweep->factor_count; f++) {
        const lf_sweep_factor *other =
            f < sweep->factor_count ? &sweep->factors[f] : &sweep->cohort;
        const double left =
            other == own ? INFINITY : split_by(it, other, it->within, &it->within_count);
        if (left < least_left) {
            least_left = left;
            it->depends_on = other;
        }
    }
    it->within_count = 0;
    if (it->depends_on)
        (void)split_by(it, it->depends_on, it->within, &it->within_count);
}

lf_factor_effects lf_find_effects_again(const lf_sweep *sweep, const lf_factor_effects *known,
                                        lf_cell_times times, double threshold_pct, lf_arena *arena)
{
    lf_factor_effects it = {known->factor, known->sets, span_of(&known->sets, times),
                            .count = (size_t)known->factor->level_count - 1};
    it.effects = lf_arena_alloc(arena, it.count, sizeof *it.effects);
    pair_cells(&it, times, threshold_pct, arena);
    for (lf_effect *effect = it.effects; effect < it.effects + it.count; effect++) {
        summarize(effect, threshold_pct);
        find_dependence(sweep, it.factor, effect, arena);
    }
    return it;
}

static int widest_first(const void *left, const void *right)
{
    const lf_factor_effects *a = left, *b = right;
    int order = LF_ORDER(fmax(b->span, 0), fmax(a->span, 0));
    return order ? order : LF_ORDER(a->factor, b->factor);
}

lf_effects lf_find_effects(const lf_sweep *sweep, lf_cell_times times, double threshold_pct,
                           lf_arena *arena)
{
    lf_effects all = {lf_arena_alloc(arena, sweep->factor_count, sizeof(lf_factor_effects)), 0};
    for (size_t f = 0; f < sweep->factor_count; f++) {
        if (!sweep->factors[f].is_asked)
            continue;
        const lf_factor_effects start = {.factor = &sweep->factors[f],
                                         .sets = lf_list_sets(sweep, f, arena)};
        all.items[all.count++] = lf_find_effects_again(sweep, &start, times, threshold_pct, arena);
    }
    lf_sort(all.items, all.count, sizeof *all.items, widest_first);
    return all;
}

/* The size of an effect, less where its pairs are few or disagree. */
static double strength_of(const lf_effect *it)
{
    const double margin = fabs(2 * (double)it->faster - (double)it->count);
    return fabs(log(it->ratio)) * (margin + 1) / (double)(it->count + 2);
}

const lf_effect *lf_largest_effect(const lf_factor_effects *factor)
{
    const lf_effect *largest = NULL;
    for (const lf_effect *it = factor->effects; it < factor->effects + factor->count; it++)
        if (lf_acts(it) &&
            (!largest || it->outcome > largest->outcome ||
             (it->outcome == largest->outcome && strength_of(it) > strength_of(largest))))
            largest = it;
    return largest;
}

const char *lf_verdict_of_effect(const lf_effect *effect)
{
    const lf_verdict steady = effect->ratio < 1 ? LF_FASTER : LF_SLOWER;
    const lf_verdict other =
        effect->outcome == LF_NO_EFFECT && !effect->depends_on ? LF_SAME : LF_UNCLEAR;
    return effect->count
               ? lf_enum_member("verdict", (int)(effect->outcome == LF_EFFECT ? steady : other))
               : "";
}
