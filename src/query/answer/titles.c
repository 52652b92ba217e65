#include "query/answer/titles.h"

#include "analyze/names.h"

const char *lf_title(const lf_answer *answer, const char *app, const char *name)
{
    return !*name || lf_same(app, name) ? app
                                        : lf_arena_format(answer->arena, "%s (%s)", app, name);
}

const char *lf_cohort_title(const lf_answer *answer, int32_t config, lf_conditions varied)
{
    const lf_cohort *cohort = lf_cohort_in(lf_cohorts_across(answer->catalog, varied), config);
    return lf_title(answer, cohort->app, cohort->title);
}

const char *lf_group_title(const lf_answer *answer, const lf_group *group, lf_conditions varied)
{
    const char *name = lf_same(group->name, group->app) ? "" : group->name;
    const char *title =
        lf_cohort_in(lf_cohorts_across(answer->catalog, varied), group->configs[group->base])
            ->title;
    return strstr(name, title) ? name : LF_JOIN(answer->arena, name, *name ? ", " : "", title);
}

const char *lf_side_title(const lf_answer *answer, const char *name, int32_t config, int32_t other)
{
    const int32_t *workers = answer->catalog->configs.workers;
    if (workers[config] == workers[other] || workers[config] < 1 || workers[other] < 1)
        return name;
    return LF_JOIN(answer->arena, name, " (",
                   lf_counted(answer->arena, (size_t)workers[config], "worker"), ")");
}

const char *lf_config_title(const lf_answer *answer, int32_t config)
{
    const lf_catalog *catalog = answer->catalog;
    const int32_t *apps = catalog->config_application;
    /* Look for another config of the app. Search outwards, as an app's configs tend to be
     * neighbours. */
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
    const char *text = lf_name_class(answer->catalog, &keys, base, answer->arena);
    return *text ? text : answer->config_names[base];
}

const char *lf_whole_run(const lf_answer *answer, int32_t config)
{
    lf_clock clock = lf_choose_clock(answer->catalog, &config, 1);
    lf_summary whole = lf_profile_of(answer->catalog, config).whole[clock];
    if (!whole.n)
        return "whole-run time unknown";
    if (whole.n < 2)
        return lf_arena_format(answer->arena, "%s %s", lf_clock_title(clock),
                               lf_seconds(answer->result, whole.median));
    return lf_arena_format(answer->arena, "%s %s (median of %d runs, spread %.2f%%)",
                           lf_clock_title(clock), lf_seconds(answer->result, whole.median), whole.n,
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
