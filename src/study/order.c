#include "study/order.h"

#include "base/intern.h"
#include "study/classes.h"
#include "study/vocabulary.h"

/* The distinct values of a column. */
typedef struct {
    size_t count;
    const char **values, **dates; /* a value's date is that of its earliest run, or "" */
    int32_t *of_run;              /* -1 where it is unset */
} distinct;

static distinct list_values(const lf_catalog *catalog, const char *const *column, lf_arena *arena)
{
    size_t runs = catalog->runs.rows;
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    distinct it = {.values = lf_arena_alloc(arena, runs, sizeof *it.values),
                   .dates = lf_arena_alloc(arena, runs, sizeof *it.dates),
                   .of_run = lf_arena_alloc(arena, runs, sizeof *it.of_run)};
    lf_interner seen = {0};
    for (size_t run = 0; run < runs; run++) {
        int32_t number = it.of_run[run] =
            *column[run] ? lf_intern(&seen, lf_span_of(column[run])) : -1;
        if (number < 0)
            continue;
        if ((size_t)number == it.count) {
            it.values[it.count] = column[run];
            it.dates[it.count++] = "";
        }
        if (dates && *dates[run] &&
            (!*it.dates[number] || strcmp(dates[run], it.dates[number]) < 0))
            it.dates[number] = dates[run];
    }
    lf_interner_free(&seen);
    return it;
}

#define UNDATED "never"

lf_run_order lf_order_runs(const lf_catalog *catalog, const char *key, const char *const *column,
                           bool about_time, lf_arena *arena)
{
    lf_arena scratch = {0};
    distinct all = list_values(catalog, column, &scratch);
    lf_run_order order = {.key = key,
                          .column = column,
                          .ordering = lf_find_ordering(key, all.values, all.dates, all.count),
                          .texts = lf_arena_alloc(arena, catalog->runs.rows, sizeof *order.texts)};
    lf_reading reading = order.ordering.reading;
    order.is_by_date = reading == LF_AS_HASHES || (reading == LF_AS_WORDS && about_time);
    for (size_t i = 0; i < all.count; i++)
        all.values[i] = order.is_by_date
                            ? lf_arena_format(arena, "%s|%s",
                                              *all.dates[i] ? all.dates[i] : UNDATED, all.values[i])
                            : lf_sort_text(arena, reading, all.values[i]);
    for (size_t run = 0; run < catalog->runs.rows; run++)
        order.texts[run] = all.of_run[run] < 0 ? "" : all.values[all.of_run[run]];
    lf_arena_free(&scratch);
    return order;
}

const char *lf_order_text(const lf_catalog *catalog, const lf_run_order *order, const char *value,
                          lf_arena *arena)
{
    for (size_t run = 0; run < catalog->runs.rows; run++)
        if (lf_same(order->column[run], value))
            return order->texts[run];
    if (order->is_by_date)
        return NULL;
    lf_date date;
    lf_reading reading = order->ordering.reading;
    /* Any date may be given as 2026-01-31. */
    if (lf_reads_dates(reading) && !lf_find_date(value, (lf_date_form)reading, &date))
        reading = (lf_reading)LF_YEAR_FIRST;
    return lf_sort_text(arena, reading, value);
}

static bool is_undated(const char *text)
{
    return lf_starts_with(text, UNDATED);
}

static bool may_span_new_year(lf_reading reading, const char *first, const char *next)
{
    enum { HALF_A_YEAR = 6 };
    lf_date a, b;
    return lf_reads_dates(reading) && lf_find_date(first, (lf_date_form)reading, &a) &&
           lf_find_date(next, (lf_date_form)reading, &b) && !a.year &&
           b.month - a.month > HALF_A_YEAR;
}

bool lf_counts_time(const char *key)
{
    return lf_is_among("night day week build revision release version date", lf_span_of(key));
}

static bool was_run_later(const lf_catalog *catalog, int32_t run, int32_t other)
{
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    return dates && *dates[other] && strcmp(dates[run], dates[other]) > 0;
}

/* Says why it is only a guess that run `first` comes before `next`, or returns NULL. */
static const char *guess_in_pair(const lf_catalog *catalog, const lf_run_order *order,
                                 int32_t first, int32_t next, lf_arena *arena)
{
    const lf_ordering *ordering = &order->ordering;
    const char *a = order->column[first], *b = order->column[next], *text = order->texts[first];
    if (lf_same(a, b))
        return NULL;
    if (ordering->rival != ordering->reading &&
        lf_value_order(lf_sort_text(arena, ordering->rival, a),
                       lf_sort_text(arena, ordering->rival, b)) > 0)
        return lf_arena_format(arena,
                               "the order of %s is ambiguous: its values are taken as %s, so "
                               "that %s comes before %s, but they could be %s",
                               order->key, lf_reading_name(ordering->reading), a, b,
                               lf_reading_name(ordering->rival));
    if (order->is_by_date && (!strncmp(text, order->texts[next], strcspn(text, "|") + 1) ||
                              is_undated(order->texts[next])))
        return lf_arena_format(
            arena,
            "%s has no order of its own, and no dates of runs tell whether %s comes before %s",
            order->key, a, b);
    if (may_span_new_year(ordering->reading, a, b) && !was_run_later(catalog, next, first))
        return lf_arena_format(
            arena, "%s has no year, so that %s is taken to come before %s, which may be wrong",
            order->key, a, b);
    return NULL;
}

/* Old builds may be profiled late, and then the dates of the runs mislead. Returns a warning if the
 * label `key`, which has its own order, goes backwards along these configs; else NULL. */
static const char *label_against_dates(const lf_catalog *catalog, const lf_run_order *order,
                                       const char *key, const int32_t *configs, size_t count,
                                       lf_arena *arena)
{
    const char *const *label = lf_keyed_column(&catalog->labels, key);
    const lf_run_order own = lf_order_runs(catalog, key, label, false, arena);
    for (size_t i = 1; lf_has_own_order(&own) && i < count; i++) {
        int32_t first = *lf_config_runs(catalog, configs[i - 1]),
                next = *lf_config_runs(catalog, configs[i]);
        if (*label[first] && *label[next] && !lf_same(order->column[first], order->column[next]) &&
            lf_value_order(own.texts[first], own.texts[next]) > 0)
            return lf_arena_format(
                arena, "%s goes by when the runs were made, but %s=%s was run before %s=%s",
                order->key, key, label[first], key, label[next]);
    }
    return NULL;
}

static bool varies_among(const lf_catalog *catalog, const char *const *column,
                         const int32_t *configs, size_t count)
{
    for (size_t i = 1; i < count; i++)
        if (!lf_same(lf_config_value(catalog, column, configs[i]),
                     lf_config_value(catalog, column, *configs)))
            return true;
    return false;
}

const char *lf_why_order_is_a_guess(const lf_catalog *catalog, const lf_run_order *order,
                                    const int32_t *configs, size_t count, lf_arena *arena)
{
    const lf_keyed *labels = &catalog->labels;
    bool is_along_dates = order->column == lf_keyed_column(&catalog->facts, "date");
    const char *why = NULL;
    for (size_t k = 0; !why && k < labels->count; k++)
        if ((order->is_by_date || (is_along_dates && lf_counts_time(labels->keys[k]))) &&
            !lf_same(labels->keys[k], "repeat") &&
            varies_among(catalog, labels->values[k], configs, count))
            why = label_against_dates(catalog, order, labels->keys[k], configs, count, arena);
    for (size_t i = 1; !why && i < count; i++)
        why = guess_in_pair(catalog, order, *lf_config_runs(catalog, configs[i - 1]),
                            *lf_config_runs(catalog, configs[i]), arena);
    return why;
}

const char *lf_order_caveat(const lf_catalog *catalog, const lf_run_order *order,
                            const int32_t *configs, size_t count, lf_arena *arena)
{
    const char *doubt = lf_why_order_is_a_guess(catalog, order, configs, count, arena);
    const char *const *dates = lf_keyed_column(&catalog->facts, "date");
    for (size_t i = 1; !doubt && !order->is_by_date && i < count; i++) {
        int32_t first = *lf_config_runs(catalog, configs[i - 1]),
                next = *lf_config_runs(catalog, configs[i]);
        if (!lf_same(order->column[first], order->column[next]) &&
            was_run_later(catalog, first, next))
            doubt = lf_arena_format(
                arena, "%s=%s comes before %s, but was run after it: %s against %s", order->key,
                order->column[first], order->column[next], dates[first], dates[next]);
    }
    return doubt;
}

typedef struct {
    const char *value, *text;
    int32_t run;
} entry;

static int by_text(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = lf_value_order(a->text, b->text);
    return order ? order : strcmp(a->value, b->value);
}

int32_t *lf_number_positions(const lf_catalog *catalog, const lf_run_order *order,
                             const int32_t *configs, size_t count, lf_arena *arena)
{
    int32_t *positions = lf_arena_alloc(arena, catalog->configs.rows, sizeof *positions);
    for (size_t config = 0; config < catalog->configs.rows; config++)
        positions[config] = -1;
    entry *sorted = lf_alloc(count, sizeof *sorted);
    size_t kept = 0;
    for (size_t i = 0; i < count; i++) {
        int32_t run = *lf_config_runs(catalog, configs[i]);
        if (*order->column[run])
            sorted[kept++] = (entry){order->column[run], order->texts[run], run};
    }
    lf_sort(sorted, kept, sizeof *sorted, by_text);
    int32_t position = 0;
    for (size_t i = 0; i < kept; i++) {
        position += i && by_text(&sorted[i - 1], &sorted[i]);
        positions[catalog->runs.config[sorted[i].run]] = position;
    }
    free(sorted);
    return positions;
}

static int by_path(const void *left, const void *right)
{
    const entry *a = left, *b = right;
    int order = lf_natural_order(a->text, b->text);
    return order ? order : LF_ORDER(a->run, b->run);
}

/* Returns the path with the last whole occurrence of `value` replaced by `number`. */
static const char *renumber(lf_arena *arena, const char *path, const char *value, size_t number)
{
    const char *found = NULL;
    size_t size = strlen(value);
    for (const char *at = strstr(path, value); at; at = strstr(at + 1, value))
        if ((at == path || !lf_is_digit(at[-1])) && !lf_is_digit(at[size]))
            found = at;
    return found ? lf_arena_format(arena, "%.*s%zu%s", (int)(found - path), path, number,
                                   found + size)
                 : path;
}

/* If a key's values do not sort in natural order, replaces each by its position in the paths, so
 * that those sort correctly. Returns whether it did. */
static bool renumber_paths(const lf_catalog *catalog, const lf_run_order *order, entry *paths,
                           lf_arena *arena)
{
    entry *sorted = lf_alloc(catalog->runs.rows, sizeof *sorted);
    size_t count = 0;
    for (size_t run = 0; run < catalog->runs.rows; run++)
        if (*order->column[run])
            sorted[count++] = (entry){order->column[run], order->texts[run], (int32_t)run};
    lf_sort(sorted, count, sizeof *sorted, by_text);
    bool differs = false;
    for (size_t i = 1; i < count; i++)
        differs = differs || lf_natural_order(sorted[i - 1].value, sorted[i].value) > 0;
    for (size_t i = 0, number = 0; differs && i < count; i++) {
        number += i && !lf_same(sorted[i - 1].value, sorted[i].value);
        entry *path = &paths[sorted[i].run];
        path->text = renumber(arena, path->text, sorted[i].value, number);
    }
    free(sorted);
    return differs;
}

/* Whole numbers, as most labels are, are in their natural order unless they are dates. */
static bool are_small_counts(const lf_catalog *catalog, const char *const *column)
{
    enum { DIGITS_OF_A_DATE = 6 };
    for (size_t run = 0; run < catalog->runs.rows; run++) {
        size_t digits = strspn(column[run], "0123456789");
        if (column[run][digits] || digits >= DIGITS_OF_A_DATE)
            return false;
    }
    return true;
}

const int32_t *lf_list_runs(const lf_catalog *catalog, lf_arena *arena)
{
    size_t runs = catalog->runs.rows;
    lf_arena scratch = {0};
    entry *paths = lf_arena_alloc(&scratch, runs, sizeof *paths);
    const char **names = lf_arena_alloc(&scratch, runs, sizeof *names);
    for (size_t run = 0; run < runs; run++) {
        paths[run] =
            (entry){.text = catalog->exports.path[catalog->runs.export[run]], .run = (int32_t)run};
        names[run] = lf_arena_span(&scratch, lf_export_name(paths[run].text));
    }
    bool differs = false;
    for (size_t k = 0; k < catalog->labels.count; k++) {
        if (are_small_counts(catalog, catalog->labels.values[k]))
            continue;
        const lf_run_order order = lf_order_runs(catalog, catalog->labels.keys[k],
                                                 catalog->labels.values[k], false, &scratch);
        differs |= renumber_paths(catalog, &order, paths, &scratch);
    }
    /* With no label, exports may still be named after their dates. */
    const lf_run_order by_name = lf_order_runs(catalog, "", names, false, &scratch);
    if (!differs && lf_reads_dates(by_name.ordering.reading))
        differs = renumber_paths(catalog, &by_name, paths, &scratch);
    if (differs)
        lf_sort(paths, runs, sizeof *paths, by_path);
    int32_t *listed = lf_arena_alloc(arena, runs, sizeof *listed);
    for (size_t i = 0; i < runs; i++)
        listed[i] = paths[i].run;
    lf_arena_free(&scratch);
    return listed;
}
