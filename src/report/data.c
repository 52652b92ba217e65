#include "report/data.h"

#include "analyze/verdicts.h"
#include "render/cells.h"

#include <math.h>
#include <stdio.h>

typedef LF_VECTOR(const lf_cell *) row_list;

static void add_name(lf_report_data *data, const char *name)
{
    if (!name)
        return;
    lf_add_json_text(&data->json, name);
    lf_buffer_add_text(&data->json, ":");
}

void lf_report_open(lf_report_data *data, const char *name, char bracket)
{
    add_name(data, name);
    lf_buffer_add(&data->json, &bracket, 1);
}

void lf_report_close(lf_report_data *data, char bracket)
{
    data->json.size -= data->json.data[data->json.size - 1] == ',';
    lf_buffer_format(&data->json, "%c,", bracket);
}

void lf_report_add_text(lf_report_data *data, const char *name, const char *text)
{
    add_name(data, name);
    lf_buffer_format(&data->json, "%d,", lf_intern(&data->texts, lf_span_of(text)));
}

void lf_report_add_texts(lf_report_data *data, const char *name, const char *const *texts,
                         size_t count)
{
    lf_report_open(data, name, '[');
    for (size_t i = 0; i < count; i++)
        lf_report_add_text(data, NULL, texts[i]);
    lf_report_close(data, ']');
}

/* Writes a few more digits than the page shows. If the rounded number ends in 5, the page could
 * round it again the wrong way, so it gets three more. */
void lf_report_add_number(lf_report_data *data, const char *name, double number)
{
    char text[32] = "null";
    int digits = fabs(number) < 1000 ? 6 : 7 + (int)fmin(log10(fabs(number)), 9);
    if (isfinite(number))
        (void)snprintf(text, sizeof text, "%.*g", digits, number);
    if (lf_ends_with(text, "5"))
        (void)snprintf(text, sizeof text, "%.*g", digits + 3, number);
    add_name(data, name);
    lf_buffer_format(&data->json, "%s,", text);
}

static void add_cell(lf_report_data *data, const lf_field *field, lf_cell cell)
{
    if (lf_is_numeric(field->style))
        lf_report_add_number(data, NULL, cell.number);
    else
        lf_report_add_text(data, NULL, cell.text);
}

static bool same_cell(const lf_field *field, lf_cell a, lf_cell b)
{
    if (!lf_is_numeric(field->style))
        return lf_same(a.text, b.text);
    return a.number == b.number || (isnan(a.number) && isnan(b.number));
}

static const char *name_of(const lf_field *field)
{
    return field->report_name ? field->report_name : field->name;
}

int lf_report_field(const lf_result *result, const char *name)
{
    for (size_t i = 0; i < result->fields.count; i++) {
        const char *own = name_of(&result->fields.items[i]);
        if (own && lf_same(own, name))
            return (int)i;
    }
    return LF_NO_FIELD;
}

/* The page shows one app at a time, so a remark need not start with its name. */
static const char *without_app(const lf_report_data *data, const char *remark)
{
    const size_t size = data->app ? strlen(data->app) : 0;
    return size && lf_starts_with(remark, data->app) && lf_starts_with(remark + size, ": ")
               ? remark + size + strlen(": ")
               : remark;
}

static void add_remarks(lf_report_data *data, const char *name, const lf_texts *remarks)
{
    if (!remarks->count)
        return;
    lf_report_open(data, name, '[');
    for (size_t i = 0; i < remarks->count; i++)
        lf_report_add_text(data, NULL, without_app(data, remarks->items[i]));
    lf_report_close(data, ']');
}

static void add_column(lf_report_data *data, const lf_field *field, size_t index,
                       const row_list *rows)
{
    size_t alike = 1;
    while (alike < rows->count &&
           same_cell(field, rows->items[0][index], rows->items[alike][index]))
        alike++;
    if (alike == rows->count) {
        add_cell(data, field, rows->items[0][index]);
        return;
    }
    size_t end = rows->count;
    while (end && lf_cell_is_missing(field, rows->items[end - 1][index]))
        end--;
    lf_report_open(data, NULL, '[');
    for (size_t i = 0; i < end; i++)
        add_cell(data, field, rows->items[i][index]);
    lf_report_close(data, ']');
}

/* Of two fields with one name the first is taken, as the later one is a label. */
static bool is_wanted(const lf_excerpt *excerpt, const lf_result *result, size_t index)
{
    const lf_field *field = &result->fields.items[index];
    if (!name_of(field) || lf_report_field(result, name_of(field)) != (int)index)
        return false;
    const char *const *name = excerpt->columns;
    while (name && *name && !lf_same(*name, name_of(field)))
        name++;
    return !name || *name;
}

typedef LF_VECTOR(size_t) field_list;

/* Returns the fields that the page gets. The caller frees them. */
static field_list add_headings(lf_report_data *data, const lf_result *result,
                               const lf_excerpt *excerpt)
{
    field_list wanted = {0};
    lf_report_open(data, "columns", '[');
    for (size_t i = 0; i < result->fields.count; i++) {
        const lf_field *field = &result->fields.items[i];
        if (!is_wanted(excerpt, result, i))
            continue;
        LF_PUSH(wanted, i);
        lf_report_open(data, NULL, '{');
        lf_report_add_text(data, "name", name_of(field));
        lf_report_add_number(data, "is_text", !lf_is_numeric(field->style));
        lf_report_close(data, '}');
    }
    lf_report_close(data, ']');
    return wanted;
}

typedef struct {
    size_t name;
    double weight;
} candidate;

static int heaviest_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    int order = LF_ORDER(b->weight, a->weight);
    return order ? order : LF_ORDER(a->name, b->name);
}

size_t lf_keep_heaviest(const lf_result *result, size_t most, lf_interner *kept)
{
    int named = lf_report_field(result, "part"), weighed = lf_report_field(result, "coverage_pct");
    lf_interner names = {0};
    LF_VECTOR(candidate) all = {0};
    for (size_t i = 0; i < result->rows; i++) {
        const lf_cell *row = lf_result_row(result, i);
        if (lf_intern_find(kept, lf_span_of(row[named].text)) >= 0)
            continue;
        size_t name = (size_t)lf_intern(&names, lf_span_of(row[named].text));
        if (!all.items || name == all.count)
            LF_PUSH(all, (candidate){name, 0});
        all.items[name].weight = fmax(all.items[name].weight, row[weighed].number);
    }
    LF_SORT(all, heaviest_first);
    for (size_t i = 0; i < LF_MIN(all.count, most); i++)
        (void)lf_intern(kept, names.keys.items[all.items[i].name]);
    lf_interner_free(&names);
    free(all.items);
    return all.count;
}

static int verdict_named(const char *name)
{
    const lf_enum *verdicts = lf_enum_named("verdict");
    for (int verdict = 0; verdict < verdicts->count; verdict++)
        if (lf_same(verdicts->members[verdict], name))
            return verdict;
    return LF_NO_VERDICT;
}

/* The rows of a section that the page gets, and what it is told of the others. */
typedef struct {
    row_list rows;
    size_t slower_left_out;
    double left_out_s, remainder_s;
} cut_section;

static cut_section cut(const lf_result *result, const lf_section *section,
                       const lf_excerpt *excerpt)
{
    const int part = lf_report_field(result, "part"), kind = lf_report_field(result, "kind");
    const int verdict = lf_report_field(result, "verdict");
    const int summed = excerpt->summed ? lf_report_field(result, excerpt->summed) : LF_NO_FIELD;
    cut_section it = {0};
    size_t extra = 0;
    double whole_s = NAN, parts_s = 0;
    for (size_t i = 0; i < section->count; i++) {
        const lf_cell *row = lf_result_row(result, section->first + i);
        int judged = verdict == LF_NO_FIELD ? LF_NO_VERDICT : verdict_named(row[verdict].text);
        bool kept =
            !excerpt->kept || lf_intern_find(excerpt->kept, lf_span_of(row[part].text)) >= 0;
        if (!kept && (lf_is_change(judged) || !*row[part].text))
            kept = extra++ < excerpt->extra_rows;
        if (kept)
            LF_PUSH(it.rows, row);
        it.slower_left_out += !kept && judged == LF_SLOWER;
        if (summed == LF_NO_FIELD || !isfinite(row[summed].number))
            continue;
        if (lf_same(row[kind].text, "application"))
            whole_s = row[summed].number;
        else
            parts_s += row[summed].number;
        it.left_out_s += kept ? 0 : row[summed].number;
    }
    /* What is left by the rounding of the sum itself is no remainder. */
    it.remainder_s = fabs(whole_s - parts_s) > 1e-6 * fabs(whole_s) ? whole_s - parts_s : 0;
    return it;
}

static void add_unless_zero(lf_report_data *data, const char *name, double number)
{
    if (number != 0)
        lf_report_add_number(data, name, number);
}

static void add_section(lf_report_data *data, const lf_result *result, const lf_section *section,
                        const lf_excerpt *excerpt, const field_list *wanted)
{
    cut_section it = cut(result, section, excerpt);
    lf_report_open(data, NULL, '{');
    lf_report_add_number(data, "size", (double)it.rows.count);
    add_unless_zero(data, "left_out", (double)(section->count + section->omitted - it.rows.count));
    add_unless_zero(data, "slower_left_out", (double)it.slower_left_out);
    add_unless_zero(data, "left_out_s", it.left_out_s);
    add_unless_zero(data, "remainder_s", it.remainder_s);
    if (excerpt->has_titles)
        lf_report_add_text(data, "title", without_app(data, section->title));
    add_remarks(data, "caveats", &section->caveats);
    add_remarks(data, "notes", &section->notes);
    lf_report_open(data, "cells", '[');
    for (size_t i = 0; it.rows.count && i < wanted->count; i++)
        add_column(data, &result->fields.items[wanted->items[i]], wanted->items[i], &it.rows);
    lf_report_close(data, ']');
    lf_report_close(data, '}');
    free(it.rows.items);
}

void lf_report_add_result(lf_report_data *data, const char *name, const lf_result *result,
                          const lf_excerpt *excerpt)
{
    lf_report_open(data, name, '{');
    add_remarks(data, "notes", &result->notes);
    add_remarks(data, "warnings", &result->warnings);
    lf_report_open(data, "caveats", '[');
    for (size_t i = 0; i < result->caveats.count; i++) {
        const lf_subject_caveat *it = &result->caveats.items[i];
        const char *const texts[] = {it->subject, without_app(data, it->text), it->kind};
        lf_report_add_texts(data, NULL, texts, LF_COUNT(texts));
    }
    lf_report_close(data, ']');
    field_list wanted = add_headings(data, result, excerpt);
    lf_report_open(data, "sections", '[');
    for (size_t i = 0; i < result->sections.count; i++)
        add_section(data, result, &result->sections.items[i], excerpt, &wanted);
    lf_report_close(data, ']');
    lf_report_close(data, '}');
    free(wanted.items);
}

void lf_report_finish(lf_report_data *data, lf_buffer *out)
{
    lf_report_open(data, "texts", '[');
    for (size_t i = 0; i < data->texts.keys.count; i++) {
        lf_add_json_text(&data->json, data->texts.keys.items[i].data);
        lf_buffer_add_text(&data->json, ",");
    }
    lf_report_close(data, ']');
    data->json.data[data->json.size - 1] = '}';

    /* With no '<', a text can neither end the element nor start a comment in it. */
    const char *rest = lf_buffer_text(&data->json);
    for (const char *angle; (angle = strchr(rest, '<')); rest = angle + 1) {
        lf_buffer_add(out, rest, (size_t)(angle - rest));
        lf_buffer_add_text(out, "\\u003c");
    }
    lf_buffer_add_text(out, rest);
    lf_buffer_free(&data->json);
    lf_interner_free(&data->texts);
}
