/* What the commands that started a run say. A command may be NULL. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_LAUNCH_H
#define LF_READ_ONEVIEW_EXPERIMENT_LAUNCH_H

#include "base/arena.h"

/* Normalizes a command, so that it reads the same from a page or a configuration of any version. */
lf_span lf_plain_command(const char *command, lf_arena *arena);
/* How many processes were asked for, or -1 if nothing says. `configured` is ONE View's
 * number_processes, or -1. */
int32_t lf_requested_processes(const char *mpi_command, int32_t configured);

#endif
