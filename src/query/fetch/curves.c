#include "query/fetch/curves.h"

void lf_curves_free(lf_curves *curves)
{
    lf_table_free(&curves->rows.table);
    lf_table_free(&curves->fits.table);
    lf_points_free(&curves->points);
    *curves = (lf_curves){0};
}

static bool compute_curves(const lf_query *query, const lf_group *series, bool scales, bool fits,
                           lf_curves *curves, lf_error *error)
{
    lf_profile *profiles = lf_zalloc(series->count, sizeof *profiles);
    bool read = true;
    for (size_t i = 0; read && i < series->count; i++)
        read = lf_fetch_parts(query, curves->source, series->configs[i], LF_SCALING_NEEDS,
                              &profiles[i], error);
    if (read && scales)
        lf_scale(series, 0, profiles, &curves->rows);
    if (read && fits)
        curves->fit_along = lf_fit(&query->catalog, series, 0, profiles, &curves->fits);
    for (size_t i = 0; i < series->count; i++)
        lf_profile_release(&profiles[i]);
    free(profiles);
    return read;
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
    curves->source =
        lf_common_source(query, series->configs[series->base], series->configs, series->count);
    const lf_group *whole = series->weak ? NULL : series->whole;
    if (!compute_curves(query, series, true, !whole, curves, error) ||
        (whole && !compute_curves(query, whole, false, true, curves, error)))
        return false;
    return lf_find_points(series, &curves->rows, 0, &curves->points) ||
           lf_contradiction(query->contents, "scaling", error);
}
