/* The digests about whole runs: which config is the fastest, and why times differ. */
#ifndef LF_RENDER_RUN_DIGESTS_H
#define LF_RENDER_RUN_DIGESTS_H

#include "analyze/findings/ledger.h"
#include "model/digests.h"
#include "study/groups.h"

/* Picks, for each app, the ledgers that are worth a digest. */
typedef struct lf_run_digester lf_run_digester;

lf_run_digester *lf_run_digester_create(const lf_catalog *catalog);
/* Each offers a series or a pair as a candidate, given its rows for the loops from `first` on. */
void lf_offer_series(lf_run_digester *digester, const lf_group *series, const lf_scaling *rows,
                     size_t first);
void lf_offer_pair(lf_run_digester *digester, const lf_group *comparison, const lf_compare *rows,
                   size_t first);

/* Fills /digest/effects, whose texts are in `arena`. */
void lf_digest_the_effects(const lf_run_digester *digester, const lf_comparison_request *request,
                           double threshold_pct, lf_digest_effects *out, lf_arena *arena);
/* Fills two empty tables, and destroys the digester. The offered comparisons must still exist. */
void lf_run_digester_finish(lf_run_digester *digester, bool is_baseline_named, double threshold_pct,
                            lf_ledger_source source, lf_digest_configs *configs,
                            lf_digest_explain *explain);

#endif
