/* The lines of a .cali file. Each is a record such as "__rec=node,id=40,attr=32,data=main": commas
 * part its fields, "=" parts a field's key and values, and a backslash protects what follows. */
#ifndef LF_READ_CALIPER_RECORDS_H
#define LF_READ_CALIPER_RECORDS_H

#include "base/arena.h"
#include "base/words.h"

#define LF_RECORD_START "__rec="

/* The values of one field, still escaped. `data` is NULL if there are none left. */
typedef lf_span lf_values;

/* Set the first three members, and leave the rest zero. */
typedef struct {
    lf_span rest;
    const char *shown;
    lf_error *error;

    bool failed;
    int32_t line;
    enum { LF_RECORD_NODE, LF_RECORD_ROW, LF_RECORD_GLOBALS, LF_RECORD_OTHER } kind;
    lf_span fields;
    lf_values id, attr, data, parent, ref; /* set by lf_split_record */
} lf_records;

/* Moves to the next record, and sets its kind. False at the end, or after a failure. */
bool lf_next_record(lf_records *records);
void lf_split_record(lf_records *records);
/* Sets `failed`, with a message about `line`. Returns false. */
bool lf_records_fail(lf_records *records, const char *format, ...) LF_PRINTF(2, 3);

/* False if there is no value left. */
bool lf_take_value(lf_values *values, lf_span *value);
/* A value as UTF-8 text, without its escapes. */
const char *lf_value_text(lf_span value, lf_arena *arena);
/* A value that is a whole number up to INT32_MAX, or -1. */
int32_t lf_value_count(lf_span value);

#endif
