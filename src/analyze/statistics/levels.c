/* Optimal partitioning of log time, with a squared loss that is capped so that a disturbed point
 * costs no more than a fixed amount. docs/methods.md gives the outline. */
#include "analyze/statistics/levels.h"

#include "analyze/statistics/summary.h"
#include "base/memory.h"

#include <math.h>

enum { FEWEST_IN_A_DRIFT = 5, SHORT_SERIES = 10, LONG_SERIES = 30 };

/* The most that one point can cost, as a share of the cost of starting a level. So a new level
 * needs two points at an end of the series, and three in the middle. */
#define CAP 0.7

typedef struct {
    lf_leveled *point;
    double y, noise, fit;
    bool starts, is_aside;
} sample;

typedef struct {
    sample *samples;
    size_t count;
    double least; /* the least change, in log time */
    double noise; /* the noise of a typical point */
    /* The cost of a level, and the most that a point costs, in squared noises. */
    double penalty, cap;
    double *scratch;
} series;

/* Estimates the noise of [first, end) from the median difference between neighbours, which steps
 * and outliers hardly move. Three made-up differences of the `expected` size are added, and decide
 * the result if the series is very short. */
static double noise_within(const series *all, size_t first, size_t end, double expected)
{
    enum { IMAGINED = 3 };
    const double median_difference = 0.9539; /* between two normal values of deviation 1 */
    /* A few points may be quiet by chance, so the estimate is raised for a short series. */
    double scale = (1 + 2 / (double)all->count) / median_difference;
    size_t count = 0;
    for (size_t i = first + 1; i < end; i++)
        all->scratch[count++] = scale * (all->samples[i].y - all->samples[i - 1].y);
    /* If all the differences have one sign, the smallest is a trend and not noise, so it is
     * subtracted. */
    lf_summary moves = lf_summarize(all->scratch, count);
    double trend = count < FEWEST_IN_A_DRIFT - 1 ? 0 : fmax(moves.min, 0) + fmin(moves.max, 0);
    for (size_t i = 0; i < count; i++)
        all->scratch[i] = fabs(all->scratch[i] - trend);
    for (int i = 0; i < IMAGINED; i++)
        all->scratch[count++] = expected;
    (void)lf_summarize(all->scratch, count);
    return all->scratch[(count - 1) / 2];
}

static void estimate_noise(series *all)
{
    enum { BLOCK = 8, AROUND = 12 };
    const double least_noise = 1e-4, clearly_more = 1.75;
    for (size_t i = 0; i < all->count; i++)
        all->scratch[i] = all->samples[i].point->noise_s / all->samples[i].point->time_s;
    double expected = fmax(lf_summarize(all->scratch, all->count).median, all->least / 4);
    all->noise =
        fmax(noise_within(all, 0, all->count, expected), fmax(all->least / 10, least_noise));
    /* A machine may be noisier for some weeks. So each block of points gets the noise around it, if
     * that is clearly more than the typical noise. */
    for (size_t first = 0; first < all->count; first += BLOCK) {
        double local = noise_within(all, first - LF_MIN(first, (size_t)AROUND),
                                    LF_MIN(first + BLOCK + AROUND, all->count), all->noise);
        for (sample *it = all->samples + first;
             it < all->samples + LF_MIN(first + BLOCK, all->count); it++)
            it->noise = fmax(local > clearly_more * all->noise ? local : all->noise,
                             it->point->rounding_s / it->point->time_s);
    }
}

static double loss(const sample *it, double level)
{
    double z = (it->y - level) / it->noise;
    return z * z;
}

/* The heights that a level may have: the series' own values, thinned out. */
static size_t list_heights(const series *all, double *heights)
{
    for (size_t i = 0; i < all->count; i++)
        heights[i] = all->samples[i].y;
    (void)lf_summarize(heights, all->count);
    size_t kept = 1;
    for (size_t i = 1; i < all->count; i++)
        if (heights[i] - heights[kept - 1] > all->noise / 5)
            heights[kept++] = heights[i];
    return kept;
}

/* The cheapest way to reach a point: what it costs, and its last level. */
typedef struct {
    double cost, height;
    size_t start;
} path;

/* Sets `starts`, `fit` and `is_aside`. Returns how many points are set aside. */
static size_t segment(const series *all, double cap)
{
    size_t height_count = list_heights(all, all->scratch), aside = 0;
    path *by_height = lf_zalloc(height_count, sizeof *by_height);
    path *best = lf_zalloc(all->count, sizeof *best);
    for (size_t i = 0; i < all->count; i++) {
        double afresh = i ? best[i - 1].cost + all->penalty : 0;
        for (size_t h = 0; h < height_count; h++) {
            path *it = &by_height[h];
            if (!i || afresh < it->cost)
                *it = (path){afresh, all->scratch[h], i};
            double cost = loss(&all->samples[i], it->height);
            it->cost += LF_MIN(cost, cap);
            if (!h || it->cost < best[i].cost)
                best[i] = *it;
        }
    }
    for (size_t end = all->count; end > 0; end = best[end - 1].start)
        for (size_t i = best[end - 1].start; i < end; i++) {
            sample *it = &all->samples[i];
            it->starts = i == best[end - 1].start;
            it->fit = best[end - 1].height;
            it->is_aside = loss(it, it->fit) > cap;
            aside += it->is_aside;
        }
    free(best);
    free(by_height);
    return aside;
}

static bool is_far(const series *all, const sample *it)
{
    return it->is_aside && fabs(it->y - it->fit) > all->least + 1e-9;
}

/* Whether a point before `end` strayed from its level in the same direction as this one, and over
 * half as far. */
static bool has_precedent(const series *all, size_t end, const sample *it)
{
    for (const sample *other = all->samples; other < all->samples + end; other++)
        if (is_far(all, other) && (other->y - other->fit) / (it->y - it->fit) > 0.5)
            return true;
    return false;
}

/* A point is known to be an outlier because the series comes back after it, which cannot be seen at
 * either end. So stray points at the end become a level. A single one does only if it is very far
 * off, and no earlier point strayed like it. */
static void level_the_ends(const series *all)
{
    const double least_loss = 16;
    sample *samples = all->samples, *last = &samples[all->count - 1];
    size_t first = all->count;
    while (first > 1 && is_far(all, &samples[first - 1]) &&
           (samples[first - 1].y > last->fit) == (last->y > last->fit))
        first--;
    if (first + 1 < all->count || (first < all->count && loss(last, last->fit) > least_loss &&
                                   !has_precedent(all, first, last))) {
        samples[first].starts = true;
        for (size_t i = first; i < all->count; i++)
            samples[i].is_aside = false;
    }
    /* A stray first point becomes a level only in a short series. In a long one it is more likely a
     * cold start. */
    if (all->count < SHORT_SERIES && is_far(all, samples) && !samples[1].is_aside &&
        loss(samples, samples->fit) > least_loss) {
        samples[0].is_aside = false;
        samples[1].starts = true;
    }
}

static void raise_noise(series *all, double noise)
{
    all->noise = fmax(all->noise, noise);
    for (size_t i = 0; i < all->count; i++)
        all->samples[i].noise = fmax(all->samples[i].noise, noise);
}

/* Finds the flat levels. Outliers and steps should be rare, so if many are found it tries again. A
 * short series is then taken to have really changed at most points, and gets no outliers. A long
 * one is taken to be noisier than was estimated. */
static void find_flat_levels(series *all)
{
    size_t aside = segment(all, all->cap);
    if (all->count < SHORT_SERIES && aside > 1 && 3 * aside >= all->count)
        aside = segment(all, INFINITY);
    while (all->count >= SHORT_SERIES) {
        for (size_t i = 1; all->count >= LONG_SERIES && i < all->count; i++)
            aside += all->samples[i].starts ? 2 : 0;
        if (4 * aside <= all->count)
            break;
        raise_noise(all, 2 * all->noise);
        aside = segment(all, all->cap);
    }
    level_the_ends(all);
}

/* A least-squares fit to the points of [first, end) that are not set aside. */
typedef struct {
    size_t first, end;
    double weight, x, y, slope, cost;
} stretch;

static stretch fit_stretch(const series *all, size_t first, size_t end, bool slopes)
{
    stretch it = {.first = first, .end = end};
    double xx = 0, xy = 0, yy = 0;
    for (size_t i = first; i < end; i++) {
        const sample *point = &all->samples[i];
        if (point->is_aside)
            continue;
        double weight = 1 / (point->noise * point->noise);
        double dx = (double)i - it.x, dy = point->y - it.y;
        it.weight += weight;
        it.x += dx * (weight / it.weight);
        it.y += dy * (weight / it.weight);
        xx += weight * dx * ((double)i - it.x);
        xy += weight * dx * (point->y - it.y);
        yy += weight * dy * (point->y - it.y);
    }
    it.slope = slopes && xx > 0 ? xy / xx : 0;
    it.cost = yy - it.slope * xy;
    return it;
}

static void put_stretch(const series *all, const stretch *it)
{
    bool has_begun = it->first == 0;
    for (size_t i = it->first; i < it->end; i++) {
        sample *point = &all->samples[i];
        point->point->starts_level = !has_begun && !point->is_aside;
        /* Outliers between two levels stay with the earlier. */
        if (!has_begun && point->is_aside) {
            point->fit = point[-1].fit;
            point->point->level_error = point[-1].point->level_error;
            continue;
        }
        has_begun = true;
        point->fit = it->y + it->slope * ((double)i - it->x);
        /* The end of a sloping line has twice the standard error of its middle. */
        point->point->level_error =
            it->weight > 0 ? (it->slope != 0 ? 2 : 1) / sqrt(it->weight) : 0;
    }
}

/* With flat levels, a slow drift comes out as a staircase. This replaces runs of flat levels with a
 * gently sloping line where that costs less. A line is charged a little less than two levels. */
static void join_drifts(const series *all)
{
    enum { MOST_STAIRS = 32 };
    const double slope_cost = 0.8;
    /* best[n] is the last stretch of the best fit to the first n flat levels, and has the cost of
     * that whole fit. */
    stretch *best = lf_zalloc(all->count + 1, sizeof *best);
    size_t *before = lf_zalloc(all->count + 1, sizeof *before), levels = 0;
    for (size_t end = 1; end <= all->count; end++) {
        if (end < all->count && !all->samples[end].starts)
            continue;
        levels++;
        for (size_t stairs = 0; stairs <= LF_MIN(levels, (size_t)MOST_STAIRS); stairs++) {
            /* `stairs` is how many flat levels the line replaces. With 0, the last one stays
             * flat. */
            size_t from = levels - LF_MAX(stairs, 1);
            stretch it = fit_stretch(all, best[from].end, end, stairs > 0);
            it.cost += best[from].cost + all->penalty * (stairs ? 1 + slope_cost : 1);
            if (!stairs || (it.cost < best[levels].cost && fabs(it.slope) < all->least &&
                            end - it.first >= FEWEST_IN_A_DRIFT)) {
                best[levels] = it;
                before[levels] = from;
            }
        }
    }
    size_t *chosen = lf_alloc(levels, sizeof *chosen), count = 0;
    for (; levels; levels = before[levels])
        chosen[count++] = levels;
    while (count)
        put_stretch(all, &best[chosen[--count]]);
    free(chosen);
    free(before);
    free(best);
}

/* Noise that lasts for several points, as a machine's load does, can look like a level. If
 * neighbours' residuals are correlated enough, raises the penalty for a level and returns true, so
 * that the caller fits again. */
static bool allow_for_lasting_noise(series *all, double plain_penalty)
{
    const double most_correlation = 0.8, worth_another_pass = 1.3;
    double squares = 0, products = 0, count = 0, before = 0;
    for (const sample *it = all->samples; it < all->samples + all->count; it++) {
        if (it->is_aside)
            continue;
        double z = (it->y - it->fit) / it->noise;
        squares += z * z;
        products += z * before;
        count++;
        before = z;
    }
    if (all->count < LONG_SERIES || !(squares > 0))
        return false;
    double correlation = fmin(products / squares - 1 / sqrt(count), most_correlation);
    double penalty = plain_penalty * squares / count * (1 + correlation) / (1 - correlation);
    if (correlation <= 0 || penalty < worth_another_pass * all->penalty)
        return false;
    all->penalty = penalty;
    return true;
}

void lf_find_levels(lf_leveled *points, size_t count, double least_change)
{
    const double least_penalty = 12;
    series all = {.samples = lf_alloc(count, sizeof(sample)),
                  .least = log1p(least_change),
                  .scratch = lf_alloc(count + 2, sizeof(double))};
    for (lf_leveled *it = points; it < points + count; it++) {
        it->level_s = it->level_error = NAN;
        it->starts_level = it->is_outlier = false;
        if (it->time_s > 0 && isfinite(it->time_s))
            all.samples[all.count++] = (sample){.point = it, .y = log(it->time_s)};
    }
    if (all.count) {
        double penalty = all.penalty = fmax(3 * log((double)all.count), least_penalty);
        all.cap = CAP * penalty;
        estimate_noise(&all);
        do {
            find_flat_levels(&all);
            join_drifts(&all);
        } while (allow_for_lasting_noise(&all, penalty));
    }
    for (const sample *it = all.samples; it < all.samples + all.count; it++) {
        /* Rounded to the nanosecond, so that the level of equal times is exactly that time. */
        it->point->level_s = rint(exp(it->fit) * 1e9) / 1e9;
        it->point->is_outlier = is_far(&all, it) && loss(it, it->fit) > all.cap;
    }
    free(all.scratch);
    free(all.samples);
}
