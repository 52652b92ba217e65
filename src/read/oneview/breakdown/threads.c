#include "read/oneview/breakdown/threads.h"

#include "base/intern.h"
#include "read/oneview/breakdown/thread_list.h"

typedef struct {
    lf_sheet sheet;
    size_t time, elapsed, samples;
    /* The column with the sum of a row's counts, in MAQAO 2026's CSV. SIZE_MAX in other versions,
     * which have percentages. */
    size_t total;
    lf_time_row row;
} categorization;

static size_t either_column(const lf_sheet *sheet, const char *label, const char *other_label)
{
    size_t column = lf_sheet_column(sheet, label);
    return column != SIZE_MAX ? column : lf_sheet_column(sheet, other_label);
}

static bool is_category(const categorization *table, size_t column)
{
    static const char *const others[] = {"", "Metric", "Node", "Process", "Thread"};
    lf_span label = lf_span_of(table->sheet.labels[column]);
    for (size_t i = 0; i < LF_COUNT(others); i++)
        if (lf_is_word(label, others[i]))
            return false;
    return !lf_has_prefix(label, "#") && column != table->time && column != table->samples &&
           (table->total != SIZE_MAX || lf_has_suffix(label, "(%)"));
}

static bool open_table(categorization *table, lf_rows *rows, const char *label,
                       const char *time_label, lf_arena *arena)
{
    lf_sheet *sheet = &table->sheet;
    if (!lf_sheet_open(sheet, rows, label, time_label, arena))
        return false;
    table->time = lf_sheet_column(sheet, time_label);
    table->elapsed = either_column(sheet, "#Elapsed Time", "#elapsed_time");
    table->samples = either_column(sheet, "Nb Cycle Events", "#event_count");
    table->total = lf_sheet_column(sheet, "#total");
    const char **categories = (const char **)lf_arena_alloc(arena, sheet->width, sizeof(char *));
    int *traits = lf_arena_alloc(arena, sheet->width, sizeof *traits);
    size_t width = 0; /* through the last category */
    for (size_t i = 0; i < sheet->width; i++) {
        if (!is_category(table, i))
            continue;
        categories[i] = lf_category_name(lf_span_of(sheet->labels[i]), arena);
        traits[i] = lf_traits_of_category(categories[i]);
        width = i + 1;
    }
    table->row = (lf_time_row){.categories = categories,
                               .traits = traits,
                               .shares_pct = lf_arena_alloc(arena, sheet->width, sizeof(double)),
                               .width = width};
    return width || lf_rows_fail(rows, "the header has no category such as \"MPI (%%)\"");
}

/* A row with no sample may have "nan" for its shares. */
static bool read_figures(categorization *table)
{
    const double rounding_pct = 2;
    const lf_sheet *sheet = &table->sheet;
    lf_time_row *row = &table->row;
    double total = 100, sum_pct = 0;
    if (sheet->rows->count < row->width)
        return lf_rows_fail(sheet->rows, "the row has fewer cells than the header");
    if (!lf_sheet_needed_figure(sheet, table->time, &row->time_s) ||
        !lf_sheet_figure(sheet, table->elapsed, &row->elapsed_s) ||
        !lf_sheet_figure(sheet, table->samples, &row->samples) ||
        (table->total != SIZE_MAX && !lf_sheet_needed_figure(sheet, table->total, &total)))
        return false;
    for (size_t i = 0; i < row->width; i++) {
        double figure = 0;
        if (row->categories[i] && !lf_sheet_figure(sheet, i, &figure))
            return false;
        row->shares_pct[i] = figure > 0 && total > 0 ? figure * (100 / total) : 0;
        sum_pct += row->shares_pct[i];
    }
    return sum_pct <= 100 + rounding_pct ||
           lf_rows_fail(sheet->rows, "the row's categories add up to %.4g%%", sum_pct);
}

static bool read_id(lf_rows *rows, lf_span text, int32_t *id)
{
    return lf_read_whole(text, id) == LF_NUMBER ||
           lf_rows_fail(rows, "\"%.*s\" is not the id of a process or a thread", LF_QUOTED(text));
}

static bool read_csv_rows(categorization *table, lf_thread_list *list, lf_arena *arena)
{
    lf_sheet *sheet = &table->sheet;
    lf_rows *rows = sheet->rows;
    size_t node = lf_sheet_column(sheet, "Node"), process = lf_sheet_column(sheet, "Process");
    size_t id = lf_sheet_column(sheet, "Thread"), metric = lf_sheet_column(sheet, "Metric");
    const char *first_metric = NULL;
    lf_thread thread = {.node = "", .rank = -1};
    while (lf_sheet_next(sheet)) {
        if (!first_metric)
            first_metric = lf_arena_span(arena, lf_rows_cell(rows, metric));
        bool is_run = lf_is_word(lf_rows_cell(rows, node), "_ALL");
        if (!lf_span_is(lf_rows_cell(rows, metric), first_metric) ||
            (!is_run && (id == SIZE_MAX || lf_is_word(lf_rows_cell(rows, id), "_ALL"))))
            continue;
        if (is_run && list->has_run_row)
            return lf_rows_fail(rows, "the table has the row of the whole run twice");
        if (!read_figures(table))
            return false;
        if (is_run) {
            lf_add_run_row(list, &table->row);
            continue;
        }
        if (!read_id(rows, lf_rows_cell(rows, process), &thread.process) ||
            !read_id(rows, lf_rows_cell(rows, id), &thread.thread))
            return false;
        if (!lf_span_is(lf_rows_cell(rows, node), thread.node))
            thread.node = lf_arena_span(arena, lf_rows_cell(rows, node));
        lf_add_thread_row(list, thread, &table->row);
    }
    return !rows->failed;
}

bool lf_read_threads(lf_rows *rows, lf_run *run, lf_arena *arena)
{
    categorization table;
    lf_thread_list list = {0};
    bool done = open_table(&table, rows, "Node", "Time (s)", arena) &&
                read_csv_rows(&table, &list, arena) && lf_check_threads(&list, run, rows);
    if (done)
        lf_finish_threads(&list, run, arena);
    lf_thread_list_free(&list);
    return done;
}

/* The key of a process is HOST_PID, and its label is its rank. A thread's is "RANK.THREAD". */
bool lf_read_ranks(lf_rows *rows, lf_run *run, lf_arena *arena)
{
    lf_sheet sheet;
    if (!lf_sheet_open(&sheet, rows, "key", "label", arena))
        return false;
    size_t key = lf_sheet_column(&sheet, "key"), label = lf_sheet_column(&sheet, "label");
    size_t is_mpi = lf_sheet_column(&sheet, "is_mpi");
    lf_interner keys = {0};
    LF_VECTOR(int32_t) ranks = {0};
    while (lf_sheet_next(&sheet)) {
        lf_span text = lf_rows_cell(rows, label);
        int32_t rank = lf_take_count(&text);
        if (!text.size && lf_is_word(lf_rows_cell(rows, is_mpi), "true") &&
            (size_t)lf_intern(&keys, lf_rows_cell(rows, key)) == ranks.count)
            LF_PUSH(ranks, rank);
    }
    for (size_t i = 0; !rows->failed && ranks.count && i < run->thread_times.count; i++) {
        lf_thread *thread = &run->thread_times.items[i];
        int32_t number = lf_intern_find(
            &keys, lf_span_of(lf_arena_format(arena, "%s_%d", thread->node, thread->process)));
        thread->rank = number < 0 ? -1 : ranks.items[number];
    }
    lf_interner_free(&keys);
    free(ranks.items);
    return !rows->failed;
}

/* Shortens a label to its id: the 12 of "Process 12" or, from MAQAO 2026, of "MPI # 0 (PID 12)". */
static bool take_id(lf_span *label, const char *word, const char *abbreviation)
{
    lf_span rest = *label;
    if (!(lf_take_suffix(&rest, ")") ? lf_take_through(&rest, abbreviation)
                                     : lf_take_prefix(&rest, word)))
        return false;
    *label = rest;
    return true;
}

/* Where a walk of the page's tree of runs, nodes, processes and threads has got to. */
typedef struct {
    lf_run_finder finder;
    lf_thread_list *lists; /* by run */
    size_t run;            /* starts at 0, as the oldest pages have no row for the run */
    lf_thread thread;
} tree_walk;

static bool read_run_row(categorization *table, lf_span label, tree_walk *walk)
{
    walk->run = lf_find_run(&walk->finder, label);
    if (walk->run == SIZE_MAX && !walk->finder.next) /* "Reference Run", before runs had names */
        walk->run = 0;
    if (walk->run == SIZE_MAX || walk->lists[walk->run].has_run_row)
        return lf_rows_fail(table->sheet.rows, "\"%.*s\" is no run of the page of loops",
                            LF_QUOTED(label));
    if (!read_figures(table))
        return false;
    lf_add_run_row(&walk->lists[walk->run], &table->row);
    return true;
}

static bool read_tree_row(categorization *table, lf_span label, tree_walk *walk, lf_arena *arena)
{
    lf_rows *rows = table->sheet.rows;
    const lf_run_finder *finder = &walk->finder;
    lf_span rank = label;
    /* A run may be named "Thread 4", so the next run's name is tried before the other labels. */
    if (finder->next < finder->count && lf_span_is(label, finder->runs[finder->next].name))
        return read_run_row(table, label, walk);
    if (lf_take_prefix(&label, "Node ")) {
        walk->thread.node = lf_arena_span(arena, lf_trim(label));
        return true;
    }
    if (take_id(&label, "Process ", "(PID ")) {
        walk->thread.rank = lf_take_prefix(&rank, "MPI # ") ? lf_take_count(&rank) : -1;
        return read_id(rows, label, &walk->thread.process);
    }
    if (!take_id(&label, "Thread ", "(TID "))
        return read_run_row(table, label, walk);
    if (!read_id(rows, label, &walk->thread.thread) || !read_figures(table))
        return false;
    lf_add_thread_row(&walk->lists[walk->run], walk->thread, &table->row);
    return true;
}

static bool read_tree(categorization *table, tree_walk walk, lf_arena *arena)
{
    size_t column = lf_sheet_column(&table->sheet, "ID");
    while (lf_sheet_next(&table->sheet))
        if (!read_tree_row(table, lf_tree_cell(table->sheet.rows, column), &walk, arena))
            return false;
    return !table->sheet.rows->failed;
}

bool lf_read_threads_page(lf_rows *rows, lf_run *runs, size_t count, lf_arena *arena)
{
    categorization table;
    lf_thread_list *lists = lf_zalloc(count, sizeof *lists);
    tree_walk walk = {{runs, count, 0}, lists, 0, {.node = "", .process = -1, .rank = -1}};
    bool done = open_table(&table, rows, "ID", "Time(s)", arena) && read_tree(&table, walk, arena);
    for (size_t r = 0; done && r < count; r++)
        done = lf_check_threads(&lists[r], &runs[r], rows);
    for (size_t r = 0; r < count; r++) {
        if (done && !runs[r].categories.count)
            lf_finish_threads(&lists[r], &runs[r], arena);
        lf_thread_list_free(&lists[r]);
    }
    free(lists);
    return done;
}
