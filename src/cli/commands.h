/* The commands. Each is one file, gets its own name as argv[0], and returns the exit status. */
#ifndef LF_CLI_COMMANDS_H
#define LF_CLI_COMMANDS_H

/* X(name, summary) */
/* clang-format off */
#define LF_COMMANDS(X) \
    X(aggregate, "fold ONE View exports into a store") \
    X(verify, "check a store's checksums, schema and row references")
/* clang-format on */

#define LF_DECLARE_COMMAND(name, summary) int lf_command_##name(int argc, char **argv);
LF_COMMANDS(LF_DECLARE_COMMAND)

#endif
