#include "model/catalog.h"

#include "base/intern.h"

#include <math.h>

lf_catalog lf_catalog_empty(void)
{
    return (lf_catalog){.exports = LF_EMPTY(exports),
                        .runs = LF_EMPTY(runs),
                        .metrics = LF_EMPTY(metrics),
                        .configs = LF_EMPTY(configs),
                        .loops = LF_EMPTY(loops)};
}

static bool index_configs(lf_catalog *catalog)
{
    size_t configs = catalog->configs.rows, runs = catalog->runs.rows;
    int32_t *start = lf_arena_alloc(&catalog->arena, configs + 2, sizeof *start);
    catalog->config_runs = lf_arena_alloc(&catalog->arena, runs, sizeof(int32_t));
    catalog->config_start = start;
    for (size_t run = 0; run < runs; run++)
        start[catalog->runs.config[run] + 2]++;
    for (size_t config = 0; config < configs; config++) {
        if (!start[config + 2] || start[config + 2] != catalog->configs.run_count[config])
            return false;
        start[config + 2] += start[config + 1];
    }
    for (size_t run = 0; run < runs; run++)
        catalog->config_runs[start[catalog->runs.config[run] + 1]++] = (int32_t)run;
    return true;
}

/* Returns whether every copy has an original that is no copy. */
static bool find_copies(lf_catalog *catalog)
{
    const lf_runs *runs = &catalog->runs;
    catalog->has_copies = false;
    for (size_t run = 0; run < runs->rows; run++) {
        int32_t original = runs->copy_of[run];
        if (original >= 0 && ((size_t)original >= runs->rows || runs->copy_of[original] >= 0))
            return false;
        catalog->has_copies |= original >= 0;
    }
    return true;
}

/* Returns whether every config's app has parts. */
static bool index_applications(lf_catalog *catalog, lf_arena *arena)
{
    const lf_parts *parts = &catalog->parts;
    lf_interner apps = {0};
    int32_t *application = lf_alloc(parts->rows, sizeof *application);
    for (size_t part = 0; part + LF_REST_AFTER_APPLICATION < parts->rows; part++)
        if (parts->kind[part] == LF_PART_APPLICATION)
            application[lf_intern(&apps, lf_span_of(parts->app[part]))] = (int32_t)part;
    bool found = true;
    catalog->config_application = lf_arena_alloc(arena, catalog->configs.rows, sizeof(int32_t));
    for (size_t config = 0; config < catalog->configs.rows; config++) {
        int32_t app = lf_intern_find(&apps, lf_span_of(catalog->configs.app[config]));
        found = found && app >= 0;
        catalog->config_application[config] = app >= 0 ? application[app] : -1;
    }
    free(application);
    lf_interner_free(&apps);
    return found;
}

lf_parts lf_loops_as_parts(const lf_loops *loops)
{
    lf_parts parts = {.table = {lf_breakdowns[LF_OF_FUNCTION].parts, .rows = loops->rows}};
    parts.app = loops->app;
    parts.name = loops->name;
    parts.kind = loops->kind;
    return parts;
}

bool lf_catalog_index_runs(lf_catalog *catalog)
{
    return index_configs(catalog) && find_copies(catalog);
}

bool lf_catalog_index(lf_catalog *catalog)
{
    catalog->parts = lf_loops_as_parts(&catalog->loops);
    return lf_catalog_index_runs(catalog) && index_applications(catalog, &catalog->arena);
}

lf_catalog lf_catalog_of(const lf_catalog *catalog, lf_of of, const lf_parts *parts,
                         lf_arena *arena)
{
    lf_catalog other = *catalog;
    other.arena = (lf_arena){0};
    other.of = of;
    other.parts = *parts;
    (void)index_applications(&other, arena);
    return other;
}

void lf_catalog_free(lf_catalog *catalog)
{
    lf_table_free(&catalog->exports.table);
    lf_table_free(&catalog->runs.table);
    lf_table_free(&catalog->metrics.table);
    lf_table_free(&catalog->configs.table);
    lf_table_free(&catalog->loops.table);
    lf_arena_free(&catalog->arena);
    *catalog = lf_catalog_empty();
}

const int32_t *lf_config_runs(const lf_catalog *catalog, int32_t config)
{
    return catalog->config_runs + catalog->config_start[config];
}

bool lf_config_lists_only_innermost(const lf_catalog *catalog, int32_t config)
{
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++)
        if (catalog->exports
                .only_innermost[catalog->runs.export[lf_config_runs(catalog, config)[i]]] == 1)
            return true;
    return false;
}

double lf_run_metric(const lf_catalog *catalog, int32_t run, int column)
{
    const float *values = catalog->metrics.table.column[column];
    return values && catalog->metrics.rows ? lf_printed(values[run]) : (double)NAN;
}

static int by_bytes(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

lf_keyed lf_keyed_of(const lf_pairs *runs, size_t run_count, lf_arena *arena)
{
    lf_interner keys = {0};
    for (size_t run = 0; run < run_count; run++)
        for (size_t i = 0; i < runs[run].count; i++)
            if (*runs[run].items[i].value)
                lf_intern_text(&keys, runs[run].items[i].key);
    lf_keyed keyed = {keys.keys.count, lf_arena_alloc(arena, keys.keys.count, sizeof(char *)),
                      lf_arena_alloc(arena, keys.keys.count, sizeof(char **))};
    for (size_t k = 0; k < keyed.count; k++)
        keyed.keys[k] = lf_arena_span(arena, keys.keys.items[k]);
    lf_sort(keyed.keys, keyed.count, sizeof *keyed.keys, by_bytes);
    for (size_t k = 0; k < keyed.count; k++) {
        keyed.values[k] = lf_arena_alloc(arena, run_count, sizeof(char *));
        for (size_t run = 0; run < run_count; run++) {
            const char *value = lf_pairs_get(runs[run], keyed.keys[k]);
            keyed.values[k][run] = value ? value : "";
        }
    }
    lf_interner_free(&keys);
    return keyed;
}

const char *const *lf_keyed_column(const lf_keyed *keyed, const char *key)
{
    const char **found =
        keyed->count ? bsearch(&key, keyed->keys, keyed->count, sizeof key, by_bytes) : NULL;
    return found ? keyed->values[found - keyed->keys] : NULL;
}

const char *const *lf_catalog_column(const lf_catalog *catalog, const char *key)
{
    const char *const *column = lf_keyed_column(&catalog->labels, key);
    if (!column)
        column = lf_keyed_column(&catalog->facts, key);
    return !column && lf_same(key, "name") ? catalog->runs.name : column;
}

int32_t lf_config_count_label(const lf_catalog *catalog, int32_t config, const char *key)
{
    const char *const *column = lf_keyed_column(&catalog->labels, key);
    return column ? lf_to_count(column[*lf_config_runs(catalog, config)]) : -1;
}

bool lf_is_layout_key(const char *key)
{
    return lf_same(key, "processes") || lf_same(key, "threads") || lf_same(key, "workers");
}

int32_t lf_to_count(const char *text)
{
    int64_t count = 0;
    for (; text && *text; text++) {
        count = count * 10 + (*text - '0');
        if (!lf_is_digit(*text) || count > INT32_MAX)
            return -1;
    }
    return count ? (int32_t)count : -1;
}

static bool span_ends_with(lf_span text, const char *suffix)
{
    size_t size = strlen(suffix);
    return text.size >= size && memcmp(text.data + text.size - size, suffix, size) == 0;
}

static lf_span without_extension(lf_span name)
{
    static const char *const extensions[] = {".gz",  ".xz",   ".bz2", ".zst", ".tar",
                                             ".tgz", ".zip",  ".txt", ".tsv", ".csv",
                                             ".md",  ".html", ".htm", ".cali"};
    /* A merge may have added part of the hash. */
    if (name.size > LF_PATH_HASH + 1 && name.data[name.size - LF_PATH_HASH - 1] == '#' &&
        strspn(name.data + name.size - LF_PATH_HASH, "0123456789abcdef") == LF_PATH_HASH)
        name.size -= LF_PATH_HASH + 1;
    for (size_t i = 0; i < LF_COUNT(extensions); i++)
        if (name.size > strlen(extensions[i]) && span_ends_with(name, extensions[i]))
            name.size -= strlen(extensions[i]);
    return name;
}

#define PAGES_ENDING "_one_html"

/* Whether it is a name that ONE View gives to a file or folder in every experiment. */
static bool is_generic(lf_span name)
{
    static const char *const names[] = {"RESULTS",       "loops_index", "loops",
                                        "expert_loops",  "lprof_loops", "shared",
                                        "expert_summary"};
    for (size_t i = 0; i < LF_COUNT(names); i++)
        if (lf_span_is(name, names[i]))
            return true;
    return span_ends_with(name, PAGES_ENDING);
}

lf_span lf_chosen_name(lf_span name)
{
    name = without_extension(name);
    if (span_ends_with(name, PAGES_ENDING))
        return (lf_span){name.data, name.size - strlen(PAGES_ENDING)};
    return (lf_span){name.data, is_generic(name) ? 0 : name.size};
}

lf_span lf_export_name(const char *path)
{
    lf_span own = without_extension(lf_span_of(lf_base_name(path))), name = own;
    while (is_generic(name)) {
        if (name.data <= path + 1)
            return own;
        const char *end = name.data - 1, *start = end;
        while (start > path && start[-1] != '/')
            start--;
        name = (lf_span){start, (size_t)(end - start)};
    }
    return lf_span_is(name, "..") ? own : name;
}
