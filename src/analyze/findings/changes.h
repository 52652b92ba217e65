/* What a config's verdicts against its baseline come to, and which of many pairs is the worst. */
#ifndef LF_ANALYZE_FINDINGS_CHANGES_H
#define LF_ANALYZE_FINDINGS_CHANGES_H

#include "analyze/findings/cause.h"
#include "analyze/findings/ledger.h"
#include "analyze/verdicts.h"
#include "study/caveats.h"

typedef struct {
    int32_t base_config, config;
    lf_verdict verdict;    /* of the whole run */
    lf_conditions differs; /* set by the caller, which knows what the question varies */
    double change_pct;     /* NaN unless both sides have a whole-run time */
    lf_cause cause;        /* the part with over half of the whole run's change */
    lf_cause slower_part;  /* of the parts judged slower, the one that lost most */
    size_t slower_parts, faster_parts;
} lf_change;

/* Appends the verdicts on one config of a comparison, which is row `number` of /comparisons, and
 * returns how the two are not alike. The stored tables and the commands both come from here. */
lf_caveat lf_judge_pair(const lf_catalog *catalog, const lf_group *comparison, int32_t number,
                        double threshold_pct, const lf_profile *base, const lf_profile *test,
                        lf_compare *rows);

/* Sums up the rows of one pair, which start with <application>. It does not set the cause:
 * lf_blame_change does, from the ledger of that pair. */
lf_change lf_find_change(const lf_parts *parts, int32_t base_config, const lf_compare *rows);
void lf_blame_change(lf_change *change, const lf_ledger *ledger);

/* Totals over many pairs. Initialise with {0}. */
typedef struct {
    size_t pairs;
    size_t timed, slower;     /* pairs whose whole runs can be compared; those judged slower */
    size_t unlike;            /* pairs whose conditions differ */
    size_t with_slower_parts; /* pairs with a slower part, whatever the whole run did */
    lf_change worst;          /* the largest change_pct, of the slower pairs if there are any */
    lf_change worst_part;     /* the pair whose slower_part lost most */
} lf_regressions;

void lf_add_change(lf_regressions *regressions, const lf_change *change);

#endif
