/* An HDF5 reference is an address in its file, so a copy of one points at nothing. Dimension
 * scales, which xarray and netCDF give every variable, are made of them. */
#ifndef LF_STORE_WRITE_REFERENCES_H
#define LF_STORE_WRITE_REFERENCES_H

#include "base/memory.h"
#include "store/format/layout.h"

/* An object with all that is in it, or else one of its attributes. */
typedef struct {
    const char *from, *to; /* its path in each file */
    const char *attribute; /* or NULL */
} lf_copied;

typedef struct {
    hid_t from, to; /* the files */
    LF_VECTOR(lf_copied) list;
} lf_copies;

/* Points the references in `copy` at what has the same name in the new file, or at the copy that
 * got another. One to anything else becomes null. Negative on failure. */
herr_t lf_redirect_references(const lf_copies *copies, const lf_copied *copy);

#endif
