#include "read/caliper/metadata.h"

#include "base/buffer.h"
#include "model/catalog.h"

#include <time.h>

/* Keys are in the order in which they first came. A value is "" once it has been taken. */
typedef struct {
    lf_interner keys;
    LF_VECTOR(const char *) values;
    const char *user;
    lf_arena *arena;
} metadata;

/* A key names a dataset and is typed in --where, so it keeps only what a label's key may have. */
static const char *key_of(lf_span name, lf_arena *arena)
{
    enum { LONGEST = 63 };
    const char *text = lf_value_text(name, arena);
    char *key = lf_arena_span(arena, (lf_span){text, strnlen(text, LONGEST)});
    for (char *c = key; *c; c++)
        if (!lf_is_letter(*c) && !lf_is_digit(*c) && *c != '.' && *c != '-')
            *c = '_';
    return lf_is_letter(*key) || *key == '_' ? key : LF_JOIN(arena, "_", key);
}

static void set(metadata *all, const char *key, const char *value, bool replaces)
{
    const size_t index = (size_t)lf_intern(&all->keys, lf_span_of(key));
    if (index == all->values.count)
        LF_PUSH(all->values, value);
    else if (replaces)
        all->values.items[index] = value;
}

/* Of two values for one key, the one that was declared last counts. It is met first. */
static bool add_entry(lf_records *records, const lf_context_forest *forest, lf_entry entry,
                      metadata *all)
{
    const lf_context_node *attribute = &forest->nodes.items[entry.attribute];
    if (attribute->value.size && !(attribute->properties & LF_ATTRIBUTE_HIDDEN))
        set(all, key_of(attribute->value, all->arena),
            lf_value_text(lf_trim(entry.value), all->arena), false);
    return all->values.count <= LF_MAX_METADATA_KEYS ||
           lf_records_fail(records, "the metadata have more than %d keys", LF_MAX_METADATA_KEYS);
}

static bool collect(lf_records *records, const lf_context_forest *forest, metadata *all)
{
    bool *is_seen = lf_zalloc(forest->nodes.count, sizeof *is_seen);
    while (!records->failed && lf_next_record(records)) {
        if (records->kind != LF_RECORD_GLOBALS)
            continue;
        lf_split_record(records);
        for (lf_entry entry; lf_take_entry(records, forest, &entry);)
            (void)add_entry(records, forest, entry, all);
        for (int32_t node; lf_take_reference(records, forest, &node);)
            while (node >= 0 && !is_seen[node] && !records->failed) {
                const lf_context_node *it = &forest->nodes.items[node];
                (void)add_entry(records, forest, (lf_entry){it->attribute, it->value}, all);
                is_seen[node] = true;
                node = it->parent;
            }
    }
    free(is_seen);
    return !records->failed;
}

/* Whether a key is one of the `names`, which are parted by spaces. Case and underscores do not
 * count, so that "compilerversion" finds Compiler_Version. A name that starts with * is an ending.
 */
static bool is_one_of(lf_span key, const char *names)
{
    char letters[80];
    lf_span plain = {letters, 0};
    for (size_t i = 0; i < LF_MIN(key.size, sizeof letters); i++)
        if (key.data[i] != '_')
            letters[plain.size++] = lf_lower(key.data[i]);
    for (lf_span rest = lf_span_of(names); rest.size;) {
        lf_span name = lf_take_until(&rest, ' ');
        const bool is_ending = lf_take_prefix(&name, "*") && name.size <= plain.size;
        if (lf_same_spans(is_ending ? lf_from(plain, plain.size - name.size) : plain, name))
            return true;
    }
    return false;
}

/* The place of the first value that has one of these names, or NULL. It lasts until the next `set`.
 */
static const char **find(metadata *all, const char *names)
{
    for (size_t i = 0; i < all->values.count; i++)
        if (*all->values.items[i] && is_one_of(all->keys.keys.items[i], names))
            return &all->values.items[i];
    return NULL;
}

/* Takes a value that we keep under a name of our own. "" if there is none. */
static const char *take(metadata *all, const char *names)
{
    const char **place = find(all, names), *value = place ? *place : "";
    if (place)
        *place = "";
    return value;
}

/* Takes a count. A value that is none stays under its own name. */
static int32_t take_count(metadata *all, const char *names)
{
    const char **place = find(all, names);
    return place && lf_to_count(*place) > 0 ? lf_to_count(take(all, names)) : -1;
}

/* Adiak writes the command as a list, "[./a.out,-n,4]". Programs also declare it as a text. */
static void describe_command(metadata *all, lf_run *run)
{
    lf_span list = lf_span_of(take(all, "cmdline commandline command"));
    const bool is_list = lf_has_prefix(list, "[") && lf_has_suffix(list, "]");
    const char separator = is_list ? ',' : ' ';
    if (is_list)
        list = (lf_span){list.data + 1, list.size - 2};
    const lf_span first = lf_trim(lf_take_until(&list, separator));
    const char *path = take(all, "executablepath"), *name = take(all, "executable");
    const lf_span program = *name ? lf_span_of(name) : *path ? lf_span_of(path) : first;
    run->app = lf_arena_span(all->arena, lf_last_component(program));
    set(all, "executable", run->app, true);

    lf_buffer command = {0};
    lf_buffer_add_text(&command, first.size ? "<executable>" : "");
    while (first.size && list.size) {
        const lf_span word = lf_trim(lf_take_until(&list, separator));
        lf_buffer_add_text(&command, word.size ? " " : "");
        lf_buffer_add(&command, word.data, word.size);
    }
    set(all, "command", lf_arena_text(all->arena, lf_buffer_text(&command)), true);
    lf_buffer_free(&command);
}

/* The file does not say in which time zone it was written, so the date is in UTC. */
static void describe_date(metadata *all)
{
    const double year_10000 = 253402300800;
    /* Runs are ordered by `date`, so one in a form of the program's own gets another name. */
    set(all, "declared_date", take(all, "date"), false);
    const char **launch = find(all, "launchdate");
    char date[sizeof "2026-01-31 23:59:59"];
    double seconds;
    struct tm parts;
    if (!launch || !lf_to_number(*launch, &seconds) || seconds <= 0 || seconds >= year_10000 ||
        !gmtime_r(&(time_t){(time_t)seconds}, &parts) ||
        !strftime(date, sizeof date, "%Y-%m-%d %H:%M:%S", &parts))
        return;
    (void)take(all, "launchdate");
    set(all, "date", lf_arena_text(all->arena, date), true);
}

static void describe_build(metadata *all)
{
    const char *compiler = take(all, "compiler compilername");
    if (*compiler) {
        const char *version = take(all, "compilerversion");
        compiler = *compiler == '/' ? lf_base_name(compiler) : compiler;
        set(all, "compiler",
            strstr(compiler, version) ? compiler : LF_JOIN(all->arena, compiler, " ", version),
            true);
    }
    const char *stated = take(all, "*compilerflags *compileroptions");
    char *flags = lf_arena_text(all->arena, *stated ? stated : take(all, "*cxxflags cflags"));
    for (char *c = flags; (c = strchr(c, ';'));) /* CMake's lists */
        *c = ' ';
    set(all, "compiler_flags", flags, true);
}

/* The size is part of the work. It stays under the program's name for it too. */
static void describe_size(metadata *all)
{
    const char **size = find(all, "problemsize inputsize problemsizerunparam");
    if (size && !find(all, "size")) {
        lf_span value = lf_span_of(*size);
        (void)lf_take_suffix(&value, ".000000");
        set(all, "size", lf_arena_span(all->arena, value), true);
    }
}

/* Replaces the folders of a path that are named after a user. */
static const char *without_user(const metadata *all, const char *value)
{
    if (!strchr(value, '/'))
        return value;
    lf_buffer text = {0};
    bool is_in_homes = false;
    for (const char *next = value; *next;) {
        const lf_span word = {next, strcspn(next, "/ ,:;=[]\"'")};
        const bool is_folder = word.size && next > value && next[-1] == '/';
        if (is_folder && (is_in_homes || lf_span_is(word, all->user)))
            lf_buffer_add_text(&text, "<user>");
        else
            lf_buffer_add(&text, word.data, word.size);
        next += word.size;
        is_in_homes =
            is_folder && *next == '/' && (lf_is_word(word, "home") || lf_is_word(word, "users"));
        if (*next)
            lf_buffer_add(&text, next++, 1);
    }
    value = lf_arena_text(all->arena, lf_buffer_text(&text));
    lf_buffer_free(&text);
    return value;
}

static bool is_left_out(lf_span key)
{
    static const char personal[] = "user *username uid logname builtby author owner email";
    /* These are long, or repeat what other facts say. */
    static const char needless[] = "libraries launchday workingdirectory mpi.rank";
    return is_one_of(key, personal) || is_one_of(key, needless) || lf_has_prefix(key, "spot.") ||
           lf_has_prefix(key, "spot_") || lf_has_prefix(key, "cali.");
}

static int by_key(const void *a, const void *b)
{
    return strcmp(((const lf_pair *)a)->key, ((const lf_pair *)b)->key);
}

static lf_pairs facts_of(metadata *all)
{
    /* The store and the questions have their own use for these keys. */
    static const char *const reserved[] = {"name",   "row",     "app",       "config", "cohort",
                                           "repeat", "workers", "processes", "threads"};
    for (size_t i = 0; i < LF_COUNT(reserved); i++) {
        const int32_t index = lf_intern_find(&all->keys, lf_span_of(reserved[i]));
        if (index < 0)
            continue;
        set(all, LF_JOIN(all->arena, "declared_", reserved[i]), all->values.items[index], false);
        all->values.items[index] = "";
    }
    lf_pairs facts = {lf_arena_alloc(all->arena, all->values.count, sizeof(lf_pair)), 0};
    for (size_t i = 0; i < all->values.count; i++) {
        const lf_span key = all->keys.keys.items[i];
        if (*all->values.items[i] && !is_left_out(key))
            facts.items[facts.count++] =
                (lf_pair){lf_arena_span(all->arena, key), without_user(all, all->values.items[i])};
    }
    lf_sort(facts.items, facts.count, sizeof(lf_pair), by_key);
    return facts;
}

bool lf_read_globals(lf_records records, const lf_context_forest *forest, lf_run *run,
                     int32_t *world_size, lf_arena *arena)
{
    metadata all = {.arena = arena};
    LF_RESERVE(all.values, 1);
    const bool done = collect(&records, forest, &all);
    if (done) {
        all.user = take(&all, "user username");
        *world_size = take_count(&all, "mpi.world.size");
        const int32_t job_size = take_count(&all, "jobsize");
        run->stated_processes = *world_size > 0 ? *world_size : job_size;
        run->stated_threads = take_count(&all, "threads ompnumthreads");
        set(&all, "host", take(&all, "hostname"), false);
        set(&all, "caliper_version", take(&all, "cali.caliper.version"), true);
        describe_command(&all, run);
        describe_date(&all);
        describe_build(&all);
        describe_size(&all);
        run->facts = facts_of(&all);
    }
    lf_interner_free(&all.keys);
    free(all.values.items);
    return done;
}
