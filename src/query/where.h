/* The conditions of --where. */
#ifndef LF_QUERY_WHERE_H
#define LF_QUERY_WHERE_H

#include "model/catalog.h"

/* Clears `chosen` for each run that does not meet the condition. Fails if no run is left. */
bool lf_apply_condition(const lf_catalog *stored, const char *text, bool *chosen, lf_error *error);

/* The key of a condition: the text before its operator. */
const char *lf_condition_key(const char *text, lf_arena *arena);

/* Whether a condition's value, or one in its list, is empty, as when a shell variable is not
 * set. */
bool lf_has_empty_value(const char *condition_text);

#endif
