#include "query/answer/locate.h"
#include "query/answer/statistics.h"
#include "query/answer/titles.h"
#include "query/fetch/profiles.h"
#include "query/fetch/rows.h"
#include "query/questions/questions.h"
#include "query/questions/show/detail.h"

#include <math.h>

/* After these come the measures of /observations that /stats lacks. */
enum { RUN = LF_STAT_FIELDS, ASM_ID, REGIONS, LEVEL, STRIDES, LINES, OWN_FIELDS };
enum { MOST_IN_DETAIL = 5, ROWS_SHOWN = 12, STRIDE_KINDS = 5 };

static const struct {
    const char *name, *heading;
    int spare;
} headings[] = {{"time_s", "time (s)", 0},
                {"speedup_full_vec", "if vectorised (x)", 1},
                {"speedup_no_scalar_int", "if no scalar int (x)", 8}};

typedef struct {
    lf_answer answer;
    lf_sought_line asked;
    int measure_fields[LF_MAX_COLUMNS]; /* by column of /observations */
    int detail_fields;
    lf_profile profile;
    lf_observations observations;
} showing;

static bool add_fields(showing *state)
{
    lf_field fields[OWN_FIELDS + LF_MAX_COLUMNS] = {
        [RUN] = {.name = "run"},
        [ASM_ID] = {.name = "asm_id", .heading = "id", .style = LF_STYLE_COUNT},
        [REGIONS] = {.name = "regions", .heading = "lines", .spare = 2},
        [LEVEL] = {.name = "level", .heading = "nesting", .spare = 9},
        [LINES] = {.heading = "lines"},
        [STRIDES] = {.heading = "strides 0/1/n/?/indirect", .spare = 7}};
    lf_describe_statistics(fields);
    fields[LF_FIELD_MODULE] = (lf_field){.name = "module", .spare = 7};
    int count = OWN_FIELDS;
    for (int c = LF_INDEX(observations, asm_id) + 1; c < lf_observations_schema.column_count; c++) {
        const char *name = lf_observations_schema.columns[c].name;
        int field = LF_PART_FIELDS;
        while (field < count && !(fields[field].name && lf_same(fields[field].name, name)))
            field++;
        state->measure_fields[c] = field;
        if (field < count)
            continue;
        fields[count++] = (lf_field){.name = name, .style = LF_STYLE_HUNDREDTHS, .single = true};
        for (size_t i = 0; i < LF_COUNT(headings); i++)
            if (lf_same(headings[i].name, name)) {
                fields[field].heading = headings[i].heading;
                fields[field].spare = headings[i].spare;
            }
    }
    const bool has_runs =
        lf_answer_add_fields(&state->answer, LF_PART_FIELDS, fields, (size_t)count);
    state->detail_fields = lf_add_detail_fields(&state->answer);
    return has_runs;
}

/* Whether the line that was asked for is outside a loop, where a config has it. */
static bool misses(const showing *state, lf_loop_lines it)
{
    return state->asked.line > 0 &&
           lf_same(state->answer.catalog->loops.file[it.loop], state->asked.file) &&
           (state->asked.line < it.first || state->asked.line > it.last);
}

/* If a loop has moved, and holds the line asked for in only some configs, notes which. Configs that
 * are not chosen count too. */
static void note_holders(const showing *state, int32_t loop)
{
    const lf_answer *answer = &state->answer;
    const lf_catalog *catalog = answer->catalog;
    lf_texts holders = {0};
    bool is_moved = false, is_missed = false;
    for (int32_t config = 0; (size_t)config < catalog->configs.rows; config++) {
        const lf_loop_lines *own = lf_same(catalog->configs.app[config], catalog->loops.app[loop])
                                       ? lf_find_lines(answer->lines, config, loop)
                                       : NULL;
        if (!own)
            continue;
        is_moved |= lf_is_elsewhere(&catalog->loops, *own);
        if (misses(state, *own))
            is_missed = true;
        else
            LF_PUSH(holders, answer->config_names[config]);
    }
    if (is_moved && is_missed && holders.count)
        lf_section_note(answer->result, "It holds %s:%d only in: %s.", state->asked.file,
                        state->asked.line, lf_list(answer->arena, holders.items, holders.count, 6));
    free(holders.items);
}

/* Whether a chosen config has the loop on other lines than /loops says. If so, each row shows its
 * own. */
static bool has_moved(const lf_answer *answer, const lf_app *app, int32_t loop)
{
    for (size_t i = 0; i < app->config_count; i++)
        if (lf_is_elsewhere(&answer->catalog->loops,
                            lf_lines_in(answer->lines, app->configs[i], loop)))
            return true;
    return false;
}

/* The loop or function in each chosen config that has it; `having` receives those. */
static bool add_configs(showing *state, int32_t part, lf_part_list *having)
{
    static const int of_region[] = {LF_FIELD_CONFIG, LF_STAT_RUNS,     LF_STAT_MEDIAN,
                                    LF_STAT_SPREAD,  LF_STAT_COVERAGE, LF_NO_FIELD};
    static const int shown[] = {LF_FIELD_CONFIG,    LINES,           LF_STAT_RUNS,
                                LF_STAT_MEDIAN,     LF_STAT_SPREAD,  LF_STAT_COVERAGE,
                                LF_STAT_VERSIONS,   LF_STAT_GFLOPS,  LF_STAT_VEC_RATIO,
                                LF_STAT_VEC_LENGTH, LF_STAT_BALANCE, LF_NO_FIELD};
    const lf_answer *answer = &state->answer;
    const lf_parts *parts = &answer->catalog->parts;
    const bool is_loop = answer->catalog->of == LF_OF_LOOP;
    const lf_app *app = lf_find_app(answer->query, parts->app[part]);
    const char **lacking = lf_arena_alloc(answer->arena, app->config_count, sizeof *lacking);
    bool is_moved = is_loop && has_moved(answer, app, part);
    const char *lines =
        !is_loop ? LF_JOIN(answer->arena, *parts->module[part] ? " in " : "", parts->module[part])
        : answer->catalog->loops.first_line[part] < 0 || is_moved
            ? ""
            : lf_arena_format(answer->arena, ", lines %d-%d",
                              answer->catalog->loops.first_line[part],
                              answer->catalog->loops.last_line[part]);
    lf_section_begin(answer->result, answer->query->has_only_regions ? of_region : shown, "%s%s",
                     lf_part_title(answer, part), lines);
    for (size_t i = 0; i < app->config_count; i++) {
        int32_t config = app->configs[i];
        const lf_stats *stats = &state->profile.stats;
        if (!lf_fetch_profile(answer->query, config, LF_ALL_COLUMNS, &state->profile,
                              answer->error))
            return false;
        ptrdiff_t from = lf_find_part_row(stats->part, stats->rows, part);
        if (from < 0) {
            lacking[i - having->count] = answer->config_names[config];
            continue;
        }
        LF_PUSH(*having, config);
        lf_cell *row = lf_add_own_row(answer, config, part);
        lf_put_statistics(answer, row, &state->profile, (size_t)from);
        lf_put_detail(answer, state->detail_fields, config, part, row);
        if (is_moved)
            row[LINES].text =
                lf_lines_text(answer->arena, lf_lines_in(answer->lines, config, part));
    }
    lf_section_end(answer->result, LF_NO_FIELD, ROWS_SHOWN);
    if (is_loop && answer->result->view.for_people)
        note_holders(state, part);
    if (having->count < app->config_count)
        lf_section_note(answer->result, "Not in: %s.",
                        lf_list(answer->arena, lacking, app->config_count - having->count, 6));
    return true;
}

static const char *strides(const showing *state, size_t from)
{
    double counts[STRIDE_KINDS];
    for (int i = 0; i < STRIDE_KINDS; i++)
        counts[i] =
            lf_table_number(&state->observations.table, LF_INDEX(observations, stride_0) + i, from);
    if (isnan(counts[0] + counts[1] + counts[2] + counts[3] + counts[4]))
        return "";
    return lf_arena_format(state->answer.arena, "%g/%g/%g/%g/%g", counts[0], counts[1], counts[2],
                           counts[3], counts[4]);
}

static void add_version(const showing *state, int32_t run, size_t from)
{
    const lf_answer *answer = &state->answer;
    const lf_sites *sites = &answer->query->contents->sites;
    const lf_observations *rows = &state->observations;
    int32_t site = rows->site[from];
    lf_cell *row = lf_add_part_row(answer, answer->catalog->runs.config[run], sites->loop[site]);
    row[LF_FIELD_KIND].text = "assembly";
    row[LF_FIELD_FUNCTION].text = sites->function[site];
    row[LF_FIELD_FIRST_LINE].number = lf_count_cell(sites->first_line[site]);
    row[LF_FIELD_LAST_LINE].number = lf_count_cell(sites->last_line[site]);
    row[LF_FIELD_MODULE].text = sites->module[site];
    row[RUN].text = answer->catalog->runs.name[run];
    row[ASM_ID].number = lf_count_cell(rows->asm_id[from]);
    row[REGIONS].text = sites->regions[site];
    if (sites->level[site] != LF_LEVEL_UNKNOWN)
        row[LEVEL].text = lf_enum_member("level", sites->level[site]);
    row[STRIDES].text = strides(state, from);
    for (int c = LF_INDEX(observations, asm_id) + 1; c < lf_observations_schema.column_count; c++)
        row[state->measure_fields[c]].number = lf_table_number(&rows->table, c, from);
}

/* Adds the assembly versions of a loop in a config. Repeats share a binary, so only the first
 * repeat that has the loop is used. */
static bool add_versions_of(showing *state, int32_t config, int32_t loop)
{
    const lf_answer *answer = &state->answer;
    size_t before = answer->result->rows;
    for (int32_t i = 0; i < answer->catalog->configs.run_count[config]; i++) {
        int32_t run = lf_config_runs(answer->catalog, config)[i];
        if (!lf_fetch_observations(answer->query, run, LF_ALL_COLUMNS, &state->observations,
                                   answer->error))
            return false;
        for (size_t from = 0; from < state->observations.rows; from++)
            if (answer->query->contents->sites.loop[state->observations.site[from]] == loop)
                add_version(state, run, from);
        if (answer->result->rows > before)
            break;
    }
    return true;
}

static bool add_versions(showing *state, int32_t loop, const lf_part_list *configs)
{
    const lf_answer *answer = &state->answer;
    const int *measure = state->measure_fields;
    const int shown[] = {LF_FIELD_CONFIG,
                         ASM_ID,
                         REGIONS,
                         LEVEL,
                         measure[LF_INDEX(observations, time_s)],
                         LF_STAT_VEC_RATIO,
                         LF_STAT_VEC_LENGTH,
                         measure[LF_INDEX(observations, speedup_full_vec)],
                         measure[LF_INDEX(observations, speedup_no_scalar_int)],
                         STRIDES,
                         LF_NO_FIELD};
    int8_t kind = answer->catalog->loops.kind[loop];
    if (!configs->count || kind == LF_LOOP_APPLICATION || kind == LF_LOOP_OUTSIDE)
        return true;
    bool repeated = false;
    for (size_t i = 0; i < configs->count; i++)
        repeated |= answer->catalog->configs.run_count[configs->items[i]] > 1;
    lf_section_begin(answer->result, shown, "Its assembly versions%s",
                     repeated ? ", in the first repeat" : "");
    for (size_t i = 0; i < configs->count; i++)
        if (!add_versions_of(state, configs->items[i], loop))
            return false;
    lf_section_end(answer->result, LF_NO_FIELD, ROWS_SHOWN);
    return true;
}

typedef struct {
    int32_t loop;
    double coverage_pct; /* added up over the chosen configs */
    bool seen;
    bool holds; /* it holds the line that was asked for, in a chosen config */
} candidate;

static int hottest_first(const void *left, const void *right)
{
    const candidate *a = left, *b = right;
    if (a->seen != b->seen)
        return a->seen ? -1 : 1;
    if (a->holds != b->holds)
        return a->holds ? -1 : 1;
    int order = LF_ORDER(b->coverage_pct, a->coverage_pct);
    return order ? order : LF_ORDER(a->loop, b->loop);
}

/* Orders the loops or functions, and drops those that no chosen config has. */
static bool rank(showing *state, lf_part_list *loops)
{
    const lf_answer *answer = &state->answer;
    const lf_stats *stats = &state->profile.stats;
    candidate *all = lf_arena_alloc(answer->arena, loops->count, sizeof *all);
    for (size_t config = 0; config < answer->catalog->configs.rows; config++) {
        if (!answer->query->config_chosen[config])
            continue;
        if (!lf_fetch_profile(answer->query, (int32_t)config, LF_BIT(stats, coverage_pct),
                              &state->profile, answer->error))
            return false;
        for (size_t i = 0; i < loops->count; i++) {
            ptrdiff_t row = lf_find_part_row(stats->part, stats->rows, loops->items[i]);
            all[i].loop = loops->items[i];
            all[i].seen |= row >= 0;
            all[i].holds |=
                row >= 0 && state->asked.line > 0 &&
                !misses(state, lf_lines_in(answer->lines, (int32_t)config, all[i].loop));
            all[i].coverage_pct += row < 0 ? 0 : fmax(stats->coverage_pct[row], 0);
        }
    }
    lf_sort(all, loops->count, sizeof *all, hottest_first);
    size_t kept = 0;
    for (; kept < loops->count && all[kept].seen; kept++)
        loops->items[kept] = all[kept].loop;
    loops->count = kept;
    return true;
}

/* Finds the functions of that name in ONE View's own table, with `functions` as the state for them.
 */
static bool find_functions(const showing *state, const char *where, showing *functions,
                           lf_part_list *found)
{
    const lf_query *query = lf_query_of(state->answer.query, LF_OF_FUNCTION, state->answer.error);
    if (!query)
        return false;
    lf_answer_use(&functions->answer, query);
    functions->answer.detail = state->answer.detail;
    size_t kept = 0;
    (void)lf_locate(&functions->answer, where, found);
    for (size_t i = 0; i < found->count; i++)
        if (!query->breakdown->is_from_loops[found->items[i]] &&
            query->catalog.parts.kind[found->items[i]] == LF_PART)
            found->items[kept++] = found->items[i];
    found->count = kept;
    return !kept || rank(functions, found);
}

/* Adds the hottest of the parts. People get the source and the advice of a function only if no
 * loops follow, which have their own; and its callers only once. */
static bool add_parts(showing *state, const lf_part_list *parts, lf_detail_choice choice)
{
    const lf_answer *answer = &state->answer;
    const bool is_summary = lf_result_is_summary(answer->result);
    const size_t shown = is_summary ? LF_MIN(parts->count, MOST_IN_DETAIL) : parts->count;
    lf_part_list configs = {0};
    bool done = true;
    for (size_t i = 0; done && i < shown; i++) {
        configs.count = 0;
        done =
            add_configs(state, parts->items[i], &configs) &&
            (answer->catalog->of != LF_OF_LOOP || add_versions(state, parts->items[i], &configs));
        if (done && (!i || !is_summary))
            lf_add_detail_sections(answer, state->detail_fields, parts->items[i], &configs, choice);
    }
    if (shown < parts->count)
        lf_result_note(answer->result, "These are the hottest of %zu %s there; --top 0 shows all.",
                       parts->count, lf_part_plural(answer));
    free(configs.items);
    return done;
}

lf_answer_status lf_ask_show(const lf_query *query, const char *where, lf_result *result,
                             lf_error *error)
{
    query = lf_query_without_copies(query, &result->arena);
    showing state = {.answer = lf_answer_start(query, result, error),
                     .observations = LF_EMPTY(observations)};
    state.asked = lf_parse_sought_line(state.answer.arena, where);
    lf_part_list loops = {0}, functions = {0};
    bool done = add_fields(&state) && lf_read_sites(query->contents, LF_ALL_COLUMNS, error);
    showing of_functions = state;
    const bool has_loops = !query->has_only_regions;
    done = done &&
           ((has_loops && state.asked.line > 0) ||
            find_functions(&state, where, &of_functions, &functions)) &&
           (!has_loops || lf_locate(&state.answer, where, &loops) || functions.count) &&
           rank(&state, &loops);
    if (done && !loops.count && !functions.count)
        done = has_loops ? LF_UNANSWERED(&state.answer,
                                         "none of the chosen runs has a loop at %s; loosen --where",
                                         where)
                         : LF_MISUSE(error,
                                     "none of the chosen runs has a region '%s'; 'loopfold top "
                                     "--top 0' lists them",
                                     where);
    const bool is_summary = lf_result_is_summary(result);
    done = done &&
           add_parts(&of_functions, &functions,
                     (lf_detail_choice){!loops.count || !is_summary, true}) &&
           add_parts(&state, &loops, (lf_detail_choice){true, !functions.count});
    if (done && is_summary && LF_MAX(loops.count, functions.count) > 1 &&
        lf_store_rows(query->contents->store, &lf_shared_texts_schema))
        lf_result_note(result, "Source, advice and callers are given for the hottest only; name "
                               "another, or pass --top 0.");
    lf_profile_release(&of_functions.profile);
    lf_profile_release(&state.profile);
    lf_table_free(&state.observations.table);
    free(loops.items);
    free(functions.items);
    return lf_answer_finish(&state.answer, done);
}
