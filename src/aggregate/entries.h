/* What each rank tells root of its exports and runs: everything but their observations. */
#ifndef LF_AGGREGATE_ENTRIES_H
#define LF_AGGREGATE_ENTRIES_H

#include "model/export.h"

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

/* The message is a sequence of exports, each followed by its runs. */
typedef struct {
    struct {
        lf_origin origin;
        lf_export_kind kind;
        int32_t run_count; /* 0 if rejected */
        int32_t reference_run, weak;
    } is;
    const char *path, *hash, *labels, *message;
} lf_export_entry;

typedef struct {
    struct {
        double total_time_s, profiled_time_s, profiled_error_s, listed_coverage_pct;
        int32_t workers, observation_count, processes, threads, observed_threads;
        int32_t has_own_repeat; /* the job gives this very run a repeat label */
    } is;
    const char *name, *stated_app;
    lf_pairs labels, given_labels, facts;
    lf_parts categories, modules;
} lf_run_entry;

void lf_export_entry_pack(lf_buffer *message, const lf_export_entry *entry);
void lf_run_entry_pack(lf_buffer *message, const lf_run_entry *entry);
/* Texts point into the message. */
lf_export_entry lf_export_entry_unpack(lf_span *message);
lf_run_entry lf_run_entry_unpack(lf_span *message, lf_arena *arena);

#endif
