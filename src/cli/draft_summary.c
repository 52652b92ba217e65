#include "cli/draft_summary.h"

#include "base/log.h"
#include "render/wording.h"

enum { MOST_VALUES = 12, MOST_PATHS = 40 };

static void add_line(lf_buffer *text, const char *line)
{
    lf_buffer_add_escaped(text, lf_span_of(line));
    lf_buffer_add_text(text, "\n");
}

static int by_value(const void *a, const void *b)
{
    return lf_value_order(*(const char *const *)a, *(const char *const *)b);
}

static void add_label(lf_buffer *text, const lf_draft *draft, const char *key, lf_arena *arena)
{
    lf_interner seen = {0};
    lf_lines values = {0};
    size_t without = 0;
    for (size_t i = 0; i < draft->survey.exports.count; i++) {
        const lf_labelled *it = &draft->labelled[i];
        const char *value = lf_same(key, "app") ? it->app : lf_pairs_get(it->labelling.all, key);
        without += !value;
        if (value && (size_t)lf_intern(&seen, lf_span_of(value)) == values.count)
            LF_PUSH(values, value);
    }
    LF_SORT(values, by_value);
    add_line(text, lf_arena_format(arena, "  %-10s %s%s", key,
                                   lf_list(arena, values.items, values.count, MOST_VALUES),
                                   without ? lf_arena_format(arena, "; not on %s",
                                                             lf_counted(arena, without, "export"))
                                           : ""));
    free(values.items);
    lf_interner_free(&seen);
}

static void add_labels(lf_buffer *text, const lf_draft *draft, lf_arena *arena)
{
    lf_interner keys = {0};
    lf_intern_text(&keys, "app");
    for (size_t i = 0; i < draft->survey.exports.count; i++) {
        const lf_labelled *it = &draft->labelled[i];
        for (size_t p = 0; p < it->part_count; p++)
            lf_intern_text(&keys, it->parts[p].key ? it->parts[p].key : "app");
        for (size_t k = 0; k < it->labelling.all.count; k++)
            lf_intern_text(&keys, it->labelling.all.items[k].key);
    }
    add_line(text, "Labels:");
    for (size_t k = 0; k < keys.keys.count; k++)
        add_label(text, draft, keys.keys.items[k].data, arena);
    lf_interner_free(&keys);
}

static void add_inputs(lf_buffer *text, const lf_draft *draft, bool patterns, lf_arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < draft->inputs.count; i++) {
        const lf_drafted_input *it = &draft->inputs.items[i];
        if (it->is_pattern != patterns || ++count > MOST_PATHS)
            continue;
        if (count == 1)
            add_line(text,
                     patterns ? "Patterns:" : "In no pattern, and in the job by their paths:");
        const char *line = lf_arena_format(arena, "  %s", it->path);
        for (size_t k = 0; k < it->labelling.all.count; k++)
            line =
                lf_arena_format(arena, "%s%s%s=%s", line, k ? "," : "  ",
                                it->labelling.all.items[k].key, it->labelling.all.items[k].value);
        if (patterns)
            line =
                lf_arena_format(arena, "%s  (%s)", line, lf_counted(arena, it->exports, "export"));
        add_line(text, line);
    }
    if (count > MOST_PATHS)
        lf_buffer_format(text, "  and %zu more\n", count - MOST_PATHS);
}

static void add_requests(lf_buffer *text, const lf_draft *draft, lf_arena *arena)
{
    const lf_drafted_requests *it = &draft->requests;
    if (it->over)
        lf_buffer_format(text, "Scaling%s over %s\n", it->weak ? " (weak)" : "", it->over);
    if (it->is_partly_weak)
        add_line(text, "A job has one mode, so its weak series are judged as strong; ask for them "
                       "with 'scaling --weak'");
    if (it->is_to_avert)
        lf_buffer_format(text,
                         "Runs of different work are not compared: the job compares by %s only to "
                         "prevent that\n",
                         *it->by);
    if (!it->by_count || it->is_to_avert)
        return;
    add_line(text,
             lf_arena_format(arena, "Compared by %s against %s",
                             lf_list(arena, it->by, it->by_count, SIZE_MAX),
                             it->baseline ? lf_list(arena, it->baseline, it->by_count, SIZE_MAX)
                                          : "the first in order"));
    if (it->is_guess)
        add_line(text, "No value is named like a baseline, so that one is a guess");
    if (!it->baseline && draft->survey.program_count > 1)
        add_line(text, "No baseline suits most of the exports; give unrelated studies a job each");
    for (size_t i = 0; i < draft->survey.exports.count; i++)
        if (draft->survey.exports.items[i].kind == LF_COMPARE) {
            add_line(text, "The runs of compare reports are not in that; ask for them with "
                           "'compare --baseline RUN'");
            break;
        }
}

void lf_print_draft(FILE *stream, const lf_draft *draft)
{
    const lf_survey *survey = &draft->survey;
    lf_arena arena = {0};
    lf_buffer text = {0};
    for (size_t i = 0; i < LF_MIN(survey->unread.count, (size_t)MOST_PATHS); i++)
        lf_log_warning("in the job, but not read: %s", survey->unread.items[i].cause);
    if (survey->unread.count > MOST_PATHS)
        lf_log_warning("and %zu more", survey->unread.count - MOST_PATHS);
    lf_buffer_format(&text, "%s of %s\n", lf_counted(&arena, survey->exports.count, "export"),
                     lf_counted(&arena, survey->program_count, "program"));
    size_t copies = survey->copies.keys.count;
    if (copies)
        add_line(&text,
                 lf_arena_format(
                     &arena, "Not counted: %s, which is a copy of %s%s", survey->first_copy,
                     survey->first_original,
                     copies > 1 ? lf_arena_format(&arena, "; likewise %zu more", copies - 1) : ""));
    add_inputs(&text, draft, true, &arena);
    add_inputs(&text, draft, false, &arena);
    add_labels(&text, draft, &arena);
    add_requests(&text, draft, &arena);
    (void)fputs(lf_buffer_text(&text), stream);
    lf_buffer_free(&text);
    lf_arena_free(&arena);
}
