#include "query/removal.h"

#include "query/rejections.h"
#include "query/where.h"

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
              (!rejected || lf_list_rejections(&contents, &rejections, error)) &&
              choose(rejected ? &rejections : &contents.catalog, conditions, condition_count,
                     exports, error);
    lf_catalog_free(&rejections);
    lf_contents_close(&contents);
    return ok;
}
