/* The detail of a loop or a function, as texts for cells. Each is "" if there is none. */
#ifndef LF_QUERY_ANSWER_DETAIL_H
#define LF_QUERY_ANSWER_DETAIL_H

#include "query/answer/answer.h"
#include "query/fetch/part_detail.h"

/* `part` is a loop or a function, as `of` says, whatever the parts of the answer are. */
lf_part_detail lf_detail_in(const lf_answer *answer, int32_t config, lf_of of, int32_t part);

/* A paragraph for each item: its title and finding, and then its workaround. */
const char *lf_advice_text(const lf_answer *answer, lf_detail_rows advice);
/* "solve (99.5%) at a.c:10, 14; init (0.4%) at b.c:3 through MPI_Bcast", for the `most` largest. */
const char *lf_callers_text(const lf_answer *answer, lf_callers callers, size_t most);
/* For a function of a library or a runtime: the program's own lines that lead to it, as
 * lf_callers_text words them. `category` is the function's. */
const char *lf_called_from(const lf_answer *answer, int32_t config, int32_t function,
                           const char *category);
/* CQA's workaround for a lever, on the hottest loop of a part of the answer that has one. */
const char *lf_workaround_for(const lf_answer *answer, int32_t config, int32_t part,
                              lf_lever lever);

#endif
