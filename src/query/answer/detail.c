#include "query/answer/detail.h"

#include "base/buffer.h"

lf_part_detail lf_detail_in(const lf_answer *answer, int32_t config, lf_of of, int32_t part)
{
    return lf_detail_of_part(lf_fetch_detail(answer->detail, config), of, part, answer->arena);
}

static const char *keep(const lf_answer *answer, lf_buffer *text)
{
    const char *kept = text->size ? lf_arena_text(answer->arena, lf_buffer_text(text)) : "";
    lf_buffer_free(text);
    return kept;
}

const char *lf_advice_text(const lf_answer *answer, lf_detail_rows advice)
{
    lf_buffer text = {0};
    for (size_t i = 0; i < advice.count; i++) {
        const lf_detail_row *it = &advice.items[i];
        lf_buffer_format(&text, "%s%s: %s", i ? "\n\n" : "", it->title, it->finding);
        if (*it->workaround)
            lf_buffer_format(&text, "\nWorkaround:\n%s", it->workaround);
        else if (*it->details)
            lf_buffer_format(&text, "\n%s", it->details);
    }
    return keep(answer, &text);
}

const char *lf_callers_text(const lf_answer *answer, lf_callers callers, size_t most)
{
    lf_buffer text = {0};
    for (size_t i = 0; i < LF_MIN(callers.count, most); i++) {
        const lf_caller *it = &callers.items[i];
        lf_buffer_format(&text, "%s%s (%.1f%%)", i ? "; " : "", lf_short_name(answer, it->name),
                         it->share_pct);
        if (*it->places)
            lf_buffer_format(&text, " at %s", it->places);
        if (*it->own_callee && lf_same(it->name, it->own_name))
            lf_buffer_format(&text, " through %s", lf_short_name(answer, it->own_callee));
    }
    if (callers.count > most)
        lf_buffer_format(&text, "; and %zu more", callers.count - most);
    return keep(answer, &text);
}

const char *lf_called_from(const lf_answer *answer, int32_t config, int32_t function,
                           const char *category)
{
    enum { MOST = 3 };
    const lf_config_detail *detail = lf_fetch_detail(answer->detail, config);
    /* Without a category, a function that has source or loops is taken for the program's own. */
    bool is_own = lf_same(category, "Binary");
    for (size_t i = 0; i < detail->count && (!*category || strstr(category, ".so")); i++)
        is_own |= detail->spots[i].function == function &&
                  (detail->spots[i].loop >= 0 || detail->spots[i].kind == LF_SOURCE);
    if (is_own)
        return "";
    return lf_callers_text(
        answer, lf_detail_of_part(detail, LF_OF_FUNCTION, function, answer->arena).own_callers,
        answer->result->view.for_people ? MOST : SIZE_MAX);
}

static const char *workaround_titled(lf_detail_rows advice, const char *title)
{
    for (size_t i = 0; i < advice.count; i++)
        if (lf_same(advice.items[i].title, title))
            return advice.items[i].workaround;
    return "";
}

/* A workaround may only say: Read the "512-bits vectorization" report. */
static const char *followed(lf_detail_rows advice, const char *workaround, lf_arena *arena)
{
    for (size_t i = 0; lf_starts_with(workaround, "Read the \"") && i < advice.count; i++)
        if (strstr(workaround, LF_JOIN(arena, "\"", advice.items[i].title, "\"")))
            return advice.items[i].workaround;
    return workaround;
}

const char *lf_workaround_for(const lf_answer *answer, int32_t config, int32_t part, lf_lever lever)
{
    const char *title = lever == LF_LEVER_VECTORISE        ? "Vectorization"
                        : lever == LF_LEVER_SCALAR_INTEGER ? "Code clean check"
                                                           : NULL;
    const lf_of of = answer->catalog->of;
    if (!title || (of != LF_OF_LOOP && of != LF_OF_FUNCTION))
        return "";
    const lf_config_detail *detail = lf_fetch_detail(answer->detail, config);
    const lf_spot_detail *best = NULL;
    for (size_t i = 0; i < detail->count; i++) {
        const lf_spot_detail *it = &detail->spots[i];
        if (it->kind == LF_ADVICE && it->loop >= 0 &&
            (of == LF_OF_LOOP ? it->loop : it->function) == part &&
            *workaround_titled(it->rows, title) && (!best || it->coverage_pct > best->coverage_pct))
            best = it;
    }
    return best ? followed(best->rows, workaround_titled(best->rows, title), answer->arena) : "";
}
