/* The file system with its archives as directories: runs.zip/gcc is a folder in one, and runs.zip/.
 * is its top. The last archive that a path led into stays open. */
#ifndef LF_INPUT_TREE_H
#define LF_INPUT_TREE_H

#include "input/archive/archive.h"

/* Zero one to start. */
typedef struct {
    /* How much of a file the owner reads to tell whether it is a report. 0 if it loads none, so
     * that members are not worth holding in memory. */
    size_t start_bytes;
    /* The inputs that will be loaded, in order, which spares an archive a pass for each of them.
     * The owner keeps it up to date; some may be NULL. */
    const char *const *coming;
    size_t coming_count;
    lf_archive *archive;
    lf_buffer archive_path;
    size_t report_bytes; /* files of that archive are fetched whole up to this size */
} lf_tree;

/* Where a path leads. `directory` is open until another archive is. */
typedef struct {
    const lf_file *directory;
    const char *path;
} lf_location;

/* How many bytes of a path name a file that the rest of it would go through, or 0. */
size_t lf_archive_part(const char *path);

/* Opens the archive that the first `size` bytes of `path` name. The error gives the cause alone. */
lf_archive_status lf_tree_enter(lf_tree *tree, const char *path, size_t size, lf_error *cause);
/* In the open archive if it leads there, else in the file system. */
lf_location lf_tree_locate(const lf_tree *tree, const char *path);
/* Brings the experiment at a path, or at least the start of the file, into memory if it is in the
 * open archive, and with it as many of those to come as there is room for. */
void lf_tree_fetch(lf_tree *tree, const char *path);
/* The same for all of a file of `size` bytes, whose start has shown it to be a report. */
void lf_tree_fetch_report(lf_tree *tree, const char *path, uint64_t size);
/* Leaves it ready for use. */
void lf_tree_close(lf_tree *tree);

#endif
