/* Saying so when the times of functions or modules are not ONE View's own. */
#ifndef LF_QUERY_ANSWER_SOURCES_H
#define LF_QUERY_ANSWER_SOURCES_H

#include "query/answer/answer.h"
#include "query/fetch/profiles.h"

/* Warns if the parts' times come from another source than ONE View's table, once for each
 * source. */
void lf_tell_source(const lf_answer *answer, lf_source source);
/* As lf_tell_source, for configs that are set side by side. Also warns if only some have the
 * table. */
void lf_tell_sources(const lf_answer *answer, lf_source source, const int32_t *configs,
                     size_t count);

/* Notes under the latest section that a config's parts come from only some of its repeats. */
void lf_note_unlisted_repeats(const lf_answer *answer, const lf_profile *profile);

#endif
