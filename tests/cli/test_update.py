"""Updates and merges, and what protects a store that holds the only copy."""

import gzip
import os
import random
import shutil

import pytest

from oneview import experiment
from stores import PATTERN, REQUESTS, assert_identical, assert_same_tables, small_campaign
from support import ROOT, SHARED, loopfold, loops_report, named, needs_shared, seeds, table, write


def report(time):
    return loops_report([("a.c:10-12", time)])


def times(store):
    return named(store, "samples").query("loop == 'a.c:10'").time_s.tolist()


def update(folder, *arguments, status=0):
    return loopfold("aggregate", *arguments, "-o", "s.h5", "--update", cwd=folder, status=status)


@pytest.mark.parametrize("seed", seeds(2, 20))
def test_any_split_gives_the_tables_of_one_aggregation(tmp_path, seed):
    rng = random.Random(seed)
    whole, work = tmp_path / "whole", tmp_path / "work"
    small_campaign(whole, seed, loops=rng.randint(1, 40), repeats=2)
    # The files are dealt out one by one, which would tear an experiment apart.
    shutil.copytree(ROOT / "data", whole / "runs/samples", ignore=shutil.ignore_patterns("made-up"))
    write(whole / "runs/samples/copy.txt", (ROOT / "data/amg-loops.txt").read_bytes())
    write(whole / "runs/samples/bad.tsv", report(7).replace("7.00\t1", "x\t1"))
    inputs = [PATTERN, "runs/samples/*"]
    requests = {"compare": REQUESTS["compare"]}

    def aggregate(folder, job, store, *options):
        write(folder / "job.json", job)
        return loopfold("aggregate", "-j", "job.json", "-o", store, "--allow-rejected", *options,
                        cwd=folder, ranks=rng.choice([None, 2, 3, 5]))

    aggregate(whole, {"inputs": inputs, **requests}, "s.h5")
    files = sorted(path for path in whole.glob("runs/**/*") if path.is_file())
    rng.shuffle(files)
    cuts = sorted(rng.sample(range(4, len(files) - 4, 4), rng.randint(1, 4)))
    stores = []
    for first, end in zip([0, *cuts], [*cuts, len(files)]):
        if not stores or rng.random() < 0.5:
            stores.append(f"part{len(stores)}.h5")
        if rng.random() < 0.5:
            shutil.rmtree(work / "runs", ignore_errors=True)
        for path in files[first:end]:
            write(work / path.relative_to(whole), path.read_bytes())
        aggregate(work, {"inputs": inputs}, stores[-1], "--update")
    shutil.rmtree(work / "runs")
    rng.shuffle(stores)
    if rng.random() < 0.5:
        (work / stores.pop()).rename(work / "s.h5")
    aggregate(work, {"inputs": stores, **requests}, "s.h5", "--update")
    assert_same_tables(whole / "s.h5", work / "s.h5")


@needs_shared
def test_real_experiments_come_back_whole_from_a_store(tmp_path):
    loopfold("aggregate", SHARED / "experiments", SHARED / "reports", "-o", tmp_path / "a.h5",
             status=3)
    loopfold("aggregate", tmp_path / "a.h5", "-o", tmp_path / "b.h5", ranks=3)
    assert_identical(tmp_path / "a.h5", tmp_path / "b.h5")


def test_nothing_new_parses_nothing(tmp_path):
    job = small_campaign(tmp_path)
    assert "48 parsed" in update(tmp_path, "-j", job).stderr
    shutil.copy(tmp_path / "s.h5", tmp_path / "first.h5")
    assert "0 parsed, 48 reused" in update(tmp_path, "-j", job).stderr
    assert_identical(tmp_path / "first.h5", tmp_path / "s.h5")
    # With no job, the store's own requests stand.
    assert "0 parsed, 48 kept" in update(tmp_path).stderr
    assert_identical(tmp_path / "first.h5", tmp_path / "s.h5")


def test_changed_is_replaced_and_gone_is_kept(tmp_path):
    changed = write(tmp_path / "runs/a.tsv", report(1))
    write(tmp_path / "runs/b.tsv", report(2))
    update(tmp_path, "runs", "--label", "tag=old")
    before = changed.stat()
    write(changed, report(5))
    os.utime(changed, ns=(before.st_atime_ns, before.st_mtime_ns))
    (tmp_path / "runs/b.tsv").unlink()
    message = update(tmp_path, "./runs/", "--label", "tag=old").stderr
    assert "1 of them in place of an older one" in message
    assert f"replaced: {changed} (tag=old)" in message
    assert times(tmp_path / "s.h5") == [5, 2]


def test_a_report_that_moved_counts_twice_only_with_other_labels_and_a_warning(tmp_path):
    write(tmp_path / "a.tsv", report(1))
    update(tmp_path, "a.tsv")
    (tmp_path / "a.tsv").rename(tmp_path / "b.tsv")
    assert "warning" not in update(tmp_path, "b.tsv").stderr and times(tmp_path / "s.h5") == [1]
    (tmp_path / "b.tsv").rename(tmp_path / "c.tsv")
    assert "both count" in update(tmp_path, "c.tsv", "--label", "tag=x").stderr
    assert times(tmp_path / "s.h5") == [1, 1]


def test_an_experiment_that_is_partly_deleted_keeps_its_runs(tmp_path):
    for name, text in experiment(runs=(("one", 1), ("two", 2), ("four", 4))).items():
        if name.startswith("shared"):
            write(tmp_path / "x" / name, text)
    update(tmp_path, "x")
    for folder in tmp_path.glob("x/shared/*run_2"):
        shutil.rmtree(folder)
    assert "partly deleted" in update(tmp_path, "x").stderr
    assert len(table(tmp_path / "s.h5", "runs")) == 3


@pytest.mark.parametrize("inputs", [[], ["s.h5"]])
def test_a_store_is_relabelled_in_place(tmp_path, inputs):
    update(tmp_path, write(tmp_path / "a.tsv", report(1)), "--label", "night=1")
    update(tmp_path, *inputs, "--label", "app=amg")
    assert table(tmp_path / "s.h5", "runs/labels").values.tolist() == [["amg", "1"]]


def test_what_a_merge_leaves_out_is_pointed_out(tmp_path):
    loopfold("aggregate", "-j", small_campaign(tmp_path), "-o", tmp_path / "runs/old.h5")
    message = loopfold("aggregate", "runs/old.h5", "-o", "a.h5", cwd=tmp_path).stderr
    assert "not carried over" in message
    assert "old.h5 is a store" in loopfold("aggregate", "runs", "-o", "b.h5", cwd=tmp_path).stderr


def test_a_repeat_that_is_given_twice_is_pointed_out(tmp_path):
    write(tmp_path / "r1.tsv", report(1))
    write(tmp_path / "r1.txt", report(1) + "\n")
    assert "repeat=1 too" in update(tmp_path, "r{repeat}.t*").stderr


def test_compressing_old_reports_does_not_count_them_twice(tmp_path):
    update(tmp_path, write(tmp_path / "runs/a.tsv", report(1)).parent)
    write(tmp_path / "runs/a.tsv.gz", gzip.compress(report(1).encode()))
    (tmp_path / "runs/a.tsv").unlink()
    update(tmp_path, "runs")
    assert times(tmp_path / "s.h5") == [1]


def test_a_job_may_still_name_what_was_deleted(tmp_path):
    write(tmp_path / "runs/a.tsv", report(1))
    write(tmp_path / "b.tsv", report(2))
    update(tmp_path, "runs", "b.tsv")
    shutil.rmtree(tmp_path / "runs")
    (tmp_path / "b.tsv").unlink()
    update(tmp_path, "runs", "b.tsv")
    assert sorted(times(tmp_path / "s.h5")) == [1, 2]
    update(tmp_path, "runs", "typo.tsv", status=3)


def test_a_report_that_goes_bad_keeps_its_runs_and_is_tried_again(tmp_path):
    write(tmp_path / "runs/a.tsv", report(1))
    update(tmp_path, "runs")
    write(tmp_path / "runs/a.tsv", "")
    for _ in range(2):
        assert "earlier runs are kept" in update(tmp_path, "runs", status=3).stderr
        assert times(tmp_path / "s.h5") == [1]
        assert table(tmp_path / "s.h5", "exports").status.tolist() == ["ok", "rejected"]
    write(tmp_path / "runs/a.tsv", report(3))
    update(tmp_path, "runs")
    assert times(tmp_path / "s.h5") == [3] and len(table(tmp_path / "s.h5", "exports")) == 1


def test_a_duplicate_takes_over_when_its_original_changes(tmp_path):
    write(tmp_path / "runs/a.tsv", report(1))
    write(tmp_path / "runs/b.tsv", report(1))
    update(tmp_path, "runs")
    write(tmp_path / "runs/a.tsv", report(2))
    (tmp_path / "runs/b.tsv").unlink()
    update(tmp_path, "runs")
    assert times(tmp_path / "s.h5") == [2, 1]


def test_stores_with_different_exports_under_one_path_lose_neither(tmp_path):
    for night in (1, 2, 3):
        write(tmp_path / "run.tsv", report(night))
        loopfold("aggregate", "run.tsv", "-o", f"{night}.h5", cwd=tmp_path)
    for _ in range(2):
        for night in (1, 2, 3):
            update(tmp_path, f"{night}.h5", "--label", f"night={night}")
    nights = table(tmp_path / "s.h5", "runs/labels").night.astype(int).tolist()
    assert sorted(nights) == [1, 2, 3] and times(tmp_path / "s.h5") == nights
    assert table(tmp_path / "s.h5", "exports").path.is_unique


def test_a_store_is_relabelled_and_compared_afresh_without_its_reports(tmp_path):
    small_campaign(tmp_path)
    loopfold("aggregate", PATTERN, "-o", "old.h5", cwd=tmp_path)
    shutil.rmtree(tmp_path / "runs")
    before = (tmp_path / "old.h5").read_bytes()
    write(tmp_path / "job.json", {"inputs": [{"path": "old.h5", "labels": {"machine": "m"}}],
                                  **REQUESTS})
    loopfold("aggregate", "-j", "job.json", "-o", "new.h5", cwd=tmp_path)
    assert set(table(tmp_path / "new.h5", "runs/labels").machine) == {"m"}
    slower = named(tmp_path / "new.h5", "compare").query("verdict == 'slower'")
    assert {name for name in slower.loop if name[0] != "<"} == {"mesh.c:30", "solver.c:30"}
    assert (tmp_path / "old.h5").read_bytes() == before
    assert "both an input and the output" in loopfold(
        "aggregate", "old.h5", "-o", "./old.h5", "--force", cwd=tmp_path, status=2).stderr


def test_runs_are_dropped_only_with_force(tmp_path):
    for name, time in (("a", 1), ("b", 2)):
        write(tmp_path / f"{name}.tsv", report(time))
    for inputs in (["a.tsv"], ["a.tsv"], ["a.tsv", "b.tsv"], ["."]):
        loopfold("aggregate", *inputs, "-o", "s.h5", cwd=tmp_path)
    done = loopfold("aggregate", "a.tsv", "-o", "s.h5", cwd=tmp_path, status=1)
    assert "b.tsv" in done.stderr and "--force" in done.stderr
    assert times(tmp_path / "s.h5") == [1, 2]
    loopfold("aggregate", "a.tsv", "-o", "s.h5", "--force", cwd=tmp_path)
    assert times(tmp_path / "s.h5") == [1]


@pytest.mark.parametrize("option", [[], ["--force"], ["--update"]])
def test_what_is_not_a_store_is_never_overwritten(tmp_path, option):
    write(tmp_path / "a.tsv", report(1))
    (tmp_path / "folder").mkdir()
    os.mkfifo(tmp_path / "fifo")
    for output in ("a.tsv", "folder", "fifo"):
        done = loopfold("aggregate", "a.tsv", "-o", output, *option, cwd=tmp_path, status=1)
        assert "not a loopfold store" in done.stderr
    assert (tmp_path / "a.tsv").read_text() == report(1)
    assert sorted(os.listdir(tmp_path)) == ["a.tsv", "fifo", "folder"]
