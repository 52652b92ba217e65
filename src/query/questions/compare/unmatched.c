/* How much of a pair's time is in loops that both sides have. */
#include "query/questions/compare/sections.h"

#include <math.h>

void lf_note_matched(const lf_answer *answer, const lf_config_pair *pair)
{
    static const char *const owners[] = {"the baseline's", "this config's"};
    const lf_compare *rows = &pair->rows;
    double listed_s[2] = {0}, matched_s[2] = {0};
    for (size_t row = 0; row < rows->rows; row++) {
        const double times[] = {rows->base_time_s[row], rows->time_s[row]};
        for (int side = 0; side < 2; side++)
            if (answer->catalog->loops.kind[rows->part[row]] == LF_LOOP && !isnan(times[side])) {
                listed_s[side] += times[side];
                matched_s[side] += isnan(times[!side]) ? 0 : times[side];
            }
    }
    /* A side is noted only if 1% of its time or more is in loops that the other lacks. */
    for (int side = 0; side < 2; side++)
        if (matched_s[side] < 0.99 * listed_s[side])
            lf_section_note(answer->result,
                            "Of %s time in loops, %.1f%% is in loops that both sides have.",
                            owners[side], 100 * matched_s[side] / listed_s[side]);
    if (matched_s[0] < 0.95 * listed_s[0] &&
        !lf_config_lists_only_innermost(answer->catalog, pair->base.config) &&
        !lf_config_lists_only_innermost(answer->catalog, pair->test.config))
        lf_section_note(answer->result, "To compare the rest too, add --of function.");
}
