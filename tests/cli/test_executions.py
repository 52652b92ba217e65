"""What is left of an experiment is the same execution, and nothing else is."""

import re
import subprocess
from dataclasses import replace
from pathlib import Path

import oneview
import pytest
from oneview import LOOPS, Loop
from reading import write_all
from support import PROGRAM, SHARED, needs_shared, write

RUNS = (("1T", 1), ("2T", 2), ("4T", 4))
MANY = [Loop(number, [("/build/a.c", 10 * number + 1, 10 * number + 5)], "f", 3.217 - number / 4)
        for number in range(10)]
# What each pruning deletes.
PRUNINGS = {"results": "^RESULTS/", "shared": "^shared/", "all but pages": "^(?!RESULTS/)",
            "first run": "run_0/", "first run and pages": "run_0/|^RESULTS/",
            "odd runs and pages": r"run_\d*[13579]/|^RESULTS/",
            "profiles and pages": "^shared/lprof|^RESULTS/"}


def matches(paths):
    """"same" or "possible" for each pair of paths that is either, and "unread" for (path, path)."""
    done = subprocess.run([Path(PROGRAM).parent / "tests/match_executions", *paths], check=True,
                          capture_output=True, text=True)
    found = {}
    for a, b, verdict, share_key, _ in map(str.split, done.stdout.splitlines()):
        assert verdict != "same" or share_key == "1"
        found[paths[int(a)], paths[int(b)]] = verdict
    assert all(found.get((b, a)) == verdict for (a, b), verdict in found.items())
    return found


def match(folder, *exports):
    """Of two exports, each a text or the files of a directory."""
    a, b = ((write if isinstance(export, str) else write_all)(folder / name, export)
            for name, export in zip("ab", exports))
    found = matches([a, b])
    assert "unread" not in found.values()
    return found.get((a, b), "other")


def without(files, pattern):
    return {name: text for name, text in files.items() if not re.search(pattern, name)}


def edited(files, old, new):
    assert any(old in text for text in files.values())
    return {name: text.replace(old, new) for name, text in files.items()}


@pytest.mark.parametrize("pruning", PRUNINGS.values(), ids=PRUNINGS)
def test_a_pruned_experiment_is_the_same(tmp_path, pruning):
    whole = oneview.experiment(RUNS)
    assert match(tmp_path, whole, without(whole, pruning)) == "same"


@pytest.mark.parametrize("old, new, verdict", [
    ("node01", "node02", "other"), ("07:08:09", "07:08:10", "other"),
    ("\n21.0;", "\n21.02;", "other"), (";20.0;", ";20.02;", "other"), ("exec", "other", "other"),
    ("solve.c", "other.c", "other"), ("memset", "memcpy", "other"), ("10-14", "20-24", "other"),
    ("nb_threads;;1", "nb_threads;;2", "other"), ("node01", "node02,node01", "same")])
def test_one_difference_makes_another_execution(tmp_path, old, new, verdict):
    files = without(oneview.experiment(), "^RESULTS/")
    assert match(tmp_path, files, edited(files, old, new)) == verdict


def test_jobs_of_one_node_and_second_differ_by_their_precise_times(tmp_path):
    jobs = [edited(oneview.experiment(), "\n21.0;", f"\n{time};") for time in (21.0012, 21.0013)]
    assert match(tmp_path, *jobs) == "other"


def test_remainders_with_runs_of_their_own_differ(tmp_path):
    files = without(oneview.experiment(RUNS), "^RESULTS/")
    assert match(tmp_path, without(files, "run_1/"), without(files, "run_2/")) == "other"


@pytest.mark.parametrize("loops, verdict", [(MANY, "same"), (LOOPS[:1], "possible")])
@pytest.mark.parametrize("name", ["RESULTS/exec_one_html/loops_index.html",
                                  "shared/lprof_run_1/lprof_loops.csv"])
def test_a_lone_file_is_the_same_if_it_has_enough_loops(tmp_path, name, loops, verdict):
    whole = oneview.experiment(RUNS, loops)
    assert match(tmp_path, whole, whole[name]) == verdict


def test_a_report_and_its_first_lines(tmp_path):
    rows = oneview.index_rows(MANY)
    whole, cut = oneview.delimited(rows), oneview.delimited(rows[:8])
    assert match(tmp_path, whole, cut) == "same"
    slower = [*MANY[:6], replace(MANY[6], time=MANY[6].time + 0.01)]
    assert match(tmp_path, whole, oneview.delimited(oneview.index_rows(slower))) == "other"


def test_a_compare_report_is_not_what_it_compares(tmp_path):
    def report(*speedups):
        runs = [(f"r{speedup}", speedup) for speedup in speedups]
        return {"loops.html": oneview.compare_page(loops=MANY, runs=runs),
                "index.html": oneview.summary_page([1] * len(runs))}

    loops = [replace(loop, time=round(loop.time, 2)) for loop in MANY]
    member = {"loops_index.html": re.sub(r"Coverage \w+", "Stride 0", oneview.index_page(loops)),
              "index.html": oneview.summary_page()}
    assert match(tmp_path / "member", report(1, 2), member) == "other"
    assert match(tmp_path / "wider", report(1, 2), report(1, 2, 3)) == "other"
    assert match(tmp_path / "page", report(1, 2), report(1, 2)["loops.html"]) == "same"


def real_exports(source, folder):
    """(path, whether it has a date) for each pruning of an experiment, and each lone table."""
    files = {str(path.relative_to(source)): path for path in source.rglob("*")
             if path.is_file() and not re.search(r"detailed/|_\d+_\d+\.csv$", str(path))}
    for pruning, pattern in {"whole": "^$", **PRUNINGS}.items():
        root = folder / pruning
        for name, path in without(files, pattern).items():
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).symlink_to(path)
        pages = sorted({page.parent for page in root.rglob("loops*.html")})
        for path in [root] if (root / "shared").exists() else pages or [root]:
            yield path, True
    for name, path in files.items():
        if re.search(r"/(loops|loops_index)\.html$|/(lprof|expert)_loops\.csv$", name):
            yield path, False


@needs_shared
def test_real_experiments_under_every_pruning(tmp_path):
    sources = [path for kind in ("experiments", "studies")
               for path in sorted((SHARED / kind).iterdir()) if path.is_dir()]
    exports = {source: list(real_exports(source, tmp_path / source.name)) for source in sources}
    source_of = {path: source for source in sources for path, _ in exports[source]}
    found = matches(list(source_of))
    assert all(source_of[a] == source_of[b] for (a, b), verdict in found.items()
               if verdict == "same")
    checked = 0
    for (whole, _), *remainders in exports.values():
        for path, has_date in remainders:
            if "unread" not in (found[whole, whole], found[path, path]):
                assert found.get((whole, path)) in ("same", has_date or "possible"), path
                checked += 1
    assert checked > 350


@needs_shared
def test_real_repeats_of_one_date_and_host_all_differ(tmp_path):
    shared = SHARED / "experiments/kernel-stability/shared"
    repeats = [tmp_path / str(number) for number in range(31)]
    for number, repeat in enumerate(repeats):
        (repeat / "shared").mkdir(parents=True)
        for prefix in ("run_", "lprof_npsu_run_"):
            (repeat / f"shared/{prefix}0").symlink_to(shared / f"{prefix}{number}")
    assert matches(repeats) == {(repeat, repeat): "same" for repeat in repeats}


@needs_shared
@pytest.mark.parametrize("name", ["amg-loops.txt", "amg-compare.txt"])
def test_a_real_report_and_its_first_ten_lines(tmp_path, name):
    lines = (SHARED / "reports" / name).read_text().splitlines(keepends=True)
    assert match(tmp_path, "".join(lines), "".join(lines[:10])) == "same"
