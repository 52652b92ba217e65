/* What a file is to the store: new, the same as before, a remainder, or a successor. */
#ifndef LF_AGGREGATE_REVISIT_H
#define LF_AGGREGATE_REVISIT_H

#include "aggregate/entries.h"
#include "aggregate/plan.h"
#include "read/stamps.h"
#include "read/stores/restore.h"

typedef struct {
    const lf_plan *plan;
    bool recheck;     /* stamps are not believed */
    bool takes_edits; /* of an experiment that holds as much as before */
    lf_file_clock clock;
    lf_reader *reader;
    lf_restorer *restorer;
    const lf_places *places; /* of both */
} lf_visitor;

typedef struct {
    /* LF_REUSED and LF_KEPT: `stored` stands. LF_PARSED, LF_REREAD and LF_REPLACED: `export` does.
     * LF_IGNORED and LF_BARRED: neither. */
    lf_origin origin;
    const lf_stored_task *stored; /* the stored export that the file is or replaces; or NULL */
    lf_export export;             /* lives until the next visit */
    bool holds_less;              /* than `stored`, where that is LF_KEPT */
    bool is_rejected;             /* then `error` says why, and nothing stands */
    lf_error error;
    /* Of the file; "" if unknown. See lf_reader_full_hash. */
    char hash[LF_HASH128_TEXT], full_hash[LF_HASH128_TEXT], stamp[LF_HASH128_TEXT];
} lf_visit;

void lf_visit_file(const lf_visitor *visitor, const lf_task *task, lf_visit *visit);

/* Whether a stored path names the file of this job that has the same path, rather than one beside
 * another job file. */
bool lf_is_from_here(const lf_plan *plan, const lf_stored_export *stored);

#endif
