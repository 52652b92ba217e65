#include "analyze/names.h"
#include "match/match.h"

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

enum { BUILDS = 8, MAX_SITES = 48 };

typedef struct {
    lf_sites sites;
    unsigned builds[MAX_SITES];
    uint8_t heats[MAX_SITES];
    int32_t placed[BUILDS][MAX_SITES]; /* the result: each site's placement, by build */
} matching;

static void add_site(matching *it, const example *site, lf_level level, float coverage_pct)
{
    size_t row = lf_table_add_row(&it->sites.table);
    it->sites.file[row] = "util.c";
    it->sites.folder[row] = site->folder;
    it->sites.regions[row] = site->regions;
    it->sites.function[row] = site->function;
    it->sites.first_line[row] = site->first;
    it->sites.last_line[row] = site->last;
    it->sites.level[row] = (int8_t)level;
    it->builds[row] = site->builds;
    it->heats[row] = lf_heat_of(coverage_pct);
}

/* The builds are given from `first_build` on. */
static lf_placements match(matching *it, size_t first_build)
{
    int32_t listed[BUILDS][MAX_SITES], placements[BUILDS][MAX_SITES];
    lf_outline by_build[BUILDS], outlines[BUILDS];
    size_t count = 0;
    for (size_t step = 0; step < BUILDS; step++) {
        size_t build = (first_build + step) % BUILDS, own = 0;
        for (int32_t site = 0; (size_t)site < it->sites.rows; site++)
            if (it->builds[site] >> build & 1)
                listed[build][own++] = site;
        by_build[build] = (lf_outline){listed[build], placements[build], own};
        if (own)
            outlines[count++] = by_build[build];
    }
    lf_placements found =
        lf_match_file(&it->sites, (lf_site_evidence){it->heats, NULL}, outlines, count);
    for (size_t build = 0; build < BUILDS; build++)
        for (size_t i = 0; i < by_build[build].count; i++)
            it->placed[build][listed[build][i]] = placements[build][i];
    return found;
}

static void check(const example *items, size_t count)
{
    matching it = {.sites = LF_EMPTY(sites)};
    lf_loops loops = LF_EMPTY(loops);
    lf_arena arena = {0};
    for (size_t i = 0; i < count; i++)
        add_site(&it, &items[i], LF_LEVEL_UNKNOWN, 5);
    lf_placements found = match(&it, 0);
    assert_int_equal(found.count, count);
    lf_list_loops(&it.sites, found.items, (const char *[]){""}, 1, &arena, &loops);
    for (size_t i = 0; i < count; i++)
        assert_string_equal(loops.name[it.sites.loop[i]], items[i].loop);
    free(found.items);
    lf_table_free(&it.sites.table);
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

static int32_t draw_below(uint64_t *seed, int32_t below)
{
    *seed = *seed * 6364136223846793005U + 1442695040888963407U;
    return (int32_t)((*seed >> 33) % (uint64_t)below);
}

/* Crowded, so that most sites link to several others. */
static void add_random_sites(matching *it, uint64_t seed, lf_arena *arena)
{
    static const char *const functions[] = {"f", "f", "g", ""};
    static const lf_level levels[] = {LF_LEVEL_UNKNOWN, LF_LEVEL_INNERMOST, LF_LEVEL_INNERMOST,
                                      LF_LEVEL_OUTERMOST};
    for (int32_t i = 0, first = 1; i < MAX_SITES; i++, first += draw_below(&seed, 4)) {
        example site = {.folder = "", .first = first, .last = first + draw_below(&seed, 7)};
        site.regions = lf_arena_format(arena, "%d-%d", site.first, site.last);
        site.function = functions[draw_below(&seed, LF_COUNT(functions))];
        site.builds = 1U << draw_below(&seed, BUILDS);
        site.builds |= 1U << draw_below(&seed, BUILDS);
        lf_level level = levels[draw_below(&seed, LF_COUNT(levels))];
        add_site(it, &site, level, 0.01f * (float)(1 << draw_below(&seed, 10)));
        it->sites.partial[i] = (int8_t)(draw_below(&seed, 5) == 0);
    }
}

static void check_apart(const matching *it, const lf_placement *placements, size_t build)
{
    for (size_t a = 0; a < MAX_SITES; a++)
        for (size_t b = a; b < MAX_SITES; b++)
            if ((it->builds[a] & it->builds[b]) >> build & 1 &&
                it->sites.last_line[a] < it->sites.first_line[b])
                assert_int_not_equal(placements[it->placed[build][a]].loop,
                                     placements[it->placed[build][b]].loop);
}

static void separate_lines_of_one_build_are_never_one_loop_in_any_order(void **state)
{
    (void)state;
    for (uint64_t seed = 1; seed <= 2000; seed++) {
        lf_arena arena = {0};
        matching it = {.sites = LF_EMPTY(sites)};
        add_random_sites(&it, seed, &arena);
        matching turned = it;
        lf_placements found = match(&it, 0), again = match(&turned, 1 + seed % (BUILDS - 1));
        for (size_t build = 0; build < BUILDS; build++)
            check_apart(&it, found.items, build);
        assert_int_equal(found.count, again.count);
        assert_memory_equal(found.items, again.items, found.count * sizeof *found.items);
        assert_memory_equal(it.placed, turned.placed, sizeof it.placed);
        free(again.items);
        free(found.items);
        lf_table_free(&it.sites.table);
        lf_arena_free(&arena);
    }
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
        cmocka_unit_test(separate_lines_of_one_build_are_never_one_loop_in_any_order),
        cmocka_unit_test(loops_that_one_build_has_both_of_are_no_edit)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
