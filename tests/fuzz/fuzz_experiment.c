/* Experiment directories: metadata, the choice of page and the join. */
#include "check.h"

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
    read_experiment(files, LF_COUNT(files), (lf_span){(const char *)data, size});
    return 0;
}
