/* Experiment directories: metadata, the choice of page and the join. An input is the contents of
 * the files below, with a form feed after each; an empty one is not there. */
#include "check.h"

#include "read/oneview/experiment/experiment.h"

static const lf_experiment_file files[] = {
    {.name = "OTTER/input_manifest.csv", LF_ROLE_MANIFEST, LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/exec_one_html/index.html", LF_ROLE_INDEX, LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/exec_one_html/loops_index.html", LF_ROLE_PAGE, LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/old_one_html/loops.html", LF_ROLE_PAGE, LF_WHOLE_EXPERIMENT},
    {.name = "static_data/local_vars.txt", LF_ROLE_ASSIGNMENTS, LF_WHOLE_EXPERIMENT},
    {.name = "shared/lprof_run_0/lprof_loops.csv", LF_ROLE_LPROF, 0},
    {.name = "shared/lprof_run_0/lprof_modules.csv", LF_ROLE_MODULES, 0},
    {.name = "shared/run_0/config.json", LF_ROLE_ASSIGNMENTS, 0},
    {.name = "shared/run_0/expert_loops.csv", LF_ROLE_EXPERT, 0},
    {.name = "shared/run_0/expert_run.csv", LF_ROLE_TABLE, 0},
    {.name = "shared/run_0/global_metrics.csv", LF_ROLE_TABLE, 0},
    {.name = "shared/run_0/lprof_categorization.csv", LF_ROLE_CATEGORIES, 0},
    {.name = "shared/run_0/scala_app.csv", LF_ROLE_SCALING, 0},
    {.name = "shared/lprof_run_1/lprof_loops.csv", LF_ROLE_LPROF, 1},
    {.name = "shared/run_1/global_metrics.lua", LF_ROLE_ASSIGNMENTS, 1}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lf_content content = {.shown = "input", .is_directory = true};
    lf_span rest = {(const char *)data, size};
    for (size_t i = 0; i < LF_COUNT(files); i++) {
        lf_span text = lf_take_until(&rest, '\f');
        if (!text.size)
            continue;
        lf_experiment_file file = files[i];
        file.path = file.name;
        file.offset = content.bytes.size;
        file.size = text.size;
        LF_PUSH(content.listing.files, file);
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
    return 0;
}
