/* What Open MPI needs to write a store safely. With another MPI none of it has any effect. */
#ifndef LF_PARALLEL_OPEN_MPI_H
#define LF_PARALLEL_OPEN_MPI_H

#include <stdbool.h>

/* Before MPI_Init: sets the parameters that the environment does not. */
bool lf_open_mpi_tune(void);

#endif
