#include "read/oneview/detail/source.h"

typedef struct {
    lf_buffer text;
    const char *file; /* the heading that the next line needs first, or NULL */
    lf_arena *arena;
} listing;

/* "/data/app/heat.c: 40 - 47". A path may hold spaces and colons, so it is parsed from its end. */
static bool is_heading(lf_span line, lf_span *path)
{
    size_t end = line.size;
    while (end && (lf_is_digit(line.data[end - 1]) || strchr(" -\r", line.data[end - 1])))
        end--;
    *path = lf_before(line, end);
    return lf_contains(lf_from(line, end), " - ") && lf_take_suffix(path, ":");
}

static void add_line(listing *it, lf_span line)
{
    lf_span text = line, path;
    if (lf_take_count(&text) < 0 || !lf_take_prefix(&text, ":")) {
        /* The folders would name the user, and differ from build to build. */
        if (is_heading(line, &path))
            it->file = LF_JOIN(it->arena, lf_arena_span(it->arena, lf_last_component(path)), ":\n");
        return;
    }
    if (it->text.size + line.size > LF_MAX_SOURCE_BYTES)
        return;
    if (it->file)
        lf_buffer_add_text(&it->text, it->file);
    it->file = NULL;
    lf_buffer_add(&it->text, line.data, line.size - text.size);
    (void)lf_take_prefix(&text, " ");
    while (text.size && lf_is_space(text.data[text.size - 1]))
        text.size--;
    lf_buffer_add(&it->text, " ", 1);
    lf_buffer_add(&it->text, text.data, text.size);
    lf_buffer_add(&it->text, "\n", 1);
}

static const char *finish(listing *it)
{
    const char *kept = lf_arena_text(it->arena, lf_buffer_text(&it->text));
    lf_buffer_free(&it->text);
    return kept;
}

const char *lf_source_in_file(lf_span text, lf_arena *arena)
{
    listing it = {.arena = arena};
    while (text.size)
        add_line(&it, lf_take_until(&text, '\n'));
    return finish(&it);
}

const char *lf_source_on_page(lf_rows *rows, lf_arena *arena)
{
    listing it = {.arena = arena};
    while (lf_rows_next(rows) && rows->html.table == 1)
        for (lf_span lines = lf_rows_cells(rows, 0, 0); lines.size;)
            add_line(&it, lf_take_until(&lines, '\n'));
    return finish(&it);
}
