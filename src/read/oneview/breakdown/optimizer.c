#include "read/oneview/breakdown/optimizer.h"

#include "model/issues.h"

typedef struct {
    size_t run;
    int32_t id;
    const char *module;
    int32_t issues;
} judged_loop;

typedef LF_VECTOR(judged_loop) judged_loops;

#define TITLES(name, titles, ...) titles,

/* The bit of the issue in a text such as "[SA] title - advice". Returns 0 for any other text, such
 * as a loop's figures. */
static int32_t issue_of(lf_span text)
{
    static const char *const titles[] = {LF_LOOP_ISSUES(TITLES)};
    if (!lf_take_prefix(&text, "[SA]") && !lf_take_prefix(&text, "[DA]"))
        return 0;
    lf_span advice = text;
    if (lf_take_through(&advice, " - "))
        text.size -= advice.size;
    for (int issue = 0; issue < LF_ISSUE_COUNT; issue++) {
        for (lf_span rest = lf_span_of(titles[issue]); rest.size;) {
            lf_span title = lf_take_until(&rest, '|');
            for (size_t at = 0; at + title.size <= text.size; at++)
                if (text.data[at] == title.data[0] &&
                    !memcmp(text.data + at, title.data, title.size))
                    return 1 << issue;
        }
    }
    return 1 << LF_ISSUE_other;
}

static int loop_order(const void *left, const void *right)
{
    const judged_loop *a = left, *b = right;
    if (a->run != b->run)
        return LF_ORDER(a->run, b->run);
    return a->id != b->id ? LF_ORDER(a->id, b->id) : strcmp(a->module, b->module);
}

static void set_issues(judged_loops *loops, lf_run *runs, size_t count, const lf_places *places,
                       lf_arena *arena)
{
    LF_SORT(*loops, loop_order);
    for (size_t r = 0; loops->count && r < count; r++) {
        lf_observations *table = &runs[r].observations;
        if (table->issues)
            continue;
        table->issues = lf_arena_alloc(arena, table->rows, sizeof *table->issues);
        for (size_t i = 0; i < table->rows; i++) {
            judged_loop key = {r, table->asm_id[i], places->list.items[table->site[i]].module, 0};
            const judged_loop *found =
                bsearch(&key, loops->items, loops->count, sizeof key, loop_order);
            table->issues[i] = found ? found->issues : -1;
        }
    }
}

/* Takes the rest of a string, after its opening quote. Escapes stay as they are. */
static lf_span take_string(lf_span *text)
{
    lf_span rest = *text, plain = lf_take_until(&rest, '"');
    size_t size = memchr(plain.data, '\\', plain.size) ? 0 : plain.size;
    while (size < text->size && text->data[size] != '"')
        size += text->data[size] == '\\' ? 2 : 1;
    lf_span string = lf_before(*text, LF_MIN(size, text->size));
    *text = lf_from(*text, LF_MIN(size + 1, text->size));
    return string;
}

/* Takes a JSON string, and notes the issue that it names, if any. If it is the loop's own key "id"
 * or "module", the value that follows is read too. */
static void take_member(lf_span *text, bool is_of_loop, judged_loop *loop, lf_arena *arena)
{
    lf_span string = take_string(text), value = lf_trim(*text);
    loop->issues |= issue_of(string);
    if (!is_of_loop || !lf_take_prefix(&value, ":"))
        return;
    value = lf_trim(value);
    if (lf_span_is(string, "id")) {
        loop->id = lf_take_count(&value);
    } else if (lf_span_is(string, "module") && lf_take_prefix(&value, "\"")) {
        loop->module = lf_arena_span(arena, take_string(&value));
        *text = value;
    }
}

/* The file is JSON but for its trailing commas, so no library reads it. Each object in "report" is
 * a loop, and its issues are strings somewhere within. */
bool lf_read_optimizer(lf_rows *rows, lf_run *run, const lf_places *places, lf_arena *arena)
{
    enum { LOOP_DEPTH = 2 };
    if (rows->failed)
        return false;
    judged_loops loops = {0};
    judged_loop loop = {0};
    int64_t depth = 0;
    bool has_object = false;
    for (lf_span text = lf_trim(rows->text); text.size && !rows->failed;) {
        /* The text has no NUL, but its padding has, so strcspn stops there at the latest. */
        text = lf_from(text, LF_MIN(strcspn(text.data, "\"{}"), text.size - 1));
        char byte = text.data[0];
        rows->row_offset = (size_t)(text.data - rows->text.data);
        text = lf_from(text, 1);
        if (byte == '"') {
            take_member(&text, depth == LOOP_DEPTH, &loop, arena);
        } else if (byte == '{') {
            has_object = true;
            if (++depth == LOOP_DEPTH)
                loop = (judged_loop){.id = -1};
        } else if (byte == '}' && depth-- == LOOP_DEPTH) {
            if (loop.module && loop.id >= 0)
                LF_PUSH(loops, loop);
            else
                (void)lf_rows_fail(rows, "the loop has no \"module\" or no \"id\"");
        }
    }
    if (!rows->failed && (depth || !has_object))
        (void)lf_rows_fail(rows, has_object ? "the file is cut off" : "the file is not JSON");
    if (!rows->failed)
        set_issues(&loops, run, 1, places, arena);
    free(loops.items);
    return !rows->failed;
}

/* A loop's row is "12" beside a module, or "Loop 12 - module". Its issues are in the rows below. */
static void read_table(lf_sheet *sheet, size_t run, judged_loops *loops, lf_arena *arena)
{
    size_t id_cell = lf_sheet_column(sheet, "Loop ID"), first = loops->count;
    size_t module_cell = lf_sheet_column(sheet, "Module");
    size_t analysis_cell = lf_sheet_column(sheet, "Analysis");
    while (lf_sheet_next(sheet)) {
        lf_span label = lf_tree_cell(sheet->rows, id_cell);
        (void)lf_take_prefix(&label, "Loop ");
        int32_t id = lf_take_count(&label);
        if (!lf_take_prefix(&label, " - "))
            label = lf_rows_cell(sheet->rows, module_cell);
        if (id >= 0)
            LF_PUSH(*loops, (judged_loop){run, id, lf_arena_span(arena, label), 0});
        if (loops->count > first)
            loops->items[loops->count - 1].issues |=
                issue_of(lf_rows_cell(sheet->rows, analysis_cell));
    }
}

/* The page has a table for each run, or only one for the first run. Before 2.18 it has none. */
bool lf_read_optimizer_page(lf_rows *rows, lf_run *runs, size_t count, const lf_places *places,
                            lf_arena *arena)
{
    judged_loops loops = {0};
    lf_sheet sheet;
    size_t tables = 0;
    while (lf_sheet_find(&sheet, rows, "Loop ID", "Analysis", arena))
        read_table(&sheet, tables++, &loops, arena);
    if (!rows->failed && tables > 1 && tables != count)
        (void)lf_rows_fail(rows, "the page has %zu tables of issues for %zu runs", tables, count);
    if (!rows->failed)
        set_issues(&loops, runs, tables > 1 ? count : 1, places, arena);
    free(loops.items);
    return !rows->failed;
}
