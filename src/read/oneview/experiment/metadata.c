#include "read/oneview/experiment/metadata.h"

#include "read/oneview/breakdown/sheet.h"

/* The keys in the files, and the labels in index.html. */
#define KEY(text, item)                                                                            \
    {                                                                                              \
        text, LF_ITEM_##item                                                                       \
    }
#define METRIC_KEYS(name, type, texts, ...) {texts, LF_ITEM_METRICS + LF_METRIC_##name},
static const struct {
    const char *texts; /* separated by '|' */
    int item;
} known_keys[] = {KEY("application_time", TOTAL_TIME),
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
                  KEY("comments", COMMENT),
                  KEY("run_command|Run Command", COMMAND),
                  KEY("mpi_command|MPI Command", MPI_COMMAND),
                  KEY("dataset", DATASET),
                  KEY("Number Processes", REQUESTED_PROCESSES),
                  KEY("sampling_rate", SAMPLING_RATE),
                  LF_RUN_METRICS(METRIC_KEYS)};

enum { LONGEST_KEY = 80 };

/* Copies a key to `room` in lower case. The result is empty if the text is too long for a key. */
static lf_span lowered(lf_span key, char room[LONGEST_KEY])
{
    size_t size = key.size <= LONGEST_KEY ? key.size : 0;
    for (size_t i = 0; i < size; i++)
        room[i] = lf_lower(key.data[i]);
    return (lf_span){room, size};
}

lf_notes lf_start_notes(lf_parser *parser, size_t count)
{
    lf_metadata_keys *keys = &parser->keys;
    bool is_first_use = !keys->items.count;
    for (size_t i = 0; is_first_use && i < LF_COUNT(known_keys); i++) {
        for (lf_span texts = lf_span_of(known_keys[i].texts); texts.size;) {
            char room[LONGEST_KEY];
            lf_span key = lowered(lf_take_until(&texts, '|'), room);
            if ((size_t)lf_intern(&keys->texts, key) == keys->items.count)
                LF_PUSH(keys->items, known_keys[i].item);
        }
    }
    return (lf_notes){lf_arena_alloc(&parser->arena, count, sizeof(lf_metadata)), count,
                      &parser->arena, keys};
}

/* The item that a key stands for, or LF_ITEMS if it is not read. */
static lf_item item_of(lf_notes notes, lf_span key)
{
    char room[LONGEST_KEY];
    int32_t number = lf_intern_find(&notes.keys->texts, lowered(key, room));
    return number < 0 ? LF_ITEMS : (lf_item)notes.keys->items.items[number];
}

static bool is_metric(lf_item item)
{
    return item >= LF_ITEM_METRICS && item < LF_NUMERIC_ITEMS;
}

/* A page prints a small metric as "98.1 E-3". */
static lf_span with_exponent_joined(lf_span value, lf_arena *arena)
{
    lf_span exponent = value, digits = lf_take_until(&exponent, ' ');
    if (!lf_has_prefix(exponent, "E"))
        return value;
    return lf_span_of(lf_arena_format(arena, "%.*s%.*s", LF_QUOTED(digits), LF_QUOTED(exponent)));
}

static void note(lf_notes notes, size_t run, lf_item item, lf_span value)
{
    /* Up to 2.15 this metric is no score, but a text. */
    if (item == LF_ITEM_METRICS + LF_METRIC_compilation_options && lf_contains(value, " missing"))
        item = LF_ITEM_FLAG_ISSUES;
    if (item == LF_ITEMS || run >= notes.count || notes.runs[run].items[item])
        return;
    value = lf_trim(value);
    if (is_metric(item))
        value = with_exponent_joined(value, notes.arena);
    double ignored;
    if (item < LF_NUMERIC_ITEMS
            ? lf_lenient_number(value) >= 0
            : lf_read_number(value, LF_MARK_POINT, &ignored) != LF_NUMBER_MISSING &&
                  !lf_is_word(value, "nil"))
        notes.runs[run].items[item] = lf_arena_span(notes.arena, value);
}

/* The item of each cell of the current row. */
static lf_item *items_of_row(lf_notes notes, const lf_rows *rows)
{
    lf_item *items = lf_arena_alloc(notes.arena, rows->count, sizeof *items);
    for (size_t i = 0; i < rows->count; i++)
        items[i] = item_of(notes, lf_rows_cell(rows, i));
    return items;
}

static bool is_header(lf_notes notes, const lf_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        if (item_of(notes, lf_rows_cell(rows, i)) != LF_ITEMS)
            return true;
    return lf_find_cell(rows, "metric") != SIZE_MAX;
}

void lf_note_table(lf_notes notes, lf_rows *rows)
{
    do
        if (!lf_rows_next(rows))
            return;
    while (!is_header(notes, rows));
    size_t key = lf_find_cell(rows, "metric"), value = lf_find_cell(rows, "value");
    if (key != SIZE_MAX) {
        while (lf_rows_next(rows))
            note(notes, 0, item_of(notes, lf_rows_cell(rows, key)), lf_rows_cell(rows, value));
        return;
    }
    size_t count = rows->count;
    const lf_item *items = items_of_row(notes, rows);
    for (size_t i = 0, more = lf_rows_next(rows); more && i < count; i++)
        note(notes, 0, items[i], lf_rows_cell(rows, i));
}

/* The offset of the quote that closes the one at `start`, else the size. */
static size_t closing_quote(lf_span text, size_t start)
{
    size_t at = start + 1;
    while (at < text.size && text.data[at] != text.data[start])
        at += text.data[at] == '\\' ? 2 : 1;
    return LF_MIN(at, text.size);
}

/* Takes the next line, less a comment, and adds the brackets that it leaves open to `depth`. */
static lf_span take_statement(lf_span *text, int64_t *depth)
{
    lf_span line = lf_take_until(text, '\n');
    for (size_t at = 0; at < line.size; at++) {
        char byte = line.data[at];
        if (byte == '"' || byte == '\'')
            at = closing_quote(line, at);
        else if (byte == '-' && lf_has_prefix(lf_from(line, at), "--"))
            line.size = at;
        else
            *depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    }
    return lf_trim(line);
}

/* A value without its quotes. It runs to the last quote, since ONE View does not escape those among
 * a compiler's flags. */
static lf_span unquoted(lf_span text)
{
    text = lf_trim(text);
    if (!lf_has_prefix(text, "\"") && !lf_has_prefix(text, "'")) {
        text = lf_take_until(&text, ',');
        (void)lf_take_suffix(&text, ";");
        return text;
    }
    size_t end = text.size - 1;
    while (end && text.data[end] != text.data[0])
        end--;
    return lf_from(lf_before(text, LF_MAX(end, 1)), 1);
}

/* {name = "OMP_NUM_THREADS", value = "4"}, in Lua or in JSON. */
static void note_variable(lf_notes notes, lf_span line)
{
    if (!lf_take_through(&line, "\"OMP_NUM_THREADS\"") || !lf_take_through(&line, "value"))
        return;
    while (line.size && strchr("\"':= ", line.data[0]))
        line = lf_from(line, 1);
    lf_span rest = line;
    if (lf_take_count(&rest) > 0)
        note(notes, 0, LF_ITEM_REQUESTED_THREADS, lf_before(line, line.size - rest.size));
}

/* Whether a key starts a table to skip. These repeat the known keys, but for other runs or with
 * other values. */
static bool is_foreign_table(lf_span key)
{
    return lf_is_word(key, "multiruns_params") || lf_is_word(key, "help") ||
           lf_is_word(key, "colors") || lf_is_word(key, "_multiruns_params") ||
           lf_is_word(key, "_environment_variables");
}

void lf_note_assignments(lf_notes notes, lf_span text)
{
    for (int64_t depth = 0; text.size;) {
        int64_t outside = depth;
        lf_span line = take_statement(&text, &depth), value = line;
        lf_span key = lf_trim(lf_take_until(&value, lf_has_prefix(line, "\"") ? ':' : '='));
        (void)lf_take_prefix(&key, "[");
        key = unquoted(key);
        (void)lf_take_prefix(&key, "oneview.local_vars.");
        if (is_foreign_table(key)) {
            while (text.size && depth > outside)
                (void)take_statement(&text, &depth);
            continue;
        }
        if (lf_has_prefix(line, "{"))
            note_variable(notes, line);
        note(notes, 0, item_of(notes, key), unquoted(value));
    }
}

/* The distinct sentences in a column of the rows of one table. Initialise with {0}. */
typedef struct {
    lf_interner seen;
    lf_buffer text;
} flag_issues;

static void add_flag_issue(flag_issues *issues, lf_span issue)
{
    size_t known = issues->seen.keys.count;
    if ((size_t)lf_intern(&issues->seen, issue) == known)
        lf_buffer_format(&issues->text, "%s\n", issues->seen.keys.items[known].data);
}

/* Notes the collected issues for a run, and empties `issues`. */
static void note_flag_issues(lf_notes notes, size_t run, flag_issues *issues)
{
    if (issues->text.size)
        note(notes, run, LF_ITEM_FLAG_ISSUES, lf_buffer_span(&issues->text));
    lf_interner_free(&issues->seen);
    lf_buffer_free(&issues->text);
    *issues = (flag_issues){0};
}

void lf_note_flag_issues(lf_notes notes, lf_rows *rows)
{
    size_t column = lf_rows_next(rows) ? lf_find_cell(rows, "issue") : SIZE_MAX;
    flag_issues issues = {0};
    while (lf_rows_next(rows))
        add_flag_issue(&issues, lf_rows_cell(rows, column));
    note_flag_issues(notes, 0, &issues);
}

/* Notes a row of the index of a single run, which has labels and their values side by side. `first`
 * is the item of its first label. */
static void note_pairs(lf_notes notes, const lf_rows *rows, lf_item first)
{
    enum { MOST_CELLS = 6 };
    for (size_t i = 0; i + 1 < LF_MIN(rows->count, (size_t)MOST_CELLS); i += 2) {
        lf_item item = i ? item_of(notes, lf_rows_cell(rows, i)) : first;
        note(notes, 0, item, lf_rows_cell(rows, i + 1));
        if (item < LF_NUMERIC_ITEMS) /* its label may span two columns */
            note(notes, 0, item, lf_rows_cell(rows, i + 2));
    }
}

/* Notes a row that has a cell for each run. A cell may say "same as r1", where `origin` is the
 * number of the first run: 0 in some versions, and 1 in others. */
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

/* If the row heads the columns of several runs, returns the first run's cell, else SIZE_MAX. That
 * cell is "r0", or "r1" in 2.15.0. */
static size_t first_run_cell(const lf_rows *rows)
{
    size_t zeroth = lf_find_cell(rows, "r0"), first = lf_find_cell(rows, "r1");
    if (rows->count > 1 && zeroth != SIZE_MAX)
        return zeroth;
    return first != SIZE_MAX && lf_is_word(lf_rows_cell(rows, first + 1), "r2") ? first : SIZE_MAX;
}

/* Notes a row "Nb Loops to get 80%". It does not name its metric, which is the one that follows the
 * speed-up in the row above. */
static void note_loop_counts(lf_notes notes, const lf_rows *rows, lf_item speedup)
{
    for (size_t r = 0; r < notes.count && is_metric(speedup) && is_metric(speedup + 1); r++)
        note(notes, r, speedup + 1, lf_rows_cell(rows, 1 + r));
}

void lf_note_index_page(lf_notes notes, lf_rows *rows)
{
    size_t first_cell = SIZE_MAX;
    size_t issue_tables = 0, issue_table = SIZE_MAX; /* there is one for each run */
    flag_issues issues = {0};
    lf_item group = LF_ITEMS;
    int32_t origin = 1;
    bool in_summary = false;
    while (origin && notes.count > 1 && lf_rows_next(rows))
        origin = lf_find_cell(rows, "same as r0") == SIZE_MAX;
    for (lf_rows_rewind(rows); lf_rows_next(rows);) {
        lf_span label = lf_rows_cell(rows, 0), banner = label;
        if (rows->html.table == issue_table) {
            add_flag_issue(&issues, lf_rows_cell(rows, 1));
            continue;
        }
        if (lf_is_word(label, "Source Object") && rows->html.table) {
            note_flag_issues(notes, issue_tables++ - 1, &issues);
            issue_table = rows->html.table;
        }
        if (rows->count == 1 && lf_take_through(&banner, " - MAQAO "))
            for (size_t r = 0; r < notes.count; r++)
                note(notes, r, LF_ITEM_VERSION, banner);
        if (first_run_cell(rows) != SIZE_MAX)
            first_cell = first_run_cell(rows);
        if (lf_has_prefix(label, "Nb Loops to get 80"))
            note_loop_counts(notes, rows, group);
        lf_item item = item_of(notes, label);
        group = lf_is_word(lf_rows_cell(rows, 1), "Potential Speedup") ? item : LF_ITEMS;
        /* Among the metrics, "Compilation Options" is not the compiler but a judgement of it. */
        in_summary = item == LF_ITEM_EXECUTABLE || (in_summary && item != LF_ITEM_TOTAL_TIME);
        if (item == LF_ITEM_COMPILATION && !in_summary)
            item = LF_ITEM_METRICS + LF_METRIC_compilation_options;
        if (first_cell == SIZE_MAX)
            note_pairs(notes, rows, item);
        else if (item != LF_ITEMS)
            note_columns(notes, rows, item, first_cell, origin);
    }
    note_flag_issues(notes, issue_tables - 1, &issues);
}

void lf_note_descriptions(lf_notes notes, lf_rows *rows, const lf_run *runs)
{
    lf_run_finder finder = {runs, notes.count, 0};
    size_t first = SIZE_MAX;
    rows->html.breaks_at_spans = true;
    while (lf_rows_next(rows) && lf_find_cell(rows, "Loop id") == SIZE_MAX) {
        lf_span name = lf_rows_cell(rows, 0);
        size_t run = lf_take_prefix(&name, "Run ") ? lf_find_run(&finder, lf_trim(name)) : SIZE_MAX;
        if (run == SIZE_MAX)
            continue;
        for (lf_span lines = lf_rows_cell(rows, 1); lines.size;) {
            lf_span value = lf_take_until(&lines, '\n');
            lf_item item = item_of(notes, lf_trim(lf_take_until(&value, ':')));
            if (item == LF_ITEM_REQUESTED_PROCESSES ||
                (item >= LF_NUMERIC_ITEMS && item < LF_ITEMS_OF_ONE_RUN))
                note(notes, run, item, value);
        }
        /* The later runs list only what they change. */
        first = first == SIZE_MAX ? run : first;
        lf_metadata_fill(&notes.runs[run], &notes.runs[first]);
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
        lf_item item = item_of(notes, lf_rows_cell(rows, USAGE));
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
    const lf_item *items = items_of_row(notes, rows);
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
