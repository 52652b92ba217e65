#include "aggregate/tasks.h"

#include "model/catalog.h"

static bool has_runs(const lf_candidate *it)
{
    return it->task.stored && it->task.stored->holder >= 0;
}

static int by_path(const void *a, const void *b)
{
    const lf_candidate *x = a, *y = b;
    int order = lf_natural_order(x->task.path, y->task.path);
    return order ? order : LF_ORDER(x->where, y->where);
}

static int by_content(const void *a, const void *b)
{
    const lf_candidate *x = a, *y = b;
    int order = LF_ORDER(x->where, y->where);
    if (!order)
        order = LF_ORDER(has_runs(y), has_runs(x));
    if (!order && x->task.stored)
        order = strcmp(x->task.stored->hash, y->task.stored->hash);
    if (!order)
        order = strcmp(x->labels, y->labels);
    return !order && x->task.stored ? strcmp(x->task.stored->message, y->task.stored->message)
                                    : order;
}

/* Sorts the candidates of the path at `first`, and returns where they end. */
static size_t order_group(lf_candidates *all, size_t first, lf_arena *arena)
{
    size_t end = first + 1;
    while (end < all->count && lf_same(all->items[end].task.path, all->items[first].task.path))
        end++;
    for (size_t i = first; end > first + 1 && i < end; i++)
        if (!all->items[i].labels)
            all->items[i].labels = lf_labelling_format(&all->items[i].task.labelling, arena);
    lf_sort(all->items + first, end - first, sizeof *all->items, by_content);
    return end;
}

/* Two stores may hold different exports under one path. Neither is lost: the one with the lesser
 * claim gets its hash added to its path. Returns whether any did. */
static bool qualify_paths(lf_candidates *all, lf_arena *arena)
{
    bool changed = false;
    for (size_t first = 0, end; first < all->count; first = end) {
        end = order_group(all, first, arena);
        const lf_candidate *owner = NULL;
        for (lf_candidate *it = all->items + first; it < all->items + end; it++) {
            if (it->where == LF_ON_DISK ? it->is_missing : !has_runs(it))
                continue;
            owner = owner ? owner : it;
            if (it->where == LF_IN_INPUT_STORE &&
                (owner->where == LF_ON_DISK ||
                 !lf_same(owner->task.stored->hash, it->task.stored->hash))) {
                it->task.path = lf_arena_format(arena, "%s#%.*s", it->task.path, LF_PATH_HASH,
                                                it->task.stored->hash);
                changed = true;
            }
        }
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

/* Inputs may overlap. A file is one export, unless they give it labels that contradict. */
static void add_from_disk(lf_tasks *tasks, lf_arena *arena, size_t first_task, const lf_task *task)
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

/* Offers an export of the old store to the file at its path: first to one with its labels. */
static void attach(lf_tasks *tasks, lf_arena *arena, size_t first_task, const lf_candidate *old)
{
    lf_task *vacant = NULL;
    for (size_t i = first_task; i < tasks->count; i++) {
        lf_task *task = &tasks->items[i];
        if (!task->stored &&
            (!vacant || lf_same(old->labels, lf_labelling_format(&task->labelling, arena))))
            vacant = task;
    }
    if (vacant)
        vacant->stored = old->task.stored;
}

static bool repeats_earlier(const lf_candidate *group, const lf_candidate *it)
{
    for (; group < it; group++)
        if (group->task.stored && has_runs(group) == has_runs(it) &&
            (!has_runs(it) || (lf_same(group->task.stored->hash, it->task.stored->hash) &&
                               lf_same(group->labels, it->labels))))
            return true;
    return false;
}

/* An update's job may still name reports that have been deleted since they were stored. */
static bool old_store_covers(const lf_candidates *all, size_t at, size_t end)
{
    const char *path = all->items[at].task.path;
    for (size_t i = at; i < end; i++)
        if (all->items[i].where == LF_IN_OLD_STORE && has_runs(&all->items[i]))
            return true;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].where == LF_IN_OLD_STORE &&
            lf_starts_with(all->items[i].task.path, path) &&
            all->items[i].task.path[strlen(path)] == '/')
            return true;
    return false;
}

void lf_settle_tasks(lf_candidates *candidates, lf_arena *arena, lf_tasks *tasks)
{
    LF_SORT(*candidates, by_path);
    if (qualify_paths(candidates, arena))
        LF_SORT(*candidates, by_path);
    for (size_t first = 0, end; first < candidates->count; first = end) {
        end = order_group(candidates, first, arena);
        size_t first_task = tasks->count;
        for (size_t i = first; i < end; i++) {
            const lf_candidate *it = &candidates->items[i];
            bool is_on_disk = tasks->count > first_task && tasks->items[first_task].file;
            if (it->where == LF_ON_DISK) {
                if (!it->is_missing || !old_store_covers(candidates, i, end))
                    add_from_disk(tasks, arena, first_task, &it->task);
            } else if (is_on_disk && it->where == LF_IN_OLD_STORE) {
                if (has_runs(it))
                    attach(tasks, arena, first_task, it);
            } else if (!repeats_earlier(candidates->items + first, it)) {
                LF_PUSH(*tasks, it->task);
            }
        }
    }
}
