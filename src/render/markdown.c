#include "render/cells.h"
#include "render/print.h"
#include "render/wording.h"

#include <ctype.h>

/* Whether Markdown would take a character for markup. An underscore within a word is not, and names
 * are full of them, so those are left unescaped. */
static bool is_markup(const char *text, const char *at)
{
    if (*at != '_')
        return strchr("\\`*[]<>|&~#$", *at) != NULL;
    return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
}

static void add_text(lf_buffer *out, const char *text)
{
    lf_buffer safe = {0};
    lf_buffer_add_escaped(&safe, lf_span_of(text));
    const char *start = lf_buffer_text(&safe);
    for (const char *at = start; *at; at++) {
        if (is_markup(start, at))
            lf_buffer_add(out, "\\", 1);
        lf_buffer_add(out, at, 1);
    }
    lf_buffer_free(&safe);
}

static void add_paragraph(lf_buffer *out, const char *mark, const char *text)
{
    lf_buffer_format(out, "%s%s", out->size ? "\n" : "", mark);
    add_text(out, text);
    lf_buffer_add_text(out, "\n");
}

static void add_cell(lf_buffer *out, const char *text)
{
    lf_buffer_add_text(out, "| ");
    /* Markdown drops plain spaces here, and source code needs its indentation. */
    for (; *text == ' '; text++)
        lf_buffer_add_text(out, "&nbsp;");
    add_text(out, text);
    lf_buffer_add_text(out, " ");
}

/* A terminal shows a remark under its row, where it needs no heading. Here it is a column. */
static const char *heading_of(const lf_field *field)
{
    const char *heading = lf_field_heading(field);
    return !*heading && field->style == LF_STYLE_REMARK ? "remark" : heading;
}

static void add_table(lf_buffer *out, const lf_result *result, const lf_section *section)
{
    size_t count;
    int *used = lf_fields_in_use(result, section, &count);
    const lf_field *fields = result->fields.items;
    lf_arena arena = {0};
    if (count) {
        lf_buffer_add_text(out, out->size ? "\n" : "");
        for (size_t i = 0; i < count; i++)
            add_cell(out, heading_of(&fields[used[i]]));
        lf_buffer_add_text(out, "|\n");
        for (size_t i = 0; i < count; i++)
            lf_buffer_add_text(out, lf_is_numeric(fields[used[i]].style) ? "|--:" : "|---");
        lf_buffer_add_text(out, "|\n");
    }
    for (size_t row = 0; count && row < section->count; row++) {
        const lf_cell *cells = lf_result_row(result, section->first + row);
        for (size_t i = 0; i < count; i++)
            add_cell(out, lf_cell_for_people(&arena, &fields[used[i]], cells[used[i]]));
        lf_buffer_add_text(out, "|\n");
    }
    if (section->omitted)
        add_paragraph(out, "... ", lf_counted(&arena, section->omitted, "more row"));
    lf_arena_free(&arena);
    free(used);
}

void lf_print_markdown(FILE *stream, const lf_result *result)
{
    lf_buffer out = {0};
    lf_arena arena = {0};
    for (size_t s = 0; s < result->sections.count; s++) {
        const lf_section *section = &result->sections.items[s];
        if (*section->title)
            add_paragraph(&out, "### ", section->title);
        add_table(&out, result, section);
        for (size_t i = 0; i < section->caveats.count; i++)
            add_paragraph(&out, "Caution: ", LF_JOIN(&arena, section->caveats.items[i], "."));
        for (size_t i = 0; i < section->notes.count; i++)
            add_paragraph(&out, "", section->notes.items[i]);
    }
    lf_arena_free(&arena);
    for (size_t i = 0; i < result->notes.count; i++)
        add_paragraph(&out, "", result->notes.items[i]);
    (void)fputs(lf_buffer_text(&out), stream);
    lf_buffer_free(&out);
}
