"""The files of one made-up run, with the columns, digits and weight of markup of MAQAO 2026."""

import json
import time
from dataclasses import dataclass
from functools import cached_property
from html import escape

CATEGORIES = ("Exe", "MPI", "OMP", "TBB", "Math", "System", "Pthread", "IO", "String", "Memory",
              "Others")
TIME_COLUMNS = [f"{scope}_{name}" for scope in ("inc", "exc") for name in (
    "time_p", "time_s", "time_s_min", "time_s_avg", "time_s_max", "cov_deviation",
    "time_deviation")]
FLOPS_COLUMNS = ["flops" + kind for kind in ("", "_sca", "_vec", "_sp", "_dp", "_sca_sp", "_sca_dp",
                                             "_vec_sp", "_vec_dp")]
# Vectorization ratio and length; speed-ups without integers, with FP vectors and with all.
STATIC = ((100, 50, 1, 1, 2), (0, 12.5, 1.25, 2.91, 8), (29.63, 16.2, 2.05, 3.16, 6.83),
          (75, 40.63, 1, 1.17, 3.5))
STRIDES = ((0, 2, 0, 0, 1), (1, 2, 0.5, 0, 2), (0, 4, 0, 0, 0), (0.75, 0, 0, 6.25, 0.5))
ISSUES = ("Presence of indirect access", "Presence of constant non unit stride data access",
          "Presence of expensive FP instructions")
HELP = "What this figure measures, how it is found, and whether more of it is better or worse. "
FLAGS = "GNU C++17 14.2.0 -march=znver4 -g -O3 -fopenmp -funroll-loops -fno-omit-frame-pointer"


@dataclass
class Code:
    """A function or a loop."""

    id: int
    module: str
    name: str
    source: str
    category: str
    level: str = ""
    kind: int = 0  # chooses its static analysis


@dataclass
class Timed:
    code: Code
    time_s: float
    max_time_s: float


@dataclass
class Run:
    app: str
    number: int
    functions: list
    loops: list
    activity: list  # of each thread, as a share of the longest

    @cached_property
    def profiled_s(self):
        return sum(it.time_s for it in self.functions)

    @property
    def total_s(self):
        return self.profiled_s * 1.02

    @property
    def epoch(self):
        return 1772770000 + 600 * self.number

    @property
    def date(self):
        return time.strftime("%Y-%m-%d %H:%M:%S", time.gmtime(self.epoch))

    def coverage(self, time_s):
        return 100 * time_s / self.profiled_s

    def totals(self, attribute):
        totals = {}
        for it in self.functions:
            key = getattr(it.code, attribute)
            totals[key] = totals.get(key, 0) + it.time_s
        return totals


def csv(rows, end=";\n"):
    return "".join(";".join(f"{cell:.14g}" if isinstance(cell, float) else str(cell)
                            for cell in row) + end for row in rows)


def times_of(run, it):
    spread = it.max_time_s - it.time_s
    half = csv([(run.coverage(it.time_s), it.time_s, it.time_s - spread, it.time_s * 0.99,
                 it.max_time_s, run.coverage(spread) / 2, spread / 2)], "")
    return half, half, len(run.activity)


def lprof_loops(run):
    return csv([("loop_id", "module", "function_name", "function_id", "source_info", "level",
                 *TIME_COLUMNS, "nb_threads", *FLOPS_COLUMNS),
                *((it.code.id, it.code.module, it.code.name, i // 2, it.code.source, it.code.level,
                   *times_of(run, it), ";" * 8) for i, it in enumerate(run.loops))])


def lprof_functions(run):
    shares = {own: '"' + ",".join("100" if it == own else "0" for it in CATEGORIES) + '"'
              for own in CATEGORIES}
    return csv([("function_id", "module", "function_name", "source_info", *TIME_COLUMNS,
                 "nb_threads", "cats", "label_name", *FLOPS_COLUMNS),
                *((it.code.id, it.code.module, it.code.name, it.code.source, *times_of(run, it),
                   shares[it.code.category], f"symbol_{it.code.id}", ";" * 8)
                  for it in run.functions)])


def expert_loops(run):
    rows = [("ID", "Module", "Source Location", "Source Function", "Level",
             "Max Time Over Threads (s)", "Time w.r.t. Wall Time (s)", "Coverage (% app. time)",
             "Speedup if no scalar integer", "Speedup if FP arith vectorized",
             "Speedup if fully vectorized", "Speedup if FP only", "Number of paths",
             "Vectorization Ratio (%)", "Vectorization Efficiency (%)", "CQA cycles",
             "CQA cycles if no scalar integer", "CQA cycles if FP arith vectorized",
             "CQA cycles if fully vectorized", "CQA cycles if FP only")]
    for it in run.loops:
        code, (ratio, length, *speedups) = it.code, STATIC[it.code.kind]
        static = (*speedups, 1.25, 1, ratio, length, *(24 / by for by in (1, *speedups, 1.25)))
        rows.append((f"Loop {code.id}", code.module, code.source, code.name, code.level,
                     it.max_time_s, it.time_s, run.coverage(it.time_s),
                     *(f"{figure:.2f}" for figure in static)))
    return csv(rows, "\n")


def categorization(run):
    cycles_per_s, totals = 2e9, run.totals("category")

    def row(node, process, thread, longest, activity):
        counts = [int(totals.get(name, 0) * activity * cycles_per_s) for name in CATEGORIES]
        return ("cycles", node, process, thread, 0, run.profiled_s * longest, 516122, 57184, 755677,
                sum(counts), sum(counts) / 5e6, run.total_s, *counts)

    whole = 1, sum(run.activity)
    return csv([("Metric", "Node", "Process", "Thread", "#max_time_on_cpu_s", "Time (s)",
                 "#start_time_us", "#start_time_s", "#stop_time_us", "#total", "#event_count",
                 "#elapsed_time", *CATEGORIES),
                row("_ALL", "_ALL", "_ALL", *whole), row("node01", "_ALL", "_ALL", *whole),
                row("node01", 5000, "_ALL", *whole),
                *(row("node01", 5000, 5000 + i, it, it) for i, it in enumerate(run.activity))])


def metrics_of(run):
    """As (key, label on the index page, value)."""
    in_loops = run.coverage(sum(it.time_s for it in run.loops))
    active = sum(run.activity) / len(run.activity)
    return [("application_time", "Total Time (s)", run.total_s),
            ("profiled_time", "Max (Thread Active Time) (s)", run.profiled_s),
            ("average_active_time", "Average Active Time (s)", run.profiled_s * active),
            ("activity_ratio", "Activity Ratio (%)", 100 * active / 1.02),
            ("average_active_threads_count", "Average number of active threads",
             sum(run.activity) / 1.02),
            ("affinity_stability", "Affinity Stability (%)", 96.156853494574),
            ("loops_time", "Time in analyzed loops (%)", in_loops),
            ("innerloops_time", "Time in analyzed innermost loops (%)", in_loops),
            ("user_time", "Time in user code (%)", run.coverage(run.totals("category")["Exe"])),
            ("compilation_options", "Compilation Options Score (%)", 100.0),
            ("array_access_efficiency", "Array Access Efficiency (%)", 76.788395638481),
            ("flow_complexity", "Perfect Flow Complexity", 1.0),
            ("speedup_if_perfect_MPI_OMP_PTHREAD", "Perfect OpenMP/MPI/Pthread/TBB", 1.1),
            ("speedup_if_clean", "No Scalar Integer", 1.0072),
            ("speedup_if_fp_vect", "FP Vectorised", 1.4218),
            ("speedup_if_fully_vectorised", "Fully Vectorised", 2.0422),
            ("speedup_if_FP_only", "FP Arithmetic Only", 1.1515)]


def global_metrics(run):
    counts = [(f"nb_loops_80_if_{case}", 3 + i)
              for i, case in enumerate(("clean", "fp_vect", "fully_vect", "FP_only"))]
    absent = [(key, '"Not Available"') for key in (
        "speedup_if_L1", "nb_loops_80_if_L1", "iterations_count", "GFlops", "GBs", "total_power",
        "total_energy", "total_dram_read", "total_dram_write", "total_dram_read_throughput",
        "total_dram_write_throughput", "speedup_if_perfect_openmp", "crest_performance")]
    explained = [(key, value) for key, _, value in metrics_of(run)] + counts + absent
    plain = (("__name", '"run_0"'), ("experiment_type", '"OpenMP; "'), ("number_processes", 1),
             ("nb_threads", len(run.activity)), ("compilation_flags", f'"+ {run.app}: {FLAGS} "'))
    return csv([("metric", "help", "value", "color", "details"),
                *((key, f'"{HELP * 2}"', value, "", "") for key, value in explained),
                *((key, "", value, "", "") for key, value in plain)])


def facts_of(run):
    """As (key, label on the index page, value)."""
    return [("timestamp", "Timestamp", run.date),
            ("universal_timestamp", "Universal Timestamp", run.epoch),
            ("hostname", "Machine", "node01"),
            ("cpui_model_name", "Model Name", "AMD EPYC 9654 96-Core Processor"),
            ("architecture", "Architecture", "x86_64"),
            ("uarchitecture", "Micro Architecture", "ZEN_V4"),
            ("cpui_cache_size", "Cache Size", "1024 KB"), ("cpui_cpu_cores", "Number of Cores", 96),
            ("os_version", "OS Version", "Linux 6.12.0 #1 SMP PREEMPT_DYNAMIC"),
            ("scaling_governor", "Frequency Governor", "performance"),
            ("huge_pages", "Huge Pages", "madvise"), ("maqao_version", "MAQAO version", "2026.0.0")]


def local_vars(run):
    return csv([("metric", "value"), *((key, value) for key, _, value in facts_of(run)),
                ("hostnames", "node01"), ("config_count", 1),
                ("last_html_path", f"{run.app}_one_html"),
                *((f"setting_number_{i}", i) for i in range(27))])


def optimizer(run):
    def issue(title):
        return {"id_str": "Data Access Issues", "score": 4, "issues": [
            {"code": "L2_DA_1", "analysis": f"[SA] {title} - {HELP * 2}", "score": 4}]}

    return json.dumps({"report": [
        {"id_str": f"Loop {it.code.id} - {run.app}", "module": run.app, "id": it.code.id,
         "analysis": f"Execution Time: {run.coverage(it.time_s):.0f} % - Vectorization Ratio: "
                     f"{STATIC[it.code.kind][0]:.2f} %",
         "coverage": run.coverage(it.time_s),
         "issues": [issue(title) for title in ISSUES[:it.code.kind]]}
        for it in run.loops[:10]]}, indent=2)


def config(run):
    return json.dumps({"config": {
        "experiment_name": "", "executable": f"./{run.app}", "run_command": "<executable> -n 512",
        "number_processes": 1, "envv_OMP_NUM_THREADS": str(len(run.activity)),
        **{f"_unused_option_{i}": "its default" for i in range(50)}}}, indent=2)


def manifest(run, names):
    return csv([("type", "run", "usage", "path", "option"), ("meta", "", "report_type", "single"),
                ("meta", 0, "run_name", "run_0"), ("virtual", 0, "executable", f"./{run.app}"),
                *(("file", 0, name.rpartition("/")[2].partition(".")[0],
                   f"/home/user/campaign/{run.app}/{name}") for name in names)])


def table(labels, rows):
    """Each cell carries some 130 bytes of attributes."""
    head = "".join(f'<th class="_freezed_row  _table7_opt{j} tooltip-maqao" title="" '
                   f'tooltip_id="{j}"><span></span>{label}</th>' for j, label in enumerate(labels))
    lines = [f'<table class="_fixed_table" id="_fixed_table_7"><tr>{head}</tr>']
    for i, (key, *cells) in enumerate(rows, 1):
        lines.append(
            f'<tr id="_tr_7_{i}"  ondblclick="_action_8(this,{i},-1, \'loops/{key}.html\');"  '
            'style="cursor:pointer;">' + "".join(
                f'<td id="_td_7_{i}_{j}"  data-_i="{i}" data-_j="{j}"  data-_p = "{key}"  '
                f'class=" _centered _table7_opt{j} _tcol_hidden"  style="color:#D05652;" >'
                f'{f"{cell:.2f}" if isinstance(cell, float) else cell}</td>'
                for j, cell in enumerate(cells, 1)) + "</tr>")
    return "\n".join(lines) + "</table>"


def pairs(name, rows):
    return f'<table id="{name}">\n' + "".join(
        f'<tr><td class="_td_shift_20"><span class="tooltip-maqao" title="" tooltip_id="{i}">'
        f'{label}</span></td><td style="background-color:var(--score_color_);">'
        f'{f"{value:.2f}" if isinstance(value, float) else value}</td></tr>\n'
        for i, (label, value) in enumerate(rows)) + "</table>"


SCRIPTS = "".join(f'<link rel="stylesheet" type="text/css" href="css/theme_{i}.css" />\n'
                  f'<script src="js/library_{i}.min.js"></script>\n' for i in range(20))
CONTROLS = "".join(
    f'<div class="_filter_box"><input type="checkbox" id="_check_7_{i}" checked '
    f'onclick="_toggle_column(\'_table7_opt{i}\', this);" /><label for="_check_7_{i}" '
    f'class="tooltip-maqao" title="" tooltip_id="{i}">Option {i}</label></div>\n'
    for i in range(48))
TOOLTIPS = ",\n".join([f"'{HELP * 2}'"] * 36)


def page(run, title, body):
    return (f'<!DOCTYPE html>\n<html lang="en-US"><head><title>OV - {run.app} - {title}</title>\n'
            f'<meta charset="utf-8" />\n{SCRIPTS}</head><body>\n<h1>{run.app} - {run.date} - MAQAO '
            f"2026.0.0</h1>\n{CONTROLS}{body}\n"
            f"<script>var tooltips_texts = [{TOOLTIPS}];</script>\n</body></html>\n")


TIME_LABELS = ["Max Thread Time / Walltime run_0 (%)"] + [
    label.format(scope) for label in ("{} Coverage run_0 (%)", "Max {} Time Over Threads run_0 (s)",
                                      "{} Time w.r.t. Wall Time run_0 (s)")
    for scope in ("Exclusive", "Inclusive")] + ["Nb Threads run_0"]


def printed_times(run, it):
    return (100 * it.max_time_s / run.total_s, *[run.coverage(it.time_s)] * 2,
            *[it.max_time_s] * 2, *[it.time_s] * 2, len(run.activity))


def loops_page(run):
    labels = ["Loop id", "Source Location", "Source Function", "Level", *TIME_LABELS,
              "Vectorization Ratio (%)", "Vector Length Use (%)", "Speedup If No Scalar Integer",
              "Speedup If FP Vectorized", "Speedup If Fully Vectorized",
              "Speedup If Perfect Load Balancing run_0", "Stride 0", "Stride 1", "Stride n",
              "Stride Unknown", "Stride Indirect", "Array Access Efficiency"]
    return page(run, "Loops", table(labels, (
        (f"{run.app}_{it.code.id}", it.code.id, f"{run.app} - {it.code.source}",
         escape(it.code.name), it.code.level, *printed_times(run, it), *STATIC[it.code.kind],
         it.max_time_s / it.time_s / 0.99, *STRIDES[it.code.kind], 66.67) for it in run.loops)))


def functions_page(run):
    return page(run, "Functions", table(["Name", "Module", *TIME_LABELS] + ["Deviation"] * 6, (
        (f"{run.app}_{it.code.id}", escape(it.code.name), it.code.module, *printed_times(run, it),
         *[it.max_time_s - it.time_s] * 6) for it in run.functions + run.loops)))


def threads_page(run):
    return page(run, "Application", table(["ID", "Time(s)"], (
        (i, f"Thread {5000 + i}", run.profiled_s * it) for i, it in enumerate(run.activity))))


def index_page(run):
    summary = [("Application", f"./{run.app}"), *(fact[1:] for fact in facts_of(run)),
               ("Number of processes observed", 1),
               ("Number of threads observed", len(run.activity)),
               ("Compilation Options", f"<b>{run.app}</b>: {FLAGS}")]
    configured = [("Run Command", "&lt;executable&gt; -n 512"), ("Number Processes", 1),
                  ("Dataset", ""), ("MPI Command", "")]
    return page(run, "Global", pairs("_tab_global_metrics", (it[1:] for it in metrics_of(run)))
                + pairs("_OV_exp_summary", summary) + pairs("_OV_conf_summary", configured))


def files_of(run):
    """By path within the experiment."""
    threads = categorization(run)
    lprof = {
        "lprof_loops.csv": lprof_loops(run), "lprof_functions.csv": lprof_functions(run),
        "lprof_functions_cats_headers.csv": csv([[f"{name} (%)" for name in CATEGORIES]]),
        "lprof_categorization.csv": threads,
        "lprof_modules.csv": csv([("name", "time_p", "time_s", "cpi_ratio"), *(
            (f"/opt/lib/{name}", run.coverage(time_s), time_s, "")
            for name, time_s in run.totals("module").items())]),
        "lprof_ranks_labels.csv": csv([("key", "label", "is_mpi", "is_omp"), *(
            (f"node01_5000_{5000 + i}", i, "false", "true") for i in range(len(run.activity)))])}
    own = {
        "expert_loops.csv": expert_loops(run), "global_metrics.csv": global_metrics(run),
        "expert_run.csv": csv([("time", "profiled_time", "max_nb_threads", "nb_execution_ports"),
                               (run.total_s, run.profiled_s, len(run.activity), 14)]),
        "local_vars.csv": local_vars(run), "lprof_categorization.csv": threads,
        "status.csv": csv([("lprof_format", "topology", "lprof"), ("true",) * 3]),
        "summary_2.json": optimizer(run), "config.json": config(run)}
    pages = {"index.html": index_page(run), "loops_index.html": loops_page(run),
             "fcts_and_loops.html": functions_page(run), "application.html": threads_page(run)}
    folders = {"shared/lprof_run_0": lprof, "shared/run_0": own,
               f"RESULTS/{run.app}_one_html": pages}
    files = {f"{folder}/{name}": text for folder, group in folders.items()
             for name, text in group.items()}
    options = "".join(f'\t["option_number_{i}"] = false;\n' for i in range(60))
    files["tools/lprof_run_0/options.lua"] = f'return {{\n\t["sampling_rate"] = 0;\n{options}}}\n'
    return {**files, "OTTER/input_manifest.csv": manifest(run, files)}
