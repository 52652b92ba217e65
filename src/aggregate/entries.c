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
    const char *texts[] = {entry->path,      entry->hash,          entry->labels,
                           entry->seen_hash, entry->stamp,         entry->directory,
                           entry->full_hash, entry->former_hashes, entry->patterns};
    const lf_signature *signature = &entry->signature;
    const int32_t numbers[] = {signature->key_count, (int32_t)signature->evidence, signature->size};
    LF_PACK(message, entry->is);
    for (size_t i = 0; i < LF_COUNT(texts); i++)
        lf_pack_text(message, texts[i]);
    /* A message may quote any bytes, or be cut inside a character; the store holds UTF-8. */
    lf_buffer_add_escaped(message, lf_span_of(entry->message));
    lf_pack_text(message, "");
    LF_PACK(message, numbers);
    lf_buffer_add(message, signature->keys, (size_t)signature->key_count * sizeof *signature->keys);
    for (int32_t i = 0; i < entry->is.run_count; i++) {
        pack_run(message, &entry->runs[i]);
        LF_PACK(message, signature->sketches[i]);
    }
}

lf_export_entry lf_export_entry_unpack(lf_span *message, lf_arena *arena)
{
    lf_export_entry entry;
    const char **texts[] = {
        &entry.path,      &entry.hash,      &entry.labels,        &entry.seen_hash, &entry.stamp,
        &entry.directory, &entry.full_hash, &entry.former_hashes, &entry.patterns,  &entry.message};
    int32_t numbers[3];
    LF_UNPACK(message, entry.is);
    for (size_t i = 0; i < LF_COUNT(texts); i++)
        *texts[i] = lf_unpack_text(message);
    LF_UNPACK(message, numbers);
    uint64_t *keys = lf_arena_alloc(arena, (size_t)numbers[0], sizeof *keys);
    lf_unpack(message, keys, (size_t)numbers[0] * sizeof *keys);
    lf_run_entry *runs = lf_arena_alloc(arena, (size_t)entry.is.run_count, sizeof *runs);
    lf_run_sketch *sketches = lf_arena_alloc(arena, (size_t)entry.is.run_count, sizeof *sketches);
    for (int32_t i = 0; i < entry.is.run_count; i++) {
        runs[i] = unpack_run(message, arena);
        LF_UNPACK(message, sketches[i]);
    }
    entry.runs = runs;
    entry.signature = (lf_signature){.keys = keys,
                                     .sketches = sketches,
                                     .key_count = numbers[0],
                                     .run_count = entry.is.run_count,
                                     .evidence = (lf_execution_match)numbers[1],
                                     .size = numbers[2]};
    return entry;
}
