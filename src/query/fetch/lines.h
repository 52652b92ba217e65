/* The lines that a loop has in each config. /loops gives one range for all configs, but edits and
 * compilers move it. */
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

/* A loop's lines in a config. NULL if the config lacks the loop, if all configs have it on the same
 * lines, or after a failure. */
const lf_loop_lines *lf_find_lines(lf_line_cache *cache, int32_t config, int32_t loop);
/* As lf_find_lines, but gives the lines in /loops instead of NULL. */
lf_loop_lines lf_lines_in(lf_line_cache *cache, int32_t config, int32_t loop);
/* Whether these lines differ enough from those in /loops to be shown instead. It is not enough that
 * a compiler leaves out the loop's first line. */
bool lf_is_elsewhere(const lf_loops *loops, lf_loop_lines it);
/* Whether an edit of the source moved a loop from one of these ranges to the other. */
bool lf_is_edit_between(lf_loop_lines a, lf_loop_lines b);
/* "104-114", or "104". */
const char *lf_lines_text(lf_arena *arena, lf_loop_lines it);
/* The loop's name, with its lines replaced by these if they differ. */
const char *lf_name_at(lf_arena *arena, const lf_loops *loops, lf_loop_lines it);

#endif
