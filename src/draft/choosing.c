#include "draft/choosing.h"

const char *lf_chosen_label(const lf_choosing *state, size_t export, const char *key)
{
    return lf_pairs_get(state->all[export].labelling.all, key);
}

bool lf_label_varies(const lf_choosing *state, const char *key, bool may_be_unsaid)
{
    const char **firsts =
        lf_arena_alloc(state->arena, state->survey->program_count, sizeof *firsts);
    for (size_t i = 0; i < state->count; i++) {
        const lf_surveyed *export = &state->survey->exports.items[i];
        const char *own = lf_chosen_label(state, i, key), **first = &firsts[export->program];
        if (export->kind == LF_COMPARE || (!own && !may_be_unsaid))
            continue;
        own = own ? own : LF_UNSAID;
        if (*first && !lf_same(*first, own))
            return true;
        *first = own;
    }
    return false;
}
