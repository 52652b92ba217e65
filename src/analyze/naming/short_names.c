#include "analyze/naming/short_names.h"

#include "analyze/naming/tokens.h"
#include "base/buffer.h"
#include "base/intern.h"
#include "base/words.h"

/* A name is folders between slashes, or labels between commas. */
#define BETWEEN_PARTS "/,"
#define BETWEEN_WORDS "_-."

/* The configs of one app. */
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

/* Each goes with the separator before it, or else after it. */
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
    size_t names, last; /* how many have the part; the last of them, + 1 */
} use;

/* A name that is one part is left alone, and does not keep the others from losing their folders. */
static const char **without_shared_parts(const siblings *app, const char *const *names)
{
    lf_interner parts = {0};
    LF_VECTOR(use) uses = {0};
    size_t long_names = 0;
    LF_RESERVE(uses, app->count);
    for (size_t i = 0; i < app->count; i++) {
        if (!strpbrk(names[i], BETWEEN_PARTS))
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

/* A short one, as in run_1 and run_2, is worth its room. */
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

/* A config that is named after a dated folder is known rather by the folders above. */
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

static void shorten(const lf_catalog *catalog, const siblings *app, const char **by_config)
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
    for (size_t i = 0; i < app->count; i++)
        by_config[app->configs[i]] = names[i];
}

typedef LF_VECTOR(siblings) app_list;

/* The apps that have a chosen config, each with all of its own that count. The caller frees the
 * items. */
static app_list list_apps(const lf_configs *configs, const bool *chosen, lf_arena *arena)
{
    lf_interner names = {0};
    app_list apps = {0};
    LF_RESERVE(apps, 1);
    for (size_t config = 0; config < configs->rows; config++)
        if ((!chosen || chosen[config]) &&
            (size_t)lf_intern(&names, lf_span_of(configs->app[config])) == apps.count)
            LF_PUSH(apps, (siblings){.arena = arena});
    int32_t *app_of = lf_alloc(configs->rows, sizeof *app_of);
    for (size_t config = 0; config < configs->rows; config++) {
        app_of[config] = configs->excluded[config] > 0
                             ? -1
                             : lf_intern_find(&names, lf_span_of(configs->app[config]));
        if (app_of[config] >= 0)
            apps.items[app_of[config]].count++;
    }
    for (size_t i = 0; i < apps.count; i++) {
        apps.items[i].configs = lf_arena_alloc(arena, apps.items[i].count, sizeof(int32_t));
        apps.items[i].count = 0;
    }
    for (size_t config = 0; config < configs->rows; config++)
        if (app_of[config] >= 0) {
            siblings *app = &apps.items[app_of[config]];
            app->configs[app->count++] = (int32_t)config;
        }
    free(app_of);
    lf_interner_free(&names);
    return apps;
}

static const char **shorten_all(const lf_catalog *catalog, const app_list *apps, lf_arena *arena)
{
    const char **names = lf_arena_alloc(arena, catalog->configs.rows, sizeof *names);
    for (size_t config = 0; config < catalog->configs.rows; config++)
        names[config] = catalog->configs.name[config];
    for (size_t i = 0; i < apps->count; i++)
        if (apps->items[i].count > 1)
            shorten(catalog, &apps->items[i], names);
    return names;
}

const char *const *lf_short_config_names(const lf_catalog *catalog, const bool *chosen,
                                         lf_arena *arena)
{
    app_list apps = list_apps(&catalog->configs, chosen, arena);
    const char **names = shorten_all(catalog, &apps, arena);
    free(apps.items);
    return names;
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
    app_list apps = list_apps(&catalog->configs, chosen, arena);
    const char **briefs = shorten_all(catalog, &apps, arena);
    bool *called = lf_arena_alloc(arena, catalog->configs.rows, sizeof *called);
    for (size_t a = 0; a < apps.count; a++) {
        fit best = NO_FIT;
        int32_t only = -1;
        for (size_t i = 0; i < apps.items[a].count; i++) {
            int32_t config = apps.items[a].configs[i];
            fit own = fit_of(name, catalog->configs.name[config], briefs[config]);
            if (own >= best)
                only = own > best ? config : -1;
            best = LF_MAX(best, own);
        }
        if (only >= 0)
            called[only] = true;
    }
    free(apps.items);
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
