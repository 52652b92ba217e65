#include "study/classes.h"

#include "base/intern.h"

lf_keys lf_no_keys(size_t room, lf_arena *arena)
{
    return (lf_keys){lf_arena_alloc(arena, room, sizeof(const char *)),
                     lf_arena_alloc(arena, room, sizeof(const char *const *)), 0};
}

void lf_add_key(lf_keys *keys, const char *key, const char *const *column)
{
    keys->keys[keys->count] = key;
    keys->columns[keys->count++] = column;
}

static bool names_a_config(const char *label)
{
    return !lf_same(label, "app") && !lf_same(label, "repeat");
}

lf_keys lf_choose_labels(const lf_catalog *catalog, const bool *wanted, lf_arena *arena)
{
    const lf_keyed *labels = &catalog->labels;
    lf_keys keys = lf_no_keys(labels->count, arena);
    for (size_t k = 0; k < labels->count; k++)
        if (wanted[k] && names_a_config(labels->keys[k]))
            lf_add_key(&keys, labels->keys[k], labels->values[k]);
    return keys;
}

size_t lf_classify_configs(const lf_catalog *catalog, const lf_keys *keys,
                           const lf_cohorts *cohorts, const int32_t *configs, size_t count,
                           int32_t *classes)
{
    lf_interner seen = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < count; i++) {
        key.size = 0;
        if (cohorts)
            LF_PACK(&key, cohorts->of_config[configs[i]]);
        lf_pack_text(&key, catalog->configs.app[configs[i]]);
        for (size_t k = 0; k < keys->count; k++)
            lf_pack_text(&key, lf_config_value(catalog, keys->columns[k], configs[i]));
        classes[i] = lf_intern(&seen, lf_buffer_span(&key));
    }
    size_t found = seen.keys.count;
    lf_buffer_free(&key);
    lf_interner_free(&seen);
    return found;
}

lf_classes lf_list_classes(const lf_catalog *catalog, const lf_keys *keys,
                           const lf_cohorts *cohorts, const int32_t *configs, size_t count,
                           lf_arena *arena)
{
    int32_t *numbers = lf_alloc(count, sizeof *numbers);
    lf_classes all = {.count =
                          lf_classify_configs(catalog, keys, cohorts, configs, count, numbers)};
    all.items = lf_arena_alloc(arena, all.count, sizeof *all.items);
    for (size_t i = 0; i < count; i++)
        all.items[numbers[i]].count++;
    for (size_t c = 0; c < all.count; c++)
        all.items[c] =
            (lf_class){.configs = lf_arena_alloc(arena, all.items[c].count, sizeof(int32_t))};
    for (size_t i = 0; i < count; i++)
        all.items[numbers[i]].configs[all.items[numbers[i]].count++] = configs[i];
    free(numbers);
    return all;
}

const char *lf_name_class(const lf_catalog *catalog, const lf_keys *keys, int32_t config,
                          lf_arena *arena)
{
    const char *name = "";
    for (size_t k = 0; k < keys->count; k++) {
        const char *value = lf_config_value(catalog, keys->columns[k], config);
        if (*value)
            name = LF_JOIN(arena, name, *name ? "," : "", keys->keys[k], "=", value);
    }
    return name;
}
