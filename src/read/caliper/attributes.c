#include "read/caliper/attributes.h"

#include <math.h>

static double unit_in_seconds(lf_span unit)
{
    static const struct {
        const char *name;
        double seconds;
    } units[] = {{"sec", 1},     {"s", 1},     {"seconds", 1}, {"msec", 1e-3}, {"ms", 1e-3},
                 {"usec", 1e-6}, {"us", 1e-6}, {"nsec", 1e-9}, {"ns", 1e-9}};
    for (size_t i = 0; i < LF_COUNT(units); i++)
        if (lf_is_word(unit, units[i].name))
            return units[i].seconds;
    return NAN;
}

/* The operations in a name, taken apart. */
typedef struct {
    lf_span last;     /* the one that was applied last, which comes first; or empty */
    lf_span measured; /* what they were applied to */
    size_t count;
    bool is_inclusive, is_scaled;
    bool only_adds; /* all but the last add up or scale, and so keep a time a time */
} operations;

static bool adds(lf_span operation)
{
    return lf_span_is(operation, "sum") || lf_span_is(operation, "inclusive") ||
           lf_span_is(operation, "scale") || lf_span_is(operation, "iscale");
}

static operations operations_of(lf_span name)
{
    operations it = {.last = lf_before(name, 0), .only_adds = true};
    for (; memchr(name.data, '#', name.size); it.count++) {
        const lf_span operation = lf_take_until(&name, '#');
        it.is_inclusive |= lf_span_is(operation, "inclusive") || lf_span_is(operation, "iscale");
        it.is_scaled |= lf_has_suffix(operation, "scale");
        it.only_adds &= !it.count || adds(operation);
        it.last = it.count ? it.last : operation;
    }
    it.measured = name;
    return it;
}

/* A name that ends in .ns does not give the unit of a figure that has been scaled. */
static void set_unit(const lf_context_forest *forest, const lf_context_node *node,
                     const operations *name, lf_attribute *it)
{
    const bool is_in_ns = lf_has_suffix(name->measured, ".ns") && !name->is_scaled;
    it->unit_s = node->unit >= 0 ? unit_in_seconds(forest->nodes.items[node->unit].value)
                 : is_in_ns      ? 1e-9
                                 : 1;
    it->is_unit_assumed = node->unit < 0 && !is_in_ns && !name->is_scaled;
}

static lf_attribute describe_figure(const lf_context_forest *forest, const lf_context_node *node)
{
    const operations name = operations_of(node->value);
    const bool is_timed =
        lf_span_is(name.measured, "time.duration") || lf_span_is(name.measured, "time.duration.ns");
    const bool is_called_time = node->unit >= 0 && node->alias >= 0 &&
                                lf_is_word(forest->nodes.items[node->alias].value, "time");
    lf_attribute it = {.is_sampled = lf_has_suffix(name.measured, "count")};
    if (!name.only_adds || !(is_timed || is_called_time))
        return it;
    /* With nothing added up before it, a mean or a maximum is over calls and not over ranks. */
    const bool is_of_sums = name.count > 1;
    if (is_of_sums && lf_span_is(name.last, "avg.count"))
        return (lf_attribute){.role = LF_MEANS_RANK_COUNT};
    if (!name.count || adds(name.last))
        it.kind = LF_TIME_SUM;
    else if (is_of_sums && lf_span_is(name.last, "avg"))
        it.kind = LF_TIME_MEAN;
    else if (is_of_sums && lf_span_is(name.last, "max"))
        it.kind = LF_TIME_MAX;
    else
        return it;
    it.role = LF_MEANS_TIME;
    it.is_over_ranks =
        it.kind != LF_TIME_SUM || (name.is_inclusive && lf_span_is(name.last, "sum"));
    it.kind += name.is_inclusive;
    set_unit(forest, node, &name, &it);
    return it;
}

lf_attribute lf_describe_attribute(const lf_context_forest *forest, int32_t node)
{
    static const struct {
        const char *name;
        lf_attribute meaning;
    } known[] = {{"mpi.function", {.role = LF_MEANS_MPI_CALL}},
                 {"mpi.rank", {.role = LF_MEANS_RANK}},
                 {"omp.thread.id", {.role = LF_MEANS_THREAD}},
                 {"pthread.id", {.role = LF_MEANS_THREAD}},
                 {"spot.channel", {.role = LF_MEANS_CHANNEL}},
                 {"count", {.role = LF_MEANS_SAMPLE_COUNT}},
                 {"source.function#cali.sampler.pc", {.role = LF_MEANS_SAMPLED_FUNCTION}},
                 {"source.function#callpath.address", {.role = LF_MEANS_SAMPLED_FUNCTION}}};
    const lf_context_node *it = &forest->nodes.items[node];
    for (size_t i = 0; i < LF_COUNT(known); i++)
        if (lf_span_is(it->value, known[i].name))
            return known[i].meaning;
    if ((it->properties & (LF_ATTRIBUTE_NESTED | LF_ATTRIBUTE_HIDDEN)) == LF_ATTRIBUTE_NESTED)
        return (lf_attribute){.role = LF_MEANS_REGION};
    return describe_figure(forest, it);
}
