/* The binary format, which is little-endian:
 *
 *   head     From 2.19: ff ff ff ff, "OV_CALLC", u32 version, u32 count, count x (u32 size, bytes)
 *   record   u32 count, count x (f64 share, u32 depth, depth x frame)
 *   frame    u32 name, u32 function id (not in 2.12), u32 module
 *
 * A name and a module count from 1 into the names. The first frame is the caller. */
#include "read/oneview/detail/chains.h"

#include "base/bytes.h"
#include "read/limits.h"
#include "read/oneview/breakdown/sheet.h"

static const char magic[] = "\xff\xff\xff\xffOV_CALLC";

enum { WORD = 4, SHARE_BYTES = 8, MOST_CHAINS = 100 };

static uint32_t word_at(const char *bytes)
{
    const unsigned char *at = (const unsigned char *)bytes;
    return at[0] | (uint32_t)at[1] << 8 | (uint32_t)at[2] << 16 | (uint32_t)at[3] << 24;
}

static bool take_bytes(lf_span *rest, uint64_t size, lf_span *taken)
{
    if (size > rest->size)
        return false;
    *taken = lf_before(*rest, (size_t)size);
    *rest = lf_from(*rest, (size_t)size);
    return true;
}

static bool take_word(lf_span *rest, uint32_t *word)
{
    lf_span bytes;
    const bool is_there = take_bytes(rest, WORD, &bytes);
    *word = is_there ? word_at(bytes.data) : 0;
    return is_there;
}

bool lf_chains_have_names(lf_span bytes)
{
    return bytes.size >= strlen(magic) && memcmp(bytes.data, magic, strlen(magic)) == 0;
}

static bool take_names(lf_span *rest, lf_chain_file *file)
{
    uint32_t version, count, size;
    *rest = lf_from(*rest, strlen(magic));
    if (!take_word(rest, &version) || version != 1 || !take_word(rest, &count))
        return false;
    for (lf_span name; count; count--) {
        if (!take_word(rest, &size) || !take_bytes(rest, size, &name))
            return false;
        LF_PUSH(file->names, name);
    }
    return true;
}

static bool take_chain(lf_span *rest, size_t frame_bytes, double *share, lf_span *frames)
{
    lf_span bytes;
    uint32_t depth;
    if (!take_bytes(rest, SHARE_BYTES, &bytes) || !take_word(rest, &depth))
        return false;
    const uint64_t bits = lf_load_word(bytes.data);
    memcpy(share, &bits, sizeof *share);
    return take_bytes(rest, (uint64_t)depth * frame_bytes, frames);
}

static bool take_record(lf_span *rest, const lf_chain_file *file)
{
    const double most_share = 1.01;
    uint32_t count;
    if (!take_word(rest, &count))
        return false;
    for (; count; count--) {
        double share;
        lf_span frames;
        if (!take_chain(rest, file->frame_bytes, &share, &frames) ||
            !(share >= 0 && share <= most_share))
            return false;
        for (; frames.size; frames = lf_from(frames, file->frame_bytes))
            if (word_at(frames.data) - 1 >= file->names.count ||
                word_at(frames.data + file->frame_bytes - WORD) - 1 >= file->names.count)
                return false;
    }
    return true;
}

static bool find_records(lf_chain_file *file, lf_span bytes, size_t frame_words)
{
    file->frame_bytes = frame_words * WORD;
    for (file->records.count = 0; bytes.size;) {
        const lf_span record = bytes;
        if (file->records.count == LF_MAX_BREAKDOWN_ROWS || !take_record(&bytes, file))
            return false;
        LF_PUSH(file->records, lf_before(record, record.size - bytes.size));
    }
    return true;
}

bool lf_open_chains(lf_chain_file *file, lf_span bytes, lf_span dictionary, lf_error *cause)
{
    const bool has_names = lf_chains_have_names(bytes);
    file->names.count = 0;
    if (has_names && !take_names(&bytes, file))
        return LF_FAIL(cause, "its list of names is cut off, or of an unknown version");
    while (!has_names && dictionary.size)
        LF_PUSH(file->names, lf_take_until(&dictionary, '\n'));
    /* Nothing but the size of a frame tells the files of 2.12 from later ones. */
    return find_records(file, bytes, 3) || (!has_names && find_records(file, bytes, 2)) ||
           LF_FAIL(cause, "it is cut off or damaged");
}

void lf_chain_file_free(lf_chain_file *file)
{
    free(file->names.items);
    free(file->records.items);
}

typedef struct {
    lf_span name, place; /* the place is FILE:LINE, or empty */
    bool is_own;
} frame;

/* `name` may end in " - /data/app/heat.c:88", or in " - :0" without debug data. */
static frame frame_of(lf_span name, lf_span place, lf_span module, const lf_chain_target *target)
{
    static const char joint[] = " - ";
    for (size_t end = name.size; !place.size && end >= strlen(joint); end--) {
        if (lf_has_suffix(lf_before(name, end), joint)) {
            place = lf_from(name, end);
            name = lf_before(name, end - strlen(joint));
            break;
        }
    }
    place = lf_last_component(lf_trim(place));
    if (lf_has_prefix(place, ":") || lf_has_suffix(place, ":0"))
        place.size = 0;
    return (frame){lf_trim(name), place,
                   lf_intern_find(target->own_modules, lf_last_component(lf_trim(module))) >= 0};
}

/* A chain that is being read, from the caller outwards. */
typedef struct {
    const lf_chain_target *target;
    lf_detail_row row;
    const char *callee; /* the frame before the next */
} chain;

static const char *kept(const chain *it, lf_span text)
{
    lf_arena *arena = it->target->arena;
    return lf_as_text(lf_arena_span(arena, text), arena);
}

static chain start_chain(lf_detail_row spot, double share_pct, const lf_chain_target *target)
{
    spot.share_pct = (float)share_pct;
    spot.caller = spot.place = spot.own_caller = spot.own_place = spot.own_callee = "";
    return (chain){target, spot, ""};
}

/* The program's own frame is the first in one of its modules that has a line. A static library has
 * none, so a frame without one serves only if no other does. Returns whether to go on. */
static bool add_frame(chain *it, frame next)
{
    lf_detail_row *row = &it->row;
    const char *name = kept(it, next.name);
    if (!*row->caller) {
        row->caller = name;
        row->place = kept(it, next.place);
    }
    if (next.is_own && !*row->own_place && (next.place.size || !*row->own_caller)) {
        row->own_caller = name;
        row->own_place = kept(it, next.place);
        row->own_callee = it->callee;
    }
    it->callee = name;
    return !*row->own_place;
}

static void end_chain(const chain *it)
{
    if (*it->row.caller)
        LF_PUSH(*it->target->list, it->row);
}

void lf_chains_in_record(const lf_chain_file *file, size_t record, lf_detail_row spot,
                         const lf_chain_target *target)
{
    lf_span rest = lf_from(file->records.items[record], WORD), frames;
    double share;
    for (int i = 0; i < MOST_CHAINS && take_chain(&rest, file->frame_bytes, &share, &frames); i++) {
        chain it = start_chain(spot, 100 * share, target);
        for (bool goes_on = true; goes_on && frames.size;
             frames = lf_from(frames, file->frame_bytes)) {
            const lf_span *names = file->names.items;
            const uint32_t module = word_at(frames.data + file->frame_bytes - WORD);
            goes_on = add_frame(&it, frame_of(names[word_at(frames.data) - 1], lf_span_of(""),
                                              names[module - 1], target));
        }
        end_chain(&it);
    }
}

/* A row with a coverage starts a chain, and each row without one is its next frame. */
void lf_chains_on_page(lf_rows *rows, lf_detail_row spot, const lf_chain_target *target)
{
    if (!lf_rows_next(rows))
        return;
    const size_t name = lf_find_cell(rows, "Name"), module = lf_find_cell(rows, "Module"),
                 place = lf_find_cell(rows, "Source Location");
    chain it = start_chain(spot, 0, target);
    int chains = 0;
    while (lf_rows_next(rows) && rows->html.table == 1) {
        const double share_pct = lf_lenient_number(lf_tree_cell(rows, 0));
        if (share_pct >= 0 && share_pct <= 101) {
            if (chains++ == MOST_CHAINS)
                break;
            end_chain(&it);
            it = start_chain(spot, share_pct, target);
        }
        if (chains)
            (void)add_frame(&it, frame_of(lf_rows_cell(rows, name), lf_rows_cell(rows, place),
                                          lf_rows_cell(rows, module), target));
    }
    end_chain(&it);
}
