"""What the black-box tests share: running the program, reading stores, writing small reports."""

import json
import os
import subprocess
from pathlib import Path

import h5py
import numpy as np
import pandas as pd
import pytest

ROOT = Path(__file__).resolve().parents[2]
SHARED = ROOT.parent / "shared"
MAKE_CAMPAIGN = ROOT / "tests/bench/make_campaign.py"
PROGRAM = os.environ.get("LOOPFOLD", str(ROOT / "build" / "loopfold"))
MPIEXEC = os.environ.get("LOOPFOLD_MPIEXEC", "mpirun")
SANITIZED = os.environ.get("LOOPFOLD_SANITIZED") == "1"
SWEEPS = os.environ.get("LOOPFOLD_SWEEPS") == "1"

needs_shared = pytest.mark.skipif(not SHARED.is_dir(), reason="../shared is not there")
long_sweep = pytest.mark.skipif(not SWEEPS, reason="a long sweep, which ./dev release runs")

MPI_ENVIRONMENT = {
    "OMPI_ALLOW_RUN_AS_ROOT": "1",
    "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM": "1",
    "OMPI_MCA_rmaps_base_oversubscribe": "1",
    "PRTE_MCA_rmaps_default_mapping_policy": ":oversubscribe",
    "OMPI_MCA_mpi_yield_when_idle": "1",
    "OMPI_MCA_hwloc_base_binding_policy": "none",
    "OMPI_MCA_btl": "self,vader",
    "OMPI_MCA_pml": "ob1",  # probing for a fabric takes 0.2 s
    "OMPI_MCA_odls_base_sigkill_timeout": "0",
}


def cases(always, in_sweeps):
    """The cases of a test that is too long to try them all at every change."""
    return [*always, *(in_sweeps if SWEEPS else [])]


def seeds(always, in_sweeps):
    """The seeds of a random test, from how many it gets. LOOPFOLD_SEEDS overrides both counts."""
    return range(int(os.environ.get("LOOPFOLD_SEEDS", in_sweeps if SWEEPS else always)))


def command(*arguments, ranks=None):
    launcher = [MPIEXEC, "-n", str(ranks)] if ranks else []
    return [*launcher, PROGRAM, *map(str, arguments)]


def environment(extra=None):
    return {**os.environ, **MPI_ENVIRONMENT, **(extra or {})}


def loopfold(*arguments, ranks=None, status=0, env=None, timeout=120, **options):
    """Run the program, under a launcher if `ranks` is set, and check its status unless None."""
    if "input" not in options:
        options.setdefault("stdin", subprocess.DEVNULL)
    done = subprocess.run(command(*arguments, ranks=ranks), env=environment(env), timeout=timeout,
                          capture_output=True, encoding="utf-8", check=False, **options)
    assert status is None or done.returncode == status, f"exit {done.returncode}: {done.stderr}"
    return done


def query(*arguments, **options):
    """A query's rows, as dictionaries."""
    return json.loads(loopfold(*arguments, "--format", "json", **options).stdout)


def column(dataset):
    """A dataset's values, with text decoded and enums as their names."""
    if h5py.check_string_dtype(dataset.dtype):
        return np.array(dataset.asstr()[:], dtype=object)
    members = h5py.check_enum_dtype(dataset.dtype)
    if members:
        names = {number: name for name, number in members.items()}
        return np.array([names[value] for value in dataset[:]], dtype=object)
    return dataset[:]


def table(store, name):
    """A table, or /runs/labels or /runs/facts, read without the program."""
    with h5py.File(store, "r") as file:
        return pd.DataFrame({key: column(item) for key, item in file[name].items()
                             if isinstance(item, h5py.Dataset) and key != "row"})


def named(store, name):
    """A table with the names of its runs, configs and loops in place of their row numbers."""
    frame = table(store, name)
    for key in {"run", "config", "loop"} & set(frame):
        frame[key] = table(store, key + "s")["name"].to_numpy()[frame[key]]
    return frame


def loops_report(loops, total=100.0, title="exec", threads=1):
    """A loops index. Each loop is (location, time) or (location, time, function[, level])."""
    lines = [f"OV - {title} - Loops", "",
             "Loop id\tSource Location\tSource Function\tLevel\tCoverage run_0 (%)\t"
             "Time w.r.t. Wall Time run_0 (s)\tNb Threads run_0"]
    for number, loop in enumerate(loops):
        location, time, function, level = (*loop, *("kernel", "Innermost")[len(loop) - 2:])
        lines.append(f"{number}\texec - {location}\t{function}\t{level}\t"
                     f"{100 * time / total:.2f}\t{time:.2f}\t{threads}")
    return "\n".join(lines) + "\n"


def write(path, content):
    """Write text, bytes or a job to a file, making its folders."""
    path.parent.mkdir(parents=True, exist_ok=True)
    if isinstance(content, dict):
        content = json.dumps(content, indent=2)
    path.write_bytes(content if isinstance(content, bytes) else content.encode())
    return path
