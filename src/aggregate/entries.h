/* What each rank tells root of its exports and runs: everything but their loops, parts and threads.
 */
#ifndef LF_AGGREGATE_ENTRIES_H
#define LF_AGGREGATE_ENTRIES_H

#include "analyze/pop.h"
#include "model/execution.h"

/* What became of an export. */
typedef enum {
    LF_PARSED,   /* it is new, or rejected */
    LF_REPLACED, /* its file holds something else now */
    LF_REREAD,   /* its file, or this reader, has more to give */
    LF_REUSED,   /* its file is as it was */
    LF_KEPT,     /* its file is gone, unreadable or has less */
    LF_MERGED,   /* it comes from another store */
    LF_IGNORED,  /* the file is no report */
    LF_BARRED,   /* it was removed, and stays out */
    LF_ORIGINS
} lf_origin;

typedef struct {
    struct {
        double total_time_s, profiled_time_s, profiled_error_s, listed_coverage_pct;
        double sample_period_s;
        lf_pop pop;
        lf_run_sketch sketch;
        float metrics[LF_METRIC_COUNT];
        int32_t thread_count;
        int32_t workers, observation_count, processes, threads, observed_threads;
        int32_t has_own_repeat; /* the job gives this very run a repeat label */
    } is;
    const char *name, *stated_app;
    lf_pairs labels, given_labels, facts;
} lf_run_entry;

typedef struct {
    struct {
        lf_origin origin;
        lf_export_kind kind;
        int32_t run_count; /* 0 if rejected */
        int32_t key_count, reference_run, weak, only_innermost, reader;
        int32_t task, stored; /* in the plan: its task, and the stored export there, or -1 */
        int32_t is_on_disk;
    } is;
    const char *path, *hash, *labels, *message;
    const char *directory, *full_hash, *seen_hash, *stamp; /* as in /freshness */
    const uint64_t *keys;                                  /* see lf_add_execution_keys */
    const lf_run_entry *runs;
} lf_export_entry;

void lf_export_entry_pack(lf_buffer *message, const lf_export_entry *entry);
/* Texts point into the message. */
lf_export_entry lf_export_entry_unpack(lf_span *message, lf_arena *arena);

#endif
