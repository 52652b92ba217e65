/* Every cell of the table of actions, and what counts as a move. */
#include "unit.h"
#include "update/actions.h"
#include "update/moves.h"

/* For each origin and case of labels, a word for each relation: identical, as full, subset,
 * superset, overlapping, unfinished and different. A word has a letter for each level of evidence:
 * possible, by figures, and dated. The letters are the actions, in this order. */
static const char letters[LF_ACTIONS + 1] = "aukfrsjdtcxi";
static const char *const cells[LF_ORIGINS][LF_LABEL_CASES] = {
    [LF_SAME_PLACE] = {"uuu fff kkk fff kkk jjj rrr", "uuu aff akk aff akk aaa aaa",
                       "uuu aff akk aff akk aaa aaa"},
    [LF_MOVED_PLACE] = {"uuu fff kkk fff kkk jjj sss", "uuu aff akk aff akk aaa aaa",
                        "uuu aff akk aff akk aaa aaa"},
    [LF_OTHER_JOB] = {"uuu fff kkk fff kkk aaa aaa", "uuu aff akk aff akk aaa aaa",
                      "uuu aff akk aff akk aaa aaa"},
    [LF_LATER_VERSION] = {"rrr rrr rrr rrr rrr rrr rrr", "aaa aaa aaa aaa aaa aaa aaa",
                          "aaa aaa aaa aaa aaa aaa aaa"},
    [LF_WITHIN] = {"ddd ddd ddd ttt ddd aaa aaa", "ddd ddd ddd ttt ddd aaa aaa",
                   "ddd ddd ddd ttt ddd aaa aaa"},
    [LF_SIDE_BY_SIDE] = {"ddd acc acd act acc aaa aaa", "acc acc acc acc acc aaa aaa",
                         "acc acc acc acc acc aaa aaa"},
    [LF_ELSEWHERE] = {"ddd add add att add aaa aaa", "ddd add add add add aaa aaa",
                      "acc acc acc acc acc aaa aaa"},
    [LF_REMOVED_HERE] = {"xxx aaa aaa aaa aaa aaa aaa", "xxx aaa aaa aaa aaa aaa aaa",
                         "xxx aaa aaa aaa aaa aaa aaa"},
    [LF_REMOVED_ELSEWHERE] = {"xxx aaa aaa aaa aaa aaa aaa", "xxx aaa aaa aaa aaa aaa aaa",
                              "aaa aaa aaa aaa aaa aaa aaa"}};

static void every_cell_has_its_action(void **state)
{
    (void)state;
    for (lf_origin origin = 0; origin < LF_ORIGINS; origin++) {
        for (lf_label_case labels = 0; labels < LF_LABEL_CASES; labels++) {
            char found[4 * LF_RELATIONS], *next = found;
            for (lf_relation relation = 0; relation < LF_RELATIONS; relation++) {
                for (lf_execution_match evidence = LF_POSSIBLY_SAME_EXECUTION;
                     evidence <= LF_SAME_DATED_EXECUTION; evidence++)
                    *next++ = letters[lf_choose_action(origin, labels,
                                                       (lf_likeness){relation, evidence})];
                *next++ = ' ';
            }
            next[-1] = '\0';
            assert_string_equal(found, cells[origin][labels]);
        }
    }
}

/* Another execution comes with no evidence at all, which must change nothing. */
static void another_execution_needs_no_evidence(void **state)
{
    (void)state;
    for (lf_origin origin = 0; origin < LF_ORIGINS; origin++)
        for (lf_label_case labels = 0; labels < LF_LABEL_CASES; labels++)
            for (lf_relation relation = LF_UNFINISHED; relation <= LF_DIFFERENT; relation++)
                assert_int_equal(letters[lf_choose_action(
                                     origin, labels, (lf_likeness){relation, LF_OTHER_EXECUTION})],
                                 cells[origin][labels][4 * (size_t)relation]);
}

static void a_move_takes_the_store_along(void **state)
{
    (void)state;
    static const struct {
        const char *before, *now, *store_directory;
        bool has_moved;
    } cases[] = {{"/ci/1/proj", "/ci/2/proj", "/ci/2/proj", true},
                 {"/p/jobs", "/q/jobs", "/q/out", true},
                 {"/p", "/p/backup", "/p/backup", true},
                 {"/project/r/1", "/proj/r/1", "/proj", true},
                 {"/w/one", "/w/two", "/w", false},
                 {"/a/jobs", "/b/jobs", "/shared", false},
                 {"/a/jobs", "/b/jobs", "/", false},
                 {"/p/other", "/q/jobs", "/q/out", false},
                 {"/p/myjobs", "/q/jobs", "/q/out", false},
                 {"/w/old/r/1", "/w/r/1", "/w", false}};
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        assert_int_equal(
            lf_has_moved_with_store(cases[i].before, cases[i].now, cases[i].store_directory),
            cases[i].has_moved);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cell_has_its_action),
        cmocka_unit_test(another_execution_needs_no_evidence),
        cmocka_unit_test(a_move_takes_the_store_along),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
