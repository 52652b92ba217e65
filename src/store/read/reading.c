#include "store/read/reading.h"

#include "base/file.h"
#include "base/text.h"

#include <errno.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

struct lf_owned {
    struct lf_owned *next;
    alignas(max_align_t) char bytes[];
};

void *lf_store_own(lf_store *store, size_t count, size_t size)
{
    struct lf_owned *block =
        count > PTRDIFF_MAX / size ? NULL : calloc(1, sizeof *block + count * size);
    if (!block)
        return NULL;
    block->next = store->owned;
    store->owned = block;
    return block->bytes;
}

void lf_free_owned(lf_store *store)
{
    while (store->owned) {
        struct lf_owned *next = store->owned->next;
        free(store->owned);
        store->owned = next;
    }
}

static bool stays_quiet;

void lf_store_silence_hdf5(void)
{
    stays_quiet = true;
}

lf_quiet lf_quiet_begin(void)
{
    lf_quiet before = {0};
    if (stays_quiet || H5Eget_auto2(H5E_DEFAULT, &before.function, &before.data) >= 0)
        lf_quiet_end((lf_quiet){0});
    return before;
}

void lf_quiet_end(lf_quiet before)
{
    /* If this fails, the worst is a stack printed beside our own message. */
    (void)H5Eset_auto2(H5E_DEFAULT, before.function, before.data);
}

bool lf_damaged(const lf_store *store, lf_error *error, const char *format, ...)
{
    char what[512];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(what, sizeof what, format, arguments);
    va_end(arguments);
    return LF_FAIL(error, "%s is damaged: %s; restore it from a copy, or aggregate it again",
                   store->path, what);
}

bool lf_unreadable(const lf_store *store, const char *object, lf_error *error)
{
    char cause[256];
    lf_hdf5_cause(cause, sizeof cause);
    /* HDF5 verifies an object's checksum before it looks at the versions of its parts. So a bad
     * version number means a newer format, not damage. */
    if (lf_starts_with(cause, "bad version number for"))
        return LF_FAIL(error,
                       "%s was rewritten in a format too new for this loopfold's HDF5 %d.%d.%d, as "
                       "by a later 'h5repack -L' (%s: %s); use a loopfold built with that later "
                       "HDF5, whose 'aggregate --update' also restores the usual format",
                       store->path, H5_VERS_MAJOR, H5_VERS_MINOR, H5_VERS_RELEASE, object, cause);
    return lf_damaged(store, error, "cannot read %s (%s)", object, cause);
}

bool lf_no_memory(const lf_store *store, lf_error *error)
{
    return LF_FAIL(error, "out of memory while reading %s", store->path);
}

hid_t lf_open_dataset(const lf_store *store, const char *path, size_t *rows, lf_error *error)
{
    hsize_t length = 0;
    hid_t dataset = H5Dopen2(store->file, path, H5P_DEFAULT);
    hid_t space = dataset < 0 ? dataset : H5Dget_space(dataset);
    bool ok = space >= 0 || lf_unreadable(store, path, error);
    if (ok && (H5Sget_simple_extent_ndims(space) != 1 ||
               H5Sget_simple_extent_dims(space, &length, NULL) < 0))
        ok = lf_damaged(store, error, "%s is not one-dimensional", path);
    lf_release(space);
    if (!ok)
        lf_release(dataset);
    *rows = length;
    return ok ? dataset : H5I_INVALID_HID;
}

bool lf_read_integer(hid_t object, const char *attribute, int64_t *value)
{
    hid_t opened = H5Aopen(object, attribute, H5P_DEFAULT);
    hid_t space = opened < 0 ? opened : H5Aget_space(opened);
    bool ok = space >= 0 && H5Sget_simple_extent_npoints(space) == 1 &&
              H5Aread(opened, H5T_NATIVE_INT64, value) >= 0;
    lf_release(space);
    lf_release(opened);
    return ok;
}
