#include "read/stamps.h"

#include "base/clock.h"

#include <sys/stat.h>

static const int64_t second_ns = 1000000000, millisecond_ns = 1000000;

lf_file_clock lf_file_clock_start(const char *recent)
{
    lf_file_clock clock = {(int64_t)(lf_clock_seconds(CLOCK_REALTIME) * 1e9), lf_now()};
    struct stat status;
    if (recent && stat(recent, &status) == 0)
        clock.start_ns =
            LF_MIN(clock.start_ns, status.st_ctim.tv_sec * second_ns + status.st_ctim.tv_nsec);
    return clock;
}

static int64_t now_ns(const lf_file_clock *clock)
{
    return clock->start_ns + (int64_t)((lf_now() - clock->start_s) * 1e9);
}

/* A time by which the tick of a file's timestamp is surely over. Lustre counts whole seconds and
 * FAT pairs of them; most other file systems count the kernel's ticks of 1 to 10 ms. */
static int64_t end_of_tick(int64_t time_ns)
{
    return time_ns + (time_ns % second_ns ? 20 * millisecond_ns : 2 * second_ns);
}

void lf_stamp_format(lf_stamp stamp, char text[LF_HASH128_TEXT])
{
    const uint64_t words[] = {stamp.hash.high, stamp.hash.low, LF_READER_VERSION};
    lf_hash128_format(lf_hash128_of((lf_span){(const char *)words, sizeof words}), text);
}

void lf_stamp_text(const char *path, char text[LF_HASH128_TEXT])
{
    lf_stamp stamp;
    *text = '\0';
    if (lf_stamp_input(path, &stamp))
        lf_stamp_format(stamp, text);
}

lf_read_status lf_load_stamped(lf_reader *reader, const char *path, const char *shown,
                               lf_span files, const lf_file_clock *clock,
                               char hash[LF_HASH128_TEXT], char stamp[LF_HASH128_TEXT],
                               lf_error *error)
{
    lf_reader_take_listing(reader, files);
    for (bool may_wait = true;; may_wait = false) {
        int64_t started_ns = may_wait && files.size ? clock->start_ns : now_ns(clock);
        lf_hash128 content;
        *hash = *stamp = '\0';
        lf_read_status status = lf_reader_load(reader, path, shown, &content, error);
        if (status != LF_READ_OK)
            return status;
        lf_hash128_format(content, hash);
        lf_stamp seen = lf_reader_stamp(reader);
        int64_t end_ns = end_of_tick(seen.newest_ns), wait_ns = end_ns - now_ns(clock);
        if (end_ns <= started_ns)
            lf_stamp_format(seen, stamp);
        if (end_ns <= started_ns || wait_ns > 3 * second_ns || !may_wait)
            return status;
        if (wait_ns > 0)
            lf_pause((long)(wait_ns / millisecond_ns) + 1);
        lf_reader_close_archive(reader);
    }
}
