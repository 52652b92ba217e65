/* Step 3: root lists the exports and runs, drops duplicates, and tells every rank the result. */
#include "aggregate/roll.h"

#include "base/log.h"

enum { REJECTIONS_SHOWN = 20 };

typedef struct {
    lf_pipeline *pipeline;
    LF_VECTOR(lf_run_entry) entries; /* by row of /runs */
    LF_VECTOR(int32_t) numbers;      /* by run read, on any rank: its row, or -1 */
    lf_interner identities;          /* content and labels */
    LF_VECTOR(const char *) originals;
    lf_buffer key;
    lf_interner contents;
    LF_VECTOR(lf_export_entry) first_with_content;
    bool has_warned;
} listing;

static void add_parts(lf_categories *table, size_t run, lf_parts parts)
{
    lf_table_reserve(&table->table, table->rows + parts.count, LF_ALL_COLUMNS);
    for (size_t i = 0; i < parts.count; i++, table->rows++) {
        table->run[table->rows] = (int32_t)run;
        table->name[table->rows] = parts.items[i].name;
        table->time_s[table->rows] = parts.items[i].time_s;
        table->coverage_pct[table->rows] = parts.items[i].coverage_pct;
    }
}

static int32_t add_run(listing *state, size_t export, const lf_run_entry *entry)
{
    lf_runs *runs = &state->pipeline->catalog.runs;
    lf_table_reserve(&runs->table, runs->rows + 1, LF_ALL_COLUMNS);
    size_t run = runs->rows++;
    runs->name[run] = entry->name;
    runs->export[run] = (int32_t) export;
    runs->app[run] = lf_pairs_get(entry->labels, "app");
    runs->workers[run] = entry->is.workers;
    runs->total_time_s[run] = entry->is.total_time_s;
    runs->profiled_time_s[run] = entry->is.profiled_time_s;
    runs->profiled_error_s[run] = entry->is.profiled_error_s;
    runs->listed_coverage_pct[run] = entry->is.listed_coverage_pct;
    runs->first_observation[run] =
        run ? runs->first_observation[run - 1] + runs->observation_count[run - 1] : 0;
    runs->observation_count[run] = entry->is.observation_count;
    runs->stated_app[run] = entry->stated_app;
    runs->stated_processes[run] = entry->is.processes;
    runs->stated_threads[run] = entry->is.threads;
    runs->observed_threads[run] = entry->is.observed_threads;
    add_parts(&state->pipeline->categories, run, entry->categories);
    add_parts(&state->pipeline->modules, run, entry->modules);
    LF_PUSH(state->entries, *entry);
    return (int32_t)run;
}

/* The path of the first export with this content and these labels, unless this is the first. */
static const char *find_original(listing *state, const lf_export_entry *entry)
{
    state->key.size = 0;
    lf_pack_text(&state->key, entry->hash);
    lf_pack_text(&state->key, entry->labels);
    size_t number = (size_t)lf_intern(&state->identities, lf_buffer_span(&state->key));
    if (number < state->originals.count)
        return state->originals.items[number];
    LF_PUSH(state->originals, entry->path);
    return NULL;
}

/* A report that has moved and has other labels is a new export, and its run then counts twice. */
static void warn_if_moved(listing *state, const lf_export_entry *entry)
{
    size_t number = (size_t)lf_intern(&state->contents, lf_span_of(entry->hash));
    if (number == state->first_with_content.count)
        LF_PUSH(state->first_with_content, *entry);
    const lf_export_entry *first = &state->first_with_content.items[number];
    const lf_export_entry *kept = first->is.origin == LF_KEPT ? first : entry;
    const lf_export_entry *new = kept == first ? entry : first;
    if (state->has_warned || kept->is.origin != LF_KEPT || new->is.origin != LF_PARSED)
        return;
    state->has_warned = true;
    lf_log_warning("%s has the content of %s, which the store keeps with other labels; both count",
                   new->path, kept->path);
}

static void add_export(listing *state, const lf_export_entry *entry, lf_span *roll)
{
    lf_pipeline *pipeline = state->pipeline;
    lf_exports *exports = &pipeline->catalog.exports;
    const char *original = entry->is.run_count ? find_original(state, entry) : NULL;
    lf_table_reserve(&exports->table, exports->rows + 1, LF_ALL_COLUMNS);
    size_t row = exports->rows++;
    exports->path[row] = entry->path;
    exports->kind[row] = (int8_t)entry->is.kind;
    exports->status[row] = LF_EXPORT_OK;
    exports->message[row] = entry->message;
    exports->hash[row] = entry->hash;
    exports->labels[row] = entry->labels;
    exports->run_count[row] = original ? 0 : entry->is.run_count;
    exports->reference_run[row] = entry->is.reference_run;
    exports->weak[row] = (int8_t)entry->is.weak;
    if (original) {
        exports->status[row] = LF_EXPORT_DUPLICATE;
        exports->message[row] = lf_arena_format(&pipeline->arena, "the same as %s", original);
        pipeline->duplicates++;
    } else if (entry->is.run_count) {
        pipeline->origins[entry->is.origin]++;
        if (pipeline->options->update)
            warn_if_moved(state, entry);
    } else {
        exports->status[row] = LF_EXPORT_REJECTED;
        /* A rejection that an earlier job met stays on record, but is not this job's fault. */
        if (entry->is.origin == LF_PARSED && ++pipeline->rejected <= REJECTIONS_SHOWN)
            lf_log_note("loopfold: rejected: %s", entry->message);
    }
    for (int32_t i = 0; i < entry->is.run_count; i++) {
        lf_run_entry run = lf_run_entry_unpack(roll, &pipeline->arena);
        LF_PUSH(state->numbers, original ? -1 : add_run(state, row, &run));
    }
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static int by_name(const void *a, const void *b)
{
    return lf_natural_order(*(const char *const *)a, *(const char *const *)b);
}

static lf_pairs pairs_of(const lf_run_entry *entry, bool facts)
{
    return facts ? entry->facts : entry->labels;
}

static lf_keyed tabulate(const listing *state, bool facts, lf_arena *arena)
{
    size_t rows = state->entries.count;
    lf_interner keys = {0};
    for (size_t run = 0; run < rows; run++) {
        lf_pairs pairs = pairs_of(&state->entries.items[run], facts);
        for (size_t i = 0; i < pairs.count; i++)
            if (*pairs.items[i].value)
                lf_intern_text(&keys, pairs.items[i].key);
    }
    lf_keyed keyed = {keys.keys.count, lf_arena_alloc(arena, keys.keys.count, sizeof(char *)),
                      lf_arena_alloc(arena, keys.keys.count, sizeof(char **))};
    for (size_t k = 0; k < keyed.count; k++)
        keyed.keys[k] = lf_arena_span(arena, keys.keys.items[k]);
    lf_sort(keyed.keys, keyed.count, sizeof *keyed.keys, by_bytes);
    for (size_t k = 0; k < keyed.count; k++) {
        keyed.values[k] = lf_arena_alloc(arena, rows, sizeof(char *));
        for (size_t run = 0; run < rows; run++) {
            const char *value =
                lf_pairs_get(pairs_of(&state->entries.items[run], facts), keyed.keys[k]);
            keyed.values[k][run] = value ? value : "";
        }
    }
    lf_interner_free(&keys);
    return keyed;
}

/* Whether the new store has, for each export of the old, one with the same content. */
static bool check_nothing_is_lost(const lf_pipeline *pipeline, lf_error *error)
{
    const lf_exports *exports = &pipeline->catalog.exports;
    const lf_shelved *old = &pipeline->shelf.stores.items[0];
    lf_interner hashes = {0};
    size_t *spare = lf_zalloc(exports->rows, sizeof *spare), lost = 0;
    for (size_t row = 0; row < exports->rows; row++)
        if (exports->status[row] == LF_EXPORT_OK)
            spare[lf_intern(&hashes, lf_span_of(exports->hash[row]))]++;
    const char *example = "";
    for (size_t row = 0; row < old->export_count; row++) {
        if (old->exports[row].holder < 0 || old->exports[row].is_duplicate)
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

static bool check_outcome(const lf_pipeline *pipeline, lf_error *error)
{
    const lf_aggregate_options *options = pipeline->options;
    if (pipeline->rejected > REJECTIONS_SHOWN)
        lf_log_note("loopfold: rejected: %zu more; 'loopfold info --rejected' lists all",
                    pipeline->rejected - REJECTIONS_SHOWN);
    if (!pipeline->catalog.runs.rows && !pipeline->rejected)
        return LF_FAIL(error, "no ONE View report was found among the inputs (%zu other files)",
                       pipeline->origins[LF_IGNORED]);
    if (!pipeline->catalog.runs.rows)
        return LF_FAIL(error, "no export could be read, so no store is written");
    if (options->strict && pipeline->rejected)
        return LF_FAIL(error, "%zu export%s rejected, so with --strict no store is written",
                       pipeline->rejected, pipeline->rejected == 1 ? " was" : "s were");
    return !pipeline->output.replaces || options->update || options->force ||
           check_nothing_is_lost(pipeline, error);
}

/* The apps, every run, and the row of each run that was read. */
static void announce(const listing *state, lf_buffer *message)
{
    const lf_runs *runs = &state->pipeline->catalog.runs;
    lf_interner distinct = {0}, sorted = {0};
    LF_VECTOR(const char *) apps = {0};
    for (size_t run = 0; run < runs->rows; run++)
        if ((size_t)lf_intern(&distinct, lf_span_of(runs->app[run])) == apps.count)
            LF_PUSH(apps, runs->app[run]);
    LF_SORT(apps, by_name);
    size_t counts[] = {apps.count, runs->rows, state->pipeline->catalog.configs.rows};
    LF_PACK(message, counts);
    for (size_t app = 0; app < apps.count; app++)
        lf_pack_text(message, lf_intern_text(&sorted, apps.items[app]));
    for (size_t run = 0; run < runs->rows; run++) {
        lf_global_run it = {{(int32_t)run, -1, runs->total_time_s[run], runs->profiled_time_s[run]},
                            lf_intern_find(&sorted, lf_span_of(runs->app[run])),
                            runs->config[run],
                            runs->observation_count[run]};
        LF_PACK(message, it);
    }
    lf_buffer_add(message, state->numbers.items, state->numbers.count * sizeof(int32_t));
    free(apps.items);
    lf_interner_free(&sorted);
    lf_interner_free(&distinct);
}

static bool list_on_root(lf_pipeline *pipeline, lf_buffer *message, lf_error *error)
{
    lf_catalog *catalog = &pipeline->catalog;
    listing state = {.pipeline = pipeline};
    for (lf_span roll = lf_buffer_span(&pipeline->roll); roll.size;) {
        lf_export_entry entry = lf_export_entry_unpack(&roll);
        if (entry.is.origin == LF_IGNORED)
            pipeline->origins[LF_IGNORED]++;
        else
            add_export(&state, &entry, &roll);
    }
    bool ok = check_outcome(pipeline, error);
    if (ok) {
        catalog->labels = tabulate(&state, false, &catalog->arena);
        catalog->facts = tabulate(&state, true, &catalog->arena);
        lf_assign_configs(catalog, state.entries.items);
        announce(&state, message);
    }
    free(state.entries.items);
    free(state.numbers.items);
    free(state.originals.items);
    lf_interner_free(&state.identities);
    free(state.first_with_content.items);
    lf_interner_free(&state.contents);
    lf_buffer_free(&state.key);
    return ok;
}

static void take_announcement(lf_pipeline *pipeline, lf_span message)
{
    size_t counts[3];
    LF_UNPACK(&message, counts);
    for (size_t app = 0; app < counts[0]; app++)
        LF_PUSH(pipeline->apps, lf_arena_text(&pipeline->arena, lf_unpack_text(&message)));
    pipeline->runs.count = counts[1];
    lf_unpack(&message, LF_RESERVE(pipeline->runs, counts[1]), counts[1] * sizeof(lf_global_run));
    pipeline->config_count = counts[2];

    int32_t *read_by = lf_zalloc((size_t)lf_team_size(), sizeof *read_by);
    read_by[lf_team_rank()] = (int32_t)pipeline->local_runs.count;
    lf_team_sum(read_by, (size_t)lf_team_size());
    for (int rank = 0; rank < lf_team_rank(); rank++)
        lf_unpack_bytes(&message, (size_t)read_by[rank] * sizeof(int32_t));
    for (size_t i = 0; i < pipeline->local_runs.count; i++) {
        LF_UNPACK(&message, pipeline->local_runs.items[i].number);
        if (pipeline->local_runs.items[i].number < 0) {
            lf_spool_drop(pipeline->site_numbers, i);
            lf_spool_drop(pipeline->measures, i);
        }
    }
    free(read_by);
}

bool lf_step_catalog(lf_pipeline *pipeline, lf_error *error)
{
    lf_buffer message = {0};
    lf_team_gather(&pipeline->roll);
    bool ok = lf_team_agree(!lf_is_root() || list_on_root(pipeline, &message, error), error);
    if (ok) {
        lf_team_broadcast(&message);
        take_announcement(pipeline, lf_buffer_span(&message));
    }
    lf_buffer_free(&message);
    return ok;
}
