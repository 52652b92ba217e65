"""Runs that are not alike, and repeats that are not."""

import random

import pytest

from campaigns import build, report
from runs_with_facts import store_of
from support import SHARED, loopfold, named, needs_shared, query

BY = ("--by", "v", "--baseline", "main")


@pytest.mark.parametrize("other, differs, values", [
    ({}, "", None), ({"cpu": "CPU B"}, "cpu", "CPU A -> CPU B"),
    ({"command": "small.dat", "workers": 16}, "command,workers", "small.dat; workers: 8 -> 16")])
def test_every_verdict_says_what_differs(tmp_path, other, differs, values):
    store, _ = store_of(tmp_path, "{v}", {"main": 10, "pr": {"time": 13, **other}})
    assert {row["differs"] for row in query("compare", store, *BY)} == {differs}
    for question in (("best",), ("history", "--over", "v")):
        assert [row["differs"] for row in query(question[0], store, *question[1:])] == ["", differs]
    for command, *options in (("compare", *BY), ("history", "--over", "v")):
        text = loopfold(command, store, *options, "--fail-over", "5", status=4).stdout
        assert [values in part if values else "like for like" not in part
                for part in text.split("Regression:")] == [True, True]
        loopfold(command, store, *options, "--fail-over", "5", "--require-same",
                 "command,dataset,cpu,workers", status=1 if differs else 4)
    loopfold("compare", store, *BY, "--require-same", "host", status=1)
    loopfold("compare", store, *BY, "--require-same", "nothing", status=2)


def test_what_the_question_varies_is_no_caveat(tmp_path):
    store, _ = store_of(tmp_path, "{threads}", {
        "1": {"time": 10, "workers": 1}, "2": {"time": 6, "workers": 2, "command": "big.dat"}})

    def differs(command, *options):
        return {row["differs"] for row in query(command, store, *options)} - {""}

    assert differs("scaling", "--over", "threads") == differs("best") == {"command"}
    assert differs("compare", "--by", "threads") == {"command"}
    assert not differs("scaling", "--over", "threads", "--weak")
    assert not differs("compare", "--by", "threads,command")
    assert "in.dat -> <executable> big.dat" in loopfold("scaling", store, "--over",
                                                        "threads").stderr


def test_unlike_repeats_get_one_warning(tmp_path):
    store, told = store_of(tmp_path, "{v}/{repeat}", {
        f"{v}/{repeat}": {"time": 10 + repeat / 10 + len(v), "cpu": f"CPU {repeat}"}
        for v in ("main", "pr", "x") for repeat in (1, 2)})
    assert "differ in cpu" in told
    warning, = loopfold("compare", store, *BY).stderr.splitlines()
    assert "cpu: CPU 1 -> CPU 2" in warning and "v=pr, v=x" in warning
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


def repeats(folder, **times):
    return store_of(folder, "{v}/{repeat}", {f"{v}/{repeat}": time for v, each in times.items()
                                             for repeat, time in enumerate(each)})[0]


@pytest.mark.parametrize("main, pr, outliers", [
    ((16, 10, 10.1, 9.9, 10.02), (19, 13, 13.1, 12.9, 13.02), 2),
    ((16, 10, 10.1), (19, 13, 13.1), 2), ((10.2, 10, 10.1), (2, 13, 13.1), 1),
    ((10,), (40, 13, 13.1, 12.9), 1)])
def test_one_disturbed_repeat_hides_no_regression(tmp_path, main, pr, outliers):
    store = repeats(tmp_path, main=main, pr=pr)
    text = loopfold("compare", store, *BY, "--fail-over", "5", status=4).stdout
    assert text.count("repeat=0 of") == outliers and "outlier" in text
    assert {row["loop"]: row["verdict"] for row in query("compare", store)}["a.c:1"] == "slower"


def test_repeats_on_one_side_lend_their_spread(tmp_path):
    store = repeats(tmp_path, main=(10,), pr=(9.8, 10.9, 12.1, 10.7, 9.9), x=(10.7, 10.72, 10.69))
    whole = [row for row in query("compare", store, *BY) if row["kind"] == "application"]
    assert [(row["verdict"], row["p_adjusted"] < 0.05) for row in whole] == [
        ("same", False), ("slower", True)]


@pytest.mark.parametrize("disturbed", [False, True])
@pytest.mark.parametrize("count", [3, 5, 10])
def test_with_no_change_few_verdicts_are_false(tmp_path, count, disturbed):
    pairs, noise, chance = 1000, 0.05, random.Random(count)

    def time(repeat):
        return 100 * chance.gauss(1, noise) * (
            chance.uniform(1.2, 2) if disturbed and not repeat else 1)

    store = build(tmp_path, "{pair}/{v}/{repeat}.tsv", {
        f"{pair}/{v}/{repeat}.tsv": report([("a.c:1-5", time(repeat))], 0) + f"\n{pair}{v}{repeat}"
        for pair in range(pairs) for v in "ab" for repeat in range(count)}, compare={"by": "v"})
    rows = named(store, "compare")
    verdicts = list(rows.verdict[rows.loop == "<application>"])
    print(f"{100 - 100 * verdicts.count('same') / pairs:.1f}% false")
    assert len(verdicts) == pairs and verdicts.count("same") >= 0.95 * pairs
