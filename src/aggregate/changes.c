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

static bool is_new(const lf_export_entry *entry)
{
    return entry->is.run_count && (entry->is.origin == LF_PARSED || entry->is.origin == LF_MERGED);
}

static lf_span identity(const char *hash, const char *labels, lf_arena *arena)
{
    lf_arena_reset(arena);
    return lf_span_of(lf_arena_format(arena, "%s%s", hash, labels));
}

/* By entry: the path at which the old store has the runs that a new export now holds; or NULL. The
 * caller frees the list. */
static const char **find_former_paths(const lf_plan *plan, const lf_listing *listing)
{
    const lf_export_entry *entries = listing->entries.items;
    const char **paths = lf_zalloc(listing->entries.count, sizeof *paths);
    lf_arena arena = {0};
    lf_interner held = {0};
    LF_VECTOR(const char *) holders = {0};
    for (size_t row = 0; plan->is_update && row < plan->old->export_count; row++) {
        const lf_stored_export *it = &plan->old->exports[row];
        if (it->status == LF_EXPORT_OK &&
            (size_t)lf_intern(&held, identity(it->hash, it->labels, &arena)) == holders.count)
            LF_PUSH(holders, it->path);
    }
    for (size_t i = 0; holders.count && i < listing->entries.count; i++) {
        size_t original = listing->originals[i];
        if (!is_new(&entries[original]))
            continue;
        const lf_stored_export *before = lf_stored_export_of(plan, &entries[i]);
        int32_t same = lf_intern_find(&held, identity(entries[i].hash, entries[i].labels, &arena));
        if (same >= 0)
            paths[original] = holders.items[same];
        else if (before && before->store == plan->old && entries[i].is.origin != LF_REPLACED)
            paths[original] = before->path;
    }
    free(holders.items);
    lf_interner_free(&held);
    lf_arena_free(&arena);
    return paths;
}

static bool has_moved(const lf_export_entry *entry, const char *former_path)
{
    return former_path && !lf_same(former_path, entry->path);
}

static bool is_relabelled(const lf_plan *plan, const lf_listing *listing, size_t entry)
{
    const lf_export_entry *entries = listing->entries.items;
    const lf_stored_export *before = lf_stored_export_of(plan, &entries[entry]);
    return before && before->store == plan->old &&
           !lf_same(before->labels, entries[listing->originals[entry]].labels);
}

static const char *action_of(const lf_plan *plan, const lf_listing *listing, size_t number,
                             const char *former_path)
{
    const lf_export_entry *entry = &listing->entries.items[number];
    lf_origin origin = entry->is.origin;
    if (origin == LF_BARRED)
        return "skip";
    if (!entry->is.run_count)
        return origin == LF_PARSED ? "reject" : "keep";
    if (origin == LF_REPLACED)
        return "replace";
    if (has_moved(entry, former_path))
        return "move";
    if (origin == LF_REREAD || former_path)
        return "refresh";
    if (is_new(entry))
        return listing->originals[number] == number ? "add" : "duplicate";
    return is_relabelled(plan, listing, number) ? "relabel" : "keep";
}

static const char *note_on(const lf_plan *plan, const lf_listing *listing, size_t number,
                           const char *former_path, lf_arena *arena)
{
    const lf_export_entry *entry = &listing->entries.items[number];
    const lf_export_entry *original = &listing->entries.items[listing->originals[number]];
    if (entry->is.origin == LF_BARRED)
        return "(it was removed)";
    if (has_moved(entry, former_path))
        return lf_arena_format(arena, "(stored as %s)", former_path);
    if (is_relabelled(plan, listing, number)) {
        const char *labels = lf_stored_export_of(plan, entry)->labels;
        return lf_arena_format(arena, "(was %s)", *labels ? readable(labels, arena) : "unlabelled");
    }
    return original == entry ? entry->message
                             : lf_arena_format(arena, "(the same as %s)", original->path);
}

void lf_print_intentions(const lf_plan *plan, const lf_listing *listing)
{
    lf_arena arena = {0};
    for (size_t i = 0; i < plan->removing.count; i++) {
        const lf_stored_export *it = plan->removing.items[i];
        print_line("remove", it->path, it->labels,
                   it->status == LF_EXPORT_DUPLICATE ? lf_arena_format(&arena, "(%s)", it->message)
                                                     : it->message);
    }
    const lf_export_entry *entries = listing->entries.items;
    const char **former_paths = find_former_paths(plan, listing);
    for (size_t i = 0; i < listing->entries.count; i++) {
        lf_arena_reset(&arena);
        if (entries[i].is.origin != LF_IGNORED)
            print_line(action_of(plan, listing, i, former_paths[i]), entries[i].path,
                       entries[listing->originals[i]].labels,
                       note_on(plan, listing, i, former_paths[i], &arena));
    }
    free(former_paths);
    lf_arena_free(&arena);
}

lf_change_counts lf_count_changes(const lf_plan *plan, const lf_listing *listing)
{
    lf_change_counts counts = {0};
    const char **former_paths = find_former_paths(plan, listing);
    for (size_t i = 0; i < listing->entries.count; i++) {
        counts.moved += has_moved(&listing->entries.items[i], former_paths[i]);
        counts.relabelled += listing->originals[i] == i && is_relabelled(plan, listing, i);
    }
    free(former_paths);
    return counts;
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
