/* Private to this directory: the steps of `aggregate`, and what each leaves for the next. */
#ifndef LF_AGGREGATE_PIPELINE_H
#define LF_AGGREGATE_PIPELINE_H

#include "aggregate/aggregate.h"
#include "aggregate/stored.h"
#include "analyze/statistics/reduce.h"
#include "job/job.h"
#include "parallel/spool.h"
#include "parallel/team.h"
#include "store/publish/staging.h"
#include "store/write/writer.h"

/* One export to take in: from disk, from a store, or from disk unless the store has it already. */
typedef struct {
    const char *path;               /* what the store knows it by */
    const char *file;               /* NULL if it is only in a store */
    const char *problem;            /* why the file cannot be read; or "" */
    const lf_stored_export *stored; /* or NULL */
    lf_labelling labelling;
    uint64_t bytes;
    bool named;
} lf_task;

/* A run that this rank has read. It has the same index in every spool but that of /stats. */
typedef struct {
    int32_t number;  /* its row in /runs; -1 if it is a duplicate */
    bool same_build; /* it profiled the same binary as the run before */
} lf_local_run;

/* What every rank knows of every run. */
typedef struct {
    lf_run_totals totals;
    int32_t app, config, observation_count;
} lf_global_run;

/* What became of an export. */
typedef enum {
    LF_PARSED,
    LF_REPLACED,
    LF_REUSED,
    LF_KEPT,
    LF_MERGED,
    LF_IGNORED,
    LF_ORIGINS
} lf_origin;

typedef struct {
    const lf_aggregate_options *options;
    lf_arena arena;

    /* plan: the same on all ranks */
    lf_job job;
    const char *job_directory; /* NULL without a job file */
    lf_staging output;
    bool compress;
    lf_shelf shelf; /* the stores that are read */
    LF_VECTOR(lf_task) tasks;

    /* read: this rank's share */
    LF_VECTOR(lf_local_run) local_runs;
    lf_places places;
    lf_interner local_apps;
    lf_interner local_sites; /* (app, place) */
    lf_spool *site_numbers;  /* /observations/site, as numbers of local_sites */
    lf_spool *measures;      /* the columns that follow it */
    lf_buffer roll;          /* the exports and runs, on their way to root */

    /* catalog */
    LF_VECTOR(const char *) apps; /* sorted */
    LF_VECTOR(lf_global_run) runs;
    size_t config_count;
    lf_catalog catalog; /* only root has more than its loops */
    lf_categories categories;
    lf_categories modules;                            /* the same columns */
    size_t origins[LF_ORIGINS], rejected, duplicates; /* root only */

    /* match */
    lf_sites sites;
    int32_t *site_of_local;
    lf_groups series, comparisons; /* root only */

    /* reduce */
    lf_spool *samples;
    lf_spool *stats;                      /* of the configs that this rank owns */
    size_t first_config;                  /* the first of them */
    int32_t *sample_counts, *stat_counts; /* by run and by config, of all ranks */

    /* write */
    lf_writer *writer;
} lf_pipeline;

/* All are collective. One that can fail does so on every rank, with the same error. */
bool lf_step_plan(lf_pipeline *pipeline, lf_error *error);
bool lf_step_read(lf_pipeline *pipeline, lf_error *error);
bool lf_step_catalog(lf_pipeline *pipeline, lf_error *error);
bool lf_step_match(lf_pipeline *pipeline, lf_error *error);
bool lf_step_reduce(lf_pipeline *pipeline, lf_error *error);
bool lf_step_write(lf_pipeline *pipeline, lf_error *error);
bool lf_step_derive(lf_pipeline *pipeline, lf_error *error);
bool lf_step_publish(lf_pipeline *pipeline, lf_error *error);

/* Part of planning: sets `job` and `job_directory`, and returns the output's path, or NULL. */
const char *lf_load_job(lf_pipeline *pipeline, lf_error *error);

#endif
