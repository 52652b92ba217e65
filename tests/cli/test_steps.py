"""`history`: levels, steps and the gate."""

import random
import sys

import h5py
import pytest
from pytest import approx

from campaigns import build, report
from support import PROGRAM, ROOT, loopfold, query

sys.path.append(str(ROOT / "tests" / "bench"))


def nights(folder, times, noise=0.0, seed=1):
    """Each time is a night's, or those of its loops a.c:1, b.c:1 and so on."""
    chance = random.Random(seed)
    reports = {}
    for night, loops in enumerate(times, 1):
        factor = chance.gauss(1, noise)
        reports[f"{night}.tsv"] = report(
            [(f"{name}.c:1-5", time * factor, name) for name, time in
             zip("abc", loops if isinstance(loops, tuple) else (loops,)) if time], night / 1e4, 16)
    return build(folder, "{night}.tsv", reports)


def history(store, *options):
    return query("history", store, "--over", "night", *options)


def steps(store, *options):
    return [(int(row["night"]), row["step"]) for row in history(store, *options) if row["step"]]


def gate(store, *options, status):
    return loopfold("history", store, "--over", "night", "--fail-over", "5", *options,
                    status=status)


def test_steps_are_told_from_noise_and_from_disturbed_nights(tmp_path):
    times = [(20, 80)] * 40 + [(28, 80)] * 40 + [(28, 70)] * 40
    times[9], times[59], times[60] = (26, 104), (40, 110), (36, 104)
    store = nights(tmp_path, times, noise=0.025)
    rows = history(store)
    assert sum(abs(row["change_pct"] or 0) > 5 for row in rows) > 10
    assert [(row["night"], row["step"], row["mostly_in"], row["confirmed"])
            for row in rows if row["step"]] == [("41", "slower", "a.c:1", 1),
                                                ("81", "faster", "b.c:1", 1)]
    assert [row["night"] for row in rows if row["outlier"]] == ["10", "60", "61"]
    assert [rows[at]["level_s"] for at in (9, 59, 119)] == approx([100, 108, 98], rel=0.015)
    assert rows[40]["step_pct"] == approx(8, abs=1.5)
    assert "2 steps in 120 points" in loopfold("history", store, "--over", "night").stdout


@pytest.mark.parametrize("times, expected", [
    ([10, 13], [2]), ([10, 10.4], []), ([10, 13, 10], []), ([20, 10, 10.1, 10], [2]),
    ([10, 20, 40, 80], [2, 3, 4]), ([10, 10, 13, 13, 10, 10], [3, 5]),
    ([10] * 10 + [13] * 3 + [10] * 10, [11, 14]), ([16] + [10] * 15, [])])
def test_short_series_and_short_levels(tmp_path, times, expected):
    assert [night for night, _ in steps(nights(tmp_path, times))] == expected


def test_a_regression_is_found_behind_a_gain(tmp_path):
    store = nights(tmp_path, [(40, 60)] * 20 + [(50, 50)] * 20 + [(50, 47, 3)] * 20, noise=0.005)
    assert steps(store) == []
    assert [(row["night"], row["function"], row["step"])
            for row in history(store, "--of", "function") if row["step"]] == [
        ("21", "a", "slower"), ("21", "b", "faster"), ("41", "b", "faster"), ("41", "c", "slower")]
    table = loopfold("history", store, "--over", "night", "--of", "loop").stdout.split("\n\n")[0]
    assert all(word in table for word in ("a.c:1", "b.c:1", "c.c:1", "appears"))
    gate(store, status=0)
    assert "a.c:1" in gate(store, "--of", "loop", status=4).stdout.split("Regression:")[1]


def test_a_drift_is_no_step_but_fails_the_gate(tmp_path):
    store = nights(tmp_path, [100 + night / 5 for night in range(100)], noise=0.01)
    assert steps(store) == []
    assert history(store)[-1]["level_s"] == approx(120, rel=0.01)
    assert "it drifts: +" in gate(store, status=4).stdout
    gate(store, "--since", "90", status=0)


def test_the_last_points_are_not_yet_confirmed(tmp_path):
    for after in (1, 2, 3):
        store = nights(tmp_path / str(after), [100] * 30 + [130] * after, noise=0.01)
        step, = [row for row in history(store) if row["step"]]
        assert (step["night"], step["confirmed"]) == ("31", after == 3)
        assert ("not yet confirmed" in gate(store, status=4).stdout) == (after < 3)


@pytest.mark.parametrize("last, status, phrase", [(112, 0, "the next point will tell"),
                                                  (130, 1, "Add repeats")])
def test_a_last_point_may_be_noise_where_single_points_are_known_to_stray(tmp_path, last, status,
                                                                          phrase):
    store = nights(tmp_path, [100] * 10 + [125] + [100] * 20 + [last], noise=0.01)
    assert steps(store) == []
    done = gate(store, status=status)
    assert "not yet confirmed" in done.stdout and phrase in done.stdout + done.stderr


def test_the_gate_fails_until_a_step_is_mended_or_accepted(tmp_path):
    store = nights(tmp_path, [100] * 10 + [80] * 10 + [90] * 10 + [80] * 10, noise=0.005)
    gate(store, status=0)
    so_far = ("--where", "night<=30")
    assert "with a step at night=21 in a.c:1" in gate(store, *so_far, status=4).stdout
    gate(store, *so_far, "--since", "20", status=4)
    gate(store, *so_far, "--since", "21", status=0)
    assert "nothing to judge" in gate(store, "--since", "41", status=1).stderr
    loopfold("history", store, "--over", "night", *so_far, "--fail-over", "20")
    loopfold("history", store, "--over", "night", "--since", "3", status=2)


def test_a_lower_gate_sees_smaller_steps(tmp_path):
    store = nights(tmp_path, [100] * 20 + [103] * 20, noise=0.003)
    assert (steps(store), steps(store, "--threshold", "2")) == ([], [(21, "slower")])
    loopfold("history", store, "--over", "night", "--fail-over", "2", status=4)


def test_long_flags_change_by_their_words(tmp_path):
    common = " ".join(f"-f{number}" for number in range(30))
    flags = [f"-O2 {common} -g", f"-O3 {common} -pg", f"-O3 {common} -pg -flto"]
    store = build(tmp_path, "{night}/{flags}.tsv", {
        f"{night}/{each}.tsv": report([("a.c:1-2", 10 * night)], 1)
        for night, each in enumerate(flags, 1)})
    assert [row["changed"] for row in history(store)[1:]] == [
        "flags: -O2 ... -g -> -O3 ... -pg", "flags: added -flto"]


@pytest.mark.parametrize("seed, count", [(2, 6), (3, 0)])
def test_a_year_of_nights(tmp_path, seed, count):
    from nightly import score_year
    score = score_year(PROGRAM, tmp_path / "year", seed, count)
    assert (score["found"], score["blamed"], score["false"]) == (count, count, 0)


def explained(store):
    with h5py.File(store) as file:
        return [(row["base_config"].decode(), row["config"].decode(), row["delta_s"])
                for row in file["digest/explain"][:] if row["question"] == b"compare"]


def test_nights_are_explained_by_their_step_and_not_by_disturbed_ones(tmp_path):
    times = [(20, 80)] * 15 + [(30, 80)] * 15
    times[0], times[22] = (26, 104), (45, 120)
    store = nights(tmp_path, times)
    assert explained(store)[0] == ("night=15", "night=16", approx(10, abs=0.1))
    said = loopfold("explain", store).stdout
    assert "in night=16 from night=15" in said and "night=23" not in said
    said = loopfold("explain", store, "--baseline", "night=1").stdout
    assert said.startswith("29 cases")
    assert len({row["config"] for row in query("explain", store, "--baseline", "night=1")}) == 29
    assert {row["config"] for row in query("explain", store)} == {"night=16"}
    assert "history --over night" in loopfold("compare", store).stdout


def test_nights_with_no_step_have_no_change_to_explain(tmp_path):
    store = nights(tmp_path, [100] * 6 + [140] + [100] * 6)
    assert not explained(store)
    said = loopfold("explain", store).stdout
    assert "has no step" in said and "night=13" in said
