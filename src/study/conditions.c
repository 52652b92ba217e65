#include "study/conditions.h"

#include "base/intern.h"
#include "base/words.h"
#include "study/commands.h"

const char *const lf_condition_names[LF_CONDITIONS] = {"command",  "dataset", "size",
                                                       "workload", "cpu",     "workers"};

const char *lf_name_conditions(lf_arena *arena, lf_conditions conditions)
{
    const char *text = "";
    for (int c = 0; c < LF_CONDITIONS; c++)
        if (conditions & 1U << c)
            text = LF_JOIN(arena, text, *text ? "," : "", lf_condition_names[c]);
    return text;
}

/* The conditions that vary along a key. The labels `size` and `workload` describe what the command
 * or the dataset sets, so varying such a label lets those vary too, and the reverse. */
static lf_conditions varied_by(lf_span key)
{
    static const struct {
        const char *key;
        lf_conditions varied;
    } keys[] = {{"command", LF_WORK & ~(1U << LF_DATASET)},
                {"dataset", LF_WORK & ~(1U << LF_COMMAND)},
                {"size", LF_WORK & ~(1U << LF_WORKLOAD)},
                {"workload", LF_WORK & ~(1U << LF_SIZE)},
                {"cpu", 1U << LF_CPU},
                {"machine", 1U << LF_CPU},
                {"host", 1U << LF_CPU},
                {"cluster", 1U << LF_CPU},
                {"architecture", 1U << LF_CPU},
                {"microarchitecture", 1U << LF_CPU},
                {"cohort", LF_WORK | 1U << LF_CPU},
                {"workers", 1U << LF_WORKERS},
                {"processes", 1U << LF_WORKERS},
                {"threads", 1U << LF_WORKERS}};
    for (size_t i = 0; i < LF_COUNT(keys); i++)
        if (lf_span_is(key, keys[i].key))
            return keys[i].varied;
    return 0;
}

lf_conditions lf_varied_along(const char *keys)
{
    lf_conditions varied = 0;
    for (lf_span rest = lf_span_of(keys); rest.size;)
        varied |= varied_by(lf_take_until(&rest, ','));
    return varied;
}

const char *lf_parse_across(const char *keys, lf_conditions *across, lf_arena *arena)
{
    lf_span rest = lf_span_of(keys);
    do {
        lf_span key = lf_take_until(&rest, ',');
        if (!varied_by(key))
            return lf_arena_span(arena, key);
        *across |= varied_by(key);
    } while (rest.size);
    return NULL;
}

const char *lf_label_or_fact(const lf_catalog *catalog, const char *key, int32_t run)
{
    const char *const *column = lf_keyed_column(&catalog->labels, key);
    if (!column || !*column[run])
        column = lf_keyed_column(&catalog->facts, key);
    return column ? column[run] : "";
}

const char *lf_machine_of(const lf_catalog *catalog, int32_t run)
{
    const char *cpu = lf_label_or_fact(catalog, "cpu", run);
    const char *const *clusters = lf_keyed_column(&catalog->facts, "cluster");
    cpu = *cpu ? cpu : lf_label_or_fact(catalog, "microarchitecture", run);
    return *cpu || !clusters ? cpu : clusters[run];
}

const char *lf_short_machine(const char *machine, lf_arena *arena)
{
    char *kept = lf_arena_text(arena, machine), *end = kept;
    for (lf_span rest = lf_span_of(machine); rest.size;) {
        if (lf_has_prefix(rest, " @ "))
            break;
        if (lf_take_prefix(&rest, "(R)") || lf_take_prefix(&rest, "(TM)"))
            continue;
        *end++ = *rest.data;
        rest = lf_from(rest, 1);
    }
    *end = '\0';
    return kept;
}

/* What the runs of one app show of one of its options. */
typedef struct {
    int32_t first;
    bool varies, is_other; /* is_other: in some run it is no count of workers */
} option_use;

typedef struct {
    const lf_catalog *catalog;
    lf_interner options; /* an app and an option */
    LF_VECTOR(option_use) uses;
    lf_buffer key;
} option_table;

/* Finds or adds the entry for an option. A number with no option before it is identified by how
 * many such numbers came earlier in the command, which `alone` counts. */
static option_use *use_of(option_table *table, size_t run, lf_span option, size_t *alone,
                          int32_t value)
{
    table->key.size = 0;
    lf_pack_text(&table->key, table->catalog->runs.app[run]);
    size_t place = option.size ? 0 : ++*alone;
    LF_PACK(&table->key, place);
    lf_buffer_add(&table->key, option.data, option.size);
    size_t number = (size_t)lf_intern(&table->options, lf_buffer_span(&table->key));
    if (number == table->uses.count)
        LF_PUSH(table->uses, (option_use){.first = value});
    return &table->uses.items[number];
}

static void note_options(option_table *table, size_t run, lf_span arguments)
{
    const lf_catalog *catalog = table->catalog;
    size_t alone = 0;
    for (lf_span option, number; lf_take_numeric_option(&arguments, &option, &number);) {
        int32_t value = lf_take_count(&number);
        option_use *it = use_of(table, run, option, &alone, value);
        it->varies |= value != it->first;
        it->is_other = it->is_other ||
                       (value != catalog->runs.workers[run] &&
                        value != lf_to_count(lf_label_or_fact(catalog, "threads", (int32_t)run)) &&
                        value != lf_to_count(lf_label_or_fact(catalog, "processes", (int32_t)run)));
    }
}

static void write_command(option_table *table, size_t run, lf_span arguments, lf_buffer *text)
{
    const char *copied = arguments.data, *end = arguments.data + arguments.size;
    size_t alone = 0;
    text->size = 0;
    lf_buffer_add_text(text, arguments.size ? "<executable> " : "<executable>");
    for (lf_span option, number; lf_take_numeric_option(&arguments, &option, &number);) {
        const option_use *it = use_of(table, run, option, &alone, 0);
        if (!it->varies || it->is_other)
            continue;
        lf_buffer_add(text, copied, (size_t)(number.data - copied));
        lf_buffer_add_text(text, "<workers>");
        copied = number.data + number.size;
    }
    lf_buffer_add(text, copied, (size_t)(end - copied));
}

const char *const *lf_commands_of_runs(const lf_catalog *catalog, lf_arena *arena)
{
    size_t runs = catalog->runs.rows;
    const char *const *executables = lf_keyed_column(&catalog->facts, "executable");
    const char **commands = lf_arena_alloc(arena, runs, sizeof *commands);
    lf_span *arguments = lf_alloc(runs, sizeof *arguments);
    option_table table = {.catalog = catalog};
    LF_RESERVE(table.uses, 1);
    for (size_t run = 0; run < runs; run++) {
        commands[run] = lf_label_or_fact(catalog, "command", (int32_t)run);
        arguments[run] =
            lf_parse_command(executables ? executables[run] : "", commands[run]).arguments;
        note_options(&table, run, arguments[run]);
    }
    lf_buffer text = {0};
    for (size_t run = 0; run < runs; run++) {
        if (!*commands[run])
            continue;
        write_command(&table, run, arguments[run], &text);
        if (!lf_same(commands[run], lf_buffer_text(&text)))
            commands[run] = lf_arena_text(arena, lf_buffer_text(&text));
    }
    lf_buffer_free(&text);
    lf_buffer_free(&table.key);
    lf_interner_free(&table.options);
    free(table.uses.items);
    free(arguments);
    return commands;
}
