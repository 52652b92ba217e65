#include "aggregate/doubts.h"

#include "analyze/names.h"
#include "base/log.h"

static void number_families(lf_doubts *doubts)
{
    const lf_loops *loops = &doubts->catalog->loops;
    lf_interner families = {0};
    lf_arena scratch = {0};
    doubts->families = lf_alloc(loops->rows, sizeof *doubts->families);
    for (size_t loop = 0; loop < loops->rows; loop++) {
        lf_arena_reset(&scratch);
        /* Compare pages give no function, and every program has a main. */
        const char *family = lf_function_family(&scratch, loops->function[loop]);
        bool tells = *family && !lf_same(family, "main");
        doubts->families[loop] =
            lf_intern(&families, lf_span_of(tells ? family : loops->file[loop]));
    }
    doubts->family_count = families.keys.count;
    lf_arena_free(&scratch);
    lf_interner_free(&families);
}

/* The share of the time in `test`'s loops that is in loops or functions which `base` has too. */
static double shared_time(const lf_doubts *doubts, const lf_stats *base, const lf_stats *test)
{
    bool *in_base = lf_zalloc(doubts->family_count, sizeof *in_base);
    const int8_t *kinds = doubts->catalog->loops.kind;
    size_t base_loops = 0;
    for (size_t row = 0; row < base->rows; row++)
        if (kinds[base->loop[row]] == LF_LOOP) {
            in_base[doubts->families[base->loop[row]]] = true;
            base_loops++;
        }
    double shared = 0, all = 0;
    for (size_t row = 0; row < test->rows; row++)
        if (kinds[test->loop[row]] == LF_LOOP) {
            all += test->median_s[row];
            shared += in_base[doubts->families[test->loop[row]]] ? test->median_s[row] : 0;
        }
    free(in_base);
    return all > 0 && base_loops ? shared / all : 1;
}

void lf_doubt_pair(lf_doubts *doubts, const lf_profile *base, const lf_profile *test)
{
    const double almost_none = 0.05;
    const lf_configs *configs = &doubts->catalog->configs;
    const char *app = configs->app[base->config];
    if (doubts->warned_app && lf_same(doubts->warned_app, app))
        return;
    if (!doubts->families)
        number_families(doubts);
    if (shared_time(doubts, &base->stats, &test->stats) >= almost_none)
        return;
    doubts->warned_app = app;
    lf_log_warning(
        "%s and %s of app '%s' share almost no functions; if they are different programs, "
        "give each its own app label",
        configs->name[base->config], configs->name[test->config], app);
}

static void print_some(const lf_groups *groups)
{
    enum { SHOWN = 10 };
    for (size_t i = 0; i < LF_MIN(groups->warnings.count, (size_t)SHOWN); i++)
        lf_log_warning("%s", groups->warnings.items[i]);
    if (groups->warnings.count > SHOWN)
        lf_log_warning("and %zu more like that", groups->warnings.count - SHOWN);
}

void lf_doubt_groups(const lf_pipeline *pipeline)
{
    const lf_job *job = &pipeline->job;
    print_some(&pipeline->series);
    print_some(&pipeline->comparisons);
    if (job->scaling.over && !pipeline->series.list.count)
        lf_log_warning("there is no series: no two configs differ only in %s", job->scaling.over);
    if (pipeline->comparisons.list.count)
        return;
    if (pipeline->apps.count > 1 && (job->compare.by || !pipeline->series.list.count))
        lf_log_warning(
            "nothing can be compared, as loops match only within an app; if %s and %s are "
            "one program, say so with --label app=NAME",
            pipeline->apps.items[0], pipeline->apps.items[1]);
    else if (job->compare.by)
        lf_log_warning("nothing can be compared: no two configs differ only in %s",
                       job->compare.by);
}
