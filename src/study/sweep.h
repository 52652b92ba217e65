/* The configs of one app, laid out by their factors so that they can be paired.
 *
 * Terms
 *   cell   The configs of one cohort that have the same level of every factor. It is nearly always
 *          one config.
 *   level  One of the values of a factor.
 *   set    The cells of one cohort that differ in one factor alone.
 *
 * Order of decisions
 *   1. The factors are the labels that vary within a cohort, or the keys that are asked for.
 *   2. The workers, and the stated compiler, flags and settings, are added only if they tell
 *      configs apart that the labels do not. Otherwise they merely follow a label.
 *   3. Factors that always change together become one, named after all of them. */
#ifndef LF_STUDY_SWEEP_H
#define LF_STUDY_SWEEP_H

#include "study/groups.h"

/* The level of a config that lacks the label. */
#define LF_NO_LEVEL "(none)"

typedef struct {
    const char *key;     /* several, joined by commas, if they always change together */
    const char **levels; /* in order */
    int32_t level_count, base;
    int32_t *of_cell; /* its level in each cell */
    bool is_joint;    /* it stands for several keys */
    bool is_stated;   /* its levels are the makers of compilers, in place of the labels */
    bool is_asked;    /* false if it only serves to pair the others */
} lf_sweep_factor;

typedef struct {
    lf_class *cells;
    size_t cell_count;
    lf_sweep_factor *factors;
    size_t factor_count;
    /* The cohorts as a factor, under the name of a label that stands for them if there is one.
     * Cells of two cohorts are never paired. */
    lf_sweep_factor cohort;
    uint64_t *hashes; /* by cell: see lf_hash_of_level */
} lf_sweep;

/* `asked` has the keys whose effects are wanted, and is empty for all. It lasts as long as `arena`.
 */
lf_sweep lf_lay_out_sweep(const lf_catalog *catalog, const lf_keys *asked, const int32_t *configs,
                          size_t count, lf_arena *arena);

/* Makes `value` the base level of the factors that have it, or only of `key` unless that is NULL.
 * False if none has it. */
bool lf_set_base_level(lf_sweep *sweep, const char *key, const char *value);

/* Does that for the baseline of a job, as far as its values are levels. */
void lf_set_base_levels(lf_sweep *sweep, const lf_comparison_request *request, lf_arena *arena);

/* A cell's hash is the sum of these over its factors and its cohort, which counts as the last
 * factor. So the hash of a cell with one level changed is found without going through the others.
 */
uint64_t lf_hash_of_level(size_t factor, int32_t level);

/* The sets of a factor, including those of one cell. A set lists cells where a class
 * lists configs, in order. */
lf_classes lf_list_sets(const lf_sweep *sweep, size_t factor, lf_arena *arena);

#endif
