"""The rules of docs/methods.md, each on the smallest input that shows it."""

import math

import pytest

from oneview import experiment
from support import loopfold, loops_report, named, query, table, write


def fold(folder, reports, pattern="{variant}.tsv", **requests):
    for name, text in reports.items():
        write(folder / f"{name}.tsv", text)
    job = write(folder / "job.json", {"inputs": [pattern], **requests})
    loopfold("aggregate", "-j", job, "-o", folder / "s.h5")
    return folder / "s.h5"


def loop_names(store):
    return table(store, "loops").query("kind == 'loop'").name.tolist()


@pytest.mark.parametrize("before, after, names", [
    # The start drifts, the function is outlined differently, or the loop is inlined elsewhere.
    ([("a.c:10-20", 1, "f._omp_fn.1")], [("a.c:12-20", 1, "f.extracted.3")], ["a.c:10"]),
    ([("a.c:10-20", 1, "f")], [("a.c:10-20", 1, "g")], ["a.c:10"]),
    ([("a.c:10-20", 1, "f", "Outermost")], [("a.c:9-21", 1, "_Z1fi", "Outermost")], ["a.c:9"]),
    ([("a.c:10-90 [...]", 1, "f")], [("a.c:10-14", 1, "f")], ["a.c:10"]),
    # A nest is not its body, and a hull is not evidence enough across functions.
    ([("a.c:10-20", 1, "f", "Outermost")], [("a.c:11-19", 1, "f")], ["a.c:10", "a.c:11"]),
    ([("a.c:10-20 [...]", 1, "f")], [("a.c:11-20 [...]", 1, "g")], ["a.c:10", "a.c:11"]),
    # Two hulls in one run are two loops.
    ([("a.c:10-20", 1, "f", "InBetween"), ("a.c:11-19", 1, "f", "InBetween")],
     [("a.c:10-20", 1, "f", "InBetween")], ["a.c:10", "a.c:11"]),
    # Overlaps do not chain.
    ([("a.c:10-17", 1, "f"), ("a.c:13-20", 1, "g"), ("a.c:16-23", 1, "h")], [("a.c:10-17", 2, "f")],
     ["a.c:10", "a.c:16"]),
    # With no location, the function decides.
    ([("", 1, "memcpy"), ("", 1, ".omp_outlined.")], [("", 2, "memcpy"), ("", 1, "memset")],
     ["memcpy", "memset"]),
    # An edit shifts a function's loops, and sampling may miss the nest.
    ([("a.c:10-30", 1, "f", "Outermost"), ("a.c:12-14", 1, "f")],
     [("a.c:50-71", 1, "f", "Outermost"), ("a.c:53-55", 1, "f")], ["a.c:10", "a.c:12"]),
    ([("a.c:5-6", 1, "f"), ("a.c:20-22", 1, "f")], [("a.c:5-6", 1, "f"), ("a.c:40-42", 1, "f")],
     ["a.c:5", "a.c:20"]),
    ([("a.c:10-30", 1, "f", "Outermost"), ("a.c:12-14", 1, "f")], [("a.c:53-55", 1, "f")],
     ["a.c:10", "a.c:12"]),
    # A body is rewritten between two loops that keep their places.
    ([("a.c:5-9", 1, "f"), ("a.c:20-24", 9, "f"), ("a.c:40-47", 1, "f")],
     [("a.c:5-9", 1, "f"), ("a.c:31-50", 4, "f"), ("a.c:66-73", 1, "f")],
     ["a.c:5", "a.c:20", "a.c:40"]),
    # The only hot loop of a function is rewritten and moved. A faint one may be any other loop.
    ([("a.c:10-14", 40, "f")], [("a.c:50-61", 20, "f")], ["a.c:10"]),
    ([("a.c:17-18", 0.04, "f")], [("a.c:76-77", 0.7, "f")], ["a.c:17", "a.c:76"]),
    # Either of two loops could be the old one.
    ([("a.c:10-14", 4, "f")], [("a.c:50-54", 4, "f"), ("a.c:70-74", 4, "f")],
     ["a.c:10", "a.c:50", "a.c:70"]),
    # Two functions change places.
    ([("a.c:10-14", 4, "f"), ("a.c:30-39", 2, "g")], [("a.c:10-19", 2, "g"), ("a.c:35-39", 4, "f")],
     ["a.c:10-14", "a.c:10-19"]),
    # The loop below did not move, so these are two loops that each run happened to sample one of.
    ([("a.c:5-6", 1, "f"), ("a.c:90-92", 1, "f")], [("a.c:40-41", 1, "f"), ("a.c:90-92", 1, "f")],
     ["a.c:5", "a.c:40", "a.c:90"]),
])
def test_matching(tmp_path, before, after, names):
    store = fold(tmp_path, {"a": loops_report(before), "b": loops_report(after)})
    assert loop_names(store) == names


@pytest.mark.parametrize("shift", [1, 3, 5, 7, 11, 14, 100])
def test_a_shift_never_puts_a_loop_on_its_neighbour(tmp_path, shift):
    loops = [(8, 27, 1, "f", "Outermost"), (10, 13, 8, "f"), (16, 19, 2, "f"), (22, 25, 5, "f"),
             (30, 34, 3, "g"), (38, 40, 4, "g")]
    store = fold(tmp_path, {
        name: loops_report([(f"a.c:{a + by}-{b + by}", *rest) for a, b, *rest in loops])
        for name, by in (("a", 0), ("b", shift))})
    rows = named(store, "compare")
    assert len(rows) == len(loops) + 2 and (rows.time_s == rows.base_time_s).all()


def test_a_loop_that_lands_on_the_lines_of_another_is_still_itself(tmp_path):
    loops = [(10, 13, 8), (15, 18, 2), (40, 41, 5)]
    store = fold(tmp_path, {
        name: loops_report([(f"a.c:{first + by}-{last + by}", time) for first, last, time in loops])
        for name, by in (("a", 0), ("b", 5))})
    rows = named(store, "compare").set_index("loop").loc[loop_names(store)]
    assert rows.time_s.tolist() == rows.base_time_s.tolist() == [8, 2, 5]


def test_assembly_versions_add_up_to_one_sample(tmp_path):
    store = fold(tmp_path, {"a": loops_report([("a.c:10-20", 8.1), ("a.c:11-20", 0.2)], total=10)})
    samples = named(store, "samples").set_index("loop")
    assert samples.versions["a.c:10"] == 2
    assert samples.time_s.to_dict() == pytest.approx({"a.c:10": 8.3, "<outside loops>": 1.7},
                                                     abs=0.01)
    assert named(store, "stats").set_index("loop").median_s["a.c:10"] == 8.3


def with_gflops(text, gflops):
    lines = text.splitlines()
    return "\n".join([*lines[:2], lines[2] + "\tGFLOPS run_0", f"{lines[3]}\t{gflops}",
                      *(line + "\t0" for line in lines[4:])]) + "\n"


def verdict(folder, base, test, gflops=(1, 1), threads=64, **options):
    """`base` and `test` are a loop's time in each repeat; None where it is absent."""
    reports = {}
    for variant, times, rate in zip("ab", (base, test), gflops):
        for repeat, time in enumerate(times):
            loop = ("a.c:1-2", time, "f") if time is not None else ("other.c:1-2", 1, "g")
            reports[f"{variant}-{repeat}"] = with_gflops(
                loops_report([loop, ("z.c:1-2", 50, "z")], threads=threads), rate)
    store = fold(folder, reports, "{variant}-{repeat}.tsv", compare={"by": "variant", **options})
    return named(store, "compare").set_index("loop").loc["a.c:1"]


@pytest.mark.parametrize("base, test, expected", [
    ([10, 10.01, 9.99], [11, 11.01, 10.99], "slower"),
    ([10, 10.01, 9.99], [9, 9.01, 8.99], "faster"),
    ([10, 10, 10], [10.5, 10.5, 10.5], "same"),  # not over 5%
    ([10, 10, 10], [10.51, 10.51, 10.51], "slower"),  # equal digits are no obstacle
    ([0.05] * 5, [0.06] * 5, "same"),  # rounding explains it
    ([8, 10, 12], [9, 11, 13], "unclear"),  # the repeats overlap
    ([10], [11], "slower"),
    ([0], [0.03], "below_resolution"),
    ([1, 1, 1, 1], [2, 2, None, None], "below_resolution"),
    ([1], [None], "only_base"),
    ([None], [1], "only_test"),
])
def test_verdicts(tmp_path, base, test, expected):
    row = verdict(tmp_path, base, test)
    assert row.verdict == expected
    judged = expected in ("slower", "faster", "same", "unclear")
    assert math.isnan(row.speedup) != judged
    assert math.isnan(row.p_adjusted) != (judged and len(base) > 1)


def test_sampling_noise_depends_on_the_workers(tmp_path):
    assert verdict(tmp_path / "one", [1], [1.25], threads=1).verdict == "unclear"
    assert verdict(tmp_path / "many", [1], [1.25], threads=64).verdict == "slower"


def test_threshold_is_settable(tmp_path):
    assert verdict(tmp_path, [10] * 3, [11] * 3, threshold=15).verdict == "same"


def test_work_that_moved_is_not_a_speedup(tmp_path):
    assert verdict(tmp_path / "moved", [10], [1], gflops=(5, 5)).verdict == "moved"
    assert verdict(tmp_path / "faster", [10], [1], gflops=(5, 50)).verdict == "faster"


def test_unchanged_loops_do_not_shield_a_slower_application(tmp_path):
    quiet = [(f"q{i}.c:1-2", 0.5, f"q{i}") for i in range(100)]
    totals = {"a-1": 98, "a-2": 102, "b-1": 196, "b-2": 204}
    store = fold(tmp_path, {name: loops_report(quiet, total) for name, total in totals.items()},
                 "{variant}-{repeat}.tsv", compare={"by": "variant"})
    whole = named(store, "compare").iloc[0]
    assert whole.verdict == "slower" and whole.p_adjusted < 0.05
    loopfold("compare", store, "--fail-over", "5", status=4)


def test_a_weak_campaign_stays_weak_along_any_label(tmp_path):
    store = scaled(tmp_path, {"1": {"a": 10}, "4": {"a": 20}}, over="threads", mode="weak")
    rows = query("scaling", store, "--over", "workers")
    assert [row["efficiency"] for row in rows if row["loop"] == "a.c:1"] == [1, 0.5]


def test_a_weak_export_stays_weak_unless_the_job_says_otherwise(tmp_path):
    for name, text in experiment(runs=(("one", 1), ("two", 2)), weak=True).items():
        write(tmp_path / "x" / name, text)
    for scaling, mode in (({"over": "workers"}, "weak"), ({"mode": "strong"}, "strong")):
        assert table(fold(tmp_path, {}, "x", scaling=scaling), "series")["mode"].item() == mode


def test_an_export_with_no_date_is_not_the_earliest(tmp_path):
    for name, text in experiment().items():
        write(tmp_path / "z" / name, text)
    store = fold(tmp_path, {"a": loops_report([("a.c:1-2", 1)])}, ".")
    assert named(store, "compare").config.unique().tolist() == ["a"]


def scaled(folder, times, pattern="{threads}.tsv", **scaling):
    reports = {name: loops_report([(f"{loop}.c:1-2", time, loop) for loop, time in loops.items()],
                                  total=200) for name, loops in times.items()}
    return fold(folder, reports, pattern, scaling=scaling)


def test_strong_scaling_and_its_placeholders(tmp_path):
    store = scaled(tmp_path, {"2": {"a": 40, "zero": 0, "tiny": 1},
                              "16": {"a": 10, "zero": 4, "tiny": 0, "wait": 20}}, over="threads")
    rows = named(store, "scaling").query("workers == 16").set_index("loop")
    assert rows.loc["a.c:1", ["speedup", "efficiency", "potential_pct"]].tolist() == [4, 0.5, 2.5]
    assert rows.loc["wait.c:1", ["status", "potential_pct"]].tolist() == ["no_baseline", 10]
    assert rows.loc["zero.c:1", ["status", "potential_pct"]].tolist() == ["below_resolution", 2]
    assert rows.status["tiny.c:1"] == "below_resolution"
    assert rows.efficiency[["wait.c:1", "zero.c:1", "tiny.c:1"]].isna().all()
    assert table(store, "fits").empty


def test_weak_scaling(tmp_path):
    store = scaled(tmp_path, {str(n): {"a": 10 + n} for n in (1, 2, 4, 12)}, over="threads",
                   mode="weak")
    assert named(store, "scaling").query("loop == 'a.c:1'").efficiency.iloc[-1] == 0.5
    assert table(store, "fits").empty


def test_fit_follows_one_of_processes_and_threads(tmp_path):
    times = {f"1x{n}": {"a": 10 + 90 / n} for n in (1, 2, 5, 10)}
    store = scaled(tmp_path, {**times, "2x1": {"a": 99}, "2x5": {"a": 70}},
                   "{processes}x{threads}.tsv", over="workers")
    assert table(store, "series").fit_along.item() == "threads"
    assert named(store, "scaling").query("loop == 'a.c:1'").workers.tolist() == [1, 2, 2, 5, 10, 10]
    fit = named(store, "fits").set_index("loop").loc["a.c:1"]
    assert fit.serial_fraction == pytest.approx(0.1) and fit.error < 1e-6


def test_any_counting_label_can_be_scaled_over(tmp_path):
    store = scaled(tmp_path, {"1": {"a": 8}, "4": {"a": 4}}, "{nodes}.tsv", over="nodes")
    assert named(store, "scaling").query("loop == 'a.c:1'").efficiency.tolist() == [1, 0.5]
