"""Experiment directories and pages: one run from several files, and nothing counted twice."""

import gzip
from dataclasses import replace

import oneview
import pytest
from oneview import LOOPS, Loop
from reading import aggregate, observations, read, rejection, write_all
from stores import listed_times
from support import table

RUNS = (("1T", 1), ("2T", 2), ("4T", 4))
PAGE = "RESULTS/exec_one_html/loops_index.html"
PROFILE = "shared/lprof_run_0/lprof_loops.csv"
FACTS = {"host": "node01", "date": "2024-05-06 07:08:09", "cpu": "Some CPU @ 2.00GHz",
         "compiler": "GNU C17 12.2.0", "compiler_flags": "-O3 -g", "maqao_version": "2.20.1",
         "executable": "exec"}
OTHER_LOOPS = [Loop(99, [("/build/old.c", 1, 5)], "old", 9)]


def stored(folder, files, **options):
    return aggregate(folder, write_all(folder / "in", files), **options)[0]


def keep(files, *prefixes):
    return {name: text for name, text in files.items() if name.startswith(prefixes)}


def test_a_run_is_joined_from_its_files(tmp_path):
    store = stored(tmp_path, oneview.experiment())
    rows = observations(store)
    assert list(zip(rows.module, rows.asm_id)) == [("exec", 7), ("exec", 8), ("libc.so.6", 7)]
    assert list(rows.time_s) == pytest.approx([12.3456, 4.5, 0.75])
    assert list(rows.regions) == ["10-14", "40-42,50-61", ""] and not rows.partial.any()
    assert list(rows.symbol) == [loop.function for loop in LOOPS]
    assert (rows.folder[1], rows.stride_1[1], rows.speedup_full_vec[1]) == ("src", 2, 4)
    assert list(rows.speedup_balanced) == [1.5] * 3
    assert table(store, "runs/labels").iloc[0].processes == "1"
    for name, parts in {"categories": {("Binary", 15, 75), ("MPI", 5, 25)},
                        "modules": {("exec", 18, 90), ("libc.so.6", 2, 10)}}.items():
        found = listed_times(store, name)
        assert set(zip(found.name, found.time_s, found.coverage_pct)) == parts


@pytest.mark.parametrize("weak", [False, True])
@pytest.mark.parametrize("kept", ["", "RESULTS", "shared"])
def test_a_whole_or_partial_copy_gives_the_same_series(tmp_path, kept, weak):
    store = stored(tmp_path, keep(oneview.experiment(RUNS, weak=weak), kept))
    runs = table(store, "runs")
    assert list(zip(runs.name, runs.workers)) == list(RUNS) and set(runs.app) == {"exec"}
    assert list(runs.total_time_s) == [21, 10.5, 5.25] and list(runs.profiled_time_s) == [20, 10, 5]
    assert list(table(store, "runs/labels").threads) == ["1", "2", "4"]
    assert table(store, "runs/facts")[list(FACTS)].to_dict("records") == [FACTS] * 3
    assert list(table(store, "series")["mode"]) == ["weak" if weak else "strong"]
    rows = observations(store)
    assert list(rows.time_s) == pytest.approx(
        [loop.time / threads for _, threads in RUNS for loop in LOOPS], abs=0.0051)
    assert list(rows.regions[:3]) == ["10-14", "40-42,50-61", ""]
    assert rows.symbol[1] == LOOPS[1].function


@pytest.mark.parametrize("kept", [("",), ("shared", "OTTER")])
def test_stale_files_are_left_out(tmp_path, kept):
    files = {**oneview.experiment(), **oneview.run_files(1, "old", 2, OTHER_LOOPS),
             "RESULTS/a_one_html/loops_index.html": oneview.index_page(OTHER_LOOPS),
             "shared/lprof_run_0/lprof_loops_node01_5_5.csv": oneview.run_files()[PROFILE]}
    assert list(observations(stored(tmp_path, keep(files, *kept))).asm_id) == [7, 8, 7]


def test_a_page_that_contradicts_the_csvs_is_left_out(tmp_path):
    files = {**oneview.experiment(), PAGE: oneview.index_page(OTHER_LOOPS)}
    store, done = aggregate(tmp_path, write_all(tmp_path / "in", files))
    assert list(observations(store).asm_id) == [7, 8, 7] and "do not agree" in done.stderr


def test_a_search_counts_nothing_twice(tmp_path):
    profile = oneview.run_files()[PROFILE]
    store = stored(tmp_path, {
        "compare/loops.html": oneview.compare_page(),
        "compare/index.html": oneview.summary_page((1, 1), ("python3", "pypy")),
        "compare/detailed/run_1/loops_index.html": oneview.index_page(),
        "__MACOSX/lone/loops_index.html": oneview.index_page(),
        "lone/lprof_loops.csv": profile, "lone/lprof_loops_node01_5_6.csv": profile,
        "lone/lprof_functions.csv": "module;function_name;source_info;time_p;time_s;\ne;f;;1;1;\n",
        "site/index.html": "<html></html>", "site/loops.html": "<html>Loops in C</html>",
        "site/below/report.txt": oneview.delimited(oneview.index_rows())})
    assert [path.split("/in/")[1] for path in table(store, "exports").path] == \
        ["compare", "lone/lprof_loops.csv", "site/below/report.txt"]
    runs = table(store, "runs")[:2]
    assert list(runs.name) == ["base", "tuned"] and list(runs.observation_count) == [2, 1]
    assert set(runs.app) == {"python3"} and list(runs.total_time_s) == [21, 21]
    assert list(table(store, "runs/facts").executable[:2]) == ["python3", "pypy"]


def test_a_stability_experiment_is_one_config(tmp_path):
    files = {"OTTER/input_manifest.csv": oneview.manifest("stability", ["run"] * 11)}
    for number in range(11):
        files.update(oneview.run_files(number, loops=[replace(LOOPS[0], time=number + 1)]))
    store = stored(tmp_path, files)
    assert list(table(store, "configs").run_count) == [11]
    assert list(observations(store).time_s) == list(range(1, 12))


def test_the_old_name_of_the_executable_joins_the_page(tmp_path):
    files = keep(oneview.experiment(), "RESULTS")
    files["shared/lprof/lprof_loops.csv"] = oneview.run_files()[PROFILE].replace("exec", "binary")
    assert list(observations(stored(tmp_path, files)).module) == ["exec", "exec", "libc.so.6"]


def test_times_come_from_the_coverage_where_no_table_has_them(tmp_path):
    files = keep(oneview.run_files(), "shared/run_0/expert")
    assert list(observations(stored(tmp_path, files)).time_s) == pytest.approx([12.3456, 4.5, 0.75])
    (tmp_path / "store.h5").unlink()
    assert "name the experiment's directory" in \
        rejection(tmp_path, files["shared/run_0/expert_loops.csv"])


def gzipped(files, suffix=".gz"):
    return {name + suffix: gzip.compress(text.encode()) for name, text in files.items()}


WHOLE = oneview.experiment()
BUT_PAGE = {name: text for name, text in WHOLE.items() if name != PAGE}


@pytest.mark.parametrize("files", [
    WHOLE, gzipped(WHOLE), gzipped(WHOLE, ""), {**WHOLE, **gzipped(WHOLE)},
    {**BUT_PAGE, **gzipped(keep(WHOLE, PAGE))}], ids=["none", "all", "unnamed", "copies", "page"])
def test_gzip_changes_neither_the_runs_nor_the_hash_that_old_stores_hold(tmp_path, files):
    store = stored(tmp_path, files)
    rows = observations(store)
    assert (rows.time_s[0], rows.stride_1[0]) == pytest.approx((12.3456, 2))
    assert table(store, "exports").hash.item() == "634fd760fd664558595bc658f26fb7c8"


def test_damaged_gzip_costs_what_the_plain_damage_would(tmp_path):
    def cut(name):
        return {**WHOLE, name: gzip.compress(WHOLE[name].encode())[:-9]}

    assert len(observations(stored(tmp_path / "a", cut("shared/run_0/local_vars.csv")))) == 3
    done = aggregate(tmp_path, write_all(tmp_path / "b", cut(PROFILE)), status=1)[1]
    assert f"{PROFILE}: the gzip data is cut off" in done.stderr


def test_gzipped_tables_of_threads_are_left_out(tmp_path):
    other = oneview.run_files(loops=OTHER_LOOPS)[PROFILE]
    store = stored(tmp_path, gzipped({"lprof_loops.csv": WHOLE[PROFILE],
                                      "lprof_loops_node01_5_6.csv": other}))
    assert len(table(store, "exports")) == 1


@pytest.mark.parametrize("files, cause", [
    ({"shared/run_0/status.csv": "topology;lprof;\ntrue;false;"}, "LProf did not finish"),
    ({"shared/run_0/config.json": "{}"}, "failed or is not finished"),
    ({**oneview.experiment(), PROFILE: oneview.run_files()[PROFILE].replace("4.5", "-4.5")},
     f"in/{PROFILE}:3: -4.5"),
    ({**oneview.experiment(), PAGE: oneview.index_page()[:900]}, "the page is cut off")])
def test_a_failed_or_damaged_experiment_is_rejected(tmp_path, files, cause):
    assert cause in aggregate(tmp_path, write_all(tmp_path / "in", files), status=1)[1].stderr


def test_the_digest_covers_what_is_read_and_nothing_else(tmp_path):
    files = oneview.experiment()
    write_all(tmp_path / "in/a", files)
    write_all(tmp_path / "in/b", {**files, "logs/log.txt": "later"})
    write_all(tmp_path / "in/c", {**files, "shared/run_0/expert_run.csv": "time;\n22;"})
    a, b, c = table(aggregate(tmp_path, tmp_path / "in")[0], "exports").hash
    assert a == b != c


def test_files_of_one_name_stay_apart(tmp_path):
    loops = [Loop(number, [(f"/build/{folder}/util.c", 4, 7)], "", 1)
             for number, folder in enumerate(["io/src", "mesh/src", "solver"])]
    rows = read(tmp_path, oneview.compare_page(loops=loops, runs=[("a", 1), ("b", 1)]))
    assert list(rows.folder[:3]) == ["io/src", "mesh/src", "solver"] and rows.loop[:3].is_unique


def test_the_oldest_page_is_read(tmp_path):
    rows = read(tmp_path, oneview.page("ONEVIEW: report one", oneview.table_markup([
        ["Loop id", "Source Lines", "Source File", "Source Function", "Coverage (%)", "Time (s)"],
        ["Loop 7", "", "exec:", "f", "20", "8"], ["Loop 0", "56-57", "exec:a.c", "g", "5", "2"]])))
    assert list(zip(rows.module, rows.file, rows.first_line, rows.time_s)) == \
        [("exec", "", -1, 8), ("exec", "a.c", 56, 2)]
