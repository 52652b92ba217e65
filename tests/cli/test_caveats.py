"""Runs that are not alike, and repeats that are not."""

import itertools
import random
import re

import pytest

import oneview
from campaigns import build, report
from reading import write_all
from runs_with_facts import store_of
from support import SHARED, SWEEPS, cases, loopfold, named, needs_shared, query

BY = ("--by", "v", "--baseline", "main")


@pytest.mark.parametrize("other, differs, values", [
    ({"cpu": "CPU B"}, "cpu", "CPU A -> CPU B"),
    ({"command": "small.dat", "workers": 16}, "command,workers", "small.dat; workers: 8 -> 16")])
def test_a_pair_across_cohorts_is_unlike_unless_that_is_meant(tmp_path, other, differs, values):
    store, _ = store_of(tmp_path, "{v}", {"main": 10, "pr": {"time": 13, **other}})
    assert {(row["differs"], row["verdict"]) for row in query("compare", store, *BY)
            if row["kind"] in ("application", "loop")} == {(differs, "unlike")}
    assert [row["rank"] for row in query("best", store)] == [1, 1]
    assert [row["rank"] for row in query("best", store, "--across", differs)] == [1, 2]
    assert values in loopfold("compare", store, *BY, "--fail-over", "5", status=1).stdout
    for command, *options in (("compare", *BY), ("history", "--over", "v")):
        loopfold(command, store, *options, "--fail-over", "5", status=1)
        loopfold(command, store, *options, "--fail-over", "5", "--across", differs, status=4)


def test_require_same_refuses_what_cohorts_allow(tmp_path):
    store, _ = store_of(tmp_path, "{v}", {"main": 10, "pr": 13})
    for command, *options in (("compare", *BY), ("history", "--over", "v")):
        gate = (command, store, *options, "--fail-over", "5")
        assert "like for like" not in loopfold(*gate, status=4).stdout
        loopfold(*gate, "--require-same", "host", status=1)
        loopfold(*gate, "--require-same", "nothing", status=2)


def test_what_the_question_varies_is_no_caveat(tmp_path):
    store, _ = store_of(tmp_path, "{threads}", {
        "1": {"time": 10, "workers": 1}, "2": {"time": 6, "workers": 2, "command": "big.dat"}})

    def differs(command, *options):
        return {row["differs"] for row in query(command, store, *options)} - {""}

    assert "--weak or --across command" in loopfold("scaling", store, "--over", "threads",
                                                    status=1).stderr
    assert differs("compare", "--by", "threads") == {"command"}
    assert not differs("scaling", "--over", "threads", "--weak")
    assert not differs("compare", "--by", "threads,command")


def test_unlike_repeats_get_one_warning(tmp_path):
    store, told = store_of(tmp_path, "{v}/{repeat}", {
        f"{v}/{repeat}": {"time": 10 + repeat / 10 + len(v), "command": f"in{repeat}.dat"}
        for v in ("main", "pr", "x") for repeat in (1, 2)})
    assert "differ in command" in told
    warning, = loopfold("compare", store, *BY).stderr.splitlines()
    assert "in1.dat -> <executable> in2.dat" in warning and "pr, x" in warning
    assert {row["differs"] for row in query("compare", store, *BY)} == {""}


@needs_shared
def test_a_smaller_problem_is_not_passed_off_as_a_faster_build(tmp_path):
    store = tmp_path / "store.h5"
    loopfold("aggregate", *(SHARED / "studies").glob("kernel-args-*"), "-o", store, "-q")
    table = loopfold("compare", store, "--baseline", "kernel-args-O2").stdout.split("\n\n")[0]
    assert "<executable> 300 500 500 -> <executable> 300 3 10" in table
    store.unlink()
    loopfold("aggregate", *(SHARED / "experiments").glob("kernel-opt?"), "-o", store, "-q")
    assert {row["differs"] for row in query("compare", store)} == {""}


def test_runs_without_categories_are_not_said_to_have_the_same(tmp_path):
    store = build(tmp_path, "{v}.tsv", {f"{v}.tsv": report([("a.c:1-5", 10 + v)], 0)
                                        for v in range(4)})
    text = loopfold("compare", store, "--by", "v", "--of", "category").stdout
    assert "give no categories" in text and "No category is shown" not in text
    assert "give no categories" in loopfold("advise", store).stdout
    text = loopfold("advise", store, "--of", "category").stdout
    assert "gives no categories" in text and "No change would" not in text


def test_a_mistyped_metric_is_suggested(tmp_path):
    write_all(tmp_path / "in", oneview.profiled_experiment([oneview.Run("run_0")]))
    loopfold("aggregate", tmp_path / "in", "-o", tmp_path / "store.h5")
    assert "did you mean 'load_balance'" in loopfold(
        "runs", tmp_path / "store.h5", "--where", "load_balanse<1", status=2).stderr


def repeats(folder, **times):
    return store_of(folder, "{v}/{repeat}", {f"{v}/{repeat}": time for v, each in times.items()
                                             for repeat, time in enumerate(each)})[0]


@pytest.mark.parametrize("main, pr, outliers", [
    ((16, 10, 10.1, 9.9, 10.02), (19, 13, 13.1, 12.9, 13.02), 2),
    ((16, 10, 10.1), (19, 13, 13.1), 2), ((10.2, 10, 10.1), (2, 13, 13.1), 1),
    ((12, 10, 10.3), (19, 13, 13.4), 2), ((10,), (40, 13, 13.1, 12.9), 1)])
def test_one_disturbed_repeat_hides_no_regression(tmp_path, main, pr, outliers):
    store = repeats(tmp_path, main=main, pr=pr)
    text = loopfold("compare", store, *BY, "--fail-over", "5", status=4).stdout
    assert text.count("repeat=0 of") == outliers and "outlier" in text
    assert {row["loop"]: row["verdict"] for row in query("compare", store)}["a.c:1"] == "slower"


def test_repeats_on_one_side_lend_their_spread(tmp_path):
    store = repeats(tmp_path, main=(10,), pr=(9.8, 10.9, 12.1, 10.7, 9.9), x=(10.7, 10.72, 10.69))
    whole = [row for row in query("compare", store, *BY) if row["kind"] == "application"]
    assert [(row["verdict"], row["p_adjusted"] < 0.05) for row in whole] == [
        ("unclear", False), ("slower", True)]


def simulate(folder, count, noise, disturbed, factor=1, pairs=1000):
    """The verdicts on <application>. The first repeat of each side may be 10 to 100% slower."""
    chance = random.Random(count)

    def time(v, repeat):
        return 100 * chance.gauss(1, noise) * (factor if v == "b" else 1) * (
            chance.uniform(1.1, 2) if disturbed and not repeat else 1)

    store = build(folder, "{pair}/{v}/{repeat}.tsv", {
        f"{pair}/{v}/{repeat}.tsv":
            report([("a.c:1-5", time(v, repeat))], 0) + f"\n{pair}{v}{repeat}"
        for pair in range(pairs) for v in "ab" for repeat in range(count)}, compare={"by": "v"})
    rows = named(store, "compare")
    verdicts = list(rows.verdict[rows.loop == "<application>"])
    assert len(verdicts) == pairs
    return {verdict: 100 * verdicts.count(verdict) / pairs
            for verdict in ("faster", "slower", "same")}


@pytest.mark.parametrize("disturbed", [False, True])
@pytest.mark.parametrize("count, noise", cases(
    [(3, 0.15)], [(3, 0.05), (3, 0.1), *itertools.product((5, 10), (0.05, 0.1, 0.15))]))
def test_with_no_change_few_verdicts_are_false(tmp_path, count, noise, disturbed):
    verdicts = simulate(tmp_path, count, noise, disturbed, pairs=4000 if SWEEPS else 1000)
    false_pct = verdicts["slower"] + verdicts["faster"]
    print(f"{false_pct:.1f}% false")
    assert false_pct <= 5


@pytest.mark.parametrize("count, noise, least_pct", [(3, 0.025, 90), (5, 0.05, 97)])
def test_a_disturbed_repeat_seldom_hides_a_regression_and_never_makes_it_same(tmp_path, count,
                                                                              noise, least_pct):
    verdicts = simulate(tmp_path, count, noise, True, factor=1.3, pairs=500)
    print(f"{verdicts['slower']:.1f}% found")
    assert verdicts["slower"] >= least_pct and verdicts["same"] == verdicts["faster"] == 0


def test_total_time_has_no_sampling_noise_but_its_loops_have(tmp_path):
    store, _ = store_of(tmp_path, "{v}", {name: {"time": time, "workers": 1}
                                          for name, time in zip("ab", (1.9, 1.58))})
    verdicts = {row["loop"]: row["verdict"] for row in query("compare", store)}
    assert (verdicts["<application>"], verdicts["a.c:1"]) == ("faster", "unclear")
    assert re.search(r"^a.c:1 .* unclear", loopfold("compare", store).stdout, re.MULTILINE)


def test_noise_is_taken_to_grow_with_the_time(tmp_path):
    store = repeats(tmp_path, main=(100, 139, 175), pr=(21, 26, 30))
    assert {row["verdict"] for row in query("compare", store, *BY)} == {"faster"}


@pytest.mark.parametrize("pr, status", [((10, 11, 12.5), 0), ((10.5, 12.5, 14.5), 1)])
def test_an_unclear_slowdown_passes_only_within_three_limits(tmp_path, pr, status):
    store = repeats(tmp_path, main=(9, 10, 11.5), pr=pr)
    said = loopfold("compare", store, *BY, "--fail-over", "5", status=status).stdout
    needed = int(re.search(r"about (\d+) repeats of each would settle it", said)[1])
    settled = repeats(tmp_path / "more", main=(9, 10, 11.5) * (needed // 3 + 1),
                      pr=pr * (needed // 3 + 1))
    loopfold("compare", settled, *BY, "--fail-over", "5", status=4)


@needs_shared
def test_real_compilers_get_the_verdicts_that_their_p_decides(tmp_path):
    loopfold("aggregate", "{cc}-{opt}-{math}/rep{repeat}", "--label", "app=toy", "-o",
             tmp_path / "store.h5", cwd=SHARED / "cases/real-compilers")
    rows = query("compare", tmp_path / "store.h5", "--by", "opt", "--baseline", "O1",
                 "--where", "cc=clang", "--where", "math=strict")
    told = [row for row in rows if row["kind"] == "application" or
            (row["kind"] == "loop" and row["function"] == "triad" and row["speedup"])]
    assert [(row["verdict"], row["p_adjusted"] <= 0.05) for row in told] == [("faster", True)] * 2
