#include "init/declared.h"

#include "study/declared.h"

/* The exports of one program. */
typedef struct {
    LF_VECTOR(lf_declaring_run) runs;
    LF_VECTOR(lf_labelled *) labelled;
} program;

void lf_label_by_declared(const lf_survey *survey, lf_labelled *labelled, lf_arena *arena)
{
    program *programs = lf_zalloc(survey->program_count, sizeof *programs);
    for (size_t i = 0; i < survey->exports.count; i++) {
        const lf_surveyed *it = &survey->exports.items[i];
        if (!it->runs->has_regions)
            continue;
        /* The two sides of a diff are told apart already, as two apps are. */
        const lf_declaring_run run = {
            .app = it->side,
            .processes = it->layout.processes,
            .workers = it->layout.workers,
            .labels = labelled[i].labelling.all,
            .facts = it->runs->facts,
            .work = it->work < 0 ? "" : lf_arena_format(arena, "%d", it->work + 1)};
        LF_PUSH(programs[it->program].runs, run);
        LF_PUSH(programs[it->program].labelled, &labelled[i]);
    }
    for (program *it = programs; it < programs + survey->program_count; it++) {
        lf_find_declared_labels(it->runs.items, it->runs.count, LF_TELL_ALL_APART, arena);
        for (size_t i = 0; i < it->runs.count; i++)
            lf_pairs_merge(&it->labelled.items[i]->labelling.all, arena, it->runs.items[i].found);
        free(it->runs.items);
        free(it->labelled.items);
    }
    free(programs);
}
