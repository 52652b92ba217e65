"""An update takes nothing away unless it is asked to, doubles no run, and says what it changed."""

import gzip
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import h5py
import numpy as np
import pytest
import xarray

from oneview import Run, experiment, profiled_experiment
from stores import assert_same_runs, faults, litter
from support import (PROGRAM, ROOT, SHARED, cases, loopfold, loops_report, named, needs_shared,
                     table, write)


def report(time):
    return loops_report([("a.c:10-12", time)])


def update(folder, *arguments, **options):
    return loopfold("aggregate", *arguments, "-o", "s.h5", "--update", cwd=folder, **options)


def runs(folder, key="night"):
    """The label and the time of each run."""
    times = named(folder / "s.h5", "samples").query("loop == 'a.c:10'").time_s
    return list(zip(table(folder / "s.h5", "runs/labels")[key], times))


def write_experiment(folder, **options):
    for name, text in experiment(**options).items():
        write(folder / name, text)
    return folder


def snapshot(folder):
    return shutil.copy(folder / "s.h5", folder / "before.h5")


@pytest.fixture
def nights(tmp_path):
    for night in (1, 2):
        update(tmp_path, write(tmp_path / f"runs/{night}.tsv", report(night)),
               "--label", f"night={night}")
    return tmp_path


def test_an_empty_list_relabels_nothing(nights):
    done = update(nights, "--files-from", "-", "--label", "night=3", input="")
    assert "empty" in done.stderr and runs(nights) == [("1", 1), ("2", 2)]


@pytest.mark.parametrize("inputs", [[], ["s.h5"]])
def test_a_relabel_in_place_needs_force_to_erase_what_tells_runs_apart(nights, inputs):
    before = (nights / "s.h5").read_bytes()
    assert "--force" in update(nights, *inputs, "--label", "night=3", status=2).stderr
    assert (nights / "s.h5").read_bytes() == before
    message = update(nights, *inputs, "--label", "night=3", "--force").stderr
    assert "'night' from 1 to 3" in message and "'night' from 2 to 3" in message
    assert runs(nights) == [("3", 1), ("3", 2)]


def test_a_relabel_in_place_that_loses_nothing_says_what_it_overwrites(nights):
    message = update(nights, "--label", "site=lion").stderr
    assert "2 relabelled" in message and "warning" not in message
    assert "relabelled" not in update(nights, "--label", "site=lion").stderr
    assert "'site' from lion to lyon" in update(nights, "--label", "site=lyon").stderr
    assert runs(nights, "site") == [("lyon", 1), ("lyon", 2)]


def test_a_relabel_in_place_names_a_store_that_is_not_there(tmp_path):
    assert "s.h5: No such file" in update(tmp_path, "--label", "site=lyon", status=1).stderr


def test_apps_are_joined_without_force(tmp_path):
    for time, app in enumerate("ab", 1):
        write(tmp_path / f"{app}.tsv", report(time))
    update(tmp_path, "{app}.tsv")
    update(tmp_path, "--label", "app=one")
    assert runs(tmp_path, "app") == [("one", 1), ("one", 2)]


def test_labels_of_single_runs_are_protected_too(tmp_path):
    shutil.copy(ROOT / "data/amg-compare.txt", tmp_path)
    labels = {"gcc_1_DDR": {"memory": "ddr"}, "gcc_1_HBM": {"memory": "hbm"}}
    job = write(tmp_path / "job.json", {"inputs": [{"path": "amg-compare.txt", "runs": labels}]})
    update(tmp_path, "-j", job)
    update(tmp_path, "--label", "memory=ddr", status=2)
    update(tmp_path, "-j", write(job, {"inputs": ["amg-compare.txt"]}))
    assert "ddr" in set(table(tmp_path / "s.h5", "runs/labels").memory)


def test_tonights_label_does_not_reach_earlier_reports(nights):
    write(nights / "runs/3.tsv", report(3))
    assert "keep their label 'night'" in update(nights, "runs", "--label", "night=3").stderr
    assert "keep their label 'night'" in update(nights, "runs").stderr
    assert runs(nights) == [("1", 1), ("2", 2), ("3", 3)]
    assert "drops the label 'night' where it was 2" in update(nights, "runs", "--force").stderr
    assert "night" not in table(nights / "s.h5", "runs/labels")


def test_an_edit_of_the_job_relabels_unless_it_makes_two_values_one(tmp_path):
    def job(first):
        return write(tmp_path / "job.json", {"inputs": [
            {"path": write(tmp_path / f"{time}.tsv", report(time)).name, "labels": {"cc": value}}
            for time, value in ((1, first), (2, "icx"))]})

    update(tmp_path, "-j", job("gc"))
    assert "'cc' from gc to gcc" in update(tmp_path, "-j", job("gcc")).stderr
    assert "--force" in update(tmp_path, "-j", job("icx")).stderr
    assert runs(tmp_path, "cc") == [("gcc", 1), ("icx", 2)]


def test_one_file_name_each_night_keeps_every_night(tmp_path):
    times = [5, 7, 5, 8, 6, 4, 9, 3, 2, 1]
    for night, time in enumerate(times, 1):
        update(tmp_path, write(tmp_path / "latest.txt", report(time)), "--label", f"night={night}")
    update(tmp_path, "latest.txt", "--label", "night=11", "--recheck")
    assert runs(tmp_path) == [(str(night), time) for night, time in enumerate(times, 1)]
    update(tmp_path, write(tmp_path / "latest.txt", report(70)), "--label", "night=2")
    assert runs(tmp_path)[:3] == [("1", 5), ("2", 70), ("3", 5)]


def test_two_jobs_with_their_own_file_of_one_name_replace_only_their_own(tmp_path):
    def run(name, time):
        write(tmp_path / name / "a.txt", report(time))
        update(tmp_path, "-j", write(tmp_path / name / "job.json", {"inputs": ["a.txt"]}))
        return sorted(time for _, time in runs(tmp_path, "app"))

    assert [run("one", 1), run("two", 2), run("one", 1), run("two", 3), run("one", 4)] == [
        [1], [1, 2], [1, 2], [1, 3], [3, 4]]


def test_a_project_that_moves_is_known_again(tmp_path):
    write(tmp_path / "old/a.txt", report(1))
    update(tmp_path / "old", "-j", write(tmp_path / "old/job.json", {"inputs": ["a.txt"]}))
    folder = shutil.copytree(tmp_path / "old", tmp_path / "new")
    assert "0 parsed, 1 reused" in update(folder, "-j", "job.json").stderr
    write(folder / "a.txt", report(2))
    update(folder, "-j", "job.json")
    assert runs(folder, "app") == [("exec", 2)]


@pytest.mark.parametrize("name", ["amg-loops.txt", "miniqmc-loops.md", "qmckl-scaling.txt"])
def test_a_report_cut_short_does_not_replace_the_whole(tmp_path, name):
    lines = (ROOT / "data" / name).read_text().splitlines(keepends=True)
    update(tmp_path, write(tmp_path / name, "".join(lines)))
    before = snapshot(tmp_path)
    write(tmp_path / name, "".join(lines[:len(lines) - 3]))
    assert "are kept" in update(tmp_path, name, "--allow-rejected").stderr
    assert_same_runs(before, tmp_path / "s.h5")


def test_a_report_that_was_still_being_written_is_completed(tmp_path):
    lines = (ROOT / "data/amg-loops.txt").read_text().splitlines(keepends=True)
    update(tmp_path, write(tmp_path / "a.txt", "".join(lines[:10])))
    assert "stored before" in update(tmp_path, write(tmp_path / "a.txt", "".join(lines))).stderr
    loopfold("aggregate", "a.txt", "-o", "whole.h5", cwd=tmp_path)
    assert_same_runs(tmp_path / "whole.h5", tmp_path / "s.h5")


def prune(root, part):
    for path in root.glob(part):
        shutil.rmtree(path)


@pytest.mark.parametrize("moved", [False, True])
@pytest.mark.parametrize("part", ["RESULTS", "shared", "shared/*run_1"])
def test_a_pruned_experiment_stays_whole_and_single(tmp_path, part, moved):
    root = write_experiment(tmp_path / "runs/x", runs=(("one", 1), ("two", 2)))
    update(tmp_path, "runs")
    before = snapshot(tmp_path)
    prune(root.rename(root.with_name("a")) if moved else root, part)
    for options in ([], [], ["--recheck"], ["--label", "site=lyon"]):
        update(tmp_path, "runs", *options)
        assert_same_runs(before, tmp_path / "s.h5", labels=len(options) < 2)


@needs_shared
@pytest.mark.parametrize("part, moved", cases(
    [("shared", True)], [("shared", False), ("RESULTS", True), ("RESULTS", False)]))
def test_real_experiments_stay_whole_and_single_when_pruned(tmp_path, part, moved):
    for source in (*SHARED.glob("experiments/*/"), *SHARED.glob("studies/*/")):
        if source.is_dir():
            shutil.copytree(source, tmp_path / "runs" / source.name, copy_function=shutil.copyfile)
    subprocess.run(["chmod", "-R", "u+w", tmp_path / "runs"], check=True)
    update(tmp_path, "runs", "--allow-rejected")
    before = snapshot(tmp_path)
    prune(tmp_path / "runs", f"*/{part}")
    folder = (tmp_path / "runs").rename(tmp_path / ("archive" if moved else "runs"))
    for ranks in (3, None):
        update(tmp_path, folder, "--allow-rejected", ranks=ranks)
        assert_same_runs(before, tmp_path / "s.h5")


ISSUES = "shared/run_0/summary_2.json"


def write_profiled(folder, whole=True):
    """Unless it is whole, it lacks a file that the export's hash does not cover."""
    run = Run(issues={("exec", 7): ["Presence of calls"]})
    for name, text in profiled_experiment([run], pages=False).items():
        if whole or name != ISSUES:
            write(folder / name, text)


def has_issues(folder):
    assert len(table(folder / "s.h5", "runs")) == 1
    return (table(folder / "s.h5", "observations").issues > 0).any()


def test_a_file_of_the_profile_that_comes_late_is_read_and_one_that_goes_is_missed(tmp_path):
    write_profiled(tmp_path / "x", whole=False)
    update(tmp_path, "x")
    assert not has_issues(tmp_path)
    write_profiled(tmp_path / "x")
    assert "1 of them stored before" in update(tmp_path, "x").stderr and has_issues(tmp_path)
    (tmp_path / "x" / ISSUES).unlink()
    assert "partly deleted" in update(tmp_path, "x").stderr and has_issues(tmp_path)
    assert "warning" not in update(tmp_path, "x", "--recheck").stderr
    write_profiled(tmp_path / "x")
    assert "warning" not in update(tmp_path, "x").stderr and has_issues(tmp_path)


def test_an_edit_is_taken_but_a_loss_is_not(tmp_path):
    def has_edit():
        return "memcpy" in set(table(tmp_path / "s.h5", "breakdowns/functions/parts").name)

    write_profiled(tmp_path / "x")
    update(tmp_path, "x")
    path = next(tmp_path.glob("x/**/lprof_functions.csv"))
    write(path, path.read_text().replace("memset", "memcpy"))
    assert "1 of them stored before" in update(tmp_path, "x").stderr and has_edit()
    assert "1 reused" in update(tmp_path, "x", "--recheck", "--force").stderr
    (tmp_path / "x" / ISSUES).unlink()
    assert "partly deleted" in update(tmp_path, "x", "--recheck", "--force").stderr
    assert has_issues(tmp_path)


@pytest.mark.parametrize("stored, moved", ["ab", "ba"])
@pytest.mark.parametrize("stored_whole", [False, True])
def test_of_two_copies_the_one_with_the_whole_profile_stands(tmp_path, stored, moved, stored_whole):
    write_profiled(tmp_path / "runs" / stored, stored_whole)
    update(tmp_path, "runs")
    write_profiled(tmp_path / "runs" / moved, not stored_whole)
    loopfold("aggregate", "runs", "-o", "both.h5", cwd=tmp_path)
    shutil.rmtree(tmp_path / "runs" / stored)
    for _ in range(2):
        update(tmp_path, "runs")
        assert has_issues(tmp_path)
    assert_same_runs(tmp_path / "both.h5", tmp_path / "s.h5")


@pytest.mark.parametrize("packed_whole", [False, True])
def test_of_an_archive_and_its_unpacked_copy_the_whole_one_stands(tmp_path, packed_whole):
    write_profiled(tmp_path / "runs/x", packed_whole)
    shutil.make_archive(str(tmp_path / "runs/x"), "tar", tmp_path / "runs", "x")
    shutil.rmtree(tmp_path / "runs/x")
    write_profiled(tmp_path / "runs/x", not packed_whole)
    for _ in range(2):
        update(tmp_path, "runs")
        assert has_issues(tmp_path)


@pytest.mark.parametrize("stores", [["part.h5", "whole.h5"], ["whole.h5", "part.h5"]], ids=str)
def test_a_merge_keeps_the_whole_profile(tmp_path, stores):
    for name in ("part.h5", "whole.h5"):
        write_profiled(tmp_path / "x", name == "whole.h5")
        loopfold("aggregate", "x", "-o", name, cwd=tmp_path)
    (tmp_path / "x" / ISSUES).unlink()
    for name in stores:
        update(tmp_path, name)
    for inputs in (stores, ["x"], ["x", "--recheck"]):
        assert has_issues(tmp_path)
        update(tmp_path, *inputs)
    assert has_issues(tmp_path)


def test_a_whole_experiment_takes_the_place_of_its_stored_remainder(tmp_path):
    prune(write_experiment(tmp_path / "runs/x"), "shared")
    update(tmp_path, "runs")
    shutil.rmtree(tmp_path / "runs/x")
    write_experiment(tmp_path / "runs/y")
    update(tmp_path, "runs")
    loopfold("aggregate", "runs", "-o", "whole.h5", cwd=tmp_path)
    assert_same_runs(tmp_path / "whole.h5", tmp_path / "s.h5")


@pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
@pytest.mark.parametrize("first_night", [False, True])
@pytest.mark.parametrize("locked", ["", "shared", "shared/run_0", "RESULTS",
                                    "shared/lprof_run_0/lprof_loops.csv"])
def test_a_passing_permission_error_neither_loses_nor_doubles(locked, first_night):
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        path = write_experiment(folder / "runs/x") / locked
        program = shutil.copy(PROGRAM, folder)
        subprocess.run(["chmod", "-R", "a+rwX", folder], check=True)
        loopfold("aggregate", "runs", "-o", "whole.h5", cwd=folder)
        for night, mode in enumerate([0, 0o777] if first_night else [0o777, 0, 0o777]):
            path.chmod(mode)
            subprocess.run([program, "aggregate", "runs", "-o", "s.h5", "--update"], cwd=folder,
                           user=54321, capture_output=True, timeout=120, check=False)
            if night or mode:
                assert_same_runs(folder / "whole.h5", folder / "s.h5")


def test_stores_of_one_experiment_merge_into_one_run_though_a_page_was_gzipped(tmp_path):
    page = write_experiment(tmp_path / "x") / "RESULTS/exec_one_html/loops_index.html"
    loopfold("aggregate", "x", "-o", "a.h5", cwd=tmp_path)
    write(page.with_suffix(".html.gz"), gzip.compress(page.read_bytes()))
    page.unlink()
    loopfold("aggregate", "x", "-o", "b.h5", cwd=tmp_path)
    prune(tmp_path / "x", "RESULTS")
    loopfold("aggregate", "x", "-o", "c.h5", cwd=tmp_path)
    for stores in (["c.h5", "b.h5", "a.h5"], ["c.h5"], ["c.h5", "b.h5"]):
        update(tmp_path, *stores)
        assert_same_runs(tmp_path / "a.h5", tmp_path / "s.h5")


def test_a_merge_with_a_relabelled_copy_warns(nights):
    loopfold("aggregate", "s.h5", "--label", "site=lyon", "-o", "copy.h5", cwd=nights)
    done = loopfold("aggregate", "s.h5", "copy.h5", "-o", "both.h5", cwd=nights)
    assert "another export of that path" in done.stderr and "both count" in done.stderr


def test_a_report_that_moves_out_of_reach_of_its_labels_is_not_doubled(nights):
    (nights / "runs").rename(nights / "archive")
    for _ in range(2):
        update(nights, "archive")
        assert runs(nights) == [("1", 1), ("2", 2)]


def add_notes(store):
    with h5py.File(store, "r+") as file:
        file["notes/why"] = "new compiler"
        file["notes"].create_dataset("scores", data=[1.5, 2.5], compression="gzip")
        file["notes"].attrs["by"] = "me"
        file["runs/score"] = [3, 4]
        file["runs/labels/mine"] = [5, 6]
        file["hottest"] = h5py.SoftLink("/digest/hotspots")
        file["elsewhere"] = h5py.ExternalLink("absent.h5", "/x")
        file.attrs["project"] = "heat"
        file["stats/median_s"].attrs["checked"] = np.arange(3)


@pytest.mark.parametrize("line", [
    ["aggregate", "runs", "-o", "s.h5", "--update"], ["aggregate", "runs", "-o", "s.h5"],
    ["remove", "s.h5", "--where", "night=1"]], ids=str)
def test_what_a_user_has_added_is_no_damage_and_is_carried_over(nights, line):
    add_notes(nights / "s.h5")
    loopfold("verify", nights / "s.h5")
    assert "mine" not in loopfold("runs", nights / "s.h5", "--format", "csv").stdout
    for _ in range(2):
        assert "/runs/score of s.h5 is carried over" in loopfold(*line, cwd=nights).stderr
        line = ["aggregate", "-o", "s.h5", "--update"]
    with h5py.File(nights / "s.h5") as file:
        assert file["notes/why"][()] == b"new compiler" and file["notes"].attrs["by"] == "me"
        assert [*file["notes/scores"], *file["runs/score"], *file["runs/labels/mine"]] == [
            1.5, 2.5, 3, 4, 5, 6]
        assert file["hottest"].size and file.get("elsewhere", getlink=True).filename == "absent.h5"
        assert file.attrs["project"] == "heat" and file["stats/median_s"].attrs["checked"][2] == 2


def test_references_in_what_a_user_has_added_still_lead_to_their_objects(nights):
    store = nights / "s.h5"
    scores = xarray.Dataset({"score": ("step", [1.5, 2.5])}, coords={"step": [10, 20]})
    scores.to_netcdf(store, mode="a", group="mine", engine="h5netcdf")
    with h5py.File(store, "r+") as file:
        file.attrs["best"] = file["mine/score"].ref
        links = file.create_dataset("notes/links", (2,), dtype=h5py.ref_dtype)
        links[0] = file["runs/workers"].ref
        file["notes"].attrs["last"] = file["mine/score"].regionref[1:]
    update(nights, write(nights / "runs/3.tsv", report(3)))
    with h5py.File(store, "r+") as file:
        assert file[file.attrs["best"]].name == "/mine/score"
        assert file[file["notes/links"][0]].name == "/runs/workers" and not file["notes/links"][1]
        assert list(file["mine/score"][file["notes"].attrs["last"]]) == [2.5]
        assert file["mine/score"].dims[0][0].name == "/mine/step"
    with xarray.open_dataset(store, group="mine", engine="h5netcdf") as kept:
        assert kept.identical(scores)


def test_a_merge_carries_additions_over_where_their_names_are_free(nights):
    add_notes(nights / "s.h5")
    shutil.copy(nights / "s.h5", nights / "copy.h5")
    done = loopfold("aggregate", "s.h5", "copy.h5", "-o", "both.h5", cwd=nights)
    assert "/notes of" in done.stderr and "not carried over" in done.stderr
    with h5py.File(nights / "both.h5") as file:
        assert file["notes/why"][()] == b"new compiler"


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_dry_run_lists_what_would_happen_and_writes_nothing(nights, ranks):
    write(nights / "runs/2.tsv", report(20))
    write(nights / "runs/3.tsv", report(3))
    write(nights / "runs/4\x1b.tsv", report(4).replace("4.00\t1", "x\t1"))
    before = (nights / "s.h5").read_bytes(), nights.stat().st_mtime_ns
    done = update(nights, "runs/{night}.tsv", "--dry-run", ranks=ranks, status=3)
    assert [line.replace(f"{nights}/", "").split()[:3] for line in done.stdout.splitlines()] == [
        ["keep", "runs/1.tsv", "night=1"], ["replace", "runs/2.tsv", "night=2"],
        ["add", "runs/3.tsv", "night=3"], ["reject", r"runs/4\x1b.tsv", r"night=4\x1b"]]
    assert ((nights / "s.h5").read_bytes(), nights.stat().st_mtime_ns) == before
    assert not litter(nights)


def actions(folder, *inputs):
    return [line.replace(f"{folder}/", "").split()[:2]
            for line in update(folder, *inputs, "--dry-run").stdout.splitlines()]


@pytest.mark.parametrize("was_pruned", [False, True])
def test_what_has_only_moved_is_not_said_to_be_added(tmp_path, was_pruned):
    prune(write_experiment(tmp_path / "runs/x"), "shared" if was_pruned else "nothing")
    update(tmp_path, "runs")
    shutil.rmtree(tmp_path / "runs")
    write_experiment(tmp_path / "archive/x")
    assert actions(tmp_path, "archive") == [["move", "archive/x"], ["keep", "runs/x"]]
    assert "1 moved" in update(tmp_path, "archive").stderr
    assert "moved" not in update(tmp_path, "archive").stderr


def test_a_dry_run_of_a_forced_rebuild_warns_of_the_loss(nights):
    done = loopfold("aggregate", "runs/1.tsv", "-o", "s.h5", "--force", "--dry-run", cwd=nights)
    assert "s.h5 would be replaced" in done.stderr


def opened_reports(folder, *options, status=0):
    log = write(folder / "calls", "")
    update(folder, "runs", *options, env=faults(log=log), status=status)
    return [line for line in log.read_text().splitlines()
            if line.split()[1] == "file" and line.endswith((".tsv", ".csv", ".html", ".json"))]


def test_an_update_with_nothing_new_opens_no_report(tmp_path):
    write(tmp_path / "runs/a.tsv", report(1))
    write(tmp_path / "runs/copy.tsv", report(1))
    write(tmp_path / "runs/removed.tsv", report(2))
    write(tmp_path / "runs/bad.tsv", report(4).replace("4.00\t1", "x\t1"))
    root = write_experiment(tmp_path / "runs/x")
    everything = opened_reports(tmp_path, status=3)
    loopfold("remove", "s.h5", "--where", f"export={tmp_path}/runs/removed.tsv", cwd=tmp_path)
    assert len(everything) > 10 and not opened_reports(tmp_path, status=3)
    assert set(opened_reports(tmp_path, "--recheck", status=3)) == set(everything)
    prune(root, "RESULTS")
    assert opened_reports(tmp_path, status=3) and not opened_reports(tmp_path, status=3)


def test_a_file_from_the_future_is_always_read(tmp_path):
    path = write(tmp_path / "runs/a.tsv", report(1))
    os.utime(path, (path.stat().st_mtime + 3600,) * 2)
    assert opened_reports(tmp_path) and opened_reports(tmp_path)
