#include "aggregate/catalog.h"

#include "parallel/team.h"

/* Fails unless the new store has, for each export of the old one, an export with the same
 * content. */
static bool check_nothing_is_lost(const lf_store_overview *old, const lf_exports *exports,
                                  lf_error *error)
{
    lf_interner hashes = {0};
    size_t *spare = lf_zalloc(exports->rows, sizeof *spare), lost = 0;
    for (size_t row = 0; row < exports->rows; row++)
        if (exports->status[row] == LF_EXPORT_OK)
            spare[lf_intern(&hashes, lf_span_of(exports->hash[row]))]++;
    const char *example = "";
    for (size_t row = 0; row < old->export_count; row++) {
        if (old->exports[row].status != LF_EXPORT_OK)
            continue;
        int32_t number = lf_intern_find(&hashes, lf_span_of(old->exports[row].hash));
        if (number >= 0 && spare[number])
            spare[number]--;
        else if (!lost++)
            example = old->exports[row].path;
    }
    free(spare);
    lf_interner_free(&hashes);
    return !lost || LF_FAIL(error,
                            "%s holds the runs of %zu export%s that the new store would lack, such "
                            "as %s; add to it with --update, or replace it with --force",
                            old->path, lost, lost == 1 ? "" : "s", example);
}

static bool check_outcome(const lf_aggregate_options *options, const lf_plan *plan,
                          const lf_inventory *inventory, lf_error *error)
{
    const lf_configs *configs = &inventory->catalog.configs;
    if (plan->removing.count && !(configs->rows && memchr(configs->excluded, 0, configs->rows)))
        return LF_MISUSE(error, "that would remove every run that counts; delete %s instead",
                         plan->old->path);
    size_t ignored = 0;
    for (size_t i = 0; i < inventory->entries.count; i++)
        ignored += inventory->entries.items[i].is.action == LF_IGNORE;
    if (!inventory->catalog.runs.rows && !inventory->rejected)
        return LF_FAIL(
            error,
            "no ONE View report or Caliper file was found among the inputs (%zu other file%s)",
            ignored, ignored == 1 ? "" : "s");
    if (!inventory->catalog.runs.rows)
        return LF_FAIL(error, "no export could be read, so no store is written");
    if (options->strict && inventory->rejected)
        return LF_FAIL(error, "%zu export%s rejected, so with --strict no store is written",
                       inventory->rejected, inventory->rejected == 1 ? " was" : "s were");
    return !plan->old || options->update ||
           check_nothing_is_lost(plan->old, &inventory->catalog.exports, error);
}

static int by_name(const void *a, const void *b)
{
    return lf_natural_order(*(const char *const *)a, *(const char *const *)b);
}

/* Packs the apps, every row of /runs, and the row that each run that was read has got. */
static void pack_numbering(const lf_inventory *inventory, lf_buffer *message)
{
    const lf_runs *runs = &inventory->catalog.runs;
    lf_interner distinct = {0}, sorted = {0};
    LF_VECTOR(const char *) apps = {0};
    for (size_t run = 0; run < runs->rows; run++)
        if ((size_t)lf_intern(&distinct, lf_span_of(runs->app[run])) == apps.count)
            LF_PUSH(apps, runs->app[run]);
    LF_SORT(apps, by_name);
    size_t counts[] = {apps.count, runs->rows, inventory->catalog.configs.rows};
    LF_PACK(message, counts);
    for (size_t app = 0; app < apps.count; app++)
        lf_pack_text(message, lf_intern_text(&sorted, apps.items[app]));
    for (size_t run = 0; run < runs->rows; run++) {
        lf_numbered_run it = {runs->total_time_s[run],
                              runs->profiled_time_s[run],
                              lf_intern_find(&sorted, lf_span_of(runs->app[run])),
                              runs->config[run],
                              runs->observation_count[run],
                              runs->thread_count[run],
                              inventory->catalog.configs.excluded[runs->config[run]]};
        LF_PACK(message, it);
    }
    lf_buffer_add(message, inventory->rows.items, inventory->rows.count * sizeof(int32_t));
    free(apps.items);
    lf_interner_free(&sorted);
    lf_interner_free(&distinct);
}

static void *unpack_array(lf_span *message, lf_arena *arena, size_t count, size_t size)
{
    void *items = lf_arena_alloc(arena, count, size);
    lf_unpack(message, items, count * size);
    return items;
}

static void unpack_numbering(lf_span message, size_t own_count, lf_numbering *numbering)
{
    lf_arena *arena = &numbering->arena;
    LF_UNPACK(&message, numbering->app_count);
    LF_UNPACK(&message, numbering->run_count);
    LF_UNPACK(&message, numbering->config_count);
    numbering->apps = lf_arena_alloc(arena, numbering->app_count, sizeof *numbering->apps);
    for (size_t app = 0; app < numbering->app_count; app++)
        numbering->apps[app] = lf_arena_text(arena, lf_unpack_text(&message));
    numbering->runs = unpack_array(&message, arena, numbering->run_count, sizeof(lf_numbered_run));

    lf_unpack_bytes(&message, (size_t)lf_team_share_of((int64_t)own_count).first * sizeof(int32_t));
    numbering->own_count = own_count;
    numbering->own_runs = unpack_array(&message, arena, own_count, sizeof(int32_t));
}

bool lf_stage_catalog(const lf_aggregate_options *options, const lf_plan *plan,
                      const lf_rank_runs *rank_runs, lf_inventory **inventory,
                      lf_numbering *numbering, lf_error *error)
{
    lf_buffer entries = {0}, message = {0};
    lf_buffer_add(&entries, rank_runs->entries.data, rank_runs->entries.size);
    lf_team_gather(&entries);
    *inventory = lf_is_root() ? lf_inventory_create(plan, entries) : NULL;
    if (!*inventory)
        lf_buffer_free(&entries);
    if (!lf_team_agree(!*inventory || check_outcome(options, plan, *inventory, error), error))
        return false;
    if (*inventory)
        pack_numbering(*inventory, &message);
    lf_team_broadcast(&message);
    unpack_numbering(lf_buffer_span(&message), rank_runs->same_build.count, numbering);
    lf_buffer_free(&message);
    return true;
}
