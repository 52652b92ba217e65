"""Caliper's files: each kind, their metadata, what is wrong with them, and the commands on them."""

import gzip
import json
import re
import shutil

import pytest

import caliper
from caliper import File, by_rank, heat, spot
from ledgers import assert_adds_up
from support import ROOT, loopfold, query, table, write

SAMPLES = ROOT / "data/made-up/heat-caliper"
# Only the first rank enters main/io, so the mean over those that do would exceed that of main.
RANKS = [{"": 0.5, "main": 1, "main/io": 8, "main/solve": 2, "main/solve/MPI_Wait": 1},
         {"": 0.5, "main": 1, "main/solve": 4, "main/solve/MPI_Wait": 3}]
MEANS = {"main": 1, "main/io": 4, "main/solve": 3, "main/solve/MPI_Wait": 2}


def fold(folder, files, *options):
    for name, text in files.items():
        write(folder / "in" / name, text)
    loopfold("aggregate", folder / "in", "-o", folder / "s.h5", *options)
    return folder / "s.h5"


def times(store, *options):
    return {row["function"]: row["median_s"] for row in query("top", store, *options)}


def facts(store):
    return {key: values[0] for key, values in table(store, "runs/facts").items()}


def made_up_name(number):
    return f"260114-1000{number:02}_{4000 + 7 * number}_qHxT{number:02}aBcDeF.cali"


@pytest.mark.parametrize("text", [spot(RANKS), spot(RANKS, exclusive=True), by_rank(RANKS)],
                         ids=["inclusive", "exclusive", "by rank"])
def test_every_kind_gives_the_exclusive_times_of_the_mean_rank(tmp_path, text):
    store = fold(tmp_path, {"a.cali": text})
    assert times(store) == pytest.approx(MEANS)
    assert {row["category"]: row["median_s"] for row in query("top", store, "--of", "category")
            } == pytest.approx({"Binary": 8, "MPI": 2})
    run = table(store, "runs").iloc[0]
    assert (run["app"], run["workers"], run["profiled_time_s"]) == ("heat", 2, 10.5)
    assert run["total_time_s"] == (12.5 if "mpi.rank" in text else 12)
    assert assert_adds_up(query("explain", store), within_s=1e-6) == 1


def test_a_row_for_each_rank_fills_the_threads(tmp_path):
    store = fold(tmp_path, {"a.cali": by_rank(RANKS)})
    assert table(store, "threads")[["rank", "time_s", "useful_s"]].values.tolist() == [
        [0, 12.5, 11.5], [1, 8.5, 5.5]]
    run = query("runs", store)[0]
    assert (run["load_balance"], run["communication_efficiency"]) == pytest.approx(
        (8.5 / 11.5, 11.5 / 12.5))


def test_time_before_mpi_starts_is_shared_among_the_ranks(tmp_path):
    file = File()
    file.row([file.path("init")], {"sum#time.duration.ns": 4e9})
    for rank in range(2):
        file.row([file.path("work")], {"mpi.rank": rank, "sum#time.duration.ns": 1e9 * (rank + 1)})
    store = fold(tmp_path, {"a.cali": file.text({})})
    assert times(store) == {"init": 2, "work": 1.5}
    assert table(store, "threads")["time_s"].tolist() == [3, 4]


def test_the_file_of_one_rank_is_not_divided_among_all(tmp_path):
    write(tmp_path / "a.cali", spot(RANKS[:1], {"mpi.world.size": 4}))
    done = loopfold("aggregate", "a.cali", "-o", "s.h5", cwd=tmp_path)
    assert "only some of its run's ranks" in done.stderr
    assert times(tmp_path / "s.h5")["main/io"] == 8
    assert table(tmp_path / "s.h5", "runs")["workers"][0] == 4


def test_without_a_size_the_sums_and_means_give_the_ranks(tmp_path):
    store = fold(tmp_path, {"a.cali": spot(RANKS, {"mpi.world.size": ""})})
    assert times(store) == pytest.approx(MEANS)


def test_samples_go_to_their_function_within_its_region(tmp_path):
    store = fold(tmp_path, {"a.cali": caliper.sampled()})
    assert times(store) == pytest.approx(
        {"solve/dot(int, double*)": 1.5, "solve/axpy": 0.3, "read_mesh": 0.2})
    assert table(store, "runs")["sample_period_s"][0] == pytest.approx(0.005)


def test_a_trace_is_added_up_by_region_and_thread(tmp_path):
    store = fold(tmp_path, {"a.cali": caliper.traced()})
    assert times(store) == pytest.approx({"main/work": 35e-6, "main": 2.5e-6})
    assert table(store, "threads")["time_s"].tolist() == pytest.approx([46e-6, 30e-6])


@pytest.mark.parametrize("name, unit, value, seconds", [
    ("sum#sum#time.duration.ns", None, "2500000000.000000", 2.5),
    ("scale#sum#time.duration.ns", None, "2.5", 2.5),
    ("sum#time.duration.ns", "sec", "2.5", 2.5),
    ("avg#inclusive#sum#time.duration", None, "2.5", 2.5),
    ("time.duration", "usec", "25", 25e-6),
    ("sum#time.duration", None, "2500000", 2.5),
    ("sum#time.duration", None, "7.187e-05", 7.187e-5)])
def test_units(tmp_path, name, unit, value, seconds):
    file = File()
    file.attribute(name, unit=unit)
    file.row([file.path("main")], {"max#time.duration.ns": 7, name: value})
    assert times(fold(tmp_path, {"a.cali": file.text({})})) == pytest.approx({"main": seconds})


def test_a_time_series_is_not_counted_again(tmp_path):
    file = File()
    for channel in ("regionprofile", "timeseries", "timeseries"):
        file.row([file.path("main"), file.chain([("spot.channel", channel)], 0)],
                 {"sum#inclusive#sum#time.duration": 1.5})
    assert times(fold(tmp_path, {"a.cali": file.text({})})) == {"main": 1.5}


def test_a_path_may_be_on_several_chains_and_lack_rows_on_the_way(tmp_path):
    file = File()
    file.row([file.path("main")], {caliper.DURATION: 3.5})
    file.row([file.path("main/a"), file.path("b/c")], {caliper.DURATION: 1.5})
    assert times(fold(tmp_path, {"a.cali": file.text({})})) == {"main": 2, "main/a/b/c": 1.5}


def test_regions_named_like_mpi_calls_count_only_where_none_is_intercepted(tmp_path):
    by_hand = spot([{"MPI_Send": 1.5, "MPI_myPhase": 2}]).replace("mpi.function", "annotation")
    store = fold(tmp_path, {"a.cali": by_hand})
    assert {row["function"]: row["category"] for row in query("top", store)} == {
        "MPI_Send": "MPI", "MPI_myPhase": "Binary"}


def test_names_stay_as_they_are(tmp_path):
    names = ["phase.A", "phase.B", "step#1", "step#2", "f_", "f", "a=b, c\\d", "two\nlines", "é"]
    store = fold(tmp_path, {"a.cali": by_rank([{name: 1.5 for name in names}])})
    assert times(store) == dict.fromkeys(names, 1.5)
    assert "phase.A" in loopfold("top", store).stdout
    assert "phase.A" in loopfold("explain", store).stdout


def test_order_line_ends_names_and_packing_do_not_matter(tmp_path):
    text = spot(RANKS * 2, {"padding": "x" * 200_000})
    forms = {"backwards.cali": "".join(reversed(text.splitlines(keepends=True))),
             "windows.cali": "\ufeff" + text.replace("\n", "\r\n"), "profile": text,
             "a.cali.gz": gzip.compress(text.encode())}
    for name, form in forms.items():
        assert times(fold(tmp_path / name, {name: form})) == pytest.approx(MEANS), name
    archive = shutil.make_archive(tmp_path / "all", "gztar", SAMPLES)
    loopfold("aggregate", archive, "-o", tmp_path / "s.h5")
    assert len(query("runs", tmp_path / "s.h5")) == 6


def test_metadata_become_facts_without_the_user(tmp_path):
    store = fold(tmp_path, {"a.cali": spot(RANKS, {
        "user": "jdoe", "Built by": "jdoe", "uid": "J. Doe", "launchdate": 1700000000,
        "cmdline": "[/g/g0/jdoe/heat.x,-i,/g/g0/jdoe/deck,/home/other/mesh]", "cluster": "birch",
        "libraries": "[/g/g0/jdoe/libx.so]", "Compiler Name": "GNU", "Compiler Version": "12.1",
        "Compiler Flags": "-O2;-g", "threads": 4, "InputSize": 512, "Flops/Rep": 7, "row": 3,
        "date": "Monday"})})
    assert facts(store) == {
        "caliper_version": "2.11.0", "cluster": "birch", "compiler": "GNU 12.1",
        "command": "<executable> -i /g/g0/<user>/deck /home/<user>/mesh", "executable": "heat.x",
        "compiler_flags": "-O2 -g", "date": "2023-11-14 22:13:20", "InputSize": "512",
        "size": "512", "Flops_Rep": "7", "declared_row": "3", "declared_date": "Monday"}
    assert table(store, "runs")["workers"][0] == 8
    assert b"jdoe" not in store.read_bytes()


GOOD = spot(RANKS)
LINES = GOOD.count("\n")
NODE = "__rec=node,id=9000,attr=8,data=x"


@pytest.mark.parametrize("text, line, cause", [
    ("", 1, "cut off"),
    (GOOD[:-2], LINES, "cut off in the middle of a line"),
    (GOOD[:GOOD.index("__rec=globals")], LINES - 1, "cut off: it ends before its metadata"),
    (f"{NODE},parent=9000\n{GOOD}", 1, "cycle"),
    (f"{GOOD}{NODE},parent=9001\n{NODE.replace('9000', '9001')},parent=9000\n", LINES + 1, "cycle"),
    (f"{NODE},parent=777777\n{GOOD}", 1, "parent=777777 is out of range"),
    (f"{NODE.replace('9000', '9' * 20)}\n{GOOD}", 1, "id=9+ is out of range"),
    (f"{GOOD}__rec=ctx,ref=-1\n", LINES + 1, "ref=-1 is out of range"),
    (f"{GOOD}__rec=globals,ref=777777\n", LINES + 1, "ref=777777 is out of range"),
    (f"{GOOD}__rec=ctx,attr=3,data=1\n", LINES + 1, "defines no attribute"),
    (f"{GOOD}__rec=ctx,attr=8=8,data=1\n", LINES + 1, "differ in length"),
    (f"{GOOD}__rec=node,attr=8\n", LINES + 1, 'no "id"'),
    (f"{GOOD}srun: error\n", LINES + 1, "does not start with"),
    (f"{GOOD}__rec=\0\n", LINES + 1, "NUL"),
    (GOOD + by_rank(RANKS), r"\d+", "a file must hold one run"),
    (GOOD.replace("0.500000", "soon"), r"\d+", '"soon", which is not a time'),
    (GOOD.replace("data=sec", "data=ticks"), r"\d+", 'the unit "ticks"'),
    (GOOD.replace("time.duration", "bytes"), LINES, "no row has a time"),
    (by_rank([{"/".join("a" * 1025): 1}]), r"\d+", "nested more than 1024 deep"),
    (by_rank([{"/".join(["a" * 200] * 1000): 1}]), r"\d+", "take more than 64 MiB"),
    (spot(RANKS, {f"k{n}": 1 for n in range(4097)}), r"\d+", "more than 4096 keys")],
    ids=lambda value: value[:24] if isinstance(value, str) and value[:2] != "__" else "")
def test_a_bad_file_is_rejected_by_its_line(tmp_path, text, line, cause):
    write(tmp_path / "in/bad.cali", text)
    write(tmp_path / "in/good.cali", by_rank(heat(2)))
    done = loopfold("aggregate", "in", "-o", "s.h5", cwd=tmp_path, status=None)
    assert re.search(rf"rejected: .*bad\.cali:{line}: .*{cause}", done.stderr), done.stderr
    assert done.returncode != 0


def test_forty_microseconds_are_shown_and_judged(tmp_path):
    store = fold(tmp_path, {f"{name}.cali": spot([{"main": 0.001, "main/check": seconds}])
                            for name, seconds in (("before", 40e-6), ("after", 80e-6))})
    assert {row["function"]: row["verdict"] for row in query("compare", store)
            if row["kind"] == "function"} == {"main": "same", "main/check": "slower"}
    assert re.search(r"main/check +0\.000040 +0\.000080 +\+0\.000040",
                     loopfold("compare", store).stdout)
    assert "Total Time 0.0010 s" in loopfold("top", store, "--where", "config=before").stdout


def test_a_gate_fails_on_a_slower_region(tmp_path):
    for name, seconds in (("before", 400e-6), ("after", 800e-6)):
        write(tmp_path / name / "run.cali", spot([{"main": 0.01, "main/check": seconds}]))
    gate = ("diff", "before", "after", "--fail-over", "5")
    loopfold(*gate, cwd=tmp_path)
    assert "main/check" in loopfold(*gate, "--gate", "loops", cwd=tmp_path, status=4).stdout


def test_a_step_of_microseconds_is_found(tmp_path):
    store = fold(tmp_path, {made_up_name(day): spot(
        [{"main": 0.0001, "main/check": 40e-6 if day < 6 else 80e-6}],
        {"launchdate": 1700000000 + 86400 * day, "git_commit": f"v{day}"}) for day in range(12)})
    assert [(row["function"], row["date"][:10]) for row in query(
        "history", store, "--over", "date", "--of", "function") if row["step"]
        and row["kind"] == "function"] == [("main/check", "2023-11-20")]


def test_short_runs_launched_in_one_second_are_two_but_a_copy_is_not(tmp_path):
    first, second = (spot([{"main": seconds}], {"launchdate": 1700000000})
                     for seconds in (0.01, 0.012))
    store = fold(tmp_path, {"a.cali": first, "b.cali": second, "c.cali": first + "\n"})
    assert sorted(table(store, "runs").query("copy_of < 0")["total_time_s"]) == [0.01, 0.012]


def sweep(repeats=1):
    """Two solvers on three counts of ranks, with metadata that are results or follow the ranks."""
    cells = [(solver, factor, count) for solver, factor in (("cg", 1), ("mg", 0.5))
             for count in (2, 4, 8)] * repeats
    return {made_up_name(n): spot(heat(count, factor + n / 1000), {
        "solver": solver, "blocks": 4096 // count, "job": 7310021 + n, "gflops": 3.14159 + n,
        "launchdate": 1700000000 + n}) for n, (solver, factor, count) in enumerate(cells)}


def test_parameters_are_labels_and_results_are_not(tmp_path):
    store = fold(tmp_path, sweep())
    assert set(table(store, "runs/labels")) == {"app", "processes", "solver"}
    assert "processes=2,solver=cg" in set(table(store, "configs")["name"])
    assert {(row["factor"], row["level"]): row["verdict"] for row in query("effects", store)
            if row["factor"] == "solver"} == {("solver", "mg"): "faster"}
    points = query("scaling", store, "--over", "processes")
    assert {(row["solver"], row["workers"]) for row in points} == {
        (solver, count) for solver in ("cg", "mg") for count in (2, 4, 8)}


def test_alike_runs_are_compared_until_init_pools_them(tmp_path):
    store = fold(tmp_path, sweep(repeats=2))
    assert len({row["config"] for row in query("compare", store, "--by", "solver")}) == 6
    loopfold("init", "in", cwd=tmp_path)
    job = json.loads((tmp_path / "loopfold.json").read_text())
    assert (job["compare"]["by"], job["scaling"]["over"]) == ("solver", "workers")
    loopfold("aggregate", "-j", "loopfold.json", "-o", "pooled.h5", cwd=tmp_path)
    assert table(tmp_path / "pooled.h5", "configs")["run_count"].tolist() == [2] * 6


@pytest.mark.parametrize("key", ["cluster", "problem_size"])
def test_another_cluster_or_size_is_unlike(tmp_path, key):
    store = fold(tmp_path, {f"{n}.cali": spot(heat(2, n), {key: f"{n}0"}) for n in (1, 2)})
    assert query("compare", store, "--baseline", "1")[0]["verdict"] == "unlike"
    assert query("compare", store, "--by", key.removeprefix("problem_"))[0]["verdict"] == "slower"


def test_builds_are_one_program_and_pair_up_without_labels(tmp_path):
    builds = {"gcc_O2": ("g++", "-O2", 1), "gcc_O3": ("g++", "-O3", 1),
              "clang_O3": ("clang++", "-O3 -funroll-loops", 2)}
    store = fold(tmp_path, {f"{name}_{n:02}.cali": spot(
        [{"Suite": 1 + n / 1e4, "Suite/big": 900, "Suite/dot": 0.5 * factor * (1 + (n == 1))}],
        {"cmdline": f"[./{name}.exe]", "compiler": compiler, "cxx_flags": flags})
        for name, (compiler, flags, factor) in builds.items() for n in range(1, 6)})
    rows = query("effects", store, "--of", "function")
    assert {(row["app"], row["factor"], row["function"], row["ratio"]) for row in rows
            if row["verdict"] != "same"} == {("Suite", "compiler", "Suite/dot", 0.5)}
    loopfold("init", "in", cwd=tmp_path)
    assert "{repeat}" in (tmp_path / "loopfold.json").read_text()


def test_updates_merges_and_ranks_give_the_same_store(tmp_path):
    files = {**sweep(), "ranks.cali": by_rank(heat(3), {"solver": "cg"})}
    whole = fold(tmp_path, files)
    names = [tmp_path / "in" / name for name in files]
    loopfold("aggregate", *names[:2], "-o", tmp_path / "a.h5")
    loopfold("aggregate", *names[2:], "-o", tmp_path / "b.h5")
    loopfold("aggregate", tmp_path / "a.h5", tmp_path / "b.h5", "-o", tmp_path / "merged.h5")
    loopfold("aggregate", tmp_path / "in", "-o", tmp_path / "a.h5", "--update", ranks=2)
    for store in ("merged.h5", "a.h5"):
        for name in ("runs", "runs/labels", "threads", "breakdowns/functions/stats"):
            assert table(tmp_path / store, name).equals(table(whole, name)), (store, name)


def test_no_command_speaks_of_loops_or_of_one_view(tmp_path):
    store = tmp_path / "s.h5"
    folder = shutil.copytree(SAMPLES, tmp_path / "in")
    for text in folder.iterdir():
        text.write_text(text.read_text().replace("time.loop", "steps"))
    one, two = sorted(folder.iterdir())[::3]
    questions = ("info", "runs", "top", "best", "explain", "advise", "effects --of function",
                 "compare", "compare --by solver", "scaling --over processes", "show sweep",
                 "history --over date", "verify", "export --to csv",
                 "export --to extrap --where solver=jacobi")
    for words in (["aggregate", folder, "-o", store], ["init", folder, "-o", "-"],
                  ["diff", one, two],
                  *([command, store, *options] for command, *options in map(str.split, questions))):
        done = loopfold(*words)
        said = (done.stdout + done.stderr).replace(str(tmp_path), "")
        assert said and not re.search(r"(?i)loop(?!fold)|ONE View|MAQAO|observation", said), words
    assert "has a region 'nope'" in loopfold("show", store, "nope", status=2).stderr
    assert "regions and no modules" in loopfold("top", store, "--of", "module", status=1).stderr
