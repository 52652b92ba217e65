/* The compiler flags that ONE View reports as missing. */
#ifndef LF_READ_ONEVIEW_EXPERIMENT_FLAGS_H
#define LF_READ_ONEVIEW_EXPERIMENT_FLAGS_H

#include "base/arena.h"

/* Turns ONE View's sentences into a sorted list such as "-O2/-O3/-Ofast, -g". A '/' means "or". */
lf_span lf_missing_flags(lf_span issues, lf_arena *arena);

#endif
