#include "input/stamp.h"

#include "input/tree.h"

#include <errno.h>

void lf_stamp_add(lf_stamp *stamp, const char *name, const lf_file_status *status)
{
    const uint64_t words[] = {stamp->hash.high,
                              stamp->hash.low,
                              lf_hash(lf_span_of(name)),
                              status->size,
                              status->inode,
                              (uint64_t)status->modified_ns,
                              (uint64_t)status->changed_ns};
    stamp->hash = lf_hash128_of((lf_span){(const char *)words, sizeof words});
    stamp->newest_ns = LF_MAX(stamp->newest_ns, LF_MAX(status->modified_ns, status->changed_ns));
}

bool lf_stamp_listed(lf_stamp *stamp, const lf_file *root, const char *path)
{
    lf_file_status status;
    bool is_there = lf_file_status_of(root, path, &status);
    lf_stamp_add(stamp, path, is_there ? &status : &(lf_file_status){0});
    return is_there;
}

void lf_stamp_folders(lf_stamp *stamp, const lf_file *root, const lf_experiment_listing *listing)
{
    for (size_t i = 0; i < listing->folders.count; i++)
        if (lf_same(listing->folders.items[i], "."))
            lf_stamp_add(stamp, ".", &root->status);
        else
            (void)lf_stamp_listed(stamp, root, listing->folders.items[i]);
}

static bool stamp_files(const lf_file *root, const lf_experiment_listing *listing, lf_stamp *stamp)
{
    for (size_t i = 0; i < listing->files.count; i++)
        if (!lf_stamp_listed(stamp, root, listing->files.items[i].path))
            return false;
    /* A missing extra file, as behind a broken link, is no failure: loading does without it too. */
    for (size_t i = 0; i < listing->extras.count; i++)
        (void)lf_stamp_listed(stamp, root, listing->extras.items[i].path);
    lf_stamp_folders(stamp, root, listing);
    return true;
}

bool lf_stamp_experiment(const char *path, const lf_experiment_listing *listed, lf_stamp *stamp)
{
    lf_file root;
    *stamp = (lf_stamp){0};
    if (!lf_file_open(&lf_file_system, path, &root))
        return false;
    lf_experiment_listing listing = {0};
    lf_error ignored;
    bool done = (listed || lf_list_experiment(&listing, &root, path, &ignored)) &&
                stamp_files(&root, listed ? listed : &listing, stamp);
    lf_experiment_listing_free(&listing);
    lf_file_close(&root);
    return done;
}

static bool stamp_member(const char *path, lf_stamp *stamp)
{
    size_t size = lf_archive_part(path);
    lf_buffer archive = {0};
    lf_buffer_add(&archive, path, size);
    lf_file_status status;
    bool done = lf_file_status_of(&lf_file_system, lf_buffer_text(&archive), &status);
    if (done)
        *stamp = lf_stamp_of_member(path + size, &status);
    lf_buffer_free(&archive);
    return done;
}

lf_stamp lf_stamp_of_member(const char *path, const lf_file_status *archive)
{
    lf_stamp stamp = {0};
    lf_stamp_add(&stamp, path, archive);
    return stamp;
}

bool lf_stamp_input(const char *path, lf_stamp *stamp)
{
    *stamp = (lf_stamp){0};
    lf_file_status status;
    if (!lf_file_status_of(&lf_file_system, path, &status))
        return errno == ENOTDIR && stamp_member(path, stamp);
    if (status.kind == LF_DIRECTORY)
        return lf_stamp_experiment(path, NULL, stamp);
    lf_stamp_add(stamp, "", &status);
    return true;
}
