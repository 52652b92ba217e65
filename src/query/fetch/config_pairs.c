#include "query/fetch/config_pairs.h"

#include "query/fetch/rows.h"

#include <math.h>

static bool is_sound(const lf_app *app, const lf_compare *rows)
{
    bool sound = app && rows->rows && rows->part[0] == app->application;
    for (size_t row = 0; sound && row < rows->rows; row++)
        sound = rows->part[row] >= app->application && rows->part[row] < app->part_end;
    return sound;
}

bool lf_fetch_config_pairs(const lf_selection *selection, size_t index, double threshold_pct,
                           lf_pair_visitor *visit, void *context, lf_error *error)
{
    const lf_query *query = selection->query;
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    if (!job)
        return false;
    const lf_group *group = &selection->groups.list.items[index];
    const lf_app *app = lf_find_app(query, group->app);
    lf_judging judging = {0, group->clock, threshold_pct, query->catalog.parts.kind, false};
    bool stored =
        selection->stored.count && !query->partition && threshold_pct == job->threshold_pct;
    lf_columns needs = stored ? LF_BIT(stats, coverage_pct) : LF_COMPARE_NEEDS;
    lf_config_pair pair = {.comparison = group};
    lf_compare rows = LF_EMPTY(compare);
    lf_row_range range = {0};
    int32_t base = group->configs[group->base];
    bool done = !stored || lf_fetch_matching(query, &rows.table, LF_ALL_COLUMNS,
                                             selection->stored.items[index], error);
    for (size_t i = 0; done && i < group->count; i++) {
        if (i == group->base)
            continue;
        lf_source source = lf_common_source(query, base, &group->configs[i], 1);
        if (!pair.base.run_count || source != pair.source)
            done = lf_fetch_parts(query, source, base, needs, &pair.base, error);
        pair.source = source;
        pair.caveat =
            lf_find_caveat(&query->catalog, base, group->configs[i], lf_varied_along(group->key));
        judging.is_unlike = lf_is_unlike(pair.caveat.differs);
        pair.threshold_pct = threshold_pct;
        done = done && lf_fetch_parts(query, source, group->configs[i], needs, &pair.test, error);
        if (done && !stored) {
            rows.rows = range.end = 0;
            lf_compare_pair(&judging, &pair.base, &pair.test, &rows);
        }
        range = lf_config_rows(rows.config, rows.rows, range.end, group->configs[i]);
        pair.rows.table = lf_table_view(&rows.table, range.first, range.end - range.first);
        done = done &&
               (is_sound(app, &pair.rows) || lf_contradiction(query->contents, "compare", error));
        if (done)
            pair.change = lf_find_change(&query->catalog.parts, pair.base.config, &pair.rows);
        pair.change.differs = pair.caveat.differs;
        done = done && visit(context, &pair);
    }
    lf_profile_release(&pair.base);
    lf_profile_release(&pair.test);
    lf_table_free(&rows.table);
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
