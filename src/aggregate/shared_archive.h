/* A compressed tar can only be read from its start. So where the tasks of several ranks start in
 * one such archive, the first of those ranks decompresses it once, and sends the others their
 * members. */
#ifndef LF_AGGREGATE_SHARED_ARCHIVE_H
#define LF_AGGREGATE_SHARED_ARCHIVE_H

#include "aggregate/classify.h"

/* Every rank calls it before it reads. `starts` has the first task of each rank, and then the end.
 * It cannot fail: a rank that is not sent a member reads the archive itself, and meets the fault.
 */
void lf_share_archive(const lf_classifier *classifier, const size_t *starts);

#endif
