/* A stamp changes with what a reader would load and the folders that hold it, and nothing else. */
#include "base/clock.h"
#include "read/stamps.h"
#include "unit.h"

#include <fcntl.h>
#include <ftw.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define TABLE "experiment/shared/run_0/expert_loops.csv"
#define LOOPS "Loop id;Source Location;Time (s)\n1;exec - a.c:1-2;"

static void write_file(const char *path, const char *text)
{
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void set_modified(const char *path, time_t seconds)
{
    const struct timespec times[] = {{.tv_nsec = UTIME_OMIT}, {.tv_sec = seconds}};
    assert_int_equal(utimensat(AT_FDCWD, path, times, 0), 0);
}

static int set_up(void **state)
{
    const char *temporary = getenv("TMPDIR");
    static char folder[4096];
    assert_true(snprintf(folder, sizeof folder, "%s/loopfold-XXXXXX",
                         temporary ? temporary : "/tmp") < (int)sizeof folder);
    *state = mkdtemp(folder);
    if (!*state || chdir(folder) || mkdir("experiment", 0700) || mkdir("experiment/shared", 0700) ||
        mkdir("experiment/shared/run_0", 0700))
        return -1;
    write_file(TABLE, LOOPS "1.5\n");
    write_file("experiment/config.json", "{}");
    return 0;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *where)
{
    (void)status, (void)kind, (void)where;
    return remove(path);
}

static int tear_down(void **state)
{
    return chdir("/") || nftw(*state, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static lf_stamp stamp_of(const char *path)
{
    lf_stamp stamp;
    assert_true(lf_stamp_input(path, &stamp));
    return stamp;
}

static bool has_changed(lf_stamp *stamp, lf_stamp now)
{
    bool changed = stamp->hash.high != now.hash.high || stamp->hash.low != now.hash.low;
    *stamp = now;
    return changed;
}

static void each_part_of_a_status_counts(void **state)
{
    (void)state;
    const lf_file_status statuses[] = {
        {.size = 1}, {.inode = 1}, {.modified_ns = 1}, {.changed_ns = 1}};
    for (size_t i = 0; i < LF_COUNT(statuses); i++) {
        lf_stamp plain = {0}, other = {0};
        lf_stamp_add(&plain, "", &(lf_file_status){0});
        lf_stamp_add(&other, "", &statuses[i]);
        assert_true(has_changed(&plain, other));
    }
}

static void only_the_files_that_are_read_count(void **state)
{
    (void)state;
    write_file("experiment/shared/run_0/log.txt", "first");
    lf_stamp stamp = stamp_of("experiment");
    write_file("experiment/shared/run_0/log.txt", "later");
    assert_false(has_changed(&stamp, stamp_of("./experiment")));
    write_file("experiment/shared/run_0/status.csv", "lprof;\ntrue;");
    assert_true(has_changed(&stamp, stamp_of("experiment")));
    assert_int_equal(rename("experiment/shared/run_0", "experiment/shared/run_1"), 0);
    assert_true(has_changed(&stamp, stamp_of("experiment")));
    assert_int_equal(remove("experiment/config.json"), 0);
    assert_true(has_changed(&stamp, stamp_of("experiment")));
    write_file("experiment/shared/run_1/lprof_functions.csv", "module;");
    assert_true(has_changed(&stamp, stamp_of("experiment")));
}

static void a_replacement_of_the_same_size_and_age_counts(void **state)
{
    (void)state;
    write_file("new", LOOPS "2.5\n");
    set_modified("new", 1000);
    set_modified(TABLE, 1000);
    lf_stamp whole = stamp_of("experiment"), file = stamp_of(TABLE);
    assert_int_equal(rename("new", TABLE), 0);
    assert_true(has_changed(&whole, stamp_of("experiment")));
    assert_true(has_changed(&file, stamp_of(TABLE)));
}

static void the_newest_time_is_of_any_file_and_either_kind(void **state)
{
    (void)state;
    const int64_t second = 1000000000, future = 4000000000;
    struct stat status;
    set_modified(TABLE, 1000);
    assert_int_equal(stat(TABLE, &status), 0);
    assert_int_equal(stamp_of(TABLE).newest_ns,
                     status.st_ctim.tv_sec * second + status.st_ctim.tv_nsec);
    set_modified("experiment/config.json", future);
    assert_int_equal(stamp_of("experiment").newest_ns, future * second);
}

static void loading_gives_the_same_stamp(void **state)
{
    (void)state;
    lf_places places = {0};
    lf_reader *reader = lf_reader_create(&places);
    const char *paths[] = {TABLE, "experiment", TABLE};
    /* Extra files: one that loads, one that cannot, and one that is not there. */
    write_file("experiment/shared/run_0/lprof_functions.csv", "module;");
    assert_int_equal(mkfifo("experiment/shared/run_0/summary_2.json", 0600), 0);
    assert_int_equal(symlink("nowhere", "experiment/shared/run_0/lprof_ranks_labels.csv"), 0);
    for (size_t i = 0; i < LF_COUNT(paths); i++) {
        lf_hash128 hash;
        lf_error error;
        assert_int_equal(lf_reader_load(reader, paths[i], "input", &hash, &error), LF_READ_OK);
        lf_stamp loaded = lf_reader_stamp(reader), listed = stamp_of(paths[i]);
        assert_memory_equal(&loaded, &listed, sizeof loaded);
    }
    lf_reader_destroy(reader);
    lf_places_free(&places);
}

static void a_file_added_since_the_listing_is_loaded(void **state)
{
    (void)state;
    const lf_file_clock clock = lf_file_clock_start(NULL);
    lf_file root;
    lf_experiment_listing listing = {0};
    lf_buffer files = {0};
    lf_error error;
    assert_true(lf_file_open(&lf_file_system, "experiment", &root));
    assert_true(lf_list_experiment(&listing, &root, "experiment", &error));
    lf_experiment_listing_pack(&files, &listing);
    write_file("experiment/shared/run_0/lprof_functions.csv", "module;");
    lf_pause(50);

    lf_places places = {0};
    lf_reader *reader = lf_reader_create(&places);
    char hash[LF_HASH128_TEXT], loaded[LF_HASH128_TEXT], now[LF_HASH128_TEXT];
    assert_int_equal(lf_load_stamped(reader, "experiment", "input", lf_buffer_span(&files), &clock,
                                     hash, loaded, &error),
                     LF_READ_OK);
    lf_stamp_text("experiment", now);
    assert_string_equal(loaded, now);
    lf_reader_destroy(reader);
    lf_places_free(&places);
    lf_buffer_free(&files);
    lf_experiment_listing_free(&listing);
    lf_file_close(&root);
}

static void what_is_missing_has_no_stamp(void **state)
{
    (void)state;
    lf_stamp stamp;
    assert_false(lf_stamp_input("absent", &stamp));
    assert_int_equal(symlink("absent", "experiment/config.lua"), 0);
    assert_false(lf_stamp_input("experiment", &stamp));
}

#define IN_FOLDER(test) cmocka_unit_test_setup_teardown(test, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_part_of_a_status_counts),
        IN_FOLDER(only_the_files_that_are_read_count),
        IN_FOLDER(a_replacement_of_the_same_size_and_age_counts),
        IN_FOLDER(the_newest_time_is_of_any_file_and_either_kind),
        IN_FOLDER(loading_gives_the_same_stamp),
        IN_FOLDER(a_file_added_since_the_listing_is_loaded),
        IN_FOLDER(what_is_missing_has_no_stamp),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
