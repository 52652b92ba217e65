/* The words that people put in the names of experiments. Letter case is ignored. */
#ifndef LF_ANALYZE_NAMING_VOCABULARY_H
#define LF_ANALYZE_NAMING_VOCABULARY_H

#include "analyze/naming/tokens.h"

/* The length of the longest word of a telling kind that starts `text`, or 0. */
size_t lf_known_word(lf_span text, lf_token_kind *kind);
/* Whether a token could be -O3 or the like, typed with a zero. */
bool lf_may_be_level(lf_span text);
/* The label for tokens of a telling kind. */
const char *lf_key_of_kind(lf_token_kind kind);
/* The label that a word announces, as `np` does in np4; or NULL. */
const char *lf_key_announced_by(lf_span word);

/* One spelling for gcc and GCC, and for O3, o3 and 03. */
const char *lf_usual_spelling(lf_span text, lf_token_kind kind, lf_arena *arena);

bool lf_says_serial(lf_span text);
/* Whether it says no more than how runs were scaled, as weak_scaling does. */
bool lf_names_a_study(lf_span text);
/* The same, or it is a word such as `hybrid`, which only beside those is no variant. */
bool lf_may_name_a_study(lf_span text);
bool lf_says_weak(const char *path);
/* Whether runs that differ in this label did different work. */
bool lf_sets_the_work(const char *key);

typedef enum { LF_NO_BASELINE, LF_USUAL_CHOICE, LF_NAMED_BASELINE } lf_baseline_claim;

/* How strongly a label's value says that it is what the others are measured against. */
lf_baseline_claim lf_claim_of(const char *value);

/* Whether an executable's name says nothing about the program, as a.out does. */
bool lf_is_generic_executable(const char *name);
/* Whether a word of a path is none of those that any study may have, such as `report`. */
bool lf_may_name_a_program(const char *word);
bool lf_is_interpreter(const char *executable);
/* Whether a module is one of those that any program may spend time in. */
bool lf_is_runtime(const char *module);

#endif
