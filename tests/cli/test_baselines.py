"""The order of labels, and which config is compared with which."""

import re

import pytest

from campaigns import build, report
from runs_with_facts import store_of
from support import SHARED, loopfold, needs_shared, query


def pairs(store, *options):
    return [(row["base_config"], row["config"], row["verdict"])
            for row in query("compare", store, *options) if row["kind"] == "application"]


@pytest.mark.parametrize("key, values", [
    ("day", ["31-01-2026", "01-02-2026", "02-02-2026"]), ("gcc", ["1.9", "1.10", "2.0"]),
    ("dt", ["0.25", "0.5", "1"]), ("step", ["0.25s", "0.5s", "1s"]),
    ("commit", ["f3a91c2", "0b77e10", "c45d9aa"])])
def test_every_command_has_the_same_order(tmp_path, key, values):
    store, _ = store_of(tmp_path, f"{{{key}}}", {
        value: {"time": 10 + 3 * i, "date": key == "commit" and f"2026-03-0{i + 1}"}
        for i, value in enumerate(values)})

    def listed(command, *options):
        return list(dict.fromkeys(row.get(f"label_{key}", row[key])
                                  for row in query(command, store, *options)))

    assert listed("history", "--over", key) == listed("runs") == listed("top") == values
    assert listed("show", "a.c:1") == values
    assert listed("runs", "--where", f"{key}>{values[0]}") == values[1:]
    assert key == "commit" or listed("best", "--sort", f"-{key}") == values[::-1]
    for options in ((), ("--by", key)):
        done = loopfold("compare", store, *options, "--fail-over", "5", status=4)
        assert re.search(f"The baseline is ({key}=)?{values[0]}, as ", done.stdout)
        assert not done.stderr
    for since, status in ((values[1], 4), (values[2], 0)):
        loopfold("history", store, "--over", key, "--fail-over", "5", "--since", since,
                 status=status)


@pytest.mark.parametrize("dates, doubt", [
    ({"02-01-2026": None, "01-02-2026": None}, "is ambiguous"),
    ({"1.9": "2026-03-02", "1.10": "2026-03-01"}, "was run after it"),
    ({"Dec30": None, "Jan02": None}, "has no year"),
    ({"f3a91c2": None, "0b77e10": None}, "no order of its own")])
def test_a_doubtful_order_is_told(tmp_path, dates, doubt):
    store, _ = store_of(tmp_path, "{x}", {value: {"time": 10 + i, "date": date}
                                          for i, (value, date) in enumerate(dates.items())})
    assert doubt in loopfold("history", store, "--over", "x").stderr
    assert doubt in loopfold("compare", store, "--by", "x").stderr
    assert not loopfold("compare", store, "--by", "x", "--baseline", next(iter(dates))).stderr


def test_a_config_that_is_named_like_a_baseline_is_the_default_one(tmp_path):
    store, _ = store_of(tmp_path, "*", {"xp_feature": {"time": 13, "date": "2026-03-01"},
                                        "xp_master": {"time": 10, "date": "2026-03-02"}})
    assert "The baseline is xp_master, as it is named like one." in loopfold("compare",
                                                                             store).stdout
    assert pairs(store, "--baseline", "master") == [("xp_master", "xp_feature", "slower")]
    assert [row["config"] for row in query("best", store, "--where", "config=master")] == [
        "xp_master"]
    loopfold("compare", store, "--baseline", "aster", status=2)


def test_an_end_of_two_names_chooses_neither(tmp_path):
    store, _ = store_of(tmp_path, "*", {"old_gcc": 10, "new_gcc": 11, "icx": 12})
    assert "could be" in loopfold("compare", store, "--baseline", "gcc", status=2).stderr


def builds(folder, *paths):
    """Each path is BUILD, or BUILD/THREADS."""
    inputs = [{"path": pattern} for pattern, depth in (("{build}.tsv", 0),
                                                       ("{build}/{threads}.tsv", 1))
              if any(path.count("/") == depth for path in paths)]
    return build(folder, None, {
        f"{path}.tsv": report([("a.c:1-5", 40 / (i + 1))], 1, int((path + "/1").split("/")[1]))
        for i, path in enumerate(paths)}, inputs=inputs)


def test_a_serial_build_is_compared_with_each_threaded_one(tmp_path):
    store = builds(tmp_path, "serial", "omp/2", "omp/4")
    expected = [("build=serial", f"build=omp,threads={threads}", "faster") for threads in (2, 4)]
    assert pairs(store, "--by", "build") == expected
    assert pairs(store, "--by", "build", "--baseline", "serial") == expected
    assert pairs(store, "--by", "build,threads", "--baseline", "serial,") == expected
    assert "is not compared" not in loopfold("compare", store, "--by", "build", "--baseline",
                                             "omp").stderr


def test_builds_with_one_layout_each_are_compared_but_a_sweep_keeps_its_layouts(tmp_path):
    lone = builds(tmp_path / "lone", "a/2", "b/4")
    assert {row["differs"] for row in query("compare", lone, "--by", "build")} == {"workers"}
    assert pairs(builds(tmp_path / "sweep", "a/2", "b/2", "b/4"), "--by", "build") == [
        ("build=a,threads=2", "build=b,threads=2", "faster")]


def test_a_clash_among_excluded_runs_is_no_error(tmp_path):
    store, _ = store_of(tmp_path, "{threads}/*", {
        "1/x": {"time": 10, "workers": 1}, "2/x": {"time": 6, "workers": 2},
        "4/x": {"time": 4, "workers": 4}, "4/y": {"time": 4.1, "workers": 4}})
    for question in (("compare", "--by", "threads"), ("scaling", "--over", "threads")):
        assert "same labels" in loopfold(question[0], store, *question[1:], status=2).stderr
        for condition in ("threads<4", "host=y"):
            loopfold(question[0], store, *question[1:], "--where", condition)


NIGHTLY = "history --over night --fail-over 5"
GATE = "compare --by v --baseline main --fail-over 5"


@needs_shared
@pytest.mark.parametrize("case, pattern, question, status, phrases", [
    ("cold-first-repeat", "{v}/r{repeat}", GATE, 4, ["repeat=0 of main", "repeat=0 of pr"]),
    ("one-baseline-many-repeats", "{v}/r{repeat}", GATE, 0, ["unclear", "would settle it"]),
    ("different-machine", "{v}", GATE, 1, ["unlike", "cpu: CPU model A -> CPU model B"]),
    ("different-machine", "{v}", GATE + " --across cpu", 4, ["slower"]),
    ("different-workers", "{v}", GATE, 1, ["workers: 8 -> 16", "add --across workers"]),
    ("different-workers", "{v}", GATE + " --across workers", 0, ["gate passed"]),
    ("mixed-fleet", "{night}", NIGHTLY, 4, ["failed for 2 of 2"]),
    ("backfilled-commits", "build{build}_{commit}", "history --over commit --fail-over 5", 1,
     ["was run before build="]),
    ("backfilled-commits", "build{build}_{commit}", "history --over build --fail-over 5", 4, []),
    ("history-over-hash", "{commit}", "history --over commit", 0, ["1 step", "At commit=c45d9aa"]),
    ("version-order", "{version}", "history --over version", 0, ["1 step", "At version=1.11"]),
    ("compare-run-names", "loops.html", "compare --baseline ov_r1_clang", 0,
     [": ov_r1_gcc against the baseline ov_r1_clang"]),
    ("compare-same-binary", "cmp", "compare --fail-over 5", 4, ["30.0% slower in after"])])
def test_the_cases(tmp_path, case, pattern, question, status, phrases):
    store = tmp_path / "store.h5"
    loopfold("aggregate", pattern, "-o", store, cwd=SHARED / "cases" / case)
    command, *options = question.split()
    text = loopfold(command, store, *options, status=status).stdout
    assert [phrase for phrase in phrases if phrase not in text] == []
