/* The verdicts of a comparison, a pair of configs at a time. */
#ifndef LF_QUERY_FETCH_CONFIG_PAIRS_H
#define LF_QUERY_FETCH_CONFIG_PAIRS_H

#include "analyze/findings/changes.h"
#include "query/fetch/profiles.h"
#include "query/selection.h"

typedef struct {
    const lf_group *comparison;
    lf_profile base, test;
    lf_compare rows;  /* they start with <application> */
    lf_change change; /* its cause is not set */
    lf_caveat caveat;
    lf_source source;
    double threshold_pct;
    double doubtful_factor; /* see activity.h */
} lf_config_pair;

/* Is called for each pair, which is valid only during the call. To fail, it sets the error and
 * returns false. */
typedef bool lf_pair_visitor(void *context, lf_config_pair *pair);

/* Visits each config of a selected comparison but its baseline. */
bool lf_fetch_config_pairs(const lf_selection *selection, size_t index, double threshold_pct,
                           lf_pair_visitor *visit, void *context, lf_error *error);

/* The larger coverage that the part of a row has on the two sides. */
double lf_pair_coverage(const lf_config_pair *pair, size_t row);

#endif
