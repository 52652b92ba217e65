#include "aggregate/inventory.h"

#include "aggregate/counting.h"
#include "aggregate/declared.h"
#include "base/log.h"
#include "study/configs.h"
#include "update/compared_runs.h"

enum { REJECTIONS_SHOWN = 20 };

typedef struct {
    lf_inventory *inventory;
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
    lf_runs *runs = &state->inventory->catalog.runs;
    size_t run = lf_table_add_row(&runs->table);
    runs->name[run] = entry->name;
    runs->export[run] = (int32_t) export;
    runs->app[run] = lf_pairs_get(entry->labels, "app");
    runs->workers[run] = entry->is.workers;
#define COPY(name, ...) runs->name[run] = entry->is.name;
    LF_RUN_FIGURES(COPY)
#undef COPY
    runs->profiled_error_s[run] = entry->is.profiled_error_s;
    runs->listed_coverage_pct[run] = entry->is.listed_coverage_pct;
    runs->first_observation[run] =
        run ? runs->first_observation[run - 1] + runs->observation_count[run - 1] : 0;
    runs->observation_count[run] = entry->is.observation_count;
    runs->stated_app[run] = entry->stated_app;
    runs->active_time_s[run] = entry->is.pop.active_time_s;
    runs->useful_time_s[run] = entry->is.pop.useful_time_s;
    runs->first_thread[run] = run ? runs->first_thread[run - 1] + runs->thread_count[run - 1] : 0;
    runs->thread_count[run] = entry->is.thread_count;
    runs->copy_of[run] = -1;
    add_metrics(&state->inventory->catalog.metrics, entry);
    LF_PUSH(state->entries, *entry);
    return (int32_t)run;
}

static void add_freshness(lf_freshness *table, const lf_export_entry *entry,
                          const lf_export_entry *holder)
{
    size_t row = lf_table_add_row(&table->table);
    table->export[row] = (int32_t)row;
    table->directory[row] = entry->directory;
    table->reader[row] = holder->is.reader;
    table->full_hash[row] = holder->full_hash;
    table->seen_hash[row] = entry->seen_hash;
    table->stamp[row] = entry->stamp;
    table->data_files[row] = holder->is.data_files;
    table->former_hashes[row] = entry->former_hashes;
    table->patterns[row] = entry->patterns;
    table->through_link[row] = (int8_t)entry->is.is_through_link;
}

/* Adds a row to /exports. A duplicate's row gets the hash and labels of its holder, the export
 * whose runs stand for it, so that a later job can find the holder from them. */
static void add_export(builder *state, const lf_export_entry *entry, const lf_export_entry *holder)
{
    lf_inventory *inventory = state->inventory;
    lf_exports *exports = &inventory->catalog.exports;
    size_t row = lf_table_add_row(&exports->table);
    exports->path[row] = entry->path;
    exports->kind[row] = (int8_t)holder->is.kind;
    exports->status[row] = LF_EXPORT_OK;
    exports->message[row] = entry->message;
    exports->hash[row] = holder->hash;
    exports->labels[row] = holder->labels;
    exports->run_count[row] = holder == entry ? entry->is.run_count : 0;
    exports->reference_run[row] = holder->is.reference_run;
    exports->weak[row] = (int8_t)holder->is.weak;
    add_freshness(&inventory->freshness, entry, holder);
    exports->only_innermost[row] = (int8_t)holder->is.only_innermost;
    exports->superseded[row] = (int8_t)holder->is.is_superseded;
    if (holder != entry) {
        exports->status[row] = LF_EXPORT_DUPLICATE;
        exports->message[row] =
            lf_arena_format(&inventory->catalog.arena, "the same as %s", holder->path);
    } else if (!entry->is.run_count) {
        exports->status[row] = LF_EXPORT_REJECTED;
        /* A rejection that an earlier job met stays on record, but is not this job's fault. */
        if (entry->is.action == LF_REJECT && ++inventory->rejected <= REJECTIONS_SHOWN)
            lf_log_note("loopfold: rejected: %s", entry->message);
    }
    for (int32_t i = 0; i < entry->is.run_count; i++)
        LF_PUSH(inventory->rows, holder == entry ? add_run(state, row, &entry->runs[i]) : -1);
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

static void mark_copies(lf_inventory *inventory, const size_t *originals)
{
    const int32_t *rows = inventory->rows.items;
    for (size_t run = 0; run < inventory->rows.count; run++)
        if (originals[run] != run)
            inventory->catalog.runs.copy_of[rows[run]] = rows[originals[run]];
    lf_mark_compared_runs(&inventory->catalog);
}

lf_inventory *lf_inventory_create(const lf_plan *plan, lf_buffer message)
{
    lf_inventory *inventory = lf_alloc(1, sizeof *inventory);
    *inventory = (lf_inventory){
        .catalog = lf_catalog_empty(), .freshness = LF_EMPTY(freshness), .message = message};
    lf_catalog *catalog = &inventory->catalog;
    for (lf_span rest = lf_buffer_span(&message); rest.size;)
        LF_PUSH(inventory->entries, lf_export_entry_unpack(&rest, &catalog->arena));
    lf_export_entry *entries = inventory->entries.items;
    size_t count = inventory->entries.count;
    lf_supersede_stale_repeats(plan, entries, count);
    lf_counting counting = lf_count_executions(plan, entries, count);
    inventory->holders = counting.holders;
    inventory->first_runs = lf_arena_alloc(&catalog->arena, count, sizeof(int32_t));
    builder state = {.inventory = inventory};
    for (size_t i = 0; i < count; i++) {
        size_t first = catalog->runs.rows;
        if (entries[i].is.action != LF_IGNORE && entries[i].is.action != LF_SKIP)
            add_export(&state, &entries[i], &entries[inventory->holders[i]]);
        inventory->first_runs[i] = catalog->runs.rows > first ? (int32_t)first : -1;
    }
    if (inventory->rejected > REJECTIONS_SHOWN)
        lf_log_note("loopfold: rejected: %zu more; 'loopfold info --rejected' lists all",
                    inventory->rejected - REJECTIONS_SHOWN);
    lf_add_declared_labels(catalog, state.entries.items);
    tabulate_labels_and_facts(&state, catalog);
    mark_copies(inventory, counting.originals);
    free(counting.originals);
    lf_labelled_run *runs = lf_alloc(state.entries.count, sizeof *runs);
    for (size_t run = 0; run < state.entries.count; run++)
        runs[run] = lf_labels_of_entry(&state.entries.items[run]);
    lf_assign_configs(catalog, runs, plan->requests.across);
    free(runs);
    free(state.entries.items);
    return inventory;
}

void lf_inventory_destroy(lf_inventory *inventory)
{
    if (!inventory)
        return;
    lf_catalog_free(&inventory->catalog);
    free(inventory->rows.items);
    lf_table_free(&inventory->freshness.table);
    free(inventory->entries.items);
    free(inventory->holders);
    lf_buffer_free(&inventory->message);
    free(inventory);
}
