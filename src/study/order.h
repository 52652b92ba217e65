/* The runs in the order of a label or fact, which may take their dates to tell. */
#ifndef LF_STUDY_ORDER_H
#define LF_STUDY_ORDER_H

#include "base/order.h"
#include "model/catalog.h"

typedef struct {
    const char *key;
    const char *const *column;
    lf_ordering ordering;
    bool is_by_date;    /* each value stands where its earliest run does, or last */
    const char **texts; /* by run, for lf_value_order; "" where the key is unset */
} lf_run_order;

/* Hashes go by date, and so do words if the question is `about_time`. All runs count, chosen or
 * not, so that a condition never changes the order. */
lf_run_order lf_order_runs(const lf_catalog *catalog, const char *key, const char *const *column,
                           bool about_time, lf_arena *arena);
/* The same text for a value that users give; NULL if it has no place. */
const char *lf_order_text(const lf_catalog *catalog, const lf_run_order *order, const char *value,
                          lf_arena *arena);
/* Whether the values tell their order themselves, as numbers, dates and versions do. */
static inline bool lf_has_own_order(const lf_run_order *order)
{
    return order->ordering.reading < LF_AS_WORDS &&
           order->ordering.rival == order->ordering.reading;
}
/* Whether a key is called as those are that rise with time, such as `night` and `build`. */
bool lf_counts_time(const char *key);

/* The positions of an order are the distinct values of these configs, numbered from 0. Returns each
 * config's position; or -1 if it is not among them, or has no value. */
int32_t *lf_number_positions(const lf_catalog *catalog, const lf_run_order *order,
                             const int32_t *configs, size_t count, lf_arena *arena);

/* Why the order of these configs, which are in it, is only a guess; or NULL. */
const char *lf_why_order_is_a_guess(const lf_catalog *catalog, const lf_run_order *order,
                                    const int32_t *configs, size_t count, lf_arena *arena);
/* The same; or else that they were run in another order, which may well be meant. */
const char *lf_order_caveat(const lf_catalog *catalog, const lf_run_order *order,
                            const int32_t *configs, size_t count, lf_arena *arena);

/* All runs, in the order of a listing. Runs are stored in the natural order of their paths, which
 * this mends where a label in the path has another. */
const int32_t *lf_list_runs(const lf_catalog *catalog, lf_arena *arena);

#endif
