/* What an experiment says about its runs, wherever its version keeps it. Metadata that cannot be
 * understood is left unknown: it never costs a run its loops. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_METADATA_H
#define LF_READ_ONEVIEW_EXPERIMENT_METADATA_H

#include "read/oneview/parser.h"

typedef enum {
    LF_ITEM_TOTAL_TIME,
    LF_ITEM_PROFILED_TIME,
    LF_ITEM_PROCESSES,
    LF_ITEM_OBSERVED_THREADS,
    LF_ITEM_LAUNCHED_THREADS,
    LF_ITEM_MOST_THREADS, /* in one process */
    LF_ITEM_RUN_COUNT,
    LF_ITEM_REQUESTED_PROCESSES,
    LF_ITEM_REQUESTED_THREADS,
    LF_ITEM_SAMPLING_RATE,
    LF_ITEM_METRICS, /* the first of LF_METRIC_COUNT items, one for each metric */
    LF_NUMERIC_ITEMS = LF_ITEM_METRICS + LF_METRIC_COUNT,
    LF_ITEM_COMMAND = LF_NUMERIC_ITEMS,
    LF_ITEM_MPI_COMMAND,
    LF_ITEM_DATASET,
    /* The items before this one describe a single run, so other runs do not inherit them. */
    LF_ITEMS_OF_ONE_RUN,
    LF_ITEM_RUN_NAME = LF_ITEMS_OF_ONE_RUN,
    LF_ITEM_FLAG_ISSUES, /* ONE View's sentences */
    LF_ITEM_EXECUTABLE,
    LF_ITEM_COMPILATION,
    LF_ITEM_PAGES,
    LF_ITEM_PROFILED, /* "false" if LProf failed */
    LF_ITEM_REPORT_TYPE,
    LF_ITEM_HOSTS,
    LF_ITEM_HOST,
    LF_ITEM_DATE,
    LF_ITEM_CPU,
    LF_ITEM_ARCHITECTURE,
    LF_ITEM_MICROARCHITECTURE,
    LF_ITEM_OS,
    LF_ITEM_VERSION,
    LF_ITEM_EXPERIMENT_NAME,
    LF_ITEM_COMMENT,
    LF_ITEMS
} lf_item;

/* The first usable value of each item, or NULL. Initialise with {0}. */
typedef struct {
    const char *items[LF_ITEMS];
} lf_metadata;

/* The metadata of runs 0 to count - 1. Texts go to `arena`. */
typedef struct {
    lf_metadata *runs;
    size_t count;
    lf_arena *arena;
    const lf_metadata_keys *keys;
} lf_notes;

/* Returns empty notes for `count` runs. */
lf_notes lf_start_notes(lf_parser *parser, size_t count);

/* The lf_note functions read one file each into `notes`. The first two fill only the first run. */
/* Reads a CSV with a row per key, or with a row of keys above one of values. */
void lf_note_table(lf_notes notes, lf_rows *rows);
/* Reads lines of `key = value` or `"key": value`. ONE View's JSON is not valid, so it is read this
 * way too. */
void lf_note_assignments(lf_notes notes, lf_span text);
/* Reads compilation_options.csv. */
void lf_note_flag_issues(lf_notes notes, lf_rows *rows);
void lf_note_index_page(lf_notes notes, lf_rows *rows);
/* Reads the descriptions of `runs` above the loops of a scalability report. */
void lf_note_descriptions(lf_notes notes, lf_rows *rows, const lf_run *runs);
/* These two return how many runs the file lists. The second also sets the export's reference run,
 * and whether its scaling is weak. */
size_t lf_note_manifest(lf_notes notes, lf_rows *rows);
size_t lf_note_scaling(lf_notes notes, lf_rows *rows, lf_export *export);

/* Gives `metadata` the items that only `other` has. */
void lf_metadata_fill(lf_metadata *metadata, const lf_metadata *other);
/* NaN if the item is not there. */
double lf_metadata_number(const lf_metadata *metadata, lf_item item);
/* Sets the run's application, counts, times, metrics and facts. */
void lf_describe_run(lf_run *run, const lf_metadata *metadata, lf_arena *arena);

#endif
