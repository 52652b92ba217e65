/* What each factor of a sweep does, from matched pairs. A pair is two cells of a set: one at a
 * level, and one at the factor's base level. Medians of pairs are used, and no fit, because a few
 * odd runs or an interaction would bend a fit for every level. docs/methods.md gives the rules. */
#ifndef LF_ANALYZE_EFFECTS_EFFECTS_H
#define LF_ANALYZE_EFFECTS_EFFECTS_H

#include "analyze/profile.h"
#include "study/sweep.h"

typedef struct {
    int32_t cell, base_cell;
    double log_ratio;
} lf_matched_pair;

typedef enum {
    LF_NO_PAIRS,
    LF_NO_EFFECT, /* the typical ratio is within the threshold */
    /* Too many pairs go the other way, or gains and losses cancel out. For a part, also if sampling
     * explains the pairs, or most of them differ only on average (see activity.h). */
    LF_UNSTEADY,
    LF_EFFECT
} lf_outcome;

/* An effect within one level of the factor that it depends on. */
typedef struct {
    const char *level;
    double ratio;
} lf_effect_within;

/* One level against the base level. The ratios are NaN without pairs. */
typedef struct {
    int32_t level;
    lf_matched_pair *pairs; /* the least ratio first */
    size_t count, faster;
    size_t skipped;           /* pairs of which a side has no time */
    size_t only_on_average;   /* counted pairs that differ only on average */
    double sampling_variance; /* of the sum of the pairs' log_ratio */
    double ratio, min_ratio, max_ratio;
    lf_outcome outcome;
    const lf_sweep_factor *depends_on; /* or NULL */
    lf_effect_within *within;
    size_t within_count;
} lf_effect;

typedef struct {
    const lf_sweep_factor *factor;
    lf_classes sets;
    double span;        /* the median over its sets of slowest over fastest; NaN without a set */
    lf_effect *effects; /* for each level but the base, in order */
    size_t count;
} lf_factor_effects;

typedef struct {
    lf_factor_effects *items; /* of the factors that were asked for, the largest span first */
    size_t count;
} lf_effects;

/* What is needed to judge the time of any part in a cell. */
typedef struct {
    /* The factor to the time of the mean worker (see activity.h), or NaN. As in a comparison, it is
     * used only if the cells that are set side by side all have one. */
    double activity;
    double sample_s; /* what one sample of the profiler adds to a part's mean over the runs */
    int32_t workers;
} lf_cell_sampling;

/* The times of the whole run or of one part, by cell. The whole run has only `seconds`. */
typedef struct {
    const double *seconds;   /* NaN where a cell cannot be paired */
    const double *longest_s; /* on the longest thread; NaN if unknown */
    const lf_cell_sampling *sampling;
} lf_cell_times;

/* The times of two cells, as they are set against each other. */
typedef struct {
    double own_s, base_s;
} lf_paired_times;
lf_paired_times lf_times_of_pair(lf_cell_times times, int32_t cell, int32_t base_cell);

/* Each cell's median whole-run time over its runs. */
lf_cell_times lf_times_of_cells(const lf_catalog *catalog, const lf_sweep *sweep, lf_clock clock,
                                lf_arena *arena);

lf_effects lf_find_effects(const lf_sweep *sweep, lf_cell_times times, double threshold_pct,
                           lf_arena *arena);
/* The same for one factor and other times, such as those of a loop. */
lf_factor_effects lf_find_effects_again(const lf_sweep *sweep, const lf_factor_effects *known,
                                        lf_cell_times times, double threshold_pct, lf_arena *arena);

/* Whether a level has an effect, everywhere or at some level of another factor. */
static inline bool lf_acts(const lf_effect *effect)
{
    return effect->outcome == LF_EFFECT || effect->depends_on;
}

/* "faster", "slower", "same" or "unclear"; "" without pairs. */
const char *lf_verdict_of_effect(const lf_effect *effect);
/* The level that acts most; NULL if none does. */
const lf_effect *lf_largest_effect(const lf_factor_effects *factor);

/* The median of some values, which it sorts; NaN for none. */
double lf_median(double *values, size_t count);

#endif
