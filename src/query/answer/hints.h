/* What to suggest, so that the next question is narrower or has an answer. */
#ifndef LF_QUERY_ANSWER_HINTS_H
#define LF_QUERY_ANSWER_HINTS_H

#include "query/answer/answer.h"

/* The text, quoted for a shell if it needs to be. */
const char *lf_shell_word(lf_arena *arena, const char *text);
/* Conditions, quoted for a shell, that choose this config: "--where threads=8". With a key, they
 * choose all the configs along it. */
const char *lf_where_hint(const lf_answer *answer, int32_t config, const char *along);
/* One condition that leaves out these configs, such as "--where 'app!=old'", but none of those
 * marked in `kept`, which is by config. NULL if there is no such condition. */
const char *lf_hint_to_leave_out(const lf_answer *answer, const int32_t *configs, size_t count,
                                 const bool *kept);
/* The labels whose values differ within a chosen app, as a list; "" if there are none. */
const char *lf_varying_labels(const lf_answer *answer);

#endif
