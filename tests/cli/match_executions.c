/* Usage: match_executions EXPORT...
 * For each pair that is not of other executions, prints their positions, "same" or "possible",
 * whether they share a key, and what the second is to the first. An export that cannot be read is
 * "unread". */
#include "read/read.h"
#include "update/relation.h"

#include <stdio.h>

typedef struct {
    lf_reader *reader; /* owns the export */
    lf_export export;
    lf_signature signature;
    bool is_read;
} input;

static bool share_key(const lf_signature *a, const lf_signature *b)
{
    for (int32_t i = 0; i < a->key_count; i++)
        for (int32_t j = 0; j < b->key_count; j++)
            if (a->keys[i] == b->keys[j])
                return true;
    return false;
}

static bool print_match(const input *inputs, size_t a, size_t b, const lf_places *places)
{
    static const char *const relations[LF_RELATIONS] = {[LF_AS_FULL] = "same",
                                                        [LF_SUBSET] = "subset",
                                                        [LF_SUPERSET] = "superset",
                                                        [LF_OVERLAPPING] = "overlapping"};
    if (!inputs[a].is_read || !inputs[b].is_read)
        return a != b || printf("%zu %zu unread 0 unread\n", a, b) > 0;
    int32_t *held_runs = lf_alloc(inputs[b].export.run_count, sizeof *held_runs);
    lf_likeness found = lf_relate(&inputs[a].export, &inputs[b].export, places, held_runs);
    free(held_runs);
    return found.evidence == LF_OTHER_EXECUTION ||
           printf("%zu %zu %s %d %s\n", a, b,
                  found.evidence >= LF_SAME_EXECUTION ? "same" : "possible",
                  share_key(&inputs[a].signature, &inputs[b].signature),
                  relations[found.relation]) > 0;
}

int main(int argc, char **argv)
{
    size_t count = (size_t)argc - 1;
    input *inputs = lf_zalloc(count, sizeof *inputs);
    lf_places places = {0};
    lf_arena arena = {0};
    for (size_t i = 0; i < count; i++) {
        input *it = &inputs[i];
        lf_hash128 hash;
        lf_error error;
        it->reader = lf_reader_create(&places);
        it->is_read = lf_reader_load(it->reader, argv[i + 1], "", &hash, &error) == LF_READ_OK &&
                      lf_reader_parse(it->reader, &it->export, &error) == LF_READ_OK;
        if (it->is_read)
            it->signature = lf_sign_export(&it->export, &arena);
    }
    bool printed = true;
    for (size_t i = 0; printed && i < count * count; i++)
        printed = print_match(inputs, i / count, i % count, &places);
    for (size_t i = 0; i < count; i++)
        lf_reader_destroy(inputs[i].reader);
    free(inputs);
    lf_arena_free(&arena);
    lf_places_free(&places);
    return !printed || fflush(stdout) != 0;
}
