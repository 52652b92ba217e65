#include "aggregate/listing.h"

#include "aggregate/configs.h"
#include "base/intern.h"
#include "base/log.h"

enum { REJECTIONS_SHOWN = 20 };

typedef struct {
    lf_listing *listing;
    bool is_update;
    LF_VECTOR(lf_run_entry) entries; /* by row of /runs */
    lf_interner identities;          /* content and labels */
    LF_VECTOR(const char *) originals;
    lf_buffer key;
    lf_interner contents;
    LF_VECTOR(lf_export_entry) first_with_content;
    bool has_warned;
} builder;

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

static int32_t add_run(builder *state, size_t export, const lf_run_entry *entry)
{
    lf_runs *runs = &state->listing->catalog.runs;
    size_t run = lf_table_add_row(&runs->table);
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
    add_parts(&state->listing->categories, run, entry->categories);
    add_parts(&state->listing->modules, run, entry->modules);
    LF_PUSH(state->entries, *entry);
    return (int32_t)run;
}

/* The path of the first export with this content and these labels, unless this is the first. */
static const char *find_original(builder *state, const lf_export_entry *entry)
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
static void warn_if_moved(builder *state, const lf_export_entry *entry)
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

static void add_export(builder *state, const lf_export_entry *entry, lf_span *rest)
{
    lf_listing *listing = state->listing;
    lf_exports *exports = &listing->catalog.exports;
    const char *original = entry->is.run_count ? find_original(state, entry) : NULL;
    size_t row = lf_table_add_row(&exports->table);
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
        exports->message[row] =
            lf_arena_format(&listing->catalog.arena, "the same as %s", original);
        listing->duplicates++;
    } else if (entry->is.run_count) {
        listing->origins[entry->is.origin]++;
        if (state->is_update)
            warn_if_moved(state, entry);
    } else {
        exports->status[row] = LF_EXPORT_REJECTED;
        /* A rejection that an earlier job met stays on record, but is not this job's fault. */
        if (entry->is.origin == LF_PARSED && ++listing->rejected <= REJECTIONS_SHOWN)
            lf_log_note("loopfold: rejected: %s", entry->message);
    }
    for (int32_t i = 0; i < entry->is.run_count; i++) {
        lf_run_entry run = lf_run_entry_unpack(rest, &listing->catalog.arena);
        LF_PUSH(listing->rows, original ? -1 : add_run(state, row, &run));
    }
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static lf_pairs pairs_of(const lf_run_entry *entry, bool facts)
{
    return facts ? entry->facts : entry->labels;
}

static lf_keyed tabulate(const builder *state, bool facts, lf_arena *arena)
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

lf_listing *lf_listing_create(lf_buffer entries, bool is_update)
{
    lf_listing *listing = lf_alloc(1, sizeof *listing);
    *listing = (lf_listing){.catalog = lf_catalog_empty(),
                            .categories = LF_EMPTY(categories),
                            .modules.table = LF_EMPTY(modules).table,
                            .entries = entries};
    lf_catalog *catalog = &listing->catalog;
    builder state = {.listing = listing, .is_update = is_update};
    for (lf_span rest = lf_buffer_span(&entries); rest.size;) {
        lf_export_entry entry = lf_export_entry_unpack(&rest);
        if (entry.is.origin == LF_IGNORED)
            listing->origins[LF_IGNORED]++;
        else
            add_export(&state, &entry, &rest);
    }
    if (listing->rejected > REJECTIONS_SHOWN)
        lf_log_note("loopfold: rejected: %zu more; 'loopfold info --rejected' lists all",
                    listing->rejected - REJECTIONS_SHOWN);
    catalog->labels = tabulate(&state, false, &catalog->arena);
    catalog->facts = tabulate(&state, true, &catalog->arena);
    lf_assign_configs(catalog, state.entries.items);
    free(state.entries.items);
    free(state.originals.items);
    lf_interner_free(&state.identities);
    free(state.first_with_content.items);
    lf_interner_free(&state.contents);
    lf_buffer_free(&state.key);
    return listing;
}

void lf_listing_destroy(lf_listing *listing)
{
    if (!listing)
        return;
    lf_catalog_free(&listing->catalog);
    lf_table_free(&listing->categories.table);
    lf_table_free(&listing->modules.table);
    free(listing->rows.items);
    lf_buffer_free(&listing->entries);
    free(listing);
}
