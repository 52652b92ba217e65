/* Saying so when the times of functions or modules are not ONE View's own. */
#ifndef LF_QUERY_ANSWER_SOURCES_H
#define LF_QUERY_ANSWER_SOURCES_H

#include "query/answer/answer.h"
#include "query/fetch/profiles.h"

/* Warns, once for each kind of source. */
void lf_tell_source(const lf_answer *answer, lf_source source);
/* The same for configs that are set side by side, of which some may lack that source. */
void lf_tell_sources(const lf_answer *answer, lf_source source, const int32_t *configs,
                     size_t count);

#endif
