#include "query/selection.h"

#include "query/fetch/rows.h"
#include "study/names.h"

void lf_selection_free(lf_selection *selection)
{
    lf_groups_free(&selection->groups);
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

/* The configs of a stored group: the `config` of its rows, and for a series their `workers`. */
typedef struct {
    int32_t base;
    const int32_t *configs, *workers;
    size_t rows;
} stored_rows;

/* Completes a group with the configs that are `chosen`, or all if that is NULL. */
static lf_group with_configs(lf_group group, stored_rows from, const bool *chosen, lf_arena *arena)
{
    size_t most = 1;
    for (size_t row = 0; row < from.rows; row++)
        most += !row || from.configs[row] != from.configs[row - 1];
    group.configs = lf_arena_alloc(arena, most, sizeof(int32_t));
    group.workers = lf_arena_alloc(arena, most, sizeof(int32_t));
    /* In a comparison the baseline has no rows of its own, so add it first. */
    if (!from.workers)
        group.configs[group.count++] = from.base;
    for (size_t row = 0; row < from.rows; row++) {
        int32_t config = from.configs[row];
        if ((row && config == from.configs[row - 1]) ||
            (chosen && config != from.base && !chosen[config]))
            continue;
        if (config == from.base)
            group.base = group.count;
        group.workers[group.count] = from.workers ? from.workers[row] : -1;
        group.configs[group.count++] = config;
    }
    return group;
}

static void add_stored(const lf_query *query, lf_groups *groups, lf_group group, stored_rows from)
{
    lf_group chosen = with_configs(group, from, query->config_chosen, &groups->arena);
    if (chosen.count < 2)
        return;
    if (from.workers && query->narrowed && !query->regrouped) {
        lf_group *whole = lf_arena_alloc(&groups->arena, 1, sizeof *whole);
        *whole = with_configs(group, from, NULL, &groups->arena);
        chosen.whole = whole->count > chosen.count ? whole : NULL;
    }
    LF_PUSH(groups->list, chosen);
}

/* The stored groups that may be of a chosen app. They are in order of app. */
static lf_row_range groups_to_try(const lf_query *query, const char *const *apps, size_t rows)
{
    if (query->app_count != 1)
        return (lf_row_range){0, rows};
    size_t first = 0;
    for (size_t high = rows; first < high;) {
        size_t middle = (first + high) / 2;
        if (lf_natural_order(apps[middle], query->apps->name) < 0)
            first = middle + 1;
        else
            high = middle;
    }
    size_t end = first;
    while (end < rows && !lf_natural_order(apps[end], query->apps->name))
        end++;
    return (lf_row_range){first, end};
}

static bool stored_series(const lf_query *query, lf_selection *selection, lf_error *error)
{
    lf_series *series = &query->contents->series;
    lf_scaling rows = LF_EMPTY(scaling);
    bool read = lf_read_groups(query->contents, &series->table, error);
    lf_row_range range = groups_to_try(query, series->app, series->rows);
    for (size_t i = range.first; read && i < range.end; i++) {
        if (!lf_find_app(query, series->app[i]))
            continue;
        read = lf_fetch_matching(query, &rows.table,
                                 LF_BIT(scaling, config) | LF_BIT(scaling, workers), (int32_t)i,
                                 error);
        lf_group group = {.app = series->app[i],
                          .name = series->name[i],
                          .key = series->over[i],
                          .weak = lf_same(series->mode[i], "weak"),
                          .clock = lf_clock_named(series->clock[i])};
        if (read)
            add_stored(query, &selection->groups, group,
                       (stored_rows){series->base_config[i], rows.config, rows.workers, rows.rows});
    }
    lf_table_free(&rows.table);
    return read;
}

static bool find_series(const lf_query *query, lf_series_request request, lf_selection *selection,
                        lf_error *error)
{
    if (!lf_key_column(query->stored, request.over, &selection->groups.arena, error))
        return false;
    /* A campaign that its job calls weak stays weak along any label. */
    if (!request.weak) {
        const lf_job_requests *job = lf_read_requests(query->contents, error);
        if (!job)
            return false;
        request.weak = job->scaling.weak;
        request.strong = job->scaling.strong;
    }
    return lf_find_series(&query->catalog, &request, query->config_chosen, &selection->groups,
                          error);
}

static bool series_of_job(const lf_query *query, lf_selection *selection, lf_error *error)
{
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    return job && lf_find_series(&query->catalog, &job->scaling, query->config_chosen,
                                 &selection->groups, error);
}

/* Whether the stored series and comparisons still apply. They do not in an older format, which knew
 * no cohorts, or if the question lets more conditions vary than the job did. Nor do they if there
 * are copies, as which copy is in a group depends on which runs are chosen. */
static bool can_use_stored(const lf_query *query)
{
    return lf_store_format(query->contents->store) == LF_FORMAT_VERSION &&
           !query->stored->has_copies &&
           lf_study_across(query->stored) == query->contents->requests->across;
}

bool lf_select_series(const lf_query *query, const lf_series_request *request,
                      lf_selection *selection, lf_error *error)
{
    selection->query = query;
    if (request->over)
        return find_series(query, *request, selection, error);
    if (!(can_use_stored(query) ? stored_series : series_of_job)(query, selection, error))
        return false;
    for (size_t i = 0; request->weak && i < selection->groups.list.count; i++)
        selection->groups.list.items[i].weak = true;
    return true;
}

static bool stored_comparisons(const lf_query *query, lf_selection *selection, lf_error *error)
{
    lf_comparisons *all = &query->contents->comparisons;
    lf_compare rows = LF_EMPTY(compare);
    bool read = lf_read_groups(query->contents, &all->table, error);
    lf_row_range range = groups_to_try(query, all->app, all->rows);
    for (size_t i = range.first; read && i < range.end; i++) {
        if (!lf_find_app(query, all->app[i]))
            continue;
        read = lf_fetch_matching(query, &rows.table, LF_BIT(compare, config), (int32_t)i, error);
        lf_group group = {.app = all->app[i],
                          .name = all->name[i],
                          .key = all->by[i],
                          .clock = lf_clock_named(all->clock[i])};
        if (read)
            add_stored(query, &selection->groups, group,
                       (stored_rows){all->base_config[i], rows.config, NULL, rows.rows});
    }
    lf_table_free(&rows.table);
    return read;
}

/* Whether --baseline names a config rather than a value of the label `by`. A config's whole name
 * wins over such a value, but its short name does not. */
static bool names_a_config(const lf_query *query, const char *name, const char *by, lf_arena *arena)
{
    const lf_catalog *catalog = &query->catalog;
    const char *const *values = lf_catalog_column(catalog, by);
    bool is_value = false;
    for (size_t run = 0; values && run < catalog->runs.rows; run++)
        is_value |= lf_same(values[run], name);
    const bool *called =
        is_value ? NULL : lf_configs_called(catalog, query->config_chosen, name, arena);
    for (size_t config = 0; config < catalog->configs.rows; config++)
        if (called ? called[config] : lf_same(catalog->configs.name[config], name))
            return true;
    return false;
}

static bool comparisons_of_job(const lf_query *query, lf_selection *selection, lf_error *error)
{
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    return job && lf_find_comparisons(&query->catalog, &job->compare, query->config_chosen,
                                      &selection->groups, error);
}

/* If the job compared by labels and the request has only one of --by and --baseline, takes the
 * other from the job. */
static bool complete_request(const lf_query *query, lf_comparison_request *request, lf_arena *arena,
                             lf_error *error)
{
    lf_comparisons *all = &query->contents->comparisons;
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    bool read = job && lf_read_groups(query->contents, &all->table, error);
    const char *by = read && all->rows && *all->by[0] ? all->by[0] : NULL;
    if (by && !request->by && request->baseline &&
        !names_a_config(query, request->baseline, by, arena)) {
        request->by = by;
    } else if (by && job->compare.baseline && request->by && !request->baseline &&
               lf_same(request->by, by)) {
        lf_keys keys;
        read = lf_parse_keys(query->stored, by, arena, &keys, error);
        request->baseline =
            read ? lf_config_values(&query->catalog, &keys, all->base_config[0], arena) : NULL;
    }
    return read;
}

bool lf_select_comparisons(const lf_query *query, const lf_comparison_request *request,
                           lf_arena *arena, lf_selection *selection, lf_error *error)
{
    selection->query = query;
    if (!request->by && !request->baseline)
        return can_use_stored(query) ? stored_comparisons(query, selection, error)
                                     : comparisons_of_job(query, selection, error);
    lf_comparison_request whole = *request;
    lf_keys keys = {0};
    if (!complete_request(query, &whole, arena, error) ||
        (whole.by && !lf_parse_keys(query->stored, whole.by, arena, &keys, error)))
        return false;
    for (size_t i = 0; i < keys.count; i++)
        if (!lf_catalog_column(&query->catalog, keys.keys[i]) &&
            (lf_same(keys.keys[i], "config") || lf_same(keys.keys[i], "export")))
            return LF_MISUSE(error,
                             "--by takes labels and facts. To compare by %s, leave it out and name "
                             "a config with --baseline",
                             keys.keys[i]);
    selection->query = lf_query_split(query, &keys, arena);
    return lf_find_comparisons(&selection->query->catalog, &whole, selection->query->config_chosen,
                               &selection->groups, error);
}
