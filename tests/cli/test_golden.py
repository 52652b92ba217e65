"""What the commands print for the released stores, against the files in tests/golden.

To rewrite those files from build/loopfold, or the program that LOOPFOLD names:

    python3 tests/cli/test_golden.py

The commit that changes one says why the old result was wrong, or that it only adds.
"""

import re
import shlex
import tempfile
from pathlib import Path

import pytest
from released import STORES, unpack
from support import ROOT, loopfold, write

GOLDEN = ROOT / "tests" / "golden"

TABLES = ("exports runs sites observations loops samples configs stats series scaling fits "
          "comparisons compare categories modules settings").split()
PROFILE_TABLES = ["threads", "metrics", "hosts"] + [
    f"breakdowns/{sort}/{name}" for sort in ("functions", "modules", "categories")
    for name in ("parts", "samples", "stats", "scaling", "compare")]
EXPORTS = [f"--to csv --table {name}" for name in TABLES]

# The options that each command is tried with, on each store.
OPTIONS = {
    "format-1": {
        "info": ["", "--rejected", "--where app=amg"],
        "runs": ["", "--where 'workers>=8' --sort +profiled_time_s", "--where app=none"],
        "top": ["", "--where app=amg --where config=orig_DDR --top 3 --sort max_s",
                "--where app=miniqmc-loops --of function", "--where config=64x1 --of file",
                "--where app=exec --of module", "--where repeat=1"],
        "show": ["ams.c:3672", "solve.c:55", "memset", "nowhere.c:1"],
        "scaling": ["", "--over processes --top 2", "--where app=exec --over threads --weak",
                    "--where app=amg", "--over nothing"],
        "compare": ["", "--baseline orig_DDR --where config=gcc_1_DDR",
                    "--by repeat", "--top 1 --threshold 40", "--top 1 --fail-over 10",
                    "--top 1 --fail-over 50 --gate loops", "--baseline nobody"],
        "best": ["", "--by workers", "--where app=amg --by memory"],
        "history": ["--over processes", "--over threads solve.c:10", "--over host"],
        "advise": ["", "--where app=miniqmc-loops --top 3"],
        "explain": ["--top 3", "--where app=amg --baseline orig_DDR --where config=gcc_1_DDR"],
        "export": [*EXPORTS, "--to json --table configs --where app=exec",
                   "--to tsv --table runs --top 2", "--to extrap --where app=gromacs"],
    },
    "format-1-experiments": {
        "info": ["", "--rejected", "--where app=heat"],
        "runs": ["", "--where host=node02", "--where date=2026-04 --where 'night!=1,2'"],
        "top": ["", "--where app=heat", "--where app=heat --where host=node01",
                "--where app=lone --of function", "--where app=steady --of file",
                "--where app=heat --of module"],
        "show": ["solve.c:12 --where app=heat", "Grid::sweep --where app=nightly",
                 "halo.c --where app=lone"],
        "scaling": ["", "--where app=flow", "--where app=flow --over threads --top 2",
                    "--where app=wave --where 'threads<8' --sort efficiency",
                    "--where app=wave --over threads --weak"],
        "compare": ["", "--where variant=tiled", "--by variant --baseline tiled --top 2",
                    "--by host --where variant=base", "--by repeat --where app=steady --top 1",
                    "--by night --baseline 5 --where night=6",
                    "--where app=heat --where repeat=1,2 --top 2",
                    "--where app=heat --top 1 --fail-over 5",
                    "--where app=heat --top 1 --fail-over 20",
                    "--where app=heat --top 1 --fail-over 20 --gate loops"],
        "best": ["", "--where app=flow --by processes", "--where app=heat --where repeat=3"],
        "history": ["--over night", "--over night grid.cpp:50", "--over date --where app=heat",
                    "--over threads --where app=flow"],
        "effects": ["", "--where app=heat --of loop"],
        "advise": ["--where app=lone", "--where app=wave", "--where app=heat --top 2"],
        "export": [*EXPORTS, "--to csv --where app=heat --where repeat=1",
                   "--to extrap --where app=wave",
                   "--to extrap --where app=flow --over processes,threads"],
    },
    "format-2": {
        "info": [""],
        "top": ["--where app=nbody --of function", "--where app=nbody --of category"],
        "compare": ["--where app=nbody --of function", "--where app=heat --top 2"],
        "history": ["--over night"],
        "explain": ["--where app=nbody", "--where app=wave --where workers=8 --top 3"],
        "export": [f"--to csv --table {name} --top 3" for name in (*TABLES, *PROFILE_TABLES)],
    },
    "format-3": {
        "info": ["--where app=sweep"],
        "effects": ["--where app=sweep", "--where app=regions --of function"],
        "show": ["radiate.c:23 --where app=sweep --where pinning=close"],
        "export": [f"--to csv --table {name} --top 2" for name in (
            "runs", "configs", "removed", "source_texts", "cqa_advice", "call_chains")],
    },
}


def cases():
    """(store, command, format). Only `export` has no table for people."""
    return [(store, command, form) for store in STORES for command in OPTIONS[store]
            for form in ("csv", "table")[:1 if command == "export" else 2]]


def golden_path(store, command, form):
    return GOLDEN / store / f"{command}.{form}.txt"


def rounded(text):
    """The last digits of a double depend on the maths library."""
    return re.sub(r"\d+\.\d{10,}(e[-+]?\d+)?", lambda number: f"{float(number[0]):.10g}", text)


def transcript(store, command, form):
    """Each command line, its output, its messages after `! `, and its exit status."""
    parts = []
    for options in OPTIONS[store.stem][command]:
        arguments = [command, store.name, *shlex.split(options)]
        if command != "export" and form != "table":
            arguments += ["--format", form]
        done = loopfold(*arguments, status=None, cwd=store.parent, env={"COLUMNS": "120"})
        messages = "".join(f"! {line}\n" for line in done.stderr.splitlines())
        parts.append(f"$ loopfold {shlex.join(arguments)}\n{rounded(done.stdout)}{messages}"
                     f"[exit {done.returncode}]\n")
    return "\n".join(parts)


@pytest.mark.parametrize("store, command, form", cases())
def test_the_output_is_the_golden_one(tmp_path, store, command, form):
    expected = golden_path(store, command, form).read_text(encoding="utf-8")
    assert transcript(unpack(store, tmp_path), command, form).split("\n") == expected.split("\n")


def rewrite():
    with tempfile.TemporaryDirectory() as folder:
        for store, command, form in cases():
            write(golden_path(store, command, form),
                  transcript(unpack(store, Path(folder)), command, form))


if __name__ == "__main__":
    rewrite()
