#include "aggregate/changes.h"

#include "base/log.h"

#include <stdio.h>

static void add_pairs(lf_buffer *line, const char *run, lf_pairs pairs)
{
    for (size_t i = 0; i < pairs.count; i++)
        lf_buffer_format(line, "%s%s%s%s=%s", line->size ? "," : "", run, *run ? ":" : "",
                         pairs.items[i].key, pairs.items[i].value);
}

/* "night=3,site=lyon", from the text that a store keeps. */
static const char *readable(const char *labels, lf_arena *arena)
{
    lf_labelling labelling;
    lf_error ignored;
    if (!lf_labelling_parse(labels, "", arena, &labelling, &ignored))
        return labels;
    lf_buffer line = {0};
    add_pairs(&line, "", labelling.all);
    for (size_t i = 0; i < labelling.run_count; i++)
        add_pairs(&line, labelling.runs[i].run, labelling.runs[i].labels);
    const char *text = lf_arena_text(arena, lf_buffer_text(&line));
    lf_buffer_free(&line);
    return text;
}

static void print_line(const char *action, const char *path, const char *labels, const char *note)
{
    lf_arena arena = {0};
    lf_buffer line = {0};
    const char *cells[] = {path, readable(labels, &arena), note};
    lf_buffer_format(&line, "%-9s", action);
    for (size_t i = 0; i < LF_COUNT(cells); i++) {
        lf_buffer_add_text(&line, *cells[i] ? "  " : "");
        lf_buffer_add_escaped(&line, lf_span_of(cells[i]));
    }
    /* main reports a failure. */
    (void)puts(lf_buffer_text(&line));
    lf_buffer_free(&line);
    lf_arena_free(&arena);
}

static const char *action_of(const lf_export_entry *entry, bool is_duplicate, bool is_relabelled)
{
    lf_origin origin = entry->is.origin;
    if (origin == LF_BARRED)
        return "skip";
    if (!entry->is.run_count)
        return origin == LF_PARSED ? "reject" : "keep";
    if (origin == LF_REPLACED)
        return "replace";
    if (origin == LF_PARSED || origin == LF_MERGED)
        return is_duplicate ? "duplicate" : "add";
    if (origin == LF_REREAD)
        return "refresh";
    return is_relabelled ? "relabel" : "keep";
}

void lf_print_intentions(const lf_plan *plan, const lf_listing *listing)
{
    lf_arena arena = {0};
    for (size_t i = 0; i < plan->removing.count; i++)
        print_line("remove", plan->removing.items[i]->path, plan->removing.items[i]->labels,
                   plan->removing.items[i]->message);
    for (size_t i = 0; i < listing->entries.count; i++) {
        const lf_export_entry *entry = &listing->entries.items[i];
        const lf_export_entry *original = &listing->entries.items[listing->originals[i]];
        const lf_stored_export *before = lf_stored_export_of(plan, entry);
        if (entry->is.origin == LF_IGNORED)
            continue;
        lf_arena_reset(&arena);
        bool is_relabelled =
            before && before->store == plan->old && !lf_same(before->labels, original->labels);
        const char *note = entry->is.origin == LF_BARRED ? "(it was removed)" : entry->message;
        if (is_relabelled)
            note =
                lf_arena_format(&arena, "(was %s)",
                                *before->labels ? readable(before->labels, &arena) : "unlabelled");
        else if (original != entry)
            note = lf_arena_format(&arena, "(the same as %s)", original->path);
        print_line(action_of(entry, original != entry, is_relabelled), entry->path,
                   original->labels, note);
    }
    lf_arena_free(&arena);
}

static const char *with_labels(const char *path, const char *labels, lf_arena *arena)
{
    return *labels ? lf_arena_format(arena, "%s (%s)", path, readable(labels, arena)) : path;
}

void lf_print_losses(const lf_plan *plan, const lf_listing *listing)
{
    lf_arena arena = {0};
    for (size_t i = 0; i < plan->removing.count; i++) {
        const lf_stored_export *it = plan->removing.items[i];
        lf_log_note("loopfold: removed: %s%s",
                    it->status == LF_EXPORT_REJECTED ? "the rejection of " : "",
                    with_labels(it->path, it->labels, &arena));
    }
    for (size_t i = 0; i < listing->entries.count; i++) {
        const lf_export_entry *entry = &listing->entries.items[i];
        if (entry->is.origin == LF_REPLACED)
            lf_log_note("loopfold: replaced: %s, as it has changed",
                        with_labels(entry->path, entry->labels, &arena));
    }
    lf_arena_free(&arena);
}
