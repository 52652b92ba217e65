/* Puts runs in the order of a label or fact. Values with no order of their own go by the runs'
 * dates. */
#ifndef LF_STUDY_ORDER_H
#define LF_STUDY_ORDER_H

#include "base/order.h"
#include "model/catalog.h"

typedef struct {
    const char *key;
    const char *const *column;
    lf_ordering ordering;
    bool is_by_date;    /* values go by their earliest runs, and the undated come last */
    const char **texts; /* by run, for lf_value_order; "" where the key is unset */
} lf_run_order;

/* Orders the runs by a key. Hashes go by date, and so do words if the question is `about_time`. All
 * runs count, chosen or not, so that --where never changes the order. */
lf_run_order lf_order_runs(const lf_catalog *catalog, const char *key, const char *const *column,
                           bool about_time, lf_arena *arena);
/* Returns the text by which a value that the user gave sorts among `texts`. Returns NULL if the
 * order is by date and no run has the value. */
const char *lf_order_text(const lf_catalog *catalog, const lf_run_order *order, const char *value,
                          lf_arena *arena);
/* Whether the values tell their order themselves, as numbers, dates and versions do. */
static inline bool lf_has_own_order(const lf_run_order *order)
{
    return order->ordering.reading < LF_AS_WORDS &&
           order->ordering.rival == order->ordering.reading;
}
/* Whether a key's name suggests that it rises with time, as `night` and `build` do. */
bool lf_counts_time(const char *key);

/* The positions of an order are the distinct values of these configs, numbered from 0. Returns each
 * config's position; or -1 if it is not among them, or has no value. */
int32_t *lf_number_positions(const lf_catalog *catalog, const lf_run_order *order,
                             const int32_t *configs, size_t count, lf_arena *arena);

/* Says why the order of these sorted configs is only a guess, or returns NULL. */
const char *lf_why_order_is_a_guess(const lf_catalog *catalog, const lf_run_order *order,
                                    const int32_t *configs, size_t count, lf_arena *arena);
/* Like lf_why_order_is_a_guess, but also says if the configs were run in another order, which may
 * well be on purpose. */
const char *lf_order_caveat(const lf_catalog *catalog, const lf_run_order *order,
                            const int32_t *configs, size_t count, lf_arena *arena);

/* Returns all runs in the order in which to show them. That is the natural order of their paths,
 * corrected where a label in the path, such as a date, sorts in another way. */
const int32_t *lf_list_runs(const lf_catalog *catalog, lf_arena *arena);

#endif
