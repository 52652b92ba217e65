#include "study/parameters.h"

#include "base/intern.h"
#include "base/words.h"
#include "study/vocabulary.h"

#include <math.h>

/* Whether a value looks like a measurement, an identifier or a moment, and not like a choice. */
static bool is_incidental(const char *value)
{
    enum { MANY_DIGITS = 5, LONGEST = 40 };
    double number;
    if (!lf_to_number(value, &number))
        return strlen(value) > LONGEST || strpbrk(value, ":[");
    lf_span digits = {value, strcspn(value, "eE")};
    while (lf_take_prefix(&digits, "-") || lf_take_prefix(&digits, "0") ||
           lf_take_prefix(&digits, ".") || lf_take_suffix(&digits, "0") ||
           lf_take_suffix(&digits, "."))
        continue;
    int exponent;
    const bool is_power_of_two = number >= 1 && frexp(number, &exponent) == 0.5;
    return digits.size >= MANY_DIGITS && !is_power_of_two;
}

bool lf_is_parameter(const char *key, const char *const *values, size_t count)
{
    /* These are the work, the machine, the build or the circumstances, which have their own rules.
     */
    static const char others[] = "command dataset size workload cpu cluster executable compiler "
                                 "compiler_flags date declared_date host hostlist numhosts "
                                 "caliper_version elapsed_time walltime cputime systime";
    if (lf_is_among(others, lf_span_of(key)))
        return false;
    lf_interner distinct = {0};
    size_t stated = 0;
    bool has_incidental = false;
    for (size_t i = 0; i < count; i++) {
        if (!*values[i])
            continue;
        stated++;
        (void)lf_intern_text(&distinct, values[i]);
        has_incidental |= is_incidental(values[i]);
    }
    /* Whatever its values look like, a fact that keeps coming back to them was chosen. */
    const bool recurs = 2 * distinct.keys.count <= stated;
    lf_interner_free(&distinct);
    return stated && (recurs || !has_incidental);
}
