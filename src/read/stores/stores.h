/* Stores as inputs: exports taken back out of them, exactly as a reader gave them. */
#ifndef LF_READ_STORES_STORES_H
#define LF_READ_STORES_STORES_H

#include "model/export.h"
#include "model/place.h"

/* A row of some store's /exports. */
typedef struct {
    const char *path, *hash, *labels, *message;
    const struct lf_listed_store *store;
    /* The row that holds its runs: its own, or for a duplicate the original's. -1 if rejected. */
    int32_t holder;
    bool is_duplicate;
    uint64_t observations;
} lf_stored_export;

typedef struct lf_listed_store {
    const char *path, *job;
    bool compressed;
    lf_stored_export *exports;
    size_t export_count;
} lf_listed_store;

typedef LF_VECTOR(const lf_listed_store *) lf_stores;

/* Lists a store's exports, and closes it again. NULL on failure. */
const lf_listed_store *lf_list_store(const char *path, lf_arena *arena, lf_error *error);

/* Keeps the few stores open that were used last. */
typedef struct lf_restorer lf_restorer;

/* `places` outlives the restorer, which adds the exports' places to it. */
lf_restorer *lf_restorer_create(lf_places *places);
void lf_restorer_destroy(lf_restorer *restorer);
/* The export lives until the next call. */
bool lf_restore(lf_restorer *restorer, const lf_stored_export *stored, lf_export *export,
                lf_error *error);

#endif
