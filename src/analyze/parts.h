/* From the functions, modules or categories that runs list, to the parts of their apps. */
#ifndef LF_ANALYZE_PARTS_H
#define LF_ANALYZE_PARTS_H

#include "model/schema.h"

/* The module of an app whose runs give their executables different names. */
#define LF_ANY_EXECUTABLE "<executable>"

/* A part as a run names it. */
typedef struct {
    int32_t app;
    lf_part_kind kind;
    bool in_executable;
    bool is_from_loops; /* a sum of loops; never merged with a part that ONE View lists */
    const char *module, *name, *category;
    const char *executable; /* what the run calls it, if `in_executable` */
    float coverage_pct;     /* a part gets the category of its largest sighting */
} lf_sighting;

/* Makes the sighting of a part. `executable` is the run's name for its executable, or "". A module
 * or a category needs no `module` or `category`. */
lf_sighting lf_sight(lf_of of, const char *executable, const char *module, const char *name,
                     const char *category);

/* A part's module as a run with this executable names it. Only LF_ANY_EXECUTABLE is changed. */
const char *lf_module_in_run(const char *module, const char *executable);

/* Fills an empty table, but for `run_count`, in an order that depends only on the sightings. An app
 * that has any gets <application>, <rest> and a part for each module and name; its executables are
 * one module. Returns the part of each sighting; the caller frees it. Texts are not copied. */
int32_t *lf_tabulate_parts(lf_of of, const lf_sighting *sightings, size_t count,
                           const char *const *apps, size_t app_count, lf_parts *parts);

#endif
