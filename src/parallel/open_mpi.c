#include "parallel/open_mpi.h"

#include "base/memory.h"
#include "base/text.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/socket.h>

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
    bool ok = true;
    for (size_t i = 0; i < LF_COUNT(settings); i++)
        ok &= setenv(settings[i][0], settings[i][1], 0) == 0;
    /* Ranks on one node need no fabric, and probing for one takes 0.2 s. */
    const char *all = getenv("OMPI_COMM_WORLD_SIZE"), *here = getenv("OMPI_COMM_WORLD_LOCAL_SIZE");
    if (all && here && lf_same(all, here))
        ok &= setenv("OMPI_MCA_pml", "ob1", 0) == 0;
    return ok;
}

/* PMIx sends its last messages in two writes, and Nagle's algorithm holds the second back for 40
 * ms. It has no setting for that, and does not say which of the first descriptors is its socket. */
void lf_open_mpi_hasten_end(void)
{
    enum { DESCRIPTORS = 64 };
    const int on = 1;
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++)
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}
