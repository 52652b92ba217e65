#include "init/repeats.h"

#include "study/vocabulary.h"

typedef struct {
    const lf_surveyed *export;
    lf_labelled *labelled;
    int32_t set; /* equal for equal labels, less `repeat`, in one cohort */
} member;

static const char *label_of(const member *it, const char *key)
{
    return lf_pairs_get(it->labelled->labelling.all, key);
}

/* Within a set, those that could be repeats become neighbours. */
static int by_set(const void *left, const void *right)
{
    const member *a = left, *b = right;
    const lf_surveyed *x = a->export, *y = b->export;
    int order = a->set != b->set ? LF_ORDER(a->set, b->set)
                                 : strcmp(x->build.executable, y->build.executable);
    order = order ? order : strcmp(x->build.compiler, y->build.compiler);
    order = order ? order : strcmp(x->build.flags, y->build.flags);
    order = order ? order : LF_ORDER(x->most_workers, y->most_workers);
    order = order ? order : LF_ORDER(x->time_s, y->time_s);
    return order ? order : LF_ORDER(x, y);
}

static int by_path(const void *left, const void *right)
{
    return LF_ORDER(((const member *)left)->export, ((const member *)right)->export);
}

static void sort_into_sets(member *members, size_t count)
{
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (member *it = members; it < members + count; it++) {
        const lf_surveyed *export = it->export;
        /* A compare report is a set by itself. */
        int32_t head[] = {export->program, export->work, export->machine,
                          export->kind == LF_COMPARE ? (int32_t)(it - members) : -1};
        key.size = 0;
        LF_PACK(&key, head);
        const lf_pairs labels = it->labelled->labelling.all;
        for (size_t k = 0; k < labels.count; k++)
            if (!lf_same(labels.items[k].key, "repeat")) {
                lf_pack_text(&key, labels.items[k].key);
                lf_pack_text(&key, labels.items[k].value);
            }
        it->set = lf_intern(&keys, lf_buffer_span(&key));
    }
    lf_sort(members, count, sizeof *members, by_set);
    lf_buffer_free(&key);
    lf_interner_free(&keys);
}

static size_t end_of_set(const member *members, size_t count, size_t first)
{
    size_t end = first;
    while (end < count && members[end].set == members[first].set)
        end++;
    return end;
}

static lf_path_part *first_stamp(const member *it)
{
    for (size_t p = 0; p < it->labelled->part_count; p++)
        if (it->labelled->parts[p].stamp_key)
            return &it->labelled->parts[p];
    return NULL;
}

static bool is_of_another_day(const member *a, const member *b)
{
    enum { DAY = sizeof "2026-01-31" - 1 };
    const lf_path_part *one = first_stamp(a), *other = first_stamp(b);
    if (lf_same_spans(one->text, other->text))
        return false;
    if (lf_is_known_kind(one->kind))
        return !lf_is_same_day(one->text, other->text);
    return strncmp(lf_surveyed_fact(a->export->runs, "date"),
                   lf_surveyed_fact(b->export->runs, "date"), DAY) != 0;
}

/* A date or job number in the paths becomes a label if a program was run alike on several days, as
 * in a nightly test, or if its paths differ in nothing else. */
static void label_by_stamps(const lf_survey *survey, const member *members, lf_arena *arena)
{
    size_t count = survey->exports.count;
    size_t *sizes = lf_zalloc(survey->program_count, sizeof *sizes);
    bool *is_dated = lf_zalloc(survey->program_count, sizeof *is_dated);
    for (size_t i = 0; i < count; i++)
        sizes[members[i].export->program]++;
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_set(members, count, first);
        int32_t program = members[first].export->program;
        size_t stamped = 0;
        for (const member *it = members + first, *last = NULL; it < members + end; it++) {
            if (!first_stamp(it))
                continue;
            is_dated[program] |= last && is_of_another_day(last, it);
            stamped++;
            last = it;
        }
        is_dated[program] |=
            stamped == sizes[program] && stamped > 1 && !label_of(&members[first], "repeat");
    }
    for (const member *it = members; it < members + count; it++) {
        lf_path_part *stamp = first_stamp(it);
        if (stamp && is_dated[it->export->program] && !label_of(it, stamp->stamp_key))
            lf_capture_part(it->labelled, stamp, stamp->stamp_key, arena);
    }
    free(is_dated);
    free(sizes);
}

static bool are_repeats(const lf_surveyed_run *a, const lf_surveyed_run *b)
{
    const double most = 1.1;
    return lf_same(lf_surveyed_fact(a, "command"), lf_surveyed_fact(b, "command")) &&
           lf_same(lf_surveyed_fact(a, "dataset"), lf_surveyed_fact(b, "dataset")) &&
           LF_MAX(a->time_s, b->time_s) <= most * LF_MIN(a->time_s, b->time_s);
}

/* The first run of an export that has the layout of this one. */
static const lf_surveyed_run *first_alike(const lf_surveyed *export, const lf_surveyed_run *run)
{
    const lf_surveyed_run *first = export->runs;
    while (first->layout.workers != run->layout.workers ||
           first->layout.processes != run->layout.processes)
        first++;
    return first;
}

bool lf_needs_names_of_runs(const lf_surveyed *export)
{
    for (size_t r = 0; export->kind == LF_SCALABILITY && r < export->run_count; r++)
        if (!are_repeats(first_alike(export, &export->runs[r]), &export->runs[r]))
            return true;
    return export->kind == LF_COMPARE;
}

static bool has_own_repeats(const lf_surveyed *export)
{
    for (size_t r = 0; r < export->run_count; r++)
        if (first_alike(export, &export->runs[r]) != &export->runs[r])
            return !lf_needs_names_of_runs(export);
    return false;
}

/* Labels a run with its real processes and threads where its report states others. Runs are pooled
 * only if those are equal, and each kind of report states them in its own way. */
static void set_layout(const member *it, const lf_surveyed_run *run, lf_arena *arena)
{
    const int32_t counts[] = {run->layout.processes, run->layout.threads},
                  stated[] = {run->processes, run->threads};
    static const char *const keys[] = {"processes", "threads"};
    for (size_t k = 0; k < LF_COUNT(keys); k++) {
        if (counts[k] <= 0 || counts[k] == stated[k] || label_of(it, keys[k]))
            continue;
        const char *value = lf_arena_format(arena, "%d", counts[k]);
        if (it->export->kind == LF_SCALABILITY)
            lf_set_run_label(it->labelled, run->name, keys[k], value, arena);
        else
            lf_set_label(it->labelled, keys[k], value, arena);
    }
}

/* With a `repeat` label on a whole series, its runs would be pooled only with runs of the same
 * names. So the label is moved to each run. */
static void pool_runs_of_series(const member *it, lf_arena *arena)
{
    const lf_surveyed *export = it->export;
    const char *own = label_of(it, "repeat");
    bool has_repeats = own || has_own_repeats(export);
    lf_set_label(it->labelled, "repeat", NULL, arena);
    for (size_t r = 0; has_repeats && r < export->run_count; r++) {
        const lf_surveyed_run *run = &export->runs[r];
        const char *value = !own                              ? run->name
                            : first_alike(export, run) == run ? own
                                                              : LF_JOIN(arena, own, ".", run->name);
        lf_set_run_label(it->labelled, run->name, "repeat", value, arena);
    }
}

/* The part of a path that has the label `repeat`, or else the last that has none. */
static lf_path_part *repeat_part(const member *it)
{
    lf_path_part *found = NULL;
    for (lf_path_part *part = it->labelled->parts;
         part < it->labelled->parts + it->labelled->part_count; part++) {
        if (part->key && lf_same(part->key, "repeat"))
            return part;
        found = part->key ? found : part;
    }
    return found;
}

/* Labels exports as repeats. The values come from their paths if those tell them apart; otherwise
 * they are numbered. */
static void pool(member *members, size_t count, lf_arena *arena)
{
    lf_sort(members, count, sizeof *members, by_path);
    lf_interner names = {0};
    bool is_mixed = false, has_repeats = false;
    for (const member *it = members; it < members + count; it++) {
        if (repeat_part(it))
            (void)lf_intern(&names, repeat_part(it)->text);
        is_mixed |= it->export->kind != members->export->kind;
        has_repeats |= it->export->layout.workers <= 0;
        for (const member *other = members; !has_repeats && other < it; other++)
            has_repeats = other->export->layout.workers == it->export->layout.workers;
    }
    for (const member *it = members; it < members + count; it++) {
        if (has_repeats && count > 1 && names.keys.count == count)
            lf_capture_part(it->labelled, repeat_part(it), "repeat", arena);
        else if (has_repeats && count > 1)
            lf_set_label(it->labelled, "repeat", lf_arena_format(arena, "%td", it - members + 1),
                         arena);
        const lf_surveyed *export = it->export;
        bool needs_layout = is_mixed || (export->kind == LF_SCALABILITY && has_own_repeats(export));
        for (size_t r = 0; r < (export->kind == LF_SCALABILITY ? export->run_count : 1); r++)
            if (needs_layout || export->runs[r].is_of_launcher)
                set_layout(it, &export->runs[r], arena);
        if (export->kind == LF_SCALABILITY && !lf_needs_names_of_runs(export))
            pool_runs_of_series(it, arena);
    }
    lf_interner_free(&names);
}

/* Equal builds do not prove a repeat, as the source may have changed. So runs whose times are far
 * apart are not repeats, unless their paths call them so. Times are not checked where the workers
 * differ, or where the inputs are a before and an after. */
static bool is_repeat_of(const lf_survey *survey, const member *before, const member *it)
{
    const double most = 1.5;
    return lf_may_be_one_build(before->export, it->export) &&
           (survey->has_sides || (label_of(before, "repeat") && label_of(it, "repeat")) ||
            before->export->most_workers != it->export->most_workers ||
            lf_took_as_long(before->export, it->export, most));
}

static void settle_set(const lf_survey *survey, member *members, size_t count, lf_arena *arena)
{
    for (size_t first = 0, end; first < count; first = end) {
        for (end = first + 1;
             end < count && is_repeat_of(survey, &members[end - 1], &members[end]);)
            end++;
        pool(members + first, end - first, arena);
        const char *name =
            lf_arena_format(arena, "%td", members[first].export - survey->exports.items + 1);
        for (size_t i = first; end - first < count && i < end; i++)
            lf_set_label(members[i].labelled, "export", name, arena);
    }
}

void lf_settle_repeats(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena)
{
    size_t count = survey->exports.count;
    member *members = lf_alloc(count, sizeof *members);
    for (size_t i = 0; i < count; i++)
        members[i] = (member){&survey->exports.items[i], &labelled[i], 0};
    sort_into_sets(members, count);
    if (!survey->has_sides)
        label_by_stamps(survey, members, arena);
    sort_into_sets(members, count);
    for (size_t first = 0, end; first < count; first = end) {
        end = end_of_set(members, count, first);
        settle_set(survey, members + first, end - first, arena);
    }
    free(members);
}
