/* The pair score: the evidence that two loops are one, in bits. Each bit makes that twice as
 * likely. */
#ifndef LF_MATCH_PAIR_SCORE_H
#define LF_MATCH_PAIR_SCORE_H

#include "match/appearances.h"

/* A loop of the earlier builds, placed in the base: the build that the next one is aligned with. */
typedef struct {
    const lf_appearance *seen;
    bool is_absent; /* the base lacks it, so `seen` is from another build */
    /* How far the loops above and below it have moved between that other build and the base. */
    int64_t carried[2];
    const lf_appearance *by_text; /* the loop of the next build that its text points at, or NULL */
    int64_t line;                 /* where it ends, or would end, in the base */
} lf_known;

enum { LF_MAX_SHIFTS = 5 };

typedef struct {
    int32_t appearance, known;
    int32_t bits;
    int32_t family; /* their function family; 0 unless they share one */
    bool in_place;  /* their lines link, with no shift */
    bool is_hot;    /* both loops are hot */
    uint8_t shift_count;
    int64_t shifts[LF_MAX_SHIFTS]; /* how far it may have moved, going by either end */
} lf_pair_score;

/* A pair is taken only if every other use of either loop is less likely by this much. */
enum { LF_CLEAR_LEAD = 3 };
/* The bits that a pair needs of its own, if it has not moved as its neighbours have. */
enum { LF_MIN_PAIR_BITS = 5 };
/* The bits that a whole chain needs, if none of its pairs is hot or in place. */
enum { LF_MIN_CHAIN_BITS = 6 };

/* The most that lf_weigh_sequence gives. */
enum { LF_BEST_SEQUENCE = 5 };

/* Whether the functions of both are known, and they have none in common. */
bool lf_functions_differ(const lf_appearance *a, const lf_appearance *b);
/* Whether their functions allow two loops to be one, if the first has moved down by `shift`. */
bool lf_functions_allow(const lf_appearance *old, const lf_appearance *now, int64_t shift);
/* Fills `score`, except for `appearance` and `known`. Returns false if the two cannot be one
 * loop. */
bool lf_weigh_pair(const lf_known *known, const lf_appearance *now, lf_pair_score *score);
/* The bits for `pair` coming next after `above`, by how alike their shifts are. `above` is NULL at
 * the top of the file. */
int32_t lf_weigh_sequence(const lf_pair_score *above, const lf_pair_score *pair);

#endif
