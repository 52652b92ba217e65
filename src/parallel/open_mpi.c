#include "parallel/open_mpi.h"

#include "base/memory.h"

#include <netinet/in.h>
#include <netinet/tcp.h>
#include <string.h>
#include <sys/socket.h>

typedef struct {
    const char *name, *value;
} setting;

/* An environment variable overrides the site's parameter files, so only those that the store needs
 * are set. */
static bool set_unless_set(const setting *settings, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (setenv(settings[i].name, settings[i].value, 0) != 0)
            return false;
    return true;
}

bool lf_open_mpi_protect_writes(void)
{
    static const setting settings[] = {
        /* With aggregation, a write to a full disk reports success or never returns. */
        {"OMPI_MCA_fcoll", "individual"},
        /* Nothing here uses shared pointers. The first component overflows a buffer on long paths,
         * and the second makes files beside the store that a killed job leaves. */
        {"OMPI_MCA_sharedfp", "^lockedfile,individual"}};
    return set_unless_set(settings, LF_COUNT(settings));
}

bool lf_open_mpi_allow_path(const char *path)
{
    /* ROMIO takes what precedes a colon for a driver's name, and then fails or opens another file.
     * These choose OMPIO wherever it is installed. Naming it would be an error where it is not. */
    static const setting settings[] = {{"OMPI_MCA_io", ""},
                                       {"OMPI_MCA_io_romio314_priority", "0"},
                                       {"OMPI_MCA_io_romio321_priority", "0"},
                                       {"OMPI_MCA_io_romio341_priority", "0"}};
    return !strchr(path, ':') || set_unless_set(settings, LF_COUNT(settings));
}

/* PMIx sends its last messages in two writes, and Nagle's algorithm holds the second back for 40
 * ms. PMIx has no setting for that and does not reveal its socket, so the algorithm is turned off
 * on all the low descriptors. */
void lf_open_mpi_hasten_end(void)
{
    enum { DESCRIPTORS = 64 };
    const int on = 1;
    for (int descriptor = 3; descriptor < DESCRIPTORS; descriptor++)
        (void)setsockopt(descriptor, IPPROTO_TCP, TCP_NODELAY, &on, sizeof on);
}
