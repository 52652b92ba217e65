#include "aggregate/outlines.h"

#include "base/hash.h"
#include "base/marks.h"
#include "parallel/team.h"

/* In a message, an outline is a list of numbers: its file, its count of places, and then the
 * places, counted from the file's first place. */
enum { FILE_NUMBER, COUNT, HEAD };

typedef struct {
    const lf_rank_runs *rank_runs;
    const lf_numbering *numbering;
    const lf_sites *places;
    const int32_t *own_places;
    int32_t *file_of;        /* by place */
    lf_numbers first_places; /* by file, then the end */
    /* The current build: its runs, its places that have a location, and its current outline. */
    size_t first_run, end_run;
    lf_numbers listed, outline;
    lf_marks marks;
    lf_buffer room;
} walk;

static void find_files(walk *it)
{
    const lf_sites *places = it->places;
    for (size_t place = 0; place < places->rows; place++) {
        if (!place || !lf_same(places->file[place], places->file[place - 1]) ||
            !lf_same(places->app[place], places->app[place - 1]))
            LF_PUSH(it->first_places, (int32_t)place);
        it->file_of[place] =
            lf_is_located(places, place) ? (int32_t)it->first_places.count - 1 : -1;
    }
    LF_PUSH(it->first_places, (int32_t)places->rows);
}

static bool next_build(walk *it)
{
    it->first_run = it->end_run;
    if (it->first_run == it->numbering->own_count)
        return false;
    do {
        if (it->numbering->own_runs[it->end_run] < 0)
            continue;
        const lf_observations block = {lf_spool_view(it->rank_runs->observations, it->end_run,
                                                     LF_BIT(observations, site), &it->room)};
        for (size_t row = 0; row < block.rows; row++)
            if (it->file_of[it->own_places[block.site[row]]] >= 0)
                lf_mark(&it->marks, it->own_places[block.site[row]]);
    } while (++it->end_run < it->numbering->own_count &&
             it->rank_runs->same_build.items[it->end_run]);
    it->listed.count = lf_marks_drain(&it->marks, it->listed.items);
    return true;
}

static lf_span bytes_of(const int32_t *numbers, size_t count)
{
    return (lf_span){(const char *)numbers, count * sizeof *numbers};
}

/* Returns the outline that starts at index *at of the build's places, and moves *at past it. */
static lf_span next_outline(walk *it, size_t *at)
{
    int32_t *numbers = it->outline.items, file = it->file_of[it->listed.items[*at]];
    size_t count = 0;
    for (; *at < it->listed.count && it->file_of[it->listed.items[*at]] == file; ++*at)
        numbers[HEAD + count++] = it->listed.items[*at] - it->first_places.items[file];
    numbers[FILE_NUMBER] = file;
    numbers[COUNT] = (int32_t)count;
    return bytes_of(numbers, HEAD + count);
}

static bool is_new(lf_interner *seen, lf_span bytes)
{
    size_t known = seen->keys.count;
    lf_hash128 hash = lf_hash128_of(bytes);
    return (size_t)lf_intern(seen, (lf_span){(const char *)&hash, sizeof hash}) == known;
}

static size_t owner_of(size_t file)
{
    return file % (size_t)lf_team_size();
}

static void send_outlines(walk *it, lf_buffer *received)
{
    lf_buffer *outgoing = lf_team_messages();
    lf_interner builds = {0}, outlines = {0};
    while (next_build(it)) {
        /* Many builds list the same places as an earlier one, and need not be sent. */
        if (!is_new(&builds, bytes_of(it->listed.items, it->listed.count)))
            continue;
        for (size_t at = 0; at < it->listed.count;) {
            lf_span bytes = next_outline(it, &at);
            if (is_new(&outlines, bytes))
                lf_buffer_add(&outgoing[owner_of((size_t)it->outline.items[FILE_NUMBER])],
                              bytes.data, bytes.size);
        }
    }
    lf_interner_free(&outlines);
    lf_interner_free(&builds);
    lf_team_deliver(outgoing, received);
}

/* Sends each site's source text to the owner of its file. Returns by place a text that this rank
 * was sent, or NULL; they point into `received`. If builds differ in the text of one place, the
 * choice does not depend on the ranks. */
static const char **share_sources(const walk *it, lf_buffer *received)
{
    const lf_spooled_detail *detail = &it->rank_runs->detail;
    if (!lf_team_max((int64_t)detail->sources.count))
        return NULL;
    lf_buffer *outgoing = lf_team_messages();
    lf_interner sent = {0};
    for (size_t i = 0; i < detail->sources.count; i++) {
        const lf_site_source source = detail->sources.items[i];
        const int32_t place = it->own_places[source.site];
        if (it->numbering->own_runs[source.run] < 0 || it->file_of[place] < 0 ||
            !is_new(&sent, LF_TUPLE(place, source.text)))
            continue;
        lf_buffer *message = &outgoing[owner_of((size_t)it->file_of[place])];
        LF_PACK(message, place);
        lf_pack_text(message, detail->texts.keys.items[source.text].data);
    }
    lf_interner_free(&sent);
    lf_team_deliver(outgoing, received);
    const char **sources = lf_zalloc(it->places->rows, sizeof *sources);
    for (lf_span rest = lf_buffer_span(received); rest.size;) {
        int32_t place;
        LF_UNPACK(&rest, place);
        const char *text = lf_unpack_text(&rest);
        if (!sources[place] || strcmp(text, sources[place]) < 0)
            sources[place] = text;
    }
    return sources;
}

typedef LF_VECTOR(lf_outline) outline_list;

/* Returns the distinct outlines of each file. Their sites point into `received`. */
static outline_list *sort_by_file(const lf_buffer *received, size_t file_count)
{
    outline_list *lists = lf_zalloc(file_count, sizeof *lists);
    lf_interner seen = {0};
    for (size_t at = 0; at < received->size;) {
        const int32_t *numbers = (const void *)(received->data + at);
        lf_span bytes = bytes_of(numbers, HEAD + (size_t)numbers[COUNT]);
        if (is_new(&seen, bytes))
            LF_PUSH(lists[numbers[FILE_NUMBER]],
                    (lf_outline){.sites = numbers + HEAD, .count = (size_t)numbers[COUNT]});
        at += bytes.size;
    }
    lf_interner_free(&seen);
    return lists;
}

/* A place of an outline. It has no padding, so that it can be a key. */
typedef struct {
    lf_hash128 outline;
    int64_t place;
} listed_place;

/* A place may have several placements. Packs each place of the outline that did not get its first
 * one, with the distance from the first to the one that it got. */
static void pack_exceptions(const lf_outline *outline, const lf_placement *placements,
                            int32_t first_place, lf_buffer *message)
{
    lf_hash128 hash = lf_hash128_of(bytes_of(outline->sites - HEAD, HEAD + outline->count));
    for (size_t i = 0; i < outline->count; i++) {
        int32_t own = outline->placements[i], further = 0;
        while (further < own && placements[own - further - 1].site == outline->sites[i])
            further++;
        if (!further)
            continue;
        listed_place key = {hash, first_place + outline->sites[i]};
        LF_PACK(message, key);
        LF_PACK(message, further);
    }
}

static void match_file(const walk *it, size_t file, lf_site_evidence evidence,
                       outline_list *outlines, lf_buffer *results, lf_buffer *exceptions)
{
    int32_t first = it->first_places.items[file], end = it->first_places.items[file + 1];
    lf_sites sites = {.table =
                          lf_table_view(&it->places->table, (size_t)first, (size_t)(end - first))};
    for (size_t i = 0; i < outlines->count; i++)
        outlines->items[i].placements = lf_alloc(outlines->items[i].count, sizeof(int32_t));
    evidence.heats += first;
    evidence.sources = evidence.sources ? evidence.sources + first : NULL;
    lf_placements placements = lf_match_file(&sites, evidence, outlines->items, outlines->count);
    LF_PACK(results, file);
    LF_PACK(results, placements.count);
    lf_buffer_add(results, placements.items, placements.count * sizeof *placements.items);
    for (size_t i = 0; i < outlines->count; i++) {
        pack_exceptions(&outlines->items[i], placements.items, first, exceptions);
        free(outlines->items[i].placements);
    }
    free(placements.items);
}

/* Puts the files' placements in order, and numbers their sites and loops over all files. */
static lf_placements unpack_results(const walk *it, lf_span message)
{
    size_t file_count = it->first_places.count - 1;
    lf_span *of_file = lf_zalloc(file_count, sizeof *of_file);
    while (message.size) {
        size_t file, count;
        LF_UNPACK(&message, file);
        LF_UNPACK(&message, count);
        of_file[file].size = count * sizeof(lf_placement);
        of_file[file].data = lf_unpack_bytes(&message, of_file[file].size);
    }
    lf_placements all = {0};
    for (size_t file = 0; file < file_count; file++) {
        for (int32_t first_row = (int32_t)all.count; of_file[file].size;) {
            lf_placement placement;
            LF_UNPACK(&of_file[file], placement);
            placement.site += it->first_places.items[file];
            placement.loop += placement.loop < 0 ? 0 : first_row;
            LF_PUSH(all, placement);
        }
    }
    free(of_file);
    return all;
}

static void find_exceptions(walk *it, lf_span message, const int32_t *first_rows,
                            lf_renumbering *own_sites)
{
    lf_interner keys = {0};
    lf_numbers further = {0};
    while (message.size) {
        lf_intern(&keys,
                  (lf_span){lf_unpack_bytes(&message, sizeof(listed_place)), sizeof(listed_place)});
        LF_PUSH(further, 0);
        LF_UNPACK(&message, further.items[further.count - 1]);
    }
    for (it->end_run = 0; further.count && next_build(it);) {
        size_t first = own_sites->exceptions.count;
        for (size_t at = 0, end = 0; at < it->listed.count;) {
            listed_place key = {.outline = lf_hash128_of(next_outline(it, &end))};
            for (; at < end; at++) {
                key.place = it->listed.items[at];
                int32_t row = first_rows[key.place];
                int32_t number =
                    first_rows[key.place + 1] - row > 1
                        ? lf_intern_find(&keys, (lf_span){(const char *)&key, sizeof key})
                        : -1;
                if (number >= 0)
                    LF_PUSH(own_sites->exceptions,
                            (lf_exception){row, row + further.items[number]});
            }
        }
        for (size_t run = it->first_run; run < it->end_run; run++)
            own_sites->of_run[run] = (lf_exceptions){first, own_sites->exceptions.count - first};
    }
    free(further.items);
    lf_interner_free(&keys);
}

static lf_placements match_files(walk *it, const uint8_t *heats, lf_buffer *exceptions)
{
    lf_buffer received = {0}, texts = {0}, results = {0};
    const char **sources = share_sources(it, &texts);
    send_outlines(it, &received);
    size_t file_count = it->first_places.count - 1;
    outline_list *outlines = sort_by_file(&received, file_count);
    for (size_t file = 0; file < file_count; file++) {
        if (owner_of(file) == (size_t)lf_team_rank())
            match_file(it, file, (lf_site_evidence){heats, sources}, &outlines[file], &results,
                       exceptions);
        free(outlines[file].items);
    }
    free(outlines);
    free(sources);
    lf_buffer_free(&texts);
    lf_buffer_free(&received);
    lf_team_gather_all(&results);
    lf_team_gather_all(exceptions);
    lf_placements placements = unpack_results(it, lf_buffer_span(&results));
    lf_buffer_free(&results);
    return placements;
}

lf_placements lf_place_sites(const lf_rank_runs *rank_runs, const lf_numbering *numbering,
                             const lf_sites *places, const uint8_t *heats,
                             lf_renumbering *own_sites)
{
    walk it = {.rank_runs = rank_runs,
               .numbering = numbering,
               .places = places,
               .own_places = own_sites->usual,
               .file_of = lf_alloc(places->rows, sizeof(int32_t)),
               .marks = lf_marks_create(places->rows)};
    LF_RESERVE(it.listed, places->rows + 1);
    LF_RESERVE(it.outline, places->rows + HEAD);
    find_files(&it);
    lf_buffer exceptions = {0};
    lf_placements placements = match_files(&it, heats, &exceptions);

    int32_t *first_rows = lf_zalloc(places->rows + 1, sizeof *first_rows);
    for (size_t row = 0; row < placements.count; row++)
        first_rows[placements.items[row].site + 1] = (int32_t)row + 1;
    own_sites->of_run = lf_zalloc(numbering->own_count, sizeof(lf_exceptions));
    find_exceptions(&it, lf_buffer_span(&exceptions), first_rows, own_sites);
    for (size_t local = 0; local < rank_runs->sites.keys.count; local++)
        if (own_sites->usual[local] >= 0)
            own_sites->usual[local] = first_rows[own_sites->usual[local]];

    free(first_rows);
    lf_buffer_free(&exceptions);
    lf_buffer_free(&it.room);
    free(it.marks.words);
    free(it.outline.items);
    free(it.listed.items);
    free(it.first_places.items);
    free(it.file_of);
    return placements;
}
