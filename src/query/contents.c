#include "query/contents.h"

bool lf_contents_open(lf_contents *contents, const char *path, lf_conditions across,
                      lf_error *error)
{
    *contents = (lf_contents){.path = path,
                              .store = lf_store_open(path, error),
                              .catalog = lf_catalog_empty(),
                              .sites = LF_EMPTY(sites),
                              .series = LF_EMPTY(series),
                              .comparisons = LF_EMPTY(comparisons)};
    if (!contents->store || !lf_store_read_catalog(contents->store, &contents->catalog, error) ||
        !lf_read_requests(contents, error))
        return false;
    lf_start_study(&contents->catalog, across | contents->requests->across, &contents->arena);
    return true;
}

void lf_contents_close(lf_contents *contents)
{
    if (contents->reducer)
        lf_reducer_destroy(contents->reducer);
    for (lf_of of = 0; of < LF_BREAKDOWNS; of++) {
        lf_query_breakdown *breakdown = &contents->breakdowns[of];
        if (breakdown->reducer)
            lf_reducer_destroy(breakdown->reducer);
        lf_part_directory_destroy(breakdown->directory);
        lf_table_free(&breakdown->parts.table);
        lf_close_breakdown(&breakdown->stored);
    }
    lf_detail_reader_free(&contents->detail);
    lf_reducer_destroy(contents->nesting.reducer);
    lf_table_free(&contents->nesting.parts.table);
    lf_table_free(&contents->sites.table);
    lf_table_free(&contents->series.table);
    lf_table_free(&contents->comparisons.table);
    lf_catalog_free(&contents->catalog);
    lf_arena_free(&contents->arena);
    lf_store_close(contents->store);
    *contents = (lf_contents){0};
}

bool lf_read_sites(lf_contents *contents, lf_columns wanted, lf_error *error)
{
    lf_table *sites = &contents->sites.table;
    lf_columns present = lf_table_present(sites);
    wanted |= present | LF_BIT(sites, loop);
    return wanted == present || lf_store_read(contents->store, sites, wanted, 0,
                                              lf_store_rows(contents->store, sites->schema), error);
}

bool lf_read_groups(lf_contents *contents, lf_table *table, lf_error *error)
{
    if (table->rows || lf_store_read_all(contents->store, table, error))
        return true;
    lf_table_free(table);
    return false;
}

const lf_job_requests *lf_read_requests(lf_contents *contents, lf_error *error)
{
    if (contents->requests)
        return contents->requests;
    lf_job_requests *requests = lf_arena_alloc(&contents->arena, 1, sizeof *requests);
    const char *text;
    if (lf_store_setting(contents->store, "job", &text, error) &&
        lf_job_requests_parse(text, contents->path, &contents->arena, requests, error))
        contents->requests = requests;
    else
        error->status = LF_EXIT_FAILED; /* a bad job in a store is damage, not a usage error */
    return contents->requests;
}

lf_reducer *lf_loop_reducer(lf_contents *contents)
{
    if (!contents->reducer)
        contents->reducer = lf_reducer_create(contents->catalog.loops.rows);
    return contents->reducer;
}

bool lf_contradiction(const lf_contents *contents, const char *table, lf_error *error)
{
    return LF_FAIL(error, "%s is damaged: /%s contradicts the other tables", contents->path, table);
}
