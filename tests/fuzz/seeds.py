"""Writes the first inputs of each fuzz target under the directory given."""

import csv
import gzip
import re
import sys
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "cli"))
import archives  # noqa: E402
import caliper  # noqa: E402
import detail  # noqa: E402
import oneview  # noqa: E402

RUNS = (("1T", 1), ("2T", 2))
OLDEST = [["Loop id", "Source Lines", "Source File", "Source Function", "Coverage (%)", "Time (s)"],
          ["Loop 3", "4-7,9-9", "exec:a.c", "main", "12.5", "1.25"]]
STABILITY = [["Loop ID", "Source Location", "Coverage (%)", "min (Coverage) (%)", "Time (s)"],
             ["3", "exec - a.c:4-7", "12.5", "12", "1.25"]]


def texts():
    scaling = [["OV - exec - Loops"], *oneview.descriptions(RUNS), *oneview.index_rows(runs=RUNS)]
    for rows in (scaling, oneview.index_rows(), oneview.compare_rows(), OLDEST, STABILITY):
        text = oneview.delimited(rows)
        yield from (text, oneview.markdown(rows), gzip.compress(text.encode(), mtime=0),
                    text.encode("utf-16"), re.sub(r"(?<=\d)\.", ",", text),
                    oneview.delimited(rows, ",", "\r\n", csv.QUOTE_ALL))
    yield from (text for name, text in oneview.run_files().items() if name.endswith("_loops.csv"))


def pages():
    folders = [oneview.Loop(n, [(f"/{top}/src/a.c", 1, 2), ("/b.h", 5, 6)], "f", 1)
               for n, top in enumerate("xy")]
    return [oneview.index_page(), oneview.index_page(folders, RUNS, weak=True),
            oneview.compare_page(), oneview.table_markup(OLDEST)]


def joined(target, files):
    """An input of a target that reads an experiment."""
    names = re.findall(r'\.name = "(.*?)"', (HERE / f"fuzz_{target}.c").read_text())
    return "".join(files.get(name, "") + "\f" for name in names)


def experiments():
    more = {"static_data/local_vars.txt": 'oneview.local_vars.hostname = "a"\nconfig_count = 2\n',
            "shared/run_0/config.json": '"executable": "./exec",\n',
            "shared/run_1/global_metrics.lua": '__name = "2T",\nnb_threads = 2,\n'}
    small = oneview.LOOPS[::2]
    single = oneview.experiment(loops=small)
    several = {**oneview.experiment(RUNS, small), **more}
    no_pages = {name: text for name, text in several.items() if "RESULTS" not in name}
    other = "RESULTS/old_one_html/loops.html"
    for files in (single, several, no_pages, {other: oneview.compare_page()},
                  {**no_pages, other: oneview.table_markup(STABILITY)}):
        yield joined("experiment", files)


def details():
    frames = [detail.Frame("inner", module="libm.so"), detail.Frame("main", "/src/a.c:3")]
    spot = detail.Spot("f", 1, 4, ["a[i] = 0;"], [detail.NOT_VECTORIZED], [(0.5, frames)])
    for version in (2.12, 2.15, 2026):
        data, dictionary = detail.chain_files([spot.chains * 2, [], spot.chains], version)
        yield (dictionary.encode() + b"\f" if dictionary else b"") + data
    yield from (detail.source_file(spot), detail.spot_page(spot), detail.advice_file(spot.advice),
                detail.advice_file(spot.advice, lua=True))


def profiles():
    """Each has one or two of the profile's files, so that mutations seldom miss them."""
    def run(name, functions=oneview.FUNCTIONS[::3]):
        return oneview.Run(name, functions, oneview.LOOPS[:1], ranks=1, threads=[
            oneview.Thread(1, 1, 9, {"Exe": 60, "MPI": 40}), oneview.Thread(1, 2, 1, {"IO": 100})],
            issues={("exec", 7): ["Presence of calls"]}, missing=("-g and -O2 are missing.",))

    groups = ["lprof_functions", "lprof_categ|lprof_ranks", "summary_2", "config|options",
              "fcts_and", "application", "summary.html", "/index"]
    flags = 'module;src_file;issue;\nexec;a.c;"-O2, -O3 or -Ofast is missing. ";\n'
    for version, runs in ((2.13, [run("run_0")]), (2.2, [run("run_0", oneview.FUNCTIONS)]),
                          (2026, [run("a"), run("b")])):
        files = {**oneview.profiled_experiment(runs, version),
                 "static_data/sources/compilation_options.csv": flags}
        for number, group in enumerate(groups):
            needed = "lprof_loops" if number < 4 else "loops_index" + "|/index" * (version < 2.14)
            yield joined("profile", {name: text for name, text in files.items()
                                     if re.search(f"{group}|{needed}", name)})
    compared = oneview.compare_experiment([run("a"), run("b")])
    yield joined("profile", {
        "RESULTS/exec_one_html/loops_index.html": compared["RESULTS/compared/loops.html"],
        "RESULTS/exec_one_html/fcts_and_loops.html": compared["RESULTS/compared/functions.html"]})


def calipers():
    ranks = [{"": 0.1, "main": 1, "main/a": 2, "main/a/MPI_Send": 3}, {"main": 2, "main/b": 1}]
    metadata = {"user": "ann", "launchdate": 1700000000, "compiler": "/home/ann/gcc", "threads": 2,
                "Compiler Version": 12, "cxx_flags": "-O2;-g", "problem_size": 3, "name": "x"}
    return [caliper.spot(ranks, metadata), caliper.spot(ranks, exclusive=True),
            caliper.by_rank(ranks, {"cmdline": "a.out 1"}), caliper.sampled(), caliper.traced(),
            gzip.compress(caliper.by_rank(ranks).encode(), mtime=0)]


def jobs():
    return [path.read_text() for path in sorted((HERE.parents[1] / "jobs").glob("*.json"))]


def packed():
    files = {"a/index.html": "<html>", "a/b é.txt": "text" * 9, "long" * 30: ""}
    return [archives.packed(files, way)[:8192] for way in archives.WAYS]


for target, seeds in {"text": texts, "page": pages, "experiment": experiments,
                      "profile": profiles, "detail": details, "caliper": calipers,
                      "job": jobs, "archive": packed}.items():
    folder = Path(sys.argv[1], target)
    folder.mkdir(parents=True, exist_ok=True)
    for number, seed in enumerate(seeds()):
        (folder / f"seed-{number}").write_bytes(seed if isinstance(seed, bytes) else seed.encode())
