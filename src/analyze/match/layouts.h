/* Which members of a group are seen together: the loops of a function, the folders of a file name.
 * A layout is the set of a group's members that one build has. */
#ifndef LF_ANALYZE_MATCH_LAYOUTS_H
#define LF_ANALYZE_MATCH_LAYOUTS_H

#include "analyze/match/match.h"
#include "base/intern.h"

/* A group with more is sampling noise, and gets none. This bounds what ranks exchange. */
enum { LF_MAX_LAYOUTS = 256 };

/* The layouts of its group that a member is in. */
typedef struct {
    uint64_t words[LF_MAX_LAYOUTS / 64];
} lf_presence;

typedef struct {
    int32_t group;
    int32_t *members; /* increasing */
    size_t count;
    lf_presence bit; /* of just this layout */
} lf_layout;

/* Zero one to start. */
typedef struct {
    LF_VECTOR(lf_layout) list; /* distinct and sorted, so a group's are consecutive */
    lf_presence *presence;     /* by member */
    lf_arena arena;
} lf_layouts;

/* A group's members have consecutive numbers, and the group has that of its first. */
typedef struct {
    const int32_t *member_of_site; /* -1 for none */
    const int32_t *group_of_member;
    size_t member_count;
    size_t fewest; /* smaller layouts are of no interest */
} lf_membership;

/* Collective. */
void lf_find_layouts(const lf_evidence *evidence, const lf_membership *membership,
                     lf_layouts *layouts);
void lf_layouts_free(lf_layouts *layouts);

bool lf_seen_together(const lf_presence *a, const lf_presence *b);
void lf_presence_add(lf_presence *into, const lf_presence *other);

#endif
