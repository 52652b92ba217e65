/* The store's reader, on a small store that the writer makes. */
#include "unit.h"

#include "base/file.h"
#include "store/format/layout.h"
#include "store/read/store.h"
#include "store/write/writer.h"

#include <fcntl.h>
#include <unistd.h>

enum { ROWS = 2 * LF_BLOCK_ROWS + 100 };

static char directory[32];
static lf_replacement output;

/* /settings and /checksums, an /observations whose asm_id is the row, and otherwise no rows. */
static int write_store(void **state)
{
    (void)state;
    static int32_t ids[ROWS];
    lf_arena arena = {0};
    lf_error error;
    (void)snprintf(directory, sizeof directory, "/tmp/loopfold-store-XXXXXX");
    if (!mkdtemp(directory))
        return -1;
    lf_replacement_start(&output, lf_path_join(&arena, directory, "s.h5"));
    lf_arena_free(&arena);
    if (close(lf_replacement_create(&output, &error)) != 0)
        return -1;
    for (int32_t row = 0; row < ROWS; row++)
        ids[row] = row;
    size_t checksums;
    lf_writer *writer = lf_writer_create(&(lf_writer_options){.output = &output});
    lf_writer_begin_table(writer, &lf_observations_schema, ROWS, LF_BIT(observations, asm_id));
    lf_writer_put(writer, LF_INDEX(observations, asm_id), 0, 1000, ids);
    lf_writer_put(writer, LF_INDEX(observations, asm_id), 1000, ROWS - 1000, ids + 1000);
    lf_writer_end_table(writer);
    lf_writer_end_collective(writer, &checksums);
    lf_writer_resume(writer);
    for (const lf_schema *const *schema = lf_schemas; *schema; schema++)
        if (*schema != &lf_observations_schema && *schema != &lf_settings_schema &&
            !(*schema)->until)
            lf_writer_add_table(writer, &(lf_table){.schema = *schema});
    lf_writer_add_settings(writer, "{\"inputs\":[\"\xc3\xa9\"]}");
    lf_writer_finish(writer);
    lf_writer_destroy(writer);
    return lf_replacement_commit(&output, &error) ? 0 : -1;
}

static int remove_store(void **state)
{
    (void)state;
    int status = unlink(output.path);
    lf_replacement_free(&output);
    return status ? status : rmdir(directory);
}

static lf_store *open_store(void)
{
    lf_error error;
    lf_store *store = lf_store_open(output.path, &error);
    assert_non_null(store);
    return store;
}

static bool read_ids(lf_store *store, size_t first, size_t count, int32_t *ids, lf_error *error)
{
    return lf_store_read_column(store, &lf_observations_schema, LF_INDEX(observations, asm_id),
                                first, count, ids, error);
}

static void any_stretch_is_read_across_blocks_and_the_cache(void **state)
{
    (void)state;
    static int32_t ids[ROWS];
    lf_store *store = open_store();
    lf_error error;
    uint64_t random = 1;
    for (int turn = 0; turn < 200; turn++) {
        uint32_t first = turn % 4 ? draw(&random, ROWS) : LF_BLOCK_ROWS * draw(&random, 3);
        uint32_t count = 1 + draw(&random, ROWS - first);
        assert_true(read_ids(store, first, count, ids, &error));
        size_t right = 0;
        while (right < count && (size_t)ids[right] == first + right)
            right++;
        assert_int_equal(right, count);
    }
    assert_false(read_ids(store, ROWS - 1, 2, ids, &error));
    lf_store_close(store);
}

static void an_unwritten_column_is_missing_and_a_text_is_whole(void **state)
{
    (void)state;
    lf_store *store = open_store();
    lf_error error;
    float time_s = 0;
    const char *job;
    assert_true(lf_store_read_column(store, &lf_observations_schema, LF_INDEX(observations, time_s),
                                     ROWS - 1, 1, &time_s, &error));
    assert_true(isnan(time_s));
    assert_true(lf_store_setting(store, "job", &job, &error));
    assert_string_equal(job, "{\"inputs\":[\"\xc3\xa9\"]}");
    lf_store_close(store);
}

static void damage_spoils_its_own_block_and_no_other(void **state)
{
    (void)state;
    hid_t file = H5Fopen(output.path, H5F_ACC_RDONLY, H5P_DEFAULT);
    hid_t dataset = H5Dopen2(file, "/observations/asm_id", H5P_DEFAULT);
    uint64_t offset = H5Dget_offset(dataset) + (LF_BLOCK_ROWS + 5) * sizeof(int32_t);
    lf_release(dataset);
    lf_release(file);
    int descriptor = open(output.path, O_WRONLY);
    assert_true(lf_write_at(descriptor, "x", 1, offset));
    assert_int_equal(close(descriptor), 0);

    lf_store *store = open_store();
    lf_error error;
    int32_t id;
    for (int again = 0; again < 2; again++) {
        assert_false(read_ids(store, LF_BLOCK_ROWS, 1, &id, &error));
        assert_non_null(strstr(error.message, "rows 16384 to 32767"));
    }
    assert_true(read_ids(store, LF_BLOCK_ROWS - 1, 1, &id, &error));
    assert_true(read_ids(store, 2 * (size_t)LF_BLOCK_ROWS, 1, &id, &error));
    lf_store_close(store);
}

#define ON_A_STORE(test) cmocka_unit_test_setup_teardown(test, write_store, remove_store)

int main(void)
{
    const struct CMUnitTest tests[] = {
        ON_A_STORE(any_stretch_is_read_across_blocks_and_the_cache),
        ON_A_STORE(an_unwritten_column_is_missing_and_a_text_is_whole),
        ON_A_STORE(damage_spoils_its_own_block_and_no_other)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
