/* The options that make a gate of `compare` and `history`. */
#ifndef LF_CLI_GATE_H
#define LF_CLI_GATE_H

#include "cli/ask.h"

typedef struct {
    const char *threshold, *fail_over; /* as given */
    double threshold_pct;
    lf_gate gate;
} lf_gate_options;

/* clang-format off */
#define LF_GATE_OPTIONS(given, criteria) \
    {"threshold", 0, "PERCENT", "the least change that counts (the job's, or 5)", \
     .value = &(given).threshold}, \
    {"fail-over", 0, "PERCENT", "exit 4 if the application is more than this slower", \
     .value = &(given).fail_over}, \
    {"require-same", 0, "KEY,...", "exit 1 if the runs differ in these too, such as host", \
     .value = &(criteria).require_same}
/* clang-format on */

/* Sets the rest of the criteria, which then point into `given`. */
bool lf_check_gate_options(lf_gate_options *given, lf_criteria *criteria, lf_error *error);
/* The command's exit status: `status` if that is not success, else the outcome of the gate, if
 * any. */
int lf_gate_status(const lf_gate_options *given, int status);

#endif
