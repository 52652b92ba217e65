"""`init`, then `aggregate`, gives the apps and the labels that a person would have chosen."""

import itertools
import json
import os
import random
import subprocess
import sys

import oneview
import pytest
from archives import packed, under
from reading import write_all
from support import (MAKE_CAMPAIGN, SHARED, loopfold, loops_report, needs_shared, query, seeds,
                     table, write)

SERIAL = itertools.count()


def experiment(executable="exec", source="kernel", seconds=10, threads=1, ranks=1,
               command="<executable>", compiler="GNU C17 12.2.0", day=None):
    """No two are of one execution."""
    seconds += next(SERIAL) % 100 / 1000
    loops = [oneview.Loop(7, [(f"/src/{source}.c", 10, 14)], source, seconds, module=executable)]
    run = oneview.Run(functions=[oneview.Function(source, seconds, executable)], loops=loops,
                      ranks=ranks, command=command,
                      threads=[oneview.Thread(100 * rank, 100 * rank + thread, seconds)
                               for rank in range(1, ranks + 1) for thread in range(threads)],
                      metrics={"compilation_flags": f'"+ {executable}: {compiler} -O2 "'})
    dated = {"shared/run_0/local_vars.csv": f"metric;value;\ntimestamp;{day} 07:08:09;\n"} \
        if day else {}
    return {name: text.replace('"./exec"', f'"./{executable}"')
            for name, text in {**oneview.profile_files(0, run), **dated}.items()}


def lay_out(folder, experiments):
    for path, options in experiments.items():
        write_all(folder / "in" / path, experiment(**options))


def draft(folder, *inputs, status=0):
    """The job, and the labels of each export's first run by its path under `in`."""
    loopfold("init", *(inputs or ["in"]), cwd=folder)
    loopfold("aggregate", "-j", "loopfold.json", cwd=folder, status=status)
    store = folder / "loopfold.h5"
    paths = table(store, "exports").path.to_numpy()[table(store, "runs").export]
    labels = {}
    for path, row in zip(paths, table(store, "runs/labels").to_dict("records")):
        labels.setdefault(path.removeprefix("in/"),
                          {key: value for key, value in row.items() if value})
    for row in labels.values():
        if row.get("processes") == "1":
            del row["processes"]
    return json.loads((folder / "loopfold.json").read_text()), labels


def paths_of(job):
    return [each["path"] for each in job["inputs"]]


def test_a_name_with_a_wildcard_in_it_matches_only_itself(tmp_path):
    names = ["{x}/a.txt", "rep1{x}/a.txt", "b*/c.txt", "bb/c.txt"]
    for n, name in enumerate(names):
        write(tmp_path / "in" / name, loops_report([("a.c:1-2", 1 + n)]))
    assert sorted(draft(tmp_path)[1]) == sorted(names)
    assert len(table(tmp_path / "loopfold.h5", "runs")) == len(names)
    for pattern, name in (("{{}x}/{n}.txt", names[0]), ("b{*}/{n}.txt", names[2])):
        loopfold("aggregate", f"in/{pattern}", "-o", "one.h5", "--force", cwd=tmp_path)
        assert list(table(tmp_path / "one.h5", "exports").path) == [str(tmp_path / "in" / name)]


def test_two_parts_with_no_separator(tmp_path):
    lay_out(tmp_path, {f"v{n}{cc}": {"executable": f"v{n}{cc}"}
                       for n in (0, 1, 4, 10) for cc in ("gcc", "icc")})
    job, labels = draft(tmp_path)
    assert paths_of(job) == ["in/{variant}{compiler:gcc|icc}"]
    assert labels["v10icc"] == {"app": "kernel", "variant": "v10", "compiler": "icc"}
    assert job["compare"] == {"by": ["variant", "compiler"], "baseline": ["v0", "gcc"]}


@pytest.mark.parametrize("compiler, label", [("GNU C17 12.2.0", "gcc"), ("clang 15.0", "clang")])
def test_an_export_at_another_depth(tmp_path, compiler, label):
    lay_out(tmp_path, {"code_initial": {"compiler": compiler},
                       **{f"opt{n}/{cc}": {"compiler": name} for n in (1, 2, 3)
                          for cc, name in (("gcc", "GNU C17 12.2.0"), ("icx", "Intel 2025.1"))}})
    job, labels = draft(tmp_path)
    assert paths_of(job) == ["in/{variant}/{compiler}", "in/code_initial"]
    assert labels["opt2/icx"] == {"app": "exec", "variant": "opt2", "compiler": "icx"}
    assert labels["code_initial"] == {"app": "exec", "variant": "code_initial", "compiler": label}
    assert job["compare"] == {"by": ["variant", "compiler"], "baseline": ["code_initial", label]}


def test_executables_named_after_their_flags(tmp_path):
    names = [f"k_{build}_{size}_{variant}" for build in ("gcc_O2", "gcc_O3", "icx_03", "0Fast")
             for size in ("L2", "L3", "RAM") for variant in ("ORIGINAL", "UNROLL4", "UNROLL8")]
    lay_out(tmp_path, {f"{name}_one_html": {"executable": name,
                                            "compiler":
                                            "Intel 2" if "icx" in name else "GNU C17 12"}
                       for name in names})
    job, labels = draft(tmp_path)
    assert len(job["inputs"]) == 2 and len(labels) == len(names)
    keys = "app compiler flags size variant".split()
    for name, values in {"k_gcc_O3_L2_UNROLL4": "k gcc O3 L2 UNROLL4",
                         "k_icx_03_RAM_ORIGINAL": "k icx O3 RAM ORIGINAL",
                         "k_0Fast_L3_ORIGINAL": "k gcc Ofast L3 ORIGINAL"}.items():
        assert labels[f"{name}_one_html"] == dict(zip(keys, values.split()))
    assert job["compare"] == {"by": "variant", "baseline": "ORIGINAL"}
    assert len(table(tmp_path / "loopfold.h5", "comparisons")) == 12


def test_each_script_of_an_interpreter_is_a_program(tmp_path):
    lay_out(tmp_path, {f"{work}_report/python{version}": {
        "executable": "python", "source": "ceval", "command": f"<executable> -u ai/{work}_run.py"}
        for work in ("mnist", "titanic", "iris", "house_price") for version in ("3.9.7", "3.12.0")})
    job, labels = draft(tmp_path)
    assert paths_of(job) == ["in/{app}_report/python{python}"]
    assert labels["house_price_report/python3.12.0"] == {"app": "house_price", "python": "3.12.0"}
    assert job["compare"] == {"by": "python", "baseline": "3.9.7"}


def test_timestamps_are_no_label_unless_they_tell_repeats_apart(tmp_path):
    builds = ("gcc_1", "gcc_2", "icx_2", "orig_default")
    for repeats, folder in ((1, tmp_path / "once"), (2, tmp_path / "twice")):
        lay_out(folder, {f"{build}/oneview_results_{1739220000 + 1000 * n + 60 * r}":
                         {"seconds": 10 + n}
                         for n, build in enumerate(builds) for r in range(repeats)})
        job, labels = draft(folder)
        assert labels["gcc_1/oneview_results_1739220000"] == {
            "app": "exec", "compiler": "gcc", "variant": "1",
            **({"repeat": "1739220000"} if repeats > 1 else {})}
        assert job["compare"] == {"by": ["variant", "compiler"],
                                  "baseline": ["orig_default", "gcc"]}


@pytest.mark.parametrize("name, option, key", [
    ("x{}", "threads", "threads"), ("{}", "threads", "threads"), ("{}T", "threads", "threads"),
    ("np{}", "ranks", "processes"), ("a_{}", "ranks", "processes")])
def test_a_part_that_tracks_a_count_is_scaled_over(tmp_path, name, option, key):
    lay_out(tmp_path, {name.format(n): {option: n, "seconds": 16 / n} for n in (1, 2, 4, 8)})
    job, labels = draft(tmp_path)
    assert labels[name.format(4)] == {"app": "exec", key: "4"}
    assert job["scaling"] == {"over": key} and "compare" not in job
    assert len(table(tmp_path / "loopfold.h5", "series")) == 1


@pytest.mark.parametrize("name", ["{ranks}x{threads}", "np{ranks}/omp{threads}"])
def test_a_hybrid_sweep_is_scaled_over_its_workers(tmp_path, name):
    layouts = [{"ranks": ranks, "threads": threads} for ranks in (2, 4) for threads in (1, 3)]
    lay_out(tmp_path, {name.format(**layout): layout for layout in layouts})
    job, labels = draft(tmp_path)
    assert labels[name.format(ranks=4, threads=3)] == {
        "app": "exec", "processes": "4", "threads": "3"}
    assert job["scaling"] == {"over": "workers"}


def test_layouts_of_the_same_workers_are_no_series(tmp_path):
    lay_out(tmp_path, {f"mpi{ranks}_omp{4 // ranks}": {"ranks": ranks, "threads": 4 // ranks}
                       for ranks in (1, 2, 4)})
    assert "scaling" not in draft(tmp_path)[0]


@pytest.mark.parametrize("name", ["N{nodes}_ppn{each}", "{nodes}n{each}p"])
def test_n_counts_nodes_if_the_processes_are_a_multiple(tmp_path, name):
    lay_out(tmp_path, {name.format(nodes=nodes, each=each): {"ranks": nodes * each}
                       for nodes in (1, 2) for each in (3, 4)})
    assert draft(tmp_path)[1][name.format(nodes=2, each=3)] == {"app": "exec", "processes": "6"}
    assert len(table(tmp_path / "loopfold.h5", "series")) == 1


def sized(ranks, size):
    return {"ranks": ranks, "command": f"<executable> {size}"}


@pytest.mark.parametrize("name, counts, is_weak", [
    ("weak/{}ranks_{}", (1, 2), True), ("np{}_n{}", (1, 2, 4), True), ("np{}_n{}", (1, 2), False)])
def test_a_size_that_grows_with_the_workers_is_weak_scaling(tmp_path, name, counts, is_weak):
    lay_out(tmp_path, {name.format(n, 100 * n): sized(n, 100 * n) for n in counts})
    job, labels = draft(tmp_path)
    assert (job.get("scaling", {}).get("mode") == "weak") == is_weak
    assert ("size" in labels[name.format(2, 200)]) != is_weak
    assert len(table(tmp_path / "loopfold.h5", "series")) == is_weak


def test_a_weak_study_is_not_set_against_a_strong_one(tmp_path):
    lay_out(tmp_path, {f"{study}/np{n}_n{size}": sized(n, size) for n in (1, 2, 4)
                       for study, size in (("strong", 100), ("weak", 100 * n))})
    job, labels = draft(tmp_path)
    assert labels["weak/np2_n200"] == {"app": "exec", "study": "weak", "processes": "2"}
    store = tmp_path / "loopfold.h5"
    assert "compare" not in job and len(table(store, "series")) == 1
    assert {row["study"] for row in query("scaling", store, "--over", "processes", "--weak",
                                          "--where", "study=weak")} == {"weak"}
    said = loopfold("init", "in", "-o", "-", cwd=tmp_path).stderr
    assert "scaling --weak" in said and "Compared by" not in said


@pytest.mark.parametrize("counts, more", [((2, 4), {"threads": "1"}), ((1, 2), {"variant": "seq"})])
def test_a_serial_run_has_one_thread(tmp_path, counts, more):
    lay_out(tmp_path, {"seq": {}, **{f"omp_{n}": {"threads": n} for n in counts}})
    assert draft(tmp_path)[1]["seq"] == {"app": "exec", **more}


def test_nodes_are_scaled_over_as_the_processes_that_they_hold(tmp_path):
    lay_out(tmp_path, {f"{n}nodes": {"ranks": 4 * n} for n in (1, 2, 4)})
    job, labels = draft(tmp_path)
    assert labels["2nodes"]["processes"] == "8"
    assert len(table(tmp_path / "loopfold.h5", "series")) == 1


@pytest.mark.parametrize("names, options, expected", [
    (["alpha", "beta"], {}, {"variant": "beta"}),
    (["naive", "loop_swap", "loop_tile_32"], {}, {"variant": "loop_tile_32"}),
    (["first", "with_gcc_2", "blocked-64_L1_final", "O3_only", "try_icx_simd"], {},
     {"variant": "try_icx_simd"}),
    (["gcc_O2", "icx_O2", "gcc_O3", "GCC_o3_native"], {},
     {"compiler": "gcc", "flags": "O3_native"}),
    (["gcc-9.4", "clang-15.0", "gcc-12.2"], {}, {"compiler": "gcc-12.2"}),
    (["block=8,mode=a", "block=8,mode=b", "block=16,mode=a"], {}, {"block": "16", "mode": "a"}),
    (["a/run1", "a/run2", "b/run1", "b/run2"], {}, {"variant": "b", "repeat": "2"}),
    (["a/1", "a/2", "b/1", "b/2"], {}, {"variant": "b", "repeat": "2"}),
    (["run1", "run2", "run3"], {"seconds": [30, 20, 10]}, {"variant": "run3"}),
    (["100", "2000"], {"command": ["<executable> 100", "<executable> 2000"]}, {"size": "2000"}),
    (["cat", "dog"], {"command": ["<executable> a", "<executable> b"]}, {"variant": "dog"}),
    (["cat/gcc", "cat/icx", "dog/gcc"], {"command": ["<executable> a"] * 2 + ["<executable> b"]},
     {"workload": "dog", "compiler": "gcc"}),
    (["2024-05-06", "2024-05-07"], {}, {"date": "2024-05-07"}),
    (["maqao_2021-4-7_16-5-30", "maqao_2021-4-7_17-0-1"], {}, {"date": "2021-4-7_17-0-1"}),
    (["20250103_0201", "20250104_0159"], {}, {"date": "20250104_0159"}),
    (["x_2025-03-14_10h22", "x_2025-03-15_09h00"], {}, {"date": "2025-03-15_09h00"}),
    (["20250103_1024", "20250103_2048"], {}, {"variant": "2048"}),
    (["31-01-2026", "01-02-2026"], {}, {"date": "01-02-2026"}),
    (["job_4412007", "job_4412014"], {}, {"job": "4412014"}),
    (["x_1.2GHz", "x_2.4GHz"], {}, {"ghz": "2.4"}),
    (["dt0.01", "dt0.5"], {}, {"dt": "0.5"}),
    (["v0.1", "v0.2"], {}, {"version": "0.2"}),
    (["x_1e6", "x_5e7"], {}, {"size": "5e7"}),
    (["nbody0", "nbody1"], {"executable": ["nbody0", "nbody1"]},
     {"app": "nbody", "variant": "nbody1"}),
    (["single", "hybrid"], {}, {"variant": "hybrid"}),
    (["weak", "strong"], {}, {"study": "strong"}),
    (["i_j_k", "k_j_i"], {}, {"variant": "k_j_i"}),
    (["exp1", "exp2"], {"seconds": [10, 8]}, {"variant": "exp2"}),
    (["x/a", "x/b", "y/a", "y/b"], {}, {"variant": "y", "variant2": "b"}),
    (["gcc_O2_L1", "gcc_O3_L2", "icx_O2_L1", "gcc_mrecip_L2"], {},
     {"compiler": "gcc", "flags": "mrecip", "size": "L2"}),
    (["c45d9aa", "0b1f2e3"], {}, {"commit": "0b1f2e3"}),
    (["gcc/xp_gcc_481516", "icx/xp_icx_482342"], {}, {"compiler": "icx"}),
    (["old/mg.A.x", "new/mg.A.x", "old/mg.B.x"], {}, {"variant": "old", "size": "B"})])
def test_a_label_is_named_from_evidence_or_plainly(tmp_path, names, options, expected):
    lay_out(tmp_path, {name: {key: values[n] for key, values in options.items()}
                       for n, name in enumerate(names)})
    assert draft(tmp_path)[1][names[-1]] == {"app": "exec", **expected}


def test_a_parallel_variant_is_set_against_the_serial_one(tmp_path):
    for name, threads in (("original", 1), ("unroll", 1), ("openmp", 8)):
        files = oneview.experiment((("run_0", threads),))
        write_all(tmp_path / "in" / name, {path: text.replace("07:08:09", f"07:08:0{len(name)}")
                                           for path, text in files.items()})
    assert draft(tmp_path)[0]["compare"] == {"by": "variant", "baseline": "original"}
    assert len({row["config"] for row in query("compare", tmp_path / "loopfold.h5")}) == 2
    said = loopfold("compare", tmp_path / "loopfold.h5", "--where", "variant=openmp").stdout
    assert "openmp (8 workers) against the baseline original (1 worker)" in said


@pytest.mark.parametrize("names", [("k_L1", "k_RAM"), ("k_gcc_L1", "k_icx_RAM")])
def test_one_size_is_never_set_against_another(tmp_path, names):
    lay_out(tmp_path, dict.fromkeys(names, {}))
    draft(tmp_path)
    assert table(tmp_path / "loopfold.h5", "comparisons").empty


@pytest.mark.parametrize("in_order_run, baseline, is_guess", [
    ("2.0 1.10 1.9", "1.9", True), ("v10 v2", "v2", True), ("Ofast O2", "O2", True),
    ("ijk blocked cblas", "blocked", True), ("f3a91c2 0b77e10", "f3a91c2", True),
    ("31-01-2026 01-02-2026", "31-01-2026", True), ("with_x without_x", "without", False),
    ("tiled naive", "naive", False)])
def test_the_baseline_is_named_so_or_comes_first(tmp_path, in_order_run, baseline, is_guess):
    lay_out(tmp_path, {name: {"day": f"2026-03-0{n}"}
                       for n, name in enumerate(in_order_run.split(), 1)})
    assert draft(tmp_path)[0]["compare"]["baseline"] == baseline
    summary = loopfold("init", "in", "-o", "-", cwd=tmp_path).stderr
    assert ("because it comes first" in summary) == is_guess


def test_the_first_explanation_says_when_the_runs_are_unlike(tmp_path):
    lay_out(tmp_path, {"O2": {"command": "<executable> 500"}, "O3": {"command": "<executable> 3"}})
    draft(tmp_path)
    assert "Not like for like: command" in loopfold("explain", tmp_path / "loopfold.h5").stdout


def test_a_leftover_is_not_the_baseline(tmp_path):
    names = [f"{cc}_{size}" for cc in ("gcc", "icc") for size in ("L1", "L2", "RAM")]
    lay_out(tmp_path, dict.fromkeys([*names, "gcc_L1_old"], {}))
    assert draft(tmp_path)[0]["compare"]["baseline"] == ["default", "gcc"]
    assert len(table(tmp_path / "loopfold.h5", "comparisons")) == 3


@pytest.mark.parametrize("word, app", [("amg", "amg"), ("report", "relax")])
def test_reports_with_no_executable_are_called_by_their_files(tmp_path, word, app):
    for seconds, cc in enumerate(("gcc", "icx"), 1):
        write(tmp_path / f"in/{word}-{cc}.txt",
              loops_report([("relax.c:1-2", seconds)]).split("\n", 2)[2]
              .replace("exec - ", "libsolve.so - "))
    assert draft(tmp_path)[1][f"{word}-gcc.txt"]["app"] == app


def test_programs_with_one_executable_name_are_told_apart(tmp_path):
    lay_out(tmp_path, {f"{source}/{cc}": {"source": source}
                       for source in ("fft", "sort") for cc in ("gcc", "icx")})
    job, _ = draft(tmp_path)
    assert job == {"inputs": [{"path": "in/{app}/{compiler}"}],
                   "compare": {"by": "compiler", "baseline": "gcc"}}


def test_a_pattern_takes_only_the_reports_that_were_given(tmp_path):
    for name, seconds in (("a", 1), ("b", 2), ("c", 3)):
        write(tmp_path / f"in/{name}.txt", loops_report([("k.c:1-2", seconds)]))
    write(tmp_path / "in/notes.txt", "to do\n")
    assert list(draft(tmp_path, "in/a.txt", "in/b.txt")[1]) == ["a.txt", "b.txt"]
    os.remove(tmp_path / "loopfold.json")
    assert list(draft(tmp_path)[1]) == ["a.txt", "b.txt", "c.txt"]


def test_archives_and_their_unpacked_copies(tmp_path):
    for cc in ("gcc", "icx"):
        files = {**under("O2", experiment()), **under("O3", experiment())}
        write(tmp_path / f"in/{cc}.zip", packed(files, "zip"))
    write_all(tmp_path / "in/icx", files)
    _, labels = draft(tmp_path)
    assert sorted((row["compiler"], row["flags"]) for row in labels.values()) == [
        ("gcc", "O2"), ("gcc", "O3"), ("icx", "O2"), ("icx", "O3")]


@pytest.mark.parametrize("way", ["zip", "tar.gz"])
def test_an_archive_may_be_the_experiment_itself(tmp_path, way):
    for cc in ("gcc", "icx"):
        write(tmp_path / f"in/{cc}.{way}", packed(under(".", experiment()), way))
    job, labels = draft(tmp_path)
    assert paths_of(job) == [f"in/{{compiler}}.{way}"]
    assert labels[f"icx.{way}"] == {"app": "exec", "compiler": "icx"}


def test_what_cannot_be_read_stays_in_the_job(tmp_path):
    lay_out(tmp_path, {"gcc": {}, "icx": {}})
    write(tmp_path / "in/more/cut.zip", packed(experiment(), "zip")[:300])
    assert "not read: in/more/cut.zip" in loopfold("init", "in", "-o", "-", cwd=tmp_path).stderr
    draft(tmp_path, status=3)
    assert "in/more/cut.zip" in list(table(tmp_path / "loopfold.h5", "exports").path)


def test_reports_of_several_runs_beside_a_sweep(tmp_path):
    lay_out(tmp_path, {f"{cc}/t{n}": {"threads": n, "source": "solve"}
                       for cc in ("gcc", "icx") for n in (1, 2)})
    write(tmp_path / "in/both.html", oneview.compare_page())
    write_all(tmp_path / "in/gcc/all", oneview.experiment((("a", 1), ("b", 2), ("c", 2))))
    assert len(draft(tmp_path)[1]) == 6


def test_it_prints_the_labels_and_never_overwrites(tmp_path):
    lay_out(tmp_path, {"opt1/gcc": {}, "opt1/icx": {}, "code_initial": {}})
    (tmp_path / "jobs").mkdir()
    said = loopfold("init", "in", "-o", "jobs/a.json", cwd=tmp_path).stdout
    assert "code_initial, opt1" in said and "by their paths:\n  ../in/code_initial" in said
    loopfold("aggregate", "-j", "jobs/a.json", cwd=tmp_path)
    write(tmp_path / "empty", "")
    (tmp_path / "link").symlink_to("nowhere")
    for name in ("jobs/a.json", "empty", "link"):
        assert "not overwritten" in \
            loopfold("init", "in", "-o", name, cwd=tmp_path, status=2).stderr
    assert "lost: No such file" in loopfold("init", "in", "lost", cwd=tmp_path, status=1).stderr
    assert "no ONE View report" in loopfold("init", "jobs", cwd=tmp_path, status=1).stderr
    assert not (tmp_path / "loopfold.json").exists()


def test_aggregate_suggests_it_for_an_unlabelled_sweep(tmp_path):
    lay_out(tmp_path, {f"k_{flags}": {"executable": f"k_{flags}"} for flags in ("O1", "O2", "O3")})
    assert "loopfold init in" in loopfold("aggregate", "in", cwd=tmp_path).stderr
    assert "loopfold init" not in loopfold("aggregate", "in/k_{flags}", cwd=tmp_path).stderr


@pytest.mark.parametrize("seed", seeds(5, 40))
def test_any_names_give_a_job_that_keeps_every_export_once(tmp_path, seed):
    chance = random.Random(seed)
    words = ("gcc icx O3 03 o3 v1 v2 t0 t2 np4 rep1 rep2 run1 orig default 1 2 1.5 a b é L2 "
             "2024-05-06 1739220000 1739220100 {x} a|b threads name").split()
    paths = {"".join(chance.choice(words) + chance.choice([*"___//-=,", ""])
                     for _ in range(chance.randint(1, 4))) + chance.choice([".txt", "x.tsv"])
             for _ in range(chance.randint(2, 25))}
    paths = sorted(path.replace("/.", "/z.") for path in paths)
    for n, path in enumerate(paths):
        write(tmp_path / "in" / path, loops_report([(chance.choice("aab") + ".c:1-2", 1 + n / 50)],
                                                   threads=chance.choice([1, 1, 2])))
    assert len(draft(tmp_path)[1]) == len(table(tmp_path / "loopfold.h5", "runs")) == \
        len(set(paths))


def test_the_campaign_gets_the_results_of_its_own_job(tmp_path):
    subprocess.run([sys.executable, MAKE_CAMPAIGN, tmp_path / "c", "--apps", "2",
                    "--variants", "3", "--repeats", "3", "--loops", "20"], check=True, timeout=120)
    loopfold("aggregate", "-j", tmp_path / "c/job.json", "-o", tmp_path / "own.h5")
    os.remove(tmp_path / "c/job.json")
    job, _ = draft(tmp_path, "c")
    assert paths_of(job) == ["c/runs/{app}/{variant}/t{threads}/rep{repeat}.tsv"]
    for question in ("scaling", "compare"):
        assert query(question, tmp_path / "loopfold.h5") == query(question, tmp_path / "own.h5")


@needs_shared
def test_public_experiments_get_an_app_for_each_program(tmp_path):
    _, labels = draft(tmp_path, SHARED / "experiments", status=3)
    apps = {path.split("experiments/")[1].split("/")[0]: row["app"] for path, row in labels.items()}
    for a, b in (("kernel-gcc", "kernel-aocc-two-pages"), ("cp2k-master", "cp2k-chebyshev"),
                 ("mnist-python3.9", "mnist-python3.12"), ("minixyce-2", "minixyce-4")):
        assert apps[a] == apps[b]
    for a, b in (("bt-mz", "lu-mz-scaling"), ("oldest", "kernel-2.12"), ("amg", "minimd")):
        assert apps[a] != apps[b]
