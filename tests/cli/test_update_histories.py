"""Long random lives of a store, against a model: no run or cell is lost, and none is doubled."""

import gzip
import random
import shutil
from dataclasses import dataclass
from pathlib import Path

import pytest

import oneview
from support import loopfold, loops_report, seeds, table, write

STEPS = 40


@dataclass
class Export:
    number: int  # names the execution: its first loop takes 100 + number seconds
    path: Path
    is_whole: bool = True


def files_of(number, is_experiment):
    loops = [oneview.Loop(i, [("/src/a.c", 10 * i, 10 * i + 5)], "solve",
                          100 + number if i == 1 else round(97 / i + number / 100, 2))
             for i in range(1, 9)]
    if not is_experiment:
        rows = [(f"a.c:{10 * loop.id}-{10 * loop.id + 5}", loop.time) for loop in loops]
        return {"": loops_report(rows, total=1000)}
    return {name: text.replace("07:08:09", f"07:{number // 60:02}:{number % 60:02}")
            for name, text in oneview.experiment(loops=loops).items()}


def erase(path):
    shutil.rmtree(path) if path.is_dir() else path.unlink(missing_ok=True)


def put(path, files):
    erase(path)
    for name, text in files.items():
        write(path / name, text)


def cells_by_run(store):
    """The number of each run's execution, and its labels and everything that was read of it."""
    rows = table(store, "observations").join(table(store, "sites").drop(columns=["loop", "app"]),
                                             on="site").drop(columns="site")
    runs = table(store, "runs")[["total_time_s", "profiled_time_s", "stated_app"]]
    labels, facts = table(store, "runs/labels"), table(store, "runs/facts")
    for run, own in rows.groupby("run"):
        known = {key: column[run] for key, column in facts.items() if column[run]}
        yield (round(own.time_s.max()) - 100, labels.night[run], dict(labels.iloc[run]),
               (own.drop(columns="run").to_csv(index=False), runs.iloc[run].to_csv(header=False),
                known))


class Life:
    """Each method is something that happens to the reports or to the store."""

    def __init__(self, folder, seed):
        self.folder, self.rng, self.count = folder, random.Random(seed), 0
        self.on_disk, self.nights, self.cells, self.site = [], {}, {}, None
        self.add()
        self.add()

    def update(self, *arguments, store="s.h5"):
        loopfold("aggregate", *arguments, "-o", store, "--update", "--allow-rejected",
                 cwd=self.folder, ranks=self.rng.choice([None] * 12 + [3]))

    def fresh_path(self):
        self.count += 1
        return self.folder / "runs" / self.rng.choice("abc") / f"e{self.count}"

    def execute(self, path, night=None, store="s.h5"):
        """Profile into `path`, and have the store take it in with a night's label."""
        self.count += 1
        self.on_disk = [each for each in self.on_disk if each.path != path]
        self.on_disk.append(Export(self.count, path))
        put(path, files_of(self.count, self.rng.random() < 0.6))
        self.nights[self.count] = night or str(self.count)
        self.update(path, "--label", f"night={self.nights[self.count]}", store=store)

    def some_export(self):
        if not self.on_disk:
            self.add()
        return self.rng.choice(self.on_disk)

    def add(self):
        self.execute(self.fresh_path())

    def overwrite_under_another_night(self):
        self.execute(self.some_export().path)

    def prune(self):
        export = self.some_export()
        if not export.is_whole:
            return
        export.is_whole = False
        if export.path.is_dir():
            erase(export.path / self.rng.choice(["RESULTS", "shared"]))
        elif export.path.suffix != ".gz":
            write(export.path, "".join(export.path.read_text().splitlines(True)[:10]))

    def delete(self):
        export = self.some_export()
        erase(export.path)
        self.on_disk.remove(export)

    def move(self):
        export, path = self.some_export(), self.fresh_path()
        path.parent.mkdir(exist_ok=True)
        export.path = export.path.rename(path.with_suffix(export.path.suffix))

    def compress(self):
        export = self.some_export()
        path = self.rng.choice(sorted(export.path.glob("**/*.*[lv]")) or [export.path])
        if path.is_file() and path.suffix != ".gz":
            packed = write(Path(f"{path}.gz"), gzip.compress(path.read_bytes()))
            path.unlink()
            export.path = packed if path == export.path else export.path

    def unreadable_for_a_night(self):
        path = self.some_export().path
        path.rename(self.folder / "aside")
        write(path, b"\x1f\x8b not for now")
        self.update("runs")
        path.unlink()
        (self.folder / "aside").rename(path)

    def relabel(self):
        self.site = f"site{self.count}"
        self.update("--label", f"site={self.site}", "--force")
        assert set(table(self.folder / "s.h5", "runs/labels").site) == {self.site}

    def merge(self):
        """With a store of one new run, and with an earlier state of the store itself."""
        erase(self.folder / "other.h5")
        self.execute(self.fresh_path(), store="other.h5")
        shutil.copy(self.folder / "s.h5", self.folder / "copy.h5")
        self.update("other.h5", "copy.h5")

    def remove(self):
        if len(self.nights) > 1:
            number = self.rng.choice(sorted(self.nights))
            loopfold("remove", "s.h5", "--where", f"night={self.nights.pop(number)}",
                     cwd=self.folder)
            self.update("runs")
            self.check()
            # Pruning it later would change its content, and so rightly bring it back.
            for export in self.on_disk:
                export.is_whole &= export.number != number

    def check(self):
        runs = list(cells_by_run(self.folder / "s.h5"))
        assert sorted(run[:2] for run in runs) == sorted(self.nights.items())
        for number, _, _, cells in runs:
            assert self.cells.setdefault(number, cells) == cells


@pytest.mark.parametrize("seed", seeds(1, 20))
def test_no_run_and_no_cell_is_lost_and_none_is_doubled(tmp_path, seed):
    life = Life(tmp_path, seed)
    events = [life.add, life.overwrite_under_another_night, life.prune, life.prune, life.delete,
              life.move, life.move, life.compress, life.unreadable_for_a_night, life.relabel,
              life.merge, life.remove]
    life.check()
    for _ in range(STEPS):
        event = life.rng.choice(events)
        print(event.__name__)
        event()
        if event != life.remove and life.rng.random() < 0.6:
            life.update("runs", *life.rng.choice([[], [], ["--recheck"]]))
        life.check()
