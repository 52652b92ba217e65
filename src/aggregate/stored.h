/* Exports taken back out of stores, exactly as a reader gave them. */
#ifndef LF_AGGREGATE_STORED_H
#define LF_AGGREGATE_STORED_H

#include "model/export.h"
#include "model/place.h"

/* A row of some store's /exports. */
typedef struct {
    const char *path, *hash, *labels, *message;
    size_t store;
    /* The row that holds its runs: its own, or for a duplicate the original's. -1 if rejected. */
    int32_t holder;
    bool is_duplicate;
    uint64_t observations;
} lf_stored_export;

typedef struct {
    const char *path, *job;
    bool compressed;
    lf_stored_export *exports;
    size_t export_count;
    struct lf_open_store *open; /* or NULL */
} lf_shelved;

/* Stores, of which only a few are open at a time. Zero one to start. */
typedef struct {
    LF_VECTOR(lf_shelved) stores;
    size_t open_count, clock;
    lf_arena arena;
} lf_shelf;

/* Lists a store's exports, as the last of shelf->stores. */
bool lf_shelf_add(lf_shelf *shelf, const char *path, lf_error *error);
/* The export lives until the next call. Its places are added to `places`, the same each time. */
bool lf_shelf_restore(lf_shelf *shelf, const lf_stored_export *stored, lf_places *places,
                      lf_export *export, lf_error *error);
/* Closes the stores; their listings stay. */
void lf_shelf_close(lf_shelf *shelf);
void lf_shelf_free(lf_shelf *shelf);

#endif
