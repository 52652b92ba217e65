#include "init/labels.h"

#include "base/unique.h"
#include "base/words.h"
#include "init/meanings.h"
#include "study/builds.h"
#include "study/configs.h"
#include "study/vocabulary.h"

static const char *text_of(lf_span text, lf_arena *arena)
{
    return lf_as_text(lf_arena_span(arena, text), arena);
}

void lf_set_label(lf_labelled *it, const char *key, const char *value, lf_arena *arena)
{
    for (lf_path_part *part = it->parts; part < it->parts + it->part_count; part++)
        if (part->key && lf_same(part->key, key))
            part->key = NULL;
    if (value) {
        lf_pairs_set(&it->labelling.all, arena, key, value);
        return;
    }
    const lf_pairs all = it->labelling.all;
    it->labelling.all = (lf_pairs){0};
    for (size_t k = 0; k < all.count; k++)
        if (!lf_same(all.items[k].key, key))
            lf_pairs_set(&it->labelling.all, arena, all.items[k].key, all.items[k].value);
}

void lf_set_run_label(lf_labelled *it, const char *run, const char *key, const char *value,
                      lf_arena *arena)
{
    lf_run_labels own = {.run = run};
    lf_pairs_set(&own.labels, arena, key, value);
    lf_labelling_merge(&it->labelling, arena, &(lf_labelling){.runs = &own, .run_count = 1});
}

void lf_capture_part(lf_labelled *it, lf_path_part *part, const char *key, lf_arena *arena)
{
    lf_set_label(it, key, text_of(part->text, arena), arena);
    part->key = key;
}

/* Returns the last word of the piece that starts at `first`. A piece is consecutive words of one
 * file or folder name that give the same label. */
static lf_word *end_of_piece(const lf_path *path, lf_word *first)
{
    lf_word *last = first;
    while (last + 1 < path->words + path->count && last[1].depth == first->depth &&
           lf_is_label(last + 1, first->key))
        last++;
    return last;
}

/* If every path has two pieces of `variant` and they are combined freely, as in {a,b}/{x,y}, they
 * are two factors. The second becomes `variant2`. */
static void split_crossed_variants(const lf_program_paths *program)
{
    lf_interner values[2] = {0}, pairs = {0};
    lf_word **seconds = lf_alloc(program->count, sizeof(lf_word *));
    bool has_two = true;
    for (size_t i = 0; has_two && i < program->count; i++) {
        const lf_path *path = &program->paths[i];
        int32_t numbers[2] = {0};
        size_t pieces = 0;
        LF_EACH_WORD (word, path) {
            if (!lf_is_label(word, "variant") || pieces++ >= 2)
                continue;
            seconds[i] = word;
            word = end_of_piece(path, word);
            numbers[pieces - 1] =
                lf_intern(&values[pieces - 1], lf_through(seconds[i]->text, word->text));
        }
        has_two = pieces == 2;
        (void)lf_intern(&pairs, LF_TUPLE(numbers[0], numbers[1]));
    }
    for (size_t i = 0;
         has_two && pairs.keys.count > LF_MAX(values[0].keys.count, values[1].keys.count) &&
         i < program->count;
         i++)
        for (lf_word *word = end_of_piece(&program->paths[i], seconds[i]); word >= seconds[i];
             word--)
            word->key = "variant2";
    free(seconds);
    lf_interner_free(&values[0]);
    lf_interner_free(&values[1]);
    lf_interner_free(&pairs);
}

/* Adds a piece as a label's value. Several pieces of one label are joined with "_". No pattern can
 * capture such a value, so its parts are then dropped. */
static void add_piece(lf_labelled *it, const lf_word *first, const lf_word *last, lf_arena *arena)
{
    lf_span text = lf_through(first->text, last->text);
    bool is_known =
        lf_is_known_kind(first->kind) && lf_same(first->key, lf_key_of_kind(first->kind));
    const char *value =
        lf_as_text(lf_usual_spelling(text, is_known ? first->kind : LF_TOKEN_TEXT, arena), arena);
    const char *key = lf_arena_text(arena, first->key),
               *earlier = lf_pairs_get(it->labelling.all, key);
    if (earlier)
        value = LF_JOIN(arena, earlier, "_", value);
    if (lf_label_problem(key, value))
        return;
    if (earlier) {
        size_t kept = 0;
        for (size_t p = 0; p < it->part_count; p++)
            if (!it->parts[p].key || !lf_same(it->parts[p].key, key))
                it->parts[kept++] = it->parts[p];
        it->part_count = kept;
    } else {
        it->parts[it->part_count++] = (lf_path_part){
            text, key, is_known || lf_same_spans(text, first->number) ? first->kind : LF_TOKEN_TEXT,
            NULL};
    }
    lf_pairs_set(&it->labelling.all, arena, key, value);
}

static void label_path(const lf_path *path, lf_labelled *it, lf_arena *arena)
{
    it->parts = lf_arena_alloc(arena, path->count + 1, sizeof *it->parts);
    it->is_weak = path->is_weak;
    if (path->serial_key)
        lf_pairs_set(&it->labelling.all, arena, lf_arena_text(arena, path->serial_key), "1");
    LF_EACH_WORD (word, path) {
        if (word->role == LF_LABEL) {
            const lf_word *first = word;
            word = end_of_piece(path, word);
            add_piece(it, first, word, arena);
        } else if (word->role != LF_FILLER) {
            it->parts[it->part_count++] = (lf_path_part){word->text, NULL, word->kind,
                                                         word->role == LF_STAMP ? word->key : NULL};
        }
    }
}

typedef struct {
    lf_span first, last; /* empty if there is none */
} shared_names;

typedef struct {
    const lf_survey *survey;
    lf_labelled *all;
    lf_program_paths *programs;
    shared_names *shared; /* by program */
    lf_arena *arena;
} labelling;

static lf_labelled *labelled_of(const labelling *state, const lf_path *path)
{
    return &state->all[path->export - state->survey->exports.items];
}

/* Where some paths name their compiler, one that does not gets the word that others have for the
 * compiler that its report states, or else its usual name. */
static void fill_in_compilers(const labelling *state, const lf_program_paths *program)
{
    lf_interner stated = {0};
    const char **words = lf_zalloc(program->count, sizeof *words);
    bool is_named = false;
    LF_EACH_PATH (path, program) {
        const char *own = lf_pairs_get(labelled_of(state, path)->labelling.all, "compiler"),
                   *fact = path->export->build.compiler;
        const char **word = &words[lf_intern(&stated, lf_span_of(fact))];
        if (own && !*word && *fact && lf_compiler_agrees(lf_span_of(own), fact))
            *word = own;
        is_named |= own != NULL;
    }
    LF_EACH_PATH (path, program) {
        const char *fact = path->export->build.compiler,
                   *word = words[lf_intern(&stated, lf_span_of(fact))];
        word = word ? word : lf_usual_compiler_name(fact);
        if (is_named && *word && !lf_pairs_get(labelled_of(state, path)->labelling.all, "compiler"))
            lf_set_label(labelled_of(state, path), "compiler", word, state->arena);
    }
    free(words);
    lf_interner_free(&stated);
}

/* Finds the first and the last sequence of words that all the paths of a program have, and that
 * could be its name. */
static shared_names find_shared_names(const lf_program_paths *program)
{
    const size_t *counts = lf_count_words(program, -1);
    shared_names found = {lf_span_of(""), lf_span_of("")};
    const lf_word *previous = NULL;
    LF_EACH_WORD (word, program->paths) {
        if (counts[word->id] < program->count || lf_is_known_kind(word->kind) ||
            !lf_is_letter(*word->text.data) || lf_is_general_word(word->text) ||
            lf_key_announced_by(word->name) || lf_is_filler(word->name))
            continue;
        bool follows = previous && previous + 1 == word && previous->depth == word->depth;
        found.last = follows ? lf_through(found.last, word->text) : word->text;
        if (!previous || found.first.data == found.last.data)
            found.first = found.last;
        previous = word;
    }
    return found;
}

static const char *default_app(const labelling *state, const lf_path *path, lf_arena *arena)
{
    const lf_stated_run run = lf_stated_run_of(path->export, 0);
    return lf_pairs_get(
        lf_all_labels(&run, path->export->path, labelled_of(state, path)->labelling.all, arena),
        "app");
}

enum { MOST_DETAIL = 3 };

/* Names a program after its executable or script. If that says nothing, or two names clash, the
 * name is taken from its paths. */
static const char *name_program(const void *context, lf_arena *arena, size_t number, int detail)
{
    const labelling *state = context;
    const lf_program_paths *program = &state->programs[number];
    const char *own = program->name, *executable = program->paths->export->runs->app;
    const char *shared =
        text_of(detail < 2 ? state->shared[number].first : state->shared[number].last, arena);
    bool is_generic = lf_is_generic_executable(own) ||
                      (lf_is_interpreter(executable) && *shared && program->count > 1);
    bool is_stated = *own && *executable && (!is_generic || state->survey->program_count == 1);
    if (!detail && (is_stated || (program->count > 1 && *own && !*shared)))
        return own;
    if (!detail && program->count == 1 && !*executable)
        return default_app(state, program->paths, arena);
    const char *place =
        *shared ? shared : text_of(lf_export_name(program->paths->export->path), arena);
    return *own && detail == MOST_DETAIL ? LF_JOIN(arena, own, "-", place) : place;
}

/* Makes the app's name in a path a captured part, so that one pattern can serve several
 * programs. */
static void capture_app(const lf_path *path, size_t skipped, lf_labelled *it)
{
    const char *at = strstr(path->export->path + skipped, it->app);
    lf_span text = {at, strlen(it->app)};
    bool is_word = false;
    LF_EACH_WORD (word, path)
        is_word |= word->text.data == at;
    size_t p = 0;
    while (is_word && p < it->part_count && it->parts[p].text.data + it->parts[p].text.size <= at)
        p++;
    if (!is_word || (p < it->part_count && it->parts[p].text.data <= at + text.size))
        return;
    memmove(it->parts + p + 1, it->parts + p, (it->part_count++ - p) * sizeof *it->parts);
    it->parts[p] = (lf_path_part){text, "app", LF_TOKEN_TEXT, NULL};
}

static void name_programs(const labelling *state, const size_t *skipped)
{
    size_t count = state->survey->program_count;
    const char **names = lf_arena_alloc(state->arena, 2 * count, sizeof *names),
               **scopes = names + count;
    for (size_t p = 0; p < count; p++)
        scopes[p] = "";
    lf_unique_names(name_program, state, MOST_DETAIL, scopes, count, state->arena, names);
    for (size_t p = 0; p < count; p++) {
        const lf_program_paths *program = &state->programs[p];
        bool needs_label = count > 1 && program->count > 1;
        LF_EACH_PATH (path, program)
            for (size_t r = 0; r < path->export->run_count; r++)
                needs_label = needs_label || !lf_same(r ? path->export->runs[r].app
                                                        : default_app(state, path, program->arena),
                                                      names[p]);
        LF_EACH_PATH (path, program) {
            lf_labelled *it = labelled_of(state, path);
            it->app = names[p];
            if (needs_label)
                lf_set_label(it, "app", it->app, state->arena);
            if (needs_label && count > 1 && program->count > 1)
                capture_app(path, skipped[path->export->side], it);
        }
    }
}

/* The length of the folders that all the exports of one side are in. */
static size_t shared_folders(const lf_survey *survey, int32_t side)
{
    const char *first = NULL;
    size_t shared = 0;
    for (const lf_surveyed *it = survey->exports.items;
         it < survey->exports.items + survey->exports.count; it++) {
        if (it->side != side)
            continue;
        if (!first)
            shared = strlen(first = it->path);
        size_t same = 0;
        while (same < shared && it->path[same] == first[same])
            same++;
        shared = same;
    }
    while (shared && first[shared - 1] != '/')
        shared--;
    return shared;
}

/* Returns how many leading bytes of a side's paths to skip: its shared folders, less those that
 * also occur in the other side's paths. If one side has only `foo` and the other has `foo` and
 * `bar`, `foo` is still needed as a label. */
static size_t less_named_folders(const lf_survey *survey, int32_t side, const size_t shared[2],
                                 lf_arena *arena)
{
    const lf_surveyed *exports = survey->exports.items, *end = exports + survey->exports.count;
    const lf_surveyed *own = exports;
    while (own < end && own->side != side)
        own++;
    size_t kept = shared[side];
    for (bool is_named = true; is_named && kept > 1;) {
        const lf_span folder = lf_last_component((lf_span){own->path, kept - 1});
        const char *wanted = LF_JOIN(arena, "/", lf_arena_span(arena, folder), "/");
        is_named = false;
        for (const lf_surveyed *it = exports; !is_named && it < end; it++)
            is_named =
                it->side != side && shared[!side] && strstr(it->path + shared[!side] - 1, wanted);
        kept -= is_named ? folder.size + 1 : 0;
    }
    return kept;
}

static lf_program_paths *sort_by_program(const lf_survey *survey, lf_arena *arena)
{
    lf_program_paths *programs = lf_arena_alloc(arena, survey->program_count, sizeof *programs);
    const lf_surveyed *end = survey->exports.items + survey->exports.count;
    for (const lf_surveyed *it = survey->exports.items; it < end; it++)
        programs[it->program].count++;
    for (size_t p = 0; p < survey->program_count; p++)
        programs[p] =
            (lf_program_paths){.paths = lf_arena_alloc(arena, programs[p].count, sizeof(lf_path)),
                               .name = survey->program_names[p],
                               .has_sides = survey->has_sides,
                               .arena = arena};
    for (const lf_surveyed *it = survey->exports.items; it < end; it++)
        programs[it->program].paths[programs[it->program].count++].export = it;
    return programs;
}

lf_labelled *lf_label_exports(const lf_survey *survey, lf_arena *arena)
{
    lf_arena scratch = {0};
    const labelling state = {
        survey, lf_arena_alloc(arena, survey->exports.count, sizeof(lf_labelled)),
        sort_by_program(survey, &scratch),
        lf_arena_alloc(&scratch, survey->program_count, sizeof(shared_names)), arena};
    const size_t shared[] = {shared_folders(survey, 0), shared_folders(survey, 1)};
    const size_t skipped[] = {less_named_folders(survey, 0, shared, &scratch),
                              less_named_folders(survey, 1, shared, &scratch)};
    for (size_t p = 0; p < survey->program_count; p++) {
        lf_program_paths *program = &state.programs[p];
        lf_cut_paths(program, skipped);
        state.shared[p] = find_shared_names(program);
        lf_explain_words(program);
        split_crossed_variants(program);
        LF_EACH_PATH (path, program)
            label_path(path, labelled_of(&state, path), arena);
        fill_in_compilers(&state, program);
    }
    name_programs(&state, skipped);
    lf_arena_free(&scratch);
    return state.all;
}
