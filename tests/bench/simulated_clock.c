/* Preloaded into each rank, this gives it the clock that it would have on a core of its own: its
 * processor time outside MPI, pushed forward whenever it must wait for another rank. At the end
 * root prints the last clock, which is the critical path. simulate.py runs it.
 *
 * It is a simulation. Launching, waits for the disk and contention for a file system are left out.
 * Every call that can wait for another rank must be wrapped here, and a test checks that. */
#include <fcntl.h>
#include <mpi.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

/* The modelled network, and the rate at which one rank writes through MPI-IO. */
static const double latency_s = 2e-6, network_bytes_s = 1e10, file_bytes_s = 1e9;

/* A message above EAGER_BYTES leaves only once its receiver is ready. */
enum { MOST_REQUESTS = 1 << 14, IN_FLIGHT = 512, EAGER_BYTES = 1 << 16, POLL_US = 500 };

/* The clocks at which the latest messages from one rank to another were sent and asked for. The
 * program receives the messages of a pair in the order in which they were sent. */
typedef struct {
    double sent[IN_FLIGHT], posted[IN_FLIGHT];
    size_t sends, posts;
    double sum_started; /* from a rank to itself: when it last started a sum without waiting */
} channel;

typedef struct {
    MPI_Request request;
    const double *other_side; /* the clock to wait for; NULL for a sum */
    double transfer_s;
} pending;

static int rank, size, depth, pending_count;
static double clock_s, work_s, resumed_s;
static channel *channels; /* by sender and receiver, shared by all ranks */
static pending pendings[MOST_REQUESTS];

static double cpu_s(void)
{
    struct timespec now;
    if (clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now) != 0)
        abort();
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

static void work(double seconds)
{
    clock_s += seconds;
    work_s += seconds;
}

static void enter(void)
{
    if (!depth++)
        work(cpu_s() - resumed_s);
}

static int leave(int status)
{
    if (!--depth)
        resumed_s = cpu_s();
    return status;
}

static void wait_until(double other_s)
{
    clock_s = other_s > clock_s ? other_s : clock_s;
}

static double bytes(int count, MPI_Datatype type)
{
    MPI_Count each = 0;
    PMPI_Type_size_x(type, &each);
    return (double)count * (double)each;
}

/* Sleeps while it waits, so that many ranks can share few cores. */
static void finish(MPI_Request *request, MPI_Status *status)
{
    for (int done = 0; PMPI_Test(request, &done, status) == MPI_SUCCESS && !done;)
        (void)usleep(POLL_US);
}

/* A collective call ends for all ranks after the last has come, and a step for each doubling of the
 * ranks. `each_step` bytes go in every step, and `once` bytes over all the steps. */
static void meet(MPI_Comm comm, double each_step, double once)
{
    MPI_Request request;
    PMPI_Iallreduce(MPI_IN_PLACE, &clock_s, 1, MPI_DOUBLE, MPI_MAX, comm, &request);
    finish(&request, MPI_STATUS_IGNORE);
    for (int reached = 1; reached < size; reached *= 2)
        clock_s += latency_s + each_step / network_bytes_s;
    clock_s += once / network_bytes_s;
}

static int start(int status)
{
    PMPI_Comm_rank(MPI_COMM_WORLD, &rank);
    PMPI_Comm_size(MPI_COMM_WORLD, &size);
    const size_t length = sizeof(channel) * (size_t)size * (size_t)size;
    const char *path = getenv("SIMULATED_CLOCK_FILE");
    const int file = path ? open(path, O_RDWR) : -1;
    if (file < 0 || ftruncate(file, (off_t)length) != 0)
        abort();
    channels = mmap(NULL, length, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (channels == MAP_FAILED || close(file) != 0)
        abort();
    resumed_s = cpu_s();
    return status;
}

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): each MPI has its own names */
int MPI_Init(int *argc, char ***argv)
{
    return start(PMPI_Init(argc, argv));
}

int MPI_Init_thread(int *argc, char ***argv, int required, int *provided)
{
    return start(PMPI_Init_thread(argc, argv, required, provided));
}

int MPI_Finalize(void)
{
    enter();
    meet(MPI_COMM_WORLD, 0, 0);
    const double root_s = work_s;
    PMPI_Allreduce(MPI_IN_PLACE, &work_s, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    if (rank == 0)
        (void)printf("critical_path_s %.4f work_s %.4f root_work_s %.4f\n", clock_s, work_s,
                     root_s);
    return PMPI_Finalize();
}

/* clang-format off */
#define COLLECTIVE(name, on, each_step, once, parameters, arguments) \
    int MPI_##name parameters \
    { \
        enter(); \
        meet(on, each_step, once); \
        return leave(PMPI_##name arguments); \
    }
#define CELLS(b, n, t) void *b, int n, MPI_Datatype t
#define OF_FILE(name, parameters, arguments) \
    COLLECTIVE(File_##name, MPI_COMM_WORLD, 0, 0, parameters, arguments)

COLLECTIVE(Barrier, c, 0, 0, (MPI_Comm c), (c))
COLLECTIVE(Ibarrier, c, 0, 0, (MPI_Comm c, MPI_Request *r), (c, r))
COLLECTIVE(Bcast, c, bytes(n, t), 0, (CELLS(b, n, t), int root, MPI_Comm c), (b, n, t, root, c))
COLLECTIVE(Allreduce, c, bytes(n, t), 0, (const void *a, CELLS(b, n, t), MPI_Op op, MPI_Comm c),
           (a, b, n, t, op, c))
COLLECTIVE(Alltoall, c, bytes(n, t) * size, 0, (const CELLS(a, m, s), CELLS(b, n, t), MPI_Comm c),
           (a, m, s, b, n, t, c))
COLLECTIVE(Allgather, c, 0, bytes(n, t) * size, (const CELLS(a, m, s), CELLS(b, n, t), MPI_Comm c),
           (a, m, s, b, n, t, c))
COLLECTIVE(Comm_dup, c, 0, 0, (MPI_Comm c, MPI_Comm *copy), (c, copy))
COLLECTIVE(File_open, c, 0, 0, (MPI_Comm c, const char *name, int mode, MPI_Info i, MPI_File *f),
           (c, name, mode, i, f))
OF_FILE(close, (MPI_File *f), (f))
OF_FILE(sync, (MPI_File f), (f))
OF_FILE(set_size, (MPI_File f, MPI_Offset n), (f, n))
OF_FILE(set_view, (MPI_File f, MPI_Offset at, MPI_Datatype s, MPI_Datatype t, const char *r, MPI_Info i),
        (f, at, s, t, r, i))
OF_FILE(read_at_all, (MPI_File f, MPI_Offset at, CELLS(b, n, t), MPI_Status *s), (f, at, b, n, t, s))
/* clang-format on */

int MPI_File_write_at_all(MPI_File file, MPI_Offset at, const CELLS(cells, count, type),
                          MPI_Status *status)
{
    enter();
    meet(MPI_COMM_WORLD, 0, 0);
    work(bytes(count, type) / file_bytes_s);
    return leave(PMPI_File_write_at_all(file, at, cells, count, type, status));
}

static int expect(int status, const MPI_Request *request, const double *other_side, double volume)
{
    if (pending_count == MOST_REQUESTS)
        abort();
    pendings[pending_count++] =
        (pending){*request, other_side, latency_s + volume / network_bytes_s};
    return leave(status);
}

int MPI_Isend(const CELLS(cells, count, type), int to, int tag, MPI_Comm comm, MPI_Request *request)
{
    enter();
    channel *it = &channels[rank * size + to];
    const size_t slot = it->sends++ % IN_FLIGHT;
    it->sent[slot] = clock_s;
    const int status = PMPI_Isend(cells, count, type, to, tag, comm, request);
    return bytes(count, type) > EAGER_BYTES
               ? expect(status, request, &it->posted[slot], bytes(count, type))
               : leave(status);
}

int MPI_Irecv(CELLS(cells, count, type), int from, int tag, MPI_Comm comm, MPI_Request *request)
{
    enter();
    if (from == MPI_ANY_SOURCE)
        abort();
    channel *it = &channels[from * size + rank];
    const size_t slot = it->posts++ % IN_FLIGHT;
    it->posted[slot] = clock_s;
    return expect(PMPI_Irecv(cells, count, type, from, tag, comm, request), request,
                  &it->sent[slot], bytes(count, type));
}

int MPI_Iallreduce(const void *mine, CELLS(cells, count, type), MPI_Op operation, MPI_Comm comm,
                   MPI_Request *request)
{
    enter();
    channels[rank * size + rank].sum_started = clock_s;
    return expect(PMPI_Iallreduce(mine, cells, count, type, operation, comm, request), request,
                  NULL, bytes(count, type));
}

/* Takes a request off the list. One that is not on it has no transfer time. */
static pending take(MPI_Request request)
{
    for (int i = 0; i < pending_count; i++) {
        if (pendings[i].request == request) {
            const pending it = pendings[i];
            pendings[i] = pendings[--pending_count];
            return it;
        }
    }
    return (pending){.other_side = &clock_s};
}

int MPI_Wait(MPI_Request *request, MPI_Status *status)
{
    enter();
    const pending it = take(*request);
    finish(request, status);
    if (it.other_side)
        wait_until(*it.other_side);
    for (int other = 0; !it.other_side && other < size; other++)
        wait_until(channels[other * size + other].sum_started);
    clock_s += it.transfer_s;
    return leave(MPI_SUCCESS);
}

/* A test waits for nobody. */
int MPI_Test(MPI_Request *request, int *done, MPI_Status *status)
{
    enter();
    MPI_Request tested = *request;
    const int result = PMPI_Test(request, done, status);
    if (*done)
        (void)take(tested);
    return leave(result);
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */
