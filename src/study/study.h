/* What may be set against what. `aggregate`, `init`, the questions and the page all ask this
 * directory. Start here; docs/cohorts.md tells users the same.
 *
 * Terms
 *   condition   The command, dataset, size, workload, CPU or workers of a run (conditions.h).
 *   config      Runs that are repeats: they have equal labels and machine, and a `repeat` label or
 *               one stability report joins them (configs.h). Other work among them is a caveat.
 *   cohort      The configs of one app with equal work and machine (cohorts.h).
 *   group       Some configs in order (groups.h): a series over workers, a comparison against a
 *               baseline, or a track along a key such as `night` (tracks.h).
 *   lineage     The tracks of one benchmark through time (lineages.h).
 *   copy        Here: a config whose runs are all copies of those of one other (copies.h).
 *
 * Invariants
 *   1. A group stays within a cohort, unless the question varies a condition on purpose or the
 *      group is the runs of one export. Other pairs across cohorts are made only on request, and
 *      are `unlike` (caveats.h).
 *   2. One execution is in a group once.
 *   3. --where never changes a cohort, or the order of values.
 *
 * Order of decisions
 *   1. Runs are pooled into configs, when the store is written.
 *   2. Configs are divided into cohorts, when a catalog is first asked about them.
 *   3. The configs of an app that agree in all labels but those asked about are a candidate for a
 *      series or comparison (candidates.h). Tracks are found separately (tracks.h).
 *   4. A candidate is split by cohort, put in order (order.h), gets its baselines (baselines.h,
 *      pairing.h) and keeps one copy of each execution.
 *   5. Configs get the short names that tell them apart (names.h). */
#ifndef LF_STUDY_STUDY_H
#define LF_STUDY_STUDY_H

#include "study/conditions.h"

/* Prepares an indexed catalog for the functions of this directory. `across` is the conditions that
 * every question about it may vary. Results are cached in `arena`, which must outlive the catalog's
 * use and not move. */
void lf_start_study(lf_catalog *catalog, lf_conditions across, lf_arena *arena);
/* The `across` that lf_start_study was given. */
lf_conditions lf_study_across(const lf_catalog *catalog);

#endif
