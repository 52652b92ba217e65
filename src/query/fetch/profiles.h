/* The statistics of a config's loops, for the runs that are chosen. */
#ifndef LF_QUERY_FETCH_PROFILES_H
#define LF_QUERY_FETCH_PROFILES_H

#include "analyze/profile.h"
#include "query/query.h"

/* Replaces a profile, which is zeroed or was fetched before, with a config's. Its stats have at
 * least the `wanted` columns: from /stats, or reduced afresh if the config was regrouped. */
bool lf_fetch_profile(const lf_query *query, int32_t config, lf_columns wanted, lf_profile *profile,
                      lf_error *error);
/* The same from the observations, with the sites joined as the caller likes. */
bool lf_fetch_reduced(const lf_query *query, int32_t config, lf_reducer *reducer,
                      const int32_t *loop_of_site, lf_profile *profile, lf_error *error);
void lf_profile_release(lf_profile *profile);

#endif
