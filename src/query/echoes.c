#include "query/echoes.h"

#include "base/words.h"

#include <math.h>

static bool is_compared(const lf_catalog *stored, size_t run)
{
    return stored->exports.kind[stored->runs.export[run]] == LF_COMPARE;
}

/* Pages round to hundredths. */
static bool took_as_long(const lf_runs *runs, size_t a, size_t b)
{
    const double rounding_s = 0.0101;
    const double *times = isnan(runs->total_time_s[a]) || isnan(runs->total_time_s[b])
                              ? runs->profiled_time_s
                              : runs->total_time_s;
    return fabs(times[a] - times[b]) <= rounding_s;
}

/* Without a date there is the name: ONE View calls a compared run by its directory. */
static bool started_together(const lf_catalog *stored, const char *const *dates, size_t echo,
                             size_t run)
{
    if (dates && *dates[echo] && *dates[run])
        return lf_same(dates[echo], dates[run]);
    lf_span name = lf_span_of(stored->runs.name[echo]);
    (void)lf_take_suffix(&name, "/");
    name = lf_last_component(name);
    lf_span own = lf_export_name(stored->exports.path[stored->runs.export[run]]);
    return own.size == name.size && memcmp(own.data, name.data, own.size) == 0;
}

/* The chosen run that one of a compare report repeats, or -1. */
static ptrdiff_t original_of(const lf_query *query, const lf_keys *keys, size_t echo)
{
    const lf_catalog *stored = query->stored;
    const char *const *dates = lf_keyed_column(&stored->facts, "date");
    for (size_t run = 0; is_compared(stored, echo) && run < stored->runs.rows; run++) {
        bool is_same = query->run_chosen[run] && took_as_long(&stored->runs, echo, run) &&
                       !is_compared(stored, run) &&
                       lf_same(stored->runs.app[echo], stored->runs.app[run]) &&
                       started_together(stored, dates, echo, run);
        for (size_t k = 0; is_same && k < keys->count; k++)
            is_same = !lf_same(keys->keys[k], "name") &&
                      (*keys->columns[k][run] || !*keys->columns[k][echo]);
        if (is_same)
            return (ptrdiff_t)run;
    }
    return -1;
}

const lf_query *lf_query_without_echoes(const lf_query *query, const lf_keys *keys, lf_arena *arena)
{
    bool *chosen = lf_arena_alloc(arena, query->stored->runs.rows, sizeof *chosen), any = false;
    for (size_t run = 0; run < query->stored->runs.rows; run++) {
        chosen[run] = query->run_chosen[run] && original_of(query, keys, run) < 0;
        any |= chosen[run] != query->run_chosen[run];
    }
    return any ? lf_query_of_runs(query, chosen, arena) : query;
}

static bool has_config(const lf_group *group, int32_t config)
{
    for (size_t i = 0; i < group->count; i++)
        if (group->configs[i] == config)
            return true;
    return false;
}

bool lf_echoes_another(const lf_query *query, const lf_groups *comparisons,
                       const lf_group *comparison)
{
    const lf_group *other = comparisons->list.items, *end = other + comparisons->list.count;
    for (size_t i = 0; i < comparison->count; i++) {
        ptrdiff_t run = original_of(
            query, &(lf_keys){0}, (size_t)*lf_config_runs(&query->catalog, comparison->configs[i]));
        if (run < 0)
            return false;
        int32_t config = query->catalog.runs.config[run];
        while (!i && other < end && !has_config(other, config))
            other++;
        if (other == end || other == comparison || !has_config(other, config))
            return false;
    }
    return true;
}
