#include "aggregate/changes.h"

#include "base/log.h"

#include <stdio.h>

static void add_pairs(lf_buffer *line, const char *run, lf_pairs pairs)
{
    for (size_t i = 0; i < pairs.count; i++)
        lf_buffer_format(line, "%s%s%s%s=%s", line->size ? "," : "", run, *run ? ":" : "",
                         pairs.items[i].key, pairs.items[i].value);
}

/* Turns labels as a store keeps them into the form "night=3,site=lyon". */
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
    /* A failure to write standard output is reported by main. */
    (void)puts(lf_buffer_text(&line));
    lf_buffer_free(&line);
    lf_arena_free(&arena);
}

static lf_span identity(const char *hash, const char *labels, lf_arena *arena)
{
    lf_arena_reset(arena);
    return lf_span_of(lf_arena_format(arena, "%s%s", hash, labels));
}

/* What this job does to one export. */
typedef struct {
    lf_action action;
    const lf_export_entry *entry, *holder;
    const lf_stored_export *before; /* in the old store; or NULL */
    const char *former_path;   /* where the old store has the runs that it now holds; or NULL */
    const char *original_path; /* of the export that a new one is a copy of; or NULL */
} change;

static bool is_relabelled(const change *it)
{
    return it->before && !lf_same(it->before->labels, it->holder->labels);
}

/* An export that looks new may hold runs that the old store already has, under another path or
 * under the same one. Sets `former_path` to that path. */
static void find_former_paths(const lf_plan *plan, const lf_inventory *inventory, change *changes)
{
    lf_arena arena = {0};
    lf_interner held = {0};
    LF_VECTOR(const char *) paths = {0};
    for (size_t row = 0; plan->is_update && row < plan->old->export_count; row++) {
        const lf_stored_export *it = &plan->old->exports[row];
        if (it->status == LF_EXPORT_OK &&
            (size_t)lf_intern(&held, identity(it->hash, it->labels, &arena)) == paths.count)
            LF_PUSH(paths, it->path);
    }
    for (size_t i = 0; paths.count && i < inventory->entries.count; i++) {
        const lf_export_entry *entry = changes[i].entry;
        change *holder = &changes[inventory->holders[i]];
        if (changes[i].before && !lf_same(changes[i].before->path, entry->path))
            changes[i].former_path = changes[i].before->path;
        if (holder->entry->is.action != LF_ADD)
            continue;
        int32_t same = lf_intern_find(&held, identity(entry->hash, entry->labels, &arena));
        if (same >= 0)
            holder->former_path = paths.items[same];
        else if (changes[i].before)
            holder->former_path = changes[i].before->path;
    }
    free(paths.items);
    lf_interner_free(&held);
    lf_arena_free(&arena);
}

/* If all the runs of an entry are copies, returns the path of the export with the first one's
 * original; else NULL. A compare report is expected to repeat the runs of the directories that it
 * compares, so it is not called a copy of them. */
static const char *original_path_of(const lf_inventory *inventory, size_t entry)
{
    const lf_runs *runs = &inventory->catalog.runs;
    const lf_exports *exports = &inventory->catalog.exports;
    int32_t first = inventory->first_runs[entry];
    for (int32_t r = 0; first >= 0 && r < inventory->entries.items[entry].is.run_count; r++)
        if (runs->copy_of[first + r] < 0)
            return NULL;
    int32_t original = first < 0 ? -1 : runs->export[runs->copy_of[first]];
    return original < 0 || (exports->kind[runs->export[first]] == LF_COMPARE &&
                            exports->kind[original] != LF_COMPARE)
               ? NULL
               : exports->path[original];
}

/* The action to report: the one that the reading rank chose, corrected by what root has found. */
static lf_action final_action(const change *it)
{
    lf_action action = it->entry->is.action;
    if (it->before && it->holder->is.is_superseded && !it->before->is_superseded)
        return LF_SUPERSEDE;
    if (it->former_path && (action == LF_ADD || action == LF_REUSE))
        return lf_same(it->former_path, it->entry->path) ? LF_REFRESH : LF_TAKE_OVER;
    if (action == LF_ADD && it->holder != it->entry)
        return LF_DUPLICATE;
    return action == LF_ADD && it->original_path ? LF_COPY : action;
}

/* Returns a change for each entry of the inventory. The caller frees the list. */
static change *list_changes(const lf_plan *plan, const lf_inventory *inventory)
{
    const lf_export_entry *entries = inventory->entries.items;
    change *changes = lf_alloc(inventory->entries.count, sizeof *changes);
    for (size_t i = 0; i < inventory->entries.count; i++) {
        const lf_stored_export *stored = lf_stored_export_of(plan, &entries[i]);
        changes[i] = (change){.entry = &entries[i],
                              .holder = &entries[inventory->holders[i]],
                              .before = stored && stored->store == plan->old ? stored : NULL,
                              .original_path = original_path_of(inventory, i)};
    }
    find_former_paths(plan, inventory, changes);
    for (size_t i = 0; i < inventory->entries.count; i++)
        changes[i].action = final_action(&changes[i]);
    return changes;
}

static const char *note_on(const change *it, lf_arena *arena)
{
    if (it->action == LF_SKIP)
        return "(it was removed)";
    if (it->action == LF_SUPERSEDE)
        return "(it stays in the store, but no longer counts)";
    if (it->action == LF_TAKE_OVER)
        return lf_arena_format(arena, "(stored as %s)", it->former_path);
    if (is_relabelled(it))
        return lf_arena_format(arena, "(was %s)",
                               *it->before->labels ? readable(it->before->labels, arena)
                                                   : "unlabelled");
    if (it->holder != it->entry || it->original_path)
        return lf_arena_format(arena, "(the same as %s)",
                               it->original_path ? it->original_path : it->holder->path);
    return it->holder->is.is_superseded ? "(superseded)" : it->entry->message;
}

void lf_print_intentions(const lf_plan *plan, const lf_inventory *inventory)
{
    lf_arena arena = {0};
    for (size_t i = 0; i < plan->removing.count; i++) {
        const lf_stored_export *it = plan->removing.items[i];
        print_line("remove", it->path, it->labels,
                   it->status == LF_EXPORT_DUPLICATE ? lf_arena_format(&arena, "(%s)", it->message)
                                                     : it->message);
    }
    change *changes = list_changes(plan, inventory);
    for (const change *it = changes; it < changes + inventory->entries.count; it++) {
        lf_arena_reset(&arena);
        bool only_labels_change = (it->action == LF_REUSE || it->action == LF_KEEP) &&
                                  it->entry->is.run_count && is_relabelled(it);
        if (it->action != LF_IGNORE)
            print_line(only_labels_change ? "relabel" : lf_action_name(it->action), it->entry->path,
                       it->holder->labels, note_on(it, &arena));
    }
    free(changes);
    lf_arena_free(&arena);
}

typedef struct {
    size_t parsed, replacing, refreshed, reused, kept, merged, skipped, duplicates, ignored;
    size_t moved, relabelled, superseded, copies;
} counts;

static void count(counts *all, const change *it)
{
    lf_action action = it->entry->is.action;
    all->skipped += action == LF_SKIP;
    all->ignored += action == LF_IGNORE;
    all->duplicates += it->holder != it->entry;
    all->moved += it->action == LF_TAKE_OVER;
    if (it->holder != it->entry || !it->entry->is.run_count)
        return;
    bool is_parsed = lf_was_parsed(it->entry);
    all->parsed += is_parsed;
    all->replacing += is_parsed && action == LF_REPLACE;
    all->refreshed += action == LF_REFRESH;
    all->reused += action == LF_REUSE;
    all->kept += action == LF_KEEP;
    all->merged += !is_parsed && (action == LF_ADD || action == LF_REPLACE);
    all->relabelled += is_relabelled(it);
    all->superseded += it->action == LF_SUPERSEDE;
    all->copies += it->original_path != NULL;
}

void lf_print_export_counts(const lf_plan *plan, const lf_inventory *inventory)
{
    counts all = {0};
    change *changes = list_changes(plan, inventory);
    for (size_t i = 0; i < inventory->entries.count; i++)
        count(&all, &changes[i]);
    free(changes);
    /* The counts that are printed after a comma describe all the inputs. Those after a semicolon
     * count some of the same exports again. */
    const struct {
        size_t count;
        char separator;
        const char *one, *many; /* `many` is NULL if the plural is the same */
    } parts[] = {
        {all.replacing, ',', "of them in place of an older one", "of them in place of older ones"},
        {all.refreshed, ',', "of them stored before", NULL},
        {all.reused, ',', "reused", NULL},
        {all.kept, ',', "kept", NULL},
        {all.merged, ',', "merged", NULL},
        {plan->removing.count, ',', "removed", NULL},
        {all.skipped + plan->barred, ',', "left out as removed", NULL},
        {plan->outdated, ',', "left out as replaced since", NULL},
        {all.duplicates, ',', "duplicate", "duplicates"},
        {inventory->rejected, ',', "rejected", NULL},
        {all.ignored, ',', "other file ignored", "other files ignored"},
        {all.moved, ';', "moved", NULL},
        {all.relabelled, ';', "relabelled", NULL},
        {all.superseded, ';', "superseded", NULL},
        {all.copies, ';', "is a copy", "are copies"}};
    lf_buffer line = {0};
    lf_buffer_format(&line, "%zu parsed", all.parsed);
    for (size_t i = 0; i < LF_COUNT(parts); i++)
        if (parts[i].count)
            lf_buffer_format(&line, "%c %zu %s", parts[i].separator, parts[i].count,
                             parts[i].count > 1 && parts[i].many ? parts[i].many : parts[i].one);
    lf_log_note("Exports: %s", lf_buffer_text(&line));
    lf_buffer_free(&line);
}

static const char *with_labels(const char *path, const char *labels, lf_arena *arena)
{
    return *labels ? lf_arena_format(arena, "%s (%s)", path, readable(labels, arena)) : path;
}

/* Whether an export became a copy in this job, because either it or its original is new. */
static bool is_new_copy(const lf_inventory *inventory, const change *changes,
                        const size_t *entry_of_run, size_t entry)
{
    if (!changes[entry].original_path)
        return false;
    int32_t original = inventory->catalog.runs.copy_of[inventory->first_runs[entry]];
    return changes[entry].action == LF_COPY || changes[entry_of_run[original]].action == LF_ADD;
}

static void warn_of_copies(const lf_inventory *inventory, const change *changes, lf_arena *arena)
{
    size_t *entry_of_run = lf_alloc(inventory->catalog.runs.rows, sizeof *entry_of_run);
    for (size_t i = 0; i < inventory->entries.count; i++)
        for (int32_t r = 0; inventory->first_runs[i] >= 0 && r < changes[i].entry->is.run_count;
             r++)
            entry_of_run[inventory->first_runs[i] + r] = i;
    const change *first = NULL;
    size_t copies = 0;
    for (size_t i = 0; i < inventory->entries.count; i++)
        if (is_new_copy(inventory, changes, entry_of_run, i) && !copies++)
            first = &changes[i];
    if (first) {
        size_t copy = (size_t)inventory->first_runs[first - changes];
        const lf_export_entry *original =
            changes[entry_of_run[inventory->catalog.runs.copy_of[copy]]].entry;
        lf_log_warning("%s is the same run as %s, so only the latter counts%s",
                       with_labels(first->entry->path, first->entry->labels, arena),
                       with_labels(original->path, original->labels, arena),
                       copies > 1 ? lf_arena_format(arena, "; likewise for %zu more", copies - 1)
                                  : "");
    }
    free(entry_of_run);
}

void lf_print_changes(const lf_plan *plan, const lf_inventory *inventory)
{
    lf_arena arena = {0};
    for (size_t i = 0; i < plan->removing.count; i++) {
        const lf_stored_export *it = plan->removing.items[i];
        lf_log_note("loopfold: removed: %s%s",
                    it->status == LF_EXPORT_REJECTED ? "the rejection of " : "",
                    with_labels(it->path, it->labels, &arena));
    }
    change *changes = list_changes(plan, inventory);
    for (const change *it = changes; it < changes + inventory->entries.count; it++) {
        const lf_export_entry *entry = it->entry;
        if (it->action == LF_REPLACE && entry->is.is_on_disk)
            lf_log_note("loopfold: replaced: %s, as it has changed",
                        with_labels(entry->path, entry->labels, &arena));
        else if (it->action == LF_REPLACE)
            lf_log_note("loopfold: replaced: %s, as %s has a later version of it",
                        with_labels(entry->path, entry->labels, &arena),
                        lf_stored_export_of(plan, entry)->store->path);
        else if (it->before && it->action == LF_SUPERSEDE)
            lf_log_note("loopfold: superseded: %s stays in the store but no longer counts, as its "
                        "config has been run again",
                        with_labels(it->before->path, entry->labels, &arena));
        else if (it->before && it->before->is_superseded && !it->holder->is.is_superseded)
            lf_log_note("loopfold: restored: %s counts again",
                        with_labels(entry->path, entry->labels, &arena));
    }
    warn_of_copies(inventory, changes, &arena);
    free(changes);
    lf_arena_free(&arena);
}
