/* An export as a reader hands it over: only what its content says, nothing from its path or from
 * the job. All texts are UTF-8. */
#ifndef LF_MODEL_EXPORT_H
#define LF_MODEL_EXPORT_H

#include "model/detail.h"
#include "model/metrics.h"
#include "model/pairs.h"
#include "model/precision.h"
#include "model/schema.h"

#include <math.h>

/* A function, a module or a category that a report lists, and what it took.
 *
 * A function is its own code with its loops, without its callees. Whatever the version of MAQAO, a
 * category is Binary, MPI, OMP, TBB, Pthread, Math, System, IO, String, Memory, Others, or the base
 * name of a library that was chosen for analysis. */
typedef struct {
    const char *name; /* a function's is whole, as printed: the `symbol` of its loops' sites */
    /* Time w.r.t. Wall Time is coverage_pct of Profiled Time. Where a report rounds both, the time
     * comes from the more precise. For a function, neither is NaN. */
    float time_s, coverage_pct;
    /* For a function: the base name of its module, as in the sites of its loops, and the category
     * that has most of its time. Each is "" if unknown, or if this is no function. */
    const char *module, *category;
    /* For a function: the time of its longest thread, or NaN; the base name of its source file, or
     * ""; and its lowest and highest line there, or -1. */
    float max_time_s;
    const char *file;
    int32_t first_line, last_line;
} lf_listed_part;

/* A module or a category. */
static inline lf_listed_part lf_named_part(const char *name, float time_s, float coverage_pct)
{
    return (lf_listed_part){name, time_s, coverage_pct, "", "", NAN, "", -1, -1};
}

typedef struct {
    lf_listed_part *items;
    size_t count;
} lf_listed_parts;

/* A category's share of a function that is split among several. */
typedef struct {
    int32_t function; /* index into the run's functions */
    const char *category;
    float share_pct; /* of the function's time */
} lf_split;

/* Sorted by function and then by category. A function that has none is all in its `category`. */
typedef struct {
    lf_split *items;
    size_t count;
} lf_splits;

typedef struct {
    const char *node;
    int32_t process, thread; /* the system's ids */
    int32_t rank;            /* in MPI, or -1: only MAQAO 2026 says */
    bool helper;             /* a thread of a runtime, which does none of the program's work */
    float time_s;            /* active, that is sampled */
    float useful_s;          /* time_s outside MPI, OpenMP, TBB and Pthread */
} lf_thread;

/* Sorted by node, process and thread. */
typedef struct {
    lf_thread *items;
    size_t count;
} lf_thread_times;

/* One of the functions with most time, and where a report has its detail. */
typedef struct {
    const char *module, *name;
    const char *id; /* the report's number for it, or the name of its page; "" if unknown */
    int32_t row;    /* in the report's table */
    float coverage_pct;
} lf_hot_function;

typedef struct {
    lf_hot_function *items; /* the hottest first */
    size_t count;
    size_t table_rows;
} lf_hot_functions;

/* What the export does not state is "", -1 or NaN. */
typedef struct {
    const char *name; /* never "": run_0 where the export gives none */
    const char *app;  /* the executable's name, else a title that is not generic */
    /* See schema.h. `stated_threads` is never the result of a division, and `observed_threads`
     * counts helpers too. */
    LF_RUN_FIGURES(LF_FIGURE_MEMBER)
    int32_t observed_workers;       /* those of `thread_times` that are no helpers */
    float metrics[LF_METRIC_COUNT]; /* see metrics.h */
    /* `date` is "YYYY-MM-DD HH:MM:SS". `command` has "<executable>" for the program, so that two
     * builds given the same arguments have the same one. `mpi_command` and `dataset` are as
     * configured. `requested_processes` and `requested_threads` (per process) are the counts that
     * the launcher and OpenMP were asked for: set them against `processes` and `observed_workers`.
     * `missing_flags` lists the compiler flags that ONE View misses, as "-g, -funroll-loops". */
    lf_pairs facts;
    /* Sorted by name, and none is all zeros. Without a table of their own, they are added up from
     * the table of functions. */
    lf_listed_parts categories, modules;
    bool has_functions; /* ONE View's own table was read; else `functions` is empty */
    /* Sorted by module, name and file, with strcmp; none twice. Rows of zeros are kept. They
     * need not add up to Profiled Time: reports round, and pages leave out the least. */
    lf_listed_parts functions;
    lf_splits splits;
    lf_thread_times thread_times;
    lf_detail_rows detail[LF_DETAIL_KINDS];
    /* These two are never stored. The output is what the program printed, if that was loaded. */
    lf_hot_functions hottest;
    lf_span output;
    /* `run` is NULL, and `site` holds numbers of the reader's lf_places. A column that the export
     * lacks is NULL; site, asm_id, coverage_pct and time_s never are, unless there are no rows. */
    lf_observations observations;
} lf_run;

typedef struct {
    lf_export_kind kind;
    lf_run *runs; /* at least one */
    size_t run_count;
    int32_t reference_run; /* scalability: index into `runs`; else -1 */
    bool weak;
    /* Set for a compare report. It lists no outer loops, so its loops do not add up to a function's
     * time. */
    bool only_innermost_loops;
    int32_t data_files; /* files read from a directory, other than pages; -1 if unknown */
    /* These are not stored. A directory may lack runs unless it has all the runs that it lists, or
     * has a page of loops, which ONE View writes last. */
    bool is_directory, may_lack_runs;
} lf_export;

static inline lf_listed_parts *lf_parts_listed_in(lf_run *run, lf_of of)
{
    return of == LF_OF_FUNCTION ? &run->functions
           : of == LF_OF_MODULE ? &run->modules
                                : &run->categories;
}

/* A run about which nothing is known. Start from it: zero is not "unknown". */
static inline lf_run lf_unknown_run(const char *name)
{
    lf_run run = {
        .name = name, .app = "", .observed_workers = -1, .observations = LF_EMPTY(observations)};
#define MAKE_UNKNOWN(name, type, ...) lf_fill_missing(LF_##type, &run.name, 1);
    LF_RUN_FIGURES(MAKE_UNKNOWN)
#undef MAKE_UNKNOWN
    lf_fill_missing(LF_FLOAT, run.metrics, LF_METRIC_COUNT);
    return run;
}

#endif
