#include "query/fetch/config_pairs.h"

#include "analyze/activity.h"

#include <math.h>

bool lf_fetch_config_pairs(const lf_selection *selection, size_t index, double threshold_pct,
                           lf_pair_visitor *visit, void *context, lf_error *error)
{
    const lf_query *query = selection->query;
    const lf_group *group = &selection->groups.list.items[index];
    lf_config_pair pair = {.comparison = group, .rows = LF_EMPTY(compare)};
    int32_t base = group->configs[group->base];
    bool done = true;
    for (size_t i = 0; done && i < group->count; i++) {
        if (i == group->base)
            continue;
        lf_source source = lf_common_source(query, base, &group->configs[i], 1);
        if (!pair.base.run_count || source != pair.source)
            done = lf_fetch_parts(query, source, base, LF_COMPARE_NEEDS, &pair.base, error);
        pair.source = source;
        done = done && lf_fetch_parts(query, source, group->configs[i], LF_COMPARE_NEEDS,
                                      &pair.test, error);
        if (!done)
            break;
        pair.rows.rows = 0;
        pair.threshold_pct = threshold_pct;
        pair.doubtful_factor =
            lf_doubtful_factor(query->catalog.parts.kind, &pair.base, &pair.test, threshold_pct);
        pair.caveat = lf_judge_pair(&query->catalog, group, 0, threshold_pct, &pair.base,
                                    &pair.test, &pair.rows);
        pair.change = lf_find_change(&query->catalog.parts, base, &pair.rows);
        pair.change.differs = pair.caveat.differs;
        done = visit(context, &pair);
    }
    lf_profile_release(&pair.base);
    lf_profile_release(&pair.test);
    lf_table_free(&pair.rows.table);
    return done;
}

static double coverage_in(const lf_profile *profile, int32_t part)
{
    ptrdiff_t row = lf_find_part_row(profile->stats.part, profile->stats.rows, part);
    return row < 0 ? NAN : lf_printed(profile->stats.coverage_pct[row]);
}

double lf_pair_coverage(const lf_config_pair *pair, size_t row)
{
    int32_t part = pair->rows.part[row];
    return fmax(coverage_in(&pair->base, part), coverage_in(&pair->test, part));
}
