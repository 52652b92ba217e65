#include "study/programs.h"

#include "analyze/names.h"
#include "base/intern.h"
#include "base/words.h"
#include "study/commands.h"
#include "study/vocabulary.h"

/* What two exports may have in common. */
typedef enum { NAME, HOTTEST_LOOP, FUNCTION, SOURCE, EXECUTABLE } trait_kind;

typedef struct {
    const char *executable, *name, *source; /* each may be "" */
    bool is_script;
    size_t first_trait, trait_count; /* its range in `traits` */
    size_t parent;                   /* an earlier export of its program, or itself */
    int32_t program;
} member;

/* What is known of a program's name from all its exports. */
typedef struct {
    const member *first; /* the first export that has a name, or else the first */
    lf_span shared;      /* the start of all the executables' names */
    bool has_one_executable;
} naming;

struct lf_programs {
    LF_VECTOR(member) exports;
    lf_interner keys;          /* a kind of trait and its text */
    LF_VECTOR(int32_t) traits; /* numbers of keys */
    LF_VECTOR(size_t)
    owners[2];                 /* by key: its first export + 1, of those without and with a name */
    LF_VECTOR(naming) namings; /* by program */
    lf_arena arena, scratch;
};

lf_programs *lf_programs_create(void)
{
    return lf_zalloc(1, sizeof(lf_programs));
}

void lf_programs_destroy(lf_programs *programs)
{
    free(programs->exports.items);
    free(programs->traits.items);
    free(programs->owners[0].items);
    free(programs->owners[1].items);
    free(programs->namings.items);
    lf_interner_free(&programs->keys);
    lf_arena_free(&programs->arena);
    lf_arena_free(&programs->scratch);
    free(programs);
}

static size_t root_of(lf_programs *programs, size_t number)
{
    member *all = programs->exports.items;
    while (all[number].parent != number)
        number = all[number].parent = all[all[number].parent].parent;
    return number;
}

static void join(lf_programs *programs, size_t a, size_t b)
{
    a = root_of(programs, a);
    b = root_of(programs, b);
    programs->exports.items[LF_MAX(a, b)].parent = LF_MIN(a, b);
}

/* Gives a trait to the latest export, and joins it with an earlier one that has the trait. Exports
 * with names are joined only by name or hottest loop, as unrelated programs often have a function
 * `kernel` in a file kernel.c. */
static void add_trait(lf_programs *programs, trait_kind kind, const char *text)
{
    size_t number = programs->exports.count - 1;
    member *it = &programs->exports.items[number];
    const char prefix[] = {(char)('0' + kind), '\0'};
    int32_t key = lf_intern(&programs->keys, lf_span_of(LF_JOIN(&programs->scratch, prefix, text)));
    if ((size_t)key == programs->owners[0].count) {
        LF_PUSH(programs->owners[0], 0);
        LF_PUSH(programs->owners[1], 0);
    }
    LF_PUSH(programs->traits, key);
    it->trait_count++;
    size_t *owner = &programs->owners[*it->name != '\0'].items[key];
    if (!*owner)
        *owner = number + 1;
    else if (!*it->name || kind == NAME || kind == HOTTEST_LOOP)
        join(programs, number, *owner - 1);
}

/* The first argument that is no option. */
static lf_span script_of(lf_span arguments)
{
    while (arguments.size) {
        lf_span word = lf_take_until(&arguments, ' ');
        if (word.size && *word.data != '-') {
            word = lf_last_component(word);
            return lf_take_until(&word, '.');
        }
    }
    return arguments;
}

lf_span lf_first_telling_word(const char *executable, lf_arena *arena)
{
    lf_tokens tokens = lf_tokenize(executable, arena);
    for (size_t i = 0; !lf_is_generic_executable(executable) && i < tokens.count; i++)
        if (tokens.items[i].kind == LF_TOKEN_TEXT && !lf_is_general_word(tokens.items[i].text))
            return tokens.items[i].text;
    return lf_span_of("");
}

/* Adds the traits of a loop or function. `main` and the standard library give none, as any program
 * may have them. */
static void add_code(lf_programs *programs, const lf_code *code)
{
    lf_arena *scratch = &programs->scratch;
    member *it = &programs->exports.items[programs->exports.count - 1];
    const char *function = lf_function_family(scratch, lf_demangle(scratch, code->symbol));
    bool has_function = *function && !lf_has_prefix(lf_span_of(function), "unknown") &&
                        !lf_starts_with(function, "std::") && !lf_same(function, "main") &&
                        !lf_same(function, "MAIN__");
    if (has_function)
        add_trait(programs, FUNCTION, function);
    if (!*code->file || lf_starts_with(code->file, "stl_") ||
        lf_ends_with(code->file, "intrin.h") ||
        (has_function && lf_starts_with(code->file, "main.")))
        return;
    add_trait(programs, SOURCE, code->file);
    if (*it->source)
        return;
    it->source = lf_arena_span(&programs->arena, (lf_span){code->file, strcspn(code->file, ".")});
    if (!it->is_script && has_function)
        add_trait(programs, HOTTEST_LOOP,
                  lf_arena_format(scratch, "%s:%d %s", code->file, code->line, code->symbol));
}

static int heaviest_first(const void *left, const void *right)
{
    const lf_code *a = left, *b = right;
    return a->weight != b->weight ? LF_ORDER(b->weight, a->weight) : strcmp(a->symbol, b->symbol);
}

void lf_programs_add(lf_programs *programs, const char *executable, const char *command,
                     lf_code *codes, size_t count)
{
    /* Code counts if it has this share of the weight of the heaviest. */
    const double least = 0.1;
    enum { MOST_CODES = 12 };
    lf_arena_reset(&programs->scratch);
    const lf_command parsed = lf_parse_command(executable, command);
    member it = {.executable = lf_arena_span(&programs->arena, parsed.executable),
                 .source = "",
                 .first_trait = programs->traits.count,
                 .parent = programs->exports.count};
    it.is_script = lf_is_interpreter(it.executable);
    it.name = lf_arena_span(
        &programs->arena, it.is_script ? script_of(parsed.arguments)
                                       : lf_first_telling_word(it.executable, &programs->scratch));
    LF_PUSH(programs->exports, it);
    if (*it.name)
        add_trait(programs, NAME, it.name);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++)
        if (codes[i].weight > 0 && !lf_is_runtime(codes[i].module))
            codes[kept++] = codes[i];
    lf_sort(codes, kept, sizeof *codes, heaviest_first);
    for (size_t i = 0;
         i < LF_MIN(kept, (size_t)MOST_CODES) && codes[i].weight >= least * codes->weight; i++)
        add_code(programs, &codes[i]);
    if (!programs->exports.items[it.parent].trait_count)
        add_trait(programs, EXECUTABLE, it.executable);
}

/* Joins each set of nameless exports to a named program with the same code. It joins one at most,
 * so that it never merges two programs. */
static void place_nameless(lf_programs *programs)
{
    const member *all = programs->exports.items;
    size_t count = programs->exports.count;
    size_t *homes = lf_zalloc(count, sizeof *homes); /* by root: an export + 1 */
    lf_interner executables = {0};
    size_t *firsts = lf_alloc(count, sizeof *firsts); /* by executable */
    for (size_t i = 0; i < count; i++) {
        size_t *home = &homes[root_of(programs, i)];
        /* A script is not placed by its code, which is the interpreter's. */
        for (size_t t = 0; !*all[i].name && !all[i].is_script && !*home && t < all[i].trait_count;
             t++)
            *home = programs->owners[1].items[programs->traits.items[all[i].first_trait + t]];
        size_t known = executables.keys.count;
        size_t number = (size_t)lf_intern(&executables, lf_span_of(all[i].executable));
        if (number == known)
            firsts[number] = i;
        /* An export with neither name nor code joins the first that has its executable. */
        else if (*programs->keys.keys.items[programs->traits.items[all[i].first_trait]].data ==
                 '0' + EXECUTABLE)
            *home = firsts[number] + 1;
    }
    for (size_t i = 0; i < count; i++)
        if (homes[i])
            join(programs, i, homes[i] - 1);
    free(firsts);
    lf_interner_free(&executables);
    free(homes);
}

static void add_to_naming(naming *it, const member *own)
{
    if (!*own->name && *it->first->name)
        return;
    if (*own->name && !*it->first->name)
        *it = (naming){own, lf_span_of(own->executable), true};
    it->has_one_executable &= lf_same(it->first->executable, own->executable);
    size_t size = 0;
    while (size < it->shared.size && it->shared.data[size] == own->executable[size])
        size++;
    it->shared.size = size;
}

size_t lf_programs_settle(lf_programs *programs)
{
    place_nameless(programs);
    member *all = programs->exports.items;
    LF_RESERVE(programs->namings, programs->exports.count + 1);
    for (size_t i = 0; i < programs->exports.count; i++) {
        size_t root = root_of(programs, i);
        all[i].program = root == i ? (int32_t)programs->namings.count : all[root].program;
        if (root == i)
            LF_PUSH(programs->namings, (naming){&all[i], lf_span_of(all[i].executable), true});
        add_to_naming(&programs->namings.items[all[i].program], &all[i]);
    }
    return programs->namings.count;
}

int32_t lf_program_of(const lf_programs *programs, size_t number)
{
    return programs->exports.items[number].program;
}

/* s13_gcc_O2 and s13_icx_O3 have s13_ in common, and are called s13. */
static lf_span shared_name(const naming *it, lf_arena *arena)
{
    const char *whole = it->first->executable;
    lf_tokens tokens = lf_tokenize(whole, arena);
    size_t size = 0;
    for (size_t i = 0; i < tokens.count && !lf_is_known_kind(tokens.items[i].kind); i++) {
        lf_span text = tokens.items[i].text;
        size_t end = (size_t)(text.data - whole) + text.size;
        if (end > it->shared.size || (i && (end == it->shared.size || lf_key_announced_by(text))))
            break;
        size = end;
    }
    return (lf_span){whole, size};
}

const char *lf_program_name(const lf_programs *programs, int32_t program, lf_arena *arena)
{
    const naming *it = &programs->namings.items[program];
    const member *first = it->first;
    const char *name = first->name;
    if (it->has_one_executable && *first->executable && !(first->is_script && *name))
        name = first->executable;
    else if (!*name)
        name = first->source;
    else if (!first->is_script && shared_name(it, arena).size > strlen(name))
        return lf_arena_span(arena, shared_name(it, arena));
    return lf_arena_text(arena, name);
}
