/* The fields of `compare`, and its rows. */
#include "query/answer/caveats.h"
#include "query/questions/compare/sections.h"

#include <math.h>

static const lf_field fields[LF_COMPARE_FIELDS] = {
    [LF_COMPARE_COMPARISON] = {.name = "comparison"},
    [LF_COMPARE_BASE_CONFIG] = {.name = "base_config",
                                .heading = "baseline",
                                .style = LF_STYLE_NAME},
    [LF_COMPARE_BY] = {.name = "by"},
    [LF_COMPARE_CLOCK] = {.name = "clock"},
    [LF_COMPARE_BASE_TIME] = {"base_time_s", "base (s)", LF_STYLE_HUNDREDTHS, .spare = 0,
                              .is_time = true},
    [LF_COMPARE_TIME] = {"time_s", "time (s)", LF_STYLE_HUNDREDTHS, .spare = 0, .is_time = true},
    [LF_COMPARE_DELTA] = {"delta_s", "delta (s)", LF_STYLE_SIGNED_HUNDREDTHS, .spare = 3,
                          .is_time = true},
    [LF_COMPARE_CHANGE] = {"change_pct", "change (%)", LF_STYLE_SIGNED_TENTHS, .spare = 0},
    [LF_COMPARE_SPEEDUP] = {.name = "speedup", .style = LF_STYLE_HUNDREDTHS, .spare = 6},
    [LF_COMPARE_COVERAGE] = {"coverage_pct", "coverage (%)", LF_STYLE_TENTHS, .single = true},
    [LF_COMPARE_P] = {"p_adjusted", "p", LF_STYLE_PROBABILITY, .spare = 4},
    [LF_COMPARE_VERDICT] = {.name = "verdict", .style = LF_STYLE_VERDICT},
    [LF_COMPARE_EDITED] = {.name = "edited", .style = LF_STYLE_FLAG},
    [LF_COMPARE_BASE_LINES] = {.name = "base_lines"},
    [LF_COMPARE_LINES] = {.name = "lines"},
    [LF_COMPARE_PLACE] = {.heading = "lines", .report_name = "place"},
    [LF_COMPARE_LOOPS_SLOWER] = {.style = LF_STYLE_COUNT, .spare = 5},
    [LF_COMPARE_LOOPS_FASTER] = {.style = LF_STYLE_COUNT, .spare = 6},
    [LF_COMPARE_CULPRIT] = {.heading = "mostly in", .spare = 1},
    [LF_COMPARE_PAIRS] = {.heading = "configs", .style = LF_STYLE_COUNT, .spare = 1},
    [LF_COMPARE_WEIGHT] = {.style = LF_STYLE_HUNDREDTHS}};

bool lf_add_compare_fields(lf_answer *answer)
{
    bool added = lf_answer_add_fields(answer, LF_PART_FIELDS, fields, LF_COMPARE_FIELDS);
    lf_answer_add_differs(answer);
    lf_field *all = answer->result->fields.items;
    for (int i = LF_COMPARE_EDITED; answer->query->breakdown && i <= LF_COMPARE_LINES; i++)
        all[i].name = NULL;
    all[LF_COMPARE_LOOPS_SLOWER].heading =
        lf_arena_format(answer->arena, "%s slower", lf_part_plural(answer));
    all[LF_COMPARE_LOOPS_FASTER].heading =
        lf_arena_format(answer->arena, "%s faster", lf_part_plural(answer));
    return added;
}

static void put_times(const lf_answer *answer, const lf_config_pair *pair, lf_cell *row,
                      double base_s, double time_s)
{
    row[LF_COMPARE_COMPARISON].text = pair->comparison->name;
    row[LF_COMPARE_BASE_CONFIG].text = answer->config_keys[pair->base.config];
    row[LF_COMPARE_BY].text = pair->comparison->key;
    row[LF_COMPARE_CLOCK].text = lf_clock_name(pair->comparison->clock);
    /* Programs get `differs` in every row. People get it only in the row of the whole run. */
    if (!answer->result->view.for_people)
        row[answer->differs_field].text = lf_name_conditions(answer->arena, pair->caveat.differs);
    row[LF_COMPARE_BASE_TIME].number = base_s;
    row[LF_COMPARE_TIME].number = time_s;
    row[LF_COMPARE_DELTA].number = lf_delta_s(base_s, time_s);
    row[LF_COMPARE_WEIGHT].number = fabs(row[LF_COMPARE_DELTA].number);
}

/* Fills in a loop's lines on each side. People see them only if they are not those in its name. */
static void put_lines(const lf_answer *answer, const lf_config_pair *pair, int32_t loop,
                      lf_cell *row)
{
    const lf_loops *loops = &answer->catalog->loops;
    bool in_base = !isnan(row[LF_COMPARE_BASE_TIME].number);
    bool in_test = !isnan(row[LF_COMPARE_TIME].number);
    lf_loop_lines old =
        lf_lines_in(answer->lines, in_base ? pair->base.config : pair->test.config, loop);
    lf_loop_lines now = in_test ? lf_lines_in(answer->lines, pair->test.config, loop) : old;
    const char *before = lf_lines_text(answer->arena, old);
    const char *after = lf_lines_text(answer->arena, now);
    bool is_edited = lf_is_edit_between(old, now);
    row[LF_COMPARE_BASE_LINES].text = in_base ? before : "";
    row[LF_COMPARE_LINES].text = in_test ? after : "";
    if (in_base && in_test)
        row[LF_COMPARE_EDITED].number = is_edited;
    if (is_edited)
        row[LF_COMPARE_PLACE].text =
            lf_arena_format(answer->arena, "edited: %s to %s", before, after);
    else if (lf_is_elsewhere(loops, now) &&
             lf_name_at(answer->arena, loops, now) != loops->name[loop])
        row[LF_COMPARE_PLACE].text = after;
}

lf_cell *lf_add_compare_row(const lf_answer *answer, const lf_config_pair *pair, size_t from)
{
    const lf_compare *rows = &pair->rows;
    lf_cell *row = lf_add_part_row(answer, pair->test.config, rows->part[from]);
    put_times(answer, pair, row, rows->base_time_s[from], rows->time_s[from]);
    row[LF_COMPARE_DELTA].number = lf_row_delta_s(&pair->rows, from);
    if (!isnan(rows->speedup[from]))
        row[LF_COMPARE_CHANGE].number = lf_change_pct(rows->base_time_s[from], rows->time_s[from]);
    row[LF_COMPARE_SPEEDUP].number = rows->speedup[from];
    row[LF_COMPARE_COVERAGE].number = lf_pair_coverage(pair, from);
    row[LF_COMPARE_P].number = rows->p_adjusted[from];
    row[LF_COMPARE_VERDICT].text = lf_enum_member("verdict", rows->verdict[from]);
    if (!answer->query->breakdown && *row[LF_FIELD_FILE].text && row[LF_FIELD_LAST_LINE].number > 0)
        put_lines(answer, pair, rows->part[from], row);
    if (!from)
        lf_put_caveat(answer, row, &pair->caveat);
    return row;
}

const char *lf_tally_verdicts(const lf_answer *answer, const size_t *counts)
{
    const char *parts[LF_VERDICTS];
    size_t count = 0;
    for (int verdict = 0; verdict < LF_VERDICTS; verdict++)
        if (counts[verdict])
            parts[count++] =
                lf_arena_format(answer->arena, "%zu %s", counts[verdict],
                                lf_verdict_in_words(lf_enum_member("verdict", verdict)));
    return lf_list(answer->arena, parts, count, count);
}
