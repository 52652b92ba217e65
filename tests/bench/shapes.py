"""Inputs that grow in one direction only, and how each command's cost grows with them."""

import gzip
import json
import random
import tarfile
from dataclasses import dataclass
from itertools import product
from pathlib import Path
from typing import Callable, Iterator, Optional, Sequence

from measure import Contender, Word, race

Target = Callable[..., None]
Files = Iterator[tuple[str, str]]

MOST_GROWTH, NIGHTS = 13, 365
THREADS = (1, 2, 4, 8)
LOOPS_PER_FILE, LOOPS_PER_FUNCTION = 12, 3
TEXT_HEADER = ("OV - exec - Loops\n\nLoop id\tSource Location\tSource Function\tLevel\t"
               "Coverage run_0 (%)\tTime w.r.t. Wall Time run_0 (s)\n")


@dataclass
class Loop:
    place: str
    function: str
    seconds: float


def loops_of(rng: random.Random, count: int, threads: int = 1, edits: int = 0) -> list[Loop]:
    """Each edit moves the loops of one source file down by a line."""
    files = -(-count // LOOPS_PER_FILE)
    loops = []
    for i in range(count):
        file, position = divmod(i, LOOPS_PER_FILE)
        line = 50 + 30 * position + (edits + file) // files
        seconds = 100 / (i + 1) * (0.05 + 0.95 / threads) * rng.gauss(1, 0.03)
        loops.append(Loop(f"part{file}.c:{line}-{line + 4 + i % 7}",
                          f"stage{i // LOOPS_PER_FUNCTION}", seconds))
    return loops


def text_report(loops: Sequence[Loop]) -> str:
    percent = 90 / sum(loop.seconds for loop in loops)
    return TEXT_HEADER + "".join(
        f"{i}\texec - {loop.place}\t{loop.function}\tInnermost\t{loop.seconds * percent:.2f}\t"
        f"{loop.seconds:.2f}\n" for i, loop in enumerate(loops))


def experiment(folder: str, loops: Sequence[Loop], threads: int = 1) -> Files:
    """The least that gives loops, functions and something to advise."""
    whole = sum(loop.seconds for loop in loops) / 0.9
    functions: dict[str, float] = {}
    for loop in loops:
        functions[loop.function] = functions.get(loop.function, 0) + loop.seconds / 0.9

    def times(seconds: float) -> str:
        return f"{100 * seconds / whole:.2f};{seconds:.2f}"

    yield (f"{folder}/shared/lprof_run_0/lprof_loops.csv",
           "loop_id;module;function_name;source_info;level;time_p;time_s;\n" + "".join(
               f"{i};exec;{loop.function};{loop.place};Innermost;{times(loop.seconds)};\n"
               for i, loop in enumerate(loops)))
    yield (f"{folder}/shared/lprof_run_0/lprof_functions.csv",
           "function_id;module;function_name;source_info;time_p;time_s;cats;\n" + "".join(
               f'{i};exec;{name};;{times(seconds)};"100,0,0,0,0,0,0,0,0,0";\n'
               for i, (name, seconds) in enumerate(functions.items())))
    yield (f"{folder}/shared/run_0/global_metrics.csv",
           f"metric;help;value;\napplication_time;;{whole + 1:.2f};\nprofiled_time;;{whole:.2f};\n"
           f"nb_threads;;{threads};\nspeedup_if_fully_vectorised;;1.31;\n")


def write_job(folder: Path, files: Files, pattern: str, **requests: object) -> None:
    """In archives, as half a million small files would take gigabytes. One for each top folder."""
    archives: dict[str, list[bytes]] = {}
    for path, text in files:
        top, _, name = path.partition("/")
        member = tarfile.TarInfo(name)
        member.size = len(text)
        archives.setdefault(top, []).append(
            member.tobuf(tarfile.USTAR_FORMAT) + text.encode() + bytes(-len(text) % 512))
    for top, members in archives.items():
        (folder / f"{top}.tgz").write_bytes(gzip.compress(b"".join(members) + bytes(1024), 1))
    job = {"inputs": [f"*.tgz/{pattern}"], **requests}
    (folder / "job.json").write_text(json.dumps(job))


def write_sweep(folder: Path, apps: int, variants: int) -> None:
    rng = random.Random(1)
    files = (file for app in range(apps) for variant in range(variants) for threads in THREADS
             for file in experiment(f"{(app * variants + variant) // 100}/app{app}/v{variant}/"
                                    f"t{threads}", loops_of(rng, 9, threads), threads))
    write_job(folder, files, "{app}/{variant}/t{threads}", scaling={"over": "threads"},
              compare={"by": "variant"})


def write_configs(folder: Path, count: int) -> None:
    write_sweep(folder, 1, count // len(THREADS))


def write_apps(folder: Path, count: int) -> None:
    write_sweep(folder, count, 2)


def write_nights(folder: Path, count: int) -> None:
    rng = random.Random(1)
    files = (file for night in range(count) for file in experiment(
        f"{night // 100}/solver/n{night}", loops_of(rng, 120, edits=night // 3)))
    write_job(folder, files, "{app}/n{night}")


def write_grid(folder: Path, count: int) -> None:
    """Both captures gain values, and the job asks for no table."""
    rng, side = random.Random(1), round(count ** 0.5)
    write_job(folder, ((f"{n // 5000}/c{n // side}/f{n % side}.tsv", text_report(loops_of(rng, 3)))
                       for n in range(count)), "{case}/{flags}.tsv")


def write_irregular_names(folder: Path, count: int) -> None:
    rng = random.Random(1)
    known = "gcc icx O2 O3 L1 RAM t1 t4 rep1 rep2 orig tiled simd v1 v2 16 2024-05-06".split()
    for number in range(count):
        name = "".join(rng.choice([*known, *[f"w{rng.randrange(3000)}"] * 5]) + rng.choice("___-/")
                       for _ in range(rng.randint(2, 8)))
        path = folder / "runs" / f"{name}x{number}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text_report(loops_of(rng, 10)))


def write_programs(folder: Path, count: int) -> None:
    rng = random.Random(1)
    for number, compiler in product(range(count), ("gcc", "icx")):
        path = folder / "runs" / f"code{number}" / f"{compiler}.txt"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text_report([Loop(f"p{number}{loop.place}", f"p{number}{loop.function}",
                                          loop.seconds) for loop in loops_of(rng, 10)]))


def write_inputs(folder: Path, inputs: Sequence[object]) -> None:
    (folder / "job.json").write_text(json.dumps({"inputs": inputs}))


def write_keys(folder: Path, count: int) -> None:
    rng = random.Random(1)
    inputs = []
    for run in range(200):
        (folder / f"{run}.tsv").write_text(text_report(loops_of(rng, 9)))
        labels = {f"key{key}": f"value{rng.randrange(10)}" for key in range(count)}
        inputs.append({"path": f"{run}.tsv", "labels": labels})
    write_inputs(folder, inputs)


@dataclass
class Shape:
    name: str
    write: Callable[[Path, int], None]
    size: int
    questions: Sequence[str]


OF_A_SWEEP = ("compare", "compare --of function", "compare --of module", "scaling",
              "scaling --of function", "top", "top --of file", "explain",
              "explain --by variant", "effects", "advise", "report")
SHAPES = (
    Shape("configs", write_configs, 10_000, OF_A_SWEEP),
    Shape("cells", write_grid, 10_000, ("compare", "compare --by flags")),
    Shape("apps", write_apps, 200, OF_A_SWEEP),
    Shape("nights", write_nights, NIGHTS,
          ("history --over night", "history --over night part0.c",
           "history --over night --of function", "compare",
           "explain", "advise", "report")),
    Shape("keys", write_keys, 100, ("runs", "compare", "explain", "advise", "report")))


@dataclass
class Shapes:
    program: Path
    work: Path
    repeats: int
    target: Target

    def made(self, name: str, write: Callable[[Path, int], None], size: int) -> Path:
        """A folder that is written once, and kept."""
        folder = self.work / "shapes" / name
        if not (folder / "complete").exists():
            folder.mkdir(parents=True, exist_ok=True)
            write(folder, size)
            (folder / "complete").touch()
        return folder

    def aggregate(self, store: Path, *inputs: Word) -> Contender:
        return Contender([self.program, "aggregate", *inputs, "-o", store, "-q"], store)

    def ask(self, store: Path, question: str) -> Contender:
        command, *words = question.split()
        page: Optional[Path] = store.with_suffix(".html") if command == "report" else None
        return Contender([self.program, command, store, *words, *(["-o", page] if page else [])],
                         page)

    def judge(self, what: str, small: Contender, large: Contender) -> None:
        race([small, large], self.repeats)
        print(f"  {what}: {small.cpu_s:.3f} to {large.cpu_s:.3f} s, "
              f"{small.peak_mib:.0f} to {large.peak_mib:.0f} MiB", flush=True)
        self.target("  growth, the greater of time's and memory's",
                    max(large.cpu_s / small.cpu_s, large.peak_mib / small.peak_mib),
                    most=MOST_GROWTH)

    def grow(self, shape: Shape) -> None:
        print(f" {shape.size:,} to {10 * shape.size:,} {shape.name}")
        stores = [self.made(f"{shape.name}-{size}", shape.write, size) / "store.h5"
                  for size in (shape.size, 10 * shape.size)]
        self.judge("aggregate", *(self.aggregate(store, "-j", store.with_name("job.json"))
                                  for store in stores))
        for question in shape.questions:
            self.judge(question, *(self.ask(store, question) for store in stores))

    def store_each_night(self, folder: Path, patterns: Sequence[Path]) -> None:
        """Paths start with the app, so those of the stores interleave."""
        for night, pattern in enumerate(patterns):
            self.aggregate(folder / f"{night}.h5", pattern, "--label", f"night={night}").run()

    def stores_of_texts(self, reports: int, loops: int) -> Path:
        def write(folder: Path, nights: int) -> None:
            rng = random.Random(1)
            for night, app in product(range(nights), range(reports)):
                path = folder / f"app{app}" / f"n{night}.tsv"
                path.parent.mkdir(exist_ok=True)
                path.write_text(text_report(loops_of(rng, loops)))
            self.store_each_night(folder, [folder / f"{{app}}/n{night}.tsv"
                                           for night in range(nights)])
            write_inputs(folder, [{"path": "{app}/n{night}.tsv"}])

        return self.made(f"stores-{reports}", write, NIGHTS)

    def stores_of_experiments(self, campaign: Path) -> Path:
        """A night has one run of each of the campaign's apps."""
        def write(folder: Path, nights: int) -> None:
            first = campaign / "runs/app0"
            patterns = [first.with_name("{app}") / run.relative_to(first)
                        for run in sorted(first.glob("*/*/*"))[:nights]]
            self.store_each_night(folder, patterns)
            write_inputs(folder, [{"path": str(pattern), "labels": {"night": str(night)}}
                                  for night, pattern in enumerate(patterns)])

        return self.made("stores-of-experiments", write, NIGHTS)

    def draft(self) -> None:
        for what, folder in (
                ("10,000 irregular names", self.made("names", write_irregular_names, 10000)),
                ("2,000 programs", self.made("programs", write_programs, 2000))):
            job = folder / "job.json"
            drafted = Contender([self.program, "init", folder / "runs", "-o", job], job)
            drafted.run()
            stored = self.aggregate(folder / "store.h5", "-j", job)
            race([drafted, stored], self.repeats)
            print(f" {what}: drafted in {drafted.cpu_s:.2f} s and {drafted.peak_mib:.0f} MiB, "
                  f"aggregated in {stored.cpu_s:.2f} s")
            self.target("init over aggregate", drafted.cpu_s / stored.cpu_s, most=3)

    def merge(self, campaign: Path) -> None:
        store = self.work / "shapes/merged.h5"
        year = self.stores_of_texts(20, 400)
        print(" 36 to 360 stores of 20 reports, whose paths interleave")
        self.judge("aggregate", *(self.aggregate(store, *(year / f"{night}.h5"
                                                          for night in range(nights)))
                                  for nights in (36, 360)))
        for what, folder in (("5 experiment directories", self.stores_of_experiments(campaign)),
                             ("20 text reports of 400 loops", year),
                             ("one text report of 120 loops", self.stores_of_texts(1, 120))):
            merged = self.aggregate(store, folder / "*.h5")
            parsed = self.aggregate(store, "-j", folder / "job.json")
            race([merged, parsed], self.repeats)
            print(f" {NIGHTS} nights of {what}: merged in {merged.cpu_s:.2f} s, "
                  f"parsed in {parsed.cpu_s:.2f} s")
