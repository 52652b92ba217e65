/* An experiment directory as one export. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_EXPERIMENT_H
#define LF_READ_ONEVIEW_EXPERIMENT_EXPERIMENT_H

#include "read/load.h"
#include "read/oneview/parser.h"

lf_read_status lf_read_experiment(lf_parser *parser, const lf_content *content, lf_export *export,
                                  lf_error *error);

#endif
