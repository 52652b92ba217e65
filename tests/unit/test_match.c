#include "analyze/match/match.h"
#include "analyze/names.h"

#include "unit.h"

static void families_drop_what_compilers_add(void **state)
{
    (void)state;
    const char *cases[][2] = {
        {"relax.extracted.57", "relax"},
        {"relax#0x4a10", "relax"},
        {"_ZN2ns5solveIdEEvPT_._omp_fn.0", "ns::solve"},
        {"_ZN2ns5solveEv#omp_loop_0", "ns::solve"},
        {"f", "f"},
        {"std::vector<int, A<int> > const* ns::A<(1>2), B>::get<3>(int) const", "ns::A::get"},
        {"void (anonymous namespace)::spread(float (*) [3]) [clone .constprop.0]",
         "(anonymous namespace)::spread"},
        {"name[abi:cxx11](int)", "name"},
        {"A<int>::operator()(int)", "A::operator()"},
        {"bool operator< <int>(A, A)", "operator<"},
        {"A& A::operator=<B>(B const&)", "A::operator="},
        {"operator new(unsigned long)", "operator new"},
        {"operator_split(int)", "operator_split"},
        {"long_name(int, gmx::Array...", "long_name"},
        {".omp_outlined..12", ""},
        {"void cut<std::vector<in...", ""},
        {"cut_off_befo...", ""}};
    lf_arena arena = {0};
    for (size_t i = 0; i < LF_COUNT(cases); i++)
        assert_string_equal(lf_function_family(&arena, lf_demangle(&arena, cases[i][0])),
                            cases[i][1]);
    assert_string_equal(lf_demangle(&arena, "_ZN2ns5solveEv"), "ns::solve()");
    assert_string_equal(lf_demangle(&arena, "_ZN2ns5sol..."), "_ZN2ns5sol...");
    lf_arena_free(&arena);
}

/* A leaf in util.c. `builds` has a bit for each build that has it. */
typedef struct {
    const char *folder, *regions, *function;
    int32_t first, last;
    unsigned builds;
    const char *loop; /* expected */
} example;

typedef struct {
    const example *items;
    size_t count;
} examples;

static void sites_of(void *context, size_t build, lf_numbers *sites)
{
    const examples *all = context;
    for (size_t i = 0; i < all->count; i++)
        if (all->items[i].builds >> build & 1)
            LF_PUSH(*sites, (int32_t)i);
}

/* NOLINTNEXTLINE(readability-non-const-parameter): the signature is lf_evidence's */
static void merge_alone(uint8_t *bytes, size_t count)
{
    (void)bytes;
    (void)count;
}

static void share_alone(lf_buffer *bytes)
{
    (void)bytes;
}

static void check(const example *items, size_t count)
{
    lf_sites sites = LF_EMPTY(sites);
    lf_loops loops = LF_EMPTY(loops);
    lf_arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        lf_table_add_row(&sites.table);
        sites.file[i] = "util.c";
        sites.folder[i] = items[i].folder;
        sites.regions[i] = items[i].regions;
        sites.function[i] = items[i].function;
        sites.first_line[i] = items[i].first;
        sites.last_line[i] = items[i].last;
    }
    lf_match(&sites, (const char *[]){""}, 1,
             &(lf_evidence){&(examples){items, count}, 4, sites_of, merge_alone, share_alone},
             &arena, &loops);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(loops.name[sites.loop[i]], items[i].loop);
    lf_table_free(&sites.table);
    lf_table_free(&loops.table);
    lf_arena_free(&arena);
}

#define CHECK(...)                                                                                 \
    check((example[]){__VA_ARGS__}, sizeof((example[]){__VA_ARGS__}) / sizeof(example))

static void namesakes_in_one_build_stay_apart(void **state)
{
    (void)state;
    CHECK({"io", "5-9", "f", 5, 9, 3, "io/util.c:5"},
          {"mesh", "5-9", "f", 5, 9, 1, "mesh/util.c:5"});
}

static void namesakes_with_no_common_function_stay_apart(void **state)
{
    (void)state;
    CHECK({"io", "5-9", "f", 5, 9, 1, "io/util.c:5"},
          {"mesh", "5-9", "g", 5, 9, 2, "mesh/util.c:5"},
          {"", "6-9", "g", 6, 9, 4, "mesh/util.c:5"});
}

static void another_checkout_is_the_same_file(void **state)
{
    (void)state;
    CHECK({"v1", "5-9", "f", 5, 9, 1, "util.c:5"}, {"v2", "5-9", "f", 5, 9, 2, "util.c:5"},
          {"v3", "5-9", "", 5, 9, 4, "util.c:5"});
}

static void a_shared_inlined_line_does_not_join_loops(void **state)
{
    (void)state;
    CHECK({"", "3-3,40-50", "", 3, 50, 1, "util.c:3-50"},
          {"", "3-3,70-80", "", 3, 80, 1, "util.c:3-80"},
          {"", "41-50", "", 41, 50, 2, "util.c:3-50"});
    CHECK({"", "3-3,a.c:1-9", "f", 3, 3, 1, "util.c:3#1"},
          {"", "3-3,b.c:1-9", "g", 3, 3, 1, "util.c:3#2"});
}

static void three_edits_of_a_function_are_one(void **state)
{
    (void)state;
    CHECK({"", "10-11", "f", 10, 11, 3, "util.c:10"}, {"", "20-21", "f", 20, 21, 1, "util.c:20"},
          {"", "30-31", "f", 30, 31, 2, "util.c:20"}, {"", "50-51", "f", 50, 51, 4, "util.c:10"},
          {"", "70-71", "f", 70, 71, 4, "util.c:20"});
}

static void loops_that_one_build_has_both_of_are_no_edit(void **state)
{
    (void)state;
    CHECK({"", "10-11", "f", 10, 11, 5, "util.c:10"}, {"", "30-31", "f", 30, 31, 6, "util.c:30"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(families_drop_what_compilers_add),
        cmocka_unit_test(namesakes_in_one_build_stay_apart),
        cmocka_unit_test(namesakes_with_no_common_function_stay_apart),
        cmocka_unit_test(another_checkout_is_the_same_file),
        cmocka_unit_test(a_shared_inlined_line_does_not_join_loops),
        cmocka_unit_test(three_edits_of_a_function_are_one),
        cmocka_unit_test(loops_that_one_build_has_both_of_are_no_edit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
