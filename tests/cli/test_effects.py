"""`effects` finds what was planted in a sweep, and nothing else."""

import importlib
import itertools
import math
import random
import shutil

import h5py
import pytest

from runs_with_facts import store_of
from support import ROOT, SHARED, loopfold, needs_shared, query, seeds, write
from threaded_runs import Function, write_run

LEVELS = {"source": ("orig", "tiled", "fused"), "cc": ("gcc", "icx", "clang"),
          "opt": ("O1", "O2", "O3"), "lto": ("off", "on")}
PATTERN = "/".join(f"{{{key}}}" for key in LEVELS)
BASES = ("--baseline", "orig,gcc,O1,off")


def said(store, *options):
    return " ".join(loopfold("effects", store, *options).stdout.split())


def by_level(store, *options):
    return {row["level"]: row for row in query("effects", store, *options)}


def time_of(source, cc, opt, _):
    """The source matters most, then the compiler, then the level, which icx makes more of."""
    return (100 * {"orig": 1, "tiled": 0.3, "fused": 0.4}[source]
            * {"gcc": 1, "icx": 0.7, "clang": 1.3}[cc]
            * {"O1": 1, "O2": 0.85, "O3": 0.7 if cc == "icx" else 0.85}[opt])


def write_sweep(folder, rng):
    """A third of the cells are missing, and three are odd."""
    cells = list(itertools.product(*LEVELS.values()))
    for number, cell in enumerate(rng.sample(cells, 2 * len(cells) // 3)):
        time_s = time_of(*cell) * math.exp(rng.gauss(0, 0.02)) * (5 if number < 3 else 1)
        write(folder.joinpath(*cell, "lprof_loops.csv"),
              "loop_id;module;function_name;source_info;level;time_p;time_s;nb_threads;\n"
              f"1;app;f;a.c:1-5;Single;100;{time_s:.4f};1;\n")


def test_planted_effects_come_out_in_order(tmp_path):
    sweeps = seeds(60, 600)
    for seed in sweeps:
        write_sweep(tmp_path / f"runs/a{seed}", random.Random(seed))
    loopfold("aggregate", f"runs/{{app}}/{PATTERN}/*.csv", "-o", "s.h5", cwd=tmp_path)
    orders, false = {}, set()
    for row in query("effects", tmp_path / "s.h5", *BASES):
        orders.setdefault(row["app"], {})[row["factor"]] = True
        if row["factor"] == "lto" and (row["verdict"] in ("faster", "slower") or row["depends_on"]):
            false.add(row["app"])
    right = sum(list(order) == list(LEVELS) for order in orders.values())
    print(f"{right} of {len(sweeps)} in order, {len(false)} false")
    assert right >= 0.95 * len(sweeps) and len(false) <= 0.05 * len(sweeps)


@pytest.fixture(name="sweep", scope="module")
def whole_sweep(tmp_path_factory):
    cells = list(itertools.product(*LEVELS.values()))
    runs = {"/".join(cell): round(time_of(*cell) * (1 + number / 10000), 3)
            for number, cell in enumerate(cells)}
    runs["tiled/clang/O2/on"] *= 6
    return store_of(tmp_path_factory.mktemp("sweep"), PATTERN, runs)[0]


def test_the_sentences_of_a_whole_sweep(sweep):
    text = said(sweep, *BASES)
    assert "source matters most (span 3.3" in text
    assert "tiled takes 0.30 of the time of orig, faster in 17 of 18 pairs" in text
    assert "The ratio of O3 depends on cc: 0.85 at clang, 0.85 at gcc, 0.70 at icx" in text
    assert "lto typically has no effect" in text and "would tell" not in text
    assert "1 odd config" in text and "- cc=clang lto=on opt=O2 source=tiled: 6.0" in text


def test_the_digest_has_the_rows_of_the_command(sweep):
    with h5py.File(sweep) as store:
        digest = store["digest/effects"][:]
    assert [(row["level"].decode(), row["pairs"], row["ratio"]) for row in digest] == [
        (row["level"], row["pairs"], pytest.approx(row["ratio"]))
        for row in query("effects", sweep)]


def test_python_reads_the_same_rows(sweep, monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "src/python")
    frame = importlib.import_module("loopfold").read_table(sweep, "effects")
    assert frame[["level", "pairs"]].values.tolist() == [
        [row["level"], row["pairs"]] for row in query("effects", sweep)]


def test_by_and_baseline_choose_factors_and_levels(sweep):
    rows = by_level(sweep, "--by", "cc", "--baseline", "clang")
    assert set(rows) == {"gcc", "icx"} and rows["gcc"]["pairs"] == 18
    assert rows["gcc"]["ratio"] == pytest.approx(1 / 1.3, abs=0.005)
    refused = loopfold("effects", sweep, "--baseline", "x", status=2)
    assert "no factor has the level" in refused.stderr


def test_factors_that_change_together_are_not_told_apart(tmp_path):
    store, _ = store_of(tmp_path, "{cc}/{blas}/{opt}", {
        "gcc/open/O2": 10, "gcc/open/O3": 9, "icx/mkl/O2": 5, "icx/mkl/O3": 4.5})
    assert "cannot be told apart: blas,cc" in said(store)


def test_a_level_without_a_pair_gets_no_figure_but_the_run_that_would_give_one(tmp_path):
    store, _ = store_of(tmp_path, "{cc}/{opt}", {"gcc/O1": 10, "gcc/O2": 8, "icx/O3": 4})
    assert by_level(store, "--baseline", "gcc,O1")["icx"]["ratio"] is None
    text = said(store, "--baseline", "gcc,O1")
    assert "icx and gcc always differ in opt too" in text and "- cc=gcc opt=O3" in text


def test_gains_and_losses_that_cancel_out_are_not_called_no_effect(tmp_path):
    store, _ = store_of(tmp_path, "{cc}/{opt}", {
        f"{cc}/O{n}": 10 + n if (cc == "gcc") == (n < 2) else 20 + 2 * n
        for cc in ("gcc", "icx") for n in range(4)})
    assert by_level(store)["icx"]["verdict"] == "unclear"


def test_configs_of_two_cohorts_are_never_paired(tmp_path):
    store, _ = store_of(tmp_path, "{opt}", {"O1": 10, "O2": {"time": 1, "command": "tiny.dat"}})
    assert "there are no effects" in loopfold("effects", store, status=1).stderr


@pytest.mark.parametrize("slowness", [1, 1.2])
def test_a_slow_host_is_named(tmp_path, slowness):
    rng, runs = random.Random(1), {}
    for cell in itertools.product(LEVELS["source"], LEVELS["cc"], LEVELS["opt"]):
        for repeat, host in enumerate(rng.sample(range(6), 3)):
            runs[f"{'/'.join(cell)}/{repeat}/node{host}"] = round(
                time_of(*cell, "") * rng.gauss(1, 0.02) * (slowness if host == 4 else 1), 3)
    text = said(store_of(tmp_path, "{source}/{cc}/{opt}/{repeat}/*", runs)[0])
    assert ("gather on the host node4" in text) == ("gather" in text) == (slowness > 1)


@pytest.mark.parametrize("of", ["loop", "function"])
def test_a_factor_acts_where_it_was_planted(tmp_path, of):
    for opt, math_mode in itertools.product(("O1", "O3"), ("exact", "quick")):
        times = {"triad": 4 if opt == "O1" else 1, "recur": 3 if math_mode == "exact" else 2.2}
        write_run(tmp_path / "runs" / opt / math_mode,
                  [Function(name, [time], source=f"{name}.c:1-9") for name, time in times.items()])
    loopfold("aggregate", "runs/{opt}/{math}", "-o", "s.h5", cwd=tmp_path)
    rows = query("effects", tmp_path / "s.h5", "--of", of)
    assert {(row["factor"], row["function"]) for row in rows
            if row["verdict"] != "same" and row["kind"] == of} == {
        ("opt", "triad"), ("math", "recur")}


def test_a_function_that_one_level_lacks_is_named(tmp_path):
    for opt, cc in itertools.product(("O1", "O3"), ("gcc", "icx")):
        times = {"triad": 4 + int(opt[1]) / 100 + len(set(cc)) / 100, "pow": 7 * (cc == "gcc")}
        write_run(tmp_path / "runs" / opt / cc,
                  [Function(name, [it]) for name, it in times.items()])
    loopfold("aggregate", "runs/{opt}/{cc}", "-o", "s.h5", cwd=tmp_path)
    text = said(tmp_path / "s.h5", "--of", "function")
    assert text.count("pow takes 7 s with gcc, and is absent or too short with icx.") == 1


def real_study(tmp_path, name):
    shutil.unpack_archive(SHARED / f"folders/{name}.tar.xz", tmp_path)
    loopfold("init", name, "-o", "job.json", cwd=tmp_path)
    loopfold("aggregate", "-j", "job.json", "-o", "s.h5", "--allow-rejected", cwd=tmp_path)
    return tmp_path / "s.h5"


@needs_shared
@pytest.mark.parametrize("name, bases, expected", [
    ("s13", "ORIGINAL", {
        "UNROLL_LOOPINVARIANT": (35, 0.513, 0.170, 0.806),
        "UNROLL4_LOOPINVARIANT3": (35, 0.450, 0.153, 0.766), "icc": (37, 1.186, 0.557, 1.686),
        "O3": (48, 0.997, 0.067, 1.764), "Ofast": (17, 0.634, 0.389, 1.805)}),
    ("npb-mg", "f90,omp", {
        "8": (11, 0.580, 0.358, 0.977), "cpp": (12, 1.201, 1.023, 1.657),
        "aocc": (8, 1.215, 1.061, 1.398), "clang": (8, 1.118, 1.062, 1.197),
        "intel": (4, 1.160, 1.105, 1.221), "mpi": (8, 1.178, 0.878, 1.761)})])
def test_the_figures_of_public_sweeps(tmp_path, name, bases, expected):
    rows = by_level(real_study(tmp_path, name), "--baseline", bases)
    for level, figures in expected.items():
        assert [rows[level][key] for key in ("pairs", "ratio", "min_ratio", "max_ratio")] == (
            pytest.approx(figures, abs=0.005)), level
