#include "query/answer/titles.h"

#include "analyze/names.h"

const char *lf_title(const lf_answer *answer, const char *app, const char *name)
{
    return !*name || lf_same(app, name) ? app
                                        : lf_arena_format(answer->arena, "%s (%s)", app, name);
}

const char *lf_config_title(const lf_answer *answer, int32_t config)
{
    const lf_catalog *catalog = answer->catalog;
    const int32_t *apps = catalog->config_application;
    /* Outwards, as an app's configs tend to be neighbours. */
    bool alone = true;
    for (size_t at = (size_t)config, step = 1; alone && step < catalog->configs.rows; step++)
        alone = (step > at || apps[at - step] != apps[at]) &&
                (at + step >= catalog->configs.rows || apps[at + step] != apps[at]);
    return lf_title(answer, catalog->configs.app[config],
                    alone ? "" : answer->config_names[config]);
}

const char *lf_base_title(const lf_answer *answer, const lf_group *group)
{
    int32_t base = group->configs[group->base];
    lf_keys keys;
    lf_error ignored;
    if (!*group->key || lf_same(group->key, "workers") ||
        !lf_parse_keys(answer->query->stored, group->key, answer->arena, &keys, &ignored))
        return answer->config_names[base];
    const char *text = "";
    for (size_t i = 0; i < keys.count; i++)
        text = lf_arena_format(answer->arena, "%s%s%s=%s", text, i ? "," : "", keys.keys[i],
                               lf_config_value(answer->catalog, keys.columns[i], base));
    return text;
}

const char *lf_whole_run(const lf_answer *answer, int32_t config)
{
    lf_clock clock = lf_choose_clock(answer->catalog, &config, 1);
    lf_summary whole = lf_profile_of(answer->catalog, config).whole[clock];
    if (!whole.n)
        return "whole-run time unknown";
    if (whole.n < 2)
        return lf_arena_format(answer->arena, "%s %.2f s", lf_clock_title(clock), whole.median);
    return lf_arena_format(answer->arena, "%s %.2f s (median of %d runs, spread %.2f%%)",
                           lf_clock_title(clock), whole.median, whole.n,
                           lf_spread_pct(whole.mean, whole.stddev));
}

const char *lf_part_title(const lf_answer *answer, int32_t part)
{
    const lf_parts *parts = &answer->catalog->parts;
    bool is_loop = answer->catalog->of == LF_OF_LOOP;
    const char *function =
        is_loop ? lf_function_family(answer->arena, answer->catalog->loops.function[part]) : "";
    bool telling = *function && !strstr(parts->name[part], function);
    return lf_arena_format(answer->arena, "%s: %s%s%s", parts->app[part], parts->name[part],
                           telling ? " in " : "", telling ? function : "");
}
