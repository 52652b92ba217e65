#include "aggregate/configs.h"

#include "analyze/statistics/summary.h"
#include "base/intern.h"
#include "base/log.h"
#include "base/unique.h"

static bool is_one_of_many(lf_export_kind kind, const lf_run_entry *entry)
{
    return (kind == LF_SCALABILITY || kind == LF_COMPARE) && !entry->is.has_own_repeat;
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

static bool add_key_of_repeats(lf_export_kind kind, const lf_run_entry *entry, lf_buffer *key)
{
    if (!lf_pairs_get(entry->given_labels, "repeat"))
        return false;
    /* When a whole compare export is repeated, only their names tell its runs apart. */
    lf_pack_text(key, is_one_of_many(kind, entry) ? entry->name : "");
    add_labels(key, entry->labels);
    return true;
}

bool lf_key_of_repeats(const lf_export_entry *export, int32_t run, lf_buffer *key)
{
    key->size = 0;
    return add_key_of_repeats(export->is.kind, &export->runs[run], key);
}

/* Why a run is set apart from its config. */
typedef enum { COUNTS, SUPERSEDED, COPIED } standing;

/* Runs with equal keys are one config. */
static void make_key(const lf_catalog *catalog, const lf_run_entry *entry, size_t run, standing why,
                     lf_buffer *key)
{
    lf_export_kind kind = kind_of(catalog, run);
    int64_t head[] = {why, -1, -1};
    if (!lf_pairs_get(entry->given_labels, "repeat")) {
        head[1] = catalog->runs.export[run];
        head[2] = kind == LF_STABILITY ? -1 : (int64_t)run;
    }
    key->size = 0;
    LF_PACK(key, head);
    if (!add_key_of_repeats(kind, entry, key))
        add_labels(key, entry->given_labels);
}

/* An execution counts once in a config: by its original if that is there, else by its first copy.
 * The caller frees the list, which is by run. */
static standing *find_standings(const lf_catalog *catalog, const lf_run_entry *entries)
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
    const lf_run_entry *entries;
    const int32_t *first_runs;
    const standing *standings; /* by run */
} naming;

enum { MOST_DETAIL = 5 };

/* The export's name, then ever more of its path. */
static const char *tail_of(lf_arena *arena, const char *path, int detail)
{
    if (!detail)
        return lf_arena_span(arena, lf_export_name(path));
    const char *start = path + strlen(path);
    for (int slashes = 0; start > path; start--)
        if (start[-1] == '/' && ++slashes > detail && detail < MOST_DETAIL - 1)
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
    const lf_run_entry *entry = &state->entries[run];
    const char *path = state->catalog->exports.path[state->catalog->runs.export[run]];
    const char *labels = list_labels(arena, entry->given_labels);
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
    if (state->standings[run] == COUNTS)
        return name;
    return lf_arena_format(arena, "%s (%s)", name,
                           state->standings[run] == SUPERSEDED ? "superseded" : "copies");
}

/* The lower median: an odd helper thread in one repeat does not change it. */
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
static void warn_of_equal_repeats(const lf_catalog *catalog, const lf_run_entry *entries)
{
    lf_interner seen = {0};
    lf_buffer key = {0};
    int32_t *exports = lf_alloc(catalog->runs.rows, sizeof *exports);
    for (size_t run = 0; run < catalog->runs.rows; run++) {
        const char *repeat = lf_pairs_get(entries[run].given_labels, "repeat");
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

void lf_assign_configs(lf_catalog *catalog, const lf_run_entry *entries)
{
    lf_configs *configs = &catalog->configs;
    int32_t *first_runs = lf_alloc(catalog->runs.rows, sizeof *first_runs);
    standing *standings = find_standings(catalog, entries);
    lf_interner keys = {0};
    lf_buffer key = {0};
    for (size_t run = 0; run < catalog->runs.rows; run++) {
        make_key(catalog, &entries[run], run, standings[run], &key);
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
    lf_unique_names(name_config, &(naming){catalog, entries, first_runs, standings}, MOST_DETAIL,
                    configs->app, configs->rows, &catalog->arena, configs->name);
    lf_buffer_free(&key);
    lf_interner_free(&keys);
    free(standings);
    free(first_runs);
}
