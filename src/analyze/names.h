/* Function names as compilers and ONE View print them. */
#ifndef LF_ANALYZE_NAMES_H
#define LF_ANALYZE_NAMES_H

#include "base/arena.h"

/* A C++ symbol in source form; any other is returned as it is. */
const char *lf_demangle(lf_arena *arena, const char *symbol);

/* What a demangled name has in common across compilers and instantiations: no return type,
 * template arguments, parameters or clone suffix. "" if the name does not tell. */
const char *lf_function_family(lf_arena *arena, const char *function);

/* Whether a name is a path of regions such as main/solve, for where its run is not known. A symbol
 * has a slash only in an operator or within brackets. */
bool lf_looks_like_path(const char *function);

#endif
