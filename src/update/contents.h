/* Which of two exports of one execution holds more. Pruning takes away files, and with them runs,
 * columns and facts. */
#ifndef LF_UPDATE_CONTENTS_H
#define LF_UPDATE_CONTENTS_H

#include "model/export.h"
#include "model/place.h"

/* How many values each export has beyond the other's. Each kind of value is counted apart, and the
 * excesses are summed. */
typedef struct {
    size_t only_first, only_second;
} lf_surplus;

/* Compares how many values two exports hold. The sites of both index `places`. */
lf_surplus lf_weigh_contents(const lf_export *first, const lf_export *second,
                             const lf_places *places);

/* Whether two runs give different figures for one function or thread. */
bool lf_profiles_disagree(const lf_run *a, const lf_run *b);

#endif
