/* Step 5: samples where their runs were read; statistics on the one rank that owns each config, so
 * that medians are exact. */
#include "aggregate/pipeline.h"

#include "base/batch.h"
#include "parallel/partition.h"

static void make_samples(lf_pipeline *pipeline, lf_reducer *reducer)
{
    size_t site_count = pipeline->local_sites.keys.count;
    int32_t *loop_of_local = lf_alloc(site_count, sizeof *loop_of_local);
    for (size_t local = 0; local < site_count; local++) {
        int32_t site = pipeline->site_of_local[local];
        loop_of_local[local] = site < 0 ? -1 : pipeline->sites.loop[site];
    }
    lf_loops *loops = &pipeline->catalog.loops;
    lf_full_samples samples = LF_EMPTY(full_samples);
    lf_buffer rooms[2] = {0};
    for (size_t i = 0; i < pipeline->local_runs.count; i++) {
        int32_t run = pipeline->local_runs.items[i].number;
        samples.rows = 0;
        if (run >= 0) {
            const lf_run_totals *totals = &pipeline->runs.items[run].totals;
            lf_observations sites, observations;
            lf_spool_view(pipeline->site_numbers, i, 1, &rooms[0], &sites.table);
            lf_spool_view(pipeline->measures, i, 1, &rooms[1], &observations.table);
            observations.site = sites.site;
            lf_reduce_run(reducer, totals, &observations, loop_of_local, &samples);
            pipeline->sample_counts[run] = (int32_t)samples.rows;
            loops->run_count[totals->application]++;
        }
        for (size_t row = 0; row < samples.rows; row++)
            loops->run_count[samples.loop[row]]++;
        lf_spool_add(pipeline->samples, &samples.table, LF_ALL_COLUMNS);
    }
    lf_team_sum(loops->run_count, loops->rows);
    lf_team_sum(pipeline->sample_counts, pipeline->runs.count);
    lf_buffer_free(&rooms[0]);
    lf_buffer_free(&rooms[1]);
    lf_table_free(&samples.table);
    free(loop_of_local);
}

/* Each rank owns a range of configs, and works through it in rounds of bounded size. */
typedef struct {
    int32_t *owner, *round; /* by config */
    int32_t round_count;
} schedule;

static schedule make_schedule(lf_pipeline *pipeline)
{
    enum { BYTES_PER_SAMPLE = 36 };
    size_t configs = pipeline->config_count;
    uint64_t *bytes = lf_zalloc(configs, sizeof *bytes), most = lf_batch_bytes(LF_MEBIBYTES(4));
    for (size_t run = 0; run < pipeline->runs.count; run++)
        bytes[pipeline->runs.items[run].config] +=
            BYTES_PER_SAMPLE * ((uint64_t)pipeline->sample_counts[run] + 1);
    size_t *starts = lf_partition(bytes, configs, (size_t)lf_team_size());
    schedule plan = {lf_zalloc(configs, sizeof(int32_t)), lf_zalloc(configs, sizeof(int32_t)), 0};
    for (int rank = 0; rank < lf_team_size(); rank++) {
        uint64_t filled = 0;
        int32_t round = 0;
        for (size_t config = starts[rank]; config < starts[rank + 1]; config++) {
            if (filled && filled + bytes[config] > most) {
                filled = 0;
                round++;
            }
            filled += bytes[config];
            plan.owner[config] = rank;
            plan.round[config] = round;
            plan.round_count = LF_MAX(plan.round_count, round + 1);
        }
    }
    pipeline->first_config = starts[lf_team_rank()];
    free(starts);
    free(bytes);
    return plan;
}

static void pack_round(lf_pipeline *pipeline, const schedule *plan, int32_t round,
                       lf_buffer *outgoing)
{
    lf_buffer room = {0};
    for (int rank = 0; rank < lf_team_size(); rank++)
        outgoing[rank].size = 0;
    for (size_t i = 0; i < pipeline->local_runs.count; i++) {
        int64_t run = pipeline->local_runs.items[i].number;
        if (run < 0 || plan->round[pipeline->runs.items[run].config] != round)
            continue;
        lf_buffer *message = &outgoing[plan->owner[pipeline->runs.items[run].config]];
        lf_table samples;
        lf_spool_view(pipeline->samples, i, 1, &room, &samples);
        LF_PACK(message, run);
        lf_piece_pack(message, &samples, ~LF_BIT(full_samples, run));
    }
    lf_buffer_free(&room);
}

typedef struct {
    int32_t config, run;
    lf_span piece;
} arrival;

static int by_config(const void *a, const void *b)
{
    const arrival *x = a, *y = b;
    return x->config != y->config ? LF_ORDER(x->config, y->config) : LF_ORDER(x->run, y->run);
}

static void reduce_round(lf_pipeline *pipeline, lf_reducer *reducer, lf_span message)
{
    LF_VECTOR(arrival) arrivals = {0};
    while (message.size) {
        int64_t run;
        LF_UNPACK(&message, run);
        LF_PUSH(arrivals, (arrival){pipeline->runs.items[run].config, (int32_t)run, message});
        lf_piece_unpack(&message, &lf_full_samples_schema);
    }
    LF_SORT(arrivals, by_config);

    LF_VECTOR(lf_run_totals) totals = {0};
    LF_VECTOR(lf_full_samples) samples = {0};
    lf_stats stats = LF_EMPTY(stats);
    for (size_t next = 0; next < arrivals.count;) {
        int32_t config = arrivals.items[next].config;
        totals.count = samples.count = 0;
        for (; next < arrivals.count && arrivals.items[next].config == config; next++) {
            arrival *it = &arrivals.items[next];
            LF_PUSH(totals, pipeline->runs.items[it->run].totals);
            LF_PUSH(samples,
                    (lf_full_samples){lf_piece_unpack(&it->piece, &lf_full_samples_schema)});
        }
        lf_reduce_config(reducer, config, totals.items, samples.items, samples.count, &stats);
        lf_spool_add(pipeline->stats, &stats.table, LF_ALL_COLUMNS);
        pipeline->stat_counts[config] = (int32_t)stats.rows;
    }
    lf_table_free(&stats.table);
    free(samples.items);
    free(totals.items);
    free(arrivals.items);
}

static void make_statistics(lf_pipeline *pipeline, lf_reducer *reducer)
{
    schedule plan = make_schedule(pipeline);
    lf_buffer *outgoing = lf_zalloc((size_t)lf_team_size(), sizeof *outgoing), incoming = {0};
    for (int32_t round = 0; round < plan.round_count; round++) {
        pack_round(pipeline, &plan, round, outgoing);
        lf_team_exchange(outgoing, &incoming);
        reduce_round(pipeline, reducer, lf_buffer_span(&incoming));
    }
    lf_team_sum(pipeline->stat_counts, pipeline->config_count);
    for (int rank = 0; rank < lf_team_size(); rank++)
        lf_buffer_free(&outgoing[rank]);
    free(outgoing);
    lf_buffer_free(&incoming);
    free(plan.owner);
    free(plan.round);
}

bool lf_step_reduce(lf_pipeline *pipeline, lf_error *error)
{
    (void)error;
    lf_reducer *reducer = lf_reducer_create(pipeline->catalog.loops.rows);
    pipeline->samples =
        lf_spool_create(&lf_full_samples_schema, LF_MEBIBYTES(96), &pipeline->output.file);
    pipeline->stats = lf_spool_create(&lf_stats_schema, LF_MEBIBYTES(128), &pipeline->output.file);
    pipeline->sample_counts =
        lf_arena_alloc(&pipeline->arena, pipeline->runs.count, sizeof(int32_t));
    pipeline->stat_counts =
        lf_arena_alloc(&pipeline->arena, pipeline->config_count, sizeof(int32_t));
    make_samples(pipeline, reducer);
    make_statistics(pipeline, reducer);
    lf_reducer_destroy(reducer);
    return true;
}
