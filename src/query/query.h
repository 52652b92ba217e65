/* An open store, and the runs of it that a question is about. */
#ifndef LF_QUERY_QUERY_H
#define LF_QUERY_QUERY_H

#include "analyze/profile.h"
#include "store/read/store.h"

/* An application with chosen runs. */
typedef struct {
    const char *name;
    int32_t application, loop_end; /* its loops, from <application> up to loop_end */
    int32_t *configs;              /* the chosen ones, in order */
    size_t config_count, run_count;
} lf_app;

typedef struct {
    const char *path;
    lf_store *store;
    lf_catalog stored;
    /* The stored catalog, but a config with some runs chosen has only those. One with none keeps
     * them all, to serve as a baseline. first_stat is -1 where /stats no longer applies. */
    lf_catalog catalog;
    bool narrowed;  /* whether some run is not chosen */
    bool regrouped; /* whether any config differs from the stored one */
    bool *run_chosen, *config_chosen;
    LF_VECTOR(lf_app) apps;
    lf_sites sites; /* see lf_fetch_sites */
    struct lf_reducer *reducer;
    lf_arena arena;
} lf_query;

/* Every run is chosen at first. Close the query even after a failure. */
bool lf_query_open(lf_query *query, const char *path, lf_error *error);
void lf_query_close(lf_query *query);

/* Chooses the runs that meet every condition, such as "threads>4", in place of the last choice.
 * Fails if there are none. */
bool lf_query_choose(lf_query *query, const char *const *conditions, size_t count, lf_error *error);

/* Splits each config whose runs differ in these columns of /runs. With none, joins them again. */
void lf_query_split(lf_query *query, const char *const *const *columns, size_t count);

/* Each run's value of a label, a fact, `name`, `app`, `config`, `export` or `workers`. NULL, and
 * an error that lists the keys, if there is no such key. */
const char *const *lf_query_column(lf_query *query, const char *key, lf_error *error);

/* The columns of keys that are separated by commas. */
typedef struct {
    const char **keys;
    const char *const **columns;
    size_t count;
} lf_keys;
bool lf_query_keys(lf_query *query, const char *list, lf_keys *keys, lf_error *error);

/* A config's value in a column of /runs: that of its first run. */
const char *lf_query_value(const lf_query *query, const char *const *column, int32_t config);
/* The chosen application of this name, or NULL. */
const lf_app *lf_query_app(const lf_query *query, const char *name);

#endif
