#include "draft/draft.h"

bool lf_draft_job(const lf_job *inputs, const char *directory, lf_draft *draft, lf_error *error)
{
    if (!lf_survey_inputs(inputs, directory, &draft->survey, error))
        return false;
    draft->labelled = lf_label_exports(&draft->survey, &draft->arena);
    draft->requests = lf_choose_requests(&draft->survey, draft->labelled, &draft->arena);
    lf_write_patterns(&draft->survey, draft->labelled, &draft->arena, &draft->inputs);
    return true;
}

void lf_draft_free(lf_draft *draft)
{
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

static void add_list(lf_buffer *text, const char *before, const char *const *values, size_t count)
{
    lf_buffer_format(text, "%s%s", before, count > 1 ? "[" : "");
    for (size_t i = 0; i < count; i++)
        add_string(text, i ? ", " : "", values[i]);
    lf_buffer_add_text(text, count > 1 ? "]" : "");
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

void lf_draft_format(const lf_draft *draft, lf_buffer *text)
{
    const lf_drafted_requests *requests = &draft->requests;
    lf_buffer_add_text(text, "{\n  \"inputs\": [");
    for (size_t i = 0; i < draft->inputs.count; i++) {
        lf_buffer_add_text(text, i ? ",\n" : "\n");
        add_input(text, &draft->inputs.items[i]);
    }
    lf_buffer_add_text(text, "\n  ]");
    if (requests->over) {
        add_string(text, ",\n  \"scaling\": {\"over\": ", requests->over);
        lf_buffer_add_text(text, requests->weak ? ", \"mode\": \"weak\"}" : "}");
    }
    if (requests->by_count) {
        add_list(text, ",\n  \"compare\": {\"by\": ", requests->by, requests->by_count);
        if (requests->baseline)
            add_list(text, ", \"baseline\": ", requests->baseline, requests->by_count);
        lf_buffer_add_text(text, "}");
    }
    lf_buffer_add_text(text, "\n}\n");
}
