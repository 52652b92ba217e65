/* The part of a run that a finding blames. */
#ifndef LF_ANALYZE_FINDINGS_CAUSE_H
#define LF_ANALYZE_FINDINGS_CAUSE_H

#include <stdbool.h>

/* A part goes by its name, so that those who quote it need not know what kind of part it is. */
typedef struct {
    const char *name; /* NULL if nothing is to blame */
    double seconds;   /* how much longer it takes than it should; negative for a gain */
    bool is_function; /* and so its name may be mangled, or very long */
} lf_cause;

#endif
