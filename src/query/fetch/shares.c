#include "query/fetch/shares.h"

#include "query/fetch/rows.h"

#include <math.h>

lf_part_time *lf_find_share(const lf_part_times *shares, const char *name)
{
    for (size_t i = 0; i < shares->count; i++)
        if (lf_same(shares->items[i].name, name))
            return &shares->items[i];
    return NULL;
}

static void add_parts(const lf_modules *parts, lf_part_times *shares)
{
    for (size_t i = 0; i < parts->rows; i++) {
        if (isnan(parts->time_s[i]))
            continue;
        lf_part_time *share = lf_find_share(shares, parts->name[i]);
        if (share)
            share->time_s += lf_printed(parts->time_s[i]);
        else
            LF_PUSH(*shares, (lf_part_time){parts->name[i], lf_printed(parts->time_s[i])});
    }
}

static bool subtract_loops(const lf_query *query, int32_t run, lf_part_times *shares,
                           lf_error *error)
{
    lf_observations rows = LF_EMPTY(observations);
    bool read =
        lf_read_sites(query->contents, LF_BIT(sites, module), error) &&
        lf_fetch_observations(query, run, LF_BIT(observations, site) | LF_BIT(observations, time_s),
                              &rows, error);
    for (size_t i = 0; read && i < rows.rows; i++) {
        lf_part_time *share = lf_find_share(shares, query->contents->sites.module[rows.site[i]]);
        if (share && !isnan(rows.time_s[i]))
            share->time_s -= lf_printed(rows.time_s[i]);
    }
    lf_table_free(&rows.table);
    return read;
}

static int longest_first(const void *left, const void *right)
{
    const lf_part_time *a = left, *b = right;
    return a->time_s != b->time_s ? LF_ORDER(b->time_s, a->time_s) : strcmp(a->name, b->name);
}

bool lf_fetch_shares(const lf_query *query, int32_t config, lf_share_kind kind,
                     lf_part_times *shares, lf_error *error)
{
    /* The two tables have the same columns. */
    lf_modules parts = {.table.schema =
                            kind == LF_CATEGORIES ? &lf_categories_schema : &lf_modules_schema};
    size_t runs = 0;
    bool read = true;
    shares->count = 0;
    for (int32_t i = 0; read && i < query->catalog.configs.run_count[config]; i++) {
        int32_t run = lf_config_runs(&query->catalog, config)[i];
        read = lf_fetch_matching(query, &parts.table, LF_ALL_COLUMNS, run, error);
        if (!read || !parts.rows)
            continue;
        runs++;
        add_parts(&parts, shares);
        read = kind == LF_CATEGORIES || subtract_loops(query, run, shares, error);
    }
    for (size_t i = 0; i < shares->count; i++)
        shares->items[i].time_s = fmax(0, shares->items[i].time_s / (double)runs);
    LF_SORT(*shares, longest_first);
    lf_table_free(&parts.table);
    return read;
}
