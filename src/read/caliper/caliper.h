/* Caliper's .cali files. One file is one run, whose regions are its functions. */
#ifndef LF_READ_CALIPER_CALIPER_H
#define LF_READ_CALIPER_CALIPER_H

#include "read/load.h"
#include "read/oneview/parser.h"

/* These are a row of `formats` in read.c. With LF_READ_NO_REPORT they leave `error` alone. */
lf_read_status lf_sniff_caliper(lf_parser *parser, const lf_content *content, lf_error *error);
lf_read_status lf_read_caliper(lf_parser *parser, const lf_content *content, lf_export *export,
                               lf_error *error);

#endif
