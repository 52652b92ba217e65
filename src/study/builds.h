/* How a config was built, as its reports state it. */
#ifndef LF_STUDY_BUILDS_H
#define LF_STUDY_BUILDS_H

#include "model/catalog.h"

/* Each is "" where it is unstated. */
typedef struct {
    const char *executable, *compiler, *flags;
} lf_build;

/* Makes a build from the facts `executable`, `command`, `compiler` and `compiler_flags`. The
 * compiler loses its dates and paths, and the flags go through lf_reduce_flags. */
lf_build lf_build_of(lf_pairs facts, lf_arena *arena);
/* The build of the config's first run that states a compiler, or else of its first run. */
lf_build lf_build_of_config(const lf_catalog *catalog, int32_t config, lf_arena *arena);

/* Keeps only the options that can change the code, each once. The last -O is put first. */
const char *lf_reduce_flags(const char *flags, lf_arena *arena);

/* Removes from each text the words that all the texts have. A text with no word left becomes
 * `rest`. Empty texts are ignored. */
void lf_drop_shared_words(const char **texts, size_t count, const char *rest, lf_arena *arena);
/* Leaves out the reduced flags, other than the level, that one compiler always has and no other
 * ever has. They are part of choosing that compiler, and would keep its builds from being paired.
 */
void lf_drop_flags_of_compilers(const char **flags, const char *const *compilers, size_t count,
                                lf_arena *arena);

/* "gcc", "intel" and so on for a compiler as a report states it; or "". */
const char *lf_usual_compiler_name(const char *stated);
/* False only if the word names a compiler, and the report states another maker's. */
bool lf_compiler_agrees(lf_span word, const char *stated);

/* Checks the compiler, optimisation level and counts in a config's labels and names against its
 * report. Returns a clause such as "is called icx, but its report states GNU 13.3", or NULL if
 * nothing is contradicted. */
const char *lf_find_misnomer(const lf_catalog *catalog, int32_t config, lf_arena *arena);

#endif
