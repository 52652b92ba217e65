/* Speed-up, efficiency and Amdahl fits along a series. */
#ifndef LF_ANALYZE_SCALING_H
#define LF_ANALYZE_SCALING_H

#include "study/groups.h"

/* `profiles[i]` is that of series->configs[i], with LF_SCALING_NEEDS. `number` is what the `series`
 * column gets. Appends, point after point, a row for each row of the profile's stats. */
void lf_scale(const lf_group *series, int32_t number, const lf_profile *profiles, lf_scaling *rows);

/* The speed-up over the base that perfect scaling would give at a point. */
double lf_ideal_speedup(const lf_group *series, size_t point);

/* The seconds of a row that perfect scaling would save, or NaN. */
double lf_time_lost(const lf_scaling *rows, size_t row);

/* Appends a fit, in part order, for each part of the base with a time at four fitted points or
 * more. Returns what varies among these points, or "" if the series is weak or too short. */
const char *lf_fit(const lf_catalog *catalog, const lf_group *series, int32_t number,
                   const lf_profile *profiles, lf_fits *fits);

#endif
