#include "study/copies.h"

#include "base/intern.h"

int32_t lf_original_config(const lf_catalog *catalog, int32_t config)
{
    int32_t original = -1;
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++) {
        int32_t run = catalog->runs.copy_of[lf_config_runs(catalog, config)[i]];
        if (run < 0 || (i && catalog->runs.config[run] != original))
            return config;
        original = catalog->runs.config[run];
    }
    return original;
}

bool lf_is_copy_of_chosen(const lf_catalog *catalog, const bool *chosen, int32_t config)
{
    int32_t original = lf_original_config(catalog, config);
    return original != config && chosen[original];
}

bool lf_has_telling_value(const lf_catalog *catalog, int32_t config, const char *key,
                          const char *const *column)
{
    int32_t run = *lf_config_runs(catalog, config);
    return lf_same(key, "name") ? catalog->exports.kind[catalog->runs.export[run]] == LF_COMPARE
                                : *column[run] != '\0';
}

static int match_score(const lf_catalog *catalog, const int32_t *configs, const int *merits,
                       size_t i)
{
    return 2 * (merits ? merits[i] : 0) + (lf_original_config(catalog, configs[i]) == configs[i]);
}

size_t lf_keep_one_copy(const lf_catalog *catalog, int32_t *configs, size_t count,
                        const int *merits)
{
    if (!catalog->has_copies)
        return count;
    lf_interner originals = {0};
    size_t *best = lf_alloc(count, sizeof *best); /* by original: an index into `configs` */
    bool *is_kept = lf_zalloc(count, sizeof *is_kept);
    for (size_t i = 0; i < count; i++) {
        size_t known = originals.keys.count;
        size_t number =
            (size_t)lf_intern(&originals, LF_TUPLE(lf_original_config(catalog, configs[i])));
        if (number == known || match_score(catalog, configs, merits, i) >
                                   match_score(catalog, configs, merits, best[number]))
            best[number] = i;
    }
    for (size_t number = 0; number < originals.keys.count; number++)
        is_kept[best[number]] = true;
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (is_kept[i])
            configs[kept++] = configs[i];
    free(is_kept);
    free(best);
    lf_interner_free(&originals);
    return kept;
}

typedef struct {
    int32_t group, previous; /* previous: the same original's earlier membership, or -1 */
} membership;

/* The groups that have been kept so far, by the originals that they hold. */
typedef struct {
    const lf_catalog *catalog;
    lf_interner held; /* an original and a group */
    lf_interner originals;
    LF_VECTOR(int32_t) lasts; /* by original: its latest membership */
    LF_VECTOR(membership) memberships;
} kept_groups;

static void keep_group(kept_groups *kept, const lf_group *group, int32_t number)
{
    for (size_t i = 0; i < group->count; i++) {
        int32_t original = lf_original_config(kept->catalog, group->configs[i]);
        size_t at = (size_t)lf_intern(&kept->originals, LF_TUPLE(original));
        if (at == kept->lasts.count)
            LF_PUSH(kept->lasts, -1);
        LF_PUSH(kept->memberships, (membership){number, kept->lasts.items[at]});
        kept->lasts.items[at] = (int32_t)kept->memberships.count - 1;
        (void)lf_intern(&kept->held, LF_TUPLE(original, number));
    }
}

static size_t count_copies(const lf_catalog *catalog, const int32_t *configs, size_t count)
{
    size_t copies = 0;
    for (size_t i = 0; i < count; i++)
        copies += lf_original_config(catalog, configs[i]) != configs[i];
    return copies;
}

/* Whether there is a copy among the configs, and one kept group holds them all. */
static bool is_repeated(const kept_groups *kept, const int32_t *configs, size_t count)
{
    int32_t first =
        lf_intern_find(&kept->originals, LF_TUPLE(lf_original_config(kept->catalog, *configs)));
    if (first < 0 || !count_copies(kept->catalog, configs, count))
        return false;
    for (int32_t at = kept->lasts.items[first]; at >= 0;
         at = kept->memberships.items[at].previous) {
        int32_t group = kept->memberships.items[at].group;
        size_t held = 1;
        while (held < count &&
               lf_intern_find(&kept->held,
                              LF_TUPLE(lf_original_config(kept->catalog, configs[held]), group)) >=
                   0)
            held++;
        if (held == count)
            return true;
    }
    return false;
}

static void drop_repeated_pairs(const kept_groups *kept, lf_group *group)
{
    int32_t base = group->configs[group->base];
    size_t count = 0;
    for (size_t i = 0; i < group->count; i++) {
        if (group->configs[i] == base)
            group->base = count;
        else if (is_repeated(kept, (const int32_t[]){group->configs[i], base}, 2))
            continue;
        group->configs[count] = group->configs[i];
        group->workers[count++] = group->workers[i];
    }
    group->count = count;
}

typedef struct {
    size_t copies, number;
} ranked_group;

static int fewest_copies_first(const void *a, const void *b)
{
    const ranked_group *x = a, *y = b;
    return x->copies != y->copies ? LF_ORDER(x->copies, y->copies) : LF_ORDER(x->number, y->number);
}

void lf_drop_repeated(const lf_catalog *catalog, lf_repeated what, lf_groups *groups, size_t first)
{
    if (!catalog->has_copies || first == groups->list.count)
        return;
    lf_group *list = groups->list.items + first;
    size_t count = groups->list.count - first;
    ranked_group *order = lf_alloc(count, sizeof *order);
    for (size_t g = 0; g < count; g++)
        order[g] = (ranked_group){count_copies(catalog, list[g].configs, list[g].count), g};
    lf_sort(order, count, sizeof *order, fewest_copies_first);
    kept_groups kept = {.catalog = catalog};
    LF_RESERVE(kept.lasts, 1);
    LF_RESERVE(kept.memberships, 1);
    for (size_t i = 0; i < count; i++) {
        lf_group *group = &list[order[i].number];
        if (what == LF_PAIRS_WITH_BASE)
            drop_repeated_pairs(&kept, group);
        else if (is_repeated(&kept, group->configs, group->count))
            group->count = 0;
        if (group->count > 1)
            keep_group(&kept, group, (int32_t)order[i].number);
    }
    groups->list.count = first;
    for (size_t g = 0; g < count; g++)
        if (list[g].count > 1)
            groups->list.items[groups->list.count++] = list[g];
    free(order);
    lf_interner_free(&kept.held);
    lf_interner_free(&kept.originals);
    free(kept.lasts.items);
    free(kept.memberships.items);
}
