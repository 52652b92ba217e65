/* Decides whether a process is an MPI rank. A launcher's variables are inherited by everything that
 * its tasks start, even shells and submitted jobs, so having them does not prove that it is one. */
#ifndef LF_PARALLEL_LAUNCHER_H
#define LF_PARALLEL_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

/* All that the decision depends on. */
typedef struct {
    const char *const *variables; /* "NAME=VALUE", up to a NULL */
    int64_t id;
    bool is_interactive; /* started by an interactive shell, or by what that started */
    bool has_open_mpi;   /* Open MPI joins tasks only through PMIx or PMI, and else aborts */
} lf_process;

typedef enum {
    LF_ALONE,      /* does the whole job, without MPI */
    LF_RANK,       /* starts MPI */
    LF_UNCONNECTED /* is one of several copies, and Open MPI has no way to find the others */
} lf_role;

typedef struct {
    lf_role role;
    int32_t processes; /* at least this many were started together */
    bool is_first;     /* it is the first of those, and prints the messages that all have */
    bool is_by_srun;
} lf_launch;

#define LF_LAUNCH_ALONE ((lf_launch){.role = LF_ALONE, .processes = 1, .is_first = true})

/* Decides from `process` alone, and has no side effects. */
lf_launch lf_launch_of(const lf_process *process);

#endif
