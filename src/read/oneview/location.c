#include "read/oneview/location.h"

/* What a word processor makes of a hyphen. */
#define EN_DASH "\xe2\x80\x93"

lf_place lf_nowhere(void)
{
    return (lf_place){.module = "",
                      .folder = "",
                      .file = "",
                      .regions = "",
                      .symbol = "",
                      .first_line = -1,
                      .last_line = -1};
}

static bool take_lines(lf_span *text, lf_region *region)
{
    *text = lf_trim(*text);
    region->first = region->last = lf_take_count(text);
    if (lf_take_prefix(text, "-") || lf_take_prefix(text, EN_DASH))
        region->last = lf_take_count(text);
    return region->first >= 0 && region->last >= 0;
}

/* Paths may hold spaces, commas and colons, so a region ends where line numbers do. */
static bool take_region(lf_span *list, lf_region *region)
{
    for (lf_span rest = *list; rest.size;) {
        lf_span part = lf_take_until(&rest, ':'), after = rest;
        if (!take_lines(&after, region) ||
            (after.size && !lf_is_space(after.data[0]) && !strchr(",/", after.data[0])))
            continue;
        region->path = lf_trim(lf_before(*list, (size_t)(part.data + part.size - list->data)));
        region->file = lf_last_component(region->path);
        (void)lf_take_prefix(&after, ",");
        *list = lf_trim(after);
        return true;
    }
    return false;
}

static int span_order(lf_span a, lf_span b)
{
    int order = memcmp(a.data, b.data, LF_MIN(a.size, b.size));
    return order ? order : LF_ORDER(a.size, b.size);
}

static int region_order(const void *left, const void *right)
{
    const lf_region *a = left, *b = right;
    int order = span_order(a->file, b->file);
    if (!order)
        order = a->first != b->first ? LF_ORDER(a->first, b->first) : LF_ORDER(a->last, b->last);
    return order ? order : span_order(a->path, b->path);
}

/* Parses a list into locator->regions, sorted. Line 0 is the compiler's way to say "nowhere", so
 * such a region is kept only if there is no other. */
static bool read_regions(lf_locator *locator, lf_span list)
{
    lf_region nowhere = {0};
    locator->regions.count = 0;
    for (list = lf_trim(list); list.size;) {
        lf_region region;
        if (!take_region(&list, &region))
            return false;
        if (region.last < region.first) /* the same lines either way */
            region = (lf_region){region.path, region.file, region.last, region.first};
        if (region.last > 0 && region.file.size)
            LF_PUSH(locator->regions, region);
        else if (region.file.size && (!nowhere.file.size || region_order(&region, &nowhere) < 0))
            nowhere = region;
    }
    if (!locator->regions.count && nowhere.file.size)
        LF_PUSH(locator->regions, nowhere);
    LF_SORT(locator->regions, region_order);
    return true;
}

/* Scores how likely it is that a loop's lines in this file are its own, and not inlined calls. */
static int64_t likelihood(lf_span file, int32_t span)
{
    enum { LIBRARY, HEADER, SOURCE };
    int64_t kind = SOURCE;
    if (lf_contains(file, "intrin") || lf_has_prefix(file, "stl_") || lf_has_suffix(file, ".tcc") ||
        lf_is_word(file, "arm_neon.h") || !memchr(file.data, '.', file.size))
        kind = LIBRARY;
    else if (lf_has_suffix(file, ".h") || !span)
        kind = HEADER;
    return (kind << 32) + span + (kind == HEADER && !lf_has_suffix(file, ".h"));
}

/* The first region of the file that the loop is most likely in. A page names a file too, but by a
 * rule that cannot be applied to the CSVs. The rule here uses only each file's lowest and highest
 * line, on which pages and CSVs agree, so a loop gets the same place from either. */
static const lf_region *main_region(const lf_locator *locator)
{
    const lf_region *best = NULL, *regions = locator->regions.items;
    int64_t best_score = -1;
    for (size_t i = 0, next; i < locator->regions.count; i = next) {
        int32_t last = 0;
        for (next = i;
             next < locator->regions.count && !span_order(regions[next].file, regions[i].file);
             next++)
            last = LF_MAX(last, regions[next].last);
        int64_t score = likelihood(regions[i].file, last - regions[i].first);
        if (score > best_score) {
            best = &regions[i];
            best_score = score;
        }
    }
    return best;
}

bool lf_main_region_of(lf_locator *locator, lf_span list, lf_region *region)
{
    const lf_region *chosen = read_regions(locator, list) ? main_region(locator) : NULL;
    if (!chosen)
        return false;
    *region = *chosen;
    const lf_region *end = locator->regions.items + locator->regions.count;
    for (; chosen < end && !span_order(chosen->file, region->file); chosen++)
        region->last = LF_MAX(region->last, chosen->last);
    return true;
}

/* Writes the regions that are in the place's file, or those that are not. */
static void add_regions(lf_locator *locator, lf_place *place, bool in_file)
{
    for (size_t i = 0; i < locator->regions.count; i++) {
        const lf_region *region = &locator->regions.items[i];
        if (lf_span_is(region->file, place->file) != in_file ||
            (i && region[-1].first == region->first && region[-1].last == region->last &&
             !span_order(region[-1].file, region->file)))
            continue;
        lf_buffer_add(&locator->text, ",", locator->text.size > 0);
        if (in_file) {
            place->last_line = LF_MAX(place->last_line, region->last);
        } else {
            lf_buffer_add(&locator->text, region->file.data, region->file.size);
            lf_buffer_add_text(&locator->text, ":");
        }
        lf_buffer_format(&locator->text, "%d-%d", region->first, region->last);
    }
}

static int32_t locate(lf_locator *locator, lf_place place, int32_t scope)
{
    lf_arena *arena = &locator->arena;
    const lf_region *chosen = main_region(locator);
    place.file = place.regions = "";
    place.first_line = place.last_line = -1;
    if (!chosen) {
        place.partial = false;
        return lf_places_add(locator->places, &place);
    }
    place.file = lf_arena_span(arena, chosen->file);
    place.first_line = chosen->first;
    locator->text.size = 0;
    add_regions(locator, &place, true);
    add_regions(locator, &place, false);
    place.regions = lf_buffer_text(&locator->text);
    if (chosen->path.size <= chosen->file.size + 1)
        return lf_places_add(locator->places, &place);
    place.regions = lf_arena_text(arena, place.regions);
    place.folder =
        lf_arena_span(arena, lf_before(chosen->path, chosen->path.size - chosen->file.size - 1));
    LF_PUSH(locator->pending, (lf_pending_place){place, -1, scope});
    return -1 - (int32_t)locator->pending.count;
}

bool lf_locate_regions(lf_locator *locator, lf_place place, lf_span list, int32_t scope,
                       int32_t *site)
{
    if (!read_regions(locator, list))
        return false;
    *site = locate(locator, place, scope);
    return true;
}

static bool read_level(lf_span cell, lf_level *level)
{
    static const struct {
        const char *name;
        lf_level level;
    } levels[] = {{"Single", LF_LEVEL_SINGLE},        {"Innermost", LF_LEVEL_INNERMOST},
                  {"InBetween", LF_LEVEL_IN_BETWEEN}, {"In Between", LF_LEVEL_IN_BETWEEN},
                  {"Outermost", LF_LEVEL_OUTERMOST},  {"", LF_LEVEL_UNKNOWN},
                  {"NA", LF_LEVEL_UNKNOWN},           {"Unknown", LF_LEVEL_UNKNOWN}};
    for (size_t i = 0; i < LF_COUNT(levels); i++) {
        *level = levels[i].level;
        if (lf_is_word(cell, levels[i].name))
            return true;
    }
    return false;
}

/* Takes the "module - " of a page's location, which is "module -" if nothing follows. */
static lf_span take_module(lf_span *location)
{
    for (size_t at = 0; at < location->size; at++) {
        lf_span rest = lf_from(*location, at), module = lf_before(*location, at);
        if ((lf_take_prefix(&rest, " -") || lf_take_prefix(&rest, " " EN_DASH)) &&
            (!rest.size || lf_take_prefix(&rest, " "))) {
            *location = rest;
            return module;
        }
    }
    return lf_before(*location, 0);
}

/* Builds a list of regions for the oldest pages, which have "module:file" in one column and the
 * lines in another. It shortens `file` to the module. */
static lf_span join_file_and_lines(lf_arena *arena, lf_span *file, lf_span lines)
{
    lf_span name = *file;
    if (memchr(name.data, ':', name.size))
        *file = lf_take_until(&name, ':');
    else
        file->size = 0;
    lf_buffer list = {0};
    while (lines.size && name.size && list.size < LF_MAX_LINE_BYTES) {
        lf_span range = lf_take_until(&lines, ',');
        lf_buffer_format(&list, "%.*s:%.*s,", (int)name.size, name.data, (int)range.size,
                         range.data);
    }
    lf_span joined = lf_span_of(lf_arena_span(arena, lf_buffer_span(&list)));
    lf_buffer_free(&list);
    return joined;
}

static bool locate_cells(lf_locator *locator, lf_rows *rows, const lf_header_plan *plan,
                         int32_t *site)
{
    lf_arena *arena = &locator->arena;
    lf_span cells[LF_PLACE_KEYS];
    for (int f = 0; f < LF_PLACE_KEYS; f++)
        cells[f] = lf_rows_cell(rows, plan->key_cells[f]);
    lf_place place = lf_nowhere();
    if (!read_level(cells[LF_KEY_LEVEL], &place.level))
        (void)lf_intern_text(locator->warnings,
                             lf_arena_format(arena, "the level \"%.*s\" is unknown, and not read",
                                             LF_QUOTED(cells[LF_KEY_LEVEL])));

    lf_span tooltip = cells[LF_KEY_LOCATION], module = cells[LF_KEY_MODULE];
    lf_span location = lf_trim(lf_take_until(&tooltip, '\n'));
    if (!location.size) {
        location = join_file_and_lines(arena, &cells[LF_KEY_FILE], cells[LF_KEY_LINES]);
        module = module.size ? module : cells[LF_KEY_FILE];
    } else if (!module.size) {
        module = take_module(&location);
    }
    place.module = lf_arena_span(arena, lf_last_component(lf_trim(module)));
    place.symbol = lf_arena_span(arena, cells[LF_KEY_FUNCTION]);
    place.partial =
        lf_take_suffix(&location, "[...]") || lf_take_suffix(&location, "[\xe2\x80\xa6]");
    if (lf_is_word(location, "NA"))
        location.size = 0;
    if (!read_regions(locator, location))
        return lf_rows_fail(rows, "\"%.*s\" is not a source location such as \"exec - a.c:4-7\"",
                            LF_QUOTED(cells[LF_KEY_LOCATION]));
    if (place.partial && tooltip.size) {
        place.partial = !read_regions(locator, tooltip) || !locator->regions.count;
        if (place.partial)
            (void)read_regions(locator, location);
    }
    *site = locate(locator, place, 0);
    return true;
}

/* A key for the row's place: bytes that differ whenever the cells that describe the place do. */
static lf_span key_of(lf_locator *locator, const lf_rows *rows, const lf_header_plan *plan)
{
    const uint32_t *key_cells = plan->key_cells;
    /* Fast path: in ONE View's own order, those cells are one stretch of the line. */
    if (plan->has_adjacent_place_cells && rows->format == '\t' &&
        key_cells[LF_KEY_LEVEL] < rows->count)
        return lf_rows_cells(rows, key_cells[LF_KEY_LOCATION], key_cells[LF_KEY_LEVEL]);
    locator->key.size = 0;
    for (int f = 0; f < LF_PLACE_KEYS; f++) {
        lf_span cell = lf_rows_cell(rows, key_cells[f]);
        lf_buffer_add(&locator->key, cell.data, cell.size);
        lf_buffer_add(&locator->key, "", 1);
    }
    return lf_buffer_span(&locator->key);
}

bool lf_locate_row(lf_locator *locator, lf_rows *rows, const lf_header_plan *plan, int32_t id,
                   int32_t *site)
{
    lf_span key = key_of(locator, rows, plan);
    /* Fast path: the runs of one build give a loop the same id. */
    lf_recent_row *recent = &locator->recent[(uint32_t)id % LF_COUNT(locator->recent)];
    if (recent->key.size && lf_same_spans(recent->key, key)) {
        *site = recent->site;
        return true;
    }
    int32_t known = lf_intern_find(&locator->keys, key);
    if (known >= 0) {
        *site = locator->numbers.items[known];
        *recent = (lf_recent_row){locator->keys.keys.items[known], *site};
        return true;
    }
    if (!locate_cells(locator, rows, plan, site))
        return false;
    if (*site >= 0) {
        (void)lf_intern(&locator->keys, key);
        LF_PUSH(locator->numbers, *site);
    }
    return true;
}

/* How many components, counted from the end, two directories have in common. */
static size_t common_components(const char *a, const char *b)
{
    size_t count = 0, i = strlen(a), j = strlen(b);
    for (; i && j && a[i - 1] == b[j - 1]; i--, j--)
        count += a[i - 1] == '/';
    return count + ((!i && j && b[j - 1] == '/') || (!j && i && a[i - 1] == '/'));
}

static const char *last_components(const char *directory, size_t count)
{
    const char *start = directory + strlen(directory);
    for (; start > directory; start--)
        if (start[-1] == '/' && !--count)
            break;
    return start;
}

/* By scope and file, then by directory read backwards: the most alike are neighbours. */
static int pending_order(const void *left, const void *right)
{
    const lf_pending_place *a = *(lf_pending_place *const *)left,
                           *b = *(lf_pending_place *const *)right;
    int order =
        a->scope != b->scope ? LF_ORDER(a->scope, b->scope) : strcmp(a->place.file, b->place.file);
    size_t i = strlen(a->place.folder), j = strlen(b->place.folder);
    for (; !order && i && j; i--, j--)
        order = LF_ORDER(a->place.folder[i - 1], b->place.folder[j - 1]);
    return order ? order : LF_ORDER(i, j);
}

static size_t components_shared(const lf_pending_place *a, const lf_pending_place *b)
{
    return a->scope == b->scope && lf_same(a->place.file, b->place.file)
               ? common_components(a->place.folder, b->place.folder)
               : 0;
}

void lf_locator_settle(lf_locator *locator)
{
    size_t count = locator->pending.count;
    lf_pending_place **sorted =
        (lf_pending_place **)lf_arena_alloc(&locator->arena, count, sizeof(void *));
    for (size_t i = 0; i < count; i++)
        sorted[i] = &locator->pending.items[i];
    lf_sort((void *)sorted, count, sizeof(void *), pending_order);
    for (size_t first = 0, end; first < count; first = end) {
        end = first + 1;
        while (end < count && !pending_order((void *)&sorted[first], (void *)&sorted[end]))
            end++;
        size_t before = first ? components_shared(sorted[first], sorted[first - 1]) : 0;
        size_t after = end < count ? components_shared(sorted[first], sorted[end]) : 0;
        for (size_t i = first; i < end; i++) {
            lf_place place = sorted[i]->place;
            place.folder = last_components(place.folder, LF_MAX(before, after) + 1);
            sorted[i]->number = lf_places_add(locator->places, &place);
        }
    }
}

void lf_locator_reset(lf_locator *locator)
{
    locator->pending.count = 0;
    lf_arena_reset(&locator->arena);
}

void lf_locator_free(lf_locator *locator)
{
    lf_interner_free(&locator->keys);
    free(locator->numbers.items);
    free(locator->pending.items);
    free(locator->regions.items);
    lf_arena_free(&locator->arena);
    lf_buffer_free(&locator->key);
    lf_buffer_free(&locator->text);
}
