#include "cli/ask.h"

#include "base/log.h"
#include "query/measure.h"
#include "render/print.h"
#include "render/wording.h"

enum { TABLE = LF_FLAT_JSON + 1, MARKDOWN };
static const char *const formats[] = {[LF_FLAT_CSV] = "csv",
                                      [LF_FLAT_TSV] = "tsv",
                                      [LF_FLAT_JSON] = "json",
                                      [TABLE] = "table",
                                      [MARKDOWN] = "markdown"};

lf_option lf_where_option(lf_words *conditions)
{
    return (lf_option){.name = "where",
                       .argument = "KEY=VALUE",
                       .help = "only these runs; also != < > <= >= and a,b; repeatable",
                       .values = conditions};
}

lf_option lf_across_option(const char **across)
{
    return (lf_option){.name = "across",
                       .argument = "KEY,...",
                       .help = "let runs differ in cpu, command, dataset or workers",
                       .value = across};
}

static bool parse_across(const char *text, lf_conditions *across, lf_error *error)
{
    lf_arena arena = {0};
    const char *unknown = text ? lf_parse_across(text, across, &arena) : NULL;
    bool is_known =
        !unknown || LF_MISUSE(error, "--across takes " LF_ACROSS_CHOICES ", not '%s'", unknown);
    lf_arena_free(&arena);
    return is_known;
}

bool lf_check_operands(const lf_syntax *syntax, const lf_words *operands, size_t least, size_t most,
                       lf_error *error)
{
    if (operands->count < 1 + least)
        return LF_MISUSE(error, "%s is missing. Usage: loopfold %s",
                         operands->count ? "an argument" : "the store", syntax->usage);
    if (operands->count > 1 + most)
        return LF_MISUSE(error, "unexpected argument '%s'. Usage: loopfold %s",
                         operands->items[1 + most], syntax->usage);
    return true;
}

bool lf_parse_top(const char *text, int64_t *top, lf_error *error)
{
    *top = LF_TOP_DEFAULT;
    if (!text)
        return true;
    if (!*text || text[strspn(text, "0123456789")])
        return LF_MISUSE(error, "--top takes a number of rows, or 0 for all, not '%s'", text);
    *top = strtoll(text, NULL, 10);
    return true;
}

const lf_query *lf_open_query(lf_contents *contents, const char *path, const lf_words *conditions,
                              const char *across, lf_eligible_runs eligible, lf_error *error)
{
    lf_conditions varied = 0;
    *contents = (lf_contents){0};
    if (!parse_across(across, &varied, error) || !lf_contents_open(contents, path, varied, error))
        return NULL;
    return lf_query_where(contents, conditions->items, conditions->count, eligible, error);
}

int lf_failure(const lf_error *error)
{
    lf_log_error("%s", error->message);
    return (int)error->status;
}

void lf_print_remarks(const lf_result *result, bool notes)
{
    enum { MOST_SECTIONS = 8, MOST_WARNINGS = 10 };
    /* Flush, so that the remarks follow the answer if both streams go to one place. main reports a
     * failed write. */
    (void)fflush(stdout);
    size_t sections = notes && result->sections.count <= MOST_SECTIONS ? result->sections.count : 0;
    for (size_t s = 0; s < sections; s++) {
        const lf_section *section = &result->sections.items[s];
        if (section->notes.count && *section->title)
            lf_log_note("%s", section->title);
        for (size_t i = 0; i < section->notes.count; i++)
            lf_log_note("%s", section->notes.items[i]);
    }
    for (size_t i = 0; notes && i < result->notes.count; i++)
        lf_log_note("%s", result->notes.items[i]);
    for (size_t i = 0; i < LF_MIN(result->warnings.count, MOST_WARNINGS); i++)
        lf_log_warning("%s", result->warnings.items[i]);
    if (result->warnings.count > MOST_WARNINGS)
        lf_log_warning("and %zu more; ask about fewer runs with --where to see them",
                       result->warnings.count - MOST_WARNINGS);
}

static void print(lf_result *result, int format)
{
    if (format == TABLE) {
        lf_print_table(stdout, result, lf_screen_of(stdout));
    } else if (format == MARKDOWN) {
        lf_print_markdown(stdout, result);
    } else {
        lf_flat flat = {.stream = stdout, .format = (lf_flat_format)format};
        lf_result_flatten(result);
        lf_flat_print(&flat, result);
        lf_flat_finish(&flat);
    }
    lf_print_remarks(result, format < TABLE);
}

int lf_choose_breakdown(const char *noun, size_t count, lf_error *error)
{
    const char *nouns[LF_BREAKDOWNS];
    for (lf_of of = 0; of < LF_BREAKDOWNS; of++)
        nouns[of] = lf_breakdowns[of].noun;
    return noun ? lf_choice(error, "sort of part", noun, nouns, count) : LF_OF_LOOP;
}

static int choose_parts(const lf_question *question, lf_error *error)
{
    return lf_choose_breakdown(question->of ? *question->of : NULL,
                               question->of_files ? LF_BREAKDOWNS : LF_STORED_BREAKDOWNS, error);
}

static int choose_format(const lf_shared_options *given, lf_error *error)
{
    return given->format ? lf_choice(error, "format", given->format, formats, LF_COUNT(formats))
                         : TABLE;
}

bool lf_is_for_people(const lf_shared_options *given)
{
    lf_error ignored;
    return choose_format(given, &ignored) >= TABLE;
}

bool lf_check_question(const lf_question *question, const lf_shared_options *given, lf_error *error)
{
    int64_t top;
    lf_conditions across = 0;
    return choose_format(given, error) >= 0 && choose_parts(question, error) >= 0 &&
           lf_parse_top(given->top, &top, error) && parse_across(given->across, &across, error) &&
           lf_check_operands(&question->syntax, &given->operands, question->least, question->most,
                             error) &&
           (!question->metric || !*question->metric || !question->of || !*question->of ||
            LF_MISUSE(error, "--metric is of the whole run, so it takes no --of")) &&
           (!question->check || question->check(question->arguments, error));
}

bool lf_put_question(const lf_question *question, const lf_shared_options *given,
                     const lf_query *query, lf_error *error)
{
    lf_result result = {.view = {.for_people = lf_is_for_people(given), .sort = given->sort}};
    if (!lf_parse_top(given->top, &result.view.top, error))
        return false;
    lf_of of = (lf_of)choose_parts(question, error);
    const char *metric = question->metric ? *question->metric : NULL;
    const bool lacks_loops =
        !metric && question->of && !*question->of && lf_has_only_functions(query);
    if (lacks_loops)
        of = LF_OF_FUNCTION;
    if (lacks_loops && !query->has_only_regions)
        lf_result_note(&result, "These runs list no loops, so this is by function.");
    query = metric || !question->of || lf_check_parts_exist(query, of, error)
                ? lf_query_of(query, of, error)
                : NULL;
    bool answered = query && (!metric || lf_measure_by(query, metric, &result, error)) &&
                    question->answer(question->arguments, query, &result, error) == LF_ANSWERED &&
                    lf_result_check_view(&result, error);
    if (answered && metric)
        lf_restate_in_metric(query, &result);
    if (answered)
        lf_result_suit_people(&result);
    if (answered)
        print(&result, choose_format(given, error));
    else
        lf_print_remarks(&result, false);
    lf_result_free(&result);
    return answered;
}

bool lf_parse_question(const lf_question *question, int argc, char **argv, lf_shared_options *given,
                       bool *help, lf_error *error)
{
    const lf_option shared[] = {
        lf_where_option(&given->conditions),
        {"top", 0, "N", "at most N rows in each table; 0 for everything", .value = &given->top},
        {"sort", 0, "COLUMN", "sort by this column; +COLUMN rises, -COLUMN falls",
         .value = &given->sort},
        {"format", 0, "FORMAT", "table (default), markdown, csv, tsv or json",
         .value = &given->format}};
    lf_syntax syntax = question->syntax;
    LF_VECTOR(lf_option) options = {0};
    for (size_t i = 0; i < syntax.option_count; i++)
        LF_PUSH(options, syntax.options[i]);
    if (question->takes_across)
        LF_PUSH(options, lf_across_option(&given->across));
    if (question->metric)
        LF_PUSH(options, (lf_option){"metric", 0, "NAME", "judge by this figure instead of time",
                                     .value = question->metric});
    if (question->of)
        LF_PUSH(options, (lf_option){"of", 0, "PART",
                                     question->of_files
                                         ? "divide time by loop, function, file, module or category"
                                         : "divide time by loop, function, module or category",
                                     .value = question->of});
    for (size_t i = 0; i < LF_COUNT(shared); i++)
        LF_PUSH(options, shared[i]);
    syntax.options = options.items;
    syntax.option_count = options.count;
    bool done = lf_parse_options(&syntax, argc, argv, &given->operands, help, error);
    if (done && *help)
        lf_print_help(&syntax);
    free(options.items);
    return done;
}

void lf_shared_options_free(lf_shared_options *given)
{
    free(given->operands.items);
    free(given->conditions.items);
}

int lf_run_question(const lf_question *question, int argc, char **argv)
{
    lf_shared_options given = {0};
    lf_error error;
    bool help, done = lf_parse_question(question, argc, argv, &given, &help, &error);
    if (done && !help) {
        done = lf_check_question(question, &given, &error);
        if (done && given.operands.count > 1)
            *question->operand = given.operands.items[1];
        lf_contents contents = {0};
        const lf_query *query =
            done ? lf_open_query(&contents, given.operands.items[0], &given.conditions,
                                 given.across, question->eligible, &error)
                 : NULL;
        done = query && lf_put_question(question, &given, query, &error);
        lf_contents_close(&contents);
    }
    lf_shared_options_free(&given);
    return done ? LF_EXIT_OK : lf_failure(&error);
}
