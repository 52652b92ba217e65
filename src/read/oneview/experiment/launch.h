/* What the commands that started a run say. A command may be NULL. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_LAUNCH_H
#define LF_READ_ONEVIEW_EXPERIMENT_LAUNCH_H

#include "base/arena.h"

/* The one spelling of a command, whether a page or a configuration had it, and of any version. */
lf_span lf_plain_command(const char *command, lf_arena *arena);
/* `configured` is ONE View's number_processes, or -1. So is the result if nothing says. */
int32_t lf_requested_processes(const char *mpi_command, int32_t configured);

#endif
