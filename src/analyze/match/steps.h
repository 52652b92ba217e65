/* Private to this directory: the steps of matching, in order. */
#ifndef LF_ANALYZE_MATCH_STEPS_H
#define LF_ANALYZE_MATCH_STEPS_H

#include "analyze/match/match.h"
#include "base/intern.h"

/* How far, in lines, compilers move the start or the end of one loop. */
enum { LF_LINE_DRIFT = 6 };

/* The arrays are by site. */
typedef struct {
    const lf_sites *sites;
    const lf_evidence *evidence;
    int32_t *family;    /* number of the function family; 0 if unknown */
    int32_t *block;     /* the source file, as its first site; -1 without a location */
    bool *has_namesake; /* another source file of the app has the same base name */
    /* The first site of the loop by its lines alone; and a forest of whole loops, rooted likewise.
     */
    int32_t *cluster, *merged;
    struct lf_shift *shifts;
} lf_joining;

/* Splits the blocks that hold files of one name from different folders. */
void lf_split_folders(lf_joining *matching);
/* Pairs the nodes of functions that have only moved, and sets `shifts`. */
void lf_pair_moved(lf_joining *matching, const int32_t *node_of_site);
/* Whether two sites are in the two versions of a function that has moved, where lines say nothing.
 */
bool lf_across_shift(const lf_joining *matching, int32_t a, int32_t b);
/* Sets `cluster` for the sites with a location, with the two functions above. */
void lf_cluster_lines(lf_joining *matching);
/* Pairs what is left of functions that were edited. */
void lf_pair_edits(lf_joining *matching);

/* The root of a set in a forest whose roots are their own parents. */
static inline int32_t lf_root(int32_t *parent, int32_t item)
{
    while (parent[item] != item)
        item = parent[item] = parent[parent[item]];
    return item;
}

/* Puts two sets under the lower of their roots, and returns it. */
static inline int32_t lf_unite(int32_t *parents, int32_t a, int32_t b)
{
    a = lf_root(parents, a);
    b = lf_root(parents, b);
    return parents[a] = parents[b] = LF_MIN(a, b);
}

#endif
