"""Loops are followed through edits, on histories whose right answers are known."""

import random
import re
import subprocess
import sys
from collections import Counter

import pytest
from pytest import approx

from edits import edited_store
from support import (PROGRAM, ROOT, SHARED, cases, loopfold, loops_report, needs_shared, query,
                     table, write)

sys.path.append(str(ROOT / "tests" / "bench"))
from histories import write_history  # noqa: E402
from scores import count_pairs, observations, right_pct  # noqa: E402


def aggregate(folder, name="s.h5", **options):
    loopfold("aggregate", "-j", folder / "job.json", "-o", folder / name, **options)
    return folder / name


def make_nightly(folder, *options):
    subprocess.run([sys.executable, SHARED / "bench/make-nightly", folder, *map(str, options)],
                   check=True, timeout=300)


@needs_shared
@pytest.mark.parametrize("seed, nights, least_pct",
                         cases([(1, 365, 99.5)],
                               [*((seed, 365, 99.5) for seed in range(2, 11)), (1, 3650, 99)]))
def test_nightly_observations_are_in_their_loops(tmp_path, seed, nights, least_pct):
    make_nightly(tmp_path, "--seed", seed, "--nights", nights)
    assert right_pct(observations(PROGRAM, aggregate(tmp_path))) >= least_pct


def test_a_year_of_harder_edits(tmp_path):
    write_history(tmp_path, seed=1, nights=365, edits=1)
    assert right_pct(observations(PROGRAM, aggregate(tmp_path))) >= 93


def test_two_builds_ten_edits_apart(tmp_path):
    counts = Counter()
    for seed in range(1, 11):
        write_history(tmp_path / str(seed), seed, nights=2, edits=10)
        counts += count_pairs(observations(PROGRAM, aggregate(tmp_path / str(seed))))
    assert counts["right"] > 0.98 * counts["both"] and counts["wrong"] < 0.005 * counts["both"]


def test_ranks_order_and_ids_do_not_matter(tmp_path):
    first, second = tmp_path / "first", tmp_path / "second"
    write_history(first, seed=2, nights=60, edits=3)
    write(second / "job.json", (first / "job.json").read_text())
    rng = random.Random(1)
    nights = sorted(path.name for path in (first / "runs").iterdir())
    for night, other in zip(nights, rng.sample(nights, len(nights))):
        ids = iter(rng.sample(range(10_000), 10_000))
        text = (first / "runs" / night / "lprof_loops.csv").read_text()
        write(second / "runs" / other / "lprof_loops.csv",
              re.sub(r"(?m)^\d+", lambda _: str(next(ids)), text))
    stores = aggregate(first), aggregate(second, ranks=3)
    assert table(stores[0], "sites").equals(table(stores[1], "sites"))
    uses = [Counter(table(store, "observations").site) for store in stores]
    assert uses[0] == uses[1]


@needs_shared
def test_two_loops_of_one_run_are_not_pooled(tmp_path):
    store = tmp_path / "s.h5"
    loopfold("aggregate", "{night}.txt", "-o", store, cwd=SHARED / "cases/pooled-loops")
    rows = query("top", store, "--where", "night=1")
    assert [row["median_s"] for row in rows if row["kind"] == "loop"] == approx([30, 20, 10, 5])


@needs_shared
def test_shifted_loops_match_although_their_nests_are_missed(tmp_path):
    store = tmp_path / "s.h5"
    loopfold("aggregate", "old", "new", "-o", store, cwd=SHARED / "cases/shifted-loops")
    rows = [row for row in query("compare", store, "--baseline", "old")
            if row["kind"] == "loop" and row["verdict"] != "only_base"]
    assert len(rows) == 7
    assert [(row["loop"], row["base_time_s"], row["time_s"]) for row in rows
            if row["verdict"] != "same"] == [("mg.c:1006", approx(1), approx(1.3))]


@pytest.fixture
def edited(tmp_path):
    return edited_store(tmp_path)


@pytest.mark.parametrize("command", ["top", "advise"])
def test_a_question_about_one_config_gives_its_own_lines(edited, command):
    for version, lines in (("old", (40, 41)), ("new", (45, 46))):
        assert {(row["first_line"], row["last_line"])
                for row in query(command, edited, "--where", f"v={version}")
                if row["loop"] == "a.c:40"} == {lines}


@pytest.mark.parametrize("command", ["top", "advise", "explain"])
def test_people_see_a_loop_under_the_lines_of_the_config(tmp_path, command):
    edited = edited_store(tmp_path, old="previous")  # so that `new` is set against nothing
    text = loopfold(command, edited, "--where", "v=new", "--top", "0").stdout
    assert "a.c:45-46" in text and "a.c:40" not in text and "b.c:7 " in text


def test_a_compiler_that_drops_a_first_line_gives_other_lines_too(tmp_path):
    for name, place in (("gcc", "a.c:10-20"), ("icx", "a.c:12-20")):
        write(tmp_path / f"{name}.txt", loops_report([(place, 8)]))
    loopfold("aggregate", "{v}.txt", "-o", "s.h5", cwd=tmp_path)
    assert "a.c:12-20" in loopfold("top", tmp_path / "s.h5", "--where", "v=icx").stdout
    assert "a.c:10 " in loopfold("top", tmp_path / "s.h5", "--where", "v=gcc").stdout


def test_show_finds_a_loop_by_the_lines_of_any_build_and_says_which(edited):
    text = loopfold("show", edited, "a.c:45", "--where", "v=old").stdout
    assert "a.c:40" in text and re.search(r"It holds a.c:45 only in: (v=)?new\.", text)
    for version, loops in (("old", ["a.c:15", "a.c:10"]), ("new", ["a.c:10", "a.c:15"])):
        assert [row["loop"] for row in query("show", edited, "a.c:16", "--where", f"v={version}")
                if row["kind"] == "loop"] == loops


def test_compare_marks_the_pairs_that_an_edit_lies_between(edited):
    words = "compare", edited, "--by", "v", "--baseline", "old"
    rows = {row["loop"]: (row["edited"], row["base_lines"], row["lines"]) for row in query(*words)}
    assert rows["a.c:10"] == (1, "10-13", "15-18") and rows["b.c:7"] == (0, "7-9", "7-9")
    assert "edited: 10-13 to 15-18" in loopfold(*words, "--top", "0").stdout
