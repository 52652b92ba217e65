/* What the cells of a header row mean. */
#ifndef LF_READ_ONEVIEW_HEADER_H
#define LF_READ_ONEVIEW_HEADER_H

#include "base/intern.h"
#include "model/schema.h"
#include "read/text/rows.h"

/* The columns that say which loop a row is about. */
typedef enum {
    LF_KEY_LOCATION,
    LF_KEY_FUNCTION,
    LF_KEY_LEVEL,
    LF_KEY_MODULE,
    LF_KEY_FILE,
    LF_KEY_LINES,
    LF_PLACE_KEYS,
    LF_KEY_ID = LF_PLACE_KEYS,
    LF_KEYS
} lf_place_column;

#define LF_NO_CELL UINT32_MAX

/* A cell, and the column of the observations that it fills. */
typedef struct {
    uint32_t cell;
    int column;
} lf_binding;

typedef struct {
    const char *name; /* "" if the header gives none */
    uint32_t time_cell, coverage_cell, threads_cell;
    lf_binding *floats; /* every FLOAT measure, in the order of the cells */
    size_t float_count;
    lf_columns columns;
} lf_run_plan;

/* What each column of a header means. Cells are counted from the first that the plan covers. */
typedef struct {
    uint32_t key_cells[LF_KEYS];
    lf_run_plan *runs;
    size_t run_count;
    const char **labels; /* by cell */
    size_t width;        /* up to the last cell with a label */
    size_t first_measure;
    size_t needed; /* up to the last cell that is read */
    /* Whether location, function and level are adjacent, and no other column describes the
     * place. */
    bool has_adjacent_place_cells;
    bool has_time;
    bool is_stability;
} lf_header_plan;

/* One plan per distinct header. Initialise with {0}. */
typedef struct {
    lf_interner headers;
    LF_VECTOR(const lf_header_plan *) plans;
    lf_arena arena;
    lf_buffer key;
} lf_plans;

typedef enum { LF_NO_HEADER, LF_INDEX_HEADER, LF_COMPARE_HEADER } lf_header_kind;

lf_header_kind lf_header_kind_of(const lf_rows *rows);
/* Whether a cell heads the columns of one run in a compare report. */
bool lf_is_compare_id(lf_span cell);
/* The plan for `count` cells of the current row, or NULL after a failure of `rows`. */
const lf_header_plan *lf_plan_header(lf_plans *plans, lf_rows *rows, size_t first, size_t count,
                                     lf_interner *warnings);
/* Forgets the plans if there are many, as there are when each run has a name of its own. */
void lf_plans_trim(lf_plans *plans);
void lf_plans_free(lf_plans *plans);

#endif
