#include "query/fetch/rows.h"

bool lf_fetch_observations(const lf_query *query, int32_t run, lf_columns wanted,
                           lf_observations *observations, lf_error *error)
{
    const lf_runs *runs = &query->stored->runs;
    return lf_store_read(query->contents->store, &observations->table, wanted,
                         (size_t)runs->first_observation[run], (size_t)runs->observation_count[run],
                         error);
}

/* The first row, from *row on, whose first column is above `value`. Gallops, so that rows near the
 * start are found in the blocks that are already cached. */
static bool first_above(lf_store *store, const lf_schema *schema, int32_t value, size_t *row,
                        bool near, lf_error *error)
{
    size_t high = lf_store_rows(store, schema), step = near ? 1024 : high;
    while (*row < high) {
        size_t middle = *row + LF_MIN(step, (high - *row) / 2);
        int32_t found;
        if (!lf_store_read_column(store, schema, 0, middle, 1, &found, error))
            return false;
        if (found <= value)
            *row = middle + 1;
        else
            high = middle;
        step = LF_MIN(2 * step, high);
    }
    return true;
}

bool lf_fetch_matching(const lf_query *query, lf_table *table, lf_columns wanted, int32_t value,
                       lf_error *error)
{
    size_t first = 0;
    if (!first_above(query->contents->store, table->schema, value - 1, &first, false, error))
        return false;
    size_t end = first;
    return first_above(query->contents->store, table->schema, value, &end, true, error) &&
           lf_store_read(query->contents->store, table, wanted, first, end - first, error);
}
