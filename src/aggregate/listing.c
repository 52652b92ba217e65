#include "aggregate/listing.h"

#include "aggregate/configs.h"
#include "aggregate/duplicates.h"
#include "base/log.h"

enum { REJECTIONS_SHOWN = 20 };

typedef struct {
    lf_listing *listing;
    LF_VECTOR(lf_run_entry) entries; /* by row of /runs */
} builder;

static void add_metrics(lf_metrics *metrics, const lf_run_entry *entry)
{
    size_t row = lf_table_add_row(&metrics->table);
    for (int c = 0; c < LF_METRIC_COUNT; c++)
        ((float *)metrics->table.column[c])[row] = entry->is.metrics[c];
    metrics->load_balance[row] = entry->is.pop.load_balance;
    metrics->communication_efficiency[row] = entry->is.pop.communication_efficiency;
    metrics->parallel_efficiency[row] = entry->is.pop.parallel_efficiency;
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
    runs->sample_period_s[run] = entry->is.sample_period_s;
    runs->active_time_s[run] = entry->is.pop.active_time_s;
    runs->useful_time_s[run] = entry->is.pop.useful_time_s;
    runs->first_thread[run] = run ? runs->first_thread[run - 1] + runs->thread_count[run - 1] : 0;
    runs->thread_count[run] = entry->is.thread_count;
    add_metrics(&state->listing->catalog.metrics, entry);
    LF_PUSH(state->entries, *entry);
    return (int32_t)run;
}

static void add_freshness(lf_freshness *table, const lf_export_entry *entry,
                          const lf_export_entry *original)
{
    size_t row = lf_table_add_row(&table->table);
    table->export[row] = (int32_t)row;
    table->directory[row] = entry->directory;
    table->reader[row] = original->is.reader;
    table->full_hash[row] = original->full_hash;
    table->seen_hash[row] = entry->seen_hash;
    table->stamp[row] = entry->stamp;
}

/* A duplicate is described by its original, and so finds it again in the store. */
static void add_export(builder *state, const lf_export_entry *entry,
                       const lf_export_entry *original)
{
    lf_listing *listing = state->listing;
    lf_exports *exports = &listing->catalog.exports;
    size_t row = lf_table_add_row(&exports->table);
    exports->path[row] = entry->path;
    exports->kind[row] = (int8_t)original->is.kind;
    exports->status[row] = LF_EXPORT_OK;
    exports->message[row] = entry->message;
    exports->hash[row] = original->hash;
    exports->labels[row] = original->labels;
    exports->run_count[row] = original == entry ? entry->is.run_count : 0;
    exports->reference_run[row] = original->is.reference_run;
    exports->weak[row] = (int8_t)original->is.weak;
    add_freshness(&listing->freshness, entry, original);
    exports->only_innermost[row] = (int8_t)original->is.only_innermost;
    if (original != entry) {
        exports->status[row] = LF_EXPORT_DUPLICATE;
        exports->message[row] =
            lf_arena_format(&listing->catalog.arena, "the same as %s", original->path);
        listing->duplicates++;
    } else if (entry->is.run_count) {
        listing->origins[entry->is.origin]++;
    } else {
        exports->status[row] = LF_EXPORT_REJECTED;
        /* A rejection that an earlier job met stays on record, but is not this job's fault. */
        if (entry->is.origin == LF_PARSED && ++listing->rejected <= REJECTIONS_SHOWN)
            lf_log_note("loopfold: rejected: %s", entry->message);
    }
    for (int32_t i = 0; i < entry->is.run_count; i++)
        LF_PUSH(listing->rows, original == entry ? add_run(state, row, &entry->runs[i]) : -1);
}

static void tabulate_labels_and_facts(const builder *state, lf_catalog *catalog)
{
    size_t rows = state->entries.count;
    lf_pairs *pairs = lf_alloc(rows, sizeof *pairs);
    for (size_t run = 0; run < rows; run++)
        pairs[run] = state->entries.items[run].labels;
    catalog->labels = lf_keyed_of(pairs, rows, &catalog->arena);
    for (size_t run = 0; run < rows; run++)
        pairs[run] = state->entries.items[run].facts;
    catalog->facts = lf_keyed_of(pairs, rows, &catalog->arena);
    free(pairs);
}

lf_listing *lf_listing_create(const lf_plan *plan, lf_buffer message)
{
    lf_listing *listing = lf_alloc(1, sizeof *listing);
    *listing = (lf_listing){.catalog = lf_catalog_empty(),
                            .freshness = LF_EMPTY(freshness),
                            .origins[LF_BARRED] = plan->barred,
                            .message = message};
    lf_catalog *catalog = &listing->catalog;
    for (lf_span rest = lf_buffer_span(&message); rest.size;)
        LF_PUSH(listing->entries, lf_export_entry_unpack(&rest, &catalog->arena));
    const lf_export_entry *entries = listing->entries.items;
    listing->originals = lf_find_originals(plan, entries, listing->entries.count);
    builder state = {.listing = listing};
    for (size_t i = 0; i < listing->entries.count; i++) {
        if (entries[i].is.origin == LF_IGNORED || entries[i].is.origin == LF_BARRED)
            listing->origins[entries[i].is.origin]++;
        else
            add_export(&state, &entries[i], &entries[listing->originals[i]]);
    }
    if (listing->rejected > REJECTIONS_SHOWN)
        lf_log_note("loopfold: rejected: %zu more; 'loopfold info --rejected' lists all",
                    listing->rejected - REJECTIONS_SHOWN);
    tabulate_labels_and_facts(&state, catalog);
    lf_assign_configs(catalog, state.entries.items);
    free(state.entries.items);
    return listing;
}

void lf_listing_destroy(lf_listing *listing)
{
    if (!listing)
        return;
    lf_catalog_free(&listing->catalog);
    free(listing->rows.items);
    lf_table_free(&listing->freshness.table);
    free(listing->entries.items);
    free(listing->originals);
    lf_buffer_free(&listing->message);
    free(listing);
}
