#include "aggregate/group.h"

#include "base/log.h"
#include "parallel/team.h"
#include "study/caveats.h"

static void print_warnings(const lf_groups *groups)
{
    for (size_t i = 0; i < groups->warnings.count; i++)
        lf_log_warning("%s", groups->warnings.items[i]);
}

static void say_why_there_are_none(const lf_job_requests *requests, const lf_numbering *numbering,
                                   const lf_grouping *grouping)
{
    const char *over = requests->scaling.over, *by = requests->compare.by;
    if (over && !grouping->series.list.count)
        lf_log_warning("there is no series: no two configs differ only in %s", over);
    if (grouping->comparisons.list.count)
        return;
    if (numbering->app_count > 1 && (by || !grouping->series.list.count))
        lf_log_warning(
            "nothing can be compared, as loops match only within an app; if %s and %s are "
            "one program, say so with --label app=NAME",
            numbering->apps[0], numbering->apps[1]);
    else if (by)
        lf_log_warning("nothing can be compared: no two configs differ only in %s", by);
}

static void warn_of_unlike_repeats(lf_catalog *catalog)
{
    int32_t first = -1;
    size_t count = 0;
    lf_conditions differs = 0;
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++) {
        lf_conditions own =
            lf_is_excluded(catalog, config) ? 0 : lf_find_unlike_repeats(catalog, config).differs;
        if (own && !count++)
            first = config;
        differs |= own;
    }
    if (count)
        lf_log_warning(
            "%s: the repeats of %s%s differ in %s; if that matters, give them a label that tells "
            "them apart",
            catalog->configs.app[first], catalog->configs.name[first],
            count > 1 ? lf_arena_format(&catalog->arena, ", and of %zu more configs,", count - 1)
                      : "",
            lf_name_conditions(&catalog->arena, differs));
}

static bool find_groups(const lf_job_requests *requests, const lf_numbering *numbering,
                        lf_grouping *grouping, lf_error *error)
{
    lf_catalog *catalog = &grouping->catalog;
    if (!lf_catalog_index(catalog))
        return LF_FAIL(error, "internal error: runs and configs contradict each other");
    lf_start_study(catalog, requests->across, &catalog->arena);
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        catalog->configs.cohort[config] = lf_cohort_in(lf_cohorts_of(catalog), config)->name;
    if (!lf_find_series(catalog, &requests->scaling, NULL, &grouping->series, error) ||
        !lf_find_comparisons(catalog, &requests->compare, NULL, &grouping->comparisons, error))
        return false;
    warn_of_unlike_repeats(catalog);
    print_warnings(&grouping->series);
    print_warnings(&grouping->comparisons);
    say_why_there_are_none(requests, numbering, grouping);
    return true;
}

bool lf_stage_group(const lf_job_requests *requests, const lf_inventory *inventory,
                    const lf_numbering *numbering, const lf_matching *matching,
                    lf_grouping **grouping, lf_error *error)
{
    *grouping = NULL;
    if (!inventory)
        return lf_team_agree(true, error);
    *grouping = lf_zalloc(1, sizeof **grouping);
    (*grouping)->catalog = inventory->catalog;
    (*grouping)->catalog.loops = matching->loops;
    (*grouping)->catalog.arena = (lf_arena){0};
    return lf_team_agree(find_groups(requests, numbering, *grouping, error), error);
}

void lf_grouping_destroy(lf_grouping *grouping)
{
    if (!grouping)
        return;
    lf_groups_free(&grouping->series);
    lf_groups_free(&grouping->comparisons);
    lf_arena_free(&grouping->catalog.arena);
    free(grouping);
}
