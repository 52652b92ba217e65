#include "store/write/objects.h"

#include "store/write/hints.h"

#include <errno.h>
#include <hdf5_hl.h>
#include <stdio.h>

hid_t lf_must(const lf_target *target, hid_t result)
{
    if (result >= 0)
        return result;
    int code = errno;
    char cause[256];
    lf_hdf5_cause(cause, sizeof cause);
    /* Through MPI-IO, HDF5 learns only that a write failed. So check whether room has run out. */
    if (code != ENOSPC && code != EDQUOT && code != EFBIG)
        code = lf_replacement_lack_of_room(target->options.output);
    lf_fatal("cannot write %s: %s", target->options.output->shown, code ? strerror(code) : cause);
}

void lf_close(const lf_target *target, hid_t object)
{
    lf_must(target, H5Iget_type(object) == H5I_FILE ? H5Fclose(object) : H5Idec_ref(object));
}

static void use_mpi_io(const lf_target *target, hid_t access)
{
    MPI_Info info = lf_hints_without_striping(target->options.hints);
    lf_must(target, H5Pset_fapl_mpio(access, MPI_COMM_WORLD, info));
    if (MPI_Info_free(&info) != MPI_SUCCESS)
        lf_fatal("MPI does not accept the hints");
    lf_must(target, H5Pset_all_coll_metadata_ops(access, true));
}

void lf_open_target(lf_target *target, bool create, bool collective)
{
    const char *path = target->options.output->temporary;
    lf_must(target, H5Eset_auto2(H5E_DEFAULT, NULL, NULL));
    hid_t access = lf_must(target, H5Pcreate(H5P_FILE_ACCESS));
    lf_must(target, H5Pset_libver_bounds(access, LF_HDF5_FORMAT, LF_HDF5_FORMAT));
    /* Nobody else knows this file, and many cluster file systems cannot lock. */
    lf_must(target, H5Pset_file_locking(access, false, true));
    if (collective)
        use_mpi_io(target, access);
    hid_t creation = lf_must(target, H5Pcreate(H5P_FILE_CREATE));
    lf_must(target, H5Pset_obj_track_times(creation, false));
    target->file = lf_must(target, create ? H5Fcreate(path, H5F_ACC_TRUNC, creation, access)
                                          : H5Fopen(path, H5F_ACC_RDWR, access));
    lf_close(target, creation);
    lf_close(target, access);
}

enum { MAX_NAME = 80 };

/* netCDF reads types in the order of their names, and must know an enum before a record that uses
 * it. The prefixes "enum" and "record" sort in that order. */
static const char *type_name(bool is_enum, const char *name, char full[MAX_NAME])
{
    (void)snprintf(full, MAX_NAME, "%s_%s", is_enum ? "enum" : "record", name);
    return full;
}

void lf_commit(const lf_target *target, const char *name, hid_t type)
{
    char full[MAX_NAME];
    hid_t properties = lf_must(target, H5Pcreate(H5P_DATATYPE_CREATE));
    lf_must(target, H5Pset_obj_track_times(properties, false));
    lf_must(target, H5Tcommit2(target->file, type_name(H5Tget_class(type) == H5T_ENUM, name, full),
                               type, H5P_DEFAULT, properties, H5P_DEFAULT));
    lf_close(target, properties);
}

void lf_commit_enums(const lf_target *target)
{
    for (const lf_enum *set = lf_enums; set->name; set++) {
        hid_t type =
            lf_must(target, lf_memory_type(&(lf_column){.type = LF_ENUM, .detail = set->name}));
        lf_commit(target, set->name, type);
        lf_close(target, type);
    }
}

hid_t lf_file_type(const lf_target *target, const lf_column *column)
{
    char full[MAX_NAME];
    return lf_must(target,
                   column->type == LF_ENUM
                       ? H5Topen2(target->file, type_name(true, column->detail, full), H5P_DEFAULT)
                       : lf_memory_type(column));
}

hid_t lf_make_group(const lf_target *target, const char *path, const char *description)
{
    hid_t properties = lf_must(target, H5Pcreate(H5P_GROUP_CREATE));
    lf_must(target, H5Pset_obj_track_times(properties, false));
    hid_t group =
        lf_must(target, H5Gcreate2(target->file, path, H5P_DEFAULT, properties, H5P_DEFAULT));
    lf_close(target, properties);
    lf_set_text(target, group, "description", description);
    return group;
}

hid_t lf_dataset_properties(const lf_target *target)
{
    hid_t properties = lf_must(target, H5Pcreate(H5P_DATASET_CREATE));
    lf_must(target, H5Pset_obj_track_times(properties, false));
    return properties;
}

hid_t lf_make_dataset(const lf_target *target, hid_t parent, const char *name, hid_t type,
                      size_t rows, hid_t properties)
{
    /* h5repack 1.10 cannot give a filter to an empty dataset that has no chunks. */
    if (!rows)
        lf_must(target, H5Pset_chunk(properties, 1, &(hsize_t){1}));
    hid_t space = lf_must(target, H5Screate_simple(1, &(hsize_t){rows}, NULL));
    hid_t dataset = lf_must(
        target, H5Dcreate2(parent, name, type, space, H5P_DEFAULT, properties, H5P_DEFAULT));
    lf_close(target, space);
    lf_close(target, properties);
    return dataset;
}

hid_t lf_make_scale(const lf_target *target, hid_t group, const char *name, size_t rows)
{
    char title[MAX_NAME + 20];
    (void)snprintf(title, sizeof title,
                   "This is a netCDF dimension but not a netCDF variable.%10zu", rows);
    hid_t scale =
        lf_make_dataset(target, group, name, H5T_NATIVE_INT8, rows, lf_dataset_properties(target));
    lf_must(target, H5DSset_scale(scale, title));
    return scale;
}

/* Writes an attribute, and closes `type` and `space`. */
static void write_attribute(const lf_target *target, hid_t object, const char *name, hid_t type,
                            hid_t space, const void *value)
{
    hid_t attribute =
        lf_must(target, H5Acreate2(object, name, type, space, H5P_DEFAULT, H5P_DEFAULT));
    lf_must(target, H5Awrite(attribute, type, value));
    lf_close(target, attribute);
    lf_close(target, space);
    lf_close(target, type);
}

static void set_attribute(const lf_target *target, hid_t object, const char *name, lf_type kind,
                          const void *value)
{
    hid_t type = lf_must(target, lf_memory_type(&(lf_column){.type = kind}));
    write_attribute(target, object, name, type, lf_must(target, H5Screate(H5S_SCALAR)), value);
}

typedef struct {
    hobj_ref_t dataset;
    int dimension;
} user;

/* Returns the datasets that a scale is attached to so far, with room for `more`, and deletes the
 * attribute that lists them. */
static user *take_users(const lf_target *target, hid_t scale, hid_t type, size_t more,
                        size_t *count)
{
    *count = 0;
    if (!lf_must(target, H5Aexists(scale, "REFERENCE_LIST")))
        return lf_zalloc(more, sizeof(user));
    hid_t list = lf_must(target, H5Aopen(scale, "REFERENCE_LIST", H5P_DEFAULT));
    hid_t space = lf_must(target, H5Aget_space(list));
    *count = (size_t)lf_must(target, H5Sget_simple_extent_npoints(space));
    user *users = lf_zalloc(*count + more, sizeof(user));
    lf_must(target, H5Aread(list, type, users));
    lf_close(target, space);
    lf_close(target, list);
    lf_must(target, H5Adelete(scale, "REFERENCE_LIST"));
    return users;
}

/* Each call of H5DSattach_scale opens every dataset that the scale has so far, which costs a third
 * of the time to write a small store. So this writes the two attributes of HDF5's dimension scale
 * specification directly. */
void lf_attach_columns(const lf_target *target, hid_t scale, const hid_t *datasets, size_t count)
{
    hid_t type = lf_must(target, H5Tcreate(H5T_COMPOUND, sizeof(user)));
    lf_must(target, H5Tinsert(type, "dataset", offsetof(user, dataset), H5T_STD_REF_OBJ));
    lf_must(target, H5Tinsert(type, "dimension", offsetof(user, dimension), H5T_NATIVE_INT));
    size_t earlier;
    user *users = take_users(target, scale, type, count, &earlier);
    hobj_ref_t to_scale;
    lf_must(target, H5Rcreate(&to_scale, scale, ".", H5R_OBJECT, H5I_INVALID_HID));
    for (size_t c = 0; c < count; c++) {
        lf_must(target, H5Rcreate(&users[earlier + c].dataset, datasets[c], ".", H5R_OBJECT,
                                  H5I_INVALID_HID));
        hid_t list = lf_must(target, H5Tvlen_create(H5T_STD_REF_OBJ));
        write_attribute(target, datasets[c], "DIMENSION_LIST", list,
                        lf_must(target, H5Screate_simple(1, &(hsize_t){1}, NULL)),
                        &(hvl_t){1, &to_scale});
    }
    write_attribute(target, scale, "REFERENCE_LIST", type,
                    lf_must(target, H5Screate_simple(1, &(hsize_t){earlier + count}, NULL)), users);
    free(users);
}

void lf_set_text(const lf_target *target, hid_t object, const char *name, const char *text)
{
    set_attribute(target, object, name, LF_TEXT, &text);
}

void lf_set_integer(const lf_target *target, hid_t object, const char *name, int64_t value)
{
    set_attribute(target, object, name, LF_LONG, &value);
}

void lf_describe(const lf_target *target, hid_t dataset, const lf_column *column,
                 int64_t first_checksum)
{
    lf_set_text(target, dataset, "description", column->description);
    lf_set_text(target, dataset, "units", column->units);
    lf_set_integer(target, dataset, LF_FIRST_CHECKSUM, first_checksum);
}
