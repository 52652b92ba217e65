#include "query/answer/outside.h"

#include "query/fetch/shares.h"

static bool note_kind(const lf_answer *answer, int32_t config, lf_share_kind kind,
                      const char *title)
{
    enum { MOST = 5 };
    lf_part_times shares = {0};
    bool read = lf_fetch_shares(answer->query, config, kind, &shares, answer->error);
    const char *items[MOST];
    size_t count = 0;
    for (; read && count < LF_MIN(shares.count, MOST); count++) {
        const lf_part_time *share = &shares.items[count];
        if (share->time_s < 0.005 || share->time_s < shares.items[0].time_s / 100)
            break;
        items[count] = lf_arena_format(answer->arena, "%s %.2f s", share->name, share->time_s);
    }
    if (count)
        lf_section_note(answer->result, "%s: %s.", title,
                        lf_list(answer->arena, items, count, MOST));
    free(shares.items);
    return read;
}

bool lf_note_shares(const lf_answer *answer, int32_t config)
{
    return note_kind(answer, config, LF_MODULES_OUTSIDE, "Outside the loops, by module") &&
           note_kind(answer, config, LF_CATEGORIES, "The whole run, by category");
}
