/* Removing unfinished files when a signal or lf_fatal ends the process. */
#ifndef LF_BASE_CLEANUP_H
#define LF_BASE_CLEANUP_H

#include <stdbool.h>

/* A signal that ends the process now runs lf_cleanup_run first, and prints `last_words` if that
 * returns true. False if the handlers cannot be installed. */
bool lf_cleanup_on_signals(const char *last_words);
/* Ignores those signals from here on. Call it just before a file is replaced, so that the process
 * cannot change the file and then exit as if it had been interrupted. */
void lf_cleanup_hold_signals(void);

/* Sets the files to remove. Either may be NULL. The texts must last until the next call. */
void lf_cleanup_arm(const char *temporary, const char *lock);
bool lf_cleanup_is_armed(void);
/* Removes those files. If several processes have the same temporary file, only the one that removes
 * it gets true. */
bool lf_cleanup_run(void);
/* A signal between making a file and arming its removal would leave the file behind. While this is
 * on, a signal is only noted, and it takes effect when this is turned off. */
void lf_cleanup_defer_signals(bool defers);

#endif
