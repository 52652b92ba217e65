#include "read/stores/overview.h"

#include "base/intern.h"
#include "store/read/store.h"

typedef struct {
    lf_exports exports;
    lf_freshness freshness;
    lf_removed removed;
    lf_runs runs;
} tables;

static lf_export_freshness freshness_of(const tables *from, size_t row, lf_arena *arena)
{
    const lf_freshness *table = &from->freshness;
    if (row >= table->rows) {
        const char *hash = lf_arena_text(arena, from->exports.hash[row]);
        return (lf_export_freshness){"", hash, hash, "", "", "", 1, -1, false};
    }
    return (lf_export_freshness){lf_arena_text(arena, table->directory[row]),
                                 lf_arena_text(arena, table->full_hash[row]),
                                 lf_arena_text(arena, table->seen_hash[row]),
                                 lf_arena_text(arena, table->stamp[row]),
                                 lf_arena_text(arena, table->former_hashes[row]),
                                 lf_arena_text(arena, table->patterns[row]),
                                 table->reader[row],
                                 table->data_files[row],
                                 table->through_link[row] > 0};
}

/* Points each duplicate at the runs of its original: the export with the same hash and labels. */
static void link_duplicates(lf_store_overview *overview)
{
    lf_interner originals = {0};
    lf_buffer key = {0};
    size_t *first_rows = lf_alloc(overview->export_count, sizeof *first_rows), count = 0;
    for (int is_linking = 0; is_linking <= 1; is_linking++) {
        for (size_t row = 0; row < overview->export_count; row++) {
            lf_stored_export *it = &overview->exports[row];
            if (it->status != (is_linking ? LF_EXPORT_DUPLICATE : LF_EXPORT_OK))
                continue;
            key.size = 0;
            lf_pack_text(&key, it->hash);
            lf_pack_text(&key, it->labels);
            size_t number = (size_t)lf_intern(&originals, lf_buffer_span(&key));
            if (number == count) {
                first_rows[count++] = row;
            } else if (is_linking) {
                const lf_stored_export *original = &overview->exports[first_rows[number]];
                it->holder = original->holder;
                it->observations = original->observations;
            }
        }
    }
    free(first_rows);
    lf_buffer_free(&key);
    lf_interner_free(&originals);
}

static void list_exports(const tables *from, lf_arena *arena, lf_store_overview *overview)
{
    const lf_exports *exports = &from->exports;
    overview->export_count = exports->rows;
    overview->exports = lf_arena_alloc(arena, exports->rows, sizeof *overview->exports);
    for (size_t row = 0; row < exports->rows; row++)
        overview->exports[row] =
            (lf_stored_export){.path = lf_arena_text(arena, exports->path[row]),
                               .hash = lf_arena_text(arena, exports->hash[row]),
                               .labels = lf_arena_text(arena, exports->labels[row]),
                               .message = lf_arena_text(arena, exports->message[row]),
                               .status = (lf_export_status)exports->status[row],
                               .freshness = freshness_of(from, row, arena),
                               .store = overview,
                               .holder = -1,
                               .is_superseded = exports->superseded[row] > 0};
    for (size_t run = 0; run < from->runs.rows; run++) {
        lf_stored_export *export = &overview->exports[from->runs.export[run]];
        export->holder = from->runs.export[run];
        export->observations += (uint64_t)from->runs.observation_count[run];
        export->has_originals |= from->runs.copy_of[run] < 0;
    }
    link_duplicates(overview);
}

static void list_removed(const lf_removed *removed, lf_arena *arena, lf_store_overview *overview)
{
    overview->removed_count = removed->rows;
    overview->removed = lf_arena_alloc(arena, removed->rows, sizeof *overview->removed);
    for (size_t row = 0; row < removed->rows; row++)
        overview->removed[row] = (lf_stored_export){
            .path = lf_arena_text(arena, removed->path[row]),
            .hash = lf_arena_text(arena, removed->hash[row]),
            .labels = lf_arena_text(arena, removed->labels[row]),
            .message = lf_arena_text(arena, removed->message[row]),
            .status = (lf_export_status)removed->status[row],
            .freshness = {.seen_hash = lf_arena_text(arena, removed->seen_hash[row]),
                          .stamp = lf_arena_text(arena, removed->stamp[row])},
            .store = overview,
            .holder = -1};
}

const lf_store_overview *lf_read_overview(const char *path, lf_arena *arena, lf_error *error)
{
    tables from = {LF_EMPTY(exports), LF_EMPTY(freshness), LF_EMPTY(removed), LF_EMPTY(runs)};
    lf_store *store = lf_store_open(path, error);
    lf_store_overview *overview = NULL;
    const char *job;
    if (store && lf_store_setting(store, "job", &job, error) &&
        lf_store_read_all(store, &from.exports.table, error) &&
        lf_store_read_all(store, &from.freshness.table, error) &&
        lf_store_read_all(store, &from.removed.table, error) &&
        lf_store_read(store, &from.runs.table,
                      LF_BIT(runs, export) | LF_BIT(runs, observation_count) |
                          LF_BIT(runs, copy_of),
                      0, lf_store_rows(store, &lf_runs_schema), error)) {
        overview = lf_arena_alloc(arena, 1, sizeof *overview);
        overview->path = lf_arena_text(arena, path);
        overview->job = lf_arena_text(arena, job);
        overview->compressed = lf_store_is_compressed(store);
        list_exports(&from, arena, overview);
        list_removed(&from.removed, arena, overview);
    }
    lf_table_free(&from.exports.table);
    lf_table_free(&from.freshness.table);
    lf_table_free(&from.removed.table);
    lf_table_free(&from.runs.table);
    lf_store_close(store);
    return overview;
}
