/* What one rank has read: its exports' runs, labelled, with their observations spooled. */
#ifndef LF_AGGREGATE_RANK_RUNS_H
#define LF_AGGREGATE_RANK_RUNS_H

#include "aggregate/entries.h"
#include "job/labels.h"
#include "parallel/spool.h"

typedef struct {
    int32_t app, site;
} lf_last_site;

/* The functions, modules or categories that the runs list. */
typedef struct {
    lf_interner sightings; /* see lf_unpack_sighting in spool_parts.h */
    lf_spool *rows;        /* as observations, whose `site` is a number of `sightings` */
} lf_spooled_parts;

/* The source text of a loop that a run lists. */
typedef struct {
    int32_t run, site, text;
} lf_site_source;

typedef struct {
    lf_interner texts;
    lf_spool *rows[LF_DETAIL_KINDS]; /* each text is a number of `texts` */
    LF_VECTOR(lf_site_source) sources;
} lf_spooled_detail;

/* Runs are numbered from 0 on each rank, and run i is row block i of every spool. Initialise
 * with {0}. */
typedef struct {
    lf_buffer entries;
    LF_VECTOR(bool) same_build; /* by run: it profiled the same binary as the run before */
    lf_places places;
    lf_interner sites;      /* (app, place), with the rank's own numbers for apps */
    lf_spool *observations; /* `site` is a number of `sites` */
    lf_spooled_parts listed[LF_STORED_BREAKDOWNS]; /* the item for loops is unused */
    lf_interner hosts;
    lf_spool *threads; /* `node` is a number of `hosts` */
    lf_spooled_detail detail;
    lf_interner warnings;
    /* The members below are used only while exports are added. */
    lf_interner apps;
    LF_VECTOR(lf_last_site) last_sites; /* by place */
    lf_buffer key;
    lf_arena scratch;
} lf_rank_runs;

const lf_place *lf_place_of_site(const lf_rank_runs *rank_runs, int32_t site);

/* Creates the spools. If it is not called, as in a dry run, observations are not kept. */
void lf_rank_runs_start_spools(lf_rank_runs *rank_runs, const lf_replacement *output);
/* Adds an export and its runs. The caller has set the action, path and hashes of `entry`, and this
 * sets the rest. The export's site numbers are overwritten. */
void lf_rank_runs_add(lf_rank_runs *rank_runs, lf_export_entry entry, const lf_labelling *labelling,
                      lf_export *export);
/* Adds an export that has no runs. `message` says why it has none. */
void lf_rank_runs_add_empty(lf_rank_runs *rank_runs, lf_export_entry entry,
                            const lf_labelling *labelling, const char *message);
/* Records a warning. Root later prints each distinct warning of all ranks once. */
void lf_rank_runs_warn(lf_rank_runs *rank_runs, const char *format, ...) LF_PRINTF(2, 3);
void lf_rank_runs_free(lf_rank_runs *rank_runs);

#endif
