/* A place is a site before its application is known. Readers number each distinct one once. */
#ifndef LF_MODEL_PLACE_H
#define LF_MODEL_PLACE_H

#include "base/buffer.h"
#include "base/intern.h"
#include "model/schema.h"

/* All texts are UTF-8, and "" where the export does not say. */
typedef struct {
    const char *module; /* base name */
    /* The last component of the file's directory; more of them where one run has two files that
     * this would not tell apart. Never the build's root, which changes from night to night. */
    const char *folder;
    /* The file's base name. For a loop with no source location, either this is "" and the lines are
     * -1, or the lines are 0. */
    const char *file;
    /* Sorted ranges in `file`, then those in other files, each with its base name:
     * "4-7,12-12,other.h:3-5". If `partial`, only the range that spans them is known. */
    const char *regions;
    const char *symbol;
    int32_t first_line, last_line;
    bool partial;
    lf_level level;
} lf_place;

/* Initialise with {0}. */
typedef struct {
    LF_VECTOR(lf_place) list;
    lf_interner packed;
    lf_buffer scratch;
} lf_places;

/* The place's number. A new place is copied. */
int32_t lf_places_add(lf_places *places, const lf_place *place);
void lf_places_free(lf_places *places);

/* Equal places give equal bytes. Unpacked texts point into the message. */
void lf_place_pack(lf_buffer *message, const lf_place *place);
lf_place lf_place_unpack(lf_span *message);

#endif
