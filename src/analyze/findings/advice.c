#include "analyze/findings/advice.h"

#include <math.h>

static const int speedup_columns[LF_LEVER_SCALE] = {
    [LF_LEVER_VECTORISE] = LF_INDEX(observations, speedup_full_vec),
    [LF_LEVER_SCALAR_INTEGER] = LF_INDEX(observations, speedup_no_scalar_int),
    [LF_LEVER_BALANCE] = LF_INDEX(observations, speedup_balanced)};

typedef struct {
    double coverage_pct, saving_pct;
    double delaying_pct; /* the coverage, cut by delaying_share to what can delay the run */
} effect;

typedef struct {
    effect main, in_this_run; /* of the version with most to gain */
    double total_saving_pct;
    float vec_ratio_pct, vec_length_pct;
    int32_t issues;
} sums;

struct lf_adviser {
    const lf_parts *parts;
    bool has_versions; /* whether the parts are loops */
    const lf_profile *profile;
    double profiled_share; /* Profiled Time over Total Time; coverage refers to the former */
    double analysed_pct;
    sums (*by_part)[LF_LEVERS];
};

const char *lf_lever_name(lf_lever lever)
{
    static const char *const names[LF_ALL_LEVERS] = {
        "vectorise", "scalar_integer", "balance",    "scale", "mpi", "openmp", "math",
        "io",        "idle",           "unprofiled", "asleep"};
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
    adviser->parts = &catalog->parts;
    adviser->has_versions = catalog->of == LF_OF_LOOP;
    adviser->by_part = lf_alloc(catalog->parts.rows, sizeof *adviser->by_part);
    return adviser;
}

void lf_adviser_destroy(lf_adviser *adviser)
{
    free(adviser->by_part);
    free(adviser);
}

lf_columns lf_adviser_columns(void)
{
    lf_columns wanted = LF_BIT(observations, site) | LF_BIT(observations, coverage_pct) |
                        LF_BIT(observations, vec_ratio_pct) | LF_BIT(observations, vec_length_pct) |
                        LF_BIT(observations, issues) | LF_BIT(observations, time_s) |
                        LF_BIT(observations, max_time_s);
    for (size_t i = 0; i < LF_COUNT(speedup_columns); i++)
        wanted |= (lf_columns)1 << speedup_columns[i];
    return wanted;
}

void lf_adviser_begin(lf_adviser *adviser, const lf_profile *profile)
{
    adviser->profile = profile;
    adviser->analysed_pct = 0;
    double share = profile->whole[LF_CLOCK_PROFILED].mean / profile->whole[LF_CLOCK_TOTAL].mean;
    adviser->profiled_share = share < 1 ? share : 1;
    for (size_t row = 0; row < profile->stats.rows; row++)
        memset(adviser->by_part[profile->stats.part[row]], 0, sizeof *adviser->by_part);
}

/* ONE View spreads the workers' idle time over all loops. This is the share of a loop's time that
 * is left without it: no more than its longest thread takes, if that is known. */
static double share_without_idling(double time_s, double longest_s)
{
    return fmin((longest_s + LF_PAGE_STEP / 2) / time_s, 1);
}

/* The factor from a loop's coverage to the share of the run that waits for it. A loop whose longest
 * thread has twice its share is serial, and holds the others up for all that time. */
static double delaying_share(const lf_observations *rows, size_t row)
{
    const double serial = 2, least_s = 0.05;
    const double longest_s = rows->max_time_s[row], time_s = rows->time_s[row];
    if (time_s >= least_s && longest_s >= serial * time_s)
        return fmin(longest_s / time_s, 100 / rows->coverage_pct[row]);
    return share_without_idling(time_s, longest_s);
}

static void add_lever(lf_adviser *adviser, size_t lever, const lf_observations *rows,
                      const int32_t *part_of_site)
{
    for (size_t row = 0; row < rows->rows; row++) {
        sums *it = &adviser->by_part[part_of_site[rows->site[row]]][lever];
        double coverage_pct =
            lf_printed(rows->coverage_pct[row]) / adviser->profile->runs_with_loops;
        double delaying_pct = coverage_pct * delaying_share(rows, row);
        double saving_pct =
            saving_of(delaying_pct, lf_table_number(&rows->table, speedup_columns[lever], row));
        it->total_saving_pct += saving_pct;
        if (!adviser->has_versions && saving_pct > 0) {
            it->main.coverage_pct += coverage_pct;
            it->main.saving_pct += saving_pct;
            it->main.delaying_pct += delaying_pct;
        } else if (saving_pct > it->in_this_run.saving_pct) {
            it->in_this_run = (effect){coverage_pct, saving_pct, delaying_pct};
            it->vec_ratio_pct = rows->vec_ratio_pct[row];
            it->vec_length_pct = rows->vec_length_pct[row];
            it->issues = rows->issues[row];
        }
    }
    for (size_t row = 0; row < rows->rows; row++) {
        sums *it = &adviser->by_part[part_of_site[rows->site[row]]][lever];
        it->main.coverage_pct += it->in_this_run.coverage_pct;
        it->main.saving_pct += it->in_this_run.saving_pct;
        it->main.delaying_pct += it->in_this_run.delaying_pct;
        it->in_this_run = (effect){0};
    }
}

void lf_adviser_add_run(lf_adviser *adviser, const lf_observations *rows,
                        const int32_t *part_of_site)
{
    for (size_t lever = 0; lever < LF_COUNT(speedup_columns); lever++)
        add_lever(adviser, lever, rows, part_of_site);
    for (size_t row = 0; row < rows->rows; row++)
        if (lf_table_number(&rows->table, speedup_columns[LF_LEVER_VECTORISE], row) > 0)
            adviser->analysed_pct +=
                lf_printed(rows->coverage_pct[row]) / adviser->profile->runs_with_loops;
}

double lf_analysed_pct(const lf_adviser *adviser)
{
    return fmin(adviser->analysed_pct, 100);
}

ptrdiff_t lf_hottest_without_lever(const lf_adviser *adviser)
{
    const lf_stats *stats = &adviser->profile->stats;
    ptrdiff_t hottest = -1;
    float most_pct = 0;
    for (size_t row = 0; row < stats->rows; row++) {
        float coverage_pct = stats->coverage_pct[row] * (float)stats->n[row];
        if (adviser->parts->kind[stats->part[row]] == LF_PART && coverage_pct > most_pct) {
            most_pct = coverage_pct;
            hottest = (ptrdiff_t)row;
        }
    }
    lf_advice advice;
    for (lf_lever lever = 0; hottest >= 0 && lever < LF_LEVERS; lever++)
        if (lf_advise(adviser, stats->part[hottest], lever, &advice))
            return -1;
    return hottest;
}

void lf_adviser_add_point(lf_adviser *adviser, const lf_scaling *rows, lf_row_range point)
{
    const lf_stats *stats = &adviser->profile->stats;
    for (size_t row = point.first; row < point.end; row++) {
        ptrdiff_t stat = lf_find_part_row(stats->part, stats->rows, rows->part[row]);
        if (stat <= 0)
            continue;
        const double presence = lf_presence(adviser->profile, (size_t)stat);
        sums *it = &adviser->by_part[rows->part[row]][LF_LEVER_SCALE];
        double coverage_pct = presence * lf_printed(stats->coverage_pct[stat]);
        const double longest_s = stats->max_time_s ? stats->max_time_s[stat] : NAN;
        const double delaying_pct =
            coverage_pct * share_without_idling(stats->mean_s[stat], longest_s);
        const double saving_pct =
            presence * rows->potential_pct[row] - (coverage_pct - delaying_pct);
        it->main = (effect){coverage_pct, saving_pct, delaying_pct};
        it->total_saving_pct = it->main.saving_pct;
    }
}

bool lf_advise(const lf_adviser *adviser, int32_t part, lf_lever lever, lf_advice *advice)
{
    const sums *it = &adviser->by_part[part][lever];
    double saving_pct = it->main.saving_pct * adviser->profiled_share;
    double total_saving_pct = it->total_saving_pct * adviser->profiled_share;
    if (!(total_saving_pct >= LF_LEAST_SAVING_PCT) || adviser->parts->kind[part] == LF_PART_UNKNOWN)
        return false;
    /* The rest collects the loops that no listed part holds. Only its scaling is advised on. */
    if (adviser->parts->kind[part] == LF_PART_REST && lever != LF_LEVER_SCALE)
        return false;
    bool has_evidence = adviser->has_versions && lever != LF_LEVER_SCALE;
    *advice = (lf_advice){.config = adviser->profile->config,
                          .part = part,
                          .lever = lever,
                          .coverage_pct = it->main.coverage_pct,
                          .loop_speedup = NAN,
                          .saving_pct = saving_pct,
                          .total_saving_pct = total_saving_pct,
                          .gain = speedup_of(saving_pct),
                          .total_gain = speedup_of(total_saving_pct),
                          .vec_ratio_pct = has_evidence ? it->vec_ratio_pct : NAN,
                          .vec_length_pct = has_evidence ? it->vec_length_pct : NAN,
                          .issues = has_evidence ? it->issues : -1};
    /* If the base of the series lacks the loop, all its time counts as saved. The speed-up would be
     * infinite, so it stays NaN. */
    if (it->main.saving_pct < it->main.delaying_pct)
        advice->loop_speedup = speedup_of(100 * it->main.saving_pct / it->main.delaying_pct);
    advice->all_versions_gain =
        advice->total_gain - advice->gain >= 0.005 ? advice->total_gain : NAN;
    return true;
}

static lf_lever lever_of(const lf_term *term)
{
    static const struct {
        const char *category;
        lf_lever lever;
    } levers[] = {{"MPI", LF_LEVER_MPI},
                  {"OMP", LF_LEVER_OPENMP},
                  {"Math", LF_LEVER_MATH},
                  {"IO", LF_LEVER_IO}};
    if (term->kind == LF_TERM_ASLEEP)
        return LF_LEVER_ASLEEP;
    if (term->kind == LF_TERM_IDLE || term->kind == LF_TERM_UNPROFILED)
        return term->kind == LF_TERM_IDLE ? LF_LEVER_IDLE : LF_LEVER_UNPROFILED;
    for (size_t i = 0; i < LF_COUNT(levers); i++)
        if (lf_same(term->name, levers[i].category))
            return levers[i].lever;
    return LF_ALL_LEVERS;
}

bool lf_advise_outside(const lf_ledger *ledger, const lf_term *term, lf_advice *advice)
{
    double saving_pct = lf_share_pct(ledger, term->time_s), gain = speedup_of(saving_pct);
    *advice = (lf_advice){.config = ledger->subject.config,
                          .part = term->part,
                          .lever = lever_of(term),
                          .coverage_pct = NAN,
                          .loop_speedup = NAN,
                          .saving_pct = saving_pct,
                          .total_saving_pct = saving_pct,
                          .gain = gain,
                          .total_gain = gain,
                          .all_versions_gain = NAN,
                          .vec_ratio_pct = NAN,
                          .vec_length_pct = NAN,
                          .issues = -1};
    return advice->lever != LF_ALL_LEVERS && saving_pct >= LF_LEAST_SAVING_PCT;
}

lf_advice lf_first_advice(const lf_adviser *adviser)
{
    const lf_stats *stats = &adviser->profile->stats;
    lf_advice first = {0};
    for (size_t row = 0; row < stats->rows; row++)
        for (lf_lever lever = 0;
             adviser->parts->kind[stats->part[row]] == LF_PART && lever < LF_LEVERS; lever++) {
            lf_advice advice;
            if (lf_advise(adviser, stats->part[row], lever, &advice) &&
                advice.total_saving_pct > first.total_saving_pct)
                first = advice;
        }
    return first;
}
