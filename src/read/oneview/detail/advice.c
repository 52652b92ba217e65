#include "read/oneview/detail/advice.h"

#include "read/text/html.h"

static const char *const confidences[] = {"gain", "potential", "hint"};

enum { TITLE, FINDING, DETAILS, WORKAROUND, PIECES };

/* The texts of an item, as the report writes them. */
typedef struct {
    lf_span pieces[PIECES];
    size_t confidence;
} item;

typedef LF_VECTOR(item) item_list;
typedef const char *decoding(lf_span written, lf_arena *arena);

/* CQA also reports what is well, and describes every loop. Such items have no workaround, but nor
 * do some problems, such as calls. */
static bool is_problem(const item *it)
{
    static const char *const descriptions[] = {"Matching between", "Type of elements",
                                               "Arithmetic intensity", "FMA",
                                               "Execution units bottlenecks"};
    if (it->pieces[WORKAROUND].size)
        return true;
    for (size_t i = 0; i < LF_COUNT(descriptions); i++)
        if (lf_has_prefix(it->pieces[TITLE], descriptions[i]))
            return false;
    return it->pieces[TITLE].size && !lf_contains(it->pieces[FINDING], "fully vectorized");
}

static void add_problems(item_list items, decoding *decode, lf_detail_row spot, lf_arena *arena,
                         lf_detail_list *list)
{
    for (size_t confidence = 0; confidence < LF_COUNT(confidences); confidence++) {
        for (size_t i = 0; i < items.count; i++) {
            const item *it = &items.items[i];
            if (it->confidence != confidence || !is_problem(it))
                continue;
            spot.confidence = confidences[confidence];
            spot.title = decode(it->pieces[TITLE], arena);
            spot.finding = decode(it->pieces[FINDING], arena);
            spot.details = decode(it->pieces[DETAILS], arena);
            spot.workaround = decode(it->pieces[WORKAROUND], arena);
            LF_PUSH(*list, spot);
        }
    }
}

static const char *trimmed(char *text, size_t size)
{
    while (size && lf_is_space(text[size - 1]))
        size--;
    text[size] = '\0';
    return text + strspn(text, "\n");
}

/* Undoes the escapes, and drops marks such as <<image_vec_align>>, which stand for pictures and for
 * lists of paths. */
static const char *decode_string(lf_span written, lf_arena *arena)
{
    char *text = lf_arena_span(arena, written), *out = text;
    for (const char *at = text;;) {
        const size_t plain = strcspn(at, "\\<");
        memmove(out, at, plain);
        out += plain;
        at += plain;
        if (!*at)
            return trimmed(text, (size_t)(out - text));
        const size_t mark = at[0] == '<' && at[1] == '<' ? strcspn(at, "> \\") : 0;
        if (mark && at[mark] == '>' && at[mark + 1] == '>') {
            at += mark + 2;
        } else if (at[0] == '\\' && at[1]) {
            *out++ = (char)(at[1] == 'n' ? '\n' : at[1] == 't' ? ' ' : at[1]);
            at += 2;
        } else {
            *out++ = *at++;
        }
    }
}

/* Takes a string after its opening quote. False if it has no end. */
static bool take_string(lf_span *text, lf_span *string)
{
    for (const char *quote = text->data;
         (quote = memchr(quote, '"', text->size - (size_t)(quote - text->data))); quote++) {
        size_t backslashes = 0;
        *string = lf_before(*text, (size_t)(quote - text->data));
        while (backslashes < string->size && string->data[string->size - 1 - backslashes] == '\\')
            backslashes++;
        if (backslashes % 2 == 0) {
            *text = lf_from(*text, string->size + 1);
            return true;
        }
    }
    return false;
}

/* Where the reading of AVG is. Its depth is 1 in AVG, 2 in a list and 3 in an item. */
typedef struct {
    int64_t depth;
    lf_span word, key; /* the last word or string, and the key whose value is next */
    size_t confidence; /* of the current list, or none of them */
    size_t lists;      /* how many lists of a confidence have ended */
    item_list items;
} position;

static size_t index_of(lf_span word, const char *const *words, size_t count)
{
    size_t i = 0;
    while (i < count && !lf_span_is(word, words[i]))
        i++;
    return i;
}

static void note_string(position *at)
{
    static const char *const keys[PIECES] = {"title", "txt", "details", "workaround"};
    if (at->depth != 3 || at->confidence == LF_COUNT(confidences) || !at->key.size)
        return;
    const size_t piece = index_of(at->key, keys, PIECES);
    if (piece < PIECES)
        at->items.items[at->items.count - 1].pieces[piece] = at->word;
    at->key.size = 0;
}

static void note_mark(position *at, char mark)
{
    if (mark == '{' || mark == '[') {
        if (++at->depth == 2)
            at->confidence = index_of(at->key, confidences, LF_COUNT(confidences));
        else if (at->depth == 3 && at->confidence < LF_COUNT(confidences))
            LF_PUSH(at->items, (item){{{"", 0}, {"", 0}, {"", 0}, {"", 0}}, at->confidence});
    } else if (mark == '}' || mark == ']') {
        at->lists += --at->depth == 1 && at->confidence < LF_COUNT(confidences);
    }
    at->key = mark == '=' || mark == ':' ? at->word : lf_span_of("");
}

/* Reads the value of AVG. The Lua and the JSON differ only in their brackets and in how they write
 * a key, and the JSON is often invalid, so one scanner serves both. False if it has no end. */
static bool scan_average(lf_span text, position *at)
{
    while (text.size && at->lists < LF_COUNT(confidences)) {
        const char byte = text.data[0];
        size_t size = 1;
        if (byte == ' ')
            size = strspn(text.data, " ");
        while (lf_is_letter(byte) && size < text.size && lf_is_letter(text.data[size]))
            size++;
        if (lf_is_letter(byte))
            at->word = lf_before(text, size);
        text = lf_from(text, LF_MIN(size, text.size));
        if (byte == '"') {
            if (!take_string(&text, &at->word))
                return false;
            note_string(at);
        } else if (!lf_is_letter(byte) && !lf_is_space(byte)) {
            note_mark(at, byte);
            if (at->depth < 1 && (byte == '}' || byte == ']'))
                return true;
        }
    }
    return at->lists == LF_COUNT(confidences);
}

/* What follows the key AVG, or an empty span. It is sought by name, since the keys come in any
 * order and most of the file is assembly code. */
static lf_span find_average(lf_span text)
{
    for (const char *at = text.data; (at = strstr(at, "AVG")); at++) {
        lf_span rest = lf_from(text, (size_t)(at - text.data) + strlen("AVG"));
        if (at > text.data && strchr("\" \t\n", at[-1]) &&
            (lf_take_prefix(&rest, "\":") || lf_take_prefix(&rest, " =")))
            return rest;
    }
    return lf_before(text, 0);
}

bool lf_advice_in_file(lf_rows *rows, lf_detail_row spot, lf_arena *arena, lf_detail_list *list)
{
    const lf_span average = find_average(rows->text);
    position at = {.confidence = LF_COUNT(confidences)};
    /* A loop that CQA could not analyse has no AVG. */
    const bool is_whole =
        average.size ? scan_average(average, &at) : lf_has_suffix(lf_trim(rows->text), "}");
    if (is_whole)
        add_problems(at.items, decode_string, spot, arena, list);
    free(at.items.items);
    rows->row_offset = rows->text.size;
    return is_whole || lf_rows_fail(rows, "the file is cut off, or is no report of CQA");
}

/* Turns markup into the plain text that the files have. A hidden item of a list is a path. */
static const char *decode_markup(lf_span markup, lf_arena *arena)
{
    lf_buffer text = {0};
    for (int lists = 0; markup.size;) {
        const lf_span words = lf_take_until(&markup, '<');
        lf_buffer_add(&text, words.data, words.size);
        const lf_span tag = lf_take_until(&markup, '>');
        lists += lf_has_prefix(tag, "ul") - lf_has_prefix(tag, "/ul");
        if (lf_contains(tag, "_list_hidden") || lf_contains(tag, "onclick")) {
            (void)lf_take_until(&markup, '>');
        } else if (lf_is_word(tag, "li") || lf_has_prefix(tag, "br")) {
            while (text.size && lf_is_space(text.data[text.size - 1]))
                text.size--;
            lf_buffer_add_text(&text, lf_has_prefix(tag, "br") ? "\n"
                                      : lists > 1              ? "\n  * "
                                                               : "\n - ");
        }
    }
    lf_decode_entities(&text, 0);
    const char *kept = trimmed(lf_arena_text(arena, lf_buffer_text(&text)), text.size);
    lf_buffer_free(&text);
    return kept;
}

/* Takes what precedes `word`, and the word. If it is missing, takes everything. */
static lf_span take_before(lf_span *text, const char *word)
{
    const lf_span all = *text;
    if (lf_take_through(text, word))
        return lf_before(all, all.size - text->size - strlen(word));
    *text = lf_from(all, all.size);
    return all;
}

/* An item is a box with a heading, and the boxes Details and Workaround follow its text. */
static void scan_tab(lf_span tab, size_t confidence, item_list *items)
{
    for (const size_t first = items->count; lf_take_through(&tab, "<h3 class=\"_header\">");) {
        const lf_span title = take_before(&tab, "</h3>");
        (void)lf_take_through(&tab, "_content\">");
        lf_span content = take_before(&tab, "<div class=\"_fixed_box\"");
        content = take_before(&content, "</div>");
        if (items->count > first && lf_is_word(title, "Details"))
            items->items[items->count - 1].pieces[DETAILS] = content;
        else if (items->count > first && lf_is_word(title, "Workaround"))
            items->items[items->count - 1].pieces[WORKAROUND] = content;
        else
            LF_PUSH(*items, (item){{title, content, {"", 0}, {"", 0}}, confidence});
    }
}

void lf_advice_on_page(lf_span page, lf_detail_row spot, lf_arena *arena, lf_detail_list *list)
{
    static const char tab_start[] = "<div id=\"tab";
    const char *average = strstr(page.data, "<div id=\"loop_cqa_path_0\"");
    if (!average)
        return;
    lf_span rest = lf_from(page, (size_t)(average - page.data));
    item_list items = {0};
    (void)take_before(&rest, tab_start);
    for (size_t confidence = 0; confidence < LF_COUNT(confidences); confidence++)
        scan_tab(take_before(&rest, tab_start), confidence, &items);
    add_problems(items, decode_markup, spot, arena, list);
    free(items.items);
}
