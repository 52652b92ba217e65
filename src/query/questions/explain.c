#include "analyze/findings/unasked_history.h"
#include "query/answer/caveats.h"
#include "query/answer/differences.h"
#include "query/answer/hints.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/workers.h"
#include "query/fetch/curves.h"
#include "query/questions/questions.h"
#include "study/copies.h"

enum { WEIGHT = LF_CONFIG_FIELDS + LF_LEDGER_FIELDS, INDEX, FIELD_COUNT };
enum { MOST_IN_DETAIL = 3, TERMS_SHOWN = 10, SUBJECTS_SHOWN = 10 };

typedef struct {
    lf_ledger_subject of;
    lf_conditions varied;   /* the conditions that are varied on purpose */
    const lf_group *series; /* that it is a point of, or NULL */
    size_t step;            /* 1 + its index in `steps`, or 0 if it is no step */
} topic;

typedef struct {
    lf_answer answer;
    lf_selection series;
    LF_VECTOR(topic) subjects;
    lf_ledgers steps;
    const char *history_label;
    bool *is_grouped; /* by config */
    lf_ledger ledger;
    lf_inner_loops inner;
} explaining;

static void mark_group(explaining *state, const lf_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        state->is_grouped[group->configs[i]] = true;
}

/* Adds the points of each series as subjects. A summary gets only the judged and the worst point,
 * as in `scaling`. */
static bool take_series(explaining *state, lf_selection *selection)
{
    const lf_answer *answer = &state->answer;
    bool brief = lf_result_is_summary(answer->result), read = true;
    lf_curves curves = {0};
    lf_adopt_groups(answer, &selection->groups);
    for (size_t i = 0; read && i < selection->groups.list.count; i++) {
        const lf_group *series = &selection->groups.list.items[i];
        mark_group(state, series);
        lf_warn_of_layouts(answer, series->configs, series->count);
        read = !brief || lf_fetch_curves(selection, i, &curves, answer->error);
        for (size_t point = 0; read && point < series->count; point++)
            if (brief ? point == curves.points.judged || point == curves.points.worst
                      : point != series->base)
                LF_PUSH(state->subjects,
                        (topic){.of = lf_subject_of_point(series, point), .series = series});
    }
    lf_curves_free(&curves);
    return read;
}

static void take_pairs(explaining *state, const lf_group *group)
{
    for (size_t i = 0; i < group->count; i++)
        if (i != group->base)
            LF_PUSH(state->subjects,
                    (topic){.of = lf_subject_of_pair(group->clock, group->configs[group->base],
                                                     group->configs[i]),
                            .varied = lf_varied_along(group->key)});
}

/* Adds the steps of a history as subjects. If it has none, adds its last config by itself. */
static bool take_steps(explaining *state, const lf_group *group, const lf_groups *tracks,
                       double threshold_pct)
{
    const lf_answer *answer = &state->answer;
    const size_t first = state->steps.count;
    bool read = lf_draw_step_ledgers(answer->catalog, tracks, threshold_pct,
                                     lf_ledgers_of(answer->query, answer->error), &state->steps);
    for (size_t i = first; i < state->steps.count; i++)
        LF_PUSH(state->subjects, (topic){.of = state->steps.items[i].subject, .step = i + 1});
    if (state->steps.count == first)
        LF_PUSH(state->subjects, (topic){.of = lf_subject_of_config(
                                             answer->catalog, group->configs[group->count - 1])});
    return read;
}

/* A history is explained by its steps, unless pairs are asked for. */
static bool take_comparisons(explaining *state, lf_groups *groups, bool asks_pairs)
{
    const lf_answer *answer = &state->answer;
    const lf_job_requests *job = lf_read_requests(answer->query->contents, answer->error);
    bool read = job != NULL;
    lf_adopt_groups(answer, groups);
    for (const lf_group *group = groups->list.items;
         read && group < groups->list.items + groups->list.count; group++) {
        mark_group(state, group);
        lf_groups tracks = {0};
        const char *label =
            !asks_pairs && !job->compare.baseline
                ? lf_find_history(answer->catalog, group, answer->query->config_chosen, &tracks)
                : NULL;
        if (label) {
            state->history_label = label;
            read = take_steps(state, group, &tracks, job->threshold_pct);
        } else {
            take_pairs(state, group);
        }
        lf_groups_free(&tracks);
    }
    return read;
}

static void take_lone_configs(explaining *state)
{
    const lf_query *query = state->answer.query;
    for (int32_t config = 0; (size_t)config < query->catalog.configs.rows; config++)
        if (query->config_chosen[config] && !state->is_grouped[config] &&
            !lf_is_copy_of_chosen(&query->catalog, query->config_chosen, config)) {
            lf_warn_of_layouts(&state->answer, &config, 1);
            LF_PUSH(state->subjects, (topic){.of = lf_subject_of_config(&query->catalog, config)});
        }
}

static bool choose_subjects(explaining *state, const lf_explain_request *request)
{
    lf_answer *answer = &state->answer;
    bool asks_series = request->series.over || request->series.weak;
    bool asks_pairs = request->comparisons.by || request->comparisons.baseline;
    lf_selection comparisons = {0};
    bool done = asks_series || lf_select_comparisons(answer->query, &request->comparisons,
                                                     answer->arena, &comparisons, answer->error);
    if (done && !asks_series)
        lf_answer_use(answer, comparisons.query);
    state->is_grouped = lf_arena_alloc(answer->arena, answer->catalog->configs.rows, sizeof(bool));
    done = done &&
           (asks_pairs ||
            lf_select_series(answer->query, &request->series, &state->series, answer->error)) &&
           take_series(state, &state->series) &&
           take_comparisons(state, &comparisons.groups, asks_pairs);
    lf_selection_free(&comparisons);
    if (done && (asks_series || asks_pairs) && !state->subjects.count && answer->query->app_count) {
        const char *varying = lf_varying_labels(answer);
        return LF_UNANSWERED(answer, "no chosen configs make such a %s. %s%s",
                             asks_series ? "series" : "comparison",
                             *varying ? "These labels differ: " : "No label differs", varying);
    }
    if (!request->omits_lone_configs)
        take_lone_configs(state);
    return done;
}

static void note_caveat(const lf_answer *answer, const topic *subject)
{
    if (subject->of.question != LF_ASKS_COMPARE)
        return;
    const lf_caveat caveat = lf_find_caveat(answer->catalog, subject->of.base_config,
                                            subject->of.config, subject->varied);
    lf_note_build_differences(answer, subject->of.base_config, subject->of.config);
    lf_warn_about_config(answer, subject->of.base_config);
    lf_warn_about_config(answer, subject->of.config);
    if (caveat.differs)
        lf_section_note(answer->result, "%s %s.",
                        lf_is_unlike(caveat.differs) ? "Not like for like:" : "They differ in",
                        lf_caveat_text(answer, &caveat));
}

/* The ledger of a subject, or NULL after a failure. */
static const lf_ledger *ledger_of(explaining *state, size_t index)
{
    const topic *subject = &state->subjects.items[index];
    if (subject->step)
        return &state->steps.items[subject->step - 1];
    return lf_fetch_ledger(state->answer.query, &subject->of, &state->ledger, state->answer.error)
               ? &state->ledger
               : NULL;
}

static bool add_subject(explaining *state, size_t index)
{
    const lf_answer *answer = &state->answer;
    const topic *subject = &state->subjects.items[index];
    const lf_ledger *ledger = ledger_of(state, index);
    lf_result *result = answer->result;
    /* People get no loops with --sort, as sorting would part each loop from its function. */
    bool has_loops = !subject->step && (!result->view.sort || !result->view.for_people);
    if (!ledger ||
        (has_loops && !lf_fetch_inner_loops(answer->query, ledger, &state->inner, answer->error)))
        return false;
    lf_add_ledger_section(answer, ledger, has_loops ? &state->inner : NULL,
                          lf_result_limit(result, TERMS_SHOWN));
    lf_section_sort(result, LF_NO_FIELD);
    if (has_loops && state->inner.only_some_repeats_list)
        lf_section_note(result, "The functions' loops are not shown, because only some of the "
                                "repeats list loops.");
    note_caveat(answer, subject);
    if (subject->series && lf_result_is_summary(result))
        lf_note_if_maybe_weak(answer, subject->series);
    return lf_note_extremes(answer, subject->of.config);
}

static void add_summary_row(const lf_answer *answer, const topic *subject, const lf_ledger *ledger,
                            size_t index)
{
    lf_cause cause = lf_mostly_in(ledger);
    lf_cell *row = lf_add_term_row(answer, ledger, &ledger->whole);
    row[LF_LEDGER_LABEL].text = lf_cause_name(answer, cause);
    row[LF_LEDGER_SHARE].number = cause.name ? lf_share_pct(ledger, cause.seconds) : NAN;
    if (ledger->subject.question == LF_ASKS_PROFILE)
        row[LF_LEDGER_BASE].number = row[LF_LEDGER_DELTA].number = NAN;
    row -= answer->ledger_fields;
    row[WEIGHT].number = lf_weight_of_ledger(ledger);
    /* What two unlike runs differ in says nothing about the code, so they come last. */
    if (subject->of.question == LF_ASKS_COMPARE &&
        lf_is_unlike(lf_find_caveat(answer->catalog, subject->of.base_config, subject->of.config,
                                    subject->varied)
                         .differs)) {
        row[WEIGHT].number = -1;
        (row + answer->ledger_fields)[LF_LEDGER_QUESTION].text = "unlike";
    }
    row[INDEX].number = (double)index;
}

/* A row for each subject, then the ledger of the one that differs most. */
static bool summarize(explaining *state)
{
    static const int figures[] = {LF_LEDGER_QUESTION, LF_LEDGER_BASE_CONFIG, LF_LEDGER_BASE,
                                  LF_LEDGER_TIME,     LF_LEDGER_DELTA,       LF_LEDGER_LABEL,
                                  LF_LEDGER_SHARE};
    const lf_answer *answer = &state->answer;
    lf_result *result = answer->result;
    const int shown[] = {answer->query->app_count > 1 ? LF_FIELD_APP : LF_FIELD_CONFIG,
                         LF_FIELD_CONFIG, LF_NO_FIELD};
    lf_section_begin(result, shown,
                     "%s to explain, each with the part that holds over half of it, if one does",
                     lf_counted(answer->arena, state->subjects.count, "case"));
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(result, answer->ledger_fields + figures[i]);
    for (size_t i = 0; i < state->subjects.count; i++) {
        const lf_ledger *ledger = ledger_of(state, i);
        if (!ledger)
            return false;
        add_summary_row(answer, &state->subjects.items[i], ledger, i);
    }
    lf_section_end(result, WEIGHT, SUBJECTS_SHOWN);
    size_t first = (size_t)lf_result_row(result, 0)[INDEX].number;
    const char *hint = lf_where_hint(answer, state->subjects.items[first].of.config, NULL);
    if (state->subjects.items[first].step)
        lf_result_note(result, "--top 0 explains each step.");
    else
        lf_result_note(result, "To explain another, choose its config with %s%s.",
                       *hint ? "conditions such as " : "--where", hint);
    return add_subject(state, first);
}

lf_answer_status lf_ask_explain(const lf_query *query, const lf_explain_request *request,
                                lf_result *result, lf_error *error)
{
    explaining state = {.answer = lf_answer_start(query, result, error)};
    lf_field fields[FIELD_COUNT] = {
        [WEIGHT] = {.style = LF_STYLE_HUNDREDTHS}, [INDEX] = {.style = LF_STYLE_COUNT}};
    memcpy(fields + LF_CONFIG_FIELDS, lf_ledger_fields, sizeof lf_ledger_fields);
    state.answer.ledger_fields = LF_CONFIG_FIELDS;
    bool done = choose_subjects(&state, request) &&
                lf_answer_add_fields(&state.answer, LF_CONFIG_FIELDS, fields, FIELD_COUNT);
    if (done && lf_result_is_summary(result) && state.subjects.count > MOST_IN_DETAIL)
        done = summarize(&state);
    else
        for (size_t i = 0; done && i < state.subjects.count; i++)
            done = add_subject(&state, i);
    if (done && state.history_label)
        lf_result_note(
            result,
            "The runs are a history over %s, %s. --baseline compares single configs instead.",
            state.history_label,
            state.steps.count ? "so these are its steps, each from the points around it"
                              : "which has no step");
    lf_selection_free(&state.series);
    lf_ledgers_free(&state.steps);
    lf_ledger_free(&state.ledger);
    lf_inner_loops_free(&state.inner);
    free(state.subjects.items);
    return lf_answer_finish(&state.answer, done);
}
