/* `history --metric`: a column of /metrics along each track. */
#ifndef LF_QUERY_QUESTIONS_METRIC_HISTORY_H
#define LF_QUERY_QUESTIONS_METRIC_HISTORY_H

#include "query/answer/answer.h"

/* `column` holds each run's value of the tracks' key. */
bool lf_follow_metric(lf_answer *answer, const char *metric, const lf_groups *tracks,
                      const char *const *column);

#endif
