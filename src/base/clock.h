#ifndef LF_BASE_CLOCK_H
#define LF_BASE_CLOCK_H

#include <time.h>

static inline double lf_clock_seconds(clockid_t clock)
{
    struct timespec now;
    return clock_gettime(clock, &now) == 0 ? (double)now.tv_sec + 1e-9 * (double)now.tv_nsec : 0;
}

/* Seconds since some fixed moment. */
static inline double lf_now(void)
{
    return lf_clock_seconds(CLOCK_MONOTONIC);
}

/* Sleeps for that long, unless a signal wakes the process sooner. */
static inline void lf_pause(long milliseconds)
{
    (void)nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000}, NULL);
}

#endif
