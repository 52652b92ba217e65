#include "analyze/effects/doubts.h"

#include "analyze/statistics/significance.h"
#include "base/intern.h"

#include <math.h>

typedef LF_VECTOR(lf_oddity) oddity_list;

static int by_number(const void *left, const void *right)
{
    const lf_oddity *a = left, *b = right;
    return a->number != b->number ? LF_ORDER(a->number, b->number) : LF_ORDER(a->factor, b->factor);
}

static int oddest_first(const void *left, const void *right)
{
    const lf_oddity *a = left, *b = right;
    int order = LF_ORDER(fabs(log(b->factor)), fabs(log(a->factor)));
    return order ? order : by_number(a, b);
}

/* Moves the first `count` of a list into the arena, and frees the list. */
static lf_oddities finish(oddity_list *list, size_t count, lf_arena *arena)
{
    const lf_oddities all = {lf_arena_alloc(arena, count, sizeof(lf_oddity)), count};
    for (size_t i = 0; i < count; i++)
        all.items[i] = list->items[i];
    lf_sort(all.items, count, sizeof *all.items, oddest_first);
    free(list->items);
    return all;
}

static void add_residuals(const lf_effect *effect, oddity_list *list)
{
    /* With fewer pairs, an odd one would set the usual ratio itself. */
    for (size_t i = 0; effect->count >= 3 && i < effect->count; i++) {
        const double factor = exp(effect->pairs[i].log_ratio) / effect->ratio;
        LF_PUSH(*list, (lf_oddity){effect->pairs[i].cell, factor});
        LF_PUSH(*list, (lf_oddity){effect->pairs[i].base_cell, 1 / factor});
    }
}

lf_oddities lf_find_odd_cells(const lf_effects *effects, lf_arena *arena)
{
    const double odd = 3;
    oddity_list all = {0};
    for (const lf_factor_effects *it = effects->items; it < effects->items + effects->count; it++)
        for (size_t e = 0; e < it->count; e++)
            add_residuals(&it->effects[e], &all);
    LF_SORT(all, by_number);
    size_t kept = 0;
    for (size_t first = 0, end = 0; first < all.count; first = end) {
        while (end < all.count && all.items[end].number == all.items[first].number)
            end++;
        const double factor =
            sqrt(all.items[(first + end - 1) / 2].factor * all.items[(first + end) / 2].factor);
        if (end - first >= 3 && fmax(factor, 1 / factor) > odd)
            all.items[kept++] = (lf_oddity){all.items[first].number, factor};
    }
    return finish(&all, kept, arena);
}

static int shortest_first(const void *left, const void *right)
{
    const lf_oddity *a = left, *b = right;
    return a->factor != b->factor ? LF_ORDER(a->factor, b->factor) : by_number(a, b);
}

/* Sets each repeat of a config against its lower median, since a disturbance makes a run longer.
 * The run at that median is left out. */
static void add_repeats(const lf_catalog *catalog, int32_t config, const double *times,
                        oddity_list *list)
{
    const size_t first = list->count;
    for (int32_t r = 0; r < catalog->configs.run_count[config]; r++) {
        const int32_t run = lf_config_runs(catalog, config)[r];
        if (times[run] > 0)
            LF_PUSH(*list, (lf_oddity){run, times[run]});
    }
    const size_t count = list->count - first;
    if (!count)
        return;
    lf_oddity *repeats = list->items + first;
    lf_sort(repeats, count, sizeof *repeats, shortest_first);
    const double usual = repeats[(count - 1) / 2].factor;
    repeats[(count - 1) / 2] = repeats[count - 1];
    list->count--;
    for (size_t i = 0; i + 1 < count; i++)
        repeats[i].factor /= usual;
}

lf_oddities lf_find_odd_repeats(const lf_catalog *catalog, const lf_sweep *sweep, lf_clock clock,
                                lf_arena *arena)
{
    /* The second is about 3.4 standard deviations, as a multiple of the median deviation. */
    const double least = log(1.1), deviations = 5;
    oddity_list all = {0};
    for (const lf_class *cell = sweep->cells; cell < sweep->cells + sweep->cell_count; cell++)
        for (size_t i = 0; i < cell->count; i++)
            add_repeats(catalog, cell->configs[i], lf_clock_times(&catalog->runs, clock), &all);
    double *sizes = lf_alloc(all.count, sizeof *sizes);
    for (size_t i = 0; i < all.count; i++)
        sizes[i] = fabs(log(all.items[i].factor));
    /* A slow host can disturb half of these, so the noise is judged from the lower quartile. */
    (void)lf_median(sizes, all.count);
    const double limit = all.count ? fmax(least, deviations * 2 * sizes[all.count / 4]) : 0;
    free(sizes);
    size_t kept = 0;
    for (size_t i = 0; i < all.count; i++)
        if (fabs(log(all.items[i].factor)) > limit)
            all.items[kept++] = all.items[i];
    return finish(&all, kept, arena);
}

static lf_span cut(const char *text, size_t length)
{
    return (lf_span){text, strnlen(text, length)};
}

typedef struct {
    lf_interner values;
    LF_VECTOR(lf_gathering) counts; /* by value */
    size_t runs;
} tally;

static void count_runs(const lf_catalog *catalog, int32_t config, const char *const *column,
                       size_t length, tally *it)
{
    for (int32_t r = 0;
         catalog->configs.run_count[config] > 1 && r < catalog->configs.run_count[config]; r++) {
        const lf_span value = cut(column[lf_config_runs(catalog, config)[r]], length);
        const size_t number = (size_t)lf_intern(&it->values, value);
        if (number == it->counts.count)
            LF_PUSH(it->counts, (lf_gathering){.value = value});
        it->counts.items[number].runs++;
        it->runs++;
    }
}

lf_gathering lf_find_gathering(const lf_catalog *catalog, const lf_sweep *sweep,
                               const lf_oddities *repeats, const char *const *column, size_t length)
{
    tally all = {0};
    for (const lf_class *cell = sweep->cells; column && cell < sweep->cells + sweep->cell_count;
         cell++)
        for (size_t i = 0; i < cell->count; i++)
            count_runs(catalog, cell->configs[i], column, length, &all);
    size_t slow = 0;
    for (const lf_oddity *it = repeats->items;
         all.counts.count && it < repeats->items + repeats->count; it++) {
        if (it->factor < 1)
            continue;
        lf_gathering *own =
            &all.counts.items[lf_intern_find(&all.values, cut(column[it->number], length))];
        own->slow++;
        own->factor += log(it->factor);
        slow++;
    }
    lf_gathering best = {0};
    double least_chance = 0.01 / (double)all.counts.count;
    for (size_t i = 0; i < all.counts.count; i++) {
        const lf_gathering *it = &all.counts.items[i];
        const double chance =
            it->slow >= 3 ? lf_binomial_tail(it->slow, slow, (double)it->runs / (double)all.runs)
                          : 1;
        if (chance < least_chance && it->value.size) {
            least_chance = chance;
            best = *it;
            best.factor = exp(it->factor / (double)it->slow);
        }
    }
    free(all.counts.items);
    lf_interner_free(&all.values);
    return best;
}

typedef struct {
    const lf_sweep *sweep;
    lf_interner hashes;
    LF_VECTOR(lf_missing_cell) cells; /* by hash */
} wishes;

/* Wishes for the cell that each set lacks to give the effect a pair. A cohort that has only one of
 * the two levels may be unable to run the other, so it is passed over. */
static void wish_for_pairs(wishes *all, const lf_factor_effects *it, const lf_effect *effect)
{
    const lf_sweep_factor *factor = it->factor;
    const size_t number = (size_t)(factor - all->sweep->factors);
    const lf_sweep_factor *cohort = &all->sweep->cohort;
    uint8_t *sides = lf_zalloc((size_t)cohort->level_count, sizeof *sides);
    for (size_t cell = 0; cell < all->sweep->cell_count; cell++)
        sides[cohort->of_cell[cell]] |= (uint8_t)((factor->of_cell[cell] == effect->level) +
                                                  2 * (factor->of_cell[cell] == factor->base));
    for (const lf_class *set = it->sets.items; set < it->sets.items + it->sets.count; set++) {
        bool has_base = false, has_level = false;
        for (size_t i = 0; i < set->count; i++) {
            has_base |= factor->of_cell[set->configs[i]] == factor->base;
            has_level |= factor->of_cell[set->configs[i]] == effect->level;
        }
        if (has_base == has_level || sides[cohort->of_cell[*set->configs]] != 3)
            continue;
        const lf_missing_cell wish = {*set->configs, factor,
                                      has_base ? effect->level : factor->base, 0};
        const uint64_t hash = all->sweep->hashes[wish.cell] -
                              lf_hash_of_level(number, factor->of_cell[wish.cell]) +
                              lf_hash_of_level(number, wish.level);
        const size_t known =
            (size_t)lf_intern(&all->hashes, (lf_span){(const char *)&hash, sizeof hash});
        if (known == all->cells.count)
            LF_PUSH(all->cells, wish);
        all->cells.items[known].worth += 1 / (double)(1 + effect->count);
    }
    free(sides);
}

static int worthiest_first(const void *left, const void *right)
{
    const lf_missing_cell *a = left, *b = right;
    int order = LF_ORDER(b->worth, a->worth);
    order = order ? order : LF_ORDER(a->cell, b->cell);
    order = order ? order : LF_ORDER(a->factor, b->factor);
    return order ? order : LF_ORDER(a->level, b->level);
}

size_t lf_find_missing_cells(const lf_sweep *sweep, const lf_effects *effects,
                             lf_missing_cell *cells, size_t most)
{
    /* Six pairs can pass the sign test. Few levels are tried, to keep the time linear in the cells.
     */
    enum { ENOUGH_PAIRS = 6, LEVELS_TRIED = 16 };
    wishes all = {.sweep = sweep};
    for (const lf_factor_effects *it = effects->items; it < effects->items + effects->count; it++)
        for (size_t pairs = 0, tried = 0; pairs < ENOUGH_PAIRS; pairs++)
            for (size_t e = 0; e < it->count && tried < LEVELS_TRIED; e++)
                if (it->effects[e].count == pairs && !it->effects[e].skipped &&
                    it->effects[e].outcome != LF_NO_EFFECT &&
                    !lf_same(it->factor->levels[it->effects[e].level], LF_NO_LEVEL)) {
                    wish_for_pairs(&all, it, &it->effects[e]);
                    tried++;
                }
    LF_SORT(all.cells, worthiest_first);
    size_t count = 0;
    for (; count < LF_MIN(most, all.cells.count); count++)
        cells[count] = all.cells.items[count];
    free(all.cells.items);
    lf_interner_free(&all.hashes);
    return count;
}
