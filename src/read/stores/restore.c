#include "read/stores/restore.h"

#include "base/intern.h"
#include "read/stores/run_tables.h"
#include "read/stores/waiting.h"

enum { MOST_OPEN = 64 };

/* A store's small tables, and room for one export's observations. */
typedef struct {
    const lf_store_overview *overview;
    lf_store *store;
    lf_exports exports;
    lf_runs runs;
    lf_keyed facts;
    lf_sites sites;
    lf_run_tables *profiles;
    size_t *first_run;      /* by export */
    int32_t *place_of_site; /* by site: its place + 1, or 0 until it is needed */
    lf_observations observations;
    lf_columns written;
    lf_arena arena, scratch;

} open_store;

typedef struct {
    enum { IN_ITS_STORE, WAITING, RESTORED } state;
    size_t number; /* its number in `waiting`, if it is WAITING */
} expectation;

struct lf_restorer {
    lf_places *places;
    open_store *of_expected;
    open_store *of_others[MOST_OPEN]; /* the last used comes first */
    lf_interner expected;             /* addresses of lf_stored_export */
    LF_VECTOR(expectation) expectations;
    lf_waiting *waiting;
};

static void close_store(open_store *it)
{
    if (!it)
        return;
    lf_table *tables[] = {&it->exports.table, &it->runs.table, &it->sites.table,
                          &it->observations.table};
    for (size_t i = 0; i < LF_COUNT(tables); i++)
        lf_table_free(tables[i]);
    lf_run_tables_destroy(it->profiles);
    lf_arena_free(&it->arena);
    lf_arena_free(&it->scratch);
    lf_store_close(it->store);
    free(it);
}

/* Where each owner's rows start, given the owner of each row in increasing order. */
static size_t *starts_of(lf_arena *arena, const int32_t *owners, size_t rows, size_t owner_count)
{
    size_t *starts = lf_arena_alloc(arena, owner_count + 1, sizeof *starts);
    for (size_t row = 0; row < rows; row++)
        starts[owners[row] + 1]++;
    for (size_t i = 0; i < owner_count; i++)
        starts[i + 1] += starts[i];
    return starts;
}

static bool read_small_tables(open_store *it, lf_error *error)
{
    const lf_columns derived =
        LF_BIT(sites, loop) | LF_BIT(sites, app) | LF_BIT(sites, function) | LF_BIT(sites, edition);
    if (!lf_store_read_all(it->store, &it->exports.table, error) ||
        !lf_store_read_all(it->store, &it->runs.table, error) ||
        !lf_store_read_keyed(it->store, "facts", &it->facts, error) ||
        !lf_store_read(it->store, &it->sites.table, ~derived, 0,
                       lf_store_rows(it->store, &lf_sites_schema), error) ||
        !lf_store_written(it->store, &lf_observations_schema, &it->written, error))
        return false;
    it->first_run = starts_of(&it->arena, it->runs.export, it->runs.rows, it->exports.rows);
    it->written |= LF_BIT(observations, time_s) | LF_BIT(observations, coverage_pct);
    it->written &= ~LF_BIT(observations, run);
    it->place_of_site = lf_arena_alloc(&it->arena, it->sites.rows, sizeof(int32_t));
    it->profiles = lf_run_tables_read(it->store, &it->runs, error);
    return it->profiles != NULL;
}

static open_store *open_listed(const lf_store_overview *overview, lf_error *error)
{
    open_store *it = lf_alloc(1, sizeof *it);
    *it = (open_store){.overview = overview,
                       .store = lf_store_open(overview->path, error),
                       .exports = LF_EMPTY(exports),
                       .runs = LF_EMPTY(runs),
                       .sites = LF_EMPTY(sites),
                       .observations = LF_EMPTY(observations)};
    if (it->store && read_small_tables(it, error))
        return it;
    close_store(it);
    return NULL;
}

static int32_t place_of(open_store *it, lf_places *places, int32_t site)
{
    const lf_sites *sites = &it->sites;
    if (!it->place_of_site[site])
        it->place_of_site[site] =
            1 + lf_places_add(places, &(lf_place){sites->module[site], sites->folder[site],
                                                  sites->file[site], sites->regions[site],
                                                  sites->symbol[site], sites->first_line[site],
                                                  sites->last_line[site], sites->partial[site],
                                                  (lf_level)sites->level[site]});
    return it->place_of_site[site] - 1;
}

static lf_run restore_run(open_store *it, size_t row)
{
    const lf_runs *runs = &it->runs;
    lf_run run = lf_unknown_run(runs->name[row]);
    run.app = runs->stated_app[row];
#define COPY(name, ...) run.name = runs->name[row];
    LF_RUN_FIGURES(COPY)
#undef COPY
    run.facts.items = lf_arena_alloc(&it->scratch, it->facts.count, sizeof(lf_pair));
    /* A Profiled Time that was estimated rather than stated is cleared, to be estimated again. */
    if (runs->profiled_error_s[row] != 0)
        lf_fill_missing(LF_DOUBLE, &run.profiled_time_s, 1);
    for (size_t i = 0; i < it->facts.count; i++)
        if (*it->facts.values[i][row])
            run.facts.items[run.facts.count++] =
                (lf_pair){it->facts.keys[i], it->facts.values[i][row]};
    return run;
}

static bool restore(open_store *it, lf_places *places, const lf_stored_export *stored,
                    lf_export *export, lf_error *error)
{
    size_t row = (size_t)stored->holder;
    if (row >= it->exports.rows || !lf_same(it->exports.hash[row], stored->hash))
        return LF_FAIL(error, "%s was replaced while it was being read", stored->store->path);
    size_t first = it->first_run[row], count = it->first_run[row + 1] - first;
    if (!lf_store_read(it->store, &it->observations.table, it->written,
                       (size_t)it->runs.first_observation[first], stored->observations, error))
        return false;
    for (size_t i = 0; i < it->observations.rows; i++)
        it->observations.site[i] = place_of(it, places, it->observations.site[i]);

    lf_arena_reset(&it->scratch);
    *export = (lf_export){.kind = (lf_export_kind)it->exports.kind[row],
                          .runs = lf_arena_alloc(&it->scratch, count, sizeof(lf_run)),
                          .run_count = count,
                          .reference_run = it->exports.reference_run[row],
                          .weak = it->exports.weak[row],
                          .only_innermost_loops = it->exports.only_innermost[row] == 1};
    for (size_t i = 0, next = 0; i < count; i++) {
        size_t rows = (size_t)it->runs.observation_count[first + i];
        export->runs[i] = restore_run(it, first + i);
        export->runs[i].observations.table = lf_table_view(&it->observations.table, next, rows);
        next += rows;
        if (!lf_restore_from_tables(it->profiles, first + i, &it->scratch, &export->runs[i], error))
            return false;
    }
    return true;
}

static lf_export restore_through(open_store **slot, lf_places *places,
                                 const lf_stored_export *stored)
{
    lf_export export;
    lf_error error;
    if (!*slot || (*slot)->overview != stored->store) {
        close_store(*slot);
        *slot = open_listed(stored->store, &error);
    }
    if (!*slot || !restore(*slot, places, stored, &export, &error))
        lf_fatal("%s", error.message);
    return export;
}

/* Moves to the front the slot that has the store, or else a free one, or else the one that was used
 * longest ago. Returns the front slot. */
static open_store **bring_to_front(open_store **slots, const lf_store_overview *overview)
{
    size_t at = 0;
    while (at + 1 < MOST_OPEN && slots[at] && slots[at]->overview != overview)
        at++;
    open_store *found = slots[at];
    for (; at > 0; at--)
        slots[at] = slots[at - 1];
    slots[0] = found;
    return slots;
}

static expectation *expectation_of(const lf_restorer *restorer, const lf_stored_export *stored)
{
    uintptr_t address = (uintptr_t)stored;
    int32_t number =
        lf_intern_find(&restorer->expected, (lf_span){(const char *)&address, sizeof address});
    return number < 0 ? NULL : &restorer->expectations.items[number];
}

void lf_restorer_expect(lf_restorer *restorer, const lf_stored_export *stored)
{
    uintptr_t address = (uintptr_t)stored;
    lf_intern(&restorer->expected, (lf_span){(const char *)&address, sizeof address});
    if (restorer->expectations.count < restorer->expected.keys.count)
        LF_PUSH(restorer->expectations, (expectation){IN_ITS_STORE, 0});
}

/* Moves the exports that are still expected from the open store to `waiting`, so that the store can
 * be closed. */
static void move_expected_to_waiting(lf_restorer *restorer)
{
    const lf_store_overview *overview = restorer->of_expected->overview;
    for (size_t row = 0; row < overview->export_count; row++) {
        expectation *it = expectation_of(restorer, &overview->exports[row]);
        if (!it || it->state != IN_ITS_STORE)
            continue;
        lf_export export =
            restore_through(&restorer->of_expected, restorer->places, &overview->exports[row]);
        *it = (expectation){WAITING, lf_waiting_add(restorer->waiting, &export)};
    }
}

static lf_export restore_runs(lf_restorer *restorer, const lf_stored_export *stored)
{
    expectation *it = expectation_of(restorer, stored);
    if (!it)
        return restore_through(bring_to_front(restorer->of_others, stored->store), restorer->places,
                               stored);
    if (it->state == WAITING)
        return lf_waiting_take(restorer->waiting, it->number);
    if (restorer->of_expected && restorer->of_expected->overview != stored->store)
        move_expected_to_waiting(restorer);
    it->state = RESTORED;
    return restore_through(&restorer->of_expected, restorer->places, stored);
}

lf_export lf_restore(lf_restorer *restorer, const lf_stored_export *stored)
{
    lf_export export = restore_runs(restorer, stored);
    export.data_files = stored->freshness.data_files;
    return export;
}

lf_restorer *lf_restorer_create(lf_places *places, const lf_replacement *output)
{
    lf_restorer *restorer = lf_zalloc(1, sizeof *restorer);
    restorer->places = places;
    restorer->waiting = lf_waiting_create(output);
    return restorer;
}

void lf_restorer_destroy(lf_restorer *restorer)
{
    close_store(restorer->of_expected);
    for (size_t i = 0; i < MOST_OPEN; i++)
        close_store(restorer->of_others[i]);
    lf_interner_free(&restorer->expected);
    free(restorer->expectations.items);
    lf_waiting_destroy(restorer->waiting);
    free(restorer);
}
