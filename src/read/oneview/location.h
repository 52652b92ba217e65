/* From the cells that say where a loop is to the number of its place. */
#ifndef LF_READ_ONEVIEW_LOCATION_H
#define LF_READ_ONEVIEW_LOCATION_H

#include "model/place.h"
#include "read/oneview/header.h"

typedef struct {
    lf_span path;
    lf_span file; /* the path's last component */
    int32_t first, last;
} lf_region;

/* A place whose folder depends on the other paths of its export. */
typedef struct {
    lf_place place; /* `folder` is the whole directory */
    int32_t number;
    int32_t scope;
} lf_pending_place;

typedef struct {
    lf_span key;
    int32_t site;
} lf_recent_row;

/* Set `places` and `warnings`, and zero the rest, to start. */
typedef struct {
    lf_places *places;
    lf_interner *warnings;
    lf_interner keys; /* the place cells of each distinct row so far */
    LF_VECTOR(int32_t) numbers;
    lf_recent_row recent[4096]; /* a cache of `keys` and their sites, indexed by loop id */
    LF_VECTOR(lf_pending_place) pending;
    LF_VECTOR(lf_region) regions;
    lf_arena arena; /* the texts of pending places */
    lf_buffer key, text;
} lf_locator;

/* The next two give a site: a place's number or, below -1, a pending place. A pending place later
 * keeps just enough of its folder to differ from files of that name in the same `scope`. */

/* The site of the current row of a loops index or a CSV. False after a failure of `rows`. */
bool lf_locate_row(lf_locator *locator, lf_rows *rows, const lf_header_plan *plan, int32_t id,
                   int32_t *site);
/* The site of a list of regions such as "/a/b.c: 4-7 /a/c.h: 3-5", or "b.c:4-7,c.h:3-5".
 * False if the list is malformed. */
bool lf_locate_regions(lf_locator *locator, lf_place place, lf_span list, int32_t scope,
                       int32_t *site);

/* Of such a list, the file that the code is most likely in, with its lowest and highest line. False
 * if the list is empty or malformed. The spans point into the list. */
bool lf_main_region_of(lf_locator *locator, lf_span list, lf_region *region);

/* Adds the pending places; lf_settled then turns any site into a place's number. */
void lf_locator_settle(lf_locator *locator);
static inline int32_t lf_settled(const lf_locator *locator, int32_t site)
{
    return site >= 0 ? site : locator->pending.items[-2 - site].number;
}

/* Forgets the pending places. */
void lf_locator_reset(lf_locator *locator);
void lf_locator_free(lf_locator *locator);

/* A place about which nothing is known. */
lf_place lf_nowhere(void);

#endif
