#include "input/search.h"

#include "base/file.h"
#include "base/intern.h"
#include "input/visit.h"

typedef lf_search_item item;
typedef LF_VECTOR(item) steps;

static int by_file(const void *a, const void *b)
{
    return strcmp(((const item *)a)->file, ((const item *)b)->file);
}

/* Links can lead to one place twice, so this drops the items that repeat an earlier one. */
static void drop_visited(steps *level, lf_interner *visited)
{
    lf_buffer key = {0};
    size_t kept = 0;
    for (size_t i = 0; i < level->count; i++) {
        const item *it = &level->items[i];
        size_t known = visited->keys.count;
        key.size = 0;
        LF_PACK(&key, it->at.input);
        LF_PACK(&key, it->at.position);
        lf_pack_text(&key, it->real);
        lf_pairs_pack(&key, it->captures);
        if ((size_t)lf_intern(visited, lf_buffer_span(&key)) == known)
            level->items[kept++] = *it;
    }
    level->count = kept;
    lf_buffer_free(&key);
}

static lf_span take_steps(lf_buffer *packed, lf_arena *arena)
{
    lf_span message = {lf_arena_span(arena, lf_buffer_span(packed)), packed->size};
    packed->size = 0;
    return message;
}

/* An archive is listed by decompressing it, so the process that has done that walks all of it. */
static void finish_archive(lf_walker *walker)
{
    lf_arena arena = {0};
    lf_interner visited = {0};
    steps level = {0};
    while (walker->inside.size) {
        level.count = 0;
        for (lf_span message = take_steps(&walker->inside, &arena); message.size;)
            LF_PUSH(level, lf_search_item_unpack(&message, &arena));
        drop_visited(&level, &visited);
        for (size_t i = 0; i < level.count; i++)
            lf_visit_path(walker, level.items[i]);
    }
    free(level.items);
    lf_interner_free(&visited);
    lf_arena_free(&arena);
}

static void sort_out(lf_span message, lf_arena *arena, steps *level, steps *links, lf_hits *hits)
{
    level->count = 0;
    lf_span last_files = {0};
    while (message.size) {
        item it = lf_search_item_unpack(&message, arena);
        if (it.files.size)
            last_files = it.files;
        else if (it.at.has_files)
            it.files = last_files;
        if (it.at.state == LF_VISITED)
            LF_PUSH(*hits, (lf_found){it.file, it.problem, it.captures, it.files, it.at.bytes,
                                      it.at.input, it.at.kind, it.at.named, it.at.is_nested,
                                      it.at.is_unlabelled, it.at.is_through_link, it.at.has_stamp,
                                      it.at.stamp, it.at.archive_size});
        else if (it.at.state == LF_TO_FOLLOW)
            LF_PUSH(*links, it);
        else
            LF_PUSH(*level, it);
    }
    /* Links are followed only when nothing else is left, so that a directory which is also reached
     * directly is known by its own path. */
    if (!level->count) {
        steps spare = *level;
        *level = *links;
        *links = spare;
        LF_SORT(*level, by_file);
    }
}

static steps first_level(const lf_job *job, lf_arena *arena)
{
    steps level = {0};
    for (size_t i = 0; i < job->inputs.count; i++) {
        const lf_input *input = &job->inputs.items[i];
        const char *file =
            lf_path_join(arena, input->from_job_file ? job->directory : "", input->pattern.root);
        LF_PUSH(level, (item){.at = {.input = (int32_t)i, .named = true},
                              .file = *file ? file : ".",
                              .real = "",
                              .problem = ""});
    }
    return level;
}

static bool walk(lf_walker *walker, const lf_search_team *team, size_t most, lf_arena *arena,
                 lf_hits *hits)
{
    size_t parts = team ? (size_t)team->parts : 1, part = team ? (size_t)team->part : 0;
    steps level = first_level(walker->job, arena), links = {0};
    lf_interner visited = {0};
    bool is_whole = true;
    while (level.count || links.count) {
        is_whole &= level.count <= most;
        level.count = LF_MIN(level.count, most);
        most -= level.count;
        for (size_t i = level.count * part / parts; i < level.count * (part + 1) / parts; i++) {
            lf_visit_path(walker, level.items[i]);
            finish_archive(walker);
        }
        walker->last_files.size = 0;
        if (team)
            team->gather_all(&walker->next);
        sort_out(take_steps(&walker->next, arena), arena, &level, &links, hits);
        drop_visited(&level, &visited);
    }
    lf_interner_free(&visited);
    free(level.items);
    free(links.items);
    lf_walker_free(walker);
    return is_whole;
}

void lf_search(const lf_job *job, lf_arena *arena, lf_hits *hits)
{
    (void)walk(&(lf_walker){.job = job}, NULL, SIZE_MAX, arena, hits);
}

void lf_search_together(const lf_job *job, const lf_search_team *team, const lf_known_stamps *known,
                        lf_arena *arena, lf_hits *hits)
{
    (void)walk(&(lf_walker){.job = job, .known = known}, team, SIZE_MAX, arena, hits);
}

bool lf_search_briefly(const lf_job *job, size_t most, lf_arena *arena, lf_hits *hits)
{
    return walk(&(lf_walker){.job = job, .opens_no_archive = true}, NULL, most, arena, hits);
}

void lf_set_aside_unmatched(lf_hits *hits, lf_hits *unmatched)
{
    size_t kept = 0;
    for (size_t i = 0; i < hits->count; i++) {
        if (hits->items[i].kind == LF_FOUND_UNMATCHED)
            LF_PUSH(*unmatched, hits->items[i]);
        else
            hits->items[kept++] = hits->items[i];
    }
    hits->count = kept;
}
