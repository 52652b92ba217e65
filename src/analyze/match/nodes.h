/* A node is the sites of one source file that have the same signature. */
#ifndef LF_ANALYZE_MATCH_NODES_H
#define LF_ANALYZE_MATCH_NODES_H

#include "analyze/match/steps.h"

typedef struct {
    int32_t first, last;
} lf_range;

typedef struct {
    int32_t first_site, block;
    lf_range hull;
    lf_range *ranges; /* its lines in its own file, sorted and disjoint */
    size_t range_count;
    int64_t line_count;
    lf_numbers families; /* the known ones of its sites */
    lf_level level;
    bool leaf;
    bool exact;   /* a leaf whose lines are all known */
    bool inlines; /* it has lines in other files too */
} lf_node;

typedef struct {
    LF_VECTOR(lf_node) list; /* in order of their first sites */
    int32_t *of_site;        /* -1 without a location */
    lf_interner has_family;  /* (node, family) */
    lf_arena arena;
} lf_nodes;

lf_nodes lf_nodes_of(const lf_joining *matching);
void lf_nodes_free(lf_nodes *nodes);

/* How sure it is that two nodes of one block are one loop; 0 if they are not. Unless both are
 * exact, this holds only if no build has both. */
double lf_link_strength(const lf_nodes *nodes, int32_t a, int32_t b);

#endif
