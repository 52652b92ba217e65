#include "init/survey.h"

#include "base/file.h"
#include "input/experiment.h"
#include "input/search.h"
#include "input/tree.h"
#include "model/settings.h"
#include "model/workers.h"
#include "read/read.h"
#include "study/commands.h"
#include "study/programs.h"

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

void lf_note_copy(lf_survey *survey, const char *path, const char *original)
{
    if (lf_intern(&survey->copies, lf_span_of(path)))
        return;
    survey->first_copy = path;
    survey->first_original = original;
}

const char *lf_surveyed_fact(const lf_surveyed_run *run, const char *key)
{
    const char *value = lf_pairs_get(run->facts, key);
    return value ? value : "";
}

lf_stated_run lf_stated_run_of(const lf_surveyed *export, size_t run)
{
    const lf_surveyed_run *it = &export->runs[run];
    return (lf_stated_run){
        it->name,     it->app, lf_surveyed_fact(it, "command"), it->processes, it->threads,
        export->kind, run};
}

static bool may_be_equal(const char *a, const char *b)
{
    return !*a || !*b || lf_same(a, b);
}

static bool has_settings_of(lf_pairs facts, lf_pairs other)
{
    for (const lf_pair *it = other.items; it < other.items + other.count; it++) {
        const char *own = lf_pairs_get(facts, it->key);
        /* One report may hold a series, whose first run has fewer threads. */
        if (lf_setting_named(lf_span_of(it->key)) && !lf_same(it->key, "OMP_NUM_THREADS") &&
            !(own && lf_same(own, it->value)))
            return false;
    }
    return true;
}

static bool may_have_equal_settings(lf_pairs a, lf_pairs b)
{
    return !lf_pairs_get(a, LF_ENVIRONMENT_FACT) || !lf_pairs_get(b, LF_ENVIRONMENT_FACT) ||
           (has_settings_of(a, b) && has_settings_of(b, a));
}

bool lf_may_be_one_build(const lf_surveyed *a, const lf_surveyed *b)
{
    return may_be_equal(a->build.executable, b->build.executable) &&
           may_be_equal(a->build.compiler, b->build.compiler) &&
           may_be_equal(a->build.flags, b->build.flags) &&
           may_have_equal_settings(a->runs->facts, b->runs->facts);
}

bool lf_took_as_long(const lf_surveyed *a, const lf_surveyed *b, double ratio)
{
    return !(LF_MAX(a->time_s, b->time_s) > ratio * LF_MIN(a->time_s, b->time_s));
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

/* Relative paths let the job move with its reports. They are used unless an input was given as an
 * absolute path outside the job's directory. */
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

/* Of two hits of one file, that which was named comes first. */
static int by_file(const void *a, const void *b)
{
    const lf_found *x = a, *y = b;
    int order = lf_natural_order(x->file, y->file);
    return order ? order : LF_ORDER(y->named, x->named);
}

/* Sorts the hits, and drops duplicates and the files that are part of an experiment. */
static void tidy(lf_survey *survey, lf_hits *hits)
{
    lf_interner experiments = {0};
    for (size_t i = 0; i < hits->count; i++) {
        lf_found *it = &hits->items[i];
        it->file = absolute(survey, it->file, &survey->arena);
        if (it->kind == LF_FOUND_EXPERIMENT)
            lf_intern_text(&experiments, it->file);
    }
    LF_SORT(*hits, by_file);
    size_t kept = 0;
    for (size_t i = 0; i < hits->count; i++) {
        const lf_found *it = &hits->items[i];
        if (it->kind != LF_FOUND_UNMATCHED &&
            (!kept || !lf_same(it->file, hits->items[kept - 1].file)) &&
            (it->is_nested || !lf_is_part_of_any(&experiments, it->file)))
            hits->items[kept++] = *it;
    }
    hits->count = kept;
    lf_interner_free(&experiments);
}

static lf_layout layout_of(const lf_run *run, int32_t launched_ranks)
{
    lf_layout it = {launched_ranks > 0 ? launched_ranks : run->stated_processes,
                    run->stated_threads, lf_count_workers(run, (lf_pairs){0})};
    if (it.workers > 0 && it.workers % LF_MAX(it.processes, 1) == 0) {
        it.processes = LF_MAX(it.processes, 1);
        it.threads = it.workers / it.processes;
    }
    return it;
}

/* Equal texts are kept once, as thousands of runs may have the same flags. */
static lf_surveyed_run describe_run(const lf_run *run, lf_survey *survey)
{
    lf_interner *texts = &survey->texts;
    lf_surveyed_run it = {
        .name = lf_intern_text(texts, run->name),
        .app = lf_intern_text(texts, run->app),
        .processes = run->stated_processes,
        .threads = run->stated_threads,
        .observed_workers =
            run->observed_workers > 0 ? run->observed_workers : run->observed_threads,
        .has_regions = run->has_regions,
        .total_time_s = run->total_time_s,
        .profiled_time_s = run->profiled_time_s,
        .time_s = isnan(run->total_time_s) ? 0 : run->total_time_s,
        .facts = {lf_arena_alloc(&survey->arena, run->facts.count, sizeof(lf_pair)),
                  run->facts.count}};
    for (size_t i = 0; i < it.facts.count; i++)
        it.facts.items[i] = (lf_pair){lf_intern_text(texts, run->facts.items[i].key),
                                      lf_intern_text(texts, run->facts.items[i].value)};
    for (size_t row = 0; isnan(run->total_time_s) && row < run->observations.rows; row++)
        it.time_s += run->observations.time_s[row];
    int32_t ranks = lf_parse_command(it.app, lf_surveyed_fact(&it, "command")).ranks;
    it.layout = layout_of(run, ranks);
    it.is_of_launcher = ranks > 0;
    return it;
}

static lf_surveyed describe(const lf_export *export, lf_survey *survey)
{
    lf_surveyed it = {.kind = export->kind,
                      .is_weak = export->weak,
                      .reference_run = export->reference_run,
                      .runs = lf_arena_alloc(&survey->arena, export->run_count, sizeof *it.runs),
                      .run_count = export->run_count};
    for (size_t i = 0; i < export->run_count; i++) {
        it.runs[i] = describe_run(&export->runs[i], survey);
        if (!i || (it.kind != LF_STABILITY && it.runs[i].layout.workers > it.most_workers)) {
            it.most_workers = it.runs[i].layout.workers;
            it.time_s = it.runs[i].time_s;
        }
    }
    it.build = lf_build_of(it.runs->facts, &survey->arena);
    it.layout =
        it.kind == LF_SINGLE || it.kind == LF_STABILITY ? it.runs->layout : (lf_layout){-1, -1, -1};
    return it;
}

static void add_to_programs(lf_programs *programs, const lf_surveyed_run *surveyed,
                            const lf_run *run, const lf_places *places)
{
    const lf_observations *loops = &run->observations;
    lf_code *codes = lf_alloc(loops->rows + run->functions.count, sizeof *codes);
    size_t count = 0;
    for (size_t row = 0; row < loops->rows; row++) {
        const lf_place *at = &places->list.items[loops->site[row]];
        codes[count++] =
            (lf_code){at->module, at->symbol, at->file, at->first_line, loops->coverage_pct[row]};
    }
    for (const lf_listed_part *it = run->functions.items;
         count < loops->rows + run->functions.count; it++)
        codes[count++] = (lf_code){it->module, it->name, "", -1, it->coverage_pct};
    lf_programs_add(programs, run->app, lf_surveyed_fact(surveyed, "command"), codes, count);
    free(codes);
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
        lf_surveyed it = describe(&export, survey);
        it.path = shown;
        it.file = file;
        it.hash = text_of(hash, arena);
        it.full_hash = text_of(lf_reader_full_hash(state->reader), arena);
        it.signature = lf_sign_export(&export, arena);
        it.is_nested = found->is_nested;
        it.is_through_link = found->is_through_link;
        it.side = survey->has_sides ? (int32_t)found->input : 0;
        add_to_programs(state->programs, it.runs, export.runs, &state->places);
        LF_PUSH(survey->exports, it);
    } else if (status == LF_READ_REJECTED) {
        LF_PUSH(survey->unread, (lf_unread){shown, lf_arena_text(arena, error.message)});
    } else {
        lf_intern_text(&survey->other_files, shown);
    }
}

/* An archive that is itself an experiment is read as ARCHIVE/. but normalising its path has removed
 * the dot, so it is put back. */
static const char *path_to_read(const lf_found *found, lf_arena *arena)
{
    if (found->kind != LF_FOUND_EXPERIMENT)
        return found->file;
    const char *top = lf_path_join(arena, found->file, ".");
    return lf_archive_part(top) == strlen(found->file) ? top : found->file;
}

/* Whether some program is on both sides. If none is, the caller takes all exports for one program:
 * the user has set two versions side by side that only look unrelated. */
static bool sides_share_a_program(const lf_survey *survey, const lf_programs *programs)
{
    unsigned *sides = lf_zalloc(survey->program_count, sizeof *sides);
    bool is_shared = false;
    for (size_t i = 0; i < survey->exports.count; i++) {
        unsigned *seen = &sides[lf_program_of(programs, i)];
        *seen |= 1U << survey->exports.items[i].side;
        is_shared |= *seen == 3;
    }
    free(sides);
    return is_shared;
}

static void read_all(lf_survey *survey, const lf_hits *hits)
{
    reading state = {.survey = survey, .programs = lf_programs_create()};
    state.reader = lf_reader_create(&state.places);
    const char **files = lf_arena_alloc(&survey->arena, hits->count, sizeof *files);
    for (size_t i = 0; i < hits->count; i++)
        files[i] = path_to_read(&hits->items[i], &survey->arena);
    for (size_t i = 0; i < hits->count; i++) {
        lf_reader_expect(state.reader, files + i, hits->count - i);
        read_found(&state, &hits->items[i], files[i]);
    }
    survey->program_count = lf_programs_settle(state.programs);
    survey->program_names =
        lf_arena_alloc(&survey->arena, survey->program_count, sizeof *survey->program_names);
    for (size_t p = 0; p < survey->program_count; p++)
        survey->program_names[p] = lf_program_name(state.programs, (int32_t)p, &survey->arena);
    bool is_one_program = survey->has_sides && !sides_share_a_program(survey, state.programs);
    for (size_t i = 0; i < survey->exports.count; i++)
        survey->exports.items[i].program = is_one_program ? 0 : lf_program_of(state.programs, i);
    lf_programs_destroy(state.programs);
    lf_reader_destroy(state.reader);
    lf_places_free(&state.places);
}

void lf_number_survey(lf_survey *survey)
{
    for (size_t i = 0; i < survey->exports.count; i++)
        lf_intern_text(&survey->paths, survey->exports.items[i].path);
    for (size_t i = 0; i < survey->unread.count; i++)
        lf_intern_text(&survey->paths, survey->unread.items[i].path);
    const char **names = lf_arena_alloc(&survey->arena, survey->program_count, sizeof *names);
    lf_interner kept = {0};
    for (lf_surveyed *it = survey->exports.items;
         it < survey->exports.items + survey->exports.count; it++) {
        const char *name = survey->program_names[it->program];
        it->program = lf_intern(&kept, LF_TUPLE(it->program));
        names[it->program] = name;
    }
    survey->program_names = names;
    survey->program_count = kept.keys.count;
    lf_interner_free(&kept);
}

bool lf_survey_inputs(const lf_job *inputs, const char *directory, lf_survey *survey,
                      lf_error *error)
{
    if (!resolve(".", &survey->arena, &survey->working_directory, error) ||
        !resolve(directory, &survey->arena, &survey->job_directory, error))
        return false;
    survey->is_relative = !survey->has_sides && can_be_relative(survey, inputs);
    lf_hits hits = {0};
    lf_search(inputs, &survey->arena, &hits);
    bool ok = true;
    for (size_t i = 0; ok && i < hits.count; i++) {
        const lf_found *it = &hits.items[i];
        if (it->kind == LF_FOUND_NOTHING && !inputs->inputs.items[it->input].pattern.count)
            ok = LF_FAIL(error, "%s: %s", it->file, it->problem);
    }
    if (ok) {
        tidy(survey, &hits);
        read_all(survey, &hits);
    }
    free(hits.items);
    if (!ok || survey->exports.count)
        return ok;
    if (survey->unread.count)
        return LF_FAIL(error, "no report could be read; %s", survey->unread.items[0].cause);
    return LF_FAIL(error, "no ONE View report or Caliper file found in %s%s",
                   inputs->inputs.items[0].path,
                   inputs->inputs.count > 1 ? " or the other inputs" : "");
}

void lf_survey_free(lf_survey *survey)
{
    free(survey->exports.items);
    free(survey->unread.items);
    lf_interner_free(&survey->paths);
    lf_interner_free(&survey->copies);
    lf_interner_free(&survey->other_files);
    lf_interner_free(&survey->texts);
    lf_arena_free(&survey->arena);
}
