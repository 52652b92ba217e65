#include "read/oneview/parser.h"

#include <math.h>

void lf_parser_start(lf_parser *parser, lf_places *places)
{
    parser->locator.places = places;
    parser->scratch.places = &parser->scratch_places;
    parser->locator.warnings = parser->scratch.warnings = &parser->warnings;
}

void lf_parser_reset(lf_parser *parser)
{
    parser->tables_used = 0;
    lf_arena_reset(&parser->arena);
    lf_plans_trim(&parser->plans);
}

void lf_parser_free(lf_parser *parser)
{
    for (size_t i = 0; i < parser->tables.count; i++) {
        lf_table_free(&parser->tables.items[i]->table);
        free(parser->tables.items[i]);
    }
    free((void *)parser->tables.items);
    free(parser->builders.items);
    lf_locator_free(&parser->locator);
    lf_locator_free(&parser->scratch);
    lf_places_free(&parser->scratch_places);
    lf_decoder_free(&parser->decoder);
    lf_buffer_free(&parser->named_file);
    lf_rows_free(&parser->rows);
    lf_plans_free(&parser->plans);
    lf_interner_free(&parser->warnings);
    lf_interner_free(&parser->keys.texts);
    free(parser->keys.items.items);
    lf_arena_free(&parser->arena);
}

lf_run_builder lf_start_run(lf_parser *parser, const char *name, lf_columns columns)
{
    if (parser->tables_used == parser->tables.count) {
        lf_observations *added = lf_alloc(1, sizeof *added);
        *added = LF_EMPTY(observations);
        LF_RESERVE(parser->tables, parser->tables.count + 1);
        parser->tables.items[parser->tables.count++] = added;
    }
    lf_observations *table = parser->tables.items[parser->tables_used++];
    columns |= LF_COLUMNS_OF_EVERY_RUN;
    table->rows = 0;
    lf_table_reserve(&table->table, 0, columns);
    return (lf_run_builder){lf_unknown_run(name), table, columns};
}

lf_run lf_finish_run(const lf_run_builder *builder)
{
    lf_run run = builder->run;
    run.observations.rows = builder->table->rows;
    for (int c = 0; c < lf_observations_schema.column_count; c++)
        if (builder->columns >> c & 1)
            run.observations.table.column[c] = builder->table->table.column[c];
    return run;
}

bool lf_read_id(lf_span cell, int32_t *id)
{
    /* In the tree of expert_summary.html, a geometric shape (U+25A0 to U+25FF) comes first. */
    uint32_t code;
    size_t size = cell.size ? lf_utf8_decode(cell, &code) : 0;
    if (size && code >= 0x25a0 && code <= 0x25ff)
        cell = lf_trim(lf_from(cell, size));
    (void)lf_take_prefix(&cell, "Loop");
    return lf_read_whole(cell, id) == LF_NUMBER;
}

static bool must_be_positive(int column)
{
    return lf_same(lf_observations_schema.columns[column].units, "s") ||
           column == LF_INDEX(observations, coverage_pct);
}

/* The plain path, for a cell that the fast one declined. */
__attribute__((noinline)) static bool read_measure(lf_rows *rows, lf_span cell, const char *label,
                                                   int column, float *out)
{
    double value;
    const char *units = lf_observations_schema.columns[column].units;
    if (cell.size && lf_is_digit(*cell.data))
        (void)lf_take_suffix(&cell, units);
    if (!lf_rows_number(rows, cell, label, !must_be_positive(column), &value))
        return false;
    *out = (float)value;
    return true;
}

static bool read_floats(lf_rows *rows, const lf_header_plan *plan, const lf_run_plan *run,
                        size_t first, lf_table *table)
{
    const float *numbers = rows->numbers + first;
    for (size_t i = 0, row = table->rows; i < run->float_count; i++) {
        lf_binding bound = run->floats[i];
        float *out = (float *)table->column[bound.column] + row;
        *out = numbers[bound.cell];
        if (__builtin_expect(*out < 0, 0) &&
            !read_measure(rows, lf_rows_cell(rows, first + bound.cell), plan->labels[bound.cell],
                          bound.column, out))
            return false;
    }
    return true;
}

static bool read_threads(lf_rows *rows, size_t cell, const char *label, int32_t *out)
{
    if ((cell < rows->count && lf_short_whole(lf_rows_cells(rows, cell, cell), out)) ||
        lf_read_whole(lf_rows_cell(rows, cell), out) != LF_NUMBER_INVALID)
        return true;
    lf_span text = lf_rows_cell(rows, cell);
    return lf_rows_fail(rows, "\"%.*s\" under \"%s\" is not a count", LF_QUOTED(text), label);
}

bool lf_observe(lf_rows *rows, const lf_header_plan *plan, const lf_run_plan *run, size_t first,
                int32_t site, int32_t id, lf_run_builder *builder)
{
    lf_observations *table = builder->table;
    size_t row = table->rows;
    if (row == table->capacity)
        lf_table_reserve(&table->table, row + 1, builder->columns);
    table->site[row] = site;
    table->asm_id[row] = id;
    table->coverage_pct[row] = table->time_s[row] = NAN;
    if (!read_floats(rows, plan, run, first, &table->table))
        return false;
    if (run->threads_cell != LF_NO_CELL &&
        !read_threads(rows, first + run->threads_cell, plan->labels[run->threads_cell],
                      &table->nb_threads[row]))
        return false;
    /* ONE View gives an absent loop a coverage of 0, and no time. */
    if (!isnan(table->time_s[row]) || !plan->has_time)
        table->rows++;
    else if (table->coverage_pct[row] > 0)
        return lf_rows_fail(rows, "the loop has a coverage, but nothing under \"%s\"%s",
                            plan->labels[run->time_cell],
                            first + run->time_cell < rows->count ? "" : ": the row is cut off");
    return true;
}
