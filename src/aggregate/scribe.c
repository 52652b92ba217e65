#include "aggregate/scribe.h"

#include "model/digests.h"
#include "parallel/team.h"

typedef enum { BEGIN_TABLE, PUT, END_TABLE, ADD_TABLE, ADD_KEYED, ADD_DIGEST, STOP } order_kind;

typedef struct {
    order_kind kind;
    size_t
        number; /* the rows of a table that begins or of keyed columns, or the first row to put */
    lf_table table;
    const char *group;
    lf_keyed keyed;
} order;

struct lf_scribe {
    lf_writer *writer;
    lf_outbox *outbox; /* NULL if root is the scribe */
    lf_buffer message;
};

static void carry_out(lf_writer *writer, const order *it)
{
    switch (it->kind) {
    case BEGIN_TABLE:
        lf_writer_begin_table(writer, it->table.schema, it->number, LF_ALL_COLUMNS);
        break;
    case PUT:
        for (int c = 0; it->table.rows && c < it->table.schema->column_count; c++)
            lf_writer_put(writer, c, it->number, it->table.rows, it->table.column[c]);
        break;
    case END_TABLE:
        lf_writer_end_table(writer);
        break;
    case ADD_TABLE:
        lf_writer_add_table(writer, &it->table);
        break;
    case ADD_KEYED:
        lf_writer_add_keyed(writer, it->group, &it->keyed, it->number);
        break;
    case ADD_DIGEST:
        lf_writer_add_digest(writer, &it->table);
        break;
    case STOP:
        break;
    }
}

/* Numbers are used where they lie in the message, so they start at a multiple of their size. */
static size_t padding_at(size_t offset)
{
    return -offset % sizeof(double);
}

/* A text that is the very one of the row before is not packed again. */
static void pack_cells(lf_buffer *message, lf_type type, const void *cells, size_t rows)
{
    const char *const *texts = cells;
    for (size_t row = 0; type == LF_TEXT && row < rows; row++) {
        const bool repeats = row && texts[row] == texts[row - 1];
        LF_PACK(message, repeats);
        if (!repeats)
            lf_pack_text(message, texts[row]);
    }
    if (type == LF_TEXT)
        return;
    lf_buffer_add(message, &(double){0}, padding_at(message->size));
    lf_buffer_add(message, cells, rows * lf_type_size(type));
}

static void *unpack_cells(lf_span *rest, lf_type type, size_t rows, lf_arena *arena)
{
    if (type != LF_TEXT) {
        (void)lf_unpack_bytes(rest, padding_at((uintptr_t)rest->data));
        return (void *)lf_unpack_bytes(rest, rows * lf_type_size(type));
    }
    const char **texts = lf_arena_alloc(arena, rows, sizeof *texts);
    for (size_t row = 0; row < rows; row++) {
        bool repeats;
        LF_UNPACK(rest, repeats);
        texts[row] = repeats && row ? texts[row - 1] : lf_unpack_text(rest);
    }
    return texts;
}

static void pack_order(lf_buffer *message, const order *it)
{
    const lf_columns present = it->table.schema ? lf_table_present(&it->table) : 0;
    const uint64_t head[] = {it->kind, it->number, it->table.rows, present, it->keyed.count};
    LF_PACK(message, head);
    lf_pack_text(message, it->table.schema ? it->table.schema->name : it->group ? it->group : "");
    for (int c = 0; c < LF_MAX_COLUMNS; c++)
        if (present >> c & 1)
            pack_cells(message, it->table.schema->columns[c].type, it->table.column[c],
                       it->table.rows);
    for (size_t k = 0; k < it->keyed.count; k++) {
        lf_pack_text(message, it->keyed.keys[k]);
        pack_cells(message, LF_TEXT, it->keyed.values[k], it->number);
    }
}

static const lf_schema *digest_named(const char *name)
{
    const lf_schema *const *digest = lf_digest_schemas;
    while (*digest && !lf_same((*digest)->name, name))
        digest++;
    return *digest;
}

static order unpack_order(lf_span rest, lf_arena *arena)
{
    enum { KIND, NUMBER, ROWS, PRESENT, KEYS, HEAD };
    uint64_t head[HEAD];
    LF_UNPACK(&rest, head);
    const char *name = lf_unpack_text(&rest);
    const lf_schema *schema = head[KIND] == ADD_DIGEST ? digest_named(name) : lf_schema_named(name);
    order it = {(order_kind)head[KIND],
                head[NUMBER],
                {.schema = schema, .rows = head[ROWS]},
                name,
                {head[KEYS], lf_arena_alloc(arena, head[KEYS], sizeof(const char *)),
                 lf_arena_alloc(arena, head[KEYS], sizeof(const char **))}};
    for (int c = 0; schema && c < schema->column_count; c++)
        if (head[PRESENT] >> c & 1)
            it.table.column[c] = unpack_cells(&rest, schema->columns[c].type, it.table.rows, arena);
    for (size_t k = 0; k < it.keyed.count; k++) {
        it.keyed.keys[k] = lf_unpack_text(&rest);
        it.keyed.values[k] = unpack_cells(&rest, LF_TEXT, it.number, arena);
    }
    return it;
}

static void give(lf_scribe *scribe, const order *it)
{
    if (!scribe->outbox) {
        carry_out(scribe->writer, it);
        return;
    }
    pack_order(&scribe->message, it);
    lf_outbox_send(scribe->outbox, &scribe->message);
}

lf_scribe *lf_scribe_create(lf_writer *writer)
{
    lf_scribe *scribe = lf_zalloc(1, sizeof *scribe);
    scribe->writer = writer;
    scribe->outbox = lf_is_scribe() ? NULL : lf_outbox_create(lf_scribe_rank());
    return scribe;
}

void lf_scribe_begin_table(lf_scribe *scribe, const lf_schema *schema, size_t rows)
{
    give(scribe, &(order){.kind = BEGIN_TABLE, .number = rows, .table.schema = schema});
}

void lf_scribe_put(lf_scribe *scribe, const lf_table *rows, size_t first)
{
    give(scribe, &(order){.kind = PUT, .number = first, .table = *rows});
}

void lf_scribe_end_table(lf_scribe *scribe)
{
    give(scribe, &(order){.kind = END_TABLE});
}

void lf_scribe_add_table(lf_scribe *scribe, const lf_table *table)
{
    give(scribe, &(order){.kind = ADD_TABLE, .table = *table});
}

void lf_scribe_add_keyed(lf_scribe *scribe, const char *group, const lf_keyed *keyed, size_t rows)
{
    give(scribe, &(order){.kind = ADD_KEYED, .number = rows, .group = group, .keyed = *keyed});
}

void lf_scribe_add_digest(lf_scribe *scribe, const lf_table *digest)
{
    give(scribe, &(order){.kind = ADD_DIGEST, .table = *digest});
}

void lf_scribe_destroy(lf_scribe *scribe)
{
    give(scribe, &(order){.kind = STOP});
    if (scribe->outbox)
        lf_outbox_destroy(scribe->outbox);
    lf_buffer_free(&scribe->message);
    free(scribe);
}

void lf_scribe_serve(lf_writer *writer)
{
    lf_buffer message = {0};
    lf_arena arena = {0};
    for (bool goes_on = true; goes_on;) {
        message.size = 0;
        lf_arena_reset(&arena);
        lf_team_receive(0, &message);
        const order it = unpack_order(lf_buffer_span(&message), &arena);
        carry_out(writer, &it);
        goes_on = it.kind != STOP;
    }
    lf_arena_free(&arena);
    lf_buffer_free(&message);
}
