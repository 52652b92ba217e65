/* `effects --of`: where each factor acts. */
#include "query/answer/sources.h"
#include "query/answer/titles.h"
#include "query/fetch/profiles.h"
#include "query/questions/effects/sections.h"

#include <math.h>

enum { MOST_PARTS = 100, PARTS_SHOWN = 8 };

/* The parts that have this much of some config are followed, the largest first. A region was marked
 * because someone cares about it, and it is timed exactly, so a far smaller one counts. */
static double least_pct(const lf_answer *answer)
{
    const double of_sampled_parts = 1, of_regions = 0.01;
    return answer->query->has_only_regions ? of_regions : of_sampled_parts;
}

typedef struct {
    int32_t part;
    double coverage_pct;
} reading;

static int largest_first(const void *left, const void *right)
{
    const reading *a = left, *b = right;
    return a->coverage_pct != b->coverage_pct ? LF_ORDER(b->coverage_pct, a->coverage_pct)
                                              : LF_ORDER(a->part, b->part);
}

/* A part's time. It is NaN where a few samples would decide the ratio, or where at most half of the
 * repeats have the part. */
static double time_of(const lf_profile *profile, size_t row)
{
    const double least_samples = 4, least_s = 1.5 * profile->time_step_s;
    const double time_s = profile->stats.median_s[row];
    const double of_mean_worker_s = time_s * (isnan(profile->activity) ? 1 : profile->activity);
    return of_mean_worker_s >= fmax(least_s, least_samples *
                                                 lf_sample_s(profile, LF_CLOCK_PROFILED, false)) &&
                   !lf_is_sporadic(profile, profile->stats.n[row])
               ? time_s
               : NAN;
}

static bool choose_parts(const lf_app_sweep *it, lf_source source, lf_part_times *parts)
{
    const lf_answer *answer = it->answer;
    const int32_t first = it->app->application;
    const size_t count = (size_t)(it->app->part_end - first);
    reading *largest = lf_zalloc(count, sizeof *largest);
    lf_profile profile = {0};
    bool read = true;
    for (size_t cell = 0; read && cell < it->sweep.cell_count; cell++) {
        read = lf_fetch_parts(answer->query, source, *it->sweep.cells[cell].configs,
                              LF_SCALING_NEEDS, &profile, answer->error);
        for (size_t row = 1; read && row < profile.stats.rows; row++) {
            const int32_t part = profile.stats.part[row];
            if (answer->catalog->parts.kind[part] != LF_PART_UNKNOWN &&
                profile.stats.coverage_pct[row] > largest[part - first].coverage_pct)
                largest[part - first] =
                    (reading){.part = part, .coverage_pct = profile.stats.coverage_pct[row]};
        }
    }
    lf_sort(largest, count, sizeof *largest, largest_first);
    parts->parts = lf_arena_alloc(answer->arena, MOST_PARTS, sizeof *parts->parts);
    for (; parts->count < LF_MIN(count, (size_t)MOST_PARTS) &&
           largest[parts->count].coverage_pct >= least_pct(answer);
         parts->count++)
        parts->parts[parts->count] = largest[parts->count].part;
    lf_profile_release(&profile);
    free(largest);
    return read;
}

/* Fills in a cell. Its activity and each part's times are medians over the cell's configs. */
static bool fetch_cell(const lf_app_sweep *it, lf_source source, size_t cell, lf_part_times *parts)
{
    const lf_class *members = &it->sweep.cells[cell];
    double *times = lf_alloc(parts->count * members->count, sizeof *times);
    double *longest_s = lf_alloc(parts->count * members->count, sizeof *longest_s);
    double *activities = lf_alloc(members->count, sizeof *activities);
    lf_profile profile = {0};
    double sample_s = 0, runs = 0;
    bool read = true;
    for (size_t i = 0; read && i < members->count; i++) {
        read = lf_fetch_parts(it->answer->query, source, members->configs[i],
                              LF_SCALING_NEEDS | LF_BIT(stats, n) | LF_BIT(stats, max_time_s),
                              &profile, it->answer->error);
        activities[i] = profile.activity;
        sample_s = fmax(sample_s, lf_sample_s(&profile, LF_CLOCK_PROFILED, false));
        runs += profile.runs_with_parts;
        parts->partly_listed += lf_is_partly_listed(&profile);
        for (size_t p = 0; read && p < parts->count; p++) {
            const ptrdiff_t row =
                lf_find_part_row(profile.stats.part, profile.stats.rows, parts->parts[p]);
            times[p * members->count + i] = row < 0 ? NAN : time_of(&profile, (size_t)row);
            longest_s[p * members->count + i] =
                row < 0 || !profile.stats.max_time_s ? NAN : profile.stats.max_time_s[row];
        }
    }
    for (size_t p = 0; read && p < parts->count; p++) {
        parts->times[p][cell] = lf_median(times + p * members->count, members->count);
        parts->longest_s[p][cell] = lf_median(longest_s + p * members->count, members->count);
    }
    if (read)
        parts->sampling[cell] = (lf_cell_sampling){lf_median(activities, members->count),
                                                   sample_s / fmax(runs, 1), profile.workers};
    lf_profile_release(&profile);
    free(activities);
    free(longest_s);
    free(times);
    return read;
}

bool lf_fetch_part_times(const lf_app_sweep *it, lf_part_times *parts)
{
    const lf_answer *answer = it->answer;
    const lf_app *app = it->app;
    lf_source source = LF_FROM_NOTHING;
    for (size_t i = 0; i < app->config_count; i++) {
        const lf_source own = lf_source_of(answer->query, app->configs[i]);
        source = LF_MIN(source, own);
    }
    lf_tell_source(answer, source);
    bool read = choose_parts(it, source, parts);
    parts->times = lf_arena_alloc(answer->arena, parts->count, sizeof *parts->times);
    parts->longest_s = lf_arena_alloc(answer->arena, parts->count, sizeof *parts->longest_s);
    for (size_t p = 0; p < parts->count; p++) {
        parts->times[p] = lf_arena_alloc(answer->arena, it->sweep.cell_count, sizeof(double));
        parts->longest_s[p] = lf_arena_alloc(answer->arena, it->sweep.cell_count, sizeof(double));
    }
    parts->sampling = lf_arena_alloc(answer->arena, it->sweep.cell_count, sizeof *parts->sampling);
    for (size_t cell = 0; read && cell < it->sweep.cell_count; cell++)
        read = fetch_cell(it, source, cell, parts);
    return read;
}

static lf_cell_times times_of_part(const lf_part_times *parts, size_t index)
{
    return (lf_cell_times){parts->times[index], parts->longest_s[index], parts->sampling};
}

/* The mean size of the pairs' differences. */
static double seconds_of(const lf_effect *effect, lf_cell_times times)
{
    double sum_s = 0;
    for (size_t i = 0; i < effect->count; i++) {
        const lf_paired_times pair =
            lf_times_of_pair(times, effect->pairs[i].cell, effect->pairs[i].base_cell);
        sum_s += fabs(pair.own_s - pair.base_s);
    }
    return sum_s / (double)effect->count;
}

/* A part that most pairs of a level have on one side only. */
typedef struct {
    int32_t part, with_level, without_level;
    double time_s; /* the mean over those pairs */
    size_t pairs, of_pairs;
} one_sided;

static one_sided find_one_sided(const lf_effect *whole, int32_t base_level, lf_cell_times times)
{
    size_t counts[2] = {0};
    double sums_s[2] = {0};
    for (size_t i = 0; i < whole->count; i++) {
        const lf_paired_times pair =
            lf_times_of_pair(times, whole->pairs[i].cell, whole->pairs[i].base_cell);
        if (isnan(pair.base_s) == isnan(pair.own_s))
            continue;
        counts[isnan(pair.base_s) != 0]++;
        sums_s[isnan(pair.base_s) != 0] += fmax(pair.base_s, pair.own_s);
    }
    const bool is_own = counts[1] > counts[0];
    const int32_t levels[] = {base_level, whole->level};
    return (one_sided){
        .with_level = levels[is_own],
        .without_level = levels[!is_own],
        .time_s = 2 * counts[is_own] > whole->count ? sums_s[is_own] / (double)counts[is_own] : 0,
        .pairs = counts[is_own],
        .of_pairs = whole->count};
}

/* Such a part has no ratio, and so no row, but it may be the very cause. The longest is named. */
static void note_one_sided(const lf_app_sweep *it, const lf_factor_effects *factor,
                           const lf_part_times *parts)
{
    one_sided longest = {0};
    for (size_t p = 0; p < parts->count; p++) {
        for (size_t e = 0; e < factor->count; e++) {
            one_sided found =
                find_one_sided(&factor->effects[e], factor->factor->base, times_of_part(parts, p));
            found.part = parts->parts[p];
            longest = found.time_s > longest.time_s ? found : longest;
        }
    }
    if (longest.time_s > 0)
        lf_section_note(it->answer->result,
                        "%s takes %.3g s with %s, and is absent or too short with %s%s.",
                        lf_part_title(it->answer, longest.part), longest.time_s,
                        lf_level_name(it, factor->factor, longest.with_level),
                        lf_level_name(it, factor->factor, longest.without_level),
                        longest.pairs == longest.of_pairs
                            ? ""
                            : lf_arena_format(it->answer->arena, ", in %zu of %zu pairs",
                                              longest.pairs, longest.of_pairs));
}

void lf_add_part_effects(const lf_app_sweep *it, const lf_factor_effects *factor,
                         const lf_part_times *parts)
{
    /* Among many parts some always stray past the threshold, so a part must pass twice that. */
    const double threshold_pct = 2 * it->threshold_pct;
    const lf_answer *answer = it->answer;
    const int shown[] = {LF_FIELD_PART,        lf_place_field(answer), LF_EFFECTS_LEVEL,
                         LF_EFFECTS_PAIRS,     LF_EFFECTS_RATIO,       LF_EFFECTS_MIN_RATIO,
                         LF_EFFECTS_MAX_RATIO, LF_EFFECTS_OUTCOME,     LF_EFFECTS_DEPENDS_ON,
                         LF_NO_FIELD};
    lf_result *result = answer->result;
    const size_t before = result->rows;
    lf_section_begin(result, shown, "%s: what the choice of %s changes, against %s", it->app->name,
                     factor->factor->key, factor->factor->levels[factor->factor->base]);
    size_t skipped = 0, pairs = 0;
    for (size_t p = 0; p < parts->count; p++) {
        const lf_factor_effects own = lf_find_effects_again(
            &it->sweep, factor, times_of_part(parts, p), threshold_pct, answer->arena);
        for (const lf_effect *effect = own.effects; effect < own.effects + own.count; effect++) {
            skipped += effect->skipped;
            pairs += effect->count;
            if (effect->count && (!lf_result_is_summary(result) || lf_acts(effect) ||
                                  effect->outcome == LF_UNSTEADY))
                lf_add_effect_row(it, parts->parts[p], &own, effect)[LF_EFFECTS_WEIGHT].number =
                    seconds_of(effect, times_of_part(parts, p));
        }
    }
    const bool is_empty = result->rows == before;
    lf_section_end(result, LF_EFFECTS_WEIGHT, PARTS_SHOWN);
    if (is_empty && !pairs)
        lf_section_note(result, "No %s has a pair to judge it by.", lf_part_noun(answer));
    else if (is_empty)
        lf_section_note(result, "No %s with %g%% of a run changes by over %g%%.",
                        lf_part_noun(answer), least_pct(answer), threshold_pct);
    if (result->view.for_people)
        note_one_sided(it, factor, parts);
    if (skipped && result->view.for_people)
        lf_section_note(
            result, "Left out: %s of a %s that is absent from one side of a pair, or too short.",
            lf_counted(answer->arena, skipped, "case"), lf_part_noun(answer));
    if (!is_empty && result->view.for_people && parts->partly_listed)
        lf_section_note(result,
                        "In %s only some of the repeats list %s, so their times may not fit the "
                        "whole run's.",
                        lf_counted(answer->arena, parts->partly_listed, "config"),
                        lf_part_plural(answer));
    if (!is_empty && result->view.for_people && lf_is_layout_key(factor->factor->key))
        lf_section_note(result,
                        "These are times of the mean worker, which fall with more workers even for "
                        "a serial %s. One whose longest thread is known not to gain is `unclear`. "
                        "`explain` shows what the workers wait for.",
                        lf_part_noun(answer));
}
