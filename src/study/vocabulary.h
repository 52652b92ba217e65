/* The words that people put in the names of experiments. Letter case is ignored. */
#ifndef LF_STUDY_VOCABULARY_H
#define LF_STUDY_VOCABULARY_H

#include "study/tokens.h"

/* Whether a word is in a list that has a space between its words. */
bool lf_is_among(const char *list, lf_span word);
/* Takes the next run of letters, which is empty if there is none. */
lf_span lf_take_letters(lf_span *text);

/* The length of the longest word of a telling kind that starts `text`, or 0. */
size_t lf_known_word(lf_span text, lf_token_kind *kind);
/* Whether a token could be an optimisation level such as O3, typed with a zero for the O. */
bool lf_may_be_level(lf_span text);
/* The label for tokens of a telling kind. */
const char *lf_key_of_kind(lf_token_kind kind);
/* The label that a whole word is a value of, as `omp` is of `model`; or NULL. */
const char *lf_key_of_word(lf_span word);
/* The label that a word announces, as `np` does in np4; or NULL. */
const char *lf_key_announced_by(lf_span word);

/* Returns the usual spelling of a compiler or flag: gcc for GCC, and O3 for o3 or 03. */
const char *lf_usual_spelling(lf_span text, lf_token_kind kind, lf_arena *arena);

bool lf_says_serial(lf_span text);
bool lf_says_weak(const char *path);
/* Whether a word of a path is one that any study may have, such as `report`. */
bool lf_is_filler(lf_span word);
/* Whether a word names a kind of ONE View report, as `s1`, `stability` and `ws` do. */
bool lf_names_a_kind_of_report(lf_span word);
typedef enum { LF_NO_BASELINE, LF_LIKELY_BASELINE, LF_SURE_BASELINE = 3 } lf_claim;
lf_claim lf_claim_of_word(lf_span word);
/* Whether a word, such as `main`, `omp` or `baseline`, says nothing about which program was run. */
bool lf_is_general_word(lf_span word);

/* Whether an executable's name, such as a.out, says nothing about the program. */
bool lf_is_generic_executable(const char *name);
bool lf_is_interpreter(const char *executable);
/* Whether a module is one of those that any program may spend time in. */
bool lf_is_runtime(const char *module);

#endif
