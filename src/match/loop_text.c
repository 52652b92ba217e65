#include "match/loop_text.h"

#include "base/hash.h"
#include "base/words.h"
#include "match/file.h"
#include "model/detail.h"

typedef struct {
    LF_VECTOR(uint32_t) triples;
    uint32_t before[2]; /* the hashes of the last two tokens */
    size_t tokens;
    bool is_fortran, is_in_comment;
} cutting;

/* .f, .F90, .for and so on. */
static bool is_fortran(const char *file)
{
    const char *dot = strrchr(file, '.');
    return dot && lf_lower(dot[1]) == 'f';
}

static bool is_in_word(char byte)
{
    return lf_is_letter(byte) || lf_is_digit(byte) || byte == '_';
}

/* A token is a word or one other character. */
static void take_token(cutting *state, lf_span *line)
{
    const uint32_t prime = 16777619;
    uint32_t token = prime;
    size_t size = 1;
    while (is_in_word(line->data[0]) && size < line->size && is_in_word(line->data[size]))
        size++;
    for (size_t i = 0; i < size; i++)
        token = (token ^ (uint8_t)(state->is_fortran ? lf_lower(line->data[i]) : line->data[i])) *
                prime;
    *line = lf_from(*line, size);
    const uint32_t triple[] = {state->before[0], state->before[1], token};
    if (++state->tokens >= LF_COUNT(triple))
        LF_PUSH(state->triples, (uint32_t)lf_hash((lf_span){(const char *)triple, sizeof triple}));
    state->before[0] = state->before[1];
    state->before[1] = token;
}

static void cut_line(cutting *state, lf_span line)
{
    if (lf_has_prefix(lf_trim(line), "#"))
        return;
    while ((line = lf_trim(line)).size) {
        if (state->is_in_comment) {
            if (!lf_take_through(&line, "*/"))
                return;
            state->is_in_comment = false;
        } else if (lf_has_prefix(line, state->is_fortran ? "!" : "//")) {
            return;
        } else if (!state->is_fortran && lf_take_prefix(&line, "/*")) {
            state->is_in_comment = true;
        } else {
            take_token(state, &line);
        }
    }
}

static int by_hash(const void *a, const void *b)
{
    return LF_ORDER(*(const uint32_t *)a, *(const uint32_t *)b);
}

const lf_loop_text *lf_loop_text_of(const char *source, const char *file, lf_arena *arena)
{
    cutting state = {.is_fortran = is_fortran(file)};
    size_t most_lines = 0;
    for (const char *at = source; (at = strchr(at, '\n')); at++)
        most_lines++;
    lf_loop_text *text = lf_arena_alloc(arena, 1, sizeof *text);
    text->lines = lf_arena_alloc(arena, most_lines + 1, sizeof *text->lines);
    lf_source_line line = {0};
    for (lf_span rest = lf_span_of(source); lf_take_source_line(&rest, &line);) {
        if (!lf_span_is(line.file, file))
            continue;
        text->lines[text->line_count++] = (lf_text_line){line.number, (uint32_t)lf_hash(line.text)};
        cut_line(&state, line.text);
    }
    text->triple_count = LF_SORT_DISTINCT(state.triples, by_hash);
    text->triples = lf_arena_alloc(arena, text->triple_count, sizeof(uint32_t));
    for (size_t i = 0; state.triples.items && i < text->triple_count; i++)
        text->triples[i] = state.triples.items[i];
    free(state.triples.items);
    return text->triple_count ? text : NULL;
}

bool lf_may_be_one_revision(const lf_loop_text *a, const lf_loop_text *b)
{
    bool overlap = false;
    for (size_t i = 0, j = 0; i < a->line_count && j < b->line_count;) {
        const lf_text_line x = a->lines[i], y = b->lines[j];
        if (x.number == y.number && x.hash != y.hash)
            return false;
        overlap |= x.number == y.number;
        i += x.number <= y.number;
        j += x.number >= y.number;
    }
    return overlap;
}
