/* Finds what the gate of `history` should have judged, but is in no history. */
#include "query/answer/caveats.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/questions/history/gate.h"
#include "study/copies.h"
#include "study/succession.h"
#include "study/vocabulary.h"

typedef struct {
    lf_history_gate *gating;
    const lf_answer *answer;
    bool *is_tracked;         /* by config */
    bool *is_run, *is_shared; /* by position: whether a lineage has it, and whether several do */
    int32_t stride;
    const lf_lineage *newest; /* the lineage that has the newest config */
} search;

static const char *point_of(const search *state, int32_t config)
{
    const lf_run_order *order = &state->gating->order;
    return LF_JOIN(state->answer->arena, order->key, "=",
                   lf_config_value(state->answer->catalog, order->column, config));
}

static const char *title_of(const search *state, const lf_group *track)
{
    return lf_title(state->answer, track->app, track->name);
}

static int32_t last_of(const lf_group *track)
{
    return track->configs[track->count - 1];
}

static void mark_lineages(search *state)
{
    const lf_history_gate *gating = state->gating;
    size_t configs = state->answer->catalog->configs.rows;
    state->is_tracked = lf_arena_alloc(state->answer->arena, 3 * configs, sizeof(bool));
    state->is_run = state->is_tracked + configs;
    state->is_shared = state->is_run + configs;
    for (const lf_lineage *it = gating->lineages.items;
         it < gating->lineages.items + gating->lineages.count; it++)
        for (size_t i = 0; i < it->count; i++) {
            int32_t position = gating->positions[it->configs[i]];
            state->is_tracked[it->configs[i]] = true;
            state->newest = it->configs[i] == gating->newest ? it : state->newest;
            if (!i || position != gating->positions[it->configs[i - 1]])
                state->is_shared[position] = state->is_run[position];
            state->is_run[position] = true;
        }
}

/* A condition that leaves these configs out, and the lineages as they are; or NULL. */
static const char *leave_out(const search *state, const int32_t *configs, size_t count)
{
    size_t rows = state->answer->catalog->configs.rows;
    bool *kept = lf_alloc(rows, sizeof *kept);
    memcpy(kept, state->is_tracked, rows * sizeof *kept);
    for (size_t i = 0; i < count; i++)
        kept[configs[i]] = false;
    const char *hint = lf_hint_to_leave_out(state->answer, configs, count, kept);
    free(kept);
    return hint;
}

static const char *leave_out_or_narrow(const search *state, const int32_t *configs, size_t count)
{
    const char *hint = leave_out(state, configs, count);
    return hint ? hint : "a --where that chooses the others";
}

/* Reports as unjudged the gap between two tracks of a lineage, which no history spans. */
static void tell_of_break(const search *state, const lf_group *before, const lf_group *after)
{
    lf_history_gate *gating = state->gating;
    if (lf_is_accepted(gating, *after->configs) || !lf_count_unjudged(&gating->lines))
        return;
    lf_arena *arena = state->answer->arena;
    const lf_caveat caveat = lf_find_caveat(state->answer->catalog, last_of(before),
                                            *after->configs, lf_varied_along(before->key));
    const char *why = caveat.differs
                          ? LF_JOIN(arena, lf_caveat_text(state->answer, &caveat),
                                    ". If that is meant, add --across ",
                                    lf_name_conditions(arena, caveat.differs), "; or accept")
                          : LF_JOIN(arena, "it goes on as ", title_of(state, after), ". Accept");
    lf_tell_unjudged(&gating->lines, "%s from %s to %s; %s all that came before with %s.",
                     caveat.differs ? after->app : title_of(state, before),
                     point_of(state, last_of(before)), point_of(state, *after->configs), why,
                     lf_since_hint(gating, *after->configs));
}

static bool is_recent(const search *state, int32_t config)
{
    return state->gating->positions[state->gating->newest] - state->gating->positions[config] <
           state->stride;
}

static void tell_if_new(const search *state, const lf_group *track)
{
    lf_history_gate *gating = state->gating;
    int32_t config = *track->configs;
    if (gating->positions[config] == gating->positions[last_of(track)] &&
        is_recent(state, config) && !lf_is_accepted(gating, config) &&
        lf_count_unjudged(&gating->lines))
        lf_tell_unjudged(
            &gating->lines,
            "%s has only %s, and nothing to set it against. Until its next run, add %s.",
            title_of(state, track), point_of(state, config),
            leave_out_or_narrow(state, track->configs, track->count));
}

/* Reports the gaps between the tracks of a lineage, since a change shows only in a track that has
 * points on both sides of it. Returns the track that ends last. */
static const lf_group *find_breaks(const search *state, const lf_lineage *lineage)
{
    const int32_t *positions = state->gating->positions;
    const lf_group *reaching = lineage->tracks;
    if (lineage->track_count == 1)
        tell_if_new(state, reaching);
    for (const lf_group *it = reaching + 1; it < lineage->tracks + lineage->track_count; it++) {
        if (positions[*it->configs] > positions[last_of(reaching)])
            tell_of_break(state, reaching, it);
        else
            tell_if_new(state, it);
        if (positions[last_of(it)] > positions[last_of(reaching)])
            reaching = it;
    }
    return reaching;
}

/* Whether a lineage should have had a newer run. One that joined its app's other runs for a single
 * position is taken for a trial, and is no longer missed after two strides. */
static bool is_missed(const search *state, const lf_lineage *lineage)
{
    const lf_history_gate *gating = state->gating;
    int32_t first = gating->positions[*lineage->configs];
    if (first < gating->positions[lineage->configs[lineage->count - 1]])
        return lf_has_stopped(state->answer->catalog, lineage, state->newest, gating->positions,
                              state->is_shared);
    bool is_trial =
        first >= state->stride &&
        lf_find_app(state->answer->query, lineage->tracks->app)->config_count > lineage->count;
    int32_t age = gating->positions[gating->newest] - first;
    return age >= state->stride && !(is_trial && age >= 2 * state->stride);
}

static void tell_of_missing(const search *state, const lf_lineage *lineage, const lf_group *latest)
{
    lf_history_gate *gating = state->gating;
    if (!lf_count_unjudged(&gating->lines))
        return;
    lf_arena *arena = state->answer->arena;
    const char *hint = leave_out(state, lineage->configs, lineage->count);
    const char *value =
        lf_config_value(state->answer->catalog, gating->order.column, last_of(latest));
    if (!hint)
        hint = LF_JOIN(arena, "--where ",
                       lf_shell_word(arena, LF_JOIN(arena, latest->key, ">", value)));
    lf_tell_unjudged(&gating->lines,
                     "%s has no new run after %s, while others go on to %s. Run it; or if it "
                     "was retired, add %s.",
                     title_of(state, latest), point_of(state, last_of(latest)),
                     point_of(state, gating->newest), hint);
}

/* With FILE:LINE, the apps that lack the loop are not asked about. */
static bool is_asked_about(const lf_history_state *following, const lf_lineage *lineage)
{
    bool found = !following->request->where;
    for (size_t i = 0; !found && i < following->timelines.count; i++)
        found = lf_same(following->timelines.items[i].history.track->app, lineage->tracks->app);
    return found;
}

static bool is_link_name(const char *value)
{
    return lf_is_among("latest last current", lf_span_of(value));
}

/* Whether a label that counts time, such as `night`, differs between a copy and its original. Along
 * the date the two have one position, so only such a label shows that the copy stands for another
 * build. */
static bool is_of_another_night(const search *state, int32_t copy, int32_t original)
{
    const lf_catalog *catalog = state->answer->catalog;
    for (size_t k = 0; k < catalog->labels.count; k++) {
        const char *own = lf_config_value(catalog, catalog->labels.values[k], copy);
        if (lf_counts_time(catalog->labels.keys[k]) && *own && !is_link_name(own) &&
            !lf_same(own, lf_config_value(catalog, catalog->labels.values[k], original)))
            return true;
    }
    return false;
}

/* Whether a copy, which is in no track, hides a build that was never run. It may if it or its
 * original comes last, or if the key is a hash, whose position says nothing of its age. */
static bool stands_for_a_build(const search *state, int32_t copy, int32_t original)
{
    const lf_history_gate *gating = state->gating;
    const int32_t *positions = gating->positions;
    const char *value = lf_config_value(state->answer->catalog, gating->order.column, copy);
    if (positions[copy] == positions[original])
        return positions[copy] == positions[gating->newest] &&
               is_of_another_night(state, copy, original);
    return !state->is_run[positions[copy]] && !is_link_name(value) &&
           (LF_MAX(positions[copy], positions[original]) >= positions[gating->newest] ||
            gating->order.ordering.reading == LF_AS_HASHES);
}

static void find_untracked(const search *state)
{
    lf_history_gate *gating = state->gating;
    const lf_answer *answer = state->answer;
    lf_texts unplaced = {0};
    for (int32_t config = 0; (size_t)config < answer->catalog->configs.rows; config++) {
        if (!answer->query->config_chosen[config] || state->is_tracked[config])
            continue;
        int32_t original = lf_original_config(answer->catalog, config);
        if (gating->positions[config] < 0 && original == config)
            LF_PUSH(unplaced, lf_config_title(answer, config));
        else if (gating->positions[config] >= 0 && original != config &&
                 stands_for_a_build(state, config, original) && lf_count_unjudged(&gating->lines))
            lf_tell_unjudged(&gating->lines,
                             "%s is the same run as %s. Run it; or if the copy is meant, add %s.",
                             lf_config_title(answer, config), answer->config_names[original],
                             leave_out_or_narrow(state, &config, 1));
    }
    if (unplaced.count && lf_count_unjudged(&gating->lines))
        lf_tell_unjudged(
            &gating->lines, "these have no %s: %s. Label them, or add --where %s.",
            gating->order.key, lf_list(answer->arena, unplaced.items, unplaced.count, 3),
            lf_shell_word(answer->arena, LF_JOIN(answer->arena, gating->order.key, "!=")));
    free(unplaced.items);
}

/* Sets `is_old` for the rejections whose label `key` comes before that of a chosen run, and
 * `is_placed` for those whose age is now settled. Hashes are ordered by date, which a rejection
 * lacks, so a hash never shows that one is new. */
static void place_rejections(const lf_rejections *all, const char *key, bool *is_placed,
                             bool *is_old, lf_arena *arena)
{
    const lf_catalog *catalog = &all->catalog;
    const char *const *label = lf_keyed_column(&catalog->labels, key);
    if (!label)
        return;
    const lf_run_order order = lf_order_runs(catalog, key, label, true, arena);
    const char *newest = NULL;
    for (size_t run = 0; run < all->first; run++)
        if (all->chosen[run] && *label[run] &&
            (!newest || lf_value_order(order.texts[run], newest) > 0))
            newest = order.texts[run];
    for (size_t run = all->first; newest && run < catalog->runs.rows; run++)
        if (!is_placed[run] && *label[run]) {
            is_old[run] = lf_value_order(order.texts[run], newest) < 0;
            is_placed[run] = is_old[run] || lf_has_own_order(&order);
        }
}

/* Reports the rejected exports as unjudged. One from before the newest run does not count, as the
 * history spans it. */
static bool find_rejected(const search *state)
{
    const lf_answer *answer = state->answer;
    lf_rejections all;
    bool read = lf_choose_rejections(answer->query, &all, answer->error);
    size_t runs = read ? all.catalog.runs.rows : 0;
    bool *is_placed = lf_arena_alloc(answer->arena, 2 * runs, sizeof(bool)),
         *is_old = is_placed + runs;
    const lf_keyed *labels = &all.catalog.labels;
    place_rejections(&all, state->gating->order.key, is_placed, is_old, answer->arena);
    for (size_t k = 0; k < labels->count; k++)
        if (lf_counts_time(labels->keys[k]))
            place_rejections(&all, labels->keys[k], is_placed, is_old, answer->arena);
    for (size_t run = all.first; run < runs; run++)
        if (all.chosen[run] && !is_old[run])
            lf_tell_rejection(&state->gating->lines, &all, run);
    lf_catalog_free(&all.catalog);
    return read;
}

bool lf_find_unjudged(lf_history_gate *gating)
{
    const lf_groups *tracks = &gating->state->tracks;
    search state = {gating, &gating->state->answer,
                    .stride =
                        lf_usual_stride(tracks->list.items, tracks->list.count, gating->positions)};
    mark_lineages(&state);
    if (!find_rejected(&state))
        return false;
    for (const lf_lineage *it = gating->lineages.items;
         it < gating->lineages.items + gating->lineages.count; it++) {
        if (!is_asked_about(gating->state, it))
            continue;
        const lf_group *latest = find_breaks(&state, it);
        /* A key such as `threads` does not count time. One app may well be run on more workers than
         * another, so no run is missing. */
        if (!lf_varied_along(gating->order.key) && is_missed(&state, it))
            tell_of_missing(&state, it, latest);
    }
    find_untracked(&state);
    return true;
}
