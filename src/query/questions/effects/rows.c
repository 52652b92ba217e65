/* The fields of `effects`, and its rows. */
#include "query/questions/effects/sections.h"

#include <math.h>

static const lf_field fields[LF_EFFECTS_FIELDS] = {
    [LF_EFFECTS_FACTOR] = {.name = "factor"},
    [LF_EFFECTS_LEVEL] = {.name = "level", .style = LF_STYLE_NAME},
    [LF_EFFECTS_BASE_LEVEL] = {"base_level", "against", LF_STYLE_NAME, .spare = 2},
    [LF_EFFECTS_PAIRS] = {.name = "pairs", .style = LF_STYLE_COUNT},
    [LF_EFFECTS_RATIO] = {.name = "ratio", .style = LF_STYLE_HUNDREDTHS},
    [LF_EFFECTS_MIN_RATIO] = {.name = "min_ratio",
                              .heading = "least",
                              .style = LF_STYLE_HUNDREDTHS},
    [LF_EFFECTS_MAX_RATIO] = {.name = "max_ratio", .heading = "most", .style = LF_STYLE_HUNDREDTHS},
    [LF_EFFECTS_FASTER] = {.name = "faster", .style = LF_STYLE_COUNT, .spare = 1},
    [LF_EFFECTS_SPAN] = {.name = "span", .style = LF_STYLE_HUNDREDTHS},
    [LF_EFFECTS_DEPENDS_ON] = {.name = "depends_on", .heading = "depends on"},
    [LF_EFFECTS_OUTCOME] = {.name = "verdict", .style = LF_STYLE_VERDICT},
    [LF_EFFECTS_SKIPPED] = {.name = "skipped", .style = LF_STYLE_COUNT},
    [LF_EFFECTS_WEIGHT] = {.style = LF_STYLE_HUNDREDTHS, .report_name = "weight"},
    [LF_EFFECTS_PAIR_TEST] = {.report_name = "config"},
    [LF_EFFECTS_PAIR_BASE] = {.report_name = "base_config"}};

bool lf_add_effects_fields(lf_answer *answer)
{
    return lf_answer_add_part_fields(answer, fields, LF_EFFECTS_FIELDS);
}

lf_cell *lf_add_effect_row(const lf_app_sweep *it, int32_t part, const lf_factor_effects *factor,
                           const lf_effect *effect)
{
    lf_cell *row = lf_add_part_row(it->answer, *it->app->configs, part);
    row[LF_EFFECTS_FACTOR].text = factor->factor->key;
    row[LF_EFFECTS_LEVEL].text = factor->factor->levels[effect->level];
    row[LF_EFFECTS_BASE_LEVEL].text = factor->factor->levels[factor->factor->base];
    row[LF_EFFECTS_PAIRS].number = (double)effect->count;
    const double ends[] = {lf_shown_ratio(it, effect->min_ratio),
                           lf_shown_ratio(it, effect->max_ratio)};
    row[LF_EFFECTS_RATIO].number = lf_shown_ratio(it, effect->ratio);
    row[LF_EFFECTS_MIN_RATIO].number = fmin(ends[0], ends[1]);
    row[LF_EFFECTS_MAX_RATIO].number = fmax(ends[0], ends[1]);
    row[LF_EFFECTS_FASTER].number = (double)effect->faster;
    row[LF_EFFECTS_SPAN].number = factor->span;
    row[LF_EFFECTS_DEPENDS_ON].text = effect->depends_on ? effect->depends_on->key : "";
    row[LF_EFFECTS_OUTCOME].text = lf_verdict_of_effect(effect);
    row[LF_EFFECTS_SKIPPED].number = (double)effect->skipped;
    row[LF_EFFECTS_WEIGHT].number = fabs(log(effect->ratio));
    return row;
}

void lf_add_pair_rows(const lf_app_sweep *it, const lf_sweep_factor *factor,
                      const lf_effect *effect)
{
    const char *const *names = it->answer->config_keys;
    for (const lf_matched_pair *pair = effect->pairs; pair < effect->pairs + effect->count;
         pair++) {
        lf_cell *row = lf_section_add_row(it->answer->result);
        row[LF_EFFECTS_FACTOR].text = factor->key;
        row[LF_EFFECTS_LEVEL].text = factor->levels[effect->level];
        row[LF_EFFECTS_RATIO].number = lf_shown_ratio(it, exp(pair->log_ratio));
        row[LF_EFFECTS_PAIR_TEST].text = names[*it->sweep.cells[pair->cell].configs];
        row[LF_EFFECTS_PAIR_BASE].text = names[*it->sweep.cells[pair->base_cell].configs];
    }
}
