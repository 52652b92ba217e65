/* Path patterns: `*`, `**`, `{label}`, `{label:0-9}` and `{label:a|b=c|*}`.
 * `{*}` and `{{}` stand for a plain * and a plain {. */
#ifndef LF_JOB_PATTERN_H
#define LF_JOB_PATTERN_H

#include "model/pairs.h"

/* What follows the colon in a capture that takes only digits. */
#define LF_DIGITS_ONLY "0-9"

typedef struct {
    const char *root; /* the leading components that have no wildcard; may be "" */
    const char **components;
    size_t count; /* 0 for a plain path */
} lf_pattern;

bool lf_has_wildcard(const char *text);
/* Whether a component is one capture and no more, which any name fits. */
bool lf_is_bare_capture(const char *component);

/* Returns what is wrong with the pattern, or NULL. */
const char *lf_pattern_parse(const char *text, lf_arena *arena, lf_pattern *pattern);

/* Whether a name fits one component, which is not `**`. Adds the captures, which must agree with
 * those made before. Wildcards match from left to right: digits and listed values take as much as
 * they can, and the others as little. A capture takes at least one character, and no wildcard
 * matches the dot at the start of a name. */
bool lf_component_matches(const char *component, const char *name, lf_arena *arena,
                          lf_pairs *captures);

#endif
