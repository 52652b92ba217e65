/* The runs of a store that a question is about. A query never changes: another choice of runs, or
 * another way to make configs of them, is another query. */
#ifndef LF_QUERY_QUERY_H
#define LF_QUERY_QUERY_H

#include "query/contents.h"
#include "query/keys.h"
#include "study/names.h"

/* An application with chosen runs. */
typedef struct {
    const char *name;
    int32_t application, part_end; /* its parts, from <application> up to part_end */
    int32_t *configs;              /* the chosen ones, in order */
    size_t config_count, run_count;
} lf_app;

typedef struct lf_query {
    lf_contents *contents;
    const lf_catalog *stored; /* the catalog of the contents */
    /* The stored catalog, except that a config with some runs chosen has only those. A config with
     * none chosen keeps them all, so that it can be a baseline. first_stat is -1 where /stats no
     * longer applies. */
    lf_catalog catalog;
    lf_texts conditions;   /* of --where */
    bool narrowed;         /* whether some run is not chosen */
    bool regrouped;        /* whether any config differs from the stored one */
    bool has_only_regions; /* whether the functions of every chosen run are regions */
    double time_step_s;    /* the finest among the chosen runs; see model/precision.h */
    const bool *run_chosen, *config_chosen;
    const lf_app *apps;
    size_t app_count;
    const lf_app *const *apps_by_name;
    struct lf_common *common;

    const lf_query_breakdown *breakdown;  /* of the catalog's parts; NULL for loops */
    const struct lf_query **by_breakdown; /* by breakdown: the queries that lf_query_of has made */
    lf_arena *arena;                      /* holds this query */
} lf_query;

/* Runs in an excluded config are listed and exported, but take no part in any other answer. */
typedef enum { LF_RUNS_THAT_COUNT, LF_ALL_RUNS } lf_eligible_runs;

/* The runs that meet every condition, such as "threads>4"; or NULL, if there are none or a
 * condition is wrong. It lasts as long as the contents. */
const lf_query *lf_query_where(lf_contents *contents, const char *const *conditions, size_t count,
                               lf_eligible_runs eligible, lf_error *error);

/* The same runs and configs, divided into other parts; or NULL. It lasts as long as the query. */
const lf_query *lf_query_of(const lf_query *query, lf_of of, lf_error *error);

/* Fails if the runs are of regions, and `of` is a sort of part that regions do not have. */
bool lf_check_parts_exist(const lf_query *query, lf_of of, lf_error *error);

/* The queries below last as long as both `arena` and `query`, and have the parts of `query`. */

/* A query of the runs marked in `chosen`, which must last as long as that query. */
const lf_query *lf_query_of_runs(const lf_query *query, const bool *chosen, lf_arena *arena);
/* The query without the configs that are only copies of another chosen config. */
const lf_query *lf_query_without_copies(const lf_query *query, lf_arena *arena);
/* The chosen runs of one app, in the same configs. `query` is one of loops. */
const lf_query *lf_query_of_app(const lf_query *query, const lf_app *app, lf_arena *arena);
/* The same runs, with each stored config split where its runs differ in these keys. */
const lf_query *lf_query_split(const lf_query *query, const lf_keys *keys, lf_arena *arena);

/* Whether some chosen run lists functions, and none lists a loop. */
bool lf_has_only_functions(const lf_query *query);
/* The chosen application of this name, or NULL. */
const lf_app *lf_find_app(const lf_query *query, const char *name);
/* The short name of each config; see study/names.h. */
const char *const *lf_short_names_of(const lf_query *query, lf_name_scope scope);

#endif
