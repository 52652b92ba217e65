/* What may be set against what. `aggregate`, `init`, the questions and the page all ask this
 * directory. Start here; docs/cohorts.md tells users the same.
 *
 * Terms
 *   condition   The command, dataset, size, workload, CPU or workers of a run (conditions.h).
 *   config      The runs of one app with equal labels and conditions: repeats (configs.h).
 *   cohort      The configs of one app with equal work and machine (cohorts.h).
 *   group       Some configs in order (groups.h): a series over workers, a comparison against a
 *               baseline, or a track along a key such as `night` (tracks.h).
 *   lineage     The tracks of one benchmark through time (lineages.h).
 *   copy        A config whose runs are also stored under other labels (copies.h).
 *
 * Invariants
 *   1. A group stays within a cohort, unless the question varies a condition on purpose. A pair
 * that is asked for across cohorts is `unlike` (caveats.h).
 *   2. One execution is in a group once.
 *   3. --where never changes a cohort, or the order of values.
 *
 * Order of decisions
 *   1. Runs are pooled into configs, when the store is written.
 *   2. Configs are divided into cohorts, when a catalog is first asked about them.
 *   3. The configs of a cohort that agree in all labels but those asked about are a candidate for a
 *      group (candidates.h).
 *   4. A candidate is put in order (order.h), gets its baseline (baselines.h, pairing.h) and loses
 *      its copies.
 *   5. Configs get the short names that tell them apart (names.h). */
#ifndef LF_STUDY_STUDY_H
#define LF_STUDY_STUDY_H

#include "study/conditions.h"

/* Lets the functions of this directory work on an indexed catalog. `across` is what every question
 * about it may vary. What they find is kept in `arena`, which must outlive the catalog's use and
 * not move. */
void lf_start_study(lf_catalog *catalog, lf_conditions across, lf_arena *arena);
/* That `across`. */
lf_conditions lf_study_across(const lf_catalog *catalog);

#endif
