/* The scaling of a series: as stored, or computed afresh. */
#ifndef LF_QUERY_FETCH_CURVES_H
#define LF_QUERY_FETCH_CURVES_H

#include "analyze/findings/losses.h"
#include "query/fetch/profiles.h"
#include "query/selection.h"

/* One series, with every row of its points. Initialise with {0}. */
typedef struct {
    const lf_group *series;
    lf_scaling rows;
    lf_points points;
    lf_fits fits;
    const char *fit_along;
    lf_source source;
} lf_curves;

/* Replaces `curves` with those of a selected series. */
bool lf_fetch_curves(const lf_selection *selection, size_t index, lf_curves *curves,
                     lf_error *error);
void lf_curves_free(lf_curves *curves);

#endif
