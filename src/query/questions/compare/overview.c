/* `compare` for people, where there are too many pairs of configs to show each. */
#include "query/answer/caveats.h"
#include "query/answer/hints.h"
#include "query/answer/titles.h"
#include "query/questions/compare/sections.h"

#include <math.h>

/* For one part and one verdict: the row of the pair in which the change is the largest share of the
 * run, and how many pairs have that verdict. */
typedef struct {
    lf_cell *row;
    size_t pairs;
} example;

struct lf_overview {
    const lf_answer *answer;
    const lf_app *app;
    example *examples; /* by loop of the app, then verdict */
    size_t applications[LF_VERDICTS];
    lf_regressions regressions;
    const char *title;        /* its app and cohort */
    const char *const *names; /* by config, for the cells */
    lf_cell *fastest;         /* the row of the judged pair that gained most, or NULL */
    bool has_parts;           /* some pair could be compared part by part */
    lf_arena arena;
};

lf_overview *lf_overview_begin(const lf_answer *answer, const lf_group *groups, size_t count)
{
    static const int shown[] = {LF_FIELD_CONFIG, LF_NO_FIELD};
    const int figures[] = {LF_COMPARE_BASE_TIME,    LF_COMPARE_TIME,
                           LF_COMPARE_CHANGE,       LF_COMPARE_P,
                           LF_COMPARE_VERDICT,      answer->differs_field,
                           LF_COMPARE_LOOPS_SLOWER, LF_COMPARE_LOOPS_FASTER,
                           LF_COMPARE_CULPRIT};
    const char *baseline = lf_base_title(answer, groups);
    const char *title =
        lf_cohort_title(answer, groups->configs[groups->base], lf_varied_along(groups->key));
    bool one_baseline = true, one_clock = true;
    size_t pairs = 0;
    for (size_t i = 0; i < count; i++) {
        pairs += groups[i].count - 1;
        one_baseline = one_baseline && lf_same(lf_base_title(answer, &groups[i]), baseline);
        one_clock = one_clock && groups[i].clock == groups->clock;
    }
    lf_section_begin(answer->result, shown, "%s: %s against %s%s%s%s", title,
                     lf_counted(answer->arena, pairs, "config"),
                     one_baseline ? "the baseline " : "their baselines",
                     one_baseline ? baseline : "", one_clock ? ", in " : "",
                     one_clock ? lf_measure_title(answer->query, groups->clock) : "");
    if (!one_baseline)
        lf_section_show(answer->result, LF_COMPARE_BASE_CONFIG);
    if (!one_clock)
        lf_section_show(answer->result, LF_COMPARE_CLOCK);
    for (size_t i = 0; i < LF_COUNT(figures); i++)
        lf_section_show(answer->result, figures[i]);

    lf_overview *overview = lf_alloc(1, sizeof *overview);
    const lf_app *app = lf_find_app(answer->query, groups->app);
    *overview = (lf_overview){
        .answer = answer, .app = app, .title = title, .names = lf_names_in_cohort(answer)};
    /* Names within a cohort would not tell the sides apart if the question spans several. */
    if (lf_is_unlike(lf_varied_along(groups->key)))
        overview->names = answer->config_keys;
    overview->examples =
        lf_arena_alloc(&overview->arena, (size_t)(app->part_end - app->application) * LF_VERDICTS,
                       sizeof(example));
    return overview;
}

static lf_cell *add_row(const lf_overview *overview, const lf_config_pair *pair, size_t from)
{
    lf_cell *row = lf_add_compare_row(overview->answer, pair, from);
    if (pair->change.verdict != LF_UNLIKE) {
        row[LF_FIELD_CONFIG].text = overview->names[pair->test.config];
        row[LF_COMPARE_BASE_CONFIG].text = overview->names[pair->base.config];
    }
    return row;
}

static void keep_if_fastest(lf_overview *overview, const lf_change *change, const lf_cell *row)
{
    size_t fields = overview->answer->result->fields.count;
    if (change->verdict != LF_FASTER ||
        (overview->fastest && change->change_pct >= overview->fastest[LF_COMPARE_CHANGE].number))
        return;
    if (!overview->fastest)
        overview->fastest = lf_arena_alloc(&overview->arena, fields, sizeof *row);
    memcpy(overview->fastest, row, fields * sizeof *row);
}

static void record(lf_overview *overview, const lf_config_pair *pair, size_t from)
{
    const lf_compare *rows = &pair->rows;
    lf_result *result = overview->answer->result;
    size_t loop = (size_t)(rows->part[from] - overview->app->application);
    example *found = &overview->examples[loop * LF_VERDICTS + (size_t)rows->verdict[from]];
    double weight = fabs(lf_row_delta_s(rows, from)) / rows->base_time_s[0];
    found->pairs++;
    if (found->row && !(weight > found->row[LF_COMPARE_WEIGHT].number))
        return;
    if (!found->row)
        found->row = lf_arena_alloc(&overview->arena, result->fields.count, sizeof(lf_cell));
    add_row(overview, pair, from)[LF_COMPARE_WEIGHT].number = weight;
    lf_section_take_row(result, found->row);
}

void lf_overview_add(lf_overview *overview, const lf_config_pair *pair)
{
    const lf_change *change = &pair->change;
    bool is_judged = change->verdict != LF_UNLIKE;
    for (size_t row = 1; is_judged && row < pair->rows.rows; row++) {
        int8_t verdict = pair->rows.verdict[row];
        /* Short loops come and go by the luck of sampling. */
        if (lf_is_change(verdict) &&
            (!lf_is_unmatched(verdict) || lf_pair_coverage(pair, row) >= 1))
            record(overview, pair, row);
    }
    lf_cell *row = add_row(overview, pair, 0);
    if (is_judged && pair->source != LF_FROM_NOTHING && !lf_is_by_metric(overview->answer->query)) {
        overview->has_parts = true;
        row[LF_COMPARE_LOOPS_SLOWER].number = (double)change->slower_parts;
        row[LF_COMPARE_LOOPS_FASTER].number = (double)change->faster_parts;
    }
    if (change->cause.name)
        row[LF_COMPARE_CULPRIT].text = lf_cause_name(overview->answer, change->cause);
    keep_if_fastest(overview, change, row);
    overview->applications[change->verdict]++;
    lf_add_change(&overview->regressions, change);
}

static void add_examples(const lf_overview *overview, size_t screenful)
{
    const int shown[] = {LF_FIELD_PART,        LF_COMPARE_VERDICT,
                         LF_COMPARE_PAIRS,     LF_FIELD_CONFIG,
                         LF_COMPARE_BASE_TIME, LF_COMPARE_TIME,
                         LF_COMPARE_CHANGE,    lf_place_field(overview->answer),
                         LF_COMPARE_PLACE,     LF_NO_FIELD};
    lf_result *result = overview->answer->result;
    size_t count = (size_t)(overview->app->part_end - overview->app->application) * LF_VERDICTS;
    bool begun = false;
    for (const example *found = overview->examples; found < overview->examples + count; found++) {
        if (!found->row)
            continue;
        if (!begun)
            lf_section_begin(result, shown,
                             "%s: %s that changed, each in the config where it changed most",
                             overview->title, lf_part_plural(overview->answer));
        begun = true;
        found->row[LF_COMPARE_PAIRS].number = (double)found->pairs;
        memcpy(lf_section_add_row(result), found->row, result->fields.count * sizeof(lf_cell));
    }
    if (begun)
        lf_section_end(result, LF_COMPARE_WEIGHT, screenful);
    else if (overview->has_parts)
        lf_section_note(result, "No %s is shown to have changed.", lf_part_noun(overview->answer));
    else if (!lf_is_by_metric(overview->answer->query) &&
             overview->applications[LF_UNLIKE] < overview->regressions.pairs)
        lf_section_note(result, "These runs give no %s to compare.",
                        lf_part_plural(overview->answer));
}

void lf_overview_end(lf_overview *overview, size_t screenful)
{
    const lf_answer *answer = overview->answer;
    size_t others = overview->regressions.unlike - overview->applications[LF_UNLIKE];
    lf_section_end(answer->result, LF_COMPARE_CHANGE, screenful);
    const lf_section *section = lf_section_latest(answer->result);
    /* The slowest come first, so cutting the table would hide the config that gained most. Put that
     * in the last row. */
    if (section->omitted && section->count > 1 && overview->fastest && !answer->result->view.sort)
        memcpy(lf_result_row(answer->result, section->first + section->count - 1),
               overview->fastest, answer->result->fields.count * sizeof(lf_cell));
    if (section->omitted)
        lf_section_note(answer->result, "In all: %s%s.%s",
                        lf_tally_verdicts(answer, overview->applications),
                        others ? lf_arena_format(answer->arena,
                                                 "; %zu of the judged ran on other workers", others)
                               : "",
                        section->count > 1 && overview->fastest && !answer->result->view.sort
                            ? " The last row is the one that gained most."
                            : "");
    lf_note_caveats(answer, "the baseline");
    add_examples(overview, screenful);
    if (!answer->result->notes.count && overview->has_parts)
        lf_result_note(answer->result, "For the %s of one config, add conditions such as %s.",
                       lf_part_plural(answer),
                       lf_where_hint(answer, overview->regressions.worst.config, NULL));
    lf_arena_free(&overview->arena);
    free(overview);
}
