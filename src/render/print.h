/* Printing a result. A failed write is left for ferror to find. */
#ifndef LF_RENDER_PRINT_H
#define LF_RENDER_PRINT_H

#include "render/result.h"

#include <stdio.h>

/* For people: titles, tables and notes. Warnings are the caller's to print. */

typedef struct {
    size_t width; /* 0 if lines may be of any length */
    bool colour;
} lf_screen;

/* From COLUMNS or the terminal's size; colour only on a terminal, and not with NO_COLOR. */
lf_screen lf_screen_of(FILE *stream);
void lf_print_table(FILE *stream, const lf_result *result, lf_screen screen);
void lf_print_markdown(FILE *stream, const lf_result *result);

/* For programs: the named fields of every row. */

typedef enum {
    LF_FLAT_CSV,
    LF_FLAT_TSV,
    LF_FLAT_JSON,
    /* JSON Lines. All fields but the last three are the parameters. */
    LF_FLAT_EXTRAP
} lf_flat_format;

/* A printer of rows. To start, set `stream` and `format` and zero the rest. */
typedef struct {
    FILE *stream;
    lf_flat_format format;
    bool started;
    size_t rows;
} lf_flat;

/* Call once or more, with results of the same fields. */
void lf_flat_print(lf_flat *flat, const lf_result *result);
void lf_flat_finish(lf_flat *flat);

#endif
