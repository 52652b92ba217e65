/* The state that the parsers of tables share, including what is kept from one export to the
 * next. */
#ifndef LF_READ_ONEVIEW_PARSER_H
#define LF_READ_ONEVIEW_PARSER_H

#include "model/export.h"
#include "read/oneview/location.h"
#include "read/text/decode.h"

#define LF_COLUMNS_OF_EVERY_RUN                                                                    \
    (LF_BIT(observations, site) | LF_BIT(observations, asm_id) |                                   \
     LF_BIT(observations, coverage_pct) | LF_BIT(observations, time_s))

/* A run that is being read. */
typedef struct {
    lf_run run;
    lf_observations *table; /* may hold more columns than the run has */
    lf_columns columns;
} lf_run_builder;

/* The keys of metadata in lower case, and by their numbers the items that they stand for. */
typedef struct {
    lf_interner texts;
    LF_VECTOR(int) items;
} lf_metadata_keys;

typedef struct {
    lf_locator locator; /* numbers the places of the exports that the reader returns */
    lf_locator scratch; /* numbers those of an experiment's tables, before they are joined */
    lf_places scratch_places;
    lf_decoder decoder;
    lf_rows rows;
    lf_buffer named_file; /* see lf_load_named */
    lf_plans plans;
    lf_interner warnings;
    lf_metadata_keys keys;               /* filled when first needed */
    LF_VECTOR(lf_observations *) tables; /* reused, so that reading allocates nothing once warm */
    size_t tables_used;
    LF_VECTOR(lf_run_builder) builders;
    lf_arena arena;       /* of the current export */
    bool accepts_no_time; /* set while another file of an experiment will give the times */
} lf_parser;

typedef struct {
    const char *name;
    int32_t processes, threads;
} lf_description;

/* What comes before a table. */
typedef struct {
    const char *app;
    bool is_report; /* its title is that of a page of loops */
    LF_VECTOR(lf_description) runs;
} lf_preamble;

/* `parser` must be zeroed, and then stay where it is. `places` outlives it. */
void lf_parser_start(lf_parser *parser, lf_places *places);
/* Forgets the current export. */
void lf_parser_reset(lf_parser *parser);
void lf_parser_free(lf_parser *parser);

/* A builder with no rows, and the columns that every run has. */
lf_run_builder lf_start_run(lf_parser *parser, const char *name, lf_columns columns);
/* The run, with a view of its rows. */
lf_run lf_finish_run(const lf_run_builder *builder);

/* Adds a row to the builder from the cells that `run` names, counted from cell `first`. They must
 * have been through lf_rows_convert. It adds no row if they say that the loop is absent from the
 * run. False after a failure of `rows`. */
bool lf_observe(lf_rows *rows, const lf_header_plan *plan, const lf_run_plan *run, size_t first,
                int32_t site, int32_t id, lf_run_builder *builder);
/* Reads "12" or "Loop 12", also after a bullet. */
bool lf_read_id(lf_span cell, int32_t *id);

/* Each reads parser->rows into parser->builders, which are in the order of the runs. For an index,
 * the current row is the header. */
bool lf_read_index(lf_parser *parser, lf_locator *locator, const lf_preamble *preamble,
                   lf_export *export);
bool lf_read_compare(lf_parser *parser, lf_locator *locator);

#endif
