/* `history --metric`. */
#include "analyze/findings/metrics.h"
#include "query/answer/caveats.h"
#include "query/answer/differences.h"
#include "query/answer/titles.h"
#include "query/questions/history/sections.h"

#include <math.h>

enum {
    TRACK = LF_CONFIG_FIELDS,
    METRIC,
    N,
    VALUE,
    CHANGE,
    SINCE_FIRST,
    MOVED,
    CHANGED,
    FIELD_COUNT
};

static const lf_field fields[FIELD_COUNT] = {
    [TRACK] = {.name = "track"},
    [METRIC] = {.name = "metric"},
    [N] = {.name = "n", .heading = "runs", .style = LF_STYLE_COUNT},
    [VALUE] = {.name = "value", .style = LF_STYLE_HUNDREDTHS},
    [CHANGE] = {.name = "change_pct", .heading = "step (%)", .style = LF_STYLE_SIGNED_TENTHS},
    [SINCE_FIRST] = {"since_first_pct", "since first (%)", LF_STYLE_SIGNED_TENTHS, .spare = 2},
    [MOVED] = {.name = "moved"},
    [CHANGED] = {.name = "changed", .spare = 1}};

static void add_track(const lf_answer *answer, int metric, const lf_group *track, int key_field)
{
    const int shown[] = {
        key_field, N,          VALUE, CHANGE, SINCE_FIRST, MOVED, answer->differs_field,
        CHANGED,   LF_NO_FIELD};
    const char *name = lf_metrics_schema.columns[metric].name;
    double first = NAN, before = NAN;
    for (size_t at = 0; at < track->count; at++) {
        double here = lf_config_metric(answer->catalog, track->configs[at], metric);
        if (isnan(here))
            continue;
        if (isnan(first))
            lf_section_begin(answer->result, shown, "%s: %s over %s",
                             lf_title(answer, track->app, track->name), name, track->key);
        lf_cell *row = lf_add_config_row(answer, track->configs[at]);
        row[TRACK].text = track->name;
        row[METRIC].text = name;
        row[N].number = answer->catalog->configs.run_count[track->configs[at]];
        row[VALUE].number = here;
        row[CHANGE].number = lf_change_pct(before, here);
        row[SINCE_FIRST].number = lf_change_pct(first, here);
        if (lf_metric_has_moved(metric, before, here))
            row[MOVED].text = here > before ? "up" : "down";
        row[CHANGED].text = lf_changes_cell(answer, track, at);
        const lf_caveat caveat = lf_find_caveat(answer->catalog, track->configs[at ? at - 1 : 0],
                                                track->configs[at], lf_varied_along(track->key));
        lf_put_caveat(answer, row, &caveat);
        before = here;
        first = isnan(first) ? before : first;
    }
    if (!isnan(first))
        lf_section_end(answer->result, LF_NO_FIELD, LF_UNCUT);
}

bool lf_follow_metric(lf_answer *answer, const char *metric, const lf_groups *tracks,
                      const char *const *column)
{
    int found = lf_schema_find(&lf_metrics_schema, metric);
    if (!lf_answer_add_fields(answer, LF_CONFIG_FIELDS, fields, FIELD_COUNT))
        return false;
    const char *over = tracks->list.items->key;
    lf_answer_add_key(answer, over, column);
    lf_answer_add_differs(answer);
    for (size_t i = 0; i < tracks->list.count; i++)
        add_track(answer, found, &tracks->list.items[i], lf_key_field(answer, over, column));
    return answer->result->sections.count ||
           LF_UNANSWERED(answer, "no report of that history gives %s", metric);
}
