#include "analyze/pop.h"
#include "query/answer/caveats.h"
#include "query/answer/hints.h"
#include "query/answer/ledger_rows.h"
#include "query/answer/sources.h"
#include "query/answer/titles.h"
#include "query/answer/workers.h"
#include "query/fetch/curves.h"
#include "query/questions/questions.h"

enum {
    SERIES = LF_PART_FIELDS,
    BASE_CONFIG,
    OVER,
    MODE,
    CLOCK,
    WORKERS,
    TIME,
    SPEEDUP,
    EFFICIENCY,
    POTENTIAL,
    LOST,
    STATUS,
    SERIAL_FRACTION,
    FIT_ERROR,
    BEST_LAYOUT,
    LOAD_BALANCE,
    COMMUNICATION,
    COMPUTATION,
    BUSIEST_RANK,
    IDLEST_RANK,
    CULPRIT,
    REMARK,
    SHORTFALL,
    INDEX,
    FIELD_COUNT
};

static const lf_field fields[FIELD_COUNT] = {
    [SERIES] = {.name = "series"},
    [BASE_CONFIG] = {.name = "base_config", .heading = "base"},
    [OVER] = {.name = "over"},
    [MODE] = {.name = "mode"},
    [CLOCK] = {.name = "clock", .spare = 3},
    [WORKERS] = {.name = "workers", .style = LF_STYLE_COUNT},
    [TIME] = {.name = "time_s", .heading = "time (s)", .style = LF_STYLE_HUNDREDTHS},
    [SPEEDUP] = {.name = "speedup", .style = LF_STYLE_HUNDREDTHS, .spare = 4},
    [EFFICIENCY] = {.name = "efficiency", .style = LF_STYLE_HUNDREDTHS},
    [POTENTIAL] = {"potential_pct", "potential (%)", LF_STYLE_TENTHS, .spare = 1},
    [LOST] = {.name = "lost_s", .heading = "lost (s)", .style = LF_STYLE_HUNDREDTHS},
    [STATUS] = {.name = "status"},
    [SERIAL_FRACTION] = {"serial_fraction", "serial", LF_STYLE_THOUSANDTHS, .spare = 3},
    [FIT_ERROR] = {.name = "error", .style = LF_STYLE_THOUSANDTHS},
    [BEST_LAYOUT] = {"best_layout", "best layout", LF_STYLE_FLAG, .spare = 1},
    [LOAD_BALANCE] = {"load_balance", "balance", LF_STYLE_HUNDREDTHS, 1, .single = true},
    [COMMUNICATION] = {"communication_efficiency", "comm.", LF_STYLE_HUNDREDTHS, 1, .single = true},
    [COMPUTATION] = {"computation_scalability", "compute", LF_STYLE_HUNDREDTHS, 1, .single = true},
    [BUSIEST_RANK] = {.name = "busiest_rank", .style = LF_STYLE_COUNT},
    [IDLEST_RANK] = {.name = "idlest_rank", .style = LF_STYLE_COUNT},
    [CULPRIT] = {.heading = "most lost in", .spare = 2},
    [REMARK] = {.heading = "remark", .spare = 5},
    [SHORTFALL] = {.style = LF_STYLE_HUNDREDTHS},
    [INDEX] = {.style = LF_STYLE_COUNT}};

enum { MOST_IN_DETAIL = 2, LOOPS_SHOWN = 10, SERIES_SHOWN = 10, SERIES_SHOWN_OF_SEVERAL_APPS = 5 };

static lf_caveat caveat_at(const lf_answer *answer, const lf_group *series, int32_t config)
{
    return lf_find_caveat(answer->catalog, series->configs[series->base], config,
                          lf_varied_in_series(series));
}

static lf_cell *add_row(const lf_answer *answer, const lf_curves *curves, size_t from)
{
    const lf_group *series = curves->series;
    const lf_scaling *rows = &curves->rows;
    lf_cell *row = lf_add_own_row(answer, rows->config[from], rows->part[from]);
    row[SERIES].text = series->name;
    row[BASE_CONFIG].text = answer->config_keys[series->configs[series->base]];
    row[answer->differs_field].text =
        lf_name_conditions(answer->arena, caveat_at(answer, series, rows->config[from]).differs);
    row[OVER].text = series->key;
    row[MODE].text = series->weak ? "weak" : "strong";
    row[CLOCK].text = lf_clock_name(series->clock);
    row[WORKERS].number = rows->workers[from];
    row[TIME].number = rows->time_s[from];
    row[SPEEDUP].number = rows->speedup[from];
    row[EFFICIENCY].number = rows->efficiency[from];
    row[POTENTIAL].number = rows->potential_pct[from];
    row[LOST].number = lf_time_lost(rows, from);
    row[STATUS].text = lf_enum_member("scaling_status", rows->status[from]);
    if (rows->status[from] != LF_SCALING_OK)
        row[REMARK].text =
            rows->status[from] == LF_SCALING_NO_BASELINE ? "not in base" : "too short";
    ptrdiff_t fit = lf_find_part_row(curves->fits.part, curves->fits.rows, rows->part[from]);
    if (fit >= 0) {
        row[SERIAL_FRACTION].number = curves->fits.serial_fraction[fit];
        row[FIT_ERROR].number = curves->fits.error[fit];
    }
    return row;
}

static double useful_time(const lf_answer *answer, int32_t config)
{
    return lf_profile_of(answer->catalog, config).useful_time_s;
}

/* The row of <application>, with the factors of its efficiency. */
static bool add_whole_run(const lf_answer *answer, const lf_curves *curves, size_t point)
{
    const lf_group *series = curves->series;
    int32_t config = series->configs[point];
    lf_extremes extremes;
    if (!lf_fetch_extremes(answer, config, &extremes))
        return false;
    lf_cell *row = add_row(answer, curves, curves->points.rows[point].first);
    const lf_caveat caveat = caveat_at(answer, series, config);
    lf_put_caveat(answer, row, &caveat);
    row[BEST_LAYOUT].number = lf_is_best_layout(&curves->points, point);
    row[LOAD_BALANCE].number =
        lf_config_metric(answer->catalog, config, LF_INDEX(metrics, load_balance));
    row[COMMUNICATION].number =
        lf_config_metric(answer->catalog, config, LF_INDEX(metrics, communication_efficiency));
    row[COMPUTATION].number = lf_computation_scalability(
        useful_time(answer, series->configs[series->base]), useful_time(answer, config),
        series->weak ? (double)series->workers[point] / series->workers[series->base] : 1);
    if (extremes.run >= 0 && extremes.busiest.thread < 0) {
        row[BUSIEST_RANK].number = lf_count_cell(extremes.busiest.rank);
        row[IDLEST_RANK].number = lf_count_cell(extremes.idlest.rank);
    }
    return true;
}

static void warn_about(const lf_answer *answer, const lf_curves *curves)
{
    const lf_group *series = curves->series;
    lf_tell_sources(answer, curves->source, series->configs, series->count);
    size_t together = answer->result->view.for_report ? 1 : series->count;
    for (size_t point = 0; point < series->count; point += together)
        lf_warn_of_layouts(answer, series->configs + point, together);
    for (size_t point = 0; point < series->count; point++) {
        int32_t config = series->configs[point];
        const char *const *names = answer->config_names;
        const lf_caveat caveat = caveat_at(answer, series, config);
        lf_warn_about_config(answer, config);
        if (caveat.differs)
            lf_result_warn_of(answer->result, "unlike points", answer->config_keys[config],
                              "%s: from %s to %s, the series is not like for like; %s", series->app,
                              names[series->configs[series->base]], names[config],
                              lf_caveat_text(answer, &caveat));
    }
    size_t best = curves->points.rows[0].first;
    for (size_t point = 1; point < series->count; point++) {
        size_t row = curves->points.rows[point].first;
        best = curves->rows.efficiency[row] > curves->rows.efficiency[best] ? row : best;
    }
    if (curves->rows.efficiency[best] > LF_DOUBTFUL_EFFICIENCY)
        lf_result_warn_of(
            answer->result, NULL, answer->catalog->configs.name[curves->rows.config[best]],
            "%s: %s has an efficiency of %.2f. Unless its data now fits in the caches, "
            "check that it does the work of the base, and on the workers counted",
            series->app, answer->config_names[curves->rows.config[best]],
            curves->rows.efficiency[best]);
}

/* The loss at the judged point, which is also the finding on this series. */
static bool judge(const lf_answer *answer, const lf_curves *curves, lf_loss *loss)
{
    size_t point = curves->points.judged;
    const lf_ledger_subject subject = lf_subject_of_point(curves->series, point);
    lf_ledger ledger = {0};
    bool read = lf_fetch_ledger(answer->query, &subject, &ledger, answer->error);
    *loss = lf_find_loss(curves->series, &curves->rows, curves->points.rows[point],
                         answer->result->time_step_s);
    lf_blame_loss(loss, &ledger);
    lf_ledger_free(&ledger);
    lf_app_findings *findings = lf_findings_of(answer, curves->series->app);
    if (findings)
        LF_PUSH(findings->losses, *loss);
    warn_about(answer, curves);
    return read;
}

/* Every part at one point, those that lose most first. */
static bool add_point(const lf_answer *answer, const lf_curves *curves, size_t point)
{
    const int shown[] = {
        LF_FIELD_PART, lf_place_field(answer), TIME,   SPEEDUP,    EFFICIENCY, LOST,
        POTENTIAL,     SERIAL_FRACTION,        REMARK, LF_NO_FIELD};
    lf_result *result = answer->result;
    const lf_group *series = curves->series;
    bool only_losers = lf_result_is_summary(result) && !result->view.sort;
    bool best = lf_is_best_layout(&curves->points, point);
    const lf_ledger_subject subject = lf_subject_of_point(series, point);
    if (!lf_add_brief_ledger(answer, &subject) || !lf_note_extremes(answer, subject.config))
        return false;
    lf_section_begin(result, shown, "Each %s at %s (%s)", lf_part_noun(answer),
                     lf_counted(answer->arena, (size_t)series->workers[point], "worker"),
                     answer->config_names[series->configs[point]]);
    lf_row_range range = curves->points.rows[point];
    if (!add_whole_run(answer, curves, point))
        return false;
    lf_section_lead(result);
    for (size_t from = range.first + 1; from < range.end; from++)
        if (!only_losers ||
            lf_time_lost(&curves->rows, from) >= lf_half_step_s(result->time_step_s))
            add_row(answer, curves, from)[BEST_LAYOUT].number = best;
    lf_section_end(result, POTENTIAL, LOOPS_SHOWN);
    return true;
}

static void note_fit(const lf_answer *answer, const lf_curves *curves)
{
    ptrdiff_t fit = lf_find_part_row(curves->fits.part, curves->fits.rows,
                                     curves->rows.part[curves->points.rows[0].first]);
    if (fit < 0)
        return;
    double serial = curves->fits.serial_fraction[fit], error_pct = 100 * curves->fits.error[fit];
    lf_section_note(answer->result,
                    "Amdahl fit along %s: %.1f%% serial, with an error of %.1f%%%s.",
                    curves->fit_along, 100 * serial, error_pct,
                    error_pct > 15 ? ", so the law does not describe it" : "");
}

/* Explains the headings of the POP factors, if the series has them. */
static void note_pop_factors(const lf_answer *answer, const lf_group *series)
{
    if (!isnan(lf_profile_of(answer->catalog, series->configs[series->base]).useful_time_s))
        lf_section_note(answer->result,
                        "balance, comm. and compute are 1 at best. They fall with uneven work, "
                        "with time in MPI or OpenMP, and as the total computing time grows.");
}

/* Says what `comm.` is, where the lack of elapsed time could change it by much. */
static void note_elapsed_time(const lf_answer *answer, const lf_group *series)
{
    const double much = 1.1;
    for (size_t point = 0; point < series->count; point++) {
        const lf_profile it = lf_profile_of(answer->catalog, series->configs[point]);
        if (isnan(it.elapsed_time_s) && !isnan(it.useful_time_s) &&
            it.whole[LF_CLOCK_TOTAL].mean > much * it.whole[LF_CLOCK_PROFILED].mean) {
            lf_section_note(answer->result, "comm. leaves out any time for which all threads "
                                            "slept, as these reports do not give it.");
            return;
        }
    }
}

/* The field that tells the points apart. It is the label scaled over, or `workers` if the label
 * equals that. It is the config if there is no such label, or two points have the same workers. */
static int point_field(const lf_answer *answer, const lf_group *series)
{
    const char *const *column = lf_keyed_column(&answer->catalog->labels, series->key);
    if (!column || lf_same(series->key, "workers"))
        return LF_FIELD_CONFIG;
    bool counts = true, distinct = true;
    for (size_t i = 0; i < series->count; i++) {
        const char *value = lf_config_value(answer->catalog, column, series->configs[i]);
        counts = counts && lf_to_count(value) == series->workers[i];
        distinct = distinct && (!i || series->workers[i] != series->workers[i - 1]);
    }
    int field = counts ? WORKERS : lf_key_field(answer, series->key, column);
    return distinct && field != LF_NO_FIELD ? field : LF_FIELD_CONFIG;
}

/* Adds a section with the whole run at each point. */
static bool add_curve(const lf_answer *answer, const lf_curves *curves)
{
    lf_result *result = answer->result;
    const lf_group *series = curves->series;
    const int shown[] = {point_field(answer, series),
                         WORKERS,
                         TIME,
                         SPEEDUP,
                         EFFICIENCY,
                         LOST,
                         LOAD_BALANCE,
                         COMMUNICATION,
                         COMPUTATION,
                         answer->differs_field,
                         LF_NO_FIELD};
    lf_section_begin(
        result, shown, "%s: %s scaling over %s against %s, in %s",
        lf_title(answer, series->app, lf_group_title(answer, series, lf_varied_in_series(series))),
        series->weak ? "weak" : "strong", series->key, lf_base_title(answer, series),
        lf_clock_title(series->clock));
    size_t slower_layouts = 0;
    for (size_t point = 0; point < series->count; point++) {
        bool best = lf_is_best_layout(&curves->points, point);
        slower_layouts += !best && point != series->base;
        if (!best && point != series->base && lf_result_is_summary(result))
            continue;
        if (!add_whole_run(answer, curves, point))
            return false;
    }
    if (slower_layouts && lf_result_is_summary(result))
        lf_section_note(result, "Each is the best layout of its workers; --top 0 adds %s.",
                        lf_counted(answer->arena, slower_layouts, "slower one"));
    else if (slower_layouts)
        lf_section_show(result, BEST_LAYOUT);
    lf_section_end(result, LF_NO_FIELD, LF_UNCUT);
    lf_note_caveats(answer, "the base");
    note_fit(answer, curves);
    lf_note_if_maybe_weak(answer, series);
    if (result->view.for_people) {
        note_pop_factors(answer, series);
        note_elapsed_time(answer, series);
    }
    return true;
}

static bool add_series(const lf_answer *answer, const lf_selection *selection, size_t index,
                       bool is_judged)
{
    lf_curves curves = {0};
    lf_result *result = answer->result;
    bool done = lf_fetch_curves(selection, index, &curves, answer->error);
    lf_loss loss;
    done = done && (is_judged || judge(answer, &curves, &loss)) &&
           (!result->view.for_people || add_curve(answer, &curves));
    for (size_t point = 0; done && point < curves.series->count; point++) {
        bool wanted = answer->query->config_chosen[curves.series->configs[point]];
        if (result->view.for_people)
            wanted = lf_result_is_summary(result)
                         ? point == curves.points.judged || point == curves.points.worst
                         : point != curves.series->base;
        done = !wanted || add_point(answer, &curves, point);
    }
    /* The report has no section for the whole curve, so its last point takes those notes. */
    if (done && result->view.for_report) {
        note_fit(answer, &curves);
        lf_note_if_maybe_weak(answer, curves.series);
        note_elapsed_time(answer, curves.series);
    }
    lf_curves_free(&curves);
    return done;
}

/* A row for each of the series [first, end), at its judged point, the least efficient on top. */
static bool add_overview(const lf_answer *answer, const lf_selection *selection, size_t first,
                         size_t end, size_t screenful)
{
    const lf_group *groups = selection->groups.list.items;
    const char *base = lf_base_title(answer, &groups[first]);
    bool alike = true, one_base = true;
    for (size_t i = first; i < end; i++) {
        alike =
            alike && groups[i].weak == groups[first].weak && groups[i].clock == groups[first].clock;
        one_base = one_base && lf_same(lf_base_title(answer, &groups[i]), base);
    }
    const int shown[] = {SERIES,
                         one_base ? SERIES : BASE_CONFIG,
                         WORKERS,
                         TIME,
                         SPEEDUP,
                         EFFICIENCY,
                         SERIAL_FRACTION,
                         CULPRIT,
                         answer->differs_field,
                         LF_NO_FIELD};
    lf_section_begin(answer->result, shown, "%s: %s%s at the most workers%s%s%s%s",
                     groups[first].app, lf_counted(answer->arena, end - first, "series"),
                     alike && groups[first].weak ? ", weak," : "", one_base ? " against " : "",
                     one_base ? base : "", alike ? ", in " : "",
                     alike ? lf_clock_title(groups[first].clock) : "");
    if (!alike) {
        lf_section_show(answer->result, MODE);
        lf_section_show(answer->result, CLOCK);
    }
    lf_curves curves = {0};
    bool done = true;
    for (size_t i = first; done && i < end; i++) {
        lf_loss loss;
        done =
            lf_fetch_curves(selection, i, &curves, answer->error) && judge(answer, &curves, &loss);
        if (!done)
            break;
        lf_cell *row = add_row(answer, &curves, curves.points.rows[curves.points.judged].first);
        row[CULPRIT].text = lf_cause_name(answer, loss.causes[0]);
        row[SHORTFALL].number = loss.shortfall;
        row[INDEX].number = (double)i;
    }
    lf_section_end(answer->result, SHORTFALL, screenful);
    lf_curves_free(&curves);
    return done;
}

static bool summarize(const lf_answer *answer, const lf_selection *selection)
{
    const lf_groups *groups = &selection->groups;
    bool one_app = lf_app_groups_end(groups, 0) == groups->list.count;
    for (size_t first = 0, end; first < groups->list.count; first = end) {
        end = lf_app_groups_end(groups, first);
        if (!add_overview(answer, selection, first, end,
                          one_app ? SERIES_SHOWN : SERIES_SHOWN_OF_SEVERAL_APPS))
            return false;
    }
    size_t worst = (size_t)lf_result_row(answer->result, 0)[INDEX].number;
    const lf_group *series = &groups->list.items[worst];
    const char *hint = lf_where_hint(answer, series->configs[series->base], series->key);
    lf_result_note(answer->result, "For the points and %s of one series, add conditions%s%s.",
                   lf_part_plural(answer), *hint ? " such as " : " with --where", hint);
    return !one_app || add_series(answer, selection, worst, true);
}

static bool no_series(lf_answer *answer, const lf_series_request *request)
{
    const char *varying = lf_varying_labels(answer);
    if (!request->over && lf_store_rows(answer->query->contents->store, &lf_series_schema))
        return LF_UNANSWERED(answer, "no stored series has a chosen point besides its base; "
                                     "loosen --where, or name a label with --over");
    if (!*varying)
        return LF_UNANSWERED(
            answer, "there is nothing to scale: no label differs among the chosen runs of an "
                    "app. Aggregate runs of one app (--label app=NAME) on different numbers of "
                    "workers, with a label such as threads");
    if (!request->over)
        return LF_UNANSWERED(answer,
                             "the store has no series; name the label to scale over with "
                             "--over. These differ: %s",
                             varying);
    return LF_UNANSWERED(answer,
                         "no two configs of an app differ only in %s. These labels differ: "
                         "%s. --over workers lets processes and threads both vary",
                         request->over, varying);
}

lf_answer_status lf_ask_scaling(const lf_query *query, const lf_series_request *request,
                                lf_result *result, lf_app_findings *findings, lf_error *error)
{
    lf_answer answer = lf_answer_start(query, result, error);
    answer.findings = findings;
    lf_selection selection = {0};
    bool done = lf_answer_add_fields(&answer, LF_PART_FIELDS, fields, FIELD_COUNT) &&
                lf_select_series(query, request, &selection, error);
    lf_answer_add_differs(&answer);
    lf_answer_add_ledger_fields(&answer);
    lf_adopt_groups(&answer, &selection.groups);
    size_t count = selection.groups.list.count;
    if (done && !count)
        done = no_series(&answer, request);
    if (done && lf_result_is_summary(result) && count > MOST_IN_DETAIL)
        done = summarize(&answer, &selection);
    else
        for (size_t i = 0; done && i < count; i++)
            done = add_series(&answer, &selection, i, false);
    lf_selection_free(&selection);
    return lf_answer_finish(&answer, done);
}
