#include "match/functions.h"

#include "base/intern.h"
#include "base/words.h"
#include "match/file.h"
#include "match/symbols.h"

/* Code from a header is inlined anywhere, so only other files tell two functions apart. */
static bool is_own_file(const char *file)
{
    const char *suffix = strrchr(file, '.');
    return suffix && suffix[1] != 'h' && suffix[1] != 'H' && !lf_same(suffix, ".tcc") &&
           !lf_same(suffix, ".inc");
}

bool lf_has_namesake(const lf_listed_parts *functions, size_t index)
{
    /* The list is sorted by name, so a function's clones and namesakes are near it. */
    const size_t nearby = 8;
    const lf_listed_part *it = &functions->items[index];
    if (!is_own_file(it->file))
        return false;
    const char *bracket = strstr(it->name, " [clone");
    const size_t length = bracket ? (size_t)(bracket - it->name) : strcspn(it->name, ".");
    for (size_t i = index - LF_MIN(index, nearby); i < LF_MIN(index + nearby, functions->count);
         i++) {
        const lf_listed_part *other = &functions->items[i];
        if (!strncmp(other->name, it->name, length) && strchr(". ", other->name[length]) &&
            !lf_same(other->file, it->file) && is_own_file(other->file) &&
            lf_same(other->module, it->module))
            return true;
    }
    return false;
}

typedef struct {
    lf_sighting *is;
    lf_symbol symbol;
    const char *key;
    const char *parted_by; /* its file, if that tells it from a namesake; else "" */
    int32_t function;      /* the first entry of its function, once followed by lf_root */
} entry;

static int module_order(const entry *a, const entry *b)
{
    return a->is->app != b->is->app ? LF_ORDER(a->is->app, b->is->app)
                                    : strcmp(a->is->module, b->is->module);
}

static int key_order(const entry *a, const entry *b)
{
    int order = module_order(a, b);
    return order ? order : strcmp(a->key, b->key);
}

/* The entry that gives a function its file and lines comes first. */
static int place_order(const entry *a, const entry *b)
{
    int order = LF_ORDER(a->is->first_line < 0, b->is->first_line < 0);
    order = order ? order : LF_ORDER(!is_own_file(a->is->file), !is_own_file(b->is->file));
    order = order ? order : LF_ORDER(!*a->is->file, !*b->is->file);
    order = order ? order : strcmp(a->is->file, b->is->file);
    order = order ? order : LF_ORDER(a->is->first_line, b->is->first_line);
    return order ? order : LF_ORDER(a->is->last_line, b->is->last_line);
}

static int by_key_and_place(const void *left, const void *right)
{
    int order = key_order(left, right);
    return order ? order : place_order(left, right);
}

/* Takes the entries of one key. A region that does not name its function is local to its file. */
static void part_namesakes(entry *entries, size_t count)
{
    bool has_namesake = false, files_differ = false;
    for (const entry *it = entries; it < entries + count; it++) {
        has_namesake |= it->is->has_namesake || !*it->symbol.function;
        files_differ |= is_own_file(it->is->file) && !lf_same(it->is->file, entries->is->file);
    }
    for (entry *it = entries; has_namesake && files_differ && it < entries + count; it++)
        it->parted_by = it->is->file;
}

double lf_shared_lines(int32_t first, int32_t last, int32_t other_first, int32_t other_last)
{
    double shared = (double)LF_MIN(last, other_last) - LF_MAX(first, other_first) + 1;
    double all = (double)LF_MAX(last, other_last) - LF_MIN(first, other_first) + 1;
    return shared > 0 && first > 0 && other_first > 0 ? shared / all : 0;
}

typedef struct {
    const entry *is;
    uint32_t compilers; /* of the regions that it stands for, a bit for each letter */
    bool is_only_one;   /* of its compiler in its function */
} region;

typedef struct {
    double score;
    size_t first, second;
} candidate;

static int best_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    int order = LF_ORDER(b->score, a->score);
    order = order ? order : LF_ORDER(a->first, b->first);
    return order ? order : LF_ORDER(a->second, b->second);
}

/* From 0 for no pair to 1 for the same lines. */
static double score_regions(const region *a, const region *b)
{
    const double without_lines = 0.01;
    const lf_sighting *x = a->is->is, *y = b->is->is;
    const char *function = a->is->symbol.function, *other = b->is->symbol.function;
    if (*function && *other && !lf_same(function, other))
        return 0;
    if (!*x->file || !*y->file)
        return *function && *other && a->is_only_one && b->is_only_one ? without_lines : 0;
    return lf_same(x->file, y->file)
               ? lf_shared_lines(x->first_line, x->last_line, y->first_line, y->last_line)
               : 0;
}

/* Pairs the regions of one module, the likeliest first. Two names from one compiler are two
 * regions, unless their lines are the very same: some compilers renumber them when a flag changes.
 */
static void pair_regions(region *regions, size_t count, int32_t *functions)
{
    LF_VECTOR(candidate) candidates = {0};
    /* They are sorted by key, so those of one function are together, after those that name none. */
    for (size_t i = 0; i < count; i++) {
        const char *function = regions[i].is->symbol.function;
        for (size_t j = i + 1;
             j < count && (!*function || lf_same(function, regions[j].is->symbol.function)); j++) {
            double score = score_regions(&regions[i], &regions[j]);
            if (score > 0)
                LF_PUSH(candidates, (candidate){score, i, j});
        }
    }
    LF_SORT(candidates, best_first);
    int32_t *pairs = lf_alloc(count, sizeof *pairs);
    for (size_t i = 0; i < count; i++)
        pairs[i] = (int32_t)i;
    for (size_t i = 0; i < candidates.count; i++) {
        const candidate *it = &candidates.items[i];
        const region *a = &regions[lf_root(pairs, (int32_t)it->first)],
                     *b = &regions[lf_root(pairs, (int32_t)it->second)];
        const uint32_t compilers = a->compilers | b->compilers;
        bool is_renumbered = it->score == 1 && *regions[it->first].is->symbol.function &&
                             *regions[it->first].is->symbol.region != 'g';
        if (a->compilers & b->compilers && !is_renumbered)
            continue;
        lf_unite(functions, a->is->function, b->is->function);
        lf_unite(pairs, (int32_t)it->first, (int32_t)it->second);
        regions[lf_root(pairs, (int32_t)it->first)].compilers = compilers;
    }
    free(pairs);
    free(candidates.items);
}

static bool is_of_same_compiler(const region *a, const region *b)
{
    return a->compilers == b->compilers && lf_same(a->is->symbol.function, b->is->symbol.function);
}

/* Takes the entries of one module, from `first` to `end`. */
static void match_regions(const entry *entries, size_t first, size_t end, int32_t *functions)
{
    LF_VECTOR(region) regions = {0};
    for (const entry *it = entries + first; it < entries + end; it++) {
        if (!*it->symbol.region || it->function != it - entries)
            continue;
        region next = {it, 1U << (*it->symbol.region - 'a'), true};
        if (regions.count && is_of_same_compiler(&regions.items[regions.count - 1], &next))
            regions.items[regions.count - 1].is_only_one = next.is_only_one = false;
        LF_PUSH(regions, next);
    }
    pair_regions(regions.items, regions.count, functions);
    free(regions.items);
}

/* Takes the entries of one source function: its own, and then those of its regions. */
static void join_only_region(const entry *entries, size_t count, int32_t *functions)
{
    const entry *last = &entries[count - 1];
    if (*entries->symbol.region || !*last->symbol.region)
        return;
    for (const entry *it = entries; it <= last; it++)
        if (lf_root(functions, it->function) !=
            lf_root(functions, (*it->symbol.region ? last : entries)->function))
            return;
    lf_unite(functions, entries->function, last->function);
}

/* A name that says whose region it is comes first, and then the shortest. A region's name beats its
 * function's, so that stored runs stay with that region if a later build adds a second. */
static bool is_plainer(const entry *a, const entry *b)
{
    int order = LF_ORDER(!*a->symbol.function, !*b->symbol.function);
    order = order ? order : LF_ORDER(!*a->symbol.region, !*b->symbol.region);
    order = order ? order : LF_ORDER(strlen(a->symbol.plain), strlen(b->symbol.plain));
    return (order ? order : strcmp(a->symbol.plain, b->symbol.plain)) < 0;
}

/* A function keeps its printed name if every run prints the same. */
static void name_functions(entry *entries, size_t count, int32_t *functions, lf_arena *arena)
{
    struct {
        const entry *plainest, *placed;
        bool names_differ;
        lf_sighting shown;
    } *chosen = lf_zalloc(count, sizeof *chosen);
    for (entry *it = entries; it < entries + count; it++) {
        it->function = lf_root(functions, it->function);
        const entry **plainest = &chosen[it->function].plainest,
                    **placed = &chosen[it->function].placed;
        chosen[it->function].names_differ |=
            *plainest && !lf_same((*plainest)->is->name, it->is->name);
        *plainest = !*plainest || is_plainer(it, *plainest) ? it : *plainest;
        *placed = !*placed || place_order(it, *placed) < 0 ? it : *placed;
    }
    for (size_t i = 0; i < count; i++) {
        const entry *plainest = chosen[i].plainest;
        if (!plainest)
            continue;
        lf_sighting *shown = &chosen[i].shown;
        *shown = *chosen[i].placed->is;
        if (chosen[i].names_differ)
            shown->name = lf_arena_text(arena, plainest->symbol.plain);
        if (*plainest->parted_by)
            shown->name = lf_arena_format(arena, "%s (%s)", shown->name, shown->file);
    }
    for (const entry *it = entries; it < entries + count; it++) {
        const lf_sighting *shown = &chosen[it->function].shown;
        it->is->name = shown->name;
        it->is->file = shown->file;
        it->is->first_line = shown->first_line;
        it->is->last_line = shown->last_line;
    }
    free(chosen);
}

void lf_match_functions(lf_sighting *sightings, size_t count, lf_arena *arena)
{
    lf_arena scratch = {0};
    entry *entries = lf_alloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++) {
        const char *name = sightings[i].name;
        const lf_symbol symbol =
            sightings[i].is_path ? (lf_symbol){name, name, ""} : lf_parse_symbol(&scratch, name);
        entries[i] = (entry){&sightings[i], symbol, lf_symbol_key(&scratch, symbol), "", -1};
    }
    lf_sort(entries, count, sizeof *entries, by_key_and_place);
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !key_order(&entries[first], &entries[end]))
            end++;
        part_namesakes(entries + first, end - first);
    }
    int32_t *functions = lf_alloc(count, sizeof *functions);
    for (entry *it = entries; it < entries + count; it++) {
        bool is_new =
            it == entries || key_order(it - 1, it) || !lf_same(it[-1].parted_by, it->parted_by);
        it->function = functions[it - entries] = is_new ? (int32_t)(it - entries) : it[-1].function;
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !module_order(&entries[first], &entries[end]))
            end++;
        match_regions(entries, first, end, functions);
    }
    for (size_t first = 0, end = 0; first < count; first = end) {
        while (end < count && !module_order(&entries[first], &entries[end]) &&
               lf_same(entries[first].symbol.function, entries[end].symbol.function))
            end++;
        join_only_region(entries + first, end - first, functions);
    }
    name_functions(entries, count, functions, arena);
    free(functions);
    free(entries);
    lf_arena_free(&scratch);
}

const char *lf_name_without_file(lf_arena *arena, const char *name, const char *file)
{
    lf_span rest = lf_span_of(name);
    return *file && lf_take_suffix(&rest, ")") && lf_take_suffix(&rest, file) &&
                   lf_take_suffix(&rest, " (")
               ? lf_arena_span(arena, rest)
               : name;
}
