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
    int32_t *cluster;   /* the loop by its lines, as its first site */
    int32_t
        *merged; /* for a cluster's first site: the cluster it is an edited form of, or itself */
} lf_matching;

/* Splits the blocks that hold files of one name from different folders. */
void lf_split_folders(lf_matching *matching);
/* Sets `cluster` for the sites with a location. */
void lf_cluster_lines(lf_matching *matching);
/* Sets `merged`. */
void lf_pair_edits(lf_matching *matching);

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
