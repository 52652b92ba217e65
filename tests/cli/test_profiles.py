"""Functions, threads, metrics and the launch, from made-up experiments of each shape."""

import gzip
import os
import re
from dataclasses import replace

import oneview
import pytest
from oneview import FUNCTIONS, LOOPS, Function, Run, Thread, profiled_experiment
from reading import aggregate, dump, write_all
from support import ROOT, table

PROFILE, PAGES = "shared/lprof_run_0/", "RESULTS/exec_one_html/"
TABLE, THREADS = PROFILE + "lprof_functions.csv", PROFILE + "lprof_categorization.csv"
LONG_NAME = FUNCTIONS[1].name
ISSUES = re.findall(r"^    X\((\w+),", (ROOT / "src/model/issues.h").read_text(), re.M)
SERIES = [Run("Thread 1", FUNCTIONS[:3]),
          Run("two", [replace(function, time=function.time / 2) for function in FUNCTIONS],
              [replace(loop, time=loop.time / 2) for loop in LOOPS], ranks=2)]
each_source = pytest.mark.parametrize("source", [{"pages": False}, {"csvs": False}],
                                      ids=["csvs", "pages"])


def read(folder, files):
    return dump(write_all(folder / "in", files))


def pairs(frame, key="name", value="time_s"):
    return dict(zip(frame[key], frame[value]))


def facts(found, run="run_0"):
    return pairs(found.fact[found.fact.run == run], "key", "value")


@each_source
@pytest.mark.parametrize("version", [2.13, 2.15, 2.20, 2.21, 2026])
def test_every_version_gives_the_same_profile(tmp_path, version, source):
    found = read(tmp_path, profiled_experiment([Run(ranks=2)], version, **source))
    assert found.function[["module", "name", "time_s", "coverage_pct"]].values.tolist() == [
        ["exec", LONG_NAME, 4.5, 22.5], ["exec", "solve", 13, 65], ["libc.so.6", "memset", 1, 5],
        ["libmpi.so.40", "MPI_Wait", 1.5, 7.5]]
    known = version > 2.13
    assert list(found.function.category) == (["Binary", "Binary", "Memory", "MPI"] if known
                                             else [""] * 4)
    assert found.split.values.tolist() == known * [["run_0", LONG_NAME, "Binary", 80],
                                                   ["run_0", LONG_NAME, "Math", 20]]
    assert pairs(found.category) == pytest.approx(
        {"Binary": 16.6, "MPI": 1.5, "Math": 0.9, "Memory": 1})
    assert pairs(found.module) == {"exec": 17.5, "libc.so.6": 1, "libmpi.so.40": 1.5}
    assert found.thread.drop(columns="run").values.tolist() == [
        ["node01", 100 + rank, 100 + rank, rank if version == 2026 else -1, 0, 20, 18.5]
        for rank in range(2)]
    assert (found.run.has_functions[0], found.run.workers[0]) == (1, 2) and found.warning.empty


@each_source
def test_each_run_of_a_series_has_its_own(tmp_path, source):
    runs = [replace(SERIES[0], dataset="small", missing=("-g is missing.",)),
            replace(SERIES[1], dataset="small", command="<executable> -n 200", issues={
                ("exec", 7): ["Presence of calls"]}, metrics={"array_access_efficiency": 12})]
    found = read(tmp_path, profiled_experiment(runs, **source))
    for run in runs:
        assert pairs(found.function[found.function.run == run.name]) == {
            function.name: function.time for function in run.functions}
        wanted = {"command": run.command, "dataset": "small", "requested_processes": str(run.ranks),
                  "mpi_command": "mpirun -n <number_processes>"}
        assert wanted.items() <= facts(found, run.name).items()
    assert list(found.run.workers) == [1, 2] and list(found.metric.figure) == [75.5, 12]
    assert list(found.loop.issues) == [-1, -1, -1, 1 << ISSUES.index("calls"), -1, -1]
    if "csvs" in source:
        assert [facts(found, run.name).get("missing_flags") for run in runs] == ["-g", None]


def test_an_index_may_count_its_runs_from_one(tmp_path):
    files = profiled_experiment(SERIES, csvs=False)
    files[PAGES + "index.html"] = files[PAGES + "index.html"].replace(">r1<", ">r2<").replace(
        ">r0<", ">r1<")
    assert list(read(tmp_path, files).run.profiled_s) == [18.5, 10]


def test_a_run_without_its_csv_is_read_from_the_page(tmp_path):
    files = profiled_experiment(SERIES)
    del files["shared/lprof_run_1/lprof_functions.csv"]
    assert list(read(tmp_path, files).function.run) == ["Thread 1"] * 3 + ["two"] * 4


def test_a_compare_report_has_functions_and_only_innermost_loops(tmp_path):
    runs = [replace(run, loops=run.loops[:2]) for run in SERIES]
    found = read(tmp_path, oneview.compare_experiment(runs))
    assert found.export.only_innermost_loops[0] and found.warning.empty
    for run in runs:
        assert pairs(found.function[found.function.run == run.name]) == {
            function.name: function.time for function in run.functions}
    assert not read(tmp_path / "series", profiled_experiment(runs)).export.only_innermost_loops[0]


def test_a_stability_page_gives_its_functions_but_not_their_loops(tmp_path):
    loops = [["Loop ID", "Source Location", "Coverage (%)", "min (Coverage) (%)", "Time (s)"],
             ["3", "exec - a.c:4-7", "50", "49", "5"]]
    functions = [["Name", "Module", "min (Coverage) (%)", "Coverage (%)",
                  "Time w.r.t. Wall Time (s)", "Categories"],
                 [oneview.tree("operator+", True), "exec", "70", "75", "7.5", "Exe (%): 100.00"],
                 [oneview.tree("loop 3"), "exec", "", "50", "5", ""],
                 [oneview.tree("operator++"), "exec", "20", "25", "2.5", "Exe (%): 50 IO (%): 50"]]
    found = read(tmp_path, {
        "loops.html": oneview.page("OV - Stability Loops", oneview.table_markup(loops)),
        "functions.html": oneview.page("OV", oneview.table_markup(functions, str))})
    assert pairs(found.function) == {"operator+": 7.5, "operator++": 2.5}
    assert pairs(found.category) == {"Binary": 8.75, "IO": 1.25}


def test_functions_of_one_name_are_added_up_within_a_module(tmp_path):
    run = Run(functions=[Function("f", 6), Function("f", 2, shares={"Math": 100}),
                         Function("f", 12, "lib.so")])
    found = read(tmp_path, profiled_experiment([run], pages=False))
    assert pairs(found.function, "module") == {"exec": 8, "lib.so": 12}
    assert pairs(found.split, "category", "share_pct") == {"Binary": 75, "Math": 25}


def test_times_that_round_to_nothing_come_from_the_coverage(tmp_path):
    run = Run(functions=[Function(f"f{n}", 0.004) for n in range(500)], loops=[])
    found = read(tmp_path, profiled_experiment([run], 2.15, pages=False))
    assert found.function.time_s.sum() == pytest.approx(2)


def test_the_oldest_tables_call_the_executable_binary(tmp_path):
    files = profiled_experiment(version=2.13)
    for name in (TABLE, PROFILE + "lprof_loops.csv"):
        files[name] = files[name].replace(";exec;", ";binary;")
    found = read(tmp_path, files)
    assert found.function.module[0] == found.loop.module[0] == "exec"


@each_source
@pytest.mark.parametrize("thread, is_helper", [
    (Thread(1, 2, 0.5, {"Others": 100}), True), (Thread(1, 2, 15, {"IO": 100}), True),
    (Thread(1, 2, 15, {"MPI": 60, "System": 37, "Others": 3}), True),
    (Thread(1, 2, 0.5, {"Exe": 1, "IO": 99}), False), (Thread(2, 2, 0.5, {"IO": 100}), False),
    (Thread(1, 2, 15, {"OMP": 2, "System": 98}), False),
    (Thread(1, 2, 15, {"Math": 40, "Pthread": 60}), False)])
def test_a_helper_does_none_of_the_work(tmp_path, source, thread, is_helper):
    found = read(tmp_path, profiled_experiment([Run(threads=[Thread(1, 1, 20), thread])], **source))
    assert list(found.thread.helper) == [False, is_helper]
    assert (found.run.workers[0], found.run.observed_threads[0]) == (2 - is_helper, 2)


@pytest.mark.parametrize("rate", [200, 1000, 333])
@pytest.mark.parametrize("lacking", ["tools/lprof_run_0/options.lua", THREADS])
def test_the_sampling_period_is_stated_or_follows_from_the_samples(tmp_path, rate, lacking):
    files = profiled_experiment([Run(rate=rate)], pages=False)
    del files[lacking]
    assert read(tmp_path, files).run.period_s[0] == pytest.approx(1 / rate)


def test_metrics_are_read_as_printed_and_unfilled_ones_are_missing(tmp_path):
    metrics = {"average_active_threads_count": "98.1 E-3", "speedup_if_fp_vect": 1.5,
               "nb_loops_80_if_fp_vect": 3}
    found = read(tmp_path, profiled_experiment([Run(metrics=metrics)], csvs=False))
    assert pairs(found.metric, "key", "figure") == pytest.approx(
        {**metrics, "average_active_threads_count": 0.0981})


@pytest.mark.parametrize("above", ["sep=;\n", "Results of Monday;;\n;;\n"])
def test_a_table_of_metadata_may_have_lines_above_its_header(tmp_path, above):
    files = profiled_experiment([Run(metrics={"speedup_if_fp_vect": 1.5})], pages=False)
    titled = {name: above + text for name, text in files.items()
              if name.endswith(("global_metrics.csv", "expert_run.csv", "local_vars.csv"))}
    found, plain = read(tmp_path / "titled", {**files, **titled}), read(tmp_path / "plain", files)
    assert pairs(found.metric, "key", "figure") == {"speedup_if_fp_vect": 1.5}
    assert found.run.equals(plain.run) and facts(found) == facts(plain)


def test_the_help_and_the_colours_of_a_metric_are_not_its_value(tmp_path):
    files = profiled_experiment([Run(metrics={})], pages=False)
    files["shared/run_0/global_metrics.lua"] = (
        '_report = {\n metrics = {\n  flow_complexity = "Not Available",\n  user_time = 94.5,\n'
        '  compilation_options = "exec:  -march=(target) is missing. -g is missing. \\n",\n },\n'
        ' colors = {\n  flow_complexity = "00123456",\n },\n}\n')
    found = read(tmp_path, files)
    assert pairs(found.metric, "key", "figure") == {"user_time": 94.5}
    assert facts(found)["missing_flags"] == "-g, -march=(target)"


def test_missing_flags_are_listed_once_from_the_index_or_the_csv(tmp_path):
    sentences = ("-O2, -O3 or -Ofast is missing.", "-funroll-loops is missing. ",
                 "-g and -x are missing for some functions. Other flags are: -O2/-O3, -march=a",
                 "-march=x86-64 is used but it should be replaced by -march=native.") * 2
    csvs = {**profiled_experiment(pages=False), "static_data/sources/compilation_options.csv":
            "module;issue;\n" + "".join(f'exec;"{sentence}";\n' for sentence in sentences)}
    pages = profiled_experiment([Run(missing=sentences)])
    packed = {f"{name}.gz": gzip.compress(text.encode()) for name, text in csvs.items()}
    for name, files in {"csvs": csvs, "packed": packed, "pages": pages}.items():
        assert facts(read(tmp_path / name, files))["missing_flags"] == (
            "-O2/-O3/-Ofast, -funroll-loops, -g, -march=(target), -x")


@pytest.mark.parametrize("settings, wanted", [
    ('number_processes = 1\nmpi_command = "mpirun -N 2 -np 4"', {"requested_processes": "4"}),
    ('number_processes = 1\nmpi_command = "srun --ntasks=6"', {"requested_processes": "6"}),
    ('number_processes = 8\nmpi_command = "mpirun -np 4"', {"requested_processes": "8"}),
    ('number_processes = 1\nmpi_command = "srun"', {"requested_processes": None}),
    ('run_command = \'<binary>   --size 3 \' -- or "4"', {"command": "<executable> --size 3"}),
    ('run_command = "<executable> \\"a b\\""', {"command": '<executable> "a b"'}),
    ('dataset = ""\nmultiruns_params = {\n {\n dataset = "b",\n },\n}\nenvv_OMP_NUM_THREADS = 3',
     {"dataset": None, "requested_threads": "3"}),
    ('environment_variables = {\n-- {name = "OMP_NUM_THREADS", value = "9"},\n'
     ' {name = "OMP_NUM_THREADS", value = "2"},\n}', {"requested_threads": "2"})])
def test_the_launch_is_what_was_asked_for(tmp_path, settings, wanted):
    files = {**profiled_experiment(pages=False), "config.lua": settings}
    del files["shared/run_0/config.json"]
    found = facts(read(tmp_path, files))
    assert {key: found.get(key) for key in wanted} == wanted


@pytest.mark.parametrize("version, source", [(2.21, {"pages": False}), (2.21, {"csvs": False}),
                                             (2.20, {})])
def test_each_issue_of_a_loop_counts_once(tmp_path, version, source):
    issues = {("exec", 7): ["Presence of calls", "Too many paths (60 paths)", "Something new"],
              ("exec", 8): [], ("libm.so", 7): ["Several paths (2 paths)"]}
    found = read(tmp_path, profiled_experiment([Run(issues=issues)], version, **source))
    bits = sum(1 << ISSUES.index(name) for name in ("calls", "too_many_paths", "other"))
    assert list(found.loop.issues) == [bits, 0, -1]
    store = aggregate(tmp_path, tmp_path / "in")[0]
    assert list(table(store, "observations").issues) == [bits, 0, -1]


def cut(size):
    return lambda text: text[:size]


def swap(old, new):
    return lambda text: text.replace(old, new, 1)


@pytest.mark.parametrize("name, damage, lost, message", [
    (TABLE, cut(-30), "function", ":5: the table is cut off in this row"),
    (TABLE, swap(";13;", ";1x3;"), "function", ':2: "1x3" under "inc_time_s" is not a number'),
    (TABLE, swap(";13;", ";-13;"), "function", ':2: -13 under "inc_time_s" is negative'),
    (TABLE, swap(";13;", ";;"), "function", ':2: there is nothing under "inc_time_s"'),
    (TABLE, swap("solve", "so;lve"), "function", ":2: the row has more cells than the header"),
    (TABLE, swap('"100,0,', '"100,'), "function", ":2: .* has 9 shares for 10 categories"),
    (TABLE, swap('"100,0,', '"100,50,'), "function", ":2: .* is no list of percentages"),
    (TABLE, lambda text: text * 2, "function", ":7: the functions up to here add up to 165%"),
    (TABLE, swap("memset", "mem\0set"), "function", ":4: the file is damaged: it has a NUL byte"),
    (TABLE, lambda text: text + "1;m;f;;0;0\n" * 2**20, "function", ":1048578: more rows than"),
    (TABLE, lambda text: text.splitlines(True)[0], "function", ":1: .* cut off after its header"),
    (THREADS, lambda text: text.splitlines(True)[0], "thread", ":1: .* 0 of the 2 threads"),
    (TABLE, cut(0), "function", ":1: there is no header"),
    (TABLE, lambda text: gzip.compress(text.encode())[:40], "function", ": .*gzip"),
    (THREADS, swap(";101;101;", ";101;x;"), "thread", ':6: "x" is not the id of'),
    (THREADS, swap(";101;101;", ";100;100;"), "thread", ":6: .* thread 100 of process 100 twice"),
    (THREADS, swap(";83;", ";93;"), "thread", ":2: the row's categories add up to 110%"),
    (THREADS, lambda text: text[:text.index("node01;101")], "thread", ":4: .* 1 of the 2 threads"),
    (PAGES + "fcts_and_loops.html", cut(-40), "function", r":\d+: the page is cut off"),
    (PAGES + "application.html", swap("run_0", "Thread x"), "thread", r':\d+: "x" is not the id'),
    ("shared/run_0/summary_2.json", cut(-5), None, r":\d+: the file is cut off")])
def test_a_damaged_file_costs_only_what_it_holds(tmp_path, name, damage, lost, message):
    files = profiled_experiment([Run(ranks=2)], csvs=not name.endswith(".html"))
    found = read(tmp_path, {**files, name: damage(files[name])})
    warning, = found.warning.message
    assert re.match(f"in/{name}{message}.* left out$", warning)
    for kind, count in {"function": 4, "thread": 2, "loop": 3, "category": 4}.items():
        assert len(getattr(found, kind)) == (0 if kind == lost else count)
    assert found.run.has_functions[0] == (lost != "function")


@pytest.mark.parametrize("damage, message", [
    (lambda text: text + "Total;100;20;\n", ":4: the modules up to here add up to 200%"),
    (swap(";90;", ";;"), ':2: there is nothing under "time_p"'),
    (swap(";18;", ";nan;"), ':2: there is nothing under "time_s"')])
def test_a_damaged_table_of_modules_gives_way_to_the_sums_of_functions(tmp_path, damage, message):
    files = profiled_experiment()
    modules = damage("name;time_p;time_s;\n/bin/exec;90;18;\n/lib/libc.so.6;10;2;\n")
    found = read(tmp_path / "damaged", {**files, PROFILE + "lprof_modules.csv": modules})
    assert message in found.warning.message[0]
    assert found.module.equals(read(tmp_path / "without", files).module)


def test_a_table_of_functions_that_is_cut_between_rows_is_kept_with_a_warning(tmp_path):
    files = profiled_experiment()
    found = read(tmp_path, {**files, TABLE: "".join(files[TABLE].splitlines(True)[:3])})
    assert len(found.function) == 2 and "only 87.5% of the run" in found.warning.message[0]


@pytest.mark.parametrize("make, cause", [
    (os.mkfifo, "it is a pipe"), (lambda path: path.symlink_to("nowhere"), "cannot read it"),
    (lambda path: (path.touch(), os.truncate(path, 1 << 40)), "larger than the limit")])
def test_a_file_that_cannot_be_loaded_costs_only_what_it_holds(tmp_path, make, cause):
    write_all(tmp_path, profiled_experiment())
    (tmp_path / TABLE).unlink()
    make(tmp_path / TABLE)
    found = dump(tmp_path)
    assert cause in found.warning.message[0] and found.function.empty and len(found.thread) == 1


def test_only_the_full_hash_covers_the_extra_files_and_neither_what_is_not_loaded(tmp_path):
    files = {**profiled_experiment(SERIES), PROFILE + "lprof_functions_node01_100_100.csv": ""}
    extras = {name for name in files if re.search(
        r"functions(_cats_headers)?\.csv|summary_2|options|run_1/config", name)}
    unread = {name for name in files if re.search("fcts_and|application|summary.html|_100", name)}
    before = read(tmp_path, files).export.iloc[0]
    for name, text in files.items():
        after = read(tmp_path, {**files, name: text + "\n"}).export.iloc[0]
        assert (after.hash != before.hash, after.full_hash != before.full_hash) == (
            name not in extras | unread, name not in unread), name
    packed = read(tmp_path / "packed", {name + ".gz": gzip.compress(text.encode())
                                        for name, text in files.items()})
    assert packed.export.iloc[0].equals(before)
    bare = read(tmp_path / "bare", {name: files[name] for name in files.keys() - extras - unread})
    assert bare.export.hash[0] == bare.export.full_hash[0] == before.hash
