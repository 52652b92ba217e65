#include "study/candidates.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "study/copies.h"
#include "study/order.h"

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

/* Whether a fact determines a label within each app, as the CPU determines a label `machine`. */
static bool follows(const lf_catalog *catalog, const char *const *label, const char *const *fact)
{
    size_t count = 0;
    int32_t *configs = lf_alloc(2 * catalog->configs.rows, sizeof *configs);
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        if (*lf_config_value(catalog, fact, config) &&
            lf_original_config(catalog, config) == config)
            configs[count++] = config;
    const char *const *columns[] = {fact, label};
    size_t classes[2];
    for (size_t i = 0; i < LF_COUNT(classes); i++)
        classes[i] = lf_classify_configs(catalog, &(lf_keys){.columns = columns, .count = i + 1},
                                         NULL, configs, count, configs + count);
    free(configs);
    return classes[0] == classes[1];
}

static bool varies_along(const lf_catalog *catalog, const lf_axes *axes, const lf_run_order *orders,
                         size_t label)
{
    const char *key = catalog->labels.keys[label];
    for (size_t i = 0; i < axes->count; i++) {
        bool is_workers = lf_same(axes->keys[i], "workers");
        bool is_fact = !is_workers && !lf_keyed_column(&catalog->labels, axes->keys[i]);
        if (lf_same(axes->keys[i], key) || (is_workers && lf_is_layout_key(key)) ||
            (is_fact && axes->is_comparison && !lf_is_layout_key(key) &&
             follows(catalog, catalog->labels.values[label], orders[i].column)))
            return true;
    }
    return false;
}

/* Sets a member's values along the axes. Returns false if it lacks one that it needs. In a
 * comparison it may lack `processes` and `threads`, as a serial build does, and may lack some of
 * the other keys, but not all. */
static bool describe_member(const lf_catalog *catalog, const lf_axes *axes,
                            const lf_run_order *orders, lf_arena *arena, lf_group_member *member)
{
    int32_t run = *lf_config_runs(catalog, member->config);
    const char **values = lf_arena_alloc(arena, axes->count + 1, sizeof *values);
    const char **texts = lf_arena_alloc(arena, axes->count + 1, sizeof *texts);
    member->values = values;
    member->texts = texts;
    bool has_one = false, lacks_one = false;
    for (size_t i = 0; i < axes->count; i++) {
        bool is_workers = lf_same(axes->keys[i], "workers"),
             is_layout = lf_is_layout_key(axes->keys[i]);
        if (is_workers)
            values[i] = member->workers > 0 ? lf_arena_format(arena, "%d", member->workers) : "";
        else
            values[i] = orders[i].column[run];
        if (!*values[i] && (is_workers || !axes->is_comparison))
            return false;
        texts[i] = is_workers ? values[i] : orders[i].texts[run];
        if (is_layout && !*values[i])
            texts[i] = "0";
        has_one |= !is_layout && *values[i];
        lacks_one |= !is_layout && !*values[i];
    }
    return has_one || !lacks_one;
}

/* Arm's reports name no CPU. So unless a label `cpu` or `machine` exists, comparing by `cpu` uses
 * the machine, which falls back on the microarchitecture. */
static const char *const *column_of_axis(const lf_catalog *catalog, const char *key)
{
    bool has_label =
        lf_keyed_column(&catalog->labels, key) || lf_keyed_column(&catalog->labels, "machine");
    return lf_study_column(catalog, lf_same(key, "cpu") && !has_label ? "machine" : key);
}

static const lf_run_order *order_axes(const lf_catalog *catalog, const lf_axes *axes,
                                      lf_arena *arena, lf_error *error)
{
    lf_run_order *orders = lf_arena_alloc(arena, axes->count, sizeof *orders);
    for (size_t i = 0; i < axes->count; i++) {
        const char *const *column = column_of_axis(catalog, axes->keys[i]);
        if (lf_same(axes->keys[i], "app")) {
            lf_error_set(error, LF_EXIT_USAGE,
                         "loops match only within an app: give the runs one app label, "
                         "and another label to tell them apart");
            return NULL;
        }
        if (column)
            orders[i] = lf_order_runs(catalog, axes->keys[i], column, false, arena);
        else if (!lf_same(axes->keys[i], "workers") && !unknown_key(catalog, axes->keys[i], error))
            return NULL;
    }
    return orders;
}

bool lf_collect_group_candidates(const lf_catalog *catalog, const lf_axes *axes, lf_arena *arena,
                                 lf_group_candidates *candidates, lf_keys *shared, lf_error *error)
{
    const lf_run_order *orders = order_axes(catalog, axes, arena, error);
    if (!orders)
        return false;
    bool *wanted = lf_arena_alloc(arena, catalog->labels.count, sizeof *wanted);
    for (size_t k = 0; k < catalog->labels.count; k++)
        wanted[k] = !varies_along(catalog, axes, orders, k);
    *shared = lf_choose_labels(catalog, wanted, arena);
    for (size_t k = 0; axes->is_comparison && k < catalog->labels.count; k++)
        wanted[k] &= !lf_is_layout_key(catalog->labels.keys[k]);
    const lf_keys dividing = lf_choose_labels(catalog, wanted, arena);

    size_t count = 0, rows = catalog->configs.rows;
    lf_group_member *members = lf_alloc(rows, sizeof *members);
    int32_t *configs = lf_alloc(2 * rows, sizeof *configs), *classes = configs + rows;
    for (int32_t config = 0; (size_t)config < rows; config++) {
        members[count] = lf_group_member_of(catalog, config);
        if (!lf_is_excluded(catalog, config) &&
            describe_member(catalog, axes, orders, arena, &members[count]))
            configs[count++] = config;
    }
    LF_RESERVE(*candidates,
               lf_classify_configs(catalog, &dividing, NULL, configs, count, classes) + 1);
    for (size_t i = 0; i < count; i++) {
        if ((size_t)classes[i] == candidates->count)
            LF_PUSH(*candidates, (lf_group_candidate){
                                     .name = lf_name_group(catalog, &dividing, configs[i], arena)});
        LF_PUSH(candidates->items[classes[i]].members, members[i]);
    }
    free(configs);
    free(members);
    return true;
}

const char *lf_name_group(const lf_catalog *catalog, const lf_keys *shared, int32_t config,
                          lf_arena *arena)
{
    const char *name = lf_name_class(catalog, shared, config, arena);
    return *name ? name : catalog->configs.app[config];
}

static int by_cohort_and_values(const void *a, const void *b)
{
    const lf_group_member *x = a, *y = b;
    int order = x->cohort != y->cohort ? LF_ORDER(x->cohort, y->cohort) : lf_values_order(x, y);
    return order ? order : LF_ORDER(x->config, y->config);
}

void lf_sort_by_cohort(const lf_cohorts *cohorts, lf_group_candidate *candidate)
{
    for (size_t i = 0; i < candidate->members.count; i++)
        candidate->members.items[i].cohort = cohorts->of_config[candidate->members.items[i].config];
    LF_SORT(candidate->members, by_cohort_and_values);
}

size_t lf_cohort_end(const lf_group_candidate *candidate, size_t first)
{
    const lf_group_member *members = candidate->members.items;
    size_t end = first;
    while (end < candidate->members.count && members[end].cohort == members[first].cohort)
        end++;
    return end;
}

lf_group_member lf_group_member_of(const lf_catalog *catalog, int32_t config)
{
    static const char *const none[] = {NULL};
    return (lf_group_member){config, catalog->configs.workers[config], none, none, 0, false};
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

/* Whether an export's runs are a series. ONE View calls any runs of one binary a scalability
 * report, so their workers must also vary, or be unknown. */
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

static lf_span clash_key(const lf_catalog *catalog, const lf_group_member *member, lf_buffer *key)
{
    static const char *const layout[] = {"processes", "threads", "workers"};
    key->size = 0;
    LF_PACK(key, lf_cohorts_of(catalog)->of_config[member->config]);
    for (size_t i = 0; i < LF_COUNT(layout); i++) {
        int32_t count = lf_config_count_label(catalog, member->config, layout[i]);
        LF_PACK(key, count);
    }
    for (size_t i = 0; member->values[i]; i++)
        lf_pack_text(key, member->values[i]);
    return lf_buffer_span(key);
}

/* A chosen config goes before one that is not, and an original before a copy. */
static int merit_of(const lf_catalog *catalog, const bool *chosen, int32_t config)
{
    return 2 * (!chosen || chosen[config]) + (lf_original_config(catalog, config) == config);
}

bool lf_settle_clashes(const lf_catalog *catalog, lf_group_candidate *candidate, const bool *chosen,
                       lf_error *error)
{
    lf_group_member *members = candidate->members.items;
    int32_t *rivals =
        lf_alloc(candidate->members.count, sizeof *rivals); /* of equal merit, or -1 */
    lf_interner seen = {0};
    lf_buffer key = {0};
    size_t kept = 0;
    for (size_t i = 0; i < candidate->members.count; i++) {
        size_t at = (size_t)lf_intern(&seen, clash_key(catalog, &members[i], &key));
        int order = at == kept ? 1
                               : LF_ORDER(merit_of(catalog, chosen, members[i].config),
                                          merit_of(catalog, chosen, members[at].config));
        kept += at == kept;
        if (order > 0) {
            members[at] = members[i];
            rivals[at] = -1;
        } else if (!order && lf_original_config(catalog, members[i].config) == members[i].config) {
            rivals[at] = members[i].config;
        }
    }
    candidate->members.count = kept;
    bool ok = true;
    for (size_t i = 0; ok && i < kept; i++)
        if (rivals[i] >= 0 && (!chosen || chosen[members[i].config] || members[i].is_baseline))
            ok = same_labels_error(catalog, members[i].config, rivals[i], error);
    lf_buffer_free(&key);
    lf_interner_free(&seen);
    free(rivals);
    return ok;
}

static int32_t export_of(const lf_catalog *catalog, int32_t config)
{
    return catalog->runs.export[*lf_config_runs(catalog, config)];
}

/* Lists the baseline and the chosen members, with each execution once. Among copies the baseline is
 * kept, or else the one in the baseline's export, as one export lists all its loops alike. */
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
    /* The clock is chosen from all members, so that a filter never changes a figure. */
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
