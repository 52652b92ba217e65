/* The statistics of a config's parts, for the runs that are chosen. */
#ifndef LF_QUERY_FETCH_PROFILES_H
#define LF_QUERY_FETCH_PROFILES_H

#include "analyze/profile.h"
#include "query/query.h"

/* Where the times of the parts come from, the best first. */
typedef enum {
    LF_FROM_TABLE,     /* ONE View's own */
    LF_FROM_LOOPS,     /* sums of the listed loops */
    LF_FROM_INNERMOST, /* such sums, where an export lists no outer loops */
    LF_FROM_NOTHING    /* there is only <application> */
} lf_source;

lf_source lf_source_of(const lf_query *query, int32_t config);
/* The best source by which the base can be compared with the other configs. It is never
 * LF_FROM_INNERMOST, as a compiler that peels or vectorises a nest moves time in and out of the
 * innermost loops. */
lf_source lf_common_source(const lf_query *query, int32_t base, const int32_t *configs,
                           size_t count);

/* Replaces a profile, which is zeroed or was fetched before, with a config's. Its stats have at
 * least the `wanted` columns. A config that lacks the source has only <application>, and no
 * `runs_with_parts`. */
bool lf_fetch_parts(const lf_query *query, lf_source source, int32_t config, lf_columns wanted,
                    lf_profile *profile, lf_error *error);
/* As lf_fetch_parts, from the config's best source. */
bool lf_fetch_profile(const lf_query *query, int32_t config, lf_columns wanted, lf_profile *profile,
                      lf_error *error);

/* Fetches a profile in which each listed part has only the time of its listed loops. Not for a
 * query of loops. */
bool lf_fetch_loops_by_part(const lf_query *query, int32_t config, lf_profile *profile,
                            lf_error *error);

/* Replaces the rows of `samples` with the times that a run lists, by the query's parts. */
bool lf_fetch_samples(const lf_query *query, int32_t run, lf_samples *samples, lf_error *error);

/* A way to join the sites into parts. */
typedef struct {
    lf_reducer *reducer;
    const int32_t *part_of_site;
    int32_t application, rest;
} lf_joining;

/* Fetches a profile that is computed from the observations, with the sites joined into parts as
 * `joining` says. */
bool lf_fetch_joined(const lf_query *query, int32_t config, const lf_joining *joining,
                     lf_profile *profile, lf_error *error);
void lf_profile_release(lf_profile *profile);

#endif
