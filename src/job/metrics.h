/* The program's own figures: numbers that a job takes from each run's output by a pattern. */
#ifndef LF_JOB_METRICS_H
#define LF_JOB_METRICS_H

#include "base/arena.h"
#include "base/hash.h"
#include "model/export.h"

typedef struct {
    const char *name, *pattern;
    bool is_higher_better;
    char hash[LF_HASH128_TEXT]; /* of the name and the pattern */
} lf_job_metric;

typedef struct {
    lf_job_metric *items; /* in order of name */
    size_t count;
    const char *hashes; /* theirs, separated by spaces; NULL if there are none */
} lf_job_metrics;

/* Why a metric cannot have this name, or this pattern; NULL if it can. */
const char *lf_metric_name_problem(const char *name);
const char *lf_metric_pattern_problem(const char *pattern, lf_arena *arena);
/* Sorts the metrics and sets their hashes. */
void lf_finish_metrics(lf_job_metrics *metrics, lf_arena *arena);
/* The metric of that name, or NULL. */
const lf_job_metric *lf_find_job_metric(const lf_job_metrics *metrics, const char *name);

typedef struct lf_extractor lf_extractor;
/* The patterns must have no problem. */
lf_extractor *lf_extractor_create(const lf_job_metrics *metrics);
void lf_extractor_destroy(lf_extractor *extractor);
/* Sets a fact of the run for each metric whose pattern finds a number in the run's output. The last
 * line that matches counts. The texts last until the next call with `is_first`. */
void lf_extract_metrics(lf_extractor *extractor, lf_run *run, bool is_first);

#endif
