/* What Open MPI needs to write a store safely, and to end quickly. With another MPI none of it
 * matters. A parameter that the environment sets is left as it is. */
#ifndef LF_PARALLEL_OPEN_MPI_H
#define LF_PARALLEL_OPEN_MPI_H

#include <stdbool.h>

/* Turns off the components that can lose a write or leave files behind. Call it before MPI_Init.
 * Returns false with errno set. */
bool lf_open_mpi_protect_writes(void);
/* Lets MPI-IO open `path` even if it has a colon. Call it before the first MPI_File_open, which is
 * when Open MPI chooses its MPI-IO. Returns false with errno set. */
bool lf_open_mpi_allow_path(const char *path);
/* Avoids a delay in MPI_Finalize. Call it just before that. */
void lf_open_mpi_hasten_end(void);

#endif
