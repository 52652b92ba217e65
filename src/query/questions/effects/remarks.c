/* The sentences of `effects`. */
#include "analyze/effects/doubts.h"
#include "query/questions/effects/sections.h"

#include <math.h>

enum { NAMED = 5 };

static const char *count_pairs(lf_arena *arena, const lf_effect *effect)
{
    const char *way = effect->ratio < 1 ? "faster" : "slower";
    const size_t agreeing = effect->ratio < 1 ? effect->faster : effect->count - effect->faster;
    if (effect->count == 1)
        return "in the only pair";
    if (agreeing == effect->count)
        return effect->count == 2
                   ? LF_JOIN(arena, way, " in both pairs")
                   : lf_arena_format(arena, "%s in all %zu pairs", way, effect->count);
    return lf_arena_format(arena, "%s in %zu of %zu pairs", way, agreeing, effect->count);
}

const char *lf_level_name(const lf_app_sweep *it, const lf_sweep_factor *factor, int32_t level)
{
    double number;
    const char *name = factor->levels[level];
    return lf_to_number(name, &number) ? LF_JOIN(it->answer->arena, factor->key, "=", name) : name;
}

static const char *describe(const lf_app_sweep *it, const lf_sweep_factor *factor,
                            const lf_effect *effect)
{
    lf_arena *arena = it->answer->arena;
    const lf_measure *measure = &it->answer->query->contents->measure;
    const char *level = lf_level_name(it, factor, effect->level),
               *base = lf_level_name(it, factor, factor->base), *pairs = count_pairs(arena, effect);
    if (measure->name)
        return lf_arena_format(arena, "%s gives %.2f times the %s of %s, %s", level,
                               lf_shown_ratio(it, effect->ratio), measure->name, base, pairs);
    return lf_arena_format(arena,
                           effect->ratio < 1 ? "%s takes %.2f of the time of %s, %s"
                                             : "%s takes %.2f times as long as %s, %s",
                           level, effect->ratio, base, pairs);
}

const char *lf_factor_sentence(const lf_app_sweep *it, const lf_factor_effects *factor)
{
    lf_arena *arena = it->answer->arena;
    const char *key = factor->factor->key,
               *base = lf_level_name(it, factor->factor, factor->factor->base);
    const bool is_plural = lf_ends_with(key, "s");
    const lf_effect *largest = lf_largest_effect(factor);
    lf_outcome outcome = LF_NO_PAIRS;
    size_t skipped = 0;
    double least = 1, most = 1;
    for (const lf_effect *effect = factor->effects; effect < factor->effects + factor->count;
         effect++) {
        outcome = LF_MAX(outcome, effect->outcome);
        skipped += effect->skipped;
        least = fmin(least, effect->min_ratio);
        most = fmax(most, effect->max_ratio);
    }
    if (outcome == LF_NO_PAIRS && skipped)
        return lf_arena_format(arena, "%s cannot be judged: in every pair, a side has no %s.", key,
                               lf_measure_title(it->answer->query, it->clock));
    const double far = 1.25;
    if (!largest && outcome == LF_NO_EFFECT && fmax(most, 1 / least) > far)
        return lf_arena_format(
            arena, "%s typically %s no effect, though single pairs differ by up to %.2f times.",
            key, is_plural ? "have" : "has", fmax(most, 1 / least));
    if (outcome == LF_NO_PAIRS)
        return lf_arena_format(
            arena, "%s cannot be judged: no config differs from one with %s in that alone.", key,
            base);
    if (!largest && outcome == LF_NO_EFFECT)
        return lf_arena_format(
            arena, "%s %s little: the time is typically within %g%% of the time with %s.", key,
            is_plural ? "matter" : "matters", it->threshold_pct, base);
    /* The report explains the span beside its chart. */
    const char *span = it->answer->result->view.for_report
                           ? ""
                           : lf_arena_format(arena, " (span %.2f)", factor->span);
    for (size_t e = 0; !largest; e++)
        if (factor->effects[e].outcome == LF_UNSTEADY)
            return lf_arena_format(arena, "%s may matter%s: %s, too few to rule out chance.", key,
                                   span, describe(it, factor->factor, &factor->effects[e]));
    const char *lead =
        lf_arena_format(arena, "%s %s%s%s", key, is_plural ? "matter" : "matters",
                        factor == it->effects.items && it->effects.count > 1 ? " most" : "", span);
    if (largest->outcome != LF_EFFECT)
        return lf_arena_format(arena, "%s, but what %s does depends on %s.", lead,
                               lf_level_name(it, factor->factor, largest->level),
                               largest->depends_on->key);
    return lf_arena_format(arena, "%s: %s.", lead, describe(it, factor->factor, largest));
}

static void note_dependence(const lf_app_sweep *it, const lf_sweep_factor *factor,
                            const lf_effect *effect)
{
    const lf_answer *answer = it->answer;
    enum { WITHIN_NAMED = 6 };
    const char **items = lf_arena_alloc(answer->arena, effect->within_count, sizeof *items);
    for (size_t i = 0; i < effect->within_count; i++)
        items[i] =
            lf_arena_format(answer->arena, "%.2f at %s",
                            lf_shown_ratio(it, effect->within[i].ratio), effect->within[i].level);
    lf_section_note(answer->result, "The ratio of %s depends on %s: %s.",
                    lf_level_name(it, factor, effect->level), effect->depends_on->key,
                    lf_list(answer->arena, items, effect->within_count, WITHIN_NAMED));
}

/* Another factor, or the cohort, of which the level and the base level have no value in common. */
static const lf_sweep_factor *find_confounder(const lf_sweep *sweep, const lf_sweep_factor *factor,
                                              int32_t level)
{
    for (size_t f = 0; f <= sweep->factor_count; f++) {
        const lf_sweep_factor *other = f ? &sweep->factors[f - 1] : &sweep->cohort;
        uint8_t *sides = lf_zalloc((size_t)other->level_count, sizeof *sides);
        bool is_shared = other == factor;
        for (size_t cell = 0; !is_shared && cell < sweep->cell_count; cell++) {
            uint8_t *seen = &sides[other->of_cell[cell]];
            *seen |= (uint8_t)((factor->of_cell[cell] == level) +
                               2 * (factor->of_cell[cell] == factor->base));
            is_shared |= *seen == 3;
        }
        free(sides);
        if (!is_shared)
            return other;
    }
    return NULL;
}

static void note_unpaired(const lf_app_sweep *it, const lf_sweep_factor *factor,
                          const lf_effect *effect)
{
    const lf_sweep_factor *other = find_confounder(&it->sweep, factor, effect->level);
    const char *level = lf_level_name(it, factor, effect->level),
               *base = lf_level_name(it, factor, factor->base);
    if (other)
        lf_section_note(it->answer->result,
                        "%s and %s always differ in %s too, so the two cannot be told apart.",
                        level, base,
                        other == &it->sweep.cohort ? "their work or machine" : other->key);
    else
        lf_section_note(it->answer->result, "%s and %s never ran with all other factors equal.",
                        level, base);
}

static bool changes_workers(const lf_app_sweep *it, const lf_effect *effect)
{
    const int32_t *workers = it->answer->catalog->configs.workers;
    for (size_t i = 0; i < effect->count; i++) {
        const int32_t own = workers[*it->sweep.cells[effect->pairs[i].cell].configs],
                      base = workers[*it->sweep.cells[effect->pairs[i].base_cell].configs];
        if (own != base && own > 0 && base > 0)
            return true;
    }
    return false;
}

void lf_note_factor(const lf_app_sweep *it, const lf_factor_effects *factor)
{
    const lf_answer *answer = it->answer;
    const lf_sweep_factor *own = factor->factor;
    size_t dependent = 0, unpaired = 0;
    lf_texts with_workers = {0};
    for (const lf_effect *effect = factor->effects; effect < factor->effects + factor->count;
         effect++) {
        if (effect->depends_on && dependent++ < NAMED)
            note_dependence(it, own, effect);
        if (!effect->count && !effect->skipped && unpaired++ < NAMED)
            note_unpaired(it, own, effect);
        if (!lf_is_layout_key(own->key) && changes_workers(it, effect))
            LF_PUSH(with_workers, lf_level_name(it, own, effect->level));
    }
    if (own->is_stated)
        lf_section_note(answer->result,
                        "These are the makers that the reports state, whatever the labels say.");
    if (own->is_joint)
        lf_section_note(answer->result,
                        "These always change together, so they cannot be told apart: %s.",
                        own->key);
    if (with_workers.count)
        lf_section_note(answer->result, "The number of workers changes too with %s.",
                        lf_list(answer->arena, with_workers.items, with_workers.count, NAMED));
    free(with_workers.items);
}

/* A cell as labels, with `changed` at another level unless it is NULL. */
static const char *labels_of(const lf_app_sweep *it, int32_t cell, const lf_sweep_factor *changed,
                             int32_t level)
{
    const lf_sweep *sweep = &it->sweep;
    lf_buffer text = {0};
    for (const lf_sweep_factor *factor = sweep->factors;
         factor < sweep->factors + sweep->factor_count; factor++) {
        const char *value = factor->levels[factor == changed ? level : factor->of_cell[cell]];
        if (!lf_same(value, LF_NO_LEVEL))
            lf_buffer_format(&text, "%s%s=%s%s", text.size ? " " : "", factor->key, value,
                             factor->is_stated ? " (by the report, not the label)" : "");
    }
    const char *cohort = sweep->cohort.levels[sweep->cohort.of_cell[cell]];
    if (sweep->cohort.level_count > 1)
        lf_buffer_format(&text, lf_same(sweep->cohort.key, "cohort") ? " in the %s %s" : " %s=%s",
                         sweep->cohort.key, cohort);
    const char *labels = lf_arena_span(it->answer->arena, lf_buffer_span(&text));
    lf_buffer_free(&text);
    return labels;
}

static void note_odd_cells(const lf_app_sweep *it)
{
    const lf_answer *answer = it->answer;
    const lf_oddities odd = lf_find_odd_cells(&it->effects, answer->arena);
    const size_t shown = LF_MIN(odd.count, lf_result_limit(answer->result, NAMED));
    if (odd.count)
        lf_result_note(answer->result,
                       "%s: %s, far from the time that similar configs suggest:", it->app->name,
                       lf_counted(answer->arena, odd.count, "odd config"));
    for (size_t i = 0; i < shown; i++)
        lf_result_note(answer->result, "- %s: %.2f times what they suggest",
                       labels_of(it, odd.items[i].number, NULL, 0),
                       lf_shown_ratio(it, odd.items[i].factor));
}

static void note_gathering(const lf_app_sweep *it, const lf_oddities *odd, const char *fact,
                           size_t length, const char *noun)
{
    const lf_answer *answer = it->answer;
    const lf_gathering found = lf_find_gathering(answer->catalog, &it->sweep, odd,
                                                 lf_catalog_column(answer->catalog, fact), length);
    if (found.value.size)
        lf_result_note(answer->result,
                       "%s: the slow repeats gather on %s %.*s: %zu of its %zu runs are odd, and "
                       "take %.0f%% longer.",
                       it->app->name, noun, (int)found.value.size, found.value.data, found.slow,
                       found.runs, 100 * (found.factor - 1));
}

static void note_odd_repeats(const lf_app_sweep *it)
{
    const lf_answer *answer = it->answer;
    const lf_catalog *catalog = answer->catalog;
    const lf_oddities odd = lf_find_odd_repeats(catalog, &it->sweep, it->clock, answer->arena);
    if (!odd.count)
        return;
    lf_result_note(answer->result, "%s: %s, far from the other repeats:", it->app->name,
                   lf_counted(answer->arena, odd.count, "odd repeat"));
    for (size_t i = 0; i < LF_MIN(odd.count, lf_result_limit(answer->result, NAMED)); i++) {
        const int32_t run = odd.items[i].number, export = catalog->runs.export[run];
        const bool is_alone = catalog->exports.run_count[export] == 1;
        lf_result_note(answer->result, "- %s%s%s: %+.0f%%", is_alone ? "" : catalog->runs.name[run],
                       is_alone ? "" : " of ", catalog->exports.path[export],
                       100 * (lf_shown_ratio(it, odd.items[i].factor) - 1));
    }
    note_gathering(it, &odd, "host", SIZE_MAX, "the host");
    note_gathering(it, &odd, "date", strlen("YYYY-MM-DD"), "the day");
}

void lf_note_doubts(const lf_app_sweep *it)
{
    enum { RUNS_NAMED = 3 };
    note_odd_cells(it);
    note_odd_repeats(it);
    lf_missing_cell missing[RUNS_NAMED];
    const size_t count = lf_find_missing_cells(&it->sweep, &it->effects, missing, RUNS_NAMED);
    if (count)
        lf_result_note(it->answer->result,
                       "%s: these missing runs would tell you most:", it->app->name);
    for (size_t i = 0; i < count; i++)
        lf_result_note(it->answer->result, "- %s",
                       labels_of(it, missing[i].cell, missing[i].factor, missing[i].level));
}
