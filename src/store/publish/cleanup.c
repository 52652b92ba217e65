#include "store/publish/cleanup.h"

#include "base/clock.h"
#include "base/log.h"
#include "base/memory.h"
#include "parallel/team.h"

#include <errno.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

static const int signals[] = {SIGTERM, SIGINT, SIGHUP, SIGUSR1, SIGUSR2, SIGXCPU};
static _Atomic(const char *) temporary_path, lock_path;
static atomic_bool is_held;

/* Only one rank of the job, on whatever node, succeeds in removing the file. That one speaks. */
static bool remove_files(void)
{
    const char *temporary = atomic_exchange(&temporary_path, NULL);
    const char *lock = atomic_exchange(&lock_path, NULL);
    bool is_first = temporary && (unlink(temporary) == 0 || errno != ENOENT);
    if (lock)
        (void)unlink(lock);
    return is_first;
}

static void on_fatal(const char *message)
{
    /* The first rank's abort ends the others during their pause. If it does not come, the file went
     * some other way, and they have to speak after all. */
    bool is_armed = temporary_path;
    if (!remove_files() && is_armed && lf_team_size() > 1)
        lf_pause(5000);
    lf_log_error("%s", message);
    lf_team_abort();
}

static void on_signal(int number)
{
    static const char message[] = "loopfold: error: stopped by a signal; no store was changed\n";
    if (is_held)
        return;
    if (remove_files()) {
        ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
        (void)written;
    }
    if (signal(number, SIG_DFL) == SIG_ERR || raise(number) != 0)
        _exit(LF_EXIT_FAILED);
}

void lf_cleanup_install(void)
{
    lf_on_fatal(on_fatal);
    struct sigaction action = {.sa_handler = on_signal, .sa_flags = SA_RESTART}, before;
    bool ok = sigfillset(&action.sa_mask) == 0 && signal(SIGPIPE, SIG_IGN) != SIG_ERR;
    /* A signal that nohup or the shell has turned off stays off. */
    for (size_t i = 0; ok && i < LF_COUNT(signals); i++)
        ok = sigaction(signals[i], NULL, &before) == 0 &&
             (before.sa_handler == SIG_IGN || sigaction(signals[i], &action, NULL) == 0);
    if (!ok)
        lf_fatal("cannot install the signal handlers");
}

void lf_cleanup_arm(const char *temporary, const char *lock)
{
    temporary_path = temporary;
    lock_path = lock;
}

void lf_cleanup_disarm(void)
{
    lf_cleanup_arm(NULL, NULL);
}

void lf_cleanup_hold_signals(void)
{
    is_held = true;
}
