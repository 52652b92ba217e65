#include "query/part_directory.h"

#include "analyze/names.h"
#include "base/intern.h"
#include "match/functions.h"
#include "match/symbols.h"

typedef struct {
    int32_t part, next; /* the next entry with the same key, or -1 */
} entry;

/* Listed parts by app and by several forms of their names. */
typedef struct lf_part_directory {
    const lf_parts *parts;
    lf_interner keys;
    LF_VECTOR(int32_t) latest; /* by key: its latest entry */
    LF_VECTOR(entry) entries;
    lf_arena scratch;
} directory;

/* The forms of a name, in the order in which they are tried. */
typedef enum { AS_PRINTED, AS_MATCHED, WITHOUT_REGION, REGION_IN_FILE, FORMS } form;

/* NULL for a form that the name does not have. */
static const char *key_of(directory *listed, form how, const char *app, const char *name,
                          const char *file)
{
    lf_arena *arena = &listed->scratch;
    if (how == AS_PRINTED)
        return LF_JOIN(arena, app, "\np", lf_demangle(arena, name));
    const lf_symbol symbol = lf_parse_symbol(arena, name);
    if (how == AS_MATCHED)
        return LF_JOIN(arena, app, "\nm", lf_symbol_key(arena, symbol));
    if (how == WITHOUT_REGION)
        return *symbol.function ? LF_JOIN(arena, app, "\nr", symbol.function) : NULL;
    return *symbol.region && *file ? LF_JOIN(arena, app, "\nf", file) : NULL;
}

static void enter(directory *listed, const char *key, int32_t part)
{
    size_t number = (size_t)lf_intern(&listed->keys, lf_span_of(key));
    if (number == listed->latest.count)
        LF_PUSH(listed->latest, -1);
    LF_PUSH(listed->entries, (entry){part, listed->latest.items[number]});
    listed->latest.items[number] = (int32_t)listed->entries.count - 1;
}

static int32_t first_entry(const directory *listed, const char *key)
{
    int32_t number =
        key && listed->latest.count ? lf_intern_find(&listed->keys, lf_span_of(key)) : -1;
    return number < 0 ? -1 : listed->latest.items[number];
}

/* How well a part fits a place: first by its module, then by its file, then by its lines. */
static double fit_of(directory *listed, int32_t part, const lf_place *place)
{
    const lf_parts *parts = listed->parts;
    const char *module = parts->module[part];
    double fit = lf_same(module, LF_ANY_EXECUTABLE) ? 4 : 0;
    if (lf_same(lf_without_version(&listed->scratch, module),
                lf_without_version(&listed->scratch, place->module)))
        fit = 8;
    if (!*parts->file[part] || !lf_same(parts->file[part], place->file))
        return fit;
    return fit + 2 +
           lf_shared_lines(parts->first_line[part], parts->last_line[part], place->first_line,
                           place->last_line);
}

/* The part of that key which fits best; -1 if there is none, or several fit equally. */
static int32_t best_fit(directory *listed, const char *key, const lf_place *place)
{
    int32_t best = -1, next = first_entry(listed, key);
    if (next >= 0 && listed->entries.items[next].next < 0)
        return listed->entries.items[next].part;
    for (double most = -1; next >= 0; next = listed->entries.items[next].next) {
        const int32_t part = listed->entries.items[next].part;
        const double fit = fit_of(listed, part, place);
        if (fit >= most)
            best = fit > most ? part : -1;
        most = LF_MAX(most, fit);
    }
    return best;
}

int32_t lf_part_named(directory *listed, const char *app, const char *name)
{
    int32_t found = first_entry(listed, key_of(listed, AS_PRINTED, app, name, ""));
    return found < 0 ? -1 : listed->entries.items[found].part;
}

int32_t lf_find_listed_function(directory *listed, const char *app, const lf_place *place)
{
    int32_t found = -1;
    lf_arena_reset(&listed->scratch);
    for (form how = 0; found < 0 && how < FORMS; how++)
        found = best_fit(listed, key_of(listed, how, app, place->symbol, place->file), place);
    return found;
}

int32_t lf_find_listed_module(directory *listed, const char *app, const char *module)
{
    const char *const names[] = {module, lf_without_version(&listed->scratch, module),
                                 LF_ANY_EXECUTABLE};
    int32_t found = -1;
    for (size_t i = 0; found < 0 && i < LF_COUNT(names); i++)
        found = lf_part_named(listed, app, names[i]);
    return found;
}

lf_part_directory *lf_part_directory_create(const lf_parts *parts, const bool *is_from_loops,
                                            lf_of of)
{
    directory *listed = lf_zalloc(1, sizeof *listed);
    listed->parts = parts;
    for (int32_t part = 0; (size_t)part < parts->rows; part++) {
        if (is_from_loops[part] || parts->kind[part] == LF_PART_APPLICATION)
            continue;
        lf_arena_reset(&listed->scratch);
        const char *name =
            lf_name_without_file(&listed->scratch, parts->name[part], parts->file[part]);
        for (form how = 0; how < (of == LF_OF_FUNCTION ? FORMS : AS_MATCHED); how++) {
            const char *key = key_of(listed, how, parts->app[part], name, parts->file[part]);
            if (key)
                enter(listed, key, part);
        }
    }
    return listed;
}

void lf_part_directory_destroy(lf_part_directory *listed)
{
    if (!listed)
        return;
    lf_arena_free(&listed->scratch);
    lf_interner_free(&listed->keys);
    free(listed->latest.items);
    free(listed->entries.items);
    free(listed);
}
