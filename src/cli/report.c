#include "report/report.h"
#include "base/log.h"
#include "cli/ask.h"
#include "cli/commands.h"
#include "cli/output_file.h"

enum { MAILABLE_BYTES = 10 * 1000 * 1000 };

static bool write_report(const char *store, const lf_words *conditions, const char *across,
                         lf_report_request request, const char *output, lf_error *error)
{
    if (!output)
        return LF_MISUSE(error, "name the file to write: -o report.html, or -o - for stdout");
    request.conditions = conditions->items;
    request.condition_count = conditions->count;
    lf_contents contents;
    lf_buffer page = {0};
    const lf_query *query =
        lf_open_query(&contents, store, conditions, across, LF_RUNS_THAT_COUNT, error);
    FILE *stream = query ? lf_output_open(output, error) : NULL;
    bool done = stream && lf_build_report(query, &request, &page, error);
    lf_contents_close(&contents);
    if (done)
        (void)fwrite(page.data, 1, page.size, stream);
    done = stream && lf_output_close(stream, done, error);
    if (done && page.size > MAILABLE_BYTES)
        lf_log_warning("the report takes %.0f MB; --where makes it smaller",
                       (double)page.size / 1e6);
    lf_buffer_free(&page);
    return done;
}

int lf_command_report(int argc, char **argv)
{
    lf_words operands = {0}, conditions = {0};
    const char *output = NULL, *across = NULL;
    lf_report_request request = {0};
    const lf_option options[] = {
        {"output", 'o', "FILE", "the page to write; - for standard output", .value = &output},
        lf_where_option(&conditions),
        LF_COMPARISON_OPTIONS(request.comparisons),
        lf_across_option(&across),
        {"history", 0, "KEY", "draw histories over this label or fact", .value = &request.history},
        {"source", 0, NULL, "include the source code of the hottest loops",
         .flag = &request.with_source}};
    const lf_syntax syntax = {
        .usage = "report STORE -o REPORT.html [OPTION]...",
        .description =
            "Writes one web page that opens offline and prints: what was run, which factor\n"
            "matters and which config is best, then the history, comparisons, scaling and\n"
            "hotspots, with where the time went. Of a large store it keeps the hottest loops,\n"
            "and says what it left out. It holds no source code unless you ask for it.",
        .examples = "  loopfold report sweep.h5 -o sweep.html\n"
                    "  loopfold report sweep.h5 -o compilers.html --by compiler --baseline gcc\n"
                    "  loopfold report nightly.h5 -o amg.html --where app=amg --history night",
        .options = options,
        .option_count = LF_COUNT(options)};

    lf_error error;
    bool help, done = lf_parse_options(&syntax, argc, argv, &operands, &help, &error);
    if (done && help)
        lf_print_help(&syntax);
    else if (done)
        done = lf_check_operands(&syntax, &operands, 0, 0, &error) &&
               write_report(operands.items[0], &conditions, across, request, output, &error);
    free(operands.items);
    free(conditions.items);
    return done ? LF_EXIT_OK : lf_failure(&error);
}
