#include "store/write/hints.h"

#include "base/text.h"

#include <errno.h>
#include <stdlib.h>

/* Open MPI has two MPI-IO layers, and does not say which it uses. ROMIO knows the standard keys for
 * striping. OMPIO has its own, and up to 4.1.5 knows no others. So a value goes under both. */
typedef struct {
    const char *standard, *ompio;
} striping_keys;

/* NULL if the hint is not on striping. */
static const striping_keys *striping_keys_of(const char *key)
{
    static const striping_keys all[] = {{"striping_factor", "stripe_width"},
                                        {"striping_unit", "stripe_size"}};
    for (size_t i = 0; i < LF_COUNT(all); i++)
        if (lf_same(key, all[i].standard) || lf_same(key, all[i].ompio))
            return &all[i];
    return NULL;
}

static void must(int result)
{
    if (result != MPI_SUCCESS)
        lf_fatal("MPI does not accept the hints");
}

/* After Open MPI 4.1.5, the OMPIO of the 4.1 series prefers the standard keys, and may swap the
 * count and the size: it would ask for millions of stripes of a few bytes. Only its own keys are
 * safe there. */
static bool may_swap_standard_keys(void)
{
    static const char series[] = "Open MPI v4.1.";
    char version[MPI_MAX_LIBRARY_VERSION_STRING];
    int length;
    must(MPI_Get_library_version(version, &length));
    return lf_starts_with(version, series) && strtol(version + strlen(series), NULL, 10) > 5;
}

MPI_Info lf_hints_without_striping(lf_pairs hints)
{
    MPI_Info info;
    must(MPI_Info_create(&info));
    for (size_t i = 0; i < hints.count; i++)
        if (!striping_keys_of(hints.items[i].key))
            must(MPI_Info_set(info, hints.items[i].key, hints.items[i].value));
    return info;
}

static void add_striping(MPI_Info info, lf_pairs hints)
{
    for (size_t i = 0; i < hints.count; i++) {
        const striping_keys *keys = striping_keys_of(hints.items[i].key);
        if (!keys)
            continue;
        must(MPI_Info_set(info, keys->ompio, hints.items[i].value));
        if (!may_swap_standard_keys())
            must(MPI_Info_set(info, keys->standard, hints.items[i].value));
    }
}

bool lf_create_with_hints(const char *path, lf_pairs hints)
{
    MPI_Info info = lf_hints_without_striping(hints);
    add_striping(info, hints);
    /* On Lustre, OMPIO creates a striped file and then opens it with these flags, so MPI_MODE_EXCL
     * would always fail. */
    const int mode = MPI_MODE_CREATE | MPI_MODE_RDWR;
    MPI_File file;
    bool ok = MPI_File_open(MPI_COMM_SELF, path, mode, info, &file) == MPI_SUCCESS &&
              MPI_File_close(&file) == MPI_SUCCESS;
    must(MPI_Info_free(&info));
    errno = EIO;
    return ok;
}
