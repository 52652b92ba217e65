#include "read/text/html.h"

typedef enum { OTHER, TABLE, ROW, CELL, SPAN, HEADING, BREAK, RAW_TEXT, PAGE } tag_kind;

typedef struct {
    tag_kind kind;
    bool closes, may_span;
    lf_span name, attributes;
} html_tag;

/* The kind of a tag. `name` has only letters and digits. Eight bytes are read from its start, which
 * the text's padding makes safe. */
static tag_kind kind_of(lf_span name)
{
    static const struct {
        char name[sizeof(uint64_t)];
        tag_kind kind;
    } kinds[] = {{"td", CELL},     {"span", SPAN},       {"tr", ROW},        {"th", CELL},
                 {"table", TABLE}, {"br", BREAK},        {"li", BREAK},      {"title", HEADING},
                 {"h1", HEADING},  {"h2", HEADING},      {"h3", HEADING},    {"h4", HEADING},
                 {"html", PAGE},   {"script", RAW_TEXT}, {"style", RAW_TEXT}};
    if (name.size >= sizeof(uint64_t))
        return OTHER;
    uint64_t lowered =
        (lf_load_word(name.data) | LF_EACH_BYTE('a' ^ 'A')) & ((1ULL << 8 * name.size) - 1);
    for (size_t i = 0; i < LF_COUNT(kinds); i++)
        if (lowered == lf_load_word(kinds[i].name))
            return kinds[i].kind;
    return OTHER;
}

static void skip_through(lf_span *text, const char *word)
{
    if (!lf_take_through(text, word))
        *text = lf_from(*text, text->size);
}

static void skip_text(lf_span *text)
{
    const char *tag = memchr(text->data, '<', text->size);
    *text = lf_from(*text, tag ? (size_t)(tag - text->data) : text->size);
}

/* Takes the tag, comment or script that follows a '<'. False if that '<' is mere text. */
static inline __attribute__((always_inline)) bool take_tag(const lf_rows *rows, lf_span *text,
                                                           html_tag *tag)
{
    lf_span rest = *text;
    *tag = (html_tag){.closes = lf_take_prefix(&rest, "/"), .attributes = lf_before(rest, 0)};
    if (lf_take_prefix(&rest, "!--")) {
        skip_through(&rest, "-->");
        *text = rest;
        return true;
    }
    if (!rest.size || !(lf_is_letter(rest.data[0]) || rest.data[0] == '!' || rest.data[0] == '?'))
        return false;
    size_t size = 1;
    while (size < rest.size && (lf_is_letter(rest.data[size]) || lf_is_digit(rest.data[size])))
        size++;
    tag->name = lf_before(rest, size);
    tag->kind = kind_of(tag->name);
    rest = lf_from(rest, size);
    bool may_span = false;
    tag->attributes = lf_before(rest, rest.data[0] == '>' ? 0 : rows->end_tag(rest, &may_span));
    tag->may_span = may_span;
    if (tag->attributes.size == rest.size)
        tag->kind = OTHER;
    *text = lf_from(rest, LF_MIN(tag->attributes.size + 1, rest.size));
    if (tag->kind == RAW_TEXT && !tag->closes) {
        skip_through(text, lf_is_word(tag->name, "style") ? "</style" : "</script");
        (void)lf_take_until(text, '>');
    }
    return true;
}

/* The value of an attribute, else an empty span. */
static lf_span attribute(lf_span attributes, const char *name)
{
    if (!lf_contains(attributes, name))
        return lf_before(attributes, 0);
    while (attributes.size) {
        lf_span key = lf_trim(lf_take_until(&attributes, '='));
        attributes = lf_trim(attributes);
        char end = ' ';
        if (lf_take_prefix(&attributes, "\"") || lf_take_prefix(&attributes, "'"))
            end = attributes.data[-1];
        lf_span value = lf_take_until(&attributes, end);
        if (lf_take_suffix(&key, name) && (!key.size || lf_is_space(key.data[key.size - 1])))
            return value;
    }
    return attributes;
}

static char *put_character(char *out, uint32_t code)
{
    int following = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    static const uint8_t leads[] = {0, 0xc0, 0xe0, 0xf0};
    *out++ = (char)(leads[following] | code >> 6 * following);
    while (following--)
        *out++ = (char)(0x80 | (code >> 6 * following & 0x3f));
    return out;
}

/* Takes the rest of the entity that follows a '&'. 0 if there is none. */
static uint32_t take_entity(lf_span *text)
{
    static const struct {
        const char *name;
        char character;
    } named[] = {{"lt;", '<'},   {"gt;", '>'},    {"amp;", '&'},
                 {"quot;", '"'}, {"apos;", '\''}, {"nbsp;", ' '}};
    static const char digits[] = "0123456789abcdef";
    for (size_t i = 0; i < LF_COUNT(named); i++)
        if (lf_take_prefix(text, named[i].name))
            return (uint32_t)named[i].character;
    lf_span rest = *text;
    if (!lf_take_prefix(&rest, "#"))
        return 0;
    uint32_t base = lf_take_prefix(&rest, "x") ? 16 : 10, code = 0;
    while (!lf_take_prefix(&rest, ";")) {
        const char *digit = rest.size ? memchr(digits, lf_lower(rest.data[0]), base) : NULL;
        code = code * base + (digit ? (uint32_t)(digit - digits) : 0);
        if (!digit || code > 0x10ffff)
            return 0;
        rest = lf_from(rest, 1);
    }
    if (!code || (code >= 0xd800 && code <= 0xdfff))
        return 0;
    *text = rest;
    return code == 0xa0 ? ' ' : code;
}

/* No character is longer than its entity, so this works in place. */
void lf_decode_entities(lf_buffer *copy, size_t first)
{
    if (first == copy->size || !memchr(copy->data + first, '&', copy->size - first))
        return;
    char *out = copy->data + first;
    for (lf_span rest = lf_from(lf_buffer_span(copy), first); rest.size;) {
        char byte = rest.data[0];
        rest = lf_from(rest, 1);
        uint32_t code = byte == '&' ? take_entity(&rest) : 0;
        if (code)
            out = put_character(out, code);
        else
            *out++ = byte;
    }
    copy->size = (size_t)(out - copy->data);
}

/* Whether the quote before `after_quote` closes a tooltip. Some versions leave quotes in a tooltip
 * unescaped, but start each tooltip on a new line, so what follows the quote decides. */
static bool ends_tooltip(lf_span after_quote, bool has_lines)
{
    lf_span rest = lf_trim(after_quote);
    bool has_comma = lf_take_prefix(&rest, ",");
    rest = lf_trim(rest);
    if (lf_take_prefix(&rest, "]"))
        return !rest.size || strchr(";<\r\n", rest.data[0]);
    return !rest.size ||
           (has_comma && rest.data[0] == '\'' &&
            (!has_lines || memchr(after_quote.data, '\n', (size_t)(rest.data - after_quote.data))));
}

/* Notes the string literals of the script's `tooltips_texts = ['...', ...]`. */
static void find_tooltips(lf_rows *rows)
{
    lf_span rest = rows->text;
    rows->html.tooltips_sought = true;
    rows->html.tooltips.count = 0;
    do {
        (void)lf_take_until(&rest, '[');
        lf_span before = lf_trim(lf_before(rows->text, rows->text.size - rest.size - 1));
        if (lf_take_suffix(&before, "=") && lf_has_suffix(lf_trim(before), "tooltips_texts"))
            break;
    } while (rest.size);
    bool has_lines = lf_contains(rest, "',\n") || lf_contains(rest, "',\r\n");
    for (rest = lf_trim(rest); lf_take_prefix(&rest, "'"); rest = lf_trim(rest)) {
        size_t size = 0;
        while (size < rest.size &&
               (rest.data[size] != '\'' || !ends_tooltip(lf_from(rest, size + 1), has_lines)))
            size += rest.data[size] == '\\' ? 2 : 1;
        if (size >= rest.size)
            break;
        LF_PUSH(rows->html.tooltips, lf_before(rest, size));
        rest = lf_trim(lf_from(rest, size + 1));
        (void)lf_take_prefix(&rest, ",");
    }
}

/* Adds the tooltip that a tag's attributes hold or point at. False if there is none. */
static bool add_tooltip(lf_rows *rows, lf_span attributes)
{
    lf_span tooltip = attribute(attributes, "title"), id = attribute(attributes, "tooltip_id");
    int32_t number = lf_take_count(&id);
    bool in_script = !tooltip.size && number >= 0;
    if (in_script && !rows->html.tooltips_sought)
        find_tooltips(rows);
    if (in_script && (size_t)number < rows->html.tooltips.count)
        tooltip = rows->html.tooltips.items[number];
    if (!tooltip.size || tooltip.size > LF_MAX_LINE_BYTES)
        return false;
    size_t first = rows->copy.size;
    char *out = lf_buffer_extend(&rows->copy, tooltip.size);
    while (tooltip.size) {
        if (tooltip.data[0] == '<' && lf_take_prefix(&tooltip, "<br>")) {
            *out++ = '\n';
            continue;
        }
        size_t escape = in_script && tooltip.data[0] == '\\' && tooltip.size > 1;
        *out++ = tooltip.data[escape];
        tooltip = lf_from(tooltip, escape + 1);
    }
    rows->copy.size = (size_t)(out - rows->copy.data);
    /* A tooltip is markup, and an attribute escapes it once more, so that one is decoded twice. */
    lf_decode_entities(&rows->copy, first);
    if (!in_script)
        lf_decode_entities(&rows->copy, first);
    return true;
}

/* Completes a shortened cell from its tooltip. A location ends with "[...]", and gets the tooltip
 * added on a new line. A name ends with "...", and is replaced by the tooltip. */
static void complete_cell(lf_rows *rows, size_t first, lf_span attributes)
{
    if (rows->copy.size == first)
        return;
    lf_span text = lf_trim(lf_from(lf_buffer_span(&rows->copy), first));
    size_t end = rows->copy.size;
    if (!text.size || (text.data[text.size - 1] != ']' && text.data[text.size - 1] != '.'))
        return;
    if (lf_has_suffix(text, "[...]")) {
        lf_buffer_add_text(&rows->copy, "\n");
        (void)add_tooltip(rows, attributes);
    } else if (lf_has_suffix(text, "...") && add_tooltip(rows, attributes)) {
        memmove(rows->copy.data + first, rows->copy.data + end, rows->copy.size - end);
        rows->copy.size -= end - first;
    }
}

/* Fast path of take_cell, for a figure or a word and then "</td>". */
static bool take_plain_cell(lf_rows *rows, lf_span *text, const html_tag *opening)
{
    if (opening->kind != CELL || opening->may_span)
        return false;
    static const char end[] = "</td>";
    const lf_sixteen start = lf_load_sixteen(text->data);
    const size_t size = lf_first_set((start == '<') | (start == '&'));
    if (!size || size + strlen(end) > text->size ||
        memcmp(text->data + size, end, strlen(end)) != 0 || text->data[size - 1] == '.' ||
        text->data[size - 1] == ']' || lf_is_space(text->data[size - 1]))
        return false;
    memcpy(lf_buffer_extend(&rows->copy, sizeof start), &start, sizeof start);
    rows->copy.size -= sizeof start - size;
    *text = lf_from(*text, size + strlen(end));
    return true;
}

static bool breaks_line(const lf_rows *rows, const html_tag *tag)
{
    return tag->kind == BREAK || (tag->kind == SPAN && tag->closes && rows->html.breaks_at_spans);
}

/* Takes the content of a cell or a heading, up to the tag that ends it. */
static bool take_cell(lf_rows *rows, lf_span *text, const html_tag *opening)
{
    if (take_plain_cell(rows, text, opening))
        return lf_rows_end_cell(rows);
    size_t first = rows->copy.size;
    lf_span tooltip_holder = opening->attributes;
    while (text->size && rows->copy.size <= LF_MAX_LINE_BYTES) {
        lf_span words = lf_take_until(text, '<');
        lf_buffer_add(&rows->copy, words.data, LF_MIN(words.size, (size_t)LF_MAX_LINE_BYTES + 1));
        lf_span after = *text;
        html_tag tag;
        if (!take_tag(rows, &after, &tag)) {
            lf_buffer_add(&rows->copy, "<", text->size > 0);
        } else if (tag.kind == CELL || tag.kind == ROW || tag.kind == TABLE ||
                   (tag.kind == HEADING && opening->kind == HEADING)) {
            *text = tag.closes && tag.kind == opening->kind
                        ? after
                        : (lf_span){text->data - 1, text->size + 1};
            break;
        } else {
            *text = after;
            if (breaks_line(rows, &tag))
                lf_buffer_add_text(&rows->copy, "\n");
            else if (tag.kind == SPAN && lf_contains(tag.attributes, "span_expand"))
                skip_text(text); /* the button that unfolds a row of a tree */
            else if (tag.attributes.size && lf_contains(tag.attributes, "title"))
                tooltip_holder = tag.attributes;
        }
    }
    lf_decode_entities(&rows->copy, first);
    complete_cell(rows, first, tooltip_holder);
    int32_t columns = 1;
    if (opening->may_span) {
        lf_span span = attribute(opening->attributes, "colspan");
        columns = lf_take_count(&span);
    }
    do
        if (!lf_rows_end_cell(rows))
            return false;
    while (--columns > 0);
    return true;
}

static void track(lf_html *html, const html_tag *tag)
{
    if (tag->kind == TABLE)
        html->open_tables = tag->closes ? LF_MAX(html->open_tables - 1, 0) : html->open_tables + 1;
    html->tables += tag->kind == TABLE && !tag->closes;
    html->has_scripts |= tag->kind == RAW_TEXT && lf_is_word(tag->name, "script");
    html->has_end |= tag->kind == PAGE && tag->closes;
}

bool lf_html_next(lf_rows *rows)
{
    lf_html *html = &rows->html;
    lf_span text = lf_from(rows->text, rows->offset);
    bool complete = false;
    while (text.size && !complete) {
        if (!lf_take_prefix(&text, "<"))
            (void)lf_take_until(&text, '<');
        if (!rows->count) {
            rows->row_offset = rows->text.size - text.size - 1;
            html->table = html->open_tables ? html->tables : 0;
        }
        html_tag tag;
        if (!take_tag(rows, &text, &tag))
            continue;
        track(html, &tag);
        bool is_heading = tag.kind == HEADING && !rows->count;
        if (!tag.closes && (tag.kind == CELL || is_heading) && !take_cell(rows, &text, &tag))
            return false;
        complete = rows->count && (is_heading || tag.kind == ROW || tag.kind == TABLE);
    }
    rows->offset = rows->text.size - text.size;
    rows->ended = true;
    /* A bare table may leave out </html>. A page with scripts may not: ONE View's pages end with
     * their tooltips, so one without it has lost some. */
    if (!complete && html->has_scripts && !html->has_end)
        return lf_rows_fail(rows, "the page is cut off: it has no </html>");
    if (!complete && html->open_tables)
        return lf_rows_fail(rows, "the page is cut off inside a table");
    return rows->count && lf_rows_finish(rows);
}
