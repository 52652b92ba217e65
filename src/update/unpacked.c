#include "update/unpacked.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "base/words.h"
#include "input/archive/packing.h"

typedef struct {
    lf_interner keys; /* a hash, then a path */
    size_t *entries;  /* by key */
    lf_buffer key;
} copies;

/* The key of the content `hash` at the path that `head` and `tail` make together. */
static lf_span key_of(copies *all, const char *hash, lf_span head, const char *tail)
{
    all->key.size = 0;
    lf_buffer_add_text(&all->key, hash);
    lf_buffer_add(&all->key, head.data, head.size);
    lf_buffer_add_text(&all->key, tail + (!head.size && *tail == '/'));
    return lf_buffer_span(&all->key);
}

/* Looks for the unpacked copy of an entry: a.zip/x is unpacked to x or to a/x. Returns the number
 * of the copy's key, or -1. */
static int32_t find_copy(copies *all, const lf_content_at *entry)
{
    int32_t found = -1;
    for (lf_span rest = lf_span_of(entry->path); found < 0 && rest.size;) {
        lf_span name = lf_take_until(&rest, '/'), stem = lf_archive_stem(name);
        size_t start = (size_t)(name.data - entry->path);
        const lf_span heads[] = {{entry->path, start - (start > 0)},
                                 {entry->path, start + stem.size}};
        for (size_t i = 0; stem.size < name.size && found < 0 && i < LF_COUNT(heads); i++)
            found = lf_intern_find(&all->keys,
                                   key_of(all, entry->hash, heads[i], name.data + name.size));
    }
    return found;
}

size_t *lf_find_unpacked(const lf_content_at *entries, size_t count)
{
    copies all = {.entries = lf_alloc(count, sizeof(size_t))};
    for (size_t i = 0; i < count; i++)
        if (entries[i].hash)
            all.entries[lf_intern(
                &all.keys, key_of(&all, entries[i].hash, lf_span_of(entries[i].path), ""))] = i;
    size_t *unpacked = lf_alloc(count, sizeof *unpacked);
    for (size_t i = 0; i < count; i++) {
        int32_t copy = entries[i].hash ? find_copy(&all, &entries[i]) : -1;
        unpacked[i] = copy < 0 ? i : all.entries[copy];
    }
    free(all.entries);
    lf_buffer_free(&all.key);
    lf_interner_free(&all.keys);
    return unpacked;
}
