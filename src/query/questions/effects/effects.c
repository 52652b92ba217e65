#include "query/questions/effects/sections.h"
#include "query/questions/questions.h"

enum { LEVELS_SHOWN = 8, FACTORS_SHOWN = 8 };

static void add_factor(const lf_app_sweep *it, const lf_factor_effects *factor)
{
    static const int shown[] = {LF_EFFECTS_LEVEL,  LF_EFFECTS_BASE_LEVEL, LF_EFFECTS_PAIRS,
                                LF_EFFECTS_RATIO,  LF_EFFECTS_MIN_RATIO,  LF_EFFECTS_MAX_RATIO,
                                LF_EFFECTS_FASTER, LF_EFFECTS_OUTCOME,    LF_EFFECTS_DEPENDS_ON,
                                LF_NO_FIELD};
    lf_result *result = it->answer->result;
    lf_section_begin(result, shown, "%s: %s", it->app->name, lf_factor_sentence(it, factor));
    for (size_t e = 0; e < factor->count; e++)
        lf_add_effect_row(it, it->app->application, factor, &factor->effects[e]);
    const bool is_cut = factor->count > lf_result_limit(result, LEVELS_SHOWN);
    lf_section_end(result, is_cut ? LF_EFFECTS_WEIGHT : LF_NO_FIELD, LEVELS_SHOWN);
    for (size_t e = 0; result->view.for_report && e < factor->count; e++)
        lf_add_pair_rows(it, factor->factor, &factor->effects[e]);
    if (lf_result_has_readers(result))
        lf_note_factor(it, factor);
}

static bool add_app(lf_app_sweep *it, bool of_parts)
{
    lf_answer *answer = it->answer;
    lf_part_times parts = {0};
    if (of_parts && !lf_fetch_part_times(it, &parts))
        return false;
    const size_t most = lf_result_is_summary(answer->result) ? FACTORS_SHOWN : SIZE_MAX;
    for (size_t f = 0; f < LF_MIN(it->effects.count, most); f++) {
        add_factor(it, &it->effects.items[f]);
        if (of_parts)
            lf_add_part_effects(it, &it->effects.items[f], &parts);
    }
    if (it->effects.count > most)
        lf_result_note(answer->result, "%s: --top 0 adds %s that matter less.", it->app->name,
                       lf_counted(answer->arena, it->effects.count - most, "factor"));
    lf_note_doubts(it);
    return true;
}

/* `is_used` is by value. A value names a level of its key if there is one for each key, and
 * otherwise of any factor. */
static void set_bases(lf_sweep *sweep, const lf_keys *keys, const lf_texts *values, bool *is_used)
{
    for (size_t i = 0; i < values->count; i++)
        is_used[i] |= lf_set_base_level(sweep, keys->count == values->count ? keys->keys[i] : NULL,
                                        values->items[i]);
}

lf_answer_status lf_ask_effects(const lf_query *query, const lf_effects_request *request,
                                lf_result *result, lf_error *error)
{
    query = lf_query_without_copies(query, &result->arena);
    lf_answer answer = lf_answer_start(query, result, error);
    const lf_job_requests *job = lf_read_requests(query->contents, error);
    lf_keys keys = {0};
    if (!job ||
        (request->groups.by &&
         !lf_parse_keys(query->stored, request->groups.by, answer.arena, &keys, error)) ||
        !lf_add_effects_fields(&answer))
        return lf_answer_finish(&answer, false);
    const lf_texts values = request->groups.baseline
                                ? lf_split_commas(answer.arena, request->groups.baseline)
                                : (lf_texts){0};
    bool *is_used = lf_arena_alloc(answer.arena, values.count, sizeof *is_used), done = true;
    lf_texts lone = {0};
    for (const lf_app *app = query->apps; done && app < query->apps + query->app_count; app++) {
        lf_app_sweep it = {
            &answer, app,
            lf_lay_out_sweep(answer.catalog, &keys, app->configs, app->config_count, answer.arena),
            lf_choose_clock(answer.catalog, app->configs, app->config_count),
            .threshold_pct = job->threshold_pct};
        lf_set_base_levels(&it.sweep, &job->compare, answer.arena);
        set_bases(&it.sweep, &keys, &values, is_used);
        it.effects = lf_find_effects(
            &it.sweep, lf_times_of_cells(answer.catalog, &it.sweep, it.clock, answer.arena),
            it.threshold_pct, answer.arena);
        if (it.effects.count)
            done = add_app(&it, request->of_parts);
        else
            LF_PUSH(lone, app->name);
    }
    if (lone.count && lone.count < query->app_count)
        lf_result_note(result,
                       "Nothing varies among the runs of %s that have the same work and machine.",
                       lf_list(answer.arena, lone.items, lone.count, FACTORS_SHOWN));
    done =
        done &&
        (lone.count < query->app_count ||
         LF_UNANSWERED(&answer,
                       "there are no effects: %s differs between configs that did the same work on "
                       "the same machine. --by can name the work or the machine, as in --by cpu",
                       keys.count ? "none of those keys" : "nothing"));
    free(lone.items);
    for (size_t i = 0; done && i < values.count; i++)
        done =
            is_used[i] ||
            LF_MISUSE(
                error,
                "--baseline: no factor has the level '%s'; without it, the tables show the levels",
                values.items[i]);
    free(values.items);
    if (done && result->view.for_people)
        lf_result_note(result, "A pair is two configs that differ in one factor alone, and ratio "
                               "is the median over the pairs. A factor's span is how many times as "
                               "long its slowest level typically takes as its fastest.");
    return lf_answer_finish(&answer, done);
}
