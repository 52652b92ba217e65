/* What a run consists of besides its loops, where the export says. */
#ifndef LF_QUERY_FETCH_SHARES_H
#define LF_QUERY_FETCH_SHARES_H

#include "query/query.h"

typedef struct {
    const char *name;
    double time_s;
} lf_part_time;

typedef LF_VECTOR(lf_part_time) lf_part_times;

typedef enum {
    LF_CATEGORIES,     /* MPI, OpenMP, I/O and so on, over the whole run */
    LF_MODULES_OUTSIDE /* each module's time less that of its listed loops */
} lf_share_kind;

/* Replaces `shares` with a config's means over its runs, longest first. */
bool lf_fetch_shares(const lf_query *query, int32_t config, lf_share_kind kind,
                     lf_part_times *shares, lf_error *error);
/* The share with this name, or NULL. */
lf_part_time *lf_find_share(const lf_part_times *shares, const char *name);

#endif
