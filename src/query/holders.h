/* Which of the listed functions or modules holds each site. */
#ifndef LF_QUERY_HOLDERS_H
#define LF_QUERY_HOLDERS_H

#include "query/contents.h"

/* The columns of /sites that are needed for functions. Modules need only `module`. */
#define LF_HOLDER_NEEDS                                                                            \
    (LF_BIT(sites, module) | LF_BIT(sites, function) | LF_BIT(sites, file) |                       \
     LF_BIT(sites, first_line) | LF_BIT(sites, last_line))

/* The site's own function, or else that of its loop. */
const char *lf_function_of_site(const lf_contents *contents, size_t site);
/* The `holder_of_site` of a breakdown that has its parts and its sums. Also sets its
 * `directory`. */
const int32_t *lf_find_holders(lf_contents *contents, lf_of of);

#endif
