#include "draft/series.h"

#include "analyze/naming/vocabulary.h"
#include "base/words.h"

static bool counts_workers(const lf_grid_column *it)
{
    return lf_has_key(it, "threads") || lf_has_key(it, "processes") || lf_has_key(it, "workers") ||
           lf_has_key(it, "nodes");
}

static bool stands_for_one(const lf_grid *grid, const lf_grid_column *it,
                           const lf_grid_column *count)
{
    bool is_there = false;
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_span cell = it->cells[m], number = count->cells[m];
        const lf_surveyed *export = grid->family->members[m];
        if (cell.size ? number.size || !lf_says_serial(cell) || export->workers > 1 : !number.size)
            return false;
        is_there |= cell.size > 0;
    }
    return is_there && !count->gives_processes;
}

static bool has_one(const lf_grid *grid, const lf_grid_column *count)
{
    for (size_t m = 0; m < grid->family->count; m++) {
        lf_span number = count->cells[m];
        if (lf_take_count(&number) == 1)
            return true;
    }
    return false;
}

/* Two runs may differ in both by chance, unless their paths say that they are weak. */
static bool grows_with(const lf_grid *grid, const lf_grid_column *size, const lf_grid_column *count,
                       lf_classes studies)
{
    enum { FEWEST = 3 };
    bool says_weak = false;
    for (size_t m = 0; m < grid->family->count; m++) {
        if (!size->cells[m].size || !count->cells[m].size)
            return false;
        says_weak |= lf_says_weak(grid->family->members[m]->path);
    }
    lf_classes points = lf_split_by(grid, studies, count->cells);
    if (!lf_settles(grid, points, size->cells) || lf_settles(grid, studies, size->cells))
        return false;
    return says_weak || (points.count >= FEWEST * studies.count &&
                         lf_split_by(grid, studies, size->cells).count == points.count);
}

void lf_join_series(lf_grid *grid)
{
    lf_grid_column *end = grid->columns + grid->count;
    lf_classes programs = lf_classes_of_programs(grid), studies = programs;
    for (const lf_grid_column *it = grid->columns; it < end; it++)
        if (lf_has_key(it, "study"))
            studies = lf_split_by(grid, studies, it->cells);
    for (lf_grid_column *count = grid->columns; count < end; count++)
        for (lf_grid_column *it = grid->columns; counts_workers(count) && it < end; it++) {
            bool grows = lf_has_key(it, "size") && grows_with(grid, it, count, studies);
            bool is_serial = stands_for_one(grid, it, count);
            grid->is_weak |= grows && studies.count == programs.count;
            count->is_one_if_absent |= is_serial;
            if (grows || (is_serial && !has_one(grid, count))) {
                it->key = NULL;
                it->is_needless = true;
            }
        }
}
