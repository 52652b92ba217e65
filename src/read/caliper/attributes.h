/* What an attribute means to us. Caliper names a figure by the operations that made it, the last
 * one first: max#inclusive#sum#time.duration is the longest of the ranks' inclusive times. */
#ifndef LF_READ_CALIPER_ATTRIBUTES_H
#define LF_READ_CALIPER_ATTRIBUTES_H

#include "read/caliper/forest.h"

/* The ways in which a row gives a region's time, the most useful first. Each exclusive one, which
 * leaves out the regions inside, is followed by its inclusive one. */
typedef enum {
    LF_TIME_SUM, /* of one worker, or over the ranks */
    LF_TIME_SUM_INCLUSIVE,
    LF_TIME_MEAN, /* over the ranks that entered the region */
    LF_TIME_MEAN_INCLUSIVE,
    LF_TIME_MAX,
    LF_TIME_MAX_INCLUSIVE,
    LF_TIME_KINDS
} lf_time_kind;

static inline bool lf_is_inclusive(lf_time_kind kind)
{
    return kind % 2;
}

typedef struct {
    enum {
        LF_MEANS_NOTHING,
        LF_MEANS_TIME,
        LF_MEANS_RANK_COUNT, /* how many ranks entered the region */
        LF_MEANS_SAMPLE_COUNT,
        LF_MEANS_REGION,
        LF_MEANS_MPI_CALL,
        LF_MEANS_SAMPLED_FUNCTION,
        LF_MEANS_RANK,
        LF_MEANS_THREAD,
        LF_MEANS_CHANNEL
    } role;
    /* The rest is of a time. */
    lf_time_kind kind;
    double unit_s; /* NaN if the file states a unit that we do not know */
    bool is_unit_assumed, is_over_ranks, is_sampled;
} lf_attribute;

lf_attribute lf_describe_attribute(const lf_context_forest *forest, int32_t node);

#endif
