#include "parallel/open_mpi.h"

#include "base/memory.h"
#include "base/text.h"
#include "parallel/check.h"

static bool has_chosen_layer;

bool lf_open_mpi_tune(void)
{
    static const char *const settings[][2] = {
        /* OMPIO wherever it is installed, whatever the site's files and the file system prefer.
         * Naming it would be an error where it is not. */
        {"OMPI_MCA_io", ""},
        {"OMPI_MCA_io_romio314_priority", "0"},
        {"OMPI_MCA_io_romio321_priority", "0"},
        {"OMPI_MCA_io_romio341_priority", "0"},
        /* With aggregation, a write to a full disk reports success. */
        {"OMPI_MCA_fcoll", "individual"},
        /* Nothing here uses shared pointers. The first component overflows a buffer on long paths,
         * and the second makes files beside the store that a killed job leaves. */
        {"OMPI_MCA_sharedfp", "^lockedfile,individual"},
        /* A failing rank prints its own message. */
        {"OMPI_MCA_orte_execute_quiet", "1"}};
    const char *layer = getenv("OMPI_MCA_io");
    has_chosen_layer = layer && lf_starts_with(layer, "romio");
    bool ok = true;
    for (size_t i = 0; i < LF_COUNT(settings); i++)
        ok &= setenv(settings[i][0], settings[i][1], 0) == 0;
    /* Ranks on one node need no fabric, and probing for one takes 0.2 s. */
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all && here && lf_same(all, here))
        ok &= setenv("OMPI_MCA_pml", "ob1", 0) == 0;
    return ok;
}

/* The ROMIO in Open MPI 4 and before mishandles the datatypes that HDF5 makes for chunks. */
static bool uses_old_romio(void)
{
#if defined(OMPI_MAJOR_VERSION) && OMPI_MAJOR_VERSION < 5
    /* MPI does not say which layer it has chosen, but only ROMIO takes a prefix for a driver. */
    MPI_File file;
    if (MPI_File_open(MPI_COMM_SELF, "ufs:/dev/null", MPI_MODE_RDONLY, MPI_INFO_NULL, &file) ==
        MPI_SUCCESS) {
        lf_mpi(MPI_File_close(&file));
        return true;
    }
#endif
    return false;
}

bool lf_open_mpi_check_compression(lf_error *error)
{
    return has_chosen_layer || !uses_old_romio() ||
           LF_FAIL(error,
                   "this Open MPI writes through ROMIO, which can hang on a compressed "
                   "store; run one process with --serial, set OMPI_MCA_io=ompio if "
                   "'ompi_info' lists that component, or OMPI_MCA_io=romio321 to try anyway");
}
