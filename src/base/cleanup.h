/* Removing unfinished files when the process is ended from outside, or from deep within. */
#ifndef LF_BASE_CLEANUP_H
#define LF_BASE_CLEANUP_H

#include <stdbool.h>

/* A signal that ends the process now runs lf_cleanup_run first, and prints `last_words` if that
 * returns true. False if the handlers cannot be installed. */
bool lf_cleanup_on_signals(const char *last_words);
/* From here on those signals are ignored: a file is about to change, and the status must say so. */
void lf_cleanup_hold_signals(void);

/* The files to remove. Either may be NULL. The texts must last until the next call. */
void lf_cleanup_arm(const char *temporary, const char *lock);
bool lf_cleanup_is_armed(void);
/* Removes them. Of all the processes that know one temporary file, only one gets true. */
bool lf_cleanup_run(void);

#endif
