#include "base/intern.h"

#include "base/hash.h"

struct lf_intern_slot {
    uint32_t hash;
    int32_t entry; /* the key's number + 1; 0 is a free slot */
};

static struct lf_intern_slot *probe(const lf_interner *interner, lf_span key, uint32_t hash)
{
    for (size_t at = hash;; at++) {
        struct lf_intern_slot *slot = &interner->slots[at & interner->mask];
        if (!slot->entry)
            return slot;
        lf_span held = interner->keys.items[slot->entry - 1];
        if (slot->hash == hash && lf_same_spans(held, key))
            return slot;
    }
}

static void widen(lf_interner *interner)
{
    size_t old_size = interner->slots ? interner->mask + 1 : 0;
    size_t size = LF_MAX(2 * old_size, 64);
    if (size > INT32_MAX)
        lf_fatal("too many distinct names");
    struct lf_intern_slot *slots = lf_zalloc(size, sizeof *slots);
    for (size_t i = 0; i < old_size; i++) {
        if (!interner->slots[i].entry)
            continue;
        size_t at = interner->slots[i].hash;
        while (slots[at & (size - 1)].entry)
            at++;
        slots[at & (size - 1)] = interner->slots[i];
    }
    free(interner->slots);
    interner->slots = slots;
    interner->mask = size - 1;
}

int32_t lf_intern(lf_interner *interner, lf_span key)
{
    if (2 * interner->keys.count >= interner->mask)
        widen(interner);
    uint32_t hash = (uint32_t)lf_hash(key);
    struct lf_intern_slot *slot = probe(interner, key, hash);
    if (!slot->entry) {
        LF_PUSH(interner->keys, (lf_span){lf_arena_span(&interner->arena, key), key.size});
        *slot = (struct lf_intern_slot){hash, (int32_t)interner->keys.count};
    }
    return slot->entry - 1;
}

int32_t lf_intern_find(const lf_interner *interner, lf_span key)
{
    return interner->slots ? probe(interner, key, (uint32_t)lf_hash(key))->entry - 1 : -1;
}

const char *lf_intern_text(lf_interner *interner, const char *text)
{
    int32_t number = lf_intern(interner, lf_span_of(text));
    return interner->keys.items[number].data;
}

void lf_interner_free(lf_interner *interner)
{
    free(interner->keys.items);
    free(interner->slots);
    lf_arena_free(&interner->arena);
    *interner = (lf_interner){0};
}
