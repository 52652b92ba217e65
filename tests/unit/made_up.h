/* Made-up loops and profiles of one app, for the tests of the analyses. */
#ifndef LF_TESTS_MADE_UP_H
#define LF_TESTS_MADE_UP_H

#include "analyze/profile.h"

#include "unit.h"

enum { WHOLE, OUTSIDE, FIRST, SECOND, THIRD, NAMELESS, LOOPS };

static inline lf_loops made_up_loops(void)
{
    static const char *names[LOOPS] = {"<application>", "<outside loops>", "first",
                                       "second",        "third",           "<unknown>"};
    static int8_t kinds[LOOPS] = {
        [WHOLE] = LF_LOOP_APPLICATION, [OUTSIDE] = LF_LOOP_OUTSIDE, [NAMELESS] = LF_LOOP_UNKNOWN};
    lf_loops loops = LF_EMPTY(loops);
    loops.rows = LOOPS;
    loops.name = names;
    loops.kind = kinds;
    return loops;
}

/* A loop over all the repeats of its profile. Add them in order. Returns its row. */
static inline size_t add_loop(lf_profile *profile, int32_t loop, double time_s, double stddev_s)
{
    lf_stats *stats = &profile->stats;
    size_t row = lf_table_add_row(&stats->table);
    stats->part[row] = loop;
    stats->n[row] = profile->run_count;
    stats->versions[row] = 1;
    stats->mean_s[row] = stats->median_s[row] = time_s;
    stats->stddev_s[row] = stddev_s;
    stats->coverage_pct[row] = (float)(100 * time_s / profile->whole[LF_CLOCK_TOTAL].median);
    return row;
}

/* With only <application>, by both clocks. Free its stats. */
static inline lf_profile made_up_profile(int32_t config, int32_t repeats, double time_s,
                                         double stddev_s)
{
    const lf_summary whole = {repeats, time_s, stddev_s, time_s, time_s, time_s};
    lf_profile profile = {.config = config,
                          .run_count = repeats,
                          .workers = 1,
                          .activity = 1,
                          .runs_with_loops = repeats,
                          .runs_with_parts = repeats,
                          .sample_period_s = 0.005,
                          .whole = {whole, whole},
                          .stats = LF_EMPTY(stats)};
    add_loop(&profile, WHOLE, time_s, stddev_s);
    return profile;
}

#endif
