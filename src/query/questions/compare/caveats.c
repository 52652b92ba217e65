/* What makes the verdicts on a pair doubtful. */
#include "query/answer/caveats.h"
#include "query/answer/sources.h"
#include "query/questions/compare/sections.h"

/* Each function in `caveats` below returns a clause, or NULL if its caveat does not apply. */
static const char *opposite_clocks(const lf_answer *answer, const lf_config_pair *pair)
{
    const lf_summary *before = pair->base.whole, *after = pair->test.whole;
    if (!lf_clocks_disagree(&pair->base, &pair->test))
        return NULL;
    return lf_arena_format(
        answer->arena,
        "Total Time goes from %s to %s, but Profiled Time says the opposite: %s to %s",
        lf_digits_of_time(answer->result, before[LF_CLOCK_TOTAL].median),
        lf_seconds(answer->result, after[LF_CLOCK_TOTAL].median),
        lf_digits_of_time(answer->result, before[LF_CLOCK_PROFILED].median),
        lf_seconds(answer->result, after[LF_CLOCK_PROFILED].median));
}

static const char *other_coverage(const lf_answer *answer, const lf_config_pair *pair)
{
    if (!lf_coverage_differs(&pair->base, &pair->test) ||
        (answer->query->breakdown && pair->source != LF_FROM_LOOPS))
        return NULL;
    return lf_arena_format(answer->arena,
                           "the loops in the reports cover %.0f%% and then %.0f%% of the time, so "
                           "work may have moved to or from other code",
                           pair->base.listed_coverage_pct, pair->test.listed_coverage_pct);
}

static const char *name_outlier(const lf_answer *answer, const lf_profile *side, lf_clock clock,
                                double time_s)
{
    const lf_catalog *catalog = answer->catalog;
    const int32_t *runs = lf_config_runs(catalog, side->config);
    const char *const *repeats = lf_keyed_column(&catalog->labels, "repeat");
    int32_t run = *runs;
    for (int32_t i = 0; i < side->run_count; i++)
        if (lf_clock_times(&catalog->runs, clock)[runs[i]] == time_s)
            run = runs[i];
    bool has_label = repeats && *repeats[run];
    return lf_arena_format(
        answer->arena, "%s%s of %s (%s against a median of %s)", has_label ? "repeat=" : "",
        has_label ? repeats[run] : catalog->runs.name[run], answer->config_names[side->config],
        lf_measure_text(answer->query, time_s, answer->result),
        lf_measure_text(answer->query, side->whole[clock].median, answer->result));
}

static const char *outliers(const lf_answer *answer, const lf_config_pair *pair)
{
    const lf_profile *sides[] = {&pair->base, &pair->test};
    const char *names[2];
    size_t count = 0;
    const lf_ratio_test test = lf_test_whole_run(pair->comparison->clock, sides[0], sides[1]);
    const double *outliers_s = test.outliers_s;
    for (size_t i = 0; i < LF_COUNT(sides); i++)
        if (!isnan(outliers_s[i]))
            names[count++] = name_outlier(answer, sides[i], pair->comparison->clock, outliers_s[i]);
    if (!count)
        return NULL;
    return lf_arena_format(answer->arena, "the test leaves out %s: %s",
                           count > 1 ? "two outliers" : "an outlier",
                           lf_list(answer->arena, names, count, count));
}

static const char *unlike(const lf_answer *answer, const lf_config_pair *pair)
{
    return pair->caveat.differs
               ? lf_arena_format(answer->arena, "%s %s",
                                 lf_is_unlike(pair->caveat.differs) ? "not like for like;"
                                                                    : "they differ in",
                                 lf_caveat_text(answer, &pair->caveat))
               : NULL;
}

const char *lf_what_would_settle(const lf_answer *answer, const lf_config_pair *pair)
{
    enum { TO_TEST = 3 };
    const lf_ratio_test test = lf_test_whole_run(pair->comparison->clock, &pair->base, &pair->test);
    if (isnan(test.variance))
        return lf_arena_format(answer->arena, "%d repeats of each", TO_TEST);
    double needed = lf_repeats_to_show(1 + pair->change.change_pct / 100, test.variance);
    double one_more = LF_MIN(pair->base.run_count, pair->test.run_count) + 1;
    return lf_arena_format(answer->arena, "about %.0f repeats of each", fmax(needed, one_more));
}

static const char *unclear(const lf_answer *answer, const lf_config_pair *pair)
{
    if (pair->change.verdict != LF_UNCLEAR)
        return NULL;
    if (lf_is_by_metric(answer->query))
        return LF_JOIN(answer->arena, "noise could explain the change; ",
                       lf_what_would_settle(answer, pair), " would settle it");
    return lf_arena_format(answer->arena,
                           "noise could explain the %+.1f%% of the whole run; %s would settle it",
                           pair->change.change_pct, lf_what_would_settle(answer, pair));
}

static const char *idleness(const lf_answer *answer, const lf_config_pair *pair)
{
    if (pair->doubtful_factor == 1 || lf_is_unlike(pair->caveat.differs))
        return NULL;
    return lf_arena_format(
        answer->arena,
        "most %s change by about %+.0f%%, as they would if only the threads' idle time had "
        "changed; the reports do not give that, so such changes are 'unclear'",
        lf_part_plural(answer), 100 * (pair->doubtful_factor - 1));
}

/* Where a caveat is shown to people. Programs always get it as a warning. The report always
 * gets it under the section. */
typedef enum { IN_A_WARNING, IN_A_NOTE, IN_A_NOTE_OF_ANY_TABLE } place;

static const struct {
    const char *kind;
    const char *(*clause)(const lf_answer *answer, const lf_config_pair *pair);
    place place;
} caveats[] = {{"unlike", unlike, IN_A_NOTE_OF_ANY_TABLE},
               {"outliers", outliers, IN_A_NOTE},
               {"unclear", unclear, IN_A_NOTE},
               {"idleness", idleness, IN_A_NOTE},
               {"clocks", opposite_clocks, IN_A_WARNING},
               {"coverage", other_coverage, IN_A_WARNING}};

static bool is_noted(const lf_answer *answer, size_t caveat, bool is_brief)
{
    return answer->result->view.for_report ||
           (answer->result->view.for_people &&
            caveats[caveat].place >= (is_brief ? IN_A_NOTE_OF_ANY_TABLE : IN_A_NOTE));
}

void lf_warn_about_pair(const lf_answer *answer, const lf_config_pair *pair, bool is_brief)
{
    const char *const *names = answer->config_names;
    lf_tell_source(answer, pair->source);
    for (size_t i = 0; i < LF_COUNT(caveats); i++) {
        const char *clause = is_noted(answer, i, is_brief) ? NULL : caveats[i].clause(answer, pair);
        if (clause)
            lf_result_warn_of(answer->result, caveats[i].kind,
                              answer->config_keys[pair->test.config], "%s: from %s to %s, %s",
                              pair->comparison->app, names[pair->base.config],
                              names[pair->test.config], clause);
    }
}

void lf_add_pair_caveats(const lf_answer *answer, const lf_config_pair *pair)
{
    for (size_t i = 0; i < LF_COUNT(caveats); i++) {
        const char *clause = is_noted(answer, i, false) ? caveats[i].clause(answer, pair) : NULL;
        if (clause)
            lf_section_caveat(answer->result, "%s", clause);
    }
}
