/* Whether two exports are of one execution, whatever was gzipped, moved, packed, pruned or cut.
 * ONE View gives an execution no name, so this goes by dates, hosts, times and rows. Stores of
 * every format keep those: either export may be a restored one. */
#ifndef LF_UPDATE_EXECUTION_H
#define LF_UPDATE_EXECUTION_H

#include "base/memory.h"
#include "model/export.h"
#include "model/place.h"

typedef enum {
    /* They contradict each other, or each has a run or a loop that the other lacks. */
    LF_OTHER_EXECUTION,
    /* They agree, but in so few figures that two repeats could too, such as a table of a few loops
     * with no date. Only other evidence, such as the path, can show that they are one execution. */
    LF_POSSIBLY_SAME_EXECUTION,
    /* They agree, in too many figures for chance. */
    LF_SAME_EXECUTION,
    /* They agree, and both state a date and a Total Time. */
    LF_SAME_DATED_EXECUTION
} lf_execution_match;

/* Whether two figures are one, but for rounding. An unknown figure contradicts nothing. */
bool lf_figures_agree(double a, double b);

/* Finds how sure it is that two exports are of one execution. Each run of the export with fewer
 * runs must agree with a different run of the other. A compare report is never the same as an
 * experiment that it compares: see compared_runs.h. The sites of both index `places`. The result is
 * symmetric but not transitive: two pruned copies can each match the whole, and not each other. If
 * the exports match, `runs_of_a` gets for each run of `b` its run in `a`, or -1. */
lf_execution_match lf_match_executions(const lf_export *a, const lf_export *b,
                                       const lf_places *places, int32_t *runs_of_a);

enum { LF_SKETCHED_LOOPS = 6 };

/* A run's longest loops. */
typedef struct {
    struct lf_sketched_loop {
        float time_s, coverage_pct;
        int32_t id, may_be_derived;
    } loops[LF_SKETCHED_LOOPS]; /* the longest first; unused ones have a time of -INFINITY */
    float others_s;             /* no other loop is longer */
} lf_run_sketch;

/* Enough of an export to find the few others that may be its execution. It is the same on every
 * rank, and is not for storing. */
typedef struct {
    /* Exports that are LF_SAME_EXECUTION or more share a key, and others seldom do. Repeats often
     * do, and the sketches tell most of those apart. */
    const uint64_t *keys;
    const lf_run_sketch *sketches; /* by run */
    int32_t key_count, run_count;
    lf_execution_match evidence; /* what matching it with an exact copy would give */
    int32_t size;                /* its rows and facts, to tell the fuller of two */
} lf_signature;

lf_signature lf_sign_export(const lf_export *export, lf_arena *arena);
/* False only if lf_match_executions would find that the exports contradict each other. */
bool lf_signatures_agree(const lf_signature *a, const lf_signature *b);

#endif
