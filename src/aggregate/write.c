/* Step 6: every rank writes its rows of /observations, /samples and /stats, collectively. */
#include "aggregate/pipeline.h"

#include "base/batch.h"

enum { MOST_PIECES = 4096 };

/* This rank's part of a table. */
typedef struct {
    const lf_schema *schema;
    lf_spool *spool;
    size_t total_rows, first_row;
    bool is_needed_later;
} share;

typedef struct {
    lf_pipeline *pipeline;
    lf_table *pieces;
    size_t first_piece, piece_count, rows;
    lf_buffer room, site_room, cells;
} batch;

/* Where the batch that starts at a piece ends. */
static size_t batch_end(const lf_spool *spool, size_t first)
{
    size_t most_rows = lf_batch_bytes(LF_MEBIBYTES(2)) / sizeof(float), rows = 0, end = first;
    while (end < lf_spool_pieces(spool) && end - first < MOST_PIECES && rows < most_rows)
        rows += lf_spool_rows(spool, end++);
    return end;
}

/* /observations/run and /observations/site were not known when the rows were spooled. */
static void fill_reference(batch *it, int column, size_t index, int32_t *cells)
{
    lf_pipeline *pipeline = it->pipeline;
    lf_observations sites;
    lf_spool_view(pipeline->site_numbers, index, 1, &it->site_room, &sites.table);
    int32_t run = pipeline->local_runs.items[index].number;
    if (column == LF_INDEX(observations, run))
        for (size_t row = 0; row < sites.rows; row++)
            cells[row] = run;
    else
        for (size_t row = 0; row < sites.rows; row++)
            cells[row] = pipeline->site_of_local[sites.site[row]];
}

static const char *gather_column(batch *it, const lf_schema *schema, int column)
{
    lf_type type = schema->columns[column].type;
    it->cells.size = 0;
    char *next = lf_buffer_extend(&it->cells, it->rows * lf_type_size(type));
    for (size_t i = 0; i < it->piece_count; i++) {
        const lf_table *piece = &it->pieces[i];
        size_t bytes = piece->rows * lf_type_size(type);
        if (piece->column[column])
            memcpy(next, piece->column[column], bytes);
        else if (type == LF_ROW && bytes)
            fill_reference(it, column, it->first_piece + i, (int32_t *)(void *)next);
        else
            lf_fill_missing(type, next, piece->rows);
        next += bytes;
    }
    return it->cells.data;
}

static void write_share(lf_pipeline *pipeline, share mine)
{
    lf_columns written = lf_spool_columns(mine.spool);
    for (int c = 0; c < mine.schema->column_count; c++)
        written |= (lf_columns)(mine.schema->columns[c].type == LF_ROW) << c;
    lf_team_or((uint8_t *)&written, sizeof written);
    int64_t batches = 0;
    for (size_t next = 0; next < lf_spool_pieces(mine.spool); next = batch_end(mine.spool, next))
        batches++;

    batch it = {.pipeline = pipeline, .pieces = lf_alloc(MOST_PIECES, sizeof(lf_table))};
    lf_writer_begin_table(pipeline->writer, mine.schema, mine.total_rows, written);
    for (batches = lf_team_max(batches); batches > 0; batches--) {
        it.piece_count = batch_end(mine.spool, it.first_piece) - it.first_piece;
        lf_spool_view(mine.spool, it.first_piece, it.piece_count, &it.room, it.pieces);
        it.rows = 0;
        for (size_t i = 0; i < it.piece_count; i++)
            it.rows += it.pieces[i].rows;
        for (int c = 0; c < mine.schema->column_count; c++)
            if (written >> c & 1)
                lf_writer_put(pipeline->writer, c, mine.first_row, it.rows,
                              gather_column(&it, mine.schema, c));
        lf_staging_start_sync(&pipeline->output);
        mine.first_row += it.rows;
        it.first_piece += it.piece_count;
        /* The page cache can then take these pages, rather than as many again. */
        if (!mine.is_needed_later)
            lf_spool_release(mine.spool, it.first_piece);
    }
    lf_writer_end_table(pipeline->writer);
    free(it.pieces);
    lf_buffer_free(&it.room);
    lf_buffer_free(&it.site_room);
    lf_buffer_free(&it.cells);
}

static void count_rows(share *into, int32_t rows, bool before_mine)
{
    into->total_rows += (size_t)rows;
    into->first_row += before_mine ? (size_t)rows : 0;
}

static void release(lf_spool **spool)
{
    lf_spool_destroy(*spool);
    *spool = NULL;
}

bool lf_step_write(lf_pipeline *pipeline, lf_error *error)
{
    share observations = {.schema = &lf_observations_schema, .spool = pipeline->measures};
    share samples = {.schema = &lf_samples_schema, .spool = pipeline->samples};
    share stats = {.schema = &lf_stats_schema, .spool = pipeline->stats, .is_needed_later = true};
    int32_t first_run = -1;
    for (size_t i = 0; first_run < 0 && i < pipeline->local_runs.count; i++)
        first_run = pipeline->local_runs.items[i].number;
    for (int32_t run = 0; (size_t)run < pipeline->runs.count; run++) {
        count_rows(&observations, pipeline->runs.items[run].observation_count, run < first_run);
        count_rows(&samples, pipeline->sample_counts[run], run < first_run);
    }
    for (size_t config = 0; config < pipeline->config_count; config++)
        count_rows(&stats, pipeline->stat_counts[config], config < pipeline->first_config);

    pipeline->writer = lf_writer_create(&(lf_writer_options){.output = &pipeline->output.file,

                                                             .collective = lf_team_size() > 1,
                                                             .compress = pipeline->compress,
                                                             .hints = pipeline->options->hints});
    write_share(pipeline, observations);
    release(&pipeline->measures);
    release(&pipeline->site_numbers);
    write_share(pipeline, samples);
    release(&pipeline->samples);
    write_share(pipeline, stats);
    size_t count;
    uint32_t *checksums = lf_writer_end_collective(pipeline->writer, &count);
    lf_team_xor(checksums, count);
    return lf_staging_hand_over(&pipeline->output, error);
}
