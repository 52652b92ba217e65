#include "analyze/groups/candidates.h"

#include "analyze/groups/copies.h"
#include "analyze/groups/order.h"
#include "base/buffer.h"
#include "base/intern.h"

static bool unknown_key(const lf_catalog *catalog, const char *key, lf_error *error)
{
    lf_buffer known = {0};
    for (size_t i = 0; i < catalog->labels.count; i++)
        lf_buffer_format(&known, "%s, ", catalog->labels.keys[i]);
    lf_error_set(error, LF_EXIT_USAGE, "no run has a label '%s'; there are: %sworkers", key,
                 lf_buffer_text(&known));
    lf_buffer_free(&known);
    return false;
}

bool lf_varies_along(const lf_axes *axes, const char *label)
{
    for (size_t i = 0; i < axes->count; i++)
        if (lf_same(axes->keys[i], label) ||
            (lf_same(axes->keys[i], "workers") &&
             (lf_same(label, "processes") || lf_same(label, "threads"))))
            return true;
    return lf_same(label, "repeat") || lf_same(label, "app");
}

/* False if the config lacks one of the values. */
static bool describe_member(const lf_catalog *catalog, const lf_axes *axes,
                            const lf_run_order *orders, lf_arena *arena, lf_group_member *member)
{
    int32_t run = *lf_config_runs(catalog, member->config);
    const char **values = lf_arena_alloc(arena, axes->count + 1, sizeof *values);
    const char **texts = lf_arena_alloc(arena, axes->count + 1, sizeof *texts);
    member->values = values;
    member->texts = texts;
    for (size_t i = 0; i < axes->count; i++) {
        bool is_workers = lf_same(axes->keys[i], "workers");
        if (is_workers)
            values[i] = member->workers > 0 ? lf_arena_format(arena, "%d", member->workers) : "";
        else
            values[i] = orders[i].column[run];
        texts[i] = is_workers ? values[i] : orders[i].texts[run];
        if (*values[i])
            continue;
        if (is_workers || !axes->allows_serial || !lf_is_layout_key(axes->keys[i]))
            return false;
        texts[i] = "0";
        member->is_guest = true;
    }
    return true;
}

/* The app and the labels that do not vary: as an exact key, and as a name for people. */
static void shared_labels(const lf_catalog *catalog, const lf_axes *axes, int32_t config,
                          lf_buffer *key, lf_buffer *name)
{
    int32_t run = *lf_config_runs(catalog, config);
    key->size = name->size = 0;
    lf_pack_text(key, catalog->configs.app[config]);
    for (size_t i = 0; i < catalog->labels.count; i++) {
        const char *label = catalog->labels.keys[i], *value = catalog->labels.values[i][run];
        if (lf_varies_along(axes, label))
            continue;
        lf_pack_text(key, value);
        if (*value)
            lf_buffer_format(name, "%s%s=%s", name->size ? "," : "", label, value);
    }
}

bool lf_collect_group_candidates(const lf_catalog *catalog, const lf_axes *axes, lf_arena *arena,
                                 lf_group_candidates *candidates, lf_error *error)
{
    lf_run_order *orders = lf_arena_alloc(arena, axes->count, sizeof *orders);
    for (size_t i = 0; i < axes->count; i++) {
        const char *const *column = lf_catalog_column(catalog, axes->keys[i]);
        if (column)
            orders[i] = lf_order_runs(catalog, axes->keys[i], column, false, arena);
        else if (!lf_same(axes->keys[i], "workers"))
            return unknown_key(catalog, axes->keys[i], error);
        if (lf_same(axes->keys[i], "app"))
            return LF_MISUSE(error, "loops match only within an app: give the runs one app label, "
                                    "and another label to tell them apart");
    }
    lf_interner seen = {0};
    lf_buffer key = {0}, name = {0};
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++) {
        lf_group_member member = lf_group_member_of(catalog, config);
        if (lf_is_excluded(catalog, config) ||
            !describe_member(catalog, axes, orders, arena, &member))
            continue;
        shared_labels(catalog, axes, config, &key, &name);
        size_t number = (size_t)lf_intern(&seen, lf_buffer_span(&key));
        if (number == candidates->count)
            LF_PUSH(*candidates, (lf_group_candidate){
                                     .name = name.size ? lf_arena_span(arena, lf_buffer_span(&name))
                                                       : catalog->configs.app[config]});
        LF_PUSH(candidates->items[number].members, member);
    }
    lf_buffer_free(&key);
    lf_buffer_free(&name);
    lf_interner_free(&seen);
    return true;
}

lf_group_member lf_group_member_of(const lf_catalog *catalog, int32_t config)
{
    static const char *const none[] = {NULL};
    return (lf_group_member){config, catalog->configs.workers[config], none, none, false};
}

int lf_values_order(const lf_group_member *a, const lf_group_member *b)
{
    int order = 0;
    for (size_t i = 0; !order && a->values[i]; i++) {
        order = lf_value_order(a->texts[i], b->texts[i]);
        order = order ? order : strcmp(a->values[i], b->values[i]);
    }
    return order;
}

/* ONE View calls any runs of one binary a scalability report. */
static bool scales(const lf_catalog *catalog, size_t first, size_t end)
{
    const lf_runs *runs = &catalog->runs;
    const int32_t *workers = catalog->configs.workers;
    bool may_vary = false;
    for (size_t run = first; run < end; run++)
        may_vary |= workers[runs->config[run]] <= 0 ||
                    workers[runs->config[run]] != workers[runs->config[first]];
    return may_vary && catalog->exports.kind[runs->export[first]] == LF_SCALABILITY;
}

void lf_collect_exports(const lf_catalog *catalog, bool scaling, lf_arena *arena,
                        lf_group_candidates *candidates)
{
    const lf_runs *runs = &catalog->runs;
    size_t *last_seen = lf_zalloc(catalog->configs.rows, sizeof *last_seen);
    lf_interner seen = {0};
    lf_buffer key = {0};
    for (size_t first = 0, end = 0; first < runs->rows; first = end) {
        int32_t export = runs->export[first];
        while (end < runs->rows && runs->export[end] == export)
            end++;
        int8_t kind = catalog->exports.kind[export];
        if ((kind != LF_SCALABILITY && kind != LF_COMPARE) ||
            scales(catalog, first, end) != scaling)
            continue;
        size_t reference = first + (size_t)LF_MAX(catalog->exports.reference_run[export], 0);
        lf_group_candidate candidate = {.base_config =
                                            runs->config[reference < end ? reference : first]};
        if (lf_is_excluded(catalog, candidate.base_config))
            continue;
        key.size = 0;
        for (size_t run = first; run < end; run++) {
            int32_t config = runs->config[run];
            if (last_seen[config] == end || lf_is_excluded(catalog, config) ||
                !lf_same(runs->app[run], catalog->configs.app[candidate.base_config]))
                continue;
            last_seen[config] = end;
            LF_PUSH(candidate.members, lf_group_member_of(catalog, config));
            LF_PACK(&key, config);
        }
        /* Exports that are repeats of each other have the same configs, and give one group. */
        size_t known = seen.keys.count;
        if ((size_t)lf_intern(&seen, lf_buffer_span(&key)) == known) {
            candidate.name = lf_arena_span(arena, lf_export_name(catalog->exports.path[export]));
            LF_PUSH(*candidates, candidate);
        } else {
            free(candidate.members.items);
        }
    }
    lf_buffer_free(&key);
    lf_interner_free(&seen);
    free(last_seen);
}

bool lf_candidate_is_chosen(const lf_group_candidate *candidate, const bool *chosen)
{
    for (size_t i = 0; chosen && i < candidate->members.count; i++)
        if (chosen[candidate->members.items[i].config])
            return true;
    return !chosen;
}

static bool same_labels_error(const lf_catalog *catalog, int32_t a, int32_t b, lf_error *error)
{
    const char *const *paths = catalog->exports.path;
    int32_t first = *lf_config_runs(catalog, a), second = *lf_config_runs(catalog, b);
    return LF_MISUSE(error,
                     "%s (%s) and %s (%s) have the same labels: give them a 'repeat' label if they "
                     "are repeats of one experiment, else a label that tells them apart",
                     paths[catalog->runs.export[first]], catalog->runs.name[first],
                     paths[catalog->runs.export[second]], catalog->runs.name[second]);
}

bool lf_settle_clashes(const lf_catalog *catalog, lf_group_candidate *candidate,
                       lf_clash_test *clash, bool only_neighbours, const bool *chosen,
                       lf_error *error)
{
    lf_group_member *members = candidate->members.items;
    size_t kept = 0;
    int32_t rival_of_base = -1;
    for (size_t i = 0; i < candidate->members.count; i++) {
        lf_group_member *earlier = only_neighbours && kept ? members + kept - 1 : members;
        while (earlier < members + kept && !clash(catalog, earlier, &members[i]))
            earlier++;
        int32_t config = members[i].config;
        if (earlier == members + kept) {
            members[kept++] = members[i];
        } else if (!chosen || (chosen[config] && chosen[earlier->config])) {
            return same_labels_error(catalog, earlier->config, config, error);
        } else if (chosen[config]) {
            if (earlier->config == candidate->base_config)
                candidate->base_config = config;
            *earlier = members[i];
        } else if (earlier->config == candidate->base_config) {
            rival_of_base = config;
        }
    }
    candidate->members.count = kept;
    return rival_of_base < 0 || chosen[candidate->base_config] ||
           same_labels_error(catalog, candidate->base_config, rival_of_base, error);
}

static int32_t export_of(const lf_catalog *catalog, int32_t config)
{
    return catalog->runs.export[*lf_config_runs(catalog, config)];
}

/* Lists the base and the chosen members, with each execution once. Of copies the base stays, or
 * else the one in the base's export, as both then list their loops alike. */
static size_t choose_members(const lf_catalog *catalog, const lf_group_candidate *candidate,
                             const bool *chosen, int32_t *configs)
{
    int32_t base = candidate->base_config;
    int *merits = lf_alloc(candidate->members.count, sizeof *merits);
    size_t count = 0;
    for (size_t i = 0; i < candidate->members.count; i++) {
        int32_t config = candidate->members.items[i].config;
        if (config != base && chosen && !chosen[config])
            continue;
        merits[count] = (config == base) + (export_of(catalog, config) == export_of(catalog, base));
        configs[count++] = config;
    }
    count = lf_keep_one_copy(catalog, configs, count, merits);
    free(merits);
    return count;
}

void lf_add_group(const lf_catalog *catalog, const lf_group_candidate *candidate, const char *key,
                  const bool *chosen, lf_groups *groups)
{
    lf_group group = {.app = catalog->configs.app[candidate->base_config],
                      .name = candidate->name,
                      .key = lf_arena_text(&groups->arena, key),
                      .weak = candidate->weak};
    group.configs = lf_arena_alloc(&groups->arena, candidate->members.count, sizeof(int32_t));
    group.workers = lf_arena_alloc(&groups->arena, candidate->members.count, sizeof(int32_t));
    for (size_t i = 0; i < candidate->members.count; i++)
        group.configs[i] = candidate->members.items[i].config;
    /* Chosen before filtering, so that a filter never changes a figure. */
    group.clock = lf_choose_clock(catalog, group.configs, candidate->members.count);
    group.count = choose_members(catalog, candidate, chosen, group.configs);
    const lf_group_member *member = candidate->members.items;
    for (size_t i = 0; i < group.count; i++) {
        while (member->config != group.configs[i])
            member++;
        if (member->config == candidate->base_config)
            group.base = i;
        group.workers[i] = member->workers;
    }
    if (group.count >= 2)
        LF_PUSH(groups->list, group);
}

static int by_app_and_name(const void *a, const void *b)
{
    const lf_group *x = a, *y = b;
    int order = lf_natural_order(x->app, y->app);
    if (!order)
        order = lf_natural_order(x->name, y->name);
    for (size_t i = 0; !order && i < LF_MIN(x->count, y->count); i++)
        order = LF_ORDER(x->configs[i], y->configs[i]);
    return order ? order : LF_ORDER(x->count, y->count);
}

void lf_finish_groups(lf_group_candidates *candidates, lf_groups *groups)
{
    for (size_t i = 0; i < candidates->count; i++)
        free(candidates->items[i].members.items);
    free(candidates->items);
    LF_SORT(groups->list, by_app_and_name);
    enum { TOLD_APART = 2 };
    const char **warnings = groups->warnings.items;
    if (groups->warnings.count > TOLD_APART) {
        warnings[0] = lf_arena_format(&groups->arena, "%s. Likewise for %zu more", warnings[0],
                                      groups->warnings.count - 1);
        groups->warnings.count = 1;
    }
}
