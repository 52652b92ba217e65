/* An HDF5 reference is an address in its file, so a copy of one points at nothing. Dimension
 * scales, which xarray and netCDF give every variable, are made of them. */
#ifndef LF_STORE_WRITE_REFERENCES_H
#define LF_STORE_WRITE_REFERENCES_H

#include "base/memory.h"
#include "store/format/layout.h"

/* Something that was copied: an object with all that is in it, or one attribute of an object. */
typedef struct {
    const char *from, *to; /* its path in each file */
    const char *attribute; /* or NULL */
} lf_copied;

typedef struct {
    hid_t from, to; /* the files */
    LF_VECTOR(lf_copied) list;
} lf_copies;

/* Points each reference in `copy` at the object of the same name in the new file, or at its renamed
 * copy. A reference whose target is not there becomes null. Negative on failure. */
herr_t lf_redirect_references(const lf_copies *copies, const lf_copied *copy);

#endif
