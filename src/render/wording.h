/* Pieces of messages and notes. */
#ifndef LF_RENDER_WORDING_H
#define LF_RENDER_WORDING_H

#include "base/arena.h"

typedef LF_VECTOR(const char *) lf_texts;

/* "a, b, c", or "a, b, ... z (26 in all)" if there are more than `most`. */
const char *lf_list(lf_arena *arena, const char *const *items, size_t count, size_t most);

/* "1 run", "4,800 runs". `noun` takes an s, unless it ends in one. */
const char *lf_counted(lf_arena *arena, size_t count, const char *noun);

/* A verdict as tables and notes give it: "gone" for "only_base". Other texts stay as they are. */
const char *lf_verdict_in_words(const char *verdict);

/* Sorts, and drops repeated and empty texts. */
void lf_keep_distinct(lf_texts *lines);

/* A usage error for a word that is none of the choices: names the nearest, and lists them. */
void lf_unknown(lf_error *error, const char *what, const char *word, const char *const *choices,
                size_t count);

/* The word's index among the choices; or -1, after lf_unknown. */
int lf_choice(lf_error *error, const char *what, const char *word, const char *const *choices,
              size_t count);

/* The parts of `text` between commas. */
lf_texts lf_split_commas(lf_arena *arena, const char *text);

#endif
