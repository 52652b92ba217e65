"""Write a synthetic campaign of ONE View experiment directories, as MAQAO 2026 lays them out.

Layout: DIR/runs/<app>/<variant>/t<threads>/rep<k>/, with DIR/job.json to aggregate it. DIR/more has
1% more runs, further repeats, and DIR/more.json takes those too.

A function's time is base_s * (serial + (1 - serial) / threads) * slowdown[variant] * noise, and a
loop has a fixed share of its function's. The numbers of loops and functions are about the means of
37 public experiments, and no page is smaller than their median.
"""

import argparse
import json
import random
from dataclasses import dataclass
from itertools import product
from pathlib import Path

from add_detail import build_files
from experiment_files import Code, Run, Timed, files_of
from make_campaign import JOB, THREADS

PATTERN = "{app}/{variant}/t{threads}/rep{repeat}"
LIBRARIES = (("libgomp.so.1", "OMP"), ("libm.so.6", "Math"), ("libc.so.6", "String"))


@dataclass
class Model:
    code: Code
    base_s: float
    serial: float


def functions_of(rng, app, count):
    """Every third is in a library, and has no source."""
    for i in range(count):
        if i % 3 == 2:
            module, category = LIBRARIES[i // 3 % len(LIBRARIES)]
            code = Code(i, module, f"__{category.lower()}_routine_{i}", "", category)
        else:
            line = 100 + i % 8 * 120
            code = Code(i, app, f"{app}::Stage{i}::apply(Grid const&, double*)",
                        f"part{i // 8}.cpp:{line}-{line + 90}", "Exe")
        yield Model(code, 900 / (i + 1) ** 1.3, rng.choice((0, 0.01, 0.05, 0.2)))


def compile_loops(rng, functions, count):
    """Two loops in each of the longest functions, as (loop, its function, share of the time)."""
    own = [model.code for model in functions if model.code.source]
    loops = []
    for i, number in enumerate(rng.sample(range(1, 50 * count), count)):
        function = own[i // 2]
        file, _, lines = function.source.partition(":")
        first = int(lines.partition("-")[0]) + 10 + i % 2 * 40
        code = Code(number, function.module, function.name, f"{file}:{first}-{first + 12}",
                    function.category, ("Innermost", "Single")[i % 2], rng.randrange(4))
        loops.append((code, function.id, (0.6, 0.3)[i % 2]))
    return loops


def execute(rng, app, functions, loops, slowdown, threads, number):
    def timed(code, time_s):
        return Timed(code, time_s, time_s * (1 + (threads > 1) * rng.random() * 0.1))

    times = [it.base_s * (it.serial + (1 - it.serial) / threads) * factor * rng.gauss(1, 0.01)
             for it, factor in zip(functions, slowdown)]
    return Run(app, number, [timed(it.code, time) for it, time in zip(functions, times)],
               [timed(code, times[function] * share) for code, function, share in loops],
               [1 - (i > 0) * rng.random() * 0.05 for i in range(threads)])


def write(folder, run, detail):
    files = {**{name: text.encode() for name, text in files_of(run).items()}, **detail}
    for parent in {(folder / name).parent for name in files}:
        parent.mkdir(parents=True, exist_ok=True)
    for name, data in files.items():
        (folder / name).write_bytes(data)


def write_job(path, *folders, **keys):
    inputs = [{"path": f"{folder}/{PATTERN}"} for folder in folders]
    path.write_text(json.dumps({**JOB, "inputs": inputs, **keys}, indent=2) + "\n")


def main():
    parser = argparse.ArgumentParser(description=__doc__,
                                     formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("dir", type=Path)
    parser.add_argument("--apps", type=int, default=5)
    parser.add_argument("--variants", type=int, default=25, help="25 gives 5,000 runs")
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--loops", type=int, default=20)
    parser.add_argument("--functions", type=int, default=60, help="no fewer than the loops")
    parser.add_argument("--detail", action="store_true", help="add source, advice and call chains")
    parser.add_argument("--seed", type=int, default=1)
    args = parser.parse_args()

    rng = random.Random(args.seed)
    number = 0
    for app in (f"app{i}" for i in range(args.apps)):
        functions = list(functions_of(rng, app, args.functions))
        for variant in range(args.variants):
            loops = compile_loops(rng, functions, args.loops)
            slowdown = [rng.choice((1,) * 18 + (0.7, 1.3)) if variant else 1 for _ in functions]
            detail = {}
            for threads, repeat in product(THREADS, range(args.repeats)):
                number += 1
                places = [("runs", repeat)]
                if number % 100 == 0:
                    places.append(("more", args.repeats + repeat))
                for extra, (top, label) in enumerate(places):
                    path = PATTERN.format(app=app, variant=f"v{variant:02}", threads=threads,
                                          repeat=label)
                    run = execute(rng, app, functions, loops, slowdown, threads, 2 * number + extra)
                    detail = detail or (build_files(run) if args.detail else {})
                    write(args.dir / top / path, run, detail)
    write_job(args.dir / "no-detail.json", "runs", detail=False)
    write_job(args.dir / "more.json", "runs", "more")
    write_job(args.dir / "job.json", "runs")


if __name__ == "__main__":
    main()
