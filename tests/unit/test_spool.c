/* Spools give back what they were given, from memory and from their file. */
#include "unit.h"

#include "base/file.h"
#include "model/schema.h"
#include "parallel/spool.h"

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

/* Piece p has p % MOST_ROWS rows, and only the odd ones have coverage. */
static lf_spool *filled_spool(const place *it, size_t budget)
{
    lf_spool *spool = lf_spool_create(&lf_samples_schema, budget, &it->output);
    lf_samples rows = LF_EMPTY(samples);
    for (int32_t piece = 0; piece < PIECES; piece++) {
        rows.rows = 0;
        for (int32_t row = 0; row < piece % MOST_ROWS; row++) {
            lf_table_add_row(&rows.table);
            rows.part[row] = 1000 * piece + row;
            rows.coverage_pct[row] = (float)row / 4;
        }
        lf_spool_add(spool, &rows.table,
                     LF_BIT(samples, part) | (piece % 2 ? LF_BIT(samples, coverage_pct) : 0));
    }
    lf_table_free(&rows.table);
    return spool;
}

static void check_piece(const lf_table *view, size_t piece)
{
    const lf_samples rows = {*view};
    assert_int_equal(rows.rows, piece % MOST_ROWS);
    assert_null(rows.time_s);
    assert_int_equal(rows.coverage_pct != NULL, piece % 2);
    for (size_t row = 0; row < rows.rows; row++) {
        assert_int_equal(rows.part[row], 1000 * piece + row);
        assert_true(!rows.coverage_pct || rows.coverage_pct[row] == (float)row / 4);
    }
}

static void any_stretch_comes_back_whatever_the_budget(void **state)
{
    static lf_table views[PIECES];
    const size_t budgets[] = {64, 5000, 1 << 20};
    uint64_t random = 1;
    lf_buffer room = {0};
    for (size_t b = 0; b < LF_COUNT(budgets); b++) {
        lf_spool *spool = filled_spool(*state, budgets[b]);
        assert_int_equal(lf_spool_pieces(spool), PIECES);
        for (int turn = 0; turn < 50; turn++) {
            uint32_t first = draw(&random, PIECES), count = 1 + draw(&random, PIECES - first);
            lf_spool_view(spool, first, count, &room, views);
            for (size_t i = 0; i < count; i++)
                check_piece(&views[i], first + i);
        }
        lf_spool_destroy(spool);
    }
    lf_buffer_free(&room);
}

static void releasing_earlier_pieces_leaves_later_ones_whole(void **state)
{
    lf_spool *spool = filled_spool(*state, 5000);
    lf_buffer room = {0};
    for (size_t piece = 0; piece < PIECES; piece++) {
        lf_table view;
        lf_spool_view(spool, piece, 1, &room, &view);
        check_piece(&view, piece);
        lf_spool_release(spool, piece + 1);
    }
    lf_buffer_free(&room);
    lf_spool_destroy(spool);
}

static void pieces_follow_each_other_in_a_message(void **state)
{
    lf_spool *spool = filled_spool(*state, 1 << 20);
    lf_buffer room = {0}, message = {0};
    for (size_t piece = 0; piece < PIECES; piece++) {
        lf_table view;
        lf_spool_view(spool, piece, 1, &room, &view);
        lf_piece_pack(&message, &view, LF_ALL_COLUMNS);
    }
    lf_span rest = lf_buffer_span(&message);
    for (size_t piece = 0; piece < PIECES; piece++) {
        lf_table view = lf_piece_unpack(&rest, &lf_samples_schema);
        check_piece(&view, piece);
    }
    assert_int_equal(rest.size, 0);
    lf_buffer_free(&message);
    lf_buffer_free(&room);
    lf_spool_destroy(spool);
}

#define IN_DIRECTORY(test) cmocka_unit_test_setup_teardown(test, make_directory, remove_directory)

int main(void)
{
    const struct CMUnitTest tests[] = {
        IN_DIRECTORY(any_stretch_comes_back_whatever_the_budget),
        IN_DIRECTORY(releasing_earlier_pieces_leaves_later_ones_whole),
        IN_DIRECTORY(pieces_follow_each_other_in_a_message)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
