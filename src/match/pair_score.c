#include "match/pair_score.h"

/* Only so many assembly versions of each loop are compared. */
enum { MAX_VERSIONS = 4 };
/* Heats this far apart differ tenfold or more. */
enum { FAR_MARKS = 3 };

enum {
    ONLY_LOOP_OF_FUNCTION = 4, /* one less each time the function's loops double */
    OTHER_FUNCTION = -3,       /* the whole score: it may follow a shift, but not prove one */
    SAME_LEVEL = 1,
    OTHER_LEVEL = -1,
    SAME_GAPS = 2,
    SAME_LENGTH_AT_MOST = 5,
    SHARED_LINES = 2,
    CLOSE_LENGTH = 1,
    OTHER_LENGTH = -1,
    FAR_LENGTH = -3,
    BOTH_HOT = 3,
    BOTH_WARM = 1,
    FAINT = -1,
    OTHER_HEAT = -3,
    ABSENT = -1,
    LIKE_TEXT = 6,

    SAME_SHIFT = LF_BEST_SEQUENCE,
    BETWEEN_FUNCTIONS = -3,
    FAR_SHIFT = -5
};

/* The bits for two consecutive pairs whose shifts differ by at most so many lines. */
static const struct {
    int32_t lines, bits;
} steps[] = {{0, SAME_SHIFT}, {2, 1}, {LF_LINE_DRIFT, -1}, {16, -3}};

static int32_t doublings(int64_t count)
{
    return 63 - __builtin_clzll((uint64_t)count | 1);
}

/* The longer two loops are, the less likely that they have one length by chance. */
static int32_t weigh_lengths(lf_range a, lf_range b)
{
    int64_t shorter = LF_MIN(lf_length(a), lf_length(b));
    int64_t extra = llabs(lf_length(a) - lf_length(b));
    if (!extra)
        return shorter == 1 ? CLOSE_LENGTH : LF_MIN(2 + doublings(shorter), SAME_LENGTH_AT_MOST);
    if (extra <= LF_MAX(2, shorter / 4))
        return CLOSE_LENGTH;
    return extra <= LF_MAX(LF_LINE_DRIFT, shorter) ? OTHER_LENGTH : FAR_LENGTH;
}

static int32_t weigh_shapes(const lf_node *a, const lf_node *b)
{
    int32_t cores = weigh_lengths(a->core, b->core), hulls = weigh_lengths(a->hull, b->hull);
    return LF_MAX(cores, hulls) + (a->pattern && a->pattern == b->pattern ? SAME_GAPS : 0);
}

static int32_t weigh_heats(const lf_known *known, const lf_appearance *now, bool in_place)
{
    int least = LF_MIN(known->seen->heat, now->heat), most = LF_MAX(known->seen->heat, now->heat);
    int marks_apart = __builtin_popcount((unsigned)(least ^ most));
    if (marks_apart >= FAR_MARKS && least < LF_HOT)
        return OTHER_HEAT;
    if (least < LF_WARM)
        return in_place ? 0 : FAINT;
    /* An absent loop gets no bonus: sampling would not miss it, so it was probably deleted. */
    if (known->is_absent)
        return 0;
    if (least >= LF_HOT)
        return BOTH_HOT;
    return marks_apart <= 1 ? BOTH_WARM : 0;
}

static bool share_function(const lf_appearance *a, const lf_appearance *b)
{
    return lf_meet(a->families, a->family_count, b->families, b->family_count);
}

bool lf_functions_differ(const lf_appearance *a, const lf_appearance *b)
{
    return a->family && b->family && !share_function(a, b);
}

/* A function can be renamed, and a loop inlined in another. So loops of different functions may be
 * one, but only if their first or last lines agree exactly. */
bool lf_functions_allow(const lf_appearance *old, const lf_appearance *now, int64_t shift)
{
    return !lf_functions_differ(old, now) || old->core.first + shift == now->core.first ||
           old->core.last + shift == now->core.last;
}

static void add_shift(lf_pair_score *score, int64_t shift)
{
    for (size_t i = 0; i < score->shift_count; i++)
        if (score->shifts[i] == shift)
            return;
    score->shifts[score->shift_count++] = shift;
}

/* Scores the lines of the two assembly versions that are most alike, and lists the possible
 * shifts. */
static void weigh_lines(const lf_known *known, const lf_appearance *now, lf_pair_score *score)
{
    const lf_node *old = known->seen->nodes[0], *new = now->nodes[0];
    int32_t best = INT32_MIN;
    for (size_t i = 0; i < LF_MIN(known->seen->node_count, MAX_VERSIONS); i++) {
        for (size_t j = 0; j < LF_MIN(now->node_count, MAX_VERSIONS); j++) {
            const lf_node *a = known->seen->nodes[i], *b = now->nodes[j];
            bool linked = lf_link_strength(a, b, known->carried[0]) > 0 ||
                          (known->is_absent && lf_link_strength(a, b, known->carried[1]) > 0);
            int32_t bits = weigh_shapes(a, b);
            bits = linked ? LF_MAX(bits, SHARED_LINES) : bits;
            score->in_place |= linked;
            if (bits <= best)
                continue;
            best = bits;
            old = a;
            new = b;
        }
    }
    score->bits = best;
    for (size_t i = 0; i < LF_COUNT(known->carried); i++) {
        add_shift(score, (int64_t) new->core.first - old->core.first - known->carried[i]);
        add_shift(score, (int64_t) new->core.last - old->core.last - known->carried[i]);
    }
    /* If the lines link but the lengths differ, the compiler may have moved an end of a loop that
     * stayed where it was. */
    if (score->in_place && lf_length(old->core) != lf_length(new->core))
        add_shift(score, 0);
}

bool lf_weigh_pair(const lf_known *known, const lf_appearance *now, lf_pair_score *score)
{
    const lf_appearance *old = known->seen;
    const lf_node *a = old->nodes[0], *b = now->nodes[0];
    bool differ = lf_functions_differ(old, now);
    if (a->leaf != b->leaf || (!a->leaf && a->level != b->level) ||
        (differ && (lf_length(a->core) != lf_length(b->core) || a->pattern != b->pattern)))
        return false;
    *score = (lf_pair_score){.is_hot = LF_MIN(old->heat, now->heat) >= LF_HOT};
    weigh_lines(known, now, score);
    if (differ) {
        score->bits = OTHER_FUNCTION;
        /* Both must be exact and wholly in this file, or their lines may be only a helper that many
         * loops inline. */
        return a->exact && b->exact && !a->inlines && !b->inlines;
    }
    if (share_function(old, now)) {
        score->family = now->family;
        score->bits += LF_MAX(ONLY_LOOP_OF_FUNCTION - doublings(LF_MAX(old->peers, now->peers)), 1);
    }
    if (old->levels && now->levels)
        score->bits += old->levels & now->levels ? SAME_LEVEL : OTHER_LEVEL;
    score->bits += weigh_heats(known, now, score->in_place) + (known->is_absent ? ABSENT : 0);
    score->bits += known->by_text == now ? LIKE_TEXT : 0;
    return true;
}

int32_t lf_weigh_sequence(const lf_pair_score *above, const lf_pair_score *pair)
{
    static const lf_pair_score top = {.family = -1, .shift_count = 1};
    above = above ? above : &top;
    int64_t change = INT64_MAX;
    for (size_t i = 0; i < above->shift_count; i++)
        for (size_t j = 0; j < pair->shift_count; j++)
            change = LF_MIN(change, llabs(above->shifts[i] - pair->shifts[j]));
    for (size_t i = 0; i < LF_COUNT(steps); i++)
        if (change <= steps[i].lines)
            return steps[i].bits;
    return above->family && pair->family && above->family != pair->family ? BETWEEN_FUNCTIONS
                                                                          : FAR_SHIFT;
}
