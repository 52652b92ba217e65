/* Finds the files that hold the detail of an experiment, and has each parsed. */
#ifndef LF_READ_ONEVIEW_DETAIL_DETAIL_H
#define LF_READ_ONEVIEW_DETAIL_DETAIL_H

#include "read/oneview/experiment/folders.h"

/* Sets the detail of runs that are otherwise complete, from the folders of detail that the listing
 * has. A missing file is passed over, and a damaged one gets a warning. Neither costs more than its
 * own content. */
void lf_read_detail(const lf_experiment *e, lf_export *export);

#endif
