/* All the evidence for and against a pair of loops, in bits: each doubles the odds. */
#ifndef LF_MATCH_PAIR_SCORE_H
#define LF_MATCH_PAIR_SCORE_H

#include "match/appearances.h"

/* A loop that earlier builds have, placed in the build that the next is aligned with. */
typedef struct {
    const lf_appearance *seen;
    bool is_absent; /* that build lacks it, and `seen` is of another */
    /* How far the loops above and below it have moved from that other build to this one. */
    int64_t carried[2];
    int64_t line; /* where it ends in this build */
} lf_known;

enum { LF_MAX_SHIFTS = 5 };

typedef struct {
    int32_t appearance, known;
    int32_t bits;
    int32_t family; /* 0 unless both have it */
    bool in_place;  /* their lines link, with no shift */
    bool is_hot;    /* both are */
    uint8_t shift_count;
    int64_t shifts[LF_MAX_SHIFTS]; /* how far it may have moved, going by either end */
} lf_pair_score;

/* A pair is taken only if every other use of either loop is less likely by this much. */
enum { LF_CLEAR_LEAD = 3 };
/* The bits that a pair needs of its own, if it has not moved as its neighbours have. */
enum { LF_PLAIN_PAIR = 5 };
/* The bits that a whole chain needs, if none of its pairs is hot or in place. */
enum { LF_PLAIN_SHIFT = 6 };

/* The most that lf_weigh_sequence gives. */
enum { LF_BEST_SEQUENCE = 5 };

/* Whether their functions allow two loops to be one, if the first has moved down by `shift`. */
bool lf_functions_allow(const lf_appearance *old, const lf_appearance *now, int64_t shift);
/* Fills all but the two numbers. False if they cannot be one loop. */
bool lf_weigh_pair(const lf_known *known, const lf_appearance *now, lf_pair_score *score);
/* For `pair` coming next after `above`, which is NULL at the top of the file. */
int32_t lf_weigh_sequence(const lf_pair_score *above, const lf_pair_score *pair);

#endif
