"""What the query commands share: conditions, formats, the terminal, export and failures."""

import csv
import io
import json
import os
import pty
import re
import resource
import subprocess

import h5py
import pandas as pd
import pytest

from campaigns import build, report, sweep, where
from support import command, environment, loopfold, named, query, table, write

QUESTIONS = [["info"], ["runs"], ["top"], ["show", "solve.c:12"], ["scaling"], ["compare"],
             ["best"], ["effects"], ["history", "--over", "variant"], ["advise"]]
each_question = pytest.mark.parametrize("question", QUESTIONS, ids=lambda words: words[0])
TABLES = ["exports", "runs", "sites", "observations", "loops", "samples", "configs", "stats",
          "series", "scaling", "fits", "comparisons", "compare",
          "settings"]


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    return sweep(tmp_path_factory.mktemp("sweep"), scaling={"over": "threads"},
                 compare={"by": "variant", "baseline": "old"})


def ask(question, store, *options, **keywords):
    return loopfold(question[0], store, *question[1:], *options, **keywords)


def rows_of(text, separator=","):
    return list(csv.DictReader(io.StringIO(text), delimiter=separator))


@pytest.mark.parametrize("conditions, threads", [
    (["threads=2"], {2}), (["threads=2,8"], {2, 8}), (["threads!=2,8"], {1, 4}),
    (["threads<4"], {1, 2}), (["threads<=4"], {1, 2, 4}), (["threads>=4"], {4, 8}),
    (["threads>1", "threads<10"], {2, 4, 8}), (["workers=4.0"], {4}),
    (["name=run_0", "threads = 1, 2"], {1, 2}), (["export=old/8/1.tsv"], {8})])
def test_conditions(store, conditions, threads):
    options = [word for condition in conditions for word in ("--where", condition)]
    assert {int(row["threads"]) for row in query("runs", store, *options)} == threads


def test_a_value_may_hold_commas(store):
    config = query("best", store)[0]["config"]
    assert len(query("runs", store, *where(config=config))) == 3


@pytest.mark.parametrize("words", ["top STORE --where zzz=1", "top STORE -n 3", "frobnicate"])
def test_a_word_unlike_any_choice_gets_no_guess(store, words):
    said = loopfold(*(store if it == "STORE" else it for it in words.split()), status=2).stderr
    assert "did you mean" not in said


@pytest.mark.parametrize("options, status, hints", [
    ("--where varaint=old", 2, ["'variant'?", "threads"]),
    ("--where variant=odl", 2, ["new, old, same"]),
    ("--where variant=old,nwe", 2, ["'nwe'", "new, old, same"]),
    ("--where variant!=odl", 2, ["new, old, same"]),
    ("--where threads", 2, ["Quote"]),
    ("--where threads>many", 2, ["1, 2, 4, 8"]),
    ("--where threads<4 --where threads=8", 1, ["earlier conditions", "1, 2"]),
    ("--sort medain_s", 2, ["'median_s'?"]),
    ("--format jsno", 2, ["'json'?"]),
    ("--top -1", 2, ["0 for all"]),
    ("--of fuction", 2, ["function"]),
    ("extra", 2, ["unexpected argument 'extra'"])])
def test_a_mistake_gets_the_real_choices(store, options, status, hints):
    done = loopfold("top", store, *options.split(), status=status)
    assert not done.stdout
    assert all(hint in done.stderr for hint in hints), done.stderr


@each_question
def test_machine_formats_hold_the_same_rows(store, question):
    rows = json.loads(ask(question, store, "--format", "json").stdout)
    assert rows and all(row.keys() == rows[0].keys() for row in rows)
    for name, separator in (("csv", ","), ("tsv", "\t")):
        texts = rows_of(ask(question, store, "--format", name).stdout, separator)
        assert [{key: text if isinstance(row[key], str) else float(text) if text else None
                 for key, text in line.items()} for row, line in zip(rows, texts)] == rows


@each_question
def test_tables_fit_the_terminal(store, question):
    for width in (72, 80, 120):
        text = ask(question, store, env={"COLUMNS": str(width)}).stdout
        assert max(map(len, text.splitlines())) <= width, text
    markdown = ask(question, store, "--format", "markdown").stdout
    assert re.search(r"^\|.*\|\n(\|--[-:])+\|\n\|", markdown, re.MULTILINE)
    assert not re.search(r"(?<!\\)<", markdown)


@each_question
def test_help_needs_no_store(question):
    assert "--where" in loopfold(question[0], "--help").stdout
    assert "store is missing" in loopfold(question[0], "--format", "csv", status=2).stderr


def test_sort_and_top(store):
    rows = query("runs", store, "--sort", "+profiled_time_s", "--top", "2")
    assert [(row["threads"], row["repeat"]) for row in rows] == [("8", "0")] * 2
    rows = [row for row in query("scaling", store, "--sort", "time_s") if row["kind"] == "loop"]
    assert [row["time_s"] for row in rows] == sorted((row["time_s"] for row in rows), reverse=True)
    assert len(query("top", store, "--top", "2")) == 2 * 12
    assert "34 more rows" in loopfold("runs", store, "--top", "2").stdout


def on_a_terminal(*arguments, **variables):
    reader, writer = pty.openpty()
    variables = {**environment(), "TERM": "xterm", "NO_COLOR": "", **variables}
    with subprocess.Popen(command(*arguments), stdout=writer, env=variables) as process:
        os.close(writer)
        text = b""
        try:
            while block := os.read(reader, 4096):
                text += block
        except OSError:  # Linux's end of file for a terminal
            pass
    os.close(reader)
    assert process.returncode == 0 and text
    return text


def test_colour_is_only_for_a_terminal(store):
    assert b"\033[31mslower\033[0m" in on_a_terminal("compare", store)
    assert b"\033" not in on_a_terminal("compare", store, NO_COLOR="1")
    assert b"\033" not in on_a_terminal("compare", store, "--format", "csv")
    assert "\033" not in loopfold("compare", store).stdout


def test_names_stay_text(tmp_path):
    function = '=HYPERLINK("x")\033[2J|<b>'
    store = build(tmp_path, "{time_s}.tsv", {
        f"{label}.tsv": report([("@a.c:1-2", time, function)], 1)
        for label, time in (("+cmd", 5), ("-2", 9))})
    for options in (["top"], ["compare"], ["show", "@a.c:1"], ["top", "--format", "markdown"],
                    ["top", "--format", "json"], ["top", "--format", "tsv"],
                    ["export", "--to", "csv"]):
        done = ask(options, store)
        assert "a.c:1" in done.stdout and "\033" not in done.stdout + done.stderr
    rows = [row for row in rows_of(loopfold("export", store, "--to", "csv").stdout)
            if row["kind"] == "loop"]
    assert {(row["loop"], row["function"][:3], row["time_s"]) for row in rows} == {
        ("'@a.c:1", "'=H", "'+cmd"), ("'@a.c:1", "'=H", "-2")}
    assert {(row["label_time_s"], round(row["time_s"])) for row in query("best", store)} == {
        ("+cmd", 6), ("-2", 10)}


def exported(store, name, *options):
    text = loopfold("export", store, "--to", "csv", "--table", name, *options).stdout
    return pd.read_csv(io.StringIO(text), float_precision="round_trip")


@pytest.mark.parametrize("name", TABLES)
def test_export_has_every_row_and_number(store, name):
    frame, stored = exported(store, name), table(store, name)
    assert len(frame) == len(stored) and set(stored) - {"site"} <= set(frame)
    for key in stored.select_dtypes("floating"):
        assert frame[key].astype(stored[key].dtype).equals(stored[key]), key


def test_export_joins_names_and_labels(store):
    frame, stored = exported(store, "stats"), named(store, "stats")
    assert frame[["config", "loop"]].equals(stored[["config", "loop"]])
    frame = exported(store, "observations", *where(variant="new", threads=2))
    rows = frame[frame["loop"] == "solve.c:10"]
    assert list(rows["time_s"]) == [51.48, 52, 52.52] and list(rows["repeat"]) == [0, 1, 2]
    assert set(rows["function"]) == {"solve"} and set(rows["level"]) == {"Innermost"}
    assert len(exported(store, "samples", "--top", "3")) == 3
    assert "stats" in loopfold("export", store, "--to", "csv", "--table", "stat", status=2).stderr


def test_export_spans_blocks(tmp_path):
    loops = [(f"f{loop}.c:1-2", 1 + loop / 100) for loop in range(3000)]
    store = build(tmp_path, "{repeat}.tsv", {f"{i}.tsv": report(loops, 1) for i in range(3)})
    rows = json.loads(loopfold("export", store, "--to", "json", "--table", "observations").stdout)
    assert [(row["repeat"], row["file"]) for row in rows] == [
        (str(i), f"f{loop}.c") for i in range(3) for loop in range(3000)]


def test_extrap_gets_one_complete_sweep(store):
    assert "variant" in loopfold("export", store, "--to", "extrap", status=2).stderr
    done = loopfold("export", store, "--to", "extrap", *where(variant="old"))
    grids = {}
    for line in map(json.loads, done.stdout.splitlines()):
        assert list(line["params"]) == ["threads"]
        grids.setdefault(line["metric"], {}).setdefault(line["callpath"], {}).setdefault(
            line["params"]["threads"], []).append(line["value"])
    grid, work = grids["time"], grids["worker_time"]
    assert list(work) == list(grid) and work["solve->solve.c:10"][2] == [79.2, 80, 80.8]
    assert all(list(points) == [1, 2, 4, 8] for points in grid.values())
    assert grid["solve->solve.c:10"][2] == [39.6, 40, 40.4]
    assert "<application>" in grid and "wait->wait.c:1" not in grid
    assert "1 loop left out" in done.stderr and "want 5" in done.stderr


def test_only_strong_scaling_has_worker_time(tmp_path):
    def metrics(folder, threads, **requests):
        store = build(tmp_path / folder, "{size}.tsv", {
            f"{size}.tsv": report([("k.c:1-5", 10 + size)], 1, count)
            for size, count in enumerate(threads, 1)}, **requests)
        lines = loopfold("export", store, "--to", "extrap").stdout.splitlines()
        return {json.loads(line)["metric"] for line in lines}

    assert metrics("strong", (1, 2)) == {"time", "worker_time"}
    assert metrics("weak", (1, 2), scaling={"over": "size", "mode": "weak"}) == {"time"}
    assert metrics("sizes", (4, 4)) == {"time"}


def test_an_arrow_in_a_name_does_not_split_a_call_path(tmp_path):
    store = build(tmp_path, "{size}.tsv", {
        f"{size}.tsv": report([("a.h:1-2", size, "Ptr::operator->() const")], 1)
        for size in (1, 2)})
    lines = loopfold("export", store, "--to", "extrap").stdout.splitlines()
    assert "Ptr::operator_arrow->a.h:1" in {json.loads(line)["callpath"] for line in lines}


def test_an_output_file_is_whole_or_untouched(store, tmp_path):
    output = write(tmp_path / "out.csv", "before")
    arguments = ("export", store, "--to", "csv", "-o", output)
    done = loopfold(*arguments, status=1,
                    preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (1000, 1000)))
    assert "cannot write" in done.stderr
    loopfold(*arguments, "--table", "none", status=2)
    assert list(tmp_path.iterdir()) == [output] and output.read_text() == "before"
    loopfold(*arguments)
    assert output.read_text() == loopfold(*arguments[:-2]).stdout


def test_the_store_is_never_the_output(store, tmp_path):
    before = store.read_bytes()
    (tmp_path / "link.csv").symlink_to(store)
    for output in (store, tmp_path / "link.csv"):
        loopfold("export", store, "--to", "csv", "-o", output, status=2)
    assert store.read_bytes() == before


def damage(store, copy):
    """Flips a bit in each table that some question must read."""
    content = bytearray(store.read_bytes())
    with h5py.File(store, "r") as file:
        for name in ("stats/loop", "scaling/time_s", "series/base_config", "runs/workers"):
            dataset = file[name].id
            content[dataset.get_offset() or dataset.get_chunk_info(0).byte_offset] ^= 1
    return write(copy, bytes(content))


@pytest.mark.parametrize("question", [*QUESTIONS, ["export", "--to", "csv"]], ids=lambda q: q[0])
def test_a_bad_store_gets_one_error(store, question, tmp_path):
    for bad in (tmp_path / "missing.h5", write(tmp_path / "text.h5", "no store"),
                write(tmp_path / "cut.h5", store.read_bytes()[:20000]),
                damage(store, tmp_path / "flipped.h5")):
        done = ask(question, bad, status=1)
        assert not done.stdout
        assert re.fullmatch(r"loopfold: error: .*\n", done.stderr) and bad.name in done.stderr
