#include "read/oneview/experiment/metadata.h"

#include <math.h>

/* The keys in the files, and the labels in index.html. */
#define KEY(text, item)                                                                            \
    {                                                                                              \
        text, sizeof(text) - 1, LF_ITEM_##item                                                     \
    }
static const struct {
    const char *text;
    size_t size;
    lf_item item;
} keys[] = {
    KEY("application_time", TOTAL_TIME),
    KEY("time", TOTAL_TIME),
    KEY("Total Time (s)", TOTAL_TIME),
    KEY("profiled_time", PROFILED_TIME),
    KEY("Profiled Time (s)", PROFILED_TIME),
    KEY("Max (Thread Active Time) (s)", PROFILED_TIME),
    KEY("number_processes", PROCESSES),
    KEY("nb_processes", PROCESSES),
    KEY("Number of processes observed", PROCESSES),
    KEY("nb_threads", OBSERVED_THREADS),
    KEY("Number of threads observed", OBSERVED_THREADS),
    KEY("envv_OMP_NUM_THREADS", LAUNCHED_THREADS),
    KEY("omp_num_threads", LAUNCHED_THREADS),
    KEY("max_nb_threads", MOST_THREADS),
    KEY("config_count", RUN_COUNT),
    KEY("__name", RUN_NAME),
    KEY("run_name", RUN_NAME),
    KEY("executable", EXECUTABLE),
    KEY("binary", EXECUTABLE),
    KEY("Application", EXECUTABLE),
    KEY("compilation_flags", COMPILATION),
    KEY("Compilation Options", COMPILATION),
    KEY("last_html_path", PAGES),
    KEY("lprof", PROFILED),
    KEY("report_type", REPORT_TYPE),
    KEY("hostnames", HOSTS),
    KEY("hostname", HOST),
    KEY("Machine", HOST),
    KEY("timestamp", DATE),
    KEY("one_lprof_timestamp", DATE),
    KEY("cpui_model_name", CPU),
    KEY("Model Name", CPU),
    KEY("architecture", ARCHITECTURE),
    KEY("uarchitecture", MICROARCHITECTURE),
    KEY("Micro Architecture", MICROARCHITECTURE),
    KEY("os_version", OS),
    KEY("OS Version", OS),
    KEY("maqao_version", VERSION),
    KEY("MAQAO version", VERSION),
    KEY("experiment_name", EXPERIMENT_NAME),
    KEY("Experiment Name", EXPERIMENT_NAME),
};

/* LF_ITEMS for a key that does not matter. */
static lf_item item_of(lf_span key)
{
    for (size_t i = 0; i < LF_COUNT(keys); i++)
        if (keys[i].size == key.size && lf_is_word(key, keys[i].text))
            return keys[i].item;
    return LF_ITEMS;
}

static void note(lf_notes notes, size_t run, lf_item item, lf_span value)
{
    if (item == LF_ITEMS || run >= notes.count || notes.runs[run].items[item])
        return;
    value = lf_trim(value);
    double ignored;
    if (item < LF_NUMERIC_ITEMS
            ? lf_lenient_number(value) >= 0
            : lf_read_number(value, LF_MARK_POINT, &ignored) != LF_NUMBER_MISSING &&
                  !lf_is_word(value, "nil"))
        notes.runs[run].items[item] = lf_arena_span(notes.arena, value);
}

/* The item of each cell of the current row. */
static lf_item *items_of_row(const lf_rows *rows, lf_arena *arena)
{
    lf_item *items = lf_arena_alloc(arena, rows->count, sizeof *items);
    for (size_t i = 0; i < rows->count; i++)
        items[i] = item_of(lf_rows_cell(rows, i));
    return items;
}

void lf_note_table(lf_notes notes, lf_rows *rows)
{
    if (!lf_rows_next(rows))
        return;
    size_t key = lf_find_cell(rows, "metric"), value = lf_find_cell(rows, "value");
    if (key != SIZE_MAX) {
        while (lf_rows_next(rows))
            note(notes, 0, item_of(lf_rows_cell(rows, key)), lf_rows_cell(rows, value));
        return;
    }
    size_t count = rows->count;
    const lf_item *items = items_of_row(rows, notes.arena);
    for (size_t i = 0, more = lf_rows_next(rows); more && i < count; i++)
        note(notes, 0, items[i], lf_rows_cell(rows, i));
}

static lf_span unquoted(lf_span text)
{
    text = lf_trim(text);
    if (lf_take_prefix(&text, "\"")) {
        while (text.size && text.data[text.size - 1] != '"')
            text.size--;
        (void)lf_take_suffix(&text, "\"");
    } else {
        text = lf_take_until(&text, ',');
    }
    return text;
}

void lf_note_assignments(lf_notes notes, lf_span text)
{
    while (text.size) {
        lf_span line = lf_trim(lf_take_until(&text, '\n'));
        lf_span key = unquoted(lf_take_until(&line, lf_has_prefix(line, "\"") ? ':' : '='));
        (void)lf_take_prefix(&key, "oneview.local_vars.");
        lf_item item = item_of(key);
        if (item != LF_ITEMS)
            note(notes, 0, item, unquoted(line));
    }
}

/* A row of one run holds up to two labels, each before its value. */
static void note_pairs(lf_notes notes, const lf_rows *rows, lf_item first)
{
    enum { MOST_CELLS = 6 };
    for (size_t i = 0; i + 1 < LF_MIN(rows->count, (size_t)MOST_CELLS); i += 2) {
        lf_item item = i ? item_of(lf_rows_cell(rows, i)) : first;
        note(notes, 0, item, lf_rows_cell(rows, i + 1));
        if (item < LF_NUMERIC_ITEMS) /* its label may span two columns */
            note(notes, 0, item, lf_rows_cell(rows, i + 2));
    }
}

/* "same as r1" counts from 0 in some versions, and from 1 in others. */
static void note_columns(lf_notes notes, const lf_rows *rows, lf_item item, size_t first_cell,
                         int32_t origin)
{
    const char **stated = (const char **)lf_arena_alloc(notes.arena, notes.count, sizeof *stated);
    for (size_t r = 0; r < notes.count; r++) {
        lf_span value = lf_rows_cell(rows, first_cell + r);
        if (lf_take_prefix(&value, "same as r")) {
            size_t other = (size_t)lf_take_count(&value) - (size_t)origin;
            value = lf_span_of(other < r ? stated[other] : "");
        }
        stated[r] = lf_arena_span(notes.arena, value);
        note(notes, r, item, value);
    }
}

void lf_note_index_page(lf_notes notes, lf_rows *rows)
{
    size_t first_cell = SIZE_MAX;
    int32_t origin = 1;
    bool in_summary = false;
    while (origin && notes.count > 1 && lf_rows_next(rows))
        origin = lf_find_cell(rows, "same as r0") == SIZE_MAX;
    for (lf_rows_rewind(rows); lf_rows_next(rows);) {
        lf_span label = lf_rows_cell(rows, 0), banner = label;
        if (rows->count == 1 && lf_take_through(&banner, " - MAQAO "))
            for (size_t r = 0; r < notes.count; r++)
                note(notes, r, LF_ITEM_VERSION, banner);
        if (rows->count > 1 && lf_find_cell(rows, "r0") != SIZE_MAX)
            first_cell = lf_find_cell(rows, "r0");
        lf_item item = item_of(label);
        /* Among the metrics, "Compilation Options" is a score. */
        in_summary = item == LF_ITEM_EXECUTABLE || (in_summary && item != LF_ITEM_TOTAL_TIME);
        if (item == LF_ITEM_COMPILATION && !in_summary)
            continue;
        if (first_cell == SIZE_MAX)
            note_pairs(notes, rows, item);
        else if (item != LF_ITEMS)
            note_columns(notes, rows, item, first_cell, origin);
    }
}

size_t lf_note_manifest(lf_notes notes, lf_rows *rows)
{
    enum { RUN = 1, USAGE, VALUE };
    size_t count = 0;
    while (lf_rows_next(rows)) {
        lf_span number = lf_rows_cell(rows, RUN);
        int32_t run = lf_take_count(&number);
        run = LF_MAX(run, 0);
        lf_item item = item_of(lf_rows_cell(rows, USAGE));
        if (item == LF_ITEM_RUN_NAME)
            count = LF_MAX(count, (size_t)run + 1);
        if (item == LF_ITEM_RUN_NAME || item == LF_ITEM_EXECUTABLE || item == LF_ITEM_REPORT_TYPE)
            note(notes, (size_t)run, item, lf_rows_cell(rows, VALUE));
    }
    return count;
}

size_t lf_note_scaling(lf_notes notes, lf_rows *rows, lf_export *export)
{
    if (!lf_rows_next(rows))
        return 0;
    size_t width = rows->count, count = 0, ideal_cell = lf_find_cell(rows, "ideal_speedup");
    size_t speedup_cell = lf_find_cell(rows, "speedup"),
           efficiency_cell = lf_find_cell(rows, "efficiency");
    const lf_item *items = items_of_row(rows, notes.arena);
    for (; count < notes.count && lf_rows_next(rows); count += lf_rows_cell(rows, 0).size > 0) {
        for (size_t i = 0; i < LF_MIN(width, rows->count); i++)
            note(notes, count, items[i], lf_rows_cell(rows, i));
        double ideal = lf_lenient_number(lf_rows_cell(rows, ideal_cell));
        double speedup = lf_lenient_number(lf_rows_cell(rows, speedup_cell));
        if (ideal == 1 && speedup == 1 && export->reference_run < 0)
            export->reference_run = (int32_t)count;
        export->weak |= ideal != 1 && speedup > 0 &&
                        speedup == lf_lenient_number(lf_rows_cell(rows, efficiency_cell));
    }
    return count;
}

void lf_metadata_fill(lf_metadata *metadata, const lf_metadata *other)
{
    for (int item = 0; item < LF_ITEMS; item++)
        if (!metadata->items[item])
            metadata->items[item] = other->items[item];
}

double lf_metadata_number(const lf_metadata *metadata, lf_item item)
{
    return metadata->items[item] ? lf_lenient_number(lf_span_of(metadata->items[item])) : NAN;
}
