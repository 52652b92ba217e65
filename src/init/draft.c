#include "init/draft.h"

#include "base/words.h"
#include "init/copies.h"
#include "init/declared.h"
#include "init/preview.h"
#include "init/repeats.h"
#include "init/sides.h"

bool lf_draft_job(const lf_job *inputs, const char *directory, lf_draft *draft, lf_error *error)
{
    if (!lf_survey_inputs(inputs, directory, &draft->survey, error))
        return false;
    lf_set_aside_copies(&draft->survey);
    lf_find_cohorts_of_exports(&draft->survey);
    lf_number_survey(&draft->survey);
    draft->labelled = lf_label_exports(&draft->survey, &draft->arena);
    lf_label_by_declared(&draft->survey, draft->labelled, &draft->arena);
    if (draft->survey.has_sides)
        lf_pair_sides(&draft->survey, draft->labelled, &draft->arena);
    lf_settle_repeats(&draft->survey, draft->labelled, &draft->arena);
    lf_choose_requests(&draft->survey, draft->labelled, &draft->arena, &draft->requests);
    lf_write_patterns(&draft->survey, draft->labelled, &draft->arena, &draft->inputs);
    return true;
}

bool lf_draft_sides(const lf_job *inputs, const char *directory, lf_draft *draft, lf_error *error)
{
    draft->survey.has_sides = true;
    return lf_draft_job(inputs, directory, draft, error);
}

void lf_draft_free(lf_draft *draft)
{
    lf_drafted_requests_free(&draft->requests);
    lf_survey_free(&draft->survey);
    free(draft->inputs.items);
    lf_arena_free(&draft->arena);
}

static void add_string(lf_buffer *text, const char *before, const char *value)
{
    cJSON *item = lf_json_made(cJSON_CreateString(value));
    char *quoted = lf_json_made(cJSON_PrintUnformatted(item));
    lf_buffer_format(text, "%s%s", before, quoted);
    cJSON_free(quoted);
    cJSON_Delete(item);
}

/* Writes comma-separated values as a JSON array, or a single value as a string. */
static void add_list(lf_buffer *text, const char *before, const char *values)
{
    lf_arena arena = {0};
    bool has_several = strchr(values, ',');
    lf_buffer_format(text, "%s%s", before, has_several ? "[" : "");
    for (lf_span rest = lf_span_of(values); rest.size;) {
        const char *separator = rest.data == values ? "" : ", ";
        add_string(text, separator, lf_arena_span(&arena, lf_take_until(&rest, ',')));
    }
    lf_buffer_add_text(text, has_several ? "]" : "");
    lf_arena_free(&arena);
}

static void add_labels(lf_buffer *text, const char *before, lf_pairs labels)
{
    lf_buffer_format(text, "%s{", before);
    for (size_t i = 0; i < labels.count; i++) {
        add_string(text, i ? ", " : "", labels.items[i].key);
        add_string(text, ": ", labels.items[i].value);
    }
    lf_buffer_add_text(text, "}");
}

static void add_input(lf_buffer *text, const lf_drafted_input *it)
{
    const lf_labelling *labelling = &it->labelling;
    add_string(text, "    {\"path\": ", it->path);
    if (labelling->all.count)
        add_labels(text, ", \"labels\": ", labelling->all);
    for (size_t r = 0; r < labelling->run_count; r++) {
        add_string(text, r ? ",\n      " : ", \"runs\": {\n      ", labelling->runs[r].run);
        add_labels(text, ": ", labelling->runs[r].labels);
    }
    lf_buffer_add_text(text, labelling->run_count ? "}}" : "}");
}

static void format_job(const lf_draft *draft, lf_buffer *text)
{
    const lf_drafted_requests *requests = &draft->requests;
    lf_buffer_add_text(text, "{\n  \"inputs\": [");
    for (size_t i = 0; i < draft->inputs.count; i++) {
        lf_buffer_add_text(text, i ? ",\n" : "\n");
        add_input(text, &draft->inputs.items[i]);
    }
    lf_buffer_add_text(text, "\n  ]");
    if (requests->scaling.over) {
        add_string(text, ",\n  \"scaling\": {\"over\": ", requests->scaling.over);
        lf_buffer_add_text(text, requests->scaling.weak ? ", \"mode\": \"weak\"}" : "}");
    }
    if (requests->compare.by) {
        add_list(text, ",\n  \"compare\": {\"by\": ", requests->compare.by);
        if (requests->compare.baseline)
            add_list(text, ", \"baseline\": ", requests->compare.baseline);
        lf_buffer_add_text(text, "}");
    }
    lf_buffer_add_text(text, "\n}\n");
}

void lf_draft_write(const lf_draft *draft, FILE *stream)
{
    lf_buffer text = {0};
    format_job(draft, &text);
    (void)fputs(lf_buffer_text(&text), stream);
    lf_buffer_free(&text);
}
