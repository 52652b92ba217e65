/* A ledger as rows of a result: all of `explain`, and the "why" under other tables. */
#ifndef LF_QUERY_ANSWER_LEDGER_ROWS_H
#define LF_QUERY_ANSWER_LEDGER_ROWS_H

#include "query/answer/answer.h"
#include "query/fetch/ledgers.h"

/* The fields of a ledger's rows, as offsets from answer->ledger_fields. */
enum {
    LF_LEDGER_BASE_CONFIG,
    LF_LEDGER_QUESTION,
    LF_LEDGER_CLOCK,
    LF_LEDGER_DEPTH,
    LF_LEDGER_KIND,
    LF_LEDGER_NAME,
    LF_LEDGER_MODULE,
    LF_LEDGER_CATEGORY,
    LF_LEDGER_FUNCTION,
    LF_LEDGER_BASE,
    LF_LEDGER_TIME,
    LF_LEDGER_DELTA,
    LF_LEDGER_SHARE,
    LF_LEDGER_BASE_WAITING,
    LF_LEDGER_WAITING,
    LF_LEDGER_CALLED_FROM,
    LF_LEDGER_LABEL, /* this and what follows is for people */
    LF_LEDGER_IDEAL,
    LF_LEDGER_LOST,
    LF_LEDGER_FIELDS
};

/* The fields as programs get them. */
extern const lf_field lf_ledger_fields[LF_LEDGER_FIELDS];
/* Adds the ledger's fields to a result that has no rows yet, if it is for people. */
void lf_answer_add_ledger_fields(lf_answer *answer);

/* A row for the whole run, or for one term. */
lf_cell *lf_add_term_row(const lf_answer *answer, const lf_ledger *ledger, const lf_term *term);
/* Adds a section with the `most` terms that weigh most, and for people one row for the others.
 * `inner` has the ledger's loops, or is NULL. */
void lf_add_ledger_section(const lf_answer *answer, const lf_ledger *ledger,
                           const lf_inner_loops *inner, size_t most);
/* Adds a section with the largest terms of a ledger, unless the whole run does not differ. The
 * result must be for people. */
void lf_add_brief_ledger_of(const lf_answer *answer, const lf_ledger *ledger);
/* Fetches a subject's ledger and passes it to lf_add_brief_ledger_of, if the result is for people.
 */
bool lf_add_brief_ledger(const lf_answer *answer, const lf_ledger_subject *subject);

#endif
