/* What each lever could gain on each part of a config. */
#ifndef LF_ANALYZE_FINDINGS_ADVICE_H
#define LF_ANALYZE_FINDINGS_ADVICE_H

#include "analyze/findings/ledger.h"
#include "analyze/profile.h"

/* A lever is advised only if it would save at least this share of the run. */
#define LF_LEAST_SAVING_PCT 0.1

/* The levers before LF_LEVERS apply to a loop, and ONE View models the first three of them. Those
 * from LF_LEVERS on apply to time outside the loops. */
typedef enum {
    LF_LEVER_VECTORISE,
    LF_LEVER_SCALAR_INTEGER,
    LF_LEVER_BALANCE,
    LF_LEVER_SCALE,
    LF_LEVERS,
    LF_LEVER_MPI = LF_LEVERS,
    LF_LEVER_OPENMP,
    LF_LEVER_MATH,
    LF_LEVER_IO,
    LF_LEVER_IDLE,
    LF_LEVER_UNPROFILED,
    LF_LEVER_ASLEEP,
    LF_ALL_LEVERS
} lf_lever;
const char *lf_lever_name(lf_lever lever);

/* What a lever could gain on a loop, as the mean over the runs of a config. ONE View models each
 * assembly version of the loop, and the minor versions are often remainder loops that would not
 * gain. So the figures are for the version with most to gain, except that the `total_` ones are for
 * all versions. Savings and gains refer to Total Time, where the runs have it. */
typedef struct {
    int32_t config, part;
    lf_lever lever;
    double coverage_pct, loop_speedup;
    double saving_pct, total_saving_pct;
    double gain, total_gain;  /* NaN if nothing of the run would be left */
    double all_versions_gain; /* total_gain where that prints as more than gain; else NaN */
    float vec_ratio_pct, vec_length_pct;
    int32_t issues; /* see issues.h; -1 if unknown */
} lf_advice;

typedef struct lf_adviser lf_adviser;
lf_adviser *lf_adviser_create(const lf_catalog *catalog);
void lf_adviser_destroy(lf_adviser *adviser);

#define LF_ADVICE_NEEDS                                                                            \
    (LF_BIT(stats, n) | LF_BIT(stats, coverage_pct) | LF_BIT(stats, mean_s) |                      \
     LF_BIT(stats, max_time_s))
/* The columns of /observations that lf_adviser_add_run reads. */
lf_columns lf_adviser_columns(void);

/* Starts on a config. Its profile must have LF_ADVICE_NEEDS and last until the next call. Then add
 * each of the config's runs, and its point of a series if it has one. */
void lf_adviser_begin(lf_adviser *adviser, const lf_profile *profile);
void lf_adviser_add_run(lf_adviser *adviser, const lf_observations *rows,
                        const int32_t *part_of_site);
void lf_adviser_add_point(lf_adviser *adviser, const lf_scaling *rows, lf_row_range point);

/* Fills `advice` for a lever on a part of the current config. False if it is not worth advising. */
bool lf_advise(const lf_adviser *adviser, int32_t part, lf_lever lever, lf_advice *advice);
/* Fills `advice` for removing a term of a config's own ledger by category, such as MPI or <idle>.
 * False if no lever applies to the term, or the saving is too small. */
bool lf_advise_outside(const lf_ledger *ledger, const lf_term *term, lf_advice *advice);
/* The advice with the largest total saving on a listed loop, or a zeroed one if there is none. */
lf_advice lf_first_advice(const lf_adviser *adviser);
/* The coverage of the loops for which ONE View has modelled a speed-up. */
double lf_analysed_pct(const lf_adviser *adviser);
/* The row of the profile's hottest part if no lever is advice for it; else -1. */
ptrdiff_t lf_hottest_without_lever(const lf_adviser *adviser);

#endif
