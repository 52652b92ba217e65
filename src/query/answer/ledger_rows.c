#include "query/answer/ledger_rows.h"

#include "query/answer/detail.h"
#include "query/answer/titles.h"

const lf_field lf_ledger_fields[LF_LEDGER_FIELDS] = {
    [LF_LEDGER_BASE_CONFIG] = {.name = "base_config", .heading = "base", .spare = 4},
    [LF_LEDGER_QUESTION] = {.name = "question", .spare = 5},
    [LF_LEDGER_CLOCK] = {.name = "clock"},
    [LF_LEDGER_DEPTH] = {.name = "depth", .style = LF_STYLE_COUNT},
    [LF_LEDGER_KIND] = {.name = "kind"},
    [LF_LEDGER_NAME] = {.name = "name"},
    [LF_LEDGER_MODULE] = {.name = "module", .heading = "module"},
    [LF_LEDGER_CATEGORY] = {.name = "category", .heading = "category"},
    [LF_LEDGER_FUNCTION] = {.name = "in_function"},
    [LF_LEDGER_BASE] = {"base_s", "base (s)", LF_STYLE_HUNDREDTHS, .spare = 3},
    [LF_LEDGER_TIME] = {.name = "time_s", .heading = "time (s)", .style = LF_STYLE_HUNDREDTHS},
    [LF_LEDGER_DELTA] = {.name = "delta_s",
                         .heading = "delta (s)",
                         .style = LF_STYLE_SIGNED_HUNDREDTHS},
    [LF_LEDGER_SHARE] = {"share_pct", "share (%)", LF_STYLE_TENTHS, .spare = 1},
    [LF_LEDGER_BASE_WAITING] = {.name = "base_waiting_s", .style = LF_STYLE_HUNDREDTHS},
    [LF_LEDGER_WAITING] = {.name = "waiting_s", .style = LF_STYLE_HUNDREDTHS},
    [LF_LEDGER_CALLED_FROM] = {.name = "called_from",
                               .heading = "called from",
                               .style = LF_STYLE_REMARK},
    [LF_LEDGER_LABEL] = {.heading = "where", .report_name = "label"},
    [LF_LEDGER_IDEAL] = {NULL, "ideal (s)", LF_STYLE_HUNDREDTHS, .spare = 3},
    [LF_LEDGER_LOST] = {.heading = "lost (s)", .style = LF_STYLE_HUNDREDTHS}};

enum { WHY_ROWS = 5, LOOPS_PER_FUNCTION = 2 };

void lf_answer_add_ledger_fields(lf_answer *answer)
{
    if (!answer->result->view.for_people)
        return;
    answer->ledger_fields = (int)answer->result->fields.count;
    for (size_t i = 0; i < LF_LEDGER_FIELDS; i++) {
        lf_field field = lf_ledger_fields[i];
        field.name = field.report_name = NULL;
        LF_PUSH(answer->result->fields, field);
    }
}

/* A loop's name with the lines that it has in the ledger's config. A pair has two builds, whose
 * lines may differ, so there the loop keeps its stored name. */
static const char *loop_label(const lf_answer *answer, const lf_ledger *ledger, int32_t loop)
{
    return ledger->subject.question == LF_ASKS_COMPARE || !answer->result->view.for_people
               ? answer->catalog->loops.name[loop]
               : lf_own_name(answer, ledger->subject.config, loop);
}

lf_cell *lf_add_term_row(const lf_answer *answer, const lf_ledger *ledger, const lf_term *term)
{
    const lf_ledger_subject *subject = &ledger->subject;
    lf_cell *row = lf_add_config_row(answer, subject->config) + answer->ledger_fields;
    if (subject->base_config >= 0)
        row[LF_LEDGER_BASE_CONFIG].text = answer->config_keys[subject->base_config];
    row[LF_LEDGER_QUESTION].text = lf_ledger_question_name(subject->question);
    row[LF_LEDGER_CLOCK].text = lf_clock_name(subject->clock);
    row[LF_LEDGER_DEPTH].number = term->kind != LF_TERM_APPLICATION;
    row[LF_LEDGER_KIND].text = lf_enum_member("term_kind", term->kind);
    row[LF_LEDGER_NAME].text = row[LF_LEDGER_LABEL].text = term->name;
    if (term->kind == LF_TERM_FUNCTION && answer->result->view.for_people)
        row[LF_LEDGER_LABEL].text = lf_short_name(answer, term->name);
    row[LF_LEDGER_MODULE].text = term->module;
    row[LF_LEDGER_CATEGORY].text = term->category;
    if (term->kind == LF_TERM_LOOP && ledger->of == LF_OF_LOOP) {
        row[LF_LEDGER_FUNCTION].text = answer->catalog->loops.function[term->part];
        row[LF_LEDGER_LABEL].text = loop_label(answer, ledger, term->part);
    }
    row[LF_LEDGER_BASE].number = row[LF_LEDGER_IDEAL].number = term->base_s;
    row[LF_LEDGER_TIME].number = term->time_s;
    row[LF_LEDGER_DELTA].number = row[LF_LEDGER_LOST].number = term->delta_s;
    row[LF_LEDGER_BASE_WAITING].number = term->base_waiting_s;
    row[LF_LEDGER_WAITING].number = term->waiting_s;
    row[LF_LEDGER_SHARE].number = lf_share_pct(ledger, term->delta_s);
    return row;
}

static const bool *find_leading(const lf_answer *answer, const lf_terms *terms, size_t most)
{
    bool *is_leading = lf_arena_alloc(answer->arena, terms->count, sizeof *is_leading);
    lf_find_leading_terms(terms, most, is_leading);
    return is_leading;
}

static void add_loops(const lf_answer *answer, const lf_ledger *ledger, const lf_term *function,
                      const lf_inner_loops *inner)
{
    const lf_terms loops = lf_loops_of_function(inner, ledger, function);
    bool brief = lf_result_is_summary(answer->result);
    const bool *is_leading = find_leading(answer, &loops, brief ? LOOPS_PER_FUNCTION : SIZE_MAX);
    double least =
        brief ? fmax(fabs(function->delta_s) / 5, lf_half_step_s(ledger->time_step_s)) : 0;
    for (size_t i = 0; i < loops.count; i++) {
        if (!is_leading[i] || fabs(loops.items[i].delta_s) < least)
            continue;
        lf_cell *row = lf_add_term_row(answer, ledger, &loops.items[i]);
        row[LF_LEDGER_DEPTH].number = 2;
        row[LF_LEDGER_FUNCTION].text = function->name;
        if (!answer->result->view.for_people)
            continue;
        const char *label = loop_label(answer, ledger, inner->loop_of[loops.items[i].part]);
        row[LF_LEDGER_LABEL].text = answer->result->view.for_report
                                        ? label
                                        : lf_arena_format(answer->arena, "  of it %s", label);
        row[LF_LEDGER_MODULE].text = row[LF_LEDGER_CATEGORY].text = "";
    }
}

/* The callers are those of the side on which the function takes longer. */
static const char *callers_of(const lf_answer *answer, const lf_ledger *ledger, const lf_term *term)
{
    const lf_ledger_subject *subject = &ledger->subject;
    if (term->kind != LF_TERM_FUNCTION || ledger->of != LF_OF_FUNCTION || term->part < 0)
        return "";
    const bool is_of_base = subject->base_config >= 0 && term->delta_s < 0;
    return lf_called_from(answer, is_of_base ? subject->base_config : subject->config, term->part,
                          term->category);
}

static const char *name_side(const lf_answer *answer, const lf_ledger_subject *subject,
                             int32_t config, int32_t other)
{
    const char *name = answer->config_names[config];
    return subject->question == LF_ASKS_COMPARE ? lf_side_title(answer, name, config, other) : name;
}

static void begin_section(const lf_answer *answer, const lf_ledger *ledger)
{
    static const int figures[][4] = {
        [LF_ASKS_PROFILE] = {LF_LEDGER_TIME, LF_LEDGER_SHARE, LF_LEDGER_SHARE, LF_LEDGER_SHARE},
        [LF_ASKS_SCALING] = {LF_LEDGER_IDEAL, LF_LEDGER_TIME, LF_LEDGER_LOST, LF_LEDGER_SHARE},
        [LF_ASKS_COMPARE] = {LF_LEDGER_BASE, LF_LEDGER_TIME, LF_LEDGER_DELTA, LF_LEDGER_SHARE}};
    const lf_ledger_subject *subject = &ledger->subject;
    const lf_configs *configs = &answer->catalog->configs;
    int first = answer->ledger_fields;
    const int shown[] = {first + LF_LEDGER_LABEL, first + LF_LEDGER_MODULE,
                         first + LF_LEDGER_CATEGORY, LF_NO_FIELD};
    const char *clock = lf_clock_title(subject->clock);
    bool has_repeats = configs->run_count[subject->config] > 1 ||
                       (subject->base_config >= 0 && configs->run_count[subject->base_config] > 1);
    const char *means = ledger->pairs ? " (means over nearby points on each side of the step)"
                        : has_repeats ? " (means over repeats)"
                                      : "";
    if (subject->question == LF_ASKS_PROFILE)
        lf_section_begin(answer->result, shown, "%s: where %s goes%s",
                         lf_config_title(answer, subject->config), clock, means);
    else
        lf_section_begin(answer->result, shown, "%s: where %s differs in %s from %s%s%s",
                         configs->app[subject->config], clock,
                         name_side(answer, subject, subject->config, subject->base_config),
                         subject->question == LF_ASKS_SCALING ? "ideal scaling of " : "",
                         name_side(answer, subject, subject->base_config, subject->config), means);
    for (size_t i = 0; i < LF_COUNT(*figures); i++)
        lf_section_show(answer->result, first + figures[subject->question][i]);
    lf_section_show(answer->result, first + LF_LEDGER_CALLED_FROM);
}

static void add_others(const lf_answer *answer, const lf_ledger *ledger, lf_term others,
                       size_t count)
{
    others.name =
        lf_arena_format(answer->arena, "(%s)", lf_counted(answer->arena, count, "other row"));
    lf_add_term_row(answer, ledger, &others);
}

/* Names the leading terms of which much is the waiting of other workers. */
static void note_waiting(const lf_answer *answer, const lf_ledger *ledger, const bool *is_leading)
{
    enum { NAMED = 3 };
    const double much = 0.1, telling = 0.02;
    const char *items[NAMED];
    size_t count = 0;
    for (size_t i = 0; i < ledger->terms.count && count < NAMED; i++) {
        const lf_term *term = &ledger->terms.items[i];
        double waiting_s = fmax(term->base_waiting_s, term->waiting_s);
        if (!is_leading[i] || waiting_s < fmax(much * fmax(term->base_s, term->time_s),
                                               fmax(telling * ledger->whole.time_s,
                                                    lf_half_step_s(ledger->time_step_s))))
            continue;
        const char *name = term->kind == LF_TERM_LOOP ? loop_label(answer, ledger, term->part)
                                                      : lf_short_name(answer, term->name);
        items[count++] =
            ledger->subject.question == LF_ASKS_COMPARE
                ? lf_arena_format(answer->arena, "%s %s and then %s", name,
                                  lf_digits_of_time(answer->result, term->base_waiting_s),
                                  lf_seconds(answer->result, term->waiting_s))
                : lf_arena_format(answer->arena, "%s %s", name,
                                  lf_seconds(answer->result, term->waiting_s));
    }
    if (count)
        lf_section_note(answer->result,
                        "These rows include time that other workers spend waiting for them: %s.",
                        lf_list(answer->arena, items, count, count));
}

/* Says so if functions that only one side has cancel out, as where a compiler has inlined one. */
static void note_inlining(const lf_answer *answer, const lf_ledger *ledger)
{
    double gained_s = 0, lost_s = 0;
    for (const lf_term *it = ledger->terms.items; it < ledger->terms.items + ledger->terms.count;
         it++)
        if (it->kind == LF_TERM_FUNCTION && it->may_have_shifted)
            *(it->delta_s < 0 ? &gained_s : &lost_s) += fabs(it->delta_s);
    if (ledger->subject.question == LF_ASKS_COMPARE && !answer->result->has_only_regions &&
        fmin(gained_s, lost_s) >=
            fmax(fabs(ledger->whole.delta_s) / 2, lf_half_step_s(ledger->time_step_s)))
        lf_section_note(answer->result,
                        "Functions that only one side has may be inlined or renamed in the other. "
                        "Together they make %+.2f s.",
                        lost_s - gained_s);
}

/* Says what <unprofiled> holds, if it is large and could not be told from sleep. */
static void note_sleep(const lf_answer *answer, const lf_ledger *ledger)
{
    const double much_pct = 20;
    const lf_term *unprofiled =
        lf_find_term(ledger, &(lf_term){.kind = LF_TERM_UNPROFILED, .part = -1});
    if (unprofiled && !lf_find_term(ledger, &(lf_term){.kind = LF_TERM_ASLEEP, .part = -1}) &&
        fabs(lf_share_pct(ledger, unprofiled->delta_s)) >= much_pct)
        lf_section_note(
            answer->result, "%s",
            answer->result->has_only_regions
                ? "<unprofiled> is how much longer the longest rank ran than the mean one."
                : "<unprofiled> is start-up, shut-down, and any time for which the busiest "
                  "thread slept. Only reports from MAQAO 2.21 on tell these apart.");
}

void lf_add_ledger_section(const lf_answer *answer, const lf_ledger *ledger,
                           const lf_inner_loops *inner, size_t most)
{
    begin_section(answer, ledger);
    lf_add_term_row(answer, ledger, &ledger->whole);
    lf_section_lead(answer->result);
    const bool *is_leading = find_leading(answer, &ledger->terms, most);
    double least = lf_result_is_summary(answer->result) ? lf_half_step_s(ledger->time_step_s) : 0;
    lf_term others = {.kind = LF_TERM_REST, .module = "", .category = ""};
    size_t shown = 0;
    for (const lf_term *term = ledger->terms.items;
         term < ledger->terms.items + ledger->terms.count; term++) {
        if (!is_leading[term - ledger->terms.items] || fabs(term->delta_s) < least) {
            others.base_s += term->base_s;
            others.time_s += term->time_s;
            others.delta_s += term->delta_s;
            continue;
        }
        shown++;
        lf_add_term_row(answer, ledger, term)[LF_LEDGER_CALLED_FROM].text =
            callers_of(answer, ledger, term);
        if (inner && term->kind == LF_TERM_FUNCTION)
            add_loops(answer, ledger, term, inner);
    }
    if (shown < ledger->terms.count && answer->result->view.for_people)
        add_others(answer, ledger, others, ledger->terms.count - shown);
    if (answer->result->view.for_people) {
        note_waiting(answer, ledger, is_leading);
        note_inlining(answer, ledger);
        note_sleep(answer, ledger);
    }
    if (isnan(ledger->whole.delta_s))
        lf_section_note(answer->result, "With no whole-run time, there is nothing to add up to.");
}

void lf_add_brief_ledger_of(const lf_answer *answer, const lf_ledger *ledger)
{
    if (fabs(ledger->whole.delta_s) >= lf_half_step_s(ledger->time_step_s))
        lf_add_ledger_section(answer, ledger, NULL, WHY_ROWS);
}

bool lf_add_brief_ledger(const lf_answer *answer, const lf_ledger_subject *subject)
{
    if (!answer->result->view.for_people)
        return true;
    lf_ledger ledger = {0};
    bool read = lf_fetch_ledger(answer->query, subject, &ledger, answer->error);
    if (read)
        lf_add_brief_ledger_of(answer, &ledger);
    lf_ledger_free(&ledger);
    return read;
}
