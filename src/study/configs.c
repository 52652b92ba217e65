#include "study/configs.h"

#include "analyze/statistics/summary.h"
#include "base/intern.h"
#include "base/log.h"
#include "base/unique.h"
#include "base/words.h"
#include "study/commands.h"
#include "study/declared.h"
#include "study/vocabulary.h"

/* Where a label's value stands in a name as a whole word or number; else NULL. */
static const char *find_value(const char *name, const char *value)
{
    size_t size = strlen(value);
    for (const char *at = name; (at = strstr(at, value)); at++) {
        bool starts =
            at == name || (lf_is_digit(*at) ? !lf_is_digit(at[-1]) : !lf_is_letter(at[-1]));
        if (starts &&
            (lf_is_digit(at[size - 1]) ? !lf_is_digit(at[size]) : !lf_is_letter(at[size])))
            return at;
    }
    return NULL;
}

/* Takes the app from a path. A label's value in the export's name differs from run to run, so only
 * what precedes it is used: amg in amg-gcc. If that says nothing, the folders above are tried. */
static const char *app_from_path(const char *path, lf_pairs given, lf_arena *arena)
{
    for (lf_span own = lf_export_name(path); own.size;) {
        char *name = lf_arena_span(arena, own);
        size_t size = own.size;
        for (size_t k = 0; k < given.count; k++) {
            const char *found = find_value(name, given.items[k].value);
            size = found ? LF_MIN(size, (size_t)(found - name)) : size;
        }
        while (size && size < own.size && strchr("-_. ", name[size - 1]))
            size--;
        if (size == own.size ? *name != '.' : size > 1 && !lf_is_general_word(lf_before(own, size)))
            return lf_arena_span(arena, lf_before(own, size));
        own = own.data > path ? lf_last_component((lf_span){path, (size_t)(own.data - path) - 1})
                              : lf_span_of("");
    }
    return "app";
}

static void add_count(lf_pairs *labels, lf_arena *arena, const char *key, int32_t count)
{
    if (count > 0)
        lf_pairs_set(labels, arena, key, lf_arena_format(arena, "%d", count));
}

lf_pairs lf_all_labels(const lf_stated_run *run, const char *path, lf_pairs given, lf_arena *arena)
{
    lf_pairs labels = {0};
    if (!lf_pairs_get(given, "app"))
        lf_pairs_set(
            &labels, arena, "app",
            *run->executable
                ? lf_arena_span(arena, lf_parse_command(run->executable, run->command).executable)
                : app_from_path(path, given, arena));
    add_count(&labels, arena, "processes", run->processes);
    add_count(&labels, arena, "threads", run->threads);
    if (run->kind == LF_STABILITY)
        lf_pairs_set(&labels, arena, "repeat", lf_arena_format(arena, "%zu", run->index));
    lf_pairs_merge(&labels, arena, given);
    return labels;
}

static bool is_one_of_many(lf_export_kind kind, const lf_labelled_run *entry)
{
    return (kind == LF_SCALABILITY || kind == LF_COMPARE) && !entry->has_own_repeat;
}

static lf_export_kind kind_of(const lf_catalog *catalog, size_t run)
{
    return (lf_export_kind)catalog->exports.kind[catalog->runs.export[run]];
}

static void add_labels(lf_buffer *key, lf_pairs labels)
{
    for (size_t i = 0; i < labels.count; i++)
        if (!lf_same(labels.items[i].key, "repeat")) {
            lf_pack_text(key, labels.items[i].key);
            lf_pack_text(key, labels.items[i].value);
        }
}

static bool add_key_of_repeats(lf_export_kind kind, const lf_labelled_run *entry, lf_buffer *key)
{
    if (!lf_pairs_get(entry->given, "repeat"))
        return false;
    /* When a whole compare export is repeated, only their names tell its runs apart. */
    lf_pack_text(key, is_one_of_many(kind, entry) ? entry->name : "");
    add_labels(key, entry->all);
    return true;
}

bool lf_key_of_repeats(lf_export_kind kind, const lf_labelled_run *run, lf_buffer *key)
{
    key->size = 0;
    return add_key_of_repeats(kind, run, key);
}

/* Why a run is set apart from its config. */
typedef enum { COUNTS, SUPERSEDED, COPIED } standing;

/* Runs with equal keys are one config. */
static void make_key(const lf_catalog *catalog, const lf_labelled_run *entry, size_t run,
                     standing why, lf_buffer *key)
{
    lf_export_kind kind = kind_of(catalog, run);
    int64_t head[] = {why, -1, -1};
    if (!lf_pairs_get(entry->given, "repeat")) {
        head[1] = catalog->runs.export[run];
        head[2] = kind == LF_STABILITY ? -1 : (int64_t)run;
    }
    key->size = 0;
    LF_PACK(key, head);
    if (!add_key_of_repeats(kind, entry, key))
        add_labels(key, entry->given);
}

/* Returns each run's standing, in a list that the caller frees. An execution counts once in a
 * config: as its original if that is in the config, else as its first copy. */
static standing *find_standings(const lf_catalog *catalog, const lf_labelled_run *entries)
{
    const lf_runs *runs = &catalog->runs;
    standing *standings = lf_zalloc(runs->rows, sizeof *standings);
    lf_interner counted = {0};
    lf_buffer key = {0}, original_key = {0};
    for (size_t run = 0; run < runs->rows; run++) {
        int32_t original = runs->copy_of[run];
        if (catalog->exports.superseded[runs->export[run]])
            standings[run] = SUPERSEDED;
        if (original < 0)
            continue;
        make_key(catalog, &entries[run], run, COUNTS, &key);
        make_key(catalog, &entries[original], (size_t)original, COUNTS, &original_key);
        bool is_with_original = lf_same_spans(lf_buffer_span(&key), lf_buffer_span(&original_key));
        LF_PACK(&key, original);
        size_t known = counted.keys.count;
        if (is_with_original || (size_t)lf_intern(&counted, lf_buffer_span(&key)) < known)
            standings[run] = COPIED;
    }
    lf_buffer_free(&original_key);
    lf_buffer_free(&key);
    lf_interner_free(&counted);
    return standings;
}

typedef struct {
    const lf_catalog *catalog;
    const lf_labelled_run *entries;
    const int32_t *first_runs;
    const standing *standings;   /* by run */
    const char *const *machines; /* by run; see find_mixed_machines */
} naming;

/* Names that clash get more detail: first the config's layout, then ever more of its path. */
enum { MOST_OF_PATH = 5, MOST_DETAIL = MOST_OF_PATH + 1 };

/* Returns the export's name for detail 0, and a longer end of its path for each higher detail. */
static const char *tail_of(lf_arena *arena, const char *path, int detail)
{
    if (!detail)
        return lf_arena_span(arena, lf_export_name(path));
    const char *start = path + strlen(path);
    for (int slashes = 0; start > path; start--)
        if (start[-1] == '/' && ++slashes > detail && detail < MOST_OF_PATH - 1)
            break;
    return start;
}

static const char *list_labels(lf_arena *arena, lf_pairs labels)
{
    lf_buffer list = {0};
    for (size_t i = 0; i < labels.count; i++) {
        const lf_pair *label = &labels.items[i];
        if (!lf_same(label->key, "app") && !lf_same(label->key, "repeat"))
            lf_buffer_format(&list, "%s%s=%s", list.size ? "," : "", label->key, label->value);
    }
    const char *text = lf_arena_text(arena, lf_buffer_text(&list));
    lf_buffer_free(&list);
    return text;
}

static const char *name_by_run(const naming *state, lf_arena *arena, size_t run, int detail)
{
    const lf_labelled_run *entry = &state->entries[run];
    const char *path = state->catalog->exports.path[state->catalog->runs.export[run]];
    bool has_layout = detail && lf_pairs_get(entry->given, "repeat");
    bool is_nameless = lf_is_made_up_name(lf_export_name(path));
    const char *labels = list_labels(arena, has_layout || is_nameless ? entry->all : entry->given);
    detail -= detail > 0;
    bool by_name = is_one_of_many(kind_of(state->catalog, run), entry);
    if (!by_name && !*labels)
        return tail_of(arena, path, detail);
    const char *own = by_name ? entry->name : labels;
    if (!detail)
        return own;
    return lf_arena_format(
        arena, "%s/%s",
        by_name && *labels && detail == 1 ? labels : tail_of(arena, path, detail - 1), own);
}

static const char *name_config(const void *context, lf_arena *arena, size_t config, int detail)
{
    const naming *state = context;
    size_t run = (size_t)state->first_runs[config];
    const char *name = name_by_run(state, arena, run, detail);
    if (*state->machines[run])
        name = LF_JOIN(arena, name, ",machine=", lf_short_machine(state->machines[run], arena));
    if (state->standings[run] == COUNTS)
        return name;
    return lf_arena_format(arena, "%s (%s)", name,
                           state->standings[run] == SUPERSEDED ? "superseded" : "copies");
}

/* Sets each config's workers to the lower median of its runs', so that a stray helper thread in one
 * repeat does not change them. */
static void count_workers(lf_catalog *catalog)
{
    const lf_runs *runs = &catalog->runs;
    lf_configs *configs = &catalog->configs;
    size_t *next = lf_zalloc(configs->rows + 1, sizeof *next);
    double *workers = lf_alloc(runs->rows, sizeof *workers);
    for (size_t config = 0; config < configs->rows; config++)
        next[config + 1] = next[config] + (size_t)configs->run_count[config];
    for (size_t run = 0; run < runs->rows; run++)
        workers[next[runs->config[run]]++] =
            lf_table_number(&runs->table, LF_INDEX(runs, workers), run);
    for (size_t config = 0; config < configs->rows; config++) {
        double *own = workers + next[config] - configs->run_count[config];
        int32_t known = lf_summarize(own, (size_t)configs->run_count[config]).n;
        configs->workers[config] = known ? (int32_t)own[(known - 1) / 2] : -1;
    }
    free(workers);
    free(next);
}

/* Two runs with every label equal, `repeat` too, are probably one run that was given twice. */
static void warn_of_equal_repeats(const lf_catalog *catalog, const lf_labelled_run *entries)
{
    lf_interner seen = {0};
    lf_buffer key = {0};
    int32_t *exports = lf_alloc(catalog->runs.rows, sizeof *exports);
    for (size_t run = 0; run < catalog->runs.rows; run++) {
        const char *repeat = lf_pairs_get(entries[run].given, "repeat");
        size_t known = seen.keys.count;
        if (catalog->configs.excluded[catalog->runs.config[run]])
            continue;
        key.size = 0;
        LF_PACK(&key, catalog->runs.config[run]);
        lf_pack_text(&key, repeat ? repeat : "");
        size_t number = (size_t)lf_intern(&seen, lf_buffer_span(&key));
        if (number == known) {
            exports[number] = catalog->runs.export[run];
        } else if (exports[number] != catalog->runs.export[run]) {
            lf_log_warning("%s and %s have the same labels, repeat=%s too; both count as repeats",
                           catalog->exports.path[exports[number]],
                           catalog->exports.path[catalog->runs.export[run]], repeat ? repeat : "");
            break;
        }
    }
    free(exports);
    lf_buffer_free(&key);
    lf_interner_free(&seen);
}

/* By run: its machine, if the runs that would be its repeats state several; else "". The caller
 * frees the list. */
static const char **find_mixed_machines(const lf_catalog *catalog, const int32_t *sets,
                                        bool may_mix)
{
    size_t runs = catalog->runs.rows;
    const char **machines = lf_alloc(runs, sizeof *machines);
    const char **firsts = lf_zalloc(runs, sizeof *firsts); /* by set */
    bool *is_mixed = lf_zalloc(runs, sizeof *is_mixed);
    for (size_t run = 0; run < runs; run++) {
        machines[run] = may_mix ? "" : lf_machine_of(catalog, (int32_t)run);
        if (*machines[run] && !firsts[sets[run]])
            firsts[sets[run]] = machines[run];
        else if (*machines[run])
            is_mixed[sets[run]] |= !lf_same(firsts[sets[run]], machines[run]);
    }
    for (size_t run = 0; run < runs; run++)
        machines[run] = is_mixed[sets[run]] ? machines[run] : "";
    free(is_mixed);
    free(firsts);
    return machines;
}

void lf_assign_configs(lf_catalog *catalog, const lf_labelled_run *entries, lf_conditions across)
{
    lf_configs *configs = &catalog->configs;
    int32_t *first_runs = lf_alloc(catalog->runs.rows, sizeof *first_runs);
    standing *standings = find_standings(catalog, entries);
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (size_t run = 0; run < catalog->runs.rows; run++) {
        make_key(catalog, &entries[run], run, standings[run], &key);
        catalog->runs.config[run] = lf_intern(&keys, lf_buffer_span(&key));
    }
    const char **machines =
        find_mixed_machines(catalog, catalog->runs.config, across & 1U << LF_CPU);
    lf_interner_free(&keys);
    for (size_t run = 0; run < catalog->runs.rows; run++) {
        key.size = 0;
        LF_PACK(&key, catalog->runs.config[run]);
        lf_pack_text(&key, machines[run]);
        int32_t config = catalog->runs.config[run] = lf_intern(&keys, lf_buffer_span(&key));
        if ((size_t)config == configs->rows) {
            lf_table_add_row(&configs->table);
            configs->app[config] = catalog->runs.app[run];
            configs->run_count[config] = 0;
            configs->excluded[config] = (int8_t)(standings[run] != COUNTS);
            first_runs[config] = (int32_t)run;
        }
        configs->run_count[config]++;
    }
    count_workers(catalog);
    warn_of_equal_repeats(catalog, entries);
    lf_unique_names(name_config, &(naming){catalog, entries, first_runs, standings, machines},
                    MOST_DETAIL, configs->app, configs->rows, &catalog->arena, configs->name);
    lf_buffer_free(&key);
    lf_interner_free(&keys);
    free(machines);
    free(standings);
    free(first_runs);
}
