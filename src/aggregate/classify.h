/* Compares a file with what the old store has under its path, and asks the table in
 * update/actions.c what to do. It opens and parses the file only if the decision needs that. */
#ifndef LF_AGGREGATE_CLASSIFY_H
#define LF_AGGREGATE_CLASSIFY_H

#include "aggregate/plan.h"
#include "read/stamps.h"
#include "read/stores/restore.h"

typedef struct {
    const lf_plan *plan;
    bool recheck;   /* files are read even if their stamps are unchanged */
    bool is_forced; /* --recheck --force: an experiment is whole, whatever files it lacks */
    lf_file_clock clock;
    lf_reader *reader;
    lf_restorer *restorer;
    const lf_places *places; /* shared by the reader and the restorer */
    lf_extractor *extractor;
} lf_classifier;

typedef struct {
    lf_action action;
    const lf_stored_task *stored; /* the export that the action concerns; or NULL */
    lf_export export;             /* if the file was parsed; it lives until the next file */
    lf_error error;               /* why, for LF_REJECT */
    /* The file's hashes and stamp, each "" if unknown. See lf_reader_full_hash. */
    char hash[LF_HASH128_TEXT], full_hash[LF_HASH128_TEXT], stamp[LF_HASH128_TEXT];
} lf_classified;

void lf_classify_file(const lf_classifier *classifier, const lf_task *task, lf_classified *file);

/* Whether the file's stamp cannot settle what to do with it. */
bool lf_must_be_opened(const lf_classifier *classifier, const lf_task *task);

/* The origin of the file that this job finds at a stored export's path: LF_SAME_PLACE,
 * LF_MOVED_PLACE or LF_OTHER_JOB. */
lf_origin lf_origin_at_path(const lf_plan *plan, const lf_stored_task *stored);

#endif
