/* What each rank tells root of its exports and runs: everything but their loops, parts and threads.
 */
#ifndef LF_AGGREGATE_ENTRIES_H
#define LF_AGGREGATE_ENTRIES_H

#include "analyze/pop.h"
#include "study/configs.h"
#include "update/actions.h"

typedef struct {
    struct {
        LF_RUN_FIGURES(LF_FIGURE_MEMBER)
        double profiled_error_s, listed_coverage_pct;
        lf_pop pop;
        float metrics[LF_METRIC_COUNT];
        int32_t thread_count;
        int32_t workers, observation_count;
        int32_t has_own_repeat; /* the job gives this very run a repeat label */
    } is;
    const char *name, *stated_app;
    lf_pairs labels, given_labels, facts;
} lf_run_entry;

static inline lf_labelled_run lf_labels_of_entry(const lf_run_entry *entry)
{
    return (lf_labelled_run){entry->name, entry->given_labels, entry->labels,
                             entry->is.has_own_repeat};
}

typedef struct {
    struct {
        lf_action action; /* as the rank that read it chose; root may know better */
        lf_export_kind kind;
        int32_t run_count; /* 0 if rejected */
        int32_t reference_run, weak, only_innermost, reader, data_files;
        int32_t task;   /* in the plan */
        int32_t stored; /* index of that task's stored export of the same execution, or -1 */
        int32_t is_on_disk, is_through_link, is_superseded;
        int32_t is_rerun; /* it has taken the place of an execution that counted */
    } is;
    const char *path, *hash, *labels, *message;
    const char *directory, *full_hash, *seen_hash, *stamp, *former_hashes,
        *patterns; /* as in /freshness */
    lf_signature signature;
    const lf_run_entry *runs;
} lf_export_entry;

/* Whether its runs come from its file, and not from a store. */
static inline bool lf_was_parsed(const lf_export_entry *entry)
{
    lf_action action = entry->is.action;
    return entry->is.is_on_disk &&
           (action == LF_ADD || action == LF_REFRESH || action == LF_REPLACE);
}

void lf_export_entry_pack(lf_buffer *message, const lf_export_entry *entry);
/* Unpacks one entry, whose texts point into the message. */
lf_export_entry lf_export_entry_unpack(lf_span *message, lf_arena *arena);

#endif
