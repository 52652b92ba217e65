#include "draft/labels.h"

#include "analyze/naming/vocabulary.h"
#include "base/unique.h"
#include "base/words.h"
#include "draft/align.h"
#include "draft/columns.h"
#include "model/catalog.h"

typedef struct {
    const lf_survey *survey;
    lf_labelled *all;
    /* By program. */
    const char **folders;       /* what the paths call it, or NULL */
    const lf_surveyed **firsts; /* its first export */
    bool *is_swept;             /* its family has more exports than programs */
    bool *is_stated;            /* an export gives an executable or script to call it by */
    size_t *counts;             /* of its exports */
    lf_arena *arena;
} labelling;

static const char *value_of(const lf_grid_column *column, const lf_surveyed *export, lf_span cell,
                            lf_arena *arena)
{
    if (column->gives_processes)
        return lf_arena_format(arena, "%d", export->runs->processes);
    return lf_as_text(lf_usual_spelling(cell, column->kind, arena), arena);
}

static void label_member(labelling *state, const lf_grid *grid, size_t member)
{
    const lf_surveyed *export = grid->family->members[member];
    lf_labelled *it = &state->all[export - state->survey->exports.items];
    it->parts = lf_arena_alloc(state->arena, grid->count, sizeof *it->parts);
    it->is_weak = grid->is_weak || lf_says_weak(export->path);
    for (const lf_grid_column *at = grid->columns; at < grid->columns + grid->count; at++) {
        lf_span cell = at->cells[member];
        if (!cell.size && at->is_one_if_absent)
            lf_pairs_set(&it->labelling.all, state->arena, lf_arena_text(state->arena, at->key),
                         "1");
        if (!cell.size || (!at->key && !at->is_needless))
            continue;
        const char *key = at->key ? lf_arena_text(state->arena, at->key) : NULL;
        it->parts[it->part_count++] = (lf_path_part){cell, key, at->kind};
        const char *value = value_of(at, export, cell, state->arena);
        if (key && lf_same(key, "app"))
            state->folders[export->program] = value;
        else if (key)
            lf_pairs_set(&it->labelling.all, state->arena, key, value);
    }
}

/* A path that leaves out the compiler gets that of the others whose reports name the same one. */
static void fill_in_compilers(labelling *state, const lf_family *family, lf_arena *scratch)
{
    lf_interner stated = {0};
    const char **values = lf_arena_alloc(scratch, family->count, sizeof *values);
    for (int is_filling = 0; is_filling < 2; is_filling++)
        for (size_t m = 0; m < family->count; m++) {
            const lf_surveyed *export = family->members[m];
            lf_pairs *labels = &state->all[export - state->survey->exports.items].labelling.all;
            const char *fact = lf_surveyed_fact(export, "compiler");
            const char *own = lf_pairs_get(*labels, "compiler");
            const char **value = &values[lf_intern(&stated, lf_span_of(fact))];
            if (!is_filling && own)
                *value = *fact && (!*value || lf_same(*value, own)) ? own : "";
            else if (!own && is_filling && *value && **value)
                lf_pairs_set(labels, state->arena, "compiler", *value);
        }
    lf_interner_free(&stated);
}

/* Does nothing, and returns false, if several programs turn out to have no scheme in common. */
static bool label_family(labelling *state, const lf_family *family)
{
    lf_arena scratch = {0};
    lf_grid grid = lf_align(family, &scratch);
    size_t programs = lf_classes_of_programs(&grid).count;
    bool is_one = lf_name_columns(&grid) || programs == 1;
    for (size_t m = 0; is_one && m < family->count; m++) {
        label_member(state, &grid, m);
        state->is_swept[family->members[m]->program] = programs < family->count;
    }
    fill_in_compilers(state, family, &scratch);
    lf_arena_free(&scratch);
    return is_one;
}

static void label_each_program(labelling *state, const lf_family *family)
{
    for (int32_t program = 0; (size_t)program < state->survey->program_count; program++) {
        lf_arena scratch = {0};
        lf_family own = lf_family_of_program(family, program, &scratch);
        if (own.count)
            (void)label_family(state, &own); /* one program is never refused */
        lf_arena_free(&scratch);
    }
}

enum { MOST_DETAIL = 2 };

/* The last name that the paths of all its exports share, else that of its first export. */
static lf_span place_of(const labelling *state, size_t program)
{
    const lf_surveyed *first = state->firsts[program];
    const lf_surveyed *end = state->survey->exports.items + state->survey->exports.count;
    size_t shared = strlen(first->path);
    for (const lf_surveyed *it = first + 1; it < end; it++)
        while (it->program == first->program && shared &&
               (first->path[shared] != '/' || strncmp(it->path, first->path, shared + 1) != 0))
            shared--;
    return lf_export_name(shared ? lf_arena_span(state->arena, (lf_span){first->path, shared})
                                 : first->path);
}

/* The word that starts the names of all its exports, as amg does amg-gcc.txt and amg-icx.txt; or
 * empty. */
static lf_span shared_word(const labelling *state, size_t program, lf_arena *arena)
{
    const lf_surveyed *end = state->survey->exports.items + state->survey->exports.count;
    lf_tokens tokens =
        lf_tokenize(lf_arena_span(arena, lf_export_name(state->firsts[program]->path)), arena);
    const char *word = tokens.count ? lf_arena_span(arena, tokens.items->text) : "";
    if (!tokens.count || tokens.items->kind != LF_TOKEN_TEXT || !lf_may_name_a_program(word))
        return lf_span_of("");
    for (const lf_surveyed *it = state->firsts[program]; it < end; it++) {
        lf_span name = lf_export_name(it->path);
        if ((size_t)it->program == program &&
            (!lf_take_prefix(&name, word) || (name.size && !strchr("-_.", *name.data))))
            return lf_span_of("");
    }
    return lf_span_of(word);
}

static const char *name_program(const void *context, lf_arena *arena, size_t program, int detail)
{
    const labelling *state = context;
    const char *own = state->survey->program_names[program], *folder = state->folders[program];
    if (folder && !detail && (state->is_swept[program] || lf_is_generic_executable(own)))
        return folder;
    if (!detail && state->counts[program] > 1 && !state->is_stated[program] &&
        !(*own && lf_is_generic_executable(own))) {
        lf_span word = shared_word(state, program, arena);
        own = word.size ? word.data : own;
    }
    /* A lone report that states no app keeps the default, which is its own name. */
    if (*own && !detail && (*state->firsts[program]->app || state->counts[program] > 1))
        return own;
    const char *place = folder && detail < MOST_DETAIL
                            ? folder
                            : lf_as_text(lf_arena_span(arena, place_of(state, program)), arena);
    return *own && detail == MOST_DETAIL ? lf_arena_format(arena, "%s-%s", own, place) : place;
}

static void name_programs(labelling *state)
{
    const lf_survey *survey = state->survey;
    size_t count = survey->program_count;
    const char **names = lf_arena_alloc(state->arena, count, sizeof *names);
    const char **scopes = lf_arena_alloc(state->arena, count, sizeof *scopes);
    bool *needs_label = lf_arena_alloc(state->arena, count, sizeof *needs_label);
    for (size_t i = survey->exports.count; i-- > 0;) {
        state->firsts[survey->exports.items[i].program] = &survey->exports.items[i];
        state->counts[survey->exports.items[i].program]++;
        const char *executable = survey->exports.items[i].app;
        state->is_stated[survey->exports.items[i].program] |=
            !lf_is_generic_executable(executable) || lf_is_interpreter(executable);
        scopes[survey->exports.items[i].program] = "";
    }
    lf_unique_names(name_program, state, MOST_DETAIL, scopes, count, state->arena, names);
    for (size_t i = 0; i < survey->exports.count; i++) {
        const lf_surveyed *export = &survey->exports.items[i];
        const char *folder = state->folders[export->program];
        state->all[i].app = names[export->program];
        needs_label[export->program] |= !lf_same(state->all[i].app, export->app) ||
                                        (folder && lf_same(state->all[i].app, folder));
    }
    for (size_t i = 0; i < survey->exports.count; i++) {
        int32_t program = survey->exports.items[i].program;
        lf_labelled *it = &state->all[i];
        if (needs_label[program])
            lf_pairs_set(&it->labelling.all, state->arena, "app", it->app);
        for (size_t p = 0; p < it->part_count; p++)
            if (it->parts[p].key && lf_same(it->parts[p].key, "app") &&
                !lf_same(it->app, state->folders[program]))
                it->parts[p].key = NULL;
    }
}

lf_labelled *lf_label_exports(const lf_survey *survey, lf_arena *arena)
{
    size_t programs = survey->program_count;
    labelling state = {survey,
                       lf_arena_alloc(arena, survey->exports.count, sizeof(lf_labelled)),
                       lf_arena_alloc(arena, programs, sizeof(const char *)),
                       lf_arena_alloc(arena, programs, sizeof(const lf_surveyed *)),
                       lf_arena_alloc(arena, programs, sizeof(bool)),
                       lf_arena_alloc(arena, programs, sizeof(bool)),
                       lf_arena_alloc(arena, programs, sizeof(size_t)),
                       arena};
    lf_arena scratch = {0};
    lf_families_of_paths families = lf_find_families(survey, &scratch);
    for (size_t f = 0; f < families.count; f++)
        if (!label_family(&state, &families.items[f]))
            label_each_program(&state, &families.items[f]);
    lf_arena_free(&scratch);
    name_programs(&state);
    return state.all;
}
