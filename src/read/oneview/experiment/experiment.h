/* An experiment directory as one export. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_EXPERIMENT_H
#define LF_READ_ONEVIEW_EXPERIMENT_EXPERIMENT_H

#include "read/oneview/experiment/layout.h"
#include "read/oneview/parser.h"

/* `scratch` numbers the places of the single tables; only the joined ones go to `places`. */
lf_read_status lf_read_experiment(lf_parser *parser, lf_locator *scratch, lf_places *places,
                                  const lf_layout *layout, const char *shown, lf_export *export,
                                  lf_error *error);

#endif
