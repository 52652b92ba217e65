"""Small made-up reports and experiment directories, in the shapes that ONE View writes."""

import csv
import html
import io
from dataclasses import dataclass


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
