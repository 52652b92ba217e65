"""The questions, asked of real reports and experiments whose answers are known."""

import re

import pytest
from pytest import approx

from support import SHARED, loopfold, needs_shared, query

pytestmark = needs_shared
REPORTS, EXPERIMENTS = SHARED / "reports", SHARED / "experiments"


def aggregate(directory, *arguments):
    store = directory / "store.h5"
    loopfold("aggregate", *arguments, "-o", store, "-q")
    return store


def times(row):
    return row["base_time_s"], row["time_s"]


@pytest.mark.parametrize("order", [("master", "chebyshev"), ("chebyshev", "master")])
def test_cp2k_got_slower_outside_its_loops(order, tmp_path):
    store = aggregate(tmp_path, *(EXPERIMENTS / f"cp2k-{name}" for name in order))
    rows = query("compare", store)
    assert rows[0]["base_config"] == "cp2k-master"
    assert (rows[0]["loop"], rows[0]["verdict"]) == ("<application>", "slower")
    assert times(rows[0]) == approx((35.99, 51.07))
    assert rows[1]["loop"] == "<outside loops>"
    assert times(rows[1]) == approx((18.57, 39.83), abs=0.05)
    text = loopfold("compare", store, "--fail-over", "5", status=4).stdout
    title, _, first, *_ = text.splitlines()
    assert "baseline cp2k-master" in title
    assert re.match(r"<application> +35.99 +51.07 .* slower", first)
    assert re.search(r"\n__kmpc_atomic_float8_add +libiomp5.so +OMP .* \+9.24", text)
    assert float(re.search(r"([.\d]+)% is in loops that both", text)[1]) > 40


def test_amg_is_fastest_with_gcc_on_cached_hbm_and_slowest_on_ddr(tmp_path):
    configs = [row["config"] for row in
               query("best", aggregate(tmp_path, REPORTS / "amg-compare.txt"))]
    assert configs[0] == "gcc_2_HBM_CACHE"
    assert sorted(configs[-3:]) == ["gcc_1_DDR", "icx_4_DDR", "orig_DDR"]


def test_amg_passes_the_gate_with_a_warning_about_coverage(tmp_path):
    store = aggregate(tmp_path, REPORTS / "amg-compare.txt")
    done = loopfold("compare", store, "--baseline", "orig_HBM", "--where", "name=gcc_10_HBM",
                    "--fail-over", "5")
    assert "gcc_10_HBM against the baseline orig_HBM" in done.stdout
    assert "gate passed" in done.stdout
    assert re.search(r"ams.c:3672 .* moved", done.stdout)
    assert "loops in the reports cover" in done.stderr


def test_amg_should_vectorise_its_relaxation_first(tmp_path):
    first = query("advise", aggregate(tmp_path, REPORTS / "amg-loops.txt"))[0]
    assert (first["file"], first["first_line"], first["lever"]) == ("ams.c", 3672, "vectorise")
    assert first["gain_bound"] == approx(1.23, abs=0.005)
    assert first["total_gain_bound"] == approx(1.27, abs=0.005)  # with its scalar remainder


def test_lu_mz_has_a_best_layout_and_a_wait_loop_to_blame(tmp_path):
    store = aggregate(tmp_path, EXPERIMENTS / "lu-mz-hybrid-scaling")
    for rows in (query("best", store), query("scaling", store)):
        best, = {(row["processes"], row["threads"]) for row in rows
                 if row["workers"] == 16 and row["best_layout"]}
        assert best == ("8", "2")
    point = ("--where", "processes=10", "--where", "threads=16")
    rows = query("scaling", store, *point)
    assert rows[0]["loop"] == "<application>"
    assert (rows[1]["file"], rows[1]["first_line"]) == ("syncs.f90", 75)
    assert rows[1]["status"] == "no_baseline"
    for arguments in ((), point):
        assert re.search(r"Each loop at 160 workers.*\n.*\n<application>.*\nsyncs.f90:75 ",
                         loopfold("scaling", store, *arguments).stdout)


def test_gromacs_loses_its_time_outside_the_loops(tmp_path):
    store = aggregate(tmp_path, REPORTS / "gromacs-scaling.txt")
    whole, outside, *_ = query("scaling", store, "--where", "workers=64")
    assert (whole["loop"], outside["loop"]) == ("<application>", "<outside loops>")
    assert (round(outside["lost_s"]), round(whole["lost_s"])) == (15, 19)
    assert whole["efficiency"] == approx(0.64, abs=0.005)
    told = re.search(r"\n<application> .* (\S+) +100.0\n<outside loops> .* (\S+) +\S+\n",
                     loopfold("scaling", store).stdout)
    assert [round(float(figure)) for figure in told.groups()] == [19, 15]


def test_mnist_is_faster_by_one_clock_and_slower_by_the_other(tmp_path):
    store = aggregate(tmp_path, EXPERIMENTS / "mnist-python3.9", EXPERIMENTS / "mnist-python3.12",
                      "--label", "app=mnist")
    baseline = ("--baseline", "mnist-python3.9")
    whole = query("compare", store, *baseline)[0]
    assert (whole["config"], whole["clock"]) == ("mnist-python3.12", "total")
    assert (whole["loop"], whole["verdict"]) == ("<application>", "faster")
    assert "Profiled Time says the opposite" in loopfold("compare", store, *baseline).stderr


def test_the_stable_kernel_has_a_small_spread_and_no_verdicts(tmp_path):
    store = aggregate(tmp_path, EXPERIMENTS / "kernel-stability")
    config, = query("best", store)
    assert (config["n"], round(config["time_s"], 2), round(config["spread_pct"], 2)) == (
        31, 13.81, 0.46)
    for command in ("top", "runs"):
        assert "13.81 s (median of 31 runs, spread 0.46%)" in loopfold(command, store).stdout
    pairs = set()
    for run in query("runs", store):
        rows = query("compare", store, "--by", "repeat", "--baseline", run["repeat"])
        assert not [row for row in rows if row["verdict"] in ("slower", "faster")]
        pairs |= {(row["base_config"], row["config"]) for row in rows}
    assert len(pairs) == 31 * 30
    assert len({row["config"] for row in query("compare", store, "--by", "name")}) == 30


def test_every_question_has_an_answer_or_a_reason_on_every_experiment(tmp_path):
    store = aggregate(tmp_path, EXPERIMENTS, REPORTS / "amg-compare.txt", "--allow-rejected")
    for app in query("info", store):
        chosen = ("--where", f"app={app['app']}")
        runs = query("runs", store, *chosen)
        has_answer = {
            "runs": True, "top": True, "top --of function": True, "best": True, "advise": True,
            "show <application>": True,
            "scaling": app["series_count"] > 0, "compare": app["comparison_count"] > 0,
            "history --over name": len({run["name"] for run in runs}) > 1}
        for question, expected in has_answer.items():
            command, *options = question.split()
            done = loopfold(command, store, *options, *chosen, status=None, env={"COLUMNS": "80"})
            assert done.returncode == (0 if expected else 1), (app["app"], question, done.stderr)
            assert bool(done.stdout) == expected
            assert not re.search(r"\b(nan|inf)\b", done.stdout + done.stderr), done.stdout
            assert max(map(len, done.stdout.splitlines()), default=0) <= 80, done.stdout
