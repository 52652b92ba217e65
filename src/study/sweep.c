#include "study/sweep.h"

#include "base/hash.h"
#include "base/intern.h"
#include "base/words.h"
#include "model/settings.h"
#include "study/baselines.h"
#include "study/builds.h"

/* Until the cells are known, a factor's `of_cell` is by config. */
typedef struct {
    const lf_catalog *catalog;
    const int32_t *configs;
    size_t count;
    lf_arena *arena;
    lf_sweep sweep;
    int32_t *classes; /* by config: its cell under the factors so far */
    size_t class_count;
} laying;

static const char **new_values(const laying *state)
{
    return lf_arena_alloc(state->arena, state->count, sizeof(const char *));
}

static int by_value(const void *a, const void *b)
{
    return lf_value_order(*(const char *const *)a, *(const char *const *)b);
}

static lf_sweep_factor factor_of(const laying *state, const char *key, const char **values)
{
    lf_sweep_factor it = {.key = key,
                          .of_cell = lf_arena_alloc(state->arena, state->count, sizeof(int32_t))};
    lf_interner distinct = {0};
    for (size_t i = 0; i < state->count; i++)
        it.of_cell[i] = lf_intern(&distinct, lf_span_of(*values[i] ? values[i] : LF_NO_LEVEL));
    const size_t count = distinct.keys.count;
    it.level_count = (int32_t)count;
    it.levels = lf_arena_alloc(state->arena, count, sizeof *it.levels);
    for (size_t level = 0; level < count; level++)
        it.levels[level] = lf_arena_span(state->arena, distinct.keys.items[level]);
    lf_sort(it.levels, count, sizeof *it.levels, by_value);
    int32_t *places = lf_alloc(count, sizeof *places);
    for (int32_t level = 0; level < it.level_count; level++)
        places[lf_intern_find(&distinct, lf_span_of(it.levels[level]))] = level;
    for (size_t i = 0; i < state->count; i++)
        it.of_cell[i] = places[it.of_cell[i]];
    free(places);
    lf_interner_free(&distinct);
    return it;
}

/* Numbers the distinct pairs of two numberings of the configs, in `joint` unless that is NULL.
 * Returns how many there are. */
static size_t cross(const laying *state, const int32_t *one, const int32_t *other, int32_t *joint)
{
    lf_interner pairs = {0};
    for (size_t i = 0; i < state->count; i++) {
        int32_t number = lf_intern(&pairs, LF_TUPLE(one[i], other[i]));
        if (joint)
            joint[i] = number;
    }
    const size_t count = pairs.keys.count;
    lf_interner_free(&pairs);
    return count;
}

static void join_factors(const laying *state, lf_sweep_factor *known, const lf_sweep_factor *it)
{
    const char **values = new_values(state);
    for (size_t i = 0; i < state->count; i++)
        values[i] = LF_JOIN(state->arena, known->levels[known->of_cell[i]], ",",
                            it->levels[it->of_cell[i]]);
    const bool is_asked = known->is_asked || it->is_asked;
    *known = factor_of(state, LF_JOIN(state->arena, known->key, ",", it->key), values);
    known->is_joint = true;
    known->is_asked = is_asked;
}

static bool change_together(const lf_sweep_factor *a, const lf_sweep_factor *b, size_t count)
{
    if (a->level_count != b->level_count)
        return false;
    int32_t *partners = lf_zalloc((size_t)a->level_count, sizeof *partners); /* from 1 */
    bool together = true;
    for (size_t i = 0; together && i < count; i++) {
        int32_t *partner = &partners[a->of_cell[i]];
        together = !*partner || *partner == b->of_cell[i] + 1;
        *partner = b->of_cell[i] + 1;
    }
    free(partners);
    return together;
}

typedef enum { IF_IT_VARIES, IF_IT_TELLS_APART } admission;

static void add_factor(laying *state, const char *key, const char **values, admission when,
                       bool is_asked)
{
    lf_sweep *sweep = &state->sweep;
    lf_sweep_factor it = factor_of(state, key, values);
    it.is_asked = is_asked;
    const size_t cohorts = (size_t)sweep->cohort.level_count;
    if (cross(state, sweep->cohort.of_cell, it.of_cell, NULL) == cohorts) {
        if ((size_t)it.level_count == cohorts && lf_same(sweep->cohort.key, "cohort"))
            sweep->cohort = it;
        return;
    }
    const size_t before = state->class_count;
    state->class_count = cross(state, state->classes, it.of_cell, state->classes);
    if (when == IF_IT_TELLS_APART && state->class_count == before)
        return;
    for (size_t f = 0; state->class_count == before && f < sweep->factor_count; f++)
        if (change_together(&sweep->factors[f], &it, state->count)) {
            join_factors(state, &sweep->factors[f], &it);
            return;
        }
    sweep->factors[sweep->factor_count++] = it;
}

static bool names_a_compiler(const char *word)
{
    return !lf_compiler_agrees(lf_span_of(word), "GNU") ||
           !lf_compiler_agrees(lf_span_of(word), "Intel");
}

/* What one cohort has of one maker's compilers. */
typedef struct {
    const char *label, *version;
    bool labels_differ, versions_differ;
} suite;

/* The text from a stated compiler's version on, or "". */
static const char *version_of(const char *stated)
{
    const char *version = strchr(stated, '.');
    while (version && version > stated && lf_is_digit(version[-1]))
        version--;
    return version ? version : "";
}

/* A label such as g++ or gfortran names a language as well as a compiler, and then no two configs
 * differ in their language alone. So the labels are replaced by the makers that the reports state,
 * if that joins some labels, and none that stand for different versions. */
static bool join_drivers(const laying *state, const char **labels)
{
    const char **makers = new_values(state);
    suite *suites = lf_zalloc(state->count, sizeof *suites);
    lf_interner numbers = {0};
    bool may_join = true, joins = false;
    for (size_t i = 0; may_join && i < state->count; i++) {
        const char *stated =
            lf_build_of_config(state->catalog, state->configs[i], state->arena).compiler;
        makers[i] = lf_usual_compiler_name(stated);
        const char *key =
            lf_arena_format(state->arena, "%d %s", state->sweep.cohort.of_cell[i], makers[i]);
        suite *it = &suites[lf_intern(&numbers, lf_span_of(key))];
        if (!it->label)
            *it = (suite){.label = labels[i], .version = version_of(stated)};
        it->labels_differ |= !lf_same(it->label, labels[i]);
        it->versions_differ |= !lf_same(it->version, version_of(stated));
        joins |= it->labels_differ;
        may_join = *makers[i] && names_a_compiler(labels[i]) &&
                   !(it->labels_differ && it->versions_differ);
    }
    for (size_t i = 0; may_join && joins && i < state->count; i++)
        labels[i] = makers[i];
    lf_interner_free(&numbers);
    free(suites);
    return may_join && joins;
}

static const char **values_in(const laying *state, const char *const *column)
{
    const char **values = new_values(state);
    for (size_t i = 0; i < state->count; i++)
        values[i] = lf_config_value(state->catalog, column, state->configs[i]);
    return values;
}

static bool has_key(const lf_keys *keys, const char *key)
{
    for (size_t k = 0; k < keys->count; k++)
        if (lf_same(keys->keys[k], key))
            return true;
    return false;
}

static void add_keys(laying *state, const lf_keys *keys, const lf_keys *asked)
{
    for (size_t k = 0; k < keys->count; k++) {
        if (keys != asked && has_key(asked, keys->keys[k]))
            continue;
        const char **values = values_in(state, keys->columns[k]);
        const bool is_stated = lf_same(keys->keys[k], "compiler") && join_drivers(state, values);
        const size_t number = state->sweep.factor_count;
        add_factor(state, keys->keys[k], values, IF_IT_VARIES, keys == asked || !asked->count);
        if (state->sweep.factor_count > number)
            state->sweep.factors[number].is_stated = is_stated;
    }
}

/* Adds what is no label of a config's own, as far as it tells configs apart. */
static void add_stated(laying *state, bool is_asked)
{
    const lf_catalog *catalog = state->catalog;
    const char **values = new_values(state), **flags = new_values(state);
    for (size_t i = 0; i < state->count; i++) {
        int32_t workers = catalog->configs.workers[state->configs[i]];
        values[i] = workers > 0 ? lf_arena_format(state->arena, "%d", workers) : "";
    }
    add_factor(state, "workers", values, IF_IT_TELLS_APART, is_asked);
    const char *const *processes = lf_keyed_column(&catalog->labels, "processes");
    if (processes && state->class_count < state->count) {
        /* An unstated count is taken for one process, so that it parts nothing by itself. */
        values = values_in(state, processes);
        for (size_t i = 0; i < state->count; i++)
            values[i] = *values[i] ? values[i] : "1";
        add_factor(state, "processes", values, IF_IT_TELLS_APART, is_asked);
    }
    if (state->class_count == state->count)
        return;
    for (size_t i = 0; i < state->count; i++) {
        const lf_build build = lf_build_of_config(catalog, state->configs[i], state->arena);
        values[i] = build.compiler;
        flags[i] = build.flags;
    }
    lf_drop_flags_of_compilers(flags, values, state->count, state->arena);
    lf_drop_shared_words(flags, state->count, LF_NO_LEVEL, state->arena);
    if (!lf_keyed_column(&catalog->labels, "compiler"))
        add_factor(state, "compiler", values, IF_IT_TELLS_APART, is_asked);
    if (!lf_keyed_column(&catalog->labels, "flags"))
        add_factor(state, "flags", flags, IF_IT_TELLS_APART, is_asked);
    for (size_t k = 0; k < catalog->facts.count; k++)
        if (lf_setting_named(lf_span_of(catalog->facts.keys[k])))
            add_factor(state, catalog->facts.keys[k], values_in(state, catalog->facts.values[k]),
                       IF_IT_TELLS_APART, is_asked);
    for (size_t i = 0; i < state->count; i++)
        values[i] = catalog->configs.name[state->configs[i]];
    if (!state->sweep.factor_count)
        add_factor(state, "config", values, IF_IT_TELLS_APART, is_asked);
}

/* Among the levels that can be paired: the one that is named most like a baseline, or gcc. Else the
 * first, if it ends in a number as O2 does. Else the one with the most pairs. */
static int32_t default_base(const lf_sweep *sweep, size_t number)
{
    const lf_sweep_factor *factor = &sweep->factors[number];
    lf_arena arena = {0};
    const lf_classes sets = lf_list_sets(sweep, number, &arena);
    size_t *pairs = lf_arena_alloc(&arena, (size_t)factor->level_count, sizeof *pairs);
    for (const lf_class *set = sets.items; set < sets.items + sets.count; set++)
        for (size_t i = 0; i < set->count; i++)
            pairs[factor->of_cell[set->configs[i]]] += set->count - 1;
    int32_t base = -1;
    int best_claim = 0;
    bool is_ordered = false;
    for (int32_t level = 0; level < factor->level_count; level++) {
        const char *name = factor->levels[level];
        const int claim = 2 * lf_baseline_claim(name) + lf_same(name, "gcc");
        if (!pairs[level])
            continue;
        is_ordered |= base < 0 && lf_is_digit(name[strlen(name) - 1]);
        if (base < 0 || claim > best_claim ||
            (claim == best_claim && !is_ordered && pairs[level] > pairs[base])) {
            base = level;
            best_claim = claim;
        }
    }
    lf_arena_free(&arena);
    return LF_MAX(base, 0);
}

uint64_t lf_hash_of_level(size_t factor, int32_t level)
{
    return lf_hash(LF_TUPLE((int32_t)factor, level));
}

/* `classes` are numbered in the order in which they are first met. */
static lf_classes list_members(const int32_t *classes, const int32_t *members, size_t count,
                               size_t class_count, lf_arena *arena)
{
    const lf_classes all = {lf_arena_alloc(arena, class_count, sizeof(lf_class)), class_count};
    int32_t *next = lf_arena_alloc(arena, count, sizeof *next);
    for (size_t i = 0; i < count; i++)
        all.items[classes[i]].count++;
    for (lf_class *it = all.items; it < all.items + class_count; it++) {
        it->configs = next;
        next += it->count;
        it->count = 0;
    }
    for (size_t i = 0; i < count; i++) {
        lf_class *it = &all.items[classes[i]];
        it->configs[it->count++] = members ? members[i] : (int32_t)i;
    }
    return all;
}

static void make_cells(laying *state)
{
    lf_sweep *sweep = &state->sweep;
    sweep->cell_count = cross(state, state->classes, state->classes, state->classes);
    sweep->cells =
        list_members(state->classes, state->configs, state->count, sweep->cell_count, state->arena)
            .items;
    sweep->hashes = lf_arena_alloc(state->arena, sweep->cell_count, sizeof *sweep->hashes);
    for (size_t f = 0; f <= sweep->factor_count; f++) {
        lf_sweep_factor *factor = f < sweep->factor_count ? &sweep->factors[f] : &sweep->cohort;
        /* A cell's number is never above that of its configs, so this can be done in place. */
        for (size_t i = 0; i < state->count; i++)
            factor->of_cell[state->classes[i]] = factor->of_cell[i];
        for (size_t cell = 0; cell < sweep->cell_count; cell++)
            sweep->hashes[cell] += lf_hash_of_level(f, factor->of_cell[cell]);
    }
    for (size_t f = 0; f < sweep->factor_count; f++)
        sweep->factors[f].base = default_base(sweep, f);
}

lf_sweep lf_lay_out_sweep(const lf_catalog *catalog, const lf_keys *asked, const int32_t *configs,
                          size_t count, lf_arena *arena)
{
    enum { STATED = 5 };
    const lf_keyed *labels = &catalog->labels;
    laying state = {catalog, configs, count, arena, .classes = lf_alloc(count, sizeof(int32_t))};
    state.sweep.factors =
        lf_arena_alloc(arena, asked->count + labels->count + catalog->facts.count + STATED,
                       sizeof(lf_sweep_factor));
    lf_conditions varied = 0;
    for (size_t k = 0; k < asked->count; k++)
        varied |= lf_varied_along(asked->keys[k]);
    const lf_cohorts *cohorts = lf_cohorts_across(catalog, varied);
    const char **titles = new_values(&state);
    for (size_t i = 0; i < count; i++)
        titles[i] = lf_cohort_in(cohorts, configs[i])->name;
    state.sweep.cohort = factor_of(&state, "cohort", titles);
    state.class_count =
        cross(&state, state.sweep.cohort.of_cell, state.sweep.cohort.of_cell, state.classes);

    bool *wanted = lf_arena_alloc(arena, labels->count, sizeof *wanted);
    for (size_t k = 0; k < labels->count; k++)
        wanted[k] = !lf_is_layout_key(labels->keys[k]) ||
                    (lf_same(labels->keys[k], "threads") && !lf_keyed_column(labels, "processes"));
    const lf_keys own = lf_choose_labels(catalog, wanted, arena);
    add_keys(&state, asked, asked);
    add_keys(&state, &own, asked);
    add_stated(&state, !asked->count);
    make_cells(&state);
    free(state.classes);
    return state.sweep;
}

bool lf_set_base_level(lf_sweep *sweep, const char *key, const char *value)
{
    bool is_found = false;
    for (lf_sweep_factor *it = sweep->factors; it < sweep->factors + sweep->factor_count; it++)
        for (int32_t level = 0;
             (!key || it->is_joint || lf_same(key, it->key)) && level < it->level_count; level++)
            for (lf_span rest = lf_span_of(it->levels[level]); rest.size;)
                if (lf_span_is(lf_take_until(&rest, ','), value)) {
                    it->base = level;
                    is_found = true;
                }
    return is_found;
}

void lf_set_base_levels(lf_sweep *sweep, const lf_comparison_request *request, lf_arena *arena)
{
    lf_span keys = lf_span_of(request->by ? request->by : "");
    for (lf_span values = lf_span_of(request->baseline ? request->baseline : "");
         keys.size && values.size;) {
        const char *key = lf_arena_span(arena, lf_take_until(&keys, ','));
        (void)lf_set_base_level(sweep, key, lf_arena_span(arena, lf_take_until(&values, ',')));
    }
}

lf_classes lf_list_sets(const lf_sweep *sweep, size_t factor, lf_arena *arena)
{
    lf_interner sets = {0};
    int32_t *classes = lf_alloc(sweep->cell_count, sizeof *classes);
    for (size_t cell = 0; cell < sweep->cell_count; cell++) {
        const uint64_t others =
            sweep->hashes[cell] - lf_hash_of_level(factor, sweep->factors[factor].of_cell[cell]);
        classes[cell] = lf_intern(&sets, (lf_span){(const char *)&others, sizeof others});
    }
    const lf_classes all = list_members(classes, NULL, sweep->cell_count, sets.keys.count, arena);
    free(classes);
    lf_interner_free(&sets);
    return all;
}
