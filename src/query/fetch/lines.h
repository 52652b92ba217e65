/* Where each config has a loop. /loops gives one place for all, which edits and compilers move. */
#ifndef LF_QUERY_FETCH_LINES_H
#define LF_QUERY_FETCH_LINES_H

#include "query/query.h"

typedef struct {
    int32_t loop;
    int32_t first, last; /* -1 if it has no location */
    int32_t edition;     /* as in /sites */
} lf_loop_lines;

/* What has been read for one query so far. It lasts as long as `arena`. */
typedef struct lf_line_cache lf_line_cache;
lf_line_cache *lf_line_cache_create(const lf_query *query, lf_arena *arena, lf_error *error);
/* Whether a read has failed, and set the error. */
bool lf_line_cache_failed(const lf_line_cache *cache);

/* NULL if the config lacks the loop, if all have it on the same lines, and after a failure. */
const lf_loop_lines *lf_find_lines(lf_line_cache *cache, int32_t config, int32_t loop);
/* The same, with those of /loops in place of NULL. */
lf_loop_lines lf_lines_in(lf_line_cache *cache, int32_t config, int32_t loop);
/* Whether the lines in /loops would mislead about these. A compiler that leaves out a loop's first
 * line does not make them so. */
bool lf_is_elsewhere(const lf_loops *loops, lf_loop_lines it);
/* Whether a loop was followed across an edit from one place to the other. */
bool lf_is_edit_between(lf_loop_lines a, lf_loop_lines b);
/* "104-114", or "104". */
const char *lf_lines_text(lf_arena *arena, lf_loop_lines it);
/* The loop's name, with these lines in it if it has others. */
const char *lf_name_at(lf_arena *arena, const lf_loops *loops, lf_loop_lines it);

#endif
