#include "parallel/launcher.h"

#include "base/memory.h"
#include "base/text.h"
#include "model/catalog.h"

#include <stdio.h>

#define SLURM_NAMESPACE "slurm.pmix."

/* The value of a variable, or "" if it is not set. */
static const char *get(const lf_process *process, const char *name)
{
    size_t length = strlen(name);
    for (const char *const *item = process->variables; *item; item++)
        if (lf_starts_with(*item, name) && (*item)[length] == '=')
            return *item + length + 1;
    return "";
}

static bool has(const lf_process *process, const char *name)
{
    return *get(process, name);
}

static bool is(const lf_process *process, const char *name, const char *value)
{
    return lf_same(get(process, name), value);
}

/* The value of a variable if it is a positive number, else 0. */
static int32_t number(const lf_process *process, const char *name)
{
    return LF_MAX(lf_to_count(get(process, name)), 0);
}

/* Whether a text has the form JOB.STEP, in which srun's MPI plugins name their Slurm step. */
static bool is_step_name(const char *text)
{
    const char *dot = text + strspn(text, "0123456789");
    return dot > text && *dot == '.' && lf_is_digit(dot[1]);
}

static bool names_this_step(const lf_process *process, const char *name, const char *prefix)
{
    /* A heterogeneous job has a job number for each component, and the plugins differ in which they
     * use. So any value is accepted. */
    if (has(process, "SLURM_HET_SIZE"))
        return has(process, name);
    char step[64];
    int size = snprintf(step, sizeof step, "%s%s.%s", prefix, get(process, "SLURM_JOB_ID"),
                        get(process, "SLURM_STEP_ID"));
    return size > 0 && is(process, name, step);
}

/* Whether srun started this very process. If so, any other launcher's variables are only
 * inherited. */
static bool is_task(const lf_process *process)
{
    return number(process, "SLURM_TASK_PID") == process->id;
}

/* Whether this process belongs to a batch script, which is task 0 and alone on its node. A script
 * that was submitted from a step inherits that step's variables. They show as stale because the
 * step's layout does not start with one task, or is not the new job's layout. */
static bool is_batch_script(const lf_process *process)
{
    const char *layout = get(process, "SLURM_STEP_TASKS_PER_NODE");
    bool starts_with_one = layout[0] == '1' && !lf_is_digit(layout[1]);
    return is(process, "ENVIRONMENT", "BATCH") && is(process, "SLURM_GTIDS", "0") &&
           !(starts_with_one && is(process, "SLURM_TASKS_PER_NODE", layout));
}

/* Whether an ancestor has already started MPI as this rank. Open MPI 4 shows that by the variables
 * that it sets in MPI_Init. */
static bool is_rank_taken(const lf_process *process, int32_t processes)
{
    return !is_task(process) && number(process, "OMPI_APP_CTX_NUM_PROCS") == processes &&
           (is(process, "OMPI_MCA_ess", "pmi") || is(process, "OMPI_MCA_ess", "singleton"));
}

/* The role of one of several processes whose variables show no way to connect them. Open MPI would
 * abort. Another MPI may connect without variables, as through Slurm's PMI-1 library, so it is
 * started. If it cannot, it runs as a single rank, which lf_team_start refuses. */
static lf_role role_without_pmi(const lf_process *process)
{
    return process->has_open_mpi ? LF_UNCONNECTED : LF_RANK;
}

static lf_launch under_srun(const lf_process *process)
{
    lf_launch launch = {.processes = number(process, "SLURM_STEP_NUM_TASKS"),
                        .is_first = !number(process, "SLURM_PROCID"),
                        .is_by_srun = true};
    /* With srun --pty only the first task has a terminal, and the others' shells have ended. So a
     * command that is typed there runs alone. */
    bool is_typed = has(process, "SLURM_PTY_PORT") && process->is_interactive;
    if (launch.processes <= 1 || is_typed || is_rank_taken(process, launch.processes))
        return LF_LAUNCH_ALONE;
    bool has_plugin = names_this_step(process, "PMIX_NAMESPACE", SLURM_NAMESPACE) ||
                      names_this_step(process, "PMI_JOBID", "") ||
                      (names_this_step(process, "PALS_APID", "") && !process->has_open_mpi);
    launch.role = has_plugin ? LF_RANK : role_without_pmi(process);
    return !has_plugin && is_batch_script(process) ? LF_LAUNCH_ALONE : launch;
}

/* What the variables of launchers other than srun say. If several are present, the one with the
 * most processes counts. */
typedef struct {
    bool is_present, can_join, is_open_ended;
    int32_t processes, rank;
} claim;

/* `size` is 0 if the launcher does not tell it. */
static void add_claim(claim *all, int32_t rank, int32_t size, bool can_join)
{
    int32_t least = LF_MAX(size, LF_MIN(rank, INT32_MAX - 1) + 1);
    if (least > all->processes) {
        all->processes = least;
        all->rank = rank;
    }
    all->is_present = true;
    all->can_join |= can_join;
    all->is_open_ended |= can_join && !size;
}

static claim other_launchers(const lf_process *process)
{
    claim all = {0};
    bool pals_is_sruns = is_step_name(get(process, "PALS_APID"));
    /* Hydra, MPICH's launcher, passes on the PMI_JOBID of a Slurm step that it runs in. Its own
     * MPI_LOCALNRANKS shows that the PMI variables are Hydra's nonetheless. */
    bool pmi_is_sruns = (pals_is_sruns || is_step_name(get(process, "PMI_JOBID"))) &&
                        !has(process, "MPI_LOCALNRANKS");
    bool has_pals = has(process, "PALS_RANKID") && !pals_is_sruns;

    if (!lf_starts_with(get(process, "PMIX_NAMESPACE"), SLURM_NAMESPACE) &&
        (has(process, "PMIX_RANK") || has(process, "OMPI_COMM_WORLD_SIZE")))
        add_claim(&all, number(process, "PMIX_RANK"), number(process, "OMPI_COMM_WORLD_SIZE"),
                  true);
    bool has_pmi = has(process, "PMI_RANK") || has(process, "PMI_PORT");
    if (!pmi_is_sruns && (has_pmi || has(process, "PMI_SIZE")))
        add_claim(&all, number(process, has(process, "PMI_RANK") ? "PMI_RANK" : "PMI_ID"),
                  number(process, "PMI_SIZE"), has_pmi);
    if (has_pals) {
        int32_t size = LF_MAX(number(process, "PMI_SIZE"), number(process, "FLUX_JOB_SIZE"));
        /* One process on this node says nothing of the other nodes. */
        int32_t here = number(process, "PALS_LOCAL_SIZE");
        add_claim(&all, number(process, "PALS_RANKID"), here > 1 ? LF_MAX(size, here) : size,
                  !process->has_open_mpi);
    }
    return all;
}

lf_launch lf_launch_of(const lf_process *process)
{
    if (has(process, "LOOPFOLD_SERIAL") && !is(process, "LOOPFOLD_SERIAL", "0"))
        return LF_LAUNCH_ALONE;
    /* mpirun and Hydra start their daemons with srun, so their ranks have a Slurm step's variables
     * too. The other launcher therefore decides, unless srun started this very process. */
    claim other = other_launchers(process);
    if (!other.is_present || is_task(process))
        return under_srun(process);
    if ((other.processes == 1 && !other.is_open_ended) || is_rank_taken(process, other.processes))
        return LF_LAUNCH_ALONE;
    return (lf_launch){.role = other.can_join ? LF_RANK : role_without_pmi(process),
                       .processes = other.processes,
                       .is_first = other.rank == 0};
}
