#include "query/questions/compare/gate.h"

#include "query/answer/caveats.h"
#include "query/answer/gates.h"
#include "query/answer/titles.h"
#include "study/copies.h"

#include <math.h>

static void add_failure(const lf_answer *answer, const lf_config_pair *pair, size_t row,
                        lf_lines *failures)
{
    const lf_catalog *catalog = answer->catalog;
    const lf_compare *rows = &pair->rows;
    LF_PUSH(
        *failures,
        lf_arena_format(
            answer->arena, "%s is %.1f%% slower in %s than in %s%s",
            row ? lf_cause_name(answer, (lf_cause){.name = catalog->parts.name[rows->part[row]],
                                                   .is_function = catalog->of == LF_OF_FUNCTION})
                : pair->comparison->app,
            lf_change_pct(rows->base_time_s[row], rows->time_s[row]),
            answer->config_names[pair->test.config], answer->config_names[pair->base.config],
            lf_caveat_aside(answer, &pair->caveat)));
}

void lf_apply_gate(const lf_answer *answer, const lf_config_pair *pair, lf_gate *gate,
                   lf_lines *failures)
{
    const lf_compare *rows = &pair->rows;
    const lf_catalog *catalog = answer->catalog;
    const char *name = answer->config_names[pair->test.config];
    size_t before = failures->count;
    double change_pct = pair->change.change_pct;
    bool over = lf_is_over(gate, change_pct);
    if (pair->change.verdict == LF_UNLIKE) {
        gate->unjudged++;
        lf_result_note(answer->result, "Not judged: %s against %s; %s.", name,
                       answer->config_names[pair->base.config],
                       lf_caveat_text(answer, &pair->caveat));
        return;
    }
    gate->unlike += pair->caveat.differs != 0;
    gate->differs |= pair->caveat.differs;
    gate->judged += isnan(change_pct) ? 0 : 1;
    if (isnan(change_pct))
        lf_result_warn_of(
            answer->result, "no time", name,
            "%s: the gate cannot judge %s, as it or its baseline has no whole-run time",
            pair->comparison->app, name);
    else if (over && pair->change.verdict == LF_SLOWER)
        add_failure(answer, pair, 0, failures);
    else if (over)
        lf_result_warn_of(answer->result, "noise", name,
                          "%s: %s is %.1f%% slower but passes the gate, as noise can explain that; "
                          "more repeats would tell",
                          pair->comparison->app, name, change_pct);
    for (size_t row = 1; gate->loops && row < rows->rows; row++)
        if (rows->verdict[row] == LF_SLOWER && catalog->parts.kind[rows->part[row]] == LF_PART &&
            lf_pair_coverage(pair, row) >= LF_TELLING_SHARE_PCT)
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
            held[lf_original_config(answer->catalog, groups->list.items[g].configs[i])] = true;
    lf_lines names = {0};
    for (size_t config = 0; config < configs->rows; config++)
        if (answer->query->config_chosen[config] &&
            !held[lf_original_config(answer->catalog, (int32_t)config)])
            LF_PUSH(names, lf_title(answer, configs->app[config], answer->config_names[config]));
    if (names.count)
        lf_result_warn(answer->result,
                       "the gate does not judge these, which are in no comparison: %s",
                       lf_list(answer->arena, names.items, names.count, 5));
    free(names.items);
}

bool lf_conclude_gate(lf_answer *answer, const lf_groups *groups, size_t pairs, const lf_gate *gate,
                      const lf_lines *failures)
{
    warn_of_unjudged(answer, groups);
    if (!gate->judged && !gate->failed && !gate->unjudged)
        return LF_UNANSWERED(
            answer, "the gate has nothing to judge: no config and its baseline both have a "
                    "whole-run time");
    lf_note_gate(answer, gate, pairs, "config", failures);
    return true;
}
