#include "query/fetch/ledgers.h"

#include "query/measure.h"

static bool has_functions(const lf_catalog *catalog, int32_t config)
{
    for (int32_t i = 0; i < catalog->configs.run_count[config]; i++)
        if (catalog->runs.function_count[lf_config_runs(catalog, config)[i]] > 0)
            return true;
    return false;
}

static bool fetch_ledger_of(const lf_query *query, lf_of of, const lf_ledger_subject *subject,
                            lf_ledger *ledger, lf_error *error)
{
    bool has_base = subject->base_config >= 0;
    query = lf_query_of(query, of, error);
    lf_profile base = {0}, test = {0};
    bool read = query && lf_fetch_profile(query, subject->config, LF_COMPARE_NEEDS, &test, error) &&
                (!has_base ||
                 lf_fetch_profile(query, subject->base_config, LF_COMPARE_NEEDS, &base, error));
    if (read)
        lf_draw_ledger(&query->catalog, subject, has_base ? &base : NULL, &test, ledger);
    lf_profile_release(&base);
    lf_profile_release(&test);
    return read;
}

bool lf_fetch_ledger(const lf_query *query, const lf_ledger_subject *subject, lf_ledger *ledger,
                     lf_error *error)
{
    bool by_function =
        has_functions(&query->catalog, subject->config) &&
        (subject->base_config < 0 || has_functions(&query->catalog, subject->base_config));
    if (lf_is_by_metric(query)) {
        lf_ledger_free(ledger);
        ledger->subject = *subject;
        return true;
    }
    return fetch_ledger_of(query, by_function ? LF_OF_FUNCTION : LF_OF_LOOP, subject, ledger,
                           error);
}

static bool read_ledger(const void *query, const lf_ledger_subject *subject, lf_ledger *ledger,
                        lf_error *error)
{
    return lf_fetch_ledger(query, subject, ledger, error);
}

lf_ledger_source lf_ledgers_of(const lf_query *query, lf_error *error)
{
    return (lf_ledger_source){read_ledger, query, error};
}

bool lf_fetch_category_ledger(const lf_query *query, const lf_ledger_subject *subject,
                              lf_ledger *ledger, lf_error *error)
{
    return fetch_ledger_of(query, LF_OF_CATEGORY, subject, ledger, error);
}

typedef struct {
    int32_t function, loop, site;
} placement;

static int by_function_and_loop(const void *left, const void *right)
{
    const placement *a = left, *b = right;
    return a->function != b->function ? LF_ORDER(a->function, b->function)
                                      : LF_ORDER(a->loop, b->loop);
}

static size_t add_part(lf_nesting *inner, lf_part_kind kind, int32_t function)
{
    size_t row = lf_table_add_row(&inner->parts.table);
    inner->parts.kind[row] = (int8_t)kind;
    inner->function_of[row] = function;
    return row;
}

static void number_loops(lf_contents *contents)
{
    lf_nesting *inner = &contents->nesting;
    const lf_query_breakdown *functions = &contents->breakdowns[LF_OF_FUNCTION];
    size_t count = contents->sites.rows;
    placement *all = lf_alloc(count, sizeof *all);
    for (size_t site = 0; site < count; site++)
        all[site] =
            (placement){functions->holder_of_site[site], contents->sites.loop[site], (int32_t)site};
    lf_sort(all, count, sizeof *all, by_function_and_loop);

    inner->parts.table.schema = functions->parts.table.schema;
    inner->function_of = lf_arena_alloc(&contents->arena, count + 2, sizeof(int32_t));
    inner->loop_of = lf_arena_alloc(&contents->arena, count + 2, sizeof(int32_t));
    inner->part_of_site = lf_arena_alloc(&contents->arena, count, sizeof(int32_t));
    add_part(inner, LF_PART_APPLICATION, -1);
    add_part(inner, LF_PART_REST, -1);
    for (const placement *it = all; it < all + count; it++) {
        if (it == all || by_function_and_loop(it - 1, it)) {
            size_t row = add_part(inner, LF_PART, it->function);
            inner->loop_of[row] = it->loop;
            inner->parts.name[row] = contents->catalog.loops.name[it->loop];
            inner->parts.module[row] = functions->parts.module[it->function];
            inner->parts.category[row] = functions->parts.category[it->function];
        }
        inner->part_of_site[it->site] = (int32_t)inner->parts.rows - 1;
    }
    inner->reducer = lf_reducer_create(inner->parts.rows);
    free(all);
}

bool lf_fetch_inner_loops(const lf_query *query, const lf_ledger *ledger, lf_inner_loops *inner,
                          lf_error *error)
{
    inner->terms.count = 0;
    inner->only_some_repeats_list = false;
    if (ledger->of != LF_OF_FUNCTION)
        return true;
    const lf_nesting *nesting = &query->contents->nesting;
    if (!nesting->reducer)
        number_loops(query->contents);
    inner->parts = nesting->parts;
    inner->function_of = nesting->function_of;
    inner->loop_of = nesting->loop_of;
    const lf_joining joining = {nesting->reducer, nesting->part_of_site, 0,
                                LF_REST_AFTER_APPLICATION};
    const lf_ledger_subject *subject = &ledger->subject;
    bool has_base = subject->base_config >= 0;
    lf_profile base = {0}, test = {0};
    bool read = lf_fetch_joined(query, subject->config, &joining, &test, error) &&
                (!has_base || lf_fetch_joined(query, subject->base_config, &joining, &base, error));
    inner->only_some_repeats_list =
        test.runs_with_loops < test.run_count || base.runs_with_loops < base.run_count;
    if (read && !inner->only_some_repeats_list)
        lf_add_terms(ledger, LF_OF_LOOP, &inner->parts, has_base ? &base : NULL, &test,
                     &inner->terms);
    lf_profile_release(&base);
    lf_profile_release(&test);
    return read;
}

/* The first term whose function is at least this one. */
static size_t first_term(const lf_inner_loops *inner, int32_t function)
{
    size_t low = 0, high = inner->terms.count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (inner->function_of[inner->terms.items[middle].part] < function)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

lf_terms lf_loops_of_function(const lf_inner_loops *inner, const lf_ledger *ledger,
                              const lf_term *function)
{
    size_t first = first_term(inner, function->part), end = first_term(inner, function->part + 1);
    if (first == end)
        return (lf_terms){0};
    lf_terms found = {.items = inner->terms.items + first, .count = end - first};
    lf_cap_waiting(&found, function);
    lf_sort_terms(ledger, found.items, found.count);
    return found;
}

void lf_inner_loops_free(lf_inner_loops *inner)
{
    free(inner->terms.items);
    *inner = (lf_inner_loops){0};
}
