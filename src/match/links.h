/* Finds the nodes that lie on each other's lines, without trying every pair. */
#ifndef LF_MATCH_LINKS_H
#define LF_MATCH_LINKS_H

#include "match/nodes.h"

/* A node, moved down by some lines. */
typedef struct {
    const lf_node *node;
    int64_t shift;
} lf_shifted_node;

typedef struct {
    int32_t a, b; /* indices into `laid`; a < b */
    double strength;
} lf_link;

typedef LF_VECTOR(lf_link) lf_links;

/* Returns the links between nodes, strongest first. If `split` is not 0, returns only those from a
 * node before that index to one of the rest. */
lf_links lf_find_links(const lf_shifted_node *laid, size_t count, size_t split);

#endif
