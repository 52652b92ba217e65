"""The commands, the digests and the report's data draw the same conclusions."""

import json
import re

import h5py
import pytest
from pytest import approx

from campaigns import build, by_loop, report
from released import Run, experiment, kernels, scaled
from support import loopfold, query, write

OLD, NEW = ("old.c:1-9", 10, "old"), ("new.c:1-9", 30, "new")


def digest(store, name):
    with h5py.File(store, "r") as file:
        records = file["digest"][name][:]
    return [{key: value.decode() if isinstance(value, bytes) else value
             for key, value in zip(records.dtype.names, record)} for record in records]


class PageData:
    """What the report has on its only app."""

    def __init__(self, store, *arguments):
        page = loopfold("report", store, "-o", "-", *arguments).stdout
        data = json.loads(re.search(r'type="application/json">(.*?)</script>', page, re.S)[1])
        self.texts, (self.app,) = data["texts"], data["apps"]

    def cause(self, cause):
        return self.texts[cause["part"]], cause["seconds"]


def from_experiments(folder, pattern, experiments):
    return build(folder, f"runs/{pattern}", {
        f"runs/{export}/{path}": text
        for export, files in experiments.items() for path, text in files.items()})


def nights(folder, *reports):
    return build(folder, "{night}.tsv",
                 {f"{night}.tsv": text for night, text in enumerate(reports, 1)})


def last_word(text, start):
    line, = [line for line in text.splitlines() if re.match(start, line)]
    return line.split()[-1]


def test_a_new_loop_is_blamed_by_all(tmp_path):
    """From 12 to 43 s: a new loop takes 30 s, and the old one 1 s more."""
    before = report([OLD], 2)
    store = nights(tmp_path, before, before, before, report([("old.c:1-9", 11, "old"), NEW], 2))
    whole, first, *_ = query("compare", store, "--where", "night=4")
    assert (whole["base_time_s"], whole["time_s"]) == approx((12, 43), abs=0.01)
    assert first["loop"] == "new.c:1"
    assert last_word(loopfold("compare", store).stdout, "night=4 ") == "new.c:1"
    assert query("history", store, "--over", "night")[-1]["mostly_in"] == "new.c:1"
    assert [row["loop"] for row in digest(store, "compare")][3:5] == ["new.c:1", "old.c:1"]
    page = PageData(store)
    worst = page.app["regressions"]["worst"]
    assert page.texts[worst["config"]] == "night=4"
    assert page.cause(worst["cause"]) == ("new.c:1", 30)


def test_a_loop_that_moved_is_blamed_by_all_if_no_other_gave_up_its_time(tmp_path):
    def night(moved_s, gflops, slower_s):
        total = moved_s + slower_s + 1
        return ("Loop id\tSource Location\tCoverage run_0 (%)\tTime w.r.t. Wall Time run_0 (s)\t"
                f"GFLOPS run_0\n1\tx - moved.c:1-5\t{100 * moved_s / total:.2f}\t{moved_s}\t"
                f"{gflops}\n2\tx - slower.c:1-5\t{100 * slower_s / total:.2f}\t{slower_s}\t1\n")

    before = night(2, 1, 10)
    store = build(tmp_path, "{app}/{night}.tsv", {
        f"x/{number}.tsv": text
        for number, text in enumerate([before, before, before, night(22, 1, 15)], 1)})
    rows = by_loop(query("compare", store, "--where", "night=4"))
    assert (rows["moved.c:1"]["verdict"], rows["slower.c:1"]["verdict"]) == ("moved", "slower")
    assert last_word(loopfold("compare", store).stdout, "night=4 ") == "moved.c:1"
    assert query("history", store, "--over", "night")[-1]["mostly_in"] == "moved.c:1"
    page = PageData(store)
    assert page.cause(page.app["regressions"]["worst"]["cause"]) == ("moved.c:1", 20)


def test_the_digests_put_the_hottest_and_the_changed_first(tmp_path):
    """big.c gains the most seconds, but too small a share of its time to have changed."""
    def night(big_s, small_s):
        return report([("big.c:1-5", big_s, "big"), ("small.c:1-5", small_s, "small"),
                       ("mid.c:1-5", 50, "mid")], 20)

    store = nights(tmp_path, night(200, 2), night(208, 4))
    assert [(row["loop"], row["config"]) for row in digest(store, "hotspots")] == [
        ("big.c:1", "night=2"), ("mid.c:1", "night=1"), ("<outside loops>", "night=1"),
        ("small.c:1", "night=2")]
    assert [row["loop"] for row in digest(store, "compare")][:3] == [
        "<application>", "small.c:1", "big.c:1"]


def test_a_series_is_judged_at_the_best_layout_of_its_most_workers(tmp_path):
    layouts = {f"{processes}x{threads}": scaled("flow", processes, threads)
               for processes, threads in ((1, 1), (4, 1), (1, 4), (2, 2))}
    store = from_experiments(tmp_path, "flow", {"flow": experiment(layouts, "multirun")})
    for command in ("best", "scaling"):
        assert {row["config"] for row in query(command, store) if row["best_layout"]} == {
            "1x1", "1x4"}
    assert re.findall(r"Each loop at .*", loopfold("scaling", store).stdout) == [
        "Each loop at 4 workers (1x4)"]
    rows = digest(store, "scaling")
    assert {row["config"] for row in rows} == {"1x4"} and rows[1]["loop"] == "grid.cpp:40"
    page = PageData(store)
    loss, = page.app["losses"]
    assert page.texts[loss["config"]] == "1x4"
    assert page.cause(loss["causes"][0]) == ("grid.cpp:40", approx(2.4))


def test_the_worst_series_leads_with_the_loop_that_loses_most(tmp_path):
    """Variant n has 3n s in io.c and 4 s in log.c that do not scale."""
    store = build(tmp_path, "{variant}/{threads}.tsv", {
        f"{variant}/{threads}.tsv": report([("a.c:1-5", 80 / threads, "solve"),
                                            ("io.c:1-5", 3 * variant, "dump"),
                                            ("log.c:1-5", 4, "log")], 0, threads)
        for variant in (1, 2, 4, 3) for threads in (1, 4)}, scaling={"over": "threads"})
    overview = loopfold("scaling", store).stdout.splitlines()[2:6]
    assert [(line.split()[0], line.split()[-1]) for line in overview] == [
        ("variant=4", "io.c:1"), ("variant=3", "io.c:1"), ("variant=2", "io.c:1"),
        ("variant=1", "log.c:1")]
    page = PageData(store)
    worst = page.app["losses"][page.app["worst_loss"]]
    assert "variant=4" in page.texts[worst["config"]]
    assert list(map(page.cause, worst["causes"])) == [("io.c:1", 9), ("log.c:1", 3)]


def test_a_dip_along_a_series_is_shown_beside_its_end(tmp_path):
    store = build(tmp_path, "{threads}.tsv", {
        f"{threads}.tsv": report([("a.c:1-5", time)], 0, threads)
        for threads, time in ((1, 80), (2, 40), (4, 40), (8, 11))}, scaling={"over": "threads"})
    assert re.findall(r"Each loop at (\d+)", loopfold("scaling", store).stdout) == ["4", "8"]


def test_a_module_is_given_the_time_that_its_loops_leave(tmp_path):
    """libc has memset's 0.25 s as a loop, and the executable has nothing but loops."""
    store = from_experiments(tmp_path, "{variant}/{repeat}", {
        f"{variant}/{repeat}": experiment(Run("heat", kernels(), {"libc.so.6": seconds + noise}))
        for variant, seconds in (("a", 2), ("b", 9)) for repeat, noise in enumerate((-0.1, 0.1))})
    assert re.findall(r"Outside the loops, by module: (.*)", loopfold("top", store).stdout) == [
        "libc.so.6 2.00 s.", "libc.so.6 9.00 s."]
    assert re.search(r"\n<outside loops> .* \+7.00 +100.0", loopfold("compare", store).stdout)


def test_the_first_advice_is_for_the_fastest_config(tmp_path):
    store = from_experiments(tmp_path, "{variant}", {
        "a": experiment(Run("heat", kernels(12, 4))), "b": experiment(Run("heat", kernels(2, 8)))})
    first = query("advise", store, "--where", "variant=b")[0]
    page = PageData(store)
    advice = page.app["first_advice"]
    assert [page.texts[advice[key]] for key in ("config", "part", "lever")] == [
        "variant=b", "grid.cpp:40", "vectorise"] == [first["config"], first["loop"], first["lever"]]
    assert advice["gain_bound"] == approx(first["gain_bound"], rel=1e-5)


def test_the_history_opens_on_the_largest_step(tmp_path):
    steps = {1: 1.2, 2: 1.9, 4: 1.4}
    store = build(tmp_path, "{night}/{threads}.tsv", {
        f"{night}/{threads}.tsv": report([("a.c:1-5", 40 * (step if night == 3 else 1))], 0)
        for night in (1, 2, 3) for threads, step in steps.items()})
    assert "at threads=2" in loopfold("history", store, "--over", "night").stdout.splitlines()[0]
    page = PageData(store)
    assert page.texts[page.app["step_config"]] == "night=1,threads=2"


def test_the_report_does_without_what_has_no_answer(tmp_path):
    page = PageData(nights(tmp_path, report([OLD], 2)))
    assert "stats" in page.app and not {"scaling", "compare", "history"} & set(page.app)


@pytest.mark.parametrize("column", ["compare/config", "scaling/workers", "stats/stddev_s"])
def test_the_report_fails_on_a_damaged_answer(tmp_path, column):
    store = build(tmp_path, "{threads}.tsv",
                  {f"{threads}.tsv": report([OLD], 2, threads) for threads in (1, 2)},
                  scaling={"over": "threads"})
    with h5py.File(store, "r") as file:
        at = file[column].id.get_offset()
    damaged = bytearray(store.read_bytes())
    damaged[at] ^= 1
    done = loopfold("report", write(store, bytes(damaged)), "-o", "-", status=1)
    assert "damaged" in done.stderr and not done.stdout
