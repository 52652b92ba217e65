/* The commands. Each is one file, gets its own name as argv[0], and returns the exit status. */
#ifndef LF_CLI_COMMANDS_H
#define LF_CLI_COMMANDS_H

/* X(name, summary) */
/* clang-format off */
#define LF_COMMANDS(X) \
    X(init, "draft a job file from a folder of exports") \
    X(aggregate, "fold ONE View exports or Caliper files into a store") \
    X(remove, "take exports or old rejections out of a store") \
    X(info, "say what a store holds") \
    X(runs, "list the runs") \
    X(top, "rank loops, functions, modules or categories by time") \
    X(show, "show a loop or function: its times, source, advice and callers") \
    X(scaling, "say how the application scales, and which loops lose time") \
    X(compare, "say what changed against a baseline; gate on regressions") \
    X(diff, "compare two folders or reports, with no job and no store") \
    X(explain, "say where the seconds went, in rows that add up") \
    X(effects, "say which factor of a sweep matters, and where") \
    X(best, "rank the configs, fastest first") \
    X(history, "follow the application or a loop along a label or date") \
    X(advise, "say what to optimise first") \
    X(export, "write a table as CSV, or a sweep for Extra-P") \
    X(report, "write a web page of findings and charts") \
    X(verify, "check that a store is undamaged")
/* clang-format on */

#define LF_DECLARE_COMMAND(name, summary) int lf_command_##name(int argc, char **argv);
LF_COMMANDS(LF_DECLARE_COMMAND)

#endif
