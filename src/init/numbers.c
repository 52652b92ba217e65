#include "init/numbers.h"

#include "base/words.h"
#include "study/commands.h"
#include "study/vocabulary.h"

typedef struct {
    const lf_path *path;
    lf_word *word;
    int32_t count; /* the number, if it is a whole one; else -1 */
} use;

/* All the numbers of one slot. */
typedef struct {
    const lf_program_paths *program;
    LF_VECTOR(use) uses;
    size_t distinct;
} slot;

static bool holds_for_all(const slot *it, bool (*test)(const use *))
{
    for (size_t i = 0; i < it->uses.count; i++)
        if (!test(&it->uses.items[i]))
            return false;
    return true;
}

static bool is_threads(const use *it)
{
    const lf_surveyed *export = it->path->export;
    return it->count > 0 && export->layout.threads > 0 &&
           (it->count == export->layout.threads || it->count == export->runs->threads);
}

static bool is_processes(const use *it)
{
    return it->count > 0 && it->count == it->path->export->layout.processes;
}

static bool is_workers(const use *it)
{
    return it->count > 0 && it->count == it->path->export->layout.workers;
}

static bool divides_processes(const use *it)
{
    int32_t processes = it->path->export->layout.processes;
    return it->count > 0 && processes > 1 && processes % it->count == 0;
}

static bool is_positive(const use *it)
{
    return it->count > 0;
}

static bool has_unknown_workers(const use *it)
{
    return it->path->export->layout.workers <= 0;
}

static bool is_in_command(const use *it)
{
    const lf_surveyed_run *run = it->path->export->runs;
    lf_span rest = lf_parse_command(run->app, lf_surveyed_fact(run, "command")).arguments;
    while (rest.size) {
        size_t size = strspn(rest.data, "0123456789.");
        lf_span number = lf_before(rest, size);
        (void)lf_take_suffix(&number, ".");
        if (lf_same_spans(number, it->word->number))
            return true;
        rest = lf_from(rest, LF_MAX(size, 1));
    }
    return false;
}

/* Whether a number looks like an identifier: a Slurm job's, or any long one that is not round. */
static bool is_serial_number(const use *it)
{
    enum { SHORTEST = 6 };
    if (lf_is_among("job jobid slurm pid", it->word->name))
        return true;
    return it->word->kind == LF_TOKEN_NUMBER && it->word->number.size >= SHORTEST &&
           !lf_has_suffix(it->word->number, "000");
}

/* Whether the word is the name of the run's host, such as node01. */
static bool is_in_host(const use *it)
{
    const char *host = lf_surveyed_fact(it->path->export->runs, "host");
    return lf_same_spans(it->word->text, (lf_span){host, strcspn(host, ".,")});
}

static bool is_version(const use *it)
{
    return it->word->kind == LF_TOKEN_VERSION;
}

/* Whether the reports' layouts alone tell which number a path has. */
static bool follows_layout(const slot *it)
{
    lf_interner layouts = {0}, pairs = {0};
    for (const use *at = it->uses.items; at < it->uses.items + it->uses.count; at++) {
        const lf_layout *layout = &at->path->export->layout;
        (void)lf_intern(
            &pairs,
            LF_TUPLE(lf_intern(&layouts, LF_TUPLE(layout->processes, layout->workers)), at->count));
    }
    bool follows = layouts.keys.count == pairs.keys.count;
    lf_interner_free(&layouts);
    lf_interner_free(&pairs);
    return follows;
}

static bool counts_from_the_start(const slot *it)
{
    for (const use *at = it->uses.items; at < it->uses.items + it->uses.count; at++)
        if (at->count < 0 || (size_t)at->count > it->distinct)
            return false;
    return true;
}

typedef enum { NO_SIBLINGS, ALIKE, DIFFERENT } likeness;

/* Compares the exports whose paths differ in this number alone. They are alike if all are of one
 * build and cohort, and most have times within `ratio`. */
static likeness compare_siblings(const slot *it, double ratio)
{
    lf_interner paths = {0};
    lf_buffer key = {0};
    const use **firsts = lf_alloc(it->uses.count, sizeof(const use *));
    size_t pairs = 0, far = 0;
    bool is_other = false;
    for (const use *at = it->uses.items; at < it->uses.items + it->uses.count; at++) {
        const lf_surveyed *export = at->path->export;
        key.size = 0;
        LF_PACK(&key, export->side);
        LF_EACH_WORD (word, at->path)
            if (word != at->word && word->role != LF_STAMP && word->role != LF_NOISE)
                LF_PACK(&key, word->id);
        size_t known = paths.keys.count, number = (size_t)lf_intern(&paths, lf_buffer_span(&key));
        if (number == known)
            firsts[number] = at;
        if (firsts[number]->word->id == at->word->id)
            continue;
        const lf_surveyed *first = firsts[number]->path->export;
        pairs++;
        far += !lf_took_as_long(first, export, ratio);
        is_other |= !lf_may_be_one_build(first, export) || first->work != export->work ||
                    (first->machine != export->machine && !it->program->has_sides);
    }
    free(firsts);
    lf_buffer_free(&key);
    lf_interner_free(&paths);
    return !pairs ? NO_SIBLINGS : is_other || 2 * far > pairs ? DIFFERENT : ALIKE;
}

typedef struct {
    lf_word_role role;
    const char *key;
} meaning;

static meaning label(const char *key)
{
    return (meaning){LF_LABEL, key};
}

static const meaning unexplained = {LF_UNEXPLAINED, NULL}, noise = {LF_NOISE, NULL};

/* People number different versions just as they number repeats. So a number becomes `repeat` only
 * if its name says so, or if the runs that differ in it are alike. */
static meaning as_numbering(const slot *it, lf_span name, bool says_run)
{
    const double close = 1.05, near = 1.25;
    if (lf_has_prefix(name, "rep") && says_run)
        return label("repeat");
    if (!says_run && !lf_is_filler(name) && !counts_from_the_start(it))
        return unexplained;
    likeness found = compare_siblings(it, it->program->has_sides ? (double)INFINITY
                                          : says_run             ? near
                                                                 : close);
    if (found == ALIKE)
        return label("repeat");
    return found == NO_SIBLINGS && (says_run || lf_is_filler(name)) ? noise : unexplained;
}

static meaning as_count(const slot *it, lf_span name, const char *announced)
{
    if (it->distinct > 1 && holds_for_all(it, is_threads))
        return label("threads");
    if (it->distinct > 1 && holds_for_all(it, is_processes))
        return label("processes");
    if (it->distinct > 1 && holds_for_all(it, is_workers))
        return label("workers");
    /* A count of nodes, or of processes per node, is noise if it follows from the stated layout. */
    if ((lf_is_among("n p ppn node nodes", name)) && it->distinct > 1 &&
        holds_for_all(it, divides_processes) && !holds_for_all(it, is_in_command))
        return follows_layout(it) ? noise : label(lf_has_prefix(name, "n") ? "nodes" : "ppn");
    /* A one-letter name, such as t, counts only if the reports agree or state no workers. */
    if (announced && (lf_is_layout_key(announced) || lf_same(announced, "nodes")) &&
        holds_for_all(it, is_positive) &&
        (name.size > 1 || holds_for_all(it, has_unknown_workers) || holds_for_all(it, is_workers)))
        return label(announced);
    return unexplained;
}

/* Returns the word beside a number as a label's key, as for block16 or 2.4GHz, if every path has
 * such a number and it varies. Otherwise returns NULL. */
static const char *own_key(const slot *it, lf_span name)
{
    char *key = lf_arena_span(it->program->arena, name);
    for (char *at = key; *at; at++)
        *at = lf_lower(*at);
    bool is_setting =
        name.size > 1 && it->distinct > 1 && it->uses.count == it->program->count &&
        !lf_is_general_word(name) && !lf_label_problem(key, NULL) &&
        (holds_for_all(it, is_version) || !lf_contains(lf_span_of(it->program->name), key));
    return is_setting ? key : NULL;
}

static meaning meaning_of(const slot *it)
{
    lf_span name = it->uses.items->word->name;
    const char *announced = lf_key_announced_by(name), *own = own_key(it, name);
    if (holds_for_all(it, is_in_host))
        return noise;
    if (announced && lf_same(announced, "variant"))
        return holds_for_all(it, is_version) ? label("version") : unexplained;
    meaning count = as_count(it, name, announced);
    if (count.role != LF_UNEXPLAINED)
        return count;
    if (announced && lf_is_among("size workload date", lf_span_of(announced)))
        return label(announced);
    if (it->distinct > 1 && holds_for_all(it, is_in_command))
        return label(own ? own : "size");
    if (holds_for_all(it, is_serial_number))
        return (meaning){LF_STAMP, "job"};
    if (own)
        return label(own);
    if (holds_for_all(it, is_version))
        return it->uses.count == it->program->count ? label("version") : unexplained;
    bool says_run = announced && lf_same(announced, "repeat");
    bool is_attached =
        name.size && it->uses.items->word->text.size > it->uses.items->word->number.size;
    return says_run || !is_attached || lf_is_filler(name) ? as_numbering(it, name, says_run)
                                                          : unexplained;
}

static void apply(meaning found, lf_word *word, bool is_first)
{
    if (found.role == LF_UNEXPLAINED)
        return;
    if (!is_first && word->name.data == word[-1].text.data && word[-1].role == LF_UNEXPLAINED)
        word[-1].role = LF_FILLER;
    word->text = word->number;
    word->role = found.role;
    word->key = found.key;
}

void lf_explain_numbers(const lf_program_paths *program)
{
    slot *slots = lf_zalloc(program->slot_count, sizeof *slots);
    bool *is_seen = lf_zalloc(program->id_count, sizeof *is_seen);
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path) {
            if (word->slot < 0 || word->role != LF_UNEXPLAINED)
                continue;
            lf_span rest = word->number;
            int32_t count = lf_take_count(&rest);
            LF_PUSH(slots[word->slot].uses, (use){path, word, rest.size ? -1 : count});
            slots[word->slot].distinct += !is_seen[word->id];
            is_seen[word->id] = true;
        }
    /* Job numbers are settled first. Unexplained, they would hide that two paths differ in just one
     * other number. */
    for (int stamps = 1; stamps >= 0; stamps--)
        for (slot *it = slots; it < slots + program->slot_count; it++) {
            it->program = program;
            if (!it->uses.count || holds_for_all(it, is_serial_number) != stamps)
                continue;
            const meaning found = meaning_of(it);
            for (const use *at = it->uses.items; at < it->uses.items + it->uses.count; at++)
                apply(found, at->word, at->word == at->path->words);
        }
    for (size_t i = 0; i < program->slot_count; i++)
        free(slots[i].uses.items);
    free(is_seen);
    free(slots);
}

/* For paths that differ only in size and workers: the distinct sizes, counts of workers, and pairs
 * of both. */
typedef struct {
    size_t sizes, counts, points;
} sweep;

static bool is_size(const lf_word *word)
{
    return lf_is_label(word, "size") || lf_is_label(word, "workload");
}

static bool is_new(lf_interner *seen, lf_span key)
{
    size_t known = seen->keys.count;
    return (size_t)lf_intern(seen, key) == known;
}

void lf_find_weak_series(const lf_program_paths *program)
{
    enum { FEWEST = 3 }; /* Two runs may differ in both by chance. */
    sweep *sweeps = lf_zalloc(program->count, sizeof *sweeps),
          **of_path = lf_alloc(program->count, sizeof(sweep *));
    lf_interner others = {0}, sizes = {0}, seen = {0};
    lf_buffer other = {0}, size = {0};
    LF_EACH_PATH (path, program) {
        int32_t workers = path->export->layout.workers;
        other.size = size.size = 0;
        LF_PACK(&other, path->export->machine);
        LF_PACK(&size, path->export->work);
        LF_EACH_WORD (word, path)
            if (word->role == LF_LABEL && lf_is_layout_key(word->key))
                workers = workers > 0 ? workers : word->id + 1;
            else if (word->role == LF_UNEXPLAINED ||
                     (word->role == LF_LABEL && !lf_same(word->key, "repeat")))
                LF_PACK(is_size(word) ? &size : &other, word->id);
        int32_t number = lf_intern(&others, lf_buffer_span(&other)),
                work = lf_intern(&sizes, lf_buffer_span(&size));
        sweep *it = of_path[path - program->paths] = &sweeps[number];
        it->sizes += is_new(&seen, LF_TUPLE(number, work, -2));
        it->counts += is_new(&seen, LF_TUPLE(number, -2, workers));
        it->points += is_new(&seen, LF_TUPLE(number, work, workers));
    }
    LF_EACH_PATH (path, program) {
        const sweep *it = of_path[path - program->paths];
        bool says_weak = lf_says_weak(path->export->path);
        bool grows = it->points == it->counts && it->counts > 1 &&
                     (says_weak || (it->sizes == it->counts && it->counts >= FEWEST));
        path->is_weak = says_weak || grows;
        LF_EACH_WORD (word, path)
            if (grows && it->sizes > 1 && is_size(word))
                word->role = LF_NOISE;
    }
    lf_buffer_free(&other);
    lf_buffer_free(&size);
    lf_interner_free(&others);
    lf_interner_free(&sizes);
    lf_interner_free(&seen);
    free(of_path);
    free(sweeps);
}
