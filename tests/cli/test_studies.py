"""Runs are compared only within their cohort, whatever their folders are called."""

import json
import os
import re
import tarfile

import pytest

from runs_with_facts import add_run, store_of
from support import SHARED, loopfold, needs_shared, query, table


def wholes(*question):
    return [row for row in query(*question) if row["kind"] == "application"]


@pytest.fixture
def two_machines(tmp_path):
    return store_of(tmp_path, "*", {
        f"{cpu}_{name}": {"time": time * factor, "cpu": f"CPU {cpu}", "date": f"2026-03-0{day}"}
        for cpu, factor in (("A", 1), ("B", 3))
        for day, (name, time) in enumerate((("first", 10), ("second", 8)), 1)})[0]


def test_each_cohort_has_its_own_baseline_and_winner_with_no_job(two_machines):
    assert [(row["base_config"], row["config"], row["verdict"])
            for row in wholes("compare", two_machines)] == [
        ("A_first", "A_second", "faster"), ("B_first", "B_second", "faster")]
    assert [(row["config"], row["rank"]) for row in query("best", two_machines)] == [
        ("A_second", 1), ("A_first", 2), ("B_second", 1), ("B_first", 2)]


def test_the_store_says_the_same_as_the_commands(two_machines):
    cohorts = {row["config"]: row["cohort"] for row in query("best", two_machines)}
    configs = table(two_machines, "configs")
    assert dict(zip(configs.name, configs.cohort)) == cohorts and len(set(cohorts.values())) == 2
    assert set(table(two_machines, "comparisons").cohort) == set(cohorts.values())


def test_info_leads_with_what_was_run(two_machines):
    first = loopfold("info", two_machines).stdout.split("\n\n")[0]
    assert "CPU A" in first and "in.dat" in first and "CPU B" not in first


def test_a_job_may_say_that_machines_are_meant_to_differ(tmp_path):
    add_run(tmp_path / "main", 10)
    add_run(tmp_path / "pr", 13, cpu="CPU B")
    for across, verdict in (({}, "unlike"), ({"across": ["cpu"]}, "slower")):
        (tmp_path / "job.json").write_text(json.dumps(
            {"inputs": ["{v:main|pr}"], "compare": {"by": "v", **across}}))
        loopfold("aggregate", "-j", "job.json", "-o", "s.h5", "--force", cwd=tmp_path)
        assert [row["verdict"] for row in wholes("compare", tmp_path / "s.h5")] == [verdict]


def test_repeats_on_two_machines_are_not_pooled(tmp_path):
    store, _ = store_of(tmp_path, "{repeat}", {
        str(n): {"time": 10 + n, "cpu": f"CPU {n % 2}"} for n in range(4)})
    assert [row["n"] for row in query("best", store)] == [2, 2]


@pytest.mark.parametrize("command", ["in.dat -t {}", "in.dat {}", "--threads={} in.dat"])
def test_a_count_of_workers_in_the_command_is_no_other_work(tmp_path, command):
    store, _ = store_of(tmp_path, "{threads}", {
        str(n): {"time": 16 / n, "workers": n, "command": command.format(n)} for n in (1, 2, 4)})
    assert [row["efficiency"] for row in wholes("scaling", store, "--over", "threads")] == [1] * 3


def test_a_folder_that_a_pattern_captured_is_not_the_app(tmp_path):
    for n in (1, 2, 3):
        add_run(tmp_path / f"solver/rep{n}", 10 + n / 10)
        os.remove(tmp_path / f"solver/rep{n}/shared/run_0/config.json")
    loopfold("aggregate", "solver/rep{repeat}", "-o", "s.h5", cwd=tmp_path)
    assert [row["n"] for row in query("best", tmp_path / "s.h5")] == [3]


def add_side(folder, name, factor):
    for threads in (1, 2):
        for repeat in (1, 2, 3):
            add_run(folder / f"{name}_t{threads}/{repeat}", factor * (20 + repeat / 10) / threads,
                    workers=threads)


def test_diff_pools_repeats_and_pairs_the_points_of_series(tmp_path):
    add_side(tmp_path / "a", "v1", 1)
    add_side(tmp_path / "b", "v2", 1.5)
    (tmp_path / "scratch").mkdir()
    scratch = {"TMPDIR": str(tmp_path / "scratch")}
    rows = wholes("diff", tmp_path / "a", tmp_path / "b")
    assert [(row["threads"], row["base_time_s"], row["time_s"], row["verdict"]) for row in rows] \
        == [("1", 20.2, pytest.approx(30.3), "slower"), ("2", 10.1, pytest.approx(15.15), "slower")]
    said = loopfold("diff", "a", "b", "--fail-over", "5", cwd=tmp_path, env=scratch, status=4)
    assert said.stdout.endswith("The 5% gate failed for 2 of 2 configs.\n")
    said = loopfold("diff", "a", "b", cwd=tmp_path, env=scratch)
    assert "where Total Time differs" in said.stdout and "strong scaling" in said.stdout
    loopfold("diff", "b", "a", "--fail-over", "5", cwd=tmp_path, env=scratch)
    assert sorted(os.listdir(tmp_path)) == ["a", "b", "scratch"]
    assert not os.listdir(tmp_path / "scratch")


def test_diff_pairs_the_like_runs_whatever_their_paths_say(tmp_path):
    for path, time, command in (("a/job_4811", 10, "in.dat"), ("a/job_4812", 10.1, "in.dat"),
                                ("b/tuned", 8, "in.dat"), ("b/quick", 1, "small.dat")):
        add_run(tmp_path / path, time, command)
    assert [(row["base_time_s"], row["time_s"]) for row in wholes(
        "diff", tmp_path / "a", tmp_path / "b") if row["verdict"] != "unlike"] == [(10.05, 8)]


def test_a_count_that_the_report_contradicts_is_told(tmp_path):
    store, _ = store_of(tmp_path, "np{processes}", {
        f"np{n}": {"time": 10 + n, "workers": 1, "has_layout": True} for n in (1, 4)})
    assert "has the label processes=4, but its report states 1" in loopfold("best", store).stderr


def test_diff_refuses_what_it_cannot_compare(tmp_path):
    add_run(tmp_path / "a", 10)
    add_run(tmp_path / "small", 5, command="small.dat")
    (tmp_path / "empty").mkdir()
    for after, message in (("lost", "lost: No such file"), ("empty", "empty has no ONE View"),
                           ("a", "only runs that a has too")):
        assert message in loopfold("diff", "a", after, cwd=tmp_path, status=1).stderr
    loopfold("diff", "a", cwd=tmp_path, status=2)
    assert "unlike" in loopfold("diff", "a", "small", "--fail-over", "5", cwd=tmp_path,
                                status=1).stdout
    loopfold("diff", "a", "small", "--fail-over", "5", "--across", "command", cwd=tmp_path)


def drafted(folder, inputs, status=0):
    said = loopfold("init", inputs, cwd=folder)
    loopfold("aggregate", "-j", "loopfold.json", cwd=folder, status=status)
    return folder / "loopfold.h5", said.stdout + said.stderr


def unpack(study, folder):
    with tarfile.open(SHARED / "folders" / f"{study}.tar.xz") as archive:
        archive.extractall(folder)


@needs_shared
@pytest.mark.parametrize("study, configs, winning_times", [
    ("s13", 151, [0.18, 2.30, 4.13, 19.58]), ("npb-mg", 52, [10.77, 15.02]),
    ("three-laptops", 24, [0.15, 0.34, 1.36, 6.96, 13.42, 13.81, 18.42]),
    ("nbody-unroll", 4, [1.57]), ("dotprod", 5, [0.68]), ("lbm", 8, [2.80]),
    ("interpreters", 5, [68.56])])
def test_a_real_study_needs_no_label_typed(tmp_path, study, configs, winning_times):
    unpack(study, tmp_path)
    store, said = drafted(tmp_path, study, status=3 if study == "npb-mg" else 0)
    rows = query("best", store)
    assert len(rows) == configs and len({row["app"] for row in rows}) == 1
    assert sorted(row["time_s"] for row in rows if row["rank"] == 1) == pytest.approx(
        winning_times, abs=0.006)
    cohorts = {row["config"]: row["cohort"] for row in rows}
    for row in wholes("compare", store):
        assert (row["verdict"] == "unlike") == (row["cohort"] != cohorts[row["base_config"]])
    assert ("is called intel, but its report states GNU Fortran" in said) == (study == "npb-mg")


@needs_shared
def test_a_real_change_of_a_short_run_is_not_taken_for_sampling_noise(tmp_path):
    unpack("nbody-unroll", tmp_path)
    store, _ = drafted(tmp_path, "nbody-unroll")
    assert (1.90, 1.58, "faster") in [
        (round(row["base_time_s"], 2), round(row["time_s"], 2), row["verdict"])
        for row in wholes("compare", store)]


@needs_shared
def test_diff_says_what_a_real_version_gained_and_how_it_scales(tmp_path):
    unpack("lbm", tmp_path)
    sides = (tmp_path / "lbm/version_initiale", tmp_path / "lbm/Version_optimale")
    assert [(row["base_time_s"], row["time_s"]) for row in wholes("diff", *sides)] == [
        pytest.approx((118.25, 7.60), abs=0.006)]
    assert re.search(r"processes=8 +8 +2\.80 ", loopfold("diff", *sides).stdout)


@needs_shared
@pytest.mark.parametrize("case, runs", [
    ("init-splits-program/inlined", 6), ("init-splits-program/arm-math", 2), ("renamed-copies", 2)])
def test_one_program_under_several_names(tmp_path, case, runs):
    store, _ = drafted(tmp_path, SHARED / "cases" / case)
    assert [row["run_count"] for row in query("info", store)] == [runs]


@needs_shared
def test_machines_with_no_cpu_name_are_told_apart(tmp_path):
    loopfold("aggregate", "{v}", "-o", tmp_path / "s.h5", cwd=SHARED / "cases/arm-no-cpu-name")
    question = ("compare", tmp_path / "s.h5", "--by", "v", "--baseline", "main")
    assert [row["verdict"] for row in wholes(*question)] == ["unlike", "unlike"]
    loopfold(*question, "--fail-over", "5", status=1)


@needs_shared
def test_the_spelling_of_the_program_is_no_other_work(tmp_path):
    loopfold("aggregate", "t{threads}", "-o", tmp_path / "s.h5",
             cwd=SHARED / "cases/command-spelled-out")
    rows = wholes("scaling", tmp_path / "s.h5", "--over", "threads")
    assert len(rows) == len(query("runs", tmp_path / "s.h5"))
    assert {row["differs"] for row in rows} == {""}
