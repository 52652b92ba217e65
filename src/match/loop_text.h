/* A loop's source text, in a form that survives small edits: the set of its triples of consecutive
 * tokens. Line breaks, comments and directives are ignored, and so is the case of Fortran. */
#ifndef LF_MATCH_LOOP_TEXT_H
#define LF_MATCH_LOOP_TEXT_H

#include "base/arena.h"

typedef struct {
    int32_t number;
    uint32_t hash;
} lf_text_line;

typedef struct {
    uint32_t *triples;   /* their hashes, increasing */
    lf_text_line *lines; /* in the report's order, which is increasing */
    size_t triple_count, line_count;
} lf_loop_text;

/* Uses only the lines of `file`, since many loops inline the same helpers. NULL if they have no
 * triple. */
const lf_loop_text *lf_loop_text_of(const char *source, const char *file, lf_arena *arena);

/* Whether two texts have lines of the same number, and all of those are equal. Then they may be
 * quoted from one revision of the file, whichever was compiled, and their likeness proves nothing.
 */
bool lf_may_be_one_revision(const lf_loop_text *a, const lf_loop_text *b);

#endif
