#include "model/pairs.h"

void lf_pairs_set(lf_pairs *pairs, lf_arena *arena, const char *key, const char *value)
{
    lf_pairs_merge(pairs, arena, (lf_pairs){&(lf_pair){key, value}, 1});
}

void lf_pairs_merge(lf_pairs *pairs, lf_arena *arena, lf_pairs over)
{
    if (!over.count)
        return;
    lf_pairs merged = {lf_arena_alloc(arena, pairs->count + over.count, sizeof(lf_pair)), 0};
    for (size_t i = 0, j = 0; i < pairs->count || j < over.count;) {
        int order = i == pairs->count ? 1
                    : j == over.count ? -1
                                      : strcmp(pairs->items[i].key, over.items[j].key);
        merged.items[merged.count++] = order < 0 ? pairs->items[i] : over.items[j];
        i += order <= 0;
        j += order >= 0;
    }
    *pairs = merged;
}

const char *lf_pairs_get(lf_pairs pairs, const char *key)
{
    for (size_t low = 0, high = pairs.count; low < high;) {
        size_t middle = (low + high) / 2;
        int order = strcmp(key, pairs.items[middle].key);
        if (!order)
            return pairs.items[middle].value;
        if (order > 0)
            low = middle + 1;
        else
            high = middle;
    }
    return NULL;
}

void lf_pairs_pack(lf_buffer *message, lf_pairs pairs)
{
    LF_PACK(message, pairs.count);
    for (size_t i = 0; i < pairs.count; i++) {
        lf_pack_text(message, pairs.items[i].key);
        lf_pack_text(message, pairs.items[i].value);
    }
}

lf_pairs lf_pairs_unpack(lf_span *message, lf_arena *arena)
{
    lf_pairs pairs;
    LF_UNPACK(message, pairs.count);
    pairs.items = lf_arena_alloc(arena, pairs.count, sizeof *pairs.items);
    for (size_t i = 0; i < pairs.count; i++) {
        pairs.items[i].key = lf_unpack_text(message);
        pairs.items[i].value = lf_unpack_text(message);
    }
    return pairs;
}
