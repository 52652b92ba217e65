#include "query/where.h"

#include "query/keys.h"
#include "study/names.h"
#include "study/order.h"

/* How a run's value can compare with the condition's. Each operator accepts a set of these. */
enum { BELOW = 1, EQUAL = 2, ABOVE = 4, UNEQUAL = BELOW | ABOVE };

static const struct {
    const char *sign;
    int accepts;
} operators[] = {{"!=", UNEQUAL}, {"<=", BELOW | EQUAL}, {">=", ABOVE | EQUAL}, {"==", EQUAL},
                 {"=", EQUAL},    {"<", BELOW},          {">", ABOVE}};

typedef struct {
    const lf_catalog *stored;
    lf_arena *arena;
    const char *key, *value;
    int accepts;
    const char *const *column;
    lf_texts real; /* the values that runs have */
    lf_run_order order;
} condition;

static const char *trimmed(lf_arena *arena, lf_span text)
{
    for (; text.size && *text.data == ' '; text.size--)
        text.data++;
    while (text.size && text.data[text.size - 1] == ' ')
        text.size--;
    return lf_arena_span(arena, text);
}

const char *lf_condition_key(const char *text, lf_arena *arena)
{
    return trimmed(arena, (lf_span){text, strcspn(text, "!<>=")});
}

static bool parse(const char *text, condition *parsed, lf_error *error)
{
    size_t size = strcspn(text, "!<>=");
    for (size_t i = 0; size && i < LF_COUNT(operators); i++) {
        if (!lf_starts_with(text + size, operators[i].sign))
            continue;
        parsed->key = lf_condition_key(text, parsed->arena);
        parsed->value = text + size + strlen(operators[i].sign);
        parsed->accepts = operators[i].accepts;
        parsed->column = lf_key_column(parsed->stored, parsed->key, parsed->arena, error);
        return parsed->column != NULL;
    }
    return LF_MISUSE(error,
                     "--where takes KEY=VALUE, or !=, <, <=, > or >=, not '%s'. Quote < and >, "
                     "or the shell takes them: --where 'threads>4'",
                     text);
}

/* Whether a date lies within `period`, such as a day or a month. */
static bool is_within(const condition *test, const char *value, const char *period)
{
    return (lf_same(test->key, "date") || lf_reads_dates(test->order.ordering.reading)) &&
           *period && lf_starts_with(value, period) && !lf_is_digit(value[strlen(period)]);
}

static bool all_numbers(const lf_texts *values)
{
    double number;
    for (size_t i = 0; i < values->count; i++)
        if (!lf_to_number(values->items[i], &number))
            return false;
    return true;
}

static bool apply_bound(const condition *test, bool *meets, lf_error *error)
{
    const char *bound = trimmed(test->arena, lf_span_of(test->value));
    const char *text = lf_order_text(test->stored, &test->order, bound, test->arena);
    double limit = 0, number;
    bool numeric = text && lf_to_number(text, &limit);
    bool needs_number = test->order.ordering.reading == LF_AS_WRITTEN && all_numbers(&test->real);
    if (!*bound || !text || (needs_number && !numeric))
        return LF_MISUSE(error, "--where cannot order %s against '%s'. Its values are: %s",
                         test->key, bound,
                         lf_list(test->arena, test->real.items, test->real.count, 20));
    for (size_t run = 0; run < test->stored->runs.rows; run++) {
        const char *value = test->order.texts[run];
        int order = 0;
        if (numeric && lf_to_number(value, &number))
            order = LF_ORDER(number, limit);
        else if (!is_within(test, value, text))
            order = lf_natural_order(value, text);
        meets[run] = *value && (test->accepts & (order < 0 ? BELOW : order ? ABOVE : EQUAL));
    }
    return true;
}

/* Marks the runs that have this value, and returns whether there are any. Only if no text is equal
 * does it match by number, as 2.10 and 2.1 may be two releases. */
static bool mark_equal(const condition *test, const char *wanted, bool *meets)
{
    bool found = false;
    for (size_t run = 0; run < test->stored->runs.rows; run++)
        if (lf_same(test->column[run], wanted) || is_within(test, test->order.texts[run], wanted))
            found = meets[run] = true;
    if (!found && lf_same(test->key, "config")) {
        const bool *called = lf_configs_called(test->stored, NULL, wanted, test->arena);
        for (size_t run = 0; run < test->stored->runs.rows; run++)
            if (called[test->stored->runs.config[run]])
                found = meets[run] = true;
    }
    double number, other;
    if (found || !lf_to_number(wanted, &number) || test->order.ordering.reading == LF_AS_VERSIONS)
        return found;
    for (size_t run = 0; run < test->stored->runs.rows; run++)
        if (lf_to_number(test->column[run], &other) && other == number)
            found = meets[run] = true;
    return found;
}

static bool apply_equality(const condition *test, bool *meets, lf_error *error)
{
    /* Compiler flags and the names of configs may hold commas. So try the whole value first, and
     * split it into a list only if no run has it. */
    lf_texts parts = {0};
    if (!mark_equal(test, test->value, meets))
        parts = lf_split_commas(test->arena, test->value);
    bool known = true;
    for (size_t i = 0; known && i < parts.count; i++) {
        const char *part = trimmed(test->arena, lf_span_of(parts.items[i]));
        known = mark_equal(test, part, meets) || (!*part && test->accepts == UNEQUAL);
        if (!known)
            lf_unknown(error, lf_arena_format(test->arena, "run with %s", test->key), part,
                       test->real.items, test->real.count);
    }
    free(parts.items);
    for (size_t run = 0; test->accepts == UNEQUAL && run < test->stored->runs.rows; run++)
        meets[run] = !meets[run];
    return known;
}

static bool narrow(const char *text, const condition *test, const bool *meets, bool *chosen,
                   lf_error *error)
{
    size_t runs = test->stored->runs.rows, before = 0, left = 0;
    for (size_t run = 0; run < runs; run++) {
        before += chosen[run];
        left += chosen[run] && meets[run];
    }
    if (!left) {
        lf_texts values = lf_distinct_values(test->stored, test->column, chosen);
        lf_error_set(error, LF_EXIT_FAILED, "no run has %s. %s%s is: %s", text,
                     before < runs ? "In the runs that the earlier conditions leave, " : "",
                     test->key,
                     values.count ? lf_list(test->arena, values.items, values.count, 20) : "unset");
        free(values.items);
        return false;
    }
    for (size_t run = 0; run < runs; run++)
        chosen[run] = chosen[run] && meets[run];
    return true;
}

bool lf_has_empty_value(const char *condition_text)
{
    const char *value = condition_text + strcspn(condition_text, "!<>=");
    bool has_operator = *value;
    value += strspn(value, "!<>=");
    for (;; value += strcspn(value, ",") + 1) {
        char next = value[strspn(value, " ")];
        if (!next || next == ',' || !strchr(value, ','))
            return has_operator && (!next || next == ',');
    }
}

bool lf_apply_condition(const lf_catalog *stored, const char *text, bool *chosen, lf_error *error)
{
    lf_arena arena = {0};
    condition test = {.stored = stored, .arena = &arena};
    bool *meets = lf_arena_alloc(&arena, stored->runs.rows, sizeof *meets);
    bool done = parse(text, &test, error);
    if (done) {
        test.real = lf_distinct_values(stored, test.column, NULL);
        test.order = lf_order_runs(stored, test.key, test.column, false, &arena);
        bool equality = test.accepts == EQUAL || test.accepts == UNEQUAL;
        done = (equality ? apply_equality : apply_bound)(&test, meets, error) &&
               narrow(text, &test, meets, chosen, error);
    }
    lf_arena_free(&arena);
    free(test.real.items);
    return done;
}
