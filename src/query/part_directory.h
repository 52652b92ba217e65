/* The listed parts of a breakdown, by their names. A part may bear another build's spelling of its
 * name, so functions are found by the rules of match/functions.h. */
#ifndef LF_QUERY_PART_DIRECTORY_H
#define LF_QUERY_PART_DIRECTORY_H

#include "model/place.h"

typedef struct lf_part_directory lf_part_directory;

/* The parts must outlive it. Those that are sums of loops are left out. */
lf_part_directory *lf_part_directory_create(const lf_parts *parts, const bool *is_from_loops,
                                            lf_of of);
/* Accepts NULL. */
void lf_part_directory_destroy(lf_part_directory *listed);

/* These return a part, or -1. A function is sought by the symbol, module, file and lines of
 * `place`. */
int32_t lf_part_named(lf_part_directory *listed, const char *app, const char *name);
int32_t lf_find_listed_function(lf_part_directory *listed, const char *app, const lf_place *place);
int32_t lf_find_listed_module(lf_part_directory *listed, const char *app, const char *module);

#endif
