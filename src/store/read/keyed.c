/* Reading /runs/labels and /runs/facts, whose columns have the names that users chose. */
#include "store/read/reading.h"

#include <stdio.h>

typedef struct {
    lf_store *store;
    const char *parent; /* ends with a slash */
    lf_keyed *keyed;
    size_t room;
    lf_error *error;
} key_reader;

static bool read_key(const key_reader *it, const char *name)
{
    lf_store *store = it->store;
    size_t rows = lf_store_rows(store, &lf_runs_schema),
           size = strlen(it->parent) + strlen(name) + 1;
    char *path = lf_store_own(store, size, 1);
    const char **values = lf_store_own(store, rows, sizeof *values);
    if (!path || !values)
        return lf_no_memory(store, it->error);
    (void)snprintf(path, size, "%s%s", it->parent, name);
    const char *key = path + strlen(it->parent);
    lf_cell_source *source =
        lf_open_source(store, path, &(lf_column){.name = key, .type = LF_TEXT}, rows, it->error);
    it->keyed->keys[it->keyed->count] = key;
    it->keyed->values[it->keyed->count++] = values;
    return source && lf_read_source(store, source, 0, rows, values, it->error);
}

/* Reads one key for H5Literate. Returns 1 if that fails, which stops the walk with the error
 * set. */
static herr_t visit_key(hid_t group, const char *name, const H5L_info_t *link, void *context)
{
    (void)link;
    const key_reader *it = context;
    if (it->keyed->count == it->room)
        return -1;
    htri_t is_own = lf_is_keyed_column(group, name);
    return is_own <= 0 ? is_own : !read_key(it, name);
}

static bool make_room(key_reader *it, size_t count)
{
    it->room = count;
    *it->keyed = (lf_keyed){.keys = lf_store_own(it->store, count, sizeof *it->keyed->keys),
                            .values = lf_store_own(it->store, count, sizeof *it->keyed->values)};
    return (it->keyed->keys && it->keyed->values) || lf_no_memory(it->store, it->error);
}

static bool read_keys(key_reader *it)
{
    H5G_info_t info = {0};
    hid_t group = H5Gopen2(it->store->file, it->parent, H5P_DEFAULT);
    herr_t result = group < 0 ? -1 : H5Gget_info(group, &info);
    if (result >= 0)
        result = make_room(it, info.nlinks)
                     ? H5Literate(group, H5_INDEX_NAME, H5_ITER_INC, NULL, visit_key, it)
                     : 1;
    bool ok = result < 0 ? lf_unreadable(it->store, it->parent, it->error) : !result;
    lf_release(group);
    return ok;
}

bool lf_store_read_keyed(lf_store *store, const char *group, lf_keyed *keyed, lf_error *error)
{
    char path[32];
    (void)snprintf(path, sizeof path, "/runs/%s/", group);
    *keyed = (lf_keyed){0};
    key_reader it = {.store = store, .parent = path, .keyed = keyed, .error = error};
    lf_quiet before = lf_quiet_begin();
    bool ok = read_keys(&it);
    lf_quiet_end(before);
    return ok;
}
