"""loopfold's benchmarks. Each prints its figures, and each target as met or MISSED."""

import argparse
import shutil
import subprocess
import sys
from collections import Counter
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Optional

from histories import write_history
from measure import Contender, Word, race, range_of_ratios, read_into_cache
from pack_campaign import pack_campaign
from nightly import GENERATOR, output_of, score_year
from real_caliper import race_on_sorting
from scores import Observation, count_pairs, observations, right_pct
from shapes import SHAPES, TEXT_HEADER, Shapes
from simulate import build_release, critical_path_s, simulated, work_s

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
SHARED = ROOT.parent / "shared"
PHASES = ("start", "plan", "read", "catalog", "match", "reduce", "write", "derive", "publish")
READ_HTML = """import sys, time, pathlib, pandas, lxml.html
pages = sorted(pathlib.Path(sys.argv[1]).glob(sys.argv[2]))
start = time.perf_counter()
for page in pages:
    pandas.read_html(page, flavor="lxml")
print("seconds", f"{time.perf_counter() - start:.6f}")
"""


def describe(name: str, ours: Contender) -> None:
    print(f"  {name}: {ours.spread}, {ours.phase('total', 'all_mib'):.0f} MiB")
    print("   ", ", ".join(f"{phase} {ours.phase(phase):.3f}" for phase in PHASES))


class Bench:
    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.work: Path = options.work.resolve()
        self.work.mkdir(parents=True, exist_ok=True)
        self.repeats: int = options.repeats
        self.missed = 0
        self.of_shapes = Shapes(options.program, self.work, min(self.repeats, 3), self.target)

    def target(self, what: str, value: float, least: float = 0, most: float = float("inf")) -> None:
        met = least <= value <= most
        self.missed += not met
        bound = f"at least {least:g}" if least else f"at most {most:.4g}"
        print(f"  {'met   ' if met else 'MISSED'} {what}: {value:.3g} ({bound})")

    def speed_target(self, what: str, ours: Contender, peer: Contender, least: float) -> None:
        print(f"  turn by turn: {range_of_ratios(peer, ours)}")
        self.target(what, peer.seconds / ours.seconds, least=least)

    def campaign(self, variants: int) -> Path:
        folder = self.work / f"campaign-{variants}"
        if not (folder / "job.json").exists():
            subprocess.run([sys.executable, str(HERE / "make_campaign.py"), str(folder),
                            "--variants", str(variants)], check=True)
        return folder

    def peer_python(self) -> Path:
        python: Path = self.options.peer_python or self.work / "peers/bin/python"
        if not python.exists():
            if not shutil.which("micromamba"):
                sys.exit("give --peer-python: one with polars, duckdb, pandas, pyarrow and lxml")
            subprocess.run(["micromamba", "create", "-qy", "-p", str(python.parents[1]), "-c",
                            "conda-forge", "polars", "python-duckdb", "pandas", "pyarrow", "lxml"],
                           check=True)
        return python

    def aggregate(self, ranks: Optional[int], *words: Word, name: str = "store") -> Contender:
        launcher: list[Word] = [self.options.launcher, "-n", ranks] if ranks else []
        store = self.work / f"{name}.h5"
        return Contender([*launcher, self.options.program, "aggregate", *words, "-o", store, "-q",
                          "--timings"], store)

    def peer(self, engine: str, variants: int) -> Contender:
        out = self.work / "peer-output"
        return Contender([self.peer_python(), HERE / "peer.py", engine, self.campaign(variants),
                          out], out)

    def against_peers(self, variants: int, ours: list[Contender]) -> Contender:
        """Returns the fastest peer."""
        peers = {engine: self.peer(engine, variants) for engine in ("duckdb", "polars", "pandas")}
        race([*ours, peers["duckdb"], peers["polars"]], self.repeats,
             inputs=self.campaign(variants))
        peers["pandas"].trials.append(peers["pandas"].run())  # far behind, so only once
        for engine, peer in peers.items():
            print(f"  {engine}: {peer.spread}, {peer.peak_mib:.0f} MiB")
        return min(peers.values(), key=lambda peer: peer.seconds)

    def peers(self) -> None:
        """4,800 runs, against the dataframe engines"""
        job = self.campaign(30) / "job.json"
        two, one = self.aggregate(2, "-j", job), self.aggregate(None, "-j", job)
        fastest = self.against_peers(30, [two, one])
        describe("loopfold, 2 ranks", two)
        describe("loopfold, no launcher", one)
        self.speed_target("speed of 2 ranks over the fastest", two, fastest, least=6)
        self.target("their memory over its memory",
                    two.phase("total", "all_mib") / fastest.peak_mib, most=1 / 3)
        self.target("root-only work over one rank's time",
                    one.printed(r"root alone: ([\d.]+)") / one.seconds, most=0.1)

    def usual(self) -> None:
        """480 runs, with no launcher"""
        ours = self.aggregate(None, "-j", self.campaign(3) / "job.json")
        fastest = self.against_peers(3, [ours])
        print(f"  loopfold: {ours.spread}, {ours.peak_mib:.0f} MiB")
        self.speed_target("speed over the fastest", ours, fastest, least=3)

    def growth(self) -> None:
        """From 4,800 to 100,000 runs, on 2 ranks"""
        small, large = (self.aggregate(2, "-j", self.campaign(variants) / "job.json", name=name)
                        for variants, name in ((30, "store"), (625, "large")))
        for variants, it in ((30, small), (625, large)):
            it.prepare = partial(read_into_cache, self.campaign(variants))
        race([small, large], min(self.repeats, 3))
        print(f"  4,800: {small.spread}; 100,000: {large.spread}")
        print("   ", ", ".join(f"{phase} {large.phase(phase):.2f}" for phase in PHASES))
        print(f"  turn by turn: {range_of_ratios(large, small)}")
        self.target("growth of the time", large.seconds / small.seconds, most=25)
        self.target("MiB of the largest rank", large.phase("total", "peak_mib"), most=1024)
        (self.work / "large.h5").unlink()

    def fresh(self, name: str) -> Path:
        shutil.rmtree(self.work / name, ignore_errors=True)
        (self.work / name).mkdir()
        return self.work / name

    def sites(self) -> None:
        """Matching distinct sites in one source file"""
        jobs = []
        for count in (5000, 50000):
            folder = self.fresh(f"sites-{count}")
            for drift in range(2):
                rows = (f"{i}\texec - one.c:{4 * i + 1 + drift}-{4 * i + 9}\tf{i // 10}\t"
                        f"{('Innermost', 'InBetween')[i % 2]}\t0\t0.01\n"
                        for i in range(count // 2))
                (folder / f"{drift}.tsv").write_text(TEXT_HEADER + "".join(rows))
            jobs.append(self.aggregate(None, folder))
        race(jobs, self.repeats)
        few, many = (job.phase("match") for job in jobs)
        print(f"  match: {few:.3f} s for 5,000, {many:.3f} s for 50,000")
        self.target("growth for 10 times the sites", many / few, most=20)

    def skew(self) -> None:
        """Four exports of 40 MB among 480 of 74 kB, on 2 ranks"""
        folder = self.fresh("skew")
        small = sorted((self.campaign(3) / "runs").glob("**/*.tsv"))
        lines = small[0].read_text().splitlines(keepends=True)
        rows = [line.partition("\t")[2] for line in lines[3:] if line[0].isdigit()]
        for number, path in enumerate(small):
            shutil.copy(path, folder / f"{number}.tsv")
        for number in (10, 11, 12, 300):
            body = (f"{number + i}\t{row}" for i, row in enumerate(rows * 530))
            (folder / f"{number}.tsv").write_text("".join([*lines[:3], *body]))
        job = self.aggregate(2, folder / "{night}.tsv")
        race([job], self.repeats)
        self.target("reading, busiest rank over mean", job.phase("read", "imbalance"), most=1.25)

    def pages(self) -> None:
        """Real pages and experiment directories, one process each"""
        if not SHARED.is_dir():
            print("  skipped: the public experiments are in ../shared")
            return
        copies = 40
        experiments = [path for path in sorted((SHARED / "experiments").iterdir())
                       if len(list(path.glob("**/loops_index.html"))) == 1]
        pages, folders = self.fresh("pages"), self.fresh("copies")
        for copy in range(copies):
            for experiment in experiments:
                shutil.copytree(experiment, folders / str(copy) / experiment.name,
                                copy_function=shutil.copyfile)
                (pages / str(copy) / experiment.name).mkdir(parents=True)
                shutil.copyfile(next(experiment.glob("**/loops_index.html")),
                                pages / str(copy) / experiment.name / "loops_index.html")
        for path in folders.glob("**"):
            path.chmod(0o755)
        lone = self.aggregate(None, pages / "{repeat}/{app}/loops_index.html")
        whole = self.aggregate(None, folders / "{repeat}/{app}")
        # Of a directory loopfold reads the CSVs, the page of loops and index.html, and pandas the
        # two pages.
        one_page, two_pages = (
            Contender([self.peer_python(), "-c", READ_HTML, folders / "0", names])
            for names in ("**/loops_index.html", "**/*index.html"))
        race([lone, whole, one_page, two_pages], self.repeats)
        rates = [len(experiments) / peer.printed(r"^seconds ([\d.]+)")
                 for peer in (one_page, two_pages)]
        for what, job, theirs in zip(("pages", "directories"), (lone, whole), rates):
            ours = copies * len(experiments) / job.seconds
            print(f"  {what} a second: loopfold {ours:.0f}, start to store; pandas.read_html "
                  f"{theirs:.0f}, start-up left out")
            self.target(f"rate of {what} over pandas's", ours / theirs, least=20)
        print(f"  directories against pandas on the page of loops alone: {ours / rates[0]:.1f}")

    def experiment_campaign(self) -> Path:
        folder = self.work / "experiments-25"
        if not (folder / "job.json").exists():
            subprocess.run([sys.executable, "-B", str(HERE / "make_experiments.py"), str(folder)],
                           check=True)
        return folder

    def experiments(self) -> None:
        """5,000 experiment directories on 2 ranks, against DuckDB on their CSVs"""
        campaign, out = self.experiment_campaign(), self.work / "peer-output"
        ours = self.aggregate(2, "-j", campaign / "job.json")
        peer = Contender([self.peer_python(), "-B", HERE / "peer_experiments.py", campaign, out],
                         out)
        race([ours, peer], self.repeats, inputs=campaign / "runs")
        print(f"  duckdb: {peer.spread}, {peer.peak_mib:.0f} MiB")
        describe("loopfold", ours)
        self.speed_target("speed over DuckDB", ours, peer, least=4)

    def simulated(self, ranks: int, job: Path, program: Optional[Path] = None) -> Contender:
        ours: Path = self.options.program.resolve()
        return simulated(program or ours, ours.parent / "tests/libsimulated_clock.so", ranks, job,
                         self.work)

    def campaigns(self) -> dict[str, Path]:
        return {"4,800 texts": self.campaign(30), "5,000 directories": self.experiment_campaign()}

    def ranks(self) -> None:
        """The critical path on 32 simulated ranks, against that of an earlier release"""
        release = build_release(self.options.release, self.work)
        for name, folder in self.campaigns().items():
            ours, old = (self.simulated(32, folder / "job.json", it) for it in (None, release))
            race([ours, old], self.repeats, inputs=folder / "runs")
            print(f"  {name}: {critical_path_s(ours):.3f} s; {self.options.release}: "
                  f"{critical_path_s(old):.3f} s")
            self.target("ours over the release's", critical_path_s(ours) / critical_path_s(old),
                        most=0.6)

    def curve(self) -> None:
        """The simulated critical path from 2 to 64 ranks, and the real time on 2"""
        for name, folder in self.campaigns().items():
            real = self.aggregate(2, "-j", folder / "job.json")
            by_ranks = {n: self.simulated(n, folder / "job.json") for n in (2, 8, 16, 32, 64)}
            race([real, *by_ranks.values()], min(self.repeats, 3), inputs=folder / "runs")
            inside_s = real.phase("total") - real.phase("start")
            print(f"  {name}: really {real.spread} on 2 ranks, of which {inside_s:.2f} s follow "
                  "the start of MPI")
            for ranks, it in by_ranks.items():
                print(f"    {ranks} simulated ranks: {critical_path_s(it):.2f} s, and "
                      f"{work_s(it):.2f} s of work")

    def detail(self) -> None:
        """1,000 directories with source, advice and call chains, against none read, on 2 ranks"""
        folder = self.work / "detail"
        if not (folder / "job.json").exists():
            subprocess.run([sys.executable, "-B", str(HERE / "make_experiments.py"), str(folder),
                            "--variants", "5", "--detail"], check=True)
        on, off = (self.aggregate(2, "-j", folder / job) for job in ("job.json", "no-detail.json"))
        race([on, off], self.repeats, inputs=folder / "runs")
        describe("with", on)
        describe("without", off)
        print(f"  turn by turn: {range_of_ratios(on, off)}")
        self.target("time with over time without", on.seconds / off.seconds, most=1.5)

    def archives(self) -> None:
        """The same runs as tar.zst archives, on 2 ranks and with no launcher"""
        for name, depth in (("one for each run", 4), ("one for each app", 1)):
            job = pack_campaign(self.experiment_campaign(), depth)
            two, one = self.aggregate(2, "-j", job), self.aggregate(None, "-j", job)
            race([two, one], min(self.repeats, 3), inputs=job.parent)
            describe(f"{name}, 2 ranks", two)
            describe(f"{name}, no launcher", one)
            self.target("busiest rank over mean", two.phase("total", "imbalance"), most=1.25)

    def update(self) -> None:
        """Adding 50 experiment directories to 5,000, on 2 ranks"""
        campaign = self.experiment_campaign()
        self.aggregate(2, "-j", campaign / "job.json", name="old").run()
        rebuild = self.aggregate(2, "-j", campaign / "more.json")
        update = self.aggregate(2, "-j", campaign / "more.json", "--update")
        update.prepare = lambda: shutil.copyfile(self.work / "old.h5", self.work / "store.h5")
        race([rebuild, update], self.repeats, inputs=campaign / "runs")
        describe("rebuild", rebuild)
        describe("update", update)
        print(f"  turn by turn: {range_of_ratios(update, rebuild)}")
        self.target("update over rebuild", update.seconds / rebuild.seconds, most=0.5)

    def compress(self) -> None:
        """--compress on 4,800 runs, on 2 ranks"""
        job = self.campaign(30) / "job.json"
        plain, peer = self.aggregate(2, "-j", job), self.peer("duckdb", 30)
        compressed = self.aggregate(2, "-j", job, "--compress", name="compressed")
        race([plain, compressed], self.repeats, inputs=job.parent)
        peer.run()
        for name, it in (("plain", plain), ("compressed", compressed)):
            print(f"  {name}: {it.spread}, {it.product_mib:.0f} MiB")
        print(f"  turn by turn: {range_of_ratios(compressed, plain)}")
        self.target("time over the plain store's", compressed.seconds / plain.seconds, most=2)
        self.target("MiB, against DuckDB's Parquet", compressed.product_mib, most=peer.product_mib)
        columns = [subprocess.run(["h5dump", "-A", "0", "-d", "/observations/time_s", it.product],
                                  check=True, capture_output=True).stdout.partition(b"\n")[2]
                   for it in (plain, compressed) if it.product]
        self.target("columns that h5dump reads differently", columns[0] != columns[1], most=0)

    def shapes(self) -> None:
        """Ten times the configs, apps, nights or label keys, in processor time"""
        for shape in SHAPES:
            self.of_shapes.grow(shape)

    def drafts(self) -> None:
        """`init` against `aggregate` of its job, in processor time"""
        self.of_shapes.draft()

    def merges(self) -> None:
        """Nightly stores, in processor time"""
        self.of_shapes.merge(self.experiment_campaign())

    def queries(self) -> None:
        """One app of the 4,800 runs"""
        self.aggregate(None, "-j", self.campaign(30) / "job.json").run()
        asked = {name: Contender([self.options.program, name, self.work / "store.h5", "--where",
                                  "app=app0"]) for name in ("top", "scaling", "compare", "effects")}
        race(list(asked.values()), self.repeats)
        for name, it in asked.items():
            self.target(f"seconds for {name}", it.seconds, most=0.3)
            self.target(f"MiB for {name}", it.peak_mib, most=100)

    def history(self) -> None:
        """Steps in ten years of nights with 2.5% noise, and in ten with no step"""
        def years(steps: int) -> list[Counter[str]]:
            return [score_year(self.options.program, self.work / "nightly",
                               self.options.seed + year, steps) for year in range(10)]

        score: Counter[str] = sum(years(6), Counter())
        print(f"  of {score['real']} steps, {score['exact']} are put on the very night")
        self.target("steps found within five nights", score["found"], least=57)
        self.target("of those, blamed on the right loop", score["blamed"], least=score["found"])
        self.target("false steps", score["false"], most=3)
        self.target("quiet years with a step", sum(it["false"] > 0 for it in years(0)), most=1)

    def matched(self, write: Callable[[Path], object]) -> list[Observation]:
        folder = self.fresh("edited")
        write(folder)
        store = folder / "store.h5"
        output_of(self.options.program, "aggregate", "-j", folder / "job.json", "-o", store, "-q")
        return observations(self.options.program, store)

    def matching(self) -> None:
        """Observations that are in their right loop after edits, over ten seeds"""
        def nightly(seed: int, nights: int) -> float:
            return right_pct(self.matched(lambda folder: output_of(
                sys.executable, GENERATOR, folder, "--seed", seed, "--nights", nights)))

        def harder(seed: int, nights: int, edits: int) -> list[Observation]:
            return self.matched(partial(write_history, seed=seed, nights=nights, edits=edits))

        seeds = range(self.options.seed, self.options.seed + 10)
        for nights, least in ((365, 99.5), (3650, 99)):
            self.target(f"least % in {nights} nights of moved lines",
                        min(nightly(seed, nights) for seed in seeds), least=least)
        years = [right_pct(harder(seed, 365, 1)) for seed in seeds]
        print(f"  a year of harder edits: {min(years):.1f} to {max(years):.1f}%")
        for edits in (10, 40):
            pairs: Counter[str] = sum((count_pairs(harder(seed, 2, edits)) for seed in seeds),
                                      Counter())
            print(f"  two builds {edits} such edits apart: of {pairs['both']} loops in both, "
                  f"{pairs['right']} right; {pairs['wrong']} wrong pairs")

    def caliper(self) -> None:
        """12,916 real Caliper files, against a loader in plain Python."""
        race_on_sorting(SHARED / "caliper/sorting.tar.xz", self.work, self.aggregate, self.repeats,
                        self.target)


BENCHMARKS = ("peers", "usual", "experiments", "ranks", "curve", "detail", "archives", "update",
              "compress", "growth", "shapes", "drafts", "merges", "sites", "skew", "pages",
              "queries", "history", "matching", "caliper")


def main() -> int:
    parser = argparse.ArgumentParser(prog="dev bench", description=__doc__)
    parser.add_argument("names", nargs="*", metavar="NAME", help=f"of {', '.join(BENCHMARKS)}")
    parser.add_argument("--work", type=Path, default=ROOT / "build/bench",
                        help="where the inputs are made and kept; needs 35 GB")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--seed", type=int, default=1, help="of the first year of nights")
    parser.add_argument("--program", type=Path, default=ROOT / "build/loopfold")
    parser.add_argument("--release", default="527128a", help="the commit that `ranks` compares")
    parser.add_argument("--launcher", default="mpirun")
    parser.add_argument("--peer-python", type=Path, help="default: one that micromamba installs")
    options = parser.parse_args()
    if set(options.names) - set(BENCHMARKS):
        parser.error(f"the benchmarks are {', '.join(BENCHMARKS)}")
    bench = Bench(options)
    for name in options.names or BENCHMARKS:
        print(f"{name}: {getattr(bench, name).__doc__}", flush=True)
        getattr(bench, name)()
    return 1 if bench.missed else 0


if __name__ == "__main__":
    sys.exit(main())
