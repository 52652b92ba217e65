/* From metadata to what a run records. */
#include "read/oneview/experiment/flags.h"
#include "read/oneview/experiment/launch.h"
#include "read/oneview/experiment/metadata.h"

static int32_t count_or(const lf_metadata *metadata, lf_item item, int32_t otherwise)
{
    double count = lf_metadata_number(metadata, item);
    return count >= 1 && count <= INT32_MAX ? (int32_t)count : otherwise;
}

static void set_fact(lf_run *run, lf_arena *arena, const char *key, lf_span value)
{
    value = lf_trim(value);
    if (value.size)
        lf_pairs_set(&run->facts, arena, key, lf_arena_span(arena, value));
}

/* Takes one module's part of a list such as "+ a: GNU C17 -O3 + b: N/A". Some versions separate the
 * modules by line breaks instead. */
static lf_span take_compilation(lf_span *list)
{
    for (size_t at = 0; at < list->size; at++) {
        lf_span rest = lf_from(*list, at);
        if (lf_take_prefix(&rest, "+ ")
                ? !at || lf_is_space(list->data[at - 1])
                : lf_take_prefix(&rest, "\\n") || lf_take_prefix(&rest, "\n")) {
            lf_span part = lf_before(*list, at);
            *list = rest;
            return lf_trim(part);
        }
    }
    lf_span part = *list;
    list->size = 0;
    return lf_trim(part);
}

/* Sets the compiler and its flags from one module of the list. The best is the one named like the
 * app; then any that is no library, as a link may have renamed the executable; then a library. */
static void describe_compiler(lf_run *run, lf_span list, lf_arena *arena)
{
    enum { NONE, LIBRARY, PROGRAM, EXECUTABLE };
    lf_span chosen = lf_before(list, 0);
    for (int best = NONE; list.size;) {
        lf_span options = take_compilation(&list), module = lf_take_until(&options, ':');
        options = lf_trim(options);
        int rank = lf_span_is(module, run->app) ? EXECUTABLE
                   : lf_contains(module, ".so") ? LIBRARY
                                                : PROGRAM;
        if (options.size && !lf_is_word(options, "N/A") && rank > best) {
            chosen = options;
            best = rank;
        }
    }
    lf_span flags = chosen;
    size_t end = lf_has_prefix(chosen, "-")      ? 0
                 : lf_take_through(&flags, " -") ? chosen.size - flags.size - 1
                                                 : chosen.size;
    set_fact(run, arena, "compiler", lf_before(chosen, end));
    set_fact(run, arena, "compiler_flags", lf_from(chosen, end));
}

static void describe_executable(lf_run *run, const lf_metadata *metadata, lf_arena *arena)
{
    const char *path = metadata->items[LF_ITEM_EXECUTABLE], *pages = metadata->items[LF_ITEM_PAGES];
    lf_span name = lf_last_component(lf_span_of(path ? path : ""));
    if (!name.size && pages) { /* the folder of pages is named after it */
        name = lf_span_of(pages);
        name = lf_take_until(&name, '/');
        if (!lf_take_suffix(&name, "_one_html"))
            name.size = 0;
        (void)lf_take_suffix(&name, "_stability");
    }
    if (name.size)
        run->app = lf_arena_span(arena, name);
    set_fact(run, arena, "executable", name);
}

static void describe_metrics(lf_run *run, const lf_metadata *metadata)
{
    /* Where the processor has no counter for these, ONE View writes 0. */
    static const int counted[] = {LF_METRIC_gflops, LF_METRIC_total_energy, LF_METRIC_total_power};
    const double largest = 1e30, default_rate = 200;
    for (int m = 0; m < LF_METRIC_COUNT; m++) {
        double value = lf_metadata_number(metadata, (lf_item)(LF_ITEM_METRICS + m));
        run->metrics[m] = value < largest ? (float)value : NAN;
    }
    for (size_t i = 0; i < LF_COUNT(counted); i++)
        if (run->metrics[counted[i]] == 0)
            run->metrics[counted[i]] = NAN;
    double rate = lf_metadata_number(metadata, LF_ITEM_SAMPLING_RATE);
    run->sample_period_s = rate == 0 ? 1 / default_rate : rate >= 1 ? 1 / rate : NAN;
}

static void set_count(lf_run *run, lf_arena *arena, const char *key, int32_t count)
{
    if (count > 0)
        lf_pairs_set(&run->facts, arena, key, lf_arena_format(arena, "%d", count));
}

/* Sets the facts about how the run was launched. At this point `run->stated_threads` holds only
 * what was asked of OpenMP, not a count inferred from the observed threads. */
static void describe_launch(lf_run *run, const lf_metadata *metadata, lf_arena *arena)
{
    const char *launcher = metadata->items[LF_ITEM_MPI_COMMAND];
    set_fact(run, arena, "command", lf_plain_command(metadata->items[LF_ITEM_COMMAND], arena));
    set_fact(run, arena, "mpi_command", lf_plain_command(launcher, arena));
    set_count(
        run, arena, "requested_processes",
        lf_requested_processes(launcher, count_or(metadata, LF_ITEM_REQUESTED_PROCESSES, -1)));
    set_count(run, arena, "requested_threads",
              run->stated_threads > 0 ? run->stated_threads
                                      : count_or(metadata, LF_ITEM_REQUESTED_THREADS, -1));
}

void lf_describe_run(lf_run *run, const lf_metadata *metadata, lf_arena *arena)
{
    static const struct {
        lf_item item;
        const char *key;
    } facts[] = {{LF_ITEM_HOST, "host"},
                 {LF_ITEM_HOSTS, "host"},
                 {LF_ITEM_DATE, "date"},
                 {LF_ITEM_CPU, "cpu"},
                 {LF_ITEM_ARCHITECTURE, "architecture"},
                 {LF_ITEM_MICROARCHITECTURE, "microarchitecture"},
                 {LF_ITEM_OS, "os"},
                 {LF_ITEM_VERSION, "maqao_version"},
                 {LF_ITEM_DATASET, "dataset"},
                 {LF_ITEM_EXPERIMENT_NAME, "experiment"},
                 {LF_ITEM_COMMENT, "comment"}};
    for (size_t i = 0; i < LF_COUNT(facts); i++)
        if (metadata->items[facts[i].item])
            set_fact(run, arena, facts[i].key, lf_span_of(metadata->items[facts[i].item]));
    describe_executable(run, metadata, arena);
    if (metadata->items[LF_ITEM_COMPILATION])
        describe_compiler(run, lf_span_of(metadata->items[LF_ITEM_COMPILATION]), arena);
    if (metadata->items[LF_ITEM_FLAG_ISSUES])
        set_fact(run, arena, "missing_flags",
                 lf_missing_flags(lf_span_of(metadata->items[LF_ITEM_FLAG_ISSUES]), arena));
    describe_metrics(run, metadata);

    run->total_time_s = lf_metadata_number(metadata, LF_ITEM_TOTAL_TIME);
    run->profiled_time_s = lf_metadata_number(metadata, LF_ITEM_PROFILED_TIME);
    run->stated_processes = count_or(metadata, LF_ITEM_PROCESSES, run->stated_processes);
    run->observed_threads = count_or(metadata, LF_ITEM_OBSERVED_THREADS, -1);
    if (run->stated_threads < 0)
        run->stated_threads = count_or(metadata, LF_ITEM_LAUNCHED_THREADS, -1);
    describe_launch(run, metadata, arena);
    /* The largest count of threads in a process is used only if every process has that many. */
    int32_t most = count_or(metadata, LF_ITEM_MOST_THREADS, -1);
    if (run->stated_threads < 0 && most > 0 && run->stated_processes > 0 &&
        (int64_t)most * run->stated_processes == run->observed_threads)
        run->stated_threads = most;
}
