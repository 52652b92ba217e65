"""Small made-up reports and experiment directories, in the shapes that ONE View writes."""

import csv
import html
import io
from dataclasses import dataclass, field


@dataclass
class Loop:
    id: int
    regions: list  # of (path, first line, last line), in one file
    function: str
    time: float
    level: str = "Innermost"
    module: str = "exec"


LOOPS = [
    Loop(7, [("/build/src/solve.c", 10, 14)], "solve", 12.3456),
    Loop(8, [("/build/src/solve.c", 40, 42), ("/build/src/solve.c", 50, 61)],
         "Grid<double, 3>::sweep(Mesh const&, " + "Field<double>&, " * 20 + "int)", 4.5, "Single"),
    Loop(7, [], "memset", 0.75, "Single", "libc.so.6"),
]
PROFILED = 20.0


def base_name(path):
    return path.rsplit("/", 1)[-1]


def printed(number):
    return f"{number:.2f}".rstrip("0").rstrip(".")


def location(loop):
    if not loop.regions:
        return f"{loop.module} - "
    more = " [...]" if len(loop.regions) > 1 else ""
    return (f"{loop.module} - {base_name(loop.regions[0][0])}:"
            f"{loop.regions[0][1]}-{loop.regions[-1][2]}{more}")


def index_rows(loops=LOOPS, runs=(("run_0", 1),)):
    """A loops index, header first. A run is (name, threads), and scales perfectly."""
    def each(pattern):
        return [pattern.format(name) for name, _ in runs]

    rows = [["Loop id", "Source Location", "Source Function", "Level", *each("Coverage {} (%)"),
             *each("Time w.r.t. Wall Time {} (s)"), *each("Nb Threads {}"),
             "Vectorization Ratio (%)", "Stride 1",
             *(each("({}) Efficiency") if len(runs) > 1 else [])]]
    for loop in loops:
        rows.append([str(loop.id), location(loop), loop.function, loop.level,
                     *(printed(100 * loop.time / PROFILED) for _ in runs),
                     *(printed(loop.time / threads) for _, threads in runs),
                     *(str(threads) for _, threads in runs), "37.5", "2" if loop.regions else "NA",
                     *(["1"] * len(runs) if len(runs) > 1 else [])])
    return rows


def descriptions(runs):
    return [[f"Run {name}", ("" if position else "Number processes: 1Number nodes: 1") +
             f"OMP_NUM_THREADS: {threads}"] for position, (name, threads) in enumerate(runs)]


def compare_sections(loops=LOOPS[:2], runs=(("base", 1), ("tuned", 2))):
    """(title, rows) for each loop. A run is (name, speed-up); the last lacks the last loop."""
    header = ["Max Time Over Threads (s)", "Time w.r.t. Wall Time (s)", "Cov (%)"]
    for loop in loops:
        rows = [[], [], [], []]
        for position, (name, speedup) in enumerate(runs):
            absent = loop is loops[-1] and position == len(runs) - 1
            time = printed(loop.time / speedup)
            regions = " ".join(f"{path}: {first}-{last}" for path, first, last in loop.regions)
            rows[0] += [f"Run {name}", "", "", ""]
            rows[1] += ["Loop Source Regions", "" if absent else regions, "", ""]
            rows[2] += ["Assembly Loop ID" if position else "ASM Loop ID", *header]
            rows[3] += [""] * 4 if absent else [str(loop.id + position), time, time, "12.5"]
        yield f"▶{base_name(loop.regions[0][0])}: {loop.regions[0][1]} - 25.5%", rows


def compare_rows(**options):
    return [["OV - Compare Loops"], *(row for title, rows in compare_sections(**options)
                                      for row in ([], [title], [], *rows))]


def delimited(rows, separator="\t", newline="\n", quoting=csv.QUOTE_MINIMAL):
    text = io.StringIO()
    csv.writer(text, delimiter=separator, lineterminator=newline, quoting=quoting).writerows(rows)
    return text.getvalue()


def markdown(rows):
    lines = []
    for row in rows:
        cells = [cell.replace("\\", "\\\\").replace("|", "\\|") for cell in row]
        lines.append("| " + " | ".join(cells) + " |" if len(row) > 1 else "".join(cells))
        if "Loop id" in row:
            lines.append("|---" * len(row) + "|")
    return "\n".join(lines) + "\n"


def table_markup(rows, escape=html.escape):
    return "<table>" + "".join(
        "<tr>" + "".join(f'<td data-_p = "a_1" title="x > y<br>">{escape(cell)}</td>'
                         for cell in row) + "</tr>\n" for row in rows) + "</table>"


def page(title, body, tooltips=()):
    texts = ",\n".join("'" + text.replace("'", "\\'") + "'" for text in tooltips)
    return (f"<!DOCTYPE html>\n<html><head><title>{title}</title>\n"
            "<script>if (a<b) s = '<table><tr><td>Loop id</td>';</script></head><body>\n"
            f"{body}\n<script>var tooltips_texts = [{texts}];</script></body></html>\n")


def index_page(loops=LOOPS, runs=(("run_0", 1),), weak=False, title="OV - exec - Loops"):
    tooltips = ["Weak - Efficiency = Time (Ref) / Time (1T)" if weak else "The loop's id"]

    def shortened(text, whole):
        tooltips.append(whole)
        return f'<span title="" tooltip_id="{len(tooltips) - 1}" >{text}</span>'

    rows = [[html.escape(cell) for cell in row] for row in index_rows(loops, runs)]
    for loop, row in zip(loops, rows[1:]):
        if len(loop.regions) > 1:
            row[1] = shortened(row[1], "".join(f"{path}: {first}-{last}<br>"
                                               for path, first, last in loop.regions))
        if len(row[2]) > 255:
            row[2] = shortened(row[2][:255] + "...", row[2])
    described = table_markup(descriptions(runs)) if len(runs) > 1 else ""
    return page(title, described + table_markup(rows, str), tooltips)


def compare_page(**options):
    notes = [[""], ["Sum on 1 analyzed binary loop (exec - 7)"], ["Analysis", "", "Count"],
             ["Presence of calls", "", "1"]]
    body = "".join(f"<h3><span>&#x25B6;</span>{title[1:]}</h3>{table_markup(rows + notes)}"
                   for title, rows in compare_sections(**options))
    empty = table_markup([[""] * 4])[len("<table><tr>"):-len("</tr>\n</table>")]
    return page("OV - Compare Loops", body.replace(empty, "<td colspan='4'>"))


def summary_page(threads=(1,), executables=("./bin/exec",)):
    def each(first):
        return [first] + ["same as r0"] * (len(threads) - 1)

    names = [["", *(f"r{run}" for run in range(len(threads)))]] if len(threads) > 1 else []
    metrics = [["Total Time (s)", *(printed(21 / count) for count in threads)],
               ["Profiled Time (s)", *(printed(PROFILED / count) for count in threads)],
               ["Compilation Options", *each("exec: -funroll-loops is missing")]]
    facts = [["Application", *(executables if len(executables) > 1 else each(executables[0]))],
             ["Timestamp", *each("2024-05-06 07:08:09")], ["Machine", *each("node01")],
             ["Model Name", *each("Some CPU @ 2.00GHz")],
             ["Compilation Options", *each("exec: GNU C17 12.2.0 -O3 -g")],
             ["Number of processes observed", *each("1")],
             ["Number of threads observed", *map(str, threads)]]
    return page("OV - exec - Global", "<h3>exec - 2024-05-06 07:08:09 - MAQAO 2.20.1</h3>" +
                table_markup(names + metrics) + table_markup(names + facts))


def semicolons(rows, end=";"):
    return "".join(";".join(map(str, row)) + end + "\n" for row in rows)


def region_list(loop):
    return ",".join(f"{base_name(path)}:{first}-{last}" for path, first, last in loop.regions)


def run_files(number=0, name="run_0", threads=1, loops=LOOPS):
    """The files of one run, by their path in the experiment."""
    profile, run = f"shared/lprof_run_{number}/", f"shared/run_{number}/"
    return {
        profile + "lprof_loops.csv": semicolons(
            ["loop_id module function_name source_info level time_p time_s time_s_avg time_s_max "
             "nb_threads flops".split()] +
            [[loop.id, loop.module, loop.function, region_list(loop), loop.level,
              100 * loop.time / PROFILED, loop.time / threads, 2, 3, threads, ""]
             for loop in loops]),
        profile + "lprof_modules.csv":
            "name;time_p;time_s;\n/bin/exec;90;18;\n/lib/libc.so.6;10;2;\n/lib/libm.so;0;0;\n",
        run + "expert_loops.csv": semicolons(
            [["ID", "Module", "Source Location", "Source Function", "Level",
              "Coverage (% app. time)", "Speedup if fully vectorized", "CQA cycles"]] +
            [[f"Loop {loop.id}", loop.module, region_list(loop), loop.function, loop.level,
              100 * loop.time / PROFILED, "1.84 - 4.00", "NA"] for loop in loops], end=""),
        run + "expert_run.csv":
            f"time;profiled_time;max_nb_threads;\n{21 / threads};{PROFILED / threads};{threads};",
        run + "global_metrics.csv": semicolons([
            ["metric", "help", "value"], ["__name", "", f'"{name}"'], ["nb_threads", "", threads],
            ["experiment_type", '"One; or more"', '"OpenMP; "'], ["number_processes", "", 1],
            ["compilation_flags", "", '"+ [vdso]: N/A + libc.so.6: GNU C11 9.1 -O2 '
                                      '+ exec: GNU C17 12.2.0 -O3 -g "']]),
        run + "local_vars.csv": semicolons([
            ["metric", "value"], ["hostname", "node01"], ["timestamp", "2024-05-06 07:08:09"],
            ["cpui_model_name", "Some CPU @ 2.00GHz"], ["maqao_version", "2.20.1"],
            ["last_html_path", "exec_one_html"]]),
        run + "lprof_categorization.csv":
            "Node;Process;Thread;MPI (%);#Elapsed Time;Binary (%);IO (%);Time (s);\n"
            "_ALL;_ALL;_ALL;25;21;75;0;20;\nnode01;_ALL;_ALL;50;21;50;0;20;\n",
        run + "status.csv": "topology;lprof;\ntrue;true;",
    }


def manifest(kind, names):
    return semicolons([["type", "run", "usage", "path"], ["meta", "", "report_type", kind],
                       *(["meta", run, "run_name", name] for run, name in enumerate(names))])


def experiment(runs=(("run_0", 1),), loops=LOOPS, weak=False):
    """A whole experiment directory, as texts by path."""
    files = {
        "OTTER/input_manifest.csv": manifest("multirun" if len(runs) > 1 else "monorun",
                                             [name for name, _ in runs]),
        "RESULTS/exec_one_html/loops_index.html": index_page(loops, runs, weak),
        "RESULTS/exec_one_html/index.html": summary_page([threads for _, threads in runs]),
        "config.json": '{\n "config": {\n  "executable": "./bin/exec",\n'
                       '  "number_processes": 4,\n },\n}\n',
    }
    for number, (name, threads) in enumerate(runs):
        files.update(run_files(number, name, threads, loops))
    if len(runs) > 1:
        files["shared/run_0/scala_app.csv"] = semicolons(
            ["run_index run_name nb_threads ideal_speedup speedup efficiency".split()] +
            [[number, name, threads, threads, threads, threads if weak else 1]
             for number, (name, threads) in enumerate(runs)])
    return files


# Whole profiles: experiments whose functions, threads and loops add up.

CATEGORIES = "Exe MPI OMP Math System Pthread IO String Memory Others".split()


@dataclass
class Function:
    name: str
    time: float  # w.r.t. wall time, with its loops: those of a run add up to its Profiled Time
    module: str = "exec"
    shares: dict = field(default_factory=lambda: {"Exe": 100})


@dataclass
class Thread:
    process: int
    thread: int  # the main one has its process's id
    time: float
    shares: dict = field(default_factory=lambda: {"Exe": 100})
    node: str = "node01"


FUNCTIONS = [Function("solve", 13),
             Function(LOOPS[1].function, 4.5, shares={"Exe": 80, "Math": 20}),
             Function("memset", 1, "libc.so.6", {"Memory": 100}),
             Function("MPI_Wait", 1.5, "libmpi.so.40", {"MPI": 100})]


@dataclass
class Run:
    name: str = "run_0"
    functions: list = field(default_factory=lambda: list(FUNCTIONS))
    loops: list = field(default_factory=lambda: list(LOOPS))
    threads: list = field(default_factory=list)  # if none, `ranks` alike
    ranks: int = 1  # those requested
    unprofiled: float = 1.0
    command: str = "<executable> -n 100"
    dataset: str = ""
    rate: int = 200
    metrics: dict = field(default_factory=lambda: {"array_access_efficiency": 75.5})
    issues: dict = field(default_factory=dict)  # ONE View's titles by (module, loop id)
    missing: tuple = ()  # its sentences on the compiler's flags

    def __post_init__(self):
        self.threads = self.threads or [Thread(100 + rank, 100 + rank, self.profiled, self.shares)
                                        for rank in range(self.ranks)]

    @property
    def profiled(self):
        return sum(function.time for function in self.functions)

    @property
    def shares(self):
        names = {name: 0 for function in self.functions for name in function.shares}
        return {name: sum(f.time * f.shares.get(name, 0) for f in self.functions) / self.profiled
                for name in names}

    @property
    def processes(self):
        return list(dict.fromkeys((thread.node, thread.process) for thread in self.threads))

    def coverage(self, part):
        return 100 * part.time / self.profiled


def categories_of(version):
    return CATEGORIES[:3] + ["TBB"] * (version >= 2026) + CATEGORIES[3:]


def functions_csv(run, version):
    """A version is 2.13, 2.15 or 2.20, which round, or 2.21 or 2026."""
    figure = printed if version < 2.21 else "{:.12g}".format
    times = "inc_time_p inc_time_s exc_time_p exc_time_s" if version >= 2.21 else "time_p time_s"
    rows = [f"function_id module function_name source_info {times}".split() +
            ["cats"] * (version >= 2.14)]
    for number, function in enumerate(run.functions):
        shares = ",".join(str(function.shares.get(name, 0)) for name in categories_of(version))
        rows.append([number, function.module, function.name, "", figure(run.coverage(function)),
                     figure(function.time), *[0, 0] * (version >= 2.21),
                     *[f'"{shares}"'] * (version >= 2.14)])
    return semicolons(rows)


def categorization_csv(run, version):
    names = categories_of(version)

    def row(place, time, shares):
        parts = [shares.get(name, 0) for name in names]
        if version >= 2026:
            return ["cycles", *place, f"{time:.12g}", round(time * run.rate), round(time * 1e9),
                    *(round(time * 1e7 * part) for part in parts)]
        return [*place, f"{time:.12g}", round(time * run.rate), *(f"{p:.12g}" for p in parts)]

    header = (["Metric", "Node", "Process", "Thread", "Time (s)", "#event_count", "#total", *names]
              if version >= 2026 else
              ["Node", "Process", "Thread", "Time (s)", "Nb Cycle Events", "Binary (%)",
               *(f"{name} (%)" for name in names[1:])])
    rows = [header, row(["_ALL"] * 3, run.profiled, run.shares)]
    for thread in run.threads:
        if thread.thread == thread.process:
            rows.append(row([thread.node, thread.process, "_ALL"], thread.time, thread.shares))
        rows.append(row([thread.node, thread.process, thread.thread], thread.time, thread.shares))
    return semicolons(rows)


def optimizer_json(run):
    """Not valid JSON, and with each issue in two groups, as ONE View writes it."""
    def loop(module, number, titles):
        issues = "".join(f'{{\n"analysis": "[SA] {title} - Do better.",\n"score": 2,\n}},\n'
                         for title in titles)
        return (f'{{\n"id_str": "Loop {number} - {module}",\n"module": "{module}",\n'
                f'"id": {number},\n"analysis": "Execution Time: 9 %",\n"issues": [\n' +
                f'{{\n"id_str": "Issues",\n"issues": [\n{issues}]\n}},\n' * 2 + "]\n},\n")

    return '{\n"report": [\n' + "".join(loop(*key, v) for key, v in run.issues.items()) + "]\n}\n"


def profile_files(number, run, version=2.21):
    """The CSVs and the configuration of one run, by their path in the experiment."""
    profile, folder = f"shared/lprof_run_{number}/", f"shared/run_{number}/"
    metrics = {"__name": f'"{run.name}"', "application_time": run.profiled + run.unprofiled,
               "profiled_time": run.profiled, "nb_threads": len(run.threads),
               "number_processes": len(run.processes), "GFlops": 0, **run.metrics}
    files = {
        profile + "lprof_loops.csv": semicolons(
            ["loop_id module function_name source_info level time_p time_s".split()] +
            [[loop.id, loop.module, loop.function, region_list(loop), loop.level,
              f"{run.coverage(loop):.12g}", f"{loop.time:.12g}"] for loop in run.loops]),
        profile + "lprof_functions.csv": functions_csv(run, version),
        profile + "lprof_categorization.csv": categorization_csv(run, version),
        folder + "global_metrics.csv": semicolons(
            [["metric", "help", "value"],
             *([key, "", f"{value:.12g}" if isinstance(value, float) else value]
               for key, value in metrics.items())]),
        folder + "config.json":
            f'{{\n"config": {{\n"executable": "./exec",\n"run_command": "{run.command}",\n'
            f'"number_processes": {run.ranks},\n"mpi_command": "mpirun -n <number_processes>",\n'
            f'"dataset": "{run.dataset}",\n}},\n}}\n',
        f"tools/lprof_run_{number}/options.lua":
            f'Table:new({{\n\t["sampling_rate"] = {run.rate * (run.rate != 200)};\n}});\n',
    }
    if version >= 2.18:
        files[profile + "lprof_functions_cats_headers.csv"] = "".join(
            f"{name} (%);" for name in categories_of(version))
    if version >= 2.21:
        files[folder + "summary_2.json"] = optimizer_json(run)
    if version >= 2026:
        files[profile + "lprof_ranks_labels.csv"] = semicolons(
            [["key", "label", "is_mpi", "is_omp"],
             *([f"{node}_{process}", rank, "true", "false"]
               for rank, (node, process) in enumerate(run.processes))])
    return files


def tree(text, unfolds=False):
    """A cell of a tree, from markup."""
    button = '<span onclick="_click_expand(this)" class="span_expand">&#43;</span>'
    return f"<span>{'&#x25BA;' if unfolds else '&#x25CB;'}</span>{text}{button * unfolds}"


def figures_by_name(runs, kind):
    """For each function or loop of any run: one of them, and that of each run or None."""
    def key(part):
        return part.module, part.id if kind == "loops" else part.name

    each = [{key(part): part for part in getattr(run, kind)} for run in runs]
    return [(part, [own.get(name) for own in each])
            for name, part in {k: v for own in each for k, v in own.items()}.items()]


def described(runs):
    """The table above those of a series: a later run lists only what it changes."""
    def settings(run):
        return {"Number processes": run.ranks, "Run Command": run.command, "Dataset": run.dataset,
                "MPI Command": "mpirun -n <number_processes>"}

    return table_markup(
        [[f"Run {run.name}", "".join(
            f"<span>{key}: {html.escape(str(value))}</span>" for key, value in settings(run).items()
            if run is runs[0] or value != settings(runs[0])[key])] for run in runs],
        str) if len(runs) > 1 else ""


def loops_page(runs):
    rows = [["Loop id", "Source Location", "Source Function", "Level",
             *(f"Coverage {run.name} (%)" for run in runs),
             *(f"Time w.r.t. Wall Time {run.name} (s)" for run in runs)]]
    for loop, each in figures_by_name(runs, "loops"):
        rows.append([str(loop.id), location(loop), loop.function, loop.level,
                     *(printed(run.coverage(own) if own else 0) for run, own in zip(runs, each)),
                     *(printed(own.time) if own else "" for own in each)])
    return page("OV - exec - Loops", described(runs) + table_markup(rows))


def functions_page(runs, version=2.21):
    """fcts_and_loops.html. Its tooltips have bare quotes, and "Time (s)" of 2.13 is a mean."""
    def shares(run, own):
        return "".join(f"{name} (%): {share:.2f}<br>" for name, share in own.shares.items())

    columns = {"Coverage{} (%)": lambda run, own: printed(run.coverage(own))}
    if version >= 2.21:
        columns["Coverage Excluding Loops{} (%)"] = lambda run, own: "0.00"
        columns["Exclusive Time w.r.t. Wall Time{} (s)"] = lambda run, own: "0.00"
    if version < 2.14:
        columns["Time{} (s)"] = lambda run, own: printed(own.time / 3)
    else:
        columns["Inclusive " * (version >= 2.21) + "Time w.r.t. Wall Time{} (s)"] = (
            lambda run, own: printed(own.time))
        columns["Categories{}"] = shares
    columns["Nb Threads{}"] = lambda run, own: str(len(run.threads))
    rows = [["Name", "Module", *(label.format(f" {run.name}" * (version >= 2.14))
                                 for label in columns for run in runs)]]
    tooltips = ["Click on the '-' / '+' of a row, or 'a', 'b'"]
    for function, each in figures_by_name(runs, "functions"):
        name = html.escape(function.name)
        if len(name) > 255:
            tooltips.append(name)
            name = f'<span title="" tooltip_id="{len(tooltips) - 1}">{name[:255]}...</span>'
        loops = [loop for loop, _ in figures_by_name(runs, "loops")
                 if loop.function == function.name]
        rows.append([tree(name, bool(loops)), function.module,
                     *(cell(run, own) if own else "0" * ("Categories" not in label)
                       for label, cell in columns.items() for run, own in zip(runs, each))])
        rows += [[tree(f"Loop {loop.id} - {location(loop)}"), "", *rows[-1][2:]] for loop in loops]
    body = described(runs) + table_markup(rows, str)
    return page("OV - exec - Functions and Loops", body, tooltips).replace("\\'", "'")


def threads_page(runs, version=2.21):
    """application.html"""
    names = categories_of(version)

    def row(label, time, shares):
        return [tree(label, "Thread" not in label and "TID" not in label), printed(time),
                *(printed(shares.get(name, 0)) for name in names)]

    rows = [["ID", "Time(s)", "Binary(%)", *(f"{name}(%)" for name in names[1:])]]
    for run in runs:
        rows.append(row(run.name if version >= 2.14 else "Reference Run", run.profiled, run.shares))
        for rank, (node, process) in enumerate(run.processes):
            labels = ((f"MPI # {rank} (PID {process})", f"MPI # {rank}.0 (TID {{}})")
                      if version >= 2026 else (f"Process {process}", "Thread {}"))
            rows += [row(label, run.profiled, run.shares) for label in (f"Node {node}", labels[0])]
            rows += [row(labels[1].format(thread.thread), thread.time, thread.shares)
                     for thread in run.threads if (thread.node, thread.process) == (node, process)]
    return page("OV - exec - Application",
                table_markup(rows, str) + table_markup([["Library", "run_0"], ["libc.so", ""]]))


def optimizer_page(runs, version=2.21):
    """summary.html"""
    tables = []
    for run in runs:
        old = version < 2.21
        rows = [["Loop ID", *["Module"] * old, "Analysis", "Penalty Score"]]
        for (module, number), titles in run.issues.items():
            rows.append([tree(number if old else f"Loop {number} - {module}", True),
                         *[module] * old, "Execution Time: 9 %", ""])
            for _ in range(1 if old else 2):
                rows += [[tree("Control Flow Issues", True), "", "4"]] * (not old)
                rows += [[tree(""), *[""] * old, f"[SA] {title} - Do better.", "2"]
                         for title in titles]
        tables.append(table_markup(rows, str))
    return page("OV - exec - Summary", "".join(tables))


METRIC_LABELS = {"array_access_efficiency": ["Array Access Efficiency (%)", ""],
                 "average_active_threads_count": ["Average number of active threads", ""],
                 "speedup_if_fp_vect": ["FP Vectorised", "Potential Speedup"],
                 "nb_loops_80_if_fp_vect": ["Nb Loops to get 80%"]}


def global_page(runs):
    """index.html"""
    def each(value):
        return [str(value(run)) for run in runs]

    names = [[f"r{number}" for number in range(len(runs))]] * (len(runs) > 1)
    metrics = [*(["Metric", "", *row] for row in names),
               ["Total Time (s)", "", *each(lambda run: printed(run.profiled + run.unprofiled))],
               ["Profiled Time (s)", "", *each(lambda run: printed(run.profiled))],
               *([*label, *each(lambda run, key=key: run.metrics.get(key, "Not Available"))]
                 for key, label in METRIC_LABELS.items())]
    issues = [[["Source Object", "Issue"], [tree("exec", True), ""],
               *([tree(""), sentence] for sentence in run.missing)] for run in runs]
    facts = [*(["", *row] for row in names), ["Application", *each(lambda run: "./exec")],
             ["Number of processes observed", *each(lambda run: len(run.processes))],
             ["Number of threads observed", *each(lambda run: len(run.threads))]]
    launch = [["Dataset", runs[0].dataset], ["Run Command", runs[0].command],
              ["MPI Command", "mpirun -n <number_processes>"],
              ["Number Processes", str(runs[0].ranks)]]
    return page("OV - exec - Global",
                table_markup(metrics) + "".join(table_markup(rows, str) for rows in issues) +
                table_markup(facts) + table_markup(launch) * (len(runs) == 1))


def profiled_experiment(runs=None, version=2.21, csvs=True, pages=True):
    """A single or scalability experiment of these Runs, as texts by path."""
    runs = runs or [Run()]
    files = {}
    for number, run in enumerate(runs if csvs else []):
        files.update(profile_files(number, run, version))
    if pages:
        files.update({f"RESULTS/exec_one_html/{name}.html": text for name, text in {
            "index": global_page(runs), "loops_index": loops_page(runs),
            "fcts_and_loops": functions_page(runs, version),
            "application": threads_page(runs, version),
            "summary": optimizer_page(runs, version)}.items()})
    return files


def compare_experiment(runs):
    """The pages of a compare report of these Runs, whose loops must have a source."""
    sections = ""
    for loop, each in figures_by_name(runs, "loops"):
        regions = " ".join(f"{path}: {first}-{last}" for path, first, last in loop.regions)
        rows = [[], [], [], []]
        for run, own in zip(runs, each):
            rows[0] += [f"Run {run.name}", "", ""]
            rows[1] += ["Loop Source Regions", regions if own else "", ""]
            rows[2] += ["ASM Loop ID", "Time w.r.t. Wall Time (s)", "Cov (%)"]
            rows[3] += ([str(own.id), printed(own.time), printed(run.coverage(own))] if own
                        else [""] * 3)
        sections += (f"<h3>{base_name(loop.regions[0][0])}: {loop.regions[0][1]} - 25.5%</h3>" +
                     table_markup(rows))
    rows = [["Name", "Module", "Coverage (%)", "Time (s)"], [run.name for run in runs] * 2]
    for function, each in figures_by_name(runs, "functions"):
        rows.append([function.name, function.module,
                     *(printed(run.coverage(own)) if own else "NA" for run, own in zip(runs, each)),
                     *(printed(own.time) if own else "NA" for own in each)])
    return {"RESULTS/compared/index.html": global_page(runs),
            "RESULTS/compared/loops.html": page("OV - Compare Loops", sections),
            "RESULTS/compared/functions.html": page("OV - Compare Functions", table_markup(rows))}
