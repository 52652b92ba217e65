"""Nothing in a folder vanishes, and nothing is counted twice."""

import oneview
import pytest
from archives import packed, under
from reading import aggregate, observations, write_all
from support import SHARED, loopfold, loops_report, needs_shared, table, write

PAGES = "RESULTS/exec_one_html/"
EXPERT_PAGE = oneview.page("OV - Expert Summary", oneview.table_markup(
    [["ID", "Module", "Source Location", "Source Function", "Level",
      "Time w.r.t. Wall Time (s)", "Coverage (% app. time)"],
     ["○Loop 12", "exec", "a.c:40-48", "f", "Innermost", "6.65", "66.5"],
     ["► Loop 7", "exec", "a.c:90-94", "g", "Single", "2.85", "28.5"]]))


def experiment(seconds):
    loops = [oneview.Loop(7, [("solve.c", 10, 14)], "solve", seconds)]
    return oneview.profiled_experiment([oneview.Run(loops=loops, unprofiled=seconds)])


def pages(seconds):
    return {name[len(PAGES):]: text for name, text in experiment(seconds).items()
            if name.startswith(PAGES)}


def times(store):
    return sorted(observations(store).time_s.round(2))


@pytest.mark.parametrize("outer, place, inner", [
    (experiment(1), "again", experiment(2)), (experiment(1), "old/monday", pages(2)),
    (experiment(1), "RESULTS/again", experiment(2)), (experiment(1), PAGES + "copy", pages(2)),
    (pages(1), "other_one_html", pages(2)), (pages(1), "again", experiment(2)),
    (pages(1), ".", {"saved.txt": loops_report([("a.c:1-2", 2)])}),
    (pages(1), ".", {"old.zip": packed(experiment(2), "zip")})])
@pytest.mark.parametrize("given", ["in", "in/**"])
def test_a_report_in_the_folder_of_another_is_read(tmp_path, outer, place, inner, given):
    write_all(tmp_path / "in/run", {**outer, **under(place, inner)})
    assert times(aggregate(tmp_path, tmp_path / given)[0]) == [1, 2]


def test_copies_in_the_folder_of_a_report_are_not_counted(tmp_path):
    write_all(tmp_path / "in/run", {
        **experiment(1), **under("backup", pages(1)), **under("detailed/run_1", pages(2)),
        **under(PAGES + "detailed/run_1", pages(3)), PAGES + "expert_summary.html": EXPERT_PAGE})
    assert times(aggregate(tmp_path, tmp_path / "in")[0]) == [1]


def test_the_labels_of_an_experiment_are_not_for_what_lies_in_it(tmp_path):
    write_all(tmp_path, {**under("a", experiment(1)), **under("b", experiment(2)),
                         **under("b/old", experiment(3))})
    job = write(tmp_path / "job.json", {"inputs": ["{v:a|b}"], "compare": {"by": "v"}})
    assert list(table(aggregate(tmp_path, "-j", job)[0], "runs/labels").v) == ["a", "b", ""]


@pytest.mark.parametrize("left", [["OTTER/input_manifest.csv"], ["RESULTS/cmp/index.html"],
                                  ["index.html"]])
def test_an_unfinished_compare_report_is_rejected(tmp_path, left):
    texts = {".csv": oneview.manifest("comparison", "ab"), "html": oneview.summary_page()}
    write_all(tmp_path / "in", {**under("good", experiment(1)), "site/index.html": "<html>",
                                **{f"cmp/{name}": texts[name[-4:]] for name in left}})
    done = aggregate(tmp_path, tmp_path / "in", status=3)[1]
    assert "cmp: the experiment failed or is not finished" in done.stderr
    assert "1 rejected, 1 other file" in done.stderr


def test_an_index_page_stands_for_its_folder(tmp_path):
    folder = write_all(tmp_path / "in", {**pages(1), "expert_summary.html": EXPERT_PAGE})
    for inputs in [folder / "index.html"], folder.glob("*.html"):
        store, _ = aggregate(tmp_path, *inputs)
        assert list(table(store, "exports").path) == [str(folder)]
    loopfold("aggregate", "index.html", "-o", "../here.h5", cwd=folder)
    assert list(table(tmp_path / "here.h5", "exports").path) == [str(folder)]


def test_an_expert_summary_is_read_unless_the_loops_index_is_there(tmp_path):
    folder = write_all(tmp_path / "in", {"expert_summary.html": EXPERT_PAGE,
                                         "index.html": pages(1)["index.html"]})
    assert list(observations(aggregate(tmp_path, folder)[0]).asm_id) == [12, 7]
    (folder / "index.html").unlink()
    write(folder / "loops_index.html", pages(1)["loops_index.html"])
    assert times(aggregate(tmp_path, folder)[0]) == [1]


def test_a_workbook_is_refused_with_advice(tmp_path):
    book = write(tmp_path / "exec_one.xlsx", packed({"xl/workbook.xml": "<workbook/>"}, "zip"))
    assert "name the experiment's directory" in aggregate(tmp_path, book, status=1)[1].stderr


def labels_of(folder, names, pattern):
    write_all(folder / "in", {name: loops_report([("a.c:1-2", 1 + number)])
                              for number, name in enumerate(names)})
    store, done = aggregate(folder, folder / "in" / pattern)
    labels = table(store, "runs/labels").drop(columns="app")
    return [" ".join(row) for row in labels.to_numpy()], done.stderr


@pytest.mark.parametrize("pattern, names, expected", [
    ("v{a:0-9}{b}", ["v0gcc", "v14icc", "vx1"], ["0 gcc", "14 icc"]),
    ("{a}{b:gcc|icc|armgcc}", ["v0gcc", "v4icc", "v4cc"], ["v0 gcc", "v4 icc"]),
    ("{a}{b:0-9}", ["a1b22", "gcc12"], ["a1b 22", "gcc 12"]),
    ("{a:O|O3|O3_lto}_{b}", ["O3_lto_x", "O3_y"], ["O3_lto x", "O3 y"]),
    ("k_{a:03=O3|0Fast=Ofast|*}", ["k_0Fast", "k_03", "k_030", "k_O2"],
     ["Ofast", "O3", "030", "O2"]),
    ("{a:x=y|y}/{a}", ["x/y", "y/z"], ["y"])])
def test_limited_captures(tmp_path, pattern, names, expected):
    assert labels_of(tmp_path, names, pattern)[0] == expected


@pytest.mark.parametrize("pattern, message", [
    ("{a}{b}", "limit one"), ("{a:x|*}*", "limit one"), ("{a:}", "empty value"),
    ("{a:x||y}", "empty value"), ("{a:x=}", "empty value"), ("{a:x*}", "must stand alone")])
def test_a_wrong_capture_is_refused(tmp_path, pattern, message):
    assert message in aggregate(tmp_path, pattern, status=2)[1].stderr


def test_a_pattern_says_how_many_reports_it_misses(tmp_path):
    write_all(tmp_path / "in", {"t1/notes.txt": "no report", **under("t1/gcc", experiment(1))})
    said = labels_of(tmp_path, ["t1/r1.txt", "t1/R2.txt", "T2/r1.txt", "T2/r2.txt"],
                     "t{n}/r{repeat}.txt")[1]
    assert "misses 4 reports, such as" in said and "T2/r1.txt" in said
    assert "misses" not in aggregate(tmp_path, tmp_path / "in/t{n}/r*", tmp_path / "in")[1].stderr


def test_a_capture_does_not_take_an_experiment_apart(tmp_path):
    write_all(tmp_path / "in", {**under("opt2/icx", experiment(1)),
                                **under("initial", experiment(2))})
    store, done = aggregate(tmp_path, tmp_path / "in/{variant}/{compiler}")
    assert times(store) == [1] and "misses 1 report, which is" in done.stderr


@needs_shared
@pytest.mark.parametrize("case, inputs, expected", [
    ("index-html-named", ["solver_one_html/index.html"], 1), ("archive", ["."], 1),
    ("expert-summary-page", ["expert_summary.html"], 1),
    ("unfinished-compare", ["good", "cmp", "--strict"], 0)])
def test_shared_cases(tmp_path, case, inputs, expected):
    store, done = aggregate(tmp_path, *inputs, cwd=SHARED / "cases" / case, status=1 - expected)
    assert len(table(store, "runs")) == 1 if expected else "not finished" in done.stderr
