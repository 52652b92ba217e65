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
/* Returns the text of a string, of a number as it is spelt, or of a boolean; else NULL. */
const char *lf_json_scalar(const cJSON *item);

/* Returns `made`, the result of a cJSON function, or ends the program if it is NULL. */
void *lf_json_made(void *made);
const char *lf_json_print(lf_arena *arena, const cJSON *item);

#endif
