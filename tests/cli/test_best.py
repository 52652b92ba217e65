"""`best` ranks like with like, each run once, under names that tell the configs apart."""

import oneview
import pytest
from campaigns import build
from reading import aggregate, write_all
from runs_with_facts import store_of
from support import SHARED, loopfold, loops_report, needs_shared, query, write

TIMES = {("gcc", "O2"): 4, ("gcc", "O3"): 3, ("icx", "O2"): 5, ("icx", "Ofast"): 2}


def report(seconds):
    return loops_report([("k.c:1-2", seconds)], seconds)


def tables(*arguments):
    return [[line.split() for line in text.splitlines()]
            for text in loopfold(*arguments).stdout.split("\n\n")]


@pytest.fixture(scope="module")
def sweep(tmp_path_factory):
    return build(tmp_path_factory.mktemp("sweep"), "{compiler}_{flags}_{size}.txt",
                 {f"{compiler}_{flags}_{size}.txt": report(seconds * factor)
                  for (compiler, flags), seconds in TIMES.items()
                  for size, factor in (("L2", 1), ("RAM", 10))})


def test_within_ranks_only_like_with_like(sweep):
    rows = query("best", sweep, "--within", "size")
    assert [(row["size"], row["rank"], row["behind_pct"]) for row in rows] == [
        (size, rank + 1, pytest.approx(50 * rank)) for size in ("L2", "RAM") for rank in range(4)]


def test_columns_give_people_a_grid_and_programs_its_cells(sweep):
    asked = ("best", sweep, "--by", "compiler", "--columns", "flags")
    assert [[cell for cell in row if cell != "-"] for row in tables(*asked)[0][1:]] == [
        ["compiler", "O2", "O3", "Ofast"], ["icx", "5.00", "2.00"], ["gcc", "4.00", "3.00"]]
    assert "30.00" in tables(*asked)[1][3]
    assert {(row["compiler"], row["flags"]): round(row["time_s"], 2)
            for row in query(*asked) if row["size"] == "L2"} == TIMES


@pytest.mark.parametrize("options, winners", [
    ("", 2), ("--by compiler", 2), ("--within size", 2), ("--by size", 1), ("--across size", 1),
    ("--where size=L2", 1)])
def test_each_size_has_its_own_winner_unless_the_question_varies_it(sweep, options, winners):
    assert [row["rank"] for row in query("best", sweep, *options.split())].count(1) == winners


def test_advice_is_for_the_fastest_config_of_a_cohort_and_not_for_the_smallest_problem(tmp_path):
    runs = {f"O{level}": 100 - level for level in range(4)}
    store, _ = store_of(tmp_path, "{flags}", {**runs, "test": {"time": 1, "command": "tiny.dat"}})
    assert "(O3)" in loopfold("advise", store).stdout.splitlines()[0]


def test_columns_of_sizes_may_differ_in_command(tmp_path):
    for cc, size, argument in (("gcc", 1, 1), ("gcc", 2, 2), ("icx", 1, 1), ("icx", 2, 2),
                               ("xlc", 2, 3)):
        run = oneview.Run(loops=oneview.LOOPS[:2], command=f"<executable> {argument}")
        write_all(tmp_path / f"in/{cc}_{size}", oneview.profiled_experiment([run]))
    asked = ("best", aggregate(tmp_path, tmp_path / "in/{cc}_{size}")[0],
             "--by", "cc", "--columns", "size")
    assert "differ in command" in loopfold(*asked).stdout
    assert "differ in" not in loopfold(*asked, "--where", "cc!=xlc").stdout


@pytest.mark.parametrize("options, message", [
    (["--columns", "flags"], "needs --by"), (["--by", "size", "--columns", "a,b"], "one key"),
    (["--within", "sise"], "size")])
def test_a_wrong_request_is_refused(sweep, options, message):
    assert message in loopfold("best", sweep, *options, status=2).stderr


@pytest.mark.parametrize("names, shown", [
    (["runs/gcc_1/results_1739220000", "runs/icx_2/results_1739220100"], ["gcc_1", "icx_2"]),
    (["gcc_2024-05-06_07-08-09", "icx_2024-05-06_07-09-00"], ["gcc", "icx"]),
    (["m_2024-05-06_07-08-09", "m_2024-05-06_07-09-00"], None), (["run_1", "run_2"], None),
    (["stencil_kernel_on_skylake_gcc_O2", "stencil_kernel_on_skylake_icx_O2"],
     ["gcc_O2", "icx_O2"])])
def test_tables_show_what_tells_configs_apart(tmp_path, names, shown):
    for seconds, name in enumerate(names, 1):
        write(tmp_path / f"in/{name}.txt", report(seconds))
    store = aggregate(tmp_path, tmp_path / "in")[0]
    shown, whole = shown or names, [name.split("/")[-1] for name in names]
    assert [row[1] for row in tables("best", store)[0][2:]] == shown
    assert [row["config"] for row in query("best", store)] == whole
    assert query("compare", store, "--baseline", shown[1])[0]["base_config"] == whole[1]
    assert [row["config"] for row in query("runs", store, "--where", f"config={shown[0]}")] == \
        whole[:1]


def test_a_compared_run_that_has_its_own_directory_counts_once(tmp_path):
    def run(name, seconds):
        return oneview.Run(name, loops=oneview.LOOPS[:2], unprofiled=seconds)

    write_all(tmp_path / "in/cmp",
              oneview.compare_experiment([run("/xp/old", 1), run("/xp/new", 2)]))
    write_all(tmp_path / "in/old", oneview.profiled_experiment([run("run_0", 1)]))
    store = aggregate(tmp_path, tmp_path / "in", "--label", "app=a")[0]
    assert [row["config"] for row in query("best", store)] == ["old", "/xp/new"]
    assert len(query("best", store, "--where", "config=/xp/old")) == 1


@pytest.mark.parametrize("folders", [("old", "new"), ("new",), ()])
def test_a_pair_is_explained_once(tmp_path, folders):
    def run(name, folder):
        return oneview.Run(name, loops=oneview.LOOPS[:2], unprofiled=1 + (folder == "new"))

    write_all(tmp_path / "in/cmp",
              oneview.compare_experiment([run(f"/xp/{it}", it) for it in ("old", "new")]))
    for folder in folders:
        write_all(tmp_path / "in" / folder, oneview.profiled_experiment([run("run_0", folder)]))
    store = aggregate(tmp_path, tmp_path / "in", "--label", "app=a")[0]
    assert loopfold("explain", store).stdout.count(" differs in ") == 1


@needs_shared
def test_public_runs_count_once(tmp_path):
    store = aggregate(tmp_path, *(SHARED / "experiments").glob("cp2k-*"))[0]
    assert [row["config"] for row in query("best", store)] == ["cp2k-master", "cp2k-chebyshev"]
    assert len(query("history", store, "--over", "date")) == 2
    assert "xp_master" not in loopfold("advise", store).stdout


@needs_shared
def test_shared_cases(tmp_path):
    store = aggregate(tmp_path, SHARED / "cases/dated-folders/oneview_runs")[0]
    assert sorted(row[1] for row in tables("best", store)[0][2:]) == [
        "gcc_1", "icx_2", "orig_default"]
    store = tmp_path / "names.h5"
    loopfold("aggregate", SHARED / "cases/compare-run-names/loops.html", "-o", store)
    said = loopfold("compare", store, "--baseline", "ov_r1_clang").stdout
    assert "ov_r1_clang" in said and "/ov_r1" not in said


@pytest.mark.parametrize("lone_s, is_doubted", [(8, True), (11, False)])
def test_a_single_run_that_leads_repeated_ones_is_doubted(tmp_path, lone_s, is_doubted):
    runs = {f"{build}/{repeat}": time_s + repeat / 10
            for build, time_s in (("good", 10), ("poor", 12)) for repeat in range(3)}
    store, _ = store_of(tmp_path, "{build}/{repeat}", {**runs, "lone/0": lone_s})
    printed = " ".join(loopfold("best", store).stdout.split())
    assert ("the best is good, 26.2% behind." in printed) == is_doubted
