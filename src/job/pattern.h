/* Path patterns: `*`, `**` and `{label}`. */
#ifndef LF_JOB_PATTERN_H
#define LF_JOB_PATTERN_H

#include "model/pairs.h"

typedef struct {
    const char *root; /* the leading components that have no wildcard; may be "" */
    const char **components;
    size_t count; /* 0 for a plain path */
} lf_pattern;

bool lf_has_wildcard(const char *text);

/* Returns what is wrong with the pattern, or NULL. */
const char *lf_pattern_parse(const char *text, lf_arena *arena, lf_pattern *pattern);

/* Whether a name fits one component, which is not `**`. Adds the captures, which must agree with
 * those made before. Each wildcard takes as little as it can, a capture at least one character, and
 * neither a leading dot. */
bool lf_component_matches(const char *component, const char *name, lf_arena *arena,
                          lf_pairs *captures);

#endif
