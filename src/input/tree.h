/* The file system with its archives as directories: runs.zip/gcc is a folder in one, and runs.zip/.
 * is its top. The last archive that a path led into stays open. */
#ifndef LF_INPUT_TREE_H
#define LF_INPUT_TREE_H

#include "input/archive/archive.h"

/* Initialise with {0}. */
typedef struct {
    /* How much of a file the owner reads to tell whether it is a report. 0 if it loads none, so
     * that members are not worth holding in memory. */
    size_t start_bytes;
    /* The inputs that will be loaded, in order, so that one pass through an archive can fetch many.
     * The owner keeps the list up to date. Some entries may be NULL. */
    const char *const *coming;
    size_t coming_count;
    const lf_replacement *output; /* members may wait in a scratch file beside it; if it is NULL, a
                                     large archive takes many passes */
    lf_archive *archive;
    lf_buffer archive_path;
    size_t report_bytes; /* files of that archive are fetched whole up to this size */
} lf_tree;

/* A path, and the directory that it is relative to. If that is an archive's root, it stays valid
 * until the tree opens another archive. */
typedef struct {
    const lf_file *directory;
    const char *path;
} lf_location;

/* If a path leads through a regular file, as runs.zip/gcc does, returns the length of that file's
 * own path. Otherwise returns 0. */
size_t lf_archive_part(const char *path);

/* Opens the archive that the first `size` bytes of `path` name. The error has only the cause. */
lf_archive_status lf_tree_enter(lf_tree *tree, const char *path, size_t size, lf_error *cause);
/* Locates a path in the open archive if it leads there, and otherwise in the file system. */
lf_location lf_tree_locate(const lf_tree *tree, const char *path);
/* If `path` is in the open archive, brings into memory its experiment, or at least the start of its
 * file. As many of the `coming` inputs as there is room for are fetched with it. */
void lf_tree_fetch(lf_tree *tree, const char *path);
/* Like lf_tree_fetch, but for a whole file of `size` bytes whose start shows it to be a report. */
void lf_tree_fetch_report(lf_tree *tree, const char *path, uint64_t size);

/* These let one process extract for several. The first opens an archive from another's listing. The
 * second asks the open archive for what loading the leading inputs that are in it would read. The
 * third is an lf_member_visitor whose context is a tree. */
bool lf_tree_enter_listed(lf_tree *tree, const char *path, size_t size, lf_span listing);
void lf_tree_want(const lf_tree *tree, const char *const *paths, size_t count, int taker);
void lf_tree_hold(void *context, size_t member, int taker, lf_span bytes);

/* Closes the open archive, if any. The tree can still be used. */
void lf_tree_close(lf_tree *tree);

#endif
