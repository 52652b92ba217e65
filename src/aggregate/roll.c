#include "aggregate/roll.h"

void lf_export_entry_pack(lf_buffer *roll, const lf_export_entry *entry)
{
    LF_PACK(roll, entry->is);
    lf_pack_text(roll, entry->path);
    lf_pack_text(roll, entry->hash);
    lf_pack_text(roll, entry->labels);
    /* A message may quote any bytes, or be cut inside a character; the store holds UTF-8. */
    lf_buffer_add_escaped(roll, lf_span_of(entry->message));
    lf_pack_text(roll, "");
}

lf_export_entry lf_export_entry_unpack(lf_span *roll)
{
    lf_export_entry entry;
    LF_UNPACK(roll, entry.is);
    entry.path = lf_unpack_text(roll);
    entry.hash = lf_unpack_text(roll);
    entry.labels = lf_unpack_text(roll);
    entry.message = lf_unpack_text(roll);
    return entry;
}

static void pack_parts(lf_buffer *roll, lf_parts parts)
{
    LF_PACK(roll, parts.count);
    for (size_t i = 0; i < parts.count; i++) {
        lf_pack_text(roll, parts.items[i].name);
        LF_PACK(roll, parts.items[i].time_s);
        LF_PACK(roll, parts.items[i].coverage_pct);
    }
}

static lf_parts unpack_parts(lf_span *roll, lf_arena *arena)
{
    lf_parts parts;
    LF_UNPACK(roll, parts.count);
    parts.items = lf_arena_alloc(arena, parts.count, sizeof *parts.items);
    for (size_t i = 0; i < parts.count; i++) {
        parts.items[i].name = lf_unpack_text(roll);
        LF_UNPACK(roll, parts.items[i].time_s);
        LF_UNPACK(roll, parts.items[i].coverage_pct);
    }
    return parts;
}

void lf_run_entry_pack(lf_buffer *roll, const lf_run_entry *entry)
{
    LF_PACK(roll, entry->is);
    lf_pack_text(roll, entry->name);
    lf_pack_text(roll, entry->stated_app);
    lf_pairs_pack(roll, entry->labels);
    lf_pairs_pack(roll, entry->given_labels);
    lf_pairs_pack(roll, entry->facts);
    pack_parts(roll, entry->categories);
    pack_parts(roll, entry->modules);
}

lf_run_entry lf_run_entry_unpack(lf_span *roll, lf_arena *arena)
{
    lf_run_entry entry;
    LF_UNPACK(roll, entry.is);
    entry.name = lf_unpack_text(roll);
    entry.stated_app = lf_unpack_text(roll);
    entry.labels = lf_pairs_unpack(roll, arena);
    entry.given_labels = lf_pairs_unpack(roll, arena);
    entry.facts = lf_pairs_unpack(roll, arena);
    entry.categories = unpack_parts(roll, arena);
    entry.modules = unpack_parts(roll, arena);
    return entry;
}
