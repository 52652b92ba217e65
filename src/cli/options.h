/* Long and short options, described once for parsing and for --help. */
#ifndef LF_CLI_OPTIONS_H
#define LF_CLI_OPTIONS_H

#include "base/error.h"
#include "base/memory.h"

typedef LF_VECTOR(const char *) lf_words;

/* Exactly one of `flag`, `value` and `values` is set, and receives the option. */
typedef struct {
    const char *name;     /* without the dashes */
    char letter;          /* or 0 */
    const char *argument; /* its name in the help; NULL for a flag */
    const char *help;
    bool *flag;
    const char **value; /* may be given once */
    lf_words *values;   /* may be repeated */
} lf_option;

typedef struct {
    const char *usage;       /* "top STORE [OPTION]..." */
    const char *description; /* lines of at most 80 columns */
    const char *examples;    /* or NULL */
    const lf_option *options;
    size_t option_count;
} lf_syntax;

/* argv[0] is the command. Takes "--name VALUE", "--name=VALUE", "-n VALUE" and "--"; options and
 * operands may mix. Sets *help, and stops, at -h or --help. Reports the first mistake, but still
 * receives the options after it. The caller frees the vectors. */
bool lf_parse_options(const lf_syntax *syntax, int argc, char **argv, lf_words *operands,
                      bool *help, lf_error *error);
void lf_print_help(const lf_syntax *syntax);

#endif
