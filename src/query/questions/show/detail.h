/* The part of `show` that gives the source, advice and callers of a loop or a function. */
#ifndef LF_QUERY_QUESTIONS_SHOW_DETAIL_H
#define LF_QUERY_QUESTIONS_SHOW_DETAIL_H

#include "query/answer/detail.h"
#include "query/answer/locate.h"

/* Adds the fields for them, and returns the first. */
int lf_add_detail_fields(lf_answer *answer);
/* Programs get the detail in three cells of the row of a part in a config. */
void lf_put_detail(const lf_answer *answer, int fields, int32_t config, int32_t part, lf_cell *row);

typedef struct {
    bool source_and_advice, callers;
} lf_detail_choice;

/* People get sections: the detail in the first of `configs` that has any, and how the others differ
 * from that. */
void lf_add_detail_sections(const lf_answer *answer, int fields, int32_t part,
                            const lf_part_list *configs, lf_detail_choice choice);

#endif
