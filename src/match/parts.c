#include "match/parts.h"

#include "base/buffer.h"
#include "base/intern.h"
#include "match/symbols.h"

/* What ONE View calls the executable's module in reports that do not name it. */
static const char unnamed[] = "binary";

const char *lf_module_in_run(const char *module, const char *executable)
{
    if (!lf_same(module, LF_ANY_EXECUTABLE))
        return module;
    return *executable ? executable : unnamed;
}

/* Whether a module is the executable. A version may follow the name, as the command is often a
 * link: python to python3.12. */
static bool is_executable(const char *module, const char *executable)
{
    if (!*executable || !lf_starts_with(module, executable))
        return lf_same(module, unnamed);
    const char *rest = module + strlen(executable);
    return !rest[strspn(rest, "0123456789.-")];
}

lf_sighting lf_sight(lf_of of, const char *executable, const char *module, const char *name,
                     const char *category)
{
    if (of == LF_OF_CATEGORY)
        return lf_named_sighting("", name, name);
    module = lf_module_in_run(of == LF_OF_MODULE ? name : module, executable);
    lf_sighting it = lf_named_sighting(module, of == LF_OF_MODULE ? module : name, category);
    it.in_executable = is_executable(module, executable);
    it.executable = it.in_executable ? executable : "";
    return it;
}

typedef struct {
    lf_sighting is;
    size_t index;
} entry;

static lf_span module_key(lf_buffer *key, const lf_sighting *it)
{
    key->size = 0;
    LF_PACK(key, it->app);
    lf_pack_text(key, it->module);
    return lf_buffer_span(key);
}

static const char *common_name(const char *so_far, const char *name)
{
    return !so_far || lf_same(so_far, name) ? name : LF_ANY_EXECUTABLE;
}

void lf_join_executables(lf_of of, lf_sighting *sightings, size_t count, size_t app_count)
{
    const char **names = lf_zalloc(app_count, sizeof *names);
    const char **commands = lf_zalloc(app_count, sizeof *commands);
    lf_interner executables = {0};
    lf_buffer key = {0};
    for (const lf_sighting *it = sightings; it < sightings + count; it++) {
        if (!it->in_executable)
            continue;
        (void)lf_intern(&executables, module_key(&key, it));
        if (lf_same(it->module, unnamed))
            continue;
        names[it->app] = common_name(names[it->app], it->module);
        commands[it->app] = common_name(commands[it->app], it->executable);
    }
    for (size_t app = 0; app < app_count; app++)
        if (names[app] && lf_same(names[app], LF_ANY_EXECUTABLE))
            names[app] = commands[app];
    for (lf_sighting *it = sightings; it < sightings + count; it++) {
        if (!names[it->app] || lf_intern_find(&executables, module_key(&key, it)) < 0)
            continue;
        it->module = names[it->app];
        if (of == LF_OF_MODULE)
            it->name = it->module;
    }
    lf_buffer_free(&key);
    lf_interner_free(&executables);
    free(commands);
    free(names);
}

void lf_join_libraries(lf_of of, lf_sighting *sightings, size_t count, lf_arena *arena)
{
    lf_interner libraries = {0};
    lf_buffer key = {0};
    lf_arena scratch = {0};
    const char **names = lf_zalloc(count, sizeof *names); /* by library */
    int32_t *numbers = lf_alloc(count, sizeof *numbers);
    for (size_t i = 0; i < count; i++) {
        lf_sighting library = sightings[i];
        lf_arena_reset(&scratch);
        library.module = lf_without_version(&scratch, library.module);
        numbers[i] = lf_intern(&libraries, module_key(&key, &library));
        const char **name = &names[numbers[i]];
        if (!*name)
            *name = sightings[i].module;
        else if (!lf_same(*name, sightings[i].module) && !lf_same(*name, library.module))
            *name = lf_arena_text(arena, library.module);
    }
    for (size_t i = 0; i < count; i++) {
        sightings[i].module = names[numbers[i]];
        if (of == LF_OF_MODULE)
            sightings[i].name = sightings[i].module;
    }
    free(numbers);
    free(names);
    lf_arena_free(&scratch);
    lf_buffer_free(&key);
    lf_interner_free(&libraries);
}

static int part_order(const lf_sighting *a, const lf_sighting *b)
{
    if (a->app != b->app)
        return LF_ORDER(a->app, b->app);
    if (a->kind != b->kind)
        return LF_ORDER(b->kind, a->kind);
    if (a->is_from_loops != b->is_from_loops)
        return LF_ORDER(a->is_from_loops, b->is_from_loops);
    int order = strcmp(a->module, b->module);
    return order ? order : strcmp(a->name, b->name);
}

/* Orders by part. Within a part, the sighting that gives it its category comes first. */
static int entry_order(const void *left, const void *right)
{
    const lf_sighting *a = &((const entry *)left)->is, *b = &((const entry *)right)->is;
    int order = part_order(a, b);
    if (!order)
        order = LF_ORDER(!*a->category, !*b->category);
    if (!order)
        order = LF_ORDER(b->coverage_pct, a->coverage_pct);
    return order ? order : strcmp(a->category, b->category);
}

static void add_part(lf_parts *parts, const char *app, lf_part_kind kind, const char *name)
{
    size_t row = lf_table_add_row(&parts->table);
    parts->app[row] = app;
    parts->kind[row] = (int8_t)kind;
    parts->name[row] = name;
}

int32_t *lf_tabulate_parts(const lf_sighting *sightings, size_t count, const char *const *apps,
                           lf_parts *parts)
{
    entry *entries = lf_alloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = (entry){sightings[i], i};
    lf_sort(entries, count, sizeof *entries, entry_order);

    int32_t *part_of = lf_alloc(count, sizeof *part_of);
    for (size_t i = 0; i < count; i++) {
        const lf_sighting *it = &entries[i].is, *before = i ? &entries[i - 1].is : NULL;
        if (!before || before->app != it->app) {
            add_part(parts, apps[it->app], LF_PART_APPLICATION, "<application>");
            add_part(parts, apps[it->app], LF_PART_REST, "<rest>");
        }
        if (!before || part_order(before, it)) {
            add_part(parts, apps[it->app], it->kind, it->name);
            parts->module[parts->rows - 1] = it->module;
            parts->category[parts->rows - 1] = it->category;
            parts->file[parts->rows - 1] = it->file;
            parts->first_line[parts->rows - 1] = it->first_line;
            parts->last_line[parts->rows - 1] = it->last_line;
        }
        part_of[entries[i].index] = (int32_t)parts->rows - 1;
    }
    free(entries);
    return part_of;
}
