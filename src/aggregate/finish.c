#include "aggregate/finish.h"

#include <math.h>

/* Returns where each range starts, for ranges of these lengths that follow each other. */
static int64_t *firsts_of(lf_arena *arena, const int32_t *counts, size_t ranges)
{
    int64_t *firsts = lf_arena_alloc(arena, ranges, sizeof *firsts);
    for (size_t i = 1; i < ranges; i++)
        firsts[i] = firsts[i - 1] + counts[i - 1];
    return firsts;
}

static void add_parts(const lf_numbered_parts *breakdown, const lf_reduction *reduction,
                      lf_scribe *scribe)
{
    lf_parts parts = breakdown->parts;
    parts.run_count = reduction->run_counts;
    lf_scribe_add_table(scribe, &parts.table);
}

/* Writes /metrics. A metric that no run has is left unwritten, so that it takes no space. */
static void add_metrics(const lf_metrics *metrics, lf_scribe *scribe)
{
    lf_table known = metrics->table;
    for (int c = 0; c < known.schema->column_count; c++) {
        size_t row = 0;
        while (row < known.rows && isnan(lf_table_number(&known, c, row)))
            row++;
        known.column[c] = row < known.rows ? known.column[c] : NULL;
    }
    lf_scribe_add_table(scribe, &known);
}

void lf_hand_over_texts(const lf_plan *plan, const lf_inventory *inventory,
                        const lf_matching *matching, const lf_numbered_breakdowns *breakdowns,
                        const lf_reduction reductions[LF_STORED_BREAKDOWNS], lf_scribe *scribe)
{
    const lf_catalog *catalog = &inventory->catalog;
    const lf_reduction *reduction = &reductions[LF_OF_LOOP];
    lf_arena arena = {0};
    lf_runs runs = catalog->runs;
    runs.sample_count = reduction->sample_counts;
    runs.first_sample = firsts_of(&arena, runs.sample_count, runs.rows);
    runs.function_count = reductions[LF_OF_FUNCTION].sample_counts;
    runs.first_function = firsts_of(&arena, runs.function_count, runs.rows);
    lf_configs configs = catalog->configs;
    configs.stat_count = reduction->stat_counts;
    configs.first_stat = firsts_of(&arena, configs.stat_count, configs.rows);
    lf_loops loops = matching->loops;
    loops.run_count = reduction->run_counts;
    lf_removed removed = lf_removals_table(&plan->removals, &catalog->exports);

    const lf_table *tables[] = {&catalog->exports.table,
                                &runs.table,
                                &configs.table,
                                &loops.table,
                                &matching->sites.table,
                                &breakdowns->hosts.table,
                                &breakdowns->detail.texts.table,
                                &inventory->freshness.table,
                                &removed.table};
    for (size_t i = 0; i < LF_COUNT(tables); i++)
        lf_scribe_add_table(scribe, tables[i]);
    add_metrics(&catalog->metrics, scribe);
    for (lf_of of = LF_OF_FUNCTION; of < LF_STORED_BREAKDOWNS; of++)
        add_parts(&breakdowns->of[of], &reductions[of], scribe);
    lf_scribe_add_keyed(scribe, "labels", &catalog->labels, runs.rows);
    lf_scribe_add_keyed(scribe, "facts", &catalog->facts, runs.rows);
    lf_table_free(&removed.table);
    lf_arena_free(&arena);
}

void lf_finish_store(const lf_plan *plan, lf_writer *writer)
{
    lf_writer_add_settings(writer, plan->requests.text);
    if (plan->old)
        lf_writer_carry_over(writer, plan->old->path, true);
    for (size_t i = 0; i < plan->stores.count; i++)
        lf_writer_carry_over(writer, plan->stores.items[i]->path, false);
    lf_writer_finish(writer);
}
