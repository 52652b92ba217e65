"""The functions, threads and metrics of public experiments, against figures read independently."""

import csv
import shutil
from functools import lru_cache

import pandas as pd
import pytest
from reading import dump
from support import SHARED, needs_shared

pytestmark = needs_shared
KEY = ["run", "module", "name"]


def expected_functions():
    for group in ("experiments", "studies") if SHARED.is_dir() else ():
        rows = pd.read_csv(SHARED / group / "expected-functions.tsv", sep="\t",
                           quoting=csv.QUOTE_NONE, keep_default_na=False)
        yield from rows.rename(columns={"function": "name"}).groupby("experiment")


EXPECTED = dict(expected_functions())


def folder_of(name):
    folder = next(SHARED.glob(f"[es]*/{name}"))
    inside = list(folder.iterdir())
    return inside[0] if len(inside) == 1 and inside[0].name not in ("shared", "RESULTS") else folder


@lru_cache(maxsize=None)
def read(name):
    return dump(folder_of(name))


@pytest.mark.parametrize("name", EXPECTED)
def test_every_function_is_read_within_rounding(name):
    found = read(name)
    times = found.function.set_index(KEY).time_s
    expected = EXPECTED[name].groupby(KEY).time_s.sum()
    assert times.index.is_unique and set(times.index) == set(expected.index)
    assert list(times[expected.index]) == pytest.approx(list(expected), abs=0.005, rel=1e-6)
    assert not list(found.warning.message)
    functions = set(times.index)
    assert found.export.only_innermost_loops[0] or all(
        tuple(key) in functions for key in found.loop[found.loop.time_s > 0][KEY].values)


@pytest.mark.parametrize("name", [name for name in EXPECTED
                                  if list(folder_of(name).glob("RESULTS/*/fcts_and_loops.html"))
                                  and (folder_of(name) / "shared").is_dir()])
def test_a_renamed_folder_of_pages_agrees_with_the_csvs(tmp_path, name):
    pages, = folder_of(name).glob("RESULTS/*/fcts_and_loops.html")
    paged, whole = dump(shutil.copytree(pages.parent, tmp_path / "kept")), read(name)
    assert not list(paged.warning.message)
    both = paged.function.merge(whole.function, "left", KEY, suffixes=("", "_csv"))
    assert list(both.time_s) == pytest.approx(list(both.time_s_csv), abs=0.015, rel=1e-4)
    assert list(both.coverage_pct) == pytest.approx(list(both.coverage_pct_csv), abs=0.011)
    sizeable = both[both.coverage_pct > 0.1]
    assert list(sizeable.category) == list(sizeable.category_csv)
    assert (both.groupby("run").coverage_pct.sum() > 90).all()
    if (pages.parent / "application.html").exists():
        assert list(paged.run.workers) == list(whole.run.workers)
        assert list(paged.thread["rank"]) == list(whole.thread["rank"])
        assert list(paged.thread.useful_s) == pytest.approx(list(whole.thread.useful_s), abs=0.02)
    metrics = whole.metric.merge(paged.metric, "left", ["run", "key"], suffixes=("", "_page"))
    assert list(metrics.figure_page) == pytest.approx(list(metrics.figure), rel=0.005, abs=0.006)
    facts = ["command", "mpi_command", "dataset", "requested_processes", "missing_flags"]
    assert (paged.fact[paged.fact.key.isin(facts)].values.tolist() ==
            whole.fact[whole.fact.key.isin(facts)].values.tolist())


@pytest.mark.parametrize("name, run, workers, balance, communication, computation", [
    ("lu-mz-scaling", "run_0", 1, 1, 0.995, 1), ("lu-mz-scaling", "R4x2", 8, 0.988, 0.958, 0.957),
    ("lu-mz-scaling", "R3x4", 12, 0.824, 0.855, 0.632),
    ("lu-mz-scaling", "R16x1", 16, 0.969, 0.952, 0.902),
    ("lu-mz-scaling", "R10x8", 80, 0.622, 0.870, 0.154),
    ("lu-mz-scaling", "R16x16", 256, 0.834, 0.686, 0.291),
    ("sobel-scaling", "1T", 1, 1, 0.983, 1), ("sobel-scaling", "2T", 2, 0.694, 0.967, 0.928),
    ("sobel-scaling", "4T", 4, 0.431, 0.966, 0.812),
    ("sobel-scaling", "8T", 8, 0.359, 0.964, 0.534),
    ("cp2k-master", "run_0", 16, 0.828, 0.759, 1),
    ("cp2k-chebyshev", "run_0", 16, 0.804, 0.634, 1)])
def test_the_threads_give_the_pop_factors(name, run, workers, balance, communication, computation):
    found = read(name)
    runs, working = found.run.set_index("run"), found.thread[found.thread.helper == 0]
    useful, first = (working[working.run == which].useful_s for which in (run, runs.index[0]))
    assert len(useful) == runs.workers[run] == workers
    assert (useful.mean() / useful.max(), useful.max() / runs.profiled_s[run],
            first.sum() / useful.sum()) == pytest.approx((balance, communication, computation),
                                                         abs=0.005)


def test_helpers_are_no_workers_but_the_threads_of_a_library_are():
    runs = read("bt-mz-helper-threads").run
    assert (list(runs.workers), list(runs.observed_threads)) == ([4, 6, 10], [10, 9, 21])
    assert list(read("mnist-python3.12").run.workers) == [2]


def test_maqao_2026_has_categories_and_ranks():
    found = read("npb-mg-2026")
    shares = found.category[found.category.run == "run_3"].set_index("name").coverage_pct
    assert (shares.MPI, shares.Binary, shares.sum()) == pytest.approx((22.09, 68.51, 100), abs=0.01)
    assert sorted(found.thread[found.thread.run == "run_3"]["rank"]) == list(range(8))


@pytest.mark.parametrize("name, period", [("sobel-1000hz", 0.001), ("sobel-scaling", 0.001),
                                          ("bt-mz", 0.005), ("npb-mg-2026", 0.005)])
def test_the_sampling_period_is_stated_or_follows_from_the_samples(name, period):
    assert set(read(name).run.period_s) == {period}
