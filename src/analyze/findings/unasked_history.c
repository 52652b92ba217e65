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
    lf_history history = {.track = track,
                          .part = catalog->config_application[*track->configs],
                          .is_whole = true,
                          .points = lf_alloc(track->count, sizeof(lf_leveled))};
    double *whole_s = lf_alloc(track->count, sizeof *whole_s);
    for (size_t at = 0; at < track->count; at++) {
        const lf_profile profile = lf_profile_of(catalog, track->configs[at]);
        history.points[at] = lf_history_point(&history, &profile);
        whole_s[at] = history.points[at].time_s;
    }
    lf_find_steps(catalog, &history, whole_s, threshold_pct);
    bool read =
        lf_blame_steps(catalog, source, &history) && lf_add_step_ledgers(source, &history, ledgers);
    free(history.steps.items);
    free(history.points);
    free(whole_s);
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
