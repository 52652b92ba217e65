/* Root's tables of the exports, runs and configs, made from the entries of all ranks. */
#ifndef LF_AGGREGATE_LISTING_H
#define LF_AGGREGATE_LISTING_H

#include "aggregate/entries.h"
#include "model/catalog.h"

typedef struct {
    lf_catalog catalog; /* without loops, and without the ranges of samples and statistics */
    lf_categories categories, modules; /* they have the same columns */
    LF_VECTOR(int32_t) rows;           /* by run read, on any rank: its row in /runs, or -1 */
    size_t origins[LF_ORIGINS], rejected, duplicates;
    lf_buffer entries; /* which the texts point into */
} lf_listing;

/* Takes over `entries`, and prints the rejections. */
lf_listing *lf_listing_create(lf_buffer entries, bool is_update);
/* Accepts NULL. */
void lf_listing_destroy(lf_listing *listing);

#endif
