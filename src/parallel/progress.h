/* Progress of long work, summed over the ranks without making any wait for another. Root shows it:
 * a bar on a terminal, a line now and then in a log. Short work shows nothing. */
#ifndef LF_PARALLEL_PROGRESS_H
#define LF_PARALLEL_PROGRESS_H

#include <stdbool.h>
#include <stdint.h>

typedef struct lf_progress lf_progress;

/* `total` is over all ranks. Starting and finishing are collective, and no other collective call
 * may come between them. */
lf_progress *lf_progress_start(const char *what, uint64_t total, bool quiet);
void lf_progress_add(lf_progress *progress, uint64_t done);
void lf_progress_finish(lf_progress *progress);

#endif
