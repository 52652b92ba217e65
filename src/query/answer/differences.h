/* The labels and facts in which a point of a history differs from the one before. */
#ifndef LF_QUERY_ANSWER_DIFFERENCES_H
#define LF_QUERY_ANSWER_DIFFERENCES_H

#include "query/answer/answer.h"

/* Each as "key: before -> after". The caller frees the vector. */
lf_lines lf_changes_at(const lf_answer *answer, const lf_group *track, size_t at);
/* All in one text. */
const char *lf_changes_cell(const lf_answer *answer, const lf_group *track, size_t at);

#endif
