#include "query/questions/compare/gate.h"

#include "query/answer/titles.h"

#include <math.h>

enum { FAILURES_SHOWN = 5 };

/* A loop with less cannot fail the gate. */
#define GATE_COVERAGE_PCT 1.0

static void add_failure(const lf_answer *answer, const lf_config_pair *pair, size_t row,
                        lf_lines *failures)
{
    const lf_catalog *catalog = answer->catalog;
    const lf_compare *rows = &pair->rows;
    LF_PUSH(
        *failures,
        lf_arena_format(
            answer->arena, "%s is %.1f%% slower in %s than in %s",
            row ? lf_cause_name(answer, (lf_cause){.name = catalog->parts.name[rows->part[row]],
                                                   .is_function = catalog->of == LF_OF_FUNCTION})
                : pair->comparison->app,
            lf_change_pct(rows->base_time_s[row], rows->time_s[row]),
            catalog->configs.name[pair->test.config], catalog->configs.name[pair->base.config]));
}

void lf_apply_gate(const lf_answer *answer, const lf_config_pair *pair, lf_gate *gate,
                   lf_lines *failures)
{
    const lf_compare *rows = &pair->rows;
    const lf_catalog *catalog = answer->catalog;
    const char *name = catalog->configs.name[pair->test.config];
    size_t before = failures->count;
    double change_pct = pair->change.change_pct;
    /* The margin keeps 10.00 s to 10.50 s from passing 5% by a rounding error. */
    bool over = change_pct > gate->fail_over_pct + 1e-9;
    gate->judged += isnan(change_pct) ? 0 : 1;
    if (isnan(change_pct))
        lf_result_warn(answer->result,
                       "%s: the gate cannot judge %s, as it or its baseline has no whole-run time",
                       pair->comparison->app, name);
    else if (over && pair->change.verdict == LF_SLOWER)
        add_failure(answer, pair, 0, failures);
    else if (over)
        lf_result_warn(answer->result,
                       "%s: %s is %.1f%% slower but passes the gate, as noise can explain that; "
                       "more repeats would tell",
                       pair->comparison->app, name, change_pct);
    for (size_t row = 1; gate->loops && row < rows->rows; row++)
        if (rows->verdict[row] == LF_SLOWER && catalog->parts.kind[rows->part[row]] == LF_PART &&
            lf_pair_coverage(pair, row) >= GATE_COVERAGE_PCT)
            add_failure(answer, pair, row, failures);
    gate->failed += failures->count > before;
}

/* A config that no comparison holds would pass the gate unseen. */
static void warn_of_unjudged(const lf_answer *answer, const lf_groups *groups)
{
    const lf_configs *configs = &answer->catalog->configs;
    bool *held = lf_arena_alloc(answer->arena, configs->rows, sizeof *held);
    for (size_t g = 0; g < groups->list.count; g++)
        for (size_t i = 0; i < groups->list.items[g].count; i++)
            held[groups->list.items[g].configs[i]] = true;
    lf_lines names = {0};
    for (size_t config = 0; config < configs->rows; config++)
        if (answer->query->config_chosen[config] && !held[config])
            LF_PUSH(names, lf_title(answer, configs->app[config], configs->name[config]));
    if (names.count)
        lf_result_warn(answer->result,
                       "the gate does not judge these, which are in no comparison: %s",
                       lf_list(answer->arena, names.items, names.count, 5));
    free(names.items);
}

bool lf_conclude_gate(lf_answer *answer, const lf_groups *groups, size_t pairs, const lf_gate *gate,
                      const lf_lines *failures)
{
    lf_result *result = answer->result;
    warn_of_unjudged(answer, groups);
    if (!gate->judged && !gate->failed)
        return LF_UNANSWERED(
            answer, "the gate has nothing to judge: no config and its baseline both have a "
                    "whole-run time");
    for (size_t i = 0; i < LF_MIN(failures->count, FAILURES_SHOWN); i++)
        lf_result_note(result, "Regression: %s.", failures->items[i]);
    if (failures->count > FAILURES_SHOWN)
        lf_result_note(
            result, "And %s.",
            lf_counted(answer->arena, failures->count - FAILURES_SHOWN, "more regression"));
    if (gate->failed)
        lf_result_note(result, "The %g%% gate failed for %zu of %s.", gate->fail_over_pct,
                       gate->failed, lf_counted(answer->arena, pairs, "config"));
    else
        lf_result_note(result, "The %g%% gate passed for %s.", gate->fail_over_pct,
                       lf_counted(answer->arena, gate->judged, "config"));
    return true;
}
