#include "base/intern.h"
#include "base/words.h"
#include "render/cells.h"
#include "render/print.h"
#include "render/wording.h"

#include <sys/ioctl.h>
#include <unistd.h>

enum { GAP = 2, WIDEST_FUNCTION = 60, WHOLE_NAME = 44, COMFORTABLE = 28, NARROWEST = 12 };

#define BOLD "\033[1m"
#define FAINT "\033[2m"
#define RESET "\033[0m"

typedef struct {
    const lf_field *field;
    const char **texts;      /* the heading, then the rows */
    size_t width, narrowest; /* `narrowest` is set only for LF_STYLE_NAME */
    bool dropped;
} column;

typedef struct {
    column *columns;
    size_t count;
} layout;

lf_screen lf_screen_of(FILE *stream)
{
    const char *no_colour = getenv("NO_COLOR"), *terminal = getenv("TERM");
    const char *columns = getenv("COLUMNS");
    bool is_terminal = isatty(fileno(stream));
    lf_screen screen = {.colour = is_terminal && !(no_colour && *no_colour) &&
                                  !(terminal && lf_same(terminal, "dumb"))};
    struct winsize size;
    double width;
    if (columns && lf_to_number(columns, &width) && width >= 1 && width <= UINT16_MAX)
        screen.width = (size_t)width;
    else if (is_terminal && ioctl(fileno(stream), TIOCGWINSZ, &size) == 0)
        screen.width = size.ws_col;
    return screen;
}

static size_t count_distinct(lf_arena *arena, const column *c, size_t rows, size_t width)
{
    lf_interner seen = {0};
    for (size_t row = 1; row <= rows; row++)
        (void)lf_intern_text(&seen, lf_elide(arena, c->texts[row], width));
    size_t count = seen.keys.count;
    lf_interner_free(&seen);
    return count;
}

static size_t narrowest_for_names(lf_arena *arena, const column *c, size_t rows)
{
    size_t width = LF_MIN(c->width, (size_t)WHOLE_NAME);
    size_t all = width < c->width ? count_distinct(arena, c, rows, c->width) : 0;
    while (width < c->width && count_distinct(arena, c, rows, width) < all)
        width = LF_MIN(c->width, width + width / 4);
    return width;
}

static column make_column(lf_arena *arena, const lf_result *result, const lf_section *section,
                          int index)
{
    column made = {.field = &result->fields.items[index],
                   .texts = lf_arena_alloc(arena, section->count + 1, sizeof(const char *))};
    made.texts[0] = lf_cell_for_people(arena, &(lf_field){.style = LF_STYLE_TEXT},
                                       (lf_cell){.text = lf_field_heading(made.field)});
    for (size_t row = 0; row < section->count; row++) {
        lf_cell cell = lf_result_row(result, section->first + row)[index];
        bool no_number = lf_is_numeric(made.field->style) && made.field->style != LF_STYLE_FLAG &&
                         lf_cell_is_missing(made.field, cell);
        made.texts[row + 1] = no_number ? "-" : lf_cell_for_people(arena, made.field, cell);
    }
    for (size_t row = 0; row <= section->count; row++) {
        size_t width = lf_display_width(lf_span_of(made.texts[row]));
        made.width = LF_MAX(made.width, width);
    }
    if (made.field->style == LF_STYLE_FUNCTION)
        made.width = LF_MIN(made.width, WIDEST_FUNCTION);
    if (made.field->style == LF_STYLE_NAME)
        made.narrowest = narrowest_for_names(arena, &made, section->count);
    return made;
}

static bool can_shrink(const column *c)
{
    return c->field->style == LF_STYLE_TEXT || c->field->style == LF_STYLE_NAME ||
           c->field->style == LF_STYLE_FUNCTION;
}

/* A column's width when texts are cut to `cap`. A function is cut further than a name that
 * identifies the row. Prose is the last column and wraps, and counts as at most twice the cap. */
static size_t capped(const column *c, size_t cap)
{
    if (c->field->style == LF_STYLE_FUNCTION)
        cap = LF_MAX(cap * 3 / 4, NARROWEST);
    else if (c->field->style == LF_STYLE_NAME)
        cap = LF_MAX(cap, c->narrowest);
    else if (c->field->style != LF_STYLE_TEXT)
        cap = c->field->style == LF_STYLE_PROSE ? 2 * cap : SIZE_MAX;
    return LF_MIN(c->width, cap);
}

static size_t width_at(const layout *table, size_t cap)
{
    size_t total = 0;
    for (const column *c = table->columns; c < table->columns + table->count; c++)
        if (!c->dropped)
            total += capped(c, cap) + (total ? GAP : 0);
    return total;
}

/* Drops the spare columns that do not fit. Those with the lowest `spare` get room first. */
static void drop_spares(layout *table, size_t width)
{
    int highest = 0;
    for (column *c = table->columns; c < table->columns + table->count; c++) {
        /* The first column says what a row is, so it is never dropped. */
        c->dropped = c->field->spare > 0 && c > table->columns;
        highest = LF_MAX(highest, c->field->spare);
    }
    for (int spare = 1; spare <= highest; spare++)
        for (column *c = table->columns; c < table->columns + table->count; c++)
            if (c->dropped && c->field->spare == spare)
                c->dropped = width_at(table, COMFORTABLE) + GAP + capped(c, COMFORTABLE) > width;
    size_t kept = 0;
    for (size_t i = 0; i < table->count; i++)
        if (!table->columns[i].dropped)
            table->columns[kept++] = table->columns[i];
    table->count = kept;
}

/* Fits a table to the screen: first cuts long texts, then drops spare columns, then cuts shorter
 * texts. Numbers are never cut. */
static void fit(layout *table, size_t width)
{
    drop_spares(table, width);
    size_t cap = LF_MAX(width, NARROWEST);
    while (cap > NARROWEST && width_at(table, cap) > width)
        cap--;
    for (column *c = table->columns; c < table->columns + table->count; c++)
        if (can_shrink(c))
            c->width = capped(c, cap);
}

/* Breaks at spaces to end by column `width`, if that is not 0. The first line starts at column
 * `start`, and the others at `indent`. */
static void add_wrapped(lf_buffer *out, const char *text, size_t start, size_t indent, size_t width)
{
    for (size_t at = start; *text;) {
        size_t spaces = strspn(text, " ");
        lf_span word = {text + spaces, strcspn(text + spaces, " ")};
        size_t needed = lf_display_width(word);
        if (width && at > indent && at + spaces + needed > width) {
            lf_buffer_format(out, "\n%*s", (int)indent, "");
            at = indent;
            spaces = 0;
        }
        lf_buffer_add(out, word.data - spaces, spaces + word.size);
        at += spaces + needed;
        text = word.data + word.size;
    }
}

static const char *colour_of(const lf_field *field, const char *text)
{
    if (field->style != LF_STYLE_VERDICT)
        return NULL;
    if (lf_same(text, "slower"))
        return "\033[31m";
    if (lf_same(text, "faster"))
        return "\033[32m";
    return lf_same(text, "moved") || lf_same(text, "unclear") ? "\033[33m" : NULL;
}

static const char *shortened(lf_arena *arena, const column *c, const char *text)
{
    const char *scope = c->field->style == LF_STYLE_FUNCTION ? strstr(text, "::") : NULL;
    if (scope && !strpbrk(text, "<(") && lf_display_width(lf_span_of(text)) > c->width)
        text = scope + 2;
    return can_shrink(c) ? lf_elide(arena, text, c->width) : text;
}

/* Appends one line of a table. Line 0 is the headings. */
static void add_line(lf_buffer *out, lf_arena *arena, const layout *table, size_t line,
                     lf_screen screen)
{
    size_t at = 0, written = 0;
    for (const column *c = table->columns; c < table->columns + table->count; c++) {
        const char *text = shortened(arena, c, c->texts[line]);
        size_t width = lf_display_width(lf_span_of(text));
        size_t start = lf_is_numeric(c->field->style) ? at + c->width - width : at;
        at += c->width + GAP;
        if (!*text)
            continue;
        const char *colour = line ? colour_of(c->field, text) : FAINT;
        bool coloured = screen.colour && colour;
        bool wraps = c->field->style == LF_STYLE_PROSE && c + 1 == table->columns + table->count;
        lf_buffer_format(out, "%*s%s", (int)(start - written), "", coloured ? colour : "");
        add_wrapped(out, text, start, start, wraps ? screen.width : 0);
        lf_buffer_add_text(out, coloured ? RESET : "");
        written = start + width;
    }
    lf_buffer_add_text(out, "\n");
}

static void add_indented(lf_buffer *out, lf_span text, lf_screen screen)
{
    enum { INDENT = 4 };
    lf_buffer safe = {0};
    lf_buffer_add_escaped(&safe, text);
    const char *words = lf_buffer_text(&safe);
    lf_buffer_format(out, "%*s", *words ? INDENT : 0, "");
    add_wrapped(out, words, INDENT, INDENT + GAP + strspn(words, " "), screen.width);
    lf_buffer_add_text(out, "\n");
    lf_buffer_free(&safe);
}

static void add_remarks(lf_buffer *out, lf_arena *arena, const lf_result *result,
                        const lf_section *section, size_t row, lf_screen screen)
{
    for (size_t i = 0; i < section->fields.count; i++) {
        const lf_field *field = &result->fields.items[section->fields.items[i]];
        const char *text = lf_result_row(result, row)[section->fields.items[i]].text;
        if (field->style != LF_STYLE_REMARK || !*text)
            continue;
        /* A list, whose items are indented, starts below the heading. */
        if (*lf_field_heading(field))
            text = LF_JOIN(arena, lf_field_heading(field), *text == ' ' ? "\n" : " ", text);
        for (lf_span rest = lf_span_of(text); rest.size;)
            add_indented(out, lf_take_until(&rest, '\n'), screen);
    }
}

static void add_rows(lf_buffer *out, const lf_result *result, const lf_section *section,
                     lf_screen screen)
{
    lf_arena arena = {0};
    size_t count;
    int *used = lf_fields_in_use(result, section, &count);
    layout table = {lf_arena_alloc(&arena, count, sizeof(column)), 0};
    for (size_t i = 0; i < count; i++)
        if (result->fields.items[used[i]].style != LF_STYLE_REMARK)
            table.columns[table.count++] = make_column(&arena, result, section, used[i]);
    if (screen.width && table.count)
        fit(&table, screen.width);
    for (size_t line = section->has_no_headings; table.count && line <= section->count; line++) {
        add_line(out, &arena, &table, line, screen);
        if (line)
            add_remarks(out, &arena, result, section, section->first + line - 1, screen);
    }
    if (section->omitted)
        lf_buffer_format(out, "... %s; --top 0 shows all\n",
                         lf_counted(&arena, section->omitted, "more row"));
    free(used);
    lf_arena_free(&arena);
}

static void add_paragraph(lf_buffer *out, const char *text, bool bold, lf_screen screen)
{
    lf_buffer safe = {0};
    lf_buffer_add_escaped(&safe, lf_span_of(text));
    lf_buffer_add_text(out, bold && screen.colour ? BOLD : "");
    add_wrapped(out, lf_buffer_text(&safe), 0, GAP, screen.width);
    lf_buffer_add_text(out, bold && screen.colour ? RESET "\n" : "\n");
    lf_buffer_free(&safe);
}

void lf_print_table(FILE *stream, const lf_result *result, lf_screen screen)
{
    lf_buffer out = {0};
    lf_arena arena = {0};
    for (size_t s = 0; s < result->sections.count; s++) {
        const lf_section *section = &result->sections.items[s];
        lf_buffer_add_text(&out, s ? "\n" : "");
        if (*section->title)
            add_paragraph(&out, section->title, true, screen);
        add_rows(&out, result, section, screen);
        for (size_t i = 0; i < section->caveats.count; i++)
            add_paragraph(&out, LF_JOIN(&arena, "Caution: ", section->caveats.items[i], "."), false,
                          screen);
        for (size_t i = 0; i < section->notes.count; i++)
            add_paragraph(&out, section->notes.items[i], false, screen);
        (void)fputs(lf_buffer_text(&out), stream);
        out.size = 0;
    }
    lf_arena_free(&arena);
    lf_buffer_add_text(&out, result->sections.count && result->notes.count ? "\n" : "");
    for (size_t i = 0; i < result->notes.count; i++)
        add_paragraph(&out, result->notes.items[i], false, screen);
    (void)fputs(lf_buffer_text(&out), stream);
    lf_buffer_free(&out);
}
