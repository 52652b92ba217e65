"""The stores that the releases wrote, and the made-up experiments behind two of them.

`python3 tests/cli/released.py FOLDER` writes those experiments and their job. In that folder,
0.1.0 made format-1-experiments with `loopfold aggregate -j job.json`, so what write_experiments()
writes must never change. 0.2.0 made format-2 from the same and a copy of data/made-up.
0.3.0 made format-3 from those with FORMAT_3_INPUTS added to the job, and then removed night 6.
"""

import gzip
import sys
from dataclasses import dataclass, field, replace
from pathlib import Path

import oneview
from oneview import Loop, semicolons
from support import ROOT, write

# The format of each.
STORES = {"format-1": 1, "format-1-experiments": 1, "format-2": 2, "format-3": 3}

JOB = {"inputs": [
    "single",
    "repeats/{variant}/{repeat}",
    {"path": "scalability", "labels": {"study": "threads"}},
    "layouts/{grid}",
    "nights/{night}",
    {"path": "compare", "labels": {"app": "duel"}},
    "stability",
    "paged",
    "rejected",
    "single-copy",
]}

FORMAT_3_INPUTS = [
    "made-up/nbody-change",
    {"path": "made-up/tutorial.tar.gz/sweep/{compiler}_O3_{pinning}/{repeat}",
     "labels": {"app": "sweep"}},
    {"path": "made-up/heat-caliper", "labels": {"app": "regions"}},
]


def unpack(name, folder):
    """One of STORES, as a file in `folder`."""
    packed = ROOT / "tests" / "stores" / f"{name}.h5.gz"
    return write(Path(folder) / f"{name}.h5", gzip.decompress(packed.read_bytes()))


@dataclass
class Run:
    """Seconds in each loop, outside the loops in each module, and outside the profile."""
    executable: str
    loops: list
    outside: dict = field(default_factory=lambda: {"libmpi.so.40": 1.0, "libm.so.6": 0.5})
    unprofiled: float = 1.0
    processes: int = 1
    threads: int = 1
    date: str = "2026-03-01 08:00:00"
    host: str = "node01"
    flags: str = "-O2"


def kernels(stencil=12.0, sweep=4.0, pack=1.0, shift=0):
    """A nest, a loop with two assembly versions, a small loop, and one with no source."""
    return [Loop(1, [("/src/solve.c", 8, 30)], "solve", 0.3, "Outermost"),
            Loop(2, [("/src/solve.c", 10, 14)], "solve", 0.75 * stencil),
            Loop(3, [("/src/solve.c", 10, 14)], "solve", 0.25 * stencil),
            Loop(4, [("/src/grid.cpp", 40 + shift, 61 + shift)], "Grid<double>::sweep(int)", sweep),
            Loop(5, [("/src/halo.c", 5, 9)], "pack", pack, "Single"),
            Loop(6, [], "memset", 0.25, "Single", "libc.so.6")]


def run_files(run, number=0, name="run_0"):
    loops = [replace(loop, module=run.executable) if loop.module == "exec" else loop
             for loop in run.loops]
    modules = dict(run.outside)
    for loop in loops:
        modules[loop.module] = modules.get(loop.module, 0) + loop.time
    profiled = sum(modules.values())
    workers = run.processes * run.threads

    def share(seconds):
        return f"{100 * seconds / profiled:.4f}"

    mpi, maths = modules.get("libmpi.so.40", 0), modules.get("libm.so.6", 0)
    profile, folder = f"shared/lprof_run_{number}/", f"shared/run_{number}/"
    return {
        profile + "lprof_loops.csv": semicolons(
            ["loop_id module function_name source_info level time_p time_s time_s_avg time_s_max "
             "nb_threads".split()] +
            [[loop.id, loop.module, loop.function, oneview.region_list(loop), loop.level,
              share(loop.time), f"{loop.time:.4f}", f"{loop.time:.4f}",
              f"{loop.time * (1.25 if workers > 1 and loop.id == 4 else 1):.4f}", workers]
             for loop in loops]),
        profile + "lprof_modules.csv": semicolons(
            [["name", "time_p", "time_s"]] +
            [[f"/lib/{module}", share(time), f"{time:.4f}"] for module, time in modules.items()]),
        folder + "expert_loops.csv": semicolons(
            [["ID", "Module", "Source Location", "Source Function", "Level",
              "Coverage (% app. time)", "Speedup if no scalar integer",
              "Speedup if fully vectorized", "CQA cycles"]] +
            [[f"Loop {loop.id}", loop.module, oneview.region_list(loop), loop.function, loop.level,
              share(loop.time), 1 + loop.id % 2 / 4, 1 + loop.id / 2, 3 * loop.id]
             for loop in loops], end=""),
        folder + "expert_run.csv": semicolons(
            [["time", "profiled_time", "max_nb_threads"],
             [f"{profiled + run.unprofiled:.4f}", f"{profiled:.4f}", workers]]),
        folder + "global_metrics.csv": semicolons([
            ["metric", "help", "value"], ["__name", "", f'"{name}"'], ["nb_threads", "", workers],
            ["nb_processes", "", run.processes], ["envv_OMP_NUM_THREADS", "", run.threads],
            ["executable", "", f'"./{run.executable}"'],
            ["compilation_flags", "", f'"+ {run.executable}: GNU C17 12.2.0 {run.flags} "']]),
        folder + "local_vars.csv": semicolons([
            ["metric", "value"], ["hostname", run.host], ["timestamp", run.date],
            ["cpui_model_name", "Some CPU @ 2.00GHz"], ["maqao_version", "2.20.1"]]),
        folder + "lprof_categorization.csv": semicolons([
            ["Node", "Process", "Thread", "MPI (%)", "Math (%)", "Binary (%)", "Time (s)"],
            ["_ALL", "_ALL", "_ALL", share(mpi), share(maths), share(profiled - mpi - maths),
             f"{profiled:.4f}"]]),
        folder + "status.csv": "topology;lprof;\ntrue;true;",
    }


def experiment(runs, kind="monorun"):
    """An experiment directory of CSVs, as texts by path. `runs` is a Run, or Runs by name."""
    runs = runs if isinstance(runs, dict) else {"run_0": runs}
    files = {"OTTER/input_manifest.csv": oneview.manifest(kind, list(runs))}
    for number, (name, run) in enumerate(runs.items()):
        files.update(run_files(run, number, name))
    return files


def scaled(executable, processes, threads):
    """The stencil scales, the sweep is a fifth serial, and MPI grows with the processes."""
    workers = processes * threads
    return Run(executable, kernels(48 / workers, 16 * (0.2 + 0.8 / workers), 2 / threads),
               {"libmpi.so.40": 0.5 * processes, "libm.so.6": 2 / workers},
               processes=processes, threads=threads)


def experiments():
    """The files of each export, by its path."""
    single = experiment(Run("lone", kernels()))
    found = {"single": single, "single-copy": single,
             "rejected": {"shared/run_0/status.csv": "topology;lprof;\ntrue;false;"},
             "paged": oneview.experiment((("1T", 1), ("2T", 2), ("4T", 4)), weak=True)}

    variants = {"base": (12, 4, 0, 1.0), "inlined": (12, 6, 0, 1.0), "tiled": (8, 4, 3, 2.0)}
    for day, (variant, (stencil, sweep, shift, mpi)) in enumerate(variants.items(), 1):
        for repeat, noise in enumerate((1, 1.01, 0.985), 1):
            found[f"repeats/{variant}/{repeat}"] = experiment(Run(
                "heat", kernels(stencil * noise, sweep / noise, noise, shift),
                {"libmpi.so.40": mpi * noise, "libm.so.6": 0.5}, host=f"node0{1 + repeat // 3}",
                date=f"2026-03-0{day} 0{repeat}:00:00", flags="-O2" if day == 1 else "-O3"))

    found["scalability"] = experiment(
        {f"{threads}T": scaled("wave", 1, threads) for threads in (1, 2, 4, 8)}, "multirun")
    found["layouts/coarse"] = experiment(
        {f"{processes}x{threads}": scaled("flow", processes, threads)
         for processes, threads in ((1, 1), (1, 2), (2, 1), (1, 4), (2, 2), (4, 1))}, "multirun")

    extra = [Loop(9, [("/src/check.c", 3, 20)], "check", 7.0)]
    nights = [kernels(), kernels(12.1), kernels(12.1, 8), kernels(12, 8, shift=5),
              kernels(9, 8, shift=5), kernels(9, 8.5, shift=5) + extra]
    for night, loops in enumerate(nights, 1):
        found[f"nights/{night}"] = experiment(Run(
            "nightly", loops, date=f"2026-04-0{night} 02:00:00",
            flags="-O2" if night < 5 else "-O3"))

    found["stability"] = experiment(
        {f"run_{number}": Run("steady", kernels(12 + number / 10, 4 - number / 20))
         for number in range(4)}, "stability")
    found["compare"] = {"loops.html": oneview.compare_page(),
                        "index.html": oneview.summary_page((1, 2))}
    return found


def write_experiments(folder):
    """Write the experiments and their job under `folder`. Returns the job's path."""
    for export, files in experiments().items():
        for path, text in files.items():
            write(Path(folder) / export / path, text)
    return write(Path(folder) / "job.json", JOB)


if __name__ == "__main__":
    print(write_experiments(sys.argv[1]))
