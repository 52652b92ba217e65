"""The benchmarks' simulated clock follows every MPI call in which a rank can wait."""

import re
import subprocess
from pathlib import Path

import pytest

from support import PROGRAM, ROOT, SANITIZED, loopfold

CLOCK = Path(PROGRAM).parent / "tests/libsimulated_clock.so"
LOCAL_CALLS = re.compile(r"MPI_(Abort|Comm_(rank|size|set_errhandler)|Get_library_version|Info_.*)")


def mpi_calls(path, which):
    listed = subprocess.run(["nm", "-D", which, path], check=True, capture_output=True, text=True)
    return set(re.findall(r" (MPI_[A-Z][a-z]\w*)", listed.stdout))


def test_every_call_that_can_wait_is_wrapped():
    waiting = {it for it in mpi_calls(PROGRAM, "--undefined-only") if not LOCAL_CALLS.fullmatch(it)}
    assert "MPI_Wait" in waiting
    assert waiting <= mpi_calls(CLOCK, "--defined-only")


@pytest.mark.skipif(SANITIZED, reason="the sanitizer's library must be loaded first")
def test_the_critical_path_is_no_shorter_than_any_ranks_work(tmp_path):
    (tmp_path / "clocks").touch()
    printed = loopfold("aggregate", ROOT / "data", "-o", tmp_path / "s.h5", "-q", ranks=3, env={
        "LD_PRELOAD": str(CLOCK), "SIMULATED_CLOCK_FILE": str(tmp_path / "clocks")}).stdout
    path_s, work_s, root_s = map(float, re.findall(r"_s ([\d.]+)", printed))
    assert 0 < max(root_s, work_s / 3) <= path_s
