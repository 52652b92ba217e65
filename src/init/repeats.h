/* Exports that have equal labels in one cohort are repeats of each other, whatever their kinds of
 * report; or else they get a label that tells them apart. */
#ifndef LF_INIT_REPEATS_H
#define LF_INIT_REPEATS_H

#include "init/labels.h"

/* Decides which exports are repeats. May add the labels `date`, `job`, `export`, `repeat`,
 * `processes` and `threads`. */
void lf_settle_repeats(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena);

/* Whether the runs of one export differ in something that only their names say. */
bool lf_needs_names_of_runs(const lf_surveyed *export);

#endif
