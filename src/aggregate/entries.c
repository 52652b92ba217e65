#include "aggregate/entries.h"

static void pack_run(lf_buffer *message, const lf_run_entry *entry)
{
    LF_PACK(message, entry->is);
    lf_pack_text(message, entry->name);
    lf_pack_text(message, entry->stated_app);
    lf_pairs_pack(message, entry->labels);
    lf_pairs_pack(message, entry->given_labels);
    lf_pairs_pack(message, entry->facts);
}

static lf_run_entry unpack_run(lf_span *message, lf_arena *arena)
{
    lf_run_entry entry;
    LF_UNPACK(message, entry.is);
    entry.name = lf_unpack_text(message);
    entry.stated_app = lf_unpack_text(message);
    entry.labels = lf_pairs_unpack(message, arena);
    entry.given_labels = lf_pairs_unpack(message, arena);
    entry.facts = lf_pairs_unpack(message, arena);
    return entry;
}

void lf_export_entry_pack(lf_buffer *message, const lf_export_entry *entry)
{
    const char *texts[] = {entry->path,  entry->hash,      entry->labels,   entry->seen_hash,
                           entry->stamp, entry->directory, entry->full_hash};
    LF_PACK(message, entry->is);
    for (size_t i = 0; i < LF_COUNT(texts); i++)
        lf_pack_text(message, texts[i]);
    /* A message may quote any bytes, or be cut inside a character; the store holds UTF-8. */
    lf_buffer_add_escaped(message, lf_span_of(entry->message));
    lf_pack_text(message, "");
    lf_buffer_add(message, entry->keys, (size_t)entry->is.key_count * sizeof *entry->keys);
    for (int32_t i = 0; i < entry->is.run_count; i++)
        pack_run(message, &entry->runs[i]);
}

lf_export_entry lf_export_entry_unpack(lf_span *message, lf_arena *arena)
{
    lf_export_entry entry;
    const char **texts[] = {&entry.path,  &entry.hash,      &entry.labels,    &entry.seen_hash,
                            &entry.stamp, &entry.directory, &entry.full_hash, &entry.message};
    LF_UNPACK(message, entry.is);
    for (size_t i = 0; i < LF_COUNT(texts); i++)
        *texts[i] = lf_unpack_text(message);
    uint64_t *keys = lf_arena_alloc(arena, (size_t)entry.is.key_count, sizeof *keys);
    lf_unpack(message, keys, (size_t)entry.is.key_count * sizeof *keys);
    lf_run_entry *runs = lf_arena_alloc(arena, (size_t)entry.is.run_count, sizeof *runs);
    for (int32_t i = 0; i < entry.is.run_count; i++)
        runs[i] = unpack_run(message, arena);
    entry.keys = keys;
    entry.runs = runs;
    return entry;
}
