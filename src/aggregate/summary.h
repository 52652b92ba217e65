/* What root tells the user of a job that has ended well. */
#ifndef LF_AGGREGATE_SUMMARY_H
#define LF_AGGREGATE_SUMMARY_H

#include "aggregate/group.h"

void lf_print_summary(const lf_numbering *numbering, const lf_grouping *grouping,
                      const char *output, double seconds);
/* Suggests `loopfold init` if the exports have no labels but look like a sweep. */
void lf_suggest_init(const lf_aggregate_options *options, const lf_inventory *inventory);

#endif
