/* Ending a job from anywhere, on lf_fatal or a signal: one message, no files left, no rank waiting.
 */
#ifndef LF_STORE_PUBLISH_CLEANUP_H
#define LF_STORE_PUBLISH_CLEANUP_H

void lf_cleanup_install(void);
/* The files to remove. `lock` may be NULL. The texts must last until lf_cleanup_disarm. */
void lf_cleanup_arm(const char *temporary, const char *lock);
void lf_cleanup_disarm(void);
/* From here on signals are ignored: the store is about to change, and the status must say so. */
void lf_cleanup_hold_signals(void);

#endif
