/* What Open MPI needs to write a store safely, and to start and end quickly. With another MPI none
 * of it matters. */
#ifndef LF_PARALLEL_OPEN_MPI_H
#define LF_PARALLEL_OPEN_MPI_H

#include <stdbool.h>

/* Before MPI_Init: sets the parameters that the environment does not. */
bool lf_open_mpi_tune(void);
/* Before MPI_Finalize. */
void lf_open_mpi_hasten_end(void);

#endif
