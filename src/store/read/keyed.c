/* Reading /runs/labels and /runs/facts, whose columns have the names that users chose. */
#include "store/read/reading.h"

#include <stdio.h>

static bool read_key(lf_store *store, hid_t group, const char *parent, hsize_t index,
                     lf_keyed *keyed, lf_error *error)
{
    enum { MAX_KEY = 1024 };
    size_t rows = lf_store_rows(store, &lf_runs_schema);
    char *key = lf_store_own(store, MAX_KEY, 1), path[2 * MAX_KEY];
    const char **values = lf_store_own(store, rows, sizeof *values);
    if (!key || !values)
        return lf_no_memory(store, error);
    if (H5Lget_name_by_idx(group, ".", H5_INDEX_NAME, H5_ITER_INC, index, key, MAX_KEY,
                           H5P_DEFAULT) < 0)
        return lf_unreadable(store, parent, error);
    htri_t is_own = lf_is_keyed_column(group, key);
    if (is_own <= 0)
        return !is_own || lf_unreadable(store, parent, error);
    (void)snprintf(path, sizeof path, "%s/%s", parent, key);
    lf_source *source =
        lf_open_source(store, path, &(lf_column){.name = key, .type = LF_TEXT}, rows, error);
    keyed->keys[keyed->count] = key;
    keyed->values[keyed->count++] = values;
    return source && lf_read_source(store, source, 0, rows, values, error);
}

bool lf_store_read_keyed(lf_store *store, const char *group, lf_keyed *keyed, lf_error *error)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/runs/%s", group);
    lf_quiet before = lf_quiet_begin();
    H5G_info_t info = {0};
    hid_t opened = H5Gopen2(store->file, path, H5P_DEFAULT);
    bool ok = (opened >= 0 && H5Gget_info(opened, &info) >= 0) || lf_unreadable(store, path, error);
    *keyed = (lf_keyed){.keys = lf_store_own(store, info.nlinks, sizeof *keyed->keys),
                        .values = lf_store_own(store, info.nlinks, sizeof *keyed->values)};
    ok = ok && ((keyed->keys && keyed->values) || lf_no_memory(store, error));
    for (hsize_t i = 0; ok && i < info.nlinks; i++)
        ok = read_key(store, opened, path, i, keyed, error);
    lf_release(opened);
    lf_quiet_end(before);
    return ok;
}
