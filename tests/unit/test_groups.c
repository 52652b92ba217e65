#include "study/groups.h"
#include "study/tracks.h"

#include "unit.h"

/* A config of one run, from an export of its own. */
typedef struct {
    const char *night, *threads, *variant;
    bool lacks_total_time;
} run;

/* What the study finds must outlive each copy of a catalog. */
static lf_arena findings;

static lf_catalog catalog_of(const run *runs, size_t count)
{
    static const char *keys[] = {"night", "threads", "variant"};
    lf_catalog it = lf_catalog_empty();
    it.labels = (lf_keyed){LF_COUNT(keys), keys,
                           lf_arena_alloc(&it.arena, LF_COUNT(keys), sizeof(const char **))};
    for (size_t key = 0; key < LF_COUNT(keys); key++)
        it.labels.values[key] = lf_arena_alloc(&it.arena, count, sizeof(const char *));
    for (size_t i = 0; i < count; i++) {
        lf_table_add_row(&it.exports.table);
        lf_table_add_row(&it.runs.table);
        lf_table_add_row(&it.configs.table);
        it.exports.kind[i] = LF_SINGLE;
        it.exports.weak[i] = 0;
        it.exports.path[i] = it.configs.name[i] = lf_arena_format(&it.arena, "run%zu", i);
        it.runs.export[i] = it.runs.config[i] = (int32_t)i;
        it.runs.app[i] = it.configs.app[i] = "app";
        it.runs.profiled_time_s[i] = 9;
        it.runs.total_time_s[i] = runs[i].lacks_total_time ? NAN : 10;
        it.configs.run_count[i] = 1;
        it.configs.workers[i] = lf_to_count(runs[i].threads);
        it.labels.values[0][i] = runs[i].night;
        it.labels.values[1][i] = runs[i].threads;
        it.labels.values[2][i] = runs[i].variant;
    }
    for (size_t loop = 0; loop <= LF_REST_AFTER_APPLICATION; loop++) {
        lf_table_add_row(&it.loops.table);
        it.loops.app[loop] = "app";
        it.loops.kind[loop] = loop ? LF_LOOP_OUTSIDE : LF_LOOP_APPLICATION;
    }
    assert_true(lf_catalog_index(&it));
    lf_start_study(&it, 0, &findings);
    return it;
}

/* Checks groups against a text such as "name: [0] 1; other: [2] 3", with each base in brackets, and
 * frees them. */
static void expect_groups(lf_groups *groups, const char *expected)
{
    const char *text = "";
    for (size_t g = 0; g < groups->list.count; g++) {
        const lf_group *group = &groups->list.items[g];
        text = lf_arena_format(&groups->arena, "%s%s%s:", text, g ? "; " : "", group->name);
        for (size_t i = 0; i < group->count; i++)
            text = lf_arena_format(&groups->arena, i == group->base ? "%s [%d]" : "%s %d", text,
                                   group->configs[i]);
    }
    assert_string_equal(text, expected);
    lf_groups_free(groups);
}

static const run grid[] = {{"", "16", "b", true},
                           {"", "2", "b", false},
                           {"", "4", "b", false},
                           {"", "4", "a", false},
                           {"", "2", "a", false}};

static void a_series_starts_from_the_fewest_workers(void **state)
{
    (void)state;
    lf_catalog catalog = catalog_of(grid, LF_COUNT(grid));
    lf_groups groups = {0};
    lf_error error;
    assert_true(
        lf_find_series(&catalog, &(lf_series_request){.over = "threads"}, NULL, &groups, &error));
    expect_groups(&groups, "variant=a: [4] 3; variant=b: [1] 2 0");
    lf_catalog_free(&catalog);
}

static void choosing_configs_changes_neither_the_base_nor_the_clock(void **state)
{
    (void)state;
    lf_catalog catalog = catalog_of(grid, LF_COUNT(grid));
    const bool chosen[LF_COUNT(grid)] = {[2] = true, [3] = true};
    lf_groups groups = {0};
    lf_error error;
    assert_true(
        lf_find_series(&catalog, &(lf_series_request){.over = "threads"}, chosen, &groups, &error));
    assert_int_equal(groups.list.items[0].clock, LF_CLOCK_TOTAL);
    assert_int_equal(groups.list.items[1].clock, LF_CLOCK_PROFILED);
    expect_groups(&groups, "variant=a: [4] 3; variant=b: [1] 2");
    lf_catalog_free(&catalog);
}

static void a_comparison_has_the_baseline_asked_for_or_the_first(void **state)
{
    (void)state;
    static const struct {
        lf_comparison_request request;
        const char *groups;
        size_t warnings;
    } cases[] = {{{"variant", NULL}, "threads=2: [4] 1; threads=4: [3] 2", 0},
                 {{"variant", "b"}, "threads=2: 4 [1]; threads=4: 3 [2]", 0},
                 {{"threads", "16"}, "variant=b: 1 2 [0]", 1},
                 {{"variant,threads", "b,4"}, "app: 4 3 1 [2] 0", 0},
                 {{NULL, "run3"}, "app: 0 1 2 [3] 4", 0},
                 {{NULL, NULL}, "app: [0] 1 2 3 4", 0}};
    lf_catalog catalog = catalog_of(grid, LF_COUNT(grid));
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_groups groups = {0};
        lf_error error;
        assert_true(lf_find_comparisons(&catalog, &cases[i].request, NULL, &groups, &error));
        assert_int_equal(groups.warnings.count, cases[i].warnings);
        expect_groups(&groups, cases[i].groups);
    }
    lf_catalog_free(&catalog);
}

static void a_request_that_cannot_be_met_is_wrong_usage(void **state)
{
    (void)state;
    static const run runs[] = {
        {"", "2", "a", false}, {"", "2", "a", false}, {"1", "4", "b", false}};
    static const struct {
        lf_comparison_request request;
        const char *message;
    } cases[] = {{{"variant", NULL}, "have the same labels"},
                 {{"colour", NULL}, "no run has a label 'colour'"},
                 {{"night", "7"}, "is no config's night"},
                 {{"night,variant", "1"}, "one value for each"}};
    lf_catalog catalog = catalog_of(runs, LF_COUNT(runs));
    for (size_t i = 0; i < LF_COUNT(cases); i++) {
        lf_groups groups = {0};
        lf_error error;
        assert_false(lf_find_comparisons(&catalog, &cases[i].request, NULL, &groups, &error));
        assert_int_equal(error.status, LF_EXIT_USAGE);
        assert_non_null(strstr(error.message, cases[i].message));
        lf_groups_free(&groups);
    }
    lf_catalog_free(&catalog);
}

static void a_label_that_moves_on_with_the_key_makes_no_track(void **state)
{
    (void)state;
    static const run runs[] = {{"10", "1", "new", false},
                               {"9", "1", "old", false},
                               {"9", "2", "old", false},
                               {"10", "2", "new", false},
                               {"", "1", "new", false}};
    lf_catalog catalog = catalog_of(runs, LF_COUNT(runs));
    lf_groups tracks = {0};
    lf_find_tracks(&catalog, catalog.runs.config, LF_COUNT(runs), "night", catalog.labels.values[0],
                   &tracks, NULL);
    expect_groups(&tracks, "threads=1: [1] 0; threads=2: [2] 3");
    lf_catalog_free(&catalog);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_series_starts_from_the_fewest_workers),
        cmocka_unit_test(choosing_configs_changes_neither_the_base_nor_the_clock),
        cmocka_unit_test(a_comparison_has_the_baseline_asked_for_or_the_first),
        cmocka_unit_test(a_request_that_cannot_be_met_is_wrong_usage),
        cmocka_unit_test(a_label_that_moves_on_with_the_key_makes_no_track)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
