/* Linked into the sanitized program, so that LeakSanitizer reports its leaks and not MPI's. */
#include <dlfcn.h>
#include <mpi.h>

/* From sanitizer/lsan_interface.h, which clang-tidy is installed without. */
const char *__lsan_default_suppressions(void);
void __lsan_disable(void);
void __lsan_enable(void);

const char *__lsan_default_suppressions(void)
{
    return "leak:libmpi\nleak:libopen-\nleak:libpmix\nleak:libevent\nleak:libhwloc\nleak:mca_\n";
}

/* MPI's plugins stay mapped, or the suppressions could not name them at exit. */
int dlclose(void *handle)
{
    (void)handle;
    return 0;
}

/* What MPI allocates through asprintf has no frame of MPI's in its trace. */
int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    __lsan_disable();
    int status = PMPI_Init_thread(argc, argv, required, provided);
    __lsan_enable();
    return status;
}
