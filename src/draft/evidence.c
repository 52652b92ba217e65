#include "draft/evidence.h"

#include "analyze/naming/vocabulary.h"
#include "base/words.h"

static int32_t number_in(lf_span cell)
{
    int32_t number = lf_take_count(&cell);
    return cell.size ? -1 : number;
}

typedef enum { THREADS, PROCESSES, WORKERS, COUNTS } count_kind;

static int32_t reported(const lf_surveyed *it, count_kind kind)
{
    const lf_surveyed_run *run = it->runs;
    if (kind != THREADS)
        return kind == PROCESSES ? run->processes : it->workers;
    return run->threads > 0 ? run->threads : it->workers / LF_MAX(run->processes, 1);
}

/* A label would overwrite the counts that differ among the runs of a scalability report. */
static bool can_be_count(const lf_grid *grid, const lf_span *cells, count_kind kind)
{
    for (size_t m = 0; m < grid->family->count; m++) {
        const lf_surveyed *it = grid->family->members[m];
        if (cells[m].size && number_in(cells[m]) < 1)
            return false;
        for (size_t r = 1; cells[m].size && it->kind == LF_SCALABILITY && r < it->run_count; r++)
            if (kind == WORKERS || reported(it, kind) < 1 ||
                (kind == THREADS ? it->runs[r].threads != it->runs->threads
                                 : it->runs[r].processes != it->runs->processes))
                return false;
    }
    return true;
}

/* A few may miss, as a run may have had idle or helper threads. */
static bool tracks(const lf_grid *grid, const lf_span *cells, count_kind kind)
{
    size_t given = 0, hits = 0;
    int32_t first = 0;
    bool varies = false;
    for (size_t m = 0; m < grid->family->count; m++) {
        int32_t count = reported(grid->family->members[m], kind);
        given += cells[m].size && count > 0;
        if (!cells[m].size || count < 1 || number_in(cells[m]) != count)
            continue;
        first = hits++ ? first : count;
        varies |= count != first;
    }
    return varies && 4 * hits >= 3 * given;
}

static bool is_reported(const lf_grid *grid, count_kind kind)
{
    for (size_t m = 0; m < grid->family->count; m++)
        if (reported(grid->family->members[m], kind) > 0)
            return true;
    return false;
}

bool lf_processes_vary(const lf_grid *grid, const lf_grid_column *column)
{
    int32_t first = 0;
    bool vary = false;
    for (size_t m = 0; m < grid->family->count; m++) {
        int32_t count = reported(grid->family->members[m], PROCESSES);
        if (!column->cells[m].size)
            continue;
        if (count < 1)
            return false;
        first = first ? first : count;
        vary |= count != first;
    }
    return vary && can_be_count(grid, column->cells, PROCESSES);
}

/* Whether the processes are the number times a count for each node, which other parts may give. */
static bool counts_nodes(const lf_grid *grid, const lf_grid_column *column)
{
    lf_span *shares = lf_arena_alloc(grid->arena, grid->family->count, sizeof *shares);
    for (size_t m = 0; m < grid->family->count; m++) {
        int32_t nodes = number_in(column->cells[m]);
        int32_t processes = reported(grid->family->members[m], PROCESSES);
        if (nodes < 1 || processes < nodes || processes % nodes)
            return false;
        shares[m] = lf_span_of(lf_arena_format(grid->arena, "%d", processes / nodes));
    }
    lf_classes others = lf_classes_without(grid, column);
    return others.count < grid->family->count && lf_settles(grid, others, shares);
}

static const char *key_of_count(const lf_grid *grid, const lf_span *cells, const char *announced,
                                lf_span word)
{
    static const char *const keys[] = {"threads", "processes", "workers"};
    const char *tracked = NULL, *trusted = NULL;
    for (count_kind kind = COUNTS; kind-- > 0;) {
        if (!can_be_count(grid, cells, kind))
            continue;
        bool is_announced = lf_same(announced, keys[kind]), is_tracked = tracks(grid, cells, kind);
        if (is_announced && (is_tracked || !is_reported(grid, kind)))
            return keys[kind];
        tracked = is_tracked ? keys[kind] : tracked;
        /* One letter can mean too many things to stand against the reports. */
        trusted = is_announced && word.size > 1 ? keys[kind] : trusted;
    }
    return tracked ? tracked : trusted;
}

/* Whether the members of each class were built and run alike. */
static bool ran_alike(const lf_grid *grid, lf_classes classes)
{
    static const char *const facts[] = {"command", "dataset", "compiler", "compiler_flags", "cpu"};
    for (size_t i = 0; i < LF_COUNT(facts); i++)
        if (!lf_settles(grid, classes, lf_cells_of_fact(grid, facts[i])))
            return false;
    lf_span *runs = lf_arena_alloc(grid->arena, grid->family->count, sizeof *runs);
    for (size_t m = 0; m < grid->family->count; m++) {
        const lf_surveyed *it = grid->family->members[m];
        runs[m] = lf_span_of(lf_arena_format(grid->arena, "%d %d %s", it->runs->processes,
                                             it->runs->threads, it->app));
    }
    return lf_settles(grid, classes, runs);
}

/* The share of the members that took over `factor` times as long as the fastest of their class. */
static double share_slower(const lf_grid *grid, lf_classes classes, double factor)
{
    size_t count = grid->family->count, slower = 0;
    double *fastest = lf_arena_alloc(grid->arena, classes.count, sizeof *fastest);
    for (size_t m = 0; m < count; m++) {
        double *least = &fastest[classes.of_member[m]], time = grid->family->members[m]->time_s;
        *least = *least > 0 ? fmin(*least, time) : time;
    }
    for (size_t m = 0; m < count; m++)
        slower += grid->family->members[m]->time_s > factor * fastest[classes.of_member[m]];
    return (double)slower / (double)count;
}

/* 1, 2, 3 or 0, 1, 2 in every class. */
static bool counts_off(const lf_grid *grid, lf_classes classes, const lf_span *cells)
{
    size_t values = lf_classes_of(grid, cells).count;
    for (size_t m = 0; m < grid->family->count; m++)
        if (number_in(cells[m]) < 0 || (size_t)number_in(cells[m]) > values)
            return false;
    return values * classes.count == grid->family->count;
}

/* Taking versions for repeats would hide what changed, so the weaker the word, the closer the times
 * must be. */
static bool are_repeats(const lf_grid *grid, const lf_grid_column *column, lf_span word,
                        bool is_announced)
{
    const double far = 1.25, near = 1.05, few = 0.34;
    if (lf_has_prefix(word, "rep") && is_announced)
        return true;
    lf_classes others = lf_classes_without(grid, column);
    if (!ran_alike(grid, others))
        return false;
    if (is_announced)
        return share_slower(grid, others, far) < few;
    return counts_off(grid, others, column->cells) && share_slower(grid, others, near) <= 0;
}

static bool is_in_command(const lf_grid *grid, const lf_span *cells, lf_arena *arena)
{
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_tokens words = lf_tokenize(
            lf_arena_format(arena, "%s %s", lf_surveyed_fact(grid->family->members[m], "command"),
                            lf_surveyed_fact(grid->family->members[m], "dataset")),
            arena);
        bool is_there = !cells[m].size;
        for (size_t i = 0; i < words.count; i++)
            is_there |= words.items[i].text.size == cells[m].size &&
                        memcmp(words.items[i].text.data, cells[m].data, cells[m].size) == 0;
        if (!is_there)
            return false;
    }
    return true;
}

/* The word itself, unless it is one that has a meaning here. */
static const char *key_from(lf_span word, lf_arena *arena)
{
    char *key = lf_arena_span(arena, word);
    for (char *at = key; *at; at++)
        *at = lf_lower(*at);
    const char *meaning = lf_key_announced_by(word);
    return lf_label_problem(key, "x") || lf_same(key, "app") || (meaning && lf_same(meaning, key))
               ? NULL
               : key;
}

static bool is_one_of(const char *key, const char *a, const char *b, const char *c)
{
    return lf_same(key, a) || lf_same(key, b) || lf_same(key, c);
}

/* As nbody is in nbody3, where the executable has that name too. */
static bool is_name_of_program(const lf_grid *grid, lf_span word)
{
    for (size_t m = 0; m < grid->family->count; m++) {
        const char *app = grid->family->members[m]->app;
        if (word.size < 2 || strncmp(app, word.data, word.size) != 0 ||
            lf_is_letter(app[word.size]))
            return false;
    }
    return true;
}

/* A number with dots is a version, unless it has a unit or an equals sign, is below 1 in every
 * member, or was given to the program. */
static const char *key_of_decimals(const lf_grid *grid, const lf_grid_column *column, lf_span word,
                                   const char *own)
{
    bool are_fractions = true, is_quantity = is_in_command(grid, column->cells, grid->arena);
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_span cell = column->cells[m];
        if (!cell.size)
            continue;
        are_fractions &= lf_has_prefix(cell, "0.") && !memchr(cell.data + 2, '.', cell.size - 2);
        is_quantity |= word.size && (lf_is_letter(cell.data[cell.size]) || cell.data[-1] == '=');
    }
    const char *announced = lf_key_announced_by(word);
    if (!own || (announced && lf_same(announced, "variant")))
        return "version";
    return is_quantity || are_fractions || lf_is_interpreter(own) ? own : "version";
}

const char *lf_key_of_numbers(const lf_grid *grid, const lf_grid_column *column, lf_span word)
{
    const char *announced = lf_key_announced_by(word), *own = key_from(word, grid->arena);
    announced = announced ? announced : "";
    if (column->kind == LF_TOKEN_VERSION)
        return key_of_decimals(grid, column, word, own);
    if (lf_same(announced, "nodes"))
        return announced;
    bool says_repeat = lf_same(announced, "repeat");
    if (says_repeat && are_repeats(grid, column, word, true))
        return announced;
    const char *count = key_of_count(grid, column->cells, announced, word);
    if (count || column->is_of_program || lf_same(announced, "variant"))
        return count;
    if (lf_is_word(word, "n") && counts_nodes(grid, column))
        return "nodes";
    if (is_one_of(announced, "size", "workload", "date"))
        return announced;
    bool is_program = is_name_of_program(grid, word);
    if (is_in_command(grid, column->cells, grid->arena))
        return own && word.size > 1 && !says_repeat && !is_program ? own : "size";
    if (is_program)
        return "variant";
    return !word.size && are_repeats(grid, column, word, false) ? "repeat" : own;
}

/* Whether the fact changes just when the column does, other things being equal. */
static bool goes_with(const lf_grid *grid, const lf_grid_column *column, const char *key)
{
    const lf_span *facts = lf_cells_of_fact(grid, key);
    for (size_t m = 0; m < grid->family->count; m++)
        if (!facts[m].size || !column->cells[m].size)
            return false;
    lf_classes others = lf_classes_without(grid, column);
    if (others.count == grid->family->count)
        others = lf_classes_of_programs(grid);
    lf_classes by_column = lf_split_by(grid, others, column->cells);
    return by_column.count > others.count &&
           lf_split_by(grid, others, facts).count == by_column.count &&
           lf_settles(grid, by_column, facts);
}

static bool names_studies(const lf_grid *grid, const lf_span *cells)
{
    lf_classes values = lf_classes_of(grid, cells);
    size_t seen = 0, studies = 0;
    bool is_sure = false;
    for (size_t m = 0; m < grid->family->count; m++)
        if ((size_t)values.of_member[m] == seen) {
            seen++;
            studies += lf_may_name_a_study(cells[m]);
            is_sure |= lf_names_a_study(cells[m]);
        }
    return is_sure && 2 * studies >= values.count;
}

const char *lf_key_of_texts(const lf_grid *grid, const lf_grid_column *column, lf_span word)
{
    static const struct {
        const char *fact, *key;
    } followed[] = {{"dataset", "workload"},
                    {"command", "workload"},
                    {"cpu", "machine"},
                    {"compiler", "compiler"},
                    {"compiler_flags", "flags"}};
    const char *announced = lf_key_announced_by(word);
    if (announced && is_one_of(announced, "size", "workload", "variant"))
        return announced;
    if (names_studies(grid, column->cells))
        return "study";
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_span cell = column->cells[m], start = lf_before(cell, 0);
        if (!cell.size)
            continue;
        if (cell.data > grid->family->members[m]->path && cell.data[-1] == '=' &&
            key_from(word, grid->arena))
            return key_from(word, grid->arena);
        while (start.size < cell.size && lf_is_letter(cell.data[start.size]))
            start.size++;
        announced = lf_key_announced_by(start);
        if (lf_claim_of(lf_arena_span(grid->arena, cell)) == LF_NAMED_BASELINE ||
            lf_says_serial(cell) || (announced && lf_same(announced, "variant")))
            return "variant";
    }
    for (size_t i = 0; i < LF_COUNT(followed); i++)
        if (goes_with(grid, column, followed[i].fact))
            return followed[i].key;
    return NULL;
}

const char *lf_key_of_moments(const lf_grid *grid, const lf_grid_column *column)
{
    const char *key = "job";
    for (size_t m = 0; m < grid->family->count; m++)
        if (lf_is_same_day(column->cells[m], column->cells[m]))
            key = "date";
    /* With nothing else in their names, they are as likely to be one edit after another. */
    lf_classes others = lf_classes_without(grid, column);
    if (others.count == lf_classes_of_programs(grid).count || !ran_alike(grid, others))
        return key;
    lf_span *firsts = lf_arena_alloc(grid->arena, others.count, sizeof *firsts);
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_span *first = &firsts[others.of_member[m]], own = column->cells[m];
        if (!first->size)
            *first = own;
        else if (own.size && !lf_is_same_day(*first, own))
            return key;
    }
    return "repeat";
}
