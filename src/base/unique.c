#include "base/unique.h"

#include "base/buffer.h"
#include "base/intern.h"

void lf_unique_names(lf_namer *namer, const void *context, int most_detail,
                     const char *const *scopes, size_t count, lf_arena *arena, const char **names)
{
    int32_t *numbers = lf_alloc(count, sizeof *numbers);
    lf_buffer key = {0};
    for (size_t i = 0; i < count; i++)
        names[i] = namer(context, arena, i, 0);
    bool clash = true;
    for (int detail = 1; clash; detail++) {
        lf_interner seen = {0};
        struct {
            size_t users, numbered;
        } *tally = lf_zalloc(count, sizeof *tally);
        for (size_t i = 0; i < count; i++) {
            key.size = 0;
            lf_pack_text(&key, scopes[i]);
            lf_pack_text(&key, names[i]);
            numbers[i] = lf_intern(&seen, lf_buffer_span(&key));
            tally[numbers[i]].users++;
        }
        clash = seen.keys.count < count;
        for (size_t i = 0; i < count; i++)
            if (tally[numbers[i]].users > 1)
                names[i] = detail <= most_detail ? namer(context, arena, i, detail)
                                                 : lf_arena_format(arena, "%s#%zu", names[i],
                                                                   ++tally[numbers[i]].numbered);
        free(tally);
        lf_interner_free(&seen);
    }
    lf_buffer_free(&key);
    free(numbers);
}
