#include "query/questions/export.h"
#include "cli/ask.h"
#include "cli/commands.h"
#include "cli/output_file.h"
#include "render/print.h"
#include "render/wording.h"

static const char description[] =
    "Writes a table of the store with names and labels joined in, or the times of one\n"
    "sweep as JSON Lines for Extra-P.\n\n"
    "Tables: exports, runs, sites, observations, loops, samples, configs, stats,\n"
    "series, scaling, fits, comparisons, compare, metrics, threads, hosts, settings,\n"
    "freshness, removed, source_texts, cqa_advice, call_chains, file_flags; and those\n"
    "of a breakdown, such as breakdowns/modules/stats.";

static const char examples[] =
    "  loopfold export sweep.h5 --to csv --table observations -o observations.csv\n"
    "  loopfold export sweep.h5 --to extrap --where variant=v00 -o sweep.jsonl";

static const char *const targets[] = {[LF_FLAT_CSV] = "csv",
                                      [LF_FLAT_TSV] = "tsv",
                                      [LF_FLAT_JSON] = "json",
                                      [LF_FLAT_EXTRAP] = "extrap"};

typedef struct {
    lf_words operands, conditions;
    const char *to, *table, *over, *of, *output, *top;
} settings;

static bool print_rows(void *context, const lf_result *result)
{
    lf_flat *flat = context;
    lf_flat_print(flat, result);
    return !ferror(flat->stream);
}

static bool choose_format(const settings *given, lf_flat_format *format, lf_error *error)
{
    if (!given->to)
        return LF_MISUSE(error, "export needs --to csv, tsv, json or extrap");
    int target = lf_choice(error, "format", given->to, targets, LF_COUNT(targets));
    if (target < 0)
        return false;
    *format = (lf_flat_format)target;
    if (target == LF_FLAT_EXTRAP && (given->table || given->top))
        return LF_MISUSE(error, "--to extrap writes the times of every loop, and takes no --%s",
                         given->table ? "table" : "top");
    return target == LF_FLAT_EXTRAP || (!given->over && !given->of) ||
           LF_MISUSE(error, "--%s is for --to extrap", given->over ? "over" : "of");
}

static bool write_rows(const settings *given, const lf_query *query, lf_flat *flat,
                       lf_result *result, lf_error *error)
{
    flat->stream = lf_output_open(given->output, error);
    if (!flat->stream)
        return false;
    const char *usual =
        query->has_only_regions ? lf_breakdowns[LF_OF_FUNCTION].stats->name : "stats";
    bool complete = flat->format == LF_FLAT_EXTRAP
                        ? lf_export_extrap(query, given->over, result, print_rows, flat, error)
                        : lf_export_table(query, given->table ? given->table : usual, result,
                                          print_rows, flat, error);
    if (complete)
        lf_flat_finish(flat);
    return lf_output_close(flat->stream, complete, error);
}

static bool run(const lf_syntax *syntax, const settings *given, lf_error *error)
{
    lf_flat flat = {0};
    lf_result result = {0};
    if (!lf_check_operands(syntax, &given->operands, 0, 0, error) ||
        !choose_format(given, &flat.format, error) ||
        !lf_parse_top(given->top, &result.view.top, error))
        return false;
    lf_contents contents;
    const lf_query *query =
        lf_open_query(&contents, given->operands.items[0], &given->conditions, NULL,
                      flat.format == LF_FLAT_EXTRAP ? LF_RUNS_THAT_COUNT : LF_ALL_RUNS, error);
    int of = query ? lf_choose_breakdown(given->of, LF_STORED_BREAKDOWNS, error) : -1;
    const bool is_extrap = flat.format == LF_FLAT_EXTRAP;
    if (of >= 0 && is_extrap && !given->of && query->has_only_regions)
        of = LF_OF_FUNCTION;
    query = of < 0 || (is_extrap && !lf_check_parts_exist(query, (lf_of)of, error))
                ? NULL
                : lf_query_of(query, (lf_of)of, error);
    bool done = query && write_rows(given, query, &flat, &result, error);
    if (done)
        lf_print_remarks(&result, true);
    lf_result_free(&result);
    lf_contents_close(&contents);
    return done;
}

int lf_command_export(int argc, char **argv)
{
    settings given = {0};
    const lf_option options[] = {
        {"to", 0, "FORMAT", "csv, tsv, json or extrap", .value = &given.to},
        {"table", 0, "NAME", "the table (default: stats, of regions if no loops)",
         .value = &given.table},
        {"over", 0, "KEY,...", "Extra-P's parameters (default: numeric labels)",
         .value = &given.over},
        {"of", 0, "PART", "for Extra-P: loop, function, module or category", .value = &given.of},
        {"output", 'o', "PATH", "write here, not to stdout", .value = &given.output},
        lf_where_option(&given.conditions),
        {"top", 0, "N", "only the first N rows", .value = &given.top}};
    const lf_syntax syntax = {"export STORE --to FORMAT [OPTION]...", description, examples,
                              options, LF_COUNT(options)};
    lf_error error;
    bool help, done = lf_parse_options(&syntax, argc, argv, &given.operands, &help, &error);
    if (done && help)
        lf_print_help(&syntax);
    else if (done)
        done = run(&syntax, &given, &error);
    free(given.operands.items);
    free(given.conditions.items);
    return done ? LF_EXIT_OK : lf_failure(&error);
}
