/* Starting and ending MPI. */
#include "parallel/team.h"

#include "model/catalog.h"
#include "parallel/open_mpi.h"

#include <fcntl.h>
#include <mpi.h>
#include <signal.h>
#include <unistd.h>

extern char **environ; /* NOLINT(readability-redundant-declaration): POSIX has it in no header */

static bool has_mpi;
static int rank, size = 1;

/* Whether an interactive shell started this process. Such a shell gives each command a process
 * group of its own. Within $(...) it does not, but has the command ignore SIGTSTP. */
static bool is_interactive(void)
{
    int terminal = open("/dev/tty", O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (terminal < 0)
        return false;
    (void)close(terminal);
    struct sigaction stop;
    return getpgrp() != getsid(0) ||
           (sigaction(SIGTSTP, NULL, &stop) == 0 && stop.sa_handler == SIG_IGN);
}

lf_launch lf_team_launch(void)
{
    lf_process process = {.variables = (const char *const *)environ,
                          .id = getpid(),
                          .is_interactive = is_interactive()};
#ifdef OPEN_MPI
    process.has_open_mpi = true;
#endif
    return lf_launch_of(&process);
}

static void give_up(int number)
{
    static const char message[] =
        "loopfold: error: the other ranks did not arrive; if only this task runs loopfold, pass "
        "--serial, and if they are slow to start, raise LOOPFOLD_START_SECONDS\n";
    ssize_t written = write(STDERR_FILENO, message, sizeof message - 1);
    (void)written;
    (void)number;
    _exit(LF_EXIT_FAILED);
}

/* MPI_Init waits for every task of the launcher, even for one that will never call it. So an alarm
 * limits the wait. */
static bool start_mpi(void)
{
    enum { DEFAULT_SECONDS = 300 };
    int32_t seconds = lf_to_count(getenv("LOOPFOLD_START_SECONDS"));
    struct sigaction action = {.sa_handler = give_up}, before;
    if (!lf_open_mpi_protect_writes() || sigemptyset(&action.sa_mask) != 0 ||
        sigaction(SIGALRM, &action, &before) != 0)
        return false;
    (void)alarm(seconds > 0 ? (unsigned)seconds : DEFAULT_SECONDS);
    /* The store's lock has a thread of its own. It never calls MPI, so any level will do. */
    int level;
    has_mpi = MPI_Init_thread(NULL, NULL, MPI_THREAD_FUNNELED, &level) == MPI_SUCCESS;
    (void)alarm(0);
    return sigaction(SIGALRM, &before, NULL) == 0 && has_mpi &&
           MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL) == MPI_SUCCESS &&
           MPI_Comm_rank(MPI_COMM_WORLD, &rank) == MPI_SUCCESS &&
           MPI_Comm_size(MPI_COMM_WORLD, &size) == MPI_SUCCESS;
}

bool lf_team_start(lf_launch launch, lf_error *error)
{
    if (launch.role == LF_RANK && !start_mpi())
        return LF_FAIL(error, "cannot start MPI; --serial does without it");
    /* An MPI that does not know the launcher makes each process a job of its own. */
    if (size == 1 && launch.processes > 1)
        return LF_MISUSE(error,
                         "%s started several processes that MPI cannot join into one job, and each "
                         "would write the same store; use %s, or pass --serial if this process is "
                         "to write a store by itself",
                         launch.is_by_srun ? "srun" : "the launcher",
                         launch.is_by_srun
                             ? "'srun --mpi=pmix' (see 'srun --mpi=list') or mpirun"
                             : "the launcher of the MPI that loopfold was built with");
    return true;
}

void lf_team_stop(void)
{
    if (!has_mpi)
        return;
    lf_open_mpi_hasten_end();
    /* The outcome is settled by now, and there is nobody to tell of a failure. */
    (void)MPI_Finalize();
    has_mpi = false;
}

static void exit_at_once(void)
{
    _exit(LF_EXIT_FAILED);
}

void lf_team_abort(void)
{
    /* MPICH aborts through exit(), where HDF5's exit handler would crash on the file that failed.
     * This handler runs before it, and ends the process. */
    (void)atexit(exit_at_once);
    if (has_mpi)
        (void)MPI_Abort(MPI_COMM_WORLD, LF_EXIT_FAILED);
    _exit(LF_EXIT_FAILED);
}

int lf_team_rank(void)
{
    return rank;
}

int lf_team_size(void)
{
    return size;
}
