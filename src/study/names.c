#include "study/names.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/words.h"
#include "study/classes.h"
#include "study/tokens.h"
#include "study/vocabulary.h"

/* A name is folders between slashes, or labels between commas. */
#define BETWEEN_PARTS "/,"
#define BETWEEN_WORDS "_-."

/* The configs of one app, or of one cohort. */
typedef struct {
    int32_t *configs;
    size_t count;
    lf_arena *arena;
} siblings;

static const char **new_names(const siblings *app)
{
    return lf_arena_alloc(app->arena, app->count, sizeof(const char *));
}

static bool all_differ(const siblings *app, const char *const *names)
{
    lf_interner seen = {0};
    for (size_t i = 0; i < app->count; i++)
        if (*names[i])
            lf_intern_text(&seen, names[i]);
    bool differ = seen.keys.count == app->count;
    lf_interner_free(&seen);
    return differ;
}

/* Removes each timestamp, together with the separator before it, or else the one after it. */
static const char *without_timestamps(const char *name, lf_arena *arena)
{
    enum { FEWEST_DIGITS = 8 }; /* of a timestamp; finding the tokens is slow */
    size_t digits = 0;
    for (const char *at = name; *at; at++)
        digits += lf_is_digit(*at);
    if (digits < FEWEST_DIGITS)
        return name;
    lf_tokens tokens = lf_tokenize(name, arena);
    const char *kept = name;
    for (size_t i = tokens.count; i-- > 0;) {
        if (tokens.items[i].kind != LF_TOKEN_MOMENT)
            continue;
        size_t start = (size_t)(tokens.items[i].text.data - name);
        size_t end = start + tokens.items[i].text.size;
        if (start && strchr(BETWEEN_WORDS, kept[start - 1]))
            start--;
        else if (kept[end] && strchr(BETWEEN_WORDS, kept[end]))
            end++;
        kept = lf_arena_format(arena, "%.*s%s", (int)start, kept, kept + end);
    }
    return kept;
}

static lf_span take_part(const char **rest)
{
    *rest += strspn(*rest, BETWEEN_PARTS);
    lf_span part = {*rest, strcspn(*rest, BETWEEN_PARTS)};
    *rest += part.size;
    return part;
}

typedef struct {
    size_t names, last; /* how many names have the part; the last of them, + 1 */
} use;

/* Removes the folders and labels that all the names share. A name that is a single folder is left
 * alone, and is ignored in deciding what is shared. */
static const char **without_shared_parts(const siblings *app, const char *const *names)
{
    lf_interner parts = {0};
    LF_VECTOR(use) uses = {0};
    size_t long_names = 0;
    LF_RESERVE(uses, app->count);
    for (size_t i = 0; i < app->count; i++) {
        if (!strpbrk(names[i], BETWEEN_PARTS "="))
            continue;
        long_names++;
        for (const char *rest = names[i]; *rest;) {
            size_t number = (size_t)lf_intern(&parts, take_part(&rest));
            while (uses.count <= number)
                LF_PUSH(uses, (use){0});
            uses.items[number].names += uses.items[number].last != i + 1;
            uses.items[number].last = i + 1;
        }
    }
    const char **shorter = new_names(app);
    lf_buffer kept = {0};
    for (size_t i = 0; i < app->count; i++) {
        kept.size = 0;
        for (const char *rest = names[i]; long_names > 1 && *rest;) {
            lf_span part = take_part(&rest);
            size_t number = (size_t)lf_intern_find(&parts, part), mark = kept.size > 0;
            if (part.size && part.data[part.size - 1] != '=' && number < uses.count &&
                uses.items[number].names < long_names)
                lf_buffer_add(&kept, part.data - mark, part.size + mark);
        }
        /* A bare number would be taken for a figure. */
        const char *text = lf_buffer_text(&kept);
        shorter[i] = text[strspn(text, "0123456789")] ? lf_arena_text(app->arena, text) : names[i];
    }
    lf_buffer_free(&kept);
    free(uses.items);
    lf_interner_free(&parts);
    return shorter;
}

/* Removes a long prefix that all the names share. A short one, as in run_1 and run_2, stays. */
static void drop_long_prefix(const siblings *app, const char **names)
{
    enum { LONG = 12 };
    size_t shared = strcspn(names[0], BETWEEN_PARTS "=");
    if (names[0][shared] == '=')
        return;
    for (size_t i = 0; i < app->count; i++) {
        size_t size = 0;
        while (size < shared && names[i][size] == names[0][size] && names[i][size + 1])
            size++;
        shared = size;
    }
    while (shared && !strchr("_-", names[0][shared - 1]))
        shared--;
    lf_tokens tokens = lf_tokenize(names[0], app->arena);
    for (size_t i = 0; i < tokens.count; i++) {
        size_t start = (size_t)(tokens.items[i].text.data - names[0]);
        if (start < shared && start + tokens.items[i].text.size > shared)
            shared = start;
    }
    for (size_t i = 0; shared >= LONG && i < app->count; i++)
        names[i] += shared;
}

/* A config's name without timestamps. If it is the name of a dated export, little may be left, so
 * the folders above are put in front. */
static const char *undated_name(const lf_catalog *catalog, int32_t config, lf_arena *arena)
{
    const char *name = catalog->configs.name[config], *undated = without_timestamps(name, arena);
    const char *path =
        catalog->exports.path[catalog->runs.export[*lf_config_runs(catalog, config)]];
    lf_span own = lf_export_name(path);
    if (undated == name || !lf_span_is(own, name))
        return undated;
    return lf_arena_format(arena, "%.*s%s", (int)(own.data - path), path, undated);
}

/* Returns the labels in a config's name, skipping the folders that may precede them to make it
 * unique. */
static const char *labels_in(const char *name)
{
    const char *start = strchr(name, '=');
    while (start && start > name && start[-1] != '/')
        start--;
    return start ? start : name;
}

/* Appends the cohort's title to each name that is not unique. Returns whether all differ then. */
static bool add_cohorts(const lf_catalog *catalog, const siblings *app, const char **names)
{
    lf_interner seen = {0};
    size_t *uses = lf_zalloc(app->count, sizeof *uses);
    for (size_t i = 0; i < app->count; i++)
        uses[lf_intern(&seen, lf_span_of(names[i]))]++;
    for (size_t i = 0; i < app->count; i++) {
        const char *title = lf_cohort_in(lf_cohorts_of(catalog), app->configs[i])->title;
        if (*title && *names[i] && uses[lf_intern(&seen, lf_span_of(names[i]))] > 1)
            names[i] = LF_JOIN(app->arena, names[i], " (", title, ")");
    }
    free(uses);
    lf_interner_free(&seen);
    return all_differ(app, names);
}

/* Returns short names that keep their keys, as in "compiler=gcc,flags=O3". */
static const char **keyed_names(const lf_catalog *catalog, const siblings *app)
{
    const char **whole = new_names(app), **undated = new_names(app);
    for (size_t i = 0; i < app->count; i++) {
        whole[i] = catalog->configs.name[app->configs[i]];
        undated[i] = undated_name(catalog, app->configs[i], app->arena);
    }
    const char **names = without_shared_parts(app, undated);
    if (!all_differ(app, names))
        names = without_shared_parts(app, whole);
    if (!all_differ(app, names))
        names = whole;
    drop_long_prefix(app, names);
    return names;
}

static bool has_letter(lf_span text)
{
    return lf_take_letters(&text).size;
}

/* The label that starts `name` as KEY=VALUE, up to a comma, a slash or its end; or -1. A name has
 * its labels in order, so the search begins at `likely`, the one after the last. */
static int leading_label(const lf_catalog *catalog, int32_t config, const char *name, size_t likely)
{
    for (size_t i = 0; i < catalog->labels.count; i++) {
        const size_t k = (likely + i) % catalog->labels.count;
        const char *key = catalog->labels.keys[k],
                   *value = lf_config_value(catalog, catalog->labels.values[k], config);
        size_t size = strlen(key);
        if (lf_starts_with(name, key) && name[size] == '=' &&
            lf_starts_with(name + size + 1, value) &&
            strchr(BETWEEN_PARTS, name[size + 1 + strlen(value)]))
            return (int)k;
    }
    return -1;
}

/* Rewrites a name with the values that are words first, less their keys; then numbers, with their
 * keys; then what is no label. `default`, and a count of 1 in a full layout, show only if no other
 * label does. */
static const char *without_keys(const lf_catalog *catalog, int32_t config, const char *name,
                                lf_arena *arena)
{
    lf_buffer words = {0}, numbers = {0}, plain = {0};
    bool has_both = strstr(name, "processes=") && strstr(name, "threads=");
    bool is_serial = has_both && catalog->configs.workers[config] == 1;
    for (int k = -1; (k = leading_label(catalog, config, name, (size_t)k + 1)) >= 0;
         name += *name && strchr(BETWEEN_PARTS, *name)) {
        const char *key = catalog->labels.keys[k],
                   *value = lf_config_value(catalog, catalog->labels.values[k], config);
        bool is_word = has_letter(lf_span_of(value));
        lf_buffer *list = is_word ? &words : &numbers;
        if (lf_same(value, "default") || (has_both && lf_is_layout_key(key) && lf_same(value, "1")))
            list = &plain;
        lf_buffer_add_text(list,
                           LF_JOIN(arena, " ", is_word ? "" : key, is_word ? "" : "=", value));
        name += strlen(key) + 1 + strlen(value);
    }
    lf_buffer_add_text(&numbers, is_serial ? " workers=1" : "");
    const char *spaced =
        LF_JOIN(arena, lf_buffer_text(&words), lf_buffer_text(&numbers),
                words.size || numbers.size ? "" : lf_buffer_text(&plain), *name ? " " : "", name);
    lf_buffer_free(&words);
    lf_buffer_free(&numbers);
    lf_buffer_free(&plain);
    return spaced + 1;
}

static const char **values_of(const lf_catalog *catalog, const siblings *app,
                              const char *const *keyed)
{
    const char **brief = new_names(app);
    for (size_t i = 0; i < app->count; i++)
        brief[i] = strchr(keyed[i], '=')
                       ? without_keys(catalog, app->configs[i], keyed[i], app->arena)
                       : keyed[i];
    return brief;
}

typedef struct {
    const char **keyed, **brief; /* by config */
} name_lists;

static void shorten(const lf_catalog *catalog, const siblings *app, const name_lists *lists)
{
    const char **keyed = keyed_names(catalog, app), **brief = new_names(app);
    bool has_labels = true;
    for (size_t i = 0; i < app->count; i++) {
        brief[i] = labels_in(catalog->configs.name[app->configs[i]]);
        has_labels &= leading_label(catalog, app->configs[i], brief[i], 0) >= 0;
    }
    brief = has_labels ? values_of(catalog, app, without_shared_parts(app, brief)) : NULL;
    if (!brief || !add_cohorts(catalog, app, brief))
        brief = values_of(catalog, app, keyed);
    if (!all_differ(app, brief))
        brief = keyed;
    for (size_t i = 0; i < app->count; i++) {
        lists->keyed[app->configs[i]] = keyed[i];
        lists->brief[app->configs[i]] = brief[i];
    }
}

/* Lists the configs of each app that has a chosen config, or of each cohort of those apps. Excluded
 * configs are left out. */
static lf_classes list_neighbours(const lf_catalog *catalog, const bool *chosen,
                                  lf_name_scope scope, lf_arena *arena)
{
    const lf_configs *configs = &catalog->configs;
    lf_interner apps = {0};
    for (size_t config = 0; config < configs->rows; config++)
        if (!chosen || chosen[config])
            (void)lf_intern_text(&apps, configs->app[config]);
    int32_t *listed = lf_alloc(configs->rows, sizeof *listed);
    size_t count = 0;
    for (int32_t config = 0; (size_t)config < configs->rows; config++)
        if (!lf_is_excluded(catalog, config) &&
            lf_intern_find(&apps, lf_span_of(configs->app[config])) >= 0)
            listed[count++] = config;
    const lf_classes classes = lf_list_classes(
        catalog, &(lf_keys){0}, scope == LF_IN_COHORT ? lf_cohorts_across(catalog, 0) : NULL,
        listed, count, arena);
    free(listed);
    lf_interner_free(&apps);
    return classes;
}

static name_lists shorten_all(const lf_catalog *catalog, const bool *chosen, lf_name_scope scope,
                              lf_arena *arena)
{
    size_t rows = catalog->configs.rows;
    const name_lists lists = {lf_arena_alloc(arena, rows, sizeof(const char *)),
                              lf_arena_alloc(arena, rows, sizeof(const char *))};
    for (size_t config = 0; config < rows; config++)
        lists.keyed[config] = lists.brief[config] = catalog->configs.name[config];
    for (lf_name_scope each = LF_IN_APP; each <= scope; each++) {
        const lf_classes all = list_neighbours(catalog, chosen, each, arena);
        for (const lf_class *it = all.items; it < all.items + all.count; it++)
            if (it->count > 1)
                shorten(catalog, &(siblings){it->configs, it->count, arena}, &lists);
    }
    return lists;
}

const char *const *lf_short_config_names(const lf_catalog *catalog, const bool *chosen,
                                         lf_name_scope scope, lf_arena *arena)
{
    return shorten_all(catalog, chosen, scope, arena).brief;
}

typedef enum { NO_FIT, BY_LAST_WORDS, BY_LAST_FOLDERS, BY_SHORT_NAME, BY_NAME } fit;

static fit fit_of(const char *name, const char *whole, const char *brief)
{
    if (lf_same(name, whole) || lf_same(name, brief))
        return lf_same(name, whole) ? BY_NAME : BY_SHORT_NAME;
    if (!lf_is_end_of(whole, name))
        return NO_FIT;
    size_t start =
        strlen(whole) - strlen(name) - (lf_ends_with(whole, "/") && !lf_ends_with(name, "/"));
    return !start || whole[start - 1] == '/' ? BY_LAST_FOLDERS : BY_LAST_WORDS;
}

static const bool *find_called(const lf_catalog *catalog, const bool *chosen, const char *name,
                               lf_arena *arena)
{
    const lf_classes apps = list_neighbours(catalog, chosen, LF_IN_APP, arena);
    const name_lists names = shorten_all(catalog, chosen, LF_IN_APP, arena);
    const char *const *in_cohort = NULL;
    bool *called = lf_arena_alloc(arena, catalog->configs.rows, sizeof *called);
    for (const lf_class *app = apps.items; app < apps.items + apps.count; app++) {
        fit best = NO_FIT;
        int32_t only = -1;
        for (size_t i = 0; i < app->count; i++) {
            int32_t config = app->configs[i];
            fit own = fit_of(name, catalog->configs.name[config],
                             lf_same(name, names.keyed[config]) ? name : names.brief[config]);
            if (own >= best)
                only = own > best ? config : -1;
            best = LF_MAX(best, own);
        }
        if (only >= 0) {
            called[only] = true;
            continue;
        }
        in_cohort =
            in_cohort ? in_cohort : lf_short_config_names(catalog, chosen, LF_IN_COHORT, arena);
        for (size_t i = 0; i < app->count; i++)
            called[app->configs[i]] = lf_same(name, in_cohort[app->configs[i]]);
    }
    return called;
}

const bool *lf_configs_called(const lf_catalog *catalog, const bool *chosen, const char *name,
                              lf_arena *arena)
{
    const bool *called = find_called(catalog, chosen, name, arena);
    if (!chosen || memchr(called, true, catalog->configs.rows))
        return called;
    return find_called(catalog, NULL, name, arena);
}
