#include "query/answer/answer.h"

#include "analyze/advice.h"
#include "base/buffer.h"
#include "render/wording.h"

#include <ctype.h>
#include <math.h>

static const lf_field shared_fields[] = {
    [LF_FIELD_APP] = {.name = "app"},
    [LF_FIELD_CONFIG] = {.name = "config"},
    [LF_FIELD_LOOP] = {.name = "loop"},
    [LF_FIELD_KIND] = {.name = "kind"},
    [LF_FIELD_FUNCTION] = {.name = "function", .style = LF_STYLE_FUNCTION, .spare = 2},
    [LF_FIELD_FILE] = {.name = "file"},
    [LF_FIELD_FIRST_LINE] = {.name = "first_line", .style = LF_STYLE_COUNT},
    [LF_FIELD_LAST_LINE] = {.name = "last_line", .style = LF_STYLE_COUNT}};

lf_answer lf_answer_start(lf_query *query, lf_result *result, lf_error *error)
{
    enum { BUILT_IN_KEYS = 5 };
    size_t most = query->catalog.labels.count + query->catalog.facts.count + BUILT_IN_KEYS;
    return (lf_answer){.query = query,
                       .catalog = &query->catalog,
                       .result = result,
                       .arena = &result->arena,
                       .error = error,
                       .keyed = lf_arena_alloc(&result->arena, most, sizeof(lf_keyed_field))};
}

static void add_keyed_field(lf_answer *answer, const char *key, const char *const *values,
                            const char *prefix)
{
    lf_result *result = answer->result;
    const char *name = key;
    /* A field of one of these names already says the same. */
    if (lf_result_find(result, key) != LF_NO_FIELD &&
        (lf_same(key, "app") || lf_same(key, "workers")))
        return;
    while (lf_result_find(result, name) != LF_NO_FIELD)
        name = lf_arena_format(answer->arena, "%s%s", prefix, name);
    answer->keyed[answer->keyed_count++] = (lf_keyed_field){key, values, (int)result->fields.count};
    LF_PUSH(result->fields, (lf_field){.name = name});
}

void lf_answer_add_keyed(lf_answer *answer, const lf_keyed *keyed, const char *prefix,
                         bool with_repeat)
{
    for (size_t i = 0; i < keyed->count; i++)
        if (with_repeat || !lf_same(keyed->keys[i], "repeat"))
            add_keyed_field(answer, keyed->keys[i], keyed->values[i], prefix);
}

int lf_key_field(const lf_answer *answer, const char *key, const char *const *column)
{
    for (size_t i = 0; i < answer->keyed_count; i++)
        if (answer->keyed[i].values == column || lf_same(answer->keyed[i].key, key))
            return answer->keyed[i].field;
    bool own = lf_same(key, "app") || lf_same(key, "workers") || lf_same(key, "config");
    return own ? lf_result_find(answer->result, key) : LF_NO_FIELD;
}

void lf_answer_add_key(lf_answer *answer, const char *key, const char *const *column)
{
    if (lf_key_field(answer, key, column) == LF_NO_FIELD)
        add_keyed_field(answer, key, column, "fact_");
}

bool lf_answer_add_fields(lf_answer *answer, size_t shared, const lf_field *fields, size_t count)
{
    const lf_configs *configs = &answer->catalog->configs;
    lf_result_add_fields(answer->result, shared_fields, shared);
    lf_result_add_fields(answer->result, fields + shared, count - shared);
    /* A config has a `repeat` only where every config is one run. */
    lf_answer_add_keyed(answer, &answer->catalog->labels, "label_",
                        configs->rows == answer->catalog->runs.rows);
    return lf_require_runs(answer);
}

void lf_put_keyed(const lf_answer *answer, lf_cell *row, int32_t run)
{
    for (size_t i = 0; i < answer->keyed_count; i++)
        row[answer->keyed[i].field].text = answer->keyed[i].values[run];
}

lf_cell *lf_add_config_row(const lf_answer *answer, int32_t config)
{
    lf_cell *row = lf_section_add_row(answer->result);
    row[LF_FIELD_APP].text = answer->catalog->configs.app[config];
    row[LF_FIELD_CONFIG].text = answer->catalog->configs.name[config];
    lf_put_keyed(answer, row, *lf_config_runs(answer->catalog, config));
    return row;
}

lf_cell *lf_add_loop_row(const lf_answer *answer, int32_t config, int32_t loop)
{
    const lf_loops *loops = &answer->catalog->loops;
    lf_cell *row = lf_add_config_row(answer, config);
    row[LF_FIELD_LOOP].text = loops->name[loop];
    row[LF_FIELD_KIND].text = lf_enum_member("loop_kind", loops->kind[loop]);
    row[LF_FIELD_FUNCTION].text = loops->function[loop];
    row[LF_FIELD_FILE].text = loops->file[loop];
    row[LF_FIELD_FIRST_LINE].number = lf_count_cell(loops->first_line[loop]);
    row[LF_FIELD_LAST_LINE].number = lf_count_cell(loops->last_line[loop]);
    return row;
}

void lf_forget_config(const lf_answer *answer, lf_cell *row)
{
    row[LF_FIELD_CONFIG].text = "";
    for (size_t i = 0; i < answer->keyed_count; i++)
        row[answer->keyed[i].field].text = "";
}

double lf_count_cell(int32_t count)
{
    return count < 0 ? NAN : (double)count;
}

const char *lf_runs_cell(const lf_answer *answer, size_t with_loop, size_t all)
{
    if (all < 2 || !answer->result->view.for_people)
        return "";
    return lf_arena_format(answer->arena, "%zu/%zu", with_loop, all);
}

const char *lf_clock_title(lf_clock clock)
{
    return clock == LF_CLOCK_TOTAL ? "Total Time" : "Profiled Time";
}

const char *lf_title(const lf_answer *answer, const char *app, const char *name)
{
    return !*name || lf_same(app, name) ? app
                                        : lf_arena_format(answer->arena, "%s (%s)", app, name);
}

const char *lf_config_title(const lf_answer *answer, int32_t config)
{
    const lf_catalog *catalog = answer->catalog;
    bool alone = true;
    for (size_t other = 0; alone && other < catalog->configs.rows; other++)
        alone = other == (size_t)config ||
                catalog->config_application[other] != catalog->config_application[config];
    return lf_title(answer, catalog->configs.app[config],
                    alone ? "" : catalog->configs.name[config]);
}

const char *lf_base_title(const lf_answer *answer, const lf_group *group)
{
    int32_t base = group->configs[group->base];
    lf_keys keys;
    lf_error ignored;
    if (!*group->key || lf_same(group->key, "workers") ||
        !lf_query_keys(answer->query, group->key, &keys, &ignored))
        return answer->catalog->configs.name[base];
    const char *text = "";
    for (size_t i = 0; i < keys.count; i++)
        text = lf_arena_format(answer->arena, "%s%s%s=%s", text, i ? "," : "", keys.keys[i],
                               lf_query_value(answer->query, keys.columns[i], base));
    return text;
}

const char *lf_whole_run(const lf_answer *answer, int32_t config)
{
    lf_clock clock = lf_choose_clock(answer->catalog, &config, 1);
    lf_summary whole = lf_profile_of(answer->catalog, config).whole[clock];
    if (!whole.n)
        return "whole-run time unknown";
    if (whole.n < 2)
        return lf_arena_format(answer->arena, "%s %.2f s", lf_clock_title(clock), whole.median);
    return lf_arena_format(answer->arena, "%s %.2f s (median of %d runs, spread %.2f%%)",
                           lf_clock_title(clock), whole.median, whole.n,
                           lf_spread_pct(whole.mean, whole.stddev));
}

static void add_condition(lf_buffer *hint, const char *key, const char *value)
{
    lf_buffer word = {0};
    lf_buffer_format(&word, "%s=%s", key, value);
    const char *text = lf_buffer_text(&word);
    bool plain = true;
    for (const char *c = text; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=.,/:@%", *c));
    lf_buffer_format(hint, "%s--where %s", hint->size ? " " : "", plain ? "" : "'");
    for (; *text; text++)
        lf_buffer_add(hint, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    lf_buffer_add_text(hint, plain ? "" : "'");
    lf_buffer_free(&word);
}

static bool varies_in_app(const lf_answer *answer, const lf_app *app, const char *const *column)
{
    for (size_t i = 1; i < app->config_count; i++)
        if (!lf_same(lf_query_value(answer->query, column, app->configs[i]),
                     lf_query_value(answer->query, column, app->configs[0])))
            return true;
    return false;
}

static bool is_along(const char *label, const char *key)
{
    return key &&
           (lf_same(label, key) || (lf_same(key, "workers") &&
                                    (lf_same(label, "processes") || lf_same(label, "threads"))));
}

const char *lf_where_hint(const lf_answer *answer, int32_t config, const char *along)
{
    const lf_catalog *stored = &answer->query->stored;
    const lf_keyed *labels = &stored->labels;
    const lf_app *app = lf_query_app(answer->query, answer->catalog->configs.app[config]);
    int32_t run = *lf_config_runs(answer->catalog, config);
    lf_buffer hint = {0};
    if (answer->query->apps.count > 1)
        add_condition(&hint, "app", app->name);
    size_t before = hint.size;
    for (size_t i = 0; i < labels->count; i++)
        if ((answer->query->regrouped || !lf_same(labels->keys[i], "repeat")) &&
            !is_along(labels->keys[i], along) && varies_in_app(answer, app, labels->values[i]))
            add_condition(&hint, labels->keys[i], labels->values[i][run]);
    if (hint.size == before && !along && app->config_count > 1)
        add_condition(&hint, "config", stored->configs.name[stored->runs.config[run]]);
    else if (hint.size == before &&
             stored->exports.kind[stored->runs.export[run]] == LF_SCALABILITY)
        add_condition(&hint, "export", stored->exports.path[stored->runs.export[run]]);
    const char *text = lf_arena_text(answer->arena, lf_buffer_text(&hint));
    lf_buffer_free(&hint);
    return text;
}

const char *lf_varying_labels(const lf_answer *answer)
{
    const lf_keyed *labels = &answer->catalog->labels;
    const char **keys = lf_arena_alloc(answer->arena, labels->count, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < labels->count; i++) {
        bool varies = false;
        for (size_t a = 0; !varies && a < answer->query->apps.count; a++)
            varies = varies_in_app(answer, &answer->query->apps.items[a], labels->values[i]);
        if (varies)
            keys[count++] = labels->keys[i];
    }
    return lf_list(answer->arena, keys, count, 20);
}

void lf_adopt_groups(const lf_answer *answer, lf_groups *groups)
{
    for (size_t i = 0; i < groups->warnings.count; i++)
        lf_result_warn(answer->result, "%s", groups->warnings.items[i]);
    for (size_t i = 0; i < groups->list.count; i++) {
        lf_group *group = &groups->list.items[i];
        group->name = lf_arena_text(answer->arena, group->name);
        group->key = lf_arena_text(answer->arena, group->key);
    }
}

bool lf_require_runs(const lf_answer *answer)
{
    return answer->query->apps.count ||
           LF_FAIL(answer->error, "%s holds no runs; 'loopfold info --rejected' says why",
                   answer->query->path);
}
