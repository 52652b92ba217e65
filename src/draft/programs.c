#include "draft/programs.h"

#include "analyze/names.h"
#include "analyze/naming/vocabulary.h"
#include "base/words.h"

typedef enum { FUNCTION, SOURCE, LINE, EXECUTABLE, STEM } trait;

/* A loop or a function. Names are numbers of lf_programs.names, or -1 where they tell nothing. */
typedef struct {
    int32_t function, source, line;
} code;

/* Of one export, or of all those of a program. */
typedef struct {
    LF_VECTOR(code) codes;
    LF_VECTOR(double) weights; /* by code */
    lf_interner numbers;       /* of the codes */
    lf_interner traits;        /* (trait, name, line) */
    int32_t script;            /* what an interpreter ran, or -1 */
    const char *executable;    /* the start that all have in common */
    bool has_one_executable;
    int32_t joined; /* the profile that took this one in, or itself */
    int32_t program;
} profile;

struct lf_programs {
    LF_VECTOR(profile) profiles;
    lf_interner names;
    LF_VECTOR(code) of_place;
    lf_arena scratch;
};

lf_programs *lf_programs_create(void)
{
    return lf_zalloc(1, sizeof(lf_programs));
}

static void free_profile(profile *it)
{
    free(it->codes.items);
    free(it->weights.items);
    lf_interner_free(&it->numbers);
    lf_interner_free(&it->traits);
}

void lf_programs_destroy(lf_programs *programs)
{
    if (!programs)
        return;
    for (size_t i = 0; i < programs->profiles.count; i++)
        free_profile(&programs->profiles.items[i]);
    free(programs->profiles.items);
    free(programs->of_place.items);
    lf_interner_free(&programs->names);
    lf_arena_free(&programs->scratch);
    free(programs);
}

static int32_t name_number(lf_programs *programs, lf_span name)
{
    return name.size ? lf_intern(&programs->names, name) : -1;
}

static void note(profile *it, trait kind, int32_t name, int32_t line)
{
    if (name >= 0)
        (void)lf_intern(&it->traits, LF_TUPLE(kind, name, line));
}

static bool has(const profile *it, trait kind, int32_t name, int32_t line)
{
    return lf_intern_find(&it->traits, LF_TUPLE(kind, name, line)) >= 0;
}

static void add_code(profile *it, code own, double weight)
{
    if ((own.function < 0 && own.source < 0) || !(weight > 0))
        return;
    size_t number = (size_t)lf_intern(&it->numbers, LF_TUPLE(own.function, own.source, own.line));
    if (number == it->codes.count) {
        LF_PUSH(it->codes, own);
        LF_PUSH(it->weights, 0);
        note(it, FUNCTION, own.function, 0);
        note(it, SOURCE, own.source, 0);
        note(it, LINE, own.source, own.line);
    }
    it->weights.items[number] += weight;
}

/* Every program has a main, and may inline the standard library. */
static code code_of(lf_programs *programs, const char *module, const char *symbol, const char *file,
                    int32_t line)
{
    if (lf_is_runtime(module))
        return (code){-1, -1, -1};
    const char *family =
        lf_function_family(&programs->scratch, lf_demangle(&programs->scratch, symbol));
    if (lf_has_prefix(lf_span_of(family), "unknown") || lf_starts_with(family, "std::") ||
        lf_same(family, "main") || lf_same(family, "MAIN__"))
        family = "";
    if (lf_starts_with(file, "stl_") || lf_ends_with(file, "intrin.h"))
        file = "";
    if (lf_starts_with(file, "main.") && *family)
        file = "";
    return (code){name_number(programs, lf_span_of(family)),
                  name_number(programs, lf_span_of(file)), line};
}

/* The first argument that is no option. */
static lf_span script_of(const lf_run *run)
{
    const char *command = lf_pairs_get(run->facts, "command");
    lf_span rest = lf_span_of(command ? command : "");
    if (!lf_is_interpreter(run->app) || !lf_take_through(&rest, "<executable>"))
        return (lf_span){0};
    while (rest.size) {
        lf_span word = lf_take_until(&rest, ' ');
        if (word.size && *word.data != '-')
            return lf_last_component(word);
    }
    return rest;
}

static void add_run(lf_programs *programs, profile *it, const lf_run *run)
{
    const lf_observations *loops = &run->observations;
    for (size_t row = 0; row < loops->rows; row++)
        add_code(it, programs->of_place.items[loops->site[row]], loops->coverage_pct[row]);
    for (size_t i = 0; i < run->functions.count; i++) {
        const lf_function *function = &run->functions.items[i];
        add_code(it, code_of(programs, function->module, function->name, "", -1),
                 function->coverage_pct);
    }
    if (!lf_is_generic_executable(run->app))
        note(it, EXECUTABLE, name_number(programs, lf_span_of(run->app)), 0);
    lf_tokens tokens = lf_tokenize(run->app, &programs->scratch);
    note(it, STEM,
         lf_intern(&programs->names, tokens.count ? tokens.items[0].text : lf_span_of("")), 0);
}

static bool shares_a(trait kind, const profile *a, const profile *b)
{
    for (size_t i = 0; i < a->traits.keys.count; i++) {
        int32_t own;
        memcpy(&own, a->traits.keys.items[i].data, sizeof own);
        if (own == (int32_t)kind && lf_intern_find(&b->traits, a->traits.keys.items[i]) >= 0)
            return true;
    }
    return false;
}

typedef struct {
    double time;       /* the share of it that is in functions or files which the other has */
    size_t loops, met; /* those with a line; those at a line that the other has */
} overlap;

static overlap overlap_of(const profile *it, const profile *other)
{
    overlap found = {0};
    double all = 0;
    for (size_t i = 0; i < it->codes.count; i++) {
        code own = it->codes.items[i];
        all += it->weights.items[i];
        if (has(other, FUNCTION, own.function, 0) || has(other, SOURCE, own.source, 0))
            found.time += it->weights.items[i];
        found.loops += own.source >= 0;
        found.met += has(other, LINE, own.source, own.line);
    }
    found.time /= all;
    return found;
}

/* The less alike the executables' names are, the more the code must be. */
static bool is_one_program(const profile *a, const profile *b)
{
    enum { MANY_LOOPS = 8, ONE_IN = 5 };
    const double little = 0.05, most = 0.5;
    if (a->script >= 0 && b->script >= 0 && a->script != b->script)
        return false;
    if (!a->codes.count || !b->codes.count)
        return shares_a(STEM, a, b);
    overlap x = overlap_of(a, b), y = overlap_of(b, a);
    if (shares_a(STEM, a, b))
        return LF_MAX(x.time, y.time) >= (shares_a(EXECUTABLE, a, b) ? little : most);
    /* The programs of one suite have files and functions of the same names, but other lines. */
    size_t loops = LF_MIN(x.loops, y.loops);
    return LF_MIN(x.time, y.time) >= most && (loops < MANY_LOOPS || ONE_IN * x.met >= loops);
}

static void take_in(lf_programs *programs, profile *it, const profile *other)
{
    for (size_t i = 0; i < other->codes.count; i++)
        add_code(it, other->codes.items[i], other->weights.items[i]);
    for (size_t i = 0; i < other->traits.keys.count; i++)
        (void)lf_intern(&it->traits, other->traits.keys.items[i]);
    it->script = LF_MAX(it->script, other->script);
    it->has_one_executable &= other->has_one_executable && it->executable == other->executable;
    size_t size = 0;
    while (it->executable[size] && it->executable[size] == other->executable[size])
        size++;
    it->executable = lf_intern_text(
        &programs->names, lf_arena_span(&programs->scratch, (lf_span){it->executable, size}));
}

int32_t lf_programs_add(lf_programs *programs, const lf_export *export, const lf_places *places)
{
    lf_arena_reset(&programs->scratch);
    while (programs->of_place.count < places->list.count) {
        const lf_place *at = &places->list.items[programs->of_place.count];
        LF_PUSH(programs->of_place,
                code_of(programs, at->module, at->symbol, at->file, at->first_line));
    }
    profile own = {.script = name_number(programs, script_of(export->runs)),
                   .executable = lf_intern_text(&programs->names, export->runs->app),
                   .has_one_executable = true,
                   .joined = (int32_t)programs->profiles.count};
    for (size_t run = 0; run < export->run_count; run++)
        add_run(programs, &own, &export->runs[run]);
    /* One with no code could join any program, so it waits until all are known. */
    for (size_t i = programs->profiles.count; i-- > 0;) {
        profile *other = &programs->profiles.items[i];
        if (!own.codes.count == !other->codes.count && is_one_program(&own, other)) {
            take_in(programs, other, &own);
            free_profile(&own);
            return (int32_t)i;
        }
    }
    LF_PUSH(programs->profiles, own);
    return own.joined;
}

size_t lf_programs_settle(lf_programs *programs)
{
    profile *profiles = programs->profiles.items;
    size_t count = 0;
    for (size_t i = 0; i < programs->profiles.count; i++) {
        if ((size_t)profiles[i].joined != i)
            continue;
        profiles[i].program = (int32_t)count++;
        for (size_t j = i + 1; j < programs->profiles.count; j++)
            if ((size_t)profiles[j].joined == j && is_one_program(&profiles[j], &profiles[i])) {
                take_in(programs, &profiles[i], &profiles[j]);
                profiles[j].joined = (int32_t)i;
                j = i; /* it may now reach those that it did not */
            }
    }
    return count;
}

int32_t lf_program_of(const lf_programs *programs, int32_t ticket)
{
    return programs->profiles.items[programs->profiles.items[ticket].joined].program;
}

static lf_span stem_of(const lf_programs *programs, int32_t name)
{
    const char *text = name < 0 ? "" : programs->names.keys.items[name].data;
    return (lf_span){text, strcspn(text, ".")};
}

/* measure_gcc_O2 and measure_gcc_O3 have measure_gcc_O in common, and are called measure. */
static lf_span shared_name(const profile *it, lf_arena *arena)
{
    lf_span name = lf_span_of(it->executable);
    if (it->has_one_executable)
        return name;
    lf_tokens tokens = lf_tokenize(it->executable, arena);
    size_t size = 0;
    for (size_t i = 0; i < tokens.count && !lf_is_telling(tokens.items[i].kind); i++) {
        lf_span text = tokens.items[i].text;
        size_t end = (size_t)(text.data - name.data) + text.size;
        bool may_be_cut = end == name.size && (i || text.size < 3);
        if (may_be_cut || (i && lf_key_announced_by(text)))
            break;
        size = end;
    }
    return lf_before(name, size);
}

const char *lf_program_name(const lf_programs *programs, int32_t program, lf_arena *arena)
{
    const profile *it = programs->profiles.items;
    while (it->joined != it - programs->profiles.items || it->program != program)
        it++;
    const char *name = lf_arena_span(arena, shared_name(it, arena));
    if (it->script >= 0)
        return lf_arena_span(arena, stem_of(programs, it->script));
    if (*name)
        return name;
    int32_t source = -1;
    double heaviest = 0;
    for (size_t i = 0; i < it->codes.count; i++)
        if (it->codes.items[i].source >= 0 && it->weights.items[i] > heaviest) {
            heaviest = it->weights.items[i];
            source = it->codes.items[i].source;
        }
    return lf_arena_span(arena, stem_of(programs, source));
}
