#include "init/patterns.h"

#include "base/words.h"
#include "input/search.h"

/* Which captures are limited to digits or to the values that they have taken. */
typedef enum { ONLY_WHERE_NEEDED, THE_TELLING, ALL, LIMITS } limiting;

/* Patterns are limited as each is tried on every path, and values as a long list is hard to
 * read. */
enum { MOST_PATTERNS = 32, MOST_VALUES = 64 };
/* A pattern is tried only if it is for more than one in this many exports. */
enum { RAREST = 100 };

/* Exports that one pattern can match: their paths differ only in the stretches that vary
 * (lf_path_part), and their other labels are equal. */
typedef struct {
    LF_VECTOR(size_t) members;
    lf_labelling fixed;
    bool is_tried;
    const char *pattern; /* NULL until a pattern has passed its trial */
} shape;

typedef struct {
    const lf_survey *survey;
    const lf_labelled *labelled;
    shape *shapes;
    size_t shape_count;
    size_t *shape_of; /* by export */
    bool *is_taken;   /* by unread file: whether a pattern matches it */
    lf_arena *arena;
} writing;

static void add_wildcard(lf_buffer *pattern)
{
    if (!pattern->size || pattern->data[pattern->size - 1] != '*')
        lf_buffer_add_text(pattern, "*");
}

/* Appends text to a pattern. A job cannot spell bytes that are not UTF-8, so those become a *. */
static void add_literal(lf_buffer *pattern, lf_span text)
{
    while (text.size) {
        uint32_t code;
        size_t size = lf_utf8_decode(text, &code);
        if (!size)
            add_wildcard(pattern);
        else if (code == '*' || code == '{')
            lf_buffer_format(pattern, "{%c}", *text.data);
        else
            lf_buffer_add(pattern, text.data, size);
        text = lf_from(text, LF_MAX(size, 1));
    }
}

static const char *end_of(const lf_path_part *part)
{
    return part->text.data + part->text.size;
}

/* Appends a part's values as a capture lists them: all, or only those that the label spells
 * differently from the path. Returns whether there were any. */
static bool add_values(const writing *state, const shape *it, size_t part, bool all,
                       lf_buffer *pattern)
{
    lf_interner seen = {0};
    bool has_any = false;
    for (size_t m = 0; m < it->members.count; m++) {
        const lf_labelled *member = &state->labelled[it->members.items[m]];
        lf_span text = member->parts[part].text;
        const char *value = lf_pairs_get(member->labelling.all, member->parts[part].key);
        size_t known = seen.keys.count;
        if ((size_t)lf_intern(&seen, text) < known || (!all && lf_span_is(text, value)))
            continue;
        lf_buffer_add_text(pattern, has_any ? "|" : ":");
        add_literal(pattern, text);
        if (!lf_span_is(text, value))
            lf_buffer_format(pattern, "=%s", value);
        has_any = true;
    }
    lf_interner_free(&seen);
    return has_any;
}

static void add_capture(const writing *state, const shape *it, size_t part, limiting limit,
                        lf_buffer *pattern)
{
    const lf_labelled *first = &state->labelled[it->members.items[0]];
    const lf_path_part *own = &first->parts[part];
    bool touches = (part && end_of(own - 1) == own->text.data) ||
                   (part + 1 < first->part_count && end_of(own) == own[1].text.data);
    bool is_limited = limit > ONLY_WHERE_NEEDED || touches,
         is_telling = lf_is_known_kind(own->kind);
    lf_buffer_format(pattern, "{%s", own->key);
    size_t bare = pattern->size;
    bool is_respelt = add_values(state, it, part, false, pattern);
    if (limit == ALL || (is_telling ? is_limited && own->kind < LF_TOKEN_COMMIT : is_respelt)) {
        pattern->size = bare;
        (void)add_values(state, it, part, true, pattern);
    } else if (is_respelt) {
        lf_buffer_add_text(pattern, "|*");
    } else if (is_limited && own->kind == LF_TOKEN_NUMBER) {
        lf_buffer_add_text(pattern, ":" LF_DIGITS_ONLY);
    }
    lf_buffer_add_text(pattern, "}");
}

static bool is_same_in_all(const writing *state, const shape *it, size_t part)
{
    lf_span first = state->labelled[it->members.items[0]].parts[part].text;
    for (size_t m = 1; m < it->members.count; m++) {
        lf_span own = state->labelled[it->members.items[m]].parts[part].text;
        if (own.size != first.size || memcmp(own.data, first.data, own.size) != 0)
            return false;
    }
    return true;
}

static const char *pattern_of(const writing *state, const shape *it, limiting limit)
{
    const lf_labelled *first = &state->labelled[it->members.items[0]];
    const char *at = state->survey->exports.items[it->members.items[0]].path;
    lf_buffer pattern = {0};
    for (size_t p = 0; p < first->part_count; p++) {
        const lf_path_part *part = &first->parts[p];
        add_literal(&pattern, (lf_span){at, (size_t)(part->text.data - at)});
        if (part->key)
            add_capture(state, it, p, limit, &pattern);
        else if (is_same_in_all(state, it, p))
            add_literal(&pattern, part->text);
        else
            add_wildcard(&pattern);
        at = end_of(part);
    }
    add_literal(&pattern, lf_span_of(at));
    const char *text = lf_arena_text(state->arena, lf_buffer_text(&pattern));
    lf_buffer_free(&pattern);
    return text;
}

static lf_labelling uncaptured(const lf_labelled *it, lf_arena *arena)
{
    lf_labelling fixed = it->labelling;
    fixed.all = (lf_pairs){0};
    for (size_t k = 0; k < it->labelling.all.count; k++) {
        const lf_pair *label = &it->labelling.all.items[k];
        size_t p = 0;
        while (p < it->part_count && !(it->parts[p].key && lf_same(it->parts[p].key, label->key)))
            p++;
        if (p == it->part_count)
            lf_pairs_set(&fixed.all, arena, label->key, label->value);
    }
    return fixed;
}

static void find_shapes(writing *state)
{
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (size_t i = 0; i < state->survey->exports.count; i++) {
        const lf_labelled *it = &state->labelled[i];
        const char *at = state->survey->exports.items[i].path;
        lf_labelling fixed = uncaptured(it, state->arena);
        key.size = 0;
        lf_pack_text(&key, lf_labelling_format(&fixed, state->arena));
        for (size_t p = 0; p < it->part_count; at = end_of(&it->parts[p++])) {
            lf_buffer_add(&key, at, (size_t)(it->parts[p].text.data - at));
            lf_pack_text(&key, "");
            lf_pack_text(&key, it->parts[p].key ? it->parts[p].key : "");
        }
        lf_pack_text(&key, at);
        size_t number = state->shape_of[i] = (size_t)lf_intern(&keys, lf_buffer_span(&key));
        state->shapes[number].fixed = fixed;
        LF_PUSH(state->shapes[number].members, i);
    }
    state->shape_count = keys.keys.count;
    lf_buffer_free(&key);
    lf_interner_free(&keys);
}

/* What the search has shown of one pattern. */
typedef struct {
    size_t shape, hits;
    bool is_wrong;
} trial;

static void judge(const writing *state, const lf_found *found, int32_t number, trial *it,
                  lf_arena *scratch)
{
    const lf_labelling *wanted = &state->labelled[number].labelling;
    lf_labelling given = {.all = found->captures};
    if (!found->is_unlabelled)
        lf_labelling_merge(&given, scratch, &state->shapes[it->shape].fixed);
    for (size_t k = 0; k < given.all.count; k++) {
        const char *value = lf_pairs_get(wanted->all, given.all.items[k].key);
        it->is_wrong |= !value || !lf_same(value, given.all.items[k].value);
    }
    bool is_own = state->shape_of[number] == it->shape;
    it->is_wrong |= given.run_count && !is_own;
    it->hits += is_own && !found->is_unlabelled && given.all.count == wanted->all.count;
}

static void run_trials(writing *state, lf_job *job, trial *trials)
{
    const lf_survey *survey = state->survey;
    lf_hits hits = {0};
    lf_search(job, &job->arena, &hits);
    int32_t *numbers = lf_arena_alloc(&job->arena, hits.count, sizeof *numbers);
    for (size_t f = 0; f < hits.count; f++) {
        const lf_found *found = &hits.items[f];
        lf_span path = lf_span_of(lf_surveyed_path(survey, found->file, &job->arena));
        numbers[f] = found->kind == LF_FOUND_UNMATCHED ? -1 : lf_intern_find(&survey->paths, path);
        if (numbers[f] >= 0 && (size_t)numbers[f] < survey->exports.count)
            judge(state, found, numbers[f], &trials[found->input], &job->arena);
        else if (numbers[f] < 0 && found->kind != LF_FOUND_UNMATCHED)
            trials[found->input].is_wrong |=
                lf_intern_find(&survey->copies, path) < 0 &&
                (found->named || lf_intern_find(&survey->other_files, path) < 0);
    }
    for (size_t i = 0; i < job->inputs.count; i++) {
        shape *it = &state->shapes[trials[i].shape];
        trials[i].is_wrong |= trials[i].hits < it->members.count;
        it->pattern = trials[i].is_wrong ? NULL : job->inputs.items[i].path;
    }
    for (size_t f = 0; f < hits.count; f++)
        if (numbers[f] >= (int32_t)survey->exports.count && !trials[hits.items[f].input].is_wrong)
            state->is_taken[(size_t)numbers[f] - survey->exports.count] = true;
    free(hits.items);
}

static size_t count_of(char mark, const char *text)
{
    size_t count = 0;
    for (; *text; text++)
        count += *text == mark;
    return count;
}

static int largest_first(const void *a, const void *b)
{
    const shape *x = *(shape *const *)a, *y = *(shape *const *)b;
    return x->members.count != y->members.count ? LF_ORDER(y->members.count, x->members.count)
                                                : LF_ORDER(x, y);
}

static void choose_shapes_to_try(const writing *state)
{
    shape **order = lf_alloc(state->shape_count, sizeof(shape *));
    for (size_t s = 0; s < state->shape_count; s++)
        order[s] = &state->shapes[s];
    lf_sort(order, state->shape_count, sizeof(shape *), largest_first);
    for (size_t s = 0; s < LF_MIN(state->shape_count, (size_t)MOST_PATTERNS); s++)
        order[s]->is_tried =
            order[s]->members.count > LF_MAX(state->survey->exports.count / RAREST, (size_t)1) &&
            !state->survey->has_sides;
    free(order);
}

static void try_patterns(writing *state, limiting limit)
{
    lf_job job = lf_job_empty();
    job.directory = state->survey->job_directory;
    trial *trials = lf_arena_alloc(&job.arena, state->shape_count, sizeof *trials);
    for (size_t s = 0; s < state->shape_count; s++) {
        const shape *it = &state->shapes[s];
        if (it->pattern || !it->is_tried)
            continue;
        lf_input input = {.path = pattern_of(state, it, limit), .from_job_file = true};
        if (!lf_is_utf8(lf_span_of(input.path)) || count_of('|', input.path) > MOST_VALUES ||
            lf_pattern_parse(input.path, &job.arena, &input.pattern))
            continue;
        trials[job.inputs.count].shape = s;
        LF_PUSH(job.inputs, input);
    }
    if (job.inputs.count)
        run_trials(state, &job, trials);
    lf_job_free(&job);
}

static lf_drafted_input plain_input(const char *path, lf_labelling labelling, lf_arena *arena)
{
    lf_buffer text = {0};
    add_literal(&text, lf_span_of(path));
    lf_drafted_input it = {lf_arena_text(arena, lf_buffer_text(&text)), labelling, 1, false};
    lf_buffer_free(&text);
    return it;
}

void lf_write_patterns(const lf_survey *survey, const lf_labelled *labelled, lf_arena *arena,
                       lf_drafted_inputs *inputs)
{
    writing state = {.survey = survey,
                     .labelled = labelled,
                     .shapes = lf_arena_alloc(arena, survey->exports.count, sizeof(shape)),
                     .shape_of = lf_arena_alloc(arena, survey->exports.count, sizeof(size_t)),
                     .is_taken = lf_arena_alloc(arena, survey->unread.count, sizeof(bool)),
                     .arena = arena};
    find_shapes(&state);
    choose_shapes_to_try(&state);
    for (limiting limit = 0; limit < LIMITS; limit++)
        try_patterns(&state, limit);
    for (size_t s = 0; s < state.shape_count; s++) {
        const shape *it = &state.shapes[s];
        if (it->pattern)
            LF_PUSH(*inputs, (lf_drafted_input){it->pattern, it->fixed, it->members.count, true});
    }
    for (size_t i = 0; i < survey->exports.count; i++)
        if (!state.shapes[state.shape_of[i]].pattern)
            LF_PUSH(*inputs,
                    plain_input(survey->exports.items[i].path, labelled[i].labelling, arena));
    for (size_t i = 0; i < survey->unread.count; i++)
        if (!state.is_taken[i])
            LF_PUSH(*inputs, plain_input(survey->unread.items[i].path, (lf_labelling){0}, arena));
    for (size_t s = 0; s < state.shape_count; s++)
        free(state.shapes[s].members.items);
}
