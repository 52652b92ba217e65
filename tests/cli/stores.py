"""Small campaigns with known answers, and comparing the stores made from them."""

import os
import random
import shutil
import subprocess
from pathlib import Path

import h5py
import numpy as np

from support import PROGRAM, SANITIZED, column, loops_report, table, write

PATTERN = "runs/{app}/{variant}/t{threads}/rep{repeat}.tsv"
REQUESTS = {"scaling": {"over": "threads"}, "compare": {"by": "variant", "baseline": "a"}}


def small_campaign(folder, seed=1, loops=30, apps=("mesh", "solver"), repeats=3):
    """Write runs and job.json. Loop i has serial fraction i/100; in variant b, loop 1 is slower."""
    rng = random.Random(seed)
    for app in apps:
        for variant in "ab":
            for threads in (1, 2, 4, 8):
                for repeat in range(repeats):
                    rows = []
                    for i in range(loops):
                        serial = i % 50 / 100
                        time = 500 / (i + 1) * (serial + (1 - serial) / threads)
                        time *= rng.gauss(1, 0.002) * (1.5 if (variant, i) == ("b", 1) else 1)
                        first = 10 + 20 * i + (variant == "b" and i % 4 == 2)
                        rows.append((f"{app}.c:{first}-{15 + 20 * i}", time, f"stage{i // 3}",
                                     "Outermost" if i % 3 == 0 else "Innermost"))
                    path = PATTERN.format(app=app, variant=variant, threads=threads, repeat=repeat)
                    total = 1.25 * sum(row[1] for row in rows)
                    write(folder / path, loops_report(rows, total, threads=threads))
    return write(folder / "job.json", {"inputs": [{"path": PATTERN}], **REQUESTS})


def datasets(store):
    """Every column of every table, by path."""
    found = {}

    def visit(name, item):
        if isinstance(item, h5py.Dataset) and not name.endswith("row"):
            if item.dtype.names:
                records = item[:]
                found.update({f"{name}/{field}": records[field] for field in item.dtype.names})
            else:
                found[name] = column(item)

    with h5py.File(store, "r") as file:
        file.visititems(visit)
    return found


def assert_same_tables(one, other, but=()):
    """The job's text and the files' stamps, and so the checksums, may differ too."""
    left, right = datasets(one), datasets(other)
    assert left.keys() == right.keys()
    for name in left:
        if not name.startswith(("settings/", "freshness/", "checksums/", *but)):
            np.testing.assert_array_equal(left[name], right[name], err_msg=name)


def assert_identical(one, other):
    done = subprocess.run([shutil.which("h5diff") or "h5diff", one, other], capture_output=True,
                          text=True, timeout=120, check=False)
    assert done.returncode == 0, done.stdout + done.stderr
    assert_same_tables(one, other)


def faults(**settings):
    """The environment that preloads tests/faults: faults(fault="no_locks", rank=1)."""
    library = Path(PROGRAM).parent / "tests" / "libfaults.so"
    assert library.exists()
    extra = {"FAULT" if key == "fault" else f"FAULT_{key.upper()}": str(value)
             for key, value in settings.items()}
    if SANITIZED:
        extra["ASAN_OPTIONS"] = os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"
    return {"LD_PRELOAD": str(library), **extra}


def litter(folder):
    """The temporary and lock files in a folder."""
    return sorted(path.name for path in Path(folder).glob(".*"))


def listed_times(store, sort):
    """Each run's modules or categories by name, which format 1 has in a table of its own."""
    with h5py.File(store) as file:
        if file.attrs["format_version"] == 1:
            return table(store, sort)[["run", "name", "time_s", "coverage_pct"]]
    rows = table(store, f"breakdowns/{sort}/samples").join(
        table(store, f"breakdowns/{sort}/parts"), on="part").query("kind == 'part'")
    executables = table(store, "runs")["stated_app"].to_numpy()[rows.run]
    rows = rows.assign(name=rows.name.where(rows.name != "<executable>", executables))
    return rows[["run", "name", "time_s", "coverage_pct"]].sort_values(["run", "name"])


def assert_same_runs(one, other, labels=True):
    """Every cell of every run is the same, whichever export holds it, and in whatever order.
    `other` may be of a later format, whose further columns are left out."""
    def runs_of(store):
        def shared(name):
            return table(store, name)[table(one, name).columns]

        rows = shared("observations").join(shared("sites").drop(columns="loop"),
                                           on="site").drop(columns="site")
        parts = [rows, listed_times(store, "categories"), listed_times(store, "modules")]
        grouped = [{run: own.drop(columns="run").to_csv(index=False)
                    for run, own in part.groupby("run")} for part in parts]
        whole = shared("runs")
        whole = whole.drop(columns=["export", "config", *whole.filter(regex="^first_|^copy_of")])
        keyed = [table(store, f"runs/{name}") for name in ("facts", "labels")[:1 + labels]]
        return sorted((whole.iloc[run].to_csv(header=False),
                       *(each.get(run, "") for each in grouped),
                       *(f"{key}={each[key][run]}" for each in keyed for key in each))
                      for run in whole.index)

    left, right = runs_of(one), runs_of(other)
    assert len(left) == len(right)
    assert left == right
