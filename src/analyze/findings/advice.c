#include "analyze/findings/advice.h"

#include <math.h>

static const int speedup_columns[LF_LEVER_SCALE] = {
    [LF_LEVER_VECTORISE] = LF_INDEX(observations, speedup_full_vec),
    [LF_LEVER_SCALAR_INTEGER] = LF_INDEX(observations, speedup_no_scalar_int),
    [LF_LEVER_BALANCE] = LF_INDEX(observations, speedup_balanced)};

typedef struct {
    double coverage_pct, saving_pct;
} effect;

typedef struct {
    effect main, in_this_run; /* of the version with most to gain */
    double total_saving_pct;
    float vec_ratio_pct, vec_length_pct;
} sums;

struct lf_adviser {
    const lf_loops *loops;
    const lf_profile *profile;
    sums (*by_loop)[LF_LEVERS];
};

const char *lf_lever_name(lf_lever lever)
{
    static const char *const names[LF_LEVERS] = {"vectorise", "scalar_integer", "balance", "scale"};
    return names[lever];
}

/* The share of a run saved by making a loop `speedup` times as fast. 0 if that is unknown or no
 * gain. */
static double saving_of(double coverage_pct, double speedup)
{
    return speedup > 1 && coverage_pct > 0 ? coverage_pct * (1 - 1 / speedup) : 0;
}

/* Amdahl's law. */
static double speedup_of(double saving_pct)
{
    return saving_pct < 100 ? 1 / (1 - saving_pct / 100) : NAN;
}

lf_adviser *lf_adviser_create(const lf_catalog *catalog)
{
    lf_adviser *adviser = lf_zalloc(1, sizeof *adviser);
    adviser->loops = &catalog->loops;
    adviser->by_loop = lf_zalloc(catalog->loops.rows, sizeof *adviser->by_loop);
    return adviser;
}

void lf_adviser_destroy(lf_adviser *adviser)
{
    free(adviser->by_loop);
    free(adviser);
}

lf_columns lf_adviser_columns(void)
{
    lf_columns wanted = LF_BIT(observations, site) | LF_BIT(observations, coverage_pct) |
                        LF_BIT(observations, vec_ratio_pct) | LF_BIT(observations, vec_length_pct);
    for (size_t i = 0; i < LF_COUNT(speedup_columns); i++)
        wanted |= (lf_columns)1 << speedup_columns[i];
    return wanted;
}

void lf_adviser_begin(lf_adviser *adviser, const lf_profile *profile)
{
    adviser->profile = profile;
    for (size_t row = 0; row < profile->stats.rows; row++)
        memset(adviser->by_loop[profile->stats.loop[row]], 0, sizeof *adviser->by_loop);
}

static void add_lever(lf_adviser *adviser, size_t lever, const lf_observations *rows,
                      const int32_t *loop_of_site)
{
    for (size_t row = 0; row < rows->rows; row++) {
        sums *it = &adviser->by_loop[loop_of_site[rows->site[row]]][lever];
        double coverage_pct = lf_printed(rows->coverage_pct[row]) / adviser->profile->run_count;
        double saving_pct =
            saving_of(coverage_pct, lf_table_number(&rows->table, speedup_columns[lever], row));
        it->total_saving_pct += saving_pct;
        if (saving_pct > it->in_this_run.saving_pct) {
            it->in_this_run = (effect){coverage_pct, saving_pct};
            it->vec_ratio_pct = rows->vec_ratio_pct[row];
            it->vec_length_pct = rows->vec_length_pct[row];
        }
    }
    for (size_t row = 0; row < rows->rows; row++) {
        sums *it = &adviser->by_loop[loop_of_site[rows->site[row]]][lever];
        it->main.coverage_pct += it->in_this_run.coverage_pct;
        it->main.saving_pct += it->in_this_run.saving_pct;
        it->in_this_run = (effect){0};
    }
}

void lf_adviser_add_run(lf_adviser *adviser, const lf_observations *rows,
                        const int32_t *loop_of_site)
{
    for (size_t lever = 0; lever < LF_COUNT(speedup_columns); lever++)
        add_lever(adviser, lever, rows, loop_of_site);
}

void lf_adviser_add_point(lf_adviser *adviser, const lf_scaling *rows, lf_row_range point)
{
    const lf_stats *stats = &adviser->profile->stats;
    for (size_t row = point.first; row < point.end; row++) {
        ptrdiff_t stat = lf_find_loop_row(stats->loop, stats->rows, rows->loop[row]);
        if (stat <= 0)
            continue;
        /* Coverage and potential are over the repeats that have the loop. */
        double presence = (double)stats->n[stat] / adviser->profile->run_count;
        sums *it = &adviser->by_loop[rows->loop[row]][LF_LEVER_SCALE];
        it->main = (effect){presence * lf_printed(stats->coverage_pct[stat]),
                            presence * rows->potential_pct[row]};
        it->total_saving_pct = it->main.saving_pct;
    }
}

bool lf_advise(const lf_adviser *adviser, int32_t loop, lf_lever lever, lf_advice *advice)
{
    const sums *it = &adviser->by_loop[loop][lever];
    if (!(it->total_saving_pct >= LF_LEAST_SAVING_PCT) ||
        adviser->loops->kind[loop] == LF_LOOP_UNKNOWN)
        return false;
    *advice = (lf_advice){.config = adviser->profile->config,
                          .loop = loop,
                          .lever = lever,
                          .coverage_pct = it->main.coverage_pct,
                          .loop_speedup = NAN,
                          .saving_pct = it->main.saving_pct,
                          .total_saving_pct = it->total_saving_pct,
                          .gain = speedup_of(it->main.saving_pct),
                          .total_gain = speedup_of(it->total_saving_pct),
                          .vec_ratio_pct = it->vec_ratio_pct,
                          .vec_length_pct = it->vec_length_pct};
    /* A loop that the base of its series lacks would vanish, and has no speed-up. */
    if (it->main.saving_pct < it->main.coverage_pct)
        advice->loop_speedup = speedup_of(100 * it->main.saving_pct / it->main.coverage_pct);
    advice->all_versions_gain =
        advice->total_gain - advice->gain >= 0.005 ? advice->total_gain : NAN;
    return true;
}

lf_advice lf_first_advice(const lf_adviser *adviser)
{
    const lf_stats *stats = &adviser->profile->stats;
    lf_advice first = {0};
    for (size_t row = 0; row < stats->rows; row++)
        for (lf_lever lever = 0;
             adviser->loops->kind[stats->loop[row]] == LF_LOOP && lever < LF_LEVERS; lever++) {
            lf_advice advice;
            if (lf_advise(adviser, stats->loop[row], lever, &advice) &&
                advice.total_saving_pct > first.total_saving_pct)
                first = advice;
        }
    return first;
}
