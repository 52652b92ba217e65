/* What an optimisation can bring, and the other small ratios that answers quote. */
#ifndef LF_ANALYZE_ADVICE_H
#define LF_ANALYZE_ADVICE_H

#include "model/schema.h"

/* The share of a run, in percent, saved by making a loop `speedup` times as fast. 0 if that is
 * unknown or no gain. */
double lf_saving_pct(double coverage_pct, double speedup);
/* The speed-up of a whole of which this share is saved: Amdahl's law. NaN if nothing is left. */
double lf_speedup_from_saving(double saving_pct);

/* The seconds of a row that perfect scaling would save, or NaN. */
double lf_time_lost(const lf_scaling *rows, size_t row);

/* How much longer `time_s` is than `base_s`, in percent; NaN unless the base is positive. */
double lf_change_pct(double base_s, double time_s);
/* The coefficient of variation, in percent. */
double lf_spread_pct(double mean, double stddev);

#endif
