/* Saying how the labels and facts of two configs differ. */
#ifndef LF_QUERY_ANSWER_DIFFERENCES_H
#define LF_QUERY_ANSWER_DIFFERENCES_H

#include "query/answer/answer.h"

/* "key: before -> after". If a value is longer than `whole`, as compiler flags are, shows only the
 * words that differ. */
const char *lf_difference(lf_arena *arena, const char *key, const char *before, const char *after,
                          size_t whole);

/* Says under the latest section how the builds, the settings and the layouts of a pair differ, if
 * they do. */
void lf_note_build_differences(const lf_answer *answer, int32_t base_config, int32_t config);

/* The labels and facts that differ between two points of a track, as lf_difference words them. The
 * track's key, `date` and `repeat` are left out. The caller frees the vector. */
lf_texts lf_changes_between(const lf_answer *answer, const lf_group *track, size_t before,
                            size_t at);
/* The changes since the point before `at`, joined into one text. */
const char *lf_changes_cell(const lf_answer *answer, const lf_group *track, size_t at);

#endif
