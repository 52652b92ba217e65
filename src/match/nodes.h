/* A node is the sites of one source file that have the same lines. Unless it is `exact`, they also
 * have the same level and function family. */
#ifndef LF_MATCH_NODES_H
#define LF_MATCH_NODES_H

#include "match/file.h"

typedef struct {
    int32_t first, last;
} lf_range;

typedef struct {
    lf_range hull;
    lf_range core;    /* the hull, less what lies far off: inlined helpers and stray lines */
    uint64_t pattern; /* a hash of the gaps in the core; 0 if it has none */
    lf_range *ranges; /* its lines in its own file, sorted and disjoint; the hull unless `exact` */
    size_t range_count;
    int64_t line_count;
    lf_numbers families; /* the known ones of its sites, increasing */
    lf_level level;
    bool leaf;
    bool exact;   /* a leaf whose lines are all known */
    bool inlines; /* it has lines in other files too */
} lf_node;

typedef struct {
    LF_VECTOR(lf_node) list; /* in order of their first sites */
    int32_t *of_site;        /* -1 without a location */
    lf_arena arena;
} lf_nodes;

lf_nodes lf_nodes_of(const lf_matched_file *file);
void lf_nodes_free(lf_nodes *nodes);

static inline int64_t lf_length(lf_range range)
{
    return (int64_t)range.last - range.first + 1;
}

/* Scores how strongly their lines suggest that `b` is the loop `a`, moved down by `shift`. Two
 * nodes are linked if this is above 0. */
double lf_link_strength(const lf_node *a, const lf_node *b, int64_t shift);
/* Whether two nodes of one build could be assembly versions of one loop. */
bool lf_are_versions(const lf_node *a, const lf_node *b);

#endif
