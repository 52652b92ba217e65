#include "query/fetch/curves.h"

#include "query/fetch/rows.h"

void lf_curves_free(lf_curves *curves)
{
    lf_table_free(&curves->rows.table);
    lf_table_free(&curves->fits.table);
    lf_points_free(&curves->points);
    *curves = (lf_curves){0};
}

static bool compute_curves(const lf_query *query, lf_curves *curves, lf_error *error)
{
    const lf_group *series = curves->series;
    lf_profile *profiles = lf_zalloc(series->count, sizeof *profiles);
    bool read = true;
    curves->source =
        lf_common_source(query, series->configs[series->base], series->configs, series->count);
    for (size_t i = 0; read && i < series->count; i++)
        read = lf_fetch_parts(query, curves->source, series->configs[i], LF_SCALING_NEEDS,
                              &profiles[i], error);
    if (read) {
        lf_scale(series, 0, profiles, &curves->rows);
        curves->fit_along = lf_fit(&query->catalog, series, 0, profiles, &curves->fits);
    }
    for (size_t i = 0; i < series->count; i++)
        lf_profile_release(&profiles[i]);
    free(profiles);
    return read;
}

static bool read_curves(const lf_query *query, int32_t number, lf_curves *curves, lf_error *error)
{
    return lf_fetch_matching(query, &curves->rows.table, LF_ALL_COLUMNS, number, error) &&
           lf_fetch_matching(query, &curves->fits.table, LF_ALL_COLUMNS, number, error) &&
           lf_store_read_column(query->contents->store, &lf_series_schema,
                                LF_INDEX(series, fit_along), (size_t)number, 1, &curves->fit_along,
                                error);
}

bool lf_fetch_curves(const lf_selection *selection, size_t index, lf_curves *curves,
                     lf_error *error)
{
    const lf_query *query = selection->query;
    const lf_group *series = &selection->groups.list.items[index];
    lf_curves_free(curves);
    *curves = (lf_curves){.series = series,
                          .rows = LF_EMPTY(scaling),

                          .fits = LF_EMPTY(fits),
                          .fit_along = ""};
    if (selection->stored.count && !query->partition
            ? !read_curves(query, selection->stored.items[index], curves, error)
            : !compute_curves(query, curves, error))
        return false;
    return lf_find_points(series, &curves->rows, 0, &curves->points) ||
           lf_contradiction(query->contents, "scaling", error);
}
