"""Experiments of threaded runs, with the figures that ONE View would print for them."""

from collections import namedtuple

from oneview import semicolons
from support import write

PERIOD_S = 0.005
CATEGORIES = "Exe MPI OMP Math System Pthread IO String Memory Others".split()

# `times` has the seconds of each thread. `listed` is the share of them that is in its listed loop.
Function = namedtuple("Function", "name times module category source listed",
                      defaults=("app", "Exe", "", 1))


def figures(times, active, share=1):
    """Coverage, Time w.r.t. Wall Time, and the mean, longest and count of the threads in it."""
    coverage = share * sum(times) / sum(active)
    ran = [share * time for time in times if time > 0]
    return [100 * coverage, coverage * max(active), sum(ran) / len(ran), max(ran), len(ran)]


def write_threads(folder, functions, active, elapsed_s, processes):
    rows = [["Node", "Process", "Thread", "Time (s)", "#Elapsed Time",
             *(f"{name} (%)".replace("Exe", "Binary") for name in CATEGORIES)]]
    for thread, time in enumerate(active):
        shares = [100 * sum(it.times[thread] for it in functions if it.category == name) / time
                  for name in CATEGORIES]
        rows.append(["n1", 100 + thread % processes, 100 + thread, time, elapsed_s, *shares])
    write(folder / "lprof_categorization.csv", semicolons(rows))


def write_run(folder, functions, asleep_s=0, processes=1, states="threads"):
    """`states` says what gives the workers' activity: "threads", "loops" or "nothing"."""
    functions = [it for it in functions if sum(it.times) > 0]
    active = [sum(times) for times in zip(*(it.times for it in functions))]
    elapsed_s = max(active) + asleep_s
    lprof, columns = folder / "shared/lprof_run_0", 5 if states != "nothing" else 2
    names = "time_p time_s time_s_avg time_s_max nb_threads".split()[:columns]
    write(lprof / "lprof_loops.csv", semicolons([
        ["loop_id", "module", "function_name", "source_info", "level", *names],
        *([number, it.module, it.name, it.source, "Single",
           *figures(it.times, active, it.listed)[:columns]]
          for number, it in enumerate(functions) if it.source and it.listed)]))
    write(lprof / "lprof_functions.csv", semicolons([
        ["module", "function_name", "source_info", *names, "cats"],
        *([it.module, it.name, it.source, *figures(it.times, active)[:columns],
           ",".join(str(100 * (name == it.category)) for name in CATEGORIES)]
          for it in functions)]))
    if states == "threads":
        write_threads(lprof, functions, active, elapsed_s, processes)
    run = folder / "shared/run_0"
    write(run / "expert_run.csv", f"time;profiled_time;\n{elapsed_s + 0.05};{max(active)};")
    write(run / "global_metrics.csv", semicolons([
        ["metric", "help", "value"], ["nb_threads", "", len(active)],
        ["number_processes", "", processes]]))
    write(run / "config.json", {"config": {"executable": "./app", "run_command": "<executable>"}})


def sampled(rng, time_s):
    """A time as a sampling profiler finds it, on a machine with 0.5% of noise."""
    samples = time_s * rng.gauss(1, 0.005) / PERIOD_S
    return PERIOD_S * max(0, round(rng.gauss(samples, samples ** 0.5 / 2))) if time_s else 0


def with_waiting(functions, spinner):
    """Adds the function in which workers spin until the longest is done, if they do not sleep."""
    active = [sum(times) for times in zip(*(it.times for it in functions))]
    waiting = [max(active) - time for time in active]
    return [*functions, spinner._replace(times=waiting)] if spinner else functions


OPENMP_WAIT = Function("__kmp_wait_4", (), "libomp.so", "OMP")
MPI_WAIT = Function("MPI_Barrier", (), "libmpi.so.40", "MPI")
