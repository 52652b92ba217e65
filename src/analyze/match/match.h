/* Joins sites into source loops. docs/methods.md gives the rules and their reasons. */
#ifndef LF_ANALYZE_MATCH_MATCH_H
#define LF_ANALYZE_MATCH_MATCH_H

#include "base/arena.h"
#include "base/buffer.h"
#include "model/schema.h"

typedef LF_VECTOR(int32_t) lf_numbers;

/* Which sites occur together. A build is one run, or all the runs of an export that profiled one
 * binary. Each process sees only its own builds; the last two functions are collective, and are
 * called in the same order everywhere. */
typedef struct {
    void *context;
    size_t build_count;
    /* Appends the sites of a build; repeats are allowed. */
    void (*sites_of)(void *context, size_t build, lf_numbers *sites);
    /* Replaces the bytes with their bitwise OR over all processes. */
    void (*merge_bits)(uint8_t *bytes, size_t count);
    /* Replaces the buffer with those of all processes, one after another. */
    void (*share)(lf_buffer *bytes);
} lf_evidence;

/* `sites` are sorted by app, file, first line and last line. Sets their `loop`, and fills `loops`,
 * less `run_count`, for `apps`, which are sorted the same way and may include some with no site. */
void lf_match(lf_sites *sites, const char *const *apps, size_t app_count,
              const lf_evidence *evidence, lf_arena *arena, lf_loops *loops);

#endif
