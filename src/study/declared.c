#include "study/declared.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/words.h"
#include "model/catalog.h"
#include "study/builds.h"
#include "study/parameters.h"

/* Numbers that are equal for the runs that nothing has told apart so far. */
typedef struct {
    int32_t *of_run;
    size_t count;
} partition;

typedef struct {
    lf_declaring_run *runs;
    size_t count;
    lf_labelling_aim aim;
    partition configs, series; /* the second does not heed the layout */
    lf_arena *arena, scratch;
} labeller;

static partition new_partition(labeller *state)
{
    return (partition){lf_arena_alloc(&state->scratch, state->count, sizeof(int32_t)), 0};
}

static partition partition_by_labels(labeller *state, bool heeds_layout)
{
    partition it = new_partition(state);
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < state->count; i++) {
        const lf_declaring_run *run = &state->runs[i];
        const int32_t head[] = {run->app, heeds_layout ? run->processes : 0,
                                heeds_layout ? run->workers : 0};
        key.size = 0;
        LF_PACK(&key, head);
        for (size_t k = 0; k < run->labels.count; k++) {
            const lf_pair label = run->labels.items[k];
            if (!lf_same(label.key, "repeat") && !lf_is_layout_key(label.key)) {
                lf_pack_text(&key, label.key);
                lf_pack_text(&key, label.value);
            }
        }
        it.of_run[i] = lf_intern(&keys, lf_buffer_span(&key));
    }
    it.count = keys.keys.count;
    lf_buffer_free(&key);
    lf_interner_free(&keys);
    return it;
}

static partition split(labeller *state, partition whole, const char *const *values)
{
    partition it = new_partition(state);
    lf_interner pairs = {0}, texts = {0};
    for (size_t i = 0; i < state->count; i++)
        it.of_run[i] =
            lf_intern(&pairs, LF_TUPLE(whole.of_run[i], lf_intern(&texts, lf_span_of(values[i]))));
    it.count = pairs.keys.count;
    lf_interner_free(&texts);
    lf_interner_free(&pairs);
    return it;
}

static void try_label(labeller *state, const char *key, const char *const *values)
{
    const partition configs = split(state, state->configs, values);
    if (configs.count == state->configs.count)
        return;
    for (size_t i = 0; i < state->count; i++)
        if (lf_pairs_get(state->runs[i].labels, key) || lf_pairs_get(state->runs[i].found, key))
            return;
    const partition series = split(state, state->series, values);
    if (state->aim == LF_KEEP_SERIES &&
        series.count - state->series.count > configs.count - state->configs.count)
        return;
    state->configs = configs;
    state->series = series;
    key = lf_arena_text(state->arena, key);
    for (size_t i = 0; i < state->count; i++)
        if (*values[i])
            lf_pairs_set(&state->runs[i].found, state->arena, key,
                         lf_arena_text(state->arena, values[i]));
}

static const char **new_values(labeller *state)
{
    return lf_arena_alloc(&state->scratch, state->count, sizeof(const char *));
}

static const char **values_of_fact(labeller *state, const char *key)
{
    const char **values = new_values(state);
    for (size_t i = 0; i < state->count; i++) {
        values[i] = lf_pairs_get(state->runs[i].facts, key);
        values[i] = values[i] ? values[i] : "";
    }
    return values;
}

static void try_build(labeller *state)
{
    const char **compilers = new_values(state), **flags = new_values(state);
    for (size_t i = 0; i < state->count; i++) {
        const lf_build build = lf_build_of(state->runs[i].facts, &state->scratch);
        compilers[i] = build.compiler;
        flags[i] = build.flags;
    }
    try_label(state, "compiler", compilers);
    lf_drop_flags_of_compilers(flags, compilers, state->count, &state->scratch);
    lf_drop_shared_words(flags, state->count, "default", &state->scratch);
    try_label(state, "flags", flags);
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(((const lf_span *)a)->data, ((const lf_span *)b)->data);
}

/* Keys are tried in the order of their names, so that the order of the runs does not matter. */
static void try_parameters(labeller *state)
{
    lf_interner keys = {0};
    for (size_t i = 0; i < state->count; i++)
        for (size_t k = 0; k < state->runs[i].facts.count; k++)
            (void)lf_intern_text(&keys, state->runs[i].facts.items[k].key);
    LF_SORT(keys.keys, by_bytes); /* nothing is looked up after this */
    for (size_t k = 0; k < keys.keys.count && state->configs.count < state->count; k++) {
        const char *key = keys.keys.items[k].data, **values = values_of_fact(state, key);
        if (lf_is_parameter(key, values, state->count))
            try_label(state, key, values);
    }
    lf_interner_free(&keys);
}

/* What is left of a difference in the executable or the work, that no parameter stands for. */
static void try_command(labeller *state)
{
    try_label(state, "variant", values_of_fact(state, "executable"));
    const char **works = new_values(state);
    for (size_t i = 0; i < state->count; i++)
        works[i] = state->runs[i].work;
    try_label(state, "workload", works);
}

void lf_find_declared_labels(lf_declaring_run *runs, size_t count, lf_labelling_aim aim,
                             lf_arena *arena)
{
    labeller state = {runs, count, aim, .arena = arena};
    state.configs = partition_by_labels(&state, true);
    state.series = partition_by_labels(&state, false);
    if (state.configs.count < count) {
        try_label(&state, "machine", values_of_fact(&state, "cluster"));
        try_label(&state, "size", values_of_fact(&state, "size"));
        try_build(&state);
        try_parameters(&state);
        if (aim == LF_TELL_ALL_APART)
            try_command(&state);
    }
    lf_arena_free(&state.scratch);
}

/* Whether a name starts with this shape, in which 9 is any digit and ? any character. */
static bool has_shape(lf_span name, const char *shape)
{
    for (size_t i = 0; shape[i]; i++)
        if (i == name.size || (shape[i] == '9' ? !lf_is_digit(name.data[i])
                                               : shape[i] != '?' && shape[i] != name.data[i]))
            return false;
    return true;
}

bool lf_is_made_up_name(lf_span name)
{
    static const char by_caliper[] = "999999-999999_9"; /* the time, the process, random letters */
    static const char by_spot[] = "c????????????????_9";
    enum { FEWEST_CAPITALS = 3 };
    size_t capitals = 0;
    for (size_t i = 0; i < name.size; i++)
        capitals += lf_lower(name.data[i]) != name.data[i];
    return has_shape(name, by_caliper) || (name.size == strlen(by_spot) &&
                                           has_shape(name, by_spot) && capitals >= FEWEST_CAPITALS);
}
