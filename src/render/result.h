/* An answer: one flat table of typed cells, cut into titled sections for people. */
#ifndef LF_RENDER_RESULT_H
#define LF_RENDER_RESULT_H

#include "render/wording.h"

/* What a cell holds, and how people read it. Programs get every digit. */
typedef enum {
    LF_STYLE_TEXT,
    LF_STYLE_NAME,     /* text that is cut only if very long, and never so that two look alike */
    LF_STYLE_FUNCTION, /* text that may lose its parameters and template arguments */
    LF_STYLE_PROSE,    /* text that is never cut */
    LF_STYLE_REMARK,   /* lines of text, which a terminal shows under the row, after the heading */
    LF_STYLE_VERDICT,  /* text that is coloured */
    LF_STYLE_COUNT,    /* this and all that follow are numbers */
    LF_STYLE_FLAG,
    LF_STYLE_TENTHS,
    LF_STYLE_HUNDREDTHS,
    LF_STYLE_THOUSANDTHS,
    LF_STYLE_SIGNED_TENTHS,
    LF_STYLE_SIGNED_HUNDREDTHS,
    LF_STYLE_DIGITS, /* four significant ones */
    LF_STYLE_PROBABILITY
} lf_style;

typedef struct {
    const char *name;    /* for programs; NULL if only people get the column */
    const char *heading; /* for people, with the units; NULL for the name */
    lf_style style;
    int spare; /* on a narrow screen, the highest is dropped first; 0 is never dropped */
    const char *report_name; /* for the report, in place of `name` */
    bool single;             /* the numbers are floats, so digits past a float's mean nothing */
    bool keeps_region;       /* a function is shown with the suffix of its OpenMP region */
    bool is_time;            /* in seconds, so that --metric puts its values there */
    bool is_path;            /* its functions are known to be paths of regions */
    int more_decimals;       /* than its style has; see lf_result_suit_people */
} lf_field;

/* A missing value is NaN or "". */
typedef union {
    double number;
    const char *text;
} lf_cell;

/* Consecutive rows that people see as one table. */
typedef struct {
    const char *title; /* or "" */
    size_t first, count;
    size_t leading;        /* rows, such as <application>, that stay on top in any order */
    size_t omitted;        /* rows that the view's `top` cut */
    bool has_no_headings;  /* on a terminal, as each row says what it is */
    LF_VECTOR(int) fields; /* those that people see */
    lf_texts notes;
    lf_texts caveats; /* what makes its figures doubtful, as clauses */
} lf_section;

enum { LF_TOP_ALL = 0, LF_TOP_DEFAULT = -1 };

/* How much of an answer is wanted. A zeroed view asks for every row. */
typedef struct {
    /* People get summaries where there are many configs, unless `top` is LF_TOP_ALL. */
    bool for_people;
    /* For the HTML report, which gets every config as programs do, but with the rows and words that
     * people get. */
    bool for_report;
    int64_t top;      /* rows per section; LF_TOP_DEFAULT is a screenful for people, else all */
    const char *sort; /* a column's name, after + (ascending) or - (descending) if wanted */
} lf_view;

/* Warnings of one kind, which take one line. */
typedef struct {
    const char *kind, *first;
    size_t line;       /* among the warnings */
    lf_texts subjects; /* of all but the first */
} lf_alike;

typedef struct {
    const char *subject, *text;
    const char *kind; /* shared by those that take one line; or "" */
} lf_subject_caveat;

/* Initialise with only `view` set. Its texts last until it is freed or its store is closed. */
typedef struct {
    lf_view view;
    double time_step_s;    /* the finest among the runs that it is of; see model/precision.h */
    bool has_only_regions; /* all its functions are paths of regions */
    LF_VECTOR(lf_field) fields;
    LF_VECTOR(lf_cell) cells; /* row after row */
    size_t rows;
    LF_VECTOR(lf_section) sections;
    lf_texts notes, warnings;
    LF_VECTOR(lf_alike) alike;
    LF_VECTOR(lf_subject_caveat) caveats; /* for the report: the warnings that have a subject */
    lf_arena arena;
} lf_result;

void lf_result_free(lf_result *result);

static inline bool lf_is_numeric(lf_style style)
{
    return style >= LF_STYLE_COUNT;
}

static inline lf_cell *lf_result_row(const lf_result *result, size_t row)
{
    return result->cells.items + row * result->fields.count;
}

/* The index of the field with this name, or -1. */
int lf_result_find(const lf_result *result, const char *name);
const char *lf_field_heading(const lf_field *field);
bool lf_cell_is_missing(const lf_field *field, lf_cell cell);
bool lf_result_is_summary(const lf_result *result);

/* Whether people read its notes, on a terminal or in the report. */
static inline bool lf_result_has_readers(const lf_result *result)
{
    return result->view.for_people || result->view.for_report;
}

/* Building: the fields, then for each section begin, rows and notes, and end. */

void lf_result_add_fields(lf_result *result, const lf_field *fields, size_t count);
/* Fails, with the names to choose from, if the view sorts by a column that is not there. */
bool lf_result_check_view(const lf_result *result, lf_error *error);

enum { LF_NO_FIELD = -1, LF_UNCUT = 0 };

/* `shown` lists the fields that people see, and ends with LF_NO_FIELD. */
void lf_section_begin(lf_result *result, const int *shown, const char *title, ...) LF_PRINTF(3, 4);
void lf_section_show(lf_result *result, int field);
lf_section *lf_section_latest(const lf_result *result);
/* A row of missing values, valid until the next is added. */
lf_cell *lf_section_add_row(lf_result *result);
/* Moves the latest row out of the result. */
void lf_section_take_row(lf_result *result, lf_cell *row);
/* Drops the rows of the latest section. */
void lf_section_clear(lf_result *result);
/* Keeps the rows added so far on top. */
void lf_section_lead(lf_result *result);
/* Orders the rows as the view asks, else by field `order`, largest first, else leaves them. */
void lf_section_sort(lf_result *result, int order);
/* Sorts the rows as lf_section_sort does, then cuts them to the view's `top`, or by default to
 * `screenful`. If `screenful` is LF_UNCUT, no row is cut. */
void lf_section_end(lf_result *result, int order, size_t screenful);

/* These add a remark: a note or a caveat under the latest section, a note under the whole answer,
 * or a warning for stderr. */
void lf_section_note(lf_result *result, const char *format, ...) LF_PRINTF(2, 3);
void lf_section_caveat(lf_result *result, const char *format, ...) LF_PRINTF(2, 3);
void lf_result_note(lf_result *result, const char *format, ...) LF_PRINTF(2, 3);
void lf_result_warn(lf_result *result, const char *format, ...) LF_PRINTF(2, 3);

/* Adds a warning about a subject, such as a config. If there already is one of this `kind`, the
 * subject is only added to its line. A NULL `kind` is never merged. */
void lf_result_warn_of(lf_result *result, const char *kind, const char *subject, const char *format,
                       ...) LF_PRINTF(4, 5);

/* How many rows of a section the view keeps. */
size_t lf_result_limit(const lf_result *result, size_t screenful);
/* "12.34 s" for a sentence. Where times are finer than hundredths, a short one keeps its digits. */
const char *lf_seconds(lf_result *result, double time_s);
/* The same without the unit. */
const char *lf_digits_of_time(lf_result *result, double time_s);
/* Once the rows are cut: gives the columns of seconds the decimals that the shortest row needs, and
 * marks those of functions as paths if they are. */
void lf_result_suit_people(lf_result *result);
/* For programs, which see no sections: applies the view's order across them. */
void lf_result_flatten(lf_result *result);

#endif
