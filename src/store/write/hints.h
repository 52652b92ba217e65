/* The user's hints for MPI-IO. */
#ifndef LF_STORE_WRITE_HINTS_H
#define LF_STORE_WRITE_HINTS_H

#include "model/pairs.h"

#include <mpi.h>

/* For the caller to free. */
MPI_Info lf_info_of_hints(lf_pairs hints);

/* Lustre fixes a file's striping when it is created, so MPI-IO must create the file to follow the
 * hints. One rank does that alone. False with errno set. */
bool lf_create_with_hints(const char *path, lf_pairs hints);

#endif
