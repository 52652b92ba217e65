#include "store/write/hints.h"

#include <errno.h>

MPI_Info lf_info_of_hints(lf_pairs hints)
{
    MPI_Info info;
    bool ok = MPI_Info_create(&info) == MPI_SUCCESS;
    for (size_t i = 0; ok && i < hints.count; i++)
        ok = MPI_Info_set(info, hints.items[i].key, hints.items[i].value) == MPI_SUCCESS;
    if (!ok)
        lf_fatal("MPI does not accept the hints");
    return info;
}

bool lf_create_with_hints(const char *path, lf_pairs hints)
{
    MPI_Info info = lf_info_of_hints(hints);
    MPI_File file;
    bool ok = MPI_File_open(MPI_COMM_SELF, path, MPI_MODE_CREATE | MPI_MODE_EXCL | MPI_MODE_RDWR,
                            info, &file) == MPI_SUCCESS &&
              MPI_File_close(&file) == MPI_SUCCESS;
    ok = MPI_Info_free(&info) == MPI_SUCCESS && ok;
    errno = EIO;
    return ok;
}
