/* Why the baseline is what it is, where the question does not name one. */
#include "analyze/findings/unasked_history.h"
#include "query/answer/titles.h"
#include "query/questions/compare/sections.h"
#include "study/baselines.h"
#include "study/copies.h"
#include "study/order.h"

bool lf_keys_of_comparison(const lf_answer *answer, const lf_group *comparison, lf_keys *keys)
{
    *keys = (lf_keys){0};
    return !*comparison->key || lf_parse_keys(answer->query->stored, comparison->key, answer->arena,
                                              keys, answer->error);
}

static bool is_stated_by_job(const lf_answer *answer, const lf_comparison_request *request)
{
    const lf_comparison_request *job = &answer->query->contents->requests->compare;
    return job->baseline && (!request->by || (job->by && lf_same(request->by, job->by)));
}

bool lf_is_baseline_stated(const lf_answer *answer, const lf_comparison_request *request)
{
    return request->baseline || is_stated_by_job(answer, request);
}

const char *lf_as_baseline(const lf_answer *answer, const lf_keys *keys, int32_t config)
{
    return keys->count ? lf_config_values(answer->catalog, keys, config, answer->arena)
                       : answer->config_names[config];
}

/* Whether the baseline was chosen for its name. That is never so within a report of several runs,
 * which has its own reference. */
static bool is_named_so(const lf_answer *answer, const lf_group *group, const lf_keys *keys)
{
    int32_t base = group->configs[group->base];
    return (keys->count || lf_is_report_of_one_config(answer->catalog, base)) &&
           lf_baseline_claim(lf_as_baseline(answer, keys, base));
}

static const char *reason_by_config(const lf_catalog *catalog, const lf_group *group)
{
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    int32_t base = *lf_config_runs(catalog, group->configs[group->base]);
    int32_t other = *lf_config_runs(catalog, group->configs[group->base ? 0 : 1]);
    if (catalog->runs.export[base] == catalog->runs.export[other])
        return base && catalog->runs.export[base - 1] == catalog->runs.export[base]
                   ? "its report takes it as the reference"
                   : "it comes first in its report";
    return dates && !lf_same(dates[base], dates[other]) ? "it was run first"
                                                        : "its path comes first";
}

static const char *reason_by_value(const lf_answer *answer, const lf_groups *groups,
                                   const lf_keys *keys)
{
    const lf_run_order order =
        lf_order_runs(answer->catalog, *keys->keys, *keys->columns, false, answer->arena);
    lf_reading reading = order.ordering.reading;
    /* Check the order against the dates of the runs only if the values stand for time. Other
     * values, such as sizes, may be run in any order. */
    bool is_of_time = lf_reads_dates(reading) || reading == LF_AS_VERSIONS || order.is_by_date ||
                      order.ordering.rival != reading;
    const char *doubt = NULL;
    for (size_t i = 0; is_of_time && !doubt && i < groups->list.count; i++)
        doubt = lf_order_caveat(answer->catalog, &order, groups->list.items[i].configs,
                                groups->list.items[i].count, answer->arena);
    if (doubt)
        lf_result_warn(answer->result, "%s; check the baseline", doubt);
    if (order.is_by_date && !doubt)
        return "it was run first";
    return is_of_time && !order.is_by_date
               ? lf_arena_format(answer->arena, "it is the first of these %s",
                                 lf_reading_name(reading))
               : "it comes first in order";
}

bool lf_explain_baseline(const lf_answer *answer, const lf_groups *groups,
                         const lf_comparison_request *request)
{
    const lf_group *group = groups->list.items;
    lf_keys keys;
    if (!lf_keys_of_comparison(answer, group, &keys))
        return false;
    if (request->baseline)
        return true;
    const char *title = lf_base_title(answer, group);
    if (is_stated_by_job(answer, request)) {
        lf_result_note(answer->result, "The baseline is %s, as the job says.", title);
        return true;
    }
    bool is_named = is_named_so(answer, group, &keys), are_several = false;
    const char *reason = "it is named like one";
    if (!is_named)
        reason = keys.count ? reason_by_value(answer, groups, &keys)
                            : reason_by_config(answer->catalog, group);
    for (size_t i = 1; i < groups->list.count; i++)
        are_several = are_several || !lf_same(lf_base_title(answer, &groups->list.items[i]), title);
    lf_result_note(answer->result, "The baseline%s%s is %s, as %s.%s", are_several ? " of " : "",
                   are_several ? lf_cohort_title(answer, group->configs[group->base],
                                                 lf_varied_along(group->key))
                               : "",
                   title, reason, is_named ? "" : " --baseline names another.");
    lf_groups tracks = {0};
    const char *label =
        lf_find_history(answer->catalog, group, answer->query->config_chosen, &tracks);
    lf_groups_free(&tracks);
    if (label)
        lf_result_note(answer->result,
                       "One %s is a noisy baseline: 'history --over %s' finds the steps that last.",
                       label, label);
    return true;
}

lf_texts lf_list_lone_configs(const lf_answer *answer, const lf_groups *groups)
{
    const lf_catalog *catalog = answer->catalog;
    const lf_cohorts *cohorts =
        lf_cohorts_across(catalog, lf_varied_along(groups->list.items->key));
    size_t *sizes = lf_zalloc(cohorts->count, sizeof *sizes);
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        sizes[cohorts->of_config[config]] +=
            !lf_is_excluded(catalog, config) && lf_original_config(catalog, config) == config;
    for (const lf_group *it = groups->list.items; it < groups->list.items + groups->list.count;
         it++)
        for (size_t i = 0; i < it->count; i++)
            sizes[cohorts->of_config[it->configs[i]]] = 0;
    lf_texts names = {0};
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        if (answer->query->config_chosen[config] && sizes[cohorts->of_config[config]] == 1 &&
            *lf_cohort_in(cohorts, config)->title && lf_original_config(catalog, config) == config)
            LF_PUSH(names, answer->config_names[config]);
    free(sizes);
    return names;
}
