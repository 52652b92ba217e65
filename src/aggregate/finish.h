/* What completes a store besides the derived tables: its text, and what users added to the old one.
 */
#ifndef LF_AGGREGATE_FINISH_H
#define LF_AGGREGATE_FINISH_H

#include "aggregate/reduce.h"
#include "aggregate/scribe.h"

/* On root: gives the scribe the tables that have text. */
void lf_hand_over_texts(const lf_plan *plan, const lf_inventory *inventory,
                        const lf_matching *matching, const lf_numbered_breakdowns *breakdowns,
                        const lf_reduction reductions[LF_STORED_BREAKDOWNS], lf_scribe *scribe);
/* On the scribe, after all tables: adds the settings and the users' additions, and closes the file.
 */
void lf_finish_store(const lf_plan *plan, lf_writer *writer);

#endif
