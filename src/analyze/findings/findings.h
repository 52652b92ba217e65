/* All that is concluded about one app, as data for whoever words or draws it. */
#ifndef LF_ANALYZE_FINDINGS_FINDINGS_H
#define LF_ANALYZE_FINDINGS_FINDINGS_H

#include "analyze/findings/advice.h"
#include "analyze/findings/changes.h"
#include "analyze/findings/ledger.h"
#include "analyze/findings/losses.h"
#include "analyze/findings/steps.h"

/* Initialise with {0}. */
typedef struct {
    const lf_catalog *catalog; /* whose configs and loops these are */
    lf_regressions regressions;
    LF_VECTOR(lf_change) worst_pairs; /* of each comparison */
    LF_VECTOR(lf_loss) losses;        /* of each series, at its judged point */
    LF_VECTOR(lf_step) steps;         /* of each history in turn */
    lf_ledgers step_ledgers;          /* one for each step of a whole run */
    bool has_advice, has_step;
    lf_advice advice;    /* what to optimise first, in the fastest config that has advice */
    int32_t step_config; /* the first config of the history with the largest step */
} lf_app_findings;

void lf_app_findings_free(lf_app_findings *findings);

#endif
