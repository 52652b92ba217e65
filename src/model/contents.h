/* Which of two exports of one execution holds more: pruning takes away files, and with them
 * columns, facts and runs. */
#ifndef LF_MODEL_CONTENTS_H
#define LF_MODEL_CONTENTS_H

#include "model/export.h"
#include "model/place.h"

/* The values that each has more of than the other, counted kind by kind. */
typedef struct {
    size_t only_first, only_second;
} lf_surplus;

/* The sites of both are numbers of `places`. */
lf_surplus lf_weigh_contents(const lf_export *first, const lf_export *second,
                             const lf_places *places);

#endif
