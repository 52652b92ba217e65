#include "query/questions/show/detail.h"

#include "base/diff.h"
#include "base/words.h"

enum {
    SOURCE,
    ADVICE,
    CALLERS,
    /* The rest are for people. */
    MARK,
    LINE,
    CODE,
    TITLE,
    FINDING,
    WORKAROUND,
    SHARE,
    CALLER,
    PLACES,
    OWN_CALLER,
    FIELD_COUNT
};

static const lf_field described[FIELD_COUNT] = {
    [SOURCE] = {.name = "source"},
    [ADVICE] = {.name = "advice"},
    [CALLERS] = {.name = "callers"},
    [MARK] = {.heading = ""},
    [LINE] = {.heading = "line", .style = LF_STYLE_NAME},
    [CODE] = {.heading = "code", .style = LF_STYLE_PROSE},
    [TITLE] = {.heading = "topic", .style = LF_STYLE_PROSE},
    [FINDING] = {.heading = "", .style = LF_STYLE_REMARK},
    [WORKAROUND] = {.heading = "Workaround:", .style = LF_STYLE_REMARK},
    [SHARE] = {.heading = "share (%)", .style = LF_STYLE_TENTHS},
    [CALLER] = {.heading = "caller", .style = LF_STYLE_PROSE},
    [PLACES] = {.heading = "at", .style = LF_STYLE_PROSE},
    [OWN_CALLER] = {.heading = "reached from", .style = LF_STYLE_REMARK}};

enum { LINES_SHOWN = 30, ITEMS_SHOWN = 5, DIFFERENCES_SHOWN = 2 };

int lf_add_detail_fields(lf_answer *answer)
{
    for (size_t i = 0; i < FIELD_COUNT; i++)
        (void)lf_answer_add_field(answer, described[i]);
    return (int)answer->result->fields.count - FIELD_COUNT;
}

void lf_put_detail(const lf_answer *answer, int fields, int32_t config, int32_t part, lf_cell *row)
{
    if (answer->result->view.for_people)
        return;
    const lf_part_detail detail = lf_detail_in(answer, config, answer->catalog->of, part);
    row[fields + SOURCE].text = detail.source;
    row[fields + ADVICE].text = lf_advice_text(answer, detail.advice);
    row[fields + CALLERS].text = lf_callers_text(answer, detail.callers, SIZE_MAX);
}

typedef struct {
    const lf_answer *answer;
    int fields;
    const lf_part_list *configs;
    lf_part_detail *details; /* for each of those */
} telling;

static void begin(const telling *state, int first, int last, const char *title)
{
    lf_result *result = state->answer->result;
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", title);
    for (int field = first; field <= last; field++)
        lf_section_show(result, state->fields + field);
    lf_section_latest(result)->has_no_headings = first < SHARE;
}

static lf_cell *add_row(const telling *state)
{
    return lf_section_add_row(state->answer->result) + state->fields;
}

static const char *name_of(const telling *state, size_t index)
{
    return state->answer->config_names[state->configs->items[index]];
}

/* The title of what is told of one config. It is named only if there are others. */
static const char *title_in(const telling *state, const char *title, size_t index)
{
    return state->configs->count > 1
               ? LF_JOIN(state->answer->arena, title, ", in ", name_of(state, index))
               : title;
}

/* A source, with its tabs expanded and without the indentation that all its lines have. */
typedef struct {
    lf_source_line *lines;
    size_t count;
    bool has_several_files;
} listing;

static listing list_lines(const char *source, lf_arena *arena)
{
    enum { TAB = 4 };
    size_t most = 1, indent = SIZE_MAX;
    for (const char *at = source; (at = strchr(at, '\n')); at++)
        most++;
    listing it = {.lines = lf_arena_alloc(arena, most, sizeof *it.lines)};
    lf_source_line line = {0};
    for (lf_span rest = lf_span_of(source); lf_take_source_line(&rest, &line);) {
        char *text = lf_arena_alloc(arena, TAB * line.text.size + 1, 1);
        size_t size = 0;
        for (size_t i = 0; i < line.text.size; i++)
            do
                text[size++] = (char)(line.text.data[i] == '\t' ? ' ' : line.text.data[i]);
            while (line.text.data[i] == '\t' && size % TAB);
        indent = size ? LF_MIN(indent, strspn(text, " ")) : indent;
        it.lines[it.count++] = (lf_source_line){line.file, {text, size}, line.number};
        it.has_several_files |= !lf_same_spans(line.file, it.lines->file);
    }
    for (size_t i = 0; i < it.count; i++)
        it.lines[i].text = lf_from(it.lines[i].text, LF_MIN(indent, it.lines[i].text.size));
    return it;
}

static void add_line(const telling *state, const listing *it, size_t index, const char *mark)
{
    const lf_source_line *line = &it->lines[index];
    lf_cell *row = add_row(state);
    row[MARK].text = mark;
    row[LINE].text = it->has_several_files
                         ? lf_arena_format(state->answer->arena, "%.*s:%d", (int)line->file.size,
                                           line->file.data, line->number)
                         : lf_arena_format(state->answer->arena, "%d", line->number);
    row[CODE].text = line->text.data;
}

static int32_t *number_lines(const listing *it, lf_interner *texts, lf_arena *arena)
{
    int32_t *numbers = lf_arena_alloc(arena, it->count, sizeof *numbers);
    for (size_t i = 0; i < it->count; i++)
        numbers[i] = lf_intern(texts, lf_trim(it->lines[i].text));
    return numbers;
}

static bool is_beside_a_change(const bool *kept, size_t count, size_t line)
{
    return (line && !kept[line - 1]) || (line + 1 < count && !kept[line + 1]);
}

static void add_changed_lines(const telling *state, size_t base, size_t other)
{
    lf_arena *arena = state->answer->arena;
    const listing old = list_lines(state->details[base].source, arena),
                  now = list_lines(state->details[other].source, arena);
    bool *old_kept = lf_arena_alloc(arena, old.count + now.count, sizeof(bool)),
         *now_kept = old_kept + old.count;
    lf_interner texts = {0};
    const int32_t *old_numbers = number_lines(&old, &texts, arena);
    lf_find_common(old_numbers, old.count, number_lines(&now, &texts, arena), now.count, old_kept,
                   now_kept);
    lf_interner_free(&texts);
    begin(state, MARK, CODE,
          lf_arena_format(arena,
                          "How its source changed from %s (-) to %s (+), ignoring indentation",
                          name_of(state, base), name_of(state, other)));
    for (size_t i = 0, j = 0; i < old.count || j < now.count; i++, j++) {
        for (; i < old.count && !old_kept[i]; i++)
            add_line(state, &old, i, "-");
        for (; j < now.count && !now_kept[j]; j++)
            add_line(state, &now, j, "+");
        /* Without its neighbours, a line that has moved looks as if it were only indented. */
        if (j < now.count && (is_beside_a_change(old_kept, old.count, i) ||
                              is_beside_a_change(now_kept, now.count, j)))
            add_line(state, &now, j, "");
    }
    lf_section_end(state->answer->result, LF_NO_FIELD, LINES_SHOWN);
}

static void add_source(const telling *state, size_t index)
{
    const listing it = list_lines(state->details[index].source, state->answer->arena);
    begin(state, MARK, CODE, title_in(state, "Its source", index));
    for (size_t i = 0; i < it.count; i++)
        add_line(state, &it, i, "");
    lf_section_end(state->answer->result, LF_NO_FIELD, LINES_SHOWN);
}

/* The source less its numbers and indentation, so that a loop that has only moved is the same. */
static const char *source_key(const telling *state, size_t index)
{
    lf_buffer key = {0};
    lf_source_line line = {0};
    for (lf_span rest = lf_span_of(state->details[index].source);
         lf_take_source_line(&rest, &line);)
        lf_buffer_format(&key, "%.*s\n", (int)lf_trim(line.text).size, lf_trim(line.text).data);
    const char *kept = lf_arena_text(state->answer->arena, lf_buffer_text(&key));
    lf_buffer_free(&key);
    return *state->details[index].source ? kept : NULL;
}

static void add_item(const telling *state, const lf_detail_row *it, const char *remark,
                     bool has_workaround)
{
    lf_cell *row = add_row(state);
    row[TITLE].text = LF_JOIN(state->answer->arena, it->title, " (", remark, ")");
    row[FINDING].text = *it->workaround || !*it->details
                            ? it->finding
                            : LF_JOIN(state->answer->arena, it->finding, "\n", it->details);
    row[WORKAROUND].text = has_workaround ? it->workaround : "";
}

static void add_advice(const telling *state, size_t index)
{
    const lf_detail_rows advice = state->details[index].advice;
    begin(state, TITLE, WORKAROUND, title_in(state, "MAQAO's advice", index));
    for (size_t i = 0; i < advice.count; i++)
        add_item(state, &advice.items[i], advice.items[i].confidence, true);
    lf_section_end(state->answer->result, LF_NO_FIELD, ITEMS_SHOWN);
}

static const lf_detail_row *find_item(lf_detail_rows advice, const char *title)
{
    for (size_t i = 0; i < advice.count; i++)
        if (lf_same(advice.items[i].title, title))
            return &advice.items[i];
    return NULL;
}

static void add_changed_advice(const telling *state, size_t base, size_t other)
{
    const lf_detail_rows old = state->details[base].advice, now = state->details[other].advice;
    begin(state, TITLE, WORKAROUND,
          lf_arena_format(state->answer->arena, "How the advice changed from %s to %s",
                          name_of(state, base), name_of(state, other)));
    for (size_t i = 0; i < old.count; i++)
        if (!find_item(now, old.items[i].title))
            add_row(state)[TITLE].text =
                LF_JOIN(state->answer->arena, old.items[i].title, " (gone)");
    for (size_t i = 0; i < now.count; i++) {
        const lf_detail_row *it = &now.items[i], *before = find_item(old, it->title);
        const bool has_new_workaround = !before || !lf_same(before->workaround, it->workaround);
        if (has_new_workaround || !lf_same(before->finding, it->finding))
            add_item(state, it, before ? "changed" : "new", has_new_workaround);
    }
    lf_section_end(state->answer->result, LF_NO_FIELD, ITEMS_SHOWN);
}

static const char *advice_key(const telling *state, size_t index)
{
    const lf_part_detail *it = &state->details[index];
    const char *key = "";
    for (size_t i = 0; i < it->advice.count; i++)
        key = LF_JOIN(state->answer->arena, key, it->advice.items[i].title,
                      it->advice.items[i].finding, it->advice.items[i].workaround);
    return *key ? key : NULL;
}

/* How one sort of detail is told. */
typedef struct {
    const char *noun;
    const char *(*key)(const telling *state, size_t index); /* NULL if the config has none */
    void (*add_whole)(const telling *state, size_t index);
    void (*add_changes)(const telling *state, size_t base, size_t other);
} topic;

/* Tells of the first config that has any, and of each other that differs from all before it. */
static void tell(const telling *state, const topic *it)
{
    lf_result *result = state->answer->result;
    lf_interner seen = {0};
    lf_texts untold = {0};
    size_t base = 0;
    while (base < state->configs->count && !it->key(state, base))
        base++;
    for (size_t n = 0; base < state->configs->count && n < state->configs->count; n++) {
        const size_t i = (base + n) % state->configs->count, known = seen.keys.count;
        const char *key = it->key(state, i);
        if (!key || (size_t)lf_intern(&seen, lf_span_of(key)) < known)
            continue;
        if (!known)
            it->add_whole(state, i);
        else if (known <= DIFFERENCES_SHOWN || !lf_result_is_summary(result))
            it->add_changes(state, base, i);
        else
            LF_PUSH(untold, name_of(state, i));
    }
    if (untold.count)
        lf_section_note(result, "The %s also differs in: %s; --where chooses among them.", it->noun,
                        lf_list(state->answer->arena, untold.items, untold.count, 4));
    free(untold.items);
    lf_interner_free(&seen);
}

static void add_callers(const telling *state, size_t index, const char *title)
{
    const lf_answer *answer = state->answer;
    const lf_callers callers = state->details[index].callers;
    double rest_pct = 100;
    begin(state, SHARE, OWN_CALLER, title_in(state, title, index));
    for (const lf_caller *it = callers.items; it < callers.items + callers.count; it++) {
        lf_cell *row = add_row(state);
        rest_pct -= row[SHARE].number = it->share_pct;
        row[CALLER].text = lf_short_name(answer, it->name);
        row[PLACES].text = it->places;
        if (*it->own_callee)
            row[OWN_CALLER].text = LF_JOIN(answer->arena, lf_short_name(answer, it->own_name),
                                           *it->own_places ? " at " : "", it->own_places,
                                           " through ", lf_short_name(answer, it->own_callee));
    }
    lf_section_end(answer->result, LF_NO_FIELD, ITEMS_SHOWN);
    if (rest_pct >= 1)
        lf_section_note(answer->result, "For the other %.1f%% the report gives no caller.",
                        rest_pct);
}

void lf_add_detail_sections(const lf_answer *answer, int fields, int32_t part,
                            const lf_part_list *configs, lf_detail_choice choice)
{
    if (!answer->result->view.for_people)
        return;
    const lf_of of = answer->catalog->of;
    const telling state = {answer, fields, configs,
                           lf_arena_alloc(answer->arena, configs->count, sizeof(lf_part_detail))};
    bool has_any = false, others_have = false;
    for (size_t i = 0; i < configs->count; i++) {
        const lf_part_detail it = lf_detail_in(answer, configs->items[i], of, part);
        has_any |= *it.source || it.advice.count || it.callers.count;
        others_have |= lf_fetch_detail(answer->detail, configs->items[i])->count > 0;
        state.details[i] = it;
    }
    if (others_have && !has_any)
        lf_section_note(answer->result, "The store has no source, advice or callers for it. It "
                                        "keeps them for the hottest loops and functions of a run.");
    if (choice.source_and_advice) {
        tell(&state, &(topic){"source", source_key, add_source, add_changed_lines});
        tell(&state, &(topic){"advice", advice_key, add_advice, add_changed_advice});
    }
    size_t first = 0;
    while (first < configs->count && !state.details[first].callers.count)
        first++;
    if (choice.callers && first < configs->count)
        add_callers(&state, first, of == LF_OF_LOOP ? "Who calls its function" : "Who calls it");
}
