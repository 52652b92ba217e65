/* An appearance is a source loop as one build has it: its assembly versions, taken together. */
#ifndef LF_MATCH_APPEARANCES_H
#define LF_MATCH_APPEARANCES_H

#include "match/nodes.h"

typedef struct lf_build_loops lf_build_loops;

typedef struct {
    const lf_build_loops *build;
    const lf_node **nodes;    /* the one with the longest core first */
    const int32_t *families;  /* the known ones, increasing */
    const lf_loop_text *text; /* the longest of its sites', or NULL */
    size_t node_count, family_count;
    lf_range core;         /* of its first node */
    int32_t family;        /* the first, or 0 */
    int32_t peers;         /* its function's loops in this build that are, like it, leaves or not */
    int32_t loop, edition; /* set by lf_follow_loops */
    uint8_t levels;        /* a bit for each known level */
    uint8_t heat;
} lf_appearance;

/* The loops of an outline in one source file. */
struct lf_build_loops {
    const lf_outline *outline;
    lf_appearance *appearances; /* by last line, so a nest follows the loops inside it */
    size_t count;
    int32_t *of_site; /* by site of the outline: its appearance, or -1 if it is in another file */
};

/* How far an edit moved a loop's last line if `side` is 0, else its first line. The lines just
 * below or above the loop are taken to have moved as far. */
static inline int64_t lf_shift_beside(const lf_appearance *old, const lf_appearance *now, int side)
{
    return side ? (int64_t)now->core.first - old->core.first
                : (int64_t)now->core.last - old->core.last;
}

/* The order of two loops that end on one line: the inner first. */
int lf_order_on_line(const lf_appearance *a, const lf_appearance *b);

/* Fills `build` with an outline's appearances in one source file. It must not move afterwards. */
void lf_find_appearances(const lf_matched_file *file, const lf_nodes *nodes,
                         const lf_outline *outline, int32_t source, lf_arena *arena,
                         lf_build_loops *build);

#endif
