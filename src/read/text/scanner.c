#include "read/text/scanner.h"

bool lf_rows_fail(lf_rows *rows, const char *format, ...)
{
    size_t line = 1;
    for (size_t at = 0; at < rows->row_offset; at++)
        line += rows->text.data[at] == '\n';
    va_list arguments;
    va_start(arguments, format);
    lf_error_at_line(rows->error, rows->shown, line, format, arguments);
    va_end(arguments);
    rows->failed = true;
    return false;
}

bool lf_rows_within_limits(lf_rows *rows, size_t bytes)
{
    if (rows->count > LF_MAX_CELLS)
        return lf_rows_fail(rows, "more columns than the limit of %d", LF_MAX_CELLS);
    if (bytes > LF_MAX_LINE_BYTES)
        return lf_rows_fail(rows, "the line is longer than the limit of %d MiB",
                            LF_MAX_LINE_BYTES / LF_MIB);
    return true;
}

bool lf_rows_end_cell(lf_rows *rows)
{
    *lf_buffer_extend(&rows->copy, 1) = '\0';
    rows->start[++rows->count] = (uint32_t)rows->copy.size;
    return lf_rows_within_limits(rows, rows->copy.size);
}

bool lf_rows_finish(lf_rows *rows)
{
    memset(lf_buffer_extend(&rows->copy, sizeof(uint64_t)), 0, sizeof(uint64_t));
    rows->bytes = rows->copy.data;
    return true;
}
