/* How a config was built, as its reports state it. */
#ifndef LF_STUDY_BUILDS_H
#define LF_STUDY_BUILDS_H

#include "model/catalog.h"

/* Each is "" where it is unstated. */
typedef struct {
    const char *executable, *compiler, *flags;
} lf_build;

/* From the facts of the same names, and `command`. The compiler loses its dates and paths, and the
 * flags are reduced. */
lf_build lf_build_of(lf_pairs facts, lf_arena *arena);
/* That of the first of its runs that states a compiler, or else of the first. */
lf_build lf_build_of_config(const lf_catalog *catalog, int32_t config, lf_arena *arena);

/* The options that can change the code, each once, with the -O that counts first. */
const char *lf_reduce_flags(const char *flags, lf_arena *arena);

/* Takes the words that all the texts have out of each, and leaves `rest` where none is left. Empty
 * texts take no part. */
void lf_drop_shared_words(const char **texts, size_t count, const char *rest, lf_arena *arena);

/* "gcc", "intel" and so on for a compiler as a report states it; or "". */
const char *lf_usual_compiler_name(const char *stated);
/* False only if the word names a compiler, and the report states another maker's. */
bool lf_compiler_agrees(lf_span word, const char *stated);

/* Where a label or a name of a config gives a compiler, a level of optimisation or a count that its
 * report does not state: a clause such as "is called icx, but its report states GNU 13.3". Else
 * NULL. */
const char *lf_find_misnomer(const lf_catalog *catalog, int32_t config, lf_arena *arena);

#endif
