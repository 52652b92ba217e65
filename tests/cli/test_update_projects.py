"""Random lives of a project whose builds are run again, against a model: no run is lost or doubled,
and each config has the statistics of the runs that count."""

import random
import shutil
import statistics

import pytest

from executions import run_of, write_files
from support import loopfold, named, seeds, table, write

STEPS = 25
PATTERN = "r/{v}/rep{repeat}"


class Project:
    """Each public method is something that happens to the reports, and is followed by an update.
    A place is (variant, repeat), and an execution is known by its number."""

    def __init__(self, folder, seed, has_job):
        self.folder, self.rng, self.has_job = folder / "project", random.Random(seed), has_job
        self.runs, self.moves = [], 0
        self.on_disk, self.stored = {}, {}  # by place
        self.superseded = set()  # places
        self.unsure = set()  # places that have moved with no job file, and were not seen since
        self.set_aside = []  # what a re-run of such a place has superseded: (place, execution)
        write(self.folder / "job.json", {"inputs": [PATTERN]})
        self.add_build()

    def _path(self, place):
        return self.folder / f"r/{place[0]}/rep{place[1]}"

    def _new_run(self):
        self.runs.append(run_of(len(self.runs), self.rng.uniform(1, 2), self.rng.randint(8, 12)))
        return len(self.runs) - 1

    def _put(self, place, number):
        shutil.rmtree(self._path(place), ignore_errors=True)
        write_files(self._path(place), self.runs[number])
        self.on_disk[place] = number

    def _erase(self, places):
        for place in places:
            shutil.rmtree(self._path(place))
            del self.on_disk[place]

    def _variant(self):
        return self.rng.choice(sorted({variant for variant, _ in self.stored}))

    def _aggregate(self, *arguments, store="s.h5"):
        loopfold("aggregate", *arguments, "-o", store, "--update", "--allow-rejected",
                 cwd=self.folder, ranks=self.rng.choice([None] * 12 + [3]))

    def _update(self):
        self._aggregate(*(["-j", "job.json"] if self.has_job else [PATTERN]))
        for place, number in self.on_disk.items():
            if self.stored.get(place, number) == number:
                continue
            if place in self.unsure:
                self.set_aside.append((place, self.stored[place]))
            if place not in self.superseded:
                self.superseded |= {other for other in self.stored if other[0] == place[0]}
        self.stored.update(self.on_disk)
        self.superseded -= set(self.on_disk)
        self.unsure -= set(self.on_disk)
        self._check("s.h5")

    def _check(self, store):
        store = self.folder / store
        runs, labels = table(store, "runs"), table(store, "runs/labels")
        numbers = {run.date: number for number, run in enumerate(self.runs)}
        found = [((variant, int(repeat)), numbers[date]) for variant, repeat, date
                 in zip(labels.v, labels.repeat, table(store, "runs/facts").date)]
        assert sorted(found) == sorted([*self.stored.items(), *self.set_aside])
        longest = table(store, "breakdowns/functions/samples").groupby("run").time_s.max()
        assert list(longest) == pytest.approx([self.runs[number].functions[0].time_s
                                               for _, number in found], abs=0.011)
        counted = {}
        for place, number in self.stored.items():
            if place not in self.superseded:
                counted.setdefault(f"v={place[0]}", set()).add(self.runs[number].total_s)
        whole = named(store, "stats").query("loop == '<application>'")
        assert dict(zip(whole.config, whole.n)) == {key: len(each) for key, each in counted.items()}
        assert dict(zip(whole.config, whole.median_s)) == pytest.approx(
            {key: statistics.median(each) for key, each in counted.items()}, abs=1e-3)
        assert len(runs) == len(found)

    def add_build(self):
        variant = f"b{len(self.runs)}"
        for repeat in range(1, self.rng.randint(2, 4) + 1):
            self._put((variant, repeat), self._new_run())
        self._update()

    def rerun_in_part(self):
        variant = self._variant()
        self._erase([place for place in self.on_disk if place[0] == variant])
        for repeat in range(1, self.rng.randint(1, 3) + 1):
            self._put((variant, repeat), self._new_run())
        self._update()

    def stop_a_rerun_early(self):
        if self.on_disk:
            place = self.rng.choice(sorted(self.on_disk))
            self._erase([place])
            write_files(self._path(place), self.runs[self._new_run()],
                        lambda name: name.endswith("lprof_loops.csv"))
            self._update()
            shutil.rmtree(self._path(place))

    def copy_half_way(self):
        """An update runs while a new execution is copied over an old one."""
        if self.on_disk and not self.unsure:
            place, number = self.rng.choice(sorted(self.on_disk)), self._new_run()
            write_files(self._path(place), self.runs[number], lambda _: self.rng.random() < 0.7)
            self._aggregate(*(["-j", "job.json"] if self.has_job else [PATTERN]))
            self._put(place, number)
            self._update()

    def delete_reports(self):
        self._erase([place for place in self.on_disk if self.rng.random() < 0.3])
        self._update()

    def copy_under_other_labels(self):
        if self.on_disk:
            variant = self.rng.choice([self._variant(), f"copy{len(self.stored)}"])
            repeat = 1 + max([0, *(place[1] for place in self.stored if place[0] == variant)])
            self._put((variant, repeat), self.rng.choice(sorted(self.on_disk.values())))
            self._update()

    def move_the_tree(self):
        """The next event is the first that the store sees of it."""
        self.moves += 1
        moved = self.folder.with_name(f"project{self.moves}")
        self.rng.choice([shutil.move, shutil.copytree])(self.folder, moved)
        self.folder = moved
        self.unsure = set() if self.has_job else set(self.stored)

    def merge_again(self):
        self._aggregate("s.h5", store="all.h5")
        self._check("all.h5")


@pytest.mark.parametrize("has_job", [True, False], ids=["job", "pattern"])
# Without a job, seed 12 runs a repeat again at a path that holds two superseded runs.
@pytest.mark.parametrize("seed", sorted({*seeds(1, 15), 12}))
def test_no_run_is_lost_or_doubled_and_each_config_has_its_statistics(tmp_path, seed, has_job):
    project = Project(tmp_path, 2 * seed + has_job, has_job)
    events = [project.add_build, project.rerun_in_part, project.rerun_in_part,
              project.stop_a_rerun_early, project.copy_half_way, project.delete_reports,
              project.copy_under_other_labels, project.move_the_tree, project.merge_again]
    for event in project.rng.sample(events, len(events)) + project.rng.choices(
            events, k=STEPS - len(events)):
        print(event.__name__)
        event()
    project.merge_again()
