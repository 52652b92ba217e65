"""One execution counts once in any statistic, ranking or history, under however many labels."""

import json
import shutil

import oneview
import pytest

from executions import execute
from reading import write_all
from support import SHARED, loopfold, loops_report, named, needs_shared, query, table, write


def aggregate(folder, *inputs, **options):
    done = loopfold("aggregate", *inputs, "-o", "s.h5", cwd=folder, **options)
    return folder / "s.h5", done.stderr


def judged(store, *options):
    return [(row["config"], row["base_config"]) for row in query("compare", store, *options)
            if row["loop"] == "<application>"]


@pytest.mark.parametrize("ranks", [None, 3])
def test_copied_repeats_are_no_evidence(tmp_path, ranks):
    for variant, number in ("main", 1), ("pr", 2):
        first = execute(tmp_path / f"r/{variant}/rep1", number, 1 + number / 16)
        shutil.copytree(first, first.with_name("rep2"))
        shutil.rmtree(shutil.copytree(first, first.with_name("rep3")) / "shared")
    store, log = aggregate(tmp_path, "r/{v}/rep{repeat}", ranks=ranks)
    assert "rep2 (repeat=2,v=main) is the same run as" in log and "4 are copies" in log
    assert set(named(store, "stats").n) == {1} and table(store, "compare").p_adjusted.isna().all()
    assert list(table(store, "runs").copy_of) == [-1, 0, 0, -1, 3, 3]
    assert [row["n"] for row in query("best", store)] == [1, 1]
    assert "warning" not in aggregate(tmp_path, "r/{v}/rep{repeat}", "--update")[1]


def test_a_copy_and_a_link_are_no_points_of_a_history_or_a_ranking(tmp_path):
    for night in 1, 2:
        execute(tmp_path / f"n/night-{night}", night)
    shutil.copytree(tmp_path / "n/night-2", tmp_path / "n/night-3")
    (tmp_path / "n/latest").symlink_to("night-2")
    store, _ = aggregate(tmp_path, "n/{night}")
    expected = ["night=night-1", "night=night-2"]
    for over in "night", "date":
        assert [row["config"] for row in query("history", store, "--over", over)] == expected
    assert sorted(row["config"] for row in query("best", store)) == expected
    assert judged(store) == [("night=night-2", "night=night-1")]
    assert len(table(store, "comparisons")) == 1
    assert loopfold("runs", store).stdout.count("copy of a run of night=night-2") == 2
    assert judged(store, "--where", "night=latest") == [("night=latest", "night=night-1")]


def test_a_copy_has_no_weight_in_the_mean_of_top(tmp_path):
    for number in range(1, 6):
        execute(tmp_path / f"r/build{number}", number)
    alone = loopfold("top", aggregate(tmp_path, "r/{v}")[0]).stdout
    shutil.copytree(tmp_path / "r/build1", tmp_path / "r/copy-of-build1")
    store, _ = aggregate(tmp_path, "r/{v}")
    assert "over 5 configs" in alone and loopfold("top", store).stdout == alone


def test_a_backup_takes_no_name_away_but_a_rename_does(tmp_path):
    def ranked():
        return [row["v"] for row in query("best", aggregate(tmp_path, "r/{v}", "--update")[0])]

    execute(tmp_path / "r/optimised", 1)
    assert ranked() == ["optimised"]
    shutil.copytree(tmp_path / "r/optimised", tmp_path / "r/bak")
    assert ranked() == ranked() == ["optimised"]
    shutil.rmtree(tmp_path / "r/bak")
    (tmp_path / "r/optimised").rename(tmp_path / "r/optimised-again")
    assert ranked() == ["optimised-again"]


def test_a_copied_baseline_serves_every_night_and_is_ranked_in_each(tmp_path):
    for night in 1, 2, 3:
        execute(tmp_path / f"n/{night}/base", 0)
        execute(tmp_path / f"n/{night}/new", night)
    store, _ = aggregate(tmp_path, "n/{night}/{v}")
    assert len(judged(store, "--by", "v", "--baseline", "base")) == 3
    assert len(query("best", store)) == 4 and len(query("best", store, "--within", "night")) == 6
    assert {row["v"] for row in query("history", store, "--over", "night")} == {"new"}


def test_yesterdays_build_as_tonights_baseline_leaves_its_history_whole(tmp_path):
    for night in 1, 2, 3:
        execute(tmp_path / f"n/{night}/old", night - 1)
        execute(tmp_path / f"n/{night}/current", night)
    store, _ = aggregate(tmp_path, "n/{night}/{v}")
    assert [row["night"] for row in query("history", store, "--over", "night")
            if row["v"] == "current"] == list("123")


def test_a_backup_is_compared_once_and_is_no_label(tmp_path):
    for number, compiler in enumerate(("gcc", "icx")):
        execute(tmp_path / f"results/{compiler}", number)
    shutil.copytree(tmp_path / "results", tmp_path / "backup/results")
    store, _ = aggregate(tmp_path, "-j", write(tmp_path / "job.json", {
        "inputs": ["results/{cc}", "{where}/results/{cc}"], "compare": {"by": "cc"}}))
    assert judged(store) == [("cc=icx", "cc=gcc")] and len(table(store, "comparisons")) == 1
    done = loopfold("init", ".", "-o", "-", cwd=tmp_path)
    assert [each["path"] for each in json.loads(done.stdout)["inputs"]] == ["results/{compiler}"]
    assert "backup/results/gcc, as its runs are also in other exports, such as results/gcc" \
        in done.stderr


def test_init_keeps_a_baseline_that_is_copied_beside_other_runs(tmp_path):
    for night in 1, 2, 3:
        execute(tmp_path / f"night{night}/base", 0)
        execute(tmp_path / f"night{night}/new", night)
    assert "6 exports" in loopfold("init", ".", "-o", "-", cwd=tmp_path).stderr


@pytest.mark.parametrize("loops, counted", [(1, 3), (12, 1)])
def test_equal_tables_without_a_date_are_repeats_only_if_they_are_small(tmp_path, loops, counted):
    for repeat in "123":
        write(tmp_path / f"{repeat}.tsv", loops_report(
            [(f"a.c:{10 * i}-{10 * i + 5}", 30 / i) for i in range(1, loops + 1)], total=200))
    assert set(named(aggregate(tmp_path, "{repeat}.tsv")[0], "stats").n) == {counted}


@pytest.mark.parametrize("slower, counted", [("", 2), ("21.00", 3)])
def test_a_compared_run_is_its_directory_only_if_it_took_as_long(tmp_path, slower, counted):
    write_all(tmp_path / "in/compared", {"loops.html": oneview.compare_page(),
                                         "index.html": oneview.summary_page((1, 2))})
    files = oneview.experiment()
    write_all(tmp_path / "in/own", {name: text.replace("\n21.0;", "\n25.0;").replace(
        slower, "25.00") if slower else text for name, text in files.items()})
    store, _ = aggregate(tmp_path, "in")
    assert len(table(store, "runs")) == 3 and len(query("best", store)) == counted


@needs_shared
def test_cp2ks_pair_is_judged_once(tmp_path):
    store, log = aggregate(tmp_path, *sorted(SHARED.glob("experiments/cp2k-*")))
    assert judged(store) == [("cp2k-chebyshev", "cp2k-master")] and "same run" not in log
    assert "failed for 1 of 1 config" in loopfold("compare", store, "--fail-over", "5",
                                                  status=4).stdout
    assert len(query("best", store)) == 2 and len(table(store, "comparisons")) == 1
    (config, base), = judged(store, "--baseline", "xp_master")
    assert config.endswith("xp_feature-nnp-chebyshev") and base.endswith("xp_master")
