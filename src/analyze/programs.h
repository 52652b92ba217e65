/* Whether two configs of one app are really different programs: many binaries are called `exec`. */
#ifndef LF_ANALYZE_PROGRAMS_H
#define LF_ANALYZE_PROGRAMS_H

#include "base/arena.h"
#include "model/schema.h"

/* The family of each loop's function. Set `loops`, and zero the rest, to start; free `of_loop` to
 * end. */
typedef struct {
    const lf_loops *loops;
    int32_t *of_loop; /* NULL until it is needed */
    size_t count;
} lf_families;

/* Whether almost none of the time in `test`'s loops is in functions that `base` has too. */
bool lf_are_different_programs(lf_families *families, const lf_stats *base, const lf_stats *test);

#endif
