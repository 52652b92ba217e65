#include "base/cleanup.h"

#include "base/error.h"
#include "base/memory.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <string.h>
#include <unistd.h>

static _Atomic(const char *) temporary_path, lock_path, message;
static atomic_bool is_held, is_deferring;
static atomic_int deferred_signal;

void lf_cleanup_arm(const char *temporary, const char *lock)
{
    temporary_path = temporary;
    lock_path = lock;
}

bool lf_cleanup_is_armed(void)
{
    return temporary_path != NULL;
}

bool lf_cleanup_run(void)
{
    const char *temporary = atomic_exchange(&temporary_path, NULL);
    const char *lock = atomic_exchange(&lock_path, NULL);
    bool is_first = temporary && (unlink(temporary) == 0 || errno != ENOENT);
    if (lock)
        (void)unlink(lock);
    return is_first;
}

static void on_signal(int number)
{
    if (is_deferring)
        deferred_signal = number;
    if (is_held || is_deferring)
        return;
    if (lf_cleanup_run()) {
        ssize_t written = write(STDERR_FILENO, message, strlen(message));
        (void)written;
    }
    if (signal(number, SIG_DFL) == SIG_ERR || raise(number) != 0)
        _exit(LF_EXIT_FAILED);
}

bool lf_cleanup_on_signals(const char *last_words)
{
    static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    bool ok = sigfillset(&action.sa_mask) == 0;
    message = last_words;
    /* A signal that nohup or the shell has turned off stays off. */
    for (size_t i = 0; ok && i < LF_COUNT(signals); i++)
        ok = sigaction(signals[i], NULL, &before) == 0 &&
             (before.sa_handler == SIG_IGN || sigaction(signals[i], &action, NULL) == 0);
    return ok;
}

void lf_cleanup_hold_signals(void)
{
    is_held = true;
}

void lf_cleanup_defer_signals(bool defers)
{
    is_deferring = defers;
    const int number = defers ? 0 : atomic_exchange(&deferred_signal, 0);
    if (number)
        on_signal(number);
}
