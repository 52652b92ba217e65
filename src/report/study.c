#include "report/study.h"

#include "model/settings.h"
#include "query/answer/answer.h"
#include "query/answer/hints.h"
#include "study/builds.h"
#include "study/copies.h"
#include "study/factors.h"

enum {
    CONFIG,
    NAME,
    NAME_IN_COHORT,
    WORD,
    COHORT,
    MACHINE,
    WORK,
    WORKERS,
    PROCESSES,
    THREADS,
    COMPILER,
    FLAGS,
    FIRST_KEY
};

static const lf_field config_fields[FIRST_KEY] = {
    [CONFIG] = {.name = "whole_name"},
    [NAME] = {.name = "name"},
    [NAME_IN_COHORT] = {.name = "name_in_cohort"},
    [WORD] = {.name = "shell_word"},
    [COHORT] = {.name = "cohort", .style = LF_STYLE_COUNT},
    [MACHINE] = {.name = "machine"},
    [WORK] = {.name = "work"},
    [WORKERS] = {.name = "workers", .style = LF_STYLE_COUNT},
    [PROCESSES] = {.name = "processes", .style = LF_STYLE_COUNT},
    [THREADS] = {.name = "threads", .style = LF_STYLE_COUNT},
    [COMPILER] = {.name = "compiler"},
    [FLAGS] = {.name = "flags"}};

/* The labels say what was asked for, so the layout is given only if it makes the workers seen. */
static void put_layout(const lf_catalog *catalog, int32_t config, lf_cell *row)
{
    const int32_t workers = catalog->configs.workers[config];
    const int32_t processes = lf_config_count_label(catalog, config, "processes");
    int32_t threads = lf_config_count_label(catalog, config, "threads");
    row[WORKERS].number = lf_count_cell(workers);
    if (processes < 1 || workers < 1)
        return;
    threads = threads < 0 ? workers / processes : threads;
    if ((int64_t)processes * threads == workers) {
        row[PROCESSES].number = processes;
        row[THREADS].number = threads;
    }
}

static void add_config(const lf_query *query, const lf_keys *keys, int32_t config,
                       lf_result *result)
{
    const lf_catalog *catalog = &query->catalog;
    lf_arena *arena = &result->arena;
    const lf_build build = lf_build_of_config(catalog, config, arena);
    lf_cell *row = lf_section_add_row(result);
    row[CONFIG].text = catalog->configs.name[config];
    row[NAME].text = lf_short_names_of(query, LF_IN_APP)[config];
    row[NAME_IN_COHORT].text = lf_short_names_of(query, LF_IN_COHORT)[config];
    /* If --by has split the configs, no other command knows their names. */
    if (catalog->configs.rows == query->stored->configs.rows)
        row[WORD].text = lf_shell_word(arena, row[CONFIG].text);
    row[COHORT].number = lf_cohorts_across(catalog, 0)->of_config[config];
    row[MACHINE].text = lf_short_machine(lf_condition_of(catalog, config, LF_CPU), arena);
    row[WORK].text = lf_describe_work(lf_cohort_in(lf_cohorts_of(catalog), config), arena);
    put_layout(catalog, config, row);
    row[COMPILER].text = build.compiler;
    row[FLAGS].text = build.flags;
    for (size_t k = 0; k < keys->count; k++)
        row[FIRST_KEY + k].text = lf_config_value(catalog, keys->columns[k], config);
}

static void drop_shared_flags(lf_result *result)
{
    const char **flags = lf_arena_alloc(&result->arena, result->rows, sizeof *flags);
    for (size_t i = 0; i < result->rows; i++)
        flags[i] = lf_result_row(result, i)[FLAGS].text;
    lf_drop_shared_words(flags, result->rows, "(none)", &result->arena);
    for (size_t i = 0; i < result->rows; i++)
        lf_result_row(result, i)[FLAGS].text = flags[i];
}

static void add_key(lf_keys *keys, const char *prefix, const lf_keyed *keyed, size_t k,
                    lf_result *result)
{
    lf_add_key(keys, keyed->keys[k], keyed->values[k]);
    lf_result_add_fields(result,
                         &(lf_field){.name = LF_JOIN(&result->arena, prefix, keyed->keys[k])}, 1);
}

/* Adds a field for each label, and for each setting of the environment. */
static lf_keys add_keys(const lf_query *query, lf_result *result)
{
    const lf_catalog *catalog = &query->catalog;
    const lf_keyed *labels = &catalog->labels, *facts = &catalog->facts;
    const bool has_repeats = catalog->configs.rows < catalog->runs.rows;
    lf_keys keys = lf_no_keys(labels->count + facts->count, &result->arena);
    for (size_t k = 0; k < labels->count; k++)
        if (!lf_same(labels->keys[k], "app") &&
            !(has_repeats && lf_same(labels->keys[k], "repeat")))
            add_key(&keys, "label:", labels, k, result);
    for (size_t k = 0; k < facts->count; k++)
        if (!lf_keyed_column(labels, facts->keys[k]) &&
            lf_setting_named(lf_span_of(facts->keys[k])))
            add_key(&keys, "setting:", facts, k, result);
    return keys;
}

void lf_list_configs(const lf_query *query, const lf_interner *named, lf_result *result)
{
    const lf_catalog *catalog = &query->catalog;
    lf_result_add_fields(result, config_fields, FIRST_KEY);
    const lf_keys keys = add_keys(query, result);
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", "");
    const int32_t app = catalog->config_application[*query->apps->configs];
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        if (catalog->config_application[config] == app &&
            (query->config_chosen[config] ||
             lf_intern_find(named, lf_span_of(catalog->configs.name[config])) >= 0))
            add_config(query, &keys, config, result);
    drop_shared_flags(result);
}

enum { NUMBER, TITLE, RUNS, FACTOR, LEVEL, COHORT_FIELDS };

static void add_level(lf_result *result, const lf_cell *cohort, const char *factor,
                      const char *level)
{
    lf_cell *row = lf_section_add_row(result);
    memcpy(row, cohort, FACTOR * sizeof *row);
    row[FACTOR].text = factor;
    row[LEVEL].text = level;
}

void lf_list_cohorts(const lf_query *query, lf_result *result)
{
    static const lf_field fields[COHORT_FIELDS] = {
        [NUMBER] = {.name = "cohort", .style = LF_STYLE_COUNT},
        [TITLE] = {.name = "title"},
        [RUNS] = {.name = "runs", .style = LF_STYLE_COUNT},
        [FACTOR] = {.name = "factor"},
        [LEVEL] = {.name = "level"}};
    const lf_catalog *catalog = &query->catalog;
    const lf_cohorts *cohorts = lf_cohorts_across(catalog, 0);
    const lf_classes all = lf_list_classes(catalog, &(lf_keys){0}, cohorts, query->apps->configs,
                                           query->apps->config_count, &result->arena);
    lf_result_add_fields(result, fields, COHORT_FIELDS);
    for (lf_class *it = all.items; it < all.items + all.count; it++) {
        it->count = lf_keep_one_copy(catalog, it->configs, it->count, NULL);
        lf_cell cohort[FACTOR] = {[NUMBER].number = cohorts->of_config[*it->configs],
                                  [TITLE].text = lf_cohort_in(cohorts, *it->configs)->title,
                                  [RUNS].number = 0};
        for (size_t i = 0; i < it->count; i++)
            cohort[RUNS].number += catalog->configs.run_count[it->configs[i]];
        const lf_factors factors = lf_find_factors(catalog, it->configs, it->count, &result->arena);
        lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", "");
        for (const lf_factor *factor = factors.items; factor < factors.items + factors.count;
             factor++)
            for (size_t i = 0; i < factor->count; i++)
                add_level(result, cohort, factor->key, factor->levels[i]);
        if (!factors.count)
            add_level(result, cohort, "", "");
    }
}
