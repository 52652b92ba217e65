/* Which directories are experiments, whatever the version that wrote them. */
#ifndef LF_INPUT_RECOGNISE_H
#define LF_INPUT_RECOGNISE_H

#include "input/experiment.h"

typedef struct {
    uint64_t bytes; /* roughly how many loading it would read, to balance the ranks */
    const char **strangers;
    size_t stranger_count;
    bool is_listed;
} lf_experiment_outline;

/* Whether the directory at `path`, which has these entries, is the root of one experiment. If so,
 * it fills `outline`, from `arena`. `listing` is then as lf_list_experiment leaves it, whose
 * outcome is `is_listed`. */
bool lf_is_experiment(const lf_file *directory, const char *path, const char *const *entries,
                      size_t count, lf_experiment_listing *listing, lf_arena *arena,
                      lf_experiment_outline *outline);
/* How much of the start of such a file lf_is_experiment may read. */
size_t lf_bytes_to_recognise(const char *path);

#endif
