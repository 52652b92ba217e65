#include "aggregate/aggregate.h"
#include "base/file.h"
#include "base/log.h"
#include "cli/commands.h"
#include "cli/compare.h"
#include "cli/output_file.h"
#include "init/draft.h"
#include "parallel/team.h"
#include "study/names.h"

#include <errno.h>
#include <signal.h>
#include <unistd.h>

static const char description[] =
    "Compares two folders, archives or reports, with no job and no store. They are taken\n"
    "for one program. Repeats on each side are pooled, and series are paired point by\n"
    "point. It prints what compare and explain would, and how each series scales.\n\n"
    "With --fail-over, the exit status is that of compare.";

static const char examples[] = "  loopfold diff results/main results/patched\n"
                               "  loopfold diff old.tar.gz new.tar.gz --fail-over 5";

static bool has_both_sides(const lf_survey *survey, const char *const *inputs, lf_error *error)
{
    size_t counts[2] = {0};
    for (size_t i = 0; i < survey->exports.count; i++)
        counts[survey->exports.items[i].side]++;
    for (int side = 0; side < 2; side++) {
        if (counts[side])
            continue;
        if (survey->unread.count)
            return LF_FAIL(error, "%s has no run to compare; %s", inputs[side],
                           survey->unread.items->cause);
        if (survey->copies.keys.count || lf_same(inputs[0], inputs[1]))
            return LF_FAIL(error, "%s has only runs that %s has too", inputs[side], inputs[!side]);
        return LF_FAIL(error, "%s has no ONE View report or Caliper file", inputs[side]);
    }
    return true;
}

static bool write_job(const lf_draft *draft, const char *path, lf_error *error)
{
    FILE *stream = lf_output_open(path, error);
    if (stream)
        lf_draft_write(draft, stream);
    return stream && lf_output_close(stream, true, error);
}

/* Runs the job in this process. Any failure has been printed by the time it returns. */
static lf_exit aggregate(const char *job, const char *store, lf_error *error)
{
    lf_timings timings = lf_timings_start();
    const lf_aggregate_options options = {.job_file = job, .output = store, .quiet = true};
    lf_exit status = lf_team_start(LF_LAUNCH_ALONE, error) ? lf_aggregate(&options, &timings)
                                                           : (lf_exit)lf_failure(error);
    lf_team_stop();
    /* Aggregating ignores SIGPIPE. Restore it, so that the command ends quietly if nobody reads the
     * answer. */
    (void)signal(SIGPIPE, SIG_DFL); /* it fails only for an unknown signal */
    return status;
}

/* The store is deleted as soon as it is open, so that nothing stays behind if a pipe ends the
 * command. Returns NULL after a failure, which has been reported. */
static const lf_query *open_store_of(const lf_draft *draft, const lf_shared_options *given,
                                     lf_contents *contents, lf_exit *status, lf_arena *arena)
{
    lf_error error;
    const char *parent = getenv("TMPDIR");
    char *directory = lf_arena_text(
        arena, lf_path_join(arena, parent && *parent ? parent : "/tmp", "loopfold-XXXXXX"));
    if (!mkdtemp(directory)) {
        lf_log_error("cannot make %s: %s; set TMPDIR to a directory that can be written", directory,
                     strerror(errno));
        *status = LF_EXIT_FAILED;
        return NULL;
    }
    const char *job = lf_path_join(arena, directory, "job.json"),
               *store = lf_path_join(arena, directory, "diff.h5");
    *status =
        write_job(draft, job, &error) ? aggregate(job, store, &error) : (lf_exit)lf_failure(&error);
    const lf_query *query = NULL;
    if (*status == LF_EXIT_OK || *status == LF_EXIT_REJECTED) {
        query = lf_open_query(contents, store, &given->conditions, given->across,
                              LF_RUNS_THAT_COUNT, &error);
        *status = query ? *status : (lf_exit)lf_failure(&error);
    }
    /* After a failure the files may not exist, and rmdir tells if any is left. */
    (void)unlink(job);
    (void)unlink(store);
    if (rmdir(directory) != 0)
        lf_log_warning("cannot remove %s: %s", directory, strerror(errno));
    return query;
}

static lf_answer_status explain(void *request, const lf_query *query, lf_result *result,
                                lf_error *error)
{
    return lf_ask_explain(query, request, result, error);
}

static lf_answer_status scale(void *request, const lf_query *query, lf_result *result,
                              lf_error *error)
{
    return lf_ask_scaling(query, request, result, NULL, error);
}

static bool answer(const lf_question *compare, const lf_shared_options *given,
                   const lf_draft *draft, const lf_query *query, lf_error *error)
{
    lf_compare_request *request = &((lf_compare_settings *)compare->arguments)->request;
    request->groups = draft->requests.compare;
    request->omits_ledgers = true;
    if (!lf_put_question(compare, given, query, error))
        return false;
    /* With a gate, print nothing more, so that its outcome is the last line. */
    if (!lf_is_for_people(given) || request->criteria.gate || *compare->metric)
        return true;
    /* --sort names a column of `compare`, which the other tables may lack, so they ignore it. */
    lf_shared_options rest = *given;
    rest.sort = NULL;
    lf_explain_request pairs = {.comparisons = request->groups, .omits_lone_configs = true};
    lf_series_request series = {0};
    (void)putchar('\n'); /* main reports a failure */
    if (!lf_put_question(&(lf_question){.arguments = &pairs, .answer = explain}, &rest, query,
                         error))
        return false;
    if (!draft->requests.series.list.count || given->conditions.count)
        return true;
    (void)putchar('\n');
    return lf_put_question(&(lf_question){.arguments = &series, .answer = scale}, &rest, query,
                           error);
}

/* Warns of the configs in BEFORE that nothing is set against. `compare` does not: it tells only of
 * a config that lacks its baseline. */
static void warn_of_unused_baselines(const lf_drafted_requests *requests, lf_arena *arena)
{
    enum { SHOWN = 5 };
    const lf_catalog *catalog = &requests->catalog;
    const char *const *sides = lf_keyed_column(&catalog->labels, "side");
    const char *const *names = lf_short_config_names(catalog, NULL, LF_IN_APP, arena);
    bool *is_used = lf_arena_alloc(arena, catalog->configs.rows, sizeof *is_used);
    for (const lf_group *it = requests->comparisons.list.items;
         it < requests->comparisons.list.items + requests->comparisons.list.count; it++)
        is_used[it->configs[it->base]] = true;
    lf_texts unused = {0};
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        if (!is_used[config] && lf_same(lf_config_value(catalog, sides, config), "before"))
            LF_PUSH(unused, names[config]);
    if (unused.count)
        lf_log_warning("nothing is set against %s",
                       lf_list(arena, unused.items, unused.count, SHOWN));
    free(unused.items);
}

static bool is_gate(const lf_question *compare)
{
    return ((const lf_compare_settings *)compare->arguments)->judging.fail_over != NULL;
}

static size_t count_configs_before(const lf_catalog *catalog)
{
    const char *const *sides = lf_keyed_column(&catalog->labels, "side");
    size_t count = 0;
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++)
        count += lf_same(lf_config_value(catalog, sides, config), "before");
    return count;
}

static int diff(const lf_question *compare, lf_shared_options *given)
{
    lf_error error;
    lf_job job = lf_job_empty();
    lf_draft draft = {0};
    lf_contents contents = {0};
    lf_exit status = LF_EXIT_OK;
    const lf_job_sources sources = {.inputs = given->operands.items, .input_count = 2};
    bool ok = lf_job_load(&job, &sources, NULL, &error) &&
              lf_draft_sides(&job, ".", &draft, &error) &&
              has_both_sides(&draft.survey, given->operands.items, &error);
    /* Where the sides have no labels in common, all share one baseline. */
    if (ok && !draft.requests.compare.baseline) {
        LF_PUSH(given->conditions, "side=after");
        ok = !is_gate(compare) || count_configs_before(&draft.requests.catalog) == 1 ||
             LF_FAIL(&error,
                     "the gate cannot tell what to set against what: %s holds several configs, and "
                     "none has the labels of one in %s. Give it the folder of one",
                     given->operands.items[0], given->operands.items[1]);
    }
    const lf_query *query =
        ok ? open_store_of(&draft, given, &contents, &status, &job.arena) : NULL;
    if (!ok || (query && !answer(compare, given, &draft, query, &error)))
        status = (lf_exit)lf_failure(&error);
    else if (query && !is_gate(compare))
        warn_of_unused_baselines(&draft.requests, &job.arena);
    lf_contents_close(&contents);
    lf_draft_free(&draft);
    lf_job_free(&job);
    return (int)status;
}

int lf_command_diff(int argc, char **argv)
{
    lf_compare_settings settings = {.judging.gate.is_store_temporary = true};
    const lf_option options[] = {LF_COMPARE_OPTIONS(settings)};
    lf_question compare =
        lf_compare_question((lf_syntax){"diff BEFORE AFTER [OPTION]...", description, examples,
                                        options, LF_COUNT(options)},
                            &settings);
    compare.least = compare.most = 1;
    lf_shared_options given = {0};
    lf_error error;
    bool help, ok = lf_parse_question(&compare, argc, argv, &given, &help, &error);
    if (ok && !help && given.operands.count < 2)
        ok = LF_MISUSE(&error, "two inputs are needed. Usage: loopfold %s", compare.syntax.usage);
    int status = LF_EXIT_OK;
    if (!ok || (!help && !lf_check_question(&compare, &given, &error)))
        status = lf_failure(&error);
    else if (!help)
        status = diff(&compare, &given);
    lf_shared_options_free(&given);
    /* A gate could not judge an export that was rejected, so it must not pass. */
    if (status == LF_EXIT_REJECTED && settings.judging.fail_over)
        return settings.judging.gate.failed ? LF_EXIT_REGRESSION : LF_EXIT_FAILED;
    return lf_gate_status(&settings.judging, status);
}
