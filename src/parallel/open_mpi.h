/* What Open MPI needs to write a store safely, and to end quickly. With another MPI none of it
 * matters. A parameter that the environment sets is left as it is. */
#ifndef LF_PARALLEL_OPEN_MPI_H
#define LF_PARALLEL_OPEN_MPI_H

#include <stdbool.h>

/* Before MPI_Init. False with errno set. */
bool lf_open_mpi_protect_writes(void);
/* Before the first MPI_File_open, which is when Open MPI reads the parameters that choose its
 * MPI-IO. False with errno set. */
bool lf_open_mpi_allow_path(const char *path);
/* Before MPI_Finalize. */
void lf_open_mpi_hasten_end(void);

#endif
