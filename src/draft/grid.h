/* The paths of a family, set one above the other: a row for each member, and a column for each part
 * of their names. */
#ifndef LF_DRAFT_GRID_H
#define LF_DRAFT_GRID_H

#include "draft/families.h"

typedef struct {
    lf_span *cells; /* by member, in its path; empty where it lacks this part */
    /* Telling if half the values are of that kind; a number or a version only if all are. */
    lf_token_kind kind;
    const char *key;       /* the label that it gives; NULL until that is known */
    bool is_of_program;    /* it varies only from one program to the next */
    bool gives_processes;  /* it counts nodes, and the label is the reports' own count */
    bool is_one_if_absent; /* it counts workers, and the others are serial */
    bool is_loose;         /* it is made of names that follow no scheme */
    bool is_needless;      /* it tells nothing that the others do not */
} lf_grid_column;

static inline bool lf_has_key(const lf_grid_column *it, const char *key)
{
    return it->key && lf_same(it->key, key);
}

typedef struct {
    const lf_family *family;
    lf_grid_column *columns;
    size_t count;
    lf_arena *arena;
    bool is_weak; /* the size grows with the workers */
} lf_grid;

/* Numbers the members from 0 by some property, in order of arrival. Zero one to start: all are then
 * alike. */
typedef struct {
    int32_t *of_member;
    size_t count;
} lf_classes;

/* Sets apart those whose cells differ. An empty cell is a value like any other. */
lf_classes lf_split_by(const lf_grid *grid, lf_classes classes, const lf_span *cells);
lf_classes lf_classes_of(const lf_grid *grid, const lf_span *cells);
lf_classes lf_classes_of_programs(const lf_grid *grid);
/* Members of one program that agree in every column but this one and the timestamps. */
lf_classes lf_classes_without(const lf_grid *grid, const lf_grid_column *column);
/* Whether the members of each class agree in these cells. */
bool lf_settles(const lf_grid *grid, lf_classes classes, const lf_span *cells);

/* A fact of each member, as cells. */
const lf_span *lf_cells_of_fact(const lf_grid *grid, const char *key);

/* Whether all members have the same cell. */
bool lf_is_constant(const lf_grid *grid, const lf_span *cells);

#endif
