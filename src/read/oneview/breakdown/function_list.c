#include "read/oneview/breakdown/function_list.h"

lf_function_row *lf_add_function(lf_function_list *list, const char *module, const char *name,
                                 double time_s, double coverage_pct)
{
    LF_PUSH(
        list->rows,
        (lf_function_row){
            module, name, time_s, coverage_pct, NAN, "", -1, -1, list->shares.count, 0, {"", 0}});
    list->coverage_pct += coverage_pct;
    return &list->rows.items[list->rows.count - 1];
}

void lf_add_share(lf_function_list *list, const char *category, double share_pct)
{
    LF_PUSH(list->shares, lf_named_part(category, 0, (float)share_pct));
    list->rows.items[list->rows.count - 1].share_count++;
}

bool lf_check_coverage(const lf_function_list *list, lf_rows *rows)
{
    return lf_check_sum(rows, "functions", list->coverage_pct, list->rows.count);
}

static int key_order(const lf_function_row *a, const lf_function_row *b)
{
    int order = strcmp(a->module, b->module);
    order = order ? order : strcmp(a->name, b->name);
    return order ? order : strcmp(a->file, b->file);
}

static int row_order(const void *left, const void *right)
{
    const lf_function_row *a = left, *b = right;
    int order = key_order(a, b);
    return order ? order : LF_ORDER(a->coverage_pct, b->coverage_pct);
}

/* The most precise time of a function. Time and coverage are both printed with two decimals, so in
 * a run under 100 s the coverage is the finer one: hundreds of functions can show 0 s and yet add
 * up to a fifth of the run. The time then comes from the coverage, but is kept close enough to
 * round to the time that was printed. */
static double finest_time(double time_s, double coverage_pct, double profiled_time_s)
{
    const double rounding_s = 0.0049, rounding_pct = 0.005;
    double share_s = coverage_pct / 100 * profiled_time_s;
    if (isnan(time_s))
        return share_s;
    if (!(profiled_time_s < 100) || fabs(time_s * 100 - round(time_s * 100)) > 1e-9 ||
        fabs(share_s - time_s) <= rounding_pct / 100 * profiled_time_s)
        return time_s;
    return fmin(fmax(share_s, time_s - rounding_s), time_s + rounding_s);
}

/* Fills `shares` with the category shares of `count` rows, weighted by each row's coverage. */
static void merge_shares(const lf_function_list *list, const lf_function_row *rows, size_t count,
                         double coverage_pct, lf_part_vector *shares)
{
    shares->count = 0;
    for (size_t i = 0; i < count; i++) {
        double weight = coverage_pct > 0 ? rows[i].coverage_pct / coverage_pct : 1 / (double)count;
        for (size_t s = 0; s < rows[i].share_count; s++) {
            lf_listed_part share = list->shares.items[rows[i].first_share + s];
            LF_PUSH(*shares, lf_named_part(share.name, 0, (float)(share.coverage_pct * weight)));
        }
    }
    lf_add_up_named_parts(shares);
}

static const char *largest_of(const lf_part_vector *shares)
{
    const lf_listed_part *largest = NULL;
    for (size_t i = 0; i < shares->count; i++)
        if (!largest || shares->items[i].coverage_pct > largest->coverage_pct)
            largest = &shares->items[i];
    return largest ? largest->name : "";
}

/* The rows must still be in the order of the table. */
static lf_hot_functions find_hottest(const lf_function_list *list, lf_arena *arena)
{
    enum { MOST = 10 };
    const lf_function_row *rows = list->rows.items, *best[MOST + 1];
    size_t count = 0;
    for (const lf_function_row *it = rows; it < rows + list->rows.count; it++) {
        size_t at = count;
        for (; at && best[at - 1]->coverage_pct < it->coverage_pct; at--)
            best[at] = best[at - 1];
        best[at] = it;
        count += count < MOST;
    }
    const lf_hot_functions hottest = {lf_arena_alloc(arena, count, sizeof(lf_hot_function)), count,
                                      list->rows.count};
    for (size_t i = 0; i < count; i++)
        hottest.items[i] =
            (lf_hot_function){best[i]->module, best[i]->name, lf_arena_span(arena, best[i]->id),
                              (int32_t)(best[i] - rows), (float)best[i]->coverage_pct};
    return hottest;
}

void lf_finish_functions(lf_function_list *list, double profiled_time_s, lf_run *run,
                         lf_arena *arena)
{
    run->hottest = find_hottest(list, arena);
    LF_SORT(list->rows, row_order);
    const lf_function_row *rows = list->rows.items;
    lf_listed_parts functions = {lf_arena_alloc(arena, list->rows.count, sizeof(lf_listed_part)),
                                 0};
    lf_splits splits = {lf_arena_alloc(arena, list->shares.count, sizeof(lf_split)), 0};
    lf_part_vector shares = {0};
    /* Rows with one module, name and file are added up. Variants of a destructor, and static
     * functions whose file is not given, can share a name. */
    for (size_t first = 0, end = 0; first < list->rows.count; first = end) {
        double time_s = 0, coverage_pct = 0, max_time_s = 0;
        for (; end < list->rows.count && !key_order(&rows[first], &rows[end]); end++) {
            time_s += rows[end].time_s;
            coverage_pct += rows[end].coverage_pct;
            max_time_s += rows[end].max_time_s;
        }
        merge_shares(list, rows + first, end - first, coverage_pct, &shares);
        for (size_t s = 0; shares.count > 1 && s < shares.count; s++)
            splits.items[splits.count++] = (lf_split){
                (int32_t)functions.count, shares.items[s].name, shares.items[s].coverage_pct};
        functions.items[functions.count++] = (lf_listed_part){
            rows[first].name,       (float)finest_time(time_s, coverage_pct, profiled_time_s),
            (float)coverage_pct,    rows[first].module,
            largest_of(&shares),    (float)max_time_s,
            rows[first].file,       rows[end - 1].first_line,
            rows[end - 1].last_line};
    }
    free(shares.items);
    run->has_functions = true;
    run->functions = functions;
    run->splits = splits;
}

static int name_order(const lf_listed_part *function, const lf_place *place)
{
    int order = strcmp(function->module, place->module);
    return order ? order : strcmp(function->name, place->symbol);
}

/* The first of a run's functions that does not sort before that of a place. */
static size_t first_function(const lf_listed_parts *functions, const lf_place *place)
{
    size_t low = 0, high = functions->count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (name_order(&functions->items[middle], place) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

void lf_find_times_of_functions(lf_run *run, const lf_places *places, lf_arena *arena)
{
    const lf_listed_part *functions = run->functions.items;
    lf_observations *loops = &run->observations;
    if (!run->functions.count || !loops->rows)
        return;
    loops->function_time_s = lf_arena_alloc(arena, loops->rows, sizeof(float));
    for (size_t row = 0; row < loops->rows; row++) {
        const lf_place *place = &places->list.items[loops->site[row]];
        size_t first = first_function(&run->functions, place), end = first;
        float time_s = 0;
        for (; end < run->functions.count && !name_order(&functions[end], place); end++)
            time_s += functions[end].time_s;
        loops->function_time_s[row] = end > first ? time_s : NAN;
    }
}

void lf_function_list_free(lf_function_list *list)
{
    free(list->rows.items);
    free(list->shares.items);
}
