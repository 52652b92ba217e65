#include "query/fetch/rows.h"

bool lf_fetch_observations(const lf_query *query, int32_t run, lf_columns wanted,
                           lf_observations *observations, lf_error *error)
{
    const lf_runs *runs = &query->stored->runs;
    return lf_store_read(query->contents->store, &observations->table, wanted,
                         (size_t)runs->first_observation[run], (size_t)runs->observation_count[run],
                         error);
}

bool lf_fetch_matching(const lf_query *query, lf_table *table, lf_columns wanted, int32_t value,
                       lf_error *error)
{
    lf_store *store = query->contents->store;
    lf_row_range rows;
    return lf_store_find(store, table->schema, value, &rows, error) &&
           lf_store_read(store, table, wanted, rows.first, rows.end - rows.first, error);
}
