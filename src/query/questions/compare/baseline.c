/* Why the baseline is what it is, where the question does not name one. */
#include "analyze/findings/unasked_history.h"
#include "analyze/groups/order.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/questions/compare/sections.h"

#include <ctype.h>
#include <strings.h>

static bool sounds_like_baseline(const char *name)
{
    static const char *const words[] = {"master", "main", "base", "baseline", "orig", "original"};
    for (size_t size; *name; name += LF_MAX(size, 1)) {
        for (size = 0; isalpha((unsigned char)name[size]);)
            size++;
        /* Not the key of a label. */
        for (size_t i = 0; name[size] != '=' && i < LF_COUNT(words); i++)
            if (size == strlen(words[i]) && !strncasecmp(name, words[i], size))
                return true;
    }
    return false;
}

/* What --baseline would take for a config of the group. */
static const char *as_baseline(const lf_answer *answer, const lf_keys *keys, int32_t config)
{
    return keys->count ? lf_config_values(answer->catalog, keys, config, answer->arena)
                       : answer->config_names[config];
}

static const char *suggestion(const lf_answer *answer, const lf_group *group, const lf_keys *keys)
{
    if (sounds_like_baseline(lf_base_name(as_baseline(answer, keys, group->configs[group->base]))))
        return "";
    for (size_t i = 0; i < group->count; i++) {
        const char *name = as_baseline(answer, keys, group->configs[i]);
        if (sounds_like_baseline(lf_base_name(name)))
            return lf_arena_format(answer->arena, " Did you mean --baseline %s?",
                                   lf_shell_word(answer->arena, name));
    }
    return " --baseline names another.";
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
    /* Other values, such as sizes, are run in any order. */
    bool is_of_time = lf_reads_dates(reading) || reading == LF_AS_VERSIONS || order.is_by_date ||
                      order.ordering.rival != reading;
    const char *doubt = NULL;
    for (size_t i = 0; is_of_time && !doubt && i < groups->list.count; i++)
        doubt = lf_doubt_order(answer->catalog, &order, groups->list.items[i].configs,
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
    const lf_job_requests *job = lf_read_requests(answer->query->contents, answer->error);
    const lf_group *group = groups->list.items;
    lf_keys keys = {0};
    if (!job || (*group->key && !lf_parse_keys(answer->query->stored, group->key, answer->arena,
                                               &keys, answer->error)))
        return false;
    if (request->baseline || answer->findings)
        return true;
    const char *title = lf_base_title(answer, group);
    if (job->compare.baseline &&
        (!request->by || (job->compare.by && lf_same(request->by, job->compare.by)))) {
        lf_result_note(answer->result, "The baseline is %s, as the job says.", title);
        return true;
    }
    bool are_several = false;
    for (size_t i = 1; i < groups->list.count; i++)
        are_several = are_several || !lf_same(lf_base_title(answer, &groups->list.items[i]), title);
    lf_result_note(answer->result, "The baseline%s%s is %s, as %s.%s", are_several ? " of " : "",
                   are_several ? lf_title(answer, group->app, group->name) : "", title,
                   keys.count ? reason_by_value(answer, groups, &keys)
                              : reason_by_config(answer->catalog, group),
                   suggestion(answer, group, &keys));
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
