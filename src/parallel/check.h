/* Private to this directory. */
#ifndef LF_PARALLEL_CHECK_H
#define LF_PARALLEL_CHECK_H

#include "base/error.h"

#include <mpi.h>

static inline void lf_mpi(int result)
{
    if (result != MPI_SUCCESS)
        lf_fatal("an MPI call failed with error %d", result);
}

/* Adds the time since `start` to lf_team_waited. */
void lf_count_waiting(double start);

#endif
