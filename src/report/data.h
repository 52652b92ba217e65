/* Writes results as the compact JSON that page/unpack.js reads. Each text is written once, in
 * `texts`, and elsewhere as its index. A column with one value throughout a section is written as
 * that value. Any other is an array, without its trailing missing values. */
#ifndef LF_REPORT_DATA_H
#define LF_REPORT_DATA_H

#include "base/buffer.h"
#include "base/intern.h"
#include "render/result.h"

/* Initialise with {0}. */
typedef struct {
    lf_buffer json;
    lf_interner texts;
    const char *app; /* whose name is dropped from the start of remarks; or NULL */
} lf_report_data;

/* The part of a result that the page gets. A zeroed one takes it all. */
typedef struct {
    const char *const *columns; /* ends with NULL */
    const lf_interner *kept;    /* the parts whose rows are kept */
    /* How many other rows a section keeps, of those that changed or have no name. */
    size_t extra_rows;
    /* A column in which the parts should add up to the whole run. The page gets its sum over the
     * rows left out, and how much of the whole run no row has. */
    const char *summed;
    bool has_titles;
} lf_excerpt;

/* The index of the field that the page knows by this name, or LF_NO_FIELD. */
int lf_report_field(const lf_result *result, const char *name);

/* Adds to `kept` up to `most` more parts: those with the highest coverage in any one row. The
 * highest is used because a loop that stops scaling weighs little in most rows. Returns how many
 * parts there were to choose from. */
size_t lf_keep_heaviest(const lf_result *result, size_t most, lf_interner *kept);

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
