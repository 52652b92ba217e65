#include "read/oneview/experiment/environment.h"

#include "model/settings.h"

/* A value may hold a path, as KMP_AFFINITY=file=/home/... does, so it ends at its first slash. */
static void set_fact(const lf_experiment *e, lf_run *run, const char *key, lf_span value)
{
    lf_arena *arena = &e->parser->arena;
    value = lf_trim(value);
    if (!key || !value.size)
        return;
    const char *cut_mark = lf_contains(value, "/") ? "/..." : "";
    lf_pairs_set(&run->facts, arena, key,
                 LF_JOIN(arena, lf_arena_span(arena, lf_take_until(&value, '/')), cut_mark));
}

static void mark_as_read(const lf_experiment *e, lf_run *run)
{
    set_fact(e, run, LF_ENVIRONMENT_FACT, lf_span_of("recorded"));
}

static bool warn_if_failed(const lf_experiment *e, const lf_rows *rows)
{
    if (rows->failed)
        lf_experiment_warn(
            e, LF_JOIN(&e->parser->arena, e->error->message, "; its settings are left out"));
    return rows->failed;
}

static void read_file(const lf_experiment *e, const lf_experiment_file *file, lf_run *run)
{
    const lf_rows *rows = lf_open_rows(e, file);
    lf_span text = rows->text;
    /* A last line with no end may be cut off. */
    while (text.size && text.data[text.size - 1] != '\n')
        text.size--;
    if (warn_if_failed(e, rows) || !text.size)
        return;
    mark_as_read(e, run);
    for (bool is_in_function = false; text.size;) {
        lf_span value = lf_take_until(&text, '\n');
        const lf_span name = lf_take_until(&value, '=');
        /* The body of an exported shell function takes several lines, which may set variables. */
        if (is_in_function)
            is_in_function = !lf_has_prefix(name, "}");
        else if (lf_has_prefix(name, "BASH_FUNC_"))
            is_in_function = !lf_has_suffix(lf_trim(value), "}");
        else
            set_fact(e, run, lf_setting_named(name), value);
    }
}

/* A row has a name and then a cell for each run, which may say "same as r0". */
static void read_row(const lf_experiment *e, const lf_rows *rows, lf_run *runs, size_t count)
{
    const char *name = lf_setting_named(lf_rows_cells(rows, 0, 0));
    for (size_t r = 0; name && r < count; r++) {
        lf_span value = lf_rows_cell(rows, 1 + r), other = value;
        if (lf_take_prefix(&other, "same as r")) {
            const size_t earlier = (size_t)lf_take_count(&other);
            const char *stated = earlier < r ? lf_pairs_get(runs[earlier].facts, name) : NULL;
            value = lf_span_of(stated ? stated : "");
        }
        set_fact(e, &runs[r], name, value);
    }
}

static void read_page(const lf_experiment *e, const lf_experiment_file *page, lf_export *export)
{
    lf_arena *arena = &e->parser->arena;
    lf_run *read = lf_arena_alloc(arena, export->run_count, sizeof *read);
    lf_rows *rows = lf_open_rows(e, page);
    size_t columns = 0;
    while (lf_rows_next(rows)) {
        columns = LF_MAX(columns, rows->count - 1);
        read_row(e, rows, read, export->run_count);
    }
    if (warn_if_failed(e, rows))
        return;
    for (size_t r = 0; r < LF_MIN(columns, export->run_count); r++) {
        lf_run *run = &export->runs[r];
        if (lf_pairs_get(run->facts, LF_ENVIRONMENT_FACT))
            continue;
        lf_pairs_merge(&run->facts, arena, read[r].facts);
        mark_as_read(e, run);
    }
}

void lf_read_settings(const lf_experiment *e, lf_export *export)
{
    for (size_t r = 0; r < export->run_count; r++)
        if (e->folder_of_run[r] && e->folder_of_run[r]->files[LF_ROLE_ENVIRONMENT])
            read_file(e, e->folder_of_run[r]->files[LF_ROLE_ENVIRONMENT], &export->runs[r]);
    const lf_experiment_file *page = lf_beside_page(e, LF_ROLE_ENVIRONMENT_PAGE);
    if (page)
        read_page(e, page, export);
}
