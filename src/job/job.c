#include "job/job.h"

#include "analyze/verdicts.h"

typedef struct {
    lf_job *job;
    const char *name;
    lf_error *error;
} reading;

#define REFUSE(state, item, format, ...)                                                           \
    LF_MISUSE((state)->error, "%s:%d: " format, (state)->name, lf_json_line(item), __VA_ARGS__)

static const cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool check_keys(const reading *state, const cJSON *object, const char *what,
                       const char *const *keys, size_t count)
{
    if (!cJSON_IsObject(object))
        return REFUSE(state, object, "%s must be an object", what);
    for (const cJSON *item = object->child; item; item = item->next) {
        size_t i = 0;
        while (i < count && !lf_same(keys[i], item->string))
            i++;
        if (i < count)
            continue;
        const char *nearest = lf_nearest(item->string, keys, count);
        if (!nearest)
            return REFUSE(state, item, "unknown key \"%s\" in %s", item->string, what);
        return REFUSE(state, item, "unknown key \"%s\" in %s; did you mean \"%s\"?", item->string,
                      what, nearest);
    }
    return true;
}

/* Reads a text that is not empty. An absent item leaves *text as it is. */
static bool read_text(const reading *state, const cJSON *item, const char **text)
{
    if (item && (!cJSON_IsString(item) || !*item->valuestring))
        return REFUSE(state, item, "\"%s\" must be a text that is not empty",
                      item->string ? item->string : "path");
    if (item)
        *text = lf_arena_text(&state->job->arena, item->valuestring);
    return true;
}

/* Reads one value or an array of values, and joins them with commas. */
static bool read_list(const reading *state, const cJSON *item, const char **list)
{
    if (!item)
        return true;
    lf_buffer joined = {0};
    bool is_array = cJSON_IsArray(item), ok = !is_array || item->child;
    for (const cJSON *each = is_array ? item->child : item; ok && each;
         each = is_array ? each->next : NULL) {
        const char *value = lf_json_scalar(each);
        ok = value && *value;
        if (ok)
            lf_buffer_format(&joined, "%s%s", joined.size ? "," : "", value);
    }
    *list = lf_arena_span(&state->job->arena, lf_buffer_span(&joined));
    lf_buffer_free(&joined);
    return ok ||
           REFUSE(state, item, "\"%s\" must be a text, a number or an array of them", item->string);
}

static bool read_input(const reading *state, const cJSON *item)
{
    static const char *const keys[] = {"path", "labels", "runs"};
    lf_job *job = state->job;
    lf_input input = {.from_job_file = true};
    const cJSON *path = item;
    if (!cJSON_IsString(item)) {
        if (!check_keys(state, item, "an input", keys, LF_COUNT(keys)) ||
            !lf_labelling_from_json(item, state->name, &job->arena, &input.labelling, state->error))
            return false;
        path = member(item, "path");
        if (!path)
            return REFUSE(state, item, "an input needs a \"%s\"", "path");
    }
    if (!read_text(state, path, &input.path))
        return false;
    const char *problem = lf_pattern_parse(input.path, &job->arena, &input.pattern);
    if (problem)
        return REFUSE(state, path, "in the path \"%s\", %s", input.path, problem);
    LF_PUSH(job->inputs, input);
    return true;
}

static bool read_scaling(const reading *state, const cJSON *object)
{
    static const char *const keys[] = {"over", "mode"};
    lf_series_request *request = &state->job->requests.scaling;
    const char *mode = "";
    request->over = "workers";
    if (!check_keys(state, object, "\"scaling\"", keys, LF_COUNT(keys)) ||
        !read_text(state, member(object, "over"), &request->over) ||
        !read_text(state, member(object, "mode"), &mode))
        return false;
    request->weak = lf_same(mode, "weak");
    request->strong = lf_same(mode, "strong");
    return request->weak || request->strong || !*mode ||
           REFUSE(state, member(object, "mode"), "\"mode\" is \"strong\" or \"weak\", not \"%s\"",
                  mode);
}

static bool read_compare(const reading *state, const cJSON *object)
{
    static const char *const keys[] = {"by", "baseline", "threshold", "across"};
    lf_job *job = state->job;
    if (!check_keys(state, object, "\"compare\"", keys, LF_COUNT(keys)) ||
        !read_list(state, member(object, "by"), &job->requests.compare.by) ||
        !read_list(state, member(object, "baseline"), &job->requests.compare.baseline))
        return false;
    const char *across = NULL;
    if (!read_list(state, member(object, "across"), &across))
        return false;
    const char *unknown =
        across ? lf_parse_across(across, &job->requests.across, &job->arena) : NULL;
    if (unknown)
        return REFUSE(state, member(object, "across"),
                      "\"across\" takes " LF_ACROSS_CHOICES ", not \"%s\"", unknown);
    const cJSON *threshold = member(object, "threshold");
    if (threshold && (!cJSON_IsRaw(threshold) ||
                      !lf_to_number(threshold->valuestring, &job->requests.threshold_pct) ||
                      job->requests.threshold_pct < 0))
        return REFUSE(state, threshold, "\"%s\" must be a number of percent, 0 or more",
                      "threshold");
    return true;
}

static bool read_metric(const reading *state, const cJSON *item, lf_job_metric *metric)
{
    static const char *const keys[] = {"pattern", "better"};
    lf_arena *arena = &state->job->arena;
    const char *better = "lower", *problem = lf_metric_name_problem(item->string);
    *metric = (lf_job_metric){.name = lf_arena_text(arena, item->string)};
    if (problem)
        return REFUSE(state, item, "a metric cannot be called \"%s\": %s", item->string, problem);
    if (!check_keys(state, item, "a metric", keys, LF_COUNT(keys)) ||
        !read_text(state, member(item, "pattern"), &metric->pattern) ||
        !read_text(state, member(item, "better"), &better))
        return false;
    if (!metric->pattern)
        return REFUSE(state, item, "the metric \"%s\" needs a \"pattern\"", item->string);
    problem = lf_metric_pattern_problem(metric->pattern, arena);
    if (problem)
        return REFUSE(state, member(item, "pattern"), "the pattern of \"%s\" is wrong: %s",
                      item->string, problem);
    metric->is_higher_better = lf_same(better, "higher");
    return metric->is_higher_better || lf_same(better, "lower") ||
           REFUSE(state, member(item, "better"),
                  "\"better\" is \"lower\" or \"higher\", not \"%s\"", better);
}

static bool read_metrics(const reading *state, const cJSON *object)
{
    lf_job_metrics *metrics = &state->job->requests.metrics;
    if (!cJSON_IsObject(object))
        return REFUSE(state, object, "%s must be an object", "\"metrics\"");
    metrics->items = lf_arena_alloc(&state->job->arena, (size_t)cJSON_GetArraySize(object),
                                    sizeof *metrics->items);
    for (const cJSON *item = object->child; item; item = item->next)
        if (!read_metric(state, item, &metrics->items[metrics->count++]))
            return false;
    lf_finish_metrics(metrics, &state->job->arena);
    return true;
}

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static const char *canonical_text(lf_arena *arena, const cJSON *root)
{
    static const char *const requests[] = {"scaling", "compare", "metrics", "detail"};
    LF_VECTOR(const char *) inputs = {0};
    for (const cJSON *item = member(root, "inputs")->child; item; item = item->next)
        LF_PUSH(inputs, lf_json_print(arena, item));
    LF_SORT(inputs, by_text);
    lf_buffer text = {0};
    lf_buffer_add_text(&text, "{\"inputs\":[");
    for (size_t i = 0; i < inputs.count; i++)
        lf_buffer_format(&text, "%s%s", i ? "," : "", inputs.items[i]);
    lf_buffer_add_text(&text, "]");
    for (size_t i = 0; i < LF_COUNT(requests); i++)
        if (member(root, requests[i]))
            lf_buffer_format(&text, ",\"%s\":%s", requests[i],
                             lf_json_print(arena, member(root, requests[i])));
    const char *canonical = lf_arena_format(arena, "%s}", lf_buffer_text(&text));
    lf_buffer_free(&text);
    free(inputs.items);
    return canonical;
}

static bool read_job(const reading *state, const cJSON *root)
{
    static const char *const keys[] = {"inputs",  "output", "scaling", "compare",
                                       "metrics", "detail", "$schema"};
    if (!check_keys(state, root, "the job", keys, LF_COUNT(keys)))
        return false;
    const cJSON *inputs = member(root, "inputs");
    if (!cJSON_IsArray(inputs))
        return REFUSE(state, inputs ? inputs : root,
                      "the job needs \"inputs\", an array such as %s", "[{\"path\": \"runs\"}]");
    for (const cJSON *item = inputs->child; item; item = item->next)
        if (!read_input(state, item))
            return false;
    const cJSON *scaling = member(root, "scaling"), *compare = member(root, "compare");
    if (!read_text(state, member(root, "output"), &state->job->output) ||
        (scaling && !read_scaling(state, scaling)) || (compare && !read_compare(state, compare)) ||
        (member(root, "metrics") && !read_metrics(state, member(root, "metrics"))))
        return false;
    const cJSON *detail = member(root, "detail");
    if (detail && !cJSON_IsBool(detail))
        return REFUSE(state, detail, "\"%s\" must be true or false", "detail");
    state->job->requests.omits_detail = cJSON_IsFalse(detail);
    state->job->requests.text = canonical_text(&state->job->arena, root);
    return true;
}

lf_job lf_job_empty(void)
{
    return (lf_job){.requests = {.threshold_pct = LF_DEFAULT_THRESHOLD_PCT, .text = "{}"}};
}

bool lf_job_parse(lf_job *job, lf_span text, const char *name, lf_error *error)
{
    cJSON *root = lf_json_parse(text, name, error);
    bool ok = root && read_job(&(reading){job, name, error}, root);
    cJSON_Delete(root);
    return ok;
}

void lf_job_free(lf_job *job)
{
    free(job->inputs.items);
    lf_arena_free(&job->arena);
    *job = lf_job_empty();
}

bool lf_job_requests_parse(const char *text, const char *name, lf_arena *arena,
                           lf_job_requests *requests, lf_error *error)
{
    lf_job job = lf_job_empty();
    job.arena = *arena;
    bool ok = lf_same(text, job.requests.text) || lf_job_parse(&job, lf_span_of(text), name, error);
    *arena = job.arena;
    *requests = job.requests;
    free(job.inputs.items);
    return ok;
}

bool lf_job_asks_for_groups(const lf_job_requests *requests)
{
    return requests->scaling.over || requests->compare.by || requests->compare.baseline ||
           requests->across || requests->metrics.count ||
           requests->threshold_pct != LF_DEFAULT_THRESHOLD_PCT;
}
