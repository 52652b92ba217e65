"""An open store: some rows of one column at a time, in whichever format it has."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import h5py
import numpy as np
from numpy.typing import NDArray

from ._schema import NEWEST_FORMAT, TABLES, Column

Cells = NDArray[Any]
Rows = NDArray[np.int64]

# What a column reads as in a store that is older.
_EMPTY = {"text": "", "enum": 0, "row": -1, "flag": 0, "integer": -1, "bits": -1,
          "real": np.nan}


def _read_rising(dataset: Any, rows: Rows) -> Cells:
    """HDF5 is slow to pick single rows, so those that lie close are read as one slice."""
    widest_gap = 256
    stretches = np.split(rows, np.flatnonzero(np.diff(rows) > widest_gap) + 1)
    return np.concatenate([dataset[each[0]:each[-1] + 1][each - each[0]] for each in stretches])


def _widen(cells: Cells) -> Cells:
    """Gives each float32 its shortest decimal, as `export` does: 13.81, not 13.8100004."""
    wide = cells.astype(np.float64)
    left = np.flatnonzero(np.isfinite(wide) & (wide != 0) & (np.abs(wide) < 2 ** 23))
    magnitude = np.floor(np.log10(np.abs(wide[left])))
    for digits in range(6, 10):
        scale = 10.0 ** np.maximum(digits - 1 - magnitude, 0)
        decimal = np.rint(wide[left] * scale) / scale
        fits = decimal.astype(np.float32) == cells[left]
        wide[left[fits]] = decimal[fits]
        left, magnitude = left[~fits], magnitude[~fits]
    return wide


class Store:
    def __init__(self, file: h5py.File) -> None:
        self._file = file
        if str(file.attrs.get("format")) != "loopfold":
            raise ValueError(f"{file.filename} is not a loopfold store")
        self.format = int(file.attrs["format_version"])
        if self.format > NEWEST_FORMAT:
            raise ValueError(f"{file.filename} has format {self.format}, and this module reads "
                             f"formats up to {NEWEST_FORMAT}")

    def row_count(self, table: str) -> int:
        first = next(iter(TABLES[table].values()))
        if first.successor and self.format > 2:
            raise ValueError(f"since format 3 there is no table {table!r}; its figures are in "
                             f"{first.successor!r}")
        return len(self._file[table][first.name]) if first.since <= self.format else 0

    def read_digest(self, name: str) -> dict[str, Cells]:
        """The columns of a dataset under /digest."""
        if name not in self._file["digest"]:
            raise ValueError(f"this store has no digest {name!r}; updating it adds one")
        rows = self._file["digest"][name][:]
        return {column: np.array([cell.decode() for cell in rows[column]], dtype=object)
                if rows.dtype[column].kind in "OS" else rows[column]
                for column in rows.dtype.names}

    @cached_property
    def labels(self) -> dict[str, Column]:
        return self._keyed("runs/labels")

    @cached_property
    def facts(self) -> dict[str, Column]:
        return self._keyed("runs/facts")

    def _keyed(self, group: str) -> dict[str, Column]:
        """Without what users have added there, which has no checksum."""
        members = self._file[group]
        return {key: Column(group, key, "text", "", 1) for key in sorted(members)
                if "first_checksum" in getattr(members.get(key), "attrs", ())}

    def read(self, column: Column, rows: Rows | None = None) -> Cells:
        """The cells of these rows, in any order and with repeats; or of all rows."""
        if rows is None:
            table = "runs" if column.table.startswith("runs/") else column.table
            rows = np.arange(self.row_count(table))
        if column.since > self.format or not len(rows):
            return np.full(len(rows), _EMPTY[column.kind],
                           dtype=object if column.kind == "text" else None)
        dataset = self._file[column.table][column.name]
        if column.kind == "text":
            dataset = dataset.asstr(errors="backslashreplace")
        if np.all(rows[1:] > rows[:-1]):
            cells = _read_rising(dataset, rows)
        else:
            wanted = np.zeros(rows.max() + 1, dtype=bool)
            wanted[rows] = True
            cells = _read_rising(dataset, np.flatnonzero(wanted))[(np.cumsum(wanted) - 1)[rows]]
        if cells.dtype == np.float32:
            return _widen(cells)
        return cells.astype(np.int64) if cells.dtype.kind == "i" else cells


@contextmanager
def open_store(path: str | os.PathLike[str]) -> Iterator[Store]:
    """A store is replaced and never changed, so a reader needs no lock, which many cluster file
    systems would refuse."""
    try:
        file = h5py.File(path, "r", locking=False)
    except (OSError, TypeError, ValueError) as error:
        # The option needs h5py 3.5 and HDF5 1.10.7, and HDF5 refuses it for a file that this
        # process already holds open with a lock.
        if "locking" not in str(error):
            raise
        file = h5py.File(path, "r")
    with file:
        yield Store(file)
