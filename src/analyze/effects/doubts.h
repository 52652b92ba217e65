/* What makes a sweep's effects doubtful, and which runs would help: odd cells, odd repeats, and
 * cells that are missing. Each list lasts as long as `arena`. */
#ifndef LF_ANALYZE_EFFECTS_DOUBTS_H
#define LF_ANALYZE_EFFECTS_DOUBTS_H

#include "analyze/effects/effects.h"

/* A cell or a run that is far from what the others suggest. */
typedef struct {
    int32_t number;
    double factor; /* its time over the expected one */
} lf_oddity;

typedef struct {
    lf_oddity *items; /* the oddest first */
    size_t count;
} lf_oddities;

/* The cells that lie over three times from the usual ratio, in the median of three pairs or more.
 */
lf_oddities lf_find_odd_cells(const lf_effects *effects, lf_arena *arena);

/* The runs that are further from the other repeats of their cell than the sweep's noise explains.
 */
lf_oddities lf_find_odd_repeats(const lf_catalog *catalog, const lf_sweep *sweep, lf_clock clock,
                                lf_arena *arena);

/* A host or a day that has more of the slow repeats than chance would give it. */
typedef struct {
    lf_span value; /* empty if there is none */
    size_t slow, runs;
    double factor; /* the geometric mean of its slow repeats */
} lf_gathering;

/* `column` is by run. Only the first `length` bytes of a value count, so that a date gives a day.
 */
lf_gathering lf_find_gathering(const lf_catalog *catalog, const lf_sweep *sweep,
                               const lf_oddities *repeats, const char *const *column,
                               size_t length);

/* A cell that was not run: like `cell`, but for one level. */
typedef struct {
    int32_t cell;
    const lf_sweep_factor *factor;
    int32_t level;
    double worth;
} lf_missing_cell;

/* Finds the missing cells that would give the most pairs to the levels that have fewest. Returns
 * how many it has put in `cells`, the most useful first. */
size_t lf_find_missing_cells(const lf_sweep *sweep, const lf_effects *effects,
                             lf_missing_cell *cells, size_t most);

#endif
