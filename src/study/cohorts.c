#include "study/cohorts.h"

#include "base/intern.h"
#include "base/words.h"
#include "study/builds.h"

enum { ALL = (1U << LF_WORKERS) - 1 };
enum { COHORT, MACHINE, FLAGS, DERIVED_KEYS };

const char *const lf_derived_keys[DERIVED_KEYS + 1] = {"cohort", "machine", "flags", NULL};

typedef struct {
    const char *of[LF_WORKERS];
} values;

/* A cache: each table is computed when it is first needed. */
struct lf_study {
    lf_conditions across;
    lf_arena *arena;
    const char *const *commands;        /* by run */
    const values *configs;              /* by config */
    const lf_cohorts *cohorts[ALL + 1]; /* by the set of conditions that do not count */
    const char *const *columns[DERIVED_KEYS];
};

void lf_start_study(lf_catalog *catalog, lf_conditions across, lf_arena *arena)
{
    catalog->study = lf_arena_alloc(arena, 1, sizeof *catalog->study);
    *catalog->study = (struct lf_study){.across = across, .arena = arena};
}

lf_conditions lf_study_across(const lf_catalog *catalog)
{
    return catalog->study->across;
}

/* A run's value of a condition. The runs of a weak series count as one work although their commands
 * differ, so they all take the values of the export's first run. */
static const char *own_value(const lf_catalog *catalog, int32_t run, lf_condition condition)
{
    struct lf_study *study = catalog->study;
    if (condition == LF_CPU)
        return lf_machine_of(catalog, run);
    const int32_t *exports = catalog->runs.export;
    bool is_weak = catalog->exports.weak[exports[run]] > 0;
    while (is_weak && run && exports[run - 1] == exports[run])
        run--;
    if (condition != LF_COMMAND)
        return lf_label_or_fact(catalog, lf_condition_names[condition], run);
    if (!study->commands)
        study->commands = lf_commands_of_runs(catalog, study->arena);
    const char *command = study->commands[run];
    return is_weak && *command ? LF_JOIN(study->arena, command, " (scaled weakly)") : command;
}

/* A compare report states no command for its runs, but their own experiments do. So a copy that
 * lacks a value takes that of its original. */
static const char *run_value(const lf_catalog *catalog, int32_t run, lf_condition condition)
{
    const char *value = own_value(catalog, run, condition);
    int32_t original = catalog->runs.copy_of[run];
    return *value || original < 0 ? value : own_value(catalog, original, condition);
}

bool lf_repeats_differ(const lf_catalog *catalog, int32_t config, lf_condition condition,
                       const char **one, const char **other)
{
    *one = "";
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++) {
        *other = run_value(catalog, lf_config_runs(catalog, config)[i], condition);
        *one = **one ? *one : *other;
        if (**other && !lf_same(*one, *other))
            return true;
    }
    return false;
}

static int by_text(const void *a, const void *b)
{
    return lf_natural_order(*(const char *const *)a, *(const char *const *)b);
}

static const char *config_value(const lf_catalog *catalog, int32_t config, lf_condition condition)
{
    const char *one, *other;
    if (!lf_repeats_differ(catalog, config, condition, &one, &other))
        return one;
    size_t count = (size_t)catalog->configs.run_count[config];
    const char **all = lf_alloc(count, sizeof *all);
    for (size_t i = 0; i < count; i++)
        all[i] = run_value(catalog, lf_config_runs(catalog, config)[i], condition);
    lf_sort(all, count, sizeof *all, by_text);
    lf_buffer list = {0};
    for (size_t i = 0; i < count; i++)
        if (*all[i] && (!i || !lf_same(all[i], all[i - 1])))
            lf_buffer_format(&list, "%s%s", list.size ? " | " : "", all[i]);
    const char *text = lf_arena_text(catalog->study->arena, lf_buffer_text(&list));
    lf_buffer_free(&list);
    free(all);
    return text;
}

static const values *values_of_configs(const lf_catalog *catalog)
{
    struct lf_study *study = catalog->study;
    if (study->configs)
        return study->configs;
    values *all = lf_arena_alloc(study->arena, catalog->configs.rows, sizeof *all);
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        for (lf_condition c = 0; c < LF_WORKERS; c++)
            all[config].of[c] = config_value(catalog, config, c);
    return study->configs = all;
}

const char *lf_condition_of(const lf_catalog *catalog, int32_t config, lf_condition condition)
{
    return values_of_configs(catalog)[config].of[condition];
}

static lf_conditions stated_in(const char *const *of)
{
    lf_conditions stated = 0;
    for (int c = 0; c < LF_WORKERS; c++)
        stated |= *of[c] ? 1U << c : 0;
    return stated;
}

typedef struct {
    const lf_catalog *catalog;
    const lf_conditions *stated; /* by config, less what is varied */
    LF_VECTOR(lf_cohort) cohorts;
    int32_t *of_config;
    /* For the set of conditions being placed: `keys` numbers each app with its values of them, and
     * `homes` gives for each key the only cohort that fits, or -1 if several do. */
    lf_interner keys;
    LF_VECTOR(int32_t) homes;
    lf_buffer key;
} cohort_builder;

/* Returns the entry of `homes` for an app and its values. A new entry is set to `cohort`. */
static int32_t *home_of(cohort_builder *state, const char *app, const char *const *of,
                        lf_conditions set, int32_t cohort)
{
    state->key.size = 0;
    lf_pack_text(&state->key, app);
    for (int c = 0; c < LF_WORKERS; c++)
        lf_pack_text(&state->key, set & 1U << c ? of[c] : "");
    size_t number = (size_t)lf_intern(&state->keys, lf_buffer_span(&state->key));
    if (number == state->homes.count)
        LF_PUSH(state->homes, cohort);
    return &state->homes.items[number];
}

/* Gives a cohort to each config that states exactly this set of conditions. */
static void place_configs(cohort_builder *state, lf_conditions set)
{
    const lf_configs *configs = &state->catalog->configs;
    const values *all = values_of_configs(state->catalog);
    for (int32_t i = 0; (size_t)i < state->cohorts.count; i++) {
        const lf_cohort *it = &state->cohorts.items[i];
        int32_t *home = (stated_in(it->values) & set) == set
                            ? home_of(state, it->app, it->values, set, i)
                            : NULL;
        if (home && *home != i)
            *home = -1;
    }
    for (size_t config = 0; config < configs->rows; config++) {
        if (state->stated[config] != set)
            continue;
        int32_t *home = home_of(state, configs->app[config], all[config].of, set, -1);
        if (*home < 0) {
            lf_cohort it = {.app = configs->app[config], .title = ""};
            for (int c = 0; c < LF_WORKERS; c++)
                it.values[c] = set & 1U << c ? all[config].of[c] : "";
            *home = (int32_t)state->cohorts.count;
            LF_PUSH(state->cohorts, it);
        }
        state->of_config[config] = *home;
    }
    lf_interner_free(&state->keys);
    state->homes.count = 0;
}

/* `set` says which of the conditions to give. */
static const char *describe(const lf_cohort *cohort, lf_conditions set, lf_arena *arena)
{
    static const lf_condition order[] = {LF_SIZE, LF_WORKLOAD, LF_COMMAND, LF_DATASET};
    const char *text = "";
    for (size_t i = 0; i < LF_COUNT(order); i++) {
        const char *value = cohort->values[order[i]];
        lf_span rest = lf_span_of(value);
        if (!*value || !(set & 1U << order[i]))
            continue;
        if (order[i] != LF_COMMAND)
            value = LF_JOIN(arena, lf_condition_names[order[i]], "=", value);
        else if (lf_take_prefix(&rest, "<executable>"))
            value = rest.size ? rest.data + 1 : "no arguments";
        if (order[i] != LF_COMMAND || !(set & 1U << LF_WORKLOAD) ||
            !lf_same(value, cohort->values[LF_WORKLOAD]))
            text = LF_JOIN(arena, text, *text ? ", " : "", value);
    }
    const char *machine = set & 1U << LF_CPU ? cohort->values[LF_CPU] : "";
    if (!*machine)
        return text;
    return LF_JOIN(arena, text, *text ? " on " : "on ",
                   set == ALL ? machine : lf_short_machine(machine, arena));
}

const char *lf_describe_work(const lf_cohort *cohort, lf_arena *arena)
{
    return describe(cohort, LF_WORK, arena);
}

/* Names the cohorts. A title includes a condition only if it separates cohorts that the earlier
 * conditions do not. The machine is included whenever the app has several. */
static void name_cohorts(lf_cohort *cohorts, size_t count, lf_arena *arena)
{
    static const lf_condition order[] = {LF_SIZE, LF_WORKLOAD, LF_COMMAND, LF_DATASET, LF_CPU};
    lf_conditions *telling = lf_zalloc(count, sizeof *telling);
    int32_t *classes = lf_alloc(count, sizeof *classes);
    lf_interner texts = {0};
    for (size_t i = 0; i < count; i++)
        classes[i] = lf_intern(&texts, lf_span_of(cohorts[i].app));
    for (size_t o = 0; o < LF_COUNT(order); o++) {
        lf_interner finer = {0};
        for (size_t i = 0; order[o] == LF_CPU && i < count; i++)
            classes[i] = lf_intern(&texts, lf_span_of(cohorts[i].app));
        int32_t *own = lf_alloc(count, sizeof *own);
        size_t *parts = lf_zalloc(count, sizeof *parts); /* by class */
        for (size_t i = 0; i < count; i++) {
            size_t known = finer.keys.count;
            int32_t value = lf_intern(&texts, lf_span_of(cohorts[i].values[order[o]]));
            own[i] = lf_intern(&finer, LF_TUPLE(classes[i], value));
            parts[classes[i]] += (size_t)own[i] == known;
        }
        for (size_t i = 0; i < count; i++)
            telling[i] |= parts[classes[i]] > 1 ? 1U << order[o] : 0;
        free(classes);
        classes = own;
        free(parts);
        lf_interner_free(&finer);
    }
    for (size_t i = 0; i < count; i++) {
        const char *name = describe(&cohorts[i], ALL, arena);
        const char *title = describe(&cohorts[i], telling[i], arena);
        cohorts[i].name = *name ? name : "unstated";
        cohorts[i].title = *title || !telling[i] ? title : cohorts[i].name;
    }
    lf_interner_free(&texts);
    free(classes);
    free(telling);
}

static const lf_cohorts *find_cohorts(const lf_catalog *catalog, lf_conditions varied)
{
    struct lf_study *study = catalog->study;
    if (study->cohorts[varied])
        return study->cohorts[varied];
    size_t configs = catalog->configs.rows;
    lf_conditions *stated = lf_alloc(configs, sizeof *stated);
    cohort_builder state = {.catalog = catalog,
                            .stated = stated,
                            .of_config = lf_arena_alloc(study->arena, configs, sizeof(int32_t))};
    LF_RESERVE(state.cohorts, 1);
    LF_RESERVE(state.homes, 1);
    bool is_used[ALL + 1] = {0};
    for (size_t config = 0; config < configs; config++) {
        stated[config] = stated_in(values_of_configs(catalog)[config].of) & ~varied;
        is_used[stated[config]] = true;
    }
    /* Configs that state more are placed first: a set has a higher number than its subsets. */
    for (lf_conditions set = ALL + 1; set-- > 0;)
        if (is_used[set])
            place_configs(&state, set);
    lf_cohort *items = lf_arena_alloc(study->arena, state.cohorts.count, sizeof *items);
    memcpy(items, state.cohorts.items, state.cohorts.count * sizeof *items);
    name_cohorts(items, state.cohorts.count, study->arena);
    lf_cohorts *found = lf_arena_alloc(study->arena, 1, sizeof *found);
    *found = (lf_cohorts){items, state.cohorts.count, state.of_config};
    lf_buffer_free(&state.key);
    free(state.homes.items);
    free(state.cohorts.items);
    free(stated);
    return study->cohorts[varied] = found;
}

const lf_cohorts *lf_cohorts_of(const lf_catalog *catalog)
{
    return find_cohorts(catalog, 0);
}

const lf_cohorts *lf_cohorts_across(const lf_catalog *catalog, lf_conditions varied)
{
    return find_cohorts(catalog, (varied | catalog->study->across) & ALL);
}

static const char *const *derive_column(const lf_catalog *catalog, int key)
{
    lf_arena *arena = catalog->study->arena;
    const char **column = lf_arena_alloc(arena, catalog->runs.rows, sizeof *column);
    for (int32_t run = 0; (size_t)run < catalog->runs.rows; run++) {
        if (key == COHORT)
            column[run] = lf_cohort_in(lf_cohorts_of(catalog), catalog->runs.config[run])->name;
        else if (key == MACHINE)
            column[run] = lf_machine_of(catalog, run);
        else
            column[run] = lf_reduce_flags(lf_label_or_fact(catalog, "compiler_flags", run), arena);
    }
    return column;
}

const char *const *lf_study_column(const lf_catalog *catalog, const char *key)
{
    const char *const *column = lf_catalog_column(catalog, key);
    for (int i = 0; !column && i < DERIVED_KEYS; i++) {
        if (!lf_same(key, lf_derived_keys[i]))
            continue;
        if (!catalog->study->columns[i])
            catalog->study->columns[i] = derive_column(catalog, i);
        column = catalog->study->columns[i];
    }
    return column;
}
