#include "render/result.h"

#include "base/order.h"
#include "model/precision.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

void lf_result_free(lf_result *result)
{
    for (size_t i = 0; i < result->sections.count; i++) {
        free(result->sections.items[i].fields.items);
        free(result->sections.items[i].notes.items);
        free(result->sections.items[i].caveats.items);
    }
    for (size_t i = 0; i < result->alike.count; i++)
        free(result->alike.items[i].subjects.items);
    free(result->alike.items);
    free(result->caveats.items);
    free(result->fields.items);
    free(result->cells.items);
    free(result->sections.items);
    free(result->notes.items);
    free(result->warnings.items);
    lf_arena_free(&result->arena);
    *result = (lf_result){.view = result->view};
}

int lf_result_find(const lf_result *result, const char *name)
{
    for (size_t i = 0; i < result->fields.count; i++)
        if (result->fields.items[i].name && lf_same(result->fields.items[i].name, name))
            return (int)i;
    return LF_NO_FIELD;
}

const char *lf_field_heading(const lf_field *field)
{
    return field->heading ? field->heading : field->name;
}

bool lf_cell_is_missing(const lf_field *field, lf_cell cell)
{
    return lf_is_numeric(field->style) ? !isfinite(cell.number) : !*cell.text;
}

bool lf_result_is_summary(const lf_result *result)
{
    return result->view.for_people && result->view.top != LF_TOP_ALL;
}

size_t lf_result_limit(const lf_result *result, size_t screenful)
{
    if (screenful == LF_UNCUT)
        return SIZE_MAX;
    if (result->view.top > 0)
        return (size_t)result->view.top;
    return lf_result_is_summary(result) ? screenful : SIZE_MAX;
}

void lf_result_add_fields(lf_result *result, const lf_field *fields, size_t count)
{
    for (size_t i = 0; i < count; i++)
        LF_PUSH(result->fields, fields[i]);
}

static const char *sort_name(const lf_view *view)
{
    return view->sort + (*view->sort == '+' || *view->sort == '-');
}

/* The field that the view sorts by, or LF_NO_FIELD. It is found by its name, or by the heading that
 * people see, with or without the units. */
static int sort_field(const lf_result *result)
{
    if (!result->view.sort)
        return LF_NO_FIELD;
    const char *wanted = sort_name(&result->view);
    int found = lf_result_find(result, wanted);
    for (size_t i = 0; found == LF_NO_FIELD && i < result->fields.count; i++) {
        const char *heading = result->fields.items[i].heading;
        if (heading && lf_starts_with(heading, wanted) &&
            (!heading[strlen(wanted)] || lf_starts_with(heading + strlen(wanted), " (")))
            found = (int)i;
    }
    return found;
}

bool lf_result_check_view(const lf_result *result, lf_error *error)
{
    if (!result->view.sort || sort_field(result) != LF_NO_FIELD)
        return true;
    lf_texts names = {0};
    for (size_t i = 0; i < result->fields.count; i++)
        if (result->fields.items[i].name)
            LF_PUSH(names, result->fields.items[i].name);
    lf_unknown(error, "column", sort_name(&result->view), names.items, names.count);
    free(names.items);
    return false;
}

lf_section *lf_section_latest(const lf_result *result)
{
    return &result->sections.items[result->sections.count - 1];
}

void lf_section_begin(lf_result *result, const int *shown, const char *title, ...)
{
    va_list arguments;
    va_start(arguments, title);
    lf_section section = {.title = lf_arena_vformat(&result->arena, title, arguments),
                          .first = result->rows};
    va_end(arguments);
    LF_PUSH(result->sections, section);
    for (; *shown != LF_NO_FIELD; shown++)
        lf_section_show(result, *shown);
}

void lf_section_show(lf_result *result, int field)
{
    lf_section *section = lf_section_latest(result);
    for (size_t i = 0; i < section->fields.count; i++)
        if (section->fields.items[i] == field)
            return;
    LF_PUSH(section->fields, field);
}

lf_cell *lf_section_add_row(lf_result *result)
{
    result->cells.count = (result->rows + 1) * result->fields.count;
    LF_RESERVE(result->cells, result->cells.count);
    lf_cell *row = lf_result_row(result, result->rows++);
    for (size_t i = 0; i < result->fields.count; i++)
        row[i] = lf_is_numeric(result->fields.items[i].style) ? (lf_cell){.number = NAN}
                                                              : (lf_cell){.text = ""};
    lf_section_latest(result)->count++;
    return row;
}

void lf_section_take_row(lf_result *result, lf_cell *row)
{
    memcpy(row, lf_result_row(result, --result->rows), result->fields.count * sizeof *row);
    result->cells.count -= result->fields.count;
    lf_section_latest(result)->count--;
}

void lf_section_clear(lf_result *result)
{
    result->rows = lf_section_latest(result)->first;
    result->cells.count = result->rows * result->fields.count;
    lf_section_latest(result)->count = 0;
}

void lf_section_lead(lf_result *result)
{
    lf_section_latest(result)->leading = lf_section_latest(result)->count;
}

typedef struct {
    lf_cell cell;
    size_t row;
    bool leading, missing, numeric, descending;
} sort_key;

static int key_order(const void *left, const void *right)
{
    const sort_key *a = left, *b = right;
    if (a->leading != b->leading)
        return a->leading ? -1 : 1;
    int order = LF_ORDER(a->missing, b->missing);
    if (!a->missing && !b->missing) {
        order = a->numeric ? LF_ORDER(a->cell.number, b->cell.number)
                           : lf_value_order(a->cell.text, b->cell.text);
        order = a->descending ? -order : order;
    }
    return order ? order : LF_ORDER(a->row, b->row);
}

/* Puts versions and dates in the form in which they are ordered. */
static void read_texts(const lf_field *field, sort_key *keys, size_t count, lf_arena *arena)
{
    lf_texts values = {0};
    for (size_t i = 0; i < count; i++)
        LF_PUSH(values, keys[i].cell.text);
    lf_keep_distinct(&values);
    lf_reading reading =
        lf_find_ordering(field->name ? field->name : "", values.items, NULL, values.count).reading;
    for (size_t i = 0; i < count; i++)
        keys[i].cell.text = lf_sort_text(arena, reading, keys[i].cell.text);
    free(values.items);
}

/* Orders the rows of `count` consecutive sections together. `sign` is '+', '-' or neither. */
static void sort_rows(lf_result *result, const lf_section *sections, size_t count, int by,
                      char sign)
{
    const lf_field *field = &result->fields.items[by];
    bool numeric = lf_is_numeric(field->style);
    size_t rows = 0, size = result->fields.count * sizeof(lf_cell);
    for (size_t s = 0; s < count; s++)
        rows += sections[s].count;
    if (rows < 2)
        return;
    sort_key *keys = lf_alloc(rows, sizeof *keys), *next = keys;
    for (const lf_section *section = sections; section < sections + count; section++)
        for (size_t i = 0; i < section->count; i++) {
            lf_cell cell = lf_result_row(result, section->first + i)[by];
            *next++ = (sort_key){.cell = cell,
                                 .row = section->first + i,
                                 .leading = i < section->leading,
                                 .missing = lf_cell_is_missing(field, cell),
                                 .numeric = numeric,
                                 .descending = sign == '-' || (numeric && sign != '+')};
        }
    lf_arena texts = {0};
    if (!numeric)
        read_texts(field, keys, rows, &texts);
    lf_sort(keys, rows, sizeof *keys, key_order);
    lf_arena_free(&texts);
    char *sorted = lf_alloc(rows, size);
    for (size_t i = 0; i < rows; i++)
        memcpy(sorted + i * size, lf_result_row(result, keys[i].row), size);
    memcpy(lf_result_row(result, sections->first), sorted, rows * size);
    free(sorted);
    free(keys);
}

void lf_section_sort(lf_result *result, int order)
{
    lf_section *section = lf_section_latest(result);
    int asked = sort_field(result);
    if (order != LF_NO_FIELD)
        sort_rows(result, section, 1, order, '-');
    if (asked != LF_NO_FIELD) {
        sort_rows(result, section, 1, asked, *result->view.sort);
        lf_section_show(result, asked);
        result->fields.items[asked].spare = 0;
    }
}

void lf_section_end(lf_result *result, int order, size_t screenful)
{
    lf_section_sort(result, order);
    lf_section *section = lf_section_latest(result);
    size_t kept = LF_MIN(section->count, lf_result_limit(result, screenful));
    section->omitted += section->count - kept;
    section->count = kept;
    result->rows = section->first + kept;
    result->cells.count = result->rows * result->fields.count;
}

void lf_result_flatten(lf_result *result)
{
    int asked = sort_field(result);
    if (asked != LF_NO_FIELD && result->sections.count > 1)
        sort_rows(result, result->sections.items, result->sections.count, asked,
                  *result->view.sort);
}

#define DEFINE_REMARK(name, lines)                                                                 \
    void name(lf_result *result, const char *format, ...)                                          \
    {                                                                                              \
        va_list arguments;                                                                         \
        va_start(arguments, format);                                                               \
        const char *text = lf_arena_vformat(&result->arena, format, arguments);                    \
        va_end(arguments);                                                                         \
        LF_PUSH(lines, text);                                                                      \
    }

DEFINE_REMARK(lf_section_note, lf_section_latest(result)->notes)
DEFINE_REMARK(lf_section_caveat, lf_section_latest(result)->caveats)
DEFINE_REMARK(lf_result_note, result->notes)
DEFINE_REMARK(lf_result_warn, result->warnings)

void lf_result_warn_of(lf_result *result, const char *kind, const char *subject, const char *format,
                       ...)
{
    enum { NAMED = 3 };
    va_list arguments;
    va_start(arguments, format);
    const char *text = lf_arena_vformat(&result->arena, format, arguments);
    va_end(arguments);
    if (result->view.for_report) {
        LF_PUSH(result->caveats, (lf_subject_caveat){lf_arena_text(&result->arena, subject), text,
                                                     kind ? kind : ""});
        return;
    }
    for (size_t i = 0; kind && i < result->alike.count; i++) {
        lf_alike *it = &result->alike.items[i];
        if (!lf_same(it->kind, kind))
            continue;
        LF_PUSH(it->subjects, lf_arena_text(&result->arena, subject));
        result->warnings.items[it->line] =
            lf_arena_format(&result->arena, "%s. Likewise: %s", it->first,
                            lf_list(&result->arena, it->subjects.items, it->subjects.count, NAMED));
        return;
    }
    if (kind)
        LF_PUSH(result->alike,
                (lf_alike){.kind = kind, .first = text, .line = result->warnings.count});
    LF_PUSH(result->warnings, text);
}

enum { USUAL_DECIMALS = 2 };

/* The decimals that show a time with two digits that count, as far as it is known. */
static int decimals_for(const lf_result *result, double time_s)
{
    const int most = (int)lround(ceil(-log10(lf_step_s(result->time_step_s)) - 1e-6));
    int decimals = USUAL_DECIMALS;
    while (decimals < most && time_s != 0 && fabs(time_s) * pow(10, decimals) < 9.5)
        decimals++;
    return decimals;
}

const char *lf_digits_of_time(lf_result *result, double time_s)
{
    return lf_arena_format(&result->arena, "%.*f", decimals_for(result, time_s), time_s);
}

const char *lf_seconds(lf_result *result, double time_s)
{
    return LF_JOIN(&result->arena, lf_digits_of_time(result, time_s), " s");
}

static bool is_in_seconds(const lf_field *field)
{
    return (field->style == LF_STYLE_HUNDREDTHS || field->style == LF_STYLE_SIGNED_HUNDREDTHS) &&
           (field->heading ? lf_ends_with(field->heading, " (s)")
                           : field->name && lf_ends_with(field->name, "_s"));
}

void lf_result_suit_people(lf_result *result)
{
    lf_field *fields = result->fields.items;
    int decimals = USUAL_DECIMALS;
    for (size_t s = 0; s < result->sections.count; s++) {
        const lf_section *section = &result->sections.items[s];
        for (size_t row = section->first; row < section->first + section->count; row++) {
            double longest_s = 0;
            for (size_t i = 0; i < section->fields.count; i++)
                if (is_in_seconds(&fields[section->fields.items[i]]))
                    longest_s =
                        fmax(longest_s,
                             fabs(lf_result_row(result, row)[section->fields.items[i]].number));
            decimals = LF_MAX(decimals, decimals_for(result, longest_s));
        }
    }
    for (size_t f = 0; f < result->fields.count; f++) {
        fields[f].more_decimals = is_in_seconds(&fields[f]) ? decimals - USUAL_DECIMALS : 0;
        fields[f].is_path = result->has_only_regions;
    }
}
