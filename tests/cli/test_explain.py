"""`explain`, `--of` and the run metrics, on made-up experiments whose answers are known."""

import random
import shutil
from dataclasses import replace

import pandas as pd
import pytest
from ledgers import assert_adds_up, terms
from oneview import LOOPS, Function, Run, Thread, compare_experiment, profiled_experiment, run_files
from reading import write_all
from stores import assert_identical
from support import loopfold, query, table, write

MPI, OMP = {"MPI": 100}, {"OMP": 100}


def run(name, ranks, solve, wait, unprofiled=1.0, **more):
    functions = [Function("solve", solve), Function("MPI_Wait", wait, "libmpi.so.40", MPI)]
    return Run(name, functions, [], ranks=ranks, unprofiled=unprofiled, **more)


def build(folder, experiments, ranks=None, pattern="{night}", options=()):
    """A store of experiments, given as their files by folder name."""
    for name, files in experiments.items() if not (folder / "in").exists() else ():
        write_all(folder / "in" / name, files)
    store = folder / f"store{ranks or ''}.h5"
    loopfold("aggregate", "-o", store, "--label", "app=heat", f"in/{pattern}", *options,
             cwd=folder, ranks=ranks)
    return store


@pytest.fixture(name="series", scope="module")
def series_store(tmp_path_factory):
    """On 4 ranks, one of which is active for half of the time."""
    threads = [Thread(100 + rank, 100 + rank, time, {"Exe": 75, "MPI": 25})
               for rank, time in enumerate((16, 16, 16, 8))]
    runs = [run("one", 1, 39.6, 0.4, 2), run("four", 4, 12, 4, 4, threads=threads)]
    return build(tmp_path_factory.mktemp("series"), {"1": profiled_experiment(runs)})


@pytest.fixture(name="nights", scope="module")
def nights_store(tmp_path_factory):
    """On the third night, MPI takes 6 s more, and arrays are accessed worse."""
    return build(tmp_path_factory.mktemp("nights"), {
        str(night): profiled_experiment([run("run_0", 1, 20 + night / 100, wait,
                                             metrics={"array_access_efficiency": access})])
        for night, wait, access in ((1, 2, 90), (2, 2, 90), (3, 8, 45))})


def test_the_loss_of_a_series_is_split_into_unprofiled_idle_and_functions(series):
    rows = query("explain", series, "--top", 0)
    assert_adds_up(rows)
    assert terms(rows, "four") == pytest.approx(
        {"<unprofiled>": 4 - 2 / 4, "<idle>": 2, "MPI_Wait": 4 * 14 / 16 - 0.1,
         "solve": 12 * 14 / 16 - 9.9}, abs=0.002)


def test_scaling_has_the_pop_factors_and_names_the_extremes(series):
    whole = query("scaling", series)
    four, = [row for row in whole if row["kind"] == "application" and row["workers"] == 4]
    assert [four["load_balance"], four["communication_efficiency"],
            four["computation_scalability"]] == pytest.approx([10.5 / 12, 12 / 16, 39.6 / 42],
                                                              abs=0.001)
    said = loopfold("scaling", series).stdout
    assert "<unprofiled>" in said and "the idlest, with 6.00 s" in said


@pytest.mark.parametrize("of, part", [("function", "MPI_Wait"), ("module", "libmpi.so.40"),
                                      ("category", "MPI")])
def test_every_question_takes_every_breakdown(series, nights, of, part):
    def rows(*arguments):
        return [row for row in query(*arguments, "--of", of) if row[of] == part]

    assert [row["median_s"] for row in rows("top", series)] == pytest.approx([0.4, 4], abs=0.005)
    assert rows("scaling", series)[-1]["speedup"] == pytest.approx(0.1, abs=0.001)
    assert [row["verdict"] for row in rows("compare", nights)] == ["same", "slower"]
    assert [row["step"] for row in rows("history", nights, "--over", "night")] == ["", "", "slower"]
    assert [row["lever"] for row in rows("advise", series)].count("scale") == 1


def test_advice_is_bounded_by_total_time_and_ranks_what_lies_outside_loops(series):
    rows = query("advise", series, "--of", "category", "--where", "config=four")
    savings = {row["lever"]: row["saving_pct"] for row in rows if row["lever"] != "scale"}
    assert savings == pytest.approx({"unprofiled": 20, "mpi": 17.5, "idle": 10}, abs=0.01)
    assert "unprofiled" in loopfold("advise", series).stdout
    assert "unprofiled" in {row["lever"] for row in query("advise", series)}


def test_advice_says_what_blocks_a_loop_and_which_flags_are_missing(tmp_path):
    issues = {(LOOPS[0].module, LOOPS[0].id): ["Presence of calls", "Presence of indirect access"]}
    files = profiled_experiment([Run(issues=issues, missing=("-funroll-loops is missing.",))])
    models = "shared/run_0/expert_loops.csv"
    store = build(tmp_path, {"1": {**files, models: run_files()[models]}})
    assert query("advise", store)[0]["issues"] == "calls;indirect_access"
    said = loopfold("advise", store).stdout
    assert "ONE View finds: calls, indirect accesses." in said and "-funroll-loops" in said


def test_a_step_of_a_history_is_blamed_on_its_function(nights):
    assert query("history", nights, "--over", "night")[-1]["mostly_in"] == "MPI_Wait"
    assert "where Total Time differs" in loopfold("history", nights, "--over", "night").stdout


def test_a_metric_chooses_sorts_and_is_followed(nights):
    key = "array_access_efficiency"
    assert [row["night"] for row in query("runs", nights, "--where", f"{key}<50")] == ["3"]
    assert query("runs", nights, "--sort", f"+{key}")[0][key] == 45
    followed = query("history", nights, "--over", "night", "--metric", key)
    assert [(row["value"], row["moved"] or "") for row in followed] == [
        (90, ""), (90, ""), (45, "down")]
    assert f"{key} 90 to 45" in loopfold("compare", nights, "--where", "night=3").stdout
    refused = loopfold("history", nights, "--over", "night", "--metric", key[:-1], status=2)
    assert key in refused.stderr


def test_a_compare_page_does_not_pass_its_loops_off_as_functions(tmp_path):
    """The second build runs the same time in `solve`, but less of it in the innermost loop."""
    runs = [Run("a", [Function("solve", 13)], [LOOPS[0]]),
            Run("b", [Function("solve", 13)], [replace(LOOPS[0], time=1)])]
    store = build(tmp_path, {"1": compare_experiment(runs)})
    solve, = [row for row in query("compare", store, "--of", "function")
              if row["function"] == "solve"]
    assert (solve["base_time_s"], solve["time_s"], solve["verdict"]) == (13, 13, "same")


def random_run(chance, name, ranks):
    """With functions that come and go, and threads that are not all active."""
    functions = [Function(f"f{number}", chance.uniform(0.1, 30), f"lib{number % 3}.so",
                          chance.choice([MPI, OMP, {"Exe": 100}]))
                 for number in chance.sample(range(12), chance.randint(1, 9))]
    profiled = sum(function.time for function in functions)
    threads = [Thread(100 + rank, 100 + rank, profiled * (chance.uniform(0.5, 1) if rank else 1))
               for rank in range(ranks)]
    return Run(name, functions, [], threads, ranks, chance.uniform(0, 20))


@pytest.fixture(name="campaign", scope="module")
def random_campaign():
    chance = random.Random(13)
    return {f"{variant}/{repeat}": profiled_experiment(
        [random_run(chance, f"r{ranks}", ranks) for ranks in (1, 2, 4)],
        csvs=chance.random() < 0.6) for variant in "abc" for repeat in (1, 2, 3)}


def test_random_ledgers_add_up_on_any_number_of_ranks(tmp_path, campaign):
    stores = [build(tmp_path, campaign, ranks, "{variant}/{repeat}") for ranks in (1, 2, 3, 7)]
    for other in stores[1:]:
        assert_identical(stores[0], other)
    for question in (["--over", "workers"], ["--by", "variant"], ["--where", "repeat=2"]):
        assert assert_adds_up(query("explain", stores[0], "--top", 0, *question)) >= 6


@pytest.mark.parametrize("of", ["function", "module", "category"])
def test_the_stored_tables_of_a_breakdown_are_what_questions_compute(tmp_path, campaign, of):
    job = write(tmp_path / "job.json", '{"inputs": [], "compare": {"by": ["variant"]}}')
    store = build(tmp_path, campaign, 2, "{variant}/{repeat}", ["-j", job])
    group = "breakdowns/" + {"category": "categories"}.get(of, of + "s")
    for name, command, figure in (("stats", "top", "median_s"), ("scaling", "scaling", "speedup"),
                                  ("compare", "compare", "speedup")):
        stored = table(store, f"{group}/{name}")
        stored = stored[table(store, f"{group}/parts").kind.to_numpy()[stored.part] == "part"]
        asked = pd.DataFrame(query(command, store, "--of", of, "--top", 0))
        asked = asked[asked.kind == of]
        assert len(stored) and sorted(asked[figure].dropna()) == pytest.approx(
            sorted(stored[figure].dropna()), rel=1e-6)


def test_an_update_sees_a_table_of_functions_come_and_keeps_one_that_goes(tmp_path):
    files = profiled_experiment(pages=False)
    extra = [path for path in files if "functions" in path]
    store = build(tmp_path, {"1": {path: files[path] for path in files if path not in extra}})

    def update():
        loopfold("aggregate", "-o", store, "--update", "--label", "app=heat",
                 "in/{night}", cwd=tmp_path)
        return list(table(store, "runs").function_count > 0)

    assert extra and update() == [False]
    write_all(tmp_path / "in/1", files)
    assert update() == [True]
    for path in extra:
        shutil.move(tmp_path / "in/1" / path, tmp_path / "gone")
    assert update() == [True]


def test_other_workers_are_a_caveat_unless_they_are_what_is_compared(tmp_path):
    store = build(tmp_path, {name: profiled_experiment([run("run_0", ranks, 20, 2)])
                             for name, ranks in (("a", 2), ("b", 4))}, pattern="{v}")
    assert "workers: 2 -> 4" in loopfold("explain", store, "--baseline", "a", "--by", "v").stdout
    assert "like for like" not in loopfold("explain", store, "--by", "v,workers").stdout
