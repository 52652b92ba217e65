#include "read/caliper/rows.h"

#include "base/buffer.h"
#include "read/limits.h"
#include "read/text/number.h"

#include <math.h>

/* What a node says of a row, together with its ancestors. */
typedef struct {
    int32_t region;
    int32_t function; /* the node of the innermost sampled function, or -1 */
    lf_row_worker worker;
    bool is_of_series; /* spot's time series, whose times the region profile also has */
} context;

static const context no_context = {LF_ROOT_REGION, -1, {-1, 0}, false};

typedef struct {
    lf_records *records;
    const lf_context_forest *forest;
    lf_region_rows *rows;
    lf_arena *arena;
    lf_attribute *attributes; /* by node */
    context *contexts;        /* by node */
    lf_interner regions, workers, threads;
    size_t path_bytes;
    lf_buffer key;
    lf_arena scratch;
} row_reader;

/* Moves `region` to its child of this name, which is added if it is new. */
static bool enter_region(row_reader *reader, int32_t *region, const char *name, bool is_mpi_call)
{
    lf_region_rows *rows = reader->rows;
    const int32_t parent = *region;
    name = *name ? name : "(unnamed)";
    reader->key.size = 0;
    LF_PACK(&reader->key, parent);
    lf_buffer_add_text(&reader->key, name);
    *region = lf_intern(&reader->regions, lf_buffer_span(&reader->key));
    if ((size_t)*region == rows->regions.count) {
        lf_marked_region *outer = &rows->regions.items[parent];
        const lf_marked_region it = {.name = lf_arena_text(reader->arena, name),
                                     .path_size =
                                         outer->path_size + (outer->depth > 0) + strlen(name),
                                     .parent = parent,
                                     .depth = outer->depth + 1};
        outer->has_children = true;
        LF_PUSH(rows->regions, it);
        reader->path_bytes += it.path_size;
    }
    rows->regions.items[*region].is_mpi_call |= is_mpi_call;
    rows->has_mpi_calls |= is_mpi_call;
    if (rows->regions.items[*region].depth > LF_MAX_REGION_DEPTH)
        return lf_records_fail(reader->records, "regions are nested more than %d deep",
                               LF_MAX_REGION_DEPTH);
    if (rows->regions.count > LF_MAX_BREAKDOWN_ROWS)
        return lf_records_fail(reader->records, "the file has more than %d regions",
                               LF_MAX_BREAKDOWN_ROWS);
    return reader->path_bytes <= (size_t)LF_MAX_PATH_MIB * LF_MIB ||
           lf_records_fail(reader->records, "the paths of the regions take more than %d MiB",
                           LF_MAX_PATH_MIB);
}

static bool enter_node(row_reader *reader, int32_t *region, int32_t index)
{
    const lf_context_node *node = &reader->forest->nodes.items[index];
    lf_arena_reset(&reader->scratch);
    return enter_region(reader, region, lf_value_text(node->value, &reader->scratch),
                        reader->attributes[node->attribute].role == LF_MEANS_MPI_CALL);
}

/* Takes an entry that a node and a row can both have. */
static void note_entry(row_reader *reader, lf_entry entry, context *it)
{
    switch (reader->attributes[entry.attribute].role) {
    case LF_MEANS_RANK:
        it->worker.rank = lf_value_count(entry.value);
        break;
    case LF_MEANS_THREAD:
        it->worker.thread = lf_intern(&reader->threads, entry.value);
        break;
    case LF_MEANS_CHANNEL:
        it->is_of_series = !lf_span_is(entry.value, "regionprofile");
        break;
    default:
        break;
    }
}

static bool find_contexts(row_reader *reader)
{
    const lf_context_forest *forest = reader->forest;
    for (size_t i = 0; i < forest->order.count; i++) {
        const int32_t index = forest->order.items[i];
        const lf_context_node *node = &forest->nodes.items[index];
        const lf_attribute *attribute = &reader->attributes[node->attribute];
        context it = node->parent < 0 ? no_context : reader->contexts[node->parent];
        reader->records->line = node->line;
        if ((attribute->role == LF_MEANS_REGION || attribute->role == LF_MEANS_MPI_CALL) &&
            !enter_node(reader, &it.region, index))
            return false;
        it.function = attribute->role == LF_MEANS_SAMPLED_FUNCTION ? index : it.function;
        note_entry(reader, (lf_entry){node->attribute, node->value}, &it);
        reader->contexts[index] = it;
    }
    reader->records->line = 0;
    return true;
}

/* A row's path may be on several chains. This puts that of `inner` after that of `region`. */
static bool append_path(row_reader *reader, int32_t *region, int32_t inner)
{
    if (*region == LF_ROOT_REGION) {
        *region = inner;
        return true;
    }
    int32_t path[LF_MAX_REGION_DEPTH];
    size_t depth = 0;
    for (; inner != LF_ROOT_REGION; inner = reader->rows->regions.items[inner].parent)
        path[depth++] = inner;
    while (depth--) {
        const lf_marked_region it = reader->rows->regions.items[path[depth]];
        if (!enter_region(reader, region, it.name, it.is_mpi_call))
            return false;
    }
    return true;
}

static bool read_references(row_reader *reader, context *row)
{
    for (int32_t node; lf_take_reference(reader->records, reader->forest, &node);) {
        const context *it = &reader->contexts[node];
        if (!append_path(reader, &row->region, it->region))
            return false;
        row->function = it->function >= 0 ? it->function : row->function;
        row->worker.rank = LF_MAX(row->worker.rank, it->worker.rank);
        row->worker.thread = LF_MAX(row->worker.thread, it->worker.thread);
        row->is_of_series |= it->is_of_series;
    }
    return !reader->records->failed;
}

/* The figures of one row. */
typedef struct {
    double times_s[LF_TIME_KINDS];
    double ranks, samples; /* NaN if it does not say */
} figures;

/* The place of a number's last digit that is not 0: 0.01 for 1.250 and for 125e-2. */
static double last_digit_of(lf_span number)
{
    size_t end = 0;
    while (end < number.size && lf_lower(number.data[end]) != 'e')
        end++;
    const double exponent = end < number.size ? lf_lenient_number(lf_from(number, end + 1)) : 0;
    lf_span decimals = lf_before(number, end);
    (void)lf_take_until(&decimals, '.');
    while (decimals.size && decimals.data[decimals.size - 1] == '0')
        decimals.size--;
    return pow(10, exponent - (double)decimals.size);
}

static bool read_time(row_reader *reader, lf_entry entry, figures *row)
{
    /* Over 30,000 years: no sum over ranks is as large, and a float still holds any sum of them. */
    const double longest_s = 1e12;
    const lf_attribute *attribute = &reader->attributes[entry.attribute];
    const lf_context_node *nodes = reader->forest->nodes.items, *node = &nodes[entry.attribute];
    if (isnan(attribute->unit_s))
        return lf_records_fail(reader->records, "%.*s has the unit \"%.*s\", which is not known",
                               LF_QUOTED(node->value), LF_QUOTED(nodes[node->unit].value));
    const double number = lf_lenient_number(entry.value), time_s = number * attribute->unit_s;
    if (!(time_s >= 0 && time_s < longest_s))
        return lf_records_fail(reader->records, "%.*s is \"%.*s\", which is not a time",
                               LF_QUOTED(node->value), LF_QUOTED(entry.value));
    if (isnan(row->times_s[attribute->kind]))
        row->times_s[attribute->kind] = time_s;
    lf_region_rows *rows = reader->rows;
    rows->step_s = fmin(rows->step_s, last_digit_of(entry.value) * attribute->unit_s);
    rows->may_be_microseconds &= attribute->is_unit_assumed && number == floor(number);
    rows->is_over_ranks |= attribute->is_over_ranks;
    rows->is_sampled |= attribute->is_sampled;
    return true;
}

static bool read_entries(row_reader *reader, context *where, figures *row)
{
    for (lf_entry entry; lf_take_entry(reader->records, reader->forest, &entry);) {
        const lf_attribute *attribute = &reader->attributes[entry.attribute];
        if (attribute->role == LF_MEANS_TIME && !where->is_of_series)
            (void)read_time(reader, entry, row);
        else if (attribute->role == LF_MEANS_RANK_COUNT)
            row->ranks = lf_lenient_number(entry.value);
        else if (attribute->role == LF_MEANS_SAMPLE_COUNT)
            row->samples = lf_lenient_number(entry.value);
        else
            note_entry(reader, entry, where);
    }
    return !reader->records->failed;
}

/* Any two of a sum, a mean and a count of ranks give the third. */
static void complete_figures(figures *row)
{
    const double least_precise_s = 0.01;
    for (int inclusive = 0; inclusive < 2; inclusive++) {
        double *sum_s = &row->times_s[LF_TIME_SUM + inclusive];
        const double mean_s = row->times_s[LF_TIME_MEAN + inclusive];
        if (isnan(row->ranks) && mean_s >= least_precise_s)
            row->ranks = round(*sum_s / mean_s);
        else if (isnan(*sum_s) && row->ranks >= 1 && row->ranks <= INT32_MAX)
            *sum_s = mean_s * row->ranks;
    }
}

static lf_region_times *times_of(row_reader *reader, const context *where)
{
    lf_region_rows *rows = reader->rows;
    const int32_t worker =
        lf_intern(&reader->workers, LF_TUPLE(where->worker.rank, where->worker.thread));
    if ((size_t)worker == rows->workers.count)
        LF_PUSH(rows->workers, where->worker);
    const size_t index = (size_t)lf_intern(&rows->times_keys, LF_TUPLE(where->region, worker));
    if (index == rows->times.count)
        LF_PUSH(rows->times,
                (lf_region_times){where->region, worker, {NAN, NAN, NAN, NAN, NAN, NAN}});
    return &rows->times.items[index];
}

static bool add_row(row_reader *reader)
{
    lf_region_rows *rows = reader->rows;
    context where = no_context;
    figures row = {{NAN, NAN, NAN, NAN, NAN, NAN}, NAN, NAN};
    lf_split_record(reader->records);
    if (!read_references(reader, &where) || !read_entries(reader, &where, &row) ||
        (where.function >= 0 && !enter_node(reader, &where.region, where.function)))
        return false;
    complete_figures(&row);
    lf_region_times *into = NULL;
    for (lf_time_kind kind = 0; kind < LF_TIME_KINDS && !where.is_of_series; kind++) {
        if (isnan(row.times_s[kind]))
            continue;
        into = into ? into : times_of(reader, &where);
        into->times_s[kind] = fmax(into->times_s[kind], 0) + row.times_s[kind];
        rows->has_kind[kind] = true;
    }
    const int32_t ranks = into && row.ranks >= 1 && row.ranks <= INT32_MAX ? (int32_t)row.ranks : 0;
    rows->most_ranks = LF_MAX(rows->most_ranks, ranks);
    if (where.region == LF_ROOT_REGION)
        rows->outside_ranks = LF_MAX(rows->outside_ranks, ranks);
    rows->samples += into ? row.samples : 0;
    return rows->workers.count <= LF_MAX_BREAKDOWN_ROWS ||
           lf_records_fail(reader->records, "the file has more than %d ranks and threads",
                           LF_MAX_BREAKDOWN_ROWS);
}

static bool add_rows(row_reader *reader)
{
    lf_records *records = reader->records;
    while (lf_next_record(records))
        if (records->kind == LF_RECORD_ROW && !add_row(reader))
            return false;
    return !records->failed &&
           (reader->rows->times.count ||
            lf_records_fail(records, "no row has a time of a region (time.duration); write the "
                                     "file with CALI_CONFIG=spot"));
}

bool lf_read_region_rows(lf_records records, const lf_context_forest *forest, lf_region_rows *rows,
                         lf_arena *arena)
{
    const size_t count = forest->nodes.count;
    row_reader reader = {.records = &records,
                         .forest = forest,
                         .rows = rows,
                         .arena = arena,
                         .attributes = lf_zalloc(count, sizeof(lf_attribute)),
                         .contexts = lf_alloc(count, sizeof(context))};
    for (int32_t node = 0; (size_t)node < count; node++)
        if (lf_is_attribute(forest, node))
            reader.attributes[node] = lf_describe_attribute(forest, node);
    (void)lf_intern(&reader.regions, lf_span_of(""));
    (void)lf_intern(&reader.threads, lf_span_of("0"));
    LF_PUSH(rows->regions, (lf_marked_region){.name = "", .parent = -1});
    rows->step_s = INFINITY;
    rows->may_be_microseconds = true;

    const bool done = find_contexts(&reader) && add_rows(&reader);
    free(reader.attributes);
    free(reader.contexts);
    lf_interner_free(&reader.regions);
    lf_interner_free(&reader.workers);
    lf_interner_free(&reader.threads);
    lf_buffer_free(&reader.key);
    lf_arena_free(&reader.scratch);
    return done;
}

void lf_region_rows_free(lf_region_rows *rows)
{
    free(rows->regions.items);
    free(rows->workers.items);
    free(rows->times.items);
    lf_interner_free(&rows->times_keys);
}
