/* What CQA, MAQAO's static analyser, says of the average path through a loop or a function. */
#ifndef LF_READ_ONEVIEW_DETAIL_ADVICE_H
#define LF_READ_ONEVIEW_DETAIL_ADVICE_H

#include "model/detail.h"
#include "read/text/rows.h"

typedef LF_VECTOR(lf_detail_row) lf_detail_list;

/* These add a row, otherwise like `spot`, for each item that points at a problem: the gains first,
 * then the potentials and the hints. The file may be Lua or JSON; after a failure of `rows`,
 * nothing has been added. Both texts must end in a NUL. */
bool lf_advice_in_file(lf_rows *rows, lf_detail_row spot, lf_arena *arena, lf_detail_list *list);
void lf_advice_on_page(lf_span page, lf_detail_row spot, lf_arena *arena, lf_detail_list *list);

#endif
