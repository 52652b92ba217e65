#include "cli/draft_summary.h"

#include "base/log.h"
#include "render/wording.h"
#include "study/baselines.h"
#include "study/names.h"

enum { MOST_VALUES = 12, MOST_PATHS = 12 };

static void add_line(lf_buffer *text, const char *line)
{
    lf_buffer_add_escaped(text, lf_span_of(line));
    lf_buffer_add_text(text, "\n");
}

static int by_value(const void *a, const void *b)
{
    return lf_value_order(*(const char *const *)a, *(const char *const *)b);
}

static void add_label(lf_buffer *text, const lf_draft *draft, const char *key, lf_arena *arena)
{
    lf_interner seen = {0};
    lf_texts values = {0};
    size_t without = 0;
    for (size_t i = 0; i < draft->survey.exports.count; i++) {
        const lf_labelled *it = &draft->labelled[i];
        const char *value = lf_same(key, "app") ? it->app : lf_pairs_get(it->labelling.all, key);
        without += !value && !lf_is_layout_key(key);
        if (value && (size_t)lf_intern(&seen, lf_span_of(value)) == values.count)
            LF_PUSH(values, value);
    }
    LF_SORT(values, by_value);
    add_line(text, lf_arena_format(arena, "  %-10s %s%s", key,
                                   lf_list(arena, values.items, values.count, MOST_VALUES),
                                   without ? lf_arena_format(arena, "; not on %s",
                                                             lf_counted(arena, without, "export"))
                                           : ""));
    free(values.items);
    lf_interner_free(&seen);
}

static void add_labels(lf_buffer *text, const lf_draft *draft, lf_arena *arena)
{
    lf_interner keys = {0};
    lf_intern_text(&keys, "app");
    for (size_t i = 0; i < draft->survey.exports.count; i++) {
        const lf_labelled *it = &draft->labelled[i];
        for (size_t p = 0; p < it->part_count; p++)
            lf_intern_text(&keys, it->parts[p].key ? it->parts[p].key : "app");
        for (size_t k = 0; k < it->labelling.all.count; k++)
            lf_intern_text(&keys, it->labelling.all.items[k].key);
    }
    add_line(text, "Labels:");
    for (size_t k = 0; k < keys.keys.count; k++)
        if (!lf_span_is(keys.keys.items[k], "repeat"))
            add_label(text, draft, keys.keys.items[k].data, arena);
    lf_interner_free(&keys);
}

static void add_inputs(lf_buffer *text, const lf_draft *draft, bool patterns, lf_arena *arena)
{
    size_t count = 0;
    for (size_t i = 0; i < draft->inputs.count; i++) {
        const lf_drafted_input *it = &draft->inputs.items[i];
        if (it->is_pattern != patterns || ++count > MOST_PATHS)
            continue;
        if (count == 1)
            add_line(text,
                     patterns ? "Patterns:" : "In no pattern, and in the job by their paths:");
        const char *line = lf_arena_format(arena, "  %s", it->path);
        for (size_t k = 0; k < it->labelling.all.count; k++)
            line =
                lf_arena_format(arena, "%s%s%s=%s", line, k ? "," : "  ",
                                it->labelling.all.items[k].key, it->labelling.all.items[k].value);
        if (patterns)
            line =
                lf_arena_format(arena, "%s  (%s)", line, lf_counted(arena, it->exports, "export"));
        add_line(text, line);
    }
    if (count > MOST_PATHS)
        lf_buffer_format(text, "  and %zu more\n", count - MOST_PATHS);
}

static const char *describe_cohort(const lf_cohort *cohort, lf_arena *arena)
{
    const char *work = lf_describe_work(cohort, arena), *machine = cohort->values[LF_CPU];
    return LF_JOIN(arena, cohort->app, *work ? ", " : "", work, *machine ? ", on " : "",
                   lf_short_machine(machine, arena));
}

/* What the comparisons do within one cohort. */
typedef struct {
    size_t configs, runs, compared, unlike;
    int32_t baseline;
    bool has_baselines; /* more than one */
} cohort_plan;

static cohort_plan *plan_cohorts(const lf_drafted_requests *requests, lf_arena *arena)
{
    const lf_catalog *catalog = &requests->catalog;
    const lf_cohorts *cohorts = lf_cohorts_of(catalog);
    cohort_plan *plans = lf_arena_alloc(arena, cohorts->count, sizeof *plans);
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        if (!lf_is_excluded(catalog, config)) {
            plans[cohorts->of_config[config]].configs++;
            plans[cohorts->of_config[config]].runs += (size_t)catalog->configs.run_count[config];
        }
    const lf_group *groups = requests->comparisons.list.items;
    for (size_t g = 0; g < requests->comparisons.list.count; g++)
        for (size_t i = 0; i < groups[g].count; i++) {
            int32_t base = groups[g].configs[groups[g].base],
                    own = cohorts->of_config[groups[g].configs[i]];
            cohort_plan *it = &plans[own];
            if (own != cohorts->of_config[base]) {
                it->unlike++;
            } else if (i != groups[g].base) {
                it->has_baselines |= it->compared++ && it->baseline != base;
                it->baseline = base;
            }
        }
    return plans;
}

static void add_cohorts(lf_buffer *text, const lf_drafted_requests *requests, lf_arena *arena)
{
    const lf_cohorts *cohorts = lf_cohorts_of(&requests->catalog);
    const cohort_plan *plans = plan_cohorts(requests, arena);
    const char *const *names = lf_short_config_names(&requests->catalog, NULL, LF_IN_COHORT, arena);
    add_line(
        text,
        cohorts->count > 1
            ? lf_arena_format(arena,
                              "%s of runs with the same work and machine. Runs are "
                              "compared only within a group:",
                              lf_counted(arena, cohorts->count, "group"))
            : "All runs are comparable, as their reports show no difference in work or machine:");
    for (size_t c = 0; c < LF_MIN(cohorts->count, (size_t)MOST_PATHS); c++) {
        const cohort_plan *it = &plans[c];
        const char *outcome = it->unlike ? ", shown as 'unlike' beside another group's baseline"
                                         : "; nothing to compare";
        if (it->compared)
            outcome =
                lf_arena_format(arena, ", %zu of them compared with %s%s", it->compared,
                                it->has_baselines ? "baselines such as " : "", names[it->baseline]);
        add_line(text,
                 lf_arena_format(arena, "  %s: %s%s%s", describe_cohort(&cohorts->items[c], arena),
                                 it->runs > it->configs
                                     ? LF_JOIN(arena, lf_counted(arena, it->runs, "run"), " in ")
                                     : "",
                                 lf_counted(arena, it->configs, "config"), outcome));
    }
    if (cohorts->count > MOST_PATHS)
        lf_buffer_format(text, "  and %zu more\n", cohorts->count - MOST_PATHS);
}

static void add_requests(lf_buffer *text, const lf_drafted_requests *it, lf_arena *arena)
{
    add_cohorts(text, it, arena);
    const char *by = it->compare.by, *baseline = it->compare.baseline;
    if (by && baseline)
        add_line(text, LF_JOIN(arena, "Compared by ", by, ". The baseline is ", baseline,
                               lf_baseline_claim(baseline)
                                   ? ""
                                   : ", only because it comes first when sorted"));
    else if (by)
        add_line(text, LF_JOIN(arena, "Compared by ", by,
                               ". To choose the baselines yourself, add \"baseline\" to the job"));
    if (it->series.list.count)
        lf_buffer_format(text, "Scaling%s over %s: %s\n", it->scaling.weak ? " (weak)" : "",
                         it->series.list.items->key,
                         lf_counted(arena, it->series.list.count, "series"));
    if (it->is_partly_weak)
        add_line(
            text,
            "Some series look weak, but a job has one mode; ask for them with 'scaling --weak'");
}

static void warn_of_misnomers(const lf_catalog *catalog, lf_arena *arena)
{
    enum { MOST = 5 };
    lf_interner told = {0};
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++) {
        const char *clause = lf_find_misnomer(catalog, config, arena);
        size_t known = told.keys.count;
        if (clause && (size_t)lf_intern(&told, lf_span_of(clause)) == known && known < MOST)
            lf_log_warning(
                "%s %s",
                catalog->exports.path[catalog->runs.export[*lf_config_runs(catalog, config)]],
                clause);
    }
    lf_interner_free(&told);
}

void lf_print_draft(FILE *stream, const lf_draft *draft)
{
    const lf_survey *survey = &draft->survey;
    lf_arena arena = {0};
    lf_buffer text = {0};
    for (size_t i = 0; i < LF_MIN(survey->unread.count, (size_t)MOST_PATHS); i++)
        lf_log_warning("in the job, but not read: %s", survey->unread.items[i].cause);
    if (survey->unread.count > MOST_PATHS)
        lf_log_warning("and %zu more", survey->unread.count - MOST_PATHS);
    lf_buffer_format(&text, "%s of %s\n", lf_counted(&arena, survey->exports.count, "export"),
                     lf_counted(&arena, survey->program_count, "program"));
    size_t copies = survey->copies.keys.count;
    if (copies)
        add_line(&text,
                 lf_arena_format(
                     &arena, "Left out: %s, as its runs are also in other exports, such as %s%s",
                     survey->first_copy, survey->first_original,
                     copies > 1 ? lf_arena_format(&arena, "; likewise %zu more", copies - 1) : ""));
    add_inputs(&text, draft, true, &arena);
    add_inputs(&text, draft, false, &arena);
    add_labels(&text, draft, &arena);
    add_requests(&text, &draft->requests, &arena);
    (void)fputs(lf_buffer_text(&text), stream);
    (void)fflush(stream); /* so that warnings follow; main reports a failure */
    warn_of_misnomers(&draft->requests.catalog, &arena);
    lf_buffer_free(&text);
    lf_arena_free(&arena);
}
