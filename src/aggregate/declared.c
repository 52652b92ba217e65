#include "aggregate/declared.h"

#include "base/intern.h"
#include "study/declared.h"

static bool takes_labels(const lf_run_entry *entry)
{
    return entry->is.has_regions && !lf_pairs_get(entry->labels, "repeat");
}

void lf_add_declared_labels(lf_catalog *catalog, lf_run_entry *entries)
{
    const lf_runs *runs = &catalog->runs;
    LF_VECTOR(lf_declaring_run) declaring = {0};
    lf_interner apps = {0};
    for (size_t run = 0; run < runs->rows; run++)
        if (takes_labels(&entries[run]))
            LF_PUSH(declaring,
                    (lf_declaring_run){.app = lf_intern(&apps, lf_span_of(runs->app[run])),
                                       .processes = runs->stated_processes[run],
                                       .workers = runs->workers[run],
                                       .labels = entries[run].labels,
                                       .facts = entries[run].facts});
    lf_find_declared_labels(declaring.items, declaring.count, LF_KEEP_SERIES, &catalog->arena);
    for (size_t run = 0, next = 0; run < runs->rows && next < declaring.count; run++)
        if (takes_labels(&entries[run]))
            lf_pairs_merge(&entries[run].labels, &catalog->arena, declaring.items[next++].found);
    lf_interner_free(&apps);
    free(declaring.items);
}
