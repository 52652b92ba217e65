#include "aggregate/tasks.h"

#include "base/intern.h"
#include "model/catalog.h"

typedef lf_task_candidate candidate;

static const lf_stored_export *stored_of(const candidate *it)
{
    return it->task.stored ? it->task.stored->export : NULL;
}

static bool has_runs(const candidate *it)
{
    return it->task.stored && stored_of(it)->holder >= 0;
}

static int by_path(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    int order = lf_natural_order(x->task.path, y->task.path);
    return order ? order : LF_ORDER(x->where, y->where);
}

static int by_content(const void *a, const void *b)
{
    const candidate *x = a, *y = b;
    int order =
        x->where != y->where ? LF_ORDER(x->where, y->where) : LF_ORDER(has_runs(y), has_runs(x));
    order = order ? order : lf_natural_order(x->labels, y->labels);
    const lf_stored_export *p = stored_of(x), *q = stored_of(y);
    if (order || !p || !q)
        return order;
    order = strcmp(p->hash, q->hash);
    order = order ? order : LF_ORDER(q->freshness.reader, p->freshness.reader);
    order = order ? order : strcmp(p->freshness.full_hash, q->freshness.full_hash);
    return order ? order : strcmp(p->message, q->message);
}

const char *lf_candidate_labels(lf_task_candidate *it, lf_arena *arena)
{
    const lf_task *task = &it->task;
    if (!it->labels)
        it->labels =
            lf_labelling_format(task->stored ? &task->stored->labelling : &task->labelling, arena);
    return it->labels;
}

/* Sorts the candidates of the path at `first`, and returns where they end. */
static size_t order_group(lf_task_candidates *all, size_t first, lf_arena *arena)
{
    size_t end = first + 1;
    while (end < all->count && lf_same(all->items[end].task.path, all->items[first].task.path))
        end++;
    for (candidate *it = all->items + first; end > first + 1 && it < all->items + end; it++)
        (void)lf_candidate_labels(it, arena);
    lf_sort(all->items + first, end - first, sizeof *all->items, by_content);
    return end;
}

/* Candidates of different content may share a path. The first that is on disk or has runs keeps the
 * path, as do the other exports of its store and of the old store. An export of another store with
 * other content gets "#" and its hash appended. Returns whether any path changed. */
static bool qualify_group(candidate *group, const candidate *end, lf_arena *arena)
{
    const candidate *owner = group;
    while (owner < end && (owner->where == LF_ON_DISK ? owner->is_missing : !has_runs(owner)))
        owner++;
    if (owner + 1 >= end)
        return false;
    const lf_store_overview *store = stored_of(owner) ? stored_of(owner)->store : NULL;
    lf_interner hashes = {0};
    for (const candidate *it = owner; it < end; it++)
        if (has_runs(it) && (stored_of(it)->store == store || it->where == LF_IN_OLD_STORE))
            lf_intern_text(&hashes, stored_of(it)->hash);
    bool changed = false;
    for (candidate *it = group; it < end; it++) {
        if (it->where != LF_IN_INPUT_STORE || !has_runs(it) ||
            lf_intern_find(&hashes, lf_span_of(stored_of(it)->hash)) >= 0)
            continue;
        it->task.stored->has_rival =
            has_runs(owner) && *it->labels && lf_same(it->labels, owner->labels);
        it->task.path =
            lf_arena_format(arena, "%s#%.*s", it->task.path, LF_PATH_HASH, stored_of(it)->hash);
        changed = true;
    }
    lf_interner_free(&hashes);
    return changed;
}

static bool qualify_paths(lf_task_candidates *all, lf_arena *arena)
{
    bool changed = false;
    for (size_t first = 0, end; first < all->count; first = end) {
        end = order_group(all, first, arena);
        changed |= qualify_group(all->items + first, all->items + end, arena);
    }
    return changed;
}

static bool contradict(const lf_labelling *a, const lf_labelling *b, lf_arena *arena)
{
    lf_labelling one = *a, other = *b;
    lf_labelling_merge(&one, arena, b);
    lf_labelling_merge(&other, arena, a);
    return !lf_same(lf_labelling_format(&one, arena), lf_labelling_format(&other, arena));
}

/* Several inputs may name the same file. It is then one export with the labels of all, unless those
 * labels contradict each other. */
static void add_from_disk(lf_tasks *tasks, size_t first_task, const lf_task *task, lf_arena *arena)
{
    for (size_t i = first_task; i < tasks->count; i++) {
        lf_task *earlier = &tasks->items[i];
        if (!contradict(&earlier->labelling, &task->labelling, arena)) {
            lf_labelling_merge(&earlier->labelling, arena, &task->labelling);
            earlier->named |= task->named;
            return;
        }
    }
    LF_PUSH(*tasks, *task);
}

/* A file may have several tasks. Returns the one with these labels, else the first that has no
 * stored export yet, else the first. */
static size_t task_for(const lf_task *tasks, size_t count, const char *labels, lf_arena *arena)
{
    size_t vacant = 0;
    for (size_t i = count; count > 1 && i-- > 0;) {
        if (lf_same(labels, lf_labelling_format(&tasks[i].labelling, arena)))
            return i;
        vacant = tasks[i].stored_count ? vacant : i;
    }
    return vacant;
}

/* Shares out what the old store has under a path among the tasks of the file that is there. */
static void attach(lf_task *tasks, size_t count, const candidate *old, size_t old_count,
                   lf_arena *arena)
{
    lf_stored_task *room = lf_arena_alloc(arena, count * old_count, sizeof *room);
    for (size_t i = 0; i < old_count; i++) {
        size_t t = task_for(tasks, count, old[i].labels, arena);
        tasks[t].stored = room + t * old_count;
        room[t * old_count + tasks[t].stored_count++] = *old[i].task.stored;
        tasks[t].bytes += i ? old[i].task.bytes : 0;
    }
}

/* Whether the old store has runs at this path, or any export below it. An update's job may still
 * name reports that were deleted after they were stored, and that is no error. */
static bool old_store_covers(const lf_task_candidates *all, const char *path)
{
    for (const candidate *it = all->items; it < all->items + all->count; it++) {
        if (it->where != LF_IN_OLD_STORE || !lf_starts_with(it->task.path, path))
            continue;
        char next = it->task.path[strlen(path)];
        if (next == '/' || (!next && has_runs(it)))
            return true;
    }
    return false;
}

/* Whether two exports with one hash differ in their other files, such as those of functions. Which
 * of them holds more shows only once they are restored. */
static bool differ_in_full_hash(const lf_stored_export *a, const lf_stored_export *b)
{
    return a->freshness.reader == b->freshness.reader &&
           !lf_same(a->freshness.full_hash, b->freshness.full_hash);
}

/* Several stores may have the same export. For each path this keeps one rejection, and one export
 * for each content and labels: the one that the newest reader made. */
static void add_stored(lf_tasks *tasks, const candidate *group, const candidate *end,
                       lf_arena *arena)
{
    lf_interner seen = {0};
    size_t first_task = tasks->count;
    for (const candidate *it = group; it < end; it++) {
        const lf_stored_export *stored = stored_of(it);
        const char *key = has_runs(it) && end > group + 1
                              ? lf_arena_format(arena, "%s %s", stored->hash, it->labels)
                              : "";
        size_t task =
            first_task + (end > group + 1 ? (size_t)lf_intern(&seen, lf_span_of(key)) : 0);
        if (task < tasks->count && *key &&
            differ_in_full_hash(stored, tasks->items[task].stored->export)) {
            key = lf_arena_format(arena, "%s %s", key, stored->freshness.full_hash);
            task = first_task + (size_t)lf_intern(&seen, lf_span_of(key));
        }
        if (task == tasks->count)
            LF_PUSH(*tasks, it->task);
        const lf_stored_task *other = tasks->items[task].stored;
        if (stored->freshness.reader > other->export->freshness.reader)
            tasks->items[task] = it->task;
        lf_stored_task *kept = tasks->items[task].stored;
        kept->is_superseded = other->is_superseded || it->task.stored->is_superseded;
        kept->replaces = other->replaces || it->task.stored->replaces;
    }
    lf_interner_free(&seen);
}

void lf_settle_tasks(lf_task_candidates *candidates, lf_arena *arena, lf_tasks *tasks)
{
    LF_SORT(*candidates, by_path);
    if (qualify_paths(candidates, arena))
        LF_SORT(*candidates, by_path);
    for (size_t first = 0, end; first < candidates->count; first = end) {
        end = order_group(candidates, first, arena);
        size_t first_task = tasks->count;
        const candidate *it = candidates->items + first, *last = candidates->items + end;
        for (; it < last && it->where == LF_ON_DISK; it++)
            if (!it->is_missing || !old_store_covers(candidates, it->task.path))
                add_from_disk(tasks, first_task, &it->task, arena);
        const candidate *old = it;
        while (tasks->count > first_task && it < last && it->where == LF_IN_OLD_STORE)
            it++;
        if (it > old)
            attach(tasks->items + first_task, tasks->count - first_task, old, (size_t)(it - old),
                   arena);
        add_stored(tasks, it, last, arena);
    }
}
