"""A table gives the same result however it was saved, or a message that names the cause."""

import csv
import gzip
import os
import random
import re

import numpy as np
import oneview
import pandas as pd
import pytest
from oneview import Loop, delimited
from reading import aggregate, observations, read, rejection, write_all
from support import seeds, table

RUNS = (("base", 1), ("2t", 2))


def is_header(row):
    return "Loop id" in row or "ASM Loop ID" in row


def each_number(rows, change):
    return [[change(cell) if re.fullmatch(r"[\d.]+", cell) else cell for cell in row]
            for row in rows]


def commas(rows):
    return each_number(rows, lambda cell: cell.replace(".", ","))


def grouped(rows, marks):
    return each_number(rows, lambda cell: (f"{float(cell):,.2f}" if "." in cell else
                                           f"{int(cell):,}").translate(str.maketrans(",.", marks)))


def padded(rows):
    return [row + [""] * (max(map(len, rows)) + 1 - len(row)) for row in rows]


def recased(rows, case):
    return [[case(cell) for cell in row] if is_header(row) else row for row in rows]


def trimmed(rows):
    return "".join(line.rstrip("\t") + "\n" for line in delimited(rows).splitlines())


FORMS = {
    "comma": lambda rows: delimited(rows, ","),
    "semicolon": lambda rows: delimited(rows, ";"),
    "all-quoted": lambda rows: delimited(rows, ",", "\r\n", csv.QUOTE_ALL),
    "decimal-comma": lambda rows: delimited(commas(rows), ";"),
    "quoted-decimal-comma": lambda rows: delimited(commas(rows), ","),
    "thousands": lambda rows: delimited(grouped(rows, ",."), ","),
    "german-thousands": lambda rows: delimited(grouped(rows, ".,"), ";"),
    "french-thousands": lambda rows: delimited(grouped(rows, "\u202f,"), ";"),
    "exponents": lambda rows: delimited(each_number(rows, lambda cell: f"{float(cell):.9E}")),
    "bom": lambda rows: delimited(rows).encode("utf-8-sig"),
    "utf-16": lambda rows: delimited(rows, "\t", "\r\n").encode("utf-16"),
    "utf-16-be": lambda rows: delimited(rows).encode("utf-16-be"),
    "windows-1252": lambda rows: delimited(rows, ";", "\r\n").encode("cp1252", "replace"),
    "crlf": lambda rows: delimited(rows, "\t", "\r\n"),
    "cr": lambda rows: delimited(rows, "\t", "\r"),
    "no-last-newline": lambda rows: trimmed(rows).rstrip("\n"),
    "no-trailing-cells": trimmed,
    "blank-rows": lambda rows: delimited(padded([line for row in rows for line in (row, [])]), ";"),
    "title": lambda rows: "sep=,\nMy runs; March, 2024\n\n" + delimited(rows, ",") + "\n3 notes\n",
    "spaces": lambda rows: delimited([[f" {cell} " for cell in row] for row in rows]),
    "no-break-spaces": lambda rows: delimited(rows).replace(" ", "\xa0"),
    "upper-case": lambda rows: delimited(recased(rows, str.upper)),
    "lower-case": lambda rows: delimited(recased(rows, str.lower)),
    "gzip": lambda rows: gzip.compress(delimited(rows).encode()),
    "gzip-utf-16": lambda rows: gzip.compress(delimited(rows, ",").encode("utf-16")),
    "markdown": oneview.markdown,
    "html": lambda rows: oneview.page("OV - exec - Loops", oneview.table_markup(rows)),
}


def random_loops(chance):
    def name():
        letters = 'abcXYZ_09éü€<>&|,;"\'(): *\\'
        return "f" + "".join(chance.choices(letters, k=chance.randrange(200))) + ")"

    def regions():
        starts = sorted(chance.sample(range(1, 5000, 10), chance.choice([1, 1, 2, 3])))
        path = "/build/my src/" + chance.choice(["a.c", "é b.f90", "c,d.hpp"])
        return [(path, start, start + chance.randrange(9)) for start in starts]

    def time():
        return chance.randrange(10 ** chance.randrange(1, 7)) / 100

    return [Loop(number, regions(), name(), time(), chance.choice(["Single", "InBetween"]))
            for number in chance.sample(range(20000), chance.randrange(2, 40))]


def every_form(folder, rows):
    """The observations of the plain form, which those of the others must equal."""
    files = {name: form(rows) for name, form in {**FORMS, "plain": delimited}.items()}
    store = aggregate(folder, write_all(folder / "in", files), "--label", "app=a")[0]
    exports, runs = table(store, "exports"), table(store, "runs")
    names = exports.path.map(os.path.basename).to_numpy()
    assert set(names) == set(files) and "rejected" not in set(exports.status)
    form_of_row = names[runs.export][table(store, "observations").run]
    found = {name: part.reset_index(drop=True)
             for name, part in observations(store).groupby(form_of_row)}
    assert set(found) == set(names[exports.status == "ok"])
    plain = found[names[(exports.hash == exports.hash[names == "plain"].item()).argmax()]]
    for name, part in found.items():
        pd.testing.assert_frame_equal(part, plain, check_exact=True, obj=name)
    return plain


@pytest.mark.parametrize("seed", seeds(2, 20))
@pytest.mark.parametrize("kind", ["index", "scalability", "compare"])
def test_a_random_table_reads_back_from_every_form(tmp_path, kind, seed):
    loops = random_loops(random.Random(seed))
    runs = (("run_0", 1),) if kind == "index" else RUNS
    wanted = [(name, loop, loop.time / factor) for name, factor in runs for loop in loops]
    if kind == "compare":
        rows = every_form(tmp_path, oneview.compare_rows(loops=loops, runs=runs))
        wanted.pop()
    else:
        described = oneview.descriptions(runs) if len(runs) > 1 else []
        rows = every_form(tmp_path, described + oneview.index_rows(loops, runs))
        assert list(rows.symbol) == [loop.function for _, loop, _ in wanted]
        assert list(rows.asm_id) == [loop.id for _, loop, _ in wanted]
    assert list(zip(rows.run, rows.file, rows.first_line, rows.last_line, rows.time_s)) == [
        (name, oneview.base_name(loop.regions[0][0]), loop.regions[0][1], loop.regions[-1][2],
         np.float32(oneview.printed(time))) for name, loop, time in wanted]


@pytest.mark.parametrize("seed", range(4))
def test_columns_may_come_in_any_order(tmp_path, seed):
    rows = oneview.index_rows(runs=RUNS)
    order = random.Random(seed).sample(range(len(rows[0])), len(rows[0]))
    shuffled = [[row[i] for i in order] for row in rows]
    pd.testing.assert_frame_equal(*(read(tmp_path, delimited(oneview.descriptions(RUNS) + body))
                                    for body in (shuffled, rows)))


def without(label):
    rows = oneview.index_rows()
    index, = (i for i, cell in enumerate(rows[0]) if cell.startswith(label))
    return delimited(row[:index] + row[index + 1:] for row in rows)


@pytest.mark.parametrize("label", ["Loop id", "Source Location", "Source Function", "Level",
                                   "Coverage", "Nb Threads", "Stride 1"])
def test_any_column_but_the_time_may_be_missing(tmp_path, label):
    rows = read(tmp_path, without(label))
    assert list(rows.time_s) == pytest.approx([12.35, 4.5, 0.75])
    assert list(rows.vec_ratio_pct) == [37.5] * 3


def test_an_unknown_column_is_reported_once(tmp_path):
    rows = [row + ["Owner" if is_header(row) else "me"] for row in oneview.index_rows()]
    files = {"a": delimited(rows), "b": delimited(rows[:2], ",")}
    store, done = aggregate(tmp_path, write_all(tmp_path / "in", files))
    assert done.stderr.count('"Owner" is unknown') == 1 and len(observations(store)) == 4


def test_a_weak_series_is_recognised_in_a_text(tmp_path):
    rows = oneview.index_rows(runs=RUNS)
    for row in rows[1:]:
        row[-1] = "2"
    store = aggregate(tmp_path, write_all(tmp_path / "in", {"a": delimited(rows)}))[0]
    assert list(table(store, "series")["mode"]) == ["weak"]


HEADER = "Loop id;Source Location;Coverage (%);Time w.r.t. Wall Time (s);Stride 1\n"
COMPARE = oneview.compare_rows()


@pytest.mark.parametrize("content, message", [
    (HEADER + "1;e - a.c:1-2;5;1,234;0\n", ':2: "1,234" under "Time w.r.t. Wall Time (s)" could'),
    (HEADER + "1;e - a.c:1-2;5;1;0\n2;e - a.c:1-2;5;-0.5;0\n", ":3: -0.5 under"),
    (HEADER + "1;e - a.c:1-2;5;1;many\n", ':2: "many" under "Stride 1" is not a number'),
    (HEADER + "1;e - a.c:1-2;5;1e99;0\n", ":2: 1e99 under"),
    (HEADER + "1;e - a.c:1-2;5;;0\n", ":2: the loop has a coverage, but nothing under"),
    (HEADER + "x1;e - a.c:1-2;5;1;0\n", ':2: "x1" is not a loop id'),
    (HEADER + "1;e - a.c;5;1;0\n", ':2: "e - a.c" is not a source location'),
    (HEADER + "1;e - a.c:1-2;5;1;0;7\n", ":2: the row has 6 cells"),
    (HEADER + "1;e - a.c:1-2;5;1", ":2: the row is cut off"),
    (HEADER + "1;e - a.c:1-2;5;1;0\n\0\0\0\0", ":3: the report is damaged"),
    (HEADER.replace("(s)", "(ms)"), ":1: no column has"),
    (HEADER.replace("Stride 1", "Time (s)"), ":1: two columns mean"),
    (("OV - e - Loops\n" + HEADER + "1;e -;5;1;0\n") * 2, ":5: a second table"),
    ("OV - e - Loops\n\nLoop i", ":3: the report ends without a header"),
    (gzip.compress(HEADER.encode())[:-9], ": the gzip data is cut off"),
    (delimited(COMPARE).replace("ASM Loop ID", "?", 1), ":7: in a compare report"),
    (delimited(COMPARE[:-1]), ":14: the report is cut off"),
    (b"PK\x03\x04", ": the archive is cut off"),
    (b"\x89HDF\r\n\x1a\n\0", "HDF5"),
], ids=lambda value: value[:24] if isinstance(value, str) and "\n" not in value else "")
def test_what_cannot_be_read_is_rejected_by_line_and_cause(tmp_path, content, message):
    assert message in rejection(tmp_path, content)


def test_short_rows_negative_zero_and_totals_are_accepted(tmp_path):
    rows = read(tmp_path, HEADER + "1;e - a.c:1-2;5;-0\n" + HEADER +
                "2;e – a.c:4–5;5,5 %;1,234;0\nTotal;;10,5;1,234\n")
    assert list(rows.time_s) == pytest.approx([0, 1.234]) and not np.signbit(rows.time_s[0])
    assert list(rows.coverage_pct) == [5, 5.5] and np.isnan(rows.stride_1[0])
    assert list(rows.regions) == ["1-2", "4-5"] and set(rows.module) == {"e"}
