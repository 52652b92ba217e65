"""The public C library, through a program that prints whole tables with it."""

import subprocess
from pathlib import Path

import h5py
import numpy as np
import pytest

from support import PROGRAM, ROOT, loopfold, table, write

CLIENT = Path(PROGRAM).parent / "tests" / "library_client"


@pytest.fixture(scope="module")
def store(tmp_path_factory):
    path = tmp_path_factory.mktemp("library") / "samples.h5"
    loopfold("aggregate", "-j", ROOT / "jobs/samples.json", "-o", path)
    return path


def client(*arguments, status=0):
    done = subprocess.run([CLIENT, *map(str, arguments)], capture_output=True, encoding="utf-8",
                          timeout=60, check=False)
    assert (done.returncode, done.stderr) == (status, ""), done.stdout
    return done.stdout


def test_every_cell_is_what_h5py_reads(store):
    with h5py.File(store, "r") as file:
        names = [name for name, item in file.items() if isinstance(item, h5py.Group)
                 and "row" in item and name != "checksums"]
    assert "stats" in names
    for name in [*names, "/runs/labels", "runs/facts"]:
        expected = table(store, name)
        columns = [line.split("\x1f") for line in client(store, name).split("\x1e")[:-1]]
        assert {column for column, *_ in columns} == set(expected)
        for column, *cells in columns:
            values = expected[column].to_numpy()
            if values.dtype == object:
                assert cells == list(values), (name, column)
                continue
            if values.dtype.kind == "i":
                values = np.where(values == -1, np.nan, values)
            np.testing.assert_array_equal(np.array(cells, dtype=float).astype(values.dtype), values)


@pytest.mark.parametrize("arguments, message", [
    (["statistics"], "there is no table /statistics"),
    (["stats", "median", "numbers", 0, 1], "stats has no column 'median'"),
    (["stats", "median_s", "texts", 0, 1], "use loopfold_read_numbers"),
    (["loops", "name", "numbers", 0, 1], "use loopfold_read_texts"),
    (["runs/labels", "app", "numbers", 0, 1], "use loopfold_read_texts"),
    (["stats", "median_s", "numbers", -1, 1], "so not 1 from row -1"),
    (["configs", "name", "texts", 1, 1000], "so not 1000 from row 1"),
])
def test_a_wrong_request_fails_with_its_reason(store, arguments, message):
    assert message in client(store, *arguments, status=1)


def test_a_part_of_a_column_is_read(store):
    assert client(store, "loops", "name", "texts", 1, 2).split("\x1f")[1:] == \
        list(table(store, "loops").name[1:3])


def test_a_file_that_is_no_store_fails_without_printing(store, tmp_path):
    cut = write(tmp_path / "cut.h5", store.read_bytes()[:5000])
    for path in (cut, write(tmp_path / "text.h5", "text"), tmp_path / "absent.h5"):
        assert path.name in client(path, "stats", status=1)
