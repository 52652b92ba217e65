/* Whether a process is a rank. A launcher's variables pass to all that its tasks start, to their
 * shells and to the jobs that they submit, so having them proves nothing. */
#ifndef LF_PARALLEL_LAUNCHER_H
#define LF_PARALLEL_LAUNCHER_H

#include <stdbool.h>
#include <stdint.h>

/* All that the decision depends on. */
typedef struct {
    const char *const *variables; /* "NAME=VALUE", up to a NULL */
    int64_t id;
    bool is_interactive; /* started by an interactive shell, or by what that started */
    bool has_open_mpi;   /* which joins tasks only through PMIx or PMI, and else aborts */
} lf_process;

typedef enum {
    LF_ALONE,      /* does the whole job, without MPI */
    LF_RANK,       /* starts MPI */
    LF_UNCONNECTED /* is one of several copies, and Open MPI has no way to find the others */
} lf_role;

typedef struct {
    lf_role role;
    int32_t processes; /* at least this many were started together */
    bool is_first;     /* of those, and so the one to print what all have to say */
    bool is_by_srun;
} lf_launch;

#define LF_LAUNCH_ALONE ((lf_launch){.role = LF_ALONE, .processes = 1, .is_first = true})

/* Pure. */
lf_launch lf_launch_of(const lf_process *process);

#endif
