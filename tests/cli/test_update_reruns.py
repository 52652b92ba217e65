"""Re-runs, moves, merges and removals as they happen over weeks: no run is lost or doubled."""

import re
import shutil

import oneview
import pytest

from executions import execute, run_of, write_files
from reading import write_all
from stores import assert_same_runs
from support import loopfold, named, query, table, write

REPEATS = "r/{v}/rep{repeat}"
JOB = {"inputs": [REPEATS], "output": "s.h5", "compare": {"by": "v", "baseline": "main"}}


def update(folder, *arguments, store="s.h5", **options):
    return loopfold("aggregate", *arguments, "-o", store, "--update", cwd=folder, **options).stderr


def actions(folder, *arguments, store="s.h5"):
    listed = loopfold("aggregate", *arguments, "-o", store, "--update", "--dry-run", cwd=folder,
                      status=None).stdout
    return [line.split()[0] for line in listed.splitlines()]


def gate(store):
    return loopfold("compare", store, "--by", "v", "--baseline", "main", "--fail-over", "5",
                    status=None).returncode


def repeats(store):
    whole = named(store, "stats").query("loop == '<application>'")
    return dict(zip(whole.config, whole.n))


def profile(folder, variant, first, count, factor=1.0):
    shutil.rmtree(folder / "r" / variant, ignore_errors=True)
    for repeat in range(1, count + 1):
        execute(folder / f"r/{variant}/rep{repeat}", first + repeat, factor)


@pytest.fixture
def builds(tmp_path):
    folder = tmp_path / "project"
    profile(folder, "main", 0, 5)
    profile(folder, "pr", 10, 5)
    write(folder / "job.json", JOB)
    return folder


@pytest.mark.parametrize("ranks", [None, 3])
def test_the_repeats_that_a_rerun_leaves_behind_are_kept_but_not_pooled(builds, ranks):
    update(builds, REPEATS)
    profile(builds, "pr", 20, 2, factor=1.5)
    assert actions(builds, REPEATS)[5:] == ["replace"] * 2 + ["supersede"] * 3
    assert update(builds, REPEATS, ranks=ranks).count("superseded: ") == 3
    for inputs in [], [REPEATS]:
        assert "superseded: " not in update(builds, *inputs)
        assert len(table(builds / "s.h5", "runs")) == 10
        assert repeats(builds / "s.h5") == {"v=main": 5, "v=pr": 2} and gate(builds / "s.h5") == 4
    assert loopfold("runs", builds / "s.h5").stdout.count("no: superseded") == 3
    assert [row["n"] for row in query("best", builds / "s.h5")] == [5, 2]
    assert "do not count" in loopfold("top", builds / "s.h5", "--where", "v=pr", "--where",
                                      "repeat=5", status=1).stderr
    loopfold("report", builds / "s.h5", "-o", builds / "report.html")


def test_a_rerun_that_goes_on_replaces_what_it_superseded(builds):
    """Each report is deleted as soon as it is stored, as from a node's scratch space."""
    update(builds, REPEATS)
    for repeat in range(1, 6):
        shutil.rmtree(builds / "r/pr")
        execute(builds / f"r/pr/rep{repeat}", 20 + repeat, 1.5)
        update(builds, REPEATS)
        assert repeats(builds / "s.h5")["v=pr"] == repeat
    assert len(table(builds / "s.h5", "runs")) == 10


@pytest.mark.parametrize("inputs", [[REPEATS], ["r/{v}/rep{repeat:2}"]], ids=["all", "one"])
def test_one_repeat_that_is_run_again_joins_those_that_are_still_there(builds, inputs):
    update(builds, REPEATS)
    execute(builds / "r/pr/rep2", 30)
    assert "still counts with them" in update(builds, *inputs)
    assert repeats(builds / "s.h5")["v=pr"] == 5


def test_a_superseded_repeat_counts_again_when_its_report_is_back(builds):
    update(builds, REPEATS)
    profile(builds, "pr", 20, 2)
    update(builds, REPEATS)
    execute(builds / "r/pr/rep3", 13)
    update(builds, REPEATS)
    assert repeats(builds / "s.h5")["v=pr"] == 3


def test_removing_a_rerun_restores_the_repeats_that_it_superseded(builds):
    update(builds, REPEATS)
    profile(builds, "pr", 20, 1)
    update(builds, REPEATS)
    told = loopfold("remove", builds / "s.h5", "--where", "v=pr", "--where", "repeat=1").stderr
    assert told.count("restored: ") == 4 and repeats(builds / "s.h5") == {"v=main": 5, "v=pr": 4}


def series(unprofiled, count=3):
    return oneview.profiled_experiment([oneview.Run(f"run_{i}", ranks=2 ** i, unprofiled=unprofiled)
                                        for i in range(count)])


@pytest.mark.parametrize("written", [r"lprof_run_0/lprof_loops", r"^OTTER/|run_0/",
                                     r"^(?!RESULTS/|.*lprof_functions)"],
                         ids=["one table", "one run", "no functions"])
def test_an_unfinished_rerun_replaces_nothing(tmp_path, written):
    write_all(tmp_path / "e", series(1))
    update(tmp_path, "e")
    before = shutil.copy(tmp_path / "s.h5", tmp_path / "before.h5")
    shutil.rmtree(tmp_path / "e")
    later = {name: text.replace("solve", "relax") for name, text in series(2).items()}
    write_all(tmp_path / "e", {name: text for name, text in later.items()
                               if re.search(written, name)})
    for options in [], [], ["--force"], ["--recheck"]:
        assert "looks unfinished" in update(tmp_path, "e", *options, status=3)
        assert_same_runs(before, tmp_path / "s.h5")
    shutil.copy(tmp_path / "s.h5", tmp_path / "forced.h5")
    assert "replaced" in update(tmp_path, "e", "--recheck", "--force", store="forced.h5")

    write_all(tmp_path / "e", later)
    assert "replaced" in update(tmp_path, "e")
    loopfold("aggregate", "e", "-o", "fresh.h5", cwd=tmp_path)
    assert_same_runs(tmp_path / "fresh.h5", tmp_path / "s.h5")


def test_a_finished_rerun_may_have_fewer_runs(tmp_path):
    write_all(tmp_path / "e", series(1))
    update(tmp_path, "e")
    shutil.rmtree(tmp_path / "e")
    write_all(tmp_path / "e", series(2, count=2))
    assert "replaced" in update(tmp_path, "e") and len(table(tmp_path / "s.h5", "runs")) == 2


@pytest.mark.parametrize("parts", [7, 10, 13])
@pytest.mark.parametrize("late", ["lprof_functions.csv", "lprof_categorization.csv"])
def test_an_update_during_a_copy_is_mended_by_the_next(tmp_path, late, parts):
    update(tmp_path, execute(tmp_path / "e", 1))
    later = run_of(2, factor=2, parts=parts)
    update(tmp_path, write_files(tmp_path / "e", later, lambda name: not name.endswith(late)))
    assert "warning" not in update(tmp_path, write_files(tmp_path / "e", later))
    loopfold("aggregate", "e", "-o", "fresh.h5", cwd=tmp_path)
    assert_same_runs(tmp_path / "fresh.h5", tmp_path / "s.h5")


@pytest.mark.parametrize("deleted", ["lprof_functions.csv", "lprof_modules.csv"])
def test_a_deleted_table_costs_no_digit_though_a_page_has_as_many_values(tmp_path, deleted):
    update(tmp_path, execute(tmp_path / "e", 1))
    before = shutil.copy(tmp_path / "s.h5", tmp_path / "before.h5")
    next(tmp_path.glob(f"e/**/{deleted}")).unlink()
    assert "partly deleted" in update(tmp_path, "e")
    assert_same_runs(before, tmp_path / "s.h5")


def test_a_table_of_functions_that_is_cut_short_takes_no_function_away(tmp_path):
    write_files(tmp_path / "e", run_of(1), lambda name: not name.startswith("RESULTS"))
    update(tmp_path, "e")
    path = next(tmp_path.glob("e/**/lprof_functions.csv"))
    write(path, "".join(path.read_text().splitlines(keepends=True)[:-3]))
    assert "cut short" in update(tmp_path, "e")
    assert len(query("top", tmp_path / "s.h5", "--of", "function", "--top", "0")) >= 10


def lacking(folder, name):
    """One execution without its pages and without one more file."""
    shutil.rmtree(folder, ignore_errors=True)
    return write_files(folder, run_of(1), lambda path: not re.search(f"^RESULTS|{name}", path))


def has_functions_and_threads(store):
    runs = table(store, "runs")
    return (runs.function_count > 0).any(), (runs.thread_count > 0).any()


def test_stored_values_stay_where_the_file_now_has_others(tmp_path):
    update(tmp_path, lacking(tmp_path / "e", "lprof_categorization"))
    assert "partly deleted" in update(tmp_path, lacking(tmp_path / "e", "lprof_functions.csv"))
    assert has_functions_and_threads(tmp_path / "s.h5") == (True, False)


@pytest.mark.parametrize("second", ["b", "a/older"], ids=["beside", "within"])
def test_two_stored_exports_that_each_have_values_of_their_own_both_stay(tmp_path, second):
    """They are stored under two labels, which a relabelling then makes one."""
    lacking(tmp_path / "a", "lprof_categorization")
    lacking(tmp_path / "b", "lprof_functions.csv")
    update(tmp_path, "{v:a|b}")
    shutil.move(tmp_path / "b", tmp_path / second)
    assert list(table(tmp_path / "s.h5", "runs").copy_of).count(-1) == 1
    update(tmp_path, "--label", "v=one", "--force")
    for inputs in [], [second, "--label", "v=one"]:
        update(tmp_path, *inputs)
        assert has_functions_and_threads(tmp_path / "s.h5") == (True, True)


@pytest.mark.parametrize("how", [shutil.move, shutil.copytree])
@pytest.mark.parametrize("inputs, stored", [(["-j", "job.json"], 10), ([REPEATS], 13)],
                         ids=["job", "pattern"])
def test_a_rerun_in_a_project_that_has_moved_is_not_doubled(builds, how, inputs, stored):
    """Without a job file the move is only likely, so the earlier runs are all kept."""
    update(builds, *inputs)
    moved = builds.with_name("elsewhere")
    how(builds, moved)
    profile(moved, "pr", 20, 3, factor=1.3)
    for _ in range(2):
        update(moved, *inputs)
        assert repeats(moved / "s.h5") == {"v=main": 5, "v=pr": 3} and gate(moved / "s.h5") == 4
        assert len(table(moved / "s.h5", "runs")) == stored


def test_another_job_that_writes_into_a_project_loses_no_run(tmp_path):
    for name, number in ("guest", 1), ("owner", 2):
        execute(tmp_path / name / "r/main/rep1", number)
        write(tmp_path / name / "job.json", {"inputs": [REPEATS], "output": f"{name}.h5"})
    for name in "guest", "owner":
        update(tmp_path, "-j", f"{name}/job.json", store="owner/s.h5")
    assert len(table(tmp_path / "owner/s.h5", "runs")) == 2


@pytest.fixture
def nights(tmp_path):
    for night in 1, 2, 3:
        execute(tmp_path / f"n/{night}", night)
    update(tmp_path, "n/{night}")
    return tmp_path


def test_merging_again_follows_what_was_replaced(nights):
    update(nights, "s.h5", store="all.h5")
    shutil.copy(nights / "s.h5", nights / "earlier.h5")
    for number in 4, 5, 2:  # the last puts the first run back
        execute(nights / "n/2", number, 1.4 if number > 2 else 1)
        update(nights, "n/{night}")
        assert actions(nights, "s.h5", store="all.h5") == ["keep", "replace", "keep"]
        assert "has a later version" in update(nights, "s.h5", store="all.h5")
        for stores in ["earlier.h5"], ["s.h5", "earlier.h5"]:
            update(nights, *stores, store="all.h5")
            assert_same_runs(nights / "s.h5", nights / "all.h5")


def test_two_sites_with_one_path_and_the_same_labels_lose_no_run(nights):
    execute(nights / "n/2", 4)
    loopfold("aggregate", "n/{night}", "-o", "other.h5", cwd=nights)
    assert "both are kept" in update(nights, "other.h5")
    assert len(table(nights / "s.h5", "runs")) == 4


def test_a_merge_carries_what_was_superseded(builds):
    update(builds, REPEATS)
    update(builds, "s.h5", store="all.h5")
    profile(builds, "pr", 20, 2, factor=1.5)
    update(builds, REPEATS)
    update(builds, "s.h5", store="all.h5")
    assert repeats(builds / "all.h5") == {"v=main": 5, "v=pr": 2}


def test_removing_one_night_leaves_the_baseline_to_the_others(tmp_path):
    job = write(tmp_path / "job.json", {**JOB, "inputs": ["n/{night}/{v}"]})
    for night, factor in (1, 1), (2, 1), (3, 2):
        execute(tmp_path / f"n/{night}/main", 0)
        execute(tmp_path / f"n/{night}/pr", night, factor)
        update(tmp_path, "-j", job)
        if night == 2:
            loopfold("remove", tmp_path / "s.h5", "--where", "night=2")
    assert list(table(tmp_path / "s.h5", "runs/labels").night) == list("1133")
    assert "failed for 1 of 2" in loopfold("compare", tmp_path / "s.h5", "--fail-over", "5",
                                           status=4).stdout


def test_a_removed_run_stays_out_where_it_moves_unless_it_gets_other_labels(nights):
    loopfold("remove", nights / "s.h5", "--where", "night=3")
    (nights / "n").rename(nights / "archive")
    assert "1 left out as removed" in update(nights, "archive/{night}")
    (nights / "archive/3").rename(nights / "archive/4")
    update(nights, "archive/{night}")
    assert list(table(nights / "s.h5", "runs/labels").night) == list("124")


@pytest.mark.parametrize("ranks", [None, 2])
def test_a_rebuild_leaves_out_what_was_removed_and_force_says_that_it_forgets(nights, ranks):
    def rebuild(*options):
        return loopfold("aggregate", "n/{night}", "-o", "s.h5", *options, cwd=nights,
                        ranks=ranks).stderr, len(table(nights / "s.h5", "runs"))

    loopfold("remove", nights / "s.h5", "--where", "night=3")
    for _ in range(2):
        message, runs = rebuild()
        assert "1 left out as removed" in message and runs == 2
    message, runs = rebuild("--force")
    assert message.count("forgets what was removed") == 1 and runs == 3


@pytest.mark.parametrize("condition", ["commit=", "commit==", "commit!=", "commit=abc,"])
def test_removing_by_an_empty_value_needs_force(nights, condition):
    update(nights, execute(nights / "new", 4), "--label", "commit=abc")
    assert "--force" in loopfold("remove", nights / "s.h5", "--where", condition, status=2).stderr
    assert len(table(nights / "s.h5", "runs")) == 4
    loopfold("remove", nights / "s.h5", "--where", "commit=", "--force")
    assert len(table(nights / "s.h5", "runs")) == 1
