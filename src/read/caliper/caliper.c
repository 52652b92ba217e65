#include "read/caliper/caliper.h"

#include "input/names.h"
#include "read/caliper/metadata.h"
#include "read/caliper/times.h"
#include "study/programs.h"

#include <zlib.h>

/* Inflates only the first few bytes, as every gzipped report of any format comes by here. */
static bool inflates_to_a_record(lf_span bytes)
{
    enum { WITH_GZIP_HEADER = 16 };
    char start[sizeof LF_RECORD_START] = "";
    z_stream stream = {.next_in = (Bytef *)bytes.data,
                       .avail_in = (uInt)bytes.size,
                       .next_out = (Bytef *)start,
                       .avail_out = sizeof start - 1};
    if (inflateInit2(&stream, MAX_WBITS + WITH_GZIP_HEADER) != Z_OK)
        lf_fatal("out of memory while inflating");
    (void)inflate(&stream, Z_SYNC_FLUSH); /* after a failure, `start` is no record */
    (void)inflateEnd(&stream);
    return lf_same(start, LF_RECORD_START);
}

static lf_span text_of(const lf_content *content)
{
    lf_span text = lf_buffer_span(&content->bytes);
    (void)lf_take_prefix(&text, "\xef\xbb\xbf");
    return text;
}

lf_read_status lf_sniff_caliper(lf_parser *parser, const lf_content *content, lf_error *error)
{
    (void)parser;
    (void)error;
    const lf_span bytes = text_of(content);
    return (lf_is_gzip(bytes) ? inflates_to_a_record(bytes) : lf_has_prefix(bytes, LF_RECORD_START))
               ? LF_READ_OK
               : LF_READ_NO_REPORT;
}

/* A run that was killed leaves a file too short to be known by its content. It must not be passed
 * over in silence, so its name decides. */
static bool is_stub(const lf_content *content)
{
    return content->bytes.size < strlen(LF_RECORD_START) &&
           lf_has_suffix(lf_without_gz(content->shown), ".cali");
}

/* Where the executable is unknown, or is only named after its build, a region that holds all the
 * others may name the program. */
static void name_app(const lf_region_rows *rows, lf_run *run, lf_arena *arena)
{
    const char *outermost = "";
    size_t count = 0;
    for (size_t r = 0; r < rows->regions.count; r++) {
        const lf_marked_region *it = &rows->regions.items[r];
        if (it->depth == 1 && !it->is_mpi_call) {
            outermost = it->has_children ? it->name : "";
            count++;
        }
    }
    if (count == 1 && !rows->is_sampled && !lf_first_telling_word(run->app, arena).size &&
        lf_first_telling_word(outermost, arena).size)
        run->app = outermost;
}

lf_read_status lf_read_caliper(lf_parser *parser, const lf_content *content, lf_export *export,
                               lf_error *error)
{
    const lf_records records = {text_of(content), content->shown, .error = error};
    if (!lf_has_prefix(records.rest, LF_RECORD_START) && !is_stub(content))
        return LF_READ_NO_REPORT;
    lf_arena *arena = &parser->arena;
    lf_run *run = lf_arena_alloc(arena, 1, sizeof *run);
    *run = lf_unknown_run("run_0");
    lf_context_forest forest = {0};
    lf_region_rows rows = {0};
    int32_t world_size = -1;
    const bool done = lf_read_forest(records, &forest) &&
                      lf_read_region_rows(records, &forest, &rows, arena) &&
                      lf_read_globals(records, &forest, run, &world_size, arena);
    if (done) {
        lf_set_region_times(&rows, world_size, run, &parser->warnings, arena);
        name_app(&rows, run, arena);
        *export = (lf_export){.kind = LF_SINGLE, .runs = run, .run_count = 1, .reference_run = -1};
    }
    lf_region_rows_free(&rows);
    lf_context_forest_free(&forest);
    return done ? LF_READ_OK : LF_READ_REJECTED;
}
