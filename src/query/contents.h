/* An open store, with what has been read of it so far. Every query of the store shares it. */
#ifndef LF_QUERY_CONTENTS_H
#define LF_QUERY_CONTENTS_H

#include "analyze/statistics/reduce.h"
#include "job/job.h"
#include "query/part_directory.h"
#include "store/read/breakdown.h"
#include "store/read/detail.h"

/* The parts of one breakdown other than loops: those that ONE View lists, and sums of loops for the
 * runs that lack its table. See query/breakdown.h. */
typedef struct {
    lf_parts parts;
    const bool *is_from_loops; /* by part */
    /* Both are by site. The first is the sum of loops that the site is added to. The second is the
     * listed part that holds it, or else its app's <rest>. */
    const int32_t *sum_of_site, *holder_of_site;
    lf_stored_breakdown stored;
    const int32_t
        *part_of_row; /* by stored part: its row in `parts`; -1 for <application> and <rest> */
    lf_part_directory *directory;
    lf_reducer *reducer;
} lf_query_breakdown;

/* Loops within functions. Code that is inlined in several has a part in each. */
typedef struct {
    lf_parts parts; /* <application>, a rest, then by function */
    int32_t *function_of, *loop_of, *part_of_site;
    lf_reducer *reducer;
} lf_nesting;

/* The metric that stands for the runs' times; see measure.h. `name` is NULL for none. */
typedef struct {
    const char *name;
    bool is_higher_better;
    double scale; /* of the costs */
} lf_measure;

typedef struct {
    const char *path;
    lf_store *store;
    lf_catalog catalog;
    lf_measure measure;
    lf_sites sites;                               /* the columns that lf_read_sites was asked for */
    lf_series series;                             /* see lf_read_groups */
    lf_comparisons comparisons;                   /* likewise */
    const lf_job_requests *requests;              /* see lf_read_requests */
    lf_reducer *reducer;                          /* see lf_loop_reducer */
    const bool *lines_vary;                       /* see fetch/lines.c */
    lf_nesting nesting;                           /* see lf_fetch_inner_loops */
    lf_query_breakdown breakdowns[LF_BREAKDOWNS]; /* see lf_read_breakdown */
    lf_detail_reader detail;                      /* see fetch/detail.c */
    const int32_t *run_order;                     /* see lf_list_runs; made with the first query */
    lf_arena arena;                               /* for what lasts until the store is closed */
} lf_contents;

/* Opens a store. `across` is the conditions that questions may vary, besides those that its job
 * allows. Close the contents even after a failure. */
bool lf_contents_open(lf_contents *contents, const char *path, lf_conditions across,
                      lf_error *error);
/* Closes the store. Its queries, and the texts in their results, are no longer valid. */
void lf_contents_close(lf_contents *contents);

/* Adds the `wanted` columns, and `loop`, to contents->sites. */
bool lf_read_sites(lf_contents *contents, lf_columns wanted, lf_error *error);
/* Fills `table`, which is contents->series or contents->comparisons, unless that is done. */
bool lf_read_groups(lf_contents *contents, lf_table *table, lf_error *error);
/* What the job that made the store asked for, or NULL after a failure. */
const lf_job_requests *lf_read_requests(lf_contents *contents, lf_error *error);
/* Scratch space for reducing observations to the store's loops. */
lf_reducer *lf_loop_reducer(lf_contents *contents);

/* Fails, for a store whose tables contradict each other. */
bool lf_contradiction(const lf_contents *contents, const char *table, lf_error *error);

#endif
