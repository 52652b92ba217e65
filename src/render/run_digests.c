#include "render/run_digests.h"

#include "analyze/effects/effects.h"
#include "analyze/findings/losses.h"
#include "analyze/findings/unasked_history.h"
#include "analyze/verdicts.h"
#include "study/copies.h"

enum { TERMS_PER_LEDGER = 5 };

typedef struct {
    bool is_set;
    double score;
    lf_ledger_subject subject;
} pick;

typedef struct {
    LF_VECTOR(int32_t) configs;
    pick change, loss;
    const lf_group *comparison; /* of `change` */
} app;

struct lf_run_digester {
    const lf_catalog *catalog;
    app **apps; /* by <application> loop */
    lf_arena arena;
};

static app *app_of(const lf_run_digester *digester, int32_t config)
{
    return digester->apps[digester->catalog->config_application[config]];
}

lf_run_digester *lf_run_digester_create(const lf_catalog *catalog)
{
    lf_run_digester *digester = lf_zalloc(1, sizeof *digester);
    digester->catalog = catalog;
    digester->apps = lf_arena_alloc(&digester->arena, catalog->loops.rows, sizeof(app *));
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++) {
        app **it = &digester->apps[catalog->config_application[config]];
        if (lf_is_excluded(catalog, config) || lf_original_config(catalog, config) != config)
            continue;
        if (!*it)
            *it = lf_arena_alloc(&digester->arena, 1, sizeof **it);
        LF_PUSH((*it)->configs, config);
    }
    return digester;
}

static bool offer(pick *best, double score, lf_ledger_subject subject)
{
    bool is_best = !isnan(score) && (!best->is_set || score > best->score);
    if (is_best)
        *best = (pick){true, score, subject};
    return is_best;
}

void lf_offer_series(lf_run_digester *digester, const lf_group *series, const lf_scaling *rows,
                     size_t first)
{
    lf_points points;
    if (lf_find_points(series, rows, first, &points))
        offer(&app_of(digester, series->configs[0])->loss,
              1 - rows->efficiency[points.rows[points.judged].first],
              lf_subject_of_point(series, points.judged));
    lf_points_free(&points);
}

void lf_offer_pair(lf_run_digester *digester, const lf_group *comparison, const lf_compare *rows,
                   size_t first)
{
    app *it = app_of(digester, rows->config[first]);
    if (rows->verdict[first] != LF_UNLIKE &&
        offer(&it->change, fabs(log(rows->speedup[first])),
              lf_subject_of_pair(comparison->clock, comparison->configs[comparison->base],
                                 rows->config[first])))
        it->comparison = comparison;
}

static void add_configs(const lf_catalog *catalog, const lf_ranking *ranking,
                        lf_digest_configs *out)
{
    for (const lf_standing *it = ranking->standings; it < ranking->standings + ranking->count;
         it++) {
        lf_summary whole = lf_profile_of(catalog, it->config).whole[ranking->clock];
        size_t row = lf_table_add_row(&out->table);
        out->app[row] = catalog->configs.app[it->config];
        out->config[row] = catalog->configs.name[it->config];
        out->cohort[row] = catalog->configs.cohort[it->config];
        out->workers[row] = it->workers;
        out->n[row] = whole.n;
        out->clock[row] = lf_clock_name(ranking->clock);
        out->time_s[row] = it->time_s;
        out->spread_pct[row] = lf_spread_pct(whole.mean, whole.stddev);
    }
}

static void add_ledger(const lf_configs *configs, const lf_ledger *ledger, lf_digest_explain *out)
{
    const lf_ledger_subject *subject = &ledger->subject;
    bool *is_leading = lf_alloc(ledger->terms.count, sizeof *is_leading);
    lf_find_leading_terms(&ledger->terms, TERMS_PER_LEDGER, is_leading);
    for (size_t i = 0; ledger->terms.count && i <= ledger->terms.count; i++) {
        if (i && !is_leading[i - 1])
            continue;
        const lf_term *term = i ? &ledger->terms.items[i - 1] : &ledger->whole;
        size_t row = lf_table_add_row(&out->table);
        out->app[row] = configs->app[subject->config];
        out->question[row] = lf_ledger_question_name(subject->question);
        out->base_config[row] = subject->base_config < 0 ? "" : configs->name[subject->base_config];
        out->config[row] = configs->name[subject->config];
        out->cohort[row] = configs->cohort[subject->config];
        out->kind[row] = (int8_t)term->kind;
        out->name[row] = term->name;
        out->module[row] = term->module;
        out->category[row] = term->category;
        out->base_s[row] = term->base_s;
        out->time_s[row] = term->time_s;
        out->delta_s[row] = term->delta_s;
        out->share_pct[row] = lf_share_pct(ledger, term->delta_s);
    }
    free(is_leading);
}

static void add_largest_step(const lf_catalog *catalog, const lf_groups *tracks,
                             double threshold_pct, lf_ledger_source source, lf_digest_explain *out)
{
    lf_ledgers steps = {0};
    if (lf_draw_step_ledgers(catalog, tracks, threshold_pct, source, &steps) && steps.count) {
        const lf_ledger *largest = steps.items;
        for (const lf_ledger *it = steps.items; it < steps.items + steps.count; it++)
            if (lf_weight_of_ledger(it) > lf_weight_of_ledger(largest))
                largest = it;
        add_ledger(&catalog->configs, largest, out);
    }
    lf_ledgers_free(&steps);
}

static void add_effects(const char *app_name, const lf_factor_effects *factor,
                        lf_digest_effects *out)
{
    for (const lf_effect *it = factor->effects; it < factor->effects + factor->count; it++) {
        size_t row = lf_table_add_row(&out->table);
        out->app[row] = app_name;
        out->factor[row] = factor->factor->key;
        out->level[row] = factor->factor->levels[it->level];
        out->base_level[row] = factor->factor->levels[factor->factor->base];
        out->pairs[row] = (int32_t)it->count;
        out->ratio[row] = it->ratio;
        out->min_ratio[row] = it->min_ratio;
        out->max_ratio[row] = it->max_ratio;
        out->faster[row] = (int32_t)it->faster;
        out->span[row] = factor->span;
        out->depends_on[row] = it->depends_on ? it->depends_on->key : "";
        out->verdict[row] = lf_verdict_of_effect(it);
    }
}

void lf_digest_the_effects(const lf_run_digester *digester, const lf_comparison_request *request,
                           double threshold_pct, lf_digest_effects *out, lf_arena *arena)
{
    const lf_catalog *catalog = digester->catalog;
    for (size_t loop = 0; loop < catalog->loops.rows; loop++) {
        const app *it = digester->apps[loop];
        if (!it || it->configs.count < 2)
            continue;
        lf_sweep sweep =
            lf_lay_out_sweep(catalog, &(lf_keys){0}, it->configs.items, it->configs.count, arena);
        lf_set_base_levels(&sweep, request, arena);
        const lf_clock clock = lf_choose_clock(catalog, it->configs.items, it->configs.count);
        const lf_effects effects = lf_find_effects(
            &sweep, lf_times_of_cells(catalog, &sweep, clock, arena), threshold_pct, arena);
        for (size_t f = 0; f < effects.count; f++)
            add_effects(catalog->loops.app[loop], &effects.items[f], out);
    }
}

void lf_run_digester_finish(lf_run_digester *digester, bool is_baseline_named, double threshold_pct,
                            lf_ledger_source source, lf_digest_configs *configs,
                            lf_digest_explain *explain)
{
    const lf_catalog *catalog = digester->catalog;
    lf_ledger ledger = {0};
    for (size_t loop = 0; loop < catalog->loops.rows; loop++) {
        app *it = digester->apps[loop];
        if (!it)
            continue;
        const lf_rankings rankings =
            lf_rank_cohorts(catalog, it->configs.items, it->configs.count, &digester->arena);
        for (size_t i = 0; i < rankings.count; i++)
            add_configs(catalog, &rankings.items[i], configs);
        lf_groups tracks = {0};
        if (it->comparison && !is_baseline_named &&
            lf_find_history(catalog, it->comparison, NULL, &tracks)) {
            add_largest_step(catalog, &tracks, threshold_pct, source, explain);
            it->change.is_set = false;
        }
        lf_groups_free(&tracks);
        const pick picks[] = {
            it->change,
            it->loss,
            {true, 0,
             lf_subject_of_config(catalog, lf_largest_ranking(&rankings)->standings->config)}};
        for (size_t i = 0; i < LF_COUNT(picks); i++)
            if (picks[i].is_set &&
                source.draw(source.context, &picks[i].subject, &ledger, source.error))
                add_ledger(&catalog->configs, &ledger, explain);
        free(it->configs.items);
    }
    lf_ledger_free(&ledger);
    lf_arena_free(&digester->arena);
    free(digester);
}
