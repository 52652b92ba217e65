/* The small tables that say what a store holds: everything but the per-loop figures. */
#ifndef LF_MODEL_CATALOG_H
#define LF_MODEL_CATALOG_H

#include "base/arena.h"
#include "model/pairs.h"
#include "model/schema.h"

/* Text columns of /runs with names that users choose: the labels, or the facts. */
typedef struct {
    size_t count;
    const char **keys;    /* sorted */
    const char ***values; /* values[key][run], "" where unset */
} lf_keyed;

/* An application's parts are consecutive: <application>, its rest, then the others. */
typedef struct {
    lf_exports exports;
    lf_runs runs;
    lf_keyed labels, facts;
    lf_metrics metrics; /* no rows in a store of format 1 */
    lf_configs configs;
    lf_loops loops;
    /* Set by lf_catalog_index. Config c's runs are config_runs[config_start[c]] onwards. */
    int32_t *config_runs, *config_start;
    bool has_copies; /* whether a run is a copy of another */
    /* The breakdown in use. It is the loops, unless lf_catalog_of made this catalog. */
    lf_of of;
    lf_parts parts;
    int32_t *config_application; /* the <application> part of each config's app, or -1 */
    struct lf_study *study;      /* see study/cohorts.h */
    lf_arena arena;
} lf_catalog;

enum { LF_REST_AFTER_APPLICATION = 1 };

lf_catalog lf_catalog_empty(void);
/* Call once runs, configs and loops are filled in. False if they contradict each other. */
bool lf_catalog_index(lf_catalog *catalog);
/* Does the part of lf_catalog_index that needs no loops. */
bool lf_catalog_index_runs(lf_catalog *catalog);
void lf_catalog_free(lf_catalog *catalog);
/* A view of an indexed catalog, with the parts of another breakdown. It owns nothing, and lasts as
 * long as `arena`. */
lf_catalog lf_catalog_of(const lf_catalog *catalog, lf_of of, const lf_parts *parts,
                         lf_arena *arena);
/* A view of the loops as a table of parts, in which `module` and `category` are NULL. */
lf_parts lf_loops_as_parts(const lf_loops *loops);

/* A config's configs.run_count[config] runs, in order. */
const int32_t *lf_config_runs(const lf_catalog *catalog, int32_t config);

/* Whether a config holds superseded runs, or copies of other repeats. Such a config has no
 * statistics, and is in no series or comparison. */
static inline bool lf_is_excluded(const lf_catalog *catalog, int32_t config)
{
    return catalog->configs.excluded[config] > 0;
}

/* A run's value in a column of /metrics, or NaN. */
double lf_run_metric(const lf_catalog *catalog, int32_t run, int column);

/* A column for each key that has a value in one of the runs. */
lf_keyed lf_keyed_of(const lf_pairs *runs, size_t run_count, lf_arena *arena);
/* The column of a key, or NULL. */
const char *const *lf_keyed_column(const lf_keyed *keyed, const char *key);
/* The column of a label, else of a fact, else of the runs' `name`; NULL if there is none. */
const char *const *lf_catalog_column(const lf_catalog *catalog, const char *key);
/* A config's label as a positive whole number, or -1. */
int32_t lf_config_count_label(const lf_catalog *catalog, int32_t config, const char *key);
/* Whether it is `processes`, `threads` or `workers`. */
bool lf_is_layout_key(const char *key);
/* A text as a positive whole number, or -1. NULL is accepted. */
int32_t lf_to_count(const char *text);

/* Whether the export of one of its runs lists no outer loops. Format 1 does not record that. */
bool lf_config_lists_only_innermost(const lf_catalog *catalog, int32_t config);

/* Whether the export of a config's first run holds one run or repeats of one, rather than different
 * runs side by side. */
static inline bool lf_is_report_of_one_config(const lf_catalog *catalog, int32_t config)
{
    int8_t kind = catalog->exports.kind[catalog->runs.export[*lf_config_runs(catalog, config)]];
    return kind == LF_SINGLE || kind == LF_STABILITY;
}

/* When merged stores have the same path, one gets "#" and this many digits of its hash appended. */
enum { LF_PATH_HASH = 12 };

/* What to call an export: its file's stem, or its experiment's directory. */
lf_span lf_export_name(const char *path);
/* The part of a file's or folder's name that a person chose, without extensions or ONE View's
 * suffix. It is empty if ONE View chose the whole name. */
lf_span lf_chosen_name(lf_span name);

#endif
