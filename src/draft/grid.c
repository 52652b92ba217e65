#include "draft/grid.h"

lf_classes lf_split_by(const lf_grid *grid, lf_classes classes, const lf_span *cells)
{
    lf_interner values = {0}, pairs = {0};
    int32_t *numbers = lf_arena_alloc(grid->arena, grid->family->count, sizeof *numbers);
    for (size_t m = 0; m < grid->family->count; m++) {
        int32_t value = cells[m].size ? lf_intern(&values, cells[m]) : -1;
        numbers[m] = lf_intern(&pairs, LF_TUPLE(classes.count ? classes.of_member[m] : 0, value));
    }
    lf_classes finer = {numbers, pairs.keys.count};
    lf_interner_free(&values);
    lf_interner_free(&pairs);
    return finer;
}

lf_classes lf_classes_of(const lf_grid *grid, const lf_span *cells)
{
    return lf_split_by(grid, (lf_classes){0}, cells);
}

lf_classes lf_classes_of_programs(const lf_grid *grid)
{
    lf_span *cells = lf_arena_alloc(grid->arena, grid->family->count, sizeof *cells);
    for (size_t m = 0; m < grid->family->count; m++)
        cells[m] = (lf_span){(const char *)&grid->family->members[m]->program, sizeof(int32_t)};
    return lf_classes_of(grid, cells);
}

lf_classes lf_classes_without(const lf_grid *grid, const lf_grid_column *column)
{
    lf_classes classes = lf_classes_of_programs(grid);
    for (const lf_grid_column *it = grid->columns; it < grid->columns + grid->count; it++)
        if (it != column && it->kind != LF_TOKEN_MOMENT && !lf_is_constant(grid, it->cells))
            classes = lf_split_by(grid, classes, it->cells);
    return classes;
}

bool lf_settles(const lf_grid *grid, lf_classes classes, const lf_span *cells)
{
    return lf_split_by(grid, classes, cells).count == LF_MAX(classes.count, 1);
}

const lf_span *lf_cells_of_fact(const lf_grid *grid, const char *key)
{
    lf_span *cells = lf_arena_alloc(grid->arena, grid->family->count, sizeof *cells);
    for (size_t m = 0; m < grid->family->count; m++)
        cells[m] = lf_span_of(lf_surveyed_fact(grid->family->members[m], key));
    return cells;
}

bool lf_is_constant(const lf_grid *grid, const lf_span *cells)
{
    for (size_t m = 1; m < grid->family->count; m++)
        if (cells[m].size != cells->size ||
            (cells->size && memcmp(cells[m].data, cells->data, cells->size) != 0))
            return false;
    return true;
}
