/* The rows of a .cali file, added up for each region and worker. */
#ifndef LF_READ_CALIPER_ROWS_H
#define LF_READ_CALIPER_ROWS_H

#include "read/caliper/attributes.h"

enum { LF_MAX_REGION_DEPTH = 1024, LF_MAX_PATH_MIB = 64 };
/* The region that all others are in. Its own time is that outside every region. */
enum { LF_ROOT_REGION = 0 };

typedef struct {
    const char *name; /* the last part of its path */
    size_t path_size;
    int32_t parent, depth;
    bool is_mpi_call, has_children;
} lf_marked_region;

typedef struct {
    int32_t rank;   /* -1 if the row does not say */
    int32_t thread; /* numbered from 0, which is also that of a row that does not say */
} lf_row_worker;

typedef struct {
    int32_t region, worker;
    double times_s[LF_TIME_KINDS]; /* NaN where no row gives it */
} lf_region_times;

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(lf_marked_region) regions; /* each after its parent */
    LF_VECTOR(lf_row_worker) workers;
    LF_VECTOR(lf_region_times) times;
    lf_interner times_keys; /* by item of `times`: its region and worker */

    bool has_kind[LF_TIME_KINDS];
    bool is_over_ranks, is_sampled, has_mpi_calls;
    bool may_be_microseconds; /* no time has a unit, or a fraction */
    int32_t most_ranks;       /* that entered one region; 0 if unknown */
    int32_t outside_ranks;    /* likewise, that had time outside every region */
    double step_s;            /* the finest last digit of a time */
    double samples;
} lf_region_rows;

/* The names are put in `arena`. Fails if no row has a time. */
bool lf_read_region_rows(lf_records records, const lf_context_forest *forest, lf_region_rows *rows,
                         lf_arena *arena);
void lf_region_rows_free(lf_region_rows *rows);

#endif
