#include "cli/ranks.h"

#include "base/clock.h"
#include "base/log.h"

lf_exit lf_report_mistake(lf_launch launch, const lf_error *error)
{
    /* A launcher kills all ranks when one fails, so the others wait to give the first time to
     * print. */
    enum { GRACE_MS = 2000 };
    if (launch.is_first || launch.role != LF_RANK)
        lf_log_error("%s", error->message);
    else
        lf_pause(GRACE_MS);
    return error->status;
}

lf_exit lf_aggregate_on_ranks(lf_launch launch, const lf_aggregate_options *options,
                              lf_timings *timings)
{
    lf_error error;
    lf_exit status;
    if (lf_team_start(launch, &error)) {
        lf_timings_mark(timings, "start", false);
        status = lf_aggregate(options, timings);
    } else {
        if (lf_is_root())
            lf_log_error("%s", error.message);
        status = error.status;
    }
    lf_team_stop();
    return status;
}
