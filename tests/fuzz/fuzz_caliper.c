/* Caliper's files: records, the forest, and what is made of its rows and metadata. */
#include "check.h"
#include "read/caliper/caliper.h"

/* The functions never take more than the run, and every key can name a dataset. */
static void check_regions(const lf_run *run)
{
    double sum_s = 0;
    for (size_t i = 0; i < run->functions.count; i++)
        sum_s += run->functions.items[i].time_s;
    REQUIRE(isfinite(run->total_time_s) && run->profiled_time_s <= run->total_time_s);
    REQUIRE(sum_s <= run->profiled_time_s * (1 + 1e-5) + 1e-30);
    REQUIRE(run->time_step_s > 0 && run->stated_processes > 0);
    for (size_t i = 0; i < run->facts.count; i++) {
        const char *key = run->facts.items[i].key;
        REQUIRE(*key && *key != '.' && !strchr(key, '/') && !lf_same(key, "row"));
        REQUIRE(!i || strcmp(run->facts.items[i - 1].key, key) < 0);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lf_places places = {0};
    lf_parser *parser = parser_for(&places);
    lf_content content = {.shown = "input.cali"};
    /* No padding and no spare room, so that any read past the end is caught. */
    content.bytes = (lf_buffer){lf_alloc(size, 1), size, size};
    memcpy(content.bytes.data, data, size);
    lf_export export;
    lf_error error = {0};
    (void)lf_sniff_caliper(parser, &content, &error);
    const lf_read_status status = lf_read_caliper(parser, &content, &export, &error);
    if (status != LF_READ_NO_REPORT)
        check_result(status, &export, &places, &error);
    if (status == LF_READ_OK)
        check_regions(export.runs);
    lf_content_free(&content);
    lf_places_free(&places);
    return 0;
}
