/* The words and numbers of a path, and what each is known to stand for. */
#ifndef LF_STUDY_TOKENS_H
#define LF_STUDY_TOKENS_H

#include "base/arena.h"

typedef enum {
    LF_TOKEN_TEXT,
    LF_TOKEN_NUMBER,
    LF_TOKEN_VERSION,  /* numbers with dots */
    LF_TOKEN_COMPILER, /* the "telling" kinds start here: the text shows what it means */
    LF_TOKEN_FLAGS,
    LF_TOKEN_SIZE,
    LF_TOKEN_MACHINE,
    LF_TOKEN_MEMORY,
    LF_TOKEN_MPI,
    LF_TOKEN_PRECISION,
    LF_TOKEN_COMMIT,
    LF_TOKEN_DAY,
    LF_TOKEN_MOMENT,
    LF_TOKEN_KINDS
} lf_token_kind;

static inline bool lf_is_known_kind(lf_token_kind kind)
{
    return kind >= LF_TOKEN_COMPILER;
}

typedef struct {
    lf_span text; /* in the path */
    lf_token_kind kind;
    int32_t depth;
    char separator; /* what precedes it: '/' for the first of a name, 0 if it touches the last */
} lf_token;

typedef struct {
    lf_token *items;
    size_t count;
} lf_tokens;

/* Cuts a path into tokens, less the endings of reports and archives and the names that ONE View
 * chose. */
lf_tokens lf_tokenize(const char *path, lf_arena *arena);

/* Whether two tokens of LF_TOKEN_MOMENT are less than a day apart. */
bool lf_is_same_day(lf_span a, lf_span b);

#endif
