/* The question of `compare`, which `diff` asks too. */
#ifndef LF_CLI_COMPARE_H
#define LF_CLI_COMPARE_H

#include "cli/gate.h"

/* Initialise with {0}. */
typedef struct {
    const char *scope, *metric, *of;
    lf_gate_options judging;
    lf_compare_request request;
} lf_compare_settings;

/* clang-format off */
#define LF_COMPARE_OPTIONS(given) \
    LF_GATE_OPTIONS((given).judging, (given).request.criteria), \
    {"gate", 0, "WHAT", "application (default), or loops: any slower one too", \
     .value = &(given).scope}
/* clang-format on */

lf_question lf_compare_question(lf_syntax syntax, lf_compare_settings *given);

#endif
