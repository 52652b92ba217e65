/* Usage: match_executions EXPORT...
 * For each pair that is not of other executions, prints their positions, "same" or "possible", and
 * whether they share a key. An export that cannot be read is "unread". */
#include "model/execution.h"
#include "read/read.h"

#include <stdio.h>

typedef struct {
    lf_reader *reader; /* owns the export */
    lf_export export;
    lf_execution_keys keys;
    bool is_read;
} input;

static bool share_key(const lf_execution_keys *a, const lf_execution_keys *b)
{
    for (size_t i = 0; i < a->count; i++)
        for (size_t j = 0; j < b->count; j++)
            if (a->items[i] == b->items[j])
                return true;
    return false;
}

static bool print_match(const input *inputs, size_t a, size_t b, const lf_places *places)
{
    if (!inputs[a].is_read || !inputs[b].is_read)
        return a != b || printf("%zu %zu unread 0\n", a, b) > 0;
    lf_execution_match match = lf_match_executions(&inputs[a].export, &inputs[b].export, places);
    return match == LF_OTHER_EXECUTION ||
           printf("%zu %zu %s %d\n", a, b, match == LF_SAME_EXECUTION ? "same" : "possible",
                  share_key(&inputs[a].keys, &inputs[b].keys)) > 0;
}

int main(int argc, char **argv)
{
    size_t count = (size_t)argc - 1;
    input *inputs = lf_zalloc(count, sizeof *inputs);
    lf_places places = {0};
    for (size_t i = 0; i < count; i++) {
        input *it = &inputs[i];
        lf_hash128 hash;
        lf_error error;
        it->reader = lf_reader_create(&places);
        it->is_read = lf_reader_load(it->reader, argv[i + 1], "", &hash, &error) == LF_READ_OK &&
                      lf_reader_parse(it->reader, &it->export, &error) == LF_READ_OK;
        if (it->is_read)
            lf_add_execution_keys(&it->export, &it->keys);
    }
    bool printed = true;
    for (size_t i = 0; printed && i < count * count; i++)
        printed = print_match(inputs, i / count, i % count, &places);
    for (size_t i = 0; i < count; i++) {
        lf_reader_destroy(inputs[i].reader);
        free(inputs[i].keys.items);
    }
    free(inputs);
    lf_places_free(&places);
    return !printed || fflush(stdout) != 0;
}
