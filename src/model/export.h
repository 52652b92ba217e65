/* An export as a reader hands it over: only what its content says, nothing from its path or from
 * the job. All texts are UTF-8. */
#ifndef LF_MODEL_EXPORT_H
#define LF_MODEL_EXPORT_H

#include "model/pairs.h"
#include "model/schema.h"

/* A category or a module, and what it took. */
typedef struct {
    const char *name;
    float time_s, coverage_pct;
} lf_part;

typedef struct {
    lf_part *items;
    size_t count;
} lf_parts;

/* What the export does not state is "", -1 or NaN. */
typedef struct {
    const char *name; /* never "": run_0 where the export gives none */
    const char *app;  /* the executable's name, else a title that is not generic */
    int32_t processes;
    int32_t threads;          /* per process, as stated: never the result of a division */
    int32_t observed_threads; /* over all processes */
    double total_time_s;
    double profiled_time_s;
    lf_pairs facts; /* date is "YYYY-MM-DD HH:MM:SS" */
    lf_parts categories, modules;
    /* `run` is NULL, and `site` holds numbers of the reader's lf_places. A column that the export
     * lacks is NULL; site, asm_id, coverage_pct and time_s never are, unless there are no rows. */
    lf_observations observations;
} lf_run;

typedef struct {
    lf_export_kind kind;
    lf_run *runs; /* at least one */
    size_t run_count;
    int32_t reference_run; /* scalability: index into `runs`; else -1 */
    bool weak;
} lf_export;

#endif
