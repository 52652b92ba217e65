#include "study/factors.h"

#include "base/intern.h"
#include "base/words.h"
#include "study/builds.h"

static int by_value(const void *a, const void *b)
{
    return lf_value_order(*(const char *const *)a, *(const char *const *)b);
}

/* Adds a factor if `values` has two distinct ones that are not empty. The factor keeps the
 * array. */
static void add_if_it_varies(lf_factors *factors, const char *key, const char **values,
                             size_t count)
{
    lf_sort(values, count, sizeof *values, by_value);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (*values[i] && (!kept || !lf_same(values[i], values[kept - 1])))
            values[kept++] = values[i];
    if (kept > 1)
        factors->items[factors->count++] = (lf_factor){key, values, kept};
}

static void add_labels(const lf_catalog *catalog, const int32_t *configs, size_t count,
                       lf_factors *factors, lf_arena *arena)
{
    const lf_keyed *labels = &catalog->labels;
    bool *wanted = lf_arena_alloc(arena, labels->count, sizeof *wanted);
    for (size_t k = 0; k < labels->count; k++)
        wanted[k] = !lf_is_layout_key(labels->keys[k]);
    const lf_keys keys = lf_choose_labels(catalog, wanted, arena);
    for (size_t k = 0; k < keys.count; k++) {
        const char **values = lf_arena_alloc(arena, count, sizeof *values);
        for (size_t i = 0; i < count; i++) {
            values[i] = lf_config_value(catalog, keys.columns[k], configs[i]);
            values[i] = *values[i] ? values[i] : "(none)";
        }
        add_if_it_varies(factors, keys.keys[k], values, count);
    }
    const char **workers = lf_arena_alloc(arena, count, sizeof *workers);
    for (size_t i = 0; i < count; i++) {
        int32_t own = catalog->configs.workers[configs[i]];
        workers[i] = own > 0 ? lf_arena_format(arena, "%d", own) : "";
    }
    add_if_it_varies(factors, "workers", workers, count);
}

lf_factors lf_find_factors(const lf_catalog *catalog, const int32_t *configs, size_t count,
                           lf_arena *arena)
{
    enum { OTHERS = 3 };
    lf_factors factors = {lf_arena_alloc(arena, catalog->labels.count + OTHERS, sizeof(lf_factor)),
                          0};
    add_labels(catalog, configs, count, &factors, arena);
    const char **compilers = lf_arena_alloc(arena, 2 * count, sizeof *compilers),
               **flags = compilers + count;
    for (size_t i = 0; i < count; i++) {
        const lf_build build = lf_build_of_config(catalog, configs[i], arena);
        compilers[i] = build.compiler;
        flags[i] = build.flags;
    }
    lf_drop_shared_words(flags, count, "(none)", arena);
    if (!lf_keyed_column(&catalog->labels, "compiler"))
        add_if_it_varies(&factors, "compiler", compilers, count);
    if (!lf_keyed_column(&catalog->labels, "flags"))
        add_if_it_varies(&factors, "flags", flags, count);
    return factors;
}
