/* The user's hints for MPI-IO. */
#ifndef LF_STORE_WRITE_HINTS_H
#define LF_STORE_WRITE_HINTS_H

#include "model/pairs.h"

#include <mpi.h>

/* Lustre fixes a file's striping when it is created, so MPI-IO must create the file to follow the
 * hints. One rank does that alone. False with errno set; the file may then exist. */
bool lf_create_with_hints(const char *path, lf_pairs hints);

/* The hints for opening that file again. Striping is left out, or Open MPI would ask Lustre to
 * create the file anew. The caller frees the result. */
MPI_Info lf_hints_without_striping(lf_pairs hints);

#endif
