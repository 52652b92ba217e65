/* Takes in one export's runs: labels them, numbers their sites and spools their observations. */
#ifndef LF_AGGREGATE_INTAKE_H
#define LF_AGGREGATE_INTAKE_H

#include "aggregate/roll.h"

/* Set `pipeline`, and zero the rest, to start. */
typedef struct {
    lf_pipeline *pipeline;
    struct lf_last_site {
        int32_t app, site;
    } * last_site; /* by place: a place nearly always stays with one app */
    size_t place_count, place_capacity;
    lf_interner warnings;
    lf_arena scratch;
} lf_intake;

/* `entry` has its origin, path and hash. The export's site numbers are overwritten. */
void lf_take_in(lf_intake *intake, lf_export_entry entry, const lf_labelling *labelling,
                lf_export *export);
void lf_intake_free(lf_intake *intake);

#endif
