/* The detail on its way to the store: each rank spools it with numbers of its own for the texts,
 * and the ranks then agree on the rows of /shared_texts. */
#ifndef LF_AGGREGATE_DETAIL_H
#define LF_AGGREGATE_DETAIL_H

#include "aggregate/catalog.h"
#include "parallel/team.h"

/* Initialise with {0}. */
typedef struct {
    int32_t *own_texts;               /* by text of this rank: its row in /shared_texts */
    lf_share shares[LF_DETAIL_KINDS]; /* of the rows of each table */
    lf_shared_texts texts;            /* only root has rows */
    lf_buffer packed;                 /* owns them */
} lf_numbered_detail;

/* Collective. Only the texts of the runs that are kept get a row. */
void lf_number_detail(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                      lf_numbered_detail *detail);
void lf_numbered_detail_free(lf_numbered_detail *detail);

#endif
