/* Reading /runs/labels and /runs/facts, whose columns have the names that users chose. */
#include "store/read/reading.h"

#include <stdio.h>

typedef struct {
    lf_store *store;
    const char *parent;
    lf_keyed *keyed;
    size_t room;
    lf_error *error;
} listing;

static bool read_key(const listing *it, hid_t group, const char *name)
{
    lf_store *store = it->store;
    htri_t is_own = lf_is_keyed_column(group, name);
    if (is_own <= 0)
        return !is_own || lf_unreadable(store, it->parent, it->error);
    size_t rows = lf_store_rows(store, &lf_runs_schema),
           size = strlen(it->parent) + strlen(name) + 2;
    char *path = lf_store_own(store, size, 1);
    const char **values = lf_store_own(store, rows, sizeof *values);
    if (!path || !values)
        return lf_no_memory(store, it->error);
    (void)snprintf(path, size, "%s/%s", it->parent, name);
    const char *key = path + strlen(it->parent) + 1;
    lf_source *source =
        lf_open_source(store, path, &(lf_column){.name = key, .type = LF_TEXT}, rows, it->error);
    it->keyed->keys[it->keyed->count] = key;
    it->keyed->values[it->keyed->count++] = values;
    return source && lf_read_source(store, source, 0, rows, values, it->error);
}

/* 1 stops the walk, with the error set. */
static herr_t visit_key(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)link;
    const listing *it = context;
    if (it->keyed->count == it->room)
        return -1;
    return !read_key(it, group, name);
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
    if (ok) {
        herr_t result = H5Literate(opened, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_key,
                                   &(listing){store, path, keyed, info.nlinks, error});
        ok = result < 0 ? lf_unreadable(store, path, error) : !result;
    }
    lf_release(opened);
    lf_quiet_end(before);
    return ok;
}
