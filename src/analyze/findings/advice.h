/* What each lever could gain on each part of a config. */
#ifndef LF_ANALYZE_FINDINGS_ADVICE_H
#define LF_ANALYZE_FINDINGS_ADVICE_H

#include "analyze/findings/ledger.h"
#include "analyze/profile.h"

/* A lever that would save less of the run is no advice. */
#define LF_LEAST_SAVING_PCT 0.1

/* ONE View models the first three. Those after LF_LEVERS lie outside the loops. */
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
    LF_ALL_LEVERS
} lf_lever;
const char *lf_lever_name(lf_lever lever);

/* A lever on a loop, as the mean over the runs of a config. ONE View models each assembly version,
 * and the minor ones are often remainders that would not gain. So the figures are for the version
 * with most to gain, and those called total for all. Savings and gains are of Total Time, where the
 * runs have it. */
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

#define LF_ADVICE_NEEDS (LF_BIT(stats, n) | LF_BIT(stats, coverage_pct))
/* The columns of /observations that lf_adviser_add_run reads. */
lf_columns lf_adviser_columns(void);

/* Turns to a config, whose profile has LF_ADVICE_NEEDS and lasts until the next call. Then add each
 * of its runs, and its point of a series if it has one. */
void lf_adviser_begin(lf_adviser *adviser, const lf_profile *profile);
void lf_adviser_add_run(lf_adviser *adviser, const lf_observations *rows,
                        const int32_t *part_of_site);
void lf_adviser_add_point(lf_adviser *adviser, const lf_scaling *rows, lf_row_range point);

/* False if the lever is no advice for this part of the config. */
bool lf_advise(const lf_adviser *adviser, int32_t part, lf_lever lever, lf_advice *advice);
/* The same for removing a term of the config's own ledger, or one of its categories. */
bool lf_advise_outside(const lf_ledger *ledger, const lf_term *term, lf_advice *advice);
/* What to optimise first: the largest total saving on a listed loop. All is 0 if there is none. */
lf_advice lf_first_advice(const lf_adviser *adviser);

#endif
