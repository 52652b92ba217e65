/* Divides a series of times into steady levels. The noise is estimated from the series itself. */
#ifndef LF_ANALYZE_STATISTICS_LEVELS_H
#define LF_ANALYZE_STATISTICS_LEVELS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double time_s;     /* positive; or NaN, and the point is ignored */
    double rounding_s; /* its rounding error, which is the least noise that it can have */
    double noise_s;    /* expected from sampling or repeats; matters only in a short series */
    double fastest_s;  /* the fastest of two or more repeats, or NaN; not used for the levels */

    /* The results. A level is flat, or slopes where the series drifts. */
    double level_s;     /* NaN if the point is ignored */
    double level_error; /* the standard error of the level, as a share of it */
    bool starts_level;  /* never the first point, nor an outlier */
    bool is_outlier;    /* far from its level, and by more than the least change */
} lf_leveled;

/* `least_change` is the share of a time, such as 0.05, below which a change is of no interest.
 * Levels may still be closer than that. */
void lf_find_levels(lf_leveled *points, size_t count, double least_change);

#endif
