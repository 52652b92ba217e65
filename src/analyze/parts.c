#include "analyze/parts.h"

#include "base/buffer.h"
#include "base/intern.h"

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
        return (lf_sighting){.module = "", .name = name, .category = name, .executable = ""};
    module = lf_module_in_run(of == LF_OF_MODULE ? name : module, executable);
    bool in_executable = is_executable(module, executable);
    return (lf_sighting){.in_executable = in_executable,
                         .executable = in_executable ? executable : "",
                         .module = module,
                         .name = of == LF_OF_MODULE ? module : name,
                         .category = category};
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

/* Gives all the executables of an app one module name. Builds are often named after their flags,
 * and their functions must still match. If one command led to files of several names, the module
 * takes the command's name, as that is all that a store keeps of them. */
static void join_executables(lf_of of, entry *entries, size_t count, size_t app_count)
{
    const char **names = lf_zalloc(app_count, sizeof *names);
    const char **commands = lf_zalloc(app_count, sizeof *commands);
    lf_interner executables = {0};
    lf_buffer key = {0};
    for (const entry *it = entries; it < entries + count; it++) {
        if (!it->is.in_executable)
            continue;
        (void)lf_intern(&executables, module_key(&key, &it->is));
        if (lf_same(it->is.module, unnamed))
            continue;
        names[it->is.app] = common_name(names[it->is.app], it->is.module);
        commands[it->is.app] = common_name(commands[it->is.app], it->is.executable);
    }
    for (size_t app = 0; app < app_count; app++)
        if (names[app] && lf_same(names[app], LF_ANY_EXECUTABLE))
            names[app] = commands[app];
    for (entry *it = entries; it < entries + count; it++) {
        if (!names[it->is.app] || lf_intern_find(&executables, module_key(&key, &it->is)) < 0)
            continue;
        it->is.module = names[it->is.app];
        if (of == LF_OF_MODULE)
            it->is.name = it->is.module;
    }
    lf_buffer_free(&key);
    lf_interner_free(&executables);
    free(commands);
    free(names);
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

int32_t *lf_tabulate_parts(lf_of of, const lf_sighting *sightings, size_t count,
                           const char *const *apps, size_t app_count, lf_parts *parts)
{
    entry *entries = lf_alloc(count, sizeof *entries);
    for (size_t i = 0; i < count; i++)
        entries[i] = (entry){sightings[i], i};
    join_executables(of, entries, count, app_count);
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
        }
        part_of[entries[i].index] = (int32_t)parts->rows - 1;
    }
    free(entries);
    return part_of;
}
