/* Numbers distinct byte strings 0, 1, 2... in order of arrival. Initialise with {0}. */
#ifndef LF_BASE_INTERN_H
#define LF_BASE_INTERN_H

#include "base/arena.h"

typedef struct {
    LF_VECTOR(lf_span) keys; /* by number; each is NUL-terminated and never moves */
    struct lf_intern_slot *slots;
    size_t mask;
    lf_arena arena;
} lf_interner;

/* The key's number. A new key is copied, and gets the number that keys.count had before. */
int32_t lf_intern(lf_interner *interner, lf_span key);
/* The key's number, or -1. */
int32_t lf_intern_find(const lf_interner *interner, lf_span key);
/* The interner's own copy of `text`: equal texts give equal pointers. */
const char *lf_intern_text(lf_interner *interner, const char *text);
void lf_interner_free(lf_interner *interner);

/* Integers as a key for an interner. */
#define LF_TUPLE(...)                                                                              \
    ((lf_span){(const char *)(int32_t[]){__VA_ARGS__}, sizeof((int32_t[]){__VA_ARGS__})})

#endif
