"""Experiments with chosen times and conditions."""

from oneview import semicolons
from support import loopfold, write


def add_run(folder, time, command="in.dat", cpu="CPU A", workers=8, date=None, has_layout=False,
            executable="exec", function="solve", hour=10, waiting=0):
    write(folder / "shared/lprof_run_0/lprof_loops.csv", semicolons([
        "loop_id module function_name source_info level time_p time_s nb_threads".split(),
        [1, executable, function, "a.c:1-5", "Single", 90, 0.9 * time, workers]]))
    run = folder / "shared/run_0"
    write(run / "expert_run.csv", f"time;profiled_time;\n{time + waiting};{time};")
    write(run / "global_metrics.csv", semicolons([
        ["metric", "help", "value"], ["nb_threads", "", workers],
        *[["number_processes", "", 1]] * has_layout]))
    write(run / "local_vars.csv", semicolons([
        ["metric", "value"], ["cpui_model_name", cpu], ["hostname", folder.name],
        *[["timestamp", f"{date} {hour:02}:00:00"]] * bool(date)]))
    write(run / "config.json",
          {"config": {"executable": f"./{executable}", "run_command": f"<executable> {command}"}})


def store_of(folder, pattern, runs, *options):
    """`runs` gives each path a time, or the arguments of add_run."""
    for path, run in runs.items():
        add_run(folder / "runs" / path, **(run if isinstance(run, dict) else {"time": run}))
    done = loopfold("aggregate", f"runs/{pattern}", "-o", "store.h5", *options, cwd=folder)
    return folder / "store.h5", done.stderr
