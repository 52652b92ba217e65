/* What a store says of its exports, without their runs. */
#ifndef LF_READ_STORES_OVERVIEW_H
#define LF_READ_STORES_OVERVIEW_H

#include "base/arena.h"
#include "model/schema.h"

/* A row of /freshness. */
typedef struct {
    const char *directory; /* "" without a job file, and from format 1, which does not say */
    const char *full_hash, *seen_hash, *stamp, *former_hashes, *patterns;
    int32_t reader, data_files;
    bool is_through_link;
} lf_export_freshness;

/* A row of /exports, or of /removed. */
typedef struct {
    const char *path, *hash, *labels, *message;
    lf_export_status status;
    lf_export_freshness freshness;
    const struct lf_store_overview *store;
    /* The row that holds its runs: its own, or a duplicate's original's. -1 if it has no runs. */
    int32_t holder;
    uint64_t observations;
    bool is_superseded;
    bool has_originals; /* whether any of its runs is not a copy */
} lf_stored_export;

typedef struct lf_store_overview {
    const char *path, *job;
    bool compressed;
    lf_stored_export *exports, *removed;
    size_t export_count, removed_count;
} lf_store_overview;

typedef LF_VECTOR(const lf_store_overview *) lf_store_overviews;

/* Opens the store, and closes it again. NULL on failure. */
const lf_store_overview *lf_read_overview(const char *path, lf_arena *arena, lf_error *error);

#endif
