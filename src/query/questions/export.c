#include "query/questions/export.h"

#include "model/detail.h"
#include "query/answer/answer.h"

enum { BLOCK_ROWS = 4096, MOST_JOINS = 2, NO_COLUMN = -1 };

/* Where a value comes from: a column of the exported table, or of a table that is reached from it
 * by following up to two columns of row numbers. */
typedef struct {
    const lf_table *tables[MOST_JOINS + 1];
    int columns[MOST_JOINS + 1];
    int steps;
    const lf_enum *set;
} source;

typedef struct {
    lf_answer answer;
    lf_table block;
    lf_series series;
    lf_comparisons comparisons;
    lf_table named;            /* the parts, hosts or texts that the rows name, if any */
    LF_VECTOR(source) sources; /* by field */
    /* The block's columns that give a row's run and config, or NO_COLUMN. */
    int run, config;
    source app;
} exporting;

static const lf_table *table_named(const exporting *state, const char *name)
{
    const lf_query *query = state->answer.query;
    const lf_table *tables[] = {&query->stored->exports.table, &query->stored->runs.table,
                                &query->stored->configs.table, &query->stored->loops.table,
                                &query->contents->sites.table, &state->series.table,
                                &state->comparisons.table};
    for (size_t i = 0; i < LF_COUNT(tables); i++)
        if (lf_same(tables[i]->schema->name, name))
            return tables[i];
    return &state->named;
}

static const lf_column *column_of(const source *from)
{
    return &from->tables[from->steps]->schema->columns[from->columns[from->steps]];
}

/* Follows a column of row numbers to the column `name` of the table that it points at. */
static source step(const exporting *state, source from, const char *name)
{
    const lf_table *target = table_named(state, column_of(&from)->detail);
    from.tables[++from.steps] = target;
    from.columns[from.steps] = lf_schema_find(target->schema, name);
    return from;
}

static void add_source(exporting *state, const char *name, source from)
{
    lf_result *result = state->answer.result;
    if (column_of(&from)->type == LF_ROW)
        from = step(state, from,
                    lf_is_shared_text(column_of(&from))            ? "text"
                    : lf_same(column_of(&from)->detail, "exports") ? "path"
                                                                   : "name");
    const lf_column *column = column_of(&from);
    if (lf_result_find(result, name) != LF_NO_FIELD)
        return;
    from.set = column->type == LF_ENUM ? lf_enum_named(column->detail) : NULL;
    bool text = column->type == LF_TEXT || from.set;
    LF_PUSH(state->sources, from);
    LF_PUSH(result->fields, (lf_field){.name = name,
                                       .style = text ? LF_STYLE_TEXT : LF_STYLE_HUNDREDTHS,
                                       .single = column->type == LF_FLOAT});
}

static void add_joined(exporting *state, source from, const char *const *names)
{
    for (; *names; names++)
        if (lf_schema_find(state->block.schema, *names) < 0)
            add_source(state, *names, step(state, from, *names));
}

static void add_column(exporting *state, int c)
{
    static const char *const of_run[] = {"export", "config", "workers", NULL};
    static const char *const of_config[] = {"workers", NULL};
    static const char *const of_group[] = {"base_config", NULL};
    static const char *const of_loop[] = {"kind",       "function",  "file",
                                          "first_line", "last_line", NULL};
    static const char *const of_part[] = {"kind", "module", "category", NULL};
    static const char *const of_site[] = {"loop",      "module",  "function", "file", "first_line",
                                          "last_line", "regions", "level",    NULL};
    const lf_column *column = &state->block.schema->columns[c];
    source from = {.tables = {&state->block}, .columns = {c}};
    if (column->type != LF_ROW || !lf_same(column->name, "site"))
        add_source(state, column->name, from);
    if (column->type != LF_ROW)
        return;
    if (lf_same(column->name, "run"))
        add_joined(state, from, of_run);
    else if (lf_same(column->name, "config"))
        add_joined(state, from, of_config);
    else if (lf_same(column->name, "series") || lf_same(column->name, "comparison"))
        add_joined(state, from, of_group);
    else if (lf_same(column->name, "loop"))
        add_joined(state, from, of_loop);
    else if (lf_same(column->name, "part"))
        add_joined(state, from, of_part);
    else if (lf_same(column->name, "site"))
        add_joined(state, from, of_site);
}

static bool is_of_runs(const lf_schema *schema)
{
    return schema == &lf_runs_schema || schema == &lf_metrics_schema;
}

/* Adds fields that identify each row's run, for /metrics, which has no such column. */
static void name_runs(exporting *state)
{
    static const char *const names[] = {"app", "name", "export", "config", "workers"};
    const lf_table *runs = &state->answer.query->stored->runs.table;
    for (size_t i = 0; i < LF_COUNT(names); i++)
        add_source(state, lf_same(names[i], "name") ? "run" : names[i],
                   (source){.tables = {runs}, .columns = {lf_schema_find(runs->schema, names[i])}});
}

static void add_fields(exporting *state)
{
    const lf_schema *schema = state->block.schema;
    const lf_catalog *stored = state->answer.query->stored;
    state->run = lf_schema_find(schema, "run");
    state->config = lf_schema_find(schema, "config");
    state->app = (source){.tables = {&state->block}, .columns = {lf_schema_find(schema, "app")}};
    if (state->app.columns[0] < 0 && schema->columns[0].type == LF_ROW &&
        schema != &lf_freshness_schema)
        state->app = step(state, (source){.tables = {&state->block}}, "app");
    if (state->app.columns[0] >= 0)
        add_source(state, "app", state->app);
    if (schema == &lf_metrics_schema)
        name_runs(state);
    for (int c = 0; c < schema->column_count; c++)
        add_column(state, c);
    bool of_runs = state->run >= 0 || is_of_runs(schema);
    if (of_runs || state->config >= 0 || schema == &lf_configs_schema)
        lf_answer_add_keyed(&state->answer, &stored->labels, "label_", of_runs);
    if (schema == &lf_runs_schema)
        lf_answer_add_keyed(&state->answer, &stored->facts, "fact_", true);
}

static lf_cell value_of(const source *from, size_t row)
{
    for (int i = 0; i < from->steps; i++)
        row = (size_t)((const int32_t *)from->tables[i]->column[from->columns[i]])[row];
    const lf_table *table = from->tables[from->steps];
    int column = from->columns[from->steps];
    if (from->set)
        return (lf_cell){.text = from->set->members[((const int8_t *)table->column[column])[row]]};
    if (table->schema->columns[column].type == LF_TEXT)
        return (lf_cell){.text = ((const char *const *)table->column[column])[row]};
    return (lf_cell){.number = lf_table_number(table, column, row)};
}

/* The run whose labels a row has, or -1. Row 0 of the block is row `first` of the table. */
static int32_t run_of(const exporting *state, size_t first, size_t row)
{
    const lf_catalog *catalog = state->answer.catalog;
    if (is_of_runs(state->block.schema))
        return (int32_t)(first + row);
    if (state->run >= 0)
        return ((const int32_t *)state->block.column[state->run])[row];
    /* A config's first run is a chosen one, if it has any. */
    if (state->block.schema == &lf_configs_schema)
        return *lf_config_runs(catalog, (int32_t)(first + row));
    if (state->config >= 0)
        return *lf_config_runs(catalog, ((const int32_t *)state->block.column[state->config])[row]);
    return -1;
}

static bool export_is_chosen(const lf_query *query, size_t export)
{
    const lf_runs *runs = &query->stored->runs;
    for (size_t run = 0; run < runs->rows; run++)
        if (query->run_chosen[run] && (size_t)runs->export[run] == export)
            return true;
    return false;
}

static bool is_chosen(const exporting *state, size_t first, size_t row, int32_t run)
{
    const lf_query *query = state->answer.query;
    if (!query->narrowed)
        return true;
    if (run >= 0)
        return query->run_chosen[run];
    if (state->block.schema == &lf_exports_schema)
        return export_is_chosen(query, first + row);
    if (state->block.schema == &lf_freshness_schema)
        return export_is_chosen(query, (size_t)((const lf_freshness *)&state->block)->export[row]);
    return state->app.columns[0] < 0 || lf_find_app(query, value_of(&state->app, row).text);
}

static void add_block(exporting *state, size_t first, size_t *room)
{
    lf_result *result = state->answer.result;
    lf_section_clear(result);
    for (size_t row = 0; *room && row < state->block.rows; row++) {
        int32_t run = run_of(state, first, row);
        if (!is_chosen(state, first, row, run))
            continue;
        lf_cell *cells = lf_section_add_row(result);
        for (size_t i = 0; i < state->sources.count; i++) {
            const source *from = &state->sources.items[i];
            cells[i] = value_of(from, from->tables[0] == &state->block ? row : first + row);
        }
        if (run >= 0)
            lf_put_keyed(&state->answer, cells, run);
        --*room;
    }
}

static const lf_schema *find_schema(const char *name, lf_error *error)
{
    /* A leading slash is allowed, as h5dump prints one. */
    const lf_schema *schema = lf_schema_named(name + (*name == '/'));
    lf_texts names = {0};
    for (size_t i = 0; !schema && lf_schemas[i]; i++)
        if (!lf_schemas[i]->until)
            LF_PUSH(names, lf_schemas[i]->name);
    if (!schema)
        lf_unknown(error, "table", name, names.items, names.count);
    free(names.items);
    return schema;
}

static bool read_named(exporting *state, lf_error *error)
{
    const lf_schema *schema = state->block.schema;
    for (const lf_column *column = schema->columns; column < schema->columns + schema->column_count;
         column++)
        if (column->type == LF_ROW && table_named(state, column->detail) == &state->named)
            state->named.schema = lf_schema_named(column->detail);
    return !state->named.schema ||
           lf_store_read_all(state->answer.query->contents->store, &state->named, error);
}

bool lf_export_table(const lf_query *query, const char *table, lf_result *result, lf_row_sink *sink,
                     void *context, lf_error *error)
{
    const lf_schema *schema = find_schema(table, error);
    if (!schema || !lf_store_may_have(query->contents->store, schema, error))
        return false;
    exporting state = {.answer = lf_answer_start(query, result, error),
                       .block = {.schema = schema},
                       .series = LF_EMPTY(series),
                       .comparisons = LF_EMPTY(comparisons)};
    bool read = read_named(&state, error) &&
                lf_store_read_all(query->contents->store, &state.series.table, error) &&
                lf_store_read_all(query->contents->store, &state.comparisons.table, error) &&
                (schema != &lf_observations_schema ||
                 lf_read_sites(query->contents, LF_ALL_COLUMNS, error));
    add_fields(&state);
    if (query->regrouped && state.run < 0 && state.config >= 0 && schema != &lf_runs_schema)
        lf_result_warn(result,
                       "--where chooses only some repeats of a config, but /%s is over all "
                       "of them; 'top', 'scaling' and 'compare' compute afresh",
                       schema->name);
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", "");
    size_t rows = lf_store_rows(query->contents->store, schema),
           room = lf_result_limit(result, SIZE_MAX);
    for (size_t first = 0; read && room && (first < rows || !first); first += BLOCK_ROWS) {
        read = lf_store_read(query->contents->store, &state.block, LF_ALL_COLUMNS, first,
                             LF_MIN(rows - first, BLOCK_ROWS), error);
        if (!read)
            break;
        add_block(&state, first, &room);
        if (!sink(context, result))
            break;
    }
    lf_table_free(&state.block);
    if (state.named.schema)
        lf_table_free(&state.named);
    lf_table_free(&state.series.table);
    lf_table_free(&state.comparisons.table);
    free(state.sources.items);
    return read;
}
