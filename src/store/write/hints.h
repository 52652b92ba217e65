/* The user's hints for MPI-IO. */
#ifndef LF_STORE_WRITE_HINTS_H
#define LF_STORE_WRITE_HINTS_H

#include "model/pairs.h"

#include <mpi.h>

/* Lustre fixes a file's striping when it is created, so MPI-IO must create the file to follow the
 * hints. One rank does that alone. False with errno set; the file may then exist. */
bool lf_create_with_hints(const char *path, lf_pairs hints);

/* For opening that file again: given striping, Open MPI would ask Lustre to create it anew. For the
 * caller to free. */
MPI_Info lf_hints_without_striping(lf_pairs hints);

#endif
