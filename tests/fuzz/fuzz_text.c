/* Any file: gzip, encodings, delimited text and Markdown, both kinds of table, and numbers. */
#include "check.h"

static void check_cell(lf_span cell, float fast)
{
    double plain;
    int32_t fast_whole, plain_whole;
    lf_number_status status = lf_read_number(cell, LF_MARK_POINT, &plain);
    REQUIRE(fast < 0 || (isnan(fast) ? status == LF_NUMBER_MISSING : fast == (float)plain));
    double exact;
    if (lf_long_decimal(cell, &exact))
        REQUIRE(lf_read_number(cell, LF_MARK_UNCLEAR, &plain) != LF_NUMBER || exact == plain);
    if (lf_short_whole(cell, &fast_whole))
        REQUIRE(lf_read_whole(cell, &plain_whole) == LF_NUMBER && fast_whole == plain_whole);
}

/* Whatever the fast paths accept in the input's last bytes, the plain ones read alike. */
static void check_numbers(lf_span bytes)
{
    enum { MOST = 96 };
    static uint32_t start[1 + LF_SPLIT_ROOM];
    char line[MOST + 1 + LF_PADDING] = {0};
    float values[MOST + 1];
    size_t size = LF_MIN(bytes.size, (size_t)MOST);
    memcpy(line, bytes.data + bytes.size - size, size);
    line[size] = '\n';
    size_t count = lf_splitters()[0](line, '\t', start + 1);
    for (lf_converter *const *convert = lf_converters(); *convert; convert++) {
        (*convert)(line, start, count, values);
        for (size_t i = 0; i < count; i++)
            check_cell((lf_span){line + start[i], start[i + 1] - start[i] - 1}, values[i]);
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lf_span bytes = {(const char *)data, size};
    check_numbers(bytes);
    read_file("", bytes);
    return 0;
}
