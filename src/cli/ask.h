/* What the commands that read a store share: options, opening it, and printing an answer. */
#ifndef LF_CLI_ASK_H
#define LF_CLI_ASK_H

#include "cli/options.h"
#include "query/questions/questions.h"

/* The --where and --across options, for a command that does not go through lf_run_question. */
lf_option lf_where_option(lf_words *conditions);
lf_option lf_across_option(const char **across);

/* Checks that there is a STORE operand, and from `least` to `most` more. */
bool lf_check_operands(const lf_syntax *syntax, const lf_words *operands, size_t least, size_t most,
                       lf_error *error);

/* The breakdown that --of names, among the first `count`. It is loops if `noun` is NULL, and -1
 * after an error. */
int lf_choose_breakdown(const char *noun, size_t count, lf_error *error);
/* Parses the value of --top. NULL gives LF_TOP_DEFAULT. */
bool lf_parse_top(const char *text, int64_t *top, lf_error *error);

/* The runs of a store that --where chooses, or NULL. `across` may be NULL. Close the contents even
 * after a failure. */
const lf_query *lf_open_query(lf_contents *contents, const char *path, const lf_words *conditions,
                              const char *across, lf_eligible_runs eligible, lf_error *error);

/* Prints a result's notes, if `notes` is set, and then its warnings, on stderr. */
void lf_print_remarks(const lf_result *result, bool notes);

/* Prints the error, and returns its status. */
int lf_failure(const lf_error *error);

/* clang-format off */
#define LF_SERIES_OPTIONS(request) \
    {"over", 0, "KEY", "the label to scale over, or workers", .value = &(request).over}, \
    {"weak", 0, NULL, "the work grows with the workers", .flag = &(request).weak}
#define LF_COMPARISON_OPTIONS(request) \
    {"by", 0, "KEY,...", "compare configs that differ only in these", .value = &(request).by}, \
    {"baseline", 0, "VALUE,...", "their values in the baseline, or a config's name", \
     .value = &(request).baseline}
/* clang-format on */

typedef struct {
    lf_syntax syntax;     /* without the shared options */
    size_t least, most;   /* operands after STORE: 0 or 1 */
    const char **operand; /* receives that operand */
    void *arguments;      /* passed to `check` and `answer` */
    /* If not NULL, the command has the option --of, and this receives its value. The query then has
     * the parts of that breakdown. */
    const char **of;
    bool of_files; /* whether it takes "file" too */
    bool takes_across;
    /* If not NULL, the command has the option --metric, and this receives its value. Unless `check`
     * clears it, that metric stands for the times; see query/measure.h. */
    const char **metric;
    lf_eligible_runs eligible;
    /* May be NULL. Runs before the store is opened. */
    bool (*check)(void *arguments, lf_error *error);
    lf_answer_status (*answer)(void *arguments, const lf_query *query, lf_result *result,
                               lf_error *error);
} lf_question;

/* The options that every question has. */
typedef struct {
    lf_words operands, conditions;
    const char *top, *sort, *format, *across;
} lf_shared_options;

/* Parses a question's command line, and prints the help if that is asked for. Free the options even
 * after a failure. */
bool lf_parse_question(const lf_question *question, int argc, char **argv, lf_shared_options *given,
                       bool *help, lf_error *error);
void lf_shared_options_free(lf_shared_options *given);
/* Checks what can be checked without a store. */
bool lf_check_question(const lf_question *question, const lf_shared_options *given,
                       lf_error *error);
bool lf_is_for_people(const lf_shared_options *given);
/* Answers a question that has been checked, and prints the answer. */
bool lf_put_question(const lf_question *question, const lf_shared_options *given,
                     const lf_query *query, lf_error *error);

/* Runs a whole command, and returns its exit status. */
int lf_run_question(const lf_question *question, int argc, char **argv);

#endif
