/* The source text of a loop or a function. */
#ifndef LF_READ_ONEVIEW_DETAIL_SOURCE_H
#define LF_READ_ONEVIEW_DETAIL_SOURCE_H

#include "base/arena.h"
#include "read/text/rows.h"

/* A longer source loses its last lines. */
enum { LF_MAX_SOURCE_BYTES = 256 * 1024 };

/* These give the text as /source_texts holds it, or "" if the report has no line of it. The second
 * reads the <table> at which `rows` starts. */
const char *lf_source_in_file(lf_span text, lf_arena *arena);
const char *lf_source_on_page(lf_rows *rows, lf_arena *arena);

#endif
