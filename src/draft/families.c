#include "draft/families.h"

typedef struct {
    size_t exports;
    int32_t depth;          /* of its deepest export */
    lf_interner words;      /* of its paths */
    LF_VECTOR(size_t) uses; /* by word: how many paths have it */
    size_t family;
} scheme;

static int32_t depth_of(const char *path)
{
    int32_t depth = 0;
    for (; *path; path++)
        depth += *path == '/';
    return depth;
}

/* A number counts together with the word before it. */
static void add_path(scheme *it, const char *path, lf_arena *scratch)
{
    lf_arena_reset(scratch);
    lf_tokens tokens = lf_tokenize(path, scratch);
    it->exports++;
    it->depth = LF_MAX(it->depth, depth_of(path));
    for (size_t i = 0; i < tokens.count; i++) {
        const lf_token *own = &tokens.items[i], *first = own - (i && own->kind != LF_TOKEN_TEXT &&
                                                                !lf_is_telling(own->kind));
        lf_span word = {first->text.data,
                        (size_t)(own->text.data - first->text.data) + own->text.size};
        size_t number = (size_t)lf_intern(&it->words, word);
        if (number == it->uses.count)
            LF_PUSH(it->uses, 0);
        it->uses.items[number]++;
    }
}

static bool varies(const scheme *it, int32_t word)
{
    return word >= 0 && it->uses.items[word] % it->exports != 0;
}

static size_t count_varying(const scheme *it, const scheme *also_in)
{
    size_t count = 0;
    for (size_t i = 0; i < it->uses.count; i++)
        count +=
            varies(it, (int32_t)i) && lf_intern_find(&also_in->words, it->words.keys.items[i]) >= 0;
    return count;
}

/* Most of the words that vary in one are in the other too. A lone export goes with other lone ones,
 * or with a sweep that has one of its words. */
static bool are_alike(const scheme *a, const scheme *b)
{
    if (a->depth != b->depth)
        return false;
    if (a->exports == 1 || b->exports == 1)
        return a->exports == b->exports || count_varying(a, b) + count_varying(b, a) > 0;
    size_t shared = LF_MIN(count_varying(a, b), count_varying(b, a));
    return shared && 2 * shared >= LF_MIN(count_varying(a, a), count_varying(b, b));
}

static void tokenize_members(lf_family *family, lf_arena *arena)
{
    const char *first = family->members[0]->path;
    size_t shared = strlen(first);
    for (size_t m = 1; m < family->count; m++) {
        size_t size = 0;
        while (size < shared && first[size] == family->members[m]->path[size])
            size++;
        shared = size;
    }
    for (int slashes = 0; shared > 0; shared--)
        if (first[shared - 1] == '/' && ++slashes == 2)
            break;
    family->tokens = lf_arena_alloc(arena, family->count, sizeof *family->tokens);
    for (size_t m = 0; m < family->count; m++)
        family->tokens[m] = lf_tokenize(family->members[m]->path + shared, arena);
}

static size_t number_families(scheme *schemes, size_t count)
{
    size_t families = 0, *founders = lf_alloc(count, sizeof *founders);
    for (size_t p = 0; p < count; p++) {
        size_t f = 0;
        while (schemes[p].exports && f < families && !are_alike(&schemes[founders[f]], &schemes[p]))
            f++;
        if (schemes[p].exports && f == families)
            founders[families++] = p;
        schemes[p].family = f;
    }
    free(founders);
    return families;
}

lf_family lf_family_of_program(const lf_family *family, int32_t program, lf_arena *arena)
{
    lf_family own = {.members = lf_arena_alloc(arena, family->count, sizeof(const lf_surveyed *))};
    for (size_t m = 0; m < family->count; m++)
        if (family->members[m]->program == program)
            own.members[own.count++] = family->members[m];
    if (own.count)
        tokenize_members(&own, arena);
    return own;
}

lf_families_of_paths lf_find_families(const lf_survey *survey, lf_arena *arena)
{
    const lf_surveyed *exports = survey->exports.items, *end = exports + survey->exports.count;
    scheme *schemes = lf_zalloc(survey->program_count, sizeof *schemes);
    lf_arena scratch = {0};
    for (const lf_surveyed *it = exports; it < end; it++)
        if (it->kind != LF_COMPARE)
            add_path(&schemes[it->program], it->path, &scratch);
    lf_arena_free(&scratch);

    lf_families_of_paths all = {.count = number_families(schemes, survey->program_count)};
    all.items = lf_arena_alloc(arena, all.count, sizeof *all.items);
    for (size_t f = 0; f < all.count; f++) {
        lf_family *family = &all.items[f];
        size_t room = 0;
        for (size_t p = 0; p < survey->program_count; p++)
            room += schemes[p].family == f ? schemes[p].exports : 0;
        family->members = lf_arena_alloc(arena, room, sizeof(const lf_surveyed *));
        for (const lf_surveyed *it = exports; it < end; it++)
            if (it->kind != LF_COMPARE && schemes[it->program].family == f)
                family->members[family->count++] = it;
        tokenize_members(family, arena);
    }
    for (size_t p = 0; p < survey->program_count; p++) {
        lf_interner_free(&schemes[p].words);
        free(schemes[p].uses.items);
    }
    free(schemes);
    return all;
}
