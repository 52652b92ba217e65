#include "query/answer/hints.h"

#include "base/intern.h"

#include <ctype.h>

const char *lf_shell_word(lf_arena *arena, const char *text)
{
    bool plain = *text;
    for (const char *c = text; *c; c++)
        plain = plain && (isalnum((unsigned char)*c) || strchr("_-+=.,/:@%", *c));
    if (plain)
        return text;
    lf_buffer word = {0};
    for (; *text; text++)
        lf_buffer_add(&word, *text == '\'' ? "'\\''" : text, *text == '\'' ? 4 : 1);
    const char *quoted = lf_arena_format(arena, "'%s'", lf_buffer_text(&word));
    lf_buffer_free(&word);
    return quoted;
}

static void add_condition(lf_buffer *hint, const char *key, const char *value)
{
    lf_arena arena = {0};
    lf_buffer_format(hint, "%s--where %s", hint->size ? " " : "",
                     lf_shell_word(&arena, lf_arena_format(&arena, "%s=%s", key, value)));
    lf_arena_free(&arena);
}

static bool varies_in_app(const lf_answer *answer, const lf_app *app, const char *const *column)
{
    for (size_t i = 1; i < app->config_count; i++)
        if (!lf_same(lf_config_value(answer->catalog, column, app->configs[i]),
                     lf_config_value(answer->catalog, column, app->configs[0])))
            return true;
    return false;
}

static bool is_along(const char *label, const char *key)
{
    return key &&
           (lf_same(label, key) || (lf_same(key, "workers") &&
                                    (lf_same(label, "processes") || lf_same(label, "threads"))));
}

/* Whether conditions on the labels marked in `used` are enough: they choose no other config of the
 * app than those on the labels in `wanted` would. If that is NULL, they must choose `config`
 * alone. */
static bool suffice(const lf_answer *answer, const lf_app *app, int32_t config, const bool *used,
                    const bool *wanted)
{
    const lf_keyed *labels = &answer->catalog->labels;
    for (size_t i = 0; i < app->config_count; i++) {
        bool is_chosen = true, is_wanted = wanted != NULL;
        for (size_t k = 0; is_chosen && k < labels->count; k++) {
            bool agrees =
                lf_same(lf_config_value(answer->catalog, labels->values[k], config),
                        lf_config_value(answer->catalog, labels->values[k], app->configs[i]));
            is_chosen = agrees || !used[k];
            is_wanted = is_wanted && (agrees || !wanted[k]);
        }
        if (is_chosen && !is_wanted && app->configs[i] != config)
            return false;
    }
    return true;
}

/* Marks the labels that a hint needs to choose the config, or with `along` all the configs along
 * that key. NULL if labels cannot tell the config from another. */
static const bool *needed_labels(const lf_answer *answer, const lf_app *app, int32_t config,
                                 const char *along)
{
    const lf_keyed *labels = &answer->catalog->labels;
    bool *all = lf_arena_alloc(answer->arena, 2 * labels->count, sizeof *all),
         *used = all + labels->count;
    for (size_t k = 0; k < labels->count; k++)
        used[k] = all[k] = (answer->query->regrouped || !lf_same(labels->keys[k], "repeat")) &&
                           !is_along(labels->keys[k], along);
    if (!along && !answer->query->regrouped && !suffice(answer, app, config, used, NULL))
        return NULL;
    /* Drop each label that is not needed. A condition with an empty value reads badly, so try those
     * first. */
    for (int is_set = 0; is_set <= 1; is_set++)
        for (size_t k = labels->count; k-- > 0;)
            if (used[k] &&
                is_set == (*lf_config_value(answer->catalog, labels->values[k], config) != '\0')) {
                used[k] = false;
                used[k] = !suffice(answer, app, config, used, all);
            }
    return used;
}

const char *lf_where_hint(const lf_answer *answer, int32_t config, const char *along)
{
    const lf_catalog *stored = answer->query->stored;
    const lf_keyed *labels = &stored->labels;
    const lf_app *app = lf_find_app(answer->query, answer->catalog->configs.app[config]);
    int32_t run = *lf_config_runs(answer->catalog, config);
    lf_buffer hint = {0};
    if (answer->query->app_count > 1)
        add_condition(&hint, "app", app->name);
    size_t before = hint.size;
    const bool *needed = needed_labels(answer, app, config, along);
    for (size_t i = 0; needed && i < labels->count; i++)
        if (needed[i])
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

static const char *leave_out_by(const lf_answer *answer, const char *key, const int32_t *configs,
                                size_t count, const bool *kept)
{
    enum { MOST_VALUES = 3 };
    const lf_catalog *catalog = answer->catalog;
    lf_error unknown;
    const char *const *column = lf_key_column(answer->query->stored, key, answer->arena, &unknown);
    lf_interner values = {0};
    for (size_t i = 0; column && i < count; i++)
        for (int32_t r = 0; r < catalog->configs.run_count[configs[i]]; r++)
            lf_intern_text(&values, column[lf_config_runs(catalog, configs[i])[r]]);
    bool serves = column && values.keys.count <= MOST_VALUES;
    for (size_t run = 0; serves && run < catalog->runs.rows; run++)
        serves = !kept[catalog->runs.config[run]] ||
                 lf_intern_find(&values, lf_span_of(column[run])) < 0;
    const char *condition = LF_JOIN(answer->arena, key, "!=");
    for (size_t i = 0; serves && i < values.keys.count; i++) {
        const char *value = values.keys.items[i].data;
        serves = values.keys.count == 1 || (*value && !strchr(value, ','));
        condition = LF_JOIN(answer->arena, condition, i ? "," : "", value);
    }
    lf_interner_free(&values);
    return serves ? LF_JOIN(answer->arena, "--where ", lf_shell_word(answer->arena, condition))
                  : NULL;
}

const char *lf_hint_to_leave_out(const lf_answer *answer, const int32_t *configs, size_t count,
                                 const bool *kept)
{
    static const char *const last_resorts[] = {"workers", "cpu", "config", "export"};
    const lf_keyed *labels = &answer->catalog->labels;
    const char *hint = leave_out_by(answer, "app", configs, count, kept);
    for (size_t k = 0; !hint && k < labels->count; k++)
        hint = leave_out_by(answer, labels->keys[k], configs, count, kept);
    for (size_t k = 0; !hint && k < LF_COUNT(last_resorts); k++)
        hint = leave_out_by(answer, last_resorts[k], configs, count, kept);
    return hint;
}

const char *lf_varying_labels(const lf_answer *answer)
{
    const lf_keyed *labels = &answer->catalog->labels;
    const char **keys = lf_arena_alloc(answer->arena, labels->count, sizeof *keys);
    size_t count = 0;
    for (size_t i = 0; i < labels->count; i++) {
        bool varies = false;
        for (size_t a = 0; !varies && a < answer->query->app_count; a++)
            varies = varies_in_app(answer, &answer->query->apps[a], labels->values[i]);
        if (varies)
            keys[count++] = labels->keys[i];
    }
    return lf_list(answer->arena, keys, count, 20);
}
