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

/* A frame as it is written. Unless it has a place, its name may end in " - /data/app/heat.c:88", or
 * in " - :0" without debug data. */
typedef struct {
    lf_span name, place, module;
} frame;

/* Leaves the function alone in `name`, and FILE:LINE or nothing in `place`. */
static frame split_name(frame it)
{
    static const char joint[] = " - ";
    const size_t size = strlen(joint);
    for (size_t end = it.place.size ? 0 : it.name.size; end >= size; end--) {
        if (it.name.data[end - 2] == '-' && memcmp(it.name.data + end - size, joint, size) == 0) {
            it.place = lf_from(it.name, end);
            it.name.size = end - size;
            break;
        }
    }
    it.name = lf_trim(it.name);
    it.place = lf_last_component(lf_trim(it.place));
    if (lf_has_prefix(it.place, ":") || lf_has_suffix(it.place, ":0"))
        it.place.size = 0;
    return it;
}

/* A chain that is being read, from the caller outwards. Initialise with {0}. */
typedef struct {
    frame caller, own, own_callee, last;
    size_t depth;
} chain;

/* The program's own frame is the first in one of its modules that has a line. A static library has
 * none, so a frame without one serves only if no other does. Returns whether to go on. */
static bool add_frame(chain *it, frame next, const lf_chain_target *target)
{
    if (!it->depth++)
        it->caller = next;
    if (!it->own.place.size &&
        lf_intern_find(target->own_modules, lf_last_component(lf_trim(next.module))) >= 0) {
        const frame own = split_name(next);
        if (own.place.size || !it->own.name.size) {
            it->own = own;
            it->own_callee = it->last;
        }
    }
    it->last = next;
    return !it->own.place.size;
}

static const char *kept(lf_span text, lf_arena *arena)
{
    return text.size ? lf_as_text(lf_arena_span(arena, text), arena) : "";
}

static void add_chain(const chain *it, double share_pct, lf_detail_row row,
                      const lf_chain_target *target)
{
    lf_arena *arena = target->arena;
    if (!it->depth)
        return;
    const frame caller = split_name(it->caller);
    const bool is_direct = it->own.name.data == caller.name.data;
    row.share_pct = (float)share_pct;
    row.caller = kept(caller.name, arena);
    row.place = kept(caller.place, arena);
    row.own_caller = is_direct ? row.caller : kept(it->own.name, arena);
    row.own_place = is_direct ? row.place : kept(it->own.place, arena);
    row.own_callee = it->own_callee.name.size ? kept(split_name(it->own_callee).name, arena) : "";
    if (*row.caller)
        LF_PUSH(*target->list, row);
}

void lf_chains_in_record(const lf_chain_file *file, size_t record, lf_detail_row spot,
                         const lf_chain_target *target)
{
    lf_span rest = lf_from(file->records.items[record], WORD), frames;
    double share;
    for (int i = 0; i < MOST_CHAINS && take_chain(&rest, file->frame_bytes, &share, &frames); i++) {
        const lf_span *names = file->names.items;
        chain it = {0};
        for (bool goes_on = true; goes_on && frames.size;
             frames = lf_from(frames, file->frame_bytes)) {
            const uint32_t module = word_at(frames.data + file->frame_bytes - WORD);
            goes_on = add_frame(
                &it, (frame){names[word_at(frames.data) - 1], lf_span_of(""), names[module - 1]},
                target);
        }
        add_chain(&it, 100 * share, spot, target);
    }
}

/* The cells of a row last only until the next is read. A long name is cut short, and its tooltip,
 * which is the next line, has the whole. */
static lf_span copy_cell(const lf_rows *rows, size_t column, lf_arena *arena)
{
    lf_span cell = lf_rows_cell(rows, column);
    const lf_span shown = lf_take_until(&cell, '\n');
    return lf_span_of(lf_arena_span(arena, cell.size ? cell : shown));
}

/* A row with a coverage starts a chain, and each row without one is its next frame. */
void lf_chains_on_page(lf_rows *rows, lf_detail_row spot, const lf_chain_target *target)
{
    if (!lf_rows_next(rows))
        return;
    const size_t name = lf_find_cell(rows, "Name"), module = lf_find_cell(rows, "Module"),
                 place = lf_find_cell(rows, "Source Location");
    chain it = {0};
    double share_pct = 0;
    for (int chains = 0; lf_rows_next(rows) && rows->html.table == 1;) {
        const double stated_pct = lf_lenient_number(lf_tree_cell(rows, 0));
        if (stated_pct >= 0 && stated_pct <= 101) {
            if (chains++ == MOST_CHAINS)
                break;
            add_chain(&it, share_pct, spot, target);
            it = (chain){0};
            share_pct = stated_pct;
        }
        if (chains)
            (void)add_frame(&it,
                            (frame){copy_cell(rows, name, target->arena),
                                    copy_cell(rows, place, target->arena),
                                    copy_cell(rows, module, target->arena)},
                            target);
    }
    add_chain(&it, share_pct, spot, target);
}
