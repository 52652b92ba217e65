#include "analyze/advice.h"

#include <math.h>

double lf_saving_pct(double coverage_pct, double speedup)
{
    return speedup > 1 && coverage_pct > 0 ? coverage_pct * (1 - 1 / speedup) : 0;
}

double lf_speedup_from_saving(double saving_pct)
{
    return saving_pct < 100 ? 1 / (1 - saving_pct / 100) : NAN;
}

double lf_time_lost(const lf_scaling *rows, size_t row)
{
    if (rows->status[row] == LF_SCALING_OK)
        return rows->time_s[row] * fmax(0, 1 - rows->efficiency[row]);
    return isnan(rows->potential_pct[row]) ? NAN : rows->time_s[row];
}

double lf_change_pct(double base_s, double time_s)
{
    return base_s > 0 ? 100 * (time_s - base_s) / base_s : NAN;
}

double lf_spread_pct(double mean, double stddev)
{
    return mean > 0 ? 100 * stddev / mean : NAN;
}
