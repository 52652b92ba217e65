/* Usage: dump_export EXPORT
 * Prints all that the reader hands over as rows of tab-separated cells. The first names the row's
 * kind, and the second its run. */
#include "read/read.h"

#include <stdio.h>

#define METRIC_NAME(name, ...) #name,
static const char *const metric_names[] = {LF_RUN_METRICS(METRIC_NAME)};

static void add_parts(lf_buffer *out, const char *kind, const char *run, lf_listed_parts parts)
{
    for (size_t i = 0; i < parts.count; i++)
        lf_buffer_format(out, "%s\t%s\t%s\t%.9g\t%.9g\n", kind, run, parts.items[i].name,
                         parts.items[i].time_s, parts.items[i].coverage_pct);
}

static void add_functions(lf_buffer *out, const lf_run *run)
{
    for (size_t i = 0; i < run->functions.count; i++) {
        const lf_listed_part *it = &run->functions.items[i];
        lf_buffer_format(out, "function\t%s\t%s\t%s\t%s\t%.9g\t%.9g\n", run->name, it->module,
                         it->name, it->category, it->time_s, it->coverage_pct);
    }
    for (size_t i = 0; i < run->splits.count; i++) {
        const lf_split *it = &run->splits.items[i];
        lf_buffer_format(out, "split\t%s\t%s\t%s\t%.9g\n", run->name,
                         run->functions.items[it->function].name, it->category, it->share_pct);
    }
}

static void add_run(lf_buffer *out, const lf_run *run, const lf_places *places)
{
    const char *name = run->name;
    lf_buffer_format(out, "run\t%s\t%d\t%d\t%d\t%d\t%.9g\t%.9g\t%.9g\n", name, run->has_functions,
                     run->stated_processes, run->observed_threads, run->observed_workers,
                     run->total_time_s, run->profiled_time_s, run->sample_period_s);
    for (size_t i = 0; i < run->facts.count; i++)
        lf_buffer_format(out, "fact\t%s\t%s\t%s\n", name, run->facts.items[i].key,
                         run->facts.items[i].value);
    for (int m = 0; m < LF_METRIC_COUNT; m++)
        if (!isnan(run->metrics[m]))
            lf_buffer_format(out, "metric\t%s\t%s\t%.9g\n", name, metric_names[m], run->metrics[m]);
    add_parts(out, "category", name, run->categories);
    add_parts(out, "module", name, run->modules);
    add_functions(out, run);
    for (size_t i = 0; i < run->thread_times.count; i++) {
        const lf_thread *it = &run->thread_times.items[i];
        lf_buffer_format(out, "thread\t%s\t%s\t%d\t%d\t%d\t%d\t%.9g\t%.9g\n", name, it->node,
                         it->process, it->thread, it->rank, it->helper, it->time_s, it->useful_s);
    }
    const lf_observations *loops = &run->observations;
    for (size_t i = 0; i < loops->rows; i++) {
        const lf_place *place = &places->list.items[loops->site[i]];
        lf_buffer_format(out, "loop\t%s\t%s\t%s\t%d\t%.9g\t%d\n", name, place->module,
                         place->symbol, loops->asm_id[i], loops->time_s[i],
                         loops->issues ? loops->issues[i] : -1);
    }
}

static void add_export(lf_buffer *out, const lf_reader *reader, lf_hash128 hash,
                       const lf_export *export, const lf_places *places)
{
    char own[LF_HASH128_TEXT], full[LF_HASH128_TEXT];
    lf_hash128_format(hash, own);
    lf_hash128_format(lf_reader_full_hash(reader), full);
    lf_buffer_format(out, "export\t\t%s\t%s\t%d\n", own, full, export->only_innermost_loops);
    for (size_t r = 0; r < export->run_count; r++)
        add_run(out, &export->runs[r], places);
    const lf_interner *warnings = lf_reader_warnings(reader);
    for (size_t i = 0; i < warnings->keys.count; i++)
        lf_buffer_format(out, "warning\t\t%s\n", warnings->keys.items[i].data);
}

int main(int argc, char **argv)
{
    if (argc != 2)
        return LF_EXIT_USAGE;
    lf_places places = {0};
    lf_reader *reader = lf_reader_create(&places);
    lf_hash128 hash;
    lf_export export;
    lf_error error;
    lf_buffer out = {0};
    bool is_read = lf_reader_load(reader, argv[1], "in", &hash, &error) == LF_READ_OK &&
                   lf_reader_parse(reader, &export, &error) == LF_READ_OK;
    if (is_read)
        add_export(&out, reader, hash, &export, &places);
    else
        lf_buffer_format(&out, "%s\n", error.message);
    bool is_printed = fputs(lf_buffer_text(&out), is_read ? stdout : stderr) >= 0;
    lf_buffer_free(&out);
    lf_reader_destroy(reader);
    lf_places_free(&places);
    return !is_read || !is_printed || fflush(stdout) != 0;
}
