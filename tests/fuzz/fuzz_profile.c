/* What an experiment has beside its loops: functions, threads, issues, metrics, flags and the
 * launch, from the CSVs and from the pages. */
#include "check.h"

static const lf_experiment_file files[] = {
    {.name = "RESULTS/exec_one_html/application.html", LF_ROLE_THREADS_PAGE, LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/exec_one_html/fcts_and_loops.html",
     LF_ROLE_FUNCTIONS_PAGE,
     LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/exec_one_html/index.html", LF_ROLE_INDEX, LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/exec_one_html/loops_index.html", LF_ROLE_PAGE, LF_WHOLE_EXPERIMENT},
    {.name = "RESULTS/exec_one_html/summary.html", LF_ROLE_OPTIMIZER_PAGE, LF_WHOLE_EXPERIMENT},
    {.name = "static_data/sources/compilation_options.csv", LF_ROLE_FLAGS, LF_WHOLE_EXPERIMENT},
    {.name = "shared/lprof_run_0/lprof_categorization.csv", LF_ROLE_CATEGORIES, 0},
    {.name = "shared/lprof_run_0/lprof_functions.csv", LF_ROLE_FUNCTIONS, 0},
    {.name = "shared/lprof_run_0/lprof_functions_cats_headers.csv", LF_ROLE_CATEGORY_NAMES, 0},
    {.name = "shared/lprof_run_0/lprof_loops.csv", LF_ROLE_LPROF, 0},
    {.name = "shared/lprof_run_0/lprof_ranks_labels.csv", LF_ROLE_RANKS, 0},
    {.name = "shared/run_0/config.json", LF_ROLE_ASSIGNMENTS, 0},
    {.name = "shared/run_0/summary_2.json", LF_ROLE_OPTIMIZER, 0},
    {.name = "tools/lprof_run_0/options.lua", LF_ROLE_SAMPLING, 0},
    {.name = "shared/lprof_run_1/lprof_loops.csv", LF_ROLE_LPROF, 1},
    {.name = "shared/run_1/config.json", LF_ROLE_LAUNCH, 1}};

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    read_experiment(files, LF_COUNT(files), (lf_span){(const char *)data, size});
    return 0;
}
