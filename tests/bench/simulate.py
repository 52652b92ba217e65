"""Runs `aggregate` on more ranks than there are cores, under the clock of simulated_clock.c."""

import subprocess
from pathlib import Path

from measure import Contender

ROOT = Path(__file__).resolve().parents[2]


def build_release(commit: str, work: Path) -> Path:
    """The program of an earlier commit, which is built once and kept."""
    folder = work / f"release-{commit}"
    if not (folder / "build/loopfold").exists():
        folder.mkdir(exist_ok=True)
        source = subprocess.run(["git", "-C", ROOT, "archive", commit], check=True,
                                stdout=subprocess.PIPE).stdout
        subprocess.run(["tar", "-x", "-C", folder], input=source, check=True)
        for words in (["-S", ".", "-B", "build"], ["--build", "build", "-j2", "-t", "loopfold"]):
            subprocess.run(["cmake", *words], cwd=folder, check=True, stdout=subprocess.DEVNULL)
    return folder / "build/loopfold"


def simulated(program: Path, clock: Path, ranks: int, job: Path, work: Path) -> Contender:
    """The options are Open MPI's. They let ranks share a core, and talk through memory."""
    store, clocks = work / "simulated.h5", work / "simulated.clocks"
    return Contender(
        ["mpirun", "--bind-to", "none", "-n", ranks, "--mca", "btl", "self,vader", "--mca",
         "mpi_yield_when_idle", 1, "-x", f"LD_PRELOAD={clock}", "-x",
         f"SIMULATED_CLOCK_FILE={clocks}", program, "aggregate", "-j", job, "-o", store, "-q"],
        store, prepare=lambda: clocks.write_bytes(b""))


def critical_path_s(it: Contender) -> float:
    return it.printed(r"^critical_path_s ([\d.]+)")


def work_s(it: Contender) -> float:
    """The processor time of all ranks outside MPI."""
    return it.printed(r" work_s ([\d.]+)")
