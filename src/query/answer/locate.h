/* Finding loops from what a person types. */
#ifndef LF_QUERY_ANSWER_LOCATE_H
#define LF_QUERY_ANSWER_LOCATE_H

#include "query/answer/answer.h"

typedef LF_VECTOR(int32_t) lf_part_list;

typedef struct {
    const char *file;
    int32_t line; /* -1 for any */
} lf_sought_line;

lf_sought_line lf_parse_sought_line(lf_arena *arena, const char *where);

/* The loops of the chosen apps that `where` names, in order: FILE:LINE, a loop's name, a file or a
 * function. Fails, with what there is nearby, if there are none. */
bool lf_locate(lf_answer *answer, const char *where, lf_part_list *found);

#endif
