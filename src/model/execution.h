/* Whether two exports are of one execution, whatever was gzipped, moved, packed, pruned or cut.
 * ONE View gives an execution no name, so this goes by dates, hosts, times and rows. Stores of
 * every format keep those: either export may be a restored one. */
#ifndef LF_MODEL_EXECUTION_H
#define LF_MODEL_EXECUTION_H

#include "base/memory.h"
#include "model/export.h"
#include "model/place.h"

typedef enum {
    /* They contradict each other, or each has a run or a loop that the other lacks. */
    LF_OTHER_EXECUTION,
    /* They agree, in so little that two repeats could too: a table of a few loops, with no date.
     * Only something else, such as its path, can show that one is what remains of the other. */
    LF_POSSIBLY_SAME_EXECUTION,
    /* They agree, in a date and a Total Time, or in too many figures for chance. */
    LF_SAME_EXECUTION
} lf_execution_match;

/* Each run of the export with fewer must agree with a run of its own in the other. A compare report
 * is never the same as an experiment that it compares. The sites of both are numbers of `places`.
 * Symmetric, but not transitive: two remainders can each be the same as the whole, and differ. */
lf_execution_match lf_match_executions(const lf_export *a, const lf_export *b,
                                       const lf_places *places);

typedef LF_VECTOR(uint64_t) lf_execution_keys;

/* Appends a few keys for each run, perhaps one twice. Exports that are LF_SAME_EXECUTION share a
 * key, and others seldom do. Keys are the same on every rank; they are not for storing. */
void lf_add_execution_keys(const lf_export *export, lf_execution_keys *keys);

enum { LF_SKETCHED_LOOPS = 6 };

/* A run's longest loops. Repeats often share a key, and these tell most of them apart without the
 * whole of either. */
typedef struct {
    struct lf_sketched_loop {
        float time_s, coverage_pct;
        int32_t id, may_be_derived;
    } loops[LF_SKETCHED_LOOPS]; /* the longest first; unused ones have a time of -INFINITY */
    float others_s;             /* no other loop is longer */
} lf_run_sketch;

lf_run_sketch lf_sketch_run(const lf_run *run);
/* False only if lf_match_executions would find that the runs contradict each other. */
bool lf_sketches_agree(const lf_run_sketch *a, const lf_run_sketch *b);

#endif
