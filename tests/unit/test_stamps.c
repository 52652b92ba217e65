/* A stamp is given only once a change to its file could no longer go unseen. */
#include "unit.h"

#include "base/clock.h"
#include "base/file.h"
#include "read/stamps.h"

#include <sys/stat.h>
#include <unistd.h>

typedef struct {
    char hash[LF_HASH128_TEXT], stamp[LF_HASH128_TEXT];
    double age_s; /* of the file, when the load returned */
} loaded;

static loaded write_and_load(int file, const char *path, const char *text, int64_t clock_error_s)
{
    assert_true(lf_write_at(file, text, strlen(text), 0));
    lf_places places = {0};
    lf_reader *reader = lf_reader_create(&places);
    lf_file_clock clock = lf_file_clock_start(NULL);
    clock.start_ns += clock_error_s * 1000000000;
    loaded it;
    lf_error error;
    assert_int_equal(
        lf_load_stamped(reader, path, path, (lf_span){0}, &clock, it.hash, it.stamp, &error),
        LF_READ_OK);
    struct stat status;
    assert_int_equal(fstat(file, &status), 0);
    it.age_s = lf_clock_seconds(CLOCK_REALTIME) - (double)status.st_ctim.tv_sec -
               1e-9 * (double)status.st_ctim.tv_nsec;
    lf_reader_destroy(reader);
    lf_places_free(&places);
    return it;
}

static void a_file_just_written_is_read_after_its_tick(void **state)
{
    (void)state;
    char path[] = "/tmp/loopfold-stamp-XXXXXX", now[LF_HASH128_TEXT];
    int file = mkstemp(path);
    loaded first = write_and_load(file, path, "one", 0);
    lf_stamp_text(path, now);
    assert_string_equal(first.stamp, now);
    assert_true(first.age_s > 0.019);

    loaded second = write_and_load(file, path, "two", 0);
    assert_string_not_equal(first.hash, second.hash);
    assert_string_not_equal(first.stamp, second.stamp);
    /* With the file server's clock far ahead, nothing shows that the tick is over. */
    assert_string_equal(write_and_load(file, path, "two", -60).stamp, "");
    assert_int_equal(close(file) | unlink(path), 0);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_file_just_written_is_read_after_its_tick)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
