#include "query/answer/outside.h"

#include "analyze/verdicts.h"
#include "query/fetch/profiles.h"

typedef struct {
    const char *name;
    double time_s;
} named_time;

static int longest_first(const void *left, const void *right)
{
    const named_time *a = left, *b = right;
    return a->time_s != b->time_s ? LF_ORDER(b->time_s, a->time_s) : strcmp(a->name, b->name);
}

/* A part's mean time over all the repeats that list such parts. One that lacks it counts as 0. */
static double mean_time(const lf_profile *profile, int32_t part)
{
    const lf_stats *stats = &profile->stats;
    ptrdiff_t row = lf_find_part_row(stats->part, stats->rows, part);
    return row < 0 ? 0 : stats->mean_s[row] * lf_presence(profile, (size_t)row);
}

/* Notes the longest parts in `listed`, after subtracting from each its time in `loops`. */
static void note_longest(const lf_answer *answer, const lf_parts *parts, const lf_profile *listed,
                         const lf_profile *loops, const char *title)
{
    enum { MOST = 5 };
    LF_VECTOR(named_time) times = {0};
    for (size_t row = 0; row < listed->stats.rows; row++) {
        int32_t part = listed->stats.part[row];
        if (parts->kind[part] == LF_PART)
            LF_PUSH(times, (named_time){parts->name[part],
                                        mean_time(listed, part) - mean_time(loops, part)});
    }
    LF_SORT(times, longest_first);
    const char *items[MOST];
    size_t count = 0;
    for (; count < LF_MIN(times.count, (size_t)MOST); count++) {
        const named_time *it = &times.items[count];
        if (it->time_s < lf_half_step_s(listed->time_step_s) ||
            it->time_s < times.items->time_s / 100)
            break;
        items[count] = lf_arena_format(answer->arena, "%s %s", it->name,
                                       lf_seconds(answer->result, it->time_s));
    }
    if (count)
        lf_section_note(answer->result, "%s: %s.", title,
                        lf_list(answer->arena, items, count, MOST));
    free(times.items);
}

static bool note_breakdown(const lf_answer *answer, int32_t config, lf_of of, const char *title)
{
    const lf_query *query = lf_query_of(answer->query, of, answer->error);
    if (!query || lf_source_of(query, config) != LF_FROM_TABLE)
        return query != NULL;
    lf_profile listed = {0}, loops = {0};
    bool read =
        lf_fetch_profile(query, config, LF_COMPARE_NEEDS, &listed, answer->error) &&
        (of != LF_OF_MODULE || lf_fetch_loops_by_part(query, config, &loops, answer->error));
    /* A module's time outside loops is its time less that of its loops. That is meaningless if the
     * two come from different repeats, so there is then no note. */
    if (read && (of != LF_OF_MODULE || loops.runs_with_parts == listed.runs_with_parts))
        note_longest(answer, &query->catalog.parts, &listed, &loops, title);
    lf_profile_release(&listed);
    lf_profile_release(&loops);
    return read;
}

bool lf_note_outside(const lf_answer *answer, int32_t config)
{
    return note_breakdown(answer, config, LF_OF_MODULE, "Outside the loops, by module") &&
           note_breakdown(answer, config, LF_OF_CATEGORY, "The whole run, by category");
}
