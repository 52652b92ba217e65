/* The conditions of a run: the work that it was given, its machine and its workers. A change of
 * time says something about the code only if these stayed the same. */
#ifndef LF_STUDY_CONDITIONS_H
#define LF_STUDY_CONDITIONS_H

#include "model/catalog.h"

/* The first four are the work. All but the last make the cohort. */
typedef enum {
    LF_COMMAND,
    LF_DATASET,
    LF_SIZE,
    LF_WORKLOAD,
    LF_CPU,
    LF_WORKERS,
    LF_CONDITIONS
} lf_condition;
/* A set of conditions, with a bit for each. */
typedef unsigned lf_conditions;

enum { LF_WORK = (1U << LF_CPU) - 1 };

/* For each condition, the label or fact that gives it, such as "command". */
extern const char *const lf_condition_names[LF_CONDITIONS];
/* Lists conditions as the column `differs` does: "command,cpu", or "". */
const char *lf_name_conditions(lf_arena *arena, lf_conditions conditions);

/* The conditions that a question varies on purpose by naming `keys`, a comma-separated list. */
lf_conditions lf_varied_along(const char *keys);
#define LF_ACROSS_CHOICES "cpu, command, dataset, size, workload and workers"
/* Adds to `across` the conditions that the value of --across names. Returns the first word that
 * names no condition, or NULL. */
const char *lf_parse_across(const char *keys, lf_conditions *across, lf_arena *arena);

/* A run's label, else its fact; or "". */
const char *lf_label_or_fact(const lf_catalog *catalog, const char *key, int32_t run);
/* The CPU's name, or else its microarchitecture, or else the cluster that the run states; or "". */
const char *lf_machine_of(const lf_catalog *catalog, int32_t run);
/* A machine's name without marks such as (R), and without its clock rate. */
const char *lf_short_machine(const char *machine, lf_arena *arena);

/* By run: its arguments after "<executable>", or "" if it states no command. A number that only
 * passes on the count of workers, as in `-t 4`, becomes <workers>. */
const char *const *lf_commands_of_runs(const lf_catalog *catalog, lf_arena *arena);

#endif
