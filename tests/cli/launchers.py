"""What the tests of mpirun and of srun share."""

import re
import shlex
import subprocess
from pathlib import Path

import pytest

from support import MPIEXEC, PROGRAM, ROOT

LIBRARIES = subprocess.run(["ldd", PROGRAM], capture_output=True, text=True, check=True).stdout
IS_OPEN_MPI = "libopen-pal" in LIBRARIES
HAS_ORTE = "libopen-rte" in LIBRARIES
needs_open_mpi = pytest.mark.skipif(not IS_OPEN_MPI, reason="not built with Open MPI")
needs_open_mpi_4 = pytest.mark.skipif(not HAS_ORTE, reason="not built with Open MPI 4")

# A shell command that lacks only its output.
AGGREGATE = shlex.join([PROGRAM, "aggregate", str(ROOT / "data/amg-compare.txt")])

CALLER = """
#include <mpi.h>
#include <stdlib.h>
int main(int argc, char **argv)
{
    int rank;
    MPI_Init(&argc, &argv);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    int status = rank == 0 ? system(argv[1]) : 0;
    MPI_Finalize();
    return status != 0;
}
"""


def build_caller(folder):
    """An MPI program whose rank 0 passes its argument to system()."""
    launcher = Path(MPIEXEC)
    compiler = launcher.with_name(re.sub("mpiexec|mpirun", "mpicc", launcher.name))
    libraries = Path(re.search(r"libmpi\S* => (\S+)", LIBRARIES)[1]).parent
    # conda-forge's wrappers would otherwise call conda-forge's compiler.
    subprocess.run(["env", "OMPI_CC=cc", "MPICH_CC=cc", compiler, "-x", "c", "-", "-o",
                    folder / "caller", f"-Wl,-rpath,{libraries}"],
                   input=CALLER, text=True, check=True, timeout=120)
    return folder / "caller"


def writers(log):
    """Each store that the log says was written, and on how many ranks."""
    found = re.findall(r"Wrote (\S+) in \S+ s on (\d+) rank", log)
    return sorted((store, int(ranks)) for store, ranks in found)
