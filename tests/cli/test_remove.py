"""Taking exports and rejections out of a store."""

import shutil

import pytest

from stores import assert_same_runs
from support import ROOT, loopfold, loops_report, table, write

BAD = loops_report([("a.c:10-12", 4)]).replace("4.00\t1", "x\t1")


def report(time):
    return loops_report([("a.c:10-12", time)])


def update(folder, *arguments, status=0):
    return loopfold("aggregate", *(arguments or ["runs/{night}.tsv"]), "-o", "s.h5", "--update",
                    cwd=folder, status=status)


def remove(folder, *arguments, status=0):
    return loopfold("remove", "s.h5", *arguments, cwd=folder, status=status)


def nights(folder):
    return "".join(table(folder / "s.h5", "runs/labels").night)


@pytest.fixture(name="folder")
def three_nights(tmp_path):
    for night in (1, 2, 3):
        write(tmp_path / f"runs/{night}.tsv", report(night))
    update(tmp_path)
    return tmp_path


def test_the_rest_is_as_if_the_export_had_never_been_there(folder):
    assert f"removed: {folder}/runs/2.tsv (night=2)" in remove(folder, "--where", "night=2").stderr
    loopfold("aggregate", "runs/{night}.tsv", "-o", "all.h5", cwd=folder)
    (folder / "runs/2.tsv").unlink()
    loopfold("aggregate", "runs/{night}.tsv", "-o", "rest.h5", cwd=folder)
    assert_same_runs(folder / "rest.h5", folder / "s.h5")
    assert "1 left out as removed" in update(folder, "all.h5").stderr and nights(folder) == "13"


def test_the_ranks_of_a_launcher_remove_together(folder):
    said = loopfold("remove", "s.h5", "--where", "night=2", cwd=folder, ranks=3).stderr
    assert said.count("removed: ") == 1 and nights(folder) == "13"
    refused = loopfold("remove", "s.h5", "--where", "day=2", cwd=folder, ranks=3, status=2).stderr
    assert refused.count("error: ") == 1


def test_an_update_brings_it_back_only_once_its_content_changes(folder):
    remove(folder, "--where", "night>1")
    assert "2 left out as removed" in update(folder).stderr
    (folder / "runs/3.tsv").rename(folder / "runs/3.txt")
    write(folder / "runs/2.tsv", report(2))
    update(folder, "runs/{night}.t*", "--recheck")
    assert nights(folder) == "1"
    write(folder / "runs/2.tsv", report(20))
    assert "2.tsv was removed, but is added again" in update(folder).stderr
    assert nights(folder) == "12" and "again" not in update(folder).stderr


def test_another_nights_report_in_the_file_of_a_removed_one_is_simply_new(folder):
    remove(folder, "--where", "night=3")
    done = update(folder, write(folder / "runs/3.tsv", report(4)), "--label", "night=4")
    assert "again" not in done.stderr and nights(folder) == "124"


def test_quiet_leaves_what_went_or_that_nothing_did(folder):
    assert remove(folder, "-q", "--where", "night=3").stderr.count("\n") == 1
    assert "nothing of the kind" in remove(folder, "-q", "--rejected").stderr


def test_a_merge_into_a_new_store_is_the_way_back(folder):
    remove(folder, "--where", "night>1")
    write(folder / "job.json", {"inputs": ["s.h5", {"path": "runs/2.tsv", "labels": {"night": 2}}]})
    loopfold("aggregate", "-j", "job.json", "-o", "new.h5", cwd=folder)
    (folder / "new.h5").rename(folder / "s.h5")
    update(folder, "-j", write(folder / "job.json", {"inputs": ["runs/{night}.tsv"]}))
    assert nights(folder) == "12"


def test_a_duplicate_goes_with_its_original_but_a_copy_under_other_labels_stays(folder):
    update(folder, shutil.copy(folder / "runs/2.tsv", folder / "copy.tsv"), "--label", "night=2")
    update(folder, shutil.copy(folder / "runs/2.tsv", folder / "runs/5.tsv"), "--label", "night=5")
    remove(folder, "--where", "night=2")
    update(folder)
    assert nights(folder) == "135" and len(table(folder / "s.h5", "exports")) == 3


def test_rejections_go_and_stay_out_until_they_change(folder):
    for night in (4, 5):
        write(folder / f"runs/{night}.tsv", BAD)
    update(folder, status=3)
    remove(folder, "--rejected", "--where", "night=4")
    assert table(folder / "s.h5", "exports").path.iloc[3:].tolist() == [f"{folder}/runs/5.tsv"]
    remove(folder, "--rejected")
    for options in ([], ["--recheck"]):
        update(folder, "runs/{night}.tsv", *options)
    assert set(table(folder / "s.h5", "exports").status) == {"ok"} and nights(folder) == "123"
    write(folder / "runs/4.tsv", report(4))
    write(folder / "runs/5.tsv", BAD + "\n")
    update(folder, status=3)
    assert nights(folder) == "1234"


@pytest.mark.parametrize("options, status, message", [
    ([], 2, "say what to remove"), (["--dry-run"], 2, "say what to remove"),
    (["--where", "night>0"], 2, "every run"), (["--where", "night>9"], 1, "no run has"),
    (["--where", "nigth=1"], 2, "night"), (["--where", "night=2", "--dry-run"], 0, "dry run")])
def test_what_changes_nothing(folder, options, status, message):
    before = (folder / "s.h5").read_bytes()
    done = remove(folder, *options, status=status)
    assert message in done.stderr and (folder / "s.h5").read_bytes() == before
    assert status or done.stdout.split()[:3] == ["remove", f"{folder}/runs/2.tsv", "night=2"]


def test_an_export_goes_only_whole(folder):
    update(folder, ROOT / "data/amg-compare.txt")
    assert "only be removed whole" in remove(folder, "--where", "name=orig_DDR", status=2).stderr


def test_a_store_that_is_not_there_is_not_made(tmp_path):
    assert "s.h5" in remove(tmp_path, "--rejected", status=1).stderr
    assert not list(tmp_path.iterdir())
