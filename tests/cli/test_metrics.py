"""A job takes numbers from the program's output, and --metric judges by them."""

import shutil

import pytest

from runs_with_facts import add_run
from support import SHARED, loopfold, needs_shared, query, write

METRICS = {"solver_s": {"pattern": "solved in +([0-9.D+-]+)"},
           "mops": {"pattern": r"rate = ([0-9.]+)", "better": "higher"}}


def add_printing_run(folder, time, solver_s, rate):
    add_run(folder, time)
    write(folder / "logs/run_0/lprof.log",
          f"* Info: Process launched (host n1, process 7)rate = \033[1m{rate}\033[0m Mop/s\r\n"
          f"solved in 999\nsolved in {solver_s}\n* Info: solved in 1\n"
          "Your experiment path is /x\nrate = 1\n")


def aggregate(folder, pattern, *options, metrics=None, status=0):
    job = {"inputs": [f"runs/{pattern}"], "metrics": METRICS if metrics is None else metrics}
    return loopfold("aggregate", "-j", write(folder / "job.json", job), "-o", folder / "s.h5",
                    *options, status=status).stderr


@pytest.fixture(name="store")
def three_builds(tmp_path):
    builds = {"main": (10, 8, 100), "b": (20, "4.0D+00", 200), "c": (9, 8.8, 80)}
    for name, figures in builds.items():
        add_printing_run(tmp_path / "runs" / name, *figures)
    aggregate(tmp_path, "{v}")
    return tmp_path / "s.h5"


def values(store, name):
    return {row["v"]: row[name] and float(row[name]) for row in query("runs", store)}


def test_metrics_are_columns_and_keys_but_the_output_is_not_stored(store):
    assert values(store, "solver_s") == {"main": 8, "b": 4, "c": 8.8}
    assert values(store, "mops") == {"main": 100, "b": 200, "c": 80}
    assert [row["v"] for row in query("runs", store, "--where", "mops<90")] == ["c"]
    assert b"Mop/s" not in store.read_bytes()


@pytest.mark.parametrize("metric, ranked, behind", [("solver_s", [4, 8, 8.8], 100),
                                                    ("mops", [200, 100, 80], 50)])
def test_best_ranks_the_right_way_round(store, metric, ranked, behind):
    rows = query("best", store, "--metric", metric)
    assert [row["value"] for row in rows] == pytest.approx(ranked)
    assert rows[1]["behind_pct"] == pytest.approx(behind)


@pytest.mark.parametrize("metric, change", [("solver_s", 10), ("mops", -20)])
def test_compare_gates_the_right_way_round(store, metric, change):
    asked = ("compare", store, "--by", "v", "--baseline", "main", "--metric", metric)
    row, = query(*asked, "--where", "v=c")
    assert (row["change_pct"], row["verdict"]) == (pytest.approx(change), "slower")
    assert "(s)" not in loopfold(*asked, "--where", "v=c", "--fail-over", 5, status=4).stdout
    loopfold(*asked, "--where", "v=b", "--fail-over", 5)


def test_effects_gives_ratios_of_the_values(store):
    rows = query("effects", store, "--metric", "mops")
    assert [(row["level"], row["ratio"], row["verdict"]) for row in rows] == [
        ("b", pytest.approx(2), "faster"), ("c", pytest.approx(0.8), "slower")]


@pytest.mark.parametrize("later, status", [(0.0016, 4), (0.0024, 0), ("none", 1)])
def test_history_follows_and_gates_a_small_rate(tmp_path, later, status):
    for night in range(1, 9):
        add_printing_run(tmp_path / f"runs/{night}", 10 + night / 100, 8,
                         0.002 if night < 5 else later)
    aggregate(tmp_path, "{night}")
    asked = ("history", tmp_path / "s.h5", "--over", "night", "--metric", "mops")
    said = loopfold(*asked, "--fail-over", 5, status=status).stdout
    if status != 1:
        assert f"from 0.002 to {later}" in said or f" {later} " in said
        assert query(*asked)[-1]["value"] == pytest.approx(later)


def test_a_run_without_the_number_is_named(tmp_path):
    add_printing_run(tmp_path / "runs/a", 10, 5, "none")
    add_run(tmp_path / "runs/b", 11)
    said = aggregate(tmp_path, "{v}")
    assert "runs/a: no mops for run_0: the pattern finds no number" in said
    assert "runs/b: no mops for run_0: the report does not have its output" in said
    assert "runs/b" in loopfold("best", tmp_path / "s.h5", "--metric", "solver_s").stderr
    loopfold("best", tmp_path / "s.h5", "--metric", "mops", status=1)


def test_a_changed_pattern_is_applied_where_the_output_still_exists(store):
    folder = store.parent
    assert "3 reused" in aggregate(folder, "{v}", "--update")
    shutil.rmtree(folder / "runs/b/logs")
    changed = {**METRICS, "solver_s": {"pattern": "solved in (999)"}}
    assert "warning" not in aggregate(folder, "{v}", "--update", metrics=changed)
    assert values(store, "solver_s") == {"main": 999, "b": 4, "c": 999}
    assert "3 reused" in aggregate(folder, "{v}", "--update", metrics=changed)
    gate = ("compare", store, "--by", "v", "--baseline", "main", "--where", "v=b", "--fail-over", 5)
    loopfold(*gate, "--metric", "solver_s", status=1)
    loopfold(*gate, "--metric", "mops")


@pytest.mark.parametrize("printed, read", [
    ("9.1e+05", 910000), ("1.5D+03", 1500), ("1,234.5", None), ("12.5,300", 12.5), ("7-zip", 7)])
def test_a_number_is_never_cut_short(tmp_path, printed, read):
    add_printing_run(tmp_path / "runs/a", 10, 8, printed)
    aggregate(tmp_path, "{v}")
    assert query("runs", tmp_path / "s.h5")[0].get("mops") == (read and f"{read:g}")


def test_a_last_line_without_a_number_is_not_replaced_by_an_earlier_one(tmp_path):
    add_printing_run(tmp_path / "runs/a", 10, "NaN", 5)
    assert "no t for" in aggregate(tmp_path, "{v}", metrics={"t": {"pattern": "solved in (.*)"}})


@pytest.mark.parametrize("question", [("compare", "--by", "v", "--baseline", 1),
                                      ("history", "--over", "v")])
def test_a_gate_does_not_pass_repeats_without_a_value(tmp_path, question):
    for side, rates in ((1, (100, 100, 100)), (2, (100, 0, 0))):
        for repeat, rate in enumerate(rates):
            add_printing_run(tmp_path / f"runs/{side}/{repeat}", 10 + side + repeat / 10, 8, rate)
    aggregate(tmp_path, "{v}/{repeat}")
    gate = (*question, tmp_path / "s.h5", "--metric", "mops", "--fail-over", 5)
    assert "--where 'mops>0'" in " ".join(loopfold(*gate, status=1).stdout.split())
    loopfold(*gate, "--where", "mops>0")


def test_metrics_can_be_added_to_a_store_and_survive_a_job_without_them(tmp_path):
    add_printing_run(tmp_path / "runs/a", 10, 8, 5)
    aggregate(tmp_path, "{v}", metrics={})
    aggregate(tmp_path, "{v}", "--update")
    assert "warning" not in aggregate(tmp_path, "{v}", "--update", metrics={})
    assert values(tmp_path / "s.h5", "mops") == {"a": 5}


def test_the_output_is_read_from_an_archive(store):
    folder = store.parent
    shutil.make_archive(folder / "packed/runs/all", "gztar", folder / "runs")
    aggregate(folder / "packed", "all.tar.gz/{v}")
    assert values(folder / "packed/s.h5", "mops") == values(store, "mops")


@pytest.mark.parametrize("metrics, message", [
    ({"t": {"pattern": "([0-9"}}, 'the pattern of "t" is wrong'),
    ({"t": {"pattern": "[0-9]+"}}, "needs parentheses"), ({"t": {}}, 'needs a "pattern"'),
    ({"t": {"pattern": "(1)", "better": "more"}}, '"lower" or "higher"'),
    ({"cpu": {"pattern": "(1)"}}, "cannot be called"), ([], "must be an object")])
def test_a_wrong_metric_is_refused(tmp_path, metrics, message):
    assert message in aggregate(tmp_path, "x", metrics=metrics, status=2)


@needs_shared
def test_the_solver_time_of_npb_mg(tmp_path):
    shutil.unpack_archive(SHARED / "folders/npb-mg.tar.xz", tmp_path)
    next(tmp_path.glob("**/amd/maqao_reports")).rename(tmp_path / "runs")
    aggregate(tmp_path, "ov_r1_mg_omp_{v}",
              metrics={"solver_s": {"pattern": "Time in seconds *= *([0-9.]+)"}})
    rows = query("best", tmp_path / "s.h5", "--metric", "solver_s")
    assert (min(row["value"] for row in rows), max(row["value"] for row in rows)) == (8.95, 9.63)
