#include "init/declared.h"

#include "base/words.h"
#include "study/parameters.h"

/* The exports of one program. */
typedef struct {
    LF_VECTOR(const lf_surveyed *) exports;
    lf_labelled **labelled; /* by export, as the next two are */
    const char **values;    /* of the key that is being tried */
    int32_t *classes;       /* equal for exports that nothing has told apart so far */
    size_t class_count;
    lf_arena *arena, *scratch;
} sorting;

static void find_classes(sorting *state)
{
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < state->exports.count; i++) {
        const lf_surveyed *export = state->exports.items[i];
        const lf_pairs labels = state->labelled[i]->labelling.all;
        key.size = 0;
        LF_PACK(&key, export->layout);
        LF_PACK(&key, export->side);
        for (const lf_pair *it = labels.items; it < labels.items + labels.count; it++)
            if (!lf_same(it->key, "repeat")) {
                lf_pack_text(&key, it->key);
                lf_pack_text(&key, it->value);
            }
        state->classes[i] = lf_intern(&keys, lf_buffer_span(&key));
    }
    state->class_count = keys.keys.count;
    lf_buffer_free(&key);
    lf_interner_free(&keys);
}

/* Makes `values` a label if they split a class, unless a path gives a label of that key. */
static void try_label(sorting *state, const char *key)
{
    const size_t count = state->exports.count;
    for (size_t i = 0; i < count; i++)
        if (lf_pairs_get(state->labelled[i]->labelling.all, key))
            return;
    lf_interner pairs = {0}, values = {0};
    for (size_t i = 0; i < count; i++)
        state->classes[i] = lf_intern(
            &pairs, LF_TUPLE(state->classes[i], lf_intern(&values, lf_span_of(state->values[i]))));
    for (size_t i = 0; pairs.keys.count > state->class_count && i < count; i++)
        if (!lf_label_problem(key, state->values[i]))
            lf_set_label(state->labelled[i], key, lf_arena_text(state->arena, state->values[i]),
                         state->arena);
    state->class_count = pairs.keys.count;
    lf_interner_free(&values);
    lf_interner_free(&pairs);
}

static void take_fact(const sorting *state, const char *key)
{
    for (size_t i = 0; i < state->exports.count; i++)
        state->values[i] = lf_surveyed_fact(state->exports.items[i]->runs, key);
}

static void try_build(sorting *state)
{
    const char **flags = lf_arena_alloc(state->scratch, state->exports.count, sizeof *flags);
    for (size_t i = 0; i < state->exports.count; i++) {
        state->values[i] = state->exports.items[i]->build.compiler;
        flags[i] = state->exports.items[i]->build.flags;
    }
    try_label(state, "compiler");
    lf_drop_flags_of_compilers(flags, state->values, state->exports.count, state->scratch);
    lf_drop_shared_words(flags, state->exports.count, LF_UNSAID, state->scratch);
    state->values = flags;
    try_label(state, "flags");
}

static void try_parameters(sorting *state)
{
    lf_interner keys = {0};
    for (size_t i = 0; i < state->exports.count; i++) {
        const lf_pairs facts = state->exports.items[i]->runs->facts;
        for (size_t k = 0; k < facts.count; k++)
            (void)lf_intern_text(&keys, facts.items[k].key);
    }
    for (size_t k = 0; k < keys.keys.count; k++) {
        const char *key = keys.keys.items[k].data;
        take_fact(state, key);
        if (lf_is_parameter(key, state->values, state->exports.count))
            try_label(state, lf_arena_text(state->arena, key));
    }
    lf_interner_free(&keys);
}

/* What is left of a difference in the work, or in the executable, that no parameter stands for. */
static void try_command(sorting *state)
{
    for (size_t i = 0; i < state->exports.count; i++)
        state->values[i] = state->exports.items[i]->build.executable;
    try_label(state, "variant");
    for (size_t i = 0; i < state->exports.count; i++) {
        const int32_t work = state->exports.items[i]->work;
        state->values[i] = work < 0 ? "" : lf_arena_format(state->scratch, "%d", work + 1);
    }
    try_label(state, "workload");
}

static void label_program(sorting *state, const lf_survey *survey, lf_labelled *labelled)
{
    const size_t count = state->exports.count;
    for (size_t i = 0; i < count; i++)
        if (!state->exports.items[i]->runs->has_regions)
            return;
    state->labelled = lf_arena_alloc(state->scratch, count, sizeof(lf_labelled *));
    state->values = lf_arena_alloc(state->scratch, count, sizeof(const char *));
    state->classes = lf_arena_alloc(state->scratch, count, sizeof(int32_t));
    for (size_t i = 0; i < count; i++)
        state->labelled[i] = &labelled[state->exports.items[i] - survey->exports.items];
    find_classes(state);
    take_fact(state, "cluster");
    try_label(state, "machine");
    /* A size that only grows with the workers tells nothing more apart, and so is no label. */
    take_fact(state, "size");
    try_label(state, "size");
    try_build(state);
    try_parameters(state);
    try_command(state);
}

void lf_label_by_declared(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena)
{
    lf_arena scratch = {0};
    sorting *programs = lf_zalloc(survey->program_count, sizeof *programs);
    for (size_t i = 0; i < survey->exports.count; i++)
        LF_PUSH(programs[survey->exports.items[i].program].exports, &survey->exports.items[i]);
    for (sorting *it = programs; it < programs + survey->program_count; it++) {
        it->arena = arena;
        it->scratch = &scratch;
        label_program(it, survey, labelled);
        free(it->exports.items);
        lf_arena_reset(&scratch);
    }
    free(programs);
    lf_arena_free(&scratch);
}
