/* The steady levels of a series of times, told from the noise that the series itself shows. */
#ifndef LF_ANALYZE_STATISTICS_LEVELS_H
#define LF_ANALYZE_STATISTICS_LEVELS_H

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    double time_s;     /* positive; or NaN, and the point takes no part */
    double rounding_s; /* the least noise that it can have */
    double noise_s;    /* what sampling and its repeats suggest; counts only in a short series */
    double fastest_s;  /* of two repeats or more, or NaN; the levels do not use it */

    /* The results. A level is flat, or slopes where the series drifts. */
    double level_s;     /* NaN if the time is */
    double level_error; /* the standard error of the level, as a share of it */
    bool starts_level;  /* never the first point, nor an outlier */
    bool is_outlier;    /* far from its level, and by more than the least change */
} lf_leveled;

/* `least_change` is the share of a time, such as 0.05, below which a change is of no interest.
 * Levels may still be closer than that. */
void lf_find_levels(lf_leveled *points, size_t count, double least_change);

#endif
