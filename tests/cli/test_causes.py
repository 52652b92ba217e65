"""The cause that is named is the true one: across compilers, and where workers wait."""

import random
import re
import shutil

import h5py
import pytest

from support import SHARED, loopfold, loops_report, named, needs_shared, query, seeds, write
from threaded_runs import MPI_WAIT, OPENMP_WAIT, Function, sampled, with_waiting, write_run

PAIR = ("--by", "v", "--baseline", "old")


def aggregate(folder, *options, pattern="{v}"):
    loopfold("aggregate", f"runs/{pattern}", "-o", "store.h5", *options, cwd=folder)
    return folder / "store.h5"


def pair_of(folder, old, new, **options):
    write_run(folder / "runs/old", old, **options)
    write_run(folder / "runs/new", new, **options)
    return aggregate(folder)


def terms_of(store, *options):
    """The ledger of the pair, which must add up."""
    whole, *rows = query("explain", store, *(options or PAIR))
    terms = [row for row in rows if row["depth"] == 1]
    for side in ("base_s", "time_s"):
        assert sum(row[side] for row in terms) == pytest.approx(whole[side], abs=0.002)
    return terms


def changes(store, of="loop", *options):
    return {row[of]: row for row in query("compare", store, "--of", of, *(options or PAIR))
            if not row[of].startswith("<")}


def kernels(workers, *times):
    return [Function(f"kernel{number}", [time] * workers, source=f"k{number}.c:10-20")
            for number, time in enumerate(times)]


def serial(workers, time_s):
    return Function("setup", [time_s] + [0] * (workers - 1), source="setup.c:5-9")


def plant(rng, cause):
    """Two runs, the name that must be blamed, and the function that may have changed."""
    workers = rng.choice([2, 4, 8, 32])
    times = [rng.uniform(1, 8) for _ in range(rng.randint(2, 6))]
    extra_s, victim = rng.uniform(0.15, 0.6) * sum(times), rng.randrange(len(times))
    old = [*kernels(workers, *times), serial(workers, rng.uniform(0.1, 1)),
           Function("MPI_Allreduce", [0.3] * workers, "libmpi.so.40", "MPI")]
    new, name = list(old), f"kernel{victim}"
    if cause == "serial":
        new[-2], name = serial(workers, old[-2].times[0] + extra_s), "setup"
    elif cause == "imbalance":
        extra_s = rng.uniform(0.6, 0.9) * min(workers - 1, 2) * times[victim]
        new[victim] = old[victim]._replace(times=[
            times[victim] + extra_s, *[times[victim] - extra_s / (workers - 1)] * (workers - 1)])
    elif cause == "loop":
        new[victim] = old[victim]._replace(times=[times[victim] + extra_s] * workers)
    elif cause == "mpi":
        new[-1], name = old[-1]._replace(times=[0.3 + extra_s] * workers), "MPI_Allreduce"
    return old, new, extra_s * (cause == "sleep"), "<asleep>" if cause == "sleep" else name


CAUSES = ("serial", "imbalance", "loop", "mpi", "sleep")


def test_a_planted_cause_is_named_first_and_nothing_else_has_changed(tmp_path):
    expected = {}
    for seed in seeds(100, 2000):
        rng = random.Random(seed)
        old, new, asleep_s, expected[f"a{seed}"] = plant(rng, CAUSES[seed % len(CAUSES)])
        spinner = rng.choice([None, OPENMP_WAIT])
        for side, functions, sleep_s in (("old", old, 0), ("new", new, asleep_s)):
            seen = [it._replace(times=[sampled(rng, time) for time in it.times])
                    for it in functions]
            write_run(tmp_path / f"runs/a{seed}/{side}", with_waiting(seen, spinner), sleep_s)
    store = aggregate(tmp_path, pattern="{app}/{v}")
    named = {}
    for row in query("explain", store, *PAIR):
        if row["depth"] == 1:
            named.setdefault(row["app"], row["name"])
    assert sum(named[app] == name for app, name in expected.items()) >= 0.95 * len(expected)
    for of in ("loop", "function"):
        changed = {(row["app"], row["function"])
                   for row in query("compare", store, "--of", of, *PAIR)
                   if row["verdict"] in ("slower", "faster", "moved") and row[of][0] != "<"}
        # Workers that spin for longer do spend more time in the runtime.
        assert {it for it in changed if it[1] != OPENMP_WAIT.name} <= set(expected.items())


@pytest.mark.parametrize("spinner, processes", [(None, 1), (OPENMP_WAIT, 1), (MPI_WAIT, 8)])
def test_a_serial_phase_is_blamed_for_all_the_waiting(tmp_path, spinner, processes):
    runs = [with_waiting([*kernels(8, 5, 3), serial(8, time_s)], spinner) for time_s in (1, 5)]
    first, *others = terms_of(pair_of(tmp_path, *runs, processes=processes))
    assert (first["name"], first["base_s"], first["time_s"], first["waiting_s"]) == (
        "setup", pytest.approx(1, abs=0.01), pytest.approx(5, abs=0.01),
        pytest.approx(5 * 7 / 8, abs=0.01))
    assert all(abs(row["delta_s"]) < 0.01 for row in others)


def test_time_in_a_runtime_stays_there_if_all_work_alike(tmp_path):
    """Each worker has a function of its own, so none waits for another."""
    own = [Function(f"stage{n}", [4 * (thread == n) for thread in range(4)]) for n in range(4)]
    runs = [[*own, MPI_WAIT._replace(times=[time_s] * 4)] for time_s in (1, 3)]
    first = terms_of(pair_of(tmp_path, *runs, processes=4))[0]
    assert (first["name"], first["delta_s"]) == ("MPI_Barrier", pytest.approx(2, abs=0.01))


@pytest.mark.parametrize("states, verdict", [("threads", "same"), ("loops", "same"),
                                             ("nothing", "unclear")])
def test_idle_workers_make_no_loop_slower(tmp_path, states, verdict):
    for night in range(1, 9):
        write_run(tmp_path / f"runs/{night}", [
            *kernels(8, 5 + night / 1000, 3, 2), serial(8, 1 if night < 5 else 6)], states=states)
    store = aggregate(tmp_path, pattern="{night}")
    rows = changes(store, "loop", "--baseline", "1", "--where", "night=8")
    assert {name: row["verdict"] for name, row in rows.items()} == {
        "k0.c:10": verdict, "k1.c:10": verdict, "k2.c:10": verdict, "setup.c:5": "slower"}
    steps = {row["loop"]: row["step"]
             for row in query("history", store, "--over", "night", "--of", "loop") if row["step"]}
    assert steps.pop("setup.c:5") == "slower"
    assert set(steps.values()) == {verdict} - {"same"}
    loopfold("history", store, "k0.c:10", "--over", "night", "--fail-over", 5,
             status=0 if verdict == "same" else 1)


@pytest.mark.parametrize("lacking", [1, 8])
def test_reports_without_activity_do_not_make_a_factor_act_on_every_loop(tmp_path, lacking):
    for setup, opt in [(1, 1), (6, 1), (1, 2), (6, 2), *((6, 3 + it) for it in range(lacking))]:
        write_run(tmp_path / f"runs/{setup}/v{opt}",
                  [*kernels(8, 5 + opt / 100, 3), serial(8, setup)],
                  states="nothing" if opt > 2 else "threads")
    store = aggregate(tmp_path, pattern="{setup}/{opt}")
    rows = query("effects", store, "--of", "loop", "--by", "setup")
    assert {row["loop"] for row in rows if row["kind"] == "loop" and row["verdict"] != "same"} == {
        "setup.c:5"}


def test_the_factors_of_pop_count_sleep(tmp_path):
    write_run(tmp_path / "runs/old", kernels(4, 6), asleep_s=4)
    with h5py.File(aggregate(tmp_path)) as store:
        assert store["metrics/parallel_efficiency"][0] == pytest.approx(0.6)


@pytest.mark.parametrize("listed, time_s, verdict", [(0.004, 5, "moved"), (0.5, 10, "moved"),
                                                     (1, 5, "faster"), (0.95, 5, "faster")])
def test_a_gain_is_one_that_the_function_bears_out(tmp_path, listed, time_s, verdict):
    old, new = kernels(1, 10, 2), kernels(1, time_s, 2)
    row = changes(pair_of(tmp_path, old, [new[0]._replace(listed=listed), new[1]]))["k0.c:10"]
    assert (row["verdict"], row["change_pct"] is None) == (verdict, verdict == "moved")


def test_advice_names_the_hottest_loop_and_what_was_not_analysed(tmp_path):
    write_run(tmp_path / "runs/old", kernels(1, 2, 8))
    said = " ".join(loopfold("advise", aggregate(tmp_path)).stdout.split())
    assert "The hottest loop, k1.c:10, has 80.0%" in said and "100% of Profiled Time is not" in said


def test_advice_on_serial_code_counts_the_waiting(tmp_path):
    write_run(tmp_path / "runs/old", [*kernels(8, 2),
                                      Function("sin", [8] + [0] * 7, "libm.so.6", "Math")])
    gains = {row["lever"]: row["gain_bound"] for row in query("advise", aggregate(tmp_path))}
    assert gains["math"] == pytest.approx(10.05 / 2.05, abs=0.01)


def test_a_loss_is_not_excused_by_a_gain_in_the_same_function(tmp_path):
    runs = [[Function("f", [time], source=f"f.c:{line}-{line + 5}")
             for line, time in zip((10, 50), times)] for times in ((4, 6.5), (7, 3))]
    assert {name: row["verdict"] for name, row in changes(pair_of(tmp_path, *runs)).items()} == {
        "f.c:10": "slower", "f.c:50": "moved"}


def functions_of(tmp_path, old, new):
    """The times on each side of each row, for runs given as (name, source, time, module)."""
    runs = [[Function(name, [time], *module, source=source) for name, source, time, *module in run]
            for run in (old, new)]
    store = pair_of(tmp_path, *runs)
    rows = [row for row in query("compare", store, "--of", "function", *PAIR)
            if not row["function"].startswith("<")]
    return store, sorted(tuple(round(row[side] or 0, 2) for side in ("base_time_s", "time_s"))
                         for row in rows)


@pytest.mark.parametrize("old, new", [
    ("f(double*, int) [clone .isra.0] [clone .cold]", "f(double*, int)"),
    ("_Z1fPdi.constprop.3", "f(double*, int)"), ("f.llvm.417", "f.lto_priv.0"), ("f.A", "f#0x40a0"),
    ("__grid_MOD_f", "grid_mp_f_"), ("_QMgridPf", "grid_f_"), ("f_", "_QPf"), ("MAIN__", "_QQmain"),
    ("f_._omp_fn.0", "__nv_f__PARALLEL_F1L39_2"), ("f._omp_fn.3", "L_f_39__par_region0_2_0"),
    ("f(int) [clone ._omp_fn.1]", "f(int) [clone .extracted.27]"),
    ("f._omp_fn.0", ".omp_outlined..12"), ("f.extracted.27", "f.extracted.31"),
    ("__nv_f_F1L39_2", "__nv_f_F1L45_2"), ("f_", "f_._omp_fn.0")])
def test_a_function_is_one_row_however_it_is_spelled(tmp_path, old, new):
    store, rows = functions_of(tmp_path, [(old, "f.c:40-48", 2)], [(new, "f.c:40-48", 3)])
    assert rows == [(2, 3)]
    assert [(row["base_s"], row["time_s"]) for row in query("explain", store, *PAIR)
            if row["depth"] == 2] == [(2, 3)]


@pytest.mark.parametrize("first, second", [
    (("f._omp_fn.0", ""), ("f._omp_fn.1", "")),
    (("f._omp_fn.0", "f.c:1-9"), ("f._omp_fn.1", "f.c:1-9")), (("f", "a.c:1-9"), ("f", "b.c:1-9")),
    (("f.lto_priv.0", "a.c:1-9"), ("f.lto_priv.1", "b.c:1-9")), (("f(int)", ""), ("f(float)", "")),
    (("__a_MOD_f", ""), ("__b_MOD_f", "")), (("f", ""), ("f@plt", "")),
    ((".omp_outlined.", "a.c:1-9"), (".omp_outlined.", "b.c:1-9"))])
def test_different_functions_stay_apart(tmp_path, first, second):
    _, rows = functions_of(tmp_path, [(*first, 2), (*second, 6)], [(*first, 3), (*second, 4)])
    assert rows == [(2, 3), (6, 4)]


REGIONS = ([("f._omp_fn.0", "f.c:10-20", 2), ("f._omp_fn.1", "f.c:30-40", 6),
            ("g", "a.c:1-5", 1), ("g", "b.c:1-5", 4), ("h.part.0", "a.c:7-9", 3), ("h", "", 5)],
           [("f.extracted", "f.c:31-40", 7), ("f.extracted.5", "f.c:11-19", 3),
            ("g", "b.c:1-5", 5), ("h", "a.c:7-9", 9)])


def test_regions_are_paired_by_their_lines_and_namesakes_by_their_files(tmp_path):
    assert functions_of(tmp_path, *REGIONS)[1] == [(1, 0), (2, 3), (4, 5), (6, 7), (8, 9)]


def test_functions_are_matched_alike_in_an_update_and_a_merge(tmp_path):
    store, _ = functions_of(tmp_path, *REGIONS)
    asked = ("compare", "--of", "function", *PAIR)
    expected = query(*asked, store)
    for side in ("old", "new"):
        shutil.copytree(tmp_path / "runs" / side, tmp_path / "later/runs" / side)
        aggregate(tmp_path / "later", "--update")
    loopfold("aggregate", store, "-o", tmp_path / "merged.h5")
    assert query(*asked, tmp_path / "merged.h5") == expected
    assert query(*asked, tmp_path / "later/store.h5") == expected
    # The stored functions are no longer as the reports print them, yet they are the same runs.
    assert len(query("runs", aggregate(tmp_path / "later", "--update", "--recheck"))) == 2


def test_a_renamed_source_file_parts_no_function(tmp_path):
    assert functions_of(tmp_path, [("f", "v1.c:1-5", 2)], [("f", "v2.c:1-5", 3)])[1] == [(2, 3)]


@pytest.mark.parametrize("old, new, are_one", [
    ("libz.so.3.1.0", "libz.so.3.2.0", True), ("libc-2.31.so", "libc.so.6", True),
    ("libopenblasp-r0.3.20.so", "libopenblasp-r0.3.21.so", True),
    ("libpython3.9.so.1.0", "libpython3.12.so.1.0", True),
    ("m.cpython-39-x86_64-linux-gnu.so", "m.cpython-312-x86_64-linux-gnu.so", True),
    ("libmkl_avx2.so.2", "libmkl_avx512.so.2", False), ("libfftw3.so", "libfftw3f.so", False)])
def test_versions_of_a_library_are_one_module(tmp_path, old, new, are_one):
    store, rows = functions_of(tmp_path, [("f", "", 2, old)], [("f", "", 3, new)])
    assert rows == ([(2, 3)] if are_one else [(0, 3), (2, 0)])
    assert len(changes(store, "module")) == len(rows)


def test_regions_without_lines_are_loops_of_their_own(tmp_path):
    runs = [[Function(f"f._omp_fn.{n}", [time], source=" ") for n, time in enumerate(times)]
            for times in ((3, 6), (7, 2))]
    assert {name: row["verdict"] for name, row in changes(pair_of(tmp_path, *runs)).items()} == {
        "f._omp_fn.0": "slower", "f._omp_fn.1": "faster"}


@pytest.mark.parametrize("span", [0, 2])
def test_a_compare_report_without_loops_is_answered_by_function(tmp_path, span):
    def page(title, *rows):
        spanning = f" colspan={span}" if title == "Functions" else ""
        cells = ("".join(f"<td{spanning * ('(' in cell)}>{cell}</td>" for cell in row.split("|"))
                 for row in rows)
        return (f"<html><head><title>OV - Compare {title}</title></head><body><table>"
                + "".join(f"<tr>{row}</tr>" for row in cells) + "</table></body></html>")

    write(tmp_path / "runs/cmp/index.html", page("Index", "Metric|r0|r1", "Total Time (s)|8|12"))
    write(tmp_path / "runs/cmp/functions.html", page(
        "Functions", "Name|Module|Coverage (%)|Time (s)", "a|b|a|b", "mix|app|75|83.33|6|10",
        "dump|app|25|16.67|2|2"))
    store = aggregate(tmp_path, pattern="cmp")
    assert {row["function"]: row["verdict"] for row in query("compare", store)}["mix"] == "slower"
    assert query("top", store)[0]["function"] == "mix"


def test_a_digest_shows_the_largest_terms_of_either_sign(tmp_path):
    store = pair_of(tmp_path, kernels(1, 1, 1, 1, 1, 1, 1, 5), kernels(1, 9, *[1.02] * 5, 2))
    with h5py.File(store) as file:
        digest = file["digest/explain"][:]
    assert -3 in digest[digest["question"] == b"compare"]["delta_s"].round(2)


def test_a_step_has_one_size(tmp_path):
    for night, time_s in enumerate((10, 10.3, 9.9, 10.1, 15.2, 14.6, 15.1, 15.3), 1):
        write_run(tmp_path / f"runs/{night}", kernels(1, time_s, 2))
    store = aggregate(tmp_path, pattern="{night}")
    said = loopfold("history", store, "--over", "night").stdout
    levels = [f"{row['level_s']:.2f}" for row in query("history", store, "--over", "night")]
    assert re.search(r"^<application> +(\S+) +(\S+)", said, re.M).groups() == tuple(levels[3:5])


def test_a_cause_in_a_library_is_named_with_it(tmp_path):
    for night in range(1, 9):
        write_run(tmp_path / f"runs/{night}", [
            *kernels(1, 5 + night / 100), Function("nearest", [1 + 3 * (night > 4)], "libx.so.1")])
    said = loopfold("history", aggregate(tmp_path, pattern="{night}"), "--over", "night").stdout
    assert "nearest (libx.so.1)" in said


@needs_shared
def test_two_compilers_of_npb_mg(tmp_path):
    shutil.unpack_archive(SHARED / "folders/npb-mg.tar.xz", tmp_path)
    amd = next(tmp_path.glob("**/amd/maqao_reports"))
    (tmp_path / "runs").mkdir()
    for side, compiler in (("old", "g++"), ("new", "aocc")):
        (amd / f"ov_r1_mg_omp_cpp_{compiler}").rename(tmp_path / "runs" / side)
    store = aggregate(tmp_path, "--label", "app=mg")
    assert max(row["change_pct"] or 0 for row in changes(store).values()
               if "resid" in row["function"] or "psinv" in row["function"]) < 20
    terms = terms_of(store)
    assert "zran3" in terms[0]["name"] and terms[0]["delta_s"] > 4.5
    assert sum("resid" in row["name"] for row in terms) == 1


@needs_shared
@pytest.mark.parametrize("case", ["clone-suffix/c", "clone-suffix/fortran", "library-version"])
def test_shared_cases_of_renamed_functions(tmp_path, case):
    shutil.copytree(SHARED / "cases" / case, tmp_path / "runs")
    first, *others = terms_of(aggregate(tmp_path))
    assert (first["name"].rstrip("_"), first["delta_s"]) == ("spill", pytest.approx(1.5))
    assert all(abs(row["delta_s"]) < 0.001 for row in others)


def test_repeats_that_list_no_loops_do_not_move_time_outside_the_loops(tmp_path):
    for version, time_s in (("old", 4), ("new", 6)):
        for repeat in range(5):
            functions = kernels(1, time_s + repeat / 100, 2)
            if version == "new" and repeat != 2:
                functions = [it._replace(listed=0) for it in functions]
            write_run(tmp_path / f"runs/{version}/{repeat}", functions)
    store = aggregate(tmp_path, pattern="{v}/{repeat}")
    stored = named(store, "stats").query("config == 'v=new'").set_index("loop")
    assert stored["n"].to_dict() == {
        "<application>": 5, "<outside loops>": 1, "k0.c:10": 1, "k1.c:10": 1}
    assert {row["loop"]: row["verdict"] for row in query("compare", store, *PAIR)} == {
        "<application>": "slower", "<outside loops>": "below_resolution", "k0.c:10": "slower",
        "k1.c:10": "same"}
    for question in (("top", "--where", "v=new"), ("advise", "--where", "v=new"), ("compare",)):
        assert "Only 1 of the 5 runs of new" in loopfold(question[0], store, *question[1:]).stdout
    assert {row["depth"] for row in query("explain", store, *PAIR)} == {0, 1}
    for question in (["explain"], ["effects", "--of", "loop"]):
        assert "only some of the repeats list loops" in loopfold(*question, store, *PAIR).stdout


@pytest.mark.parametrize("question", ["scaling", "explain", "advise"])
def test_a_flat_series_may_be_weak_and_can_be_asked_about_as_such(tmp_path, question):
    def printed(app, *options):
        return " ".join(loopfold(question, store, "--over", "workers", "--where", f"app={app}",
                                 "--where", "workers=4", *options).stdout.split())

    for workers in (1, 2, 4):
        write_run(tmp_path / f"runs/flat/{workers}", kernels(workers, 8 + workers / 10))
        write_run(tmp_path / f"runs/falling/{workers}", kernels(workers, 1 + 8 / workers))
    store = aggregate(tmp_path, pattern="{app}/{threads}")
    assert "add --weak" in printed("flat")
    assert "add --weak" not in printed("flat", "--weak") + printed("falling")
    if question == "advise":
        rows = query("advise", store, "--over", "workers", "--weak", "--where", "app=flat")
        assert max(row["gain_bound"] for row in rows if row["lever"] == "scale") == pytest.approx(
            8.4 / 8.1, abs=0.005)


def test_a_serial_loop_does_not_change_with_the_workers(tmp_path):
    store = pair_of(tmp_path, [*kernels(1, 8), serial(1, 3)], [*kernels(8, 1), serial(8, 3)])
    for base, verdict in (("old", "faster"), ("new", "slower")):
        for question in ("compare", "effects"):
            rows = query(question, store, "--of", "loop", "--by", "v", "--baseline", base)
            assert {row["loop"]: row["verdict"] for row in rows if row["kind"] == "loop"} == {
                "k0.c:10": verdict, "setup.c:5": "unclear"}, question
        done = loopfold("compare", store, "--by", "v", "--baseline", base)
        printed = " ".join(done.stdout.split())
        assert "not the longest thread of setup.c:5." in printed and "Noise" not in printed


def test_loops_of_one_function_that_scale_differently_have_not_moved(tmp_path):
    for workers, times in ((4, (3, 1)), (8, (2, 1.9))):
        write_run(tmp_path / f"runs/{workers}", [
            Function("kernel", [time] * workers, source=f"k.c:{line}-{line + 5}")
            for line, time in zip((10, 30), times)])
    rows = changes(aggregate(tmp_path), "loop", "--by", "v", "--baseline", "4")
    assert {name: row["verdict"] for name, row in rows.items()} == {
        "k.c:10": "faster", "k.c:30": "slower"}


def test_scaling_a_loop_cannot_save_the_time_that_workers_are_idle(tmp_path):
    for workers, time_s in ((1, 8), (8, 3)):
        write_run(tmp_path / f"runs/{workers}", [*kernels(workers, time_s), serial(workers, 2)])
    store = aggregate(tmp_path, pattern="{threads}")
    rows = query("advise", store, "--over", "workers", "--where", "workers=8")
    row, = [row for row in rows if row["lever"] == "scale" and row["loop"] == "k0.c:10"]
    assert row["gain_bound"] == pytest.approx(5.05 / (5.05 - (3 - 8 / 8)), abs=0.01)


def test_sampling_noise_is_no_effect_on_a_loop(tmp_path):
    store = pair_of(tmp_path, kernels(1, 4, 0.1), kernels(1, 6, 0.13))
    rows = query("effects", store, "--of", "loop", *PAIR)
    assert {row["loop"]: row["verdict"] for row in rows if row["kind"] == "loop"} == {
        "k0.c:10": "slower", "k1.c:10": "unclear"}


def test_compare_tells_of_work_that_moved_into_loops_with_no_place(tmp_path):
    for version, placed_s in (("old", 9), ("new", 1)):
        write(tmp_path / f"runs/{version}.txt", loops_report(
            [("k.c:1-2", placed_s), ("", 10 - placed_s, "")], total=10))
    printed = loopfold("compare", aggregate(tmp_path, pattern="{v}.txt"), *PAIR).stdout
    assert "They take 1.00 s and then 9.00 s" in " ".join(printed.split())
