"""Where the time of public studies went, against figures worked out independently."""

import re

import pytest
from ledgers import assert_adds_up, terms
from support import SHARED, loopfold, named, needs_shared, query, table
from test_real_profiles import EXPECTED, folder_of

pytestmark = needs_shared


@pytest.fixture(name="store_of", scope="module")
def stores(tmp_path_factory):
    folder = tmp_path_factory.mktemp("stores")

    def store_of(*names):
        store = folder / f"{'+'.join(names)}.h5"
        if not store.exists():
            loopfold("aggregate", "-o", store, "--label", "app=study", *map(folder_of, names))
        return store

    return store_of


def wholes(store):
    return {row["config"]: row for row in query("scaling", store) if row["kind"] == "application"}


def stem_of(function):
    """Less what the clones and the regions of a function differ in."""
    return re.split(r"\.|#| \[clone| \(\w+\.\w+\)$", function)[0].rstrip("_")


@pytest.mark.parametrize("name", EXPECTED)
def test_every_function_is_in_the_store(store_of, name):
    store = store_of(name)
    parts = table(store, "breakdowns/functions/parts")
    samples = named(store, "breakdowns/functions/samples").join(parts, "part")
    times, expected = (
        rows.groupby(["run", rows.module.str.split("-r0").str[0].str.removesuffix(".so"),
                      rows.name.map(stem_of)]).time_s
        for rows in (samples[samples.kind == "part"], EXPECTED[name]))
    assert list(times.groups) == list(expected.groups)
    assert ((times.sum() - expected.sum()).abs() <= 0.005 * expected.count() + 1e-4).all()


def test_every_ledger_adds_up(tmp_path):
    store = tmp_path / "all.h5"
    loopfold("aggregate", "-o", store, SHARED / "experiments", SHARED / "studies", status=None)
    rows = query("explain", store, "--top", 0)
    assert assert_adds_up(rows) > 40
    assert {row["question"] for row in rows} == {"profile", "scaling", "compare"}


def test_atomics_and_a_new_kernel_slow_cp2k(store_of):
    rows = query("explain", store_of("cp2k-master", "cp2k-chebyshev"), "--baseline", "cp2k-master")
    assert rows[0]["delta_s"] == pytest.approx(15.08, abs=0.005)
    assert [(row["name"], row["category"], round(row["delta_s"], 1))
            for row in rows if row["depth"] == 1][:2] == [
        ("__kmpc_atomic_float8_add", "OMP", 9.2), ("exp_reduced", "Binary", 8.8)]


def test_the_compare_page_of_cp2k_agrees_with_the_two_reports(store_of):
    def changes(store, *options):
        return {row["function"]: row["speedup"]
                for row in query("compare", store, "--of", "function", *options)
                if row["kind"] == "function" and min(row["time_s"] or 0,
                                                     row["base_time_s"] or 0) > 0.3}

    paged = changes(store_of("cp2k-compare"))
    own = changes(store_of("cp2k-master", "cp2k-chebyshev"), "--baseline", "cp2k-master")
    assert len(own) > 3 and {name: paged[name] for name in own} == pytest.approx(own, rel=0.05)


def test_lbm_loses_its_time_before_the_profiler_starts(store_of):
    store = store_of("lbm-scaling")
    rows = query("explain", store, "--where", "workers=32", "--top", 0)
    assert [rows[0]["delta_s"], terms(rows, "R32")["<unprofiled>"]] == pytest.approx(
        [4.97, 4.31], abs=0.005)
    assert sum(row["delta_s"] for row in rows if row["category"] == "MPI"
               and row["depth"] == 1) == pytest.approx(0.5, abs=0.1)
    for of in ("loop", "function", "module", "category"):
        levers = query("advise", store, "--where", "workers=32", "--of", of)
        assert max(row["total_gain_bound"] for row in levers
                   if row["lever"] != "unprofiled") <= 1.21


def test_lu_mz_waits_at_10x8(store_of):
    rows = query("explain", store_of("lu-mz-scaling"), "--where", "config=R10x8", "--top", 0)
    lost = terms(rows, "R10x8")
    sync, = [row for row in rows if row["name"].startswith("sync_left")]
    runtime = next(row for row in reversed(rows) if row["name"] == "omp_get_num_procs")
    idle, = [row for row in rows if row["name"] == "<idle>"]
    before_blame = [row["delta_s"] - row["waiting_s"] + row["base_waiting_s"]
                    for row in (sync, runtime, idle)]
    assert [rows[0]["delta_s"], lost["<unprofiled>"], *before_blame] == (
        pytest.approx([19.23, 5.07, 5.53, 3.28, 2.30], abs=0.01))
    assert rows[1] == sync and sync["waiting_s"] > 1


def test_the_categories_of_maqao_2026_are_kept(store_of):
    store = store_of("npb-mg-2026")
    mpi, = [row for row in query("top", store, "--of", "category", "--where", "workers=8")
            if row["category"] == "MPI"]
    assert round(mpi["coverage_pct"]) == 22
    first = query("explain", store, "--where", "workers=8")[1]
    assert first["name"].startswith("resid") and round(first["delta_s"], 2) == 2.37


@pytest.mark.parametrize("name, config, factors", [
    ("lu-mz-scaling", "run_0", [1, 0.995, 1]), ("lu-mz-scaling", "R4x2", [0.988, 0.958, 0.957]),
    ("lu-mz-scaling", "R3x4", [0.824, 0.855, 0.632]),
    ("lu-mz-scaling", "R16x1", [0.969, 0.952, 0.902]),
    ("lu-mz-scaling", "R10x8", [0.622, 0.870, 0.154]),
    ("lu-mz-scaling", "R16x16", [0.834, 0.686, 0.291]),
    ("sobel-scaling", "1T", [1, 0.983, 1]), ("sobel-scaling", "2T", [0.694, 0.967, 0.928]),
    ("sobel-scaling", "4T", [0.431, 0.966, 0.812]), ("sobel-scaling", "8T", [0.359, 0.964, 0.534])])
def test_the_pop_factors_of_a_series(store_of, name, config, factors):
    row = wholes(store_of(name))[config]
    assert [row["load_balance"], row["communication_efficiency"],
            row["computation_scalability"]] == pytest.approx(factors, abs=0.005)


# Profiled Time over elapsed time, which is nearly Total Time.
MASTER_AWAKE, CHEBYSHEV_AWAKE = 32.46 / 35.99, 50.06 / 51.07


def test_the_pop_factors_of_single_runs(store_of):
    runs = sorted(query("runs", store_of("cp2k-master", "cp2k-chebyshev")),
                  key=lambda row: row["total_time_s"])
    assert [row[key] for row in runs for key in (
        "load_balance", "communication_efficiency", "parallel_efficiency")] == pytest.approx(
            [0.828, 0.759 * MASTER_AWAKE, 0.629 * MASTER_AWAKE, 0.804, 0.634 * CHEBYSHEV_AWAKE,
             0.509 * CHEBYSHEV_AWAKE], abs=0.005)


def test_helper_threads_are_not_workers(store_of):
    points = wholes(store_of("bt-mz-helper-threads")).values()
    assert [(row["workers"], round(row["efficiency"], 2)) for row in points] == [
        (4, 1), (6, 0.75), (10, 0.46)]


def test_a_loop_saves_no_more_than_its_longest_thread_spends_in_it(store_of):
    """Its threads are busy for 4 s of 61, and sleep while the first calls libm."""
    store = store_of("stencil-arm")
    assert 1.02 < max(row["total_gain_bound"] for row in query("advise", store)
                      if row["kind"] == "loop") < 1.08
    assert "The workers are idle for" in loopfold("advise", store).stdout


def test_the_functions_of_two_versions_of_an_interpreter_meet(store_of):
    rows = query("explain", store_of("mnist-python3.9", "mnist-python3.12"), "--top", 0)
    only, = [row for row in rows if row["name"] == "_PyEval_EvalFrameDefault"]
    assert min(only["base_s"], only["time_s"]) > 1


def test_a_layout_that_was_not_met_is_told(store_of):
    assert "R2x4 asked for 8 and had 2" in loopfold("scaling", store_of("mpi-bench-scaling")).stderr
    assert "asked for" not in loopfold("scaling", store_of("bt-mz-helper-threads")).stderr
