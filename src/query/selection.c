#include "query/selection.h"

#include "analyze/scaling.h"
#include "analyze/verdicts.h"
#include "query/fetch/rows.h"

#include <cjson/cJSON.h>

void lf_selection_free(lf_selection *selection)
{
    lf_groups_free(&selection->groups);
    free(selection->stored.items);
    *selection = (lf_selection){0};
}

size_t lf_app_groups_end(const lf_groups *groups, size_t first)
{
    const lf_group *list = groups->list.items;
    size_t end = first;
    while (end < groups->list.count && lf_same(list[end].app, list[first].app))
        end++;
    return end;
}

lf_row_range lf_config_rows(const int32_t *configs, size_t rows, int32_t config)
{
    size_t first = 0;
    while (first < rows && configs[first] != config)
        first++;
    size_t end = first;
    while (end < rows && configs[end] == config)
        end++;
    return (lf_row_range){first, end};
}

static lf_clock clock_named(const char *name)
{
    return lf_same(name, lf_clock_name(LF_CLOCK_TOTAL)) ? LF_CLOCK_TOTAL : LF_CLOCK_PROFILED;
}

/* Completes a stored group from the `config` of its rows, and for a series their `workers`. */
static void add_stored(const lf_query *query, lf_selection *selection, size_t number,
                       lf_group group, int32_t base, const int32_t *configs, const int32_t *workers,
                       size_t rows)
{
    size_t most = 1;
    for (size_t row = 0; row < rows; row++)
        most += !row || configs[row] != configs[row - 1];
    group.configs = lf_arena_alloc(&selection->groups.arena, most, sizeof(int32_t));
    group.workers = lf_arena_alloc(&selection->groups.arena, most, sizeof(int32_t));
    /* A baseline has no rows of its own. */
    if (!workers)
        group.configs[group.count++] = base;
    for (size_t row = 0; row < rows; row++) {
        if ((row && configs[row] == configs[row - 1]) ||
            (configs[row] != base && !query->config_chosen[configs[row]]))
            continue;
        if (configs[row] == base)
            group.base = group.count;
        group.workers[group.count] = workers ? workers[row] : -1;
        group.configs[group.count++] = configs[row];
    }
    if (group.count < 2)
        return;
    LF_PUSH(selection->groups.list, group);
    if (!query->regrouped)
        LF_PUSH(selection->stored, (int32_t)number);
}

static bool stored_series(lf_query *query, lf_selection *selection, lf_error *error)
{
    lf_series series = LF_EMPTY(series);
    lf_scaling rows = LF_EMPTY(scaling);
    bool read = lf_store_read_all(query->store, &series.table, error);
    for (size_t i = 0; read && i < series.rows; i++) {
        if (!lf_query_app(query, series.app[i]))
            continue;
        read = lf_fetch_matching(query, &rows.table,
                                 LF_BIT(scaling, config) | LF_BIT(scaling, workers), (int32_t)i,
                                 error);
        lf_group group = {.app = series.app[i],
                          .name = series.name[i],
                          .key = series.over[i],
                          .weak = lf_same(series.mode[i], "weak"),
                          .clock = clock_named(series.clock[i])};
        if (read)
            add_stored(query, selection, i, group, series.base_config[i], rows.config, rows.workers,
                       rows.rows);
    }
    lf_table_free(&rows.table);
    lf_table_free(&series.table);
    return read;
}

/* A member of the job's `scaling` or `compare`, or NULL. The caller deletes *job. */
static bool job_setting(lf_query *query, const char *request, const char *name, cJSON **job,
                        const cJSON **member, lf_error *error)
{
    const char *text;
    if (!lf_store_setting(query->store, "job", &text, error))
        return false;
    *job = cJSON_Parse(text);
    *member =
        cJSON_GetObjectItemCaseSensitive(cJSON_GetObjectItemCaseSensitive(*job, request), name);
    return true;
}

/* A campaign that its job calls weak stays weak along any label. */
static bool inherit_mode(lf_query *query, lf_series_request *request, lf_error *error)
{
    cJSON *job;
    const cJSON *mode;
    if (!job_setting(query, "scaling", "mode", &job, &mode, error))
        return false;
    request->weak = cJSON_IsString(mode) && lf_same(mode->valuestring, "weak");
    request->strong = cJSON_IsString(mode) && !request->weak;
    cJSON_Delete(job);
    return true;
}

bool lf_select_series(lf_query *query, const lf_series_request *request, lf_selection *selection,
                      lf_error *error)
{
    if (request->over) {
        lf_series_request completed = *request;
        return lf_query_column(query, request->over, error) &&
               (request->weak || inherit_mode(query, &completed, error)) &&
               lf_find_series(&query->catalog, &completed, query->config_chosen, &selection->groups,
                              error);
    }
    if (!stored_series(query, selection, error))
        return false;
    for (size_t i = 0; request->weak && i < selection->groups.list.count; i++) {
        selection->groups.list.items[i].weak = true;
        selection->stored.count = 0;
    }
    return true;
}

static bool stored_comparisons(lf_query *query, lf_selection *selection, lf_error *error)
{
    lf_comparisons all = LF_EMPTY(comparisons);
    lf_compare rows = LF_EMPTY(compare);
    bool read = lf_store_read_all(query->store, &all.table, error);
    for (size_t i = 0; read && i < all.rows; i++) {
        if (!lf_query_app(query, all.app[i]))
            continue;
        read = lf_fetch_matching(query, &rows.table, LF_BIT(compare, config), (int32_t)i, error);
        lf_group group = {.app = all.app[i],
                          .name = all.name[i],
                          .key = all.by[i],
                          .clock = clock_named(all.clock[i])};
        if (read)
            add_stored(query, selection, i, group, all.base_config[i], rows.config, NULL,
                       rows.rows);
    }
    lf_table_free(&rows.table);
    lf_table_free(&all.table);
    return read;
}

bool lf_stored_threshold(lf_query *query, double *threshold_pct, lf_error *error)
{
    cJSON *job;
    const cJSON *threshold;
    if (!job_setting(query, "compare", "threshold", &job, &threshold, error))
        return false;
    *threshold_pct = cJSON_IsNumber(threshold) ? threshold->valuedouble : LF_DEFAULT_THRESHOLD_PCT;
    cJSON_Delete(job);
    return true;
}

static bool names_a_config(const lf_configs *configs, const char *name)
{
    for (size_t config = 0; config < configs->rows; config++)
        if (lf_same(configs->name[config], name))
            return true;
    return false;
}

/* A config's values of some keys, as --baseline takes them. */
static const char *values_of(lf_query *query, const lf_keys *keys, int32_t config)
{
    const char *text = "";
    for (size_t i = 0; i < keys->count; i++)
        text = lf_arena_format(&query->arena, "%s%s%s", text, i ? "," : "",
                               lf_query_value(query, keys->columns[i], config));
    return text;
}

/* Where the job compared by labels, it supplies the half of a request that is left out. */
static bool complete_request(lf_query *query, lf_comparison_request *request, lf_error *error)
{
    lf_comparisons all = LF_EMPTY(comparisons);
    cJSON *job = NULL;
    const cJSON *baseline = NULL;
    bool read = lf_store_read_all(query->store, &all.table, error) &&
                job_setting(query, "compare", "baseline", &job, &baseline, error);
    const char *by = read && all.rows ? all.by[0] : "";
    if (*by && !request->by && request->baseline &&
        !names_a_config(&query->catalog.configs, request->baseline)) {
        request->by = by;
    } else if (*by && baseline && request->by && !request->baseline && lf_same(request->by, by)) {
        lf_keys keys;
        read = lf_query_keys(query, by, &keys, error);
        request->baseline = read ? values_of(query, &keys, all.base_config[0]) : NULL;
    }
    cJSON_Delete(job);
    lf_table_free(&all.table);
    return read;
}

bool lf_select_comparisons(lf_query *query, const lf_comparison_request *request,
                           lf_selection *selection, lf_error *error)
{
    if (!request->by && !request->baseline)
        return stored_comparisons(query, selection, error);
    lf_comparison_request whole = *request;
    lf_keys keys = {0};
    if (!complete_request(query, &whole, error) ||
        (whole.by && !lf_query_keys(query, whole.by, &keys, error)))
        return false;
    for (size_t i = 0; i < keys.count; i++)
        if (!lf_catalog_column(&query->catalog, keys.keys[i]) &&
            (lf_same(keys.keys[i], "config") || lf_same(keys.keys[i], "export")))
            return LF_MISUSE(error,
                             "--by takes labels and facts. To compare by %s, leave it out and name "
                             "a config with --baseline",
                             keys.keys[i]);
    lf_query_split(query, keys.columns, keys.count);
    return lf_find_comparisons(&query->catalog, &whole, query->config_chosen, &selection->groups,
                               error);
}

void lf_curves_free(lf_curves *curves)
{
    lf_table_free(&curves->rows.table);
    lf_table_free(&curves->fits.table);
    free(curves->points);
    *curves = (lf_curves){0};
}

static bool compute_curves(lf_query *query, lf_curves *curves, lf_error *error)
{
    const lf_group *series = curves->series;
    lf_profile *profiles = lf_zalloc(series->count, sizeof *profiles);
    bool read = true;
    for (size_t i = 0; read && i < series->count; i++)
        read = lf_fetch_profile(query, series->configs[i], LF_SCALING_NEEDS, &profiles[i], error);
    if (read) {
        lf_scale(series, 0, profiles, &curves->rows);
        curves->fit_along = lf_fit(&query->catalog, series, 0, profiles, &curves->fits);
    }
    for (size_t i = 0; i < series->count; i++)
        lf_profile_release(&profiles[i]);
    free(profiles);
    return read;
}

static bool read_curves(lf_query *query, int32_t number, lf_curves *curves, lf_error *error)
{
    return lf_fetch_matching(query, &curves->rows.table, LF_ALL_COLUMNS, number, error) &&
           lf_fetch_matching(query, &curves->fits.table, LF_ALL_COLUMNS, number, error) &&
           lf_store_read_column(query->store, &lf_series_schema, LF_INDEX(series, fit_along),
                                (size_t)number, 1, &curves->fit_along, error);
}

bool lf_fetch_curves(lf_query *query, const lf_selection *selection, size_t index,
                     lf_curves *curves, lf_error *error)
{
    const lf_group *series = &selection->groups.list.items[index];
    lf_curves_free(curves);
    *curves = (lf_curves){.series = series,
                          .rows = LF_EMPTY(scaling),
                          .points = lf_zalloc(series->count, sizeof(lf_row_range)),
                          .fits = LF_EMPTY(fits),
                          .fit_along = ""};
    if (selection->stored.count ? !read_curves(query, selection->stored.items[index], curves, error)
                                : !compute_curves(query, curves, error))
        return false;
    for (size_t i = 0; i < series->count; i++) {
        curves->points[i] =
            lf_config_rows(curves->rows.config, curves->rows.rows, series->configs[i]);
        if (curves->points[i].first == curves->points[i].end)
            return lf_contradiction(query, "scaling", error);
    }
    return true;
}
