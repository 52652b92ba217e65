/* Opening a store, and telling what is wrong with a file that is not one. */
#include "store/read/reading.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdalign.h>
#include <stdarg.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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

static bool open_plainly(lf_store *store, lf_error *error)
{
    struct stat status;
    store->heap.file = open(store->path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (store->heap.file < 0 || fstat(store->heap.file, &status) != 0)
        return LF_FAIL(error, "cannot open %s: %s", store->path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return LF_FAIL(error, "%s is not a loopfold store: it is %s", store->path,
                       S_ISDIR(status.st_mode) ? "a directory" : "not a regular file");
    store->heap.file_size = (uint64_t)status.st_size;
    return true;
}

static bool explain_failure(const lf_store *store, lf_error *error)
{
    char cause[256];
    lf_hdf5_cause(cause, sizeof cause);
    if (strstr(cause, "signature not found"))
        return LF_FAIL(error, "%s is not a loopfold store: it is %s", store->path,
                       store->heap.file_size ? "not an HDF5 file ('loopfold aggregate' makes a "
                                               "store from reports)"
                                             : "empty");
    if (strstr(cause, "truncated"))
        return lf_damaged(store, error, "it is truncated");
    if (strstr(cause, "lock") && !strstr(cause, "block"))
        return LF_FAIL(error, "cannot lock %s (%s); set HDF5_USE_FILE_LOCKING=FALSE", store->path,
                       cause);
    return lf_damaged(store, error, "HDF5 cannot open it (%s)", cause);
}

/* Whether HDF5 has the file that we have: a writer may have renamed another over it in between. */
static bool has_same_file(const lf_store *store)
{
    void *handle;
    struct stat ours, theirs;
    return H5Fget_vfd_handle(store->file, H5P_DEFAULT, &handle) >= 0 &&
           fstat(*(const int *)handle, &theirs) == 0 && fstat(store->heap.file, &ours) == 0 &&
           ours.st_ino == theirs.st_ino && ours.st_dev == theirs.st_dev;
}

static bool open_file(lf_store *store, lf_error *error)
{
    /* A published store is never changed, only replaced, so readers need no lock. */
    hid_t access = H5Pcreate(H5P_FILE_ACCESS);
    bool ok = (access >= 0 && H5Pset_fapl_sec2(access) >= 0 &&
               H5Pset_file_locking(access, false, true) >= 0) ||
              lf_no_memory(store, error);
    for (int attempt = 0; ok; attempt++) {
        ok = open_plainly(store, error);
        store->file = ok ? H5Fopen(store->path, H5F_ACC_RDONLY, access) : H5I_INVALID_HID;
        ok = ok && (store->file >= 0 || explain_failure(store, error));
        if (!ok || has_same_file(store))
            break;
        lf_release(store->file);
        (void)close(store->heap.file);
        store->file = store->heap.file = -1;
        ok = attempt < 3 || LF_FAIL(error, "%s keeps being replaced", store->path);
    }
    lf_release(access);
    return ok;
}

static bool check_format(lf_store *store, lf_error *error)
{
    int64_t version;
    htri_t named = H5Aexists(store->file, "format");
    htri_t numbered = named > 0 ? H5Aexists(store->file, "format_version") : named;
    if (numbered < 0)
        return lf_unreadable(store, "its attributes", error);
    if (!numbered || !lf_read_integer(store->file, "format_version", &version) || version < 1 ||
        (version == LF_FORMAT_VERSION && !H5Lexists(store->file, "exports", H5P_DEFAULT)))
        return LF_FAIL(error, "%s is not a loopfold store: it is some other HDF5 file",
                       store->path);
    if (version > LF_FORMAT_VERSION)
        return LF_FAIL(error,
                       "%s has format version %lld, newer than the %d that loopfold %s reads: "
                       "upgrade loopfold",
                       store->path, (long long)version, LF_FORMAT_VERSION, LF_VERSION);

    size_t address_size, length_size;
    hsize_t user_block;
    hid_t creation = H5Fget_create_plist(store->file);
    store->plain_layout = creation >= 0 &&
                          H5Pget_sizes(creation, &address_size, &length_size) >= 0 &&
                          H5Pget_userblock(creation, &user_block) >= 0 && address_size == 8 &&
                          length_size == 8 && !user_block;
    lf_release(creation);
    return true;
}

static bool count_rows(lf_store *store, lf_error *error)
{
    for (size_t t = 0; lf_schemas[t]; t++) {
        char path[64];
        (void)snprintf(path, sizeof path, "/%s/row", lf_schemas[t]->name);
        hid_t scale = lf_open_dataset(store, path, &store->rows[t], error);
        if (scale < 0)
            return false;
        lf_release(scale);
    }
    return true;
}

static bool read_checksums(lf_store *store, lf_error *error)
{
    hid_t dataset = lf_open_dataset(store, LF_CHECKSUMS, &store->checksum_count, error);
    if (dataset < 0)
        return false;
    store->checksums = lf_store_own(store, store->checksum_count, sizeof(uint32_t));
    bool ok = store->checksums ? H5Dread(dataset, H5T_NATIVE_UINT32, H5S_ALL, H5S_ALL, H5P_DEFAULT,
                                         store->checksums) >= 0 ||
                                     lf_unreadable(store, LF_CHECKSUMS, error)
                               : lf_no_memory(store, error);
    lf_release(dataset);
    return ok;
}

lf_store *lf_store_open(const char *path, lf_error *error)
{
    lf_store *store = calloc(1, sizeof *store);
    char *copy = strdup(path);
    if (!store || !copy) {
        free(store);
        free(copy);
        lf_error_set(error, LF_EXIT_FAILED, "out of memory while opening %s", path);
        return NULL;
    }
    store->path = copy;
    store->file = store->heap.file = -1;
    lf_quiet before = lf_quiet_begin();
    bool ok = open_file(store, error) && check_format(store, error) && count_rows(store, error) &&
              read_checksums(store, error);
    lf_quiet_end(before);
    if (!ok)
        lf_store_close(store);
    return ok ? store : NULL;
}

void lf_store_close(lf_store *store)
{
    if (!store)
        return;
    lf_quiet before = lf_quiet_begin();
    lf_close_sources(store);
    lf_release(store->file);
    lf_quiet_end(before);
    if (store->heap.file >= 0)
        (void)close(store->heap.file);
    while (store->owned) {
        struct lf_owned *next = store->owned->next;
        free(store->owned);
        store->owned = next;
    }
    free(store->path);
    free(store);
}
