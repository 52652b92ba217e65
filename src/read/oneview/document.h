/* One file with a table of loops, in any saved form: a page, a CSV or a text. */
#ifndef LF_READ_ONEVIEW_DOCUMENT_H
#define LF_READ_ONEVIEW_DOCUMENT_H

#include "read/load.h"
#include "read/oneview/parser.h"

/* LF_READ_NO_REPORT if the first block of a file shows that it is none. */
lf_read_status lf_sniff_document(lf_parser *parser, const lf_content *content, lf_error *error);
/* Reads a file that is an export by itself. */
lf_read_status lf_read_document(lf_parser *parser, const lf_content *content, lf_export *export,
                                lf_error *error);
/* Reads a file of an experiment. Its sites are numbered by parser->scratch. */
lf_read_status lf_read_experiment_document(lf_parser *parser, const lf_content *content,
                                           const lf_experiment_file *file, lf_export *export,
                                           lf_error *error);

#endif
