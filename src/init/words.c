#include "init/words.h"

#include "base/words.h"
#include "model/catalog.h"
#include "study/declared.h"
#include "study/vocabulary.h"

static bool is_number(const lf_token *it)
{
    return it->kind == LF_TOKEN_NUMBER || it->kind == LF_TOKEN_VERSION;
}

/* Whether a token belongs to the word before it. A word has one number at most. */
static bool continues(const lf_word *word, const lf_token *next, bool is_last_of_name)
{
    if (word->kind == LF_TOKEN_COMPILER) /* gcc12, gcc-12.2, gcc_12.2; but not gcc_1 */
        return is_number(next) && (!next->separator || next->separator == '-' ||
                                   (next->separator == '_' && next->kind == LF_TOKEN_VERSION));
    if (word->kind == LF_TOKEN_FLAGS) /* O3n, ffast-math */
        return next->kind == LF_TOKEN_TEXT &&
               (!next->separator ||
                (next->separator != '/' && lf_is_among("ffast funroll ftree", word->text)));
    if (next->separator || lf_is_known_kind(word->kind) || lf_is_known_kind(next->kind))
        return false;
    /* Letters after a number start a new word in mpi2omp4, but end the word in 2n3p or v2b. */
    return is_number(next) ? !word->number.size : !word->name.size || is_last_of_name;
}

static void extend(lf_word *word, const lf_token *token)
{
    if (is_number(token) && !lf_is_known_kind(word->kind)) {
        word->name = lf_before(word->text, (size_t)(token->text.data - word->text.data));
        word->number = token->text;
        word->kind = token->kind;
    } else if (word->number.size && word->name.size) {
        word->number = word->name = lf_span_of("");
        word->kind = LF_TOKEN_TEXT;
    } else if (word->number.size) {
        word->name = token->text;
    }
    word->text = lf_through(word->text, token->text);
}

static const char *lower_case(lf_span text, lf_arena *arena)
{
    char *copy = lf_arena_span(arena, text);
    for (char *at = copy; *at; at++)
        *at = lf_lower(*at);
    return copy;
}

static void relate_to_word_before(lf_word *word, char separator, lf_arena *arena)
{
    lf_word *before = word - 1;
    if (separator == '/' || before->kind != LF_TOKEN_TEXT || before->role != LF_UNEXPLAINED)
        return;
    const char *key = separator == '=' ? lower_case(before->text, arena) : NULL;
    if (key && !lf_same(key, "app") &&
        !lf_label_problem(key, lf_as_text(lf_arena_span(arena, word->text), arena))) {
        before->role = LF_FILLER;
        lf_make_label(word, key);
    } else if (word->number.size && !word->name.size) {
        word->name = before->text;
    }
}

static lf_span own_name_of(const lf_path *path)
{
    return lf_chosen_name(lf_span_of(lf_base_name(path->export->path)));
}

/* Whether the files are only numbered, as 0017.cali is, or have names that a program made up. */
static bool has_names_of_no_meaning(const lf_program_paths *program)
{
    enum { PADDED = 4 };
    LF_EACH_PATH (path, program) {
        const lf_span name = own_name_of(path);
        const bool is_serial = name.size >= PADDED &&
                               name.size == own_name_of(program->paths).size &&
                               strspn(name.data, "0123456789") == name.size;
        if (!path->export->runs->has_regions || !(is_serial || lf_is_made_up_name(name)))
            return false;
    }
    /* Without a leading zero the numbers may be sizes, as in 1024.cali. */
    const lf_span first = own_name_of(program->paths);
    return *first.data == '0' || lf_is_made_up_name(first);
}

/* With `is_name_noise`, all of the file's own name is one word, which says nothing. */
static void cut(lf_path *path, size_t skipped, bool is_name_noise, lf_arena *arena)
{
    const lf_span own = own_name_of(path);
    lf_tokens tokens = lf_tokenize(path->export->path + skipped, arena);
    while (is_name_noise && tokens.count && tokens.items[tokens.count - 1].text.data >= own.data)
        tokens.count--;
    path->words = lf_arena_alloc(arena, tokens.count + 1, sizeof *path->words);
    for (const lf_token *it = tokens.items, *end = it + tokens.count; it < end;) {
        lf_word *word = &path->words[path->count++];
        char separator = it->separator;
        *word = (lf_word){.text = lf_before(it->text, 0),
                          .number = {"", 0},
                          .name = {"", 0},
                          .kind = it->kind,
                          .depth = it->depth};
        do
            extend(word, it++);
        while (it < end &&
               continues(word, it, it + 1 == end || it[1].separator || !is_number(it + 1)));
        if (word > path->words)
            relate_to_word_before(word, separator, arena);
    }
    if (is_name_noise) {
        const int32_t depth = path->count ? path->words[path->count - 1].depth + 1 : 0;
        path->words[path->count++] = (lf_word){
            .text = own, .number = {"", 0}, .name = {"", 0}, .depth = depth, .role = LF_NOISE};
    }
}

static void add_lower_case(lf_buffer *key, lf_span text)
{
    size_t start = key->size;
    lf_buffer_add(key, text.data, text.size);
    for (size_t i = start; i < key->size; i++)
        key->data[i] = lf_lower(key->data[i]);
}

/* Sets each word's `id` and `slot`. A number's slot goes by the name beside it, or else by its
 * depth and by how many nameless numbers precede it there. */
static void identify(lf_path *path, lf_interner *ids, lf_interner *slots, lf_buffer *key)
{
    int32_t nameless = 0;
    LF_EACH_WORD (word, path) {
        nameless = word > path->words && word[-1].depth == word->depth ? nameless : 0;
        key->size = 0;
        word->slot = -1;
        if (word->number.size) {
            int32_t place[] = {word->name.size ? -1 : word->depth,
                               word->name.size ? word->name.data > word->number.data : nameless++};
            LF_PACK(key, place);
            add_lower_case(key, word->name);
            word->slot = lf_intern(slots, lf_buffer_span(key));
        }
        lf_pack_text(key, word->key ? word->key : "");
        add_lower_case(key, word->text);
        word->id = lf_intern(ids, lf_buffer_span(key));
    }
}

void lf_cut_paths(lf_program_paths *program, const size_t *skipped)
{
    lf_interner ids = {0}, slots = {0};
    lf_buffer key = {0};
    const bool is_name_noise = has_names_of_no_meaning(program);
    LF_EACH_PATH (path, program) {
        cut(path, skipped[path->export->side], is_name_noise, program->arena);
        identify(path, &ids, &slots, &key);
    }
    program->id_count = ids.keys.count;
    program->slot_count = slots.keys.count;
    lf_buffer_free(&key);
    lf_interner_free(&slots);
    lf_interner_free(&ids);
}

size_t *lf_count_words(const lf_program_paths *program, int32_t side)
{
    size_t *counts = lf_arena_alloc(program->arena, program->id_count, sizeof *counts);
    const lf_path **lasts = lf_zalloc(program->id_count, sizeof(const lf_path *));
    LF_EACH_PATH (path, program)
        LF_EACH_WORD (word, path)
            if (word->role == LF_UNEXPLAINED && lasts[word->id] != path &&
                (side < 0 || path->export->side == side)) {
                lasts[word->id] = path;
                counts[word->id]++;
            }
    free(lasts);
    return counts;
}
