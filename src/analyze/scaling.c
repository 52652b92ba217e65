#include "analyze/scaling.h"

#include <math.h>

enum { FEWEST_FIT_POINTS = 4 };

static double median_of(const lf_group *series, const lf_profile *profile, size_t row)
{
    return row == 0 ? profile->whole[series->clock].median : profile->stats.median_s[row];
}

/* Advances *row to `part`, as rows are in part order, and says whether the profile has it. */
static bool seek(const lf_profile *profile, int32_t part, size_t *row)
{
    while (*row < profile->stats.rows && profile->stats.part[*row] < part)
        ++*row;
    return *row < profile->stats.rows && profile->stats.part[*row] == part;
}

double lf_ideal_speedup(const lf_group *series, size_t point)
{
    return series->weak ? 1 : (double)series->workers[point] / series->workers[series->base];
}

static void scale_point(const lf_group *series, int32_t number, const lf_profile *profiles,
                        size_t point, lf_scaling *rows)
{
    const lf_profile *base = &profiles[series->base], *here = &profiles[point];
    double ideal = lf_ideal_speedup(series, point);
    lf_table_reserve(&rows->table, rows->rows + here->stats.rows, LF_ALL_COLUMNS);
    for (size_t i = 0, in_base = 0; i < here->stats.rows; i++) {
        size_t row = rows->rows++;
        bool has_base = seek(base, here->stats.part[i], &in_base);
        double time_s = median_of(series, here, i);
        double base_s = has_base ? median_of(series, base, in_base) : 0;
        double coverage = lf_printed(here->stats.coverage_pct[i]);
        bool resolved = time_s > 0 && base_s > 0;
        double speedup = resolved ? base_s / time_s : NAN, efficiency = speedup / ideal;

        rows->series[row] = number;
        rows->config[row] = here->config;
        rows->part[row] = here->stats.part[i];
        rows->workers[row] = series->workers[point];
        rows->time_s[row] = time_s;
        rows->speedup[row] = speedup;
        rows->efficiency[row] = efficiency;
        if (resolved) {
            rows->potential_pct[row] = LF_MAX(0, 1 - efficiency) * coverage;
            rows->status[row] = LF_SCALING_OK;
        } else {
            /* If the part took no time in the base, all its time here counts as lost. */
            rows->potential_pct[row] = !has_base || (base_s == 0 && time_s > 0) ? coverage : NAN;
            rows->status[row] = has_base ? LF_SCALING_BELOW_RESOLUTION : LF_SCALING_NO_BASELINE;
        }
    }
}

void lf_scale(const lf_group *series, int32_t number, const lf_profile *profiles, lf_scaling *rows)
{
    for (size_t point = 0; point < series->count; point++)
        scale_point(series, number, profiles, point, rows);
}

double lf_time_lost(const lf_scaling *rows, size_t row)
{
    if (rows->status[row] == LF_SCALING_OK)
        return rows->time_s[row] * fmax(0, 1 - rows->efficiency[row]);
    return isnan(rows->potential_pct[row]) ? NAN : rows->time_s[row];
}

/* Sums for fitting time = serial + parallel / workers. Noise grows with the time, so residuals are
 * relative: each point asks for serial * u + parallel * v = 1. */
typedef struct {
    double n, u, v, uu, uv, vv;
} amdahl;

static void add_point(amdahl *sums, double workers, double time_s)
{
    double u = 1 / time_s, v = u / workers;
    *sums = (amdahl){sums->n + 1,      sums->u + u,      sums->v + v,
                     sums->uu + u * u, sums->uv + u * v, sums->vv + v * v};
}

static bool solve(const amdahl *s, double *serial_fraction, double *error)
{
    double determinant = s->uu * s->vv - s->uv * s->uv;
    if (s->n < FEWEST_FIT_POINTS || !(determinant > 1e-12 * s->uu * s->vv))
        return false;
    double serial = (s->u * s->vv - s->v * s->uv) / determinant;
    double parallel = (s->v * s->uu - s->u * s->uv) / determinant;
    if (serial < 0) {
        serial = 0;
        parallel = s->v / s->vv;
    } else if (parallel < 0) {
        serial = s->u / s->uu;
        parallel = 0;
    }
    *serial_fraction = serial / (serial + parallel);
    *error = sqrt(fmax(0, s->n - serial * s->u - parallel * s->v) / s->n);
    return true;
}

/* Marks the points that have the base's value of a label, and counts them. */
static size_t mark_constant(const lf_catalog *catalog, const lf_group *series, const char *label,
                            bool *marks)
{
    int32_t wanted = lf_config_count_label(catalog, series->configs[series->base], label);
    size_t count = 0;
    for (size_t point = 0; point < series->count; point++) {
        marks[point] = lf_config_count_label(catalog, series->configs[point], label) == wanted;
        count += marks[point];
    }
    return count;
}

/* Marks the points to fit, and returns the key that varies among them, or "" if they are too few.
 * Amdahl's law has one variable, so where processes and threads both vary, one is held at the
 * base's value. */
static const char *choose_points(const lf_catalog *catalog, const lf_group *series, bool *fitted)
{
    size_t along_threads = mark_constant(catalog, series, "processes", fitted);
    size_t along_processes = mark_constant(catalog, series, "threads", fitted);
    if (along_threads > along_processes)
        mark_constant(catalog, series, "processes", fitted);
    if (LF_MAX(along_threads, along_processes) < FEWEST_FIT_POINTS)
        return "";
    if (LF_MAX(along_threads, along_processes) == series->count)
        return series->key;
    return along_threads > along_processes ? "threads" : "processes";
}

const char *lf_fit(const lf_catalog *catalog, const lf_group *series, int32_t number,
                   const lf_profile *profiles, lf_fits *fits)
{
    bool *fitted = lf_alloc(series->count, sizeof *fitted);
    size_t *cursors = lf_zalloc(series->count, sizeof *cursors);
    const char *along = series->weak ? "" : choose_points(catalog, series, fitted);
    const lf_stats *base = &profiles[series->base].stats;
    lf_table_reserve(&fits->table, fits->rows + base->rows, LF_ALL_COLUMNS);
    for (size_t i = 0; *along && i < base->rows; i++) {
        amdahl sums = {0};
        for (size_t point = 0; point < series->count; point++) {
            if (!fitted[point] || !seek(&profiles[point], base->part[i], &cursors[point]))
                continue;
            double time_s = median_of(series, &profiles[point], cursors[point]);
            if (time_s > 0)
                add_point(&sums, series->workers[point], time_s);
        }
        fits->series[fits->rows] = number;
        fits->part[fits->rows] = base->part[i];
        fits->rows += solve(&sums, &fits->serial_fraction[fits->rows], &fits->error[fits->rows]);
    }
    free(cursors);
    free(fitted);
    return along;
}
