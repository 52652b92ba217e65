/* How finely times are known. Whatever allows for rounding, or leaves out a time as too short to
 * tell, starts from a step: the value of a time's last digit. */
#ifndef LF_MODEL_PRECISION_H
#define LF_MODEL_PRECISION_H

/* ONE View's pages, and its CSVs before MAQAO 2.20.3, round their figures to this. */
#define LF_PAGE_STEP 0.01

/* The step of a run that states this `time_step_s`. One that states none is ONE View's. */
static inline double lf_step_s(double time_step_s)
{
    return time_step_s > 0 ? time_step_s : LF_PAGE_STEP;
}

/* How far rounding may have moved a time. A shorter time than this is as good as none. */
static inline double lf_half_step_s(double time_step_s)
{
    return lf_step_s(time_step_s) / 2;
}

/* Allows for the errors of arithmetic, where a difference is set against whole steps. */
static inline double lf_with_slack(double rounding_s)
{
    const double share = 1e-4;
    return rounding_s * (1 + share);
}

#endif
