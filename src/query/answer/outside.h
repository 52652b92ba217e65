/* Telling where the time outside the loops goes. */
#ifndef LF_QUERY_ANSWER_OUTSIDE_H
#define LF_QUERY_ANSWER_OUTSIDE_H

#include "query/answer/answer.h"

/* Says under the latest section where a config's time outside the loops goes. */
bool lf_note_outside(const lf_answer *answer, int32_t config);

#endif
