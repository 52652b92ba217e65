#include "read/oneview/experiment/output.h"

#include "base/words.h"

static lf_span text_of(const lf_experiment *e, const lf_experiment_file *file)
{
    if (file && file->problem)
        lf_experiment_warn(e, file->problem);
    return file && !file->problem ? lf_bytes_of_file(e->content, file) : (lf_span){0};
}

/* The page holds each log as it is, with nothing escaped. */
static lf_span output_on_page(const lf_experiment *e, int32_t number)
{
    lf_span page = text_of(e, e->page ? lf_beside_page(e, LF_ROLE_OUTPUT_PAGE)
                                      : e->whole.files[LF_ROLE_OUTPUT_PAGE]);
    if (!page.size ||
        !lf_take_through(
            &page, lf_arena_format(&e->parser->arena, "<pre id=\"output_run_%d\">", number + 1)))
        return (lf_span){0};
    lf_span after = page;
    return lf_take_through(&after, "</pre>")
               ? lf_before(page, page.size - after.size - strlen("</pre>"))
               : page;
}

/* The program's part of a line of the log. Its first line can follow MAQAO's "Process launched
 * (...)". */
static lf_span own_part(lf_span line)
{
    static const char *const starts[] = {"[MAQAO]", "* [MAQAO]", "* Info:", "* Warning:"};
    for (size_t i = 0; i < LF_COUNT(starts); i++)
        if (lf_has_prefix(line, starts[i]))
            return lf_take_through(&line, "Process launched (") && lf_take_through(&line, ")")
                       ? line
                       : lf_before(line, 0);
    return line;
}

lf_span lf_output_of_run(const lf_experiment *e, const lf_run_folder *folder, int32_t number)
{
    lf_span log = text_of(e, folder ? folder->files[LF_ROLE_OUTPUT] : NULL);
    if (!log.size)
        log = output_on_page(e, number);
    if (!log.size)
        return log;
    char *own = lf_arena_alloc(&e->parser->arena, log.size + 1, 1);
    size_t size = 0;
    while (log.size) {
        const lf_span line = own_part(lf_take_until(&log, '\n'));
        if (lf_contains(line, "Your experiment path is"))
            break;
        memcpy(own + size, line.data, line.size);
        size += line.size;
        own[size++] = '\n';
    }
    return (lf_span){own, size};
}
