/* What the names of a function, or of a library, have in common from one build to the next. */
#ifndef LF_MATCH_SYMBOLS_H
#define LF_MATCH_SYMBOLS_H

#include "base/arena.h"

typedef struct {
    /* The name as it was printed, less the marks of a clone such as ".isra.0". */
    const char *plain;
    /* The source function, spelled alike for all compilers. For an OpenMP region it is the function
     * that contains it, or "" if the name does not say. */
    const char *function;
    /* "" unless it is an OpenMP region. The first letter stands for the compiler that named it, and
     * the rest tells the regions of one function apart. Compilers number them differently. */
    const char *region;
} lf_symbol;

lf_symbol lf_parse_symbol(lf_arena *arena, const char *printed);
/* A text that is equal for two symbols if their function and their region are. */
const char *lf_symbol_key(lf_arena *arena, lf_symbol symbol);
/* A quick test, which is true of every region and of few other names. */
bool lf_may_be_region(const char *printed);

/* "libc.so" for libc.so.6 and libc-2.31.so. A name that is no library's is returned as it is. */
const char *lf_without_version(lf_arena *arena, const char *module);

#endif
