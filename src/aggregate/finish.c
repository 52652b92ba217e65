#include "aggregate/finish.h"

/* Where each of consecutive ranges starts. */
static int64_t *firsts_of(lf_arena *arena, const int32_t *counts, size_t ranges)
{
    int64_t *firsts = lf_arena_alloc(arena, ranges, sizeof *firsts);
    for (size_t i = 1; i < ranges; i++)
        firsts[i] = firsts[i - 1] + counts[i - 1];
    return firsts;
}

void lf_step_finish(const lf_plan *plan, const lf_listing *listing, const lf_matching *matching,
                    const lf_reduction *reduction, lf_writer *writer)
{
    const lf_catalog *catalog = &listing->catalog;
    lf_arena arena = {0};
    lf_runs runs = catalog->runs;
    runs.sample_count = reduction->sample_counts;
    runs.first_sample = firsts_of(&arena, runs.sample_count, runs.rows);
    lf_configs configs = catalog->configs;
    configs.stat_count = reduction->stat_counts;
    configs.first_stat = firsts_of(&arena, configs.stat_count, configs.rows);
    lf_loops loops = matching->loops;
    loops.run_count = reduction->run_counts;
    lf_removed removed = lf_removals_table(&plan->removals, &catalog->exports);

    const lf_table *tables[] = {&catalog->exports.table, &runs.table,
                                &configs.table,          &loops.table,
                                &matching->sites.table,  &listing->categories.table,
                                &listing->modules.table, &listing->freshness.table,
                                &removed.table};
    for (size_t i = 0; i < LF_COUNT(tables); i++)
        lf_writer_add_table(writer, tables[i]);
    lf_writer_add_keyed(writer, "labels", &catalog->labels, runs.rows);
    lf_writer_add_keyed(writer, "facts", &catalog->facts, runs.rows);
    lf_writer_add_settings(writer, plan->requests.text);
    if (plan->old)
        lf_writer_carry_over(writer, plan->old->path, true);
    for (size_t i = 0; i < plan->stores.count; i++)
        lf_writer_carry_over(writer, plan->stores.items[i]->path, false);
    lf_writer_finish(writer);
    lf_table_free(&removed.table);
    lf_arena_free(&arena);
}
