/* cJSON, made strict, and able to say which line a value is on. */
#ifndef LF_JOB_JSON_H
#define LF_JOB_JSON_H

#include "base/arena.h"

#include <cjson/cJSON.h>

enum { LF_MAX_JSON_DEPTH = 32 };

/* Refuses what cJSON alone lets through: text after the value, repeated keys, malformed UTF-8 and
 * NUL. A number becomes a raw item that keeps its spelling, as 3.10 is not the label 3.1.
 * Returns NULL with an LF_EXIT_USAGE error. The caller deletes the tree. */
cJSON *lf_json_parse(lf_span text, const char *name, lf_error *error);

int lf_json_line(const cJSON *item);
/* A string, a number as spelt, or true or false; NULL for anything else. */
const char *lf_json_scalar(const cJSON *item);

/* Passes on what a cJSON function made, or ends the program if that is NULL. */
void *lf_json_made(void *made);
const char *lf_json_print(lf_arena *arena, const cJSON *item);

#endif
