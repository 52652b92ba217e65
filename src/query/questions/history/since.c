/* --since: up to which point a gate accepts what happened. */
#include "query/answer/hints.h"
#include "query/questions/history/gate.h"

/* A day accepts every time within it. A month or a year would likewise accept all its nights, and
 * leave the gate nothing to fail on, although the user may well mean its start. */
static bool names_several_days(const lf_history_gate *gating)
{
    const size_t size = strlen(gating->since);
    if (!lf_reads_dates(gating->order.ordering.reading) || size >= strlen("YYYY-MM-DD"))
        return false;
    for (size_t run = 0; run < gating->state->answer.catalog->runs.rows; run++)
        if (lf_starts_with(gating->order.texts[run], gating->since) &&
            gating->order.texts[run][size] == '-')
            return true;
    return false;
}

bool lf_place_since(lf_history_gate *gating)
{
    const lf_answer *answer = &gating->state->answer;
    const char *since = gating->state->request->since;
    if (!since)
        return true;
    gating->since = lf_order_text(answer->catalog, &gating->order, since, answer->arena);
    if (!gating->since)
        return LF_MISUSE(answer->error,
                         "--since: no run has %s=%s, which has no order to place it by",
                         gating->order.key, since);
    if (names_several_days(gating))
        return LF_MISUSE(answer->error, "--since: %s is not a whole date; give the day too", since);
    /* If a run has the same number in another spelling, as 0042 for 42, use that spelling. */
    double wanted, number;
    for (size_t run = 0; run < answer->catalog->runs.rows; run++)
        if (lf_to_number(gating->since, &wanted) &&
            lf_to_number(gating->order.texts[run], &number) && number == wanted)
            gating->since = gating->order.texts[run];
    return true;
}

static int order_against_since(const lf_history_gate *gating, int32_t config)
{
    const char *text = lf_config_value(gating->state->answer.catalog, gating->order.texts, config);
    /* A date such as a day matches every time within it. */
    bool is_within = lf_reads_dates(gating->order.ordering.reading) &&
                     lf_starts_with(text, gating->since) &&
                     !lf_is_digit(text[strlen(gating->since)]);
    return is_within ? 0 : lf_value_order(text, gating->since);
}

bool lf_is_accepted(const lf_history_gate *gating, int32_t config)
{
    return gating->since && order_against_since(gating, config) <= 0;
}

size_t lf_first_judged(const lf_history_gate *gating, const lf_group *track)
{
    if (gating->since && order_against_since(gating, track->configs[track->count - 1]) < 0)
        return track->count;
    size_t first = 0;
    while (first + 1 < track->count && lf_is_accepted(gating, track->configs[first + 1]))
        first++;
    return first;
}

const char *lf_since_hint(const lf_history_gate *gating, int32_t config)
{
    const lf_answer *answer = &gating->state->answer;
    const char *value = lf_config_value(answer->catalog, gating->order.column, config);
    return LF_JOIN(answer->arena, "--since ", lf_shell_word(answer->arena, value));
}
