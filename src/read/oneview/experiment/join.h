/* Joins the tables that each hold some of the figures of one run's loops. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_JOIN_H
#define LF_READ_ONEVIEW_EXPERIMENT_JOIN_H

#include "read/oneview/parser.h"

/* The sources of a run's loops, most trusted first: the CSVs have precise times and full names. */
enum { LF_FROM_LPROF, LF_FROM_EXPERT, LF_FROM_PAGE, LF_SOURCES };

typedef struct {
    const lf_observations *tables[LF_SOURCES]; /* NULL where there is none */
    const lf_places *places;                   /* of their sites */
    const char *executable;                    /* what old CSVs call "binary"; may be "" */
} lf_sources;

/* The share of the page's rows for which a CSV has the same coverage. The page must have rows. */
double lf_agreement(lf_sources sources);
/* What the join calls the module that old CSVs call "binary"; "" if it keeps that name. */
const char *lf_main_module(lf_sources sources);
/* The rows of all the tables, joined on module and loop id, with sites from `places`. */
lf_observations lf_join(lf_parser *parser, lf_sources sources, lf_places *places);
/* Gives the sites of a table that needs no join their numbers in other places. */
void lf_renumber(lf_observations *table, const lf_places *from, lf_places *to);

#endif
