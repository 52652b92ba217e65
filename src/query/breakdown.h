/* The functions, modules, categories or files of a store, numbered as its loops are. */
#ifndef LF_QUERY_BREAKDOWN_H
#define LF_QUERY_BREAKDOWN_H

#include "query/contents.h"

/* Where parts are sums of loops, the time left over is <outside loops>. It follows <rest> in an
 * app's parts. */
enum { LF_OUTSIDE_AFTER_APPLICATION = LF_REST_AFTER_APPLICATION + 1 };

/* Reads the parts of a breakdown other than loops. NULL after a failure; else the result lasts as
 * long as the contents. */
const lf_query_breakdown *lf_read_breakdown(lf_contents *contents, lf_of of, lf_error *error);

#endif
