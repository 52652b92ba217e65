#include "analyze/names.h"
#include "base/intern.h"
#include "query/answer/hints.h"
#include "query/fetch/profiles.h"
#include "query/questions/export.h"

#include <math.h>

/* The most parameters that Extra-P takes, and the fewest values of one for which its modelers do
 * not warn. */
enum { MOST_PARAMETERS = 4, ENOUGH_POINTS = 5 };

typedef struct {
    lf_answer answer;
    const lf_app *app;
    lf_keys parameters;
    lf_clock clock;
    bool of_all_workers;    /* the metric being written is worker_time */
    const char **callpaths; /* by part of the app; NULL for one that is left out */
} sweep;

static size_t count_values(const sweep *state, const char *const *column, bool *numeric)
{
    lf_texts values = {0};
    double number;
    *numeric = true;
    for (size_t i = 0; i < state->app->config_count; i++) {
        const char *value = lf_config_value(state->answer.catalog, column, state->app->configs[i]);
        *numeric = *numeric && lf_to_number(value, &number);
        LF_PUSH(values, *value ? value : " ");
    }
    lf_keep_distinct(&values);
    free(values.items);
    return values.count;
}

static const char *default_parameters(const sweep *state)
{
    const lf_keyed *labels = &state->answer.catalog->labels;
    const char *list = "";
    for (size_t i = 0; i < labels->count; i++) {
        bool numeric;
        if (count_values(state, labels->values[i], &numeric) > 1 && numeric &&
            !lf_same(labels->keys[i], "repeat") && !lf_same(labels->keys[i], "workers"))
            list = lf_arena_format(state->answer.arena, "%s%s%s", list, *list ? "," : "",
                                   labels->keys[i]);
    }
    return *list ? list : "workers";
}

static bool check_parameters(const sweep *state)
{
    const lf_keys *keys = &state->parameters;
    lf_error *error = state->answer.error;
    if (keys->count > MOST_PARAMETERS)
        return LF_MISUSE(
            error, "Extra-P takes %d parameters at most, not %s; name some with --over",
            MOST_PARAMETERS, lf_list(state->answer.arena, keys->keys, keys->count, 20));
    for (size_t i = 0; i < keys->count; i++) {
        bool numeric;
        size_t points = count_values(state, keys->columns[i], &numeric);
        if (points < 2)
            return LF_FAIL(error,
                           "Extra-P needs a sweep, and %s does not vary among the chosen "
                           "runs; name a numeric label with --over",
                           keys->keys[i]);
        if (!numeric)
            return LF_MISUSE(error,
                             "Extra-P's parameters are numbers, and %s is not one in every "
                             "chosen run; choose one value of it with --where",
                             keys->keys[i]);
        if (points < ENOUGH_POINTS)
            lf_result_warn(state->answer.result, "%s has %zu values, and Extra-P's models want %d",
                           keys->keys[i], points, ENOUGH_POINTS);
    }
    return true;
}

/* Fails if two configs have the same parameters, as Extra-P would take them for repetitions. Warns
 * of a text label that varies too, as its effect would be put down to the parameters. */
static bool check_one_sweep(const sweep *state)
{
    const lf_answer *answer = &state->answer;
    const lf_keyed *labels = &answer->catalog->labels;
    lf_interner points = {0};
    lf_buffer point = {0};
    bool distinct = true;
    for (size_t i = 0; distinct && i < state->app->config_count; i++) {
        point.size = 0;
        for (size_t k = 0; k < state->parameters.count; k++)
            lf_pack_text(&point, lf_config_value(answer->catalog, state->parameters.columns[k],
                                                 state->app->configs[i]));
        distinct = (size_t)lf_intern(&points, lf_buffer_span(&point)) == i;
    }
    lf_buffer_free(&point);
    lf_interner_free(&points);
    for (size_t i = 0; distinct && i < labels->count; i++) {
        bool numeric;
        if (count_values(state, labels->values[i], &numeric) > 1 && !numeric &&
            !lf_same(labels->keys[i], "repeat"))
            lf_result_warn(answer->result, "%s varies too, and is no parameter", labels->keys[i]);
    }
    const char *varying = lf_varying_labels(answer);
    return distinct ||
           LF_MISUSE(answer->error,
                     "a file holds one sweep, but several configs have the same %s; choose among "
                     "them with --where. These labels differ: %s",
                     lf_list(answer->arena, state->parameters.keys, state->parameters.count, 20),
                     *varying ? varying : "none");
}

/* Appends a name to a call path. "->" separates the levels, so within a name it becomes
 * "_arrow". */
static void add_level(lf_buffer *path, const char *name)
{
    lf_buffer_add_text(path, path->size ? "->" : "");
    for (const char *arrow; (arrow = strstr(name, "->")); name = arrow + 2) {
        lf_buffer_add(path, name, (size_t)(arrow - name));
        lf_buffer_add_text(path, "_arrow");
    }
    lf_buffer_add_text(path, name);
}

/* A loop stands under its function, and a function under its module. */
static const char *callpath_of(const sweep *state, int32_t part)
{
    const lf_catalog *catalog = state->answer.catalog;
    lf_arena *arena = state->answer.arena;
    const char *parent = "";
    if (catalog->of == LF_OF_LOOP)
        parent = lf_function_family(arena, catalog->loops.function[part]);
    else if (lf_breakdowns[catalog->of].identity == LF_BY_MODULE_AND_NAME)
        parent = catalog->parts.module[part];
    lf_buffer path = {0};
    if (*parent)
        add_level(&path, parent);
    add_level(&path, lf_demangle(arena, catalog->parts.name[part]));
    const char *text = lf_arena_text(state->answer.arena, lf_buffer_text(&path));
    lf_buffer_free(&path);
    return text;
}

/* Gives call paths only to the parts that have a time at every point, as Extra-P refuses a whole
 * file in which one call path lacks a point. */
static bool choose_parts(sweep *state)
{
    const lf_answer *answer = &state->answer;
    const lf_app *app = state->app;
    size_t count = (size_t)(app->part_end - app->application), dropped = 0, kept = 0;
    size_t *points = lf_arena_alloc(answer->arena, count, sizeof *points);
    lf_profile profile = {0};
    bool read = true;
    for (size_t i = 0; read && i < app->config_count; i++) {
        read = lf_fetch_parts(answer->query, LF_FROM_TABLE, app->configs[i],
                              LF_BIT(stats, median_s), &profile, answer->error);
        points[0] += profile.whole[state->clock].n > 0;
        for (size_t row = 1; read && row < profile.stats.rows; row++) {
            size_t part = (size_t)(profile.stats.part[row] - app->application);
            if (part < count && isfinite(profile.stats.median_s[row]))
                points[part]++;
        }
    }
    lf_profile_release(&profile);
    state->callpaths = lf_arena_alloc(answer->arena, count, sizeof *state->callpaths);
    for (size_t part = 0; part < count; part++) {
        if (points[part] == app->config_count)
            state->callpaths[part] = callpath_of(state, app->application + (int32_t)part);
        kept += points[part] == app->config_count;
        dropped += points[part] && points[part] < app->config_count;
    }
    if (read && dropped)
        lf_result_warn(answer->result, "%s left out, as Extra-P needs each at every point",
                       lf_counted(answer->arena, dropped,
                                  dropped == 1 ? lf_part_noun(answer) : lf_part_plural(answer)));
    return read &&
           (kept || LF_FAIL(answer->error, "nothing has a time at every point; choose fewer "
                                           "configs with --where"));
}

/* Finds whether the sweep is strong scaling. Extra-P's models only grow with a parameter, so it can
 * follow such a sweep only as time x workers. */
static bool find_strong_scaling(const sweep *state, bool *is_strong)
{
    const lf_catalog *catalog = state->answer.catalog;
    const int32_t *configs = state->app->configs, *workers = catalog->configs.workers;
    const lf_job_requests *job =
        lf_read_requests(state->answer.query->contents, state->answer.error);
    if (!job)
        return false;
    bool varies = false, known = true, weak = true;
    for (size_t i = 0; i < state->app->config_count; i++) {
        varies |= workers[configs[i]] != workers[configs[0]];
        known &= workers[configs[i]] > 0;
        weak &=
            catalog->exports.weak[catalog->runs.export[*lf_config_runs(catalog, configs[i])]] > 0;
    }
    *is_strong = varies && known && !job->scaling.weak && (job->scaling.strong || !weak);
    return true;
}

static void add_measurement(const sweep *state, int32_t run, int32_t part, double time_s)
{
    const lf_app *app = state->app;
    if (part < app->application || part >= app->part_end || !isfinite(time_s) ||
        !state->callpaths[part - app->application])
        return;
    lf_cell *row = lf_section_add_row(state->answer.result);
    size_t count = state->parameters.count;
    for (size_t k = 0; k < count; k++)
        (void)lf_to_number(lf_config_value(state->answer.catalog, state->parameters.columns[k],
                                           state->answer.catalog->runs.config[run]),
                           &row[k].number);
    row[count].text = state->callpaths[part - app->application];
    const lf_catalog *catalog = state->answer.catalog;
    row[count + 1].text = state->of_all_workers ? "worker_time" : "time";
    row[count + 2].number =
        time_s * (state->of_all_workers ? catalog->configs.workers[catalog->runs.config[run]] : 1);
}

static bool add_runs(const sweep *state, lf_row_sink *sink, void *context)
{
    const lf_answer *answer = &state->answer;
    const lf_runs *runs = &answer->catalog->runs;
    const double *whole = lf_clock_times(runs, state->clock);
    lf_samples samples = LF_EMPTY(samples);
    bool read = true, wanted = true;
    for (int32_t run = 0; read && wanted && (size_t)run < runs->rows; run++) {
        if (!answer->query->run_chosen[run])
            continue;
        read = lf_fetch_samples(answer->query, run, &samples, answer->error);
        lf_section_clear(answer->result);
        add_measurement(state, run, state->app->application, whole[run]);
        for (size_t i = 0; read && i < samples.rows; i++)
            add_measurement(state, run, samples.part[i], lf_printed(samples.time_s[i]));
        wanted = sink(context, answer->result);
    }
    lf_table_free(&samples.table);
    return read;
}

bool lf_export_extrap(const lf_query *query, const char *over, lf_result *result, lf_row_sink *sink,
                      void *context, lf_error *error)
{
    static const lf_field fields[] = {
        {.name = "callpath"},
        {.name = "metric"},
        {.name = "value", .style = LF_STYLE_HUNDREDTHS, .single = true}};
    sweep state = {.answer = lf_answer_start(query, result, error), .app = query->apps};
    if (!lf_require_runs(&state.answer))
        return false;
    if (query->app_count > 1)
        return LF_MISUSE(error,
                         "a file holds one sweep, and there are %zu apps; choose one, as with "
                         "--where app=%s",
                         query->app_count, state.app->name);
    state.clock = lf_choose_clock(&query->catalog, state.app->configs, state.app->config_count);
    if (!lf_parse_keys(query->stored, over ? over : default_parameters(&state), &result->arena,
                       &state.parameters, error) ||
        !check_parameters(&state) || !check_one_sweep(&state) || !choose_parts(&state))
        return false;
    bool is_strong;
    for (size_t k = 0; k < state.parameters.count; k++)
        LF_PUSH(result->fields,
                (lf_field){.name = state.parameters.keys[k], .style = LF_STYLE_HUNDREDTHS});
    lf_result_add_fields(result, fields, LF_COUNT(fields));
    lf_section_begin(result, (const int[]){LF_NO_FIELD}, "%s", "");
    if (!find_strong_scaling(&state, &is_strong) || !add_runs(&state, sink, context))
        return false;
    state.of_all_workers = true;
    return !is_strong || add_runs(&state, sink, context);
}
