/* Verifies a store: reads every cell, which checks it, and then checks that rows lie where the
 * catalog says. */
#include "model/digests.h"
#include "store/read/reading.h"

enum { STEP_ROWS = 4 * LF_BLOCK_ROWS };

typedef struct {
    lf_store *store;
    size_t part, parts;
    size_t turn; /* work that cannot be split goes to the parts in turn */
    void *cells;
    lf_error *error;
} checking;

static bool is_my_turn(checking *state)
{
    bool is_mine = state->turn == state->part;
    state->turn = state->turn + 1 < state->parts ? state->turn + 1 : 0;
    return is_mine;
}

/* The first row of a part's share: shares are whole blocks. */
static size_t share_start(const checking *state, size_t rows, size_t part)
{
    return LF_MIN(lf_block_count(rows) * part / state->parts * LF_BLOCK_ROWS, rows);
}

static bool read_rows(checking *state, lf_cell_source *source, size_t first, size_t end)
{
    if (!source)
        return false;
    if (source->first_checksum < 0)
        return first ||
               lf_check_unwritten(state->store, source, state->cells, STEP_ROWS, state->error);
    end = LF_MIN(end, source->rows);
    for (size_t row = first; row < end; row += STEP_ROWS)
        if (!lf_read_source(state->store, source, row, LF_MIN(end - row, (size_t)STEP_ROWS),
                            state->cells, state->error))
            return false;
    return true;
}

static bool check_table(checking *state, const lf_schema *schema)
{
    size_t rows = lf_store_rows(state->store, schema);
    for (int c = 0; c < schema->column_count; c++) {
        bool split = schema->columns[c].type != LF_TEXT && lf_block_count(rows) >= state->parts;
        if ((split || is_my_turn(state)) &&
            !read_rows(state, lf_open_column(state->store, schema, c, state->error),
                       split ? share_start(state, rows, state->part) : 0,
                       split ? share_start(state, rows, state->part + 1) : rows))
            return false;
    }
    return true;
}

static bool check_digest(checking *state, const lf_schema *digest)
{
    for (int c = 0; c < digest->column_count; c++)
        if (!read_rows(state, lf_open_member(state->store, digest, c, state->error), 0, SIZE_MAX))
            return false;
    return true;
}

/* Column 0 of `schema` names each row's owner, a row of `owners`. Checks that the row lies in the
 * owner's range, which starts at its `first_column`. Reading the catalog has a check of its own
 * that the ranges cover the table without gaps. */
static bool check_owners(checking *state, const lf_schema *schema, const lf_schema *owners,
                         int first_column)
{
    size_t rows = lf_store_rows(state->store, schema), count = lf_store_rows(state->store, owners);
    int64_t *firsts = lf_alloc(count + 1, sizeof *firsts);
    firsts[count] = (int64_t)rows;
    bool ok =
        lf_store_read_column(state->store, owners, first_column, 0, count, firsts, state->error);
    size_t end = share_start(state, rows, state->part + 1);
    for (size_t first = share_start(state, rows, state->part); ok && first < end;
         first += STEP_ROWS) {
        size_t step = LF_MIN(end - first, (size_t)STEP_ROWS);
        const int32_t *owner = state->cells;
        ok = lf_store_read_column(state->store, schema, 0, first, step, state->cells, state->error);
        for (size_t i = 0; ok && i < step; i++)
            if ((int64_t)(first + i) < firsts[owner[i]] ||
                (int64_t)(first + i) >= firsts[owner[i] + 1])
                ok = lf_damaged(state->store, state->error,
                                "row %zu of /%s is not where /%s says it is", first + i,
                                schema->name, owners->name);
    }
    free(firsts);
    return ok;
}

static bool check_all(checking *state)
{
    bool ok = true;
    for (const lf_schema *const *schema = lf_schemas; ok && *schema; schema++)
        ok = check_table(state, *schema);
    for (const lf_schema *const *digest = lf_digest_schemas; ok && *digest; digest++)
        ok = !is_my_turn(state) || check_digest(state, *digest);
    if (ok && is_my_turn(state)) {
        lf_catalog catalog = lf_catalog_empty();
        ok = lf_store_read_catalog(state->store, &catalog, state->error);
        lf_catalog_free(&catalog);
    }
    return ok &&
           check_owners(state, &lf_observations_schema, &lf_runs_schema,
                        LF_INDEX(runs, first_observation)) &&
           check_owners(state, &lf_samples_schema, &lf_runs_schema, LF_INDEX(runs, first_sample)) &&
           check_owners(state, &lf_stats_schema, &lf_configs_schema,
                        LF_INDEX(configs, first_stat)) &&
           check_owners(state, lf_breakdowns[LF_OF_FUNCTION].samples, &lf_runs_schema,
                        LF_INDEX(runs, first_function)) &&
           check_owners(state, &lf_threads_schema, &lf_runs_schema, LF_INDEX(runs, first_thread));
}

bool lf_store_verify(lf_store *store, int part, int parts, lf_error *error)
{
    checking state = {.store = store,
                      .part = (size_t)part,
                      .parts = (size_t)parts,
                      .cells = lf_alloc(STEP_ROWS, sizeof(double)),
                      .error = error};
    lf_quiet before = lf_quiet_begin();
    bool ok = check_all(&state);
    lf_quiet_end(before);
    free(state.cells);
    return ok;
}
