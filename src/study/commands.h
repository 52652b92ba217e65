/* What a run's command says: which program was run, and with which arguments. */
#ifndef LF_STUDY_COMMANDS_H
#define LF_STUDY_COMMANDS_H

#include "base/arena.h"

typedef struct {
    lf_span executable; /* without its folders */
    lf_span arguments;  /* all that follows it */
    int32_t ranks;      /* the number that a launcher was asked for, or -1 */
} lf_command;

/* Reports spell the program as <executable> or by its path, and some profile `mpirun` itself. In
 * each case this finds the user's own program. Either text may be empty. */
lf_command lf_parse_command(const char *executable, const char *command);

/* Takes the next option that has a whole number for its value, as in `-t 4`, `-t4` or `threads=4`.
 * `option` is empty for a number that stands alone. False if there is none. */
bool lf_take_numeric_option(lf_span *arguments, lf_span *option, lf_span *number);

#endif
