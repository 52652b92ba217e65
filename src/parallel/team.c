/* Starting and ending MPI. */
#include "parallel/team.h"

#include "model/catalog.h"

#include <mpi.h>
#include <unistd.h>

static bool has_mpi;
static int rank, size = 1;

static bool has_launcher(void)
{
    /* Not SLURM_PROCID: the batch script's own shell has that too. */
    return getenv("PMIX_RANK") || getenv("OMPI_COMM_WORLD_SIZE") || getenv("PMI_RANK") ||
           getenv("PMI_PORT");
}

/* Open MPI's defaults, unless the environment says otherwise. Other MPIs ignore these. */
static bool tune_open_mpi(void)
{
    static const char *const settings[][2] = {
        /* ROMIO hangs on chunked datasets. */
        {"OMPI_MCA_io", "ompio"},
        /* With aggregation, a write to a full disk reports success. */
        {"OMPI_MCA_fcoll", "individual"},
        /* This component overflows a buffer on long paths; nothing here uses shared pointers. */
        {"OMPI_MCA_sharedfp", "^lockedfile"},
        /* A failing rank prints its own message. */
        {"OMPI_MCA_orte_execute_quiet", "1"}};
    bool ok = true;
    for (size_t i = 0; i < LF_COUNT(settings); i++)
        ok &= setenv(settings[i][0], settings[i][1], 0) == 0;
    /* Ranks on one node need no fabric, and probing for one takes 0.2 s. */
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all && here && lf_same(all, here))
        ok &= setenv("OMPI_MCA_pml", "ob1", 0) == 0;
    return ok;
}

bool lf_team_start(lf_error *error)
{
    if (has_launcher()) {
        if (!tune_open_mpi() || MPI_Init(NULL, NULL) != MPI_SUCCESS ||
            MPI_Comm_set_errhandler(MPI_COMM_WORLD, MPI_ERRORS_ARE_FATAL) != MPI_SUCCESS ||
            MPI_Comm_rank(MPI_COMM_WORLD, &rank) != MPI_SUCCESS ||
            MPI_Comm_size(MPI_COMM_WORLD, &size) != MPI_SUCCESS)
            return LF_FAIL(error, "cannot start MPI");
        has_mpi = true;
    }
    int32_t tasks = lf_to_count(getenv("SLURM_STEP_NUM_TASKS"));
    if (size == 1 && tasks > 1 && !getenv("OMPI_COMM_WORLD_SIZE"))
        return LF_MISUSE(error,
                         "srun started %d tasks that MPI cannot join into one job, and each would "
                         "write the same store; use 'srun --mpi=pmix' (see 'srun --mpi=list') or "
                         "mpirun",
                         tasks);
    int32_t launched =
        LF_MAX(lf_to_count(getenv("OMPI_COMM_WORLD_SIZE")), lf_to_count(getenv("PMI_SIZE")));
    if (size == 1 && launched > 1)
        return LF_MISUSE(error,
                         "the launcher started %d processes that MPI cannot join into one job; use "
                         "the launcher of the MPI that loopfold was built with",
                         launched);
    return true;
}

void lf_team_stop(void)
{
    /* The outcome is settled by now, and there is nobody to tell of a failure. */
    if (has_mpi)
        (void)MPI_Finalize();
    has_mpi = false;
}

static void exit_at_once(void)
{
    _exit(LF_EXIT_FAILED);
}

void lf_team_abort(void)
{
    /* MPICH aborts through exit(), where HDF5's handler would crash on the file that failed. */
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
