#include "draft/survey.h"

#include "base/file.h"
#include "draft/copies.h"
#include "draft/programs.h"
#include "input/experiment.h"
#include "input/search.h"
#include "input/tree.h"
#include "model/workers.h"
#include "read/read.h"

#include <errno.h>

static const char *absolute(const lf_survey *survey, const char *file, lf_arena *arena)
{
    return lf_path_normalize(arena, lf_path_join(arena, survey->working_directory, file));
}

const char *lf_surveyed_path(const lf_survey *survey, const char *file, lf_arena *arena)
{
    const char *path = absolute(survey, file, arena);
    return survey->is_relative ? lf_path_relative(arena, survey->job_directory, path) : path;
}

const char *lf_surveyed_fact(const lf_surveyed *export, const char *key)
{
    const char *value = lf_pairs_get(export->facts, key);
    return value ? value : "";
}

static bool resolve(const char *directory, lf_arena *arena, const char **resolved, lf_error *error)
{
    char *real = realpath(directory, NULL);
    if (!real)
        return LF_FAIL(error, "cannot use the directory %s: %s", directory, strerror(errno));
    *resolved = lf_arena_text(arena, real);
    free(real);
    return true;
}

/* Relative paths let the job move with its reports. An absolute one that leads elsewhere stays. */
static bool can_be_relative(lf_survey *survey, const lf_job *job)
{
    lf_arena *arena = &survey->arena;
    const char *inside = lf_path_join(arena, survey->job_directory, "");
    for (size_t i = 0; i < job->inputs.count; i++) {
        const char *root = job->inputs.items[i].pattern.root;
        if (*root == '/' &&
            !lf_starts_with(lf_path_join(arena, absolute(survey, root, arena), ""), inside))
            return false;
    }
    return true;
}

/* Of two findings of one file, that which was named comes first. */
static int by_file(const void *a, const void *b)
{
    const lf_found *x = a, *y = b;
    int order = lf_natural_order(x->file, y->file);
    return order ? order : LF_ORDER(y->named, x->named);
}

/* Leaves each file once, in order, and no part of an experiment. */
static void tidy(lf_survey *survey, lf_findings *findings)
{
    lf_interner experiments = {0};
    for (size_t i = 0; i < findings->count; i++) {
        lf_found *it = &findings->items[i];
        it->file = absolute(survey, it->file, &survey->arena);
        if (it->kind == LF_FOUND_EXPERIMENT)
            lf_intern_text(&experiments, it->file);
    }
    LF_SORT(*findings, by_file);
    size_t kept = 0;
    for (size_t i = 0; i < findings->count; i++) {
        const lf_found *it = &findings->items[i];
        if (it->kind != LF_FOUND_UNMATCHED &&
            (!kept || !lf_same(it->file, findings->items[kept - 1].file)) &&
            (it->is_nested || !lf_is_part_of_any(&experiments, it->file)))
            findings->items[kept++] = *it;
    }
    findings->count = kept;
    lf_interner_free(&experiments);
}

static lf_surveyed describe(const lf_export *export, lf_arena *arena)
{
    const lf_run *first = export->runs;
    lf_surveyed it = {
        .kind = export->kind,
        .app = lf_arena_text(arena, first->app),
        .runs = lf_arena_alloc(arena, export->run_count, sizeof *it.runs),
        .run_count = export->run_count,
        .facts = {lf_arena_alloc(arena, first->facts.count, sizeof(lf_pair)), first->facts.count},
        .workers = lf_count_workers(first, (lf_pairs){0}),
        .time_s = first->total_time_s};
    for (size_t i = 0; i < export->run_count; i++) {
        const lf_run *run = &export->runs[i];
        it.runs[i] =
            (lf_surveyed_run){lf_arena_text(arena, run->name), run->processes, run->threads};
        if (!lf_same(run->app, it.app))
            it.app = "";
    }
    for (size_t i = 0; i < it.facts.count; i++)
        it.facts.items[i] = (lf_pair){lf_arena_text(arena, first->facts.items[i].key),
                                      lf_arena_text(arena, first->facts.items[i].value)};
    if (isnan(it.time_s)) {
        it.time_s = 0;
        for (size_t row = 0; row < first->observations.rows; row++)
            it.time_s += first->observations.time_s[row];
    }
    return it;
}

typedef struct {
    lf_survey *survey;
    lf_places places;
    lf_reader *reader;
    lf_programs *programs;
} reading;

static const char *text_of(lf_hash128 hash, lf_arena *arena)
{
    char *text = lf_arena_alloc(arena, LF_HASH128_TEXT, 1);
    lf_hash128_format(hash, text);
    return text;
}

static void read_found(reading *state, const lf_found *found, const char *file)
{
    lf_survey *survey = state->survey;
    lf_arena *arena = &survey->arena;
    const char *shown = lf_surveyed_path(survey, found->file, arena);
    if (found->kind == LF_FOUND_STORE || *found->problem) {
        const char *cause = *found->problem ? found->problem : "a store has its labels already";
        LF_PUSH(survey->unread, (lf_unread){shown, lf_arena_format(arena, "%s: %s", shown, cause)});
        return;
    }
    lf_hash128 hash;
    lf_export export;
    lf_error error;
    lf_read_status status = lf_reader_load(state->reader, file, shown, &hash, &error);
    if (status == LF_READ_OK)
        status = lf_reader_parse(state->reader, &export, &error);
    if (status == LF_READ_OK) {
        lf_surveyed it = describe(&export, arena);
        it.path = shown;
        it.file = file;
        it.hash = text_of(hash, arena);
        it.full_hash = text_of(lf_reader_full_hash(state->reader), arena);
        it.signature = lf_sign_export(&export, arena);
        it.is_nested = found->is_nested;
        it.is_through_link = found->is_through_link;
        it.program = lf_programs_add(state->programs, &export, &state->places);
        LF_PUSH(survey->exports, it);
    } else if (status == LF_READ_REJECTED) {
        LF_PUSH(survey->unread, (lf_unread){shown, lf_arena_text(arena, error.message)});
    } else {
        lf_intern_text(&survey->other_files, shown);
    }
}

/* An archive that is itself an experiment is read at its top, which a tidy path no longer names. */
static const char *path_to_read(const lf_found *found, lf_arena *arena)
{
    if (found->kind != LF_FOUND_EXPERIMENT)
        return found->file;
    const char *top = lf_path_join(arena, found->file, ".");
    return lf_archive_part(top) == strlen(found->file) ? top : found->file;
}

static void read_all(lf_survey *survey, const lf_findings *findings)
{
    reading state = {.survey = survey, .programs = lf_programs_create()};
    state.reader = lf_reader_create(&state.places);
    const char **files = lf_arena_alloc(&survey->arena, findings->count, sizeof *files);
    for (size_t i = 0; i < findings->count; i++)
        files[i] = path_to_read(&findings->items[i], &survey->arena);
    for (size_t i = 0; i < findings->count; i++) {
        lf_reader_expect(state.reader, files + i, findings->count - i);
        read_found(&state, &findings->items[i], files[i]);
    }
    survey->program_count = lf_programs_settle(state.programs);
    survey->program_names =
        lf_arena_alloc(&survey->arena, survey->program_count, sizeof *survey->program_names);
    for (size_t p = 0; p < survey->program_count; p++)
        survey->program_names[p] = lf_program_name(state.programs, (int32_t)p, &survey->arena);
    for (size_t i = 0; i < survey->exports.count; i++)
        survey->exports.items[i].program =
            lf_program_of(state.programs, survey->exports.items[i].program);
    lf_programs_destroy(state.programs);
    lf_reader_destroy(state.reader);
    lf_places_free(&state.places);
}

bool lf_survey_inputs(const lf_job *inputs, const char *directory, lf_survey *survey,
                      lf_error *error)
{
    if (!resolve(".", &survey->arena, &survey->working_directory, error) ||
        !resolve(directory, &survey->arena, &survey->job_directory, error))
        return false;
    survey->is_relative = can_be_relative(survey, inputs);
    lf_findings findings = {0};
    lf_search(inputs, &survey->arena, &findings);
    bool ok = true;
    for (size_t i = 0; ok && i < findings.count; i++) {
        const lf_found *it = &findings.items[i];
        if (it->kind == LF_FOUND_NOTHING && !inputs->inputs.items[it->input].pattern.count)
            ok = LF_FAIL(error, "%s: %s", it->file, it->problem);
    }
    if (ok) {
        tidy(survey, &findings);
        read_all(survey, &findings);
        lf_set_aside_copies(survey);
    }
    free(findings.items);
    for (size_t i = 0; i < survey->exports.count; i++)
        lf_intern_text(&survey->paths, survey->exports.items[i].path);
    for (size_t i = 0; i < survey->unread.count; i++)
        lf_intern_text(&survey->paths, survey->unread.items[i].path);
    if (!ok || survey->exports.count)
        return ok;
    if (survey->unread.count)
        return LF_FAIL(error, "no report could be read; %s", survey->unread.items[0].cause);
    return LF_FAIL(error, "no ONE View report found in %s%s", inputs->inputs.items[0].path,
                   inputs->inputs.count > 1 ? " or the other inputs" : "");
}

void lf_survey_free(lf_survey *survey)
{
    free(survey->exports.items);
    free(survey->unread.items);
    lf_interner_free(&survey->paths);
    lf_interner_free(&survey->copies);
    lf_interner_free(&survey->other_files);
    lf_arena_free(&survey->arena);
}
