/* Experiment directories: metadata, the choice of page and the join. An input is the contents of
 * the files below, with a form feed after each; an empty one is not there. */
#include "check.h"

#include "read/oneview/experiment/experiment.h"

static const lf_member members[] = {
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
    static lf_parser parser;
    lf_layout layout = {0};
    lf_span rest = {(const char *)data, size};
    for (size_t i = 0; i < LF_COUNT(members); i++) {
        lf_span content = lf_take_until(&rest, '\f');
        if (!content.size)
            continue;
        lf_member member = members[i];
        member.offset = layout.bytes.size;
        member.size = content.size;
        LF_PUSH(layout.members, member);
        lf_buffer_add(&layout.bytes, content.data, content.size);
        lf_pad(&layout.bytes);
        (void)lf_buffer_extend(&layout.bytes, 1 + LF_PADDING);
    }
    lf_places places = {0}, scratch_places = {0};
    lf_locator scratch = {.places = &scratch_places, .warnings = &parser.warnings};
    lf_export export;
    lf_error error = {0};
    lf_parser_reset(&parser);
    lf_interner_free(&parser.warnings);
    lf_read_status status =
        lf_read_experiment(&parser, &scratch, &places, &layout, "input", &export, &error);
    check_result(status, &export, &places, &error);
    lf_locator_free(&scratch);
    lf_places_free(&scratch_places);
    lf_places_free(&places);
    lf_layout_free(&layout);
    return 0;
}
