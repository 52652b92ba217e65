/* Telling of runs that are not alike: the column `differs`, its notes, and --require-same. */
#ifndef LF_QUERY_ANSWER_CAVEATS_H
#define LF_QUERY_ANSWER_CAVEATS_H

#include "query/answer/answer.h"
#include "study/caveats.h"

/* Adds `differs`, as answer->differs_field, to a result that has no rows yet. */
void lf_answer_add_differs(lf_answer *answer);
void lf_put_caveat(const lf_answer *answer, lf_cell *row, const lf_caveat *caveat);
/* "cpu: A -> B; workers: 8 -> 16", or "". */
const char *lf_caveat_text(const lf_answer *answer, const lf_caveat *caveat);
/* What a line of a gate ends with: " (not like for like: ...)", or "". */
const char *lf_caveat_aside(const lf_answer *answer, const lf_caveat *caveat);

/* Notes under the latest section how each of its rows differs, with the values. Call it after the
 * section has ended, so that rows that were cut get no note. `against` is such as "the
 * baseline". */
void lf_note_caveats(const lf_answer *answer, const char *against);
/* These add a note under the whole answer: which conditions could not be checked, and how to have
 * unlike pairs judged. Each takes the union of the conditions over all pairs. */
void lf_note_unchecked(const lf_answer *answer, lf_conditions unchecked);
void lf_note_unlike(const lf_answer *answer, lf_conditions differs);
/* A report may not say that its problem grew with the workers, and the times then look like those
 * of a program that does not scale. So if a strong series gains next to nothing from many more
 * workers, this suggests --weak under the latest section. It reads every point of the series, so do
 * not call it once for each point. */
void lf_note_if_maybe_weak(const lf_answer *answer, const lf_group *series);
/* Warns if a config's repeats are not alike, or its name contradicts its report. */
void lf_warn_about_config(const lf_answer *answer, int32_t config);

/* As lf_parse_keys, for --require-same, whose list may be NULL. If no run records `command`,
 * `dataset` or `cpu`, naming it gives a warning and not an error. */
bool lf_parse_required(const lf_answer *answer, const char *list, lf_keys *keys);
/* Applies --require-same to a pair. Fails, with no answer, if the configs differ in one of the keys
 * or only one of them has it. */
bool lf_require_same(lf_answer *answer, const lf_keys *keys, int32_t base_config, int32_t config);

#endif
