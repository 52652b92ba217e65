#include "render/digests.h"

#include "analyze/findings/losses.h"
#include "analyze/verdicts.h"

/* Each part gets at most one row, so that no part fills its app's digest. Only the whole run gets
 * several. */
enum { ROWS_PER_APP = 20, WHOLE_RUN_ROWS = 8, DIGESTS = LF_DIGESTS_OF_A_BREAKDOWN };

struct lf_digester {
    const lf_catalog *catalog;
    size_t *first_slot;      /* by part */
    double *scores[DIGESTS]; /* by slot; negative while it is empty */
    /* A row for each slot. */
    lf_digest_hotspots hotspots;
    lf_digest_scaling scaling;
    lf_digest_compare compare;
};

enum { HOTSPOTS, SCALING, COMPARE };

static lf_table *table_of(lf_digester *digester, int which)
{
    lf_table *tables[] = {&digester->hotspots.table, &digester->scaling.table,
                          &digester->compare.table};
    return tables[which];
}

lf_digester *lf_digester_create(const lf_catalog *catalog)
{
    const lf_parts *parts = &catalog->parts;
    lf_digester *digester = lf_zalloc(1, sizeof *digester);
    size_t *first = digester->first_slot = lf_zalloc(parts->rows + 1, sizeof *first);
    digester->catalog = catalog;
    for (size_t part = 0; part < parts->rows; part++)
        first[part + 1] =
            first[part] + (parts->kind[part] == LF_PART_APPLICATION ? WHOLE_RUN_ROWS : 1);
    for (int which = 0; which < DIGESTS; which++) {
        table_of(digester, which)->schema = lf_digest_schemas[(int)catalog->of * DIGESTS + which];
        lf_table_reserve(table_of(digester, which), first[parts->rows], LF_ALL_COLUMNS);
        digester->scores[which] = lf_alloc(first[parts->rows], sizeof(double));
        for (size_t slot = 0; slot < first[parts->rows]; slot++)
            digester->scores[which][slot] = -1;
    }
    return digester;
}

/* Whether a row scores higher than the lowest in its part's slots. If so, records the score and
 * sets *slot to where the row goes. */
static inline bool offer(lf_digester *digester, int which, int32_t part, double score, size_t *slot)
{
    double *scores = digester->scores[which];
    *slot = digester->first_slot[part];
    for (size_t other = *slot + 1; other < digester->first_slot[part + 1]; other++)
        if (scores[other] < scores[*slot])
            *slot = other;
    score = score > 0 ? score : 0;
    if (score <= scores[*slot])
        return false;
    scores[*slot] = score;
    return true;
}

void lf_digest_stats(lf_digester *digester, const lf_profile *profile)
{
    const lf_parts *parts = &digester->catalog->parts;
    const lf_stats *stats = &profile->stats;
    lf_digest_hotspots *out = &digester->hotspots;
    for (size_t row = 1, slot; row < stats->rows; row++) {
        int32_t part = stats->part[row];
        if (!offer(digester, HOTSPOTS, part, stats->coverage_pct[row], &slot))
            continue;
        out->app[slot] = parts->app[part];
        out->part[slot] = parts->name[part];
        out->place[slot] =
            parts->module ? parts->module[part] : digester->catalog->loops.function[part];
        out->config[slot] = digester->catalog->configs.name[profile->config];
        out->n[slot] = stats->n[row];
        out->median_s[slot] = stats->median_s[row];
        out->coverage_pct[slot] = stats->coverage_pct[row];
    }
}

void lf_digest_series(lf_digester *digester, const lf_group *series, const lf_scaling *rows,
                      size_t first)
{
    const lf_catalog *catalog = digester->catalog;
    lf_digest_scaling *out = &digester->scaling;
    lf_points points;
    lf_row_range judged = {0};
    if (lf_find_points(series, rows, first, &points))
        judged = points.rows[points.judged];
    lf_points_free(&points);
    for (size_t row = judged.first, slot; row < judged.end; row++) {
        int32_t part = rows->part[row];
        if (!offer(digester, SCALING, part, rows->potential_pct[row], &slot))
            continue;
        out->app[slot] = series->app;
        out->series[slot] = series->name;
        out->cohort[slot] = catalog->configs.cohort[rows->config[row]];
        out->config[slot] = catalog->configs.name[rows->config[row]];
        out->part[slot] = catalog->parts.name[part];
        out->workers[slot] = rows->workers[row];
        out->time_s[slot] = rows->time_s[row];
        out->speedup[slot] = rows->speedup[row];
        out->efficiency[slot] = rows->efficiency[row];
        out->potential_pct[slot] = rows->potential_pct[row];
        out->status[slot] = rows->status[row];
    }
}

/* The score of a row of a pair: the seconds gained or lost. A row whose verdict is a change
 * outranks every row whose verdict is not. */
static double weight_of_change(const lf_compare *rows, size_t row)
{
    const double changed = 1e9;
    double seconds = fabs(lf_delta_s(rows->base_time_s[row], rows->time_s[row]));
    if (rows->verdict[row] == LF_UNLIKE)
        return 0;
    return lf_is_change(rows->verdict[row]) ? changed + seconds : seconds;
}

void lf_digest_pair(lf_digester *digester, int32_t base_config, const lf_compare *rows,
                    size_t first)
{
    const lf_catalog *catalog = digester->catalog;
    lf_digest_compare *out = &digester->compare;
    for (size_t row = first, slot; row < rows->rows; row++) {
        int32_t part = rows->part[row];
        if (!offer(digester, COMPARE, part, weight_of_change(rows, row), &slot))
            continue;
        out->app[slot] = catalog->parts.app[part];
        out->base_config[slot] = catalog->configs.name[base_config];
        out->config[slot] = catalog->configs.name[rows->config[row]];
        out->part[slot] = catalog->parts.name[part];
        out->base_time_s[slot] = rows->base_time_s[row];
        out->time_s[slot] = rows->time_s[row];
        out->speedup[slot] = rows->speedup[row];
        out->p_adjusted[slot] = rows->p_adjusted[row];
        out->verdict[slot] = rows->verdict[row];
        out->cohort[slot] = catalog->configs.cohort[rows->config[row]];
    }
}

typedef struct {
    size_t application, slot;
    bool is_whole_run;
    double score;
} pick;

static int by_rank(const void *a, const void *b)
{
    const pick *x = a, *y = b;
    if (x->application != y->application)
        return LF_ORDER(x->application, y->application);
    if (x->is_whole_run != y->is_whole_run)
        return x->is_whole_run ? -1 : 1;
    return x->score != y->score ? LF_ORDER(y->score, x->score) : LF_ORDER(x->slot, y->slot);
}

static lf_table best_rows(lf_digester *digester, int which)
{
    const lf_parts *parts = &digester->catalog->parts;
    const double *scores = digester->scores[which];
    LF_VECTOR(pick) picks = {0};
    for (size_t part = 0, application = 0; part < parts->rows; part++) {
        application = parts->kind[part] == LF_PART_APPLICATION ? part : application;
        for (size_t slot = digester->first_slot[part]; slot < digester->first_slot[part + 1];
             slot++)
            if (scores[slot] >= 0)
                LF_PUSH(picks, (pick){application, slot, part == application, scores[slot]});
    }
    LF_SORT(picks, by_rank);
    lf_table best = {.schema = table_of(digester, which)->schema};
    for (size_t i = 0; i < picks.count; i++)
        if (i < ROWS_PER_APP ||
            picks.items[i - ROWS_PER_APP].application != picks.items[i].application)
            lf_table_append(&best, table_of(digester, which), picks.items[i].slot, 1);
    free(picks.items);
    return best;
}

void lf_digester_finish(lf_digester *digester, void (*take)(void *context, const lf_table *digest),
                        void *context)
{
    for (int which = 0; which < DIGESTS; which++) {
        lf_table best = best_rows(digester, which);
        take(context, &best);
        lf_table_free(&best);
        lf_table_free(table_of(digester, which));
        free(digester->scores[which]);
    }
    free(digester->first_slot);
    free(digester);
}
