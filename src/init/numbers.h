/* What the numbers in a program's paths stand for: counts of workers, sizes, repeats, or a setting
 * that the word beside them names. */
#ifndef LF_INIT_NUMBERS_H
#define LF_INIT_NUMBERS_H

#include "init/words.h"

/* Gives the unexplained numbers their roles, deciding for all those of one slot together. */
void lf_explain_numbers(const lf_program_paths *program);

/* Sets each path's `is_weak`; call it once the other words are explained. A size that grows with
 * the workers stops being a label, as it would cut the series into single points. */
void lf_find_weak_series(const lf_program_paths *program);

#endif
