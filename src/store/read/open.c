/* Opening a store, and telling what is wrong with a file that is not one. */
#include "store/read/reading.h"

#include "base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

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
        (version <= LF_FORMAT_VERSION && !H5Lexists(store->file, "exports", H5P_DEFAULT)))
        return LF_FAIL(error, "%s is not a loopfold store: it is some other HDF5 file",
                       store->path);
    if (version > LF_FORMAT_VERSION)
        return LF_FAIL(error,
                       "%s has format version %lld, newer than the %d that loopfold %s reads: "
                       "upgrade loopfold",
                       store->path, (long long)version, LF_FORMAT_VERSION, LF_VERSION);

    store->format = (int)version;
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
        if (!lf_is_in_format(lf_schemas[t], store->format))
            continue;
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
    lf_heap_empty(&store->heap);
    lf_free_owned(store);
    free(store->path);
    free(store);
}

bool lf_store_may_have(const lf_store *store, const lf_schema *schema, lf_error *error)
{
    return !schema->until || store->format <= schema->until ||
           LF_MISUSE(error, "since format %d there is no table /%s; its figures are in /%s",
                     schema->until + 1, schema->name, lf_successor_of(schema)->name);
}
