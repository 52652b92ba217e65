#include "read/stores/waiting.h"

#include "base/batch.h"
#include "parallel/spool.h"

static const lf_schema bytes_schema = {.columns = &(const lf_column){.type = LF_FLAG},
                                       .column_count = 1};

struct lf_waiting {
    lf_spool *spool; /* a row block for each export */
    lf_buffer packed, room;
    lf_arena arena;
};

lf_waiting *lf_waiting_create(const lf_replacement *output)
{
    lf_waiting *waiting = lf_zalloc(1, sizeof *waiting);
    waiting->spool = lf_spool_create(&bytes_schema, LF_MEBIBYTES(128), output);
    return waiting;
}

void lf_waiting_destroy(lf_waiting *waiting)
{
    lf_spool_destroy(waiting->spool);
    lf_buffer_free(&waiting->packed);
    lf_buffer_free(&waiting->room);
    lf_arena_free(&waiting->arena);
    free(waiting);
}

/* The state of packing or unpacking an export. The same functions do both, so the two cannot
 * disagree. */
typedef struct {
    lf_buffer *packed; /* NULL when unpacking */
    lf_span rest;
    lf_arena *arena;
} walk;

static void pass_text(walk *it, const char **text)
{
    if (it->packed)
        lf_pack_text(it->packed, *text);
    else
        *text = lf_unpack_text(&it->rest);
}

/* Packs an array and returns it, or unpacks it and returns the copy. The caller must then pass
 * whatever the items point to. */
static void *pass_items(walk *it, void *items, size_t count, size_t size)
{
    if (!count)
        return NULL;
    if (it->packed) {
        lf_buffer_add(it->packed, items, count * size);
        return items;
    }
    void *copy = lf_arena_alloc(it->arena, count, size);
    lf_unpack(&it->rest, copy, count * size);
    return copy;
}

#define PASS_LIST(it, list)                                                                        \
    ((list).items = pass_items(it, (list).items, (list).count, sizeof *(list).items))

static void pass_parts(walk *it, lf_listed_parts *parts)
{
    PASS_LIST(it, *parts);
    for (size_t i = 0; i < parts->count; i++) {
        pass_text(it, &parts->items[i].name);
        pass_text(it, &parts->items[i].module);
        pass_text(it, &parts->items[i].category);
        pass_text(it, &parts->items[i].file);
    }
}

static void pass_run(walk *it, lf_run *run)
{
    pass_text(it, &run->name);
    pass_text(it, &run->app);
    PASS_LIST(it, run->facts);
    for (size_t i = 0; i < run->facts.count; i++) {
        pass_text(it, &run->facts.items[i].key);
        pass_text(it, &run->facts.items[i].value);
    }
    for (lf_of of = LF_OF_FUNCTION; of < LF_STORED_BREAKDOWNS; of++)
        pass_parts(it, lf_parts_listed_in(run, of));
    PASS_LIST(it, run->splits);
    for (size_t i = 0; i < run->splits.count; i++)
        pass_text(it, &run->splits.items[i].category);
    PASS_LIST(it, run->thread_times);
    for (size_t i = 0; i < run->thread_times.count; i++)
        pass_text(it, &run->thread_times.items[i].node);
    for (lf_detail_kind kind = 0; kind < LF_DETAIL_KINDS; kind++) {
        PASS_LIST(it, run->detail[kind]);
        for (size_t i = 0; i < run->detail[kind].count; i++)
            for (int text = lf_detail_text_count(kind); text--;)
                pass_text(it, &run->detail[kind].items[i].texts[text]);
    }
    lf_table *rows = &run->observations.table;
    for (int c = 0; c < rows->schema->column_count; c++)
        if (rows->column[c])
            rows->column[c] = pass_items(it, rows->column[c], rows->rows,
                                         lf_type_size(rows->schema->columns[c].type));
}

static lf_export pass_export(walk *it, lf_export original)
{
    lf_export *export = pass_items(it, &original, 1, sizeof original);
    export->runs = pass_items(it, export->runs, export->run_count, sizeof(lf_run));
    for (size_t i = 0; i < export->run_count; i++)
        pass_run(it, &export->runs[i]);
    return *export;
}

size_t lf_waiting_add(lf_waiting *waiting, const lf_export *export)
{
    lf_buffer *packed = &waiting->packed;
    packed->size = 0;
    pass_export(&(walk){.packed = packed}, *export);
    lf_table bytes = {.schema = &bytes_schema, .rows = packed->size, .column = {packed->data}};
    lf_spool_add(waiting->spool, &bytes, LF_ALL_COLUMNS);
    return lf_spool_blocks(waiting->spool) - 1;
}

lf_export lf_waiting_take(lf_waiting *waiting, size_t number)
{
    lf_table bytes = lf_spool_view(waiting->spool, number, LF_ALL_COLUMNS, &waiting->room);
    lf_arena_reset(&waiting->arena);
    return pass_export(&(walk){.rest = {bytes.column[0], bytes.rows}, .arena = &waiting->arena},
                       (lf_export){0});
}
