/* The words of the paths of one program, and what each is taken for. A draft does not align paths
 * with each other. It explains what words it can, by the reports and by known words, and the rest
 * become the label `variant`. */
#ifndef LF_INIT_WORDS_H
#define LF_INIT_WORDS_H

#include "init/survey.h"
#include "study/tokens.h"

typedef enum {
    LF_UNEXPLAINED,
    LF_LABEL,  /* a value of `key`, or a piece of one */
    LF_FILLER, /* says nothing, and is spelt out in a pattern */
    LF_NOISE,  /* varies but says nothing, and is a * in a pattern */
    LF_STAMP   /* noise, unless it turns out to be all that tells runs apart; `key` is for that case
                */
} lf_word_role;

typedef struct {
    lf_span text;   /* in the path; a label's is only its value */
    lf_span number; /* the number in the word, or empty */
    lf_span name;   /* what stands beside the number: np in np4, np_4 and 4np; or empty */
    lf_token_kind kind;
    int32_t depth;
    int32_t id;   /* equal for equal words of a program */
    int32_t slot; /* equal for words that differ only in their numbers; -1 if it has none */
    lf_word_role role;
    const char *key;
} lf_word;

typedef struct {
    const lf_surveyed *export;
    lf_word *words;
    size_t count;
    const char *serial_key; /* a count that is 1 because the path says `seq`; or NULL */
    bool is_weak;           /* of a series whose work grows with its workers */
} lf_path;

typedef struct {
    lf_path *paths;
    size_t count;
    size_t id_count, slot_count;
    const char *name; /* of the program; may be "" */
    bool has_sides;   /* see lf_draft_sides */
    lf_arena *arena;
} lf_program_paths;

#define LF_EACH_PATH(path, program)                                                                \
    for (lf_path *path = (program)->paths; path < (program)->paths + (program)->count; path++)
#define LF_EACH_WORD(word, path)                                                                   \
    for (lf_word *word = (path)->words; word < (path)->words + (path)->count; word++)

/* Cuts each path into words, from `skipped[its input]` bytes on. All are unexplained, but for the
 * values of key=value. */
void lf_cut_paths(lf_program_paths *program, const size_t *skipped);

/* By id: how many paths have such a word that is unexplained. If `side` is not negative, only
 * those of that input count. */
size_t *lf_count_words(const lf_program_paths *program, int32_t side);

static inline void lf_make_label(lf_word *word, const char *key)
{
    word->role = LF_LABEL;
    word->key = key;
}

static inline bool lf_is_label(const lf_word *word, const char *key)
{
    return word->role == LF_LABEL && lf_same(word->key, key);
}

/* From the start of one word of a path to the end of a later one. */
static inline lf_span lf_through(lf_span first, lf_span last)
{
    return (lf_span){first.data, (size_t)(last.data - first.data) + last.size};
}

#endif
