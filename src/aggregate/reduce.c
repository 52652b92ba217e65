#include "aggregate/reduce.h"

#include "analyze/statistics/reduce.h"
#include "base/batch.h"
#include "parallel/partition.h"
#include "parallel/team.h"

typedef struct {
    const lf_numbering *numbering;
    const lf_numbered_parts *breakdown;
    lf_reducer *reducer;
    lf_reduction *result;
    /* Working space for one run at a time. */
    lf_buffer room;
    LF_VECTOR(int32_t) site_rows;
    lf_full_samples samples;
    lf_observations joined;
    size_t *joined_rows; /* by part: its row in `joined`, from 1; else 0 */
} reducing;

static lf_run_totals totals_of(const reducing *state, int32_t run)
{
    const lf_numbered_run *it = &state->numbering->runs[run];
    int32_t application = state->breakdown->applications[it->app];
    return (lf_run_totals){run, application, application + LF_REST_AFTER_APPLICATION,
                           it->total_time_s, it->profiled_time_s};
}

/* Whether a run with this many rows gets samples. A run that lists no loops spent all its time
 * outside them, so it does. For a run that lists no functions or the like, their times are
 * unknown. */
static bool takes_part(const reducing *state, size_t rows)
{
    return rows || state->breakdown->of == LF_OF_LOOP;
}

static lf_columns kept_columns(const reducing *state, lf_columns measures)
{
    return state->breakdown->of == LF_OF_LOOP ? LF_ALL_COLUMNS : ~measures;
}

/* Adds up the rows that are one part, such as the clones of a function. A store keeps only their
 * sum, so this makes a run give the same samples when it is read again from there. */
static lf_observations join_rows(reducing *state, const lf_observations *rows)
{
    const int32_t *parts = state->breakdown->own_parts;
    lf_observations *joined = &state->joined;
    joined->rows = 0;
    lf_table_reserve(&joined->table, rows->rows, LF_PART_OBSERVATIONS);
    for (size_t i = 0; i < rows->rows; i++) {
        size_t *known = &state->joined_rows[parts[rows->site[i]]];
        if (!*known) {
            *known = ++joined->rows;
            joined->site[*known - 1] = rows->site[i];
            joined->time_s[*known - 1] = joined->coverage_pct[*known - 1] =
                joined->max_time_s[*known - 1] = 0;
        }
        joined->time_s[*known - 1] += rows->time_s[i];
        joined->coverage_pct[*known - 1] += rows->coverage_pct[i];
        joined->max_time_s[*known - 1] += rows->max_time_s[i];
    }
    for (size_t row = 0; row < joined->rows; row++)
        state->joined_rows[parts[joined->site[row]]] = 0;
    return *joined;
}

/* Makes the samples of one of this rank's runs in state->samples, and spools the columns that the
 * store keeps. */
static void make_samples(reducing *state, size_t block)
{
    const lf_numbered_parts *breakdown = state->breakdown;
    lf_reduction *result = state->result;
    lf_full_samples *samples = &state->samples;
    samples->rows = 0;
    if (!takes_part(state, lf_spool_rows(breakdown->observations, block)))
        return;
    lf_run_totals totals = totals_of(state, state->numbering->own_runs[block]);
    lf_observations observations = {
        lf_spool_view(breakdown->observations, block, LF_REDUCED_OBSERVATIONS, &state->room)};
    if (breakdown->site_rows) {
        int32_t *rows = LF_RESERVE(state->site_rows, observations.rows + 1);
        lf_renumber_run(breakdown->site_rows, block, observations.site, observations.rows, rows);
        observations.site = rows;
    }
    if (breakdown->of != LF_OF_LOOP)
        observations = join_rows(state, &observations);
    lf_reduce_run(state->reducer, &totals, &observations, breakdown->own_parts, samples);
    result->sample_counts[totals.run] = (int32_t)samples->rows;
    result->run_counts[totals.application]++;
    for (size_t row = 0; row < samples->rows; row++)
        result->run_counts[samples->part[row]]++;
    lf_spool_put(result->samples, block, &samples->table, ~LF_SAMPLE_MEASURES);
}

typedef struct {
    int32_t round, rank;
    size_t block; /* the run's number on this rank */
} delivery;

/* Each rank owns a range of configs, and works through it in rounds that fit a processor's cache.
 */
typedef struct {
    LF_VECTOR(delivery) deliveries; /* by round */
    size_t done;
    int32_t round_count;
} schedule;

static int by_round(const void *a, const void *b)
{
    const delivery *x = a, *y = b;
    return x->round != y->round ? LF_ORDER(x->round, y->round) : LF_ORDER(x->block, y->block);
}

static void list_deliveries(const lf_numbering *numbering, const delivery *of_config,
                            schedule *plan)
{
    for (size_t i = 0; i < numbering->own_count; i++) {
        if (numbering->own_runs[i] < 0)
            continue;
        const delivery *to = &of_config[numbering->runs[numbering->own_runs[i]].config];
        LF_PUSH(plan->deliveries, (delivery){to->round, to->rank, i});
    }
    LF_SORT(plan->deliveries, by_round);
}

/* Returns for each config the most bytes that its samples can take in a message. */
static uint64_t *weigh_configs(const reducing *state)
{
    enum { BYTES_PER_SAMPLE = 40 };
    const lf_numbering *numbering = state->numbering;
    int32_t *rows = lf_zalloc(numbering->run_count, sizeof *rows);
    for (size_t i = 0; i < numbering->own_count; i++)
        if (numbering->own_runs[i] >= 0)
            rows[numbering->own_runs[i]] =
                (int32_t)lf_spool_rows(state->breakdown->observations, i);
    lf_team_sum(rows, numbering->run_count);
    uint64_t *bytes = lf_zalloc(numbering->config_count, sizeof *bytes);
    for (size_t run = 0; run < numbering->run_count; run++)
        bytes[numbering->runs[run].config] += BYTES_PER_SAMPLE * ((uint64_t)rows[run] + 2);
    free(rows);
    return bytes;
}

static schedule make_schedule(const reducing *state)
{
    size_t configs = state->numbering->config_count;
    uint64_t *bytes = weigh_configs(state), most = lf_batch_bytes(LF_MEBIBYTES(1));
    size_t *starts = lf_split_by_weight(bytes, configs, (size_t)lf_team_size());
    delivery *of_config = lf_zalloc(configs, sizeof *of_config);
    schedule plan = {0};
    for (int rank = 0; rank < lf_team_size(); rank++) {
        uint64_t filled = 0;
        int32_t round = 0;
        for (size_t config = starts[rank]; config < starts[rank + 1]; config++) {
            if (filled && filled + bytes[config] > most) {
                filled = 0;
                round++;
            }
            filled += bytes[config];
            of_config[config] = (delivery){.round = round, .rank = rank};
            plan.round_count = LF_MAX(plan.round_count, round + 1);
        }
    }
    state->result->first_config = starts[lf_team_rank()];
    list_deliveries(state->numbering, of_config, &plan);
    free(of_config);
    free(starts);
    free(bytes);
    return plan;
}

static void pack_round(reducing *state, schedule *plan, int32_t round, lf_buffer *outgoing)
{
    for (int rank = 0; rank < lf_team_size(); rank++)
        outgoing[rank].size = 0;
    for (; plan->done < plan->deliveries.count; plan->done++) {
        const delivery *it = &plan->deliveries.items[plan->done];
        if (it->round != round)
            break;
        int64_t run = state->numbering->own_runs[it->block];
        lf_buffer *message = &outgoing[it->rank];
        make_samples(state, it->block);
        LF_PACK(message, run);
        lf_row_block_pack(message, &state->samples.table,
                          kept_columns(state, LF_SAMPLE_MEASURES) & ~LF_BIT(full_samples, run));
    }
}

typedef struct {
    int32_t config, run;
    lf_span block;
} arrival;

static int by_config(const void *a, const void *b)
{
    const arrival *x = a, *y = b;
    return x->config != y->config ? LF_ORDER(x->config, y->config) : LF_ORDER(x->run, y->run);
}

static void reduce_round(const reducing *state, lf_span message)
{
    LF_VECTOR(arrival) arrivals = {0};
    while (message.size) {
        int64_t run;
        LF_UNPACK(&message, run);
        LF_PUSH(arrivals, (arrival){state->numbering->runs[run].config, (int32_t)run, message});
        lf_row_block_unpack(&message, &lf_full_samples_schema);
    }
    LF_SORT(arrivals, by_config);

    LF_VECTOR(lf_run_totals) totals = {0};
    LF_VECTOR(lf_full_samples) samples = {0};
    lf_stats stats = LF_EMPTY(stats);
    for (size_t next = 0; next < arrivals.count;) {
        int32_t config = arrivals.items[next].config;
        totals.count = samples.count = 0;
        for (; next < arrivals.count && arrivals.items[next].config == config; next++) {
            const arrival *it = &arrivals.items[next];
            lf_span block = it->block;
            const lf_full_samples of_run = {lf_row_block_unpack(&block, &lf_full_samples_schema)};
            if (!takes_part(state, of_run.rows) || state->numbering->runs[it->run].is_excluded)
                continue;
            LF_PUSH(totals, totals_of(state, it->run));
            LF_PUSH(samples, of_run);
        }
        stats.rows = 0;
        if (samples.count)
            lf_reduce_config(state->reducer, config, totals.items, samples.items, samples.count,
                             &stats);
        lf_spool_add(state->result->stats, &stats.table, kept_columns(state, LF_STAT_MEASURES));
        state->result->stat_counts[config] = (int32_t)stats.rows;
    }
    lf_table_free(&stats.table);
    free(samples.items);
    free(totals.items);
    free(arrivals.items);
}

static void make_statistics(reducing *state)
{
    schedule plan = make_schedule(state);
    lf_buffer *outgoing = lf_zalloc((size_t)lf_team_size(), sizeof *outgoing), incoming = {0};
    for (int32_t round = 0; round < plan.round_count; round++) {
        pack_round(state, &plan, round, outgoing);
        lf_team_exchange(outgoing, &incoming);
        reduce_round(state, lf_buffer_span(&incoming));
    }
    lf_team_sum(state->result->run_counts, state->breakdown->parts.rows);
    lf_team_sum(state->result->sample_counts, state->numbering->run_count);
    lf_team_sum(state->result->stat_counts, state->numbering->config_count);
    for (int rank = 0; rank < lf_team_size(); rank++)
        lf_buffer_free(&outgoing[rank]);
    free(outgoing);
    lf_buffer_free(&incoming);
    free(plan.deliveries.items);
}

void lf_stage_reduce(const lf_numbering *numbering, const lf_numbered_parts *breakdown,
                     const lf_replacement *output, lf_reduction *reduction)
{
    *reduction = (lf_reduction){
        .samples = lf_spool_create(&lf_full_samples_schema, LF_MEBIBYTES(96), output),
        .stats = lf_spool_create(&lf_stats_schema, LF_MEBIBYTES(128), output),
        .sample_counts = lf_zalloc(numbering->run_count, sizeof(int32_t)),
        .stat_counts = lf_zalloc(numbering->config_count, sizeof(int32_t)),
        .run_counts = lf_zalloc(breakdown->parts.rows, sizeof(int32_t))};
    if (!breakdown->parts.rows)
        return;
    reducing state = {numbering,
                      breakdown,
                      lf_reducer_create(breakdown->parts.rows),
                      reduction,
                      .samples = LF_EMPTY(full_samples),
                      .joined = LF_EMPTY(observations),
                      .joined_rows = lf_zalloc(breakdown->parts.rows, sizeof(size_t))};
    make_statistics(&state);
    lf_table_free(&state.samples.table);
    lf_table_free(&state.joined.table);
    free(state.joined_rows);
    free(state.site_rows.items);
    lf_buffer_free(&state.room);
    lf_reducer_destroy(state.reducer);
}

void lf_reduction_free(lf_reduction *reduction)
{
    lf_spool_destroy(reduction->samples);
    lf_spool_destroy(reduction->stats);
    free(reduction->sample_counts);
    free(reduction->stat_counts);
    free(reduction->run_counts);
}
