/* The ledger of a config, a pair or a point: by function where both sides have ONE View's table of
 * them, else by loop. */
#ifndef LF_QUERY_FETCH_LEDGERS_H
#define LF_QUERY_FETCH_LEDGERS_H

#include "analyze/findings/ledger.h"
#include "query/fetch/profiles.h"

/* Overwrites `ledger` with that of the subject. Its texts last as long as the contents. */
bool lf_fetch_ledger(const lf_query *query, const lf_ledger_subject *subject, lf_ledger *ledger,
                     lf_error *error);

/* Wraps lf_fetch_ledger as a callback, for code that does not know of queries. */
lf_ledger_source lf_ledgers_of(const lf_query *query, lf_error *error);

/* As lf_fetch_ledger, by category. */
bool lf_fetch_category_ledger(const lf_query *query, const lf_ledger_subject *subject,
                              lf_ledger *ledger, lf_error *error);

/* The loops of each function. Initialise with {0}. */
typedef struct {
    lf_parts parts; /* a view of lf_contents.nesting */
    const int32_t *function_of, *loop_of;
    lf_terms terms; /* of the latest ledger, by function */
    /* A function's time is a mean over all the repeats. If only some repeats list loops, the loops'
     * means could exceed it, so there are then no terms. */
    bool only_some_repeats_list;
} lf_inner_loops;

/* Replaces `inner->terms` with the terms of the loops in a ledger's functions. There are none
 * unless the ledger is by function. */
bool lf_fetch_inner_loops(const lf_query *query, const lf_ledger *ledger, lf_inner_loops *inner,
                          lf_error *error);
/* The terms of one function's loops, sorted as the ledger's are. They point into `inner`. */
lf_terms lf_loops_of_function(const lf_inner_loops *inner, const lf_ledger *ledger,
                              const lf_term *function);
void lf_inner_loops_free(lf_inner_loops *inner);

#endif
