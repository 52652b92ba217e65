#include "aggregate/aggregate.h"

#include "aggregate/changes.h"
#include "aggregate/collect.h"
#include "aggregate/derive.h"
#include "aggregate/finish.h"
#include "aggregate/read.h"
#include "aggregate/summary.h"
#include "aggregate/write.h"
#include "base/log.h"
#include "parallel/team.h"

#include <stdio.h>

/* The results of the stages so far. Only this file sees them together. */
typedef struct {
    const lf_aggregate_options *options;
    lf_timings *timings;
    lf_job job;
    lf_staging output;
    lf_plan plan;
    lf_rank_runs rank_runs;
    lf_inventory *inventory;
    lf_numbering numbering;
    lf_matching matching;
    lf_grouping *grouping;
    lf_numbered_breakdowns breakdowns;
    lf_reduction reductions[LF_STORED_BREAKDOWNS];
    lf_writer *writer;
} results;

typedef enum { ALL_RANKS, ROOT_ALONE } worker;

/* Ends a phase of --timings, and returns `ok`. */
static bool ended(const results *it, const char *phase, worker who, bool ok)
{
    const double long_job_s = 5;
    lf_timings_mark(it->timings, phase, who == ROOT_ALONE);
    double elapsed = lf_timings_elapsed(it->timings);
    if (ok && lf_is_root() && !it->options->quiet && elapsed > long_job_s)
        lf_log_note("%s: done after %.0f s", phase, elapsed);
    return ok;
}

static bool pass_on(bool ok, lf_buffer *content, lf_error *error)
{
    if (!lf_team_agree(ok, error))
        return false;
    lf_team_broadcast(content);
    return true;
}

static bool plan(results *it, lf_error *error)
{
    const lf_aggregate_options *options = it->options;
    const lf_job_sources sources = {options->inputs, options->input_count, options->job_file,
                                    options->files_from, options->output};
    bool ok = lf_job_load(&it->job, &sources, &(lf_job_sharing){lf_is_root(), pass_on}, error);
    ok =
        lf_team_agree(ok, error) &&
        (options->dry_run ? lf_staging_look(&it->output, it->job.output, error)
                          : lf_staging_begin(&it->output, it->job.output, options->hints, error)) &&
        lf_stage_plan(options, &it->job, &it->output, &it->plan, error);
    return ended(it, "plan", ALL_RANKS, ok);
}

static bool list_exports(results *it, lf_error *error)
{
    lf_stage_read(it->options, &it->plan, &it->output.file, &it->rank_runs);
    ended(it, "read", ALL_RANKS, true);
    bool ok = lf_stage_catalog(it->options, &it->plan, &it->rank_runs, &it->inventory,
                               &it->numbering, error);
    return ended(it, "catalog", ROOT_ALONE, ok);
}

static bool reduce(results *it, lf_error *error)
{
    lf_stage_match(&it->rank_runs, &it->numbering, &it->matching);
    bool ok = lf_stage_group(&it->plan.requests, it->inventory, &it->numbering, &it->matching,
                             &it->grouping, error);
    if (!ended(it, "match", ALL_RANKS, ok))
        return false;
    lf_stage_break_down(&it->rank_runs, &it->numbering, &it->matching, &it->breakdowns);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        lf_stage_reduce(&it->numbering, &it->breakdowns.of[of], &it->output.file,
                        &it->reductions[of]);
    return ended(it, "reduce", ALL_RANKS, true);
}

/* The scribe can take nothing until it has sent its own statistics. It then gets the text at once,
 * so that it writes while root collects the rest and computes. */
static void derive(const results *it)
{
    int next = 1;
    for (; next <= lf_scribe_rank(); next++)
        lf_receive_statistics(it->reductions, next);
    lf_scribe *scribe = lf_scribe_create(it->writer);
    lf_hand_over_texts(&it->plan, it->inventory, &it->matching, &it->breakdowns, it->reductions,
                       scribe);
    for (; next < lf_team_size(); next++)
        lf_receive_statistics(it->reductions, next);
    lf_stage_derive(&it->plan.requests, it->grouping, &it->breakdowns, it->reductions, scribe);
    lf_scribe_destroy(scribe);
}

static bool write_store(results *it, lf_error *error)
{
    const lf_writer_options options = {.output = &it->output.file,
                                       .collective = lf_team_size() > 1,
                                       .compress = it->plan.compress,
                                       .hints = it->options->hints};
    it->writer = lf_stage_write(&options, &it->output, &it->rank_runs, &it->numbering,
                                &it->matching, &it->breakdowns, it->reductions);
    if (!ended(it, "write", ALL_RANKS, lf_staging_hand_over(&it->output, error)))
        return false;

    if (!lf_is_root())
        lf_send_statistics(it->reductions);
    if (lf_is_scribe())
        lf_writer_resume(it->writer);
    if (lf_is_root())
        derive(it);
    else if (lf_is_scribe())
        lf_scribe_serve(it->writer);
    if (lf_is_scribe())
        lf_finish_store(&it->plan, it->writer);
    /* While the scribe finishes, the other ranks sync what they wrote. */
    bool ok = lf_is_scribe() || lf_staging_sync(&it->output, error);
    lf_team_sleeping_barrier();
    return ended(it, "derive", ROOT_ALONE, lf_team_agree(ok, error)) &&
           ended(it, "publish", ALL_RANKS, lf_staging_publish(&it->output, error));
}

static void report(const results *it)
{
    const lf_aggregate_options *options = it->options;
    (options->dry_run ? lf_print_intentions : lf_print_changes)(&it->plan, it->inventory);
    if (options->quiet)
        return;
    (void)fflush(stdout);
    lf_print_export_counts(&it->plan, it->inventory);
    if (options->dry_run)
        lf_log_note("Wrote nothing: this was a dry run");
    else
        lf_print_summary(&it->numbering, it->grouping, it->job.output,
                         lf_timings_elapsed(it->timings));
    lf_suggest_init(options, it->inventory);
}

static void release(results *it)
{
    lf_writer_destroy(it->writer);
    for (lf_of of = 0; of < LF_STORED_BREAKDOWNS; of++)
        lf_reduction_free(&it->reductions[of]);
    lf_numbered_breakdowns_free(&it->breakdowns);
    lf_grouping_destroy(it->grouping);
    lf_matching_free(&it->matching);
    lf_arena_free(&it->numbering.arena);
    lf_inventory_destroy(it->inventory);
    lf_rank_runs_free(&it->rank_runs);
    lf_plan_free(&it->plan);
    lf_staging_end(&it->output);
    lf_job_free(&it->job);
}

lf_exit lf_aggregate(const lf_aggregate_options *options, lf_timings *timings)
{
    results it = {.options = options, .timings = timings, .job = lf_job_empty()};
    lf_error error = {0};
    bool ok = plan(&it, &error) && list_exports(&it, &error) &&
              (options->dry_run || (reduce(&it, &error) && write_store(&it, &error)));
    if (!ok && lf_is_root())
        lf_log_error("%s", error.message);
    if (ok && lf_is_root())
        report(&it);
    if (ok && options->timings)
        lf_timings_print(timings);

    bool rejected = it.inventory && it.inventory->rejected && !options->allow_rejected;
    release(&it);
    /* A launcher kills all ranks as soon as one exits with a failure. This collective call also
     * keeps the others from exiting before root has printed its messages. */
    rejected = lf_team_max(rejected);
    if (!ok)
        return error.status;
    return rejected ? LF_EXIT_REJECTED : LF_EXIT_OK;
}
