/* ONE View's pages as rows. They are not well formed, so any tag that starts a cell or a row ends
 * the one before, and a quoted attribute may hold markup. */
#ifndef LF_READ_TEXT_HTML_H
#define LF_READ_TEXT_HTML_H

#include "read/text/scanner.h"

/* Builds the next row. False at the end, and after a failure of `rows`. */
bool lf_html_next(lf_rows *rows);
/* Replaces the entities in the buffer, from `first` on. */
void lf_decode_entities(lf_buffer *copy, size_t first);

#endif
