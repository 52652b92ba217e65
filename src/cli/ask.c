#include "cli/ask.h"

#include "base/log.h"
#include "render/print.h"
#include "render/wording.h"

enum { TABLE = LF_FLAT_JSON + 1, MARKDOWN };
static const char *const formats[] = {[LF_FLAT_CSV] = "csv",
                                      [LF_FLAT_TSV] = "tsv",
                                      [LF_FLAT_JSON] = "json",
                                      [TABLE] = "table",
                                      [MARKDOWN] = "markdown"};

typedef struct {
    lf_words operands, conditions;
    const char *top, *sort, *format;
} shared_options;

lf_option lf_where_option(lf_words *conditions)
{
    return (lf_option){.name = "where",
                       .argument = "KEY=VALUE",
                       .help = "only these runs; also != < > <= >= and a,b; repeatable",
                       .values = conditions};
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
                              lf_eligible_runs eligible, lf_error *error)
{
    if (!lf_contents_open(contents, path, error))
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
    /* So that remarks follow the answer where both go to one place. main reports a failure. */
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

static int choose_parts(const lf_question *question, lf_error *error)
{
    if (!question->of || !*question->of)
        return LF_OF_LOOP;
    _Static_assert(LF_OF_FILE + 1 == LF_SORTS_OF_PART, "files come last");
    return lf_choice(error, "sort of part", *question->of, lf_part_nouns,
                     question->of_files ? LF_SORTS_OF_PART : LF_OF_FILE);
}

static bool ask(const lf_question *question, const shared_options *given, lf_error *error)
{
    int format = TABLE;
    if (given->format)
        format = lf_choice(error, "format", given->format, formats, LF_COUNT(formats));
    lf_result result = {.view = {.for_people = format >= TABLE, .sort = given->sort}};
    int of = format < 0 ? -1 : choose_parts(question, error);
    if (of < 0 || !lf_parse_top(given->top, &result.view.top, error) ||
        !lf_check_operands(&question->syntax, &given->operands, question->least, question->most,
                           error) ||
        (question->check && !question->check(question->arguments, error)))
        return false;
    if (given->operands.count > 1)
        *question->operand = given->operands.items[1];
    lf_contents contents;
    const lf_query *query = lf_open_query(&contents, given->operands.items[0], &given->conditions,
                                          question->eligible, error);
    if (query)
        query = lf_query_of(query, (lf_of)of, error);
    bool answered = query &&
                    question->answer(question->arguments, query, &result, error) == LF_ANSWERED &&
                    lf_result_check_view(&result, error);
    if (answered)
        print(&result, format);
    else
        lf_print_remarks(&result, false);
    lf_result_free(&result);
    lf_contents_close(&contents);
    return answered;
}

int lf_run_question(const lf_question *question, int argc, char **argv)
{
    shared_options given = {0};
    const lf_option shared[] = {
        {"of", 0, "PART", "loop, function, module or category", .value = question->of},
        lf_where_option(&given.conditions),
        {"top", 0, "N", "at most N rows in each table; 0 for everything", .value = &given.top},
        {"sort", 0, "COLUMN", "order by it; +COLUMN rises, -COLUMN falls", .value = &given.sort},
        {"format", 0, "FORMAT", "table (default), markdown, csv, tsv or json",
         .value = &given.format}};
    lf_syntax syntax = question->syntax;
    lf_option *options = lf_alloc(syntax.option_count + LF_COUNT(shared), sizeof *options);
    for (size_t i = 0; i < syntax.option_count; i++)
        options[i] = syntax.options[i];
    for (size_t i = question->of ? 0 : 1; i < LF_COUNT(shared); i++)
        options[syntax.option_count++] = shared[i];
    syntax.options = options;

    lf_error error;
    bool help, done = lf_parse_options(&syntax, argc, argv, &given.operands, &help, &error);
    if (done && help)
        lf_print_help(&syntax);
    else if (done)
        done = ask(question, &given, &error);
    free(options);
    free(given.operands.items);
    free(given.conditions.items);
    return done ? LF_EXIT_OK : lf_failure(&error);
}
