/* Maps the numbers that a rank used in its spools to the rows that all ranks have agreed on. */
#ifndef LF_AGGREGATE_RENUMBERING_H
#define LF_AGGREGATE_RENUMBERING_H

#include "base/memory.h"

/* If an edit of the source put one loop on the lines of another, /sites has a row for each. An
 * exception says that a run means the row `actual` where others mean `usual`. */
typedef struct {
    int32_t usual, actual;
} lf_exception;

typedef struct {
    size_t first, count;
} lf_exceptions;

typedef struct {
    int32_t *usual;        /* by spooled number */
    lf_exceptions *of_run; /* by run of this rank, each sorted; NULL if there are none */
    LF_VECTOR(lf_exception) exceptions;
} lf_renumbering;

void lf_renumber_run(const lf_renumbering *renumbering, size_t run, const int32_t *spooled,
                     size_t count, int32_t *rows);
void lf_renumbering_free(lf_renumbering *renumbering);

#endif
