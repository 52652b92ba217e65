/* Cells as text. */
#ifndef LF_RENDER_CELLS_H
#define LF_RENDER_CELLS_H

#include "base/buffer.h"
#include "render/result.h"

/* The fewest digits that read back as the same double, or the same float if `single`. The number
 * is finite. */
void lf_add_exact(lf_buffer *out, double number, bool single);

/* A JSON string, quotes included, with no control character and no malformed UTF-8 in it. */
void lf_add_json_text(lf_buffer *out, const char *text);

/* A cell for people: rounded, shortened, with control characters escaped; "" if missing. */
const char *lf_cell_for_people(lf_arena *arena, const lf_field *field, lf_cell cell);

/* The columns that well-formed text takes on a terminal. */
size_t lf_display_width(lf_span text);

/* The text, with "..." in place of its middle if it is wider than `width`. */
const char *lf_elide(lf_arena *arena, const char *text, size_t width);

/* The fields of a section that have a value in some row; the caller frees the array. */
int *lf_fields_in_use(const lf_result *result, const lf_section *section, size_t *count);

#endif
