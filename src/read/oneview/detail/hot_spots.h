/* Which loops and functions of an experiment get their detail read. */
#ifndef LF_READ_ONEVIEW_DETAIL_HOT_SPOTS_H
#define LF_READ_ONEVIEW_DETAIL_HOT_SPOTS_H

#include "base/intern.h"
#include "model/export.h"
#include "model/place.h"

/* A loop or a function that is among the hottest of some run. */
typedef struct {
    lf_detail_row key; /* its asm_id, module and function */
    const char *id;    /* as in lf_hot_function; a loop's number as text */
    bool wants_advice;
} lf_hot_spot;

/* A hot spot whose callers are wanted in one run, and its row in that run's table of loops or of
 * functions. */
typedef struct {
    size_t run, spot, row;
} lf_hot_row;

typedef struct {
    LF_VECTOR(lf_hot_spot) spots;
    LF_VECTOR(lf_hot_row) rows; /* in run order */
    /* The executable, and the libraries in which ONE View was asked to analyse loops. */
    lf_interner own_modules;
} lf_hot_spots;

lf_hot_spots lf_find_hot_spots(const lf_export *export, const lf_places *places, lf_arena *arena);
void lf_hot_spots_free(lf_hot_spots *all);

#endif
