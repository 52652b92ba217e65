/* Picks the rows of the digests of one breakdown, as the tables stream past. */
#ifndef LF_RENDER_DIGESTS_H
#define LF_RENDER_DIGESTS_H

#include "model/digests.h"
#include "study/groups.h"

typedef struct lf_digester lf_digester;

lf_digester *lf_digester_create(const lf_catalog *catalog);
/* Each of these offers rows to the digests: all of a profile's, or those from `first` on. */
void lf_digest_stats(lf_digester *digester, const lf_profile *profile);
void lf_digest_series(lf_digester *digester, const lf_group *series, const lf_scaling *rows,
                      size_t first);
void lf_digest_pair(lf_digester *digester, int32_t base_config, const lf_compare *rows,
                    size_t first);
/* Hands each digest to `take`, and destroys the digester. */
void lf_digester_finish(lf_digester *digester, void (*take)(void *context, const lf_table *digest),
                        void *context);

#endif
