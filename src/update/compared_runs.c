#include "update/compared_runs.h"

#include "base/words.h"
#include "model/precision.h"
#include "update/execution.h"

typedef struct {
    lf_catalog *catalog;
    const char *const *dates;         /* or NULL */
    lf_interner keys;                 /* an app, with a date or a name */
    LF_VECTOR(int32_t) firsts, lasts; /* by key: a run, or -1 */
    int32_t *next[2];                 /* by run: the next with its date, and with its name */
    lf_buffer key;
} marking;

enum { BY_DATE, BY_NAME };

static bool is_compared(const lf_catalog *catalog, size_t run)
{
    return catalog->exports.kind[catalog->runs.export[run]] == LF_COMPARE;
}

static const char *date_of(const marking *state, size_t run)
{
    return state->dates ? state->dates[run] : "";
}

/* The name of a run's directory. A compare report uses that as the name of the run. */
static lf_span directory_of(const lf_catalog *catalog, size_t run)
{
    if (!is_compared(catalog, run))
        return lf_export_name(catalog->exports.path[catalog->runs.export[run]]);
    lf_span name = lf_span_of(catalog->runs.name[run]);
    (void)lf_take_suffix(&name, "/");
    return lf_last_component(name);
}

static size_t key_of(marking *state, size_t run, int by)
{
    lf_span text =
        by == BY_DATE ? lf_span_of(date_of(state, run)) : directory_of(state->catalog, run);
    state->key.size = 0;
    LF_PACK(&state->key, by);
    lf_pack_text(&state->key, state->catalog->runs.app[run]);
    lf_buffer_add(&state->key, text.data, text.size);
    size_t key = (size_t)lf_intern(&state->keys, lf_buffer_span(&state->key));
    if (key == state->firsts.count) {
        LF_PUSH(state->firsts, -1);
        LF_PUSH(state->lasts, -1);
    }
    return key;
}

static void enrol(marking *state, size_t run, int by)
{
    size_t key = key_of(state, run, by);
    int32_t last = state->lasts.items[key];
    *(last < 0 ? &state->firsts.items[key] : &state->next[by][last]) = (int32_t)run;
    state->lasts.items[key] = (int32_t)run;
    state->next[by][run] = -1;
}

static bool took_as_long(const lf_runs *runs, size_t a, size_t b)
{
    const double *times = isnan(runs->total_time_s[a]) || isnan(runs->total_time_s[b])
                              ? runs->profiled_time_s
                              : runs->total_time_s;
    return fabs(times[a] - times[b]) <=
           fmax(lf_step_s(runs->time_step_s[a]), lf_step_s(runs->time_step_s[b])) * 1.01;
}

/* Returns a run of another export with the same time and the same date or name, or -1. A match by
 * name counts only if one of the two runs has no date. */
static int32_t find_original(marking *state, size_t run, int by)
{
    const lf_runs *runs = &state->catalog->runs;
    size_t key = key_of(state, run, by);
    int32_t other = state->firsts.items[key];
    while (other >= 0 &&
           (runs->export[other] == runs->export[run] || !took_as_long(runs, run, (size_t)other) ||
            (by == BY_NAME && *date_of(state, run) && *date_of(state, (size_t)other))))
        other = state->next[by][other];
    return other;
}

static bool may_be_original(const lf_catalog *catalog, size_t run)
{
    return catalog->runs.copy_of[run] < 0 &&
           catalog->exports.superseded[catalog->runs.export[run]] <= 0;
}

static void mark(marking *state, size_t run)
{
    bool is_dated = *date_of(state, run);
    int32_t original = is_dated ? find_original(state, run, BY_DATE) : -1;
    if (original < 0)
        original = find_original(state, run, BY_NAME);
    state->catalog->runs.copy_of[run] = original;
    /* Two compare reports may share a run whose directory is not stored. */
    if (original < 0 && is_dated)
        enrol(state, run, BY_DATE);
}

void lf_mark_compared_runs(lf_catalog *catalog)
{
    lf_runs *runs = &catalog->runs;
    if (!catalog->exports.rows || !memchr(catalog->exports.kind, LF_COMPARE, catalog->exports.rows))
        return;
    marking state = {
        .catalog = catalog,
        .dates = lf_keyed_column(&catalog->facts, "date"),
        .next = {lf_alloc(runs->rows, sizeof(int32_t)), lf_alloc(runs->rows, sizeof(int32_t))}};
    for (size_t run = 0; run < runs->rows; run++) {
        if (is_compared(catalog, run) || !may_be_original(catalog, run))
            continue;
        enrol(&state, run, BY_NAME);
        if (*date_of(&state, run))
            enrol(&state, run, BY_DATE);
    }
    for (size_t run = 0; run < runs->rows; run++)
        if (is_compared(catalog, run) && may_be_original(catalog, run))
            mark(&state, run);
    /* A run may be a copy of a compare report's run that has just become a copy itself. Point it at
     * the final original. */
    for (size_t run = 0; run < runs->rows; run++)
        if (runs->copy_of[run] >= 0 && runs->copy_of[runs->copy_of[run]] >= 0)
            runs->copy_of[run] = runs->copy_of[runs->copy_of[run]];
    lf_interner_free(&state.keys);
    lf_buffer_free(&state.key);
    free(state.firsts.items);
    free(state.lasts.items);
    free(state.next[BY_DATE]);
    free(state.next[BY_NAME]);
}
