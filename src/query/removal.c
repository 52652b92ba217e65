#include "query/removal.h"

#include "query/contents.h"
#include "query/where.h"

/* A rejection has no runs, so it is made to look like one: with its given labels and its path. */
static bool list_rejections(lf_contents *contents, lf_catalog *catalog, lf_error *error)
{
    const lf_exports *exports = &contents->catalog.exports;
    lf_arena *arena = &contents->arena;
    lf_pairs *labels = lf_arena_alloc(arena, exports->rows, sizeof *labels);
    catalog->exports.table = lf_table_view(&exports->table, 0, exports->rows);
    lf_table_add_row(&catalog->configs.table);
    for (size_t row = 0; row < exports->rows; row++) {
        lf_labelling labelling;
        if (exports->status[row] != LF_EXPORT_REJECTED)
            continue;
        if (!lf_labelling_parse(exports->labels[row], contents->path, arena, &labelling, error))
            return false;
        size_t run = lf_table_add_row(&catalog->runs.table);
        catalog->runs.export[run] = (int32_t)row;
        catalog->runs.config[run] = 0;
        labels[run] = labelling.all;
    }
    catalog->labels = lf_keyed_of(labels, catalog->runs.rows, arena);
    return true;
}

static bool choose(const lf_catalog *catalog, const char *const *conditions, size_t count,
                   bool *exports, lf_error *error)
{
    const lf_runs *runs = &catalog->runs;
    bool *chosen = lf_alloc(runs->rows, sizeof *chosen), ok = true;
    memset(chosen, true, runs->rows);
    for (size_t i = 0; ok && i < count && runs->rows; i++)
        ok = lf_apply_condition(catalog, conditions[i], chosen, error);
    for (size_t run = 0; ok && run < runs->rows; run++)
        exports[runs->export[run]] |= chosen[run];
    for (size_t run = 0; ok && run < runs->rows; run++) {
        const char *path = catalog->exports.path[runs->export[run]];
        if (exports[runs->export[run]] && !chosen[run])
            ok = LF_MISUSE(error,
                           "--where chooses some runs of %s but not its run %s, and an export can "
                           "only be removed whole: --where export=%s does that",
                           path, runs->name[run], path);
    }
    free(chosen);
    return ok;
}

bool lf_choose_exports(const char *store, const char *const *conditions, size_t condition_count,
                       bool rejected, bool *exports, size_t export_count, lf_error *error)
{
    lf_contents contents;
    lf_catalog rejections = lf_catalog_empty();
    bool ok = lf_contents_open(&contents, store, 0, error) &&
              (contents.catalog.exports.rows == export_count ||
               LF_FAIL(error, "%s was replaced while it was being read", store)) &&
              (!rejected || list_rejections(&contents, &rejections, error)) &&
              choose(rejected ? &rejections : &contents.catalog, conditions, condition_count,
                     exports, error);
    lf_catalog_free(&rejections);
    lf_contents_close(&contents);
    return ok;
}
