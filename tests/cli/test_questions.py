"""The answers of the query commands, on stores made for the purpose."""

import re

import pytest
from pytest import approx

from campaigns import EVALUATE, build, by_loop, report, sweep, where
from oneview import Loop
from released import Run, experiment
from support import ROOT, loopfold, loops_report, named, query, write


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweep"), scaling={"over": "threads"},
                 compare={"by": "variant", "baseline": "old"})


def pair(directory, base, test, **requests):
    return build(directory, "{variant}.tsv", {"a.tsv": base, "b.tsv": test}, **requests)


def test_info_counts_and_lists_the_labels(store):
    app, = query("info", store)
    assert (app["run_count"], app["config_count"], app["loop_count"]) == (36, 12, 6)
    assert (app["series_count"], app["comparison_count"]) == (3, 4)
    assert re.search(r"threads +1, 2, 4, 8\n", loopfold("info", store).stdout)


def test_info_says_why_an_export_was_rejected(tmp_path):
    good = write(tmp_path / "good.tsv", loops_report([("a.c:1-2", 1)]))
    bad = write(tmp_path / "bad.tsv", loops_report([("a.c:1-2", 7)]).replace("7.00", "seven"))
    store = tmp_path / "store.h5"
    loopfold("aggregate", good, bad, "-o", store, status=3)
    assert "Rejected: 1 export" in loopfold("info", store).stdout
    rejected, = query("info", store, "--rejected")
    assert rejected["path"].endswith("bad.tsv") and "seven" in rejected["message"]


def test_top_ranks_accumulates_and_counts_repeats(store):
    rows = query("top", store, *where(variant="old", threads=1))
    assert [row["loop"] for row in rows] == ["solve.c:10", "solve.c:50", "grid.cpp:30", "io.c:5",
                                             "rare.c:7"]
    assert (rows[0]["median_s"], rows[0]["spread_pct"]) == approx((80, 1))
    assert rows[1]["cumulative_pct"] == approx(100 * 96 / 110, abs=0.02)
    assert rows[2]["function"] == EVALUATE
    text = loopfold("top", store, *where(variant="old", threads=1)).stdout
    assert re.search(r"rare.c:7 .* 1/3 ", text)
    assert re.search(r"grid.cpp:30 +Grid::evaluate ", text)


@pytest.mark.parametrize("unit, name, time", [("function", "solve", 96), ("file", "solve.c", 96),
                                              ("module", "exec", 108)])
def test_top_rolls_up(store, unit, name, time):
    first = query("top", store, "--of", unit, *where(variant="old", threads=1))[0]
    assert (first[unit], first["median_s"]) == (name, approx(time))


def test_a_roll_up_is_the_median_of_sums(tmp_path):
    times = [(1, 9), (2, 1), (9, 2)]
    store = build(tmp_path, "{repeat}.tsv", {
        f"{repeat}.tsv": report([("a.c:1-2", first), ("a.c:50-60", second)], 1)
        for repeat, (first, second) in enumerate(times)})
    assert query("top", store, "--of", "file")[0]["median_s"] == 10


def test_many_configs_are_summarised_for_people_only(store):
    for command in ("top", "scaling", "compare", "best", "advise"):
        assert len(loopfold(command, store).stdout.splitlines()) < 70, command
    assert "mean coverage over 12 configs" in loopfold("top", store).stdout
    assert len({row["config"] for row in query("top", store)}) == 12
    assert loopfold("top", store, "--top", "0").stdout.count("solve.c:10") == 12


def test_choosing_some_repeats_leaves_the_others_out_of_every_figure(store):
    chosen = where(variant="new", threads=2, repeat=2)
    assert query("top", store, *chosen)[0]["median_s"] == approx(52.52)
    assert by_loop(query("scaling", store, *chosen))["solve.c:10"]["speedup"] == approx(104 / 52.52)
    row = by_loop(query("compare", store, *chosen))["solve.c:10"]
    assert (row["base_time_s"], row["time_s"]) == (40, approx(52.52))


def test_show_finds_every_loop_that_holds_a_line(tmp_path):
    nest = [("a.c:10-40", 1, "f", "Outermost"), ("a.c:20-25", 5, "f"), ("a.c:20-25", 2, "f"),
            ("a.c:60-70", 3, "g")]
    store = pair(tmp_path, report(nest, 1), report(nest[1:], 1))
    rows = query("show", store, "src/a.c:22")
    assert [(row["loop"], row["variant"], row["median_s"], row["versions"])
            for row in rows if row["kind"] == "loop"] == [
        ("a.c:20", "a", 7, 2), ("a.c:20", "b", 7, 2), ("a.c:10", "a", 1, 1)]
    assert [row["time_s"] for row in rows if row["kind"] == "assembly"] == [5, 2, 5, 2, 1]
    assert {row["loop"] for row in query("show", store, "g")} == {"a.c:60"}
    assert "10-40, 20-25, 60-70" in loopfold("show", store, "a.c:50", status=1).stderr
    assert "a.c" in loopfold("show", store, "b.c:22", status=2).stderr


def test_scaling_blames_what_does_not_scale(store):
    rows = query("scaling", store, *where(variant="old", threads=8))
    assert [row["loop"] for row in rows[:4]] == ["<application>", "io.c:5", "<outside loops>",
                                                 "wait.c:1"]
    assert rows[0]["efficiency"] == approx(110 / 20 / 8, abs=0.002)
    assert (rows[1]["lost_s"], rows[1]["serial_fraction"]) == approx((3.5, 1))
    assert (rows[3]["lost_s"], rows[3]["status"], rows[3]["speedup"]) == (1, "no_baseline", None)
    weak = query("scaling", store, "--weak", *where(variant="old", threads=8))
    assert by_loop(weak)["io.c:5"]["efficiency"] == 1


@pytest.mark.parametrize("command, options", [("scaling", ["--over", "threads"]),
                                              ("compare", ["--by", "variant"]),
                                              ("compare", ["--baseline", "old"])])
def test_the_stored_answer_is_the_computed_one(store, command, options):
    rows = query(command, store)
    assert rows == query(command, store, *options)
    stored = named(store, command)
    assert ({(row["config"], row["loop"], row["time_s"]) for row in rows
             if row["loop"] and row["time_s"] is not None}
            == set(stored.dropna(subset="time_s")[["config", "loop", "time_s"]].itertuples(False)))


def test_any_label_serves_without_the_job(tmp_path):
    store = sweep(tmp_path)
    assert "threads, variant" in loopfold("scaling", store, status=1).stderr
    assert len({row["series"] for row in query("scaling", store, "--over", "threads")}) == 3
    rows = query("compare", store, "--by", "threads,variant", "--baseline", "1,old",
                 *where(variant="new", threads=4))
    assert by_loop(rows)["solve.c:10"]["speedup"] == approx(80 / 26)


def test_compare_names_the_baseline_and_the_loop(store):
    text = loopfold("compare", store).stdout
    assert "8 configs against the baseline variant=old" in text.splitlines()[0]
    assert re.match(r".*new.* \+21.8 .* slower .* solve.c:10", text.splitlines()[2])
    changed = {(row["variant"], row["loop"]) for row in query("compare", store)
               if row["verdict"] in ("slower", "faster")}
    assert changed == {("new", "<application>"), ("new", "solve.c:10")}


@pytest.mark.parametrize("options, status", [
    ("--fail-over 5", 4), ("--fail-over 5%", 4), ("--fail-over 25", 0),
    ("--fail-over 25 --gate loops", 4), ("--fail-over 25 --gate application", 0),
    ("--fail-over 5 --where variant=same --gate loops", 0), ("--fail-over 5 --threshold 50", 4),
    ("--fail-over 5 --format json", 4), ("--fail-over 5 --top 1 --sort speedup", 4),
    ("--fail-over 5 --where variant=old", 1), ("--fail-over 5 --where threads>8", 1),
    ("--fail-over five", 2), ("--fail-over -1", 2), ("--gate loops", 2),
    ("--fail-over 5 --gate loop", 2), ("--fail-over 5 --baseline older", 2)])
def test_the_gate(store, options, status):
    loopfold("compare", store, *options.split(), status=status)


def test_a_gate_below_the_threshold_still_catches(tmp_path):
    store = pair(tmp_path, report([("a.c:1-2", 900)], 100), report([("a.c:1-2", 930)], 100))
    assert query("compare", store)[0]["verdict"] == "same"
    assert query("compare", store, "--threshold", "2")[0]["verdict"] == "slower"
    assert "3.0% slower" in loopfold("compare", store, "--fail-over", "2", status=4).stdout


def test_a_slowdown_of_just_the_gate_is_not_over_it(tmp_path):
    store = build(tmp_path, "runs/{variant}", {
        f"runs/{variant}/{path}": text for variant, seconds in (("a", 0), ("b", 10))
        for path, text in experiment(Run("x", [Loop(1, [("a.c", 1, 2)], "f", 200)], {},
                                         unprofiled=seconds)).items()})
    loopfold("compare", store, "--threshold", "1", "--fail-over", "4.9", status=4)
    assert not loopfold("compare", store, "--threshold", "1", "--fail-over", "5",
                        "--baseline", "a").stderr


@pytest.mark.parametrize("seconds, status", [(9, 0), (11, 4)])
def test_only_a_loop_of_one_percent_fails_the_gate(tmp_path, seconds, status):
    store = pair(tmp_path, report([("a.c:1-2", 900), ("b.c:1-2", 4)], 96),
                 report([("a.c:1-2", 900), ("b.c:1-2", seconds)], 96))
    assert by_loop(query("compare", store))["b.c:1"]["verdict"] == "slower"
    loopfold("compare", store, "--fail-over", "5", "--gate", "loops", "--baseline", "a",
             status=status)


def test_the_gate_tells_of_a_slowdown_that_noise_explains(tmp_path):
    store = pair(tmp_path, report([("a.c:1-2", 0.5)], 0), report([("a.c:1-2", 0.56)], 0))
    done = loopfold("compare", store, "--fail-over", "5", "--baseline", "a")
    assert "noise can explain" in done.stderr and "untested" in done.stdout


def test_the_gate_fails_with_nothing_to_judge(tmp_path):
    store = pair(tmp_path, report([("a.c:1-2", 5)], 1), loops_report([]))
    assert "judge nothing" in loopfold("compare", store, "--fail-over", "5", status=1).stdout


def test_the_gate_names_what_has_no_baseline(tmp_path):
    reports = {f"{path}.tsv": report([("a.c:1-2", 5)], 1) for path in ("x/a", "x/b", "y/b")}
    store = build(tmp_path, "{app}/{variant}.tsv", reports,
                  compare={"by": "variant", "baseline": "a"})
    assert "y has no baseline" in loopfold("compare", store, "--fail-over", "5", status=1).stdout
    loopfold("compare", store, "--fail-over", "5", "--where", "app!=y")
    loopfold("compare", store, "--fail-over", "5", "--where", "app=y", status=1)


def test_the_threshold_is_the_jobs(tmp_path):
    store = sweep(tmp_path, compare={"by": "variant", "baseline": "old", "threshold": 40})
    for options in ((), ("--by", "variant")):
        assert "slower" not in {row["verdict"] for row in query("compare", store, *options)}


def test_different_apps_are_not_compared(tmp_path):
    store = build(tmp_path, "{app}.tsv",
                  {f"{app}.tsv": report([("a.c:1-2", 5)], 1) for app in "ab"})
    assert "--label app=" in loopfold("compare", store, status=1).stderr


def test_unmatched_loops_can_be_compared_by_function(tmp_path):
    kept = ("a.c:1-5", 2, "f")
    store = pair(tmp_path, report([kept, ("b.c:10-15", 3, "g"), ("b.c:30-35", 2, "g")], 1),
                 report([kept, ("c.c:200-290", 0.5, "g._omp_fn.2"), ("d.c:1-2", 0.5, "h")], 1))
    assert [(row["function"], row["base_time_s"], row["time_s"]) for row in
            query("compare", store, "--of", "function") if row["function"] in ("g", "h")] == [
        ("g", 5, 0.5), ("h", None, 0.5)]
    text = loopfold("compare", store).stdout
    assert "baseline's time in loops, 28.6% is in" in text and "--of function" in text
    assert "config's time in loops, 66.7% is in" in text


def test_the_repeats_of_a_config_can_be_compared(store):
    rows = query("compare", store, "--by", "repeat", *where(variant="old", threads=1))
    assert [(row["repeat"], row["base_time_s"], row["time_s"]) for row in rows
            if row["loop"] == "solve.c:10"] == [("1", 79.2, 80), ("2", 79.2, 80.8)]


def test_best_orders_by_the_whole_run(store):
    rows = query("best", store, "--where", "variant!=same")
    assert [(row["variant"], row["threads"]) for row in rows[:3]] == [
        ("old", "8"), ("new", "8"), ("old", "4")]
    assert rows[1]["behind_pct"] == approx(15, abs=0.1)
    assert [row["best_layout"] for row in rows[:3]] == [1, 0, 1]
    assert [row["threads"] for row in query("best", store, "--by", "variant")] == ["8"] * 3


def nightly(directory, slowdown):
    reports = {f"{night}/{'v2' if night >= 10 else 'v1'}/{threads}.tsv":
               report([("a.c:1-5", 80 / threads * slowdown(night, threads)), ("b.c:1-5", 10)], 10)
               for night in range(1, 31) for threads in (1, 2)}
    return build(directory, "{night}/{library}/{threads}.tsv", reports)


def test_history_finds_the_step_and_what_changed_there(tmp_path):
    store = nightly(tmp_path, lambda night, threads: 1.5 if night >= 10 and threads == 2 else 1)
    rows = query("history", store, "--over", "night")
    assert [row["night"] for row in rows if row["threads"] == "2"] == list(map(str, range(1, 31)))
    step, = [row for row in rows if row["step"]]
    assert (step["night"], step["threads"], step["step"]) == ("10", "2", "slower")
    assert (step["mostly_in"], step["changed"]) == ("a.c:1", "library: v1 -> v2")
    text = loopfold("history", store, "--over", "night", "a.c:3").stdout
    assert "threads=2" in text.splitlines()[0]
    assert re.search(r"\n9 .* 40.00\n10 .* 60.00 +slower", text)
    assert "At night=10: slower, from 40.00 to 60.00 s. Changed there:\n- library: v1 -> v2" in text


def test_history_shows_where_long_values_differ(tmp_path):
    flags = "-g -march=native {} -fno-omit-frame-pointer -fopenmp"
    store = build(tmp_path, "{night}/{flags}.tsv", {
        f"{night}/{flags.format(level)}.tsv": report([("a.c:1-2", 10 * night)], 1)
        for night, level in ((1, "-O3"), (2, "-O1 -pg"))})
    assert query("history", store, "--over", "night")[1]["changed"] == (
        "flags: ... -O3 ... -> ... -O1 -pg ...")


def test_history_goes_on_through_a_revert(tmp_path):
    store = build(tmp_path, "{night}/{commit}.tsv", {
        f"{night}/{commit}.tsv": report([("a.c:1-2", 20 if commit == "c" else 10)], 1)
        for night, commit in enumerate("abbcb", 1)})
    rows = query("history", store, "--over", "night")
    assert [row["change_pct"] for row in rows] == approx(
        [None, 0, 0, 90.9, -47.6], abs=0.1)


def test_history_tells_of_a_drift(tmp_path):
    store = nightly(tmp_path, lambda night, threads: 1 + night / 100)
    assert "it drifts" in loopfold("history", store, "--over", "night").stdout
    loopfold("history", store, status=2)
    loopfold("history", store, "--over", "night", "--where", "night=3", status=1)


def test_advice_is_amdahls_bound(tmp_path):
    lines = ["Loop id\tSource Location\tCoverage run_0 (%)\tTime w.r.t. Wall Time run_0 (s)\t"
             "Speedup If Fully Vectorized\tSpeedup If No Scalar Integer\t"
             "Speedup If Perfect Load Balancing run_0",
             "1\tx - a.c:1-5\t40\t4\t2\t1\t1.25", "2\tx - a.c:1-5\t10\t1\t4\tNA\t0",
             "3\tx - b.c:1-5\t30\t3\t1\t1.5\t1"]
    store = build(tmp_path, "x.tsv", {"x.tsv": "\n".join(lines) + "\n"})
    rows = query("advise", store)
    assert [(row["loop"], row["lever"], row["gain_bound"]) for row in rows] == [
        ("a.c:1", "vectorise", approx(1 / 0.8)), ("b.c:1", "scalar_integer", approx(1 / 0.9)),
        ("a.c:1", "balance", approx(1 / 0.92))]
    assert (rows[0]["loop_speedup"], rows[0]["total_gain_bound"]) == approx((2, 1 / 0.725))


def test_advice_includes_scaling(store):
    first = query("advise", store, *where(variant="old", threads=8))[0]
    assert (first["loop"], first["lever"]) == ("io.c:5", "scale")
    assert (first["loop_speedup"], first["gain_bound"]) == approx((8, 20 / 16.5), abs=0.01)


def test_advice_counts_a_loop_only_in_the_repeats_that_have_it(tmp_path):
    reports = {f"{threads}/{repeat}.tsv":
               report([("a.c:1-2", 80 / threads)] + [("wait.c:1-2", 10)] * waits, 0, threads)
               for threads, repeat, waits in ((1, 1, 0), (2, 1, 0), (2, 2, 1))}
    store = build(tmp_path, "{threads}/{repeat}.tsv", reports, scaling={"over": "threads"})
    advice, = query("advise", store, "--where", "threads=2")
    assert (advice["loop"], advice["saving_pct"]) == ("wait.c:1", approx(20 / 2))


def test_a_run_without_the_key_meets_no_bound(tmp_path):
    for name in "abc":
        write(tmp_path / f"{name}.tsv", report([("a.c:1-2", 5)], 1))
    job = write(tmp_path / "job.json", {"output": "store.h5", "inputs": [
        "a.tsv", {"path": "b.tsv", "labels": {"size": 1}}, {"path": "c.tsv", "labels": {"size": 9}}
    ]})
    loopfold("aggregate", "-j", job)
    for condition, size in (("size<5", "1"), ("size>5", "9")):
        assert [row["size"] for row in
                query("runs", tmp_path / "store.h5", "--where", condition)] == [size]


def test_the_samples_have_their_known_answers(tmp_path):
    store = tmp_path / "samples.h5"
    loopfold("aggregate", "-j", ROOT / "jobs" / "samples.json", "-o", store, "-q")
    whole = query("scaling", store, *where(app="gromacs", workers=64))[0]
    assert whole["efficiency"] == approx(0.64, abs=0.005)
    rows = query("compare", store, *where(name="gcc_10_HBM"))
    assert by_loop(rows)["ams.c:3672"]["verdict"] == "moved"
