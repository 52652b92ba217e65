#include "init/meanings.h"

#include "base/words.h"
#include "init/numbers.h"
#include "study/builds.h"
#include "study/vocabulary.h"

static bool has_kinds_of_report(const lf_program_paths *program)
{
    LF_EACH_PATH (path, program)
        if (path->export->kind != program->paths->export->kind)
            return true;
    return false;
}

static void drop_fillers(const lf_program_paths *program)
{
    bool has_kinds = has_kinds_of_report(program);
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path) {
            if (word->role != LF_UNEXPLAINED)
                continue;
            if (lf_is_filler(word->text) || lf_is_word(word->text, "run"))
                word->role = LF_FILLER;
            else if (has_kinds && lf_names_a_kind_of_report(word->text))
                word->role = LF_NOISE;
        }
}

/* Words that all paths have say nothing, unless their order varies, as in i_j_k and k_j_i. */
static void drop_shared_words(const lf_program_paths *program)
{
    const size_t *counts = lf_count_words(program, -1);
    size_t *places = lf_zalloc(program->id_count, sizeof *places);
    const lf_path **lasts = lf_zalloc(program->id_count, sizeof(const lf_path *));
    size_t first_moved = SIZE_MAX;
    LF_EACH_PATH (path, program) {
        size_t place = 0;
        LF_EACH_WORD (word, path) {
            if (word->role != LF_UNEXPLAINED || counts[word->id] < program->count ||
                lasts[word->id] == path)
                continue;
            lasts[word->id] = path;
            place++;
            if (path == program->paths)
                places[word->id] = place;
            else if (places[word->id] != place)
                first_moved = LF_MIN(first_moved, place);
        }
    }
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path)
            if (word->role == LF_UNEXPLAINED && places[word->id] && places[word->id] < first_moved)
                word->role = LF_FILLER;
    free(lasts);
    free(places);
}

/* A word in all the paths of one side, and in none of the other, only names that side. */
static void drop_names_of_sides(const lf_program_paths *program)
{
    const size_t *counts[] = {lf_count_words(program, 0), lf_count_words(program, 1)};
    size_t sizes[2] = {0};
    LF_EACH_PATH (path, program)
        sizes[path->export->side]++;
    LF_EACH_PATH (path, program) {
        int32_t side = path->export->side;
        LF_EACH_WORD (word, path)
            if (word->role == LF_UNEXPLAINED && counts[side][word->id] == sizes[side] &&
                !counts[!side][word->id])
                word->role = LF_FILLER;
    }
}

/* Reads 03 as O3, and so on, if some path has a real optimisation level. Where 04 stands in the
 * same place, they only count. */
static void read_zeros_as_levels(const lf_program_paths *program)
{
    bool has_level = false;
    bool *counts = lf_arena_alloc(program->arena, program->slot_count, sizeof *counts);
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path) {
            has_level |= word->kind == LF_TOKEN_FLAGS && lf_has_prefix(word->text, "O") &&
                         word->role == LF_UNEXPLAINED;
            if (word->slot >= 0 && lf_span_is(word->text, "04"))
                counts[word->slot] = true;
        }
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path)
            if (has_level && lf_may_be_level(word->text) && word->role == LF_UNEXPLAINED &&
                !(word->slot >= 0 && counts[word->slot])) {
                word->kind = LF_TOKEN_FLAGS;
                word->slot = -1;
            }
}

/* Whether a number is the version in a compiler's name without its dots, as 1031 is of gcc_10.3.1.
 */
static bool is_version_of(lf_span number, lf_span compiler)
{
    const bool has_dots = memchr(compiler.data, '.', compiler.size);
    for (size_t i = 0; i < compiler.size; i++)
        if (lf_is_digit(compiler.data[i]) &&
            !lf_take_prefix(&number, (char[]){compiler.data[i], '\0'}))
            return false;
    return has_dots && !number.size;
}

/* Below a folder such as gcc_10.3.1, a name may say the same again as gcc_1031. */
static void drop_compiler_said_again(const lf_path *path)
{
    const lf_word *compiler = NULL;
    LF_EACH_WORD (word, path) {
        if (word->role != LF_UNEXPLAINED || word->kind != LF_TOKEN_COMPILER)
            continue;
        if (!compiler)
            compiler = word;
        else if (word + 1 < path->words + path->count &&
                 is_version_of(word[1].text, compiler->text))
            word->role = word[1].role = LF_NOISE;
    }
}

static const char *known_key(const lf_word *word)
{
    return lf_is_known_kind(word->kind) ? lf_key_of_kind(word->kind) : lf_key_of_word(word->text);
}

static void find_stamps(const lf_program_paths *program)
{
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path)
            if (word->role == LF_UNEXPLAINED &&
                (word->kind == LF_TOKEN_DAY || word->kind == LF_TOKEN_MOMENT)) {
                word->role = LF_STAMP;
                word->key = known_key(word);
            }
}

/* The evidence on one word at one depth, from the exports that state their machine, or their
 * work. */
typedef struct {
    size_t paths;       /* the paths that have the word */
    size_t classes;     /* the distinct machines or works of those paths */
    size_t their_peers; /* all the paths with those machines or works */
    const lf_path *last;
    bool is_contradicted; /* it names a compiler, but a report states another */
} evidence;

/* Finds the words that only restate the machine, or the work if `machines` is false. Such a word is
 * in every path of some machines and in no other. If it belongs to one machine it becomes the label
 * `machine` (or `workload`), else a filler. A known word keeps its meaning, unless the reports
 * contradict it. Nothing is done if each path has its own machine, as any word would then fit. */
static void find_names_of_cohorts(const lf_program_paths *program, bool machines)
{
    lf_interner classes = {0}, words = {0}, pairs = {0};
    size_t *sizes = lf_zalloc(program->count, sizeof *sizes);
    size_t stating = 0;
    LF_VECTOR(evidence) all = {0};
    LF_RESERVE(all, 1);
    LF_EACH_PATH (path, program) {
        int32_t stated = machines ? path->export->machine : path->export->work;
        stating += stated >= 0;
        if (stated >= 0)
            sizes[lf_intern(&classes, LF_TUPLE(stated))]++;
    }
    bool has_evidence = classes.keys.count > 1 && classes.keys.count < stating;
    LF_EACH_PATH (path, program) {
        int32_t own = lf_intern_find(
            &classes, LF_TUPLE(machines ? path->export->machine : path->export->work));
        for (const lf_word *word = path->words;
             own >= 0 && has_evidence && word < path->words + path->count; word++) {
            size_t number = (size_t)lf_intern(&words, LF_TUPLE(word->id, word->depth)),
                   known = pairs.keys.count;
            if (number == all.count)
                LF_PUSH(all, (evidence){0});
            evidence *it = &all.items[number];
            it->paths += it->last != path;
            it->last = path;
            it->is_contradicted |= word->kind == LF_TOKEN_COMPILER &&
                                   !lf_compiler_agrees(word->text, path->export->build.compiler);
            if ((size_t)lf_intern(&pairs, LF_TUPLE((int32_t)number, own)) == known) {
                it->their_peers += sizes[own];
                it->classes++;
            }
        }
    }
    LF_EACH_PATH (path, program) {
        const lf_word *name = NULL; /* the last word so far of the first name found */
        LF_EACH_WORD (word, path) {
            int32_t number = lf_intern_find(&words, LF_TUPLE(word->id, word->depth));
            const evidence *it = number >= 0 ? &all.items[number] : NULL;
            if (!it || word->role != LF_UNEXPLAINED || it->paths != it->their_peers ||
                (known_key(word) && !(machines && it->is_contradicted)))
                continue;
            word->role = LF_FILLER;
            if (it->classes == 1 && (!name || (name + 1 == word && name->depth == word->depth))) {
                lf_make_label(word, machines ? "machine" : "workload");
                name = word;
            }
        }
    }
    free(all.items);
    free(sizes);
    lf_interner_free(&classes);
    lf_interner_free(&words);
    lf_interner_free(&pairs);
}

typedef struct {
    size_t paths;
    const lf_path *last;
    int32_t first_id;
    bool varies;
} key_use;

/* In names that follow no scheme, a stray gcc or O3 is part of the name. So a known word is a label
 * only if most of the paths have one of its kind. Sizes and machines keep unlike runs apart, and
 * two different ones are enough. */
static void take_known_words(const lf_program_paths *program)
{
    lf_interner keys = {0};
    LF_VECTOR(key_use) uses = {0};
    LF_RESERVE(uses, 1);
    for (int is_counted = 0; is_counted < 2; is_counted++)
        LF_EACH_PATH (path, program)
            LF_EACH_WORD (word, path) {
                const char *key = word->role == LF_UNEXPLAINED ? known_key(word) : NULL;
                if (!key)
                    continue;
                size_t number = (size_t)lf_intern(&keys, lf_span_of(key));
                if (number == uses.count)
                    LF_PUSH(uses, (key_use){.first_id = word->id});
                key_use *it = &uses.items[number];
                it->paths += !is_counted && it->last != path;
                it->last = path;
                it->varies |= word->id != it->first_id;
                if (is_counted &&
                    (2 * it->paths + it->varies > program->count ||
                     (it->varies && lf_is_among("size machine study", lf_span_of(key)))))
                    lf_make_label(word, key);
            }
    free(uses.items);
    lf_interner_free(&keys);
}

static const char *key_beside(const lf_path *path, const lf_word *word, ptrdiff_t step)
{
    ptrdiff_t at = word - path->words + step;
    if (at < 0 || (size_t)at == path->count || word[step].depth != word->depth)
        return "";
    return word[step].role == LF_LABEL         ? word[step].key
           : word[step].role == LF_UNEXPLAINED ? NULL
                                               : "";
}

static bool has_label(const lf_path *path, const char *key)
{
    LF_EACH_WORD (word, path)
        if (lf_is_label(word, key))
            return true;
    return false;
}

/* An unknown word between two labels gets the label that most paths have there. So mrecip in
 * gcc_mrecip_L3 is `flags`, beside paths like gcc_O2_L3. */
static void take_words_by_place(const lf_program_paths *program)
{
    static const char *const keys[] = {"compiler", "flags"};
    lf_interner places = {0};
    LF_VECTOR(size_t) counts = {0};
    LF_RESERVE(counts, 1);
    for (int is_counted = 0; is_counted < 2; is_counted++)
        LF_EACH_PATH (path, program)
            LF_EACH_WORD (word, path) {
                const char *before = key_beside(path, word, -1), *after = key_beside(path, word, 1);
                for (size_t k = 0; before && after && *after && k < LF_COUNT(keys); k++) {
                    if (is_counted ? word->role != LF_UNEXPLAINED || has_label(path, keys[k])
                                   : !lf_is_label(word, keys[k]))
                        continue;
                    size_t number = (size_t)lf_intern(
                        &places,
                        lf_span_of(LF_JOIN(program->arena, before, " ", keys[k], " ", after)));
                    if (number == counts.count)
                        LF_PUSH(counts, 0);
                    counts.items[number] += !is_counted;
                    if (is_counted && 2 * counts.items[number] > program->count)
                        lf_make_label(word, keys[k]);
                }
            }
    free(counts.items);
    lf_interner_free(&places);
}

/* Takes `seq` beside omp2 and omp4 as the series' point with one worker, unless a path already has
 * a count of 1. */
static void take_serial_runs(const lf_program_paths *program)
{
    const char *key = NULL;
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path) {
            if (word->role != LF_LABEL || !lf_is_layout_key(word->key))
                continue;
            if (lf_span_is(word->text, "1") || (key && !lf_same(key, word->key)))
                return;
            key = word->key;
        }
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path)
            if (key && word->role == LF_UNEXPLAINED && lf_says_serial(word->text) &&
                path->export->layout.workers <= 1 && !has_label(path, key)) {
                word->role = LF_FILLER;
                path->serial_key = key;
            }
}

/* If a path gives a value twice, as measures_O2/maqao_O2 does, only the last counts. For an export
 * that lies inside another, a label in its own name overrules the same label further up. */
static void drop_repetitions(const lf_path *path)
{
    LF_EACH_WORD (word, path)
        for (lf_word *later = word + 1; word->role == LF_LABEL && later < path->words + path->count;
             later++) {
            if (!lf_is_label(later, word->key) || later->depth == word->depth)
                continue;
            if (later->id == word->id ||
                (path->export->is_nested && later->depth == path->words[path->count - 1].depth))
                word->role = LF_NOISE;
        }
}

void lf_explain_words(const lf_program_paths *program)
{
    drop_fillers(program);
    drop_shared_words(program);
    if (program->has_sides)
        drop_names_of_sides(program);
    read_zeros_as_levels(program);
    LF_EACH_PATH (path, program)
        drop_compiler_said_again(path);
    find_stamps(program);
    lf_explain_numbers(program);
    if (!program->has_sides) {
        find_names_of_cohorts(program, true);
        find_names_of_cohorts(program, false);
    }
    take_known_words(program);
    take_words_by_place(program);
    take_serial_runs(program);
    lf_find_weak_series(program);
    LF_EACH_PATH (path, program) {
        LF_EACH_WORD (word, path)
            if (word->role == LF_UNEXPLAINED)
                lf_make_label(word, "variant");
        drop_repetitions(path);
    }
}
