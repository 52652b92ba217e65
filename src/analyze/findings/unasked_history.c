#include "analyze/findings/unasked_history.h"

#include "analyze/findings/step_causes.h"
#include "study/tracks.h"

const char *lf_find_history(const lf_catalog *catalog, const lf_group *comparison,
                            const bool *chosen, lf_groups *tracks)
{
    int32_t *configs = lf_alloc(comparison->count, sizeof *configs);
    size_t count = 0;
    for (size_t i = 0; i < comparison->count; i++)
        if (!chosen || chosen[comparison->configs[i]])
            configs[count++] = comparison->configs[i];
    const lf_time_key found = lf_find_time_key(catalog, configs, count, tracks);
    free(configs);
    return found.is_history ? found.key : NULL;
}

static bool draw_track(const lf_catalog *catalog, const lf_group *track, double threshold_pct,
                       lf_ledger_source source, lf_ledgers *ledgers)
{
    lf_history history = lf_whole_run_history(catalog, track, threshold_pct);
    bool read =
        lf_blame_steps(catalog, source, &history) && lf_add_step_ledgers(source, &history, ledgers);
    lf_history_free(&history);
    return read;
}

bool lf_draw_step_ledgers(const lf_catalog *catalog, const lf_groups *tracks, double threshold_pct,
                          lf_ledger_source source, lf_ledgers *ledgers)
{
    bool read = true;
    for (size_t i = 0; read && i < tracks->list.count; i++)
        read = draw_track(catalog, &tracks->list.items[i], threshold_pct, source, ledgers);
    return read;
}
