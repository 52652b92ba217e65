/* What the numbers in a program's paths stand for: counts of workers, sizes, repeats, or a setting
 * that the word beside them names. */
#ifndef LF_INIT_NUMBERS_H
#define LF_INIT_NUMBERS_H

#include "init/words.h"

/* Decides for all the unexplained numbers of one slot together. */
void lf_explain_numbers(const lf_program_paths *program);

/* Once the other words are explained: a size that grows with the workers is no label, as it would
 * cut the series into single points. Sets `is_weak`. */
void lf_find_weak_series(const lf_program_paths *program);

#endif
