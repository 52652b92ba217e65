/* The variables are those that the launchers set; PALS's and Flux's are from their sources. */
#include "base/memory.h"
#include "parallel/launcher.h"
#include "unit.h"

#include <string.h>

enum { TASK = 100, CHILD = 101 };
enum { IS_TASK = 1, INTERACTIVE = 2, OPEN_MPI = 4 };

/* An earlier variable hides a later one, so each row reads from the innermost launcher outwards. */
#define STEP(step, tasks)                                                                          \
    "SLURM_JOB_ID=7 SLURM_STEP_ID=" #step " SLURM_STEP_NUM_TASKS=" #tasks                          \
    " SLURM_STEP_TASKS_PER_NODE=" #tasks " SLURM_TASKS_PER_NODE=" #tasks                           \
    " SLURM_PROCID=0 SLURM_GTIDS=0,1 SLURM_TASK_PID=100 "
#define PMIX(step, tasks) STEP(step, tasks) "PMIX_RANK=0 PMIX_NAMESPACE=slurm.pmix.7." #step " "
#define PMI2(step, tasks) STEP(step, tasks) "PMI_RANK=0 PMI_SIZE=" #tasks " PMI_JOBID=7." #step " "
#define SHASTA(tasks) STEP(0, tasks) "PALS_RANKID=0 PALS_APID=7.0 "
#define BATCH(tasks)                                                                               \
    "ENVIRONMENT=BATCH SLURM_JOB_ID=8 SLURM_PROCID=0 SLURM_GTIDS=0 SLURM_TASKS_PER_NODE=" #tasks " "
#define ONE_PER_NODE "SLURM_GTIDS=0 SLURM_STEP_TASKS_PER_NODE=1(x2) SLURM_TASKS_PER_NODE=1(x2) "
#define PTY "SLURM_PTY_PORT=4000 "
#define MPIRUN(ranks) "PMIX_RANK=0 PMIX_NAMESPACE=1234 OMPI_COMM_WORLD_SIZE=" #ranks " "
#define HYDRA(ranks) "PMI_RANK=0 MPI_LOCALNRANKS=1 PMI_SIZE=" #ranks " "
#define INITIALISED(ranks) "OMPI_MCA_ess=pmi OMPI_APP_CTX_NUM_PROCS=" #ranks " "

static const struct {
    const char *name, *variables;
    int traits;
    lf_role role;
    int32_t processes;
    bool is_first;
} cases[] = {
    {"no launcher", "", 0, LF_ALONE, 1, true},
    {"batch script", BATCH(8), 0, LF_ALONE, 1, true},
    {"LOOPFOLD_SERIAL=1", "LOOPFOLD_SERIAL=1 PMIX_RANK=3 " MPIRUN(4), 0, LF_ALONE, 1, true},
    {"LOOPFOLD_SERIAL=0", "LOOPFOLD_SERIAL=0 " MPIRUN(4), 0, LF_RANK, 4, true},
    {"LOOPFOLD_SERIAL=", "LOOPFOLD_SERIAL= " MPIRUN(4), 0, LF_RANK, 4, true},

    {"mpirun", MPIRUN(4), 0, LF_RANK, 4, true},
    {"mpirun, rank 2", "PMIX_RANK=2 " MPIRUN(4), 0, LF_RANK, 4, false},
    {"mpirun -n 1", MPIRUN(1), 0, LF_ALONE, 1, true},
    {"mpirun xterm", MPIRUN(2), INTERACTIVE, LF_RANK, 2, true},
    {"mpirun, second node", "SLURM_PROCID=1 " MPIRUN(8) STEP(0, 2), 0, LF_RANK, 8, true},
    {"PMIx without a size", "PMIX_RANK=0", 0, LF_RANK, 1, true},
    {"Hydra", HYDRA(4), 0, LF_RANK, 4, true},
    {"Hydra -n 1", HYDRA(1), 0, LF_ALONE, 1, true},
    {"Hydra on a port", "PMI_PORT=h:1 PMI_ID=2", 0, LF_RANK, 3, false},
    {"Hydra through srun", HYDRA(8) PMI2(0, 1), 0, LF_RANK, 8, true},
    {"Hydra within mpirun -n 1", HYDRA(4) MPIRUN(1), 0, LF_RANK, 4, true},
    {"a size and no PMI", "PMI_SIZE=4", OPEN_MPI, LF_UNCONNECTED, 4, true},
    {"a size and no PMI, another MPI", "PMI_SIZE=4", 0, LF_RANK, 4, true},

    {"srun pmix", PMIX(0, 4), IS_TASK, LF_RANK, 4, true},
    {"srun pmix, wrapper", "SLURM_PROCID=1 " PMIX(0, 4), 0, LF_RANK, 4, false},
    {"srun pmix, one per node", ONE_PER_NODE "ENVIRONMENT=BATCH " PMIX(0, 2), 0, LF_RANK, 2, true},
    {"srun pmi2", PMI2(0, 4), IS_TASK, LF_RANK, 4, true},
    {"srun -n1 pmix", PMIX(0, 1), 0, LF_ALONE, 1, true},
    {"srun -n1 pmi2", PMI2(0, 1), IS_TASK, LF_ALONE, 1, true},
    {"srun none", STEP(0, 4), IS_TASK | OPEN_MPI, LF_UNCONNECTED, 4, true},
    {"srun none, one per node", ONE_PER_NODE "ENVIRONMENT=BATCH " STEP(0, 2), OPEN_MPI,
     LF_UNCONNECTED, 2, true},
    {"srun none within pmix", STEP(1, 2) PMIX(0, 4), OPEN_MPI, LF_UNCONNECTED, 2, true},
    {"srun none within mpirun", STEP(0, 4) MPIRUN(1), IS_TASK | OPEN_MPI, LF_UNCONNECTED, 4, true},
    {"srun with PMI-1", STEP(0, 4), IS_TASK, LF_RANK, 4, true},
    {"srun with PMI-1, wrapper", "SLURM_PROCID=1 " STEP(0, 4), 0, LF_RANK, 4, false},
    {"srun with PMI-1, one per node", ONE_PER_NODE "ENVIRONMENT=BATCH " STEP(0, 2), 0, LF_RANK, 2,
     true},
    {"srun -n1 with PMI-1", STEP(0, 1), IS_TASK, LF_ALONE, 1, true},
    {"srun pmix within mpirun", PMIX(0, 4) MPIRUN(1), 0, LF_RANK, 4, true},
    {"srun pmi2 within mpirun", PMI2(0, 4) MPIRUN(1), IS_TASK, LF_RANK, 4, true},
    {"heterogeneous", "SLURM_HET_SIZE=2 PALS_APID=8.0 " SHASTA(4), IS_TASK, LF_RANK, 4, true},

    {"pty shell", PTY STEP(0, 4), INTERACTIVE, LF_ALONE, 1, true},
    {"pty shell, pmix", PTY PMIX(0, 4), INTERACTIVE, LF_ALONE, 1, true},
    {"pty shell, pmi2", PTY PMI2(0, 4), INTERACTIVE, LF_ALONE, 1, true},
    {"pty wrapper", PTY PMIX(0, 4), 0, LF_RANK, 4, true},
    {"srun in a pty shell", PMIX(1, 2) PTY PMIX(0, 4), 0, LF_RANK, 2, true},
    {"mpirun in a pty shell", MPIRUN(2) PTY PMIX(0, 4), INTERACTIVE, LF_RANK, 2, true},
    {"mpirun -n 1 in a pty shell", MPIRUN(1) PTY PMI2(0, 4), 0, LF_ALONE, 1, true},

    {"sbatch from a step", BATCH(1) STEP(0, 4), 0, LF_ALONE, 1, true},
    {"sbatch from a step, Open MPI", BATCH(1) STEP(0, 4), OPEN_MPI, LF_ALONE, 1, true},
    {"sbatch from cray_shasta", BATCH(1) SHASTA(4), 0, LF_ALONE, 1, true},
    {"sbatch from pmix", BATCH(1) PMIX(0, 4), IS_TASK, LF_ALONE, 1, true},
    {"sbatch -n4 from pmi2", BATCH(4) PMI2(0, 4), 0, LF_ALONE, 1, true},
    {"sbatch from one per node", BATCH(1) ONE_PER_NODE STEP(0, 2), 0, LF_ALONE, 1, true},

    {"system() under mpirun", INITIALISED(4) MPIRUN(4), 0, LF_ALONE, 1, true},
    {"system() under srun", INITIALISED(4) PMIX(0, 4), 0, LF_ALONE, 1, true},
    {"system() in a singleton", "PMIX_RANK=0 OMPI_MCA_ess=singleton OMPI_APP_CTX_NUM_PROCS=1", 0,
     LF_ALONE, 1, true},
    {"srun from an MPI program", PMIX(1, 4) INITIALISED(4), IS_TASK, LF_RANK, 4, true},
    {"srun wrapper from an MPI program", PMIX(1, 4) INITIALISED(1), 0, LF_RANK, 4, true},

    {"cray_shasta", SHASTA(4), IS_TASK, LF_RANK, 4, true},
    {"cray_shasta --preserve-env",
     "ENVIRONMENT=BATCH SLURM_TASKS_PER_NODE=8 " ONE_PER_NODE SHASTA(2), IS_TASK, LF_RANK, 2, true},
    {"cray_shasta, Open MPI", SHASTA(4), IS_TASK | OPEN_MPI, LF_UNCONNECTED, 4, true},
    {"cray_shasta 23.02, pty shell", PTY SHASTA(4) "PMI_JOBID=7 PMI_RANK=0 PMI_SIZE=4", INTERACTIVE,
     LF_ALONE, 1, true},
    {"PALS", "PALS_RANKID=0 PALS_APID=3f2a-77 PALS_LOCAL_SIZE=1", 0, LF_RANK, 1, true},
    {"PALS, rank 5", "PALS_RANKID=5 PALS_LOCAL_SIZE=4", 0, LF_RANK, 6, false},
    {"PALS -n 1", "PALS_RANKID=0 PMI_RANK=0 PMI_SIZE=1", 0, LF_ALONE, 1, true},
    {"PALS, Open MPI", "PALS_RANKID=0 PALS_LOCAL_SIZE=4", OPEN_MPI, LF_UNCONNECTED, 4, true},
    {"PALS with PMIx", "PALS_RANKID=1 PMIX_RANK=1", OPEN_MPI, LF_RANK, 2, false},
    {"Flux", "PALS_RANKID=0 PALS_APID=1234 FLUX_JOB_SIZE=4", 0, LF_RANK, 4, true},
    {"Flux -n 1", "PALS_RANKID=0 PALS_APID=1234 FLUX_JOB_SIZE=1", 0, LF_ALONE, 1, true}};

static void a_case_is_decided_as_listed(void **state)
{
    size_t row = *(size_t *)*state, count = 0;
    char *text = strdup(cases[row].variables), *rest;
    const char *variables[64] = {0};
    assert_non_null(text);
    for (char *word = strtok_r(text, " ", &rest); word; word = strtok_r(NULL, " ", &rest))
        variables[count++] = word;
    int traits = cases[row].traits;
    lf_launch launch = lf_launch_of(&(lf_process){.variables = variables,
                                                  .id = traits & IS_TASK ? TASK : CHILD,
                                                  .is_interactive = traits & INTERACTIVE,
                                                  .has_open_mpi = traits & OPEN_MPI});
    free(text);
    assert_int_equal(launch.role, cases[row].role);
    assert_int_equal(launch.processes, cases[row].processes);
    assert_int_equal(launch.is_first, cases[row].is_first);
}

int main(void)
{
    size_t rows[LF_COUNT(cases)];
    struct CMUnitTest tests[LF_COUNT(cases)];
    for (size_t row = 0; row < LF_COUNT(cases); row++) {
        rows[row] = row;
        tests[row] = (struct CMUnitTest){.name = cases[row].name,
                                         .test_func = a_case_is_decided_as_listed,
                                         .initial_state = &rows[row]};
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
