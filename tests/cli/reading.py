"""Aggregating inputs, and seeing what the readers made of them."""

import subprocess
from pathlib import Path
from types import SimpleNamespace

import pandas as pd
from support import PROGRAM, loopfold, table, write


def aggregate(folder, *inputs, **options):
    """The store and the finished command."""
    store = folder / "store.h5"
    return store, loopfold("aggregate", *inputs, "-o", store, "--force", **options)


def observations(store):
    """Each observation with its site, and with the name of its run."""
    frame = table(store, "observations")
    frame["run"] = table(store, "runs")["name"].to_numpy()[frame["run"]]
    return frame.join(table(store, "sites"), on="site").drop(columns="site")


def write_all(folder, files):
    for name, content in files.items():
        write(folder / name, content)
    return folder


def read(folder, content):
    """The observations of a file with this content."""
    return observations(aggregate(folder, write(folder / "report", content), "--label", "app=a")[0])


def rejection(folder, content, **options):
    """What is said of a file with this content, which must leave no store."""
    store, done = aggregate(folder, write(folder / "report", content), status=1, **options)
    assert not store.exists()
    return done.stderr


DUMPED = {"export": "hash full_hash only_innermost_loops",
          "run": "has_functions processes observed_threads workers total_s profiled_s period_s",
          "fact": "key value", "metric": "key figure", "category": "name time_s coverage_pct",
          "module": "name time_s coverage_pct", "split": "name category share_pct",
          "function": "module name category time_s coverage_pct",
          "thread": "node process thread rank helper time_s useful_s",
          "loop": "module name id time_s issues", "warning": "message"}
TEXTS = set("run hash full_hash key value name module category node message".split())


def dump(path):
    """What the reader makes of an export, as a frame for each kind of row in DUMPED."""
    done = subprocess.run([Path(PROGRAM).parent / "tests/dump_export", path], capture_output=True,
                          encoding="utf-8", check=False, timeout=120)
    assert done.returncode == 0, done.stderr
    rows = [line.split("\t") for line in done.stdout.split("\n")]
    frames = {}
    for kind, names in DUMPED.items():
        columns = ["run", *names.split()]
        frame = pd.DataFrame([row[1:] for row in rows if row[0] == kind], columns=columns)
        frames[kind] = frame.astype({name: float for name in columns if name not in TEXTS})
    return SimpleNamespace(**frames)
