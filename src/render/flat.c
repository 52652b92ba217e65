#include "render/cells.h"
#include "render/print.h"

enum { EXTRAP_FIELDS = 3 };

/* A spreadsheet would evaluate it. A plain number, such as -1, is harmless. */
static bool looks_like_formula(const char *text)
{
    double number;
    char first = text[strspn(text, " ")];
    return first && strchr("=+-@", first) && !lf_to_number(text, &number);
}

static bool is_plain(const char *text, char separator)
{
    for (; *text; text++)
        if (*text < ' ' || *text > '~' || *text == separator || *text == '"' || *text == ';')
            return false;
    return true;
}

/* Tabs and line ends are escaped like any control character, so a row is always one line. A
 * semicolon is quoted because many spreadsheets split on it. */
static void add_separated_text(lf_buffer *out, const char *text, char separator)
{
    bool plain = is_plain(text, separator);
    bool quoted = !plain && (separator == ',' ? strpbrk(text, "\",;") != NULL : *text == '"');
    if (quoted)
        lf_buffer_add(out, "\"", 1);
    if (looks_like_formula(text))
        lf_buffer_add(out, "'", 1);
    if (plain) {
        lf_buffer_add_text(out, text);
        return;
    }
    for (const char *quote; quoted && (quote = strchr(text, '"')); text = quote + 1) {
        lf_buffer_add_escaped(out, (lf_span){text, (size_t)(quote - text)});
        lf_buffer_add(out, "\"\"", 2);
    }
    lf_buffer_add_escaped(out, lf_span_of(text));
    if (quoted)
        lf_buffer_add(out, "\"", 1);
}

/* The header if `row` is NULL. */
static void add_separated_row(lf_buffer *out, const lf_result *result, const lf_cell *row,
                              char separator)
{
    bool first = true;
    for (size_t i = 0; i < result->fields.count; i++) {
        const lf_field *field = &result->fields.items[i];
        if (!field->name)
            continue;
        if (!first)
            lf_buffer_add(out, &separator, 1);
        first = false;
        if (!row || !lf_is_numeric(field->style))
            add_separated_text(out, row ? row[i].text : field->name, separator);
        else if (!lf_cell_is_missing(field, row[i]))
            lf_add_exact(out, row[i].number, field->single);
    }
    lf_buffer_add(out, "\n", 1);
}

static void add_members(lf_buffer *out, const lf_result *result, const lf_cell *row, size_t start,
                        size_t end)
{
    bool first = true;
    for (size_t i = start; i < end; i++) {
        const lf_field *field = &result->fields.items[i];
        if (!field->name)
            continue;
        if (!first)
            lf_buffer_add(out, ",", 1);
        first = false;
        lf_add_json_text(out, field->name);
        lf_buffer_add(out, ":", 1);
        if (!lf_is_numeric(field->style))
            lf_add_json_text(out, row[i].text);
        else if (lf_cell_is_missing(field, row[i]))
            lf_buffer_add_text(out, "null");
        else
            lf_add_exact(out, row[i].number, field->single);
    }
}

static void add_row(lf_buffer *out, const lf_flat *flat, const lf_result *result,
                    const lf_cell *row)
{
    if (flat->format == LF_FLAT_JSON) {
        lf_buffer_add_text(out, flat->rows ? ",\n{" : "\n{");
        add_members(out, result, row, 0, result->fields.count);
        lf_buffer_add_text(out, "}");
    } else if (flat->format == LF_FLAT_EXTRAP) {
        size_t parameters = result->fields.count - EXTRAP_FIELDS;
        lf_buffer_add_text(out, "{\"params\":{");
        add_members(out, result, row, 0, parameters);
        lf_buffer_add_text(out, "},");
        add_members(out, result, row, parameters, result->fields.count);
        lf_buffer_add_text(out, "}\n");
    } else {
        add_separated_row(out, result, row, flat->format == LF_FLAT_CSV ? ',' : '\t');
    }
}

static void drain(lf_buffer *out, FILE *stream)
{
    if (out->size)
        (void)fwrite(out->data, 1, out->size, stream);
    out->size = 0;
}

void lf_flat_print(lf_flat *flat, const lf_result *result)
{
    enum { BLOCK = 1 << 16 };
    lf_buffer out = {0};
    if (!flat->started && flat->format == LF_FLAT_JSON)
        lf_buffer_add_text(&out, "[");
    else if (!flat->started && flat->format != LF_FLAT_EXTRAP)
        add_row(&out, flat, result, NULL);
    flat->started = true;
    for (size_t row = 0; row < result->rows; row++, flat->rows++) {
        add_row(&out, flat, result, lf_result_row(result, row));
        if (out.size >= BLOCK)
            drain(&out, flat->stream);
    }
    drain(&out, flat->stream);
    lf_buffer_free(&out);
}

void lf_flat_finish(lf_flat *flat)
{
    if (flat->format == LF_FLAT_JSON)
        (void)fputs(flat->rows ? "\n]\n" : "]\n", flat->stream);
}
