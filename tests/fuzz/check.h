/* What the fuzz targets of the readers share. */
#ifndef LF_TESTS_FUZZ_CHECK_H
#define LF_TESTS_FUZZ_CHECK_H

#include "read/oneview/document.h"
#include "read/oneview/experiment/experiment.h"

#include <math.h>
#include <stdio.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

#define REQUIRE(condition) require(condition, #condition)

static inline void require(bool holds, const char *what)
{
    if (!holds)
        (void)fprintf(stderr, "broken: %s\n", what), abort();
}

static inline bool is_text(const char *text)
{
    return lf_is_utf8(lf_span_of(text));
}

static inline bool is_figure(float value)
{
    return isfinite(value) && value >= 0;
}

static inline void check_parts(lf_listed_parts parts)
{
    for (size_t i = 0; i < parts.count; i++) {
        const lf_listed_part *part = &parts.items[i];
        REQUIRE(*part->name && is_text(part->name) &&
                (!i || strcmp(part[-1].name, part->name) < 0));
        REQUIRE(is_figure(part->time_s) && is_figure(part->coverage_pct));
    }
}

static inline void check_functions(const lf_run *run)
{
    REQUIRE(run->has_functions || !run->functions.count);
    for (size_t i = 0; i < run->functions.count; i++) {
        const lf_listed_part *it = &run->functions.items[i];
        REQUIRE(is_text(it->module) && is_text(it->name) && is_text(it->category));
        REQUIRE(is_figure(it->time_s) && is_figure(it->coverage_pct));
        int order = i ? strcmp(it[-1].module, it->module) : -1;
        REQUIRE(order < 0 || (!order && strcmp(it[-1].name, it->name) < 0));
    }
    for (size_t i = 0; i < run->splits.count; i++) {
        const lf_split *it = &run->splits.items[i];
        REQUIRE((size_t)it->function < run->functions.count &&
                (!i || it[-1].function <= it->function));
        REQUIRE(is_text(it->category) && is_figure(it->share_pct));
    }
}

static inline void check_threads(const lf_run *run)
{
    int32_t workers = 0;
    for (size_t i = 0; i < run->thread_times.count; i++) {
        const lf_thread *it = &run->thread_times.items[i];
        REQUIRE(is_text(it->node) && it->rank >= -1);
        REQUIRE(is_figure(it->time_s) && is_figure(it->useful_s) && it->useful_s <= it->time_s);
        workers += !it->helper;
    }
    REQUIRE(run->observed_workers == (workers ? workers : -1) ||
            (run->has_regions && run->observed_workers == -1));
    REQUIRE(workers || !run->thread_times.count);
    REQUIRE(!(run->sample_period_s < 0) && (run->has_regions || run->sample_period_s != 0));
}

static inline void check_run(const lf_run *run, const lf_places *places)
{
    const lf_observations *table = &run->observations;
    REQUIRE(*run->name && is_text(run->name) && is_text(run->app));
    for (size_t i = 0; i < run->facts.count; i++)
        REQUIRE(is_text(run->facts.items[i].value));
    for (int m = 0; m < LF_METRIC_COUNT; m++)
        REQUIRE(isnan(run->metrics[m]) || is_figure(run->metrics[m]));
    check_parts(run->categories);
    check_parts(run->modules);
    check_functions(run);
    check_threads(run);
    for (size_t i = 0; i < table->rows; i++) {
        REQUIRE(table->site[i] >= 0 && (size_t)table->site[i] < places->list.count);
        REQUIRE(isfinite(table->time_s[i]) && table->time_s[i] >= 0);
        REQUIRE(!(table->coverage_pct[i] < 0) && table->asm_id[i] >= -1);
        const lf_place *place = &places->list.items[table->site[i]];
        REQUIRE(is_text(place->module) && is_text(place->folder) && is_text(place->file));
        REQUIRE(is_text(place->regions) && is_text(place->symbol));
        REQUIRE((*place->file != '\0') == (place->first_line >= 0));
        REQUIRE(place->first_line <= place->last_line);
    }
}

/* The promises of model/export.h, or a message that names the export. */
static inline void check_result(lf_read_status status, const lf_export *export,
                                const lf_places *places, const lf_error *error)
{
    if (status != LF_READ_OK) {
        REQUIRE(lf_starts_with(error->message, "input"));
        return;
    }
    REQUIRE(export->run_count >= 1 && export->run_count <= LF_MAX_RUNS);
    REQUIRE((export->kind == LF_SCALABILITY) == (export->reference_run >= 0));
    REQUIRE(export->reference_run < (int32_t) export->run_count);
    for (size_t r = 0; r < export->run_count; r++)
        check_run(&export->runs[r], places);
}

/* A parser with no places yet. The rest of it is kept from one input to the next, as a rank keeps
 * it. */
static inline lf_parser *parser_for(lf_places *places)
{
    static lf_parser parser;
    lf_locator_free(&parser.locator);
    lf_locator_free(&parser.scratch);
    lf_places_free(&parser.scratch_places);
    lf_interner_free(&parser.warnings);
    parser.locator = parser.scratch = (lf_locator){0};
    parser.scratch_places = (lf_places){0};
    lf_parser_start(&parser, places);
    lf_parser_reset(&parser);
    return &parser;
}

/* Reads a file that is `start` followed by `bytes`. */
static inline void read_file(const char *start, lf_span bytes)
{
    lf_places places = {0};
    lf_parser *parser = parser_for(&places);
    lf_content content = {.shown = "input"};
    lf_buffer *file = &content.bytes;
    lf_buffer_add_text(file, start);
    lf_buffer_add(file, bytes.data, bytes.size);
    lf_pad(file);
    /* No spare room, so that a read past the padding is caught. */
    file->data = lf_realloc(file->data, file->size + 1 + LF_PADDING, 1);
    lf_export export;
    lf_error error = {0};
    lf_read_status status = lf_sniff_document(parser, &content, &error);
    if (status == LF_READ_OK)
        status = lf_read_document(parser, &content, &export, &error);
    check_result(status, &export, &places, &error);
    lf_content_free(&content);
    lf_places_free(&places);
}

/* Reads an experiment whose files have the contents in `bytes`, with a form feed after each. An
 * empty one is not there. `files` are in the order of a listing. */
static inline void read_experiment(const lf_experiment_file *files, size_t count, lf_span bytes)
{
    lf_content content = {.shown = "input", .is_directory = true};
    for (size_t i = 0; i < count; i++) {
        lf_span text = lf_take_until(&bytes, '\f');
        if (!text.size)
            continue;
        lf_experiment_file file = files[i];
        file.path = file.name;
        file.offset = content.bytes.size;
        file.size = text.size;
        lf_experiment_files *list =
            lf_is_extra(file.role) ? &content.listing.extras : &content.listing.files;
        LF_PUSH(*list, file);
        lf_buffer_add(&content.bytes, text.data, text.size);
        lf_pad(&content.bytes);
        (void)lf_buffer_extend(&content.bytes, 1 + LF_PADDING);
    }
    lf_places places = {0};
    lf_export export;
    lf_error error = {0};
    lf_read_status status = lf_read_experiment(parser_for(&places), &content, &export, &error);
    check_result(status, &export, &places, &error);
    lf_places_free(&places);
    lf_content_free(&content);
}

#endif
