/* Stage 5: root finds the series and comparisons, so that a wrong request fails before the long
 * write. */
#ifndef LF_AGGREGATE_GROUP_H
#define LF_AGGREGATE_GROUP_H

#include "aggregate/match.h"
#include "study/groups.h"

typedef struct {
    lf_catalog catalog; /* the inventory's, plus the matched loops; it owns only its index */
    lf_groups series, comparisons;
} lf_grouping;

/* Only root has an inventory and gets a grouping. The other ranks get NULL. */
bool lf_stage_group(const lf_job_requests *requests, const lf_inventory *inventory,
                    const lf_numbering *numbering, const lf_matching *matching,
                    lf_grouping **grouping, lf_error *error);
/* Accepts NULL. */
void lf_grouping_destroy(lf_grouping *grouping);

#endif
