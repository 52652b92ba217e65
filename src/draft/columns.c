#include "draft/columns.h"

#include "analyze/naming/vocabulary.h"
#include "base/words.h"
#include "draft/evidence.h"
#include "draft/series.h"

static bool varies(const lf_grid *grid, const lf_grid_column *it)
{
    return !lf_is_constant(grid, it->cells);
}

static bool is_free(const lf_grid_column *it)
{
    return !it->key && !lf_is_telling(it->kind);
}

/* How two columns lie to each other, the first before the second. */
typedef struct {
    size_t both, only_first, only_second;
    bool touch; /* with no separator, wherever a member has both */
    bool in_one_name;
} relation;

static relation relate(const lf_grid *grid, const lf_span *first, const lf_span *second)
{
    relation it = {.touch = true, .in_one_name = true};
    for (size_t m = 0; m < grid->family->count; m++) {
        it.only_first += first[m].size && !second[m].size;
        it.only_second += !first[m].size && second[m].size;
        if (!first[m].size || !second[m].size)
            continue;
        const char *end = first[m].data + first[m].size;
        it.both++;
        it.touch &= end == second[m].data;
        it.in_one_name &= !memchr(end, '/', (size_t)(second[m].data - end));
    }
    it.touch &= it.both > 0;
    return it;
}

/* The one word that `beside` has wherever a member has the column; else empty. */
static lf_span word_beside(const lf_grid *grid, const lf_grid_column *column,
                           const lf_grid_column *beside)
{
    const lf_span none = lf_span_of("");
    lf_span word = none;
    for (size_t m = 0; beside->kind == LF_TOKEN_TEXT && m < grid->family->count; m++) {
        lf_span own = beside->cells[m];
        if (!column->cells[m].size)
            continue;
        if (!own.size ||
            (word.size && (own.size != word.size || memcmp(own.data, word.data, own.size) != 0)))
            return none;
        word = own;
    }
    return word;
}

/* Whether the next column has the word for this number, as in 4T, 4_threads and 2.4GHz, and not for
 * the number after it. `has_rival`: the word before could be that too. */
static bool follows_as_unit(const lf_grid *grid, const lf_grid_column *it, bool has_rival)
{
    enum { SHORTEST_UNKNOWN = 3 };
    const lf_grid_column *after = it + 1;
    lf_span word = word_beside(grid, it, after);
    relation to = relate(grid, it->cells, after->cells);
    bool is_unit = lf_key_announced_by(word)
                       ? to.touch || (to.in_one_name && !has_rival)
                       : to.touch && !has_rival && word.size >= SHORTEST_UNKNOWN && !to.only_second;
    if (!is_unit || after + 1 == grid->columns + grid->count || after[1].kind != LF_TOKEN_NUMBER)
        return is_unit;
    relation onward = relate(grid, after->cells, after[1].cells);
    bool next_has_own = after + 2 < grid->columns + grid->count &&
                        relate(grid, after[1].cells, after[2].cells).touch &&
                        lf_key_announced_by(word_beside(grid, after + 1, after + 2));
    return !onward.in_one_name || (to.touch && (!onward.touch || next_has_own));
}

/* The column of the word that says what a number counts: t4, threads_4, 4T, block16 or block=16. */
static lf_grid_column *announcer_of(const lf_grid *grid, lf_grid_column *it)
{
    lf_grid_column *before = it > grid->columns ? it - 1 : NULL, *after = it + 1;
    lf_span word = before ? word_beside(grid, it, before) : (lf_span){0};
    if (word.size && (relate(grid, before->cells, it->cells).touch || word.data[word.size] == '='))
        return before;
    bool is_announced = word.size && lf_key_announced_by(word);
    bool is_followed =
        after < grid->columns + grid->count && follows_as_unit(grid, it, is_announced);
    return is_followed ? after : is_announced ? before : NULL;
}

/* Slurm's job ids, and the like, serve as timestamps do. */
static bool are_serial_numbers(const lf_grid *grid, const lf_grid_column *it)
{
    enum { SHORTEST = 6 };
    size_t given = 0, round = 0;
    for (size_t m = 0; m < grid->family->count; m++) {
        if (it->cells[m].size && it->cells[m].size < SHORTEST)
            return false;
        given += it->cells[m].size > 0;
        round += lf_has_suffix(it->cells[m], "00");
    }
    return 2 * round < given && lf_classes_of(grid, it->cells).count >= given;
}

/* gcc12 and gcc-12.2. */
static bool is_release_of(const lf_grid *grid, const lf_grid_column *tool, const lf_grid_column *it)
{
    relation to = relate(grid, tool->cells, it->cells);
    return (tool->kind == LF_TOKEN_COMPILER || tool->kind == LF_TOKEN_MPI) && to.both &&
           to.in_one_name &&
           (it->kind == LF_TOKEN_VERSION || (it->kind == LF_TOKEN_NUMBER && to.touch));
}

static void name_numbers(lf_grid *grid, lf_grid_column *it)
{
    lf_grid_column *announcer = announcer_of(grid, it);
    if (it > grid->columns && is_release_of(grid, it - 1, it))
        return;
    /* The 4 of UNROLL4 beside ORIGINAL is part of a word. */
    lf_span word = announcer ? word_beside(grid, it, announcer) : lf_span_of("");
    if (it > grid->columns && it[-1].kind == LF_TOKEN_TEXT && varies(grid, it - 1) &&
        relate(grid, it[-1].cells, it->cells).touch && !lf_key_announced_by(word) &&
        it->kind == LF_TOKEN_NUMBER)
        return;
    it->key = lf_key_of_numbers(grid, it, word);
    if (lf_has_key(it, "nodes") && lf_processes_vary(grid, it)) {
        it->key = "processes";
        it->gives_processes = true;
    }
    if (it->kind == LF_TOKEN_NUMBER && !lf_has_key(it, "size") && are_serial_numbers(grid, it)) {
        it->kind = LF_TOKEN_MOMENT;
        it->key = NULL;
    }
    for (size_t m = 0; it->key && announcer && m < grid->family->count; m++)
        if (it->cells[m].size)
            announcer->cells[m].size = 0;
}

/* Two parts that vary freely of each other are two labels. */
static bool are_crossed(const lf_grid *grid, const lf_grid_column *a, const lf_grid_column *b)
{
    lf_classes programs = lf_classes_of_programs(grid);
    return !lf_settles(grid, lf_split_by(grid, programs, a->cells), b->cells) &&
           !lf_settles(grid, lf_split_by(grid, programs, b->cells), a->cells);
}

static bool are_one_value(const lf_grid *grid, const lf_grid_column *a, const lf_grid_column *b)
{
    relation to = relate(grid, a->cells, b->cells);
    if (a->key || b->key || !to.both || !to.in_one_name)
        return false;
    if (!varies(grid, b))
        return a->kind == LF_TOKEN_FLAGS && b->kind == LF_TOKEN_FLAGS && varies(grid, a);
    if (is_release_of(grid, a, b))
        return true;
    if (a->kind == LF_TOKEN_FLAGS)
        return b->kind == LF_TOKEN_FLAGS || (is_free(b) && to.only_first && !to.only_second);
    if (!is_free(a) || !is_free(b))
        return false;
    if (!varies(grid, a))
        return to.touch;
    if (a->is_of_program || b->is_of_program)
        return a->is_of_program == b->is_of_program;
    return to.touch || to.only_first || to.only_second || !are_crossed(grid, a, b);
}

static void take_in(const lf_grid *grid, lf_grid_column *it, const lf_grid_column *next)
{
    it->is_of_program = next->is_of_program && (it->is_of_program || !varies(grid, it));
    it->kind = lf_is_telling(it->kind) ? it->kind : LF_TOKEN_TEXT;
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_span *own = &it->cells[m], more = next->cells[m];
        if (!own->size)
            *own = more;
        else if (more.size)
            own->size = (size_t)(more.data - own->data) + more.size;
    }
}

typedef bool joining(const lf_grid *grid, const lf_grid_column *a, const lf_grid_column *b);

static void join_columns(lf_grid *grid, joining *belong_together)
{
    for (size_t before = 0; before != grid->count;) {
        size_t kept = 0;
        before = grid->count;
        for (size_t c = 0; c < before; c++) {
            const lf_grid_column *it = &grid->columns[c];
            if (!varies(grid, it) && !it->cells->size)
                continue;
            if (kept && belong_together(grid, &grid->columns[kept - 1], it))
                take_in(grid, &grid->columns[kept - 1], it);
            else
                grid->columns[kept++] = *it;
        }
        grid->count = kept;
    }
}

static size_t count_present(const lf_grid *grid, const lf_grid_column *it)
{
    size_t count = 0;
    for (size_t m = 0; m < grid->family->count; m++)
        count += it->cells[m].size > 0;
    return count;
}

/* Names that were made up one by one leave many gaps in the grid. */
static bool follows_a_scheme(const lf_grid *grid)
{
    size_t gaps = 0;
    for (const lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++)
        if (count_present(grid, it) < grid->family->count && !(it->is_of_program && is_free(it)))
            gaps += is_free(it) ? 2 : 1;
    return gaps < 4;
}

static bool stands_alone(const lf_grid *grid, const lf_grid_column *it)
{
    return count_present(grid, it) == grid->family->count && !(is_free(it) && varies(grid, it));
}

static bool are_loose(const lf_grid *grid, const lf_grid_column *a, const lf_grid_column *b)
{
    return !stands_alone(grid, a) && !stands_alone(grid, b) &&
           relate(grid, a->cells, b->cells).in_one_name;
}

/* Each such name is one value. */
static void join_loose_columns(lf_grid *grid)
{
    for (size_t c = 1; c < grid->count; c++)
        if (are_loose(grid, &grid->columns[c - 1], &grid->columns[c]))
            for (size_t i = c - 1; i <= c; i++)
                grid->columns[i] =
                    (lf_grid_column){.cells = grid->columns[i].cells, .is_loose = true};
    join_columns(grid, are_loose);
}

static void find_app(lf_grid *grid)
{
    size_t programs = lf_classes_of_programs(grid).count;
    bool is_found = false;
    for (lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++) {
        if (!it->is_of_program || !is_free(it))
            continue;
        it->is_needless = is_found || count_present(grid, it) < grid->family->count ||
                          lf_classes_of(grid, it->cells).count < programs;
        it->key = it->is_needless ? NULL : "app";
        is_found |= !it->is_needless;
    }
}

static void name_texts(lf_grid *grid)
{
    lf_classes so_far = lf_classes_of_programs(grid);
    const lf_grid_column *last = NULL;
    for (lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++) {
        if (!varies(grid, it) || it->is_needless || it->kind >= LF_TOKEN_DAY)
            continue;
        lf_classes finer = lf_split_by(grid, so_far, it->cells);
        /* A report is often named after the folders that it lies in. */
        it->is_needless = is_free(it) && last && finer.count == so_far.count &&
                          !relate(grid, last->cells, it->cells).in_one_name;
        if (it->is_needless)
            continue;
        if (is_free(it))
            it->key = lf_key_of_texts(
                grid, it, it > grid->columns ? word_beside(grid, it, it - 1) : lf_span_of(""));
        else if (!it->key)
            it->key = lf_key_of_kind(it->kind);
        if (it->is_loose && !lf_has_key(it, "workload") && !lf_has_key(it, "study"))
            it->key = "variant";
        so_far = finer;
        last = it;
    }
    for (lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++) {
        if (!varies(grid, it) || it->kind < LF_TOKEN_DAY)
            continue;
        lf_classes finer = lf_split_by(grid, so_far, it->cells);
        it->is_needless = finer.count == so_far.count;
        if (!it->is_needless)
            it->key = it->kind == LF_TOKEN_DAY ? "date" : lf_key_of_moments(grid, it);
        so_far = finer;
    }
}

/* Two columns can give one label if no member has different values in them. */
static bool agree(const lf_grid *grid, const lf_span *a, const lf_span *b)
{
    for (size_t m = 0; m < grid->family->count; m++)
        if (a[m].size && b[m].size &&
            (a[m].size != b[m].size || memcmp(a[m].data, b[m].data, a[m].size) != 0))
            return false;
    return true;
}

static bool is_taken(const lf_grid *grid, const lf_grid_column *it, const char *key)
{
    for (const lf_grid_column *other = grid->columns; other < it; other++)
        if (lf_has_key(other, key) && !agree(grid, other->cells, it->cells))
            return true;
    return false;
}

static void settle_keys(lf_grid *grid)
{
    int parts = 0;
    for (lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++) {
        if (!varies(grid, it) || it->is_needless)
            continue;
        const char *key = it->key ? it->key : lf_arena_format(grid->arena, "part%d", ++parts);
        it->key = key;
        for (int number = 2; is_taken(grid, it, it->key); number++)
            it->key = lf_arena_format(grid->arena, "%s%d", key, number);
    }
}

bool lf_name_columns(lf_grid *grid)
{
    lf_classes programs = lf_classes_of_programs(grid);
    for (lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++)
        it->is_of_program = varies(grid, it) && lf_settles(grid, programs, it->cells);
    for (lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++)
        if ((it->kind == LF_TOKEN_NUMBER || it->kind == LF_TOKEN_VERSION) && varies(grid, it))
            name_numbers(grid, it);
    join_columns(grid, are_one_value);
    bool has_scheme = follows_a_scheme(grid);
    if (!has_scheme)
        join_loose_columns(grid);
    find_app(grid);
    name_texts(grid);
    lf_join_series(grid);
    settle_keys(grid);
    return has_scheme;
}
