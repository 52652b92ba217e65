#include "aggregate/write.h"

#include "base/batch.h"
#include "parallel/team.h"

enum { MOST_ROW_BLOCKS = 4096 };

/* The consecutive rows of a table that this rank writes. */
typedef struct {
    const lf_schema *schema;
    lf_spool *spool;
    /* `owners` and `numbers` are set if the rows were spooled before their run had a number. Column
     * 0 is then filled with the run from `owners`, and column 1 is mapped through `numbers`. */
    const int32_t *owners; /* by row block: its run, or -1 if it is left out */
    const lf_renumbering *numbers;
    const int32_t *texts; /* maps the columns of shared texts, if there are any */
    size_t total_rows, first_row;
    bool is_needed_later;
} stretch;

typedef struct {
    lf_writer *writer;
    const lf_staging *output;
    const lf_numbering *numbering;
    int32_t first_run; /* of this rank, or -1 */
    bool is_compressed;
    uint64_t cell_bytes; /* of the tables so far */
} writing;

typedef struct {
    const stretch *mine;
    lf_row_block *blocks;
    size_t first_block, block_count, rows;
    lf_buffer room, cells;
} batch;

static bool is_written(const stretch *mine, size_t block)
{
    return !mine->owners || mine->owners[block] >= 0;
}

/* Returns the end of the batch of row blocks that starts at `first`. */
static size_t batch_end(const lf_spool *spool, size_t first)
{
    size_t most_rows = lf_batch_bytes(LF_MEBIBYTES(1)) / sizeof(float), rows = 0, end = first;
    while (end < lf_spool_blocks(spool) && end - first < MOST_ROW_BLOCKS && rows < most_rows)
        rows += lf_spool_rows(spool, end++);
    return end;
}

static void copy_cells(const stretch *mine, size_t index, const lf_row_block *block, int column,
                       void *cells)
{
    const size_t rows = block->cells.rows;
    if (mine->owners && column == 0) {
        const int32_t run = mine->owners[index];
        for (size_t row = 0; row < rows; row++)
            ((int32_t *)cells)[row] = run;
        return;
    }
    lf_row_block_copy(block, column, cells);
    if (mine->numbers && column == 1)
        lf_renumber_run(mine->numbers, index, cells, rows, cells);
    if (mine->texts && lf_is_shared_text(&mine->schema->columns[column]))
        for (int32_t *text = cells; text < (int32_t *)cells + rows; text++)
            *text = mine->texts[*text];
}

static const char *gather_column(batch *it, int column)
{
    size_t size = lf_type_size(it->mine->schema->columns[column].type);
    it->cells.size = 0;
    char *next = lf_buffer_extend(&it->cells, it->rows * size);
    for (size_t i = 0; i < it->block_count; i++) {
        if (i + 1 < it->block_count)
            lf_row_block_prefetch(&it->blocks[i + 1], column);
        copy_cells(it->mine, it->first_block + i, &it->blocks[i], column, next);
        next += it->blocks[i].cells.rows * size;
    }
    return it->cells.data;
}

static void reserve_table(writing *state, const stretch *mine, lf_columns written)
{
    uint64_t bytes = 0;
    for (int c = 0; c < mine->schema->column_count; c++)
        bytes +=
            (written >> c & 1) * mine->total_rows * lf_type_size(mine->schema->columns[c].type);
    if (!state->is_compressed)
        lf_staging_reserve(state->output, state->cell_bytes, bytes);
    state->cell_bytes += bytes;
}

static void write_stretch(writing *state, stretch mine)
{
    if (!mine.total_rows) {
        lf_writer_begin_table(state->writer, mine.schema, 0, 0);
        lf_writer_end_table(state->writer);
        return;
    }
    lf_columns written = 0;
    for (size_t block = 0; block < lf_spool_blocks(mine.spool); block++)
        written |= is_written(&mine, block) ? lf_spool_columns(mine.spool, block) : 0;
    for (int c = 0; c < mine.schema->column_count; c++)
        written |= (lf_columns)(mine.schema->columns[c].type == LF_ROW) << c;
    lf_team_or((uint8_t *)&written, sizeof written);
    int64_t batches = 0;
    for (size_t next = 0; next < lf_spool_blocks(mine.spool); next = batch_end(mine.spool, next))
        batches++;

    batch it = {.mine = &mine, .blocks = lf_alloc(MOST_ROW_BLOCKS, sizeof(lf_row_block))};
    lf_writer_begin_table(state->writer, mine.schema, mine.total_rows, written);
    reserve_table(state, &mine, written);
    for (batches = lf_team_max(batches); batches > 0; batches--) {
        it.block_count = batch_end(mine.spool, it.first_block) - it.first_block;
        lf_spool_load(mine.spool, it.first_block, it.block_count, &it.room, it.blocks);
        it.rows = 0;
        for (size_t i = 0; i < it.block_count; i++) {
            it.blocks[i].cells.rows =
                is_written(&mine, it.first_block + i) ? it.blocks[i].cells.rows : 0;
            it.rows += it.blocks[i].cells.rows;
        }
        for (int c = 0; c < mine.schema->column_count; c++)
            if (written >> c & 1)
                lf_writer_put(state->writer, c, mine.first_row, it.rows, gather_column(&it, c));
        lf_staging_start_sync(state->output);
        mine.first_row += it.rows;
        it.first_block += it.block_count;
        /* Freeing the written rows lets the page cache reuse their memory for the file. */
        if (!mine.is_needed_later)
            lf_spool_release(mine.spool, it.first_block);
    }
    lf_writer_end_table(state->writer);
    free(it.blocks);
    lf_buffer_free(&it.room);
    lf_buffer_free(&it.cells);
}

static void count_rows(stretch *into, int32_t rows, bool before_mine)
{
    into->total_rows += (size_t)rows;
    into->first_row += before_mine ? (size_t)rows : 0;
}

static void write_listed(writing *state, const lf_rank_runs *rank_runs, const lf_matching *matching,
                         const lf_numbered_breakdowns *breakdowns)
{
    const lf_numbering *numbering = state->numbering;
    stretch observations = {.schema = &lf_observations_schema,
                            .spool = rank_runs->observations,
                            .owners = numbering->own_runs,
                            .numbers = &matching->own_sites};
    stretch threads = {.schema = &lf_threads_schema,
                       .spool = rank_runs->threads,
                       .owners = numbering->own_runs,
                       .numbers = &(lf_renumbering){.usual = breakdowns->own_hosts}};
    for (int32_t run = 0; (size_t)run < numbering->run_count; run++) {
        count_rows(&observations, numbering->runs[run].observation_count, run < state->first_run);
        count_rows(&threads, numbering->runs[run].thread_count, run < state->first_run);
    }
    write_stretch(state, observations);
    write_stretch(state, threads);
}

static void write_detail(writing *state, const lf_spooled_detail *spooled,
                         const lf_numbered_detail *detail)
{
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++)
        write_stretch(state, (stretch){.schema = lf_detail_schemas[kind],
                                       .spool = spooled->rows[kind],
                                       .owners = state->numbering->own_runs,
                                       .texts = detail->own_texts,
                                       .total_rows = (size_t)detail->shares[kind].total,
                                       .first_row = (size_t)detail->shares[kind].first});
}

static void write_reduction(writing *state, lf_of of, const lf_reduction *reduction)
{
    stretch samples = {.schema = lf_breakdowns[of].samples, .spool = reduction->samples};
    stretch stats = {
        .schema = lf_breakdowns[of].stats, .spool = reduction->stats, .is_needed_later = true};
    for (int32_t run = 0; (size_t)run < state->numbering->run_count; run++)
        count_rows(&samples, reduction->sample_counts[run], run < state->first_run);
    for (size_t config = 0; config < state->numbering->config_count; config++)
        count_rows(&stats, reduction->stat_counts[config], config < reduction->first_config);
    write_stretch(state, samples);
    write_stretch(state, stats);
}

lf_writer *lf_stage_write(const lf_writer_options *options, const lf_staging *output,
                          const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                          const lf_matching *matching, const lf_numbered_breakdowns *breakdowns,
                          const lf_reduction reductions[LF_STORED_BREAKDOWNS])
{
    writing state = {lf_writer_create(options), output, numbering, -1, options->compress, 0};
    for (size_t i = 0; state.first_run < 0 && i < numbering->own_count; i++)
        state.first_run = numbering->own_runs[i];
    write_listed(&state, rank_runs, matching, breakdowns);
    write_detail(&state, &rank_runs->detail, &breakdowns->detail);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        write_reduction(&state, of, &reductions[of]);
    size_t count;
    uint32_t *checksums = lf_writer_end_collective(state.writer, &count);
    lf_team_xor(checksums, count);
    return state.writer;
}
