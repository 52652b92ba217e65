#include "parallel/partition.h"

#include "base/memory.h"

#include <stdbool.h>

/* Fills each range up to `limit`, and says whether every item found a place. */
static bool fill(const uint64_t *weights, size_t count, size_t parts, uint64_t limit,
                 size_t *starts)
{
    size_t next = 0;
    for (size_t part = 0; part < parts; part++) {
        for (uint64_t room = limit; next < count && weights[next] <= room; next++)
            room -= weights[next];
        starts[part + 1] = next;
    }
    return next == count;
}

size_t *lf_split_by_weight(const uint64_t *weights, size_t count, size_t parts)
{
    size_t *starts = lf_zalloc(parts + 1, sizeof *starts);
    uint64_t low = 0, high = 0;
    for (size_t i = 0; i < count; i++)
        high += weights[i];
    while (low < high) {
        uint64_t middle = low + (high - low) / 2;
        if (fill(weights, count, parts, middle, starts))
            high = middle;
        else
            low = middle + 1;
    }
    fill(weights, count, parts, low, starts);
    return starts;
}
