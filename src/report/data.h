/* Results as the compact JSON that page/data.js unpacks. A text is written once, in `texts`, and
 * stands elsewhere as its number; a column with one value throughout a section is that value. */
#ifndef LF_REPORT_DATA_H
#define LF_REPORT_DATA_H

#include "base/buffer.h"
#include "base/intern.h"
#include "render/result.h"

/* Zero one to start. */
typedef struct {
    lf_buffer json;
    lf_interner texts;
} lf_report_data;

/* The part of a result that the page gets. A zeroed one takes it all. */
typedef struct {
    const char *const *columns; /* ends with NULL */
    const lf_interner *loops;   /* the names of the loops whose rows are kept */
    size_t extra_rows;          /* per section, of other loops that changed, and of roll-ups */
    const char *summed;         /* a column to add up over the rows left out */
} lf_excerpt;

/* Each adds a member, and a comma, to the open object. */
void lf_report_add_text(lf_report_data *data, const char *name, const char *text);
void lf_report_add_texts(lf_report_data *data, const char *name, const char *const *texts,
                         size_t count);
void lf_report_add_number(lf_report_data *data, const char *name, double number);
void lf_report_add_result(lf_report_data *data, const char *name, const lf_result *result,
                          const lf_excerpt *excerpt);

/* `name` is NULL inside an array. `bracket` is that of an object or an array. */
void lf_report_open(lf_report_data *data, const char *name, char bracket);
void lf_report_close(lf_report_data *data, char bracket);

/* Adds `texts`, closes the outermost object, and moves the JSON to `out`, fit to stand in a
 * <script> element. Frees the data. */
void lf_report_finish(lf_report_data *data, lf_buffer *out);

#endif
