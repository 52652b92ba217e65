#include "update/actions.h"

#define ONLY(member) (1U << (member))
#define ANY (~0U)

enum {
    AT_ITS_PATH = ONLY(LF_SAME_PLACE) | ONLY(LF_MOVED_PLACE) | ONLY(LF_OTHER_JOB),
    UNDER_TWO_PATHS = ONLY(LF_WITHIN) | ONLY(LF_SIDE_BY_SIDE) | ONLY(LF_ELSEWHERE),

    SAME_LABELS = ONLY(LF_SAME_LABELS),
    NO_NEW_LABEL = ONLY(LF_SAME_LABELS) | ONLY(LF_FEWER_LABELS),

    IDENTICAL = ONLY(LF_IDENTICAL),
    SUPERSET = ONLY(LF_SUPERSET),
    LACKS_NOTHING = ONLY(LF_AS_FULL) | ONLY(LF_SUPERSET),
    LACKS_SOME = ONLY(LF_SUBSET) | ONLY(LF_OVERLAPPING),
    ONE_EXECUTION = IDENTICAL | LACKS_NOTHING | LACKS_SOME,
    ANOTHER_EXECUTION = ONLY(LF_DIFFERENT) | ONLY(LF_UNFINISHED)
};

/* The first row that fits decides, and if none does the input is added. docs/updates.md says the
 * same in words. */
static const struct {
    unsigned origins, labels, relations;
    lf_execution_match least_evidence;
    lf_action action;
} rows[] = {
    {AT_ITS_PATH, ANY, IDENTICAL, .action = LF_REUSE},
    {AT_ITS_PATH, SAME_LABELS, LACKS_NOTHING, .action = LF_REFRESH},
    {AT_ITS_PATH, ANY, LACKS_NOTHING, LF_SAME_EXECUTION, LF_REFRESH},
    {AT_ITS_PATH, SAME_LABELS, LACKS_SOME, .action = LF_KEEP},
    {AT_ITS_PATH, ANY, LACKS_SOME, LF_SAME_EXECUTION, LF_KEEP},
    {ONLY(LF_SAME_PLACE) | ONLY(LF_MOVED_PLACE), SAME_LABELS, ONLY(LF_UNFINISHED),
     .action = LF_REJECT},
    {ONLY(LF_SAME_PLACE), SAME_LABELS, ANOTHER_EXECUTION, .action = LF_REPLACE},
    {ONLY(LF_MOVED_PLACE), SAME_LABELS, ANOTHER_EXECUTION, .action = LF_SUPERSEDE},
    {ONLY(LF_LATER_VERSION), SAME_LABELS, ANY, .action = LF_REPLACE},

    {ONLY(LF_WITHIN), ANY, SUPERSET, .action = LF_TAKE_OVER},
    {ONLY(LF_WITHIN), ANY, ONE_EXECUTION, .action = LF_DUPLICATE},
    {UNDER_TWO_PATHS, SAME_LABELS, IDENTICAL, .action = LF_DUPLICATE},
    {ONLY(LF_ELSEWHERE), NO_NEW_LABEL, IDENTICAL, .action = LF_DUPLICATE},
    {ONLY(LF_ELSEWHERE), SAME_LABELS, SUPERSET, LF_SAME_EXECUTION, LF_TAKE_OVER},
    {ONLY(LF_ELSEWHERE), NO_NEW_LABEL, ONE_EXECUTION, LF_SAME_EXECUTION, LF_DUPLICATE},
    /* Both exports are new in this job, or come from one store. Drop one only if both have a date
     * and the same labels, and it holds a strict subset of the other. */
    {ONLY(LF_SIDE_BY_SIDE), SAME_LABELS, SUPERSET, LF_SAME_DATED_EXECUTION, LF_TAKE_OVER},
    {ONLY(LF_SIDE_BY_SIDE), SAME_LABELS, ONLY(LF_SUBSET), LF_SAME_DATED_EXECUTION, LF_DUPLICATE},
    {UNDER_TWO_PATHS, ANY, ONE_EXECUTION, LF_SAME_EXECUTION, LF_COPY},

    {ONLY(LF_REMOVED_HERE), ANY, IDENTICAL, .action = LF_SKIP},
    {ONLY(LF_REMOVED_ELSEWHERE), NO_NEW_LABEL, IDENTICAL, .action = LF_SKIP}};

lf_action lf_choose_action(lf_origin origin, lf_label_case labels, lf_likeness likeness)
{
    for (size_t i = 0; i < LF_COUNT(rows); i++)
        if ((rows[i].origins & ONLY(origin)) && (rows[i].labels & ONLY(labels)) &&
            (rows[i].relations & ONLY(likeness.relation)) &&
            likeness.evidence >= rows[i].least_evidence)
            return rows[i].action;
    return LF_ADD;
}

const char *lf_action_name(lf_action action)
{
    static const char *const names[LF_ACTIONS] = {
        [LF_ADD] = "add",         [LF_REUSE] = "keep",          [LF_KEEP] = "keep",
        [LF_REFRESH] = "refresh", [LF_REPLACE] = "replace",     [LF_SUPERSEDE] = "supersede",
        [LF_REJECT] = "reject",   [LF_DUPLICATE] = "duplicate", [LF_TAKE_OVER] = "move",
        [LF_COPY] = "copy",       [LF_SKIP] = "skip",           [LF_IGNORE] = "ignore"};
    return names[action];
}
