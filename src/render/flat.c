#include "render/cells.h"
#include "render/print.h"

enum { EXTRAP_FIELDS = 3 };

/* Whether a spreadsheet would evaluate the text. A plain number, such as -1, is harmless. */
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

/* A field's latest cell as it was printed, after `lead` bytes of separator and JSON key. Names and
 * labels repeat from row to row, so they are copied from here and not formatted again. */
typedef struct {
    lf_buffer text;
    size_t lead;
    uint64_t bits;
} slot;

static char separator_of(lf_flat_format format)
{
    return format == LF_FLAT_TSV ? '\t' : ',';
}

static bool is_json(lf_flat_format format)
{
    return format == LF_FLAT_JSON || format == LF_FLAT_EXTRAP;
}

static void add_value(lf_buffer *out, lf_flat_format format, const lf_field *field, lf_cell cell)
{
    if (!lf_is_numeric(field->style) && is_json(format))
        lf_add_json_text(out, cell.text);
    else if (!lf_is_numeric(field->style))
        add_separated_text(out, cell.text, separator_of(format));
    else if (!lf_cell_is_missing(field, cell))
        lf_add_exact(out, cell.number, field->single);
    else if (is_json(format))
        lf_buffer_add_text(out, "null");
}

static slot *make_slots(const lf_result *result, lf_flat_format format)
{
    slot *slots = lf_zalloc(result->fields.count, sizeof *slots);
    const char separator[] = {separator_of(format), '\0'}, *lead = "";
    if (is_json(format))
        lead = format == LF_FLAT_JSON ? "{" : "{\"params\":{";
    for (size_t i = 0; i < result->fields.count; i++) {
        lf_buffer *text = &slots[i].text;
        const char *name = result->fields.items[i].name;
        if (!name)
            continue;
        if (format == LF_FLAT_EXTRAP && i + EXTRAP_FIELDS == result->fields.count)
            lf_buffer_add_text(text, "}");
        lf_buffer_add_text(text, lead);
        if (is_json(format)) {
            lf_add_json_text(text, name);
            lf_buffer_add_text(text, ":");
        }
        slots[i].lead = text->size;
        lead = separator;
    }
    return slots;
}

static void add_header(lf_buffer *out, const lf_result *result, const slot *slots, char separator)
{
    for (size_t i = 0; i < result->fields.count; i++) {
        lf_buffer_add(out, slots[i].text.data, slots[i].lead);
        const char *name = result->fields.items[i].name;
        if (name)
            add_separated_text(out, name, separator);
    }
    lf_buffer_add_text(out, "\n");
}

static void add_row(lf_buffer *out, const lf_flat *flat, const lf_result *result, size_t row,
                    slot *slots)
{
    static const char *const endings[] = {
        [LF_FLAT_CSV] = "\n", [LF_FLAT_TSV] = "\n", [LF_FLAT_JSON] = "}", [LF_FLAT_EXTRAP] = "}\n"};
    const lf_cell *cells = lf_result_row(result, row);
    if (flat->format == LF_FLAT_JSON)
        lf_buffer_add_text(out, flat->rows ? ",\n" : "\n");
    for (size_t i = 0; i < result->fields.count; i++) {
        const lf_field *field = &result->fields.items[i];
        lf_cell cell = cells[i];
        uint64_t bits;
        memcpy(&bits, &cell, sizeof bits);
        if (field->name && (!row || bits != slots[i].bits)) {
            slots[i].bits = bits;
            slots[i].text.size = slots[i].lead;
            add_value(&slots[i].text, flat->format, field, cell);
        }
        lf_buffer_add(out, slots[i].text.data, slots[i].text.size);
    }
    lf_buffer_add_text(out, endings[flat->format]);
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
    slot *slots = make_slots(result, flat->format);
    if (!flat->started && flat->format == LF_FLAT_JSON)
        lf_buffer_add_text(&out, "[");
    else if (!flat->started && !is_json(flat->format))
        add_header(&out, result, slots, separator_of(flat->format));
    flat->started = true;
    for (size_t row = 0; row < result->rows; row++, flat->rows++) {
        add_row(&out, flat, result, row, slots);
        if (out.size >= BLOCK)
            drain(&out, flat->stream);
    }
    drain(&out, flat->stream);
    lf_buffer_free(&out);
    for (size_t i = 0; i < result->fields.count; i++)
        lf_buffer_free(&slots[i].text);
    free(slots);
}

void lf_flat_finish(lf_flat *flat)
{
    if (flat->format == LF_FLAT_JSON)
        (void)fputs(flat->rows ? "\n]\n" : "]\n", flat->stream);
}
