/* Every table of the store. Each gives a type such as lf_stats, whose columns are named
 * arrays (`stats.median_s[row]`) and whose `table` member is the same data for generic code.
 *
 * X(name, type, detail, units, description); see lf_column. A column or a table says which format
 * brought it, with a last argument such as `.since = 2`. What is newer than a store reads as empty.
 * A table that is no longer written says which was its last, with `.until`. */
#ifndef LF_MODEL_SCHEMA_H
#define LF_MODEL_SCHEMA_H

#include "model/measures.h"
#include "model/metrics.h"
#include "model/table.h"

/* The format that is written. Raise it with the first addition after a release. */
enum { LF_FORMAT_VERSION = 3 };

/* Stores hold these numbers: add at the end only, here and in schema.c. */
typedef enum {
    LF_KIND_UNKNOWN,
    LF_SINGLE,
    LF_SCALABILITY,
    LF_COMPARE,
    LF_STABILITY
} lf_export_kind;
typedef enum { LF_EXPORT_OK, LF_EXPORT_REJECTED, LF_EXPORT_DUPLICATE } lf_export_status;
typedef enum {
    LF_LEVEL_UNKNOWN,
    LF_LEVEL_SINGLE,
    LF_LEVEL_INNERMOST,
    LF_LEVEL_IN_BETWEEN,
    LF_LEVEL_OUTERMOST
} lf_level;
typedef enum { LF_LOOP, LF_LOOP_UNKNOWN, LF_LOOP_OUTSIDE, LF_LOOP_APPLICATION } lf_loop_kind;
/* A loop is a part too, and its kind has the same number. */
typedef enum {
    LF_PART = LF_LOOP,
    LF_PART_UNKNOWN = LF_LOOP_UNKNOWN,
    LF_PART_REST = LF_LOOP_OUTSIDE,
    LF_PART_APPLICATION = LF_LOOP_APPLICATION
} lf_part_kind;
typedef enum {
    LF_TERM_APPLICATION,
    LF_TERM_UNPROFILED,
    LF_TERM_IDLE,
    LF_TERM_FUNCTION,
    LF_TERM_LOOP,
    LF_TERM_OUTSIDE,
    LF_TERM_REST,
    LF_TERM_ASLEEP
} lf_term_kind;
typedef enum {
    LF_SCALING_OK,
    LF_SCALING_NO_BASELINE,
    LF_SCALING_BELOW_RESOLUTION
} lf_scaling_status;
typedef enum {
    LF_SAME,
    LF_SLOWER,
    LF_FASTER,
    LF_ONLY_BASE,
    LF_ONLY_TEST,
    LF_MOVED,
    LF_BELOW_RESOLUTION,
    LF_UNLIKE,
    LF_UNCLEAR
} lf_verdict;

/* clang-format off */
#define LF_EXPORTS(X) \
    X(path, TEXT, "", "", "Where it was read: relative to the job file if there is one, else absolute") \
    X(kind, ENUM, "export_kind", "", "Kind of experiment") \
    X(status, ENUM, "export_status", "", "Whether its runs are in the store") \
    X(message, TEXT, "", "", "Why it was rejected, or what it duplicates") \
    X(hash, TEXT, "", "", "XXH3-128 digest of its content") \
    X(labels, TEXT, "", "", "The labels that the job gave it and its runs, as JSON") \
    X(run_count, INT, "", "", "Its rows in /runs") \
    X(reference_run, INT, "", "", "Scalability: position of the reference among its runs") \
    X(weak, FLAG, "", "", "Scalability: 1 for weak scaling") \
    X(only_innermost, FLAG, "", "", "1 if it lists no outer loops, as a compare page", .since = 2) \
    X(superseded, FLAG, "", "", "1 if a later run has taken its place, so that it does not count", .since = 3)

/* The numbers that a report states of a run. A row here makes a member of lf_run, which a reader
 * may set, and a column of /runs. The code that copies it to the store, and back in an update,
 * follows from the row too. */
#define LF_RUN_FIGURES(X) LF_RUN_CLOCKS(X) LF_RUN_NUMBERS(X)
#define LF_RUN_CLOCKS(X) \
    X(total_time_s, DOUBLE, "", "s", "Total Time: the wall time of the whole run") \
    X(profiled_time_s, DOUBLE, "", "s", "Profiled Time: the active time of the longest thread")
#define LF_RUN_NUMBERS(X) \
    X(stated_processes, INT, "", "", "Processes that the export states") \
    X(stated_threads, INT, "", "", "Threads per process that the export states") \
    X(observed_threads, INT, "", "", "Threads over all processes that the profiler saw") \
    X(sample_period_s, DOUBLE, "", "s", "Time between two samples of one thread; 0 if it was timed, not sampled", .since = 2) \
    X(elapsed_time_s, DOUBLE, "", "s", "How long the longest thread lived, active or asleep", .since = 3) \
    X(time_step_s, DOUBLE, "", "s", "The last digit of its times; NaN for ONE View's hundredths", .since = 3) \
    X(has_regions, FLAG, "", "", "1 if its functions are regions that the program marks, named by their path", .since = 3)

#define LF_RUNS(X) \
    X(name, TEXT, "", "", "Name within its export") \
    X(export, ROW, "exports", "", "The export that holds it") \
    X(app, TEXT, "", "", "Application") \
    X(config, ROW, "configs", "", "The config it is a repeat of") \
    X(workers, INT, "", "", "Threads over all processes") \
    LF_RUN_CLOCKS(X) \
    X(profiled_error_s, DOUBLE, "", "s", \
      "0 if the export states Profiled Time, else the uncertainty of the recovered value") \
    X(listed_coverage_pct, DOUBLE, "", "%", "Coverage of its observations, added up") \
    X(first_observation, LONG, "", "", "Its first row in /observations") \
    X(observation_count, INT, "", "", "Its rows in /observations") \
    X(first_sample, LONG, "", "", "Its first row in /samples") \
    X(sample_count, INT, "", "", "Its rows in /samples") \
    X(stated_app, TEXT, "", "", "Application that the export names") \
    LF_RUN_NUMBERS(X) \
    X(active_time_s, DOUBLE, "", "s", "Mean active time of its workers", .since = 2) \
    X(useful_time_s, DOUBLE, "", "s", "Useful time of its workers, added up", .since = 2) \
    X(first_function, LONG, "", "", "Its first row in /breakdowns/functions/samples", .since = 2) \
    X(function_count, INT, "", "", "Its rows there; 0 if it has no table of functions", .since = 2) \
    X(first_thread, LONG, "", "", "Its first row in /threads", .since = 2) \
    X(thread_count, INT, "", "", "Its rows in /threads", .since = 2) \
    X(copy_of, INT, "", "", "The row of /runs that is the same execution, if this is a copy", .since = 3)

/* The columns of /metrics. Row i describes the run in row i of /runs. */
#define LF_METRICS(X) \
    LF_RUN_METRICS(X) \
    X(load_balance, FLOAT, "", "", "The workers' mean useful time over their longest") \
    X(communication_efficiency, FLOAT, "", "", "Their longest useful time over elapsed time, or else over Profiled Time") \
    X(parallel_efficiency, FLOAT, "", "", "Their mean useful time over the same")

#define LF_HOSTS(X) \
    X(name, TEXT, "", "", "Host name")

#define LF_THREAD_ROWS(X) \
    X(run, ROW, "runs", "", "The run") \
    X(node, ROW, "hosts", "", "Where it ran") \
    X(process, INT, "", "", "The system's id of its process") \
    X(thread, INT, "", "", "The system's id of the thread") \
    X(rank, INT, "", "", "MPI rank of its process, where the export says") \
    X(helper, FLAG, "", "", "1 for a runtime's own thread, which is no worker") \
    X(time_s, FLOAT, "", "s", "Active, that is sampled, time") \
    X(useful_s, FLOAT, "", "s", "Active time outside MPI, OpenMP, TBB and Pthread")

#define LF_SITES(X) \
    X(loop, ROW, "loops", "", "The source loop it belongs to") \
    X(app, TEXT, "", "", "Application") \
    X(module, TEXT, "", "", "Executable or library") \
    X(folder, TEXT, "", "", "End of the source file's directory, where the export gives it") \
    X(file, TEXT, "", "", "Base name of the source file") \
    X(first_line, INT, "", "", "Lowest line in that file") \
    X(last_line, INT, "", "", "Highest line in that file") \
    X(regions, TEXT, "", "", "Line ranges, as 4-7,12-12,other.h:3-5") \
    X(partial, FLAG, "", "", "1 if the report gave [...]: regions is then only a hull") \
    X(function, TEXT, "", "", "Function, demangled") \
    X(symbol, TEXT, "", "", "Function, as printed") \
    X(level, ENUM, "level", "", "Place in the binary's loop nest") \
    X(edition, INT, "", "", "Equal for those sites of its loop that no edit has moved apart", .since = 2)

#define LF_OBSERVATIONS(X) \
    X(run, ROW, "runs", "", "The run") \
    X(site, ROW, "sites", "", "Where the loop is") \
    X(asm_id, INT, "", "", "ONE View's loop id, unique within one module of one build") \
    LF_MEASURES(X)

#define LF_LOOPS(X) \
    X(app, TEXT, "", "", "Application") \
    X(name, TEXT, "", "", "Name, unique in the application") \
    X(kind, ENUM, "loop_kind", "", "A source loop, or one of the rows that complete a run") \
    X(file, TEXT, "", "", "Base name of the source file") \
    X(first_line, INT, "", "", "Lowest line of its sites") \
    X(last_line, INT, "", "", "Highest line of its sites") \
    X(function, TEXT, "", "", "Function of its first site that has one") \
    X(run_count, INT, "", "", "Runs that have it")

#define LF_PARTS(X) \
    X(app, TEXT, "", "", "Application") \
    X(name, TEXT, "", "", "Name as ONE View prints it; the plainest, where builds differ") \
    X(kind, ENUM, "part_kind", "", "A part that ONE View lists, or a row that completes a run") \
    X(module, TEXT, "", "", "Executable or library") \
    X(category, TEXT, "", "", "The kind of work that has most of its time") \
    X(run_count, INT, "", "", "Runs that have it") \
    X(file, TEXT, "", "", "Of a function: base name of its source file", .since = 3) \
    X(first_line, INT, "", "", "Of an OpenMP region: lowest line in that file", .since = 3) \
    X(last_line, INT, "", "", "Of an OpenMP region: highest line in that file", .since = 3)

/* The tables of a breakdown call their part column `part`, which holds rows of `parts`. */
#define LF_SAMPLES(X, part, parts) \
    X(run, ROW, "runs", "", "The run") \
    X(part, ROW, parts, "", "The " #part) \
    X(time_s, FLOAT, "", "s", "Time, with a loop's assembly versions added up") \
    X(coverage_pct, FLOAT, "", "%", "Coverage, added up likewise") \
    X(versions, INT, "", "", "Rows that were added up: a loop's assembly versions") \
    X(max_time_s, FLOAT, "", "s", "Time of its longest thread, added up likewise", .since = 3)

#define LF_CONFIGS(X) \
    X(name, TEXT, "", "", "Name, unique in the application") \
    X(app, TEXT, "", "", "Application") \
    X(workers, INT, "", "", "Threads over all processes: the median of its runs") \
    X(run_count, INT, "", "", "Repeats") \
    X(first_stat, LONG, "", "", "Its first row in /stats") \
    X(stat_count, INT, "", "", "Its rows in /stats") \
    X(excluded, FLAG, "", "", "1 if it holds superseded runs or copied repeats, and so has no statistics", .since = 3) \
    X(cohort, TEXT, "", "", "Its work and machine; only configs of one cohort are judged against each other", .since = 3)

#define LF_WEIGHTED(X) \
    X(gflops, FLOAT, "", "GFLOP/s", "Floating-point rate, weighted by time") \
    X(vec_ratio_pct, FLOAT, "", "%", "Vectorisation ratio, weighted by time") \
    X(vec_length_pct, FLOAT, "", "%", "Vector length use, weighted by time") \
    X(speedup_balanced, FLOAT, "", "", "Speed-up if perfectly balanced, weighted by time")

#define LF_STATS(X, part, parts) \
    X(config, ROW, "configs", "", "The config") \
    X(part, ROW, parts, "", "The " #part) \
    X(n, INT, "", "", "Repeats that have the " #part) \
    X(versions, INT, "", "", "Most versions in one repeat") \
    X(mean_s, DOUBLE, "", "s", "Mean time") \
    X(stddev_s, DOUBLE, "", "s", "Sample standard deviation; NaN for one repeat") \
    X(min_s, DOUBLE, "", "s", "Shortest time") \
    X(median_s, DOUBLE, "", "s", "Median time") \
    X(max_s, DOUBLE, "", "s", "Longest time") \
    X(coverage_pct, FLOAT, "", "%", "Mean coverage") \
    X(max_time_s, FLOAT, "", "s", "Mean time of its longest thread", .since = 3) \
    X(function_time_s, FLOAT, "", "s", "Of a loop that is in one function: the mean time of that function", .since = 3) \
    LF_WEIGHTED(X)

#define LF_SERIES(X) \
    X(app, TEXT, "", "", "Application") \
    X(name, TEXT, "", "", "The labels its configs share, or its export") \
    X(over, TEXT, "", "", "The label scaled over") \
    X(mode, TEXT, "", "", "strong or weak") \
    X(base_config, ROW, "configs", "", "The reference") \
    X(clock, TEXT, "", "", "What <application> is: total or profiled time") \
    X(fit_along, TEXT, "", "", "What varies among the points of its fits; empty without fits") \
    X(cohort, TEXT, "", "", "That of the reference", .since = 3)

#define LF_SCALING(X, part, parts) \
    X(series, ROW, "series", "", "The series") \
    X(config, ROW, "configs", "", "The point") \
    X(part, ROW, parts, "", "The " #part) \
    X(workers, INT, "", "", "Workers at this point") \
    X(time_s, DOUBLE, "", "s", "Median time") \
    X(speedup, DOUBLE, "", "", "Base time over this time") \
    X(efficiency, DOUBLE, "", "", "Speed-up over the ratio of workers; the speed-up if weak") \
    X(potential_pct, DOUBLE, "", "%", "Share of this run that perfect scaling would save") \
    X(status, ENUM, "scaling_status", "", "Why the ratios are NaN, if they are")

#define LF_FITS(X, part, parts) \
    X(series, ROW, "series", "", "The series") \
    X(part, ROW, parts, "", "The " #part) \
    X(serial_fraction, DOUBLE, "", "", "Amdahl's serial share of the time on one worker") \
    X(error, DOUBLE, "", "", "Root mean square of the fit's relative residuals")

#define LF_COMPARISONS(X) \
    X(app, TEXT, "", "", "Application") \
    X(name, TEXT, "", "", "The labels its configs share, or its export") \
    X(by, TEXT, "", "", "The labels compared by; empty if by config") \
    X(base_config, ROW, "configs", "", "The baseline") \
    X(clock, TEXT, "", "", "What <application> is: total or profiled time") \
    X(cohort, TEXT, "", "", "That of the baseline", .since = 3)

#define LF_COMPARE_ROWS(X, part, parts) \
    X(comparison, ROW, "comparisons", "", "The comparison") \
    X(config, ROW, "configs", "", "The config judged") \
    X(part, ROW, parts, "", "The " #part) \
    X(time_s, DOUBLE, "", "s", "Median time; a part's is that of the mean worker, where both sides give it") \
    X(base_time_s, DOUBLE, "", "s", "The same in the baseline") \
    X(speedup, DOUBLE, "", "", "Base time over this time") \
    X(p_adjusted, DOUBLE, "", "", "The p that decided, corrected for the number of loops; NaN if untested") \
    X(verdict, ENUM, "verdict", "", "What changed")

#define LF_NAMED_TIMES(X) \
    X(run, ROW, "runs", "", "The run") \
    X(name, TEXT, "", "", "Name, as ONE View gives it") \
    X(time_s, FLOAT, "", "s", "Its share of Profiled Time") \
    X(coverage_pct, FLOAT, "", "%", "Share of all samples of all threads")

#define LF_FRESHNESS(X) \
    X(export, ROW, "exports", "", "The export") \
    X(directory, TEXT, "", "", "Of the job file that its path is relative to; empty if none or unknown") \
    X(reader, INT, "", "", "Version of the reader that gave its runs") \
    X(seen_hash, TEXT, "", "", "Hash of what its path last held; empty once another run is there") \
    X(stamp, TEXT, "", "", "Hash of the sizes, times and inodes of those files") \
    X(full_hash, TEXT, "", "", "Hash of all the files that gave its runs, with those of functions and the like") \
    X(former_hashes, TEXT, "", "", "The full_hash of each export that it has replaced, oldest first", .since = 3) \
    X(through_link, FLAG, "", "", "1 if its path leads through a symbolic link", .since = 3) \
    X(data_files, INT, "", "", "How many files of a directory, other than pages, gave its runs", .since = 3) \
    X(patterns, TEXT, "", "", "A hash for each metric of the job that last read it", .since = 3)

#define LF_REMOVED(X) \
    X(path, TEXT, "", "", "Where it was read") \
    X(status, ENUM, "export_status", "", "What it was in /exports") \
    X(message, TEXT, "", "", "Why it was rejected, or what it duplicated") \
    X(labels, TEXT, "", "", "The labels that the job gave it and its runs, as JSON") \
    X(hash, TEXT, "", "", "Hash of the content that was stored") \
    X(seen_hash, TEXT, "", "", "Hash of what its path last held") \
    X(stamp, TEXT, "", "", "Hash of the sizes, times and inodes of those files")

#define LF_SHARED_TEXTS(X) \
    X(text, TEXT, "", "", "A text that the tables of detail point at")

/* The tables of detail; see detail.h. Their texts are rows of /shared_texts. */
#define LF_SHARED_TEXT(X, name, description) X(name, ROW, "shared_texts", "", description)
#define LF_HOT_SPOT(X, run_description) \
    X(run, ROW, "runs", "", run_description) \
    X(asm_id, INT, "", "", "The loop, as in /observations; -1 for a function") \
    LF_SHARED_TEXT(X, module, "Executable or library") \
    LF_SHARED_TEXT(X, function, "The function, or the loop's function, as printed")

#define LF_SOURCE_TEXTS(X) \
    LF_HOT_SPOT(X, "The first run of the export") \
    LF_SHARED_TEXT(X, source, "Each file's name and a colon, and then its lines as NUMBER: TEXT")

#define LF_CQA_ADVICE(X) \
    LF_HOT_SPOT(X, "The first run of the export") \
    LF_SHARED_TEXT(X, confidence, "gain, potential or hint") \
    LF_SHARED_TEXT(X, title, "What it is about") \
    LF_SHARED_TEXT(X, finding, "What CQA has found") \
    LF_SHARED_TEXT(X, details, "What more it says of that") \
    LF_SHARED_TEXT(X, workaround, "What to change")

#define LF_CALL_CHAINS(X) \
    LF_HOT_SPOT(X, "The run") \
    LF_SHARED_TEXT(X, caller, "The function that calls it") \
    LF_SHARED_TEXT(X, place, "FILE:LINE of that call") \
    LF_SHARED_TEXT(X, own_caller, "The nearest function of the chain that is the program's own") \
    LF_SHARED_TEXT(X, own_place, "FILE:LINE of the call that it makes") \
    LF_SHARED_TEXT(X, own_callee, "The function that it calls there, unless that is this one") \
    X(share_pct, FLOAT, "", "%", "Share of the loop's or function's time")

#define LF_FILE_FLAGS(X) \
    X(run, ROW, "runs", "", "The first run of the export") \
    LF_SHARED_TEXT(X, module, "Executable or library") \
    LF_SHARED_TEXT(X, file, "Base name of the source file") \
    LF_SHARED_TEXT(X, options, "The compiler and its flags")

#define LF_SETTINGS(X) \
    X(key, TEXT, "", "", "version or job") \
    X(value, TEXT, "", "", "The root attribute of that name, here under a checksum")

/* T(name, columns, description) */
#define LF_TABLES(T) \
    T(exports, LF_EXPORTS, "An input") \
    T(runs, LF_RUNS, "A profiled execution, in export order") \
    T(sites, LF_SITES, "A distinct place that a report names") \
    T(observations, LF_OBSERVATIONS, "An assembly loop in a run, in run order") \
    T(loops, LF_LOOPS, "A source loop") \
    T(configs, LF_CONFIGS, "The repeats of one experiment") \
    T(series, LF_SERIES, "Configs that differ only in the label scaled over") \
    T(comparisons, LF_COMPARISONS, "Configs that differ only in the labels compared by") \
    T(categories, LF_NAMED_TIMES, "A kind of work in a run: MPI, OpenMP, I/O and so on", .until = 2) \
    T(modules, LF_NAMED_TIMES, "An executable or library in a run", .until = 2) \
    T(settings, LF_SETTINGS, "How the store was made") \
    T(freshness, LF_FRESHNESS, "What was last read of an export, in export order", .since = 2) \
    T(removed, LF_REMOVED, "An export that was removed, and that updates leave out", .since = 2) \
    T(metrics, LF_METRICS, "What was measured of the same row of /runs", .since = 2) \
    T(hosts, LF_HOSTS, "A machine that threads ran on", .since = 2) \
    T(threads, LF_THREAD_ROWS, "A thread of a run, in run order", .since = 2) \
    T(shared_texts, LF_SHARED_TEXTS, "A distinct text of the detail", .since = 3) \
    T(source_texts, LF_SOURCE_TEXTS, "The source of a hot loop or function, in run order", .since = 3) \
    T(cqa_advice, LF_CQA_ADVICE, "A problem that CQA finds in a hot loop or function, in run order", .since = 3) \
    T(call_chains, LF_CALL_CHAINS, "A way in which a hot loop or function is reached, in run order", .since = 3) \
    T(file_flags, LF_FILE_FLAGS, "How a source file was compiled, in run order", .since = 3)

/* Every breakdown has these; those of the loops are in the root group.
 * B(name, columns, what follows "A loop " in its description, the format that brought it for the
 * other breakdowns, ...) */
#define LF_BREAKDOWN_TABLES(B, ...) \
    B(samples, LF_SAMPLES, "in a run, in run order", 2, __VA_ARGS__) \
    B(stats, LF_STATS, "in a config, over the repeats that have it", 2, __VA_ARGS__) \
    B(scaling, LF_SCALING, "at a point of a series", 2, __VA_ARGS__) \
    B(fits, LF_FITS, "in a strong series of four points or more", 3, __VA_ARGS__) \
    B(compare, LF_COMPARE_ROWS, "in a config against its baseline", 2, __VA_ARGS__)

#define LF_FIGURE_MEMBER(name, type, ...) lf_cell_##type name;
#define LF_MEMBER(name, type, ...) lf_cell_##type *name;
#define LF_DECLARE_TYPE(name, members) \
    typedef union { \
        lf_table table; \
        struct { \
            LF_TABLE_HEAD; \
            members \
        }; \
    } lf_##name;
#define LF_DECLARE_TABLE(name, COLUMNS, ...) \
    LF_DECLARE_TYPE(name, COLUMNS(LF_MEMBER)) \
    extern const lf_schema lf_##name##_schema;
/* One type serves every breakdown, with the member `part`. Its own schema is that of the loops. */
#define LF_DECLARE_BREAKDOWN_TABLE(name, COLUMNS, ...) \
    LF_DECLARE_TYPE(name, COLUMNS(LF_MEMBER, part, "")) \
    extern const lf_schema lf_##name##_schema;

#define LF_DESCRIBE(name, kind, detail, units, ...) \
    {#name, detail, units, .type = LF_##kind, .description = __VA_ARGS__},
#define LF_DEFINE_SCHEMA(symbol, path, described, ...) \
    static const lf_column symbol##_columns[] = {described}; \
    const lf_schema lf_##symbol##_schema = { \
        path, .columns = symbol##_columns, \
        .column_count = sizeof symbol##_columns / sizeof(lf_column), .description = __VA_ARGS__};
#define LF_DEFINE_TABLE(name, COLUMNS, ...) \
    LF_DEFINE_SCHEMA(name, #name, COLUMNS(LF_DESCRIBE), __VA_ARGS__)

/* An empty table: `lf_stats stats = LF_EMPTY(stats);` */
#define LF_EMPTY(name) ((lf_##name){.table = {.schema = &lf_##name##_schema}})
/* A column's index, and the set of just that column: LF_BIT(stats, median_s). */
#define LF_INDEX(name, member) \
    ((int)((offsetof(lf_##name, member) - offsetof(lf_table, column)) / sizeof(void *)))
#define LF_BIT(name, member) ((lf_columns)1 << LF_INDEX(name, member))

LF_TABLES(LF_DECLARE_TABLE)
LF_BREAKDOWN_TABLES(LF_DECLARE_BREAKDOWN_TABLE, )
LF_DECLARE_TYPE(parts, LF_PARTS(LF_MEMBER))
/* clang-format on */

/* A breakdown divides the Profiled Time of each run into parts of one sort, and a rest. This
 * numbers them, as --of does. Files are not stored: questions add them up from the loops. */
typedef enum {
    LF_OF_LOOP,
    LF_OF_FUNCTION,
    LF_OF_MODULE,
    LF_OF_CATEGORY,
    LF_STORED_BREAKDOWNS,
    LF_OF_FILE = LF_STORED_BREAKDOWNS,
    LF_BREAKDOWNS
} lf_of;

/* All that differs from one breakdown to another. */
typedef struct {
    const char *noun, *plural;
    /* How the parts of two runs are found to be the same. Loops have no lasting name; see
     * src/match. */
    enum { LF_BY_MATCHING, LF_BY_MODULE_AND_NAME, LF_BY_NAME } identity;
    /* The column of /sites by which loops add up to such parts, for runs that do not list them; or
     * NULL. */
    const char *site_column;
    const lf_schema *parts, *samples, *stats, *scaling, *fits, *compare; /* NULL if not stored */
    const lf_schema *in_format_1; /* the table that held the samples in format 1; or NULL */
} lf_breakdown;

extern const lf_breakdown lf_breakdowns[LF_BREAKDOWNS];

#define LF_NUMBER_TABLE(name, ...) LF_TABLE_##name,
#define LF_NUMBER_BREAKDOWN_TABLE(name, ...) LF_BREAKDOWN_TABLE_##name,
enum { LF_BREAKDOWN_TABLES(LF_NUMBER_BREAKDOWN_TABLE, ) LF_TABLES_OF_A_BREAKDOWN };
enum {
    LF_TABLES(LF_NUMBER_TABLE) LF_OTHER_TABLES,
    /* Each breakdown also has a table of parts. /loops is already in LF_TABLES, hence the - 1. */
    LF_TABLE_COUNT = LF_OTHER_TABLES + LF_STORED_BREAKDOWNS * (LF_TABLES_OF_A_BREAKDOWN + 1) - 1
};

/* Every stored table, then NULL. */
extern const lf_schema *const lf_schemas[];
const lf_schema *lf_schema_named(const char *name);
/* For a table that is no longer written, the one that has its figures; else NULL. */
const lf_schema *lf_successor_of(const lf_schema *schema);

/* A closed set of names. */
typedef struct {
    const char *name;
    const char *const *members;
    const int *since; /* by member: the format that brought it */
    int count;
} lf_enum;

/* How many members a set has in a store of that format. */
int lf_enum_count_in(const lf_enum *set, int format);

/* Every set, then one with a NULL name. */
extern const lf_enum lf_enums[];
const lf_enum *lf_enum_named(const char *name);
/* The name of a value of a set such as "verdict". */
const char *lf_enum_member(const char *set, int value);

#endif
