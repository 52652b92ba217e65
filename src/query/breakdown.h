/* The functions, modules, categories or files of a store, numbered as its loops are. */
#ifndef LF_QUERY_BREAKDOWN_H
#define LF_QUERY_BREAKDOWN_H

#include "query/contents.h"

/* Sums of loops leave <outside loops> over, which comes after <rest>. */
enum { LF_OUTSIDE_AFTER_APPLICATION = LF_REST_AFTER_APPLICATION + 1 };

/* Not for loops. NULL after a failure; else it lasts as long as the contents. */
const lf_query_breakdown *lf_read_breakdown(lf_contents *contents, lf_of of, lf_error *error);

#endif
