/* Gives every word of a program's paths its role. */
#ifndef LF_INIT_MEANINGS_H
#define LF_INIT_MEANINGS_H

#include "init/words.h"

/* No word is unexplained afterwards. */
void lf_explain_words(const lf_program_paths *program);

#endif
