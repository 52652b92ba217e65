#include "model/settings.h"

#include "base/memory.h"

/* In the order of strcmp. docs/detail.md has the same list. */
/* clang-format off */
static const char *const settings[] = {
    "BLIS_NUM_THREADS", "FI_PROVIDER", "GOMP_CPU_AFFINITY", "GOMP_SPINCOUNT", "GOMP_STACKSIZE",
    "I_MPI_ADJUST_ALLREDUCE", "I_MPI_ADJUST_ALLTOALL", "I_MPI_ADJUST_BCAST",
    "I_MPI_ASYNC_PROGRESS", "I_MPI_FABRICS", "I_MPI_OFI_PROVIDER", "I_MPI_PIN", "I_MPI_PIN_CELL",
    "I_MPI_PIN_DOMAIN", "I_MPI_PIN_ORDER", "I_MPI_PIN_PROCESSOR_LIST", "I_MPI_SPIN_COUNT",
    "I_MPI_WAIT_MODE", "KMP_AFFINITY", "KMP_BLOCKTIME", "KMP_HW_SUBSET", "KMP_LIBRARY",
    "KMP_STACKSIZE", "MALLOC_ARENA_MAX", "MALLOC_MMAP_THRESHOLD_", "MALLOC_TRIM_THRESHOLD_",
    "MKL_CBWR", "MKL_DYNAMIC", "MKL_ENABLE_INSTRUCTIONS", "MKL_NUM_THREADS",
    "MKL_THREADING_LAYER", "MPICH_ASYNC_PROGRESS", "OMPI_MCA_btl",
    "OMPI_MCA_hwloc_base_binding_policy", "OMPI_MCA_mpi_yield_when_idle", "OMPI_MCA_pml",
    "OMPI_MCA_rmaps_base_mapping_policy", "OMP_DYNAMIC", "OMP_MAX_ACTIVE_LEVELS", "OMP_NESTED",
    "OMP_NUM_THREADS", "OMP_PLACES", "OMP_PROC_BIND", "OMP_SCHEDULE", "OMP_STACKSIZE",
    "OMP_THREAD_LIMIT", "OMP_WAIT_POLICY", "OPENBLAS_NUM_THREADS", "UCX_NET_DEVICES",
    "UCX_RNDV_THRESH", "UCX_TLS"};
/* clang-format on */

static int by_name(const void *sought, const void *setting)
{
    const lf_span *name = sought;
    const char *other = *(const char *const *)setting;
    const size_t size = strlen(other);
    const int order = memcmp(name->data, other, LF_MIN(name->size, size));
    return order ? order : LF_ORDER(name->size, size);
}

const char *lf_setting_named(lf_span name)
{
    const char *const *found =
        bsearch(&name, settings, LF_COUNT(settings), sizeof *settings, by_name);
    return found ? *found : NULL;
}
