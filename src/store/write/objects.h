/* Private to the writer: making HDF5 objects, the same way every time. */
#ifndef LF_STORE_WRITE_OBJECTS_H
#define LF_STORE_WRITE_OBJECTS_H

#include "store/format/layout.h"
#include "store/write/writer.h"

/* The 1.8 format has checksums on its metadata, and every reader in use opens it. */
#define LF_HDF5_FORMAT H5F_LIBVER_V18

typedef struct {
    lf_writer_options options;
    hid_t file;
} lf_target;

/* Passes on the result of an HDF5 call, or ends the job with its cause if it is negative. */
hid_t lf_must(const lf_target *target, hid_t result);
/* Closes an object of any kind; that can write, and so can fail. */
void lf_close(const lf_target *target, hid_t object);

/* Opens or creates target->file: collectively, or for this process alone. */
void lf_open_target(lf_target *target, bool create, bool collective);

/* Commits the HDF5 type of each enum of the schema, in the root group. */
void lf_commit_enums(const lf_target *target);
void lf_commit(const lf_target *target, const char *name, hid_t type);
/* The type that a column has in the file. */
hid_t lf_file_type(const lf_target *target, const lf_column *column);

hid_t lf_make_group(const lf_target *target, const char *path, const char *description);
/* Returns new creation properties for a dataset, with time stamps turned off. */
hid_t lf_dataset_properties(const lf_target *target);
/* Creates a one-dimensional dataset, and closes `properties`. */
hid_t lf_make_dataset(const lf_target *target, hid_t parent, const char *name, hid_t type,
                      size_t rows, hid_t properties);
/* A dimension scale with no values, as netCDF makes for a dimension with no coordinate. */
hid_t lf_make_scale(const lf_target *target, hid_t group, const char *name, size_t rows);

void lf_set_text(const lf_target *target, hid_t object, const char *name, const char *text);
void lf_set_integer(const lf_target *target, hid_t object, const char *name, int64_t value);
/* Attaches a dimension scale to many columns at once. */
void lf_attach_columns(const lf_target *target, hid_t scale, const hid_t *datasets, size_t count);
/* Gives a dataset the attributes that every one has. */
void lf_describe(const lf_target *target, hid_t dataset, const lf_column *column,
                 int64_t first_checksum);

#endif
