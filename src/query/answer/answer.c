#include "query/answer/answer.h"
#include "analyze/names.h"
#include "render/cells.h"

#include <math.h>

static const lf_field shared_fields[] = {
    [LF_FIELD_APP] = {.name = "app"},
    [LF_FIELD_CONFIG] = {.name = "config", .style = LF_STYLE_NAME},
    [LF_FIELD_PART] = {.name = "loop", .report_name = "part"},
    [LF_FIELD_KIND] = {.name = "kind"},
    [LF_FIELD_FUNCTION] = {.name = "function", .style = LF_STYLE_FUNCTION, .spare = 2},
    [LF_FIELD_FILE] = {.name = "file"},
    [LF_FIELD_FIRST_LINE] = {.name = "first_line", .style = LF_STYLE_COUNT},
    [LF_FIELD_LAST_LINE] = {.name = "last_line", .style = LF_STYLE_COUNT},
    [LF_FIELD_MODULE] = {.spare = 2},
    [LF_FIELD_CATEGORY] = {.spare = 4},
    [LF_FIELD_FROM_LOOPS] = {.style = LF_STYLE_FLAG},
    [LF_FIELD_OWN_NAME] = {.report_name = "own_name"}};

/* By breakdown: the field in which programs get the name of a part. */
static const int name_fields[LF_BREAKDOWNS] = {[LF_OF_LOOP] = LF_FIELD_PART,
                                               [LF_OF_FUNCTION] = LF_FIELD_FUNCTION,
                                               [LF_OF_MODULE] = LF_FIELD_MODULE,
                                               [LF_OF_CATEGORY] = LF_FIELD_CATEGORY,
                                               [LF_OF_FILE] = LF_FIELD_FILE};

lf_answer lf_answer_start(const lf_query *query, lf_result *result, lf_error *error)
{
    size_t most = query->catalog.labels.count + query->catalog.facts.count + LF_BUILT_IN_KEYS +
                  LF_DERIVED_KEYS;
    lf_answer answer = {.result = result,
                        .arena = &result->arena,
                        .error = error,
                        .keyed = lf_arena_alloc(&result->arena, most, sizeof(lf_keyed_field))};
    result->time_step_s = query->time_step_s;
    result->has_only_regions = query->has_only_regions;
    lf_answer_use(&answer, query);
    return answer;
}

void lf_answer_use(lf_answer *answer, const lf_query *query)
{
    answer->query = query;
    answer->catalog = &query->catalog;
    answer->lines = lf_line_cache_create(query, answer->arena, answer->error);
    answer->detail = lf_detail_cache_create(query, answer->arena, answer->error);
    const lf_view *view = &answer->result->view;
    const char *const *whole = answer->catalog->configs.name;
    answer->config_names =
        view->for_people || view->for_report ? lf_short_names_of(query, LF_IN_APP) : whole;
    answer->config_keys = view->for_report ? whole : answer->config_names;
}

const char *const *lf_names_in_cohort(const lf_answer *answer)
{
    return answer->result->view.for_people ? lf_short_names_of(answer->query, LF_IN_COHORT)
                                           : answer->config_keys;
}

lf_answer_status lf_answer_finish(const lf_answer *answer, bool done)
{
    if (lf_line_cache_failed(answer->lines) || lf_detail_cache_failed(answer->detail))
        return LF_QUESTION_FAILED;
    if (done)
        return LF_ANSWERED;
    return answer->is_unanswered ? LF_NO_ANSWER : LF_QUESTION_FAILED;
}

lf_app_findings *lf_findings_of(const lf_answer *answer, const char *app)
{
    if (!answer->findings)
        return NULL;
    lf_app_findings *findings =
        &answer->findings[lf_find_app(answer->query, app) - answer->query->apps];
    findings->catalog = answer->catalog;
    return findings;
}

static const char *free_name(const lf_answer *answer, const char *prefix, const char *name)
{
    while (lf_result_find(answer->result, name) != LF_NO_FIELD)
        name = LF_JOIN(answer->arena, prefix, name);
    return name;
}

int lf_answer_add_field(lf_answer *answer, lf_field field)
{
    lf_result *result = answer->result;
    int taken = field.name ? lf_result_find(result, field.name) : LF_NO_FIELD;
    if (taken != LF_NO_FIELD)
        result->fields.items[taken].name = free_name(answer, "label_", field.name);
    LF_PUSH(result->fields, field);
    return (int)result->fields.count - 1;
}

static void add_keyed_field(lf_answer *answer, const char *key, const char *const *values,
                            const char *prefix)
{
    lf_result *result = answer->result;
    /* If the result has its own field `app` or `workers`, the key would only repeat it. */
    if (lf_result_find(result, key) != LF_NO_FIELD &&
        (lf_same(key, "app") || lf_same(key, "workers")))
        return;
    const char *name = free_name(answer, prefix, key);
    answer->keyed[answer->keyed_count++] = (lf_keyed_field){key, values, (int)result->fields.count};
    LF_PUSH(result->fields, (lf_field){.name = name});
}

void lf_answer_add_keyed(lf_answer *answer, const lf_keyed *keyed, const char *prefix,
                         bool with_repeat)
{
    for (size_t i = 0; i < keyed->count; i++)
        if (with_repeat || !lf_same(keyed->keys[i], "repeat"))
            add_keyed_field(answer, keyed->keys[i], keyed->values[i], prefix);
}

int lf_key_field(const lf_answer *answer, const char *key, const char *const *column)
{
    for (size_t i = 0; i < answer->keyed_count; i++)
        if (answer->keyed[i].values == column || lf_same(answer->keyed[i].key, key))
            return answer->keyed[i].field;
    bool own = lf_same(key, "app") || lf_same(key, "workers") || lf_same(key, "config") ||
               lf_same(key, "cohort");
    return own ? lf_result_find(answer->result, key) : LF_NO_FIELD;
}

void lf_answer_add_key(lf_answer *answer, const char *key, const char *const *column)
{
    if (lf_key_field(answer, key, column) == LF_NO_FIELD)
        add_keyed_field(answer, key, column, "fact_");
}

static void describe_parts(lf_of of, lf_field *fields)
{
    for (int i = LF_FIELD_PART; i < LF_PART_FIELDS; i++)
        if (i != LF_FIELD_KIND)
            fields[i].name = NULL;
    fields[LF_FIELD_PART] =
        (lf_field){.heading = lf_breakdowns[of].noun,
                   .style = of == LF_OF_FUNCTION ? LF_STYLE_FUNCTION : LF_STYLE_TEXT,
                   .report_name = "part",
                   .keeps_region = true};
    fields[name_fields[of]].name = lf_breakdowns[of].noun;
    if (of == LF_OF_FUNCTION) {
        fields[LF_FIELD_MODULE].name = "module";
        fields[LF_FIELD_CATEGORY].name = "category";
    }
    if (of == LF_OF_FUNCTION || of == LF_OF_MODULE)
        fields[LF_FIELD_FROM_LOOPS].name = "from_loops";
}

static void add_own_fields(lf_answer *answer, size_t shared, const lf_field *fields, size_t count)
{
    lf_result_add_fields(answer->result, shared_fields, shared);
    if (shared == LF_PART_FIELDS && answer->catalog->of != LF_OF_LOOP)
        describe_parts(answer->catalog->of, answer->result->fields.items);
    else if (shared == LF_PART_FIELDS && fields[LF_FIELD_MODULE].name)
        answer->result->fields.items[LF_FIELD_MODULE] = fields[LF_FIELD_MODULE];
    lf_result_add_fields(answer->result, fields + shared, count - shared);
}

bool lf_answer_add_part_fields(lf_answer *answer, const lf_field *fields, size_t count)
{
    add_own_fields(answer, LF_PART_FIELDS, fields, count);
    answer->result->fields.items[LF_FIELD_CONFIG].name = NULL;
    return lf_require_runs(answer);
}

bool lf_answer_add_fields(lf_answer *answer, size_t shared, const lf_field *fields, size_t count)
{
    const lf_configs *configs = &answer->catalog->configs;
    add_own_fields(answer, shared, fields, count);
    /* `repeat` differs among the runs of a config, so it gets a field only if every config is one
     * run. */
    lf_answer_add_keyed(answer, &answer->catalog->labels, "label_",
                        configs->rows == answer->catalog->runs.rows);
    answer->cohort_field = lf_answer_add_field(answer, (lf_field){.name = "cohort"});
    return lf_require_runs(answer);
}

void lf_put_keyed(const lf_answer *answer, lf_cell *row, int32_t run)
{
    for (size_t i = 0; i < answer->keyed_count; i++)
        row[answer->keyed[i].field].text = answer->keyed[i].values[run];
}

lf_cell *lf_add_config_row(const lf_answer *answer, int32_t config)
{
    lf_cell *row = lf_section_add_row(answer->result);
    row[LF_FIELD_APP].text = answer->catalog->configs.app[config];
    row[LF_FIELD_CONFIG].text = answer->config_keys[config];
    if (answer->cohort_field) {
        const lf_cohort *cohort = lf_cohort_in(lf_cohorts_of(answer->catalog), config);
        row[answer->cohort_field].text =
            answer->result->view.for_people ? cohort->title : cohort->name;
    }
    lf_put_keyed(answer, row, *lf_config_runs(answer->catalog, config));
    return row;
}

static void put_loop(const lf_loops *loops, int32_t loop, lf_cell *row)
{
    row[LF_FIELD_PART].text = loops->name[loop];
    row[LF_FIELD_KIND].text = lf_enum_member("loop_kind", loops->kind[loop]);
    row[LF_FIELD_FUNCTION].text = loops->function[loop];
    row[LF_FIELD_FILE].text = loops->file[loop];
    row[LF_FIELD_FIRST_LINE].number = lf_count_cell(loops->first_line[loop]);
    row[LF_FIELD_LAST_LINE].number = lf_count_cell(loops->last_line[loop]);
}

static void put_part(const lf_answer *answer, int32_t part, lf_cell *row)
{
    const lf_parts *parts = &answer->catalog->parts;
    lf_of of = answer->catalog->of;
    bool is_sum = answer->query->breakdown->is_from_loops[part];
    row[LF_FIELD_KIND].text = lf_breakdowns[of].noun;
    if (parts->kind[part] == LF_PART_APPLICATION || parts->kind[part] == LF_PART_REST)
        row[LF_FIELD_KIND].text =
            lf_enum_member(is_sum ? "loop_kind" : "part_kind", parts->kind[part]);
    if (of == LF_OF_FUNCTION) {
        row[LF_FIELD_MODULE].text = parts->module[part];
        row[LF_FIELD_CATEGORY].text = parts->category[part];
    }
    row[name_fields[of]].text = parts->name[part];
    row[LF_FIELD_FROM_LOOPS].number = is_sum;
    if (answer->result->view.for_people)
        row[LF_FIELD_PART].text = lf_demangle(answer->arena, parts->name[part]);
    else if (answer->result->view.for_report)
        row[LF_FIELD_PART].text = parts->name[part];
}

lf_cell *lf_add_part_row(const lf_answer *answer, int32_t config, int32_t part)
{
    lf_cell *row = lf_add_config_row(answer, config);
    if (answer->query->breakdown)
        put_part(answer, part, row);
    else
        put_loop(&answer->catalog->loops, part, row);
    return row;
}

lf_cell *lf_add_own_row(const lf_answer *answer, int32_t config, int32_t part)
{
    lf_cell *row = lf_add_part_row(answer, config, part);
    if (answer->query->breakdown)
        return row;
    lf_loop_lines own = lf_lines_in(answer->lines, config, part);
    if (lf_is_elsewhere(&answer->catalog->loops, own)) {
        row[LF_FIELD_FIRST_LINE].number = own.first;
        row[LF_FIELD_LAST_LINE].number = own.last;
    }
    const lf_view *view = &answer->result->view;
    if (!view->for_people && !view->for_report)
        return row;
    const char *name = lf_own_name(answer, config, part);
    if (!lf_same(name, row[LF_FIELD_PART].text))
        row[view->for_people ? LF_FIELD_PART : LF_FIELD_OWN_NAME].text = name;
    return row;
}

const char *lf_own_name(const lf_answer *answer, int32_t config, int32_t loop)
{
    return lf_name_at(answer->arena, &answer->catalog->loops,
                      lf_lines_in(answer->lines, config, loop));
}

int lf_place_field(const lf_answer *answer)
{
    if (answer->catalog->of == LF_OF_LOOP)
        return LF_FIELD_FUNCTION;
    return answer->catalog->of == LF_OF_FUNCTION ? LF_FIELD_MODULE : LF_FIELD_PART;
}

const char *lf_part_noun(const lf_answer *answer)
{
    return lf_breakdowns[answer->catalog->of].noun;
}

const char *lf_part_plural(const lf_answer *answer)
{
    return lf_breakdowns[answer->catalog->of].plural;
}

const char *lf_short_name(const lf_answer *answer, const char *name)
{
    return lf_cell_for_people(answer->arena,
                              &(lf_field){.style = LF_STYLE_FUNCTION,
                                          .keeps_region = true,
                                          .is_path = answer->result->has_only_regions},
                              (lf_cell){.text = lf_demangle(answer->arena, name)});
}

const char *lf_cause_name(const lf_answer *answer, lf_cause cause)
{
    if (!cause.name)
        return "";
    if (!cause.is_function)
        return cause.name;
    /* In a stripped library a function bears the name of the nearest exported one, which misleads.
     */
    const char *name = lf_short_name(answer, cause.name);
    return cause.module && strstr(cause.module, ".so")
               ? LF_JOIN(answer->arena, name, " (", cause.module, ")")
               : name;
}

void lf_forget_config(const lf_answer *answer, lf_cell *row)
{
    row[LF_FIELD_CONFIG].text = row[answer->cohort_field].text = "";
    for (size_t i = 0; i < answer->keyed_count; i++)
        row[answer->keyed[i].field].text = "";
}

double lf_count_cell(int32_t count)
{
    return count < 0 ? NAN : (double)count;
}

const char *lf_runs_cell(const lf_answer *answer, size_t with_loop, size_t all)
{
    if (all < 2 || !answer->result->view.for_people)
        return "";
    return lf_arena_format(answer->arena, "%zu/%zu", with_loop, all);
}

void lf_adopt_groups(const lf_answer *answer, lf_groups *groups)
{
    for (size_t i = 0; i < groups->warnings.count; i++)
        lf_result_warn(answer->result, "%s", groups->warnings.items[i]);
    for (size_t i = 0; i < groups->list.count; i++) {
        lf_group *group = &groups->list.items[i];
        group->name = lf_arena_text(answer->arena, group->name);
        group->key = lf_arena_text(answer->arena, group->key);
    }
}

bool lf_require_runs(lf_answer *answer)
{
    return answer->query->app_count ||
           LF_UNANSWERED(answer, "%s holds no runs; 'loopfold info --rejected' says why",
                         answer->query->contents->path);
}
