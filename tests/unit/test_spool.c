/* Spools give back what they were given, from memory and from their file. */
#include "unit.h"

#include "base/file.h"
#include "model/schema.h"
#include "parallel/spool.h"

#include <math.h>
#include <unistd.h>

enum { PIECES = 200, MOST_ROWS = 50 };

typedef struct {
    char directory[32];
    lf_replacement output;
} place;

static int make_directory(void **state)
{
    static place it;
    lf_arena arena = {0};
    it = (place){.directory = "/tmp/loopfold-spool-XXXXXX"};
    if (!mkdtemp(it.directory))
        return -1;
    lf_replacement_start(&it.output, lf_path_join(&arena, it.directory, "s.h5"));
    lf_arena_free(&arena);
    *state = &it;
    return 0;
}

/* Fails if a spool has left a file. */
static int remove_directory(void **state)
{
    place *it = *state;
    lf_replacement_free(&it->output);
    return rmdir(it->directory);
}

static const size_t budgets[] = {64, 5000, 1 << 20};
/* Between one block that is put and the next: in order, and two ways out of it. */
static const int32_t strides[] = {1, 7, PIECES - 1};

/* Piece p has p % MOST_ROWS rows, and only the odd ones have coverage. The parts of the first third
 * can be narrow. */
static lf_spool *filled_spool(const place *it, size_t budget, int32_t stride)
{
    lf_spool *spool = lf_spool_create(&lf_samples_schema, budget, &it->output);
    lf_samples rows = LF_EMPTY(samples);
    for (int32_t turn = 0; turn < PIECES; turn++) {
        int32_t block = turn * stride % PIECES;
        rows.rows = 0;
        for (int32_t row = 0; row < block % MOST_ROWS; row++) {
            lf_table_add_row(&rows.table);
            rows.part[row] = 1000 * block + row;
            rows.coverage_pct[row] = (float)row / 4;
        }
        lf_spool_put(spool, (size_t)block, &rows.table,
                     LF_BIT(samples, part) | (block % 2 ? LF_BIT(samples, coverage_pct) : 0));
    }
    lf_table_free(&rows.table);
    return spool;
}

static void check_piece(const lf_table *view, size_t block)
{
    const lf_samples rows = {*view};
    assert_int_equal(rows.rows, block % MOST_ROWS);
    assert_null(rows.time_s);
    assert_int_equal(rows.coverage_pct != NULL, block % 2);
    for (size_t row = 0; row < rows.rows; row++) {
        assert_int_equal(rows.part[row], 1000 * block + row);
        assert_true(!rows.coverage_pct || rows.coverage_pct[row] == (float)row / 4);
    }
}

static void any_stretch_comes_back_whatever_the_budget_and_order(void **state)
{
    static lf_row_block blocks[PIECES];
    uint64_t random = 1;
    lf_buffer room = {0}, wide = {0};
    lf_buffer_extend(&wide, sizeof(double) * 2 * MOST_ROWS);
    for (size_t way = 0; way < LF_COUNT(budgets) * LF_COUNT(strides); way++) {
        lf_spool *spool = filled_spool(*state, budgets[way / LF_COUNT(strides)],
                                       strides[way % LF_COUNT(strides)]);
        assert_int_equal(lf_spool_blocks(spool), PIECES);
        for (int turn = 0; turn < 50; turn++) {
            uint32_t first = draw(&random, PIECES), count = 1 + draw(&random, PIECES - first);
            lf_spool_load(spool, first, count, &room, blocks);
            for (size_t i = 0; i < count; i++) {
                lf_table view = lf_row_block_view(&blocks[i], LF_ALL_COLUMNS, wide.data);
                check_piece(&view, first + i);
            }
        }
        lf_spool_destroy(spool);
    }
    lf_buffer_free(&wide);
    lf_buffer_free(&room);
}

static void releasing_earlier_pieces_leaves_later_ones_whole(void **state)
{
    lf_buffer room = {0};
    for (size_t way = 0; way < LF_COUNT(budgets) * LF_COUNT(strides); way++) {
        lf_spool *spool = filled_spool(*state, budgets[way / LF_COUNT(strides)],
                                       strides[way % LF_COUNT(strides)]);
        for (size_t block = 0; block < PIECES; block++) {
            lf_table view = lf_spool_view(spool, block, LF_ALL_COLUMNS, &room);
            check_piece(&view, block);
            lf_spool_release(spool, block + 1);
        }
        lf_spool_destroy(spool);
    }
    lf_buffer_free(&room);
}

static void a_view_has_only_the_columns_asked_for(void **state)
{
    lf_buffer room = {0};
    for (size_t b = 0; b < LF_COUNT(budgets); b++) {
        lf_spool *spool = filled_spool(*state, budgets[b], 1);
        lf_samples rows = {lf_spool_view(spool, 109, LF_BIT(samples, coverage_pct), &room)};
        assert_true(!rows.part && rows.coverage_pct[8] == 2);
        rows.table = lf_spool_view(spool, 109, LF_BIT(samples, part), &room);
        assert_true(!rows.coverage_pct && rows.part[8] == 109008);
        lf_spool_destroy(spool);
    }
    lf_buffer_free(&room);
}

static void pieces_follow_each_other_in_a_message(void **state)
{
    lf_spool *spool = filled_spool(*state, 1 << 20, 1);
    lf_buffer room = {0}, message = {0};
    for (size_t block = 0; block < PIECES; block++) {
        lf_table view = lf_spool_view(spool, block, LF_ALL_COLUMNS, &room);
        lf_row_block_pack(&message, &view, LF_ALL_COLUMNS);
    }
    lf_span rest = lf_buffer_span(&message);
    for (size_t block = 0; block < PIECES; block++) {
        lf_table view = lf_row_block_unpack(&rest, &lf_samples_schema);
        check_piece(&view, block);
    }
    assert_int_equal(rest.size, 0);
    lf_buffer_free(&message);
    lf_buffer_free(&room);
    lf_spool_destroy(spool);
}

/* Puts a cell in some row of a column of zeros, and checks that all come back bit for bit. */
static bool is_kept_narrow(int column, const void *cell, uint64_t *random)
{
    enum { ROWS = 21 };
    uint32_t cells[ROWS] = {0}, back[ROWS];
    uint64_t bytes[ROWS];
    memcpy(&cells[draw(random, ROWS)], cell, sizeof *cells);
    lf_table table = {.schema = &lf_samples_schema, .rows = ROWS};
    table.column[column] = cells;
    lf_shape shape = lf_row_block_make((char *)bytes, &table, lf_shape_of(&table, LF_ALL_COLUMNS));
    lf_row_block block = lf_row_block_at((const char *)bytes, table.schema, shape);
    lf_row_block_copy(&block, column, back);
    assert_memory_equal(back, cells, sizeof cells);
    return shape.narrow;
}

static void only_cells_that_lose_nothing_are_narrow(void **state)
{
    (void)state;
    const int figure = LF_INDEX(samples, time_s), count = LF_INDEX(samples, versions);
    uint64_t random = 1;
    for (int32_t n = 0; n < 70000; n++) {
        assert_int_equal(is_kept_narrow(figure, &(float){(float)(n / 100.0)}, &random), n < 65535);
        assert_int_equal(is_kept_narrow(count, &n, &random), n < 65535);
        uint32_t any = draw(&random, UINT32_MAX);
        (void)is_kept_narrow(figure, &any, &random);
        (void)is_kept_narrow(count, &any, &random);
    }
    assert_true(is_kept_narrow(figure, &(float){NAN}, &random));
    assert_true(is_kept_narrow(count, &(int32_t){-1}, &random));
    const float figures[] = {-0.0F, -0.01F, 0.001F, 1e-40F, 1e30F, INFINITY, -INFINITY, -NAN};
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        assert_false(is_kept_narrow(figure, &figures[i], &random));
    const int32_t counts[] = {-2, INT32_MIN, INT32_MAX};
    for (size_t i = 0; i < LF_COUNT(counts); i++)
        assert_false(is_kept_narrow(count, &counts[i], &random));
}

#define IN_DIRECTORY(test) cmocka_unit_test_setup_teardown(test, make_directory, remove_directory)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_DIRECTORY(any_stretch_comes_back_whatever_the_budget_and_order),
        IN_DIRECTORY(a_view_has_only_the_columns_asked_for),
        cmocka_unit_test(only_cells_that_lose_nothing_are_narrow),
        IN_DIRECTORY(releasing_earlier_pieces_leaves_later_ones_whole),
        IN_DIRECTORY(pieces_follow_each_other_in_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
