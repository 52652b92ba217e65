#include "query/rejections.h"

#include "query/where.h"

static void add_run(lf_catalog *catalog, int32_t export)
{
    size_t run = lf_table_add_row(&catalog->runs.table);
    catalog->runs.export[run] = export;
    catalog->runs.config[run] = 0;
}

static lf_pairs labels_of(const lf_catalog *stored, size_t run, lf_arena *arena)
{
    lf_pairs labels = {0};
    lf_pairs_set(&labels, arena, "app", stored->runs.app[run]);
    for (size_t k = 0; k < stored->labels.count; k++)
        if (*stored->labels.values[k][run])
            lf_pairs_set(&labels, arena, stored->labels.keys[k], stored->labels.values[k][run]);
    return labels;
}

/* Fills `catalog` with the first `runs` runs of the store, and then a run for each rejection. */
static bool list_after_runs(lf_contents *contents, size_t runs, lf_catalog *catalog,
                            lf_error *error)
{
    const lf_catalog *stored = &contents->catalog;
    const lf_exports *exports = &stored->exports;
    const char *const *dates = lf_keyed_column(&stored->facts, "date");
    lf_arena *arena = &contents->arena;
    lf_pairs *labels = lf_arena_alloc(arena, runs + exports->rows, sizeof *labels);
    lf_pairs *facts = lf_arena_alloc(arena, runs + exports->rows, sizeof *facts);
    catalog->exports.table = lf_table_view(&exports->table, 0, exports->rows);
    lf_table_add_row(&catalog->configs.table);
    for (size_t run = 0; run < runs; run++) {
        add_run(catalog, stored->runs.export[run]);
        labels[run] = labels_of(stored, run, arena);
        lf_pairs_set(&facts[run], arena, "date", dates ? dates[run] : "");
    }
    for (int32_t row = 0; (size_t)row < exports->rows; row++) {
        lf_labelling labelling;
        if (exports->status[row] != LF_EXPORT_REJECTED)
            continue;
        if (!lf_labelling_parse(exports->labels[row], contents->path, arena, &labelling, error))
            return false;
        labels[catalog->runs.rows] = labelling.all;
        add_run(catalog, row);
    }
    catalog->labels = lf_keyed_of(labels, catalog->runs.rows, arena);
    catalog->facts = lf_keyed_of(facts, catalog->runs.rows, arena);
    return true;
}

bool lf_list_rejections(lf_contents *contents, lf_catalog *catalog, lf_error *error)
{
    return list_after_runs(contents, 0, catalog, error);
}

static bool has_rejections(const lf_exports *exports)
{
    for (size_t row = 0; row < exports->rows; row++)
        if (exports->status[row] == LF_EXPORT_REJECTED)
            return true;
    return false;
}

/* Unchooses the rejections that fail a condition. One that lacks the condition's key stays chosen,
 * as it might have met it. */
static void apply_where_known(const lf_query *query, const char *condition,
                              const lf_rejections *rejections)
{
    const lf_catalog *catalog = &rejections->catalog;
    const char *key = lf_condition_key(condition, &query->contents->arena);
    const char *const *label = lf_keyed_column(&catalog->labels, key);
    bool *meets = lf_alloc(catalog->runs.rows, sizeof *meets);
    memset(meets, true, catalog->runs.rows);
    lf_error cannot_tell;
    if ((label || lf_same(key, "export")) &&
        lf_apply_condition(catalog, condition, meets, &cannot_tell))
        for (size_t run = rejections->first; run < catalog->runs.rows; run++)
            rejections->chosen[run] &= meets[run] || (label && !*label[run]);
    free(meets);
}

bool lf_choose_rejections(const lf_query *query, lf_rejections *rejections, lf_error *error)
{
    *rejections = (lf_rejections){.catalog = lf_catalog_empty()};
    if (!has_rejections(&query->stored->exports))
        return true;
    rejections->first = query->stored->runs.rows;
    if (!list_after_runs(query->contents, rejections->first, &rejections->catalog, error))
        return false;
    size_t runs = rejections->catalog.runs.rows;
    rejections->chosen = lf_arena_alloc(&query->contents->arena, runs, sizeof(bool));
    for (size_t run = 0; run < runs; run++)
        rejections->chosen[run] = run >= rejections->first || query->run_chosen[run];
    for (size_t i = 0; i < query->conditions.count; i++)
        apply_where_known(query, query->conditions.items[i], rejections);
    return true;
}
