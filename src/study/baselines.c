#include "study/baselines.h"

#include "base/words.h"
#include "study/order.h"
#include "study/vocabulary.h"

int lf_baseline_claim(const char *value)
{
    int best = 0;
    for (lf_span rest = lf_span_of(value), word; (word = lf_take_letters(&rest)).size;) {
        bool is_key = rest.size && *rest.data == '=';
        bool is_whole =
            (word.data == value || word.data[-1] == '=') && (!rest.size || *rest.data == ',');
        int claim = is_key ? 0 : (int)lf_claim_of_word(word);
        best = LF_MAX(best, claim + (claim && is_whole));
    }
    return best;
}

/* Returns `name` without the leading and trailing words that it shares with `other`. For
 * kernel_orig and kernel_opt, that is `orig`. */
static lf_span own_words(const char *name, const char *other)
{
    size_t start = 0, size = strlen(name), other_size = strlen(other), end = 0;
    for (size_t i = 0; name[i] && name[i] == other[i]; i++)
        start = lf_is_letter(name[i]) || lf_is_digit(name[i]) ? start : i + 1;
    for (size_t i = 1;
         start + i <= LF_MIN(size, other_size) && name[size - i] == other[other_size - i]; i++)
        end = lf_is_letter(name[size - i]) || lf_is_digit(name[size - i]) ? end : i;
    return (lf_span){name + start, size - start - end};
}

/* Positive if `a` is named more like a baseline than `b`. Only the whole part in which they differ
 * counts: one word of it, as in fix-serial-io, is too little evidence. */
static int lead_by_name(const char *a, const char *b)
{
    return (int)lf_claim_of_word(own_words(a, b)) - (int)lf_claim_of_word(own_words(b, a));
}

static bool is_named_like_one(const lf_catalog *catalog, const lf_keys *keys, int32_t base,
                              int32_t config)
{
    const char *const *names = catalog->configs.name;
    int lead = keys->count ? 0 : lead_by_name(names[base], names[config]);
    for (size_t k = 0; k < keys->count; k++)
        lead += lead_by_name(lf_config_value(catalog, keys->columns[k], base),
                             lf_config_value(catalog, keys->columns[k], config));
    return lead > 0;
}

static bool comes_first(const char *key, const char *a, const char *b, lf_arena *arena)
{
    if (!*a || !*b)
        return false;
    const lf_run_order order = {.ordering =
                                    lf_find_ordering(key, (const char *const[]){a, b}, NULL, 2)};
    return lf_has_own_order(&order) &&
           lf_value_order(lf_sort_text(arena, order.ordering.reading, a),
                          lf_sort_text(arena, order.ordering.reading, b)) < 0;
}

/* Whether `base` comes before `config` in some key and after it in none; with no keys, all labels
 * are tried. Those with no order are ignored, as a `commit` may change along with the `night`. */
static bool is_first_in_order(const lf_catalog *catalog, const lf_keys *keys, int32_t base,
                              int32_t config)
{
    const lf_keyed *labels = &catalog->labels;
    lf_arena arena = {0};
    bool is_before = false, is_after = false;
    for (size_t k = 0; k < (keys->count ? keys->count : labels->count); k++) {
        const char *key = keys->count ? keys->keys[k] : labels->keys[k];
        const char *const *column = keys->count ? keys->columns[k] : labels->values[k];
        const char *own = lf_config_value(catalog, column, base),
                   *other = lf_config_value(catalog, column, config);
        if (lf_same(own, other) || (!keys->count && lf_same(key, "repeat")))
            continue;
        is_before |= comes_first(key, own, other, &arena);
        is_after |= comes_first(key, other, own, &arena);
    }
    lf_arena_free(&arena);
    return is_before && !is_after;
}

bool lf_is_evident_baseline(const lf_catalog *catalog, const lf_keys *keys, int32_t base,
                            int32_t config)
{
    if (!keys->count && !lf_is_report_of_one_config(catalog, base))
        return true;
    return is_named_like_one(catalog, keys, base, config) ||
           is_first_in_order(catalog, keys, base, config);
}
