"""The made-up runs of docs/tutorial.md. Run this file to write data/made-up/tutorial.tar.gz.

The program diffuses heat on a grid and radiates it away. GCC keeps the call to pow(t, 4), which
ICX turns into products. The fix does that by hand, and one night a commit swaps two loops.
"""

import gzip
import io
import itertools
import random
import tarfile
from collections import namedtuple
from datetime import datetime, timedelta
from pathlib import Path

from detail import Frame, Item, Spot, experiment
from oneview import semicolons

ARCHIVE = Path(__file__).resolve().parents[2] / "data/made-up/tutorial.tar.gz"
THREADS = 8
CATEGORIES = "Exe MPI OMP Math System Pthread IO String Memory Others".split()
COMPILERS = {"gcc": "GNU C17 13.2.0 -march=znver4 -g -{} -fopenmp",
             "icx": "clang based Intel(R) oneAPI DPC++/C++ Compiler 2024.0.0 (2024.0.0.20231017) "
                    "-march=znver4 -g -{} -qopenmp"}

Build = namedtuple("Build", "compiler flags pinning is_fixed is_swapped", defaults=(False, False))
# What ONE View's static analysis says of a loop.
Model = namedtuple("Model", "vector_pct speedup")
VECTOR, SCALAR = Model(100, 1), Model(0, 4)

ROWS, COLUMNS = "for (int i = 1; i < n - 1; i++)", "for (int j = 1; j < n - 1; j++)"
STENCIL = "        v[i][j] = u[i][j] + k * (u[i-1][j] + u[i+1][j] + u[i][j-1] + u[i][j+1]);"
CELLS = "for (long c = 0; c < cells; c++) {"
WITH_POW = [CELLS, "    double t = u[c];", "    u[c] = t - loss * pow(t, 4);", "}"]
WITH_PRODUCTS = [CELLS, "    double t = u[c], t2 = t * t;", "    u[c] = t - loss * t2 * t2;", "}"]

CALLS = Item("gain", "CALL instructions", "There are calls in the loop, to pow.\n",
             " - Inline the function or replace it, so that the loop can be vectorized\n")
STRIDED = Item("gain", "Slow data structures access", "Detected constant non-unit stride.\n",
               " - Swap the loops, so that the innermost one walks along a row\n")


def hot_spots(build):
    """Pairs of a Spot, with its time before noise, and its Model if it is a loop."""
    def own(function, time_s, first, lines, advice=()):
        return Spot(function, time_s, first, lines, advice,
                    [(1, [Frame("main", "main.c:58", "heat")])], "heat", "Exe", function + ".c")

    calls_pow = build.compiler == "gcc" and not build.is_fixed
    memory = 0.75 if build.pinning == "spread" else 1
    optimised = 0.97 if build.flags == "O3" else 1
    outer, inner = (COLUMNS, ROWS) if build.is_swapped else (ROWS, COLUMNS)
    spots = [(own("diffuse", 8 * memory * optimised * (1.45 if build.is_swapped else 1), 14,
                  [outer, "    " + inner, STENCIL], [STRIDED] * build.is_swapped),
              SCALAR if build.is_swapped else VECTOR),
             (own("radiate", (3.1 if calls_pow else 2) * optimised, 21,
                  WITH_PRODUCTS if build.is_fixed else WITH_POW, [CALLS] * calls_pow),
              SCALAR if calls_pow else VECTOR),
             (own("residual", 1.2 * memory, 9,
                  [CELLS, "    sum += fabs(v[c] - u[c]);", "}"]), VECTOR),
             (Spot("write", 0.3, module="libc.so.6", category="IO"), None)]
    if calls_pow:
        chain = [Frame("radiate", "radiate.c:23", "heat"), Frame("main", "main.c:58", "heat")]
        spots.append((Spot("pow", 7.4, chains=[(1, chain)], module="libm.so.6", category="Math"),
                      None))
    return spots


def profile(build, date, rng):
    """The files of one experiment, by their paths."""
    noise = rng.gauss(1, 0.008)
    spots, models = zip(*((it._replace(time_s=round(it.time_s * noise * rng.gauss(1, 0.006), 3)),
                           model) for it, model in hot_spots(build)))
    profiled = round(sum(it.time_s for it in spots), 3)
    shares = [round(100 * sum(it.time_s for it in spots if it.category == name) / profiled, 4)
              for name in CATEGORIES]
    files = experiment(spots, environment=f"OMP_PROC_BIND={build.pinning}\n")
    del files["shared/lprof_run_0/expert_loops.csv"]
    files.update({
        "shared/run_0/expert_loops.csv": semicolons([
            ["ID", "Module", "Source Location", "Source Function", "Level",
             "Coverage (% app. time)", "Vectorization Ratio (%)", "Speedup if fully vectorized"],
            *([f"Loop {number}", it.module, f"{it.file}:{it.first}-{it.first + len(it.lines) - 1}",
               it.function, "Single", round(100 * it.time_s / profiled, 4), *model]
              for number, (it, model) in enumerate(zip(spots, models)) if model)]),
        "shared/lprof_run_0/lprof_categorization.csv": semicolons([
            ["Node", "Process", "Thread", "Time (s)",
             *(f"{name} (%)".replace("Exe", "Binary") for name in CATEGORIES)],
            *(["node1", 4100, 4100 + thread, profiled, *shares] for thread in range(THREADS))]),
        "shared/run_0/expert_run.csv": f"time;profiled_time;\n{profiled + 0.1:.3f};{profiled};\n",
        "shared/run_0/global_metrics.csv": semicolons([
            ["metric", "help", "value"], ["nb_threads", "", THREADS], ["number_processes", "", 1],
            ["compilation_flags", "",
             "+ heat: " + COMPILERS[build.compiler].format(build.flags)]]),
        "shared/run_0/local_vars.csv": semicolons([
            ["metric", "value"], ["hostname", "node1"], ["timestamp", f"{date:%Y-%m-%d %H:%M:%S}"],
            ["cpui_model_name", "AMD EPYC 9654 96-Core Processor"]]),
        "shared/run_0/config.json":
            '{\n"config": {\n"executable": "./heat",\n'
            '"run_command": "<executable> --grid 4096",\n},\n}\n'})
    return files


def experiments():
    """Triples of a folder, a Build and a date."""
    start = datetime(2026, 3, 2, 9)
    sweep = itertools.product(COMPILERS, ("O2", "O3"), ("close", "spread"), "abc")
    for number, (*build, repeat) in enumerate(sweep):
        yield f"sweep/{'_'.join(build)}/{repeat}", Build(*build), start + timedelta(minutes=number)
    fixed = Build("gcc", "O3", "spread", is_fixed=True)
    for number, (side, repeat) in enumerate(itertools.product(("before", "after"), "123")):
        yield (f"fix/{side}/{repeat}", fixed._replace(is_fixed=side == "after"),
               start + timedelta(hours=5, minutes=number))
    for number in range(1, 15):
        date = start.replace(hour=2) + timedelta(days=number)
        yield f"nights/{date:%Y-%m-%d}", fixed._replace(is_swapped=number > 10), date


def all_files():
    rng = random.Random(1)
    return {f"{folder}/{name}": content.encode() if isinstance(content, str) else content
            for folder, build, date in experiments()
            for name, content in profile(build, date, rng).items()}


def write_archive():
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.USTAR_FORMAT) as archive:
        for name, content in sorted(all_files().items()):
            member = tarfile.TarInfo(name)
            member.size, member.mtime = len(content), 1773800000
            archive.addfile(member, io.BytesIO(content))
    ARCHIVE.write_bytes(gzip.compress(packed.getvalue(), mtime=0))


if __name__ == "__main__":
    write_archive()
