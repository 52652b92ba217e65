#include "read/caliper/records.h"

#include "read/limits.h"

bool lf_records_fail(lf_records *records, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    lf_error_at_line(records->error, records->shown, (size_t)records->line, format, arguments);
    va_end(arguments);
    records->failed = true;
    return false;
}

/* Whether the byte at `at` follows an odd number of backslashes. */
static bool is_escaped(lf_span text, size_t at)
{
    size_t first = at;
    while (first && text.data[first - 1] == '\\')
        first--;
    return (at - first) % 2;
}

/* Takes what precedes the next separator that is not escaped. If there is none, it takes all, and
 * sets text->data to NULL. */
static lf_span take_part(lf_span *text, char separator)
{
    const lf_span all = *text;
    for (size_t at = 0; at < all.size; at++) {
        const char *found = memchr(all.data + at, separator, all.size - at);
        if (!found)
            break;
        at = (size_t)(found - all.data);
        if (!is_escaped(all, at)) {
            *text = lf_from(all, at + 1);
            return lf_before(all, at);
        }
    }
    *text = (lf_span){0};
    return all;
}

static bool take_line(lf_records *records, lf_span *line)
{
    records->line++;
    *line = take_part(&records->rest, '\n');
    if (line->size > LF_MAX_LINE_BYTES)
        return lf_records_fail(records, "the line is longer than %d MiB",
                               LF_MAX_LINE_BYTES / LF_MIB);
    if (memchr(line->data, '\0', line->size))
        return lf_records_fail(records, "the file is damaged: it has a NUL byte");
    if (!records->rest.data)
        return lf_records_fail(
            records,
            "the file is cut off in the middle of a line; a whole one ends with a line feed");
    *line = lf_trim(*line);
    return true;
}

bool lf_next_record(lf_records *records)
{
    lf_span line = {0};
    while (!line.size)
        if (!records->rest.size || !take_line(records, &line))
            return false;
    if (!lf_take_prefix(&line, LF_RECORD_START))
        return lf_records_fail(records, "the line does not start with \"" LF_RECORD_START "\"");
    const lf_span kind = take_part(&line, ',');
    records->fields = line;
    records->kind = lf_span_is(kind, "node")      ? LF_RECORD_NODE
                    : lf_span_is(kind, "ctx")     ? LF_RECORD_ROW
                    : lf_span_is(kind, "globals") ? LF_RECORD_GLOBALS
                                                  : LF_RECORD_OTHER;
    return true;
}

void lf_split_record(lf_records *records)
{
    records->id = records->attr = records->data = records->parent = records->ref = (lf_values){0};
    for (lf_span rest = records->fields; rest.data;) {
        lf_span field = take_part(&rest, ',');
        if (lf_take_prefix(&field, "id="))
            records->id = field;
        else if (lf_take_prefix(&field, "attr="))
            records->attr = field;
        else if (lf_take_prefix(&field, "data="))
            records->data = field;
        else if (lf_take_prefix(&field, "parent="))
            records->parent = field;
        else if (lf_take_prefix(&field, "ref="))
            records->ref = field;
    }
}

bool lf_take_value(lf_values *values, lf_span *value)
{
    if (!values->data)
        return false;
    *value = take_part(values, '=');
    return true;
}

const char *lf_value_text(lf_span value, lf_arena *arena)
{
    char *text = lf_arena_span(arena, value), *end = text;
    for (const char *next = text; *next; next++) {
        const bool has_escape = *next == '\\' && next[1];
        next += has_escape;
        *end++ = (char)(has_escape && *next == 'n' ? '\n' : *next);
    }
    *end = '\0';
    return lf_as_text(text, arena);
}

int32_t lf_value_count(lf_span value)
{
    const int32_t count = lf_take_count(&value);
    return value.size ? -1 : count;
}
