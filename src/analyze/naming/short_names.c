#include "analyze/naming/short_names.h"

#include "analyze/naming/tokens.h"
#include "base/buffer.h"
#include "base/intern.h"

/* A name is folders between slashes, or labels between commas. */
#define BETWEEN_PARTS "/,"
#define BETWEEN_WORDS "_-."

/* The configs of one app. */
typedef struct {
    const int32_t *configs;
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

const char *const *lf_short_config_names(const lf_catalog *catalog, lf_arena *arena)
{
    size_t count = catalog->configs.rows;
    const char **names = lf_arena_alloc(arena, count, sizeof *names);
    int32_t *configs = lf_arena_alloc(arena, count, sizeof *configs);
    for (size_t first = 0; first < count; first++) {
        siblings app = {configs, 0, arena};
        for (size_t config = first; !names[first] && config < count; config++)
            if (lf_same(catalog->configs.app[config], catalog->configs.app[first]))
                configs[app.count++] = (int32_t)config;
        if (app.count == 1)
            names[first] = catalog->configs.name[first];
        else if (app.count)
            shorten(catalog, &app, names);
    }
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

const bool *lf_configs_called(const lf_catalog *catalog, const char *name, lf_arena *arena)
{
    const lf_configs *configs = &catalog->configs;
    const char *const *briefs = lf_short_config_names(catalog, arena);
    fit *fits = lf_arena_alloc(arena, configs->rows, sizeof *fits);
    bool *called = lf_arena_alloc(arena, configs->rows, sizeof *called);
    for (size_t config = 0; config < configs->rows; config++)
        fits[config] = fit_of(name, configs->name[config], briefs[config]);
    for (size_t config = 0; config < configs->rows; config++) {
        called[config] = fits[config] != NO_FIT;
        for (size_t other = 0; called[config] && other < configs->rows; other++)
            called[config] = other == config || fits[other] < fits[config] ||
                             !lf_same(configs->app[other], configs->app[config]);
    }
    return called;
}
