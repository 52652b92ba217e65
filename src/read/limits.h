/* The limits past which a reader refuses an input. Each is far above real use, and docs/inputs.md
 * states them. */
#ifndef LF_READ_LIMITS_H
#define LF_READ_LIMITS_H

enum {
    LF_MIB = 1024 * 1024,
    /* The size of a file, also after gunzip, and of all the files read from one experiment. */
    LF_MAX_EXPORT_BYTES = 256 * LF_MIB,
    /* The size of a line of text, or of the text in a row of an HTML table. */
    LF_MAX_LINE_BYTES = 4 * LF_MIB,
    LF_MAX_CELLS = 65536,
    LF_MAX_RUNS = 4096,
    /* The rows in a table of functions, modules, threads, ranks or issues. */
    LF_MAX_BREAKDOWN_ROWS = 1024 * 1024,
    /* A longer file is read further only if this much of it looks like a report. */
    LF_FIRST_BLOCK_BYTES = 128 * 1024
};

#endif
