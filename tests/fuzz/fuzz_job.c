/* The job file, with its path patterns and labels. */
#include "check.h"

#include "job/job.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    lf_job job = lf_job_empty();
    lf_error error = {0};
    if (lf_job_parse(&job, (lf_span){(const char *)data, size}, "input", &error)) {
        REQUIRE(is_text(job.requests.text));
        for (size_t i = 0; i < job.inputs.count; i++) {
            const lf_pattern *pattern = &job.inputs.items[i].pattern;
            REQUIRE(*job.inputs.items[i].path != '\0');
            lf_pairs captures = {0};
            for (size_t c = 0; c < pattern->count; c++)
                (void)lf_component_matches(pattern->components[c], "v10gcc_O3.txt", &job.arena,
                                           &captures);
            for (size_t c = 0; c < captures.count; c++)
                REQUIRE(*captures.items[c].value != '\0');
        }
    } else {
        REQUIRE(error.status == LF_EXIT_USAGE && lf_starts_with(error.message, "input"));
    }
    lf_job_free(&job);
    return 0;
}
