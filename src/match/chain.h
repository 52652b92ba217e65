/* The likeliest pairing of two lists of loops that keeps the order of both. */
#ifndef LF_MATCH_CHAIN_H
#define LF_MATCH_CHAIN_H

#include "match/pair_score.h"

typedef struct {
    int32_t known; /* the index of the known loop that it is paired with, or -1 */
    bool is_clear; /* no other pairing of either loop is nearly as likely */
} lf_chained;

/* Sets a choice for each of `appearances`. Each list is in the order of its lines, at least within
 * each function. */
void lf_chain(const lf_known *known, size_t known_count, const lf_appearance *const *appearances,
              size_t count, lf_chained *choices);

#endif
