#include "read/oneview/experiment/join.h"

#include <math.h>

static const char old_main_module[] = "binary";

/* An assembly loop's row in each table, plus 1; 0 where it has none. */
typedef struct {
    size_t rows[LF_SOURCES];
} match;

typedef struct {
    match *items;
    size_t count;
} match_list;

static const lf_place *place_at(const lf_sources *sources, int source, size_t row)
{
    return &sources->places->list.items[sources->tables[source]->site[row]];
}

static size_t row_count(const lf_sources *sources, int source)
{
    return sources->tables[source] ? sources->tables[source]->rows : 0;
}

/* The module that a CSV calls "binary" is the first module of the page that the CSV lacks. */
const char *lf_main_module(lf_sources sources)
{
    lf_interner modules = {0};
    for (size_t i = 0; i < row_count(&sources, LF_FROM_LPROF); i++)
        (void)lf_intern_text(&modules, place_at(&sources, LF_FROM_LPROF, i)->module);
    bool is_needed = lf_intern_find(&modules, lf_span_of(old_main_module)) >= 0;
    for (size_t i = 0; is_needed && i < row_count(&sources, LF_FROM_PAGE); i++) {
        const char *module = place_at(&sources, LF_FROM_PAGE, i)->module;
        if (lf_same(module, old_main_module) || lf_intern_find(&modules, lf_span_of(module)) < 0) {
            sources.executable = module;
            break;
        }
    }
    lf_interner_free(&modules);
    return sources.executable;
}

static const char *module_of(const lf_sources *sources, const lf_place *place)
{
    return *sources->executable && lf_same(place->module, old_main_module) ? sources->executable
                                                                           : place->module;
}

static match_list match_rows(lf_sources *sources)
{
    sources->executable = lf_main_module(*sources);
    size_t most = 0;
    for (int s = 0; s < LF_SOURCES; s++)
        most += row_count(sources, s);
    match_list matches = {lf_zalloc(most, sizeof(match)), 0};
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (int s = 0; s < LF_SOURCES; s++) {
        for (size_t row = 0; row < row_count(sources, s); row++) {
            key.size = 0;
            LF_PACK(&key, sources->tables[s]->asm_id[row]);
            lf_pack_text(&key, module_of(sources, place_at(sources, s, row)));
            size_t number = (size_t)lf_intern(&keys, lf_buffer_span(&key));
            /* If one table has a module and id twice, they are two loops, in libraries of the same
             * name. The key is then extended by the function, and if need be by the row. */
            if (number < matches.count && matches.items[number].rows[s]) {
                lf_pack_text(&key, place_at(sources, s, row)->symbol);
                number = (size_t)lf_intern(&keys, lf_buffer_span(&key));
            }
            if (number < matches.count && matches.items[number].rows[s]) {
                LF_PACK(&key, row);
                LF_PACK(&key, s);
                number = (size_t)lf_intern(&keys, lf_buffer_span(&key));
            }
            matches.count = keys.keys.count;
            matches.items[number].rows[s] = row + 1;
        }
    }
    lf_interner_free(&keys);
    lf_buffer_free(&key);
    return matches;
}

double lf_agreement(lf_sources sources)
{
    const float rounding = 0.011F;
    match_list matches = match_rows(&sources);
    size_t agreeing = 0, total = row_count(&sources, LF_FROM_PAGE);
    for (size_t i = 0; i < matches.count; i++) {
        const size_t *rows = matches.items[i].rows;
        int csv = rows[LF_FROM_LPROF] ? LF_FROM_LPROF : LF_FROM_EXPERT;
        if (!rows[LF_FROM_PAGE] || !rows[csv])
            continue;
        float printed = sources.tables[LF_FROM_PAGE]->coverage_pct[rows[LF_FROM_PAGE] - 1];
        if (!(fabsf(printed - sources.tables[csv]->coverage_pct[rows[csv] - 1]) > rounding))
            agreeing++;
    }
    free(matches.items);
    return (double)agreeing / (double)total;
}

/* Whether place `a` should replace `b`, which is from a more trusted table. A CSV's regions
 * normally win, as a page merges those that lie close and may add those of nested loops. But some
 * versions' CSVs give only one range per file, and then the page's finer list is taken. */
static bool is_finer(const lf_place *a, const lf_place *b)
{
    if (!*a->file || !*b->file)
        return !*b->file;
    if (a->partial != b->partial)
        return b->partial;
    return lf_same(a->file, b->file) && a->first_line == b->first_line &&
           a->last_line == b->last_line && strlen(a->regions) > strlen(b->regions);
}

static lf_place join_places(const lf_sources *sources, match found)
{
    lf_place place = lf_nowhere();
    for (int s = 0; s < LF_SOURCES; s++) {
        if (!found.rows[s] || !sources->tables[s])
            continue;
        lf_place known = place;
        const lf_place *other = place_at(sources, s, found.rows[s] - 1);
        if (is_finer(other, &known))
            place = *other;
        else if (!*known.folder && lf_same(known.file, other->file))
            place.folder = other->folder;
        place.module = module_of(sources, other);
        place.symbol = *known.symbol ? known.symbol : other->symbol;
        place.level = known.level ? known.level : other->level;
    }
    return place;
}

/* Gives a column the first value that the tables have for each row. */
static void join_column(lf_table *joined, int column, const lf_sources *sources,
                        const match *matches)
{
    lf_type type = joined->schema->columns[column].type;
    lf_fill_missing(type, joined->column[column], joined->rows);
    for (int s = LF_SOURCES; s--;) {
        const void *cells = sources->tables[s] ? sources->tables[s]->table.column[column] : NULL;
        for (size_t i = 0; cells && i < joined->rows; i++) {
            size_t row = matches[i].rows[s];
            if (row && type == LF_FLOAT && !isnan(((const float *)cells)[row - 1]))
                ((float *)joined->column[column])[i] = ((const float *)cells)[row - 1];
            else if (row && type != LF_FLOAT && ((const int32_t *)cells)[row - 1] >= 0)
                ((int32_t *)joined->column[column])[i] = ((const int32_t *)cells)[row - 1];
        }
    }
}

lf_observations lf_join(lf_parser *parser, lf_sources sources, lf_places *places)
{
    match_list matches = match_rows(&sources);
    lf_columns columns = 0;
    for (int s = 0; s < LF_SOURCES; s++)
        if (sources.tables[s])
            columns |= lf_table_present(&sources.tables[s]->table);
    lf_run_builder builder = lf_start_run(parser, "", columns);
    lf_table_reserve(&builder.table->table, matches.count, builder.columns);
    builder.table->rows = matches.count;
    for (int c = 0; c < lf_observations_schema.column_count; c++)
        if (builder.columns >> c & 1)
            join_column(&builder.table->table, c, &sources, matches.items);
    for (size_t i = 0; i < matches.count; i++) {
        lf_place place = join_places(&sources, matches.items[i]);
        builder.table->site[i] = lf_places_add(places, &place);
    }
    free(matches.items);
    return lf_finish_run(&builder).observations;
}

void lf_renumber(lf_observations *table, const lf_places *from, lf_places *to)
{
    for (size_t i = 0; i < table->rows; i++)
        table->site[i] = lf_places_add(to, &from->list.items[table->site[i]]);
}
