#include "cli/ask.h"
#include "cli/commands.h"
#include "cli/ranks.h"
#include "query/removal.h"
#include "query/where.h"

typedef struct {
    lf_words conditions;
    bool rejected, force;
} request;

static bool choose(const void *context, const char *store, bool *exports, size_t count,
                   lf_error *error)
{
    const request *given = context;
    return lf_choose_exports(store, given->conditions.items, given->conditions.count,
                             given->rejected, exports, count, error);
}

static bool check_request(const request *given, lf_error *error)
{
    for (size_t i = 0; !given->force && i < given->conditions.count; i++)
        if (lf_has_empty_value(given->conditions.items[i]))
            return LF_MISUSE(
                error,
                "--where '%s' has an empty value, as from a shell variable that is not "
                "set; to choose runs by whether they lack the label, add --force",
                given->conditions.items[i]);
    return given->conditions.count || given->rejected ||
           LF_MISUSE(error, "say what to remove: --where KEY=VALUE, or --rejected");
}

int lf_command_remove(int argc, char **argv)
{
    lf_timings timings = lf_timings_start();
    request given = {0};
    lf_words operands = {0};
    lf_aggregate_options job = {.update = true, .removal = {choose, &given}};
    const lf_option options[] = {
        lf_where_option(&given.conditions),
        {"rejected", 0, NULL, "take out rejections, not runs", .flag = &given.rejected},
        {"force", 0, NULL, "allow a condition with an empty value", .flag = &given.force},
        {"dry-run", 0, NULL, "list what would go and stay, and write nothing",
         .flag = &job.dry_run},
        {"quiet", 'q', NULL, "print only what is removed, warnings and errors",
         .flag = &job.quiet}};
    const lf_syntax syntax = {
        "remove STORE [OPTION]...",
        "Takes the exports whose runs meet every --where out of a store, or its old\n"
        "rejections. The store is replaced as safely as by an update. Later updates leave\n"
        "them out, until their content changes.",
        "  loopfold remove nightly.h5 --where night=42 --dry-run\n"
        "  loopfold remove nightly.h5 --rejected",
        options, LF_COUNT(options)};

    lf_error error;
    bool help, ok = lf_parse_options(&syntax, argc, argv, &operands, &help, &error);
    ok = ok && (help || (lf_check_operands(&syntax, &operands, 0, 0, &error) &&
                         check_request(&given, &error)));
    const lf_launch launch = lf_team_launch();
    lf_exit status = ok ? LF_EXIT_OK : lf_report_mistake(launch, &error);
    if (ok && !help) {
        job.output = operands.items[0];
        status = lf_aggregate_on_ranks(launch, &job, &timings);
    } else if (ok && launch.is_first) {
        lf_print_help(&syntax);
    }
    free(operands.items);
    free(given.conditions.items);
    return (int)status;
}
