#include "report/findings.h"

static void add_cause(lf_report_data *data, const lf_answer *answer, const char *name,
                      const lf_cause *cause)
{
    if (!cause->name)
        return;
    lf_report_open(data, name, '{');
    /* The page adds the module itself. */
    lf_report_add_text(
        data, "part",
        lf_cause_name(answer, (lf_cause){.name = cause->name, .is_function = cause->is_function}));
    lf_report_add_number(data, "seconds", cause->seconds);
    lf_report_close(data, '}');
}

static void add_configs(lf_report_data *data, const lf_catalog *catalog, int32_t base_config,
                        int32_t config)
{
    lf_report_add_text(data, "base_config", catalog->configs.name[base_config]);
    lf_report_add_text(data, "config", catalog->configs.name[config]);
}

static void add_change(lf_report_data *data, const lf_answer *answer, const char *name,
                       const lf_catalog *catalog, const lf_change *change)
{
    lf_report_open(data, name, '{');
    add_configs(data, catalog, change->base_config, change->config);
    lf_report_add_number(data, "change_pct", change->change_pct);
    add_cause(data, answer, "cause", &change->cause);
    add_cause(data, answer, "slower_part", &change->slower_part);
    lf_report_close(data, '}');
}

static void add_regressions(lf_report_data *data, const lf_answer *answer,
                            const lf_app_findings *findings)
{
    const lf_regressions *all = &findings->regressions;
    lf_report_open(data, "regressions", '{');
    lf_report_add_number(data, "pairs", (double)all->pairs);
    lf_report_add_number(data, "unlike", (double)all->unlike);
    lf_report_add_number(data, "timed", (double)all->timed);
    lf_report_add_number(data, "slower", (double)all->slower);
    lf_report_add_number(data, "with_slower_parts", (double)all->with_slower_parts);
    add_change(data, answer, "worst", findings->catalog, &all->worst);
    if (all->with_slower_parts)
        add_change(data, answer, "worst_part", findings->catalog, &all->worst_part);
    lf_report_open(data, "worst_pairs", '[');
    for (size_t i = 0; i < findings->worst_pairs.count; i++) {
        const lf_change *change = &findings->worst_pairs.items[i];
        lf_report_open(data, NULL, '{');
        add_configs(data, findings->catalog, change->base_config, change->config);
        lf_report_close(data, '}');
    }
    lf_report_close(data, ']');
    lf_report_close(data, '}');
}

static void add_loss(lf_report_data *data, const lf_answer *answer, const lf_catalog *catalog,
                     const lf_loss *loss)
{
    lf_report_open(data, NULL, '{');
    add_configs(data, catalog, loss->base_config, loss->config);
    lf_report_add_number(data, "base_workers", loss->base_workers);
    lf_report_add_number(data, "workers", loss->workers);
    lf_report_add_number(data, "time_s", loss->time_s);
    lf_report_add_number(data, "efficiency", loss->efficiency);
    lf_report_add_number(data, "lost_s", loss->lost_s);
    lf_report_add_number(data, "is_ideal", loss->is_ideal);
    lf_report_open(data, "causes", '[');
    for (size_t i = 0; i < LF_LOSS_CAUSES; i++)
        add_cause(data, answer, NULL, &loss->causes[i]);
    lf_report_close(data, ']');
    lf_report_close(data, '}');
}

static void add_losses(lf_report_data *data, const lf_answer *answer,
                       const lf_app_findings *findings)
{
    lf_report_open(data, "losses", '[');
    for (size_t i = 0; i < findings->losses.count; i++)
        add_loss(data, answer, findings->catalog, &findings->losses.items[i]);
    lf_report_close(data, ']');
    lf_report_add_number(data, "worst_loss",
                         (double)lf_worst_loss(findings->losses.items, findings->losses.count));
}

static void add_steps(lf_report_data *data, const lf_answer *answer,
                      const lf_app_findings *findings)
{
    lf_report_open(data, "steps", '[');
    for (size_t i = 0; i < findings->steps.count; i++) {
        const lf_step *step = &findings->steps.items[i];
        lf_report_open(data, NULL, '{');
        add_configs(data, findings->catalog, step->base_config, step->config);
        lf_report_add_text(data, "verdict", lf_enum_member("verdict", step->verdict));
        lf_report_add_number(data, "before_s", step->before_s);
        lf_report_add_number(data, "after_s", step->after_s);
        lf_report_add_number(data, "change_pct", step->change_pct);
        lf_report_add_number(data, "share_pct", step->share_pct);
        lf_report_add_number(data, "is_confirmed", step->is_confirmed);
        add_cause(data, answer, "cause", &step->cause);
        lf_report_close(data, '}');
    }
    lf_report_close(data, ']');
    lf_report_add_text(data, "step_config", findings->catalog->configs.name[findings->step_config]);
}

static void add_advice(lf_report_data *data, const lf_answer *answer, const lf_catalog *catalog,
                       const lf_advice *advice)
{
    lf_report_open(data, "first_advice", '{');
    lf_report_add_text(data, "config", catalog->configs.name[advice->config]);
    lf_report_add_text(data, "part", catalog->loops.name[advice->part]);
    lf_report_add_text(data, "own_name", lf_own_name(answer, advice->config, advice->part));
    lf_report_add_text(data, "lever", lf_lever_name(advice->lever));
    lf_report_add_number(data, "coverage_pct", advice->coverage_pct);
    lf_report_add_number(data, "gain_bound", advice->gain);
    lf_report_add_number(data, "all_versions_gain", advice->all_versions_gain);
    lf_report_close(data, '}');
}

void lf_report_add_findings(lf_report_data *data, const lf_answer *answer,
                            const lf_app_findings *findings)
{
    if (findings->regressions.pairs)
        add_regressions(data, answer, findings);
    if (findings->losses.count)
        add_losses(data, answer, findings);
    if (findings->has_advice)
        add_advice(data, answer, findings->catalog, &findings->advice);
    if (findings->has_step)
        add_steps(data, answer, findings);
}
