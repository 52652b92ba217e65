/* Repeats are never one execution; a run and its page, or its first rows, never two. */
#include "unit.h"
#include "update/execution.h"

enum { MOST_LOOPS = 12, TRIALS = 3000 };

typedef struct {
    int32_t site[MOST_LOOPS], id[MOST_LOOPS];
    float time_s[MOST_LOOPS], coverage_pct[MOST_LOOPS];
    size_t count;
} profile;

static lf_place kernel = {"exec", "", "a.c", "1-9", "kernel", 1, 9, false, LF_LEVEL_SINGLE};
static const lf_places places = {.list = {.items = &kernel, .count = 1}};

static double fraction(uint64_t *seed)
{
    return draw(seed, 1 << 30) / (double)(1 << 30);
}

/* Longest first, from a tenth of a second to a day. Some times lie half-way between two steps. */
static profile random_profile(uint64_t *seed)
{
    profile made = {.count = 1 + draw(seed, MOST_LOOPS)};
    double profiled_s = pow(10, 6 * fraction(seed) - 1), left = 1;
    for (size_t i = 0; i < made.count; i++) {
        double share = left * (0.3 + 0.1 * fraction(seed)), time_s = share * profiled_s;
        left -= share;
        made.id[i] = (int32_t)i;
        made.time_s[i] = (float)(draw(seed, 2) ? time_s : round(time_s * 200) / 200);
        made.coverage_pct[i] = (float)(100 * share);
    }
    return made;
}

static profile with_noise(profile made, double deviation, uint64_t *seed)
{
    for (size_t i = 0; i < made.count; i++) {
        float factor = (float)(1 + deviation * sqrt(12) * (fraction(seed) - 0.5));
        made.time_s[i] *= factor;
        made.coverage_pct[i] *= factor;
    }
    return made;
}

static profile printed(profile made)
{
    for (size_t i = 0; i < made.count; i++) {
        made.time_s[i] = (float)(round(made.time_s[i] * 100.0) / 100);
        made.coverage_pct[i] = (float)(round(made.coverage_pct[i] * 100.0) / 100);
    }
    return made;
}

static lf_run run_of(profile *made)
{
    lf_run run = {.observed_threads = -1,
                  .total_time_s = NAN,
                  .profiled_time_s = NAN,
                  .observations = LF_EMPTY(observations)};
    run.observations.rows = made->count;
    run.observations.site = made->site;
    run.observations.asm_id = made->id;
    run.observations.time_s = made->time_s;
    run.observations.coverage_pct = made->coverage_pct;
    return run;
}

static lf_signature signature_of(lf_run *run, lf_arena *arena)
{
    return lf_sign_export(&(lf_export){.kind = LF_SINGLE, .runs = run, .run_count = 1}, arena);
}

/* Also checks what the header promises of every pair. */
static lf_execution_match match(profile a, profile b)
{
    lf_run runs[] = {run_of(&a), run_of(&b)};
    lf_export exports[] = {{.kind = LF_SINGLE, .runs = &runs[0], .run_count = 1},
                           {.kind = LF_SINGLE, .runs = &runs[1], .run_count = 1}};
    int32_t paired;
    lf_execution_match found = lf_match_executions(&exports[0], &exports[1], &places, &paired);
    assert_int_equal(lf_match_executions(&exports[1], &exports[0], &places, &paired), found);
    lf_arena arena = {0};
    const lf_signature x = signature_of(&runs[0], &arena), y = signature_of(&runs[1], &arena);
    bool share_key = false;
    for (int32_t i = 0; i < x.key_count; i++)
        for (int32_t j = 0; j < y.key_count; j++)
            share_key |= x.keys[i] == y.keys[j];
    assert_true(share_key || found != LF_SAME_EXECUTION);
    assert_true(lf_signatures_agree(&x, &y) || found == LF_OTHER_EXECUTION);
    assert_int_equal(lf_match_executions(&exports[0], &exports[0], &places, &paired), x.evidence);
    lf_arena_free(&arena);
    return found;
}

static void sketches_tell_apart_repeats_whose_longest_loops_agree(void **state)
{
    (void)state;
    uint64_t seed = 2;
    profile first = random_profile(&seed);
    first.count = 3;
    for (size_t i = 0; i < first.count; i++)
        first.time_s[i] = 30 - 10 * (float)i;
    profile second = first;
    second.time_s[2] += 0.1F;
    lf_run runs[] = {run_of(&first), run_of(&second)};
    lf_arena arena = {0};
    const lf_signature x = signature_of(&runs[0], &arena), y = signature_of(&runs[1], &arena);
    assert_false(lf_signatures_agree(&x, &y));
    lf_arena_free(&arena);
}

static void a_run_agrees_with_its_page_and_its_first_rows(void **state)
{
    (void)state;
    uint64_t seed = 1;
    for (int trial = 0; trial < TRIALS; trial++) {
        profile whole = random_profile(&seed), page = printed(whole);
        page.count = 1 + draw(&seed, (uint32_t)whole.count);
        lf_execution_match found = match(whole, page);
        assert_int_not_equal(found, LF_OTHER_EXECUTION);
        if (page.count >= 7 && page.time_s[6] >= 1)
            assert_int_equal(found, LF_SAME_EXECUTION);
    }
}

static void a_repeat_is_never_the_same(void **state)
{
    (void)state;
    uint64_t seed = 2;
    size_t coincidences = 0;
    for (int trial = 0; trial < 20 * TRIALS; trial++) {
        profile mean = random_profile(&seed), first = printed(with_noise(mean, 0.003, &seed));
        profile second = with_noise(mean, 0.003, &seed);
        second.count = 1 + draw(&seed, (uint32_t)mean.count);
        lf_execution_match found = match(first, trial % 2 ? second : printed(second));
        assert_int_not_equal(found, LF_SAME_EXECUTION);
        coincidences += found == LF_POSSIBLY_SAME_EXECUTION;
    }
    assert_true(coincidences > 100); /* or the bar was never put to the test */
}

static const profile large = {.id = {1, 2, 3, 4, 5, 6},
                              .time_s = {300, 200, 150, 100, 50, 25},
                              .coverage_pct = {30, 20, 15, 10, 5, 2.5F},
                              .count = 6};

static void one_step_or_one_loop_tells_runs_apart(void **state)
{
    (void)state;
    assert_int_equal(match(large, large), LF_SAME_EXECUTION);
    profile others[] = {large, large, large};
    others[0].time_s[5] = 25.01F;
    others[1].coverage_pct[5] = 2.51F;
    others[2].id[5] = 7;
    for (size_t i = 0; i < LF_COUNT(others); i++)
        assert_int_equal(match(large, others[i]), LF_OTHER_EXECUTION);
}

static void figures_that_were_not_rounded_must_be_equal(void **state)
{
    (void)state;
    profile a = large, b = large;
    a.time_s[5] = 25.001F;
    b.time_s[5] = 25.002F;
    assert_int_equal(match(a, large), LF_SAME_EXECUTION);
    assert_int_equal(match(a, b), LF_OTHER_EXECUTION);
}

static void a_new_longest_loop_is_no_sign_of_pruning(void **state)
{
    (void)state;
    profile slower = large;
    slower.time_s[slower.count++] = 900;
    assert_int_equal(match(large, slower), LF_POSSIBLY_SAME_EXECUTION);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sketches_tell_apart_repeats_whose_longest_loops_agree),
        cmocka_unit_test(a_run_agrees_with_its_page_and_its_first_rows),
        cmocka_unit_test(a_repeat_is_never_the_same),
        cmocka_unit_test(one_step_or_one_loop_tells_runs_apart),
        cmocka_unit_test(figures_that_were_not_rounded_must_be_equal),
        cmocka_unit_test(a_new_longest_loop_is_no_sign_of_pruning),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
