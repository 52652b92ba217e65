/* Files of one base name in different folders. A folder may also just be another checkout, so two
 * are kept apart only on evidence: one build has both, or they have no function in common. */
#include "match/file.h"

typedef struct {
    const char *name;
    lf_numbers families, outlines; /* the known families; the outlines that have it */
    int32_t source;
} folder;

typedef struct {
    const char *name; /* of its first folder */
    bool has_families;
} source;

typedef struct {
    LF_VECTOR(folder) folders;
    LF_VECTOR(source) sources;
    int32_t *of_site;
    lf_interner has_family, in_outline; /* (source, family) and (source, outline) */
} splitting;

static void list_folders(const lf_matched_file *file, splitting *state)
{
    lf_interner names = {0};
    LF_RESERVE(state->folders, 1);
    for (size_t site = 0; site < file->sites->rows; site++) {
        const char *name = file->sites->folder[site];
        state->of_site[site] = -1;
        if (!*name || !lf_is_located(file->sites, site))
            continue;
        int32_t number = state->of_site[site] = lf_intern(&names, lf_span_of(name));
        if ((size_t)number == state->folders.count)
            LF_PUSH(state->folders, (folder){.name = name});
        if (file->family[site])
            LF_PUSH(state->folders.items[number].families, file->family[site]);
    }
    lf_interner_free(&names);
    for (int32_t i = 0; state->folders.count > 1 && (size_t)i < file->outline_count; i++) {
        for (size_t at = 0; at < file->outlines[i].count; at++) {
            int32_t number = state->of_site[file->outlines[i].sites[at]];
            lf_numbers *list = number < 0 ? NULL : &state->folders.items[number].outlines;
            if (list && (!list->count || list->items[list->count - 1] != i))
                LF_PUSH(*list, i);
        }
    }
}

static bool has_any(const lf_interner *pairs, int32_t first, const lf_numbers *seconds)
{
    for (size_t i = 0; i < seconds->count; i++)
        if (lf_intern_find(pairs, LF_TUPLE(first, seconds->items[i])) >= 0)
            return true;
    return false;
}

static void add_all(lf_interner *pairs, int32_t first, const lf_numbers *seconds)
{
    for (size_t i = 0; i < seconds->count; i++)
        lf_intern(pairs, LF_TUPLE(first, seconds->items[i]));
}

static bool continues(const char *longer, const char *shorter)
{
    size_t extra = strlen(longer) - strlen(shorter);
    return lf_ends_with(longer, shorter) && extra && longer[extra - 1] == '/';
}

/* Scores how likely a folder's file is the known source file `number`; 0 if it is a different
 * one. */
static int likeness(const splitting *state, const folder *it, int32_t number)
{
    const source *known = &state->sources.items[number];
    if (has_any(&state->in_outline, number, &it->outlines))
        return 0;
    bool share = has_any(&state->has_family, number, &it->families);
    if (!share && it->families.count && known->has_families)
        return 0;
    return 1 + 2 * share + (continues(it->name, known->name) || continues(known->name, it->name));
}

static void join_folder(splitting *state, folder *it)
{
    int best = 0;
    it->source = (int32_t)state->sources.count;
    for (int32_t number = 0; (size_t)number < state->sources.count; number++) {
        int score = likeness(state, it, number);
        if (score > best) {
            best = score;
            it->source = number;
        }
    }
    if (!best)
        LF_PUSH(state->sources, (source){.name = it->name});
    state->sources.items[it->source].has_families |= it->families.count > 0;
    add_all(&state->has_family, it->source, &it->families);
    add_all(&state->in_outline, it->source, &it->outlines);
}

/* A site with no folder goes with the first file that has its function, else with the first. */
static int32_t guess_source(const splitting *state, int32_t family)
{
    for (int32_t number = 0; (size_t)number < state->sources.count; number++)
        if (lf_intern_find(&state->has_family, LF_TUPLE(number, family)) >= 0)
            return number;
    return 0;
}

void lf_split_folders(lf_matched_file *file)
{
    splitting state = {.of_site = lf_alloc(file->sites->rows, sizeof(int32_t))};
    list_folders(file, &state);
    for (size_t i = 0; i < state.folders.count; i++)
        join_folder(&state, &state.folders.items[i]);
    file->source_count = (int32_t)LF_MAX(state.sources.count, 1);
    for (size_t site = 0; site < file->sites->rows; site++) {
        if (state.of_site[site] >= 0)
            file->source[site] = state.folders.items[state.of_site[site]].source;
        else if (lf_is_located(file->sites, site))
            file->source[site] = guess_source(&state, file->family[site]);
        else
            file->source[site] = -1;
    }

    for (size_t i = 0; i < state.folders.count; i++) {
        free(state.folders.items[i].families.items);
        free(state.folders.items[i].outlines.items);
    }
    free(state.folders.items);
    free(state.sources.items);
    free(state.of_site);
    lf_interner_free(&state.has_family);
    lf_interner_free(&state.in_outline);
}
