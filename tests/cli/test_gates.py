"""A gate never passes what it did not judge, and what it suggests does settle the matter."""

import os
import random
import re
import shlex
import shutil
import subprocess
from pathlib import Path

import pytest

from runs_with_facts import add_run, store_of
from support import (PROGRAM, ROOT, SHARED, environment, loopfold, needs_shared, query, seeds,
                     write)

NIGHTLY = ("history", "--over", "night")
PULL_REQUEST = ("compare", "--by", "v", "--baseline", "main")


def gate(store, *options, status, question=NIGHTLY):
    """What the gate says, on one line."""
    done = loopfold(question[0], store, *question[1:], "--fail-over", "5", *options, status=status)
    return " ".join(done.stdout.split())


def suggested(said, option):
    return shlex.split(re.search(rf"{option} ('[^']*'|\S*[^\s.;])", said.split("Not judged")[1])[0])


def night(number, slow=False, **facts):
    """A run, of which no two are alike."""
    return {"time": round(100 * (2 if slow else 1) + number * 7 % 10 / 10 + number / 100, 2),
            "date": f"2026-03-{number:02}", **facts}


def add_failed_run(folder):
    write(folder / "shared/run_0/status.csv", "lprof_format;topology;lprof;\nfalse;true;true;\n")
    write(folder / "shared/lprof_run_0/lprof_loops.csv",
          "loop_id;module;function_name;source_info;level;time_p;time_s;nb_threads;\n")


def aggregate(folder, pattern, *options):
    loopfold("aggregate", f"runs/{pattern}", "-o", "store.h5", "--allow-rejected", *options,
             cwd=folder)
    return folder / "store.h5"


def commits(slow, rerun):
    return "{night}/{commit}", {
        **{f"{n}/c{(n - 1) // 3}": night(n, slow and n >= 4) for n in range(1, 13)},
        f"{rerun}/c0": {**night(rerun), "time": 99.9}}


def compilers(slow, changing):
    """The step comes with gcc13, while the other compiler may change on that night too."""
    return "{night}/{cc}", {
        **{f"{n}/gcc{12 + (n >= 7)}": night(n, slow and n >= 7) for n in range(1, 11)},
        **{f"{n}/clang{17 + (changing and n >= 7)}": night(n, True) for n in range(1, 11)}}


def executables(slow, new_name):
    return "{night}", {
        f"{n}": night(n, slow and n >= 7, executable=new_name if n >= 7 else "heat-1")
        for n in range(1, 11)}


def fleet(slow, pattern):
    return pattern, {f"{n}/{'ab'[n % 2]}": night(n, slow and n >= 7, cpu=f"CPU {n % 2}")
                     for n in range(1, 13)}


@pytest.mark.parametrize("history, variant", [
    (commits, 4), (commits, 9), (commits, 12), (compilers, False), (compilers, True),
    (executables, "heat-2"), (executables, "solver"), (fleet, "{night}/{pool}"),
    (fleet, "{night}/*")])
def test_a_history_with_a_change_in_it_is_judged_across_that(tmp_path, history, variant):
    for slow in (False, True):
        store, _ = store_of(tmp_path / str(slow), *history(slow, variant))
        assert "Not judged" not in gate(store, status=4 if slow else 0)


def test_a_track_that_ends_where_another_begins_is_one_history(tmp_path):
    store, _ = store_of(tmp_path, *compilers(True, True))
    assert [(row["track"], row["night"]) for row in query(*NIGHTLY, store) if row["step"]] == [
        ("cc=gcc12..gcc13", "7")]


@pytest.mark.parametrize("resumed, tracks", [(7, 1), (8, 2)])
def test_tracks_are_joined_across_two_missing_nights_at_most(tmp_path, resumed, tracks):
    runs = {f"{n}/icx": night(n) for n in range(1, 13)}
    runs |= {f"{n}/gcc{12 + (n > 4)}": night(n, True) for n in (1, 2, 3, 4, *range(resumed, 13))}
    store, _ = store_of(tmp_path, "{night}/{cc}", runs)
    assert len({row["track"] for row in query(*NIGHTLY, store)}) == 1 + tracks


def test_a_sweep_that_ran_on_several_days_is_no_track(tmp_path):
    store, _ = store_of(tmp_path, "{size}", {f"{n}": night(n, n == 3, command=f"{n}.dat")
                                             for n in (1, 2, 3)})
    done = loopfold("history", store, "--over", "date", status=None)
    assert ".." not in done.stdout and "slower" not in done.stdout


@pytest.mark.parametrize("since", [10, 7])
@pytest.mark.parametrize("change, across", [
    ({"cpu": "CPU B"}, "cpu"), ({"command": "small.dat"}, "command"), ({"workers": 16}, "workers")])
def test_a_change_of_conditions_is_not_judged_until_it_is_accepted(tmp_path, change, across, since):
    store, _ = store_of(tmp_path, "{night}", {f"{n}": night(n, **change if n >= since else {})
                                              for n in range(1, 11)})
    said = gate(store, status=1)
    assert suggested(said, "--across") == ["--across", across]
    assert suggested(said, "--since") == ["--since", str(since)]
    gate(store, "--across", across, status=0)
    gate(store, "--since", since, status=0)


def two_apps(folder, last_of_b):
    for app, last in (("a", 8), ("b", last_of_b)):
        for n in range(1, last + 1):
            add_run(folder / f"runs/{n}/{app}", **night(n, app == "b", function=app))


@pytest.mark.parametrize("since, status", [("2026", 2), ("2026-03", 2), ("2026-03-12", 4),
                                           ("2026-03-15", 0)])
def test_since_cannot_accept_a_whole_month_unnoticed(tmp_path, since, status):
    for day in range(10, 20):
        add_run(tmp_path / f"runs/2026-03-{day}", (10 if day < 15 else 13) + day / 1000)
    gate(aggregate(tmp_path, "{night}"), "--since", since, status=status)


@pytest.mark.parametrize("options", [(), ("--since", "8")])
def test_a_missing_app_stops_the_gate_until_it_is_retired(tmp_path, options):
    two_apps(tmp_path, 6)
    store = aggregate(tmp_path, "{night}/{app}")
    said = gate(store, *options, status=1)
    judged = "a at night=8 alone" if options else "a up to night=8"
    assert f"Judged: {judged}" in said and "b has no new run after night=6" in said
    assert suggested(said, "--where") == ["--where", "app!=b"]
    gate(store, *options, "--where", "app!=b", status=0)


@pytest.mark.parametrize("missing, status", [(None, 0), ("a", 1), ("b", 1)])
def test_along_dates_an_app_is_missed_once_its_turn_has_passed(tmp_path, missing, status):
    for n in range(1, 9):
        for hour, app in enumerate("ab"):
            if (n, app) != (8, missing):
                add_run(tmp_path / f"runs/{n}/{app}", **night(n, function=app), hour=hour)
    gate(aggregate(tmp_path, "{n}/{app}"), question=("history", "--over", "date"), status=status)


@pytest.mark.parametrize("over", ["night", "date"])
def test_a_failed_run_stops_the_gate_only_while_it_is_the_newest(tmp_path, over):
    question = ("history", "--over", over)
    for n in range(1, 7):
        add_run(tmp_path / f"runs/{n}", **night(n))
    add_failed_run(tmp_path / "runs/7")
    store = aggregate(tmp_path, "{night}")
    assert "runs/7: the experiment failed" in gate(store, status=1, question=question)
    gate(store, "--where", "night<7", status=0, question=question)
    add_run(tmp_path / "runs/8", **night(8))
    gate(aggregate(tmp_path, "{night}", "--update"), status=0, question=question)


def test_a_failed_run_can_be_forgotten(tmp_path):
    two_apps(tmp_path, 8)
    add_failed_run(tmp_path / "runs/8/c")
    store = aggregate(tmp_path, "{night}/{app}")
    gate(store, "--where", "app=a", status=0)
    assert f"loopfold remove {store} --rejected" in gate(store, status=1)
    loopfold("remove", store, "--rejected")
    gate(aggregate(tmp_path, "{night}/{app}", "--update"), status=0)


@pytest.mark.parametrize("side", ["pr", "main"])
def test_a_failed_rerun_is_not_judged_by_the_run_before(tmp_path, side):
    store, _ = store_of(tmp_path, "{v}", {"main": 100, "pr": 101})
    shutil.rmtree(tmp_path / "runs" / side)
    add_failed_run(tmp_path / "runs" / side)
    aggregate(tmp_path, "{v}", "--update")
    assert "was rejected" in gate(store, "--where", "v=pr", question=PULL_REQUEST, status=1)


@pytest.mark.parametrize("question", [PULL_REQUEST, ("compare",)])
@pytest.mark.parametrize("options", [(), ("--where", "v=pr")])
def test_a_baseline_with_nothing_against_it_stops_the_gate(tmp_path, options, question):
    store, _ = store_of(tmp_path, "{app}/{v}", {"a/main": 100, "a/pr": 101, "b/main": 50})
    said = gate(store, *options, question=question, status=1)
    assert "b has no run to set against it" in said
    gate(store, *options, *suggested(said, "--where"), question=question, status=0)


@pytest.mark.parametrize("key, values", [
    ("night", ["1", "2", "3", "4"]), ("commit", ["f3a91c2", "0b77e10", "c45d9aa", "a1b2c3d"]),
    ("day", ["29-01-2026", "30-01-2026", "31-01-2026", "01-02-2026"])])
def test_a_copy_does_not_stand_in_for_the_newest_run(tmp_path, key, values):
    for n, value in enumerate(values[:-1]):
        add_run(tmp_path / "runs" / value, **night(n + 1))
    shutil.copytree(tmp_path / "runs" / values[-2], tmp_path / "runs" / values[-1])
    store = aggregate(tmp_path, f"{{{key}}}")
    for over in (key, "date")[:1 + (key != "commit")]:
        assert "is the same run as" in gate(store, question=("history", "--over", over), status=1)


def test_a_link_to_the_latest_run_is_no_missing_night(tmp_path):
    for n in range(1, 5):
        add_run(tmp_path / f"runs/{n}", **night(n))
    (tmp_path / "runs/latest").symlink_to("4")
    gate(aggregate(tmp_path, "{night}"), status=0)


def remove_total_time(folder):
    (folder / "shared/run_0/expert_run.csv").unlink()


@pytest.mark.parametrize("lacking, step, status", [
    ([2], True, 4), ([1, 2, 3, 4, 5], True, 4), ([1], False, 0), ([9], False, 1)])
def test_runs_without_total_time_hide_no_step_in_it(tmp_path, lacking, step, status):
    for n in range(1, 10):
        add_run(tmp_path / f"runs/{n}", **night(n), waiting=60 * (step and n >= 8))
        if n in lacking:
            remove_total_time(tmp_path / f"runs/{n}")
    gate(aggregate(tmp_path, "{night}"), status=status)


def test_a_third_run_without_total_time_hides_no_regression_of_a_pair(tmp_path):
    for v, run in {"main": night(1), "pr": night(2, waiting=60), "x": night(3)}.items():
        add_run(tmp_path / "runs" / v, **run)
    remove_total_time(tmp_path / "runs/x")
    assert "the Total Time of" in gate(aggregate(tmp_path, "{v}"), question=PULL_REQUEST, status=1)


def test_a_last_night_that_is_slower_in_every_repeat_is_no_outlier(tmp_path):
    store, _ = store_of(tmp_path, "{night}/{repeat}", {
        f"{n}/{r}": night(n)["time"] * {5: 1.35, 21: 1.6}.get(n, 1) + r / 5
        for n in range(1, 22) for r in range(3)})
    assert "add --since 21" in gate(store, status=4)
    gate(store, "--since", "21", status=0)


@pytest.mark.parametrize("old, new, status", [
    ("main", "feature", 4), ("before", "after", 4), ("v9", "v10", 4), ("zeta", "alpha", 1),
    ("develop", "fix-serial-io", 4), ("stable", "fix-serial-io", 1), ("k_orig", "k_opt", 4)])
def test_the_baseline_is_never_just_what_sorts_first(tmp_path, old, new, status):
    store, _ = store_of(tmp_path, "{v}", {old: night(2), new: night(1, True)})
    said = gate(store, question=("compare", "--by", "v"), status=status)
    assert ("only a guess" in said) == (status == 1)
    gate(store, question=("compare",), status=status if old != "v9" else 1)
    gate(store, "--baseline", old, question=("compare", "--by", "v"), status=4)


def test_old_builds_that_were_profiled_late_are_no_gain(tmp_path):
    order = [(3, "c45d9aa"), (4, "a1b2c3d"), (1, "f3a91c2"), (2, "0b77e10")]
    store, _ = store_of(tmp_path, "{build}_{commit}", {
        f"{build}_{commit}": night(day + 1, build > 2)
        for day, (build, commit) in enumerate(order)})
    for over, status in (("commit", 1), ("date", 1), ("build", 4)):
        gate(store, question=("history", "--over", over), status=status)


@needs_shared
def test_an_empty_profile_is_rejected(tmp_path):
    done = loopfold("aggregate", "{night}", "-o", tmp_path / "store.h5", status=3,
                    cwd=SHARED / "cases/empty-profile")
    assert "2026-03-07: the experiment failed" in done.stderr
    gate(tmp_path / "store.h5", status=1)


@needs_shared
def test_a_smaller_problem_does_not_pass_as_faster():
    sides = [SHARED / "studies" / f"kernel-args-{level}" for level in ("O2", "O3")]
    assert "add --across command" in gate(sides[0], sides[1], question=("diff",), status=1)


def test_a_step_right_after_the_first_night_is_not_taken_for_a_cold_start(tmp_path):
    store, _ = store_of(tmp_path, "{night}", {f"{n}": night(n, n > 1) for n in range(1, 15)})
    assert suggested(gate(store, status=1), "--since") == ["--since", "2"]
    gate(store, "--since", "2", status=0)


@pytest.mark.parametrize("extra, status", [("4/a/debug", 0), ("8/a/debug", 1), ("1/b/release", 1)])
def test_a_single_run_is_missed_unless_it_was_a_trial(tmp_path, extra, status):
    store, _ = store_of(tmp_path, "{night}/{app}/{kind}", {
        **{f"{n}/a/release": night(n) for n in range(1, 9)}, extra: night(9, True, function="b")})
    gate(store, status=status)


@pytest.mark.parametrize("factor, status", [(1, 0), (1.2, 4)])
def test_the_gitlab_job_of_the_manual(tmp_path, factor, status):
    job = re.search(r"```yaml\n(.*?)```", (ROOT / "docs/gating.md").read_text(), re.DOTALL)[1]
    script = re.findall(r"^    - (.*)", job.split("script:")[1], re.MULTILINE)
    for n in (1, 2, 3):
        add_run(tmp_path / f"made/old/{n}", **night(n))
        add_run(tmp_path / f"made/new/{n}", factor * night(n + 3)["time"])
    write(tmp_path / "ci/profile.sh",
          '#!/bin/sh\nmkdir -p "${2%/*}" && cp -r "made/$1/${2##*/}" "$2"\n').chmod(0o755)
    variables = {"CI_MERGE_REQUEST_DIFF_BASE_SHA": "old", "CI_COMMIT_SHA": "new",
                 "PATH": f"{Path(PROGRAM).parent}:{os.environ['PATH']}"}
    # GitLab's runner sets these two options of the shell.
    done = subprocess.run(["bash", "-eo", "pipefail", "-c", "\n".join(script)], cwd=tmp_path,
                          env=environment(variables), capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    assert "The 5% gate" in (tmp_path / "performance.md").read_text().splitlines()[-1]


@pytest.mark.parametrize("over", ["night", "date"])
@pytest.mark.parametrize("tonight, status", [(16, 0), (21, 0), (22, 1)])
def test_a_weekly_benchmark_is_missed_only_when_it_is_due(tmp_path, over, tonight, status):
    store, _ = store_of(tmp_path, "{night}/{app}", {
        **{f"{n}/a": night(n) for n in range(1, tonight + 1)},
        **{f"{n}/w": night(n, True, function="w", hour=11) for n in (1, 8, 15)}})
    gate(store, question=("history", "--over", over), status=status)


def test_a_night_without_a_new_commit_is_no_track(tmp_path):
    hashes = ["f3a91c2", "0b77e10", "0b77e10", "c45d9aa", "a1b2c3d", "d4e5f60"]
    store, _ = store_of(tmp_path, "{night}/{commit}",
                        {f"{n}/{commit}": night(n) for n, commit in enumerate(hashes, 1)})
    gate(store, question=("history", "--over", "commit"), status=0)


def test_a_counter_that_starts_again_hides_no_regression(tmp_path):
    builds = [98, 99, 100, 101, 102, 103, 1, 2]
    store, _ = store_of(tmp_path, "{build}",
                        {f"{build}": night(n, build < 3) for n, build in enumerate(builds, 1)})
    assert "which was run last" in gate(store, question=("history", "--over", "build"), status=1)
    gate(store, question=("history", "--over", "date"), status=4)


def test_a_part_that_takes_the_place_of_another_is_not_overlooked(tmp_path):
    store, _ = store_of(tmp_path, "{night}", {
        f"{n}": night(n, n > 7, function="new" if n > 7 else "old") for n in range(1, 11)})
    gate(store, "--of", "function", status=4)
    assert "is not in the run at night=10" in gate(store, "--of", "function", "old", status=1)


@pytest.mark.parametrize("over", ["night", "date"])
def test_a_machine_that_ran_every_night_is_missed(tmp_path, over):
    store, _ = store_of(tmp_path, "{night}/*", {
        f"{n}/{hour}": night(n, hour == 2, cpu=f"CPU {hour}", hour=hour)
        for hour, last in ((1, 10), (2, 7)) for n in range(1, last + 1)})
    assert "after " in gate(store, question=("history", "--over", over), status=1)


def test_a_day_given_to_since_stands_for_all_of_it(tmp_path):
    store, _ = store_of(tmp_path, "{n}", {f"{n}": night(n, n > 6) for n in range(1, 11)})
    for day, status in (("2026-03-06", 4), ("2026-03-07", 0)):
        gate(store, "--since", day, question=("history", "--over", "date"), status=status)


@pytest.mark.parametrize("own_executables", [False, True])
@pytest.mark.parametrize("factor, status", [(1, 1), (1.5, 4)])
def test_diff_sets_a_benchmark_against_itself_though_another_is_missing(tmp_path, own_executables,
                                                                        factor, status):
    for day, (side, name, time) in enumerate((("b", "foo", 100), ("b", "bar", 300),
                                              ("a", "foo", 100 * factor)), 1):
        for n in (1, 2, 3):
            add_run(tmp_path / f"{side}/{name}/{n}", time + n / 5, date=f"2026-03-0{day}", hour=n,
                    **{"executable": name, "function": name} if own_executables else {})
    said = gate(tmp_path / "b", tmp_path / "a", question=("diff",), status=status)
    assert re.search("Not judged: [^.]*bar[^.]* has no run to set against it", said)


def test_diff_pools_repeats_though_one_had_another_machine(tmp_path):
    for side, times in (("b", (96, 100, 104)), ("a", (104.1, 100.1, 96.1))):
        for n, time in enumerate(times, 1):
            add_run(tmp_path / f"{side}/{n}", time, cpu="CPU B" if (side, n) == ("a", 2) else "A")
    gate(tmp_path / "b", tmp_path / "a", "--across", "cpu", question=("diff",), status=0)


class Campaign:
    """Two or three benchmarks, run at every step. Mishaps may befall the last one."""

    def __init__(self, folder, chance, steps, repeats):
        self.folder, self.chance, self.steps, self.repeats = folder, chance, steps, repeats
        self.apps = ["heat", "wave", "tide"][:chance.randint(2, 3)]
        self.noise = chance.uniform(0.003, 0.015)
        self.runs = {(step, app): {"time": 50.0 * (1 + number), "executable": app, "function": app,
                                   "date": f"2026-03-{day + 1:02}"}
                     for day, step in enumerate(steps) for number, app in enumerate(self.apps)}
        self.first = None

    def victims(self, first):
        return [self.runs[step, self.apps[-1]] for step in self.steps[first:]]

    def plant_regression(self):
        self.first = self.chance.randint(1, len(self.steps) - 1)
        factor = self.chance.uniform(1.3, 2)
        for run in self.victims(self.first):
            run["time"] *= factor

    def change(self, **facts):
        first = self.chance.choice([self.first, self.chance.randint(1, len(self.steps) - 1)])
        for run in self.victims(first):
            run.update(facts)

    def mix_machines(self):
        for run in self.victims(0):
            if self.chance.random() < 0.5:
                run.update(cpu="CPU B", time=0.6 * run["time"])

    def paths(self, step):
        return [self.folder / f"runs/{step}/{self.apps[-1]}/{r}" for r in range(self.repeats)]

    def spoil(self, mishap):
        """What is done to the files, once they are written."""
        first = self.chance.choice([self.first, len(self.steps) - 1])
        for step in self.steps[first:]:
            for path, older in zip(self.paths(step), self.paths(self.steps[self.first - 1])):
                if mishap == "moved" and path.exists():
                    path.rename(path.parent / f"{path.name}0")
                if mishap != "moved":
                    shutil.rmtree(path, ignore_errors=True)
                if mishap == "failed":
                    add_failed_run(path)
                if mishap == "copied":
                    shutil.copytree(older, path)

    def store(self, pattern, mishaps=()):
        changes = {"renamed": lambda: self.change(executable="other"),
                   "machine": lambda: self.change(cpu="CPU C"), "fleet": self.mix_machines,
                   "work": lambda: self.change(command="small.dat")}
        for mishap in sorted(set(mishaps) & set(changes)):
            changes[mishap]()
        for (step, app), run in self.runs.items():
            for repeat in range(self.repeats):
                time = round(run["time"] * self.chance.gauss(1, self.noise), 2)
                add_run(self.folder / f"runs/{step}/{app}/{repeat}", **{**run, "time": time},
                        hour=repeat)
        is_update = self.chance.random() < 0.5
        if mishaps and is_update:
            aggregate(self.folder, pattern)
        for mishap in mishaps:
            if mishap not in changes:
                self.spoil(mishap)
        return aggregate(self.folder, pattern, "--update")


MISHAPS = ["failed", "missing", "renamed", "copied", "moved", "machine", "fleet", "work"]


def campaign_of(folder, seed):
    chance = random.Random(seed)
    if seed % 3:
        nights = range(1, chance.randint(5, 20))
        return Campaign(folder, chance, nights, chance.choice([1, 3])), "night", NIGHTLY
    return Campaign(folder, chance, ["main", "pr"], chance.choice([1, 3, 5])), "v", PULL_REQUEST


@pytest.mark.parametrize("seed", seeds(45, 600))
def test_no_mishap_lets_a_regression_pass(tmp_path, seed):
    campaign, key, question = campaign_of(tmp_path, seed)
    campaign.plant_regression()
    mishaps = campaign.chance.sample(MISHAPS, campaign.chance.randint(1, 3))
    store = campaign.store(f"{{{key}}}/*/{{repeat}}", mishaps)
    done = loopfold(question[0], store, *question[1:], "--fail-over", "5", status=None)
    assert done.returncode in (1, 4), f"{mishaps}\n{done.stdout}{done.stderr}"


def test_without_a_regression_or_a_mishap_the_gate_passes(tmp_path):
    statuses = []
    for seed in seeds(40, 400):
        campaign, key, question = campaign_of(tmp_path / str(seed), seed)
        store = campaign.store(f"{{{key}}}/*/{{repeat}}")
        statuses.append(loopfold(question[0], store, *question[1:], "--fail-over", "5",
                                 status=None).returncode)
    print(f"{statuses.count(0)} of {len(statuses)} pass")
    assert statuses.count(0) >= 0.95 * len(statuses)
