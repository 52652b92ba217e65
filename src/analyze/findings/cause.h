/* The part of a run that a finding blames. */
#ifndef LF_ANALYZE_FINDINGS_CAUSE_H
#define LF_ANALYZE_FINDINGS_CAUSE_H

#include <stdbool.h>

/* The part is given by name, so that code which prints a cause need not know its breakdown. */
typedef struct {
    const char *name;   /* NULL if nothing is to blame */
    double seconds;     /* how much longer it takes than it should; negative for a gain */
    bool is_function;   /* if so, its name may be mangled or very long */
    const char *module; /* of a function; may be NULL */
} lf_cause;

#endif
