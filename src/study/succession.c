#include "study/succession.h"

/* A track may begin this many strides after another ends, as two nights may have failed. */
enum { LONGEST_PAUSE = 3 };

typedef struct {
    int32_t track;
    int32_t first, before_last, last; /* its positions; before_last is -1 if it has only one */
    bool has_predecessor;
} extent;

typedef struct {
    const lf_catalog *catalog;
    const lf_group *tracks;
    const int32_t *kinds;
    int32_t *successors;
    extent *extents; /* in order of their first positions */
    size_t count;
    int32_t longest_pause, newest;
    bool joins_single_points;
    LF_VECTOR(const extent *) open; /* those that have begun, and may still get a successor */
} successor_search;

static extent extent_of(const lf_group *track, int32_t number, const int32_t *positions)
{
    extent it = {number, positions[*track->configs], -1,
                 positions[track->configs[track->count - 1]], false};
    for (size_t at = 0; positions[track->configs[at]] < it.last; at++)
        it.before_last = positions[track->configs[at]];
    return it;
}

int32_t lf_usual_stride(const lf_group *tracks, size_t count, const int32_t *positions)
{
    int64_t covered = 0, moves = 0;
    for (const lf_group *it = tracks; it < tracks + count; it++)
        for (size_t at = 1; at < it->count; at++) {
            covered += positions[it->configs[at]] - positions[it->configs[at - 1]];
            moves += positions[it->configs[at]] != positions[it->configs[at - 1]];
        }
    return moves ? (int32_t)((covered + moves - 1) / moves) : 1;
}

static int earliest_first(const void *left, const void *right)
{
    const extent *a = left, *b = right;
    return a->first != b->first ? LF_ORDER(a->first, b->first) : LF_ORDER(a->track, b->track);
}

static bool may_follow(const successor_search *state, const extent *old, const extent *next)
{
    if (state->kinds[old->track] != state->kinds[next->track] || state->successors[old->track] >= 0)
        return false;
    if (old->before_last < 0 && next->before_last < 0 && !state->joins_single_points)
        return false;
    /* The two may overlap by the old track's last run. But not if the new one has a single
     * position, or starts at the newest: it may then be an addition rather than a replacement. */
    return old->last < next->first || (old->before_last < next->first &&
                                       next->first < state->newest && next->before_last >= 0);
}

typedef struct {
    size_t changes; /* in labels and conditions, and of the app */
    size_t shared;  /* the letters that the changed labels start with on both sides */
} distance;

static distance distance_between(const successor_search *state, const extent *old,
                                 const extent *next)
{
    const lf_group *before = &state->tracks[old->track], *after = &state->tracks[next->track];
    int32_t from = before->configs[before->count - 1], to = *after->configs;
    const lf_keyed *labels = &state->catalog->labels;
    const lf_cohorts *cohorts = lf_cohorts_of(state->catalog);
    distance it = {!lf_same(before->app, after->app), 0};
    for (lf_condition c = 0; c < LF_WORKERS; c++)
        it.changes +=
            !lf_same(lf_cohort_in(cohorts, from)->values[c], lf_cohort_in(cohorts, to)->values[c]);
    for (size_t k = 0; k < labels->count; k++) {
        const char *a = lf_config_value(state->catalog, labels->values[k], from),
                   *b = lf_config_value(state->catalog, labels->values[k], to);
        if (lf_same(a, b) || lf_same(labels->keys[k], "repeat") ||
            lf_same(labels->keys[k], before->key))
            continue;
        it.changes++;
        for (; *a == *b; a++, b++)
            it.shared++;
    }
    return it;
}

/* Gives a track its nearest predecessor if that takes at most `most` changes. If it takes more,
 * returns how many; otherwise, or if there is none, returns SIZE_MAX. */
static size_t find_predecessor(const successor_search *state, extent *next, size_t most)
{
    const extent *nearest = NULL;
    distance least = {SIZE_MAX, 0};
    for (size_t i = 0; !next->has_predecessor && i < state->open.count; i++) {
        const extent *old = state->open.items[i];
        if (!may_follow(state, old, next))
            continue;
        const distance it = distance_between(state, old, next);
        if (it.changes < least.changes ||
            (it.changes == least.changes && it.shared > least.shared)) {
            nearest = old;
            least = it;
        }
    }
    if (!nearest || least.changes > most)
        return least.changes;
    state->successors[nearest->track] = next->track;
    next->has_predecessor = true;
    return SIZE_MAX;
}

/* Finds predecessors for the tracks that begin at one position. The closest pairs are made first,
 * so that a track which is really new does not take the predecessor of another. */
static void find_predecessors(const successor_search *state, size_t first, size_t end)
{
    for (size_t most = 1, fewest_left; most != SIZE_MAX; most = fewest_left) {
        fewest_left = SIZE_MAX;
        for (size_t i = first; i < end; i++) {
            size_t changes = find_predecessor(state, &state->extents[i], most);
            fewest_left = LF_MIN(fewest_left, changes);
        }
    }
}

static void close_ended(successor_search *state, int32_t position)
{
    size_t kept = 0;
    for (size_t i = 0; i < state->open.count; i++) {
        const extent *it = state->open.items[i];
        if (state->successors[it->track] < 0 && position - it->last <= state->longest_pause)
            state->open.items[kept++] = it;
    }
    state->open.count = kept;
}

int32_t *lf_find_successors(const lf_catalog *catalog, const lf_group *tracks, size_t count,
                            const int32_t *positions, const int32_t *kinds, lf_arena *arena)
{
    successor_search state = {.catalog = catalog,
                              .tracks = tracks,
                              .kinds = kinds,
                              .successors = lf_arena_alloc(arena, count, sizeof(int32_t)),
                              .extents = lf_alloc(count, sizeof(extent)),
                              .count = count,
                              .longest_pause =
                                  LONGEST_PAUSE * lf_usual_stride(tracks, count, positions)};
    for (size_t i = 0; i < count; i++) {
        state.successors[i] = -1;
        state.extents[i] = extent_of(&tracks[i], (int32_t)i, positions);
        state.newest = LF_MAX(state.newest, state.extents[i].last);
    }
    /* Two single points are joined only along a label. Along a fact such as the date, the configs
     * of any sweep come one after another, and would look like a track. */
    state.joins_single_points = count && lf_keyed_column(&catalog->labels, tracks->key);
    lf_sort(state.extents, count, sizeof(extent), earliest_first);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && state.extents[end].first == state.extents[first].first)
            end++;
        close_ended(&state, state.extents[first].first);
        find_predecessors(&state, first, end);
        for (size_t i = first; i < end; i++)
            LF_PUSH(state.open, &state.extents[i]);
    }
    free((void *)state.open.items);
    free(state.extents);
    return state.successors;
}

static lf_group join_from(const lf_group *tracks, int32_t first, const int32_t *successors,
                          const int32_t *positions, lf_arena *arena)
{
    lf_group joined = tracks[first];
    if (successors[first] < 0)
        return joined;
    size_t room = 0;
    for (int32_t t = first; t >= 0; t = successors[t])
        room += tracks[t].count;
    joined.configs = lf_arena_alloc(arena, room, sizeof(int32_t));
    joined.count = 0;
    for (int32_t t = first; t >= 0; t = successors[t])
        for (size_t i = 0; i < tracks[t].count; i++) {
            /* The last point of a track may come after some of the next one's. */
            size_t at = joined.count++;
            for (; at && positions[joined.configs[at - 1]] > positions[tracks[t].configs[i]]; at--)
                joined.configs[at] = joined.configs[at - 1];
            joined.configs[at] = tracks[t].configs[i];
        }
    return joined;
}

size_t lf_join_successors(lf_group *tracks, size_t count, const int32_t *successors,
                          const int32_t *positions, size_t *joined_in, lf_arena *arena)
{
    bool *is_successor = lf_zalloc(count, sizeof *is_successor);
    lf_group *joined = lf_alloc(count, sizeof *joined);
    for (size_t i = 0; i < count; i++)
        if (successors[i] >= 0)
            is_successor[successors[i]] = true;
    size_t left = 0;
    for (int32_t i = 0; (size_t)i < count; i++) {
        if (is_successor[i])
            continue;
        for (int32_t t = i; t >= 0; t = successors[t])
            joined_in[t] = left;
        joined[left++] = join_from(tracks, i, successors, positions, arena);
    }
    for (size_t i = 0; i < left; i++)
        tracks[i] = joined[i];
    free(joined);
    free(is_successor);
    return left;
}
