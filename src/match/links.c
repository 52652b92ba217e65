#include "match/links.h"

/* Bounds on the work for one line that thousands of loops of one build start or end at. */
enum { MAX_NEIGHBOURS = 1024, MAX_LINKS = 64 };

typedef struct {
    int64_t line;
    int32_t place;
} anchor;

typedef LF_VECTOR(anchor) anchors;

static int by_line(const void *a, const void *b)
{
    const anchor *x = a, *y = b;
    return x->line != y->line ? LF_ORDER(x->line, y->line) : LF_ORDER(x->place, y->place);
}

static int by_strength(const void *a, const void *b)
{
    const lf_link *x = a, *y = b;
    if (x->strength != y->strength)
        return LF_ORDER(y->strength, x->strength);
    return x->a != y->a ? LF_ORDER(x->a, y->a) : LF_ORDER(x->b, y->b);
}

static void link_neighbours(const lf_shifted_node *laid, size_t split, anchors *sorted,
                            int32_t reach, lf_links *found)
{
    LF_SORT(*sorted, by_line);
    for (size_t i = 0; i < sorted->count; i++) {
        const anchor *from = &sorted->items[i];
        size_t end = LF_MIN(sorted->count, i + MAX_NEIGHBOURS), enough = found->count + MAX_LINKS;
        for (size_t j = i + 1; j < end && found->count < enough; j++) {
            const anchor *to = &sorted->items[j];
            if (to->line - from->line > reach)
                break;
            int32_t a = LF_MIN(from->place, to->place), b = LF_MAX(from->place, to->place);
            if (a == b || (split && ((size_t)a >= split || (size_t)b < split)))
                continue;
            double strength =
                lf_link_strength(laid[a].node, laid[b].node, laid[a].shift - laid[b].shift);
            if (strength > 0)
                LF_PUSH(*found, (lf_link){a, b, strength});
        }
    }
    free(sorted->items);
}

/* Only nodes whose regions start near each other, or leaves that end on one line, are tried. */
lf_links lf_find_links(const lf_shifted_node *laid, size_t count, size_t split)
{
    anchors starts = {0}, ends = {0};
    for (int32_t place = 0; (size_t)place < count; place++) {
        const lf_node *node = laid[place].node;
        for (size_t i = 0; i < node->range_count; i++)
            LF_PUSH(starts, (anchor){node->ranges[i].first + laid[place].shift, place});
        if (node->leaf)
            LF_PUSH(ends, (anchor){node->hull.last + laid[place].shift, place});
    }
    lf_links found = {0};
    link_neighbours(laid, split, &starts, LF_LINE_DRIFT, &found);
    link_neighbours(laid, split, &ends, 0, &found);
    LF_SORT_DISTINCT(found, by_strength);
    return found;
}
