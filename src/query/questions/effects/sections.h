/* What `effects` is made of: a table for each factor, and the remarks under them. */
#ifndef LF_QUERY_QUESTIONS_EFFECTS_SECTIONS_H
#define LF_QUERY_QUESTIONS_EFFECTS_SECTIONS_H

#include "analyze/effects/effects.h"
#include "query/answer/answer.h"

enum {
    LF_EFFECTS_FACTOR = LF_PART_FIELDS,
    LF_EFFECTS_LEVEL,
    LF_EFFECTS_BASE_LEVEL,
    LF_EFFECTS_PAIRS,
    LF_EFFECTS_RATIO,
    LF_EFFECTS_MIN_RATIO,
    LF_EFFECTS_MAX_RATIO,
    LF_EFFECTS_FASTER,
    LF_EFFECTS_SPAN,
    LF_EFFECTS_DEPENDS_ON,
    LF_EFFECTS_OUTCOME,
    LF_EFFECTS_SKIPPED,
    LF_EFFECTS_WEIGHT,
    LF_EFFECTS_PAIR_TEST, /* this and the next are for the report */
    LF_EFFECTS_PAIR_BASE,
    LF_EFFECTS_FIELDS
};

/* The sweep of one app, and its effects on the whole run. */
typedef struct {
    lf_answer *answer;
    const lf_app *app;
    lf_sweep sweep;
    lf_clock clock;
    double threshold_pct;
    lf_effects effects;
} lf_app_sweep;

/* A ratio of times, or of the values of the metric that stands for them. */
static inline double lf_shown_ratio(const lf_app_sweep *it, double ratio)
{
    return it->answer->query->contents->measure.is_higher_better ? 1 / ratio : ratio;
}

bool lf_add_effects_fields(lf_answer *answer);
lf_cell *lf_add_effect_row(const lf_app_sweep *it, int32_t part, const lf_factor_effects *factor,
                           const lf_effect *effect);

/* Adds a row for each pair of an effect, with its configs and its ratio. */
void lf_add_pair_rows(const lf_app_sweep *it, const lf_sweep_factor *factor,
                      const lf_effect *effect);

/* A level as a sentence names it: a bare number gets its key, as in "workers=8". */
const char *lf_level_name(const lf_app_sweep *it, const lf_sweep_factor *factor, int32_t level);
/* The sentence above a factor's table. */
const char *lf_factor_sentence(const lf_app_sweep *it, const lf_factor_effects *factor);
/* Notes under a factor's table what its effects depend on, and what has no pair. */
void lf_note_factor(const lf_app_sweep *it, const lf_factor_effects *factor);
/* Notes the odd configs and repeats of the app, and the runs that would settle the most. */
void lf_note_doubts(const lf_app_sweep *it);

/* The times of an app's larger parts in each cell. */
typedef struct {
    int32_t *parts;
    double **times, **longest_s; /* by part and cell */
    lf_cell_sampling *sampling;  /* by cell */
    size_t partly_listed;        /* the configs of which only some repeats list such parts */
    size_t count;
} lf_part_times;

bool lf_fetch_part_times(const lf_app_sweep *it, lf_part_times *parts);
/* Adds a section for the effects of a factor on those parts. People get only those where it acts.
 */
void lf_add_part_effects(const lf_app_sweep *it, const lf_factor_effects *factor,
                         const lf_part_times *parts);

#endif
