/* What makes the verdicts on a pair doubtful. */
#include "query/answer/caveats.h"
#include "query/answer/sources.h"
#include "query/questions/compare/sections.h"

/* These give a clause, or NULL if there is nothing to say. */
static const char *opposite_clocks(const lf_answer *answer, const lf_config_pair *pair)
{
    const lf_summary *before = pair->base.whole, *after = pair->test.whole;
    if (!lf_clocks_disagree(&pair->base, &pair->test))
        return NULL;
    return lf_arena_format(
        answer->arena,
        "Total Time goes from %.2f to %.2f s, but Profiled Time says the opposite: %.2f to %.2f s",
        before[LF_CLOCK_TOTAL].median, after[LF_CLOCK_TOTAL].median,
        before[LF_CLOCK_PROFILED].median, after[LF_CLOCK_PROFILED].median);
}

static const char *other_coverage(const lf_answer *answer, const lf_config_pair *pair)
{
    if (!lf_coverage_differs(&pair->base, &pair->test) ||
        (answer->query->partition && pair->source != LF_FROM_LOOPS))
        return NULL;
    return lf_arena_format(answer->arena,
                           "listed coverage differs, %.0f%% and then %.0f%%: time may have "
                           "moved to or from unlisted code",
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
    return lf_arena_format(answer->arena, "%s%s of %s (%.2f s against a median of %.2f s)",
                           has_label ? "repeat=" : "",
                           has_label ? repeats[run] : catalog->runs.name[run],
                           answer->config_names[side->config], time_s, side->whole[clock].median);
}

static const char *outliers(const lf_answer *answer, const lf_config_pair *pair)
{
    const lf_profile *sides[] = {&pair->base, &pair->test};
    const char *names[2];
    double outliers_s[2];
    size_t count = 0;
    lf_find_outliers(pair->comparison->clock, sides[0], sides[1], outliers_s);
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

/* `same` beside +65% reads as a mistake, or as a reassurance. */
static const char *undecided(const lf_answer *answer, const lf_config_pair *pair)
{
    const double large_pct = 20;
    if (pair->change.verdict != LF_SAME ||
        !(fabs(pair->change.change_pct) > fmax(large_pct, pair->threshold_pct)))
        return NULL;
    return lf_arena_format(answer->arena,
                           "the whole run changes by %+.1f%%, so 'same' only means that noise can "
                           "explain it; longer runs or more repeats would tell",
                           pair->change.change_pct);
}

/* Where people are told. Programs get warnings, and the page, which has findings, gets notes. */
typedef enum { IN_A_WARNING, IN_A_NOTE, IN_A_NOTE_OF_ANY_TABLE } place;

static const struct {
    const char *kind;
    const char *(*clause)(const lf_answer *answer, const lf_config_pair *pair);
    place place;
} doubts[] = {{"unlike", unlike, IN_A_NOTE_OF_ANY_TABLE},
              {"outliers", outliers, IN_A_NOTE},
              {"undecided", undecided, IN_A_NOTE},
              {"clocks", opposite_clocks, IN_A_WARNING},
              {"coverage", other_coverage, IN_A_WARNING}};

static bool is_noted(const lf_answer *answer, size_t doubt, bool is_brief)
{
    return answer->findings ||
           (answer->result->view.for_people &&
            doubts[doubt].place >= (is_brief ? IN_A_NOTE_OF_ANY_TABLE : IN_A_NOTE));
}

void lf_warn_about_pair(const lf_answer *answer, const lf_config_pair *pair, bool is_brief)
{
    const char *const *names = answer->config_names;
    lf_tell_source(answer, pair->source);
    for (size_t i = 0; i < LF_COUNT(doubts); i++) {
        const char *clause = is_noted(answer, i, is_brief) ? NULL : doubts[i].clause(answer, pair);
        if (clause)
            lf_result_warn_of(answer->result, doubts[i].kind,
                              answer->config_keys[pair->test.config], "%s: from %s to %s, %s",
                              pair->comparison->app, names[pair->base.config],
                              names[pair->test.config], clause);
    }
}

void lf_note_doubts(const lf_answer *answer, const lf_config_pair *pair)
{
    for (size_t i = 0; i < LF_COUNT(doubts); i++) {
        const char *clause = is_noted(answer, i, false) ? doubts[i].clause(answer, pair) : NULL;
        if (clause)
            lf_section_note(answer->result, "Caution: %s.", clause);
    }
}
